//! Raises one function: its control flow, and the values that go between its blocks.
//!
//! A phi, or a value that is used after its loop, lives in a variable until the optimiser promotes it again.

use hlslc_bitcode::{Instruction, Node, Operation, ParsedFunction, ParsedModule, ValueId};
use hlslc_interface::{BranchHint, LoopHint};
use hlslc_ir::{Builder, Linkage, Op, Pool, Type, Value};
use rustc_hash::FxHashMap;

use super::flow::{Flow, successors};
use super::{DAMAGED, Linked, Linker, Pending, Sound};

pub struct Body<'a, 'l> {
    pub linker: &'a mut Linker<'l>,
    pub out: Builder<'a>,
    pub library: usize,
    pub code: &'l ParsedModule,
    pub source: &'a ParsedFunction<'l>,
    pub entry: Option<usize>,
    /// The position of the instruction that gives each result, and its block.
    definitions: FxHashMap<ValueId, (usize, usize)>,
    pub values: FxHashMap<ValueId, Value>,
    /// Where the values are that outlive their loops.
    variables: FxHashMap<ValueId, Value>,
    /// Where the edges into a block leave each of its phis' values.
    phis: FxHashMap<ValueId, Value>,
    /// The type of the resource behind a value, where it is known.
    pub resource_types: FxHashMap<ValueId, Type>,
}

enum Step {
    Block(usize),
    Edge(usize, usize),
    Marker(Op, Vec<Value>),
}

struct Walk<'a> {
    flow: Flow,
    blocks: Vec<&'a [Instruction]>,
    /// The position of each block's first instruction.
    starts: Vec<usize>,
    /// The construct to leave to reach a follower, and to repeat a loop.
    exits: FxHashMap<usize, Value>,
    repeats: FxHashMap<usize, Value>,
    work: Vec<Step>,
}

pub fn raise(
    linker: &mut Linker,
    pool: &mut Pool,
    Pending { origin: (library, symbol), id, entry }: Pending,
) -> Linked<()> {
    let code = &linker.libraries[library].code;
    let source = &code.function(symbol).sound()?;
    let blocks: Vec<_> = source.blocks().collect();
    let starts = blocks.iter().scan(0, |next, block| Some(std::mem::replace(next, *next + block.len()))).collect();
    let (exits, repeats, definitions, values, variables, phis, resource_types) = Default::default();
    let mut walk = Walk { flow: Flow::new(&blocks)?, blocks, starts, exits, repeats, work: vec![Step::Block(0)] };
    let out = Builder::new(pool, linker.functions[id.index()].without_body());
    let mut body =
        Body { linker, out, library, code, source, entry, definitions, values, variables, phis, resource_types };
    body.start(&walk)?;
    while let Some(step) = walk.work.pop() {
        match step {
            Step::Block(block) => body.block(&mut walk, block)?,
            Step::Edge(from, to) => body.edge(&mut walk, from, to)?,
            Step::Marker(op, args) => _ = body.out.emit_void(op, &args),
        }
    }
    body.linker.functions[id.index()] = body.out.function;
    Ok(())
}

impl<'a, 'l> Body<'a, 'l> {
    fn start(&mut self, walk: &Walk) -> Linked<()> {
        let parameters = (0..).zip(self.out.function.parameters.clone());
        let mut given: Vec<_> = parameters.map(|(index, ty)| self.out.emit(Op::Parameter(index), ty, &[])).collect();
        let point = self.entry.map(|entry| &self.linker.entries[entry]);
        let payloads: Vec<_> =
            point.into_iter().flat_map(|it| it.payload.into_iter().chain(it.hit_attributes)).collect();
        given.extend(payloads.into_iter().map(|id| self.address_of(id)));
        self.values.extend(self.source.parameters().map(|parameter| parameter.0).zip(given));
        if let Some(setup) = self.linker.setup.filter(|_| self.out.function.linkage != Linkage::Internal) {
            self.out.emit_void(Op::Call(setup), &[]);
        }
        let all = || {
            let blocks = walk.blocks.iter().enumerate().filter(|block| walk.flow.blocks[block.0].rank.is_some());
            blocks.flat_map(|(block, code)| (walk.starts[block]..).zip(*code).map(move |it| (block, it)))
        };
        self.definitions = all().filter_map(|(block, (at, it))| Some((it.result?, (at, block)))).collect();
        for (block, (_, instruction)) in all() {
            self.reserve_memory(&walk.flow, block, instruction)?;
        }
        Ok(())
    }

    fn reserve_memory(&mut self, flow: &Flow, block: usize, instruction: &Instruction) -> Linked<()> {
        let (mut uses, result) = (Vec::new(), instruction.result.unwrap_or_default());
        match instruction.operation {
            Operation::Alloca { ty, .. } => {
                let ty = self.linker.memory_type(self.out.pool, self.library, ty)?;
                self.values.insert(result, self.out.variable(ty));
            }
            Operation::Phi { ref incoming, .. } => {
                uses.extend(incoming.iter().filter(|edge| edge.1 < flow.blocks.len()));
                self.phis.insert(result, self.out.variable(Type::VOID));
            }
            // A pointer is worked out again wherever it is used, which may be outside every loop.
            ref operation if self.is_address(instruction) => operation.for_each_operand(|id| uses.push((id, 0))),
            ref operation => operation.for_each_operand(|id| uses.push((id, block))),
        }
        for (id, user) in uses {
            if self.source.pointee(id).is_none()
                && self.definitions.get(&id).is_some_and(|&(_, home)| flow.loop_left(home, user).is_some())
            {
                self.variables.entry(id).or_insert_with(|| self.out.variable(Type::VOID));
            }
        }
        Ok(())
    }

    fn is_address(&self, instruction: &Instruction) -> bool {
        instruction.result.is_some_and(|id| self.source.pointee(id).is_some())
    }

    /// The instruction that gives a value, and its position.
    pub fn definition(&self, id: ValueId) -> Option<(usize, &'a Operation)> {
        self.definitions.get(&id).map(|&(at, _)| (at, &self.source.instructions[at].operation))
    }

    pub fn value(&mut self, id: ValueId) -> Linked<Value> {
        match (self.variables.get(&id), self.values.get(&id)) {
            (Some(&variable), _) => Ok(self.out.load(variable)),
            (_, Some(&value)) => Ok(value),
            _ => self.constant(id),
        }
    }

    /// Gives a variable that was made at the function's start its type, which is known only now.
    fn store_in(&mut self, variable: Value, value: Value) {
        let ty = self.out.pool.types.pointer(hlslc_ir::Space::Function, self.out.type_of(value));
        self.out.function.insts[variable.index()].ty = ty;
        self.out.store(variable, value);
    }

    fn block(&mut self, walk: &mut Walk, block: usize) -> Linked<()> {
        let code = walk.blocks[block];
        if walk.flow.blocks[block].is_header {
            let followers = walk.flow.blocks[block].after_loop.clone();
            let construct = self.open(walk, &followers, Op::Loop(self.loop_hint(walk, block)), &[]);
            walk.repeats.insert(block, self.out.emit_void(Op::Block, &[]));
            walk.work.extend([Step::Marker(Op::Repeat, vec![construct]), Step::Marker(Op::End, Vec::new())]);
        }
        let (last, rest) = code.split_last().sound()?;
        for (at, instruction) in (walk.starts[block]..).zip(rest) {
            self.instruction(at, instruction)?;
        }
        self.terminator(walk, block, &last.operation)
    }

    fn instruction(&mut self, at: usize, instruction: &Instruction) -> Linked<()> {
        if self.is_address(instruction) {
            return Ok(());
        }
        let id = instruction.result.unwrap_or(ValueId::MAX);
        let value = match instruction.operation {
            Operation::Phi { .. } => self.out.load(*self.phis.get(&id).sound()?),
            Operation::Call { result, callee, ref arguments } => self.call(at, id, result, callee, arguments)?,
            Operation::Load { ty, pointer, .. } => self.load(id, ty, pointer)?,
            Operation::Store { .. } | Operation::Atomic { .. } | Operation::CompareExchange { .. } => {
                self.write(&instruction.operation)?
            }
            ref operation => self.arithmetic(operation)?,
        };
        self.out.precise = false;
        match self.variables.get(&id) {
            Some(&variable) => self.store_in(variable, value),
            None => _ = self.values.insert(id, value),
        }
        Ok(())
    }

    /// Opens a construct, inside a block for each of its followers but the first.
    fn open(&mut self, walk: &mut Walk, followers: &[usize], op: Op, args: &[Value]) -> Value {
        for &follower in followers.iter().skip(1).rev() {
            walk.exits.insert(follower, self.out.emit_void(Op::Block, &[]));
            walk.work.extend([Step::Block(follower), Step::Marker(Op::End, Vec::new())]);
        }
        let construct = self.out.emit_void(op, args);
        walk.exits.extend(followers.first().map(|&first| (first, construct)));
        walk.work
            .push(followers.first().map_or(Step::Marker(Op::Unreachable, Vec::new()), |&first| Step::Block(first)));
        walk.work.push(Step::Marker(Op::End, Vec::new()));
        construct
    }

    fn hint(&self, walk: &Walk, block: usize, kind: &str) -> Node<'l> {
        self.source.attachment(walk.starts[block] + walk.blocks[block].len() - 1, kind)
    }

    fn loop_hint(&self, walk: &Walk, header: usize) -> LoopHint {
        let mut hints = walk.flow.latches(header).flat_map(|latch| self.hint(walk, latch, "llvm.loop").operands());
        if hints.any(|hint| hint.at(0).text() == Some("llvm.loop.unroll.disable")) {
            LoopHint::Keep
        } else {
            LoopHint::None
        }
    }

    fn terminator(&mut self, walk: &mut Walk, block: usize, operation: &Operation) -> Linked<()> {
        let (followers, targets) = (walk.flow.blocks[block].after_branch.clone(), successors(walk.blocks[block]));
        let hint = match self.hint(walk, block, "dx.controlflow.hints").at(2).word() {
            Some(1) => BranchHint::Branch,
            Some(2) => BranchHint::Flatten,
            _ => BranchHint::None,
        };
        match *operation {
            _ if targets.len() == 1 => walk.work.push(Step::Edge(block, targets[0])),
            Operation::Branch { condition, if_true, if_false } => {
                let condition = self.value(condition)?;
                self.open(walk, &followers, Op::If(hint), &[condition]);
                walk.work.extend([
                    Step::Edge(block, if_false),
                    Step::Marker(Op::Else, Vec::new()),
                    Step::Edge(block, if_true),
                ]);
            }
            Operation::Switch { selector, default, ref cases } => {
                let (selector, mut labels) = (self.value(selector)?, FxHashMap::<_, Vec<_>>::default());
                for &(label, target) in cases.iter().filter(|case| case.1 != default) {
                    labels.entry(target).or_default().push(self.value(label)?);
                }
                self.open(walk, &followers, Op::Switch(hint), &[selector]);
                for &target in targets.iter().rev() {
                    let case = Step::Marker(
                        Op::Case { default: target == default },
                        labels.remove(&target).unwrap_or_default(),
                    );
                    walk.work.extend([Step::Edge(block, target), case]);
                }
            }
            Operation::Return(result) => {
                let result = result.map(|id| self.value(id)).transpose()?;
                self.out.emit_void(Op::Return, result.as_slice());
            }
            Operation::Unreachable => _ = self.out.emit_void(Op::Unreachable, &[]),
            _ => return Err(DAMAGED.into()),
        }
        Ok(())
    }

    fn edge(&mut self, walk: &mut Walk, from: usize, to: usize) -> Linked<()> {
        for instruction in walk.blocks[to] {
            let Operation::Phi { incoming, .. } = &instruction.operation else { break };
            if self.is_address(instruction) {
                return Err("it chooses between pointers, which cannot be linked".into());
            }
            let (value, _) = *incoming.iter().find(|edge| edge.1 == from).sound()?;
            let (variable, value) = (*self.phis.get(&instruction.result.sound()?).sound()?, self.value(value)?);
            self.store_in(variable, value);
        }
        match walk.flow.goes_back(from, to) {
            true => self.out.exit(*walk.repeats.get(&to).sound()?, &[]),
            false if walk.flow.blocks[to].is_follower => self.out.exit(*walk.exits.get(&to).sound()?, &[]),
            false => walk.work.push(Step::Block(to)),
        }
        Ok(())
    }
}
