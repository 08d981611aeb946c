//! What a function's records become: calls that describe variables and, without optimisation, instructions to stop at.
//!
//! The code must be the same in the debug module and outside it. So all that is no description is written for both,
//! and only without optimisation, where the records are there whether or not `-Zi` is.

use hlslc_bitcode as llvm;
use hlslc_bitcode::{CastOp, DebugNode, Intrinsic, Location};
use hlslc_interface::Scalar;
use hlslc_ir::{Constant, Fact, FunctionId, Holding, Record, ScalarCounts, Space, Subject, Type, Value};
use hlslc_source::Span;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::types::Field;
use crate::write::function::{Emitted, FunctionWriter};
use crate::write::types::scalar_type;

/// How far the writer has come through a function's records.
#[derive(Default)]
pub struct Progress {
    /// Where the instruction in hand is.
    location: Option<Location>,
    /// A step that has had no instruction on its line yet, and how many instructions there were at that point.
    step: Option<(Span, usize)>,
    /// Where the function is left.
    end: Span,
    /// The scalars that have a value anywhere in the function, in order. Nothing is said of the others.
    followed: Vec<(Subject, u32)>,
    declared: FxHashSet<(Span, Subject, u32, Value)>,
    counts: ScalarCounts,
    /// Spare room for [`FunctionWriter::describe_all`].
    overridden: FxHashSet<(Span, Subject, u32, u32)>,
}

impl FunctionWriter<'_, '_> {
    pub fn has_steps(&self) -> bool {
        self.writer.program.options.disable_optimizations
    }

    /// Whether the code must pass a point, even if it has nothing to do there.
    pub fn must_pass(&self, point: Value) -> bool {
        self.has_steps() && !self.function.records.before(point).is_empty()
    }

    pub fn start_records(&mut self, id: FunctionId) {
        if self.writer.debug.is_none() {
            return;
        }
        let mut followed = FxHashSet::default();
        for record in &self.function.records.list {
            if let Fact::Value(holding) = record.fact {
                for offset in (0..holding.count).take_while(|_| holding.value != Value::NONE) {
                    if self.scalar_of_holding(holding, offset).is_some() {
                        followed.insert((holding.subject, holding.first + offset));
                    }
                }
            }
        }
        self.progress.followed.extend(followed);
        self.progress.followed.sort_unstable();
        self.progress.end = self.writer.outline().functions.get(&id).map_or(self.function.span, |it| it.end);
        let (scope, declared) = (self.writer.function_node(id), self.writer.declaration("", self.function.span));
        self.progress.location =
            Some(Location { line: declared.line, column: 0, scope, inlined_at: llvm::Metadata::NULL });
        self.body.set_location(self.progress.location);
    }

    /// Writes the records that precede an instruction, and gives what follows that instruction's location.
    pub fn write_records(&mut self, before: Value) {
        if self.writer.program.outline.is_none() {
            return;
        }
        self.progress.step.take_if(|(_, count)| *count < self.body.instruction_count());
        let records = self.function.records.before(before);
        for run in records.chunk_by(|_, next| next.fact != Fact::Step) {
            if run[0].fact == Fact::Step {
                self.finish_step();
                self.progress.step = Some((run[0].span, self.body.instruction_count()));
            }
            if run.iter().any(|record| matches!(record.fact, Fact::Value(_) | Fact::Memory(_))) {
                self.finish_step();
                self.describe_all(run);
            }
        }
        let span = self.function.inst(before).span;
        if self.progress.step.is_some_and(|(step, _)| self.line(step) != self.line(span)) {
            self.finish_step();
        }
        self.move_to(span);
    }

    /// Says that the values recorded at a point are not known, because the code goes past it.
    pub fn skip_records(&mut self, before: Value) {
        for record in self.function.records.before(before) {
            if let Fact::Value(holding) = record.fact {
                self.describe_value(record.span, holding.unknown());
            }
        }
        self.body.set_location(self.progress.location);
    }

    fn line(&self, span: Span) -> (Option<usize>, Option<(usize, u32)>) {
        let frames = &self.writer.module.frames;
        (frames.frame_of(span), self.writer.outline().line(frames.source_span(span)))
    }

    fn move_to(&mut self, span: Span) {
        if self.writer.debug.is_none() {
            return;
        }
        let frames = &self.writer.module.frames;
        // An entry point's outputs are written after its function has returned.
        let is_epilogue = frames.source_span(span) == self.function.span;
        let location = match frames.frame_of(span).filter(|&frame| is_epilogue && frames.list[frame].call.is_none()) {
            Some(frame) => Some(self.writer.location_in(frame, self.progress.end, llvm::Metadata::NULL)),
            None => self.writer.location(span).filter(|location| location.line != 0),
        };
        self.progress.location = location.or(self.progress.location);
        self.body.set_location(self.progress.location);
    }

    /// Gives a step that has no code the load that DXC uses for doing nothing.
    fn finish_step(&mut self) {
        if let Some((span, _)) = self.progress.step.take() {
            self.move_to(span);
            let pointer = self.writer.zero_in_memory("dx.nothing.a");
            self.body.load(llvm::Type::I32, pointer, 0);
        }
    }

    /// Leaves out what a later record of the same run overrides.
    fn describe_all(&mut self, records: &[Record]) {
        let mut later = std::mem::take(&mut self.progress.overridden);
        later.clear();
        let is_final = |record: &&Record| match record.fact {
            Fact::Value(it) => later.insert((record.span, it.subject, it.first, it.count)),
            _ => true,
        };
        let kept: SmallVec<[&Record; 8]> = records.iter().rev().filter(is_final).collect();
        self.progress.overridden = later;
        for record in kept.into_iter().rev() {
            match record.fact {
                Fact::Value(holding) => self.describe_value(record.span, holding),
                Fact::Memory(holding) if self.writer.debug.is_some() => self.describe_memory(record.span, holding),
                _ => {}
            }
        }
    }

    /// A scalar of what a holding gives, if the code has it: a scalar constant, or an instruction and its component.
    fn scalar_of_holding(&mut self, holding: Holding, offset: u32) -> Option<(Value, u32)> {
        let (mut value, mut scalar) = (holding.value, holding.from + offset);
        loop {
            match self.pool.constant(value) {
                None => {
                    let ty = self.type_of(value);
                    return (ty.as_vector().is_some() && (ty != Type::BOOL || self.has_steps()))
                        .then_some((value, scalar));
                }
                Some(Constant::Scalar(_) | Constant::Zero) => return Some((value, 0)),
                Some(Constant::Composite(parts)) => {
                    let part;
                    (part, scalar) =
                        self.progress.counts.find(&self.pool.types, self.pool.constant_type(value), scalar);
                    value = parts[part as usize];
                }
                Some(_) => return None,
            }
        }
    }

    fn describe_value(&mut self, span: Span, holding: Holding) {
        // A debugger takes a `bool` to be a word. The instruction that makes one is code like any other.
        let is_flag = self.has_steps() && !holding.value.is_constant() && self.type_of(holding.value) == Type::BOOL;
        let widened = is_flag.then(|| {
            let flag = self.operand(holding.value);
            self.body.set_location(self.progress.location);
            self.body.cast(CastOp::ZeroExtend, flag, llvm::Type::I32)
        });
        let position = |scalar| self.progress.followed.partition_point(|&it| it < (holding.subject, scalar));
        for position in position(holding.first)..position(holding.first.saturating_add(holding.count)) {
            let (_, scalar) = self.progress.followed[position];
            let (variable, field) = self.field_of(holding.subject, scalar);
            let ty = if field.scalar == Scalar::Bool { llvm::Type::I32 } else { scalar_type(field.scalar) };
            let value = widened.or_else(|| match self.scalar_of_holding(holding, scalar - holding.first)? {
                (Value::TRUE, _) => Some(self.writer.llvm.scalar(ty, 1)),
                (value, _) if self.pool.is_zero(value) => Some(self.writer.llvm.zero(ty)),
                (value, _) if value.is_constant() => Some(self.writer.constant(value)),
                (value, lane) => match self.values[value.index()] {
                    Emitted::One(written) => Some(written),
                    Emitted::Components(components) => components.get(lane as usize).copied(),
                    Emitted::Nothing => None,
                },
            });
            let value = value.filter(|&value| self.body.type_of(&self.writer.llvm, value) == ty);
            let value = value.unwrap_or_else(|| self.writer.llvm.undefined(ty));
            self.describe(Intrinsic::Value, span, variable, value, Some((field.offset, field.size)));
        }
    }

    /// The variable that a scalar of a subject belongs to, and where it is in that variable.
    fn field_of(&mut self, subject: Subject, scalar: u32) -> (u32, Field) {
        let module = self.writer.module;
        let (variable, scalar) = match subject {
            Subject::Variable(variable) => (variable, scalar),
            Subject::Slice(index) => {
                let slice = &module.debug.slices[index as usize];
                (slice.variable, slice.scalar(scalar))
            }
        };
        (variable, self.writer.field(module.source_variables[variable as usize].ty, scalar))
    }

    /// The `alloca` or the parameter that a recorded pointer is.
    fn memory_of(&self, pointer: Value) -> Option<llvm::Value> {
        let Some(id) = self.pool.as_global(pointer) else {
            let written = self.values.get(pointer.index()).filter(|_| self.function.pointer_root(pointer) == pointer);
            return if let Some(&Emitted::One(memory)) = written { Some(memory) } else { None };
        };
        match self.writer.module.global(id).space {
            Space::IncomingPayload | Space::IncomingCallableData => Some(llvm::Value::Local(0)),
            Space::HitAttribute => Some(llvm::Value::Local(1)),
            _ => None,
        }
    }

    fn describe_memory(&mut self, span: Span, holding: Holding) {
        let is_new = self.progress.declared.insert((span, holding.subject, holding.first, holding.value));
        let Some(memory) = self.memory_of(holding.value).filter(|_| is_new) else { return };
        let pointee =
            self.pool.types.as_pointer(self.type_of(holding.value)).map_or(Type::VOID, |(_, pointee)| pointee);
        if holding.from != 0 || holding.count != self.progress.counts.total(&self.pool.types, pointee) {
            return;
        }
        let (variable, first) = self.field_of(holding.subject, holding.first);
        let Subject::Slice(index) = holding.subject else {
            // It is one scalar, or memory that other code sees, which has all of a variable.
            let piece = pointee.as_scalar().map(|_| (first.offset, first.size));
            self.describe(Intrinsic::Declare, span, variable, memory, piece);
            return;
        };
        let (mut dimensions, mut elements) = (Vec::<(u64, u32)>::new(), 1);
        for &(_, length) in &self.writer.module.debug.slices[index as usize].dimensions {
            let stride = self.field_of(holding.subject, elements).1.offset - first.offset;
            match dimensions.last_mut() {
                Some((inner, count)) if *inner * u64::from(*count) == stride => *count *= length,
                _ => dimensions.push((stride, length)),
            }
            elements *= length;
        }
        let is_contiguous = dimensions == [(first.size, elements)];
        let size = if is_contiguous { first.size * u64::from(elements) } else { first.size };
        if self.describe(Intrinsic::Declare, span, variable, memory, Some((first.offset, size))) && !is_contiguous {
            let dimensions = dimensions.into_iter().flat_map(|(stride, length)| [stride as u32, length]);
            let layout = self.writer.words(&[first.offset as u32].into_iter().chain(dimensions).collect::<Vec<_>>());
            self.body.attach(self.writer.llvm.metadata_kind("dx.dbg.varlayout"), layout);
        }
    }

    /// Says whether it wrote a call.
    fn describe(
        &mut self,
        how: Intrinsic,
        span: Span,
        variable: u32,
        value: llvm::Value,
        piece: Option<(u64, u64)>,
    ) -> bool {
        let module = self.writer.module;
        let declared = &module.source_variables[variable as usize];
        let Some(frame) = module.frames.frame_of(span).filter(|_| !declared.name.is_empty()) else { return false };
        let node = self.writer.variable_node(variable, module.frames.list[frame].function);
        let whole = self.writer.size_in_bits(declared.ty);
        let part =
            self.writer.llvm.debug_node(DebugNode::Expression { piece: piece.filter(|&(_, size)| size < whole) });
        self.body.set_location(self.writer.location(span));
        self.body.describe(&mut self.writer.llvm, how, value, node, part);
        true
    }
}
