//! `ID3D12ShaderReflection`.

use std::ffi::{CString, c_char};

use hlslc_container::signature::{ComponentType, Direction, SemanticKind};
use hlslc_interface::Stage;
use hlslc_reflect::{Direct3d, EntryPoint, Reflection, Shape, StageSettings, Varying};

use super::bindings::{self, Bindings, Owner, buffer_at, buffer_named, resource_at, resource_named, variable_named};
use super::buffers::{BufferObject, VariableObject};
use super::{c_string, requirements, version};
use crate::ffi::{Class, Guid, Interface, Out, Status, Text, This, guard, methods};

const SHADER_REFLECTION: Guid = Guid::new(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e);
/// `ID3D11ShaderReflection`, as versions 47 and 43 of Microsoft's older compiler have it.
const DIRECT3D_11: Guid = Guid::new(0x8d536ca1_0cca_4956_a837_786963755584);
const OLD_DIRECT3D_11: Guid = Guid::new(0x0a233719_3960_4578_9d7c_203b8b1d9cc1);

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

/// The counters in `dx.counters` whose sum each of those fields is. DXIL has nothing to count for some.
const COUNTERS: [&[&str]; 18] = [
    &[],
    &["array_local_bytes", "array_static_bytes", "array_tgsm_bytes"],
    &[],
    &[],
    &["tex_norm"],
    &["tex_load"],
    &["tex_cmp"],
    &["tex_bias"],
    &["tex_grad"],
    &["floats"],
    &["ints"],
    &["uints"],
    &[],
    &["branches"],
    &[],
    &["array_local_ldst", "array_static_ldst", "array_tgsm_ldst"],
    &["gs_cut"],
    &["gs_emit"],
];
const MORE_COUNTERS: [&[&str]; 3] = [&["barrier"], &["atomic"], &["tex_store"]];

/// `D3D12_SIGNATURE_PARAMETER_DESC`, whose oldest form has no precision.
#[repr(C)]
struct ParameterDescription<const PRECISIONS: usize> {
    name: *const c_char,
    numbers: Parameter,
    minimum_precision: [u32; PRECISIONS],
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
}

pub struct Shader {
    stage: Stage,
    version: u32,
    creator: CString,
    counters: Vec<(String, u32)>,
    settings: StageSettings,
    threads: [u32; 3],
    requirements: u64,
    runs_per_sample: bool,
    bindings: Bindings,
    /// Inputs, outputs and patch constants, each with its name and its minimum precision.
    signatures: [Vec<(CString, Parameter, u32)>; 3],
}

fn parameter(varying: &Varying, direction: Direction) -> (CString, Parameter, u32) {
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
        usage_mask: if direction == Direction::Input { varying.used_mask } else { !varying.used_mask & 0xf },
        stream: varying.stream.into(),
    };
    (c_string(&name), numbers, varying.component_type.minimum_precision_code())
}

impl Shader {
    pub fn new(reflection: &Reflection, direct3d: &Direct3d, entry: &EntryPoint) -> Shader {
        // As in DXC, patch constants count as outputs even in a domain shader.
        let sides =
            [(&entry.inputs, Direction::Input), (&entry.outputs, Direction::Output), (&entry.patch, Direction::Output)];
        let is_per_sample =
            |input: &Varying| input.interpolation.is_per_sample() || input.kind == SemanticKind::SampleIndex;
        Shader {
            stage: entry.stage,
            version: version(entry.stage, direct3d),
            creator: c_string(&direct3d.creator),
            counters: direct3d.counters.clone(),
            settings: entry.settings,
            threads: entry.threads.unwrap_or_default(),
            requirements: requirements(direct3d.features, entry.settings.early_depth_stencil),
            runs_per_sample: entry.stage == Stage::Pixel && entry.inputs.iter().any(is_per_sample),
            bindings: Bindings::new(&reflection.resources),
            signatures: sides
                .map(|(varyings, direction)| varyings.iter().map(|varying| parameter(varying, direction)).collect()),
        }
    }
}

impl Owner for This<Shader> {
    fn bindings(&self) -> Option<&Bindings> {
        Some(&self.bindings)
    }
}

/// `ID3D12ShaderReflection`. Its forerunners have the same methods, and shorter descriptions.
macro_rules! shader_methods {
    (places: $places:literal, precisions: $precisions:literal) => {
        methods! {
            for Shader;
            GetDesc(Out<Description>) -> Status = describe;
            GetConstantBufferByIndex(u32) -> *const BufferObject = buffer_at;
            GetConstantBufferByName(Text) -> *const BufferObject = buffer_named;
            GetResourceBindingDesc(u32, Out<bindings::Description<$places>>) -> Status = resource_at;
            GetInputParameterDesc(u32, Out<ParameterDescription<$precisions>>) -> Status = parameter_at::<0, $precisions>;
            GetOutputParameterDesc(u32, Out<ParameterDescription<$precisions>>) -> Status = parameter_at::<1, $precisions>;
            GetPatchConstantParameterDesc(u32, Out<ParameterDescription<$precisions>>) -> Status = parameter_at::<2, $precisions>;
            GetVariableByName(Text) -> *const VariableObject = variable_named;
            GetResourceBindingDescByName(Text, Out<bindings::Description<$places>>) -> Status = resource_named;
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
        }
    };
}

impl Class for Shader {
    const INTERFACES: &'static [Interface] = &[
        Interface(&[SHADER_REFLECTION], shader_methods!(places: 1, precisions: 1)),
        Interface(&[DIRECT3D_11], shader_methods!(places: 0, precisions: 1)),
        Interface(&[OLD_DIRECT3D_11], shader_methods!(places: 0, precisions: 0)),
    ];
}

extern "system" fn describe(this: This<Shader>, out: Out<Description>) -> Status {
    const BEFORE_PATCHES: u32 = 7;
    let (settings, [inputs, outputs, patch_constants]) =
        (this.settings, this.signatures.each_ref().map(|it| it.len() as u32));
    let is_hull = this.stage == Stage::Hull;
    let count = |names: &[&str]| {
        let counters = this.counters.iter().filter(|counter| names.contains(&&*counter.0));
        counters.fold(0, |sum: u32, counter| sum.saturating_add(counter.1))
    };
    guard(|| {
        out.set(Description {
            version: this.version,
            creator: this.creator.as_ptr(),
            flags: 0,
            buffers_and_resources: this.bindings.counts(),
            inputs,
            outputs,
            instructions: count(&["insts"]),
            instructions_by_kind: COUNTERS.map(count),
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
            more_instructions_by_kind: MORE_COUNTERS.map(count),
        })
    })
}

extern "system" fn parameter_at<const SIDE: usize, const PRECISIONS: usize>(
    this: This<Shader>,
    index: u32,
    out: Out<ParameterDescription<PRECISIONS>>,
) -> Status {
    guard(|| {
        let (name, numbers, precision) = this.signatures[SIDE].get(index as usize).ok_or(Status::INVALID_ARGUMENT)?;
        out.set(ParameterDescription {
            name: name.as_ptr(),
            numbers: *numbers,
            minimum_precision: [*precision; PRECISIONS],
        })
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
