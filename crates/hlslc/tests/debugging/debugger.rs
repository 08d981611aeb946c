//! Runs the debug module of a compute shader that works on `int`s, and notes what a debugger would show on the way.

use std::collections::{BTreeMap, HashMap};

use hlslc_bitcode::{
    BinaryOp, CastOp, Description, Intrinsic, Location, Metadata, Operation, ParsedFunction, ParsedModule, Predicate,
    Symbol, TypeKind, ValueId,
};

const WORD_BITS: u64 = 32;
const MOST_STEPS: usize = 1_000_000;

/// The state just before an instruction runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub file: String,
    pub line: u32,
    /// Each function and the line that it is on, from the innermost.
    pub stack: Vec<(String, u32)>,
    /// The words that are known of the variables in scope, by name and position.
    pub words: BTreeMap<(String, u64), i32>,
    /// What the instruction writes to a buffer, if it does.
    pub stored: Option<i32>,
}

impl Stop {
    pub fn value(&self, name: &str) -> Option<i32> {
        self.word(name, 0)
    }

    pub fn word(&self, name: &str, position: u64) -> Option<i32> {
        self.words.get(&(name.into(), position)).copied()
    }
}

enum Home {
    Value(Option<i32>),
    Address(usize),
}

/// One word of a variable, in one inlined call.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    name: &'a str,
    line: u32,
    scope: Metadata,
    inlined_at: Metadata,
    position: u64,
}

struct Machine<'a> {
    module: &'a ParsedModule,
    function: &'a ParsedFunction<'a>,
    thread: [i32; 3],
    /// A pointer is a position in `memory`.
    values: HashMap<ValueId, i32>,
    memory: Vec<Option<i32>>,
    homes: HashMap<Key<'a>, Home>,
}

/// A stop for each instruction with a location that the thread runs.
pub fn run(module: &ParsedModule, thread: [i32; 3]) -> Vec<Stop> {
    let function = module.symbols().find_map(|(id, _)| module.function(id)).unwrap();
    let (locations, mut stops) = (function.locations(), Vec::new());
    let ends = function.instructions.iter().enumerate().filter(|(_, it)| it.operation.ends_block());
    let starts: Vec<_> = [0].into_iter().chain(ends.map(|(index, _)| index + 1)).collect();
    let (values, memory, homes) = Default::default();
    let mut machine = Machine { module, function: &function, thread, values, memory, homes };
    let (mut block, mut at) = (0, 0);
    for _ in 0..MOST_STEPS {
        let instruction = &function.instructions[at];
        match (function.description(at), locations[at]) {
            (Some(description), location) => machine.describe(description, location.unwrap()),
            (None, location) => {
                stops.extend(location.map(|location| machine.stop(location, &instruction.operation)));
                let result = machine.compute(&instruction.operation);
                machine.values.extend(instruction.result.zip(result));
            }
        }
        let next = match instruction.operation {
            Operation::Return(_) => return stops,
            Operation::Jump(next) => next,
            Operation::Branch { condition, if_true, if_false } => {
                [if_false, if_true][machine.number(condition) as usize & 1]
            }
            Operation::Switch { selector, default, ref cases } => {
                cases.iter().find(|case| machine.number(case.0) == machine.number(selector)).map_or(default, |it| it.1)
            }
            _ => {
                at += 1;
                continue;
            }
        };
        machine.enter(starts[next], block);
        (block, at) = (next, starts[next]);
    }
    panic!("the shader does not end")
}

impl<'a> Machine<'a> {
    fn known(&self, id: ValueId) -> Option<i32> {
        self.values.get(&id).copied().or(self.function.integer(id).map(|number| number as i32))
    }

    fn number(&self, id: ValueId) -> i32 {
        self.known(id).unwrap_or(0)
    }

    /// Gives a block's phis their values, all at once.
    fn enter(&mut self, start: usize, from: usize) {
        let phis = self.function.instructions[start..].iter().map_while(|it| match &it.operation {
            Operation::Phi { incoming, .. } => {
                Some((it.result?, self.number(incoming.iter().find(|edge| edge.1 == from)?.0)))
            }
            _ => None,
        });
        self.values.extend(phis.collect::<Vec<_>>());
    }

    fn length(&self, ty: hlslc_bitcode::Type) -> usize {
        if let TypeKind::Array { length, .. } = self.module.kind(ty) { *length as usize } else { 1 }
    }

    fn describe(&mut self, description: Description<'a>, location: Location) {
        let Description { intrinsic, value, variable, piece, layout } = description;
        let (name, line, scope, inlined_at) = (variable.name, variable.line, variable.scope, location.inlined_at);
        let key = |bits: u64| Key { name, line, scope, inlined_at, position: bits / WORD_BITS };
        let first = piece.map_or(0, |(offset, _)| offset);
        if intrinsic == Intrinsic::Value {
            self.homes.insert(key(first), Home::Value(self.known(value)));
            return;
        }
        let length = self.length(self.function.pointee(value).unwrap().0);
        let dimensions = layout.get(1..).map_or(vec![WORD_BITS as u32, length as u32], <[u32]>::to_vec);
        for element in 0..length {
            let step = |(bits, rest): (u64, u32), it: &[u32]| (bits + u64::from(rest % it[1] * it[0]), rest / it[1]);
            let bits = dimensions.chunks(2).fold((first, element as u32), step).0;
            self.homes.insert(key(bits), Home::Address(self.number(value) as usize + element));
        }
    }

    fn stop(&self, location: Location, operation: &Operation) -> Stop {
        let mut words = BTreeMap::new();
        // An inner variable hides an outer one, once its declaration has been reached.
        for scope in self.module.scopes(location.scope).collect::<Vec<_>>().into_iter().rev() {
            let is_visible =
                |key: &Key| key.scope == scope && key.inlined_at == location.inlined_at && key.line <= location.line;
            for (key, home) in self.homes.iter().filter(|(key, _)| is_visible(key)) {
                let word = (key.name.to_owned(), key.position);
                words.remove(&word);
                let value = match *home {
                    Home::Value(value) => value,
                    Home::Address(address) => self.memory[address],
                };
                words.extend(value.map(|value| (word, value)));
            }
        }
        let frames = std::iter::successors(Some(location), |&inner| self.module.caller(inner));
        let stored = match operation {
            Operation::Call { callee, arguments, .. } if self.module.name(*callee) == Some("dx.op.bufferStore.i32") => {
                Some(self.number(arguments[4]))
            }
            _ => None,
        };
        Stop {
            file: self.module.file_name(location.scope).unwrap().into(),
            line: location.line,
            stack: frames.map(|it| (self.module.function_name(it.scope).unwrap().into(), it.line)).collect(),
            words,
            stored,
        }
    }

    fn compute(&mut self, operation: &Operation) -> Option<i32> {
        Some(match *operation {
            Operation::Binary { op, left, right, .. } => binary(op, self.number(left), self.number(right)),
            Operation::Compare { predicate, left, right, .. } => {
                // `true` is -1 as a constant, so it is here too.
                -i32::from(compare(predicate, self.number(left), self.number(right)))
            }
            Operation::Cast { op: CastOp::ZeroExtend, value, .. } => self.number(value) & 1,
            Operation::Cast { op: CastOp::SignExtend, value, .. } => self.number(value),
            Operation::Select { condition, if_true, if_false } => {
                self.number(if self.number(condition) != 0 { if_true } else { if_false })
            }
            Operation::Alloca { ty, .. } => {
                let address = self.memory.len();
                self.memory.resize(address + self.length(ty), None);
                address as i32
            }
            Operation::ElementAddress { base, ref indices, .. } => self.number(base) + self.number(indices[1]),
            Operation::Load { pointer, .. } if matches!(self.function.symbol(pointer), Some(Symbol::Constant(..))) => 0,
            Operation::Load { pointer, .. } => self.memory[self.number(pointer) as usize].unwrap_or(0),
            Operation::Store { pointer, value, .. } => {
                let address = self.number(pointer) as usize;
                self.memory[address] = self.known(value);
                return None;
            }
            Operation::Call { callee, ref arguments, .. } => match self.module.name(callee).unwrap() {
                "dx.op.threadId.i32" => self.thread[self.number(arguments[1]) as usize],
                "dx.op.createHandle" | "dx.op.bufferStore.i32" => return None,
                name => panic!("the test's debugger cannot run {name}"),
            },
            Operation::Phi { .. } => return None,
            _ if operation.ends_block() => return None,
            _ => panic!("the test's debugger cannot run {operation:?}"),
        })
    }
}

fn binary(op: BinaryOp, left: i32, right: i32) -> i32 {
    match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
        BinaryOp::LogicalShiftRight => (left as u32).wrapping_shr(right as u32) as i32,
        BinaryOp::ArithmeticShiftRight => left.wrapping_shr(right as u32),
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        _ => panic!("the test's debugger cannot divide"),
    }
}

fn compare(predicate: Predicate, left: i32, right: i32) -> bool {
    let (signed, unsigned) = (left.cmp(&right), (left as u32).cmp(&(right as u32)));
    match predicate {
        Predicate::Equal => signed.is_eq(),
        Predicate::NotEqual => signed.is_ne(),
        Predicate::SignedLess => signed.is_lt(),
        Predicate::SignedLessEqual => signed.is_le(),
        Predicate::SignedGreater => signed.is_gt(),
        Predicate::SignedGreaterEqual => signed.is_ge(),
        Predicate::UnsignedLess => unsigned.is_lt(),
        Predicate::UnsignedLessEqual => unsigned.is_le(),
        Predicate::UnsignedGreater => unsigned.is_gt(),
        Predicate::UnsignedGreaterEqual => unsigned.is_ge(),
        _ => panic!("the test's debugger cannot compare floats"),
    }
}
