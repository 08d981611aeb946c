//! A module and its global declarations.

use hlslc_interface::{Binding, MatrixLayout, Normalization, Profile, SpirvAttributes, SpirvInstruction, Subobject};
use hlslc_source::Span;

use crate::{DebugTables, EntryPoint, Frames, Function, Linkage, Name, Pool, Space, Type, Value, Varying};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub u32);

impl FunctionId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(pub u32);

impl GlobalId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Ids are positions, so nothing is ever removed from a module: what is unused is just not referred to.
#[derive(Clone, Debug, Hash)]
pub struct Module {
    pub profile: Profile,
    /// `-enable-16bit-types`.
    pub native_16bit_types: bool,
    pub pool: Pool,
    /// Every resource is here, used or not, and they are in declaration order.
    pub globals: Vec<Global>,
    /// No function calls itself, directly or not.
    pub functions: Vec<Function>,
    /// Exactly one, unless the profile is a library.
    pub entry_points: Vec<EntryPoint>,
    pub spec_constants: Vec<SpecConstant>,
    pub subobjects: Vec<Subobject>,
    pub strings: Vec<String>,
    pub source_variables: Vec<SourceVariable>,
    /// Empty unless debug information describes calls.
    pub frames: Frames,
    pub debug: DebugTables,
    pub inline_instructions: Vec<InlineInstruction>,
    /// The capabilities and extensions that `vk::ext_*` attributes ask for on functions and variables in use.
    pub spirv: SpirvAttributes,
}

impl Module {
    pub fn new(profile: Profile) -> Module {
        Module {
            profile,
            native_16bit_types: false,
            pool: Pool::default(),
            globals: Vec::new(),
            functions: Vec::new(),
            entry_points: Vec::new(),
            spec_constants: Vec::new(),
            subobjects: Vec::new(),
            strings: Vec::new(),
            source_variables: Vec::new(),
            frames: Frames::default(),
            debug: DebugTables::default(),
            inline_instructions: Vec::new(),
            spirv: SpirvAttributes::default(),
        }
    }

    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId(self.globals.len() as u32 - 1)
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// The constant that points to a global.
    pub fn address_of(&mut self, id: GlobalId) -> Value {
        let Global { space, ty, .. } = self.globals[id.index()];
        self.pool.global(id, space, ty)
    }

    /// The functions that are visible from outside: those of entry points, and exports.
    pub fn roots(&self) -> impl Iterator<Item = FunctionId> {
        let is_root = |function: &Function| matches!(function.linkage, Linkage::Entry | Linkage::Export { .. });
        (0..).zip(&self.functions).filter(move |(_, function)| is_root(function)).map(|(index, _)| FunctionId(index))
    }

    /// Every resource, in declaration order.
    pub fn resources(&self) -> impl Iterator<Item = (GlobalId, &Global, &Resource)> {
        (0..).zip(&self.globals).filter_map(|(index, global)| Some((GlobalId(index), global, global.resource()?)))
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Global {
    /// Without its namespaces. A resource taken out of a struct is `variable.member`.
    pub name: Name,
    pub space: Space,
    /// The type that it holds.
    pub ty: Type,
    pub kind: GlobalKind,
    pub span: Span,
}

impl Global {
    /// A variable with no initial value.
    pub fn variable(name: impl Into<Name>, space: Space, ty: Type, span: Span) -> Global {
        Global { name: name.into(), space, ty, kind: GlobalKind::Variable { initializer: None }, span }
    }

    pub fn resource(&self) -> Option<&Resource> {
        if let GlobalKind::Resource(resource) = &self.kind { Some(resource) } else { None }
    }

    pub fn varying(&self) -> Option<&Varying> {
        if let GlobalKind::Varying(varying) = &self.kind { Some(varying) } else { None }
    }
}

#[derive(Clone, Debug, Hash)]
pub enum GlobalKind {
    /// Only a `Space::Private` variable has an initialiser, which is a constant.
    Variable { initializer: Option<Value> },
    /// In `Space::Resource`. Its type is a resource or an array of them, and only its outermost dimension is unbounded.
    Resource(Box<Resource>),
    /// In `Space::Input` or `Space::Output`. It belongs to one entry point.
    Varying(Box<Varying>),
    /// A variable with `vk::ext_*` attributes, which is never split or promoted. `builtin` is SPIR-V's number, from
    /// `vk::ext_builtin_input` or `vk::ext_builtin_output`. Vulkan only.
    Spirv { builtin: Option<u32>, attributes: Box<SpirvAttributes> },
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Resource {
    /// At most one register. Push constants and shader records are constant buffers with a flag here.
    pub binding: Binding,
    /// Present if a structured buffer's element was declared as a matrix, or as an array of them.
    pub matrix: Option<MatrixLayout>,
    pub normalization: Normalization,
    /// The `N` of `Texture2DMS<T, N>`, or zero.
    pub sample_count: u32,
    /// Declared as `cbuffer` or `tbuffer`, or implied as `$Globals`, which is its name. `$Globals` stands where its
    /// first member was declared.
    pub is_block: bool,
    /// Declared without a resource type: a struct variable with `[[vk::push_constant]]`.
    pub is_bare_struct: bool,
    /// For a resource taken out of a struct, the first resource of that variable (perhaps itself). Each has the
    /// variable's `[[vk::binding]]` unchanged, and a register that is already offset.
    pub first_of_struct: Option<GlobalId>,
}

/// `[[vk::constant_id(id)]]`.
#[derive(Clone, Debug, Hash)]
pub struct SpecConstant {
    pub name: Name,
    pub id: u32,
    /// A scalar constant.
    pub default: Value,
    pub span: Span,
}

/// A local variable or a parameter, for a debugger.
#[derive(Clone, Debug, Hash)]
pub struct SourceVariable {
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    /// A parameter's position, from one. Zero for a static that is shown among an entry point's parameters.
    pub argument: Option<u32>,
}

/// A function declared with `[[vk::ext_instruction]]`.
#[derive(Clone, Debug, Hash)]
pub struct InlineInstruction {
    pub instruction: SpirvInstruction,
    /// For each operand, whether it is `[[vk::ext_literal]]`: it must fold to a constant, whose words are written.
    /// A `[[vk::ext_reference]]` operand is a pointer.
    pub literals: Vec<bool>,
    /// The decorations of its result.
    pub attributes: SpirvAttributes,
}
