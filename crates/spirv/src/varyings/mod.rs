//! The variables through which stages talk, and how the source's inputs and outputs map to them.

mod declare;
mod locations;
mod semantics;

use hlslc_interface::{SpirvAttributes, Stage};
use hlslc_ir::{GlobalId, Module, Type, TypeKind, Types};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration};

use crate::Options;

/// An `Input` or `Output` variable as it is written.
#[derive(Clone, Debug)]
pub struct StageVariable {
    pub name: String,
    pub stage: Stage,
    pub builtin: Option<BuiltIn>,
    /// Each with its operand, if it has one.
    pub decorations: Vec<(Decoration, Option<u32>)>,
    /// For `-fspv-reflect`. Empty if it has none.
    pub semantic: String,
    pub attributes: SpirvAttributes,
}

impl StageVariable {
    pub fn new(name: String, stage: Stage, builtin: Option<BuiltIn>) -> StageVariable {
        let (decorations, semantic, attributes) = Default::default();
        StageVariable { name, stage, builtin, decorations, semantic, attributes }
    }
}

/// Stands between a varying and a variable that differs from it in type or in value.
#[derive(Clone, Copy, Debug)]
pub struct Adapter {
    pub target: GlobalId,
    pub mapping: Mapping,
    pub adjustment: Option<Adjustment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// Part for part, though the scalars may differ and an input's vector may be longer.
    Parallel,
    /// The target has one more dimension, for the three vertices, and the varying is the first of them.
    FirstVertex,
    /// Each vector of an array or a matrix is a variable: the target, or one of the globals after it. With `per_vertex`,
    /// each keeps the outermost dimension.
    Rows { count: u32, per_vertex: bool },
    /// The varying's scalars, in order, lie in the target from `offset`. With `per_vertex`, each vertex's do.
    Packed { offset: u32, per_vertex: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjustment {
    NegateY,
    InvertW,
    Subtract(GlobalId),
}

#[derive(Default)]
pub struct Varyings {
    pub variables: FxHashMap<GlobalId, StageVariable>,
    pub adapters: FxHashMap<GlobalId, Adapter>,
    /// The variables of each entry point, used or not.
    pub by_entry: Vec<Vec<GlobalId>>,
}

impl Varyings {
    pub fn declare(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Varyings {
        let mut varyings = Varyings::default();
        for entry in 0..module.entry_points.len() {
            varyings.by_entry.push(Vec::new());
            declare::declare_entry(&mut varyings, module, entry, options, diagnostics);
        }
        varyings
    }

    pub fn add(&mut self, entry: usize, id: GlobalId, variable: StageVariable) {
        self.variables.insert(id, variable);
        self.by_entry[entry].push(id);
    }
}

pub fn scalar_count(types: &Types, ty: Type) -> u32 {
    match (types.kind(ty), types.part_count(ty)) {
        (TypeKind::Struct(_), Some(count)) => {
            (0..count).map(|index| scalar_count(types, types.part(ty, index))).fold(0, u32::saturating_add)
        }
        (_, Some(count)) => count.saturating_mul(scalar_count(types, types.part(ty, 0))),
        _ => 1,
    }
}
