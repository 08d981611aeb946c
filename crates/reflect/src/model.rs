//! The model. Sizes and offsets are in bytes.

use hlslc_container::signature::{ComponentType, Interpolation, SemanticKind};
use hlslc_interface::{Normalization, Profile, ResourceKind, Scalar, Stage, Target};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reflection {
    pub target: Target,
    /// One, unless the shader is a library.
    pub entry_points: Vec<EntryPoint>,
    /// For Direct3D: constant buffers, then samplers, read-only views and unordered views.
    pub resources: Vec<Resource>,
    pub push_constants: Vec<PushConstants>,
    pub specialization_constants: Vec<SpecializationConstant>,
    pub direct3d: Option<Direct3d>,
}

/// What only a DXIL container has.
#[derive(Clone, Debug, PartialEq)]
pub struct Direct3d {
    pub profile: Profile,
    /// The compiler's name and version.
    pub creator: String,
    /// The bits of `SFI0`.
    pub features: u64,
    /// The shader flags of the metadata.
    pub flags: u64,
    /// The instruction counts of `dx.counters`, such as `insts`, where the compiler recorded them.
    pub counters: Vec<(String, u32)>,
    /// Every function that a library defines, entry points included.
    pub functions: Vec<LibraryFunction>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LibraryFunction {
    pub name: String,
    pub plain_name: String,
    /// `Library` for a function that is not an entry point.
    pub stage: Stage,
    /// Positions in [`Reflection::resources`].
    pub resources: Vec<usize>,
    pub features: u64,
    /// The minor number of the lowest shader model that can run it.
    pub model: u8,
    pub payload_size: u32,
    pub attribute_size: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    pub threads: Option<[u32; 3]>,
    /// For Direct3D, one for each row, in the order of declaration.
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// Direct3D's third signature: patch constants, or a mesh shader's per-primitive outputs.
    pub patch: Vec<Varying>,
    pub settings: StageSettings,
}

impl EntryPoint {
    pub fn new(name: String, stage: Stage) -> EntryPoint {
        let (inputs, outputs, patch, settings) = Default::default();
        EntryPoint { name, stage, threads: None, inputs, outputs, patch, settings }
    }
}

/// Direct3D only. Enumerations have their DXIL codes, and what a stage lacks is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StageSettings {
    pub early_depth_stencil: bool,
    pub input_primitive: u32,
    /// Of a geometry shader's streams, or of a mesh shader.
    pub output_topology: u32,
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub instances: u32,
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub output_primitive: u32,
    pub payload_size: u32,
}

/// An input or an output of a stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    /// The semantic without its index or, for Vulkan, the variable's name.
    pub name: String,
    /// The semantic index or, for Vulkan, the blend index.
    pub index: u32,
    /// `SV_Position` and the like or, for Vulkan, the name of the built-in.
    pub system_value: Option<String>,
    /// The register, or the location.
    pub location: Option<u32>,
    /// The first column, or the component.
    pub component: u8,
    pub ty: Type,
    /// The remaining fields are for Direct3D only.
    pub kind: SemanticKind,
    /// The `D3D_NAME` in the container's signature, where a tessellation factor's depends on the domain.
    pub system_value_code: u32,
    pub component_type: ComponentType,
    pub interpolation: Interpolation,
    pub stream: u8,
    /// The columns of the register that are read or written.
    pub used_mask: u8,
}

impl Varying {
    pub fn new(name: String, ty: Type) -> Varying {
        Varying {
            name,
            index: 0,
            system_value: None,
            location: None,
            component: 0,
            ty,
            kind: SemanticKind::Arbitrary,
            system_value_code: 0,
            component_type: ComponentType::F32,
            interpolation: Interpolation::Undefined,
            stream: 0,
            used_mask: 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// Empty if the names have been stripped.
    pub name: String,
    /// Append and consume buffers read back as writable structured buffers with a counter.
    pub kind: ResourceKind,
    /// The register space, or the descriptor set. A library's resource may have none.
    pub space: Option<u32>,
    /// The first register, or the binding.
    pub binding: Option<u32>,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    pub is_array: bool,
    /// Its position among the resources of its register class. Direct3D only.
    pub id: u32,
    pub has_counter: bool,
    pub globally_coherent: bool,
    pub texel: Option<Texel>,
    /// The `N` of `Texture2DMS<T, N>`, or zero.
    pub sample_count: u32,
    pub input_attachment_index: Option<u32>,
    /// The size of a constant or texture buffer, or the stride of a structured buffer.
    pub size: Option<u32>,
    /// The struct of a constant or texture buffer's variables, or a structured buffer's element. In Direct3D, a
    /// `ConstantBuffer<T>` has one variable, of its own name.
    pub layout: Option<Type>,
}

impl Resource {
    pub fn new(name: String, kind: ResourceKind) -> Resource {
        Resource {
            name,
            kind,
            space: None,
            binding: None,
            count: Some(1),
            is_array: false,
            id: 0,
            has_counter: false,
            globally_coherent: false,
            texel: None,
            sample_count: 0,
            input_attachment_index: None,
            size: None,
            layout: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    pub scalar: Scalar,
    /// Vulkan does not record it, and says four.
    pub components: u8,
    pub normalization: Normalization,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PushConstants {
    pub name: String,
    pub layout: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpecializationConstant {
    pub name: String,
    pub id: u32,
    pub scalar: Scalar,
    pub default_bits: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub shape: Shape,
    /// The lengths of the arrays around it, outermost first. Zero is unbounded.
    pub dimensions: Vec<u32>,
    /// From one element of the innermost array to the next, or zero.
    pub array_stride: u32,
    /// Of the whole, without padding after a constant buffer's last row. Zero outside buffers.
    pub size: u32,
}

impl Type {
    /// A scalar for one component, or else a vector.
    pub fn vector(scalar: Scalar, length: u8) -> Type {
        let shape = if length == 1 { Shape::Scalar(scalar) } else { Shape::Vector(scalar, length) };
        Type { shape, dimensions: Vec::new(), array_stride: 0, size: 0 }
    }

    /// As HLSL writes it, without the array dimensions.
    pub fn name(&self) -> String {
        match &self.shape {
            Shape::Scalar(scalar) => scalar.name().into(),
            Shape::Vector(scalar, length) => format!("{}{length}", scalar.name()),
            Shape::Matrix { scalar, rows, columns, .. } => format!("{}{rows}x{columns}", scalar.name()),
            Shape::Struct { name, .. } => name.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Scalar(Scalar),
    Vector(Scalar, u8),
    /// In HLSL's terms on both targets. `stride` lies between the stored rows or columns.
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
        row_major: bool,
        stride: u32,
    },
    /// `symbol` is the name in the compiled code, such as `hostlayout.struct.Light`.
    Struct {
        name: String,
        symbol: String,
        members: Vec<Member>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Empty for the unit that holds some bit fields.
    pub name: String,
    /// From the start of the struct.
    pub offset: u32,
    pub ty: Type,
    /// Whether the code reads a constant buffer's variable. True where that is not recorded.
    pub is_used: bool,
    pub bit_fields: Vec<BitField>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitField {
    pub name: String,
    pub first_bit: u32,
    pub bits: u32,
}
