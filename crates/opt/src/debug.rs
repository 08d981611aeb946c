//! Prepares a module so that its debug information survives the other passes, which know nothing of calls once they
//! have inlined them, nor of variables once they have promoted them.

use hlslc_ir::{Builder, Function, FunctionId, Linkage, Module, Op, Pool, Value, rewrite};
use rustc_hash::FxHashMap;

use crate::calls::{callees, is_inlined};

/// A longer array is not read back whole after each store to an element that is chosen at run time.
const LONGEST_READ_BACK: u32 = 64;

/// Puts each function's spans in a frame of its own, so that inlining keeps track of calls.
pub fn describe_calls(module: &mut Module) {
    let mut frames: Vec<_> =
        (0..module.functions.len() as u32).map(|id| module.frames.add(FunctionId(id), None)).collect();
    for (index, wrapper) in module.functions.iter().enumerate().filter(|(_, it)| it.linkage == Linkage::Entry) {
        // The code that loads a stage's inputs is part of the user's function, as far as the user knows.
        let is_wrapped = |&id: &FunctionId| module.function(id).span == wrapper.span && is_inlined(module.function(id));
        callees(wrapper).filter(is_wrapped).for_each(|id| frames[id.index()] = frames[index]);
    }
    for (function, frame) in module.functions.iter_mut().zip(frames) {
        let instructions = function.insts.iter_mut().map(|inst| &mut inst.span);
        let records = function.records.list.iter_mut().map(|record| &mut record.span);
        instructions.chain(records).for_each(|span| *span = module.frames.span_in(*span, frame));
    }
}

/// Replaces each `Declare` with a `Describe` wherever the variable gets a value.
pub fn describe_variables(function: &mut Function, pool: &mut Pool, keeps_value: bool) {
    let mut describer = Describer { variables: FxHashMap::default(), keeps_value };
    rewrite(function, pool, |builder, inst, args| match inst.op {
        Op::Declare(variable) => {
            describer.declare(builder, variable, args[0]);
            Some(Value::NONE)
        }
        Op::Store | Op::Call(_) | Op::TraceRay | Op::CallShader | Op::Inline(_) => {
            let result = builder.emit(inst.op, inst.ty, args);
            let stored = (inst.op == Op::Store).then(|| args[1]);
            args.iter().for_each(|&pointer| describer.after_write(builder, pointer, stored));
            Some(result)
        }
        _ => None,
    });
}

struct Describer {
    /// The source variable that each pointer is.
    variables: FxHashMap<Value, u32>,
    keeps_value: bool,
}

impl Describer {
    fn declare(&mut self, builder: &mut Builder, variable: u32, place: Value) {
        let is_fresh =
            builder.function.values().next_back() == Some(place) && builder.function.inst(place).op == Op::Variable;
        match builder.pool.types.as_pointer(builder.type_of(place)) {
            None => drop(builder.emit_void(Op::Describe { variable, keeps_value: self.keeps_value }, &[place])),
            Some((hlslc_ir::Space::Function, _)) => {
                self.variables.insert(place, variable);
                if !is_fresh {
                    self.after_write(builder, place, None);
                }
            }
            // Reading shared memory for a debugger's sake could race, and an output may not be readable.
            Some(_) => {}
        }
    }

    /// Describes the smallest part of a variable that is sure to hold what `pointer` points to.
    fn after_write(&self, builder: &mut Builder, pointer: Value, stored: Option<Value>) {
        let Some(&variable) = self.variables.get(&builder.function.pointer_root(pointer)) else { return };
        let (mut part, mut walked, mut operands) = (pointer, pointer, Vec::new());
        while let Some((Op::Access, &[whole, index])) = builder.function.definition(walked) {
            operands.push(index);
            if !index.is_constant() {
                part = whole;
                operands.clear();
            }
            walked = whole;
        }
        let ty = builder.pointer_type(part).1;
        let is_long = |kind| matches!(kind, hlslc_ir::TypeKind::Array(_, length) if length > LONGEST_READ_BACK);
        operands.push(match stored.filter(|_| part == pointer) {
            Some(value) => value,
            None if builder.pool.types.contains(ty, &is_long) => builder.pool.undefined(ty),
            None => builder.load(part),
        });
        operands.reverse();
        builder.emit_void(Op::Describe { variable, keeps_value: self.keeps_value }, &operands);
    }
}
