//! Moves a branch into the one before it, if it can be taken only when that one was.
//!
//! The threads that skip `if (i < 32)` then skip the `if (i < 16)` after it too, and the rest keep what they stored.

use std::ops::{Range, RangeInclusive};

use hlslc_interface::BranchHint;
use hlslc_ir::{Binary, Compare, Effect, Function, Module, Op, Pool, Type, Value};
use rustc_hash::FxHashMap;

use crate::shape::{copy_instruction, end_of, use_counts};

/// How many instructions may stand between the two. They are moved before both.
const MOST_BETWEEN: usize = 8;
/// Each takes one more level of nesting.
const LONGEST_CHAIN: usize = 16;
/// `Exit`, `Else`, `Exit` and `End`.
const CLOSING: usize = 4;

/// A clean-up should follow.
pub fn nest_implied_branches(module: &mut Module) {
    for function in &mut module.functions {
        let chains = find_chains(function, &module.pool);
        if !chains.is_empty() {
            *function = nest(function, &chains);
        }
    }
}

/// An `If` that has no results and does nothing otherwise.
#[derive(Clone, Copy)]
struct Guard {
    start: usize,
    /// Just after its `End`.
    end: usize,
}

/// In order. Each has at least two links.
fn find_chains(function: &Function, pool: &Pool) -> Vec<Vec<Guard>> {
    let (mut chains, mut tables) = (Vec::<Vec<Guard>>::new(), None);
    let condition = |at: usize| function.args(Value::at(at))[0];
    // For the end of each chain's last link, the chain.
    let mut by_end = FxHashMap::default();
    for start in (0..function.insts.len()).filter(|&at| matches!(function.insts[at].op, Op::If(_))) {
        let before = function.insts[..start].iter().rev().take(MOST_BETWEEN);
        let end = start - before.take_while(|inst| inst.op.effect() == Effect::Pure).count();
        let Some(earlier) = guard_before(function, end) else { continue };
        if !implies(function, pool, condition(start), condition(earlier.start)) {
            continue;
        }
        let (brackets, uses) = tables.get_or_insert_with(|| (function.brackets(), use_counts(function)));
        let later = guard_before(function, end_of(function, brackets, start) + 1);
        let is_whole = brackets[end - 1] as usize == earlier.start && uses[earlier.start] == 2;
        let Some(later) = later.filter(|later| is_whole && later.start == start) else { continue };
        let chain = by_end.remove(&end).unwrap_or_else(|| {
            chains.push(vec![earlier]);
            chains.len() - 1
        });
        if chains[chain].len() < LONGEST_CHAIN {
            chains[chain].push(later);
            by_end.insert(later.end, chain);
        }
    }
    chains.sort_unstable_by_key(|chain| chain[0].start);
    chains
}

/// The guard that ends here.
fn guard_before(function: &Function, end: usize) -> Option<Guard> {
    let [first, otherwise, second, last] = &function.insts[end.checked_sub(CLOSING)?..end] else { return None };
    let (Op::Exit, Op::Else, Op::Exit, Op::End) = (first.op, otherwise.op, second.op, last.op) else { return None };
    let &[start] = function.args_of(first) else { return None };
    let is_branch = matches!(function.inst(start).op, Op::If(BranchHint::None | BranchHint::Branch));
    (is_branch && function.args_of(second) == [start]).then_some(Guard { start: start.index(), end })
}

fn implies(function: &Function, pool: &Pool, premise: Value, conclusion: Value) -> bool {
    let is_narrower = || {
        let ((value, narrow), (same, wide)) = (bounds(function, pool, premise)?, bounds(function, pool, conclusion)?);
        Some(value == same && wide.contains(narrow.start()) && wide.contains(narrow.end()))
    };
    premise == conclusion
        || matches!(function.definition(premise), Some((Op::Binary(Binary::And), both)) if both.contains(&conclusion))
        || is_narrower() == Some(true)
}

/// The 32-bit integer that a condition tests, and the values for which it holds.
fn bounds(function: &Function, pool: &Pool, condition: Value) -> Option<(Value, RangeInclusive<i64>)> {
    let (Op::Compare(compare), &[value, limit]) = function.definition(condition)? else { return None };
    let limit = pool.as_integer(limit).filter(|_| matches!(pool.constant_type(limit), Type::I32 | Type::U32))?;
    let range = match compare {
        Compare::Equal => limit..=limit,
        Compare::Less => i64::MIN..=limit - 1,
        Compare::LessEqual => i64::MIN..=limit,
        Compare::Greater => limit + 1..=i64::MAX,
        Compare::GreaterEqual => limit..=i64::MAX,
        Compare::NotEqual => return None,
    };
    Some((value, range))
}

enum Step {
    Copy(Range<usize>),
    /// A guard up to the end of its first region, and then the rest of it.
    Open(Guard),
    Close(Guard),
    Records(usize),
}

fn nest(source: &Function, chains: &[Vec<Guard>]) -> Function {
    let (mut out, mut map) = (source.without_body(), vec![Value::NONE; source.insts.len()]);

    let mut steps = vec![Step::Copy(0..source.insts.len())];
    while let Some(step) = steps.pop() {
        let mut copy = |at: usize| {
            out.copy_records(source, Value::at(at), &map);
            copy_instruction(&mut out, source, &mut map, Value::at(at));
        };
        match step {
            Step::Copy(range) => {
                let next = chains[chains.partition_point(|chain| chain[0].start < range.start)..].first();
                let chain = next.filter(|chain| chain[0].start < range.end);
                (range.start..chain.map_or(range.end, |chain| chain[0].start)).for_each(&mut copy);
                let Some(chain) = chain else { continue };
                steps.push(Step::Copy(chain[chain.len() - 1].end..range.end));
                steps.extend(chain.iter().copied().map(Step::Close));
                steps.extend(chain.iter().rev().copied().map(Step::Open));
                chain.windows(2).flat_map(|pair| pair[0].end..pair[1].start).for_each(copy);
            }
            Step::Open(Guard { start, end }) => {
                copy(start);
                steps.extend([Step::Records(end - CLOSING), Step::Copy(start + 1..end - CLOSING)]);
            }
            Step::Records(at) => out.copy_records(source, Value::at(at), &map),
            Step::Close(Guard { end, .. }) => {
                copy_instruction(&mut out, source, &mut map, Value::at(end - CLOSING));
                for at in end - CLOSING + 1..end {
                    out.copy_records(source, Value::at(at), &map);
                    copy_instruction(&mut out, source, &mut map, Value::at(at));
                }
            }
        }
    }
    out
}
