//! The two targets, and how each differs before its back end.
//!
//! The phases that both targets share read a named field here, and never ask which target it is.

use crate::Scalar;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Dxil,
    Spirv,
}

/// The order in which a call's arguments are evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentOrder {
    LeftToRight,
    /// Outputs and copies of aggregates first, from left to right; then the others, from right to left.
    RightToLeft,
}

/// Where DXC's two back ends differ and a program may rely on either, this follows each.
#[derive(Debug)]
pub struct TargetDescription {
    /// For messages.
    pub name: &'static str,

    pub argument_order: ArgumentOrder,
    /// An `out` or `inout` argument in memory that other threads can see is not copied.
    pub passes_shared_memory_in_place: bool,
    /// An enum of up to 32 bits is stored as an `int`, whatever it is based on.
    pub stores_enums_as_int: bool,
    /// Bit fields share a storage unit if their types are as wide, and need not have the same sign.
    pub mixes_signs_in_bit_fields: bool,
    /// A cast to a struct takes one value for each storage unit of bit fields, instead of one for each field.
    pub casts_to_storage_units: bool,
    /// `row_major` and `column_major` count in the `T` of `StructuredBuffer<T>`.
    pub orients_buffer_elements: bool,
    /// A buffer's `Load` reads a matrix that is in no struct by rows, and `Store` heeds its type. Otherwise the raw ones go by columns.
    pub loads_bare_matrices_by_row: bool,
    /// Under `-HV 2016`, `round` of a constant takes a half away from zero.
    pub rounds_old_constants_away: bool,
    /// The `vk` namespace and attributes exist, and with them parameters that are strings.
    pub has_vk_namespace: bool,
    /// A buffer's register must have the letter of its kind.
    pub has_register_classes: bool,
    /// Either descriptor heap can give a sampler or a resource.
    pub has_untyped_heaps: bool,
    /// An image's format follows from `half`, even where that is a 32-bit type.
    pub infers_half_texels: bool,
    /// An attribute needs the shader model that introduced it.
    pub obeys_shader_models: bool,

    /// Resources in structs and constant buffers are bound element by element, after all others.
    pub binds_nested_resources_last: bool,
    /// A struct variable that is marked as push constants or a shader record is a buffer by itself.
    pub has_bare_blocks: bool,
    /// A writable structured buffer gets a counter once it is stored in a variable.
    pub counts_stored_buffers: bool,
    /// An array of structs with a semantic is one varying, instead of one for each member.
    pub keeps_varying_arrays_whole: bool,
    /// A varying with `[[vk::builtin]]` needs no semantic.
    pub has_named_builtins: bool,
    /// A hull shader's patch-constant function is a function of its own, instead of the end of the entry point.
    pub has_patch_constant_function: bool,

    /// In a library, an attribute that only one stage has makes its function an entry point.
    pub implies_library_stages: bool,
    /// How long a mesh shader's output arrays may be, unless that is up to the device.
    pub most_mesh_outputs: Option<u32>,
    pub has_clip_planes: bool,
    pub has_point_meshes: bool,
    pub has_printf: bool,
    pub has_raw_gather: bool,
    pub has_sampler_feedback: bool,
    /// `dx::HitObject` and `dx::MaybeReorderThread`.
    pub has_reordering: bool,
    pub has_micromaps: bool,
    /// One operation loads or stores a long vector.
    pub moves_long_vectors_whole: bool,
    /// A load from a structured or byte-address buffer can tell whether the memory is mapped.
    pub has_buffer_residency: bool,
    /// A shader can ask for its render target's samples.
    pub has_render_target_queries: bool,
}

const DXIL: TargetDescription = TargetDescription {
    name: "DXIL",
    argument_order: ArgumentOrder::RightToLeft,
    passes_shared_memory_in_place: false,
    stores_enums_as_int: false,
    mixes_signs_in_bit_fields: true,
    casts_to_storage_units: false,
    orients_buffer_elements: false,
    loads_bare_matrices_by_row: true,
    rounds_old_constants_away: true,
    has_vk_namespace: false,
    has_register_classes: true,
    has_untyped_heaps: false,
    infers_half_texels: false,
    obeys_shader_models: true,
    binds_nested_resources_last: true,
    has_bare_blocks: false,
    counts_stored_buffers: false,
    keeps_varying_arrays_whole: false,
    has_named_builtins: false,
    has_patch_constant_function: true,
    implies_library_stages: true,
    most_mesh_outputs: Some(256),
    has_clip_planes: true,
    has_point_meshes: false,
    has_printf: false,
    has_raw_gather: true,
    has_sampler_feedback: true,
    has_reordering: true,
    has_micromaps: true,
    moves_long_vectors_whole: true,
    has_buffer_residency: true,
    has_render_target_queries: true,
};

const SPIRV: TargetDescription = TargetDescription {
    name: "SPIR-V",
    argument_order: ArgumentOrder::LeftToRight,
    passes_shared_memory_in_place: true,
    stores_enums_as_int: true,
    mixes_signs_in_bit_fields: false,
    casts_to_storage_units: true,
    orients_buffer_elements: true,
    loads_bare_matrices_by_row: false,
    rounds_old_constants_away: false,
    has_vk_namespace: true,
    has_register_classes: false,
    has_untyped_heaps: true,
    infers_half_texels: true,
    obeys_shader_models: false,
    binds_nested_resources_last: false,
    has_bare_blocks: true,
    counts_stored_buffers: true,
    keeps_varying_arrays_whole: true,
    has_named_builtins: true,
    has_patch_constant_function: false,
    implies_library_stages: false,
    most_mesh_outputs: None,
    has_clip_planes: false,
    has_point_meshes: true,
    has_printf: true,
    has_raw_gather: false,
    has_sampler_feedback: false,
    has_reordering: false,
    has_micromaps: false,
    moves_long_vectors_whole: false,
    has_buffer_residency: false,
    has_render_target_queries: false,
};

impl Target {
    pub fn description(self) -> &'static TargetDescription {
        match self {
            Target::Dxil => &DXIL,
            Target::Spirv => &SPIRV,
        }
    }
}

impl TargetDescription {
    /// What holds an enum that is based on `underlying`.
    pub fn enum_storage(&self, underlying: Scalar) -> Scalar {
        if self.stores_enums_as_int && underlying.bytes() <= 4 { Scalar::I32 } else { underlying }
    }
}
