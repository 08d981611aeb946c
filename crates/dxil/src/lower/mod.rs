//! Rewrites optimised code in DXIL's terms, in one walk over each function.
//!
//! Every value becomes a list of scalars, its *leaves*, and every pointer becomes a [`Place`] that is known at compile
//! time. What is left is scalar arithmetic, control flow, loads and stores of scalars, and the operations that
//! [`crate::target`] describes. The optimiser then merges and removes what this walk repeats.

mod buffer;
mod call;
mod image;
mod leaves;
mod linked;
mod math;
mod memory;
mod node;
mod place;
mod ray;
mod records;
mod varying;
mod wave;

use std::ops::Range;

use hlslc_interface::{Profile, Scalar, Stage};
use hlslc_ir::{
    Builder, Compare, Effect, Function, Global, GlobalId, Inst, Module, Op, ScalarCounts, Slice, Type, Value,
};
use hlslc_source::{Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::layout::Layouts;
use crate::operation::Operation;
use crate::signature::Route;
use crate::target::HandleSource;

use memory::Roots;
use place::Place;

pub use leaves::{Counts, MOST_LEAVES, Unit};

type Leaves = SmallVec<[Value; 4]>;

/// What the functions of a module have in common.
struct Context<'a> {
    profile: Profile,
    globals: &'a mut Vec<Global>,
    routes: &'a FxHashMap<GlobalId, Route>,
    layouts: &'a mut Layouts,
    diagnostics: &'a mut Diagnostics,
    reported: FxHashSet<Span>,
    roots: Roots,
    counts: Counts,
    /// Pointers to the arrays that variables have been split into.
    slots: Vec<Value>,
    global_places: FxHashMap<GlobalId, Place>,
    host_structs: FxHashMap<(Type, memory::Vectors), Type>,
    /// By component, rows and columns.
    matrix_structs: FxHashMap<(Scalar, u8, u8), Type>,
    /// Each function's [`Function::matrices`].
    matrices: &'a [Vec<Option<hlslc_interface::MatrixLayout>>],
    /// Before Shader Model 6.6, the variable that remembers a `discard` for `IsHelperLane`.
    discarded: Option<Value>,
    scalars: ScalarCounts,
    slices: &'a mut Vec<Slice>,
    known_slices: FxHashMap<Slice, u32>,
}

struct Lowering<'a, 'm> {
    out: Builder<'a>,
    source: &'a Function,
    stage: Stage,
    context: &'a mut Context<'m>,
    /// For each source instruction, its part of `leaves` or, for a pointer, of `places`.
    mapped: Vec<Range<u32>>,
    leaves: Vec<Value>,
    places: Vec<Place>,
}

pub fn lower(
    module: &mut Module,
    routes: &FxHashMap<GlobalId, Route>,
    layouts: &mut Layouts,
    diagnostics: &mut Diagnostics,
) {
    let discarded = wave::discard_flag(module);
    let roots = Roots::new(module);
    let Module { profile, pool, globals, functions, entry_points, debug, .. } = module;
    let matrices: Vec<_> = functions.iter().map(|function| function.matrices.clone()).collect();
    let mut context = Context {
        profile: *profile,
        globals,
        routes,
        layouts,
        diagnostics,
        reported: FxHashSet::default(),
        roots,
        counts: Counts::default(),
        slots: Vec::new(),
        global_places: FxHashMap::default(),
        host_structs: FxHashMap::default(),
        matrix_structs: FxHashMap::default(),
        matrices: &matrices,
        discarded,
        scalars: ScalarCounts::default(),
        slices: &mut debug.slices,
        known_slices: FxHashMap::default(),
    };
    let stages: FxHashMap<_, _> = entry_points.iter().map(|entry| (entry.function.index(), entry.stage)).collect();
    for (index, function) in functions.iter_mut().enumerate() {
        if function.insts.is_empty() && function.linkage != hlslc_ir::Linkage::Import {
            continue;
        }
        context.roots.enter(function, pool);
        let mut lowering = Lowering {
            out: Builder::new(pool, function.without_body()),
            source: function,
            stage: stages.get(&index).copied().unwrap_or(profile.stage),
            context: &mut context,
            mapped: Vec::with_capacity(function.insts.len()),
            leaves: Vec::with_capacity(2 * function.insts.len()),
            places: Vec::new(),
        };
        // Most operations are on vectors.
        lowering.out.function.insts.reserve(2 * function.insts.len());

        lowering.start_function();
        function.values().for_each(|value| lowering.lower(value));
        *function = lowering.out.function;
    }
    for entry in entry_points {
        entry.payload = entry.payload.map(|id| context.host_global(pool, id));
        entry.hit_attributes = entry.hit_attributes.map(|id| context.host_global(pool, id));
    }
}

impl Lowering<'_, '_> {
    fn model(&self) -> u8 {
        self.context.profile.model.minor
    }

    fn error(&mut self, message: impl Into<String>) {
        if self.context.reported.insert(self.out.span) {
            self.context.diagnostics.error(self.out.span, message);
        }
    }

    /// Reports an error, and gives something of the right shape to go on with.
    fn refuse(&mut self, ty: Type, message: impl Into<String>) -> Leaves {
        self.error(message);
        self.leaf_types(ty).into_iter().map(|leaf| self.out.pool.undefined(leaf)).collect()
    }

    fn source_type(&self, value: Value) -> Type {
        self.source.type_of(self.out.pool, value)
    }

    fn u32(&mut self, value: u32) -> Value {
        self.out.pool.u32(value)
    }

    fn call(&mut self, operation: Operation, ty: Type, args: &[Value]) -> Value {
        self.out.emit(operation.to_op(operation.effect()), ty, args)
    }

    fn call_void(&mut self, operation: Operation, args: &[Value]) -> Leaves {
        self.call(operation, Type::VOID, args);
        Leaves::new()
    }

    /// Calls an operation that gives a struct of `count` scalars, and takes the struct apart.
    fn call_for_parts(&mut self, operation: Operation, scalar: Scalar, count: usize, args: &[Value]) -> Leaves {
        let ty = self.out.pool.types.tuple(&[Type::scalar(scalar); 4][..count]);
        let result = self.call(operation, ty, args);
        self.out.parts(result)
    }

    /// The handle of a source value that is a resource.
    fn handle(&mut self, resource: Value) -> Value {
        let leaves = self.get(resource);
        self.call(Operation::CreateHandle, self.source_type(resource), &leaves)
    }

    /// Makes a handle where its resource is chosen, so that the handles made at its uses merge with this one.
    fn choose_resource(&mut self, ty: Type, source: HandleSource, index: Value) -> Leaves {
        let leaves = smallvec![source.to_value(self.out.pool), index];
        self.call(Operation::CreateHandle, ty, &leaves);
        leaves
    }

    /// The effect of reading through a handle.
    fn read_effect(&self, handle: Value) -> Effect {
        let resource = self.out.pool.types.as_resource(self.out.type_of(handle));
        if resource.is_some_and(|it| it.kind.is_writable()) { Effect::Read } else { Effect::ConstantRead }
    }

    fn lower(&mut self, value: Value) {
        let (inst, args) = (self.source.inst(value), self.source.args(value));
        if !self.source.records.is_empty() {
            self.lower_records(value);
        }
        (self.out.span, self.out.precise) = (inst.span, inst.precise);
        let range = if self.out.pool.types.as_pointer(inst.ty).is_some() {
            let place = self.lower_pointer(value, inst, args);
            self.places.push(place);
            self.places.len() as u32 - 1..self.places.len() as u32
        } else if let (Op::Extract(index), false) = (inst.op, args.first().is_none_or(|arg| arg.is_constant())) {
            let part = self.part_range(self.source_type(args[0]), index);
            let whole = self.mapped[args[0].index()].clone();
            (whole.start + part.start).min(whole.end)..(whole.start + part.end).min(whole.end)
        } else {
            let leaves = self.lower_value(inst, args);
            leaves.iter().for_each(|&leaf| self.leaves.push(leaf));
            (self.leaves.len() - leaves.len()) as u32..self.leaves.len() as u32
        };
        self.mapped.push(range);
    }

    fn lower_value(&mut self, inst: &Inst, args: &[Value]) -> Leaves {
        let (op, ty) = (inst.op, inst.ty);
        match op {
            Op::Block
            | Op::If(_)
            | Op::Else
            | Op::Loop(_)
            | Op::Switch(_)
            | Op::Case { .. }
            | Op::End
            | Op::Exit
            | Op::Repeat
            | Op::Fallthrough
            | Op::Unreachable => {
                let args = self.get_all(args);
                smallvec![self.out.emit_void(op, &args)]
            }
            Op::Phi => {
                let first = self.get_all(args);
                let leaves = self.leaf_types(ty).into_iter().enumerate();
                leaves.map(|(i, leaf)| self.out.emit(Op::Phi, leaf, first.get(i..=i).unwrap_or(&[]))).collect()
            }
            Op::Parameter(index) => self.parameter(index, ty),
            Op::Return => self.return_from(args.first().copied()),
            Op::Call(callee) => self.call_function(callee, ty, args),

            Op::Construct | Op::Precise => self.get_all(args),
            Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::ExtractDynamic | Op::Select => {
                self.rearrange(op, args)
            }
            Op::Binary(_) | Op::Compare(_) | Op::Negate | Op::Not | Op::Convert | Op::NonUniform => {
                self.for_each_lane(ty, args, |this, ty, args| this.out.emit(op, ty, args))
            }
            Op::Bitcast => self.for_each_lane(ty, args, |this, ty, args| this.bitcast(args[0], ty)),
            Op::Formula(formula) => unreachable!("`expand` has spelled out {formula:?}"),
            Op::Math(function) => self.math(function, ty, args),
            Op::Packing(packing) => self.packing(packing, ty, args),
            Op::Derivative(kind) => self.derivative(kind, ty, args),

            Op::Load => {
                let place = self.place(args[0]);
                self.load(place)
            }
            Op::Store => {
                let (place, leaves) = (self.place(args[0]), self.get(args[1]));
                self.store(place, &leaves);
                Leaves::new()
            }
            Op::Atomic(atomic) => self.atomic(atomic, ty, args),
            Op::LoadWithStatus | Op::RawLoad { .. } | Op::RawStore | Op::BufferSize | Op::UpdateCounter(_) => {
                self.buffer_operation(op, ty, args)
            }
            Op::HeapHandle(view) => {
                let index = self.index(args[0]);
                self.choose_resource(ty, HandleSource::Heap(view), index)
            }
            Op::Image { op, status } => self.image(op, status, ty, args),
            Op::IsResident => {
                let status = self.one(args[0]);
                smallvec![self.out.compare_with(Compare::NotEqual, status, 0.0)]
            }
            Op::Interpolate(kind) => self.interpolate(kind, ty, args),

            Op::Wave(wave) => self.wave(wave, ty, args),
            Op::Discard | Op::IsHelperLane | Op::Barrier(_) | Op::GeneralBarrier => self.lane_operation(op, args),
            Op::RenderTargetSampleCount => smallvec![self.call(Operation::RenderTargetGetSampleCount, ty, &[])],
            Op::RenderTargetSamplePosition => {
                let index = self.one(args[0]);
                self.call_for_parts(Operation::RenderTargetGetSamplePosition, Scalar::F32, 2, &[index])
            }
            Op::EmitVertex(stream) | Op::RestartStrip(stream) => {
                let operation = if op == Op::EmitVertex(stream) { Operation::EmitStream } else { Operation::CutStream };
                let stream = self.u32(stream.into());
                self.call_void(operation, &[stream])
            }
            Op::SetMeshOutputCounts => {
                let counts = self.get_all(args);
                self.call_void(Operation::SetMeshOutputCounts, &counts)
            }
            Op::DispatchMesh => self.call_with_payload(Operation::DispatchMesh, ty, args),
            Op::TraceRay => self.call_with_payload(Operation::TraceRay, ty, args),
            Op::ReportHit => self.call_with_payload(Operation::ReportHit, ty, args),
            Op::CallShader => self.call_with_payload(Operation::CallShader, ty, args),
            Op::IgnoreHit => self.call_void(Operation::IgnoreHit, &[]),
            Op::AcceptHitAndEndSearch => self.call_void(Operation::AcceptHitAndEndSearch, &[]),
            Op::Ray(property) => self.ray_property(property, ty),
            Op::RayQuery(op) => self.ray_query(op, ty, args),
            Op::Hit(op) => self.hit(op, ty, args),
            Op::Node(op) => self.node(op, ty, args),

            Op::Variable
            | Op::Access
            | Op::Contents
            | Op::RawPointer
            | Op::TexelPointer
            | Op::Dereference { .. }
            | Op::SpecConstant(_)
            | Op::ReadClock
            | Op::Printf(_)
            | Op::Inline(_)
            | Op::Declare(_)
            | Op::Describe { .. } => self.refuse(ty, VULKAN_ONLY),
            Op::Target(_) => self.linked_operation(op, ty, args),
        }
    }
}

const VULKAN_ONLY: &str = "this is only available when compiling to SPIR-V";
