//! `ID3D12ShaderReflection`.

use std::ffi::{CString, c_char};

use hlslc_container::signature::{ComponentType, SemanticKind};
use hlslc_interface::Stage;
use hlslc_reflect::{Direct3d, EntryPoint, Reflection, Shape, StageSettings, Varying};

use super::bindings::{self, Bindings, Owner, buffer_at, buffer_named, resource_at, resource_named, variable_named};
use super::buffers::{BufferObject, VariableObject};
use super::{c_string, requirements, version};
use crate::ffi::{Class, Guid, Interface, Out, Status, Table, Text, This, guard, methods};

const SHADER_REFLECTION: Guid = Guid::new(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e);

/// `D3D12_SHADER_DESC`.
#[repr(C)]
struct Description {
    version: u32,
    creator: *const c_char,
    flags: u32,
    buffers_and_resources: [u32; 2],
    inputs: u32,
    outputs: u32,
    instructions: u32,
    instructions_by_kind: [u32; 18],
    output_topology: u32,
    max_vertices: u32,
    input_primitive: u32,
    patch_constants: u32,
    instances: u32,
    control_points: u32,
    output_primitive: u32,
    partitioning: u32,
    domain: u32,
    more_instructions_by_kind: [u32; 3],
}

/// `D3D12_SIGNATURE_PARAMETER_DESC`.
#[repr(C)]
struct ParameterDescription {
    name: *const c_char,
    numbers: Parameter,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Parameter {
    index: u32,
    register: u32,
    system_value: u32,
    component_type: u32,
    mask: u8,
    /// What an input's code reads, or what an output's never writes.
    usage_mask: u8,
    stream: u32,
    minimum_precision: u32,
}

pub struct Shader {
    stage: Stage,
    version: u32,
    creator: CString,
    instructions: u32,
    settings: StageSettings,
    threads: [u32; 3],
    requirements: u64,
    runs_per_sample: bool,
    bindings: Bindings,
    /// Inputs, outputs and patch constants.
    signatures: [Vec<(CString, Parameter)>; 3],
}

fn parameter(varying: &Varying, is_input: bool) -> (CString, Parameter) {
    let columns = if let Shape::Vector(_, length) = varying.ty.shape { length } else { 1 };
    let name = if varying.kind == SemanticKind::Arbitrary { varying.name.clone() } else { varying.name.to_uppercase() };
    let numbers = Parameter {
        index: varying.index,
        register: varying.location.unwrap_or(u32::MAX),
        system_value: varying.system_value_code,
        component_type: match varying.component_type {
            ComponentType::Bool | ComponentType::U16 | ComponentType::U32 => 1,
            ComponentType::I16 | ComponentType::I32 => 2,
            ComponentType::F16 | ComponentType::F32 => 3,
            _ => 0,
        },
        mask: ((1 << columns) - 1) << varying.component & 0xf,
        usage_mask: if is_input { varying.used_mask } else { !varying.used_mask & 0xf },
        stream: varying.stream.into(),
        minimum_precision: varying.component_type.minimum_precision_code(),
    };
    (c_string(&name), numbers)
}

impl Shader {
    pub fn new(reflection: &Reflection, direct3d: &Direct3d, entry: &EntryPoint) -> Shader {
        // As in DXC, patch constants count as outputs even in a domain shader.
        let sides = [(&entry.inputs, true), (&entry.outputs, false), (&entry.patch, false)];
        let is_per_sample =
            |input: &Varying| input.interpolation.is_per_sample() || input.kind == SemanticKind::SampleIndex;
        Shader {
            stage: entry.stage,
            version: version(entry.stage, direct3d),
            creator: c_string(&direct3d.creator),
            instructions: direct3d.counters.iter().find(|counter| counter.0 == "insts").map_or(0, |counter| counter.1),
            settings: entry.settings,
            threads: entry.threads.unwrap_or_default(),
            requirements: requirements(direct3d.features, entry.settings.early_depth_stencil),
            runs_per_sample: entry.stage == Stage::Pixel && entry.inputs.iter().any(is_per_sample),
            bindings: Bindings::new(reflection.resources.iter().collect()),
            signatures: sides
                .map(|(varyings, is_input)| varyings.iter().map(|varying| parameter(varying, is_input)).collect()),
        }
    }
}

impl Owner for This<Shader> {
    fn bindings(&self) -> Option<&Bindings> {
        Some(&self.bindings)
    }
}

/// `ID3D12ShaderReflection`.
const METHODS: Table = methods! {
    for Shader;
    GetDesc(Out<Description>) -> Status = describe;
    GetConstantBufferByIndex(u32) -> *const BufferObject = buffer_at;
    GetConstantBufferByName(Text) -> *const BufferObject = buffer_named;
    GetResourceBindingDesc(u32, Out<bindings::Description>) -> Status = resource_at;
    GetInputParameterDesc(u32, Out<ParameterDescription>) -> Status = parameter_at::<0>;
    GetOutputParameterDesc(u32, Out<ParameterDescription>) -> Status = parameter_at::<1>;
    GetPatchConstantParameterDesc(u32, Out<ParameterDescription>) -> Status = parameter_at::<2>;
    GetVariableByName(Text) -> *const VariableObject = variable_named;
    GetResourceBindingDescByName(Text, Out<bindings::Description>) -> Status = resource_named;
    GetMovInstructionCount() -> u32 = uncounted;
    GetMovcInstructionCount() -> u32 = uncounted;
    GetConversionInstructionCount() -> u32 = uncounted;
    GetBitwiseInstructionCount() -> u32 = uncounted;
    GetGSInputPrimitive() -> u32 = input_primitive;
    IsSampleFrequencyShader() -> i32 = runs_per_sample;
    GetNumInterfaceSlots() -> u32 = uncounted;
    GetMinFeatureLevel(Out<u32>) -> Status = feature_level;
    GetThreadGroupSize(Out<u32>, Out<u32>, Out<u32>) -> u32 = threads;
    GetRequiresFlags() -> u64 = required_features;
};

impl Class for Shader {
    const INTERFACES: &'static [Interface] = &[Interface(&[SHADER_REFLECTION], METHODS)];
}

extern "system" fn describe(this: This<Shader>, out: Out<Description>) -> Status {
    const BEFORE_PATCHES: u32 = 7;
    let (settings, [inputs, outputs, patch_constants]) =
        (this.settings, this.signatures.each_ref().map(|it| it.len() as u32));
    let is_hull = this.stage == Stage::Hull;
    guard(|| {
        out.set(Description {
            version: this.version,
            creator: this.creator.as_ptr(),
            flags: 0,
            buffers_and_resources: this.bindings.counts(),
            inputs,
            outputs,
            instructions: this.instructions,
            instructions_by_kind: [0; 18],
            output_topology: if this.stage == Stage::Geometry { settings.output_topology } else { 0 },
            max_vertices: if this.stage == Stage::Geometry { settings.max_vertices } else { 0 },
            input_primitive: if is_hull {
                settings.input_control_points.saturating_add(BEFORE_PATCHES)
            } else {
                settings.input_primitive
            },
            patch_constants,
            instances: settings.instances,
            control_points: if is_hull { settings.output_control_points } else { settings.input_control_points },
            output_primitive: settings.output_primitive,
            partitioning: settings.partitioning,
            domain: settings.domain,
            more_instructions_by_kind: [0; 3],
        })
    })
}

extern "system" fn parameter_at<const SIDE: usize>(
    this: This<Shader>,
    index: u32,
    out: Out<ParameterDescription>,
) -> Status {
    guard(|| {
        let (name, numbers) = this.signatures[SIDE].get(index as usize).ok_or(Status::INVALID_ARGUMENT)?;
        out.set(ParameterDescription { name: name.as_ptr(), numbers: *numbers })
    })
}

/// DXC gives zero for these counts too.
extern "system" fn uncounted(_: This<Shader>) -> u32 {
    0
}

extern "system" fn input_primitive(this: This<Shader>) -> u32 {
    this.settings.input_primitive
}

extern "system" fn runs_per_sample(this: This<Shader>) -> i32 {
    this.runs_per_sample.into()
}

extern "system" fn feature_level(_: This<Shader>, out: Out<u32>) -> Status {
    const LEVEL_12_0: u32 = 0xc000;
    guard(|| out.set(LEVEL_12_0))
}

extern "system" fn threads(this: This<Shader>, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
    [x, y, z].iter().zip(this.threads).for_each(|(out, count)| out.offer(count));
    this.threads.into_iter().fold(1, u32::saturating_mul)
}

extern "system" fn required_features(this: This<Shader>) -> u64 {
    this.requirements
}
