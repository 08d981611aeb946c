//! Which instructions, and which components of their results, some chosen instructions depend on.

use hlslc_ir::{Binary, Function, Op, Value};

use crate::shape::{Lists, is_per_component};

pub const ALL: u8 = 0xf;
const OUTERMOST: u32 = u32::MAX;

/// Dependence runs through operands, and through control: a construct matters if something in it does or a `Phi` after
/// it does, and then so does every jump that leaves it.
pub struct Liveness<'a> {
    function: &'a Function,
    /// For each instruction, a bit for each component that is needed. What is no vector has all or none.
    pub masks: Vec<u8>,
    /// The construct around each instruction. For a `Phi`, the marker that it follows; for an `End`, its construct.
    pub parents: Vec<u32>,
    pub endless_loops: Vec<Value>,
    /// The exits of each construct.
    exits: Lists,
    /// For a construct, its `End`.
    pub ends: Vec<u32>,
    /// One walk backward meets most instructions after all their users. It has yet to reach those before this one.
    unreached: usize,
    /// What has been needed since the walk passed it.
    pending: Vec<Value>,
}

impl<'a> Liveness<'a> {
    /// `is_root` says which instructions are needed for their own sake.
    pub fn new(function: &'a Function, mut is_root: impl FnMut(Value, Op) -> bool) -> Liveness<'a> {
        let count = function.insts.len();
        let mut liveness = Liveness {
            function,
            masks: vec![0; count],
            parents: vec![0; count],
            exits: Lists::new(count),
            endless_loops: Vec::new(),
            ends: vec![0; count],
            unreached: count,
            pending: Vec::new(),
        };
        let (mut construct, mut marker) = (OUTERMOST, 0);
        for (at, inst) in (0..).zip(&function.insts) {
            let (value, op) = (Value::at(at as usize), inst.op);
            liveness.parents[at as usize] = if matches!(op, Op::Phi) { marker } else { construct };
            match op {
                Op::Block | Op::If(_) | Op::Switch(_) | Op::Loop(_) => (construct, marker) = (at, at),
                Op::Case { .. } => marker = at,
                Op::End => {
                    liveness.ends[construct as usize] = at;
                    let closed = Value::at(construct as usize);
                    if matches!(function.inst(closed).op, Op::Loop(_)) && liveness.exits.of(closed).next().is_none() {
                        liveness.endless_loops.push(closed);
                    }
                    (construct, marker) = (liveness.parents[construct as usize], at);
                }
                Op::Exit => liveness.exits.push(function.args(value)[0], value),

                _ if is_root(value, op) => liveness.need(value, ALL),
                _ => {}
            }
        }
        liveness
    }

    #[inline]
    pub fn need(&mut self, value: Value, mask: u8) {
        mark(&mut self.masks, self.unreached, &mut self.pending, value, mask);
    }

    /// As [`Self::spread`], and `also` may add dependences of its own for each needed instruction.
    pub fn spread_with(&mut self, mut also: impl FnMut(&mut Self, Value)) {
        while let Some(value) = self.pending.pop().or_else(|| self.next_needed()) {
            self.visit(value);
            also(self, value);
        }
    }

    fn next_needed(&mut self) -> Option<Value> {
        let found = self.masks[..self.unreached].iter().rposition(|&mask| mask != 0);
        self.unreached = found.unwrap_or(0);
        found.map(Value::at)
    }

    /// Marks all that the needed instructions depend on.
    pub fn spread(&mut self) {
        loop {
            while let Some(value) = self.pending.pop() {
                self.visit(value);
            }
            if !self.pass_simple_instructions() {
                return;
            }
            self.visit(Value::at(self.unreached));
        }
    }

    /// Goes back over the instructions that need all of each operand, and says whether it stopped at any other.
    fn pass_simple_instructions(&mut self) -> bool {
        let (function, masks) = (self.function, &mut self.masks[..]);
        let (insts, parents) = (&function.insts[..self.unreached], &self.parents[..self.unreached]);
        for at in (0..insts.len()).rev() {
            let (inst, parent) = (&insts[at], parents[at]);
            if masks[at] == 0 {
                continue;
            }
            if inst.ty.lanes() > 1
                || inst.op.opens_construct()
                || matches!(inst.op, Op::Phi | Op::Exit | Op::Extract(_))
            {
                self.unreached = at;
                return true;
            }
            // What is no instruction marks this one again, which takes no branch.
            let mut need = |slot: usize| masks[slot.min(at)] = ALL;
            need(parent as usize);
            function.visit_args(inst, |arg| need(arg.slot()));
        }
        self.unreached = 0;
        false
    }

    #[inline]
    fn visit(&mut self, value: Value) {
        let function = self.function;
        let (inst, args, mask) = (function.inst(value), function.args(value), self.masks[value.index()]);
        let parent = self.parents[value.index()];
        if matches!(inst.op, Op::Phi) {
            return self.visit_phi(value, Value::at(parent as usize), mask);
        }
        if parent != OUTERMOST {
            self.need(Value::at(parent as usize), ALL);
        }
        let lanes = |arg: Value| function.insts.get(arg.slot()).map_or(0, |inst| inst.ty.lanes());
        match inst.op {
            // Their values are needed only by way of `Phi`s.
            Op::Exit => {}
            Op::Block | Op::If(_) | Op::Switch(_) | Op::Loop(_) => {
                args.iter().for_each(|&arg| self.need(arg, ALL));
                for exit in self.exits.of(value) {
                    mark(&mut self.masks, self.unreached, &mut self.pending, exit, ALL);
                }
            }
            Op::Extract(index) if lanes(args[0]) > 1 => self.need(args[0], 1 << index),
            _ if inst.ty.lanes() == 1 => args.iter().for_each(|&arg| self.need(arg, ALL)),
            Op::Construct => (0..).zip(args).for_each(|(lane, &arg)| self.need(arg, (mask >> lane & 1) * ALL)),
            Op::Insert(lane) => {
                self.need(args[0], mask & !(1 << lane) & ((1 << inst.ty.lanes()) - 1));
                self.need(args[1], (mask >> lane & 1) * ALL);
            }
            Op::Shuffle(pattern) if lanes(args[0]) > 0 => {
                let used = (0..inst.ty.lanes()).filter(|lane| mask >> lane & 1 != 0);
                let both = used.fold(0u8, |both, lane| both | 1 << pattern[usize::from(lane)]);
                self.need(args[0], both & ((1 << lanes(args[0])) - 1));
                self.need(args[1], both >> lanes(args[0]));
            }
            // An undefined divisor would make the whole operation undefined.
            Op::Binary(Binary::Divide | Binary::Remainder) => {
                self.need(args[0], mask);
                self.need(args[1], ALL);
            }
            op if is_per_component(op) => {
                args.iter().for_each(|&arg| self.need(arg, if lanes(arg) == inst.ty.lanes() { mask } else { ALL }));
            }
            _ => args.iter().for_each(|&arg| self.need(arg, ALL)),
        }
    }

    fn visit_phi(&mut self, phi: Value, marker: Value, mask: u8) {
        let function = self.function;
        let slot = phi.index() - marker.index();
        function.args(phi).iter().for_each(|&first| self.need(first, mask));
        let owner = Value::at(self.parents[marker.index()] as usize);
        let (construct, jump) = match function.inst(marker).op {
            Op::Loop(_) => (marker, self.ends[marker.index()] as usize - 1),
            Op::Case { .. } => (owner, marker.index() - 1),
            _ => {
                for exit in self.exits.of(owner) {
                    mark(&mut self.masks, self.unreached, &mut self.pending, function.args(exit)[slot], mask);
                }
                return self.need(owner, ALL);
            }
        };
        self.need(construct, ALL);
        if matches!(function.insts[jump].op, Op::Repeat | Op::Fallthrough) {
            self.need(function.args(Value::at(jump))[slot], mask);
        }
    }
}

/// [`Liveness::need`], for a caller that is reading another field.
#[inline(always)]
fn mark(masks: &mut [u8], unreached: usize, pending: &mut Vec<Value>, value: Value, mask: u8) {
    let Some(known) = masks.get_mut(value.slot()) else { return };
    if value.index() >= unreached && mask & !*known != 0 {
        pending.push(value);
    }
    *known |= mask;
}
