//! Variables and functions.

use super::{Block, ExpressionId, GlobalId, LocalId, Passing, TypeId};
use hlslc_interface::{
    Binding, EntryAttributes, InputPrimitive, Interpolation, Semantic, SpirvAttributes, SpirvInstruction, Stage,
    VulkanVarying,
};
use hlslc_source::{Span, Symbol};
use smallvec::SmallVec;

/// The namespaces and structs around a declaration, outermost first.
pub type Qualifier = SmallVec<[Symbol; 4]>;

/// What a parameter, a result or a field says about itself as a stage's input or output.
#[derive(Clone, Debug, Default)]
pub struct Varying {
    pub semantic: Option<Semantic>,
    pub interpolation: Interpolation,
    /// Absent when no `vk::` attribute was written.
    pub vulkan: Option<Box<VulkanVarying>>,
}

/// The most that any expression does to a variable, or to a part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    #[default]
    Read,
    /// Passed by reference, as the object of a method is, whether or not the method changes it.
    Referenced,
    Assigned,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Symbol,
    pub qualifier: Qualifier,
    /// Void for a [`Storage::Buffer`].
    pub ty: TypeId,
    pub storage: Storage,
    /// Of the variable's type. Only `static` variables and specialisation constants keep one.
    pub initializer: Option<ExpressionId>,
    pub is_const: bool,
    pub is_precise: bool,
    pub usage: Usage,
    /// Absent when nothing in it was written. Its `spirv` serves every kind of global.
    pub binding: Option<Box<Binding>>,
    /// In bytes, from `packoffset` or, in `$Globals`, from `register(c#)`.
    pub pack_offset: Option<u32>,
    pub vulkan_offset: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// Supplied by the host: resources, plain data for `$Globals`, or a struct or array of either or both.
    Uniform,
    /// A `cbuffer` or `tbuffer` block. No expression refers to it. Its members follow it among the globals.
    Buffer {
        is_texture_buffer: bool,
        members: Vec<GlobalId>,
    },
    /// Declared in this block, and neither `static` nor `groupshared`. It may be or hold a resource.
    BufferMember(GlobalId),
    /// `static` at namespace level or in a struct. Initialisers run in order before the entry point. Uses of a
    /// constant scalar are already replaced by its value.
    Static,
    /// `static` in a function. If it is lazy, a [`super::StatementKind::InitializeStatic`] runs the initialiser;
    /// otherwise the initialiser is constant or absent and the variable is like any other static.
    StaticLocal {
        is_lazy: bool,
    },
    GroupShared,
    /// `[[vk::constant_id(id)]]`. The initialiser is an [`super::ExpressionKind::Constant`].
    SpecConstant(u32),
    /// `[[vk::ext_builtin_input(n)]]`.
    BuiltinInput(u32),
    /// `[[vk::ext_builtin_output(n)]]`.
    BuiltinOutput(u32),
}

/// A local variable or a parameter. Ids are unique in the program.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: Symbol,
    pub ty: TypeId,
    pub is_const: bool,
    pub is_precise: bool,
    pub usage: Usage,
    pub coherence: hlslc_interface::Coherence,
    pub spirv: Option<Box<SpirvAttributes>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub local: LocalId,
    /// [`Passing::Reference`] for `this`, `groupshared` and `[[vk::ext_reference]]` parameters.
    pub passing: Passing,
    pub is_uniform: bool,
    /// `[[vk::ext_literal]]`.
    pub is_literal: bool,
    pub primitive: Option<InputPrimitive>,
    pub mesh_role: Option<MeshRole>,
    /// Absent when no attribute of a node's input or output was written.
    pub port: Option<Box<hlslc_interface::PortAttributes>>,
    pub varying: Varying,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshRole {
    Indices,
    Vertices,
    Primitives,
    Payload,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Without template arguments. An operator's is like `operator+`.
    pub name: Symbol,
    pub qualifier: Qualifier,
    /// Whether the first parameter is `this`.
    pub has_this: bool,
    pub parameters: Vec<Parameter>,
    pub result: TypeId,
    pub result_varying: Varying,
    /// Absent if only declared, or for a method of a template that nothing calls. Control may reach the end of a body
    /// whose result is not void.
    pub body: Option<Block>,
    /// Whether the source has a body for it, checked or not.
    pub is_defined: bool,
    /// Whether the body lacks statements that did not check.
    pub has_errors: bool,
    /// Whether it belongs to a struct.
    pub is_member: bool,
    pub is_static: bool,
    pub is_export: bool,
    pub is_precise: bool,
    pub is_inline: bool,
    pub is_no_inline: bool,
    pub is_template_instance: bool,

    pub result_coherence: hlslc_interface::Coherence,
    /// Absent when the function has none of these.
    pub attributes: Option<Box<FunctionAttributes>>,
    /// The name in the definition, or else in the first declaration.
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionAttributes {
    /// `[shader("...")]`.
    pub stage: Option<Stage>,
    pub stage_span: Option<Span>,
    /// The names of the attributes that mean something only on an entry point.
    pub for_entry_points: Vec<(Symbol, Span)>,
    pub entry: EntryAttributes,
    /// `[[nodiscard]]`.
    pub is_no_discard: bool,
    /// The name in `[patchconstantfunc]`.
    pub patch_constant_function: Option<(Symbol, Span)>,
    /// The expressions in `[clipplanes(...)]`, each a `float4`.
    pub clip_planes: Vec<ExpressionId>,
    /// A call is this instruction, and the function has no body.
    pub instruction: Option<SpirvInstruction>,
    /// Capabilities and extensions. Decorations are in the result's [`Varying`].
    pub spirv: SpirvAttributes,
}
