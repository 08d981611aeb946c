//! The SPIR-V extensions that the compiler knows, and which of them the options permit.

use crate::{Options, TargetEnvironment};

macro_rules! extensions {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Extension { $($variant),* }

        impl Extension {
            pub const ALL: &[Extension] = &[$(Extension::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Extension::$variant => $name),* }
            }
        }
    };
}

extensions! {
    Storage16Bit "SPV_KHR_16bit_storage"
    ComputeDerivatives "SPV_KHR_compute_shader_derivatives"
    DeviceGroup "SPV_KHR_device_group"
    FloatControls "SPV_KHR_float_controls"
    Barycentrics "SPV_KHR_fragment_shader_barycentric"
    ShadingRate "SPV_KHR_fragment_shading_rate"
    MaximalReconvergence "SPV_KHR_maximal_reconvergence"
    Multiview "SPV_KHR_multiview"
    NonSemanticInfo "SPV_KHR_non_semantic_info"
    PhysicalStorageBuffer "SPV_KHR_physical_storage_buffer"
    PostDepthCoverage "SPV_KHR_post_depth_coverage"
    QuadControl "SPV_KHR_quad_control"
    RayQuery "SPV_KHR_ray_query"
    RayTracing "SPV_KHR_ray_tracing"
    ShaderClock "SPV_KHR_shader_clock"
    DrawParameters "SPV_KHR_shader_draw_parameters"
    UntypedPointers "SPV_KHR_untyped_pointers"
    VulkanMemoryModel "SPV_KHR_vulkan_memory_model"
    Demote "SPV_EXT_demote_to_helper_invocation"
    DescriptorHeap "SPV_EXT_descriptor_heap"
    DescriptorIndexing "SPV_EXT_descriptor_indexing"
    FullyCovered "SPV_EXT_fragment_fully_covered"
    InvocationDensity "SPV_EXT_fragment_invocation_density"
    Interlock "SPV_EXT_fragment_shader_interlock"
    MeshShader "SPV_EXT_mesh_shader"
    ImageInt64 "SPV_EXT_shader_image_int64"
    StencilExport "SPV_EXT_shader_stencil_export"
    ViewportIndexLayer "SPV_EXT_shader_viewport_index_layer"
    EarlyAndLateTests "SPV_AMD_shader_early_and_late_fragment_tests"
    ShaderEnqueue "SPV_AMDX_shader_enqueue"
    HlslFunctionality "SPV_GOOGLE_hlsl_functionality1"
    UserType "SPV_GOOGLE_user_type"
    NvComputeDerivatives "SPV_NV_compute_shader_derivatives"
    NvMeshShader "SPV_NV_mesh_shader"
    NvRayTracing "SPV_NV_ray_tracing"
    NvPartitioned "SPV_NV_shader_subgroup_partitioned"
}

impl Extension {
    /// What `-fspv-extension=name` permits: one extension, or for `KHR` all of Khronos's own. Empty if unknown.
    pub fn named(name: &str) -> impl Iterator<Item = Extension> {
        let matches = move |known: &str| known == name || name == "KHR" && known.starts_with("SPV_KHR_");
        Self::ALL.iter().copied().filter(move |extension| matches(extension.name()))
    }

    /// Whether the environment has it built in, so that a module doesn't declare it.
    pub(crate) fn is_core(self, environment: TargetEnvironment) -> bool {
        let since = match self {
            Self::Storage16Bit | Self::DeviceGroup | Self::Multiview | Self::DrawParameters => 3,
            Self::FloatControls => 4,
            Self::VulkanMemoryModel | Self::DescriptorIndexing | Self::PhysicalStorageBuffer => 5,
            Self::NonSemanticInfo | Self::Demote => 6,
            _ => return false,
        };
        environment.spirv_minor() >= since
    }
}

impl Options {
    pub fn permits(&self, extension: Extension) -> bool {
        match (&self.extensions, extension) {
            (_, Extension::VulkanMemoryModel) if self.vulkan_memory_model => true,
            (Some(listed), _) => listed.contains(&extension),
            (None, Extension::NvRayTracing | Extension::NvComputeDerivatives | Extension::Demote) => false,
            (None, Extension::MeshShader) => self.environment.spirv_minor() >= 4,
            (None, _) => true,
        }
    }
}
