//! Taking the parameters and the result of an entry point apart into varyings.

use hlslc_interface::{Interpolation, Semantic};
use hlslc_ir::{Direction, Global, GlobalId, GlobalKind, Signature, Space, Type, Varying};
use hlslc_sema::tree::{self, TypeId};
use hlslc_source::Span;

use crate::lowerer::Lowerer;
use crate::scattered::{Node, NodeId};
use crate::types::opens_member;

/// More rows than any signature can hold, so that numbering them takes no time.
const MOST_ROWS: usize = 4096;

/// Which varyings something becomes.
#[derive(Clone, Copy)]
pub struct Group {
    pub direction: Direction,
    pub signature: Signature,
    /// The length of an outer dimension of vertices, control points or primitives.
    pub vertices: Option<u32>,
    pub stream: u8,
    /// Whether a varying that the entry point already has stands for one with the same semantic.
    pub is_shared: bool,
}

impl Group {
    pub fn new(direction: Direction, signature: Signature) -> Group {
        Group { direction, signature, vertices: None, stream: 0, is_shared: false }
    }
}

/// A parameter, a result or a field.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    pub varying: &'a tree::Varying,
    pub is_precise: bool,
    pub is_parameter: bool,
    pub span: Span,
}

/// What a struct hands down to its fields.
#[derive(Clone, Default)]
struct Inherited<'a> {
    /// With the position of its counter.
    semantic: Option<(&'a Semantic, usize)>,
    interpolation: Interpolation,
    is_precise: bool,
    /// The lengths of the arrays of structs around it, outermost first.
    dimensions: Vec<u32>,
}

/// The varyings of one declaration, before they join the module.
struct Leaves {
    group: Group,
    globals: Vec<Global>,
    /// The next semantic index for each semantic that was written.
    counters: Vec<u32>,
}

/// The shape of a declaration, with its leaves as positions in [`Leaves::globals`].
enum Shape {
    Leaf {
        global: usize,
        counter: usize,
        rows: usize,
    },
    /// A struct, or this many of them in arrays. A bit field that shares a unit is `None`.
    Struct {
        fields: Vec<Option<Shape>>,
        count: usize,
    },
}

impl<'a> Lowerer<'a> {
    pub fn declare_varyings(&mut self, declaration: Declaration<'a>, group: Group) -> NodeId {
        let mut leaves = Leaves { group, globals: Vec::new(), counters: Vec::new() };
        let shape = self.take_apart(declaration, Inherited::default(), &mut leaves);
        if row_count(&shape) > MOST_ROWS {
            self.error_at(declaration.span, format!("'{}' is too large for a stage's signature", declaration.name));
        } else {
            number_rows(&shape, &mut leaves);
        }
        let globals: Vec<GlobalId> =
            leaves.globals.into_iter().map(|global| self.add_varying(global, group.is_shared)).collect();
        self.shape_node(&shape, &globals)
    }

    fn take_apart(&mut self, declaration: Declaration<'a>, mut inherited: Inherited<'a>, leaves: &mut Leaves) -> Shape {
        let Declaration { ty, varying, .. } = declaration;
        let inherits_semantic = inherited.semantic.is_some();
        if let (Some((outer, _)), Some(own)) = (inherited.semantic, &varying.semantic) {
            let message = format!("the semantic '{}' is overridden by '{}' on what holds it", own.text, outer.text);
            self.diagnostics.warning("inline-asm", declaration.span, message);
        }
        if let (None, Some(semantic)) = (inherited.semantic, &varying.semantic) {
            inherited.semantic = Some((semantic, leaves.counters.len()));
            leaves.counters.push(semantic.index());
        }
        if varying.interpolation.is_given() {
            inherited.interpolation = varying.interpolation;
        }
        let is_named = |name: &String| varying.semantic.as_ref().is_some_and(|it| it.text.eq_ignore_ascii_case(name));
        inherited.is_precise |= declaration.is_precise || self.options.precise_semantics.iter().any(is_named);

        let inner = self.innermost(ty);
        let lengths = self.array_lengths(ty);
        let count = lengths.iter().fold(1usize, |count, &length| count.saturating_mul(length as usize));
        let stays_whole = self.ir.target.keeps_varying_arrays_whole && inner != ty && inherited.semantic.is_some();
        if matches!(self.program[inner], tree::Type::Struct(_)) && !stays_whole {
            inherited.dimensions.extend(lengths);
            let fields = self.fields(inner).iter().map(|field| {
                let (name, varying) = (self.text(field.name), &field.varying);
                let declaration = Declaration {
                    name,
                    ty: field.ty,
                    varying,
                    is_precise: field.is_precise,
                    is_parameter: false,
                    span: field.span,
                };
                opens_member(field).then(|| self.take_apart(declaration, inherited.clone(), leaves))
            });
            return Shape::Struct { fields: fields.collect(), count };
        }

        let counter = inherited.semantic.map_or(leaves.counters.len(), |(_, counter)| counter);
        leaves.counters.resize(leaves.counters.len().max(counter + 1), 0);
        leaves.globals.push(self.leaf(declaration, &inherited, inherits_semantic, leaves.group));
        let vectors = self.matrix_layout(ty).map_or(1, |layout| layout.stored_vectors().0);
        Shape::Leaf { global: leaves.globals.len() - 1, counter, rows: count.saturating_mul(vectors.into()) }
    }

    fn leaf(
        &mut self,
        declaration: Declaration,
        inherited: &Inherited,
        inherits_semantic: bool,
        group: Group,
    ) -> Global {
        let Declaration { name, ty, varying, span, .. } = declaration;
        let vulkan = varying.vulkan.as_deref().cloned().unwrap_or_default();
        let needs_semantic =
            group.signature != Signature::Indices && !(self.ir.target.has_named_builtins && vulkan.builtin.is_some());
        if self.holds(ty, |ty| {
            matches!(
                ty,
                tree::Type::Resource { .. }
                    | tree::Type::RayQuery(_)
                    | tree::Type::HitObject
                    | tree::Type::Node(..)
                    | tree::Type::Stream(..)
            )
        }) {
            self.error_at(span, format!("'{name}' is an object, and cannot be a stage's input or output"));
        } else if inherited.semantic.is_none() && needs_semantic {
            self.error_at(span, format!("'{name}' needs a semantic, because it is a stage's input or output"));
        } else if self.array_lengths(ty).contains(&0) {
            self.error_at(span, format!("'{name}' needs a length, because it is a stage's input or output"));
        }
        let dimensions = group.vertices.iter().chain(&inherited.dimensions).rev();
        let whole = dimensions.fold(self.ty(ty), |element, &length| self.ir.pool.types.array(element, length));
        let varying = Varying {
            semantic: inherited
                .semantic
                .map_or(Semantic { text: String::new(), span }, |(semantic, _)| semantic.clone()),
            inherits_semantic,
            is_parameter: declaration.is_parameter,
            matrix: self.matrix_layout(ty),
            normalization: self.normalization(ty),
            interpolation: inherited.interpolation,
            inherits_interpolation: inherited.interpolation != varying.interpolation,
            precise: inherited.is_precise,
            vulkan,
            ..plain_varying(group, "", span)
        };
        varying_global(name, whole, Varying { indices: Vec::new(), ..varying }, span)
    }

    fn shape_node(&mut self, shape: &Shape, globals: &[GlobalId]) -> NodeId {
        let node = match shape {
            Shape::Leaf { global, .. } => Node::Global(globals[*global]),
            Shape::Struct { fields, .. } => {
                let mut nodes: Vec<(NodeId, Option<u32>)> = Vec::new();
                for field in fields {
                    let node = field.as_ref().map(|field| (self.shape_node(field, globals), None));
                    nodes.extend(node.or(nodes.last().copied()));
                }
                Node::Fields(nodes)
            }
        };
        self.add_node(node)
    }

    /// A varying that the source doesn't declare, unless the entry point has it already.
    pub fn implicit_varying(&mut self, semantic: &str, ty: Type, group: Group) -> GlobalId {
        let span = self.ir.span;
        self.add_varying(varying_global(semantic, ty, plain_varying(group, semantic, span), span), true)
    }

    fn add_varying(&mut self, global: Global, is_shared: bool) -> GlobalId {
        let varyings = self.entry.map_or(&[][..], |entry| &self.module.entry_points[entry].varyings);
        if let Some(&known) =
            varyings.iter().find(|&&known| is_shared && is_same_varying(self.module.global(known), &global))
        {
            return known;
        }
        let id = self.module.add_global(global);
        self.entry_mut().varyings.push(id);
        id
    }
}

fn plain_varying(group: Group, semantic: &str, span: Span) -> Varying {
    let semantic = Semantic { text: semantic.to_owned(), span };
    Varying {
        direction: group.direction,
        signature: group.signature,
        indices: vec![semantic.index()],
        semantic,
        inherits_semantic: false,
        is_parameter: false,
        per_vertex: group.vertices.is_some(),
        matrix: None,
        interpolation: Interpolation::default(),
        precise: false,
        normalization: Default::default(),
        inherits_interpolation: false,
        stream: group.stream,
        vulkan: Default::default(),
    }
}

fn varying_global(name: &str, ty: Type, varying: Varying, span: Span) -> Global {
    let space = if varying.direction == Direction::Input { Space::Input } else { Space::Output };
    Global { name: name.into(), space, ty, kind: GlobalKind::Varying(Box::new(varying)), span }
}

/// Scalars may differ in type, as `SV_PrimitiveID` may between a hull shader's two functions.
fn is_same_varying(known: &Global, new: &Global) -> bool {
    let are_alike = |a: &Varying, b: &Varying| {
        (a.direction, a.signature, &a.indices) == (b.direction, b.signature, &b.indices)
            && a.semantic.name().eq_ignore_ascii_case(b.semantic.name())
            && a.vulkan.builtin == b.vulkan.builtin
    };
    (known.ty == new.ty || known.ty.as_scalar().and(new.ty.as_scalar()).is_some())
        && known.varying().zip(new.varying()).is_some_and(|(known, new)| are_alike(known, new))
}

fn row_count(shape: &Shape) -> usize {
    match shape {
        Shape::Leaf { rows, .. } => *rows,
        Shape::Struct { fields, count } => {
            fields.iter().flatten().map(row_count).fold(1, usize::saturating_add).saturating_mul(*count)
        }
    }
}

/// Gives out semantic indices in memory order, so those of an array of structs interleave.
fn number_rows(shape: &Shape, leaves: &mut Leaves) {
    match *shape {
        Shape::Leaf { global, counter, rows } => {
            let next = &mut leaves.counters[counter];
            if let GlobalKind::Varying(varying) = &mut leaves.globals[global].kind {
                varying.indices.extend((0..rows as u32).map(|row| next.saturating_add(row)));
            }
            *next = next.saturating_add(rows as u32);
        }
        Shape::Struct { ref fields, count } => {
            for _ in 0..count {
                fields.iter().flatten().for_each(|field| number_rows(field, leaves));
            }
        }
    }
}
