//! The validator's rules for code, reported at the source line. A driver trusts whatever is signed.

use hlslc_container::packing::has_room_for_view_id;
use hlslc_container::signature::{Interpolation, Role, SemanticKind};
use hlslc_interface::{Domain, NodeLaunch, RegisterClass, Stage};
use hlslc_ir::{Effect, Function, GlobalId, Inst, Linkage, Op, Space, Value};
use hlslc_source::{Diagnostic, Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::layout::{Layouts, ROW_BYTES, Rule};
use crate::operation::Operation;
use crate::program::{Entry, Program};
use crate::signature::{BOTH_COVERAGES, Side};
use crate::target::{HandleSource, barrier_needs_group, barrier_stages, operations};

type Verdict = Result<(), String>;

fn require(holds: bool, message: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(message()) }
}

struct Checker<'a> {
    program: &'a Program<'a>,
    layouts: &'a mut Layouts,
    diagnostics: &'a mut Diagnostics,
    reported: FxHashSet<Span>,
    /// Which way each counter has been moved.
    counter_steps: FxHashMap<GlobalId, Value>,
}

pub fn check(program: &Program, layouts: &mut Layouts, diagnostics: &mut Diagnostics) {
    let mut checker =
        Checker { program, layouts, diagnostics, reported: FxHashSet::default(), counter_steps: FxHashMap::default() };
    for function in program.defined_functions().map(|id| program.module.function(id)) {
        if program.model() >= 8 && program.is_library() {
            for (span, message) in crate::node::misuses(function, &program.module.pool) {
                checker.report(span, Err(message.into()));
            }
        }
        for (value, operation, args) in operations(function) {
            let description = operation.describe();
            let suits_function = function.linkage == Linkage::Entry || description.stages.contains(Stage::Library);
            let verdict = checker.check_anywhere(function, operation, args).and(require(suits_function, || {
                format!(
                    "'{}' can only be used in an entry point, or in a function that is inlined there",
                    description.class
                )
            }));
            checker.report(function.inst(value).span, verdict);
        }
    }
    program.entries.iter().for_each(|entry| checker.check_entry(entry));
    if !matches!(program.module.profile.stage, Stage::Pixel | Stage::Library) {
        let views = program.bindings.in_class(RegisterClass::UnorderedAccess);
        for (_, bound) in views.filter(|(_, bound)| bound.properties.is_ordered()) {
            checker.report(bound.span, Err("only a pixel shader can use a rasterizer-ordered view".into()));
        }
    }
}

/// For each instruction, whether `event` has run on every path to it.
fn always_after(function: &Function, event: Value) -> Vec<bool> {
    // For each open construct: itself, the answer at its start, and the answer on all of its exits so far.
    let mut open: Vec<(Value, bool, bool)> = Vec::new();
    let mut has_run = false;
    let answers = function.values().map(|value| {
        let before = has_run;
        match function.inst(value).op {
            op if op.opens_construct() => open.push((value, has_run, true)),
            Op::Else | Op::Case { .. } => has_run = open.last().is_some_and(|open| open.1),
            Op::End => has_run = open.pop().is_some_and(|open| open.2),
            Op::Exit => {
                let target = open.iter_mut().rfind(|open| open.0 == function.args(value)[0]);
                target.into_iter().for_each(|open| open.2 &= has_run);
            }
            _ => has_run |= value == event,
        }
        before
    });
    answers.collect()
}

/// The stage, and a node's launch mode.
fn kind(entry: &Entry) -> String {
    match entry.point.stage {
        Stage::Node => format!("{} node", entry.point.attributes.node.launch.name()),
        stage => stage.name().into(),
    }
}

fn suits_launch(launch: NodeLaunch, operation: Operation) -> bool {
    match operation {
        Operation::ThreadId | Operation::GroupId => launch == NodeLaunch::Broadcasting,
        Operation::ThreadIdInGroup | Operation::FlattenedThreadIdInGroup => launch != NodeLaunch::Thread,
        _ => launch != NodeLaunch::Thread || !operation.uses_derivatives(),
    }
}

impl Checker<'_> {
    fn report(&mut self, span: Span, verdict: Verdict) {
        if let Err(message) = verdict
            && self.reported.insert(span)
        {
            self.diagnostics.error(span, message);
        }
    }

    fn integer(&self, value: Value) -> Option<i64> {
        self.program.module.pool.as_integer(value)
    }

    fn check_anywhere(&mut self, function: &Function, operation: Operation, args: &[Value]) -> Verdict {
        let (pool, model, description) = (&self.program.module.pool, self.program.model(), operation.describe());
        require(description.model <= model, || {
            format!("'{}' needs Shader Model 6.{}", description.class, description.model)
        })?;
        let is_small = |&offset: &Value| {
            pool.is_undefined(offset) || self.integer(offset).is_some_and(|it| (-8..8).contains(&(it as i32)))
        };
        require(model >= 7 || args[operation.offset_operands()].iter().all(is_small), || {
            "before Shader Model 6.7, a texel offset must be a constant from -8 to 7".into()
        })?;
        match operation {
            Operation::CreateHandle if HandleSource::from_value(pool, args[0]) == Some(HandleSource::Passed) => {
                let is_one = function.definition(args[1]).is_some_and(|(op, _)| op == crate::target::LOAD_WHOLE);
                require(is_one, || "this may be one of several different resources".into())
            }
            Operation::CreateHandle => self.check_handle(args),
            Operation::CBufferLoadLegacy => self.check_row(function, args),
            Operation::CalculateLod => {
                let sampler = pool.types.as_resource(function.type_of(pool, args[1]));
                let compares = sampler.is_some_and(|it| it.kind == hlslc_interface::ResourceKind::ComparisonSampler);
                require(model >= 8 || !compares, || {
                    "a comparison sampler's level of detail needs Shader Model 6.8".into()
                })
            }
            Operation::BufferUpdateCounter if model < 6 && !self.program.is_library() => {
                let Some(HandleSource::Global(id)) = HandleSource::of_handle(function, pool, args[0]) else {
                    return Ok(());
                };
                require(*self.counter_steps.entry(id).or_insert(args[1]) == args[1], || {
                    "a shader may increment a buffer's counter or decrement it, but not both".into()
                })
            }
            Operation::HitLoadLocalRootTableConstant => {
                require(self.integer(args[1]).is_none_or(|offset| offset % 4 == 0), || {
                    "the offset of a root constant must be a multiple of 4".into()
                })
            }
            Operation::AttributeAtVertex => {
                require(self.integer(args[3]).is_some_and(|it| (0..3).contains(&it)), || {
                    "the vertex must be a constant from 0 to 2".into()
                })
            }
            _ if operation.is_general_barrier() => {
                let memory = if operation == Operation::BarrierByMemoryType { self.integer(args[0]) } else { Some(0) };
                let most = if model >= 9 { 15 } else { 7 };
                let is_valid = matches!((memory, self.integer(args[1])), (Some(0..=15), Some(scopes)) if (0..=most).contains(&scopes));
                require(is_valid, || "a barrier's flags must be constants that the shader model has".into())
            }
            _ => Ok(()),
        }
    }

    fn check_handle(&self, args: &[Value]) -> Verdict {
        let Some(HandleSource::Global(id)) = HandleSource::from_value(&self.program.module.pool, args[0]) else {
            return require(self.program.model() >= 6, || "the descriptor heaps need Shader Model 6.6".into());
        };
        let (bound, index) = (self.program.bindings.of(id), self.integer(args[1]).unwrap_or(0) as u32);
        let wraps = bound.count == u32::MAX && !self.program.is_library() && bound.first.checked_add(index).is_none();
        require(index < bound.count && !wraps, || format!("the index {index} is out of range for '{}'", bound.name))
    }

    fn check_row(&mut self, function: &Function, args: &[Value]) -> Verdict {
        let pool = &self.program.module.pool;
        let (Some(row), Some(buffer)) =
            (pool.as_bits(args[1]), pool.types.as_resource(function.type_of(pool, args[0])))
        else {
            return Ok(());
        };
        let bytes = self.layouts.size(&pool.types, Rule::Rows, buffer.element, None);
        require(row < bytes.div_ceil(ROW_BYTES).into(), || {
            "this index reaches past the end of the constant buffer".into()
        })
    }

    fn check_entry(&mut self, entry: &Entry) {
        let (module, stage) = (self.program.module, entry.point.stage);
        let mut coverages = FxHashSet::default();
        for &id in &entry.functions {
            let function = module.function(id);
            for (value, operation, args) in operations(function) {
                let in_patch_function = Some(id) == entry.point.patch_constant_function;
                let mut verdict = self.check_in_stage(entry, operation, args, in_patch_function);
                if matches!(operation, Operation::Coverage | Operation::InnerCoverage) {
                    coverages.insert(operation);
                    verdict = verdict.and(require(coverages.len() == 1, || BOTH_COVERAGES.into()));
                }
                self.report(function.inst(value).span, verdict);
            }
            if !entry.point.has_thread_group() && entry.footprint.shared > 0 {
                let is_shared = |&arg: &Value| {
                    module.pool.as_global(arg).is_some_and(|id| module.global(id).space == Space::Workgroup)
                };
                let user = function.values().find(|&value| function.args(value).iter().any(is_shared));
                let verdict = require(user.is_none(), || format!("a {} shader has no groupshared memory", kind(entry)));
                self.report(user.map_or(Span::NONE, |value| function.inst(value).span), verdict);
            }
        }
        match stage {
            Stage::Mesh => self.check_output_counts(module.function(entry.point.function)),
            Stage::Amplification => self.check_dispatch(module.function(entry.point.function), entry.point.span),
            _ => {}
        }
        if stage == Stage::Pixel && entry.uses(module, Operation::ViewId) {
            let verdict = require(has_room_for_view_id(entry.signatures.side(Side::Input)), || {
                "the input signature is full, and 'SV_ViewID' needs one row of it".into()
            });
            self.report(entry.point.span, verdict);
        }
        if self.program.is_library() && entry.point.streams.len() > 1 {
            self.report(entry.point.span, Err("a geometry shader in a library can have only one stream".into()));
        }
        let written = if stage == Stage::Hull { Side::Patch } else { Side::Output };
        for (element, span) in entry.signatures.located(written) {
            if element.used_columns != (1 << element.columns) - 1
                && !matches!(element.role, Role::Arbitrary | Role::Target)
            {
                let error = Diagnostic::error(
                    entry.point.span,
                    format!("not every component of '{}' is written", element.name),
                );
                self.diagnostics.push(error.with_note(span, "the semantic is here"));
            }
        }
    }

    fn check_in_stage(&self, entry: &Entry, operation: Operation, args: &[Value], in_patch_function: bool) -> Verdict {
        let (stage, description) = (entry.point.stage, operation.describe());
        let what =
            || if operation.uses_derivatives() { "derivatives".into() } else { format!("'{}'", description.class) };
        require(description.stages.contains(stage), || format!("a {} shader cannot use {}", stage.name(), what()))?;
        if operation.uses_derivatives() && stage.has_thread_groups() {
            require(self.program.model() >= 6, || {
                format!("derivatives in a {} shader need Shader Model 6.6", stage.name())
            })?;
            let [x, y, z] = entry.threads();
            require(if y == 1 && z == 1 { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 }, || {
                "derivatives need whole quads: a group that is a multiple of 4 by 1 by 1, or even in width and height"
                    .into()
            })?;
        }
        let pool = &self.program.module.pool;
        require(entry.point.has_thread_group() || !barrier_needs_group(pool, operation, args), || {
            format!("this barrier needs a thread group, which a {} shader lacks", kind(entry))
        })?;
        require(barrier_stages(pool, operation, args).is_none_or(|stages| stages.contains(stage)), || {
            format!("a {} shader cannot use a barrier with these flags", stage.name())
        })?;
        require(stage != Stage::Node || suits_launch(entry.point.attributes.node.launch, operation), || {
            format!("a {} shader cannot use {}", kind(entry), what())
        })?;
        match operation {
            Operation::OutputControlPointId => {
                require(!in_patch_function, || "a patch-constant function has no 'SV_OutputControlPointID'".into())
            }
            Operation::LoadOutputControlPoint if !in_patch_function => {
                Err("only a patch-constant function can read the output control points".into())
            }
            Operation::DomainLocation if entry.point.attributes.domain == Some(Domain::Quad) => {
                require(self.integer(args[0]) != Some(2), || "a location in a quad has only two components".into())
            }
            _ => Side::of(operation).map_or(Ok(()), |side| self.check_element_access(entry, side, operation, args)),
        }
    }

    fn check_element_access(&self, entry: &Entry, side: Side, operation: Operation, args: &[Value]) -> Verdict {
        let element = &entry.signatures.side(side)[self.integer(args[0]).unwrap_or(0) as usize];
        let name = &element.name;
        let row = self.integer(args[1]).unwrap_or(0);
        require((0..element.rows() as i64).contains(&row), || format!("this index is out of range for '{name}'"))?;
        let is_flat = element.interpolation == Interpolation::Constant;
        match operation {
            Operation::LoadInput => {
                let vertices = entry.point.input_primitive.map(|it| it.vertices()).or(entry.point.input_control_points);
                let in_range = self.integer(args[3]).is_none_or(|it| (0..vertices.unwrap_or(0).into()).contains(&it));
                require(in_range, || format!("there are only {} input vertices", vertices.unwrap_or(0)))
            }
            Operation::AttributeAtVertex => {
                require(is_flat, || format!("'{name}' must be 'nointerpolation' to be read at a vertex"))
            }
            _ if side == Side::Input => require(!is_flat && element.kind != SemanticKind::Position, || {
                format!("'{name}' cannot be evaluated at another position")
            }),
            _ => Ok(()),
        }
    }

    /// The first call of an operation. Any later one is reported.
    fn only_call(&mut self, function: &Function, operation: Operation, name: &str) -> Option<Value> {
        let mut calls = operations(function).filter(|it| it.1 == operation).map(|it| it.0);
        let first = calls.next();
        calls.for_each(|call| self.report(function.inst(call).span, Err(format!("'{name}' may be called only once"))));
        first
    }

    fn check_output_counts(&mut self, function: &Function) {
        let call = self.only_call(function, Operation::SetMeshOutputCounts, "SetMeshOutputCounts");
        // The validator compares basic blocks, so a store may come earlier in the call's own.
        let block_start = |call: Value| {
            let is_straight = |inst: &&Inst| matches!(inst.op, Op::Variable) || inst.op.effect() != Effect::Control;
            let before = function.insts[..call.index()].iter().rev().take_while(is_straight).count();
            Value::at(call.index() - before)
        };
        let start = call.map_or(Value::NONE, block_start);
        let is_after = always_after(function, start);
        let early = operations(function).find(|&(value, operation, _)| {
            matches!(operation, Operation::StoreVertexOutput | Operation::StorePrimitiveOutput | Operation::EmitIndices)
                && !is_after[value.index()]
                && value != start
        });
        if let Some((value, ..)) = early {
            self.report(
                function.inst(value).span,
                Err("'SetMeshOutputCounts' must always be called before this".into()),
            );
        }
    }

    fn check_dispatch(&mut self, function: &Function, entry: Span) {
        let Some(call) = self.only_call(function, Operation::DispatchMesh, "DispatchMesh") else {
            return self.report(entry, Err("an amplification shader must call 'DispatchMesh'".into()));
        };
        let is_after = always_after(function, call);
        let always = function.values().all(|value| function.inst(value).op != Op::Return || is_after[value.index()]);
        self.report(function.inst(call).span, require(always, || "'DispatchMesh' must be called on every path".into()));
    }
}
