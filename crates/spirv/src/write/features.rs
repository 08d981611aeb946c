//! Capabilities and extensions. Each is declared only when something written needs it.

use hlslc_interface::{SpirvAttributes, Stage};
use spirv::{BuiltIn, Capability, ExecutionMode};

use super::Writer;
use crate::{Extension, TargetEnvironment};

impl<'a> Writer<'a> {
    pub(super) fn require(&mut self, capability: Capability) {
        self.require_numbered(capability as u32);
    }

    fn require_numbered(&mut self, capability: u32) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    /// Declares an extension whatever `-fspv-extension` says.
    pub(super) fn declare_extension(&mut self, name: &'a str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    pub(super) fn require_extension(&mut self, extension: Extension) {
        let name = extension.name();
        if extension.is_core(self.options.environment) || self.extensions.contains(&name) {
            return;
        }
        if !self.options.permits(extension) {
            self.error(format!("this needs {name}, which -fspv-extension does not permit"));
        }
        self.extensions.push(name);
    }

    pub(super) fn require_from(&mut self, extension: Extension, capability: Capability) {
        self.require_extension(extension);
        self.require(capability);
    }

    pub(super) fn require_all(&mut self, attributes: &'a SpirvAttributes) {
        attributes.capabilities.iter().for_each(|&capability| self.require_numbered(capability));
        attributes.extensions.iter().for_each(|name| self.declare_extension(name));
    }

    pub(super) fn uses_nv_ray_tracing(&self) -> bool {
        self.options.permits(Extension::NvRayTracing)
    }

    pub(super) fn require_ray_tracing(&mut self) {
        if self.uses_nv_ray_tracing() {
            self.require_from(Extension::NvRayTracing, Capability::RayTracingNV);
        } else {
            self.require_from(Extension::RayTracing, Capability::RayTracingKHR);
        }
    }

    /// Each stage's capability implies `Shader`.
    pub(super) fn require_stages(&mut self) {
        if self.module.entry_points.is_empty() {
            self.require(Capability::Shader);
        }
        for entry in &self.module.entry_points {
            self.span = entry.span;
            match entry.stage {
                Stage::Geometry => self.require(Capability::Geometry),
                Stage::Hull | Stage::Domain => self.require(Capability::Tessellation),
                Stage::Mesh | Stage::Amplification if self.options.permits(Extension::MeshShader) => {
                    self.require_from(Extension::MeshShader, Capability::MeshShadingEXT);
                }
                Stage::Mesh | Stage::Amplification => {
                    self.require_from(Extension::NvMeshShader, Capability::MeshShadingNV)
                }
                Stage::Node => {
                    self.require(Capability::Shader);
                    self.require_from(Extension::ShaderEnqueue, Capability::ShaderEnqueueAMDX)
                }
                stage if stage.is_ray_tracing() => self.require_ray_tracing(),
                _ => self.require(Capability::Shader),
            }
        }
    }

    pub(super) fn require_mode(&mut self, mode: ExecutionMode) {
        use ExecutionMode::*;
        let float_control = match mode {
            MaximallyReconvergesKHR => return self.require_extension(Extension::MaximalReconvergence),
            EarlyAndLateFragmentTestsAMD => return self.require_extension(Extension::EarlyAndLateTests),
            PostDepthCoverage => {
                return self.require_from(Extension::PostDepthCoverage, Capability::SampleMaskPostDepthCoverage);
            }
            _ if (StencilRefUnchangedFrontAMD..=StencilRefLessBackAMD).contains(&mode) => {
                self.require_extension(Extension::EarlyAndLateTests);
                return self.require_from(Extension::StencilExport, Capability::StencilExportEXT);
            }
            SignedZeroInfNanPreserve => Capability::SignedZeroInfNanPreserve,
            DenormPreserve => Capability::DenormPreserve,
            DenormFlushToZero => Capability::DenormFlushToZero,
            _ => return,
        };
        if !Extension::FloatControls.is_core(self.options.environment) {
            self.declare_extension(Extension::FloatControls.name());
        }
        self.require(float_control);
    }

    pub(super) fn require_builtin(&mut self, builtin: BuiltIn, stage: Stage) {
        use BuiltIn::*;
        let is_before_geometry = matches!(stage, Stage::Vertex | Stage::Domain);
        let (extension, capability) = match builtin {
            SampleId | SamplePosition => (None, Capability::SampleRateShading),
            SubgroupSize | NumSubgroups | SubgroupId | SubgroupLocalInvocationId => (None, Capability::GroupNonUniform),
            BaseVertex | BaseInstance | DrawIndex => (Some(Extension::DrawParameters), Capability::DrawParameters),
            DeviceIndex => (Some(Extension::DeviceGroup), Capability::DeviceGroup),
            FragStencilRefEXT => (Some(Extension::StencilExport), Capability::StencilExportEXT),
            ViewIndex => (Some(Extension::Multiview), Capability::MultiView),
            FullyCoveredEXT => (Some(Extension::FullyCovered), Capability::FragmentFullyCoveredEXT),
            Layer | ViewportIndex if is_before_geometry && self.options.environment < TargetEnvironment::Vulkan1_2 => {
                (Some(Extension::ViewportIndexLayer), Capability::ShaderViewportIndexLayerEXT)
            }
            Layer if is_before_geometry => (None, Capability::ShaderLayer),
            ViewportIndex if is_before_geometry => (None, Capability::ShaderViewportIndex),
            PrimitiveId | Layer if stage == Stage::Pixel => (None, Capability::Geometry),
            ViewportIndex if stage != Stage::Mesh => (None, Capability::MultiViewport),
            ClipDistance => (None, Capability::ClipDistance),
            CullDistance => (None, Capability::CullDistance),
            BaryCoordKHR | BaryCoordNoPerspKHR => (Some(Extension::Barycentrics), Capability::FragmentBarycentricKHR),
            ShadingRateKHR | PrimitiveShadingRateKHR => {
                (Some(Extension::ShadingRate), Capability::FragmentShadingRateKHR)
            }
            RayGeometryIndexKHR => (Some(Extension::RayTracing), Capability::RayTracingKHR),
            _ => return,
        };
        extension.into_iter().for_each(|extension| self.require_extension(extension));
        self.require(capability);
    }
}
