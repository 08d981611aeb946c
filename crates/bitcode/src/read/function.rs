//! Decodes a function's records into instructions.

use rustc_hash::FxHashMap;

use super::records::Record;
use super::{Constant, Definition, Global, ParsedModule, Symbol, ValueId, read_constants, unsigned_to_signed};
use crate::codes::{block, instruction as code};
use crate::{AtomicOp, BinaryOp, CastOp, Predicate, Type, TypeKind};

/// The type of a value, which need not be in the module's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Listed(Type),
    /// What it points to, and in which address space.
    Pointer(Type, u32),
    Bool,
    /// A value and a `bool`, from `cmpxchg`.
    Outcome(Type),
}

/// Blocks are numbered from zero, in their order. Alignments and flags are as the bitcode has them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    Binary { op: BinaryOp, left: ValueId, right: ValueId, flags: u64 },
    Compare { predicate: Predicate, left: ValueId, right: ValueId, flags: u64 },
    Cast { op: CastOp, value: ValueId, to: Type },
    Select { condition: ValueId, if_true: ValueId, if_false: ValueId },
    ExtractValue { whole: ValueId, index: u64 },
    InsertValue { whole: ValueId, part: ValueId, index: u64 },
    ExtractElement { vector: ValueId, index: ValueId },
    InsertElement { vector: ValueId, element: ValueId, index: ValueId },
    Shuffle { first: ValueId, second: ValueId, mask: ValueId },
    Phi { ty: Type, incoming: Vec<(ValueId, usize)> },
    Alloca { ty: Type, alignment: u64 },
    Load { ty: Type, pointer: ValueId, alignment: u64 },
    Store { pointer: ValueId, value: ValueId, alignment: u64 },
    ElementAddress { in_bounds: bool, pointee: Type, base: ValueId, indices: Vec<ValueId> },
    Atomic { op: AtomicOp, pointer: ValueId, value: ValueId },
    CompareExchange { pointer: ValueId, expected: ValueId, new: ValueId },
    Call { result: Type, callee: ValueId, arguments: Vec<ValueId> },
    Return(Option<ValueId>),
    Jump(usize),
    Branch { condition: ValueId, if_true: usize, if_false: usize },
    Switch { selector: ValueId, default: usize, cases: Vec<(ValueId, usize)> },
    Unreachable,
}

impl Operation {
    /// Visits the values that it reads, in the order of its fields.
    pub fn for_each_operand(&self, mut visit: impl FnMut(ValueId)) {
        use Operation::*;
        let (first, rest): (&[ValueId], &[ValueId]) = match *self {
            Binary { left: a, right: b, .. }
            | Compare { left: a, right: b, .. }
            | InsertValue { whole: a, part: b, .. }
            | ExtractElement { vector: a, index: b }
            | Store { pointer: a, value: b, .. }
            | Atomic { pointer: a, value: b, .. } => (&[a, b], &[]),
            Select { condition: a, if_true: b, if_false: c }
            | InsertElement { vector: a, element: b, index: c }
            | Shuffle { first: a, second: b, mask: c }
            | CompareExchange { pointer: a, expected: b, new: c } => (&[a, b, c], &[]),
            Cast { value, .. }
            | ExtractValue { whole: value, .. }
            | Load { pointer: value, .. }
            | Return(Some(value))
            | Branch { condition: value, .. }
            | Switch { selector: value, .. } => (&[value], &[]),
            ElementAddress { base: first, indices: ref rest, .. } | Call { callee: first, arguments: ref rest, .. } => {
                (&[first], rest)
            }
            Phi { ref incoming, .. } => return incoming.iter().for_each(|edge| visit(edge.0)),
            Alloca { .. } | Return(None) | Jump(_) | Unreachable => return,
        };
        first.iter().chain(rest).copied().for_each(visit);
    }

    pub fn ends_block(&self) -> bool {
        use Operation::*;
        matches!(self, Return(_) | Jump(_) | Branch { .. } | Switch { .. } | Unreachable)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub operation: Operation,
    pub result: Option<ValueId>,
}

pub struct ParsedFunction<'a> {
    pub(super) module: &'a ParsedModule,
    pub(super) body: &'a super::records::Block,
    parameters: &'a [Type],
    constants: Vec<Global>,
    results: Vec<ValueType>,
    /// The types that were given with references to later results.
    forward: FxHashMap<ValueId, ValueType>,
    pub instructions: Vec<Instruction>,
    /// For an instruction's index, the kinds and nodes of its metadata, in turn.
    pub(crate) attachments: FxHashMap<usize, &'a [u64]>,
}

/// Reads a record's operands in order.
struct Operands<'a> {
    rest: std::slice::Iter<'a, u64>,
    next_value: ValueId,
}

impl Operands<'_> {
    fn number(&mut self) -> Option<u64> {
        self.rest.next().copied()
    }

    fn block(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    fn ty(&mut self) -> Option<Type> {
        self.number()?.try_into().ok().map(Type)
    }

    fn value(&mut self) -> Option<ValueId> {
        Some((self.next_value as u32).wrapping_sub(self.number()? as u32).into())
    }

    /// A value that is followed by its type if it is defined later.
    fn typed(&mut self, function: &mut ParsedFunction) -> Option<ValueId> {
        let value = self.value()?;
        if value >= self.next_value {
            function.forward.insert(value, ValueType::Listed(self.ty()?));
        }
        Some(value)
    }
}

impl ParsedModule {
    /// `None` if the value is not a function with a body, or the body is damaged.
    pub fn function(&self, id: ValueId) -> Option<ParsedFunction<'_>> {
        let &Global { ty, definition: Definition::Function(_, Some(body)) } = self.values.get(id as usize)? else {
            return None;
        };
        let TypeKind::Function { parameters, .. } = self.kind(ty) else { return None };
        let parsed = self.parsed_bodies.get(&id);
        let body = if parsed.is_some() { &self.root } else { &self.root.blocks[body] };
        let attachments = body.records_in(block::ATTACHMENTS).filter(|record| record.operands.len() % 2 == 1);
        let mut function = ParsedFunction {
            module: self,
            body,
            parameters,
            constants: Vec::new(),
            results: Vec::new(),
            forward: FxHashMap::default(),
            instructions: Vec::new(),
            attachments: attachments.map(|it| (it.operands[0] as usize, &it.operands[1..])).collect(),
        };
        if let Some(parsed) = parsed {
            function.forward.extend(parsed.operand_types.iter().map(|&(id, ty)| (id, ValueType::Listed(ty))));
            function.attachments.extend(parsed.operations.iter().map(|it| &it.1[..]).enumerate());
            parsed.operations.iter().try_for_each(|(operation, _)| function.push(operation.clone()))?;
            return Some(function);
        }
        read_constants(body, &mut function.constants)?;
        let is_instruction =
            |it: &&Record| ![code::BLOCK_COUNT, code::LOCATION, code::SAME_LOCATION].contains(&it.code);
        for record in body.records.iter().filter(is_instruction) {
            let next_value = function.first_result() + function.results.len() as ValueId;
            let operation = function.decode(record.code, &mut Operands { rest: record.operands.iter(), next_value })?;
            function.push(operation)?;
        }
        Some(function)
    }
}

impl<'a> ParsedFunction<'a> {
    /// The metadata of one kind on the instruction at a position, or null.
    pub fn attachment(&self, position: usize, kind: &str) -> super::Node<'a> {
        let pairs = self.attachments.get(&position).map_or(&[][..], |all| all.as_chunks().0);
        let found = pairs.iter().find(|[number, _]| self.module.kinds.get(number).is_some_and(|name| name == kind));
        super::Node { module: self.module, item: found.and_then(|&[_, node]| self.module.items.get(node as usize)) }
    }
}

impl ParsedFunction<'_> {
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = (ValueId, Type)> {
        let first = self.module.values.len();
        self.parameters.iter().enumerate().map(move |(index, &ty)| ((first + index) as ValueId, ty))
    }

    pub fn blocks(&self) -> impl Iterator<Item = &[Instruction]> {
        self.instructions.split_inclusive(|instruction| instruction.operation.ends_block())
    }

    fn push(&mut self, operation: Operation) -> Option<()> {
        let (ty, next_value) = (self.result_type(&operation)?, self.first_result() + self.results.len() as ValueId);
        self.results.extend(ty);
        self.instructions.push(Instruction { operation, result: ty.map(|_| next_value) });
        Some(())
    }

    fn first_result(&self) -> ValueId {
        (self.module.values.len() + self.parameters.len() + self.constants.len()) as ValueId
    }

    /// One of the function's own constants.
    pub(crate) fn global(&self, id: ValueId) -> Option<&Global> {
        self.constants.get((id as usize).checked_sub(self.module.values.len() + self.parameters.len())?)
    }

    /// The module's symbols, and the function's own constants.
    pub fn symbol(&self, id: ValueId) -> Option<Symbol<'_>> {
        match self.global(id) {
            Some(Global { ty, definition: Definition::Constant(constant) }) => Some(Symbol::Constant(*ty, constant)),
            _ => self.module.symbol(id),
        }
    }

    pub fn integer(&self, id: ValueId) -> Option<i64> {
        match self.symbol(id)? {
            Symbol::Constant(_, Constant::Zero) => Some(0),
            Symbol::Constant(_, &Constant::Integer(number)) => Some(number),
            _ => None,
        }
    }

    pub fn type_of(&self, id: ValueId) -> Option<ValueType> {
        match (self.symbol(id), id.checked_sub(self.first_result())) {
            (Some(Symbol::Variable { ty, address_space, .. }), _) => Some(ValueType::Pointer(ty, address_space)),
            (Some(Symbol::Function { signature, .. }), _) => Some(ValueType::Pointer(signature, 0)),
            (Some(Symbol::Constant(ty, _)), _) => Some(ValueType::Listed(ty)),
            (None, Some(index)) => self.results.get(index as usize).or(self.forward.get(&id)).copied(),
            (None, None) => self
                .parameters
                .get((id as usize).checked_sub(self.module.values.len())?)
                .copied()
                .map(ValueType::Listed),
        }
    }

    /// The type of a value, if the module's table has it.
    pub fn listed_type(&self, id: ValueId) -> Option<Type> {
        if let ValueType::Listed(ty) = self.type_of(id)? { Some(ty) } else { None }
    }

    /// What a pointer points to, and in which address space.
    pub fn pointee(&self, id: ValueId) -> Option<(Type, u32)> {
        match self.type_of(id)? {
            ValueType::Pointer(pointee, address_space) => Some((pointee, address_space)),
            _ => match *self.module.kind(self.listed_type(id)?) {
                TypeKind::Pointer { pointee, address_space } => Some((pointee, address_space)),
                _ => None,
            },
        }
    }

    fn decode(&mut self, kind: u32, operands: &mut Operands) -> Option<Operation> {
        Some(match (kind, operands.rest.len()) {
            (code::UNREACHABLE, _) => Operation::Unreachable,
            (code::RETURN, 0) => Operation::Return(None),
            (code::BRANCH, 1) => Operation::Jump(operands.block()?),
            (code::BRANCH, _) => Operation::Branch {
                if_true: operands.block()?,
                if_false: operands.block()?,
                condition: operands.value()?,
            },
            (code::SWITCH, _) => {
                operands.ty()?;
                let (selector, default) = (operands.value()?, operands.block()?);
                let cases = std::iter::from_fn(|| operands.number().zip(operands.block())).collect();
                Operation::Switch { selector, default, cases }
            }
            (code::PHI, _) => {
                let (ty, mut incoming) = (operands.ty()?, Vec::new());
                while let Some((distance, from)) = operands.number().zip(operands.block()) {
                    let distance = unsigned_to_signed(distance).checked_neg()?;
                    incoming.push((operands.next_value.checked_add_signed(distance)?, from));
                }
                Operation::Phi { ty, incoming }
            }
            (code::ALLOCA, _) => Operation::Alloca { ty: operands.ty()?, alignment: *operands.rest.nth(2)? },
            (code::ELEMENT_ADDRESS, _) => {
                let (in_bounds, pointee, base) = (operands.number()? == 1, operands.ty()?, operands.typed(self)?);
                let mut indices = Vec::new();
                while operands.rest.len() > 0 {
                    indices.push(operands.typed(self)?);
                }
                Operation::ElementAddress { in_bounds, pointee, base, indices }
            }
            (code::CALL, _) => {
                let signature = Type((*operands.rest.nth(2)?).try_into().ok()?);
                let TypeKind::Function { result, parameters } = self.module.kind(signature) else { return None };
                let callee = operands.typed(self)?;
                let arguments = parameters.iter().map(|_| operands.value()).collect::<Option<_>>()?;
                Operation::Call { result: *result, callee, arguments }
            }
            _ => {
                let first = operands.typed(self)?;
                self.decode_after(first, kind, operands)?
            }
        })
    }

    /// The instructions whose records start with a value.
    fn decode_after(&mut self, first: ValueId, kind: u32, operands: &mut Operands) -> Option<Operation> {
        Some(match kind {
            code::RETURN => Operation::Return(Some(first)),
            code::BINARY => {
                let (right, op) = (operands.value()?, BinaryOp::from_code(operands.number()?)?);
                Operation::Binary { op, left: first, right, flags: operands.number().unwrap_or(0) }
            }
            code::COMPARE => {
                let (right, predicate) = (operands.value()?, Predicate::from_code(operands.number()?)?);
                Operation::Compare { predicate, left: first, right, flags: operands.number().unwrap_or(0) }
            }
            code::CAST => {
                Operation::Cast { value: first, to: operands.ty()?, op: CastOp::from_code(operands.number()?)? }
            }
            code::SELECT => {
                Operation::Select { if_true: first, if_false: operands.value()?, condition: operands.typed(self)? }
            }
            code::EXTRACT_VALUE => Operation::ExtractValue { whole: first, index: operands.number()? },
            code::INSERT_VALUE => {
                Operation::InsertValue { whole: first, part: operands.typed(self)?, index: operands.number()? }
            }
            code::EXTRACT_ELEMENT => Operation::ExtractElement { vector: first, index: operands.typed(self)? },
            code::INSERT_ELEMENT => {
                Operation::InsertElement { vector: first, element: operands.value()?, index: operands.typed(self)? }
            }
            code::SHUFFLE => Operation::Shuffle { first, second: operands.value()?, mask: operands.value()? },
            code::LOAD => Operation::Load { pointer: first, ty: operands.ty()?, alignment: operands.number()? },
            code::STORE => {
                Operation::Store { pointer: first, value: operands.typed(self)?, alignment: operands.number()? }
            }
            code::ATOMIC => Operation::Atomic {
                pointer: first,
                value: operands.value()?,
                op: AtomicOp::from_code(operands.number()?)?,
            },
            code::COMPARE_EXCHANGE => {
                Operation::CompareExchange { pointer: first, expected: operands.typed(self)?, new: operands.value()? }
            }
            _ => return None,
        })
    }

    /// The outer `None` is for an operation that makes no sense, and the inner for one without a result.
    fn result_type(&self, operation: &Operation) -> Option<Option<ValueType>> {
        use Operation::*;
        let module = self.module;
        Some(Some(match *operation {
            Store { .. } | Return(_) | Jump(_) | Branch { .. } | Switch { .. } | Unreachable => return Some(None),
            Call { result, .. } if *module.kind(result) == TypeKind::Void => return Some(None),
            Call { result: ty, .. } | Cast { to: ty, .. } | Phi { ty, .. } | Load { ty, .. } => ValueType::Listed(ty),
            Binary { left: like, .. }
            | Select { if_true: like, .. }
            | InsertValue { whole: like, .. }
            | InsertElement { vector: like, .. }
            | Atomic { value: like, .. } => self.type_of(like)?,
            Compare { .. } => ValueType::Bool,
            Alloca { ty, .. } => ValueType::Pointer(ty, 0),
            CompareExchange { expected, .. } => ValueType::Outcome(self.listed_type(expected)?),
            ExtractValue { whole, index } => match self.type_of(whole)? {
                ValueType::Outcome(_) if index == 1 => ValueType::Bool,
                ValueType::Outcome(value) => ValueType::Listed(value),
                _ => ValueType::Listed(module.part(self.listed_type(whole)?, Some(index as i64))?),
            },
            ExtractElement { vector, .. } => ValueType::Listed(module.part(self.listed_type(vector)?, None)?),
            Shuffle { first, mask, .. } => {
                let TypeKind::Vector { length, .. } = *module.kind(self.listed_type(mask)?) else { return None };
                let wanted = TypeKind::Vector { element: module.part(self.listed_type(first)?, None)?, length };
                ValueType::Listed(Type(module.types.iter().position(|kind| *kind == wanted)? as u32))
            }
            ElementAddress { pointee, base, ref indices, .. } => {
                let part =
                    indices.iter().skip(1).try_fold(pointee, |ty, &index| module.part(ty, self.integer(index)))?;
                ValueType::Pointer(part, self.pointee(base)?.1)
            }
        }))
    }
}
