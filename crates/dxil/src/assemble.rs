//! Puts the container together.

use hlslc_container::pipeline_state::{Binding, BindingType, StageInfo};
use hlslc_container::runtime_data::{self, RuntimeData};
use hlslc_container::signature::{Direction, signature_part};
use hlslc_container::{Container, Tag, program_part, shader_hash_part};
use hlslc_interface::{RegisterClass, ResourceKind, Stage, Subobject, SubobjectKind};
use hlslc_rootsig::{RootSignature, Scope, ShaderBinding};
use hlslc_source::Diagnostics;

use crate::bindings::Bound;
use crate::program::{Entry, Program};
use crate::registers::UNBOUNDED;
use crate::signature::Side;
use crate::write::{Written, WrittenFunction};

pub fn container(program: &Program, written: &Written, diagnostics: &mut Diagnostics) -> Container {
    let mut container = Container::default();
    container.add(Tag::FEATURES, written.flags.features().to_le_bytes().to_vec());
    match program.sole_entry() {
        Some(entry) => add_shader_parts(&mut container, program, entry, diagnostics),
        None => {
            container.add(Tag::RUNTIME_DATA, library(program, written, diagnostics).part(program.options.validator()))
        }
    }
    let part = |bitcode| program_part(program.module.profile.stage, program.model(), bitcode);
    container.add(Tag::STATISTICS, part(&written.reflection));
    container.add(Tag::SHADER_HASH, shader_hash_part(&written.bitcode));
    container.add(Tag::PROGRAM, part(&written.bitcode));
    container
}

fn add_shader_parts(container: &mut Container, program: &Program, entry: &Entry, diagnostics: &mut Diagnostics) {
    let validator = program.options.validator();
    let (domain, patch_direction) = match entry.info {
        Some(StageInfo::Hull { domain, .. }) => (Some(domain), Direction::Output),
        Some(StageInfo::Domain { domain, .. }) => (Some(domain), Direction::Input),
        _ => (None, Direction::Output),
    };
    let part = |side, direction| signature_part(entry.signatures.side(side), direction, domain, validator);
    container.add(Tag::INPUT_SIGNATURE, part(Side::Input, Direction::Input));
    container.add(Tag::OUTPUT_SIGNATURE, part(Side::Output, Direction::Output));
    if !entry.signatures.side(Side::Patch).is_empty() {
        container.add(Tag::PATCH_SIGNATURE, part(Side::Patch, patch_direction));
    }
    let bindings: Vec<_> = program.bindings.list.iter().map(binding).collect();
    if let Some(state) = entry.pipeline_state(&bindings) {
        container.add(Tag::PIPELINE_STATE, state.part(validator));
    }
    if let Some(root_signature) = &entry.root_signature {
        program
            .bindings
            .list
            .iter()
            .for_each(|bound| check_is_bound(root_signature, entry.point.stage, bound, diagnostics));
        container.add(Tag::ROOT_SIGNATURE, root_signature.to_bytes());
    }
}

fn binding_type(bound: &Bound) -> BindingType {
    let properties = &bound.properties;
    let is_raw = matches!(properties.kind, ResourceKind::ByteAddressBuffer(_) | ResourceKind::AccelerationStructure);
    match (properties.class(), properties.kind.is_structured()) {
        (RegisterClass::Sampler, _) => BindingType::Sampler,
        (RegisterClass::ConstantBuffer, _) => BindingType::ConstantBuffer,
        (RegisterClass::ShaderResource, true) => BindingType::StructuredView,
        (RegisterClass::ShaderResource, false) if is_raw => BindingType::RawView,
        (RegisterClass::ShaderResource, false) => BindingType::TypedView,
        (RegisterClass::UnorderedAccess, true) if properties.has_counter => {
            BindingType::StructuredUnorderedViewWithCounter
        }
        (RegisterClass::UnorderedAccess, true) => BindingType::StructuredUnorderedView,
        (RegisterClass::UnorderedAccess, false) if is_raw => BindingType::RawUnorderedView,
        (RegisterClass::UnorderedAccess, false) => BindingType::TypedUnorderedView,
    }
}

fn binding(bound: &Bound) -> Binding {
    let &Bound { space, first, has_64_bit_atomics, .. } = bound;
    let kind = bound.properties.kind_code();
    Binding { binding_type: binding_type(bound), space, first, last: bound.last(), kind, has_64_bit_atomics }
}

fn check_is_bound(root_signature: &RootSignature, stage: Stage, bound: &Bound, diagnostics: &mut Diagnostics) {
    let binding = ShaderBinding {
        class: bound.properties.class(),
        space: bound.space,
        register: bound.first,
        count: (bound.count != UNBOUNDED).then_some(bound.count),
        needs_table: binding_type(bound).needs_table(),
    };
    if let Err(reason) = root_signature.check_binding(stage, binding) {
        diagnostics.error(bound.span, format!("'{}' {reason}", bound.name));
    }
}

fn library(program: &Program, written: &Written, diagnostics: &mut Diagnostics) -> RuntimeData {
    let subobjects = program.module.subobjects.iter().filter_map(|it| {
        let record = subobject(program, it).map_err(|message| diagnostics.error(it.span, message));
        Some((it.name.clone(), record.ok()?))
    });
    RuntimeData {
        resources: program.bindings.list.iter().map(resource).collect(),
        imports: written.imports.clone(),
        functions: written.functions.iter().map(|it| function(program, it)).collect(),
        subobjects: subobjects.collect(),
    }
}

fn resource(bound: &Bound) -> runtime_data::Resource {
    let properties = &bound.properties;
    runtime_data::Resource {
        name: bound.name.clone(),
        class: properties.class() as u32,
        kind: properties.kind_code(),
        id: bound.id,
        space: bound.space,
        first: bound.first,
        last: bound.last(),
        coherence: properties.coherence,
        has_counter: properties.has_counter,
        rasterizer_ordered: properties.is_ordered(),
        has_64_bit_atomics: bound.has_64_bit_atomics,
    }
}

fn function(program: &Program, function: &WrittenFunction) -> runtime_data::Function {
    let entry = function.entry.map(|index| &program.entries[index]);
    let footprint =
        entry.filter(|entry| entry.point.stage.is_ray_tracing()).map(|entry| entry.footprint).unwrap_or_default();
    let plain_name = function.name.strip_prefix("\u{1}?").and_then(|name| name.split('@').next());
    runtime_data::Function {
        name: function.name.clone(),
        plain_name: plain_name.unwrap_or(&function.name).into(),
        resources: function.resources.clone(),
        imports: function.imports.clone(),
        kind: entry.map_or(Stage::Library, |entry| entry.point.stage),
        payload_bytes: footprint.payload,
        attribute_bytes: footprint.hit_attributes,
        features: function.needs.flags.features(),
        stages: function.needs.stages,
        model: function.needs.model,
        wave_size: entry.and_then(Entry::wave_size),
        node: entry.and_then(|entry| entry.node.clone()),
    }
}

fn subobject(program: &Program, subobject: &Subobject) -> Result<runtime_data::Subobject, String> {
    use runtime_data::Subobject as Record;
    let root_signature = |text: &str, scope| {
        RootSignature::parse(text, program.options.root_signature_version, scope).map(|signature| signature.to_bytes())
    };
    Ok(match subobject.kind.clone() {
        SubobjectKind::StateObjectConfig { flags } => Record::StateObjectConfig { flags },
        SubobjectKind::GlobalRootSignature { text } => {
            Record::GlobalRootSignature(root_signature(&text, Scope::Global)?)
        }
        SubobjectKind::LocalRootSignature { text } => Record::LocalRootSignature(root_signature(&text, Scope::Local)?),
        SubobjectKind::SubobjectToExportsAssociation { subobject, exports } => {
            Record::Association { subobject, exports }
        }
        SubobjectKind::RaytracingShaderConfig { max_payload_bytes, max_attribute_bytes } => {
            Record::ShaderConfig { payload_bytes: max_payload_bytes, attribute_bytes: max_attribute_bytes }
        }
        SubobjectKind::RaytracingPipelineConfig { max_recursion } => {
            Record::PipelineConfig { recursion_depth: max_recursion }
        }
        SubobjectKind::RaytracingPipelineConfig1 { max_recursion, flags } => {
            Record::PipelineConfig1 { recursion_depth: max_recursion, flags }
        }
        SubobjectKind::TriangleHitGroup { any_hit, closest_hit } => {
            Record::HitGroup { procedural: false, any_hit, closest_hit, intersection: String::new() }
        }
        SubobjectKind::ProceduralHitGroup { any_hit, closest_hit, intersection } => {
            Record::HitGroup { procedural: true, any_hit, closest_hit, intersection }
        }
    })
}
