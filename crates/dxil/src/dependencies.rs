//! Which inputs can affect which outputs, through data or through control flow.
//!
//! Drivers use this to share work between views, so it may say too much but never too little.

use hlslc_container::pipeline_state::{Components, Dependencies, Influence};
use hlslc_interface::Stage;
use hlslc_ir::{EntryPoint, Function, Module, Op, Pool, Value};
use rustc_hash::FxHashMap;

use crate::operation::Operation;
use crate::signature::{Side, Signatures};
use crate::target::partners;

#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: Components,
    patch_constants: Components,
    view_id: bool,
}

impl Sources {
    fn with(self, other: Sources) -> Sources {
        Sources {
            inputs: self.inputs | other.inputs,
            patch_constants: self.patch_constants | other.patch_constants,
            view_id: self.view_id || other.view_id,
        }
    }

    /// Returns whether that added anything.
    fn absorb(&mut self, other: Sources) -> bool {
        std::mem::replace(self, self.with(other)) != *self
    }
}

fn members(mut components: Components) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (components != 0).then(|| components.trailing_zeros() as usize);
        components &= components.wrapping_sub(1);
        lowest
    })
}

/// The table for the third signature comes after those of the four streams.
const PATCH_TABLE: usize = 4;

struct Analysis<'a> {
    pool: &'a Pool,
    signatures: &'a Signatures,
    /// By table and output component.
    outputs: FxHashMap<(usize, usize), Sources>,
    uses_view_id: bool,
}

/// A construct that the walk is in.
struct Open {
    construct: Value,
    /// What decides whether the current point runs.
    control: Sources,
}

impl Analysis<'_> {
    /// The table and the components that an operation on a signature reaches.
    fn reach(&self, side: Side, args: &[Value]) -> (usize, Components) {
        let number = |operand: usize| self.pool.as_bits(args[operand]).map(|bits| bits as usize);
        let element = &self.signatures.side(side)[number(0).unwrap_or(0)];
        let Some(location) = element.location else { return (0, 0) };
        let column = usize::from(location.column) + number(2).unwrap_or(0);
        let rows = (0..element.rows()).filter(|&row| number(1).is_none_or(|constant| constant == row));
        let components = rows.fold(0, |all, row| all | 1 << (4 * (usize::from(location.row) + row) + column));
        (if side == Side::Patch { PATCH_TABLE } else { element.stream.into() }, components)
    }

    /// What an operation on a signature or the view ID adds to its operands' sources.
    fn transfer(&mut self, operation: Operation, args: &[Value], operands: Sources, control: Sources) -> Sources {
        self.uses_view_id |= operation == Operation::ViewId;
        let Some(side) = Side::of(operation) else {
            return Sources { view_id: operation == Operation::ViewId, ..Sources::default() };
        };
        let (table, components) = self.reach(side, args);
        match operation {
            _ if side == Side::Input => Sources { inputs: components, ..Sources::default() },
            Operation::LoadPatchConstant => Sources { patch_constants: components, ..Sources::default() },
            Operation::LoadOutputControlPoint => members(components)
                .filter_map(|it| self.outputs.get(&(table, it)).copied())
                .fold(operands, Sources::with),
            _ => {
                members(components)
                    .for_each(|it| _ = self.outputs.entry((table, it)).or_default().absorb(operands.with(control)));
                Sources::default()
            }
        }
    }

    fn function(&mut self, function: &Function) {
        let ends = partners(function);
        let mut sources = vec![Sources::default(); ends.len()];
        let mut memory = FxHashMap::default();
        while self.walk(function, &ends, &mut sources, &mut memory) {}
    }

    /// Returns whether anything flowed backwards, so that another walk is needed.
    fn walk(
        &mut self,
        function: &Function,
        ends: &[Value],
        sources: &mut [Sources],
        memory: &mut FxHashMap<Value, Sources>,
    ) -> bool {
        let mut again = false;
        let mut open = vec![Open { construct: Value::NONE, control: Sources::default() }];
        for value in function.values() {
            let (op, args) = (function.inst(value).op, function.args(value));
            let of = |sources: &[Sources], it: Value| {
                if it.is_constant() { Sources::default() } else { sources[it.index()] }
            };
            let mut own = args.iter().fold(sources[value.index()], |all, &arg| all.with(of(sources, arg)));
            let control = open.last().map_or(Sources::default(), |open| open.control);
            match op {
                _ if op.opens_construct() => open.push(Open { construct: value, control: control.with(own) }),
                Op::End => _ = open.pop(),
                Op::Exit | Op::Repeat | Op::Fallthrough => {
                    let marker = match op {
                        Op::Exit => ends[args[0].index()],
                        Op::Repeat => args[0],
                        _ => Value::at(value.index() + 1),
                    };
                    let mut grew = op == Op::Repeat && sources[marker.index()].absorb(control);
                    for (&arg, phi) in args[1..].iter().zip(function.phis_after(marker)) {
                        grew |= sources[phi.index()].absorb(of(sources, arg).with(control));
                    }
                    again |= grew && op == Op::Repeat;
                    // The rest of each construct that is left runs only if this did not.
                    let target = open.iter().rposition(|open| open.construct == args[0]).unwrap_or(0);
                    open[target..].iter_mut().for_each(|open| _ = open.control.absorb(control));
                }
                Op::Return => open.iter_mut().for_each(|open| _ = open.control.absorb(control)),
                Op::Load => own = own.with(memory.get(&function.pointer_root(args[0])).copied().unwrap_or_default()),
                Op::Store | Op::Atomic(_) => {
                    let contents = memory.entry(function.pointer_root(args[0])).or_default();
                    again |= contents.absorb(own.with(control));
                    own = *contents;
                }
                Op::Target(_) => {
                    let added = Operation::of(op).map(|operation| self.transfer(operation, args, own, control));
                    own = own.with(added.unwrap_or_default());
                    if Operation::of(op).is_some_and(Operation::is_wave) {
                        own = own.with(control);
                    } else if Operation::of(op).is_some_and(Operation::changes_ray_query) && !args[0].is_constant() {
                        again |= sources[args[0].index()].absorb(own.with(control));
                    }
                }
                _ => {}
            }
            sources[value.index()].absorb(own);
        }
        again
    }
}

pub fn dependencies(module: &Module, entry: &EntryPoint, signatures: &Signatures) -> Dependencies {
    let mut dependencies = Dependencies::default();
    if matches!(entry.stage, Stage::Compute | Stage::Amplification) {
        return dependencies;
    }
    let mut analysis = Analysis { pool: &module.pool, signatures, outputs: FxHashMap::default(), uses_view_id: false };
    for function in [entry.function].into_iter().chain(entry.patch_constant_function) {
        analysis.function(module.function(function));
    }
    dependencies.uses_view_id = analysis.uses_view_id;
    let add = |influence: &mut Influence, inputs: Components, output: usize| {
        influence.of_input.resize(Components::BITS as usize, 0);
        members(inputs).for_each(|input| influence.of_input[input] |= 1 << output);
    };
    for (&(table, output), sources) in &analysis.outputs {
        add(&mut dependencies.patch, sources.patch_constants, output);
        let influence = dependencies.on_streams.get_mut(table).unwrap_or(&mut dependencies.patch);
        influence.of_view_id |= Components::from(sources.view_id) << output;
        add(influence, sources.inputs, output);
    }
    dependencies
}
