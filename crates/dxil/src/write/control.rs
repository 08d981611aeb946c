//! Turns structured control flow into basic blocks, with no more of them than it needs.

use hlslc_bitcode as llvm;
use hlslc_bitcode::{Block, Metadata, Predicate};
use hlslc_interface::{BranchHint, LoopHint};
use hlslc_ir::{Effect, Function, Op, Type, Value};
use smallvec::SmallVec;

use super::function::{Emitted, FunctionWriter};
use super::types::scalar_type;

/// Following each exit of a deep nest to the outermost end would take quadratic time.
const MOST_ENDS_PASSED: usize = 64;

type Values = SmallVec<[llvm::Value; 4]>;

struct Edge {
    from: Block,
    values: Values,
}

/// A construct that is being written.
struct Open {
    construct: Value,
    end: Value,
    /// The block after it, once something jumps there.
    merge: Option<Block>,
    exits: Vec<Edge>,
    /// The terminator of its last region that has a block. An exit there needs no jump if it is the only one.
    last_terminator: Value,
    /// The values of such an exit.
    carried: Option<Values>,
    /// The blocks of the regions still to come, last first. `None` is a region that a branch has already bypassed.
    regions: Vec<Option<Block>>,
    /// The block that branches into it or, for a loop, its header.
    head: Block,
    fallthrough: Option<Edge>,
    loop_phis: Vec<llvm::Phi>,
    is_left: bool,
}

pub struct Flow {
    brackets: Vec<u32>,
    open: Vec<Open>,
    is_reachable: bool,
    /// Jumps are only shortened where no operation can tell which lanes took them together.
    may_shorten_jumps: bool,
}

impl Flow {
    pub fn new(function: &Function) -> Flow {
        Flow {
            brackets: function.brackets(),
            open: Vec::new(),
            is_reachable: true,
            may_shorten_jumps: function.insts.iter().all(|inst| inst.op.effect() != Effect::Convergent),
        }
    }

    /// The `Else`, `Case` or `End` after the region that `marker` starts.
    fn next_marker(&self, marker: Value) -> Value {
        Value::at(self.brackets[marker.index()] as usize)
    }

    fn top(&mut self) -> &mut Open {
        self.open.last_mut().expect("a construct is open")
    }
}

fn after(value: Value) -> Value {
    Value::at(value.index() + 1)
}

fn before(value: Value) -> Value {
    Value::at(value.index() - 1)
}

impl FunctionWriter<'_, '_> {
    fn op(&self, value: Value) -> Op {
        self.function.inst(value).op
    }

    fn is_loop(&self, construct: Value) -> bool {
        matches!(self.op(construct), Op::Loop(_))
    }

    fn end_of(&self, construct: Value) -> Value {
        let mut marker = self.flow.next_marker(construct);
        while self.op(marker) != Op::End {
            marker = self.flow.next_marker(marker);
        }
        marker
    }

    pub fn write_regions(&mut self) {
        let (mut value, has_records) = (Value::at(0), self.writer.debug.is_some() || self.has_steps());
        while value.index() < self.function.insts.len() {
            let (op, args) = (self.op(value), self.function.args(value));
            if has_records && self.flow.is_reachable && !matches!(op, Op::Else | Op::Case { .. } | Op::End | Op::Phi) {
                self.write_records(value);
            }
            match op {
                Op::Else | Op::Case { .. } => self.start_region(value),
                Op::End => self.close(value),
                Op::Phi => {}
                _ if !self.flow.is_reachable && op.opens_construct() => value = self.end_of(value),
                _ if !self.flow.is_reachable => {}
                Op::Block => self.open(value),
                Op::If(hint) => self.open_if(value, hint, args[0]),
                Op::Loop(_) => self.open_loop(value),
                Op::Switch(hint) => self.open_switch(value, hint, args[0]),
                _ if op.is_terminator() => self.terminate(value, op, args),
                _ => self.instruction(value),
            }
            value = after(value);
        }
    }

    fn open(&mut self, construct: Value) {
        let end = self.end_of(construct);
        self.flow.open.push(Open {
            construct,
            end,
            merge: None,
            exits: Vec::new(),
            last_terminator: before(end),
            carried: None,
            regions: Vec::new(),
            head: self.body.current_block(),
            fallthrough: None,
            loop_phis: Vec::new(),
            is_left: false,
        });
    }

    fn phi_operands(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.operand_or_undefined(value)).collect()
    }

    fn depth_of(&self, construct: Value) -> usize {
        self.flow.open.binary_search_by_key(&construct, |open| open.construct).expect("an exit names an open construct")
    }

    /// Where an exit really leads: on through each construct that is followed by nothing but another exit.
    fn destination(&mut self, exit: Value) -> (usize, Values) {
        let args = self.function.args(exit);
        let (mut depth, mut values) = (self.depth_of(args[0]), self.phi_operands(&args[1..]));
        for _ in 0..MOST_ENDS_PASSED {
            if !self.flow.may_shorten_jumps || self.is_loop(self.flow.open[depth].construct) {
                break;
            }
            let first_phi = self.flow.open[depth].end.index() + 1;
            let next = Value::at(first_phi + values.len());
            let Some((Op::Exit, [target, passed @ ..])) = self.function.definition(next) else { break };
            if self.must_pass(next) {
                break;
            }
            self.skip_records(next);
            let is_phi = |value: Value| !value.is_constant() && value.index() >= first_phi;
            let substitute =
                |&it: &Value| if is_phi(it) { values[it.index() - first_phi] } else { self.operand_or_undefined(it) };
            values = passed.iter().map(substitute).collect();
            depth = self.depth_of(*target);
        }
        (depth, values)
    }

    /// Records a jump from the current block out of the construct at `depth`, and gives the block to jump to.
    fn add_exit(&mut self, depth: usize, values: Values) -> Block {
        self.flow.open[depth..].iter_mut().for_each(|open| open.is_left = true);
        let open = &mut self.flow.open[depth];
        open.exits.push(Edge { from: self.body.current_block(), values });
        *open.merge.get_or_insert_with(|| self.body.new_block())
    }

    fn attach_hint(&mut self, hint: BranchHint) {
        let code = match hint {
            BranchHint::None => return,
            BranchHint::Branch => 1,
            BranchHint::Flatten => 2,
        };
        const NAME: &str = "dx.controlflow.hints";
        let llvm = &mut self.writer.llvm;
        let operands = [llvm.metadata_string(NAME), llvm.metadata_scalar(llvm::Type::I32, code)];
        self.body.attach(llvm.metadata_kind(NAME), llvm.metadata_identity(&operands));
    }

    /// A region that only exits gets no block, unless that would make both edges the same.
    fn open_if(&mut self, construct: Value, hint: BranchHint, condition: Value) {
        self.open(construct);
        let (condition, otherwise) = (self.operand(condition), self.flow.next_marker(construct));
        let mut bypasses = [construct, otherwise].map(after).map(|it| {
            (self.op(it) == Op::Exit && !self.must_pass(it)).then(|| {
                self.skip_records(it);
                self.destination(it)
            })
        });

        if matches!(&bypasses, [Some(a), Some(b)] if a.0 == b.0) {
            bypasses[0] = None;
        }
        let has_block = [0, 1].map(|arm| bypasses[arm].is_none());
        let blocks = bypasses.map(|bypass| match bypass {
            Some((depth, values)) => self.add_exit(depth, values),
            None => self.body.new_block(),
        });
        self.body.branch(condition, blocks[0], blocks[1]);
        self.attach_hint(hint);
        let open = self.flow.top();
        open.regions = [1, 0].map(|arm| has_block[arm].then_some(blocks[arm])).into();
        if !has_block[1] {
            open.last_terminator = before(otherwise);
        }
        self.start_region(construct);
    }

    fn open_loop(&mut self, construct: Value) {
        let (entry, header) = (self.body.current_block(), self.body.new_block());
        self.body.jump(header);
        self.body.start_block(header);
        self.open(construct);
        for value in self.function.phis_after(construct) {
            let first = self.operand_or_undefined(self.function.args(value)[0]);
            let (result, phi) = self.body.phi(self.writer.value_type(self.type_of(value)));
            self.body.add_incoming(phi, first, entry);
            self.values[value.index()] = Emitted::One(result);
            self.flow.top().loop_phis.push(phi);
        }
    }

    fn open_switch(&mut self, construct: Value, hint: BranchHint, selector: Value) {
        self.open(construct);
        let (mut labels, mut regions, mut default) = (Vec::new(), Vec::new(), self.body.current_block());
        let mut case = after(construct);
        while let Op::Case { default: is_default } = self.op(case) {
            let block = self.body.new_block();
            if is_default {
                default = block;
            } else {
                labels.extend(self.function.args(case).iter().map(|&label| (self.writer.constant(label), block)));
            }
            regions.push(Some(block));
            case = self.flow.next_marker(case);
        }
        let (ty, selector) = (scalar_type(self.scalar_of(selector)), self.operand(selector));
        if let [(label, block)] = labels[..] {
            // Proton's converter can fail on a `switch` that jumps far, where it would take the same branch.
            let matches = self.body.compare(Predicate::Equal, selector, label, false);
            self.body.branch(matches, block, default);
        } else {
            self.body.switch(ty, selector, default, &labels);
        }
        self.attach_hint(hint);
        regions.reverse();
        self.flow.top().regions = regions;
    }

    fn start_region(&mut self, marker: Value) {
        let block = self.flow.top().regions.pop().flatten();
        self.flow.is_reachable = block.is_some();
        let Some(block) = block else { return };
        self.body.start_block(block);
        if let Op::Case { default } = self.op(marker) {
            // A phi has an entry for each edge, and each label is one.
            let on_entry: Vec<_> = self.function.phis_after(marker).map(|phi| self.function.args(phi)[0]).collect();
            let (values, from) = (self.phi_operands(&on_entry), self.flow.top().head);
            let labels = if default { 1 } else { self.function.args(marker).len() };
            let mut edges: Vec<_> = (0..labels).map(|_| Edge { from, values: values.clone() }).collect();
            edges.extend(self.flow.top().fallthrough.take());
            self.join(marker, &edges);
        }
    }

    /// Gives the phis after `marker` their values.
    fn join(&mut self, marker: Value, edges: &[Edge]) {
        for (index, value) in self.function.phis_after(marker).enumerate() {
            let ty = self.writer.value_type(self.type_of(value));
            let first = edges.first().map_or(self.writer.llvm.undefined(ty), |edge| edge.values[index]);
            let joined = if edges.iter().any(|edge| edge.values[index] != first) {
                let (result, phi) = self.body.phi(ty);
                edges.iter().for_each(|edge| self.body.add_incoming(phi, edge.values[index], edge.from));
                result
            } else if first == self.writer.llvm.undefined(ty) {
                self.writer.llvm.zero(ty)
            } else {
                first
            };
            self.values[value.index()] = Emitted::One(joined);
        }
    }

    fn close(&mut self, end: Value) {
        let Open { construct, merge, mut exits, carried, is_left, .. } =
            self.flow.open.pop().expect("a construct is open");
        if !is_left && self.is_loop(construct) {
            self.writer.diagnostics.error(self.function.inst(construct).span, "this loop never ends");
        }
        merge.into_iter().for_each(|block| self.body.start_block(block));
        exits.extend(carried.map(|values| Edge { from: self.body.current_block(), values }));
        self.flow.is_reachable = !exits.is_empty();
        if self.flow.is_reachable {
            self.join(end, &exits);
        }
    }

    fn terminate(&mut self, value: Value, op: Op, args: &[Value]) {
        self.flow.is_reachable = false;
        match op {
            Op::Exit => self.exit(value, args),
            Op::Repeat => self.repeat(args),
            Op::Fallthrough => {
                let edge = Edge { from: self.body.current_block(), values: self.phi_operands(&args[1..]) };
                let open = self.flow.top();
                open.fallthrough = Some(edge);
                open.regions.last().into_iter().flatten().for_each(|&next| self.body.jump(next));
            }
            _ => {
                self.flow.open.iter_mut().for_each(|open| open.is_left = true);
                let follows_exit = value.index() > 0
                    && crate::operation::Operation::of(self.op(before(value)))
                        .is_some_and(|it| it.describe().behaviour == crate::operation::Behaviour::Exits);
                if follows_exit {
                    return self.body.unreachable();
                }
                // DXIL allows `unreachable` nowhere else.
                let result = (self.function.result != Type::VOID).then(|| match args.first() {
                    Some(&result) => self.operand(result),
                    None => {
                        let ty = self.writer.value_type(self.function.result);
                        self.writer.llvm.zero(ty)
                    }
                });
                self.body.return_value(result);
            }
        }
    }

    fn repeat(&mut self, args: &[Value]) {
        let (values, from) = (self.phi_operands(&args[1..]), self.body.current_block());
        let open = self.flow.top();
        open.loop_phis.iter().zip(values).for_each(|(&phi, value)| self.body.add_incoming(phi, value, from));
        self.body.jump(open.head);
        if self.op(args[0]) == Op::Loop(LoopHint::Keep) {
            let llvm = &mut self.writer.llvm;
            let name = llvm.metadata_string("llvm.loop.unroll.disable");
            let hint: Metadata = llvm.metadata_node(&[name]);
            self.body.attach(llvm.metadata_kind("llvm.loop"), llvm.metadata_identity(&[hint]));
        }
    }

    fn exit(&mut self, value: Value, args: &[Value]) {
        let (named, top) = (self.depth_of(args[0]), self.flow.open.len() - 1);
        if named == top && self.flow.top().last_terminator == value && self.flow.top().exits.is_empty() {
            let values = self.phi_operands(&args[1..]);
            let open = self.flow.top();
            (open.carried, open.is_left) = (Some(values), true);
            return;
        }
        let (depth, values) = self.destination(value);
        let target = self.add_exit(depth, values);
        self.body.jump(target);
    }

    /// Writes [`OPAQUE_TRUE`](crate::target::OPAQUE_TRUE).
    pub fn break_condition(&mut self) -> llvm::Value {
        let (word, pointer) = (llvm::Type::I32, self.writer.zero_in_memory("dx.break.cond"));
        let zero = self.writer.llvm.zero(word);
        let loaded = self.body.load(word, pointer, 0);
        self.body.compare(Predicate::Equal, loaded, zero, false)
    }
}
