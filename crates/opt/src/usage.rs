//! What the code does with each global, and whether it may.

use hlslc_interface::ImageAccess;
use hlslc_ir::{Effect, Function, FunctionId, GlobalId, ImageOp, Module, Op, Value};
use hlslc_source::{Diagnostic, Diagnostics};

use crate::Handles;
use crate::shape::is_resource;

/// What the code does with a global. An atomic operation also reads and writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// It is referred to at all.
    pub used: bool,
    pub read: bool,
    pub written: bool,
    pub atomic: bool,
    pub counter: bool,
}

impl Usage {
    /// What an operation does to the memory behind one of its operands.
    fn of(op: Op, operand: usize) -> Usage {
        let (read, written) = match op {
            Op::Access | Op::Contents | Op::RawPointer | Op::TexelPointer | Op::BufferSize | Op::UpdateCounter(_) => {
                (false, false)
            }
            Op::Image { op: ImageOp::Size | ImageOp::LevelOrSampleCount | ImageOp::SamplePosition, .. } => {
                (false, false)
            }
            Op::Store | Op::RawStore | Op::Image { op: ImageOp::Store | ImageOp::Feedback, .. } => {
                (operand != 0, operand == 0)
            }
            Op::GeneralBarrier => (false, false),
            _ => (true, op.effect() == Effect::Write),
        };
        Usage {
            used: true,
            read,
            written,
            atomic: matches!(op, Op::Atomic(_)),
            counter: matches!(op, Op::UpdateCounter(_)),
        }
    }

    fn add(&mut self, other: Usage) {
        self.used |= other.used;
        self.read |= other.read;
        self.written |= other.written;
        self.atomic |= other.atomic;
        self.counter |= other.counter;
    }
}

/// Calls `visit` for each operand that is a global's address, a resource loaded from one, or a pointer into either.
fn for_each_use(module: &Module, function: &Function, mut visit: impl FnMut(Value, GlobalId, Usage)) {
    let mut sources: Vec<Option<GlobalId>> = Vec::with_capacity(function.insts.len());
    for value in function.values() {
        let inst = function.inst(value);
        let passes_on = match inst.op {
            Op::Access | Op::Contents | Op::RawPointer | Op::TexelPointer => true,
            Op::Load => is_resource(&module.pool.types, inst.ty),
            _ => false,
        };
        let mut source = None;
        for (operand, &arg) in function.args(value).iter().enumerate() {
            let global = if arg.is_constant() { module.pool.as_global(arg) } else { sources[arg.index()] };
            let Some(global) = global else { continue };
            visit(value, global, Usage::of(if passes_on { Op::Access } else { inst.op }, operand));
            source = source.or(passes_on.then_some(global));
        }
        sources.push(source);
    }
}

/// The usage of every global, by its index, in these functions.
pub fn global_usage(module: &Module, functions: &[FunctionId]) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); module.globals.len()];
    for &id in functions {
        for_each_use(module, module.function(id), |_, global, usage| usages[global.index()].add(usage));
    }
    usages
}

/// Reports every use of a resource that does not resolve, and every access that `[[hlslc::access]]` forbids.
pub fn check_resources(module: &Module, diagnostics: &mut Diagnostics) {
    let is_restricted = module.resources().any(|(_, _, resource)| resource.binding.access.is_some());
    let mut errors = Vec::new();
    for function in module.functions.iter().filter(|function| !function.insts.is_empty()) {
        check_handles(module, function, &mut errors);
        if is_restricted {
            check_access(module, function, &mut errors);
        }
    }
    // Inlining and unrolling repeat a fault.
    let mut reported = rustc_hash::FxHashSet::default();
    errors.into_iter().filter(|error| reported.insert(error.span)).for_each(|error| diagnostics.push(error));
}

fn check_handles(module: &Module, function: &Function, errors: &mut Vec<Diagnostic>) {
    let handles = Handles::new(module, function);
    for value in function.values() {
        let inst = function.inst(value);
        // These only pass a resource on. The error belongs where it is used.
        if inst.op.effect() == Effect::Control
            || matches!(inst.op, Op::Select | Op::Construct | Op::Insert(_) | Op::Store)
        {
            continue;
        }
        for &arg in function.args(value) {
            if is_resource(&module.pool.types, function.type_of(&module.pool, arg)) {
                errors.extend(handles.resolve(arg, inst.span).err());
            }
        }
    }
}

fn check_access(module: &Module, function: &Function, errors: &mut Vec<Diagnostic>) {
    for_each_use(module, function, |value, global, usage| {
        let global = module.global(global);
        let (verb, access) = match global.resource().and_then(|resource| resource.binding.access) {
            Some(ImageAccess::ReadOnly) if usage.written => ("write to", "readonly"),
            Some(ImageAccess::WriteOnly) if usage.read => ("read from", "writeonly"),
            _ => return,
        };
        let message = format!("cannot {verb} '{}', which is declared \"{access}\"", global.name);
        errors.push(Diagnostic::error(function.inst(value).span, message).with_note(global.span, "declared here"));
    });
}
