//! The final code, with what follows from it for each entry point.

use hlslc_container::pipeline_state::{Binding, Dependencies, PipelineState, StageInfo};
use hlslc_interface::Stage;
use hlslc_ir::{EntryPoint, FunctionId, GlobalId, Module, Space};
use hlslc_rootsig::{RootSignature, Scope};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashSet;

use crate::Options;
use crate::bindings::Bindings;
use crate::debug::Outline;
use crate::dependencies::dependencies;
use crate::layout::Layouts;
use crate::operation::Operation;
use crate::signature::{Side, Signatures};
use crate::stage::{Footprint, stage_info};
use crate::target::{operations, stores_nothing};

pub struct Entry<'a> {
    pub point: &'a EntryPoint,
    /// Every function that runs for it.
    pub functions: Vec<FunctionId>,
    pub signatures: Signatures,
    pub footprint: Footprint,
    /// `None` for nodes and the ray-tracing stages.
    pub info: Option<StageInfo>,
    pub node: Option<hlslc_container::node::Node>,
    /// Empty in a library, which has nowhere to record them.
    pub dependencies: Dependencies,
    pub root_signature: Option<RootSignature>,
}

pub struct Program<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    /// Present if the module has records.
    pub outline: Option<&'a Outline<'a>>,
    pub bindings: Bindings,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Program<'a> {
    pub fn new(
        module: &'a Module,
        options: &'a Options,
        outline: Option<&'a Outline<'a>>,
        signatures: Vec<Signatures>,
        layouts: &mut Layouts,
        diagnostics: &mut Diagnostics,
    ) -> Program<'a> {
        let bindings = Bindings::new(module, options, layouts, diagnostics);
        let entries = module.entry_points.iter().zip(signatures);
        let entries =
            entries.map(|(point, signatures)| Entry::new(module, options, point, signatures, layouts, diagnostics));
        Program { module, options, outline, bindings, entries: entries.collect() }
    }

    pub fn is_library(&self) -> bool {
        self.module.profile.stage == Stage::Library
    }

    pub fn model(&self) -> u8 {
        self.module.profile.model.minor
    }

    /// The only entry point, unless this is a library.
    pub fn sole_entry(&self) -> Option<&Entry<'a>> {
        self.entries.first().filter(|_| !self.is_library())
    }

    /// The functions that have code.
    pub fn defined_functions(&self) -> impl Iterator<Item = FunctionId> {
        (0..)
            .zip(&self.module.functions)
            .filter(|(_, function)| !function.insts.is_empty())
            .map(|(id, _)| FunctionId(id))
    }
}

impl<'a> Entry<'a> {
    fn new(
        module: &Module,
        options: &Options,
        point: &'a EntryPoint,
        mut signatures: Signatures,
        layouts: &mut Layouts,
        diagnostics: &mut Diagnostics,
    ) -> Entry<'a> {
        let roots = [point.function].into_iter().chain(point.patch_constant_function);
        let functions: Vec<_> = roots.flat_map(|root| hlslc_opt::reachable_functions(module, root)).collect();
        mark_used_columns(module, &functions, &mut signatures);
        let footprint = footprint(module, point, &functions, layouts);
        let info = stage_info(point, module.profile.model, &signatures, footprint);
        let is_library = module.profile.stage == Stage::Library;
        let text = options.root_signature.as_ref().filter(|_| !is_library).or(point.attributes.root_signature.as_ref());
        let root_signature = text.and_then(|(text, span)| {
            let parsed = RootSignature::parse(text, options.root_signature_version, Scope::Global);
            parsed.map_err(|message| diagnostics.error(*span, message)).ok()
        });
        let root_signature = root_signature.or(signatures.root.take());
        Entry {
            point,
            node: (point.stage == Stage::Node)
                .then(|| crate::node::describe(&module.pool.types, layouts, point, footprint)),
            info: info.map_err(|message| diagnostics.error(point.span, message)).ok().flatten(),
            dependencies: if is_library { Dependencies::default() } else { dependencies(module, point, &signatures) },
            functions,
            signatures,
            footprint,
            root_signature,
        }
    }

    pub fn uses(&self, module: &Module, operation: Operation) -> bool {
        self.functions.iter().flat_map(|&id| operations(module.function(id))).any(|it| it.1 == operation)
    }

    /// The least and the greatest number of lanes.
    pub fn wave_size(&self) -> Option<(u32, u32)> {
        self.point.attributes.wave_size.map(|size| (size.min, size.max.unwrap_or(size.min)))
    }

    pub fn threads(&self) -> [u32; 3] {
        self.point.attributes.threads.filter(|_| self.point.stage.has_thread_groups()).unwrap_or_default()
    }

    pub fn pipeline_state<'b>(&'b self, bindings: &'b [Binding]) -> Option<PipelineState<'b>> {
        Some(PipelineState {
            stage: self.info?,
            entry_name: &self.point.name,
            threads: self.threads(),
            shared_bytes: self.footprint.shared,
            wave_size: self.wave_size(),
            bindings,
            inputs: self.signatures.side(Side::Input),
            outputs: self.signatures.side(Side::Output),
            patch: self.signatures.side(Side::Patch),
            dependencies: &self.dependencies,
        })
    }
}

fn mark_used_columns(module: &Module, functions: &[FunctionId], signatures: &mut Signatures) {
    for (_, operation, args) in functions.iter().flat_map(|&id| operations(module.function(id))) {
        let Some(side) = Side::of(operation).filter(|_| !stores_nothing(&module.pool, operation, args)) else {
            continue;
        };
        let number = |operand: usize| module.pool.as_bits(args[operand]).unwrap_or(0) as usize;
        let element = signatures.element_mut(side, number(0));
        if operation != Operation::LoadOutputControlPoint {
            element.used_columns |= 1 << number(2);
        }
        if !args[1].is_constant() {
            element.indexed_columns |= 1 << number(2);
        }
    }
}

fn footprint(module: &Module, point: &EntryPoint, functions: &[FunctionId], layouts: &mut Layouts) -> Footprint {
    let (pool, functions) = (&module.pool, functions.iter().map(|&id| module.function(id)));
    let has_shared = module.globals.iter().any(|global| global.space == Space::Workgroup);
    let operands = functions.clone().filter(|_| has_shared).flat_map(|function| function.all_args());
    let globals = operands.filter_map(|operand| pool.as_global(operand));
    let shared: FxHashSet<GlobalId> = globals.filter(|&id| module.global(id).space == Space::Workgroup).collect();
    let dispatched = functions.filter(|_| point.stage == Stage::Amplification).flat_map(|function| {
        let dispatches = operations(function).filter(|it| it.1 == Operation::DispatchMesh);
        dispatches.filter_map(|(_, _, args)| Some(pool.types.as_pointer(function.type_of(pool, args[3]))?.1))
    });
    let payload = dispatched.chain(point.payload.map(|id| module.global(id).ty)).next();
    let mut size = |ty| layouts.tight_size(&pool.types, ty);
    Footprint {
        shared: shared.into_iter().fold(0, |sum, id| size(module.global(id).ty).saturating_add(sum)),
        payload: payload.map_or(0, &mut size),
        hit_attributes: point.hit_attributes.map_or(0, |id| size(module.global(id).ty)),
    }
}
