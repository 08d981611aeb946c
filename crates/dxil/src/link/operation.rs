//! Calls of DXIL's operations. Those that the optimiser can fold, or that an older shader model spells differently,
//! become the IR's own. The rest stay as they are.

use hlslc_bitcode::{self as llvm, Constant, Symbol, ValueId};
use hlslc_interface::{HeapView, ResourceKind, Scalar, Writability};
use hlslc_ir::{Binary, Effect, Math, Op, Packing, ResourceType, Space, TargetOp, Type, TypeKind, Value, Wave};

use super::body::Body;
use super::types::{RESOURCE, vector};
use super::{DAMAGED, Linked, Sound};
use crate::operation::Operation;
use crate::signature::Side;
use crate::target::{HandleSource, OPAQUE_TRUE};
use crate::write::math_of;

// Operations that DXC writes and hlslc does not.
const INSERT_BITS: i64 = 53;
const REDUCE_AND: i64 = 309;
const REDUCE_OR: i64 = 310;
const VECTOR_DOT: i64 = 311;

impl Body<'_, '_> {
    pub fn is_operation(&self, callee: ValueId) -> bool {
        self.code.name(callee).is_some_and(|name| name.starts_with("dx.op."))
    }

    /// `at` is the position of the call, and `id` its result.
    pub fn call(
        &mut self,
        at: usize,
        id: ValueId,
        result: llvm::Type,
        callee: ValueId,
        arguments: &[ValueId],
    ) -> Linked<Value> {
        let name = self.code.name(callee).unwrap_or_default();
        match name {
            "dx.break" => return Ok(self.out.emit(OPAQUE_TRUE, Type::BOOL, &[])),
            _ if name.starts_with("llvm.lifetime.") || name.starts_with("llvm.dbg.") || name == "llvm.donothing" => {
                return Ok(Value::NONE);
            }
            _ if !self.is_operation(callee) => return self.call_function(result, callee, arguments),
            _ => {}
        }
        let (code, arguments) = arguments.split_first().sound()?;
        let code = self.source.integer(*code).sound()?;
        let Some(operation) = u16::try_from(code).ok().and_then(Operation::from_code) else {
            return self
                .foreign_operation(code, arguments)?
                .ok_or(format!("it uses '{name}', which hlslc does not have"));
        };
        let letters = &operation.describe().signature[1..];
        (letters.len() == arguments.len()).then_some(()).sound()?;
        if let Some(handle) = self.handle_operation(id, operation, arguments)? {
            return Ok(handle);
        }
        let ty = self.linker.result_type(self.out.pool, self.library, result)?;
        let first_value = letters.find('o');
        let operands = letters.chars().zip(arguments).enumerate();
        let args = operands.map(|(position, (letter, &id))| self.operand(letter, id, Some(position) == first_value));
        let args = args.collect::<Linked<Vec<_>>>()?;
        self.out.precise = !self.source.attachment(at, "dx.precise").is_null();
        self.operation(operation, ty, args)
    }

    fn foreign_operation(&mut self, code: i64, arguments: &[ValueId]) -> Linked<Option<Value>> {
        let args = arguments.iter().map(|&id| self.value(id)).collect::<Linked<Vec<_>>>()?;
        let (lanes, op) = match (code, &args[..]) {
            (INSERT_BITS, &[width, offset, bits, rest]) => {
                return Ok(Some(self.insert_bits(width, offset, bits, rest)));
            }
            (REDUCE_AND, &[vector]) => (vector, Binary::And),
            (REDUCE_OR, &[vector]) => (vector, Binary::Or),
            (VECTOR_DOT, &[_, _]) => (
                self.by_lanes(&args, |this, args| Ok(this.out.binary(Binary::Multiply, args[0], args[1])))?,
                Binary::Add,
            ),
            _ => return Ok(None),
        };
        Ok(self.out.parts(lanes).into_iter().reduce(|a, b| self.out.binary(op, a, b)))
    }

    fn insert_bits(&mut self, width: Value, offset: Value, bits: Value, rest: Value) -> Value {
        let out = &mut self.out;
        let ([width, offset], ones) =
            ([width, offset].map(|it| out.binary_with(Binary::And, it, 31.0)), out.pool.u32(u32::MAX));
        let above = out.binary(Binary::ShiftLeft, ones, width);
        let field = out.emit_like(Op::Not, &[above]);
        let [mask, bits] = [field, bits].map(|it| out.binary(Binary::ShiftLeft, it, offset));
        let changes = out.binary(Binary::Xor, bits, rest);
        let changes = out.binary(Binary::And, changes, mask);
        out.binary(Binary::Xor, changes, rest)
    }

    /// The words of a constant struct.
    fn words<const N: usize>(&self, id: ValueId) -> Linked<[u32; N]> {
        match self.source.symbol(id) {
            Some(Symbol::Constant(_, Constant::Zero)) => Ok([0; N]),
            Some(Symbol::Constant(_, Constant::Aggregate(parts))) => {
                let words = parts.iter().map(|&part| Some(self.source.integer(part)? as u32));
                words.collect::<Option<Vec<_>>>().and_then(|words| words.try_into().ok()).sound()
            }
            _ => Err(DAMAGED.into()),
        }
    }

    fn resource_index(&mut self, index: ValueId, first: u32, non_uniform: ValueId) -> Linked<Value> {
        let (index, first) = (self.value(index)?, self.out.pool.u32(first));
        let index = self.out.binary(Binary::Subtract, index, first);
        Ok(if self.source.integer(non_uniform) == Some(0) {
            index
        } else {
            self.out.emit_like(Op::NonUniform, &[index])
        })
    }

    fn is_from_heap(&self, id: ValueId) -> bool {
        let Some((_, llvm::Operation::Call { callee, .. })) = self.definition(id) else { return false };
        self.code.name(*callee) == Some("dx.op.createHandleFromHeap")
    }

    /// `None` for an operation that makes no handle.
    fn handle_operation(&mut self, id: ValueId, operation: Operation, arguments: &[ValueId]) -> Linked<Option<Value>> {
        let word = |at: usize| self.source.integer(arguments[at]).map(|word| word as u32).sound();
        let ((global, first), rest) = match operation {
            Operation::CreateHandle => {
                let number = word(1)?;
                (self.linker.bound_resource(self.library, word(0)?, |it| it.id == number)?, &arguments[2..])
            }
            Operation::CreateHandleFromBinding => {
                let [first, _, space, class] = self.words(arguments[0])?;
                let is_there = |it: &hlslc_reflect::Resource| (it.binding, it.space) == (Some(first), Some(space));
                (self.linker.bound_resource(self.library, class, is_there)?, &arguments[1..])
            }
            Operation::CreateHandleForLib => {
                self.resource_types.extend(self.resource_types.get(&arguments[0]).map(|&ty| (id, ty)));
                return self.value(arguments[0]).map(Some);
            }
            Operation::CreateHandleFromHeap => {
                let index = self.resource_index(arguments[0], 0, arguments[2])?;
                let source = HandleSource::Heap(HeapView::default()).to_value(self.out.pool);
                return Ok(Some(self.out.vector(&[source, index])));
            }
            Operation::AnnotateHandle => return self.annotate(id, arguments).map(Some),
            _ => return Ok(None),
        };
        let index = self.resource_index(rest[0], first, rest[1])?;
        Ok(Some(self.resource(id, global, index)))
    }

    fn annotate(&mut self, id: ValueId, arguments: &[ValueId]) -> Linked<Value> {
        let (words, handle) = (self.words(arguments[1])?, self.value(arguments[0])?);
        let (ty, view) = self.linker.annotated(self.out.pool, words)?;
        self.resource_types.insert(id, self.resource_types.get(&arguments[0]).copied().unwrap_or(ty));
        let source = self.out.extract(handle, 0);
        if let Some(HandleSource::Global(id)) = HandleSource::from_value(self.out.pool, source) {
            self.linker.learn_from_annotation(&mut self.out.pool.types, id, ty, view);
        }
        if !self.is_from_heap(arguments[0]) {
            return Ok(handle);
        }
        let source = HandleSource::Heap(view).to_value(self.out.pool);
        Ok(self.out.insert(handle, 0, source))
    }

    fn handle(&mut self, id: ValueId) -> Linked<Value> {
        // A resource that comes from a caller gets its true type once it has been traced to its declaration.
        let unknown =
            ResourceType { kind: ResourceKind::ByteAddressBuffer(Writability::ReadWrite), element: Type::VOID };
        let ty = self
            .resource_types
            .get(&id)
            .copied()
            .unwrap_or_else(|| self.out.pool.types.intern(TypeKind::Resource(unknown)));
        let resource = Some(self.value(id)?).filter(|&value| self.out.type_of(value) == RESOURCE).sound()?;
        let args = self.out.parts(resource);
        Ok(self.out.emit(Operation::CreateHandle.to_op(Effect::ConstantRead), ty, &args))
    }

    /// An undefined operand is left out, unless it has to tell the overload.
    fn operand(&mut self, letter: char, id: ValueId, tells_overload: bool) -> Linked<Value> {
        let value = match letter {
            'H' => return self.handle(id),
            'I' | 'J' => {
                let words = self.words::<2>(id)?.map(|word| self.out.pool.u32(word));
                return Ok(self.out.vector(&words));
            }
            'c' => return Ok(self.out.pool.u32(self.source.integer(id).unwrap_or(0) as u32 & 0xff)),
            'o' if self.source.pointee(id).is_some() => return self.memory(id),
            _ => self.value(id)?,
        };
        let component = self.out.pool.types.component_of(self.out.type_of(value));
        let fits = match letter {
            'b' => component == Some(Scalar::Bool),
            'i' => component == Some(Scalar::U32),
            'h' => component == Some(Scalar::F16),
            'f' => component == Some(Scalar::F32),
            _ => component.is_some() == (letter == 'o'),
        };
        let is_left_out = self.out.pool.is_undefined(value) && !tells_overload && component.is_some();
        fits.then_some(if is_left_out { Value::NONE } else { value }).sound()
    }

    pub fn pointer_operation(&mut self, ty: Type, arguments: &[ValueId]) -> Linked<Value> {
        let code = arguments.first().and_then(|&code| Operation::from_code(self.source.integer(code)? as u16));
        match (code, arguments) {
            (Some(Operation::GetMeshPayload), _) => {
                let payload = self.entry.and_then(|entry| self.linker.entries[entry].payload).sound()?;
                self.linker.globals[payload.index()].ty = ty;
                Ok(self.address_of(payload))
            }
            (Some(operation @ Operation::GetNodeRecordPtr), &[_, handle, index]) => {
                let (args, ty) =
                    ([self.value(handle)?, self.value(index)?], self.out.pool.types.pointer(Space::Record, ty));
                Ok(self.out.emit(operation.to_op(Effect::Pure), ty, &args))
            }
            _ => Err(DAMAGED.into()),
        }
    }

    fn operation(&mut self, operation: Operation, ty: Type, mut args: Vec<Value>) -> Linked<Value> {
        use Operation::*;
        let op = match operation {
            Discard => {
                self.out.if_then(args[0], |out| _ = out.emit_void(Op::Discard, &[]));
                return Ok(Value::NONE);
            }
            Dot2 | Dot3 | Dot4 => {
                let halves: Vec<_> = args.chunks(args.len() / 2).map(|half| self.defined_vector(half, ty)).collect();
                return Ok(self.out.math(Math::Dot, &halves));
            }
            RawBufferLoad | RawBufferVectorLoad => return self.load_buffer(operation, ty, &args),
            RawBufferStore | RawBufferVectorStore => return self.store_buffer(operation, &args),
            QuadVote => {
                Op::Wave(if self.out.pool.is_zero(args.pop().sound()?) { Wave::QuadAny } else { Wave::QuadAll })
            }
            IsHelperLane => Op::IsHelperLane,
            MakeDouble => Op::Packing(Packing::MakeDouble),
            LegacyF32ToF16 => Op::Packing(Packing::FloatToHalfBits),
            LegacyF16ToF32 => Op::Packing(Packing::HalfBitsToFloat),
            CBufferLoadLegacy => Op::Target(TargetOp {
                code: operation as u16,
                detail: self.first_row(args[1]),
                effect: operation.effect(),
            }),
            TextureLoad | BufferLoad => operation.to_op(self.read_effect(args[0])),
            AnnotateNodeHandle | AnnotateNodeRecordHandle => {
                return Ok(self.out.emit(operation.to_op(Effect::Pure), ty, &args));
            }
            _ => operation.to_op(operation.effect()),
        };
        self.check_element(operation, &args)?;
        let lane = self.out.pool.types.component_of(ty).map_or(ty, Type::scalar);
        self.by_lanes(&args, |this, args| {
            match args.first().and_then(|&first| math_of(operation, this.out.scalar_of(first)?)) {
                Some((function, scalar)) => this.math(function, scalar, args),
                None => Ok(this.out.emit(op, lane, args)),
            }
        })
    }

    fn defined_vector(&mut self, lanes: &[Value], ty: Type) -> Value {
        let lanes: Vec<_> =
            lanes.iter().map(|lane| lane.present().unwrap_or_else(|| self.out.pool.undefined(ty))).collect();
        self.out.vector(&lanes)
    }

    fn math(&mut self, function: Math, scalar: Scalar, args: &[Value]) -> Linked<Value> {
        let undefined = self.out.pool.undefined(Type::scalar(scalar));
        let args: Vec<_> =
            args.iter().map(|arg| arg.present().map_or(undefined, |arg| self.out.bitcast(arg, scalar))).collect();
        let result = self.out.math(function, &args);
        self.unsigned(result)
    }

    /// The rest of the back end trusts these operands.
    fn check_element(&self, operation: Operation, args: &[Value]) -> Linked<()> {
        let Some(side) = Side::of(operation) else { return Ok(()) };
        let number = |at: usize| self.out.pool.as_bits(args[at]).sound();
        let elements = self.linker.signatures[self.entry.sound()?].side(side);
        let element = elements.get(number(0)? as usize).sound()?;
        (number(2)? < element.columns.into()).then_some(()).sound()
    }

    /// The row that a load from a constant buffer reads when its indices are zero.
    fn first_row(&self, row: Value) -> u16 {
        let Some((Op::Binary(Binary::Add | Binary::Or), args)) = self.out.function.definition(row) else { return 0 };
        args.iter().find_map(|&arg| self.out.pool.as_bits(arg)).unwrap_or(0) as u16
    }

    fn read_effect(&self, handle: Value) -> Effect {
        let resource = self.out.pool.types.as_resource(self.out.type_of(handle));
        if resource.is_some_and(|it| it.kind.is_writable()) { Effect::Read } else { Effect::ConstantRead }
    }

    /// The handle and the two coordinates of the lanes from `first` on.
    fn buffer_place(&mut self, args: &[Value], scalar: Scalar, first: usize) -> Linked<Vec<Value>> {
        if scalar.bytes() == 8 && self.linker.profile.model.minor < 3 {
            return Err("64-bit values in a buffer can be linked only for Shader Model 6.3 or later".into());
        }
        let mut place = args[..3].to_vec();
        let offset = place.iter_mut().rfind(|it| **it != Value::NONE).sound()?;
        if first > 0 {
            *offset = self.out.binary_with(Binary::Add, *offset, f64::from(first as u32 * scalar.bytes()));
        }
        Ok(place)
    }

    fn load_buffer(&mut self, operation: Operation, ty: Type, args: &[Value]) -> Linked<Value> {
        let (model, effect, types) = (self.linker.profile.model.minor, self.read_effect(args[0]), &self.out.pool.types);
        let (whole, alignment) = (types.part(ty, 0), args[args.len() - 1]);
        let (scalar, is_vector) = (types.component_of(whole).sound()?, operation == Operation::RawBufferVectorLoad);
        let count = if is_vector { types.part_count(whole).unwrap_or(1) as usize } else { 4 };
        let (mut lanes, mut status) = (Vec::new(), Value::NONE);
        while lanes.len() < count {
            let (mut args, field) = (self.buffer_place(args, scalar, lanes.len())?, Type::scalar(scalar));
            let (operation, fields) = match model {
                9.. if is_vector && count > 1 => {
                    (operation, vec![self.out.pool.types.long_vector(scalar, count as u32)])
                }
                2.. => (Operation::RawBufferLoad, vec![field; 4]),
                _ => (Operation::BufferLoad, vec![field; 4]),
            };
            args.extend((operation == Operation::RawBufferLoad).then_some(Value::NONE));
            args.extend((model >= 2).then_some(alignment));
            let texel = self.out.pool.types.tuple(&[&fields[..], &[Type::U32]].concat());
            let texel = self.out.emit(operation.to_op(effect), texel, &args);
            let mut parts = self.out.parts(texel);
            status = parts.pop().sound()?;
            lanes.extend(parts.into_iter().flat_map(|part| self.out.parts(part)));
        }
        lanes.truncate(count);
        if is_vector {
            let ty = vector(&mut self.out.pool.types, scalar, count as u32);
            lanes = vec![self.out.construct(ty, &lanes)];
        }
        lanes.push(status);
        Ok(self.out.construct(ty, &lanes))
    }

    fn store_buffer(&mut self, operation: Operation, args: &[Value]) -> Linked<Value> {
        let (model, alignment) = (self.linker.profile.model.minor, args[args.len() - 1]);
        let scalar = self.out.pool.types.component_of(self.out.type_of(args[3])).sound()?;
        let lanes = match operation {
            Operation::RawBufferStore => {
                let count = (self.out.pool.as_bits(args[7]).sound()? & 0xf).count_ones() as usize;
                let undefined = self.out.pool.undefined(Type::scalar(scalar));
                args[3..3 + count].iter().map(|lane| lane.present().unwrap_or(undefined)).collect()
            }
            _ => self.out.parts(args[3]),
        };
        if model >= 9 && lanes.len() > 1 {
            let ty = self.out.pool.types.long_vector(scalar, lanes.len() as u32);
            let args = [&args[..3], &[self.out.construct(ty, &lanes), alignment]].concat();
            return Ok(self.out.emit_void(Operation::RawBufferVectorStore.to_op(Effect::Write), &args));
        }
        for (chunk, lanes) in lanes.chunks(4).enumerate() {
            let mut args = self.buffer_place(args, scalar, 4 * chunk)?;
            args.extend((0..4).map(|lane| lanes.get(lane).copied().unwrap_or(Value::NONE)));
            args.push(self.out.pool.u32((1 << lanes.len()) - 1));
            args.extend((model >= 2).then_some(alignment));
            let operation = if model >= 2 { Operation::RawBufferStore } else { Operation::BufferStore };
            self.out.emit_void(operation.to_op(Effect::Write), &args);
        }
        Ok(Value::NONE)
    }
}
