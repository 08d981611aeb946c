//! LLVM's own instructions and constants.

use anyhow::{Context, Result, bail, ensure};
use hlslc_bitcode::{
    AtomicOp, BinaryOp, CastOp, Constant, Instruction, Operation, ParsedFunction, Predicate, Symbol, Type as LlvmType,
    TypeKind, ValueId, ValueType,
};
use rustc_hash::FxHashMap;

use super::Shader;
use super::resources::Handle;
use crate::builder::{Builder, Label, Storage};
use crate::order;
use crate::program::{CELL, Combine, Float, Integer, Op, Register, Sign};
use crate::scalar::Type;

const GROUP_SHARED: u32 = 3;

pub(super) struct Function<'a, 'b> {
    pub shader: &'b mut Shader<'a>,
    pub b: &'a Builder,
    pub parsed: &'b ParsedFunction<'a>,
    values: FxHashMap<ValueId, Vec<Register>>,
    /// What is known of the values that are, or point to, resources.
    pub handles: FxHashMap<ValueId, Handle>,
    /// For each phi, the registers that its predecessors fill.
    arrivals: FxHashMap<ValueId, Vec<Register>>,
    starts: Vec<Label>,
    results: Vec<Register>,
}

/// A call of one of DXIL's operations, without the opcode among its arguments.
pub(super) struct Call<'a> {
    pub opcode: u64,
    pub ids: &'a [ValueId],
    /// The first scalar of each argument, and its type.
    pub arguments: Vec<Register>,
    pub types: Vec<Type>,
    pub result: Option<ValueId>,
    pub result_types: Vec<Type>,
}

impl Call<'_> {
    pub fn ty(&self) -> Type {
        self.result_types.first().copied().unwrap_or(Type::WORD)
    }

    pub fn typed(&self) -> Vec<(Register, Type)> {
        self.arguments.iter().copied().zip(self.types.iter().copied()).collect()
    }
}

fn successors(block: &[Instruction]) -> Vec<usize> {
    match block.last().map(|last| &last.operation) {
        Some(&Operation::Jump(target)) => vec![target],
        Some(&Operation::Branch { if_true, if_false, .. }) => vec![if_false, if_true],
        Some(Operation::Switch { default, cases, .. }) => cases.iter().map(|case| case.1).chain([*default]).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn translate(shader: &mut Shader, id: ValueId) -> Result<()> {
    let (b, callee) = (shader.b, shader.callee(id)?);
    let parsed = shader.module.function(id).context("a function's body cannot be read")?;
    let blocks: Vec<_> = parsed.blocks().collect();
    let edges: Vec<_> = blocks.iter().map(|block| successors(block)).collect();
    ensure!(!blocks.is_empty() && edges.iter().flatten().all(|&it| it < blocks.len()), "a block is missing");
    let starts = blocks.iter().map(|_| b.new_label()).collect();
    let (values, handles, arrivals) = Default::default();
    let mut function =
        Function { shader, b, parsed: &parsed, values, handles, arrivals, starts, results: callee.results };
    let mut parameters = callee.parameters.into_iter();
    for (id, ty) in parsed.parameters() {
        function.values.insert(id, parameters.by_ref().take(function.shader.cells(ty)).collect());
    }
    b.place(callee.start);
    for index in order::with_loops_together(&edges) {
        b.place(function.starts[index]);
        for instruction in blocks[index] {
            if instruction.operation.ends_block() {
                edges[index].iter().try_for_each(|&next| function.feed_phis(index, blocks[next]))?;
            }
            let result = function.instruction(instruction)?;
            function.values.extend(instruction.result.map(|id| (id, result)));
        }
    }
    Ok(())
}

impl Function<'_, '_> {
    pub fn value(&mut self, id: ValueId) -> Result<Vec<Register>> {
        if let Some(known) = self.values.get(&id) {
            return Ok(known.clone());
        }
        let b = self.b;
        let (ty, constant) = match self.parsed.symbol(id).context("a value is used before it is defined")? {
            Symbol::Variable { ty, address_space, initializer } => {
                return Ok(vec![self.variable(id, ty, address_space, initializer)?]);
            }
            Symbol::Function { .. } => bail!("a function is used as a value"),
            Symbol::Constant(ty, constant) => (ty, constant),
        };
        let scalars = self.shader.scalars(ty)?.into_iter();
        Ok(match constant {
            Constant::Zero => scalars.map(|ty| b.constant(ty, 0)).collect(),
            Constant::Undefined => scalars.map(|_| b.undefined()).collect(),
            &Constant::Integer(number) => scalars.map(|ty| b.constant(ty, number as u64)).collect(),
            &Constant::Float(bits) => scalars.map(|ty| b.constant(ty, bits)).collect(),
            Constant::Data(elements) => scalars.zip(elements).map(|(ty, &bits)| b.constant(ty, bits)).collect(),
            Constant::Aggregate(parts) => parts.iter().map(|&it| self.value(it)).collect::<Result<Vec<_>>>()?.concat(),
            &Constant::Cast { op, value } => self.cast(Some(id), op, value, ty)?,
            Constant::Address { operands, .. } => {
                let (&base, indices) = operands.split_first().context("an address has no base")?;
                vec![self.address(Some(id), base, indices)?]
            }
            Constant::Unknown => bail!("a kind of constant is not supported"),
        })
    }

    fn variable(&mut self, id: ValueId, ty: LlvmType, space: u32, initializer: Option<ValueId>) -> Result<Register> {
        if let Some(resource) = self.resource_variable(id) {
            return Ok(resource);
        }
        if !self.shader.variables.contains_key(&id) {
            let initial = initializer.map(|it| self.value(it)).transpose()?.unwrap_or_default();
            let storage = if space == GROUP_SHARED { Storage::Shared } else { Storage::Private };
            self.shader.variables.insert(id, self.b.variable(storage, self.shader.cells(ty), &initial)?);
        }
        Ok(self.shader.variables[&id])
    }

    fn scalar(&mut self, id: ValueId) -> Result<Register> {
        Ok(self.value(id)?.first().copied().unwrap_or(self.b.undefined()))
    }

    fn types(&self, id: ValueId) -> Result<Vec<Type>> {
        match self.parsed.type_of(id).context("a value has no type")? {
            ValueType::Listed(ty) => self.shader.scalars(ty),
            ValueType::Pointer(..) => Ok(vec![Type::POINTER]),
            ValueType::Bool => Ok(vec![Type::BOOL]),
            ValueType::Outcome(ty) => Ok([self.shader.scalars(ty)?, vec![Type::BOOL]].concat()),
        }
    }

    /// The type of a scalar, or of a vector's elements.
    fn ty(&self, id: ValueId) -> Result<Type> {
        Ok(self.types(id)?.first().copied().unwrap_or(Type::WORD))
    }

    pub fn pointee_types(&self, pointer: ValueId) -> Result<Vec<Type>> {
        self.shader.scalars(self.parsed.pointee(pointer).context("a pointer is expected")?.0)
    }

    fn arrival(&mut self, phi: Option<ValueId>, ty: LlvmType) -> Vec<Register> {
        self.arrivals.entry(phi.unwrap_or(0)).or_insert_with(|| self.b.registers(self.shader.cells(ty))).clone()
    }

    fn feed_phis(&mut self, from: usize, block: &[Instruction]) -> Result<()> {
        for instruction in block {
            let Operation::Phi { ty, incoming } = &instruction.operation else { break };
            let &(value, _) = incoming.iter().find(|edge| edge.1 == from).context("a phi lacks an edge")?;
            self.b.assign(&self.arrival(instruction.result, *ty), &self.value(value)?);
            self.inherit(instruction.result, value);
        }
        Ok(())
    }

    pub fn inherit(&mut self, result: Option<ValueId>, source: ValueId) {
        if let (Some(result), Some(&handle)) = (result, self.handles.get(&source)) {
            self.handles.insert(result, handle);
        }
    }

    fn address(&mut self, result: Option<ValueId>, base: ValueId, indices: &[ValueId]) -> Result<Register> {
        let (b, mut pointer) = (self.b, self.scalar(base)?);
        let (mut ty, _) = self.parsed.pointee(base).context("a pointer is expected")?;
        self.inherit(result, base);
        for (depth, &index) in indices.iter().enumerate() {
            let length = match *self.shader.module.kind(ty) {
                _ if depth == 0 => 0,
                TypeKind::Array { element, length } | TypeKind::Vector { element, length } => {
                    ty = element;
                    length
                }
                _ => {
                    let field = self.parsed.integer(index).context("a field's number is not constant")?;
                    let (first, part) = self.shader.part(ty, field as usize)?;
                    (pointer, ty) = (b.offset(pointer, first as u32 * CELL), part);
                    continue;
                }
            };
            let index = (self.scalar(index)?, self.ty(index)?);
            pointer = match self.handles.contains_key(&base) {
                // Until it is loaded, a pointer into an array of resources counts them.
                true => b.index(pointer, index, self.resources_in(ty), 0),
                false => b.index(pointer, index, self.shader.cells(ty) as u32 * CELL, length),
            };
        }
        Ok(pointer)
    }

    fn resources_in(&self, ty: LlvmType) -> u32 {
        match *self.shader.module.kind(ty) {
            TypeKind::Array { element, length } => length.wrapping_mul(self.resources_in(element)),
            _ => 1,
        }
    }

    fn cast(&mut self, result: Option<ValueId>, op: CastOp, value: ValueId, to: LlvmType) -> Result<Vec<Register>> {
        let (b, values, from) = (self.b, self.value(value)?, self.ty(value)?);
        let to = self.shader.scalars(to)?.first().copied().context("a cast gives nothing")?;
        self.inherit(result, value);
        let sign = match op {
            CastOp::Bitcast | CastOp::AddressSpace => return Ok(b.regroup(&values, from.bits(), to.bits())),
            CastOp::SignExtend | CastOp::FloatToSigned | CastOp::SignedToFloat => Sign::Signed,
            _ => Sign::Unsigned,
        };
        Ok(values.into_iter().map(|value| b.convert(value, from, to, sign)).collect())
    }

    fn lanewise(
        &mut self,
        left: ValueId,
        right: ValueId,
        apply: impl Fn(Type, Register, Register) -> Register,
    ) -> Result<Vec<Register>> {
        let ty = self.ty(left)?;
        Ok(self.value(left)?.into_iter().zip(self.value(right)?).map(|(x, y)| apply(ty, x, y)).collect())
    }

    /// The cells of a value that one of its parts takes.
    fn cells_of_part(&self, whole: ValueId, index: u64) -> Result<std::ops::Range<usize>> {
        let Some(ty) = self.parsed.listed_type(whole) else { return Ok(index as usize..index as usize + 1) };
        let (first, part) = self.shader.part(ty, index as usize)?;
        Ok(first..first + self.shader.cells(part))
    }

    fn instruction(&mut self, Instruction { operation, result }: &Instruction) -> Result<Vec<Register>> {
        let b = self.b;
        Ok(match *operation {
            Operation::Binary { op, left, right, .. } => {
                self.lanewise(left, right, |ty, x, y| binary(b, op, ty, x, y))?
            }
            Operation::Compare { predicate, left, right, .. } => {
                self.lanewise(left, right, |ty, x, y| compare(b, predicate, ty, x, y))?
            }
            Operation::Cast { op, value, to } => self.cast(*result, op, value, to)?,
            Operation::Select { condition, if_true, if_false } => {
                let sides = self.value(if_true)?.into_iter().zip(self.value(if_false)?);
                self.inherit(*result, if_true);
                sides.zip(self.value(condition)?.into_iter().cycle()).map(|((x, y), it)| b.select(it, x, y)).collect()
            }
            Operation::ExtractValue { whole, index } => {
                self.value(whole)?.get(self.cells_of_part(whole, index)?).context("a value has no such part")?.to_vec()
            }
            Operation::InsertValue { whole, part, index } => {
                let mut value = self.value(whole)?;
                value.splice(self.cells_of_part(whole, index)?, self.value(part)?);
                value
            }
            Operation::ExtractElement { vector, index } => vec![b.pick(&self.value(vector)?, self.scalar(index)?)],
            Operation::InsertElement { vector, element, index } => {
                b.replace(&self.value(vector)?, self.scalar(element)?, self.scalar(index)?)
            }
            Operation::Shuffle { first, second, mask } => {
                let both = [self.value(first)?, self.value(second)?].concat();
                let lane =
                    |index| b.known(index).and_then(|it| both.get(it as usize).copied()).unwrap_or(b.undefined());
                self.value(mask)?.into_iter().map(lane).collect()
            }
            Operation::Phi { ty, .. } => b.copy(&self.arrival(*result, ty)),
            Operation::Alloca { ty, .. } => vec![b.variable(Storage::Private, self.shader.cells(ty), &[])?],
            Operation::Load { ty, pointer, .. } => {
                let address = self.scalar(pointer)?;
                self.inherit(*result, pointer);
                match self.handles.contains_key(&pointer) {
                    true => vec![b.resource_at(address); self.shader.cells(ty).max(1)],
                    false => b.load_cells(&self.shader.scalars(ty)?, address),
                }
            }
            Operation::ElementAddress { base, ref indices, .. } => vec![self.address(*result, base, indices)?],
            Operation::Atomic { op, pointer, value } => {
                vec![b.emit(Op::Atomic(atomic(op)?), self.ty(value)?, &[self.scalar(pointer)?, self.scalar(value)?])]
            }
            Operation::CompareExchange { pointer, expected, new } => {
                let (ty, operands) =
                    (self.ty(new)?, [self.scalar(pointer)?, self.scalar(new)?, self.scalar(expected)?]);
                let old = b.emit(Op::Atomic(Combine::Replace), ty, &operands);
                vec![old, b.integer(Integer::Equal, ty, old, operands[2])]
            }
            Operation::Call { result: ty, callee, ref arguments } => self.call(*result, ty, callee, arguments)?,
            _ => self.statement(operation).map(|()| Vec::new())?,
        })
    }

    fn statement(&mut self, operation: &Operation) -> Result<()> {
        let b = self.b;
        match *operation {
            Operation::Store { pointer, value, .. } => {
                b.store_cells(&self.types(value)?, self.scalar(pointer)?, &self.value(value)?);
            }
            Operation::Return(value) => {
                let values = value.map(|it| self.value(it)).transpose()?.unwrap_or_default();
                b.assign(&self.results, &values);
                b.control(Op::Return);
            }
            Operation::Jump(target) => b.jump(self.starts[target]),
            Operation::Branch { condition, if_true, if_false } => {
                b.jump_if(self.scalar(condition)?, self.starts[if_true]);
                b.jump(self.starts[if_false]);
            }
            Operation::Switch { selector, default, ref cases } => {
                let (ty, selector) = (self.ty(selector)?, self.scalar(selector)?);
                for &(label, target) in cases {
                    b.jump_if(b.integer(Integer::Equal, ty, selector, self.scalar(label)?), self.starts[target]);
                }
                b.jump(self.starts[default]);
            }
            _ => b.control(Op::Unreachable),
        }
        Ok(())
    }

    fn call(
        &mut self,
        result: Option<ValueId>,
        ty: LlvmType,
        callee: ValueId,
        ids: &[ValueId],
    ) -> Result<Vec<Register>> {
        let (b, module, result_types) = (self.b, self.shader.module, self.shader.scalars(ty)?);
        let name = module.name(callee).unwrap_or_default();
        if name.starts_with("dx.op.") {
            let opcode =
                ids.first().and_then(|&id| self.parsed.integer(id)).context("an opcode is not constant")? as u64;
            let arguments = ids[1..].iter().map(|&id| self.scalar(id)).collect::<Result<_>>()?;
            let types = ids[1..].iter().map(|&id| self.ty(id)).collect::<Result<_>>()?;
            return self.operation(&Call { opcode, ids: &ids[1..], arguments, types, result, result_types });
        }
        if ["llvm.dbg.", "llvm.lifetime.", "llvm.donothing", "dx.noop"].iter().any(|prefix| name.starts_with(prefix)) {
            return Ok(Vec::new());
        }
        ensure!(!name.starts_with("llvm.") && !name.starts_with("dx."), "{name} is not supported");
        let arguments = ids.iter().map(|&id| self.value(id)).collect::<Result<Vec<_>>>()?;
        if let Some(Symbol::Function { is_defined: true, .. }) = module.symbol(callee) {
            let callee = self.shader.callee(callee)?;
            b.assign(&callee.parameters, &arguments.concat());
            b.call(callee.start);
            return Ok(b.copy(&callee.results));
        }
        let event = b.event(name.trim_start_matches('\u{1}'), &[]);
        for (index, (&id, value)) in ids.iter().zip(arguments).enumerate() {
            let name = format!("argument {index}");
            match self.pointee_types(id) {
                Ok(types) => b.lend(event, &name, &types, value[0]),
                Err(_) => b.store_cells(&self.types(id)?, b.named(event, &name), &value),
            }
        }
        Ok(b.load_cells(&result_types, b.answer(event)))
    }

    pub fn operation(&mut self, call: &Call) -> Result<Vec<Register>> {
        for family in
            [Self::vector, Self::arithmetic, Self::wave, Self::resource, Self::stage, Self::ray, Self::hit, Self::node]
        {
            if let Some(results) = family(self, call)? {
                return Ok(results);
            }
        }
        bail!("DXIL's operation {} is not supported", call.opcode)
    }

    pub fn constant_argument(&self, call: &Call, index: usize) -> Result<u64> {
        self.b.known(call.arguments[index]).context("an argument must be constant")
    }
}

fn binary(b: &Builder, op: BinaryOp, ty: Type, left: Register, right: Register) -> Register {
    let (integer, float) = match op {
        BinaryOp::Add => (Integer::Add, Some(Float::Add)),
        BinaryOp::Subtract => (Integer::Subtract, Some(Float::Subtract)),
        BinaryOp::Multiply => (Integer::Multiply, Some(Float::Multiply)),
        BinaryOp::SignedDivide => (Integer::SignedDivide, Some(Float::Divide)),
        BinaryOp::SignedRemainder => (Integer::SignedRemainder, Some(Float::Remainder)),
        BinaryOp::UnsignedDivide => (Integer::UnsignedDivide, None),
        BinaryOp::UnsignedRemainder => (Integer::UnsignedRemainder, None),
        BinaryOp::ShiftLeft => (Integer::ShiftLeft, None),
        BinaryOp::LogicalShiftRight => (Integer::ShiftRight, None),
        BinaryOp::ArithmeticShiftRight => (Integer::SignedShiftRight, None),
        BinaryOp::And => (Integer::And, None),
        BinaryOp::Or => (Integer::Or, None),
        BinaryOp::Xor => (Integer::Xor, None),
    };
    match float.filter(|_| ty.is_float()) {
        Some(op) => b.float(op, ty, &[left, right]),
        None => b.integer(integer, ty, left, right),
    }
}

fn compare(b: &Builder, predicate: Predicate, ty: Type, left: Register, right: Register) -> Register {
    use Predicate::*;
    let less = if predicate as u8 >= SignedGreater as u8 { Integer::SignedLess } else { Integer::UnsignedLess };
    match predicate {
        Equal => b.integer(Integer::Equal, ty, left, right),
        NotEqual => b.not(b.integer(Integer::Equal, ty, left, right)),
        UnsignedLess | SignedLess => b.integer(less, ty, left, right),
        UnsignedGreater | SignedGreater => b.integer(less, ty, right, left),
        UnsignedGreaterEqual | SignedGreaterEqual => b.not(b.integer(less, ty, left, right)),
        UnsignedLessEqual | SignedLessEqual => b.not(b.integer(less, ty, right, left)),
        _ => b.compare(predicate as u8, ty, left, right),
    }
}

fn atomic(op: AtomicOp) -> Result<Combine> {
    Ok(Combine::Integer(match op {
        AtomicOp::Exchange => return Ok(Combine::Replace),
        AtomicOp::Nand => bail!("an atomic nand is not supported"),
        AtomicOp::Add => Integer::Add,
        AtomicOp::Subtract => Integer::Subtract,
        AtomicOp::And => Integer::And,
        AtomicOp::Or => Integer::Or,
        AtomicOp::Xor => Integer::Xor,
        AtomicOp::SignedMax => Integer::SignedMax,
        AtomicOp::SignedMin => Integer::SignedMin,
        AtomicOp::UnsignedMax => Integer::UnsignedMax,
        AtomicOp::UnsignedMin => Integer::UnsignedMin,
    }))
}
