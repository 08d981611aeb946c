//! The walk's loops: which to unroll, the unrolling itself, and `Phi`s that never change.

use hlslc_interface::LoopHint;
use hlslc_ir::{Op, Type, Value};
use hlslc_source::Span;

use super::Simplifier;
use super::control::{Frame, Kind};
use crate::Unrolling;
use crate::pipeline::{GROWTH_LIMIT, TooLarge};
use crate::shape::{Lists, Values, for_each_incoming};
use crate::trip_count::{Loop, Size, Trips};

/// How many `Phi`s are followed to show that a value comes round a loop unchanged.
const MOST_PHIS_FOLLOWED: usize = 48;

/// The most that a loop which need not be unrolled may cost when it is, and still be better so.
fn highest_worthwhile_cost(size: Size, is_asked: bool, unrolling: Unrolling) -> usize {
    match unrolling {
        Unrolling::Required if is_asked => usize::MAX,
        Unrolling::Required => size.cost.max(100),
        Unrolling::Hinted if is_asked && size.settles_indices => usize::MAX,
        Unrolling::Hinted if is_asked => size.cost + 32,
        Unrolling::Hinted => size.cost.max(24),
    }
}

impl Simplifier<'_> {
    pub(super) fn open_loop(&mut self, at: usize, hint: LoopHint, span: Span) -> Result<(), TooLarge> {
        let last = Value::at(self.brackets[at] as usize - 1);
        let repeats = if matches!(self.source.inst(last).op, Op::Repeat) {
            self.repeats_to_unroll(at, hint, span)?
        } else {
            Some(0)
        };
        if let Some(repeats_left) = repeats {
            self.open(at, Kind::Unrolled { repeats_left }, Op::Block, &[]);
            self.use_entry_values(at);
            self.go_to_region(at);
            // A loop around it may now be worth unrolling too.
            self.again |= self.memory.is_in_loop();
        } else {
            let first: Values = self.source.phis_after(Value::at(at)).map(|phi| self.entry_value(phi)).collect();
            self.open(at, Kind::Loop, Op::Loop(hint), &[]);
            self.start_loop(at, &first);
        }
        Ok(())
    }

    /// Gives the loop that has just opened its `Phi`s.
    fn start_loop(&mut self, at: usize, first: &[Value]) {
        let header = self.frame().construct;
        self.memory.enter_loop(header, at..self.brackets[at] as usize);
        let repeat = self.source.args(Value::at(self.brackets[at] as usize - 1));
        for ((phi, &first), &next) in self.source.phis_after(Value::at(at)).zip(first).zip(&repeat[1..]) {
            let copy = self.push(Op::Phi, self.source.inst(phi).ty, &[first]);
            self.map[phi.index()] = self.unchanging_value(at, phi, first, next).unwrap_or(copy);
        }
        self.go_to_region(at);
    }

    /// The only value that a loop's `Phi` can have, if all the `Phi`s that feed it bring no other.
    fn unchanging_value(&mut self, start: usize, phi: Value, first: Value, next: Value) -> Option<Value> {
        let source = self.source;
        let last_phi = start + source.args(Value::at(self.brackets[start] as usize - 1)).len() - 1;
        let mut only = Some(first).filter(|&first| !self.pool.is_undefined(first));
        let (mut seen, mut pending) = (Values::from_slice(&[phi]), Values::from_slice(&[next]));
        while let Some(value) = pending.pop() {
            if value.is_constant() || value.index() < start {
                let value = value.mapped(&self.map);
                if !self.pool.is_undefined(value) && *only.get_or_insert(value) != value {
                    return None;
                }
            } else if !seen.contains(&value) {
                seen.push(value);
                match source.definition(value).filter(|_| seen.len() < MOST_PHIS_FOLLOWED)? {
                    (Op::Select, args) => pending.extend_from_slice(&args[1..]),

                    (Op::Phi, _) if value.index() > last_phi => {
                        let incoming = self.incoming.get_or_insert_with(|| {
                            let mut lists = Lists::new(source.insts.len());
                            for_each_incoming(source, &self.brackets, |phi, given| lists.push(phi, given));
                            lists
                        });
                        pending.extend(incoming.of(value));
                    }
                    _ => return None,
                }
            }
        }
        only.or(Some(first))
    }

    fn repeats_to_unroll(&mut self, at: usize, hint: LoopHint, span: Span) -> Result<Option<u32>, TooLarge> {
        let settings = self.settings;
        let is_asked = matches!(hint, LoopHint::Unroll | LoopHint::UnrollAtMost(_));
        let is_required = settings.machine.unrolling == Unrolling::Required;
        let is_forced =
            hint == LoopHint::Unroll && is_required || settings.forced_loops.binary_search(&Value::at(at)).is_ok();
        let body = &self.source.insts[at + 1..self.brackets[at] as usize];
        let is_innermost = || !body.iter().any(|inst| matches!(inst.op, Op::Loop(_)));
        if !(is_forced || is_asked && is_required || settings.full && hint != LoopHint::Keep && is_innermost()) {
            return Ok(None);
        }
        let most_cost = match hint {
            _ if is_forced => GROWTH_LIMIT,
            LoopHint::Unroll => GROWTH_LIMIT,
            LoopHint::UnrollAtMost(_) => GROWTH_LIMIT / 16,
            LoopHint::None | LoopHint::Keep => 150 + 4 * body.len(),
        };

        let highest = |pool: &hlslc_ir::Pool, value| super::bits::highest(&self.out, pool, &self.ceilings, value);
        let (function, brackets, outer) = (self.source, &self.brackets, &self.map);
        let (constants, machine) = (settings.constants, &settings.machine);
        let most_cost = |size| match is_forced {
            true => most_cost,
            false => most_cost.min(highest_worthwhile_cost(size, is_asked, machine.unrolling)),
        };
        match (Loop { function, brackets, start: at, outer, constants, machine, highest: &highest })
            .count(self.pool, most_cost)
        {
            Trips::Repeats(repeats) => Ok(Some(repeats)),
            Trips::TooCostly if is_forced => Err(TooLarge(span)),
            Trips::TooCostly | Trips::Unknown => Ok(None),
        }
    }

    pub(super) fn repeat(&mut self, args: &mut [Value]) -> Result<(), TooLarge> {
        let &mut Frame { kind, start, end, construct, .. } = self.frame();
        let Kind::Unrolled { repeats_left } = kind else {
            args[0] = construct;
            for (phi, &next) in self.out.phis_after(construct).zip(&args[1..]) {
                let source_phi = start + phi.index() - construct.index();
                self.again |= self.map[source_phi] == phi && (next == phi || next == self.out.args(phi)[0]);
            }
            self.push(Op::Repeat, Type::VOID, args);
            return Ok(());
        };
        self.walked += end - start;
        if self.walked > 16 * GROWTH_LIMIT || self.out.insts.len() > self.source.insts.len() + 3 * GROWTH_LIMIT / 2 {
            return Err(TooLarge(self.source.insts[start].span));
        }
        if repeats_left == 0 {
            // The count was made by rules that the walk doesn't share, so what is left stays a loop.
            self.reopen_as_loop(start, &args[1..]);
            return Ok(());
        }
        self.frame().kind = Kind::Unrolled { repeats_left: repeats_left - 1 };
        for (phi, &next) in (start + 1..).zip(&args[1..]) {
            self.map[phi] = next;
        }
        self.go_to_region(start);
        Ok(())
    }

    /// The loop's exits go on leaving the block of its unrolled iterations.
    fn reopen_as_loop(&mut self, start: usize, first: &[Value]) {
        let block = self.map[start];
        self.open(start, Kind::Loop, Op::Loop(LoopHint::Keep), &[]);
        self.map[start] = block;
        self.start_loop(start, first);
    }
}
