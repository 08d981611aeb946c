//! What the container says about a node of a work graph, and the validator's rules for its handles.

use hlslc_container::node::{GLOBALLY_COHERENT, Grid, Node, Port, Record, TRACKS_SHARING};
use hlslc_interface::{NodeName, NodeObject};
use hlslc_ir::{EntryPoint, Function, Op, Pool, Type, TypeKind, Types, Value};
use hlslc_source::Span;

use crate::layout::{Layouts, Rule};
use crate::operation::Operation;
use crate::signature::component_type;
use crate::stage::Footprint;
use crate::target::operations;

pub fn flags(types: &Types, object: NodeObject, record: Type) -> u32 {
    object as u32 | if types.as_struct(record).is_some_and(|it| it.tracks_sharing) { TRACKS_SHARING } else { 0 }
}

fn grid(types: &Types, layouts: &mut Layouts, record: Type) -> Option<Grid> {
    (0..).zip(&types.as_struct(record)?.members).find_map(|(index, member)| {
        let offset = layouts.member_offset(types, Rule::Tight, record, index);
        if !member.is_dispatch_grid {
            return grid(types, layouts, member.ty).map(|inner| Grid { offset: offset + inner.offset, ..inner });
        }
        let component = component_type(types.scalar_of(types.innermost(member.ty))?) as u32;
        Some(Grid { offset, component, count: types.part_count(member.ty).unwrap_or(1) })
    })
}

pub fn describe(types: &Types, layouts: &mut Layouts, point: &EntryPoint, footprint: Footprint) -> Node {
    let ports = point.ports.iter().map(|port| Port {
        flags: flags(types, port.object, port.record) | if port.globally_coherent { GLOBALLY_COHERENT } else { 0 },
        target: port.object.is_output().then(|| port.target.clone()),
        max_records: port.max_records.unwrap_or(0),
        array_size: port.array_size.unwrap_or(0),
        shares_records_with: port.shares_records_with,
        allows_sparse_nodes: port.allows_sparse_nodes,
        record: (port.record != Type::VOID).then(|| Record {
            bytes: layouts.tight_size(types, port.record),
            alignment: layouts.alignment(types, port.record),
            grid: grid(types, layouts, port.record),
        }),
    });
    let (outputs, inputs) = ports.partition(|port| port.target.is_some());
    let attributes = point.attributes.node.clone();
    Node {
        name: attributes.id.clone().unwrap_or_else(|| NodeName { name: point.name.clone(), index: 0 }),
        attributes,
        threads: point.attributes.threads.unwrap_or_default(),
        shared_bytes: footprint.shared,
        inputs,
        outputs,
    }
}

/// For each instruction, whether `event` may have run since `start` last did.
fn may_be_after(function: &Function, start: Value, event: Value) -> Vec<bool> {
    // For each construct: the answer at its start, and on any of its exits so far.
    let (mut entered, mut left) = (vec![false; function.insts.len()], vec![false; function.insts.len()]);
    let mut answers = vec![false; function.insts.len()];
    // The second walk knows what comes round each loop.
    for _ in 0..2 {
        let (mut open, mut has_run) = (Vec::new(), false);
        for value in function.values() {
            answers[value.index()] = has_run;
            let (op, target) = (function.inst(value).op, function.args(value).first());
            match (op, target) {
                _ if op.opens_construct() => {
                    entered[value.index()] |= has_run;
                    has_run = entered[value.index()];
                    open.push(value.index());
                }
                (Op::Else | Op::Case { .. }, _) => has_run |= open.last().is_some_and(|&at| entered[at]),
                (Op::End, _) => has_run = open.pop().is_some_and(|at| left[at]),
                (Op::Exit, Some(target)) => left[target.index()] |= std::mem::take(&mut has_run),
                (Op::Repeat, Some(target)) => entered[target.index()] |= std::mem::take(&mut has_run),
                (Op::Return | Op::Unreachable, _) => has_run = false,
                _ => has_run = value == event || has_run && value != start,
            }
        }
    }
    answers
}

/// Each place where a function's node handles break a rule.
pub fn misuses(function: &Function, pool: &Pool) -> Vec<(Span, &'static str)> {
    let is_handle = |value| matches!(pool.types.kind(function.type_of(pool, value)), TypeKind::Node(..));
    let is_traced =
        |value| matches!(function.definition(value), Some((Op::Target(_) | Op::Parameter(_) | Op::Call(_), _)));
    let untraced = operations(function)
        .filter(|it| it.2.iter().any(|&arg| arg != Value::NONE && is_handle(arg) && !is_traced(arg)));
    let mut found: Vec<_> =
        untraced.map(|it| (it.0, "this must be one and the same of a node's objects on every path")).collect();
    for (complete, _, args) in operations(function).filter(|it| it.1 == Operation::OutputComplete) {
        let is_after = may_be_after(function, args[0], complete);
        let reaches_records = |&arg: &Value| {
            arg == args[0]
                || function
                    .definition(function.pointer_root(arg))
                    .is_some_and(|(op, of)| Operation::of(op) == Some(Operation::GetNodeRecordPtr) && of[0] == args[0])
        };
        let late = function
            .values()
            .find(|&value| is_after[value.index()] && function.args(value).iter().any(reaches_records));
        found.extend(late.map(|value| (value, "these records are used after 'OutputComplete'")));
    }
    found.into_iter().map(|(value, message)| (function.inst(value).span, message)).collect()
}
