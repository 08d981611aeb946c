//! Runs one case on lavapipe.
//!
//! A process runs few cases, so nothing is destroyed. Every `unsafe` block here calls Vulkan with handles
//! that were made earlier on the same device and structures that outlive the call.

mod draw;
mod rays;
mod resources;

use std::ffi::{CStr, CString};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use ash::{Device, Entry, Instance, ext, khr, vk};

use crate::case::Case;
use resources::Resources;

/// SPIR-V, and the name of the entry point to run.
pub struct Module {
    pub words: Vec<u32>,
    pub entry: String,
}

const EXTENSIONS: [&CStr; 5] = [
    ext::mesh_shader::NAME,
    khr::acceleration_structure::NAME,
    khr::deferred_host_operations::NAME,
    khr::ray_query::NAME,
    khr::ray_tracing_pipeline::NAME,
];

/// The device, and the one command buffer, which is being recorded.
struct Gpu {
    instance: Instance,
    physical: vk::PhysicalDevice,
    device: Device,
    commands: vk::CommandBuffer,
}

/// A buffer in memory that the host can see, as all of lavapipe's is.
#[derive(Clone, Copy)]
struct Buffer {
    handle: vk::Buffer,
    address: u64,
    mapped: *mut u32,
    words: usize,
}

impl Buffer {
    fn write(&self, words: &[u32]) {
        assert!(words.len() <= self.words);
        unsafe { self.mapped.copy_from(words.as_ptr(), words.len()) }
    }

    fn read(&self) -> Vec<u32> {
        unsafe { std::slice::from_raw_parts(self.mapped, self.words) }.to_vec()
    }
}

/// Makes a device with every feature that lavapipe has.
fn create_device(instance: &Instance, physical: vk::PhysicalDevice) -> Result<Device> {
    let mut vulkan_1_1 = vk::PhysicalDeviceVulkan11Features::default();
    let mut vulkan_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut vulkan_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
    let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
    let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
    let mut rays = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut vulkan_1_1)
        .push_next(&mut vulkan_1_2)
        .push_next(&mut vulkan_1_3)
        .push_next(&mut mesh)
        .push_next(&mut structures)
        .push_next(&mut queries)
        .push_next(&mut rays);
    unsafe { instance.get_physical_device_features2(physical, &mut features) };
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let extensions = EXTENSIONS.map(CStr::as_ptr);
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
    Ok(unsafe { instance.create_device(physical, &info.push_next(&mut features), None) }?)
}

fn open_lavapipe() -> Result<(Instance, vk::PhysicalDevice, Device)> {
    let loader =
        std::env::var("HLSLC_TEST_VULKAN").context("HLSLC_TEST_VULKAN must name the loader; tests/run sets it")?;
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    unsafe {
        let entry = Box::leak(Box::new(Entry::load_from(loader)?));
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let is_lavapipe =
            |&device: &_| instance.get_physical_device_properties(device).device_type == vk::PhysicalDeviceType::CPU;
        let physical =
            instance.enumerate_physical_devices()?.into_iter().find(is_lavapipe).context("lavapipe is missing")?;
        create_device(&instance, physical).map(|device| (instance, physical, device))
    }
}

impl Gpu {
    fn new() -> Result<Gpu> {
        static LAVAPIPE: OnceLock<Result<(Instance, vk::PhysicalDevice, Device), String>> = OnceLock::new();
        let opened = LAVAPIPE.get_or_init(|| open_lavapipe().map_err(|error| format!("{error:#}")));
        let (instance, physical, device) = opened.clone().map_err(anyhow::Error::msg)?;
        unsafe {
            let pool = device.create_command_pool(&Default::default(), None)?;
            let one_buffer = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&one_buffer)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            Ok(Gpu { instance, physical, device, commands })
        }
    }

    fn allocate(&self, requirements: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(requirements.size).push_next(&mut flags);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// A buffer that is fit for any use.
    fn buffer(&self, words: usize) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS
            | Usage::SHADER_BINDING_TABLE_KHR
            | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
            | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let info = vk::BufferCreateInfo::default().size(4 * words.max(1) as u64).usage(usage);
        unsafe {
            let handle = self.device.create_buffer(&info, None)?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(handle))?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast();
            let address = self.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
            Ok(Buffer { handle, address, mapped, words })
        }
    }

    fn buffer_with(&self, words: &[u32]) -> Result<Buffer> {
        self.buffer(words.len()).inspect(|buffer| buffer.write(words))
    }

    /// Makes all that was recorded finish before all that follows, the host's reads included.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let any = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(any).dst_access_mask(any)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let later = all | vk::PipelineStageFlags::HOST;
        unsafe { self.device.cmd_pipeline_barrier(self.commands, all, later, Default::default(), &memory, &[], images) }
    }

    fn stage(
        &self,
        stage: vk::ShaderStageFlags,
        module: &Module,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let handle = unsafe {
            self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&module.words), None)
        }?;
        let name = Box::leak(CString::new(&*module.entry)?.into_boxed_c_str());
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(handle).name(name))
    }

    fn dispatch(&self, case: &Case, stage: vk::PipelineShaderStageCreateInfo, resources: &Resources) -> Result<()> {
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(resources.layout)];
        let pipelines = unsafe { self.device.create_compute_pipelines(Default::default(), &info, None) };
        resources.bind(self, vk::PipelineBindPoint::COMPUTE, pipelines.map_err(|failure| failure.1)?[0]);
        unsafe { self.device.cmd_dispatch(self.commands, case.counts[0], case.counts[1], case.counts[2]) };
        Ok(())
    }

    fn submit(&self) -> Result<()> {
        let commands = [self.commands];
        unsafe {
            let queue = self.device.get_device_queue(0, 0);
            self.device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(queue)?)
        }
    }
}

/// A case's commands, which can be run any number of times.
pub struct Recording {
    gpu: Gpu,
    resources: Resources,
}

impl Recording {
    pub fn run(&self) -> Result<()> {
        self.gpu.submit()
    }

    /// What each of the case's resources holds.
    pub fn results(&self) -> Vec<Vec<u32>> {
        self.resources.list.iter().map(|resource| resource.buffer.read()).collect()
    }
}

/// Returns what each of the case's resources holds afterwards.
pub fn run(case: &Case, modules: &[Module]) -> Result<Vec<Vec<u32>>> {
    let recording = record(case, modules)?;
    recording.run().map(|()| recording.results())
}

pub fn record(case: &Case, modules: &[Module]) -> Result<Recording> {
    let gpu = Gpu::new()?;
    let resources = Resources::new(&gpu, case)?;
    let stages = case.shaders.iter().zip(modules).map(|(shader, module)| gpu.stage(shader.stage, module));
    let stages = stages.collect::<Result<Vec<_>>>()?;
    gpu.barrier(&[]);
    match case.shaders[0].profile {
        "cs" => gpu.dispatch(case, stages[0], &resources)?,
        "lib" => rays::trace(&gpu, case, &stages, &resources)?,
        _ => draw::draw(&gpu, case, &stages, &resources)?,
    }
    gpu.barrier(&[]);
    resources.copy_textures_back(&gpu);
    gpu.barrier(&[]);
    unsafe { gpu.device.end_command_buffer(gpu.commands) }?;
    Ok(Recording { gpu, resources })
}
