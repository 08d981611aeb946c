//! A function's instructions, kept as records whose values and blocks are not yet numbered.
//!
//! Blocks must be started in an order where every value is defined before any use other than a phi's.

use smallvec::SmallVec;

use crate::codes::instruction::*;
use crate::module::Interner;
use crate::{AtomicOp, BinaryOp, CastOp, Location, Metadata, MetadataKind, Module, Predicate, Type, TypeKind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phi(u32);

#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Literal(u32),
    /// Written as a distance back from the instruction.
    Relative(Value),
    Absolute(Value),
    Target(Block),
    Metadata(Metadata),
    /// A position in [`Body::described`].
    LocalMetadata(u32),
}

use Operand::{Absolute, Literal, Relative, Target};

#[derive(Clone)]
pub(crate) struct Instruction {
    pub code: u32,
    pub has_result: bool,
    pub operands_end: u32,
}

pub(crate) const EXPLICIT_CALL_TYPE: u32 = 1 << 15;
const FAST_MATH: u32 = 0x1f;
const SEQUENTIALLY_CONSISTENT: u32 = 6;
const ACROSS_THREADS: u32 = 1;
const NOT_VOLATILE: u32 = 0;

pub(crate) fn alignment_code(bytes: u32) -> u32 {
    bytes.checked_ilog2().map_or(0, |log| log + 1)
}

#[derive(Clone)]
pub struct Body {
    pub(crate) parameters: u32,
    pub(crate) local_types: Vec<Type>,
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) operands: Vec<Operand>,
    /// The incoming edges of each phi, in the order of the phis.
    pub(crate) incoming: Vec<SmallVec<[(Value, Block); 2]>>,
    /// Where each block lies in the function, once it is started.
    pub(crate) block_positions: Vec<u32>,
    pub(crate) started_blocks: u32,
    current: Block,
    pub(crate) attachments: Vec<(u32, MetadataKind, Metadata)>,
    /// The first instruction of each run that has one location, or none.
    pub(crate) locations: Vec<(u32, Option<Location>)>,
    /// The locals that metadata refers to.
    pub(crate) described: Interner<u32>,
}

impl Body {
    /// Starts in the entry block. The parameters are the first locals.
    pub fn new(parameters: &[Type]) -> Body {
        Body {
            parameters: parameters.len() as u32,
            local_types: parameters.to_vec(),
            instructions: Vec::new(),
            operands: Vec::new(),
            incoming: Vec::new(),
            block_positions: vec![0],
            started_blocks: 1,
            current: Block(0),
            attachments: Vec::new(),
            locations: Vec::new(),
            described: Interner::default(),
        }
    }

    /// Makes room for about this many more instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.instructions.reserve(instructions);
        self.local_types.reserve(instructions);
        self.operands.reserve(5 * instructions);
    }

    #[inline]
    pub fn type_of(&self, module: &Module, value: Value) -> Type {
        match value {
            Value::Local(index) => self.local_types[index as usize],
            _ => module.type_of(value),
        }
    }

    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    /// Gives `visit` the type of every result and operand. It leaves out the instructions that take vectors apart or put
    /// them together, and calls of functions for which `counts_call` is false.
    pub fn visit_types(&self, module: &Module, counts_call: impl Fn(Value) -> bool, mut visit: impl FnMut(Type)) {
        let (mut start, mut results) = (0, self.local_types[self.parameters as usize..].iter());
        for instruction in &self.instructions {
            let operands = &self.operands[std::mem::replace(&mut start, instruction.operands_end as usize)..start];
            let mut values = operands.iter().filter_map(|operand| match *operand {
                Relative(value) => Some(value),
                _ => None,
            });
            let result = instruction.has_result.then(|| results.next()).flatten();
            let counts = match instruction.code {
                CALL => values.next().is_some_and(&counts_call),
                code => code != EXTRACT_ELEMENT && code != INSERT_ELEMENT,
            };
            if counts {
                values.for_each(|value| visit(self.type_of(module, value)));
                result.copied().into_iter().for_each(&mut visit);
            }
        }
    }

    pub fn new_block(&mut self) -> Block {
        self.block_positions.push(u32::MAX);
        Block(self.block_positions.len() as u32 - 1)
    }

    /// The block before it must have ended in a terminator.
    pub fn start_block(&mut self, block: Block) {
        self.block_positions[block.0 as usize] = self.started_blocks;
        self.started_blocks += 1;
        self.current = block;
    }

    pub fn current_block(&self) -> Block {
        self.current
    }

    #[inline]
    pub(crate) fn push(&mut self, code: u32, result: Type, operands: impl IntoIterator<Item = Operand>) -> Value {
        self.operands.extend(operands);
        let has_result = result != Type::VOID;
        self.instructions.push(Instruction { code, has_result, operands_end: self.operands.len() as u32 });
        let value = Value::Local(self.local_types.len() as u32);
        if has_result {
            self.local_types.push(result);
        }
        value
    }

    /// Attaches metadata to the latest instruction.
    pub fn attach(&mut self, kind: MetadataKind, node: Metadata) {
        self.attachments.push((self.instructions.len() as u32 - 1, kind, node));
    }

    #[inline]
    fn push_pair(&mut self, code: u32, ty: Type, [left, right]: [Value; 2], op: u32, fast: bool) -> Value {
        match fast {
            true => self.push(code, ty, [Relative(left), Relative(right), Literal(op), Literal(FAST_MATH)]),
            false => self.push(code, ty, [Relative(left), Relative(right), Literal(op)]),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value, fast: bool) -> Value {
        self.push_pair(BINARY, ty, [left, right], op as u32, fast)
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value, fast: bool) -> Value {
        self.compare_as(Type::I1, predicate, [left, right], fast)
    }

    /// The result is `i1`, or a vector of them.
    pub fn compare_as(&mut self, ty: Type, predicate: Predicate, [left, right]: [Value; 2], fast: bool) -> Value {
        self.push_pair(COMPARE, ty, [left, right], predicate as u32, fast)
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        self.push(CAST, to, [Relative(value), Literal(to.0), Literal(op as u32)])
    }

    pub fn select(&mut self, ty: Type, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(SELECT, ty, [Relative(if_true), Relative(if_false), Relative(condition)])
    }

    pub fn extract_value(&mut self, ty: Type, aggregate: Value, index: u32) -> Value {
        self.push(EXTRACT_VALUE, ty, [Relative(aggregate), Literal(index)])
    }

    pub fn extract_element(&mut self, ty: Type, vector: Value, index: Value) -> Value {
        self.push(EXTRACT_ELEMENT, ty, [Relative(vector), Relative(index)])
    }

    pub fn insert_element(&mut self, ty: Type, vector: Value, element: Value, index: Value) -> Value {
        self.push(INSERT_ELEMENT, ty, [Relative(vector), Relative(element), Relative(index)])
    }

    pub fn alloca(&mut self, module: &mut Module, ty: Type, alignment: u32) -> Value {
        const EXPLICIT_TYPE: u32 = 1 << 6;
        let count = module.scalar(Type::I32, 1);
        let flags = alignment_code(alignment) | EXPLICIT_TYPE;
        self.push(
            ALLOCA,
            module.pointer_type(ty, 0),
            [Literal(ty.0), Literal(Type::I32.0), Absolute(count), Literal(flags)],
        )
    }

    /// `getelementptr`. The first operand is the pointer and the rest are indices.
    pub fn element_address(&mut self, module: &Module, result: Type, in_bounds: bool, operands: &[Value]) -> Value {
        let source = module.pointee(self.type_of(module, operands[0]));
        let head = [Literal(in_bounds.into()), Literal(source.0)];
        self.push(ELEMENT_ADDRESS, result, head.into_iter().chain(operands.iter().copied().map(Relative)))
    }

    pub fn load(&mut self, ty: Type, pointer: Value, alignment: u32) -> Value {
        self.push(
            LOAD,
            ty,
            [Relative(pointer), Literal(ty.0), Literal(alignment_code(alignment)), Literal(NOT_VOLATILE)],
        )
    }

    pub fn store(&mut self, pointer: Value, value: Value, alignment: u32) {
        let operands = [Relative(pointer), Relative(value), Literal(alignment_code(alignment)), Literal(NOT_VOLATILE)];
        self.push(STORE, Type::VOID, operands);
    }

    pub fn atomic(&mut self, op: AtomicOp, ty: Type, pointer: Value, value: Value) -> Value {
        let tail = [op as u32, NOT_VOLATILE, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS].map(Literal);
        self.push(ATOMIC, ty, [Relative(pointer), Relative(value)].into_iter().chain(tail))
    }

    /// Yields the value found and whether it was replaced, as a struct.
    pub fn compare_exchange(&mut self, module: &mut Module, pointer: Value, expected: Value, new: Value) -> Value {
        const STRONG: u32 = 0;
        let ty = module.struct_type(None, &[self.type_of(module, new), Type::I1]);
        let tail = [NOT_VOLATILE, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS, SEQUENTIALLY_CONSISTENT, STRONG];
        self.push(COMPARE_EXCHANGE, ty, [pointer, expected, new].map(Relative).into_iter().chain(tail.map(Literal)))
    }

    pub fn can_call(&self, module: &Module, function: Value, arguments: &[Value]) -> bool {
        let given = arguments.iter().map(|&argument| self.type_of(module, argument));
        matches!(module.kind(module.pointee(module.type_of(function))), TypeKind::Function { parameters, .. } if given.eq(parameters.iter().copied()))
    }

    /// The result means nothing where the function returns `void`.
    pub fn call(&mut self, module: &Module, function: Value, arguments: &[Value]) -> Value {
        let signature = module.pointee(module.type_of(function));
        let TypeKind::Function { result, .. } = module.kind(signature) else { panic!("only a function can be called") };
        debug_assert!(self.can_call(module, function, arguments), "the arguments do not match the parameters");
        self.operands.extend([Literal(0), Literal(EXPLICIT_CALL_TYPE), Literal(signature.0), Relative(function)]);
        self.push(CALL, *result, arguments.iter().copied().map(Relative))
    }

    pub fn phi(&mut self, ty: Type) -> (Value, Phi) {
        self.incoming.push(SmallVec::new());
        (self.push(PHI, ty, [Literal(ty.0)]), Phi(self.incoming.len() as u32 - 1))
    }

    pub fn add_incoming(&mut self, phi: Phi, value: Value, from: Block) {
        self.incoming[phi.0 as usize].push((value, from));
    }

    pub fn jump(&mut self, target: Block) {
        self.push(BRANCH, Type::VOID, [Target(target)]);
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.push(BRANCH, Type::VOID, [Target(if_true), Target(if_false), Relative(condition)]);
    }

    pub fn switch(&mut self, ty: Type, selector: Value, default: Block, cases: &[(Value, Block)]) {
        let cases = cases.iter().flat_map(|&(label, block)| [Absolute(label), Target(block)]);
        self.push(SWITCH, Type::VOID, [Literal(ty.0), Relative(selector), Target(default)].into_iter().chain(cases));
    }

    pub fn return_value(&mut self, value: Option<Value>) {
        self.push(RETURN, Type::VOID, value.map(Relative));
    }

    pub fn unreachable(&mut self) {
        self.push(UNREACHABLE, Type::VOID, []);
    }
}
