//! Moves what both regions of an `If` compute to just before it.

use hlslc_ir::{Binary, Effect, Function, Op, Value};

use super::Simplifier;
use super::control::{Frame, Kind};

/// What is moved past other code stays in a register meanwhile, so one pass does that to only this many of an `If`.
const MOST_MOVED: usize = 4;

impl Simplifier<'_> {
    /// Makes `known`, which is not visible, stand for an equal instruction that is about to be appended, if the two are
    /// in the two regions of one `If`. Its operands are then outside the `If`, or have been moved out already.
    pub(super) fn hoist(&mut self, known: Value) -> bool {
        let is_next = |frame: &Frame| known.index() == frame.construct.index() + 1 + frame.hoisted.len();
        let has_room = |frame: &&Frame| {
            frame.kind == Kind::If { other: None } && (frame.hoisted.len() < MOST_MOVED || is_next(frame))
        };
        let Some(frame) = self.frames.last().filter(has_room) else {
            return false;
        };
        let (op, note) = (self.out.inst(known).op, self.notes[known.index()]);
        let always_runs = note.starts_region && self.starts_region;
        let is_movable = match op.effect() {
            Effect::Pure => {
                always_runs
                    || !matches!(op, Op::Binary(Binary::Divide | Binary::Remainder) | Op::Access | Op::ExtractDynamic)
            }
            Effect::Read => always_runs && self.out.effect(self.pool, op, self.out.args(known)) == Effect::ConstantRead,
            _ => always_runs,
        };
        if !self.settings.full || !is_movable || known < frame.construct || usize::from(note.depth) != self.frames.len()
        {
            return false;
        }
        self.hoisted.push((frame.construct, known));
        // It is in no region of its own now, so nothing moves it again.
        self.notes[known.index()] = super::Note { visible: true, depth: 0, ..note };
        self.frame().hoisted.push(known);
        true
    }
}

/// Puts the second instruction of each pair before the first, which opens a construct around it.
pub fn reorder(function: &mut Function, mut hoisted: Vec<(Value, Value)>) {
    hoisted.sort_unstable();
    let mut positions = vec![Value::NONE; function.insts.len()];
    let mut insts = Vec::with_capacity(function.insts.len());
    let mut place = |values: std::ops::Range<usize>| {
        for (position, inst) in positions[values.clone()].iter_mut().zip(&function.insts[values]) {
            if *position == Value::NONE {
                *position = Value::at(insts.len());
                insts.push(*inst);
            }
        }
    };
    let mut passed = 0;
    for (construct, moved) in hoisted {
        place(std::mem::replace(&mut passed, construct.index())..construct.index());
        place(moved.index()..moved.index() + 1);
    }
    place(passed..function.insts.len());
    function.insts = insts;
    function.map_args(|operand| operand.mapped(&positions));
    // A record stays behind what came before it, even if its instruction has moved.
    let (mut passed, mut next) = (0, 0);
    for record in &mut function.records.list {
        let earlier = positions[passed..record.before.index()].iter();
        (passed, next) = (record.before.index(), earlier.fold(next, |next, position| next.max(position.index() + 1)));
        let moved = |value: Value| value.mapped(&positions);
        (record.before, record.fact) = (Value::at(next), record.fact.map(moved).unwrap_or(record.fact));
    }
}
