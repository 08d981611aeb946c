//! DXIL to SPIR-V, through the converter that Proton uses, so that lavapipe can run it.

use std::path::Path;

use anyhow::{Context, Result};
use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding, VulkanBinding,
    VulkanDescriptorType, VulkanVertexInput,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};

use crate::case::{Case, Kind, Shader};
use crate::gpu::Module;
use crate::resource::Register;
use crate::value::words;

/// The buffers that a header gives for this register are the entries of `ResourceDescriptorHeap`.
pub const HEAP: Register = Register { class: 'u', number: 15 };
/// The space in which the converter asks for a heap.
const HEAP_SPACE: u32 = u32::MAX;

fn bind(class: char, resource: &D3dBinding) -> Option<VulkanBinding> {
    let descriptor_type = match resource.kind {
        ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => VulkanDescriptorType::Ssbo,
        ResourceKind::TypedBuffer => VulkanDescriptorType::TexelBuffer,
        _ => VulkanDescriptorType::Identity,
    };
    let use_heap = resource.register_space == HEAP_SPACE;
    let binding = if use_heap { HEAP } else { Register { class, number: resource.register_index } }.binding()?;
    let bindless = Bindless { heap_root_offset: 0, use_heap };
    (resource.register_space == 0 || use_heap).then_some(VulkanBinding {
        set: 0,
        binding,
        root_constant_index: 0,
        bindless,
        descriptor_type,
    })
}

/// What lavapipe runs for the files, of either target, that hold a case's shaders.
pub fn modules(case: &Case, files: &[impl AsRef<Path>]) -> Result<Vec<Module>> {
    let mut converter = Pipeline::default();
    let module = |(shader, file): (&Shader, _)| match std::fs::read(file)? {
        bytes if bytes.starts_with(b"DXBC") => converter.convert(&bytes, shader).context("cannot convert the DXIL"),
        bytes => Ok(Module { words: words(&bytes), entry: shader.entry.clone() }),
    };
    case.shaders.iter().zip(files).map(module).collect()
}

/// Writes what the converter makes of a case's one shader.
pub fn to_file(case: &Path, shader: &Path, output: &Path) -> Result<()> {
    let module = modules(&Case::read(case, Kind::Execution)?, &[shader])?.pop().context("the case has no shader")?;
    Ok(std::fs::write(output, module.words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())?)
}

/// What one stage's conversion tells the next.
#[derive(Default)]
struct Pipeline {
    patch_location: Option<u32>,
}

impl Pipeline {
    fn convert(&mut self, container: &[u8], shader: &Shader) -> Result<Module> {
        let blob = ParsedBlob::parse(container)?;
        let mut converter = Converter::new(&blob)?;
        if shader.profile == "lib" {
            converter.set_entry_point(&shader.entry)?;
        }
        converter.set_cbv_remapper(|buffer| bind('b', buffer).map(CbvVulkanBinding::Uniform));
        converter.set_sampler_remapper(|sampler| bind('s', sampler));
        converter.set_srv_remapper(|view| {
            bind('t', view).map(|binding| SrvVulkanBinding { buffer_binding: binding, offset_binding: unused(binding) })
        });
        converter.set_uav_remapper(|view| {
            let (buffer_binding, counter_binding) = (bind('u', &view.binding)?, bind('c', &view.binding)?);
            Some(UavVulkanBinding { buffer_binding, counter_binding, offset_binding: unused(buffer_binding) })
        });
        converter.set_vertex_input_remapper(|input| Some(VulkanVertexInput { location: input.start_row }));
        for option in [
            ConverterOption::SsboAlignment { alignment: 1 },
            ConverterOption::ShaderDemoteToHelper { supported: true },
            ConverterOption::TypedUavReadWithoutFormat { supported: true },
        ] {
            converter.add_option(&option)?;
        }
        if let Some(location) = self.patch_location.take() {
            converter.set_patch_location_offset(location);
        }
        converter.run()?;
        if shader.role == "hs" {
            self.patch_location = Some(converter.patch_location_offset()?);
        }
        Ok(Module { words: converter.compiled_spirv()?, entry: "main".into() })
    }
}

fn unused(binding: VulkanBinding) -> VulkanBinding {
    VulkanBinding { binding: 0, descriptor_type: VulkanDescriptorType::Identity, ..binding }
}

/// The converter lacks the vector operations of Shader Model 6.9, so the interpreter alone runs those.
pub fn knows_model(case: &Case) -> bool {
    case.model.as_str() < "6_9"
}
