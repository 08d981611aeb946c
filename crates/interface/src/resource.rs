//! Kinds of resource, and their bindings as the source gives them.

use hlslc_source::Span;

use crate::{MatrixLayout, SpirvAttributes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `Buffer` and `RWBuffer`.
    Buffer,
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D2MultisampledArray,
    D3,
    Cube,
    CubeArray,
}

impl Dimension {
    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::D2MultisampledArray | Self::CubeArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Multisampled | Self::D2MultisampledArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// Whether a read-only image of this shape has mip levels.
    pub fn has_levels(self) -> bool {
        self != Self::Buffer && !self.is_multisampled()
    }

    /// The components of a gradient or an offset: a coordinate without its array layer.
    pub fn axes(self) -> u8 {
        match self {
            Self::Buffer | Self::D1 | Self::D1Array => 1,
            Self::D2 | Self::D2Array | Self::D2Multisampled | Self::D2MultisampledArray => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// The components of a coordinate, the array layer last.
    pub fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.is_array())
    }

    /// The components of a size, the layer count last. A cube's faces have two.
    pub fn sizes(self) -> u8 {
        self.coordinates() - u8::from(self.is_cube())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Writability {
    ReadOnly,
    /// The `RW` types.
    ReadWrite,
    RasterizerOrdered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FeedbackKind {
    MinMip,
    MipRegionUsed,
}

/// A resource's type, less its element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    /// Textures and typed buffers.
    Image(Dimension, Writability),
    /// `vk::SampledTexture2D` and its kin: an image with its own sampler.
    SampledImage(Dimension),
    ByteAddressBuffer(Writability),
    StructuredBuffer(Writability),
    AppendBuffer,
    ConsumeBuffer,
    /// `cbuffer`, `ConstantBuffer<T>` and `$Globals`.
    ConstantBuffer,
    /// `tbuffer` and `TextureBuffer<T>`.
    TextureBuffer,
    Sampler,
    ComparisonSampler,
    AccelerationStructure,
    Feedback {
        kind: FeedbackKind,
        array: bool,
    },
    SubpassInput {
        multisampled: bool,
    },
}

impl ResourceKind {
    pub fn writability(self) -> Writability {
        match self {
            Self::Image(_, writability)
            | Self::ByteAddressBuffer(writability)
            | Self::StructuredBuffer(writability) => writability,
            Self::AppendBuffer | Self::ConsumeBuffer | Self::Feedback { .. } => Writability::ReadWrite,
            _ => Writability::ReadOnly,
        }
    }

    pub fn is_writable(self) -> bool {
        self.writability() != Writability::ReadOnly
    }

    pub fn is_structured(self) -> bool {
        matches!(self, Self::StructuredBuffer(_) | Self::AppendBuffer | Self::ConsumeBuffer)
    }

    pub fn dimension(self) -> Option<Dimension> {
        match self {
            Self::Image(dimension, _) | Self::SampledImage(dimension) => Some(dimension),
            Self::Feedback { array, .. } => Some(if array { Dimension::D2Array } else { Dimension::D2 }),
            _ => None,
        }
    }

    pub fn register_class(self) -> RegisterClass {
        match self {
            Self::ConstantBuffer => RegisterClass::ConstantBuffer,
            Self::Sampler | Self::ComparisonSampler => RegisterClass::Sampler,
            _ if self.is_writable() => RegisterClass::UnorderedAccess,
            _ => RegisterClass::ShaderResource,
        }
    }
}

/// `unorm` or `snorm` on an image's element type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Normalization {
    #[default]
    None,
    Unsigned,
    Signed,
}

/// Who must see the writes to a resource, from fewest to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Coherence {
    #[default]
    None,
    /// `reordercoherent`: a ray's thread, wherever it is moved to.
    Reorder,
    /// `globallycoherent`.
    Global,
}

/// What a declaration would say about a resource that is taken from a descriptor heap, besides its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HeapView {
    /// A sampler from the resource heap, or a resource from the sampler heap, which only Vulkan allows.
    pub is_in_other_heap: bool,
    pub coherence: Coherence,
    /// Present if a structured buffer's element is a matrix, or an array of them.
    pub matrix: Option<MatrixLayout>,
    pub normalization: Normalization,
    /// The `N` of `Texture2DMS<T, N>`, or zero.
    pub sample_count: u8,
}

/// The discriminants are DXIL's resource classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterClass {
    ShaderResource = 0,
    UnorderedAccess = 1,
    ConstantBuffer = 2,
    Sampler = 3,
}

impl RegisterClass {
    pub const ALL: [RegisterClass; 4] =
        [Self::ShaderResource, Self::UnorderedAccess, Self::ConstantBuffer, Self::Sampler];

    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<RegisterClass> {
        Self::ALL.into_iter().find(|class| class.letter() == letter.to_ascii_lowercase())
    }
}

/// `register(t3, space1)`. Either half may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub slot: Option<(RegisterClass, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

/// `[[vk::binding(binding, set)]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VulkanBinding {
    pub binding: u32,
    pub set: Option<u32>,
    pub span: Span,
}

/// `[[hlslc::access("...")]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// `[[vk::image_format("...")]]`, as SPIR-V's number for the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat(pub u32);

impl ImageFormat {
    /// In SPIR-V's order.
    const NAMES: &str = "unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 \
        rg16 rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i \
        r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";

    pub fn from_name(name: &str) -> Option<ImageFormat> {
        Self::NAMES.split(' ').position(|known| known == name).map(|number| ImageFormat(number as u32))
    }
}

/// Everything that the source says about how one resource is bound.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Binding {
    /// Those that apply to the profile. A struct of resources may have one for each class.
    pub registers: smallvec::SmallVec<[Register; 1]>,
    pub vulkan: Option<VulkanBinding>,
    pub counter_binding: Option<u32>,
    pub input_attachment_index: Option<u32>,
    pub combined_image_sampler: bool,
    pub push_constant: bool,
    /// `[[vk::shader_record_ext]]` or `[[vk::shader_record_nv]]`.
    pub shader_record: bool,
    pub image_format: Option<ImageFormat>,
    pub access: Option<ImageAccess>,
    pub coherence: Coherence,
    pub spirv: SpirvAttributes,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn image_formats_have_spirv_numbers() {
        let numbers =
            ["rgba8", "r8snorm", "r32ui", "r64i", "rgb8"].map(|name| ImageFormat::from_name(name).map(|f| f.0));
        assert_eq!(numbers, [Some(4), Some(20), Some(33), Some(41), None]);
    }
}
