//! Which shader flags the code needs. The validator recomputes them, quirks included.

use hlslc_container::ValidatorVersion;
use hlslc_container::flags::Flag::{self, *};
use hlslc_container::flags::Flags;
use hlslc_container::signature::SemanticKind;
use hlslc_interface::{Dimension, RegisterClass, Stage};
use hlslc_ir::{Pool, Value};

use crate::bindings::Properties;
use crate::operation::{self, Operation};
use crate::program::{Entry, Program};
use crate::signature::Side;
use crate::target::{barrier_needs_group, barrier_stages};

/// The minor number of the first shader model that has all these features.
fn first_model(flags: Flags, validator: ValidatorVersion) -> u8 {
    let has_native_16_bits = flags.has(LowPrecision) && flags.has(NativeLowPrecision);
    let newer: [(u8, &[Flag]); 5] = [
        (8, &[CompareGradientOrBias, ExtendedCommandInfo]),
        (7, &[AdvancedTextureOps, WritableMultisampled]),
        (6, &[Atomic64OnTyped, Atomic64OnShared, Atomic64OnHeap, ResourceHeap, SamplerHeap]),
        (5, &[RayTracing11, SamplerFeedback]),
        (4, &[ShadingRate]),
    ];
    match newer.iter().find(|(_, wanted)| validator.0 >= 8 && flags.has_any(wanted)) {
        Some(&(model, _)) => model,
        None if has_native_16_bits => 2,
        None => flags.has_any(&[ViewId, Barycentrics]).into(),
    }
}

/// What one function asks of a device and of the stage that runs it.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub flags: Flags,
    pub stages: u32,
    pub model: u8,
}

fn is_writable_multisampled(resource: &Properties) -> bool {
    resource.kind.is_writable() && resource.kind.dimension().is_some_and(Dimension::is_multisampled)
}

impl Needs {
    pub fn new(program: &Program) -> Needs {
        let mut flags = Flags::default();
        flags.add_if(NativeLowPrecision, program.module.native_16bit_types);
        flags.add_if(DisableOptimizations, program.options.disable_optimizations);
        flags.add_if(AllResourcesBound, program.options.all_resources_bound);
        let is_old = program.options.validator().0 < 8;
        let up_to = |last: Stage| (2 << last as u32) - 1;
        let stages = match program.options.validator().0 {
            ..5 => up_to(Stage::Callable),
            5..8 => up_to(Stage::Amplification),
            _ => operation::ANY.0,
        };
        let mut needs = Needs { flags, stages, model: 0 };
        if is_old {
            // Older validators go by what the module declares, rather than by what the function uses.
            for bound in &program.bindings.list {
                needs.note_resource(program, &bound.properties);
                needs.flags.add_if(WritableMultisampled, is_writable_multisampled(&bound.properties));
            }
        }
        needs
    }

    pub fn note_resource(&mut self, program: &Program, resource: &Properties) {
        let may_not_alias = program.model() >= 7 && !program.options.resources_may_alias;
        self.flags.add_if(ResourcesMayNotAlias, may_not_alias && resource.kind.is_writable());
        self.flags
            .add_if(WritableMultisampled, is_writable_multisampled(resource) && program.options.validator().0 >= 8);
    }

    pub fn note_operation(&mut self, program: &Program, operation: Operation, args: &[Value]) {
        use Operation::*;
        let (pool, validator, flags) = (&program.module.pool, program.options.validator().0, &mut self.flags);
        self.stages &= operation.describe().stages.0;
        self.model = self.model.max(operation.model_when_linked());
        flags.add_if(WaveOps, operation.is_wave());
        flags.add_if(SamplerFeedback, operation.writes_feedback() && validator >= 9);
        flags.add_if(UsesDerivatives, operation.uses_derivatives());
        flags.add_if(AdvancedTextureOps, args[operation.offset_operands()].iter().any(|offset| !offset.is_constant()));
        match operation {
            CheckAccessFullyMapped => flags.add(TiledResources),
            Msad => flags.add(Flag::Msad),
            Fma => flags.add(DoubleExtensions),
            InnerCoverage => flags.add(Flag::InnerCoverage),
            ViewId => flags.add(Flag::ViewId),
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => flags.add(RayTracing11),
            AttributeAtVertex => flags.add(Barycentrics),
            SampleCmpLevel | TextureGatherRaw | TextureStoreSample => flags.add(AdvancedTextureOps),
            StartVertexLocation | StartInstanceLocation => flags.add(ExtendedCommandInfo),
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad => {
                flags.add_if(TiledResources, validator >= 8 && args.last().is_some_and(|&clamp| clamps(pool, clamp)));
                // The validator remembers this for a function's last such operation alone.
                flags.remove(CompareGradientOrBias);
                flags.add_if(CompareGradientOrBias, matches!(operation, SampleCmpBias | SampleCmpGrad));
            }
            AnnotateHandle | CreateHandleFromBinding if validator == 6 => self.model = self.model.max(6),
            BarrierByMemoryType if !has_older_form(pool, args) => self.model = 8,
            _ => {}
        }
        flags.add_if(WritableMultisampled, operation == TextureStoreSample);
        if validator < 8 && operation.uses_derivatives() {
            self.stages &= operation::PIXEL_OR_LIBRARY.0;
        }
        let needs_group = barrier_needs_group(pool, operation, args);
        flags.add_if(RequiresGroup, needs_group);
        if let Some(stages) = barrier_stages(pool, operation, args) {
            self.stages &= stages.0;
            self.model = self.model.max(if stages == operation::REORDERING { 9 } else { 0 });
        } else if needs_group {
            self.stages &= if validator >= 5 { operation::GROUP_OR_LIBRARY.0 } else { operation::ANY.0 };
        }
    }

    /// Completes a function's own needs, before those of the functions that it calls are added.
    pub fn finish(&mut self, program: &Program, entry: Option<&Entry>) {
        let is_old = program.options.validator().0 < 8;
        if let Some(entry) = entry {
            self.note_signatures(entry);
            let counts =
                matches!(entry.point.stage, Stage::Mesh | Stage::Amplification) && !(is_old && program.is_library());
            self.flags.add_if(DerivativesInMeshStages, counts && self.flags.has(UsesDerivatives));
        }
        if is_old {
            self.flags.remove(UsesDerivatives);
            self.flags.remove(RequiresGroup);
        }
        if program.options.validator().0 < 6 {
            self.flags.remove(Barycentrics);
        }
    }

    fn note_signatures(&mut self, entry: &Entry) {
        let stage = entry.point.stage;
        let layer_stages = [
            (Side::Input, [Stage::Geometry, Stage::Domain, Stage::Hull]),
            (Side::Output, [Stage::Vertex, Stage::Domain, Stage::Hull]),
        ];
        for (side, stages) in layer_stages {
            for element in entry.signatures.side(side) {
                match element.kind {
                    SemanticKind::RenderTargetArrayIndex | SemanticKind::ViewportArrayIndex => {
                        self.flags.add_if(LayerFromAnyStage, stages.contains(&stage));
                    }
                    SemanticKind::ShadingRate => self.flags.add(ShadingRate),
                    SemanticKind::Barycentrics => self.flags.add(Barycentrics),
                    SemanticKind::StencilRef => self.flags.add(StencilRef),
                    _ => {}
                }
            }
        }
    }

    pub fn add_callee(&mut self, callee: Needs) {
        self.flags.0 |= callee.flags.0;
        self.stages &= callee.stages;
        self.model = self.model.max(callee.model);
    }

    /// Adds what follows from being an entry point or not, and from the flags.
    pub fn settle(&mut self, program: &Program, entry: Option<&Entry>) {
        let validator = program.options.validator();
        self.model = self.model.max(first_model(self.flags, validator));
        let Some(entry) = entry else { return };
        let stage = entry.point.stage;
        self.stages &= 1 << stage as u32;
        if validator.0 < 8 {
            return;
        }
        let is_mesh = matches!(stage, Stage::Mesh | Stage::Amplification);
        let uses_derivatives = self.flags.has(UsesDerivatives) && entry.point.stage.has_thread_groups();
        self.flags.add_if(DerivativesInMeshStages, is_mesh && uses_derivatives);
        let model = match entry.wave_size() {
            _ if stage == Stage::Node => 8,
            Some((least, most)) if least != most => 8,
            size if size.is_some() || uses_derivatives => 6,
            _ if is_mesh => 5,
            _ if entry.point.stage.is_ray_tracing() => 3,
            _ => 0,
        };
        self.model = self.model.max(model);
    }
}

fn clamps(pool: &Pool, clamp: Value) -> bool {
    !pool.is_undefined(clamp) && pool.as_float(clamp) != Some(0.0)
}

/// Whether the barrier that came before Shader Model 6.8 can say the same.
fn has_older_form(pool: &Pool, args: &[Value]) -> bool {
    let [memory, semantics] = [0, 1].map(|index| pool.as_bits(args[index]).unwrap_or(0));
    let memory = if memory == 15 { 3 } else { memory };
    memory <= 3 && (memory & 2 != 0 || semantics & 1 != 0 || (memory & 1 != 0 && semantics & 6 != 0))
}

/// The flags of the whole module, from those of its functions.
pub fn module_flags(program: &Program, functions: impl Iterator<Item = Flags>) -> Flags {
    let mut flags = Flags(functions.fold(0, |all, flags| all | flags.0));
    flags.remove(UsesDerivatives);
    flags.remove(RequiresGroup);
    // Before 1.6, the validator takes an array for one view.
    let most_in_array = if program.options.validator().0 < 6 { 1 } else { 9 };
    let views: u32 =
        program.bindings.in_class(RegisterClass::UnorderedAccess).map(|(_, it)| it.count.min(most_in_array)).sum();
    flags.add_if(ManyUnorderedViews, views > 8);
    let is_unusual_stage = match program.module.profile.stage {
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
        Stage::Pixel | Stage::Compute => false,
        _ => program.options.validator().0 < 8,
    };
    flags.add_if(UnorderedViewsAtEveryStage, views > 0 && is_unusual_stage);
    for bound in &program.bindings.list {
        flags.add_if(OrderedViews, bound.properties.is_ordered());
        flags.add_if(RawAndStructuredBuffers, bound.properties.is_raw_or_structured());
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_validators_know_fewer_reasons_for_a_newer_model() {
        let models = [7, 8].map(|minor| first_model(Flags::of(&[ViewId, ResourceHeap]), ValidatorVersion(minor)));
        assert_eq!(models, [1, 6]);
    }
}
