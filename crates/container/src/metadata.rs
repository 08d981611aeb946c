//! The layout of a DXIL module's metadata, for whatever writes or reads it.
//!
//! A record is a node whose operands have fixed positions. Its struct here holds any kind of operand, in that order.

use hlslc_interface::{Dimension, FeedbackKind, RegisterClass, ResourceKind, Writability};

/// The names of the module's own nodes.
pub mod named {
    pub const COMPILER: &str = "llvm.ident";
    pub const VERSION: &str = "dx.version";
    pub const VALIDATOR: &str = "dx.valver";
    /// A [`ShaderModel`](super::ShaderModel).
    pub const SHADER_MODEL: &str = "dx.shaderModel";
    /// A list of resources for each register class, by its discriminant.
    pub const RESOURCES: &str = "dx.resources";
    pub const TYPE_ANNOTATIONS: &str = "dx.typeAnnotations";
    pub const COUNTERS: &str = "dx.counters";
    pub const VIEW_ID_STATE: &str = "dx.viewIdState";
    pub const PAYLOAD_ANNOTATIONS: &str = "dx.dxrPayloadAnnotations";
    /// Each an [`Entry`](super::Entry). A library's first stands for the library itself.
    pub const ENTRY_POINTS: &str = "dx.entryPoints";
    /// In a debug module: each file's name and text, the main one's name, the macros, and the command line.
    pub const SOURCE_FILES: &str = "dx.source.contents";
    pub const MAIN_FILE: &str = "dx.source.mainFileName";
    pub const DEFINES: &str = "dx.source.defines";
    pub const ARGUMENTS: &str = "dx.source.args";
}

/// The tags of an entry point's properties.
pub mod property {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const AUTOMATIC_SPACE: u32 = 5;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTE_SIZE: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const NODE_LAUNCH: u32 = 13;
    pub const NODE_IS_PROGRAM_ENTRY: u32 = 14;
    pub const NODE_NAME: u32 = 15;
    pub const NODE_LOCAL_ROOT_TABLE: u32 = 16;
    pub const NODE_SHARES_INPUT_OF: u32 = 17;
    pub const NODE_GRID: u32 = 18;
    pub const NODE_MAX_RECURSION: u32 = 19;
    pub const NODE_INPUTS: u32 = 20;
    pub const NODE_OUTPUTS: u32 = 21;
    pub const NODE_MAX_GRID: u32 = 22;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

/// The tags of a node's input or output, and of its record.
pub mod port {
    pub const TARGET: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const SHARES_RECORDS_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOWS_SPARSE_NODES: u32 = 6;

    pub const RECORD_BYTES: u32 = 0;
    pub const RECORD_GRID: u32 = 1;
    pub const RECORD_ALIGNMENT: u32 = 2;
}

/// The tags of a signature element's details.
pub mod element_detail {
    pub const STREAM: u32 = 0;
    pub const INDEXED_COLUMNS: u32 = 2;
    pub const USED_COLUMNS: u32 = 3;
}

/// The tags of a view's details.
pub mod view_detail {
    pub const COMPONENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_KIND: u32 = 2;
    pub const HAS_64_BIT_ATOMICS: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}

/// The tags of a field's annotation. A struct's annotation is its size and then one of these lists for each field.
pub mod annotation {
    /// What starts the list of annotated structs.
    pub const STRUCTS: u32 = 0;
    /// What starts the list of annotated functions.
    pub const FUNCTIONS: u32 = 1;

    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const IS_USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_LENGTH: u32 = 13;

    /// The orientations of a [`Matrix`](super::Matrix).
    pub const ROW_MAJOR: u32 = 1;
    pub const COLUMN_MAJOR: u32 = 2;
}

macro_rules! records {
    ($($(#[$about:meta])* $name:ident { $($field:ident),+ })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<T> {
            $(pub $field: T,)+
        }

        impl<T> $name<T> {
            /// Takes the operands in order, one from each call of `next`.
            pub fn read(mut next: impl FnMut() -> T) -> Self {
                $name { $($field: next(),)+ }
            }

            pub fn operands(self) -> smallvec::SmallVec<[T; 12]> { smallvec::smallvec![$(self.$field),+]
            }
        }
    )*};
}

records! {
    ShaderModel { profile, major, minor }
    Entry { function, name, signatures, resources, properties }
    /// Each a list of [`Element`]s.
    Signatures { inputs, outputs, patch }
    Element { id, name, component_type, kind, indices, interpolation, rows, columns, row, column, details }
    Geometry { input_primitive, max_vertices, stream_mask, output_topology, instances }
    Domain { domain, input_points }
    Hull { patch_function, input_points, output_points, domain, partitioning, output_primitive, max_tess_factor }
    Mesh { threads, max_vertices, max_primitives, topology, payload_bytes }
    Amplification { threads, payload_bytes }
    /// The start of a resource's record. One of the next four follows, by its class.
    Resource { id, pointer, name, space, first, count }
    ConstantBuffer { bytes, details }
    Sampler { compares, details }
    View { kind, sample_count, details }
    UnorderedView { kind, globally_coherent, has_counter, is_ordered, details }
    Matrix { rows, columns, orientation }
}

/// The order in which containers list the classes of resource.
pub const CLASS_ORDER: [RegisterClass; 4] = [
    RegisterClass::ConstantBuffer,
    RegisterClass::Sampler,
    RegisterClass::ShaderResource,
    RegisterClass::UnorderedAccess,
];

/// The register or space of a library's resource that was given none.
pub const UNASSIGNED: u32 = u32::MAX;

/// The shapes of image, whose codes count from one.
const IMAGES: [Dimension; 10] = {
    use Dimension::*;
    [D1, D2, D2Multisampled, D3, Cube, D1Array, D2Array, D2MultisampledArray, CubeArray, Buffer]
};
const RAW_BUFFER: u32 = 11;
const STRUCTURED_BUFFER: u32 = 12;
const CONSTANT_BUFFER: u32 = 13;
const SAMPLER: u32 = 14;
const TEXTURE_BUFFER: u32 = 15;
const ACCELERATION_STRUCTURE: u32 = 16;
const FEEDBACK: u32 = 17;
const FEEDBACK_ARRAY: u32 = 18;

/// DXIL's code for a kind of resource.
pub fn kind_code(kind: ResourceKind) -> u32 {
    match kind {
        ResourceKind::Image(dimension, _) | ResourceKind::SampledImage(dimension) => {
            1 + IMAGES.iter().take_while(|&&other| other != dimension).count() as u32
        }
        ResourceKind::ByteAddressBuffer(_) => RAW_BUFFER,
        ResourceKind::ConstantBuffer => CONSTANT_BUFFER,
        ResourceKind::Sampler | ResourceKind::ComparisonSampler => SAMPLER,
        ResourceKind::TextureBuffer => TEXTURE_BUFFER,
        ResourceKind::AccelerationStructure => ACCELERATION_STRUCTURE,
        ResourceKind::Feedback { array: false, .. } => FEEDBACK,
        ResourceKind::Feedback { array: true, .. } => FEEDBACK_ARRAY,
        _ => STRUCTURED_BUFFER,
    }
}

/// The kind of view that has a code, given what the code does not say.
pub fn view_kind(code: u32, writability: Writability, feedback: FeedbackKind) -> Option<ResourceKind> {
    Some(match code {
        RAW_BUFFER => ResourceKind::ByteAddressBuffer(writability),
        STRUCTURED_BUFFER => ResourceKind::StructuredBuffer(writability),
        TEXTURE_BUFFER => ResourceKind::TextureBuffer,
        ACCELERATION_STRUCTURE => ResourceKind::AccelerationStructure,
        FEEDBACK | FEEDBACK_ARRAY => ResourceKind::Feedback { kind: feedback, array: code == FEEDBACK_ARRAY },
        _ => ResourceKind::Image(*IMAGES.get((code as usize).checked_sub(1)?)?, writability),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_view_reads_back_from_its_code() {
        let kinds =
            (0..32).filter_map(|code| Some((code, view_kind(code, Writability::ReadWrite, FeedbackKind::MinMip)?)));
        let (codes, again): (Vec<_>, Vec<_>) = kinds.map(|(code, kind)| (code, kind_code(kind))).unzip();
        assert_eq!(codes, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 17, 18]);
        assert_eq!(codes, again);
    }
}
