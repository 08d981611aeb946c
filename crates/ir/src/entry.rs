//! Entry points and their inputs and outputs.

use hlslc_interface::{
    EntryAttributes, InputPrimitive, Interpolation, MatrixLayout, Normalization, Semantic, Stage, StreamTopology,
    VulkanVarying,
};
use hlslc_source::Span;

use crate::{FunctionId, GlobalId, Value};

#[derive(Clone, Debug, Hash)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    pub span: Span,
    /// Initialises the statics, loads the inputs, calls the user's function and stores the outputs. For Vulkan, a hull
    /// shader's goes on to a barrier and, in its first thread, to the patch constants.
    pub function: FunctionId,
    /// Direct3D only.
    pub patch_constant_function: Option<FunctionId>,
    pub attributes: EntryAttributes,
    /// In declaration order, used or not; a result comes before the `out` parameters.
    pub varyings: Vec<GlobalId>,
    /// The length of the `InputPatch` of a hull or geometry shader, or of a domain shader's `OutputPatch`.
    pub input_control_points: Option<u32>,
    pub input_primitive: Option<InputPrimitive>,
    /// A geometry shader's streams, in order.
    pub streams: Vec<StreamTopology>,
    pub mesh: MeshOutputs,
    /// The incoming ray payload, callable data or mesh payload.
    pub payload: Option<GlobalId>,
    /// The attributes that a hit shader is given.
    pub hit_attributes: Option<GlobalId>,
    pub execution_modes: Vec<ExecutionMode>,
    /// A node's input and outputs, in the order of its parameters.
    pub ports: Vec<Port>,
}

impl EntryPoint {
    pub fn new(name: String, stage: Stage, function: FunctionId, span: Span) -> EntryPoint {
        EntryPoint {
            name,
            stage,
            span,
            function,
            patch_constant_function: None,
            attributes: EntryAttributes::default(),
            varyings: Vec::new(),
            input_control_points: None,
            input_primitive: None,
            streams: Vec::new(),
            mesh: MeshOutputs::default(),
            payload: None,
            hit_attributes: None,
            execution_modes: Vec::new(),
            ports: Vec::new(),
        }
    }

    /// A thread node has none, though its stage does.
    pub fn has_thread_group(&self) -> bool {
        self.stage.has_thread_groups() && self.attributes.node.launch != hlslc_interface::NodeLaunch::Thread
    }
}

/// An input or an output of a node.
#[derive(Clone, Debug, Hash)]
pub struct Port {
    pub object: hlslc_interface::NodeObject,
    /// Void if it has none.
    pub record: crate::Type,
    /// Where an output leads.
    pub target: hlslc_interface::NodeName,
    pub max_records: Option<u32>,
    /// A position among the outputs.
    pub shares_records_with: Option<u32>,
    /// `u32::MAX` if it is unbounded.
    pub array_size: Option<u32>,
    pub allows_sparse_nodes: bool,
    pub globally_coherent: bool,
    pub span: Span,
}

/// The lengths of a mesh shader's output arrays.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct MeshOutputs {
    pub max_vertices: u32,
    pub max_primitives: u32,
}

/// A call of `vk::ext_execution_mode` or, `by_id`, of `vk::ext_execution_mode_id`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct ExecutionMode {
    pub mode: u32,
    pub operands: Vec<ModeOperand>,
    pub by_id: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum ModeOperand {
    Constant(Value),
    /// A position in `Module::spec_constants`. Only in a mode that is `by_id`.
    Specialized(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Input,
    Output,
}

/// Which group of a stage's inputs or outputs a varying is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signature {
    /// The ordinary ones, control points and mesh vertices among them. Also an input of a patch-constant function,
    /// which is shared with the hull shader if they have the same semantic.
    Main,
    /// The outputs of a patch-constant function, and all of a domain shader's inputs but its control points.
    PatchConstant,
    /// A mesh shader's `primitives`.
    Primitive,
    /// A mesh shader's `indices`, whose semantic is empty.
    Indices,
}

/// One input or output, system values included, with the type that the source gave it. Structs are taken apart, except
/// that for Vulkan an array of structs stays whole. Which semantics a stage allows is the back end's to check.
#[derive(Clone, Debug, Hash)]
pub struct Varying {
    pub direction: Direction,
    pub signature: Signature,
    /// As written on it or on the struct around it. Empty with `[[vk::builtin]]` alone.
    pub semantic: Semantic,
    /// The semantic index of each row: each array element, and each stored vector of a matrix. Never empty. The members
    /// of a struct with a semantic count on from each other.
    pub indices: Vec<u32>,
    /// Whether the semantic was written on a struct around it.
    pub inherits_semantic: bool,
    /// Declared as a parameter, and not as a member or a result.
    pub is_parameter: bool,
    /// Whether the global's outermost dimension is the vertex, control point or primitive. A hull shader stores its
    /// control point at the index `SV_OutputControlPointID`, which is always among its inputs.
    pub per_vertex: bool,
    pub matrix: Option<MatrixLayout>,
    pub normalization: Normalization,
    pub interpolation: Interpolation,
    /// Whether the interpolation was written on a struct around it.
    pub inherits_interpolation: bool,
    pub precise: bool,
    /// The stream of a geometry shader's output.
    pub stream: u8,
    pub vulkan: VulkanVarying,
}
