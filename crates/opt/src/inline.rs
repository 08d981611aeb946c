//! Replaces calls with copies of their callees, at any depth, in one walk.

use hlslc_ir::{Fact, Frames, Function, InlinedCall, Op, Type, Value};
use hlslc_source::Span;

use crate::calls::is_inlined;
use crate::pipeline::TooLarge;
use crate::shape::Values;

/// A function that is being copied.
struct Frame<'a> {
    function: &'a Function,
    next: usize,
    /// Where its values start in the map.
    base: usize,
    /// What its returns leave. There is none if it returns only at its end.
    block: Option<Value>,
    result: Value,
    call_span: Span,
    /// Present for a callee, if the module keeps track of calls.
    call: Option<InlinedCall>,
}

impl Frame<'_> {
    fn span(&mut self, frames: &mut Frames, span: Span) -> Option<Span> {
        self.call.as_mut().map_or(Some(span), |call| call.span(frames, span))
    }

    fn record(&mut self, out: &mut Function, frames: &mut Frames, map: &[Value], span: Span, fact: Fact) {
        if let (Some(span), Some(fact)) = (self.span(frames, span), fact.map(|it| it.mapped(&map[self.base..]))) {
            out.record(span, fact);
        }
    }

    /// Says that the callee's parameters no longer stand for the caller's memory.
    fn release_parameters(&mut self, out: &mut Function, frames: &mut Frames, map: &[Value]) {
        let first = Value::at(self.function.parameters.len());
        for record in self.function.records.list.iter().filter(|_| first != Value::at(0)) {
            if let Fact::Memory(holding) = record.fact
                && holding.value < first
            {
                self.record(out, frames, map, record.span, Fact::Release(holding));
            }
        }
    }
}

/// Fails at the call that would take the function past `limit` instructions.
pub fn inline_calls(
    function: &mut Function,
    functions: &[Function],
    frames: &mut Frames,
    limit: usize,
) -> Result<(), TooLarge> {
    let inlined = |op| match op {
        Op::Call(id) => Some(&functions[id.index()]).filter(|callee| is_inlined(callee)),
        _ => None,
    };
    if !function.insts.iter().any(|inst| inlined(inst.op).is_some()) {
        return Ok(());
    }
    let mut out = function.without_body();

    let mut map: Vec<Value> = Vec::with_capacity(function.insts.len() * 4);
    let mut callers: Vec<Frame> = Vec::new();
    let mut frame =
        Frame { function, next: 0, base: 0, block: None, result: Value::NONE, call_span: Span::NONE, call: None };
    let mut args = Vec::new();
    loop {
        let Some(inst) = frame.function.insts.get(frame.next) else {
            let Some(caller) = callers.pop() else { break };
            let result = finish_call(&mut out, &frame);
            frame.release_parameters(&mut out, frames, &map);
            map.truncate(frame.base);
            map.push(result);
            frame = caller;
            continue;
        };
        for record in frame.function.records.before(Value::at(frame.next)) {
            frame.record(&mut out, frames, &map, record.span, record.fact);
        }
        let span = frame.span(frames, inst.span).unwrap_or(frame.call_span);
        frame.next += 1;
        if !matches!(inst.op, Op::Call(_) | Op::Return) {
            let copy = out.push_copy(frame.function, inst, &map[frame.base..]);
            out.insts[copy.slot()].span = span;
            map.push(copy);
            continue;
        }
        args.clear();
        args.extend(frame.function.args_of(inst).iter().map(|arg| arg.mapped(&map[frame.base..])));
        if let Some(callee) = inlined(inst.op) {
            if out.insts.len() + callee.insts.len() > limit {
                return Err(TooLarge(span));
            }
            let block = (!returns_only_at_end(callee)).then(|| out.push(Op::Block, Type::VOID, &[], span, false));
            let (next, base) = (args.len(), map.len());
            map.extend_from_slice(&args);
            let call = (!frames.list.is_empty()).then(|| InlinedCall::new(span));
            let called = Frame { function: callee, next, base, block, result: Value::NONE, call_span: span, call };
            callers.push(std::mem::replace(&mut frame, called));
        } else if matches!(inst.op, Op::Return) && !callers.is_empty() {
            if let Some(block) = frame.block {
                let args: Values = [block].into_iter().chain(args.iter().copied()).collect();
                out.push(Op::Exit, Type::VOID, &args, span, false);
            }
            frame.result = args.first().copied().unwrap_or(Value::NONE);
            map.push(Value::NONE);
        } else {
            map.push(out.push(inst.op, inst.ty, &args, span, inst.precise));
        }
    }
    *function = out;
    Ok(())
}

fn returns_only_at_end(function: &Function) -> bool {
    function.insts.iter().position(|inst| matches!(inst.op, Op::Return)) == Some(function.insts.len() - 1)
}

/// Closes an inlined call, and gives its result.
fn finish_call(out: &mut Function, frame: &Frame) -> Value {
    if frame.block.is_none() {
        return frame.result;
    }
    out.push(Op::End, Type::VOID, &[], frame.call_span, false);
    match frame.function.result {
        Type::VOID => Value::NONE,
        ty => out.push(Op::Phi, ty, &[], frame.call_span, false),
    }
}
