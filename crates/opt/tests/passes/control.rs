//! Branches, loops, calls and the limits on growth.

use hlslc_ir::{Derivative, Wave};

use super::*;

fn printing_loop(hint: LoopHint, limit: Option<u32>) -> String {
    optimized(module(), |b| {
        let limit = limit.map(|limit| b.pool.u32(limit)).unwrap_or_else(|| input(b, Type::U32));
        b.span = hlslc_source::Span::at(7);
        count_to(b, hint, limit, output);
    })
}

#[test]
fn loops_unroll_by_hint_and_size() {
    assert_eq!(printing_loop(LoopHint::None, Some(3)), "output 0; output 1; output 2");
    assert!(printing_loop(LoopHint::Keep, Some(3)).starts_with("Loop"));
    assert!(printing_loop(LoopHint::None, Some(2000)).starts_with("Loop"));
    assert!(printing_loop(LoopHint::Unroll, Some(2000)).ends_with("output 1998; output 1999"));
    assert!(printing_loop(LoopHint::Unroll, None).starts_with("error at 7: could not unroll loop"));
}

#[test]
fn a_rotated_loop_tests_at_its_end_and_needs_no_guard_if_it_surely_runs() {
    let mut module = module();
    let entry = function(&mut module, Linkage::Entry, |b| {
        let limit = b.pool.u32(2000);
        count_to(b, LoopHint::None, limit, output);
    });
    hlslc_opt::rotate_loops(&mut module);
    hlslc_opt::clean_up(&mut module, &Options::new(SCALAR));
    let ops: Vec<_> = module.function(entry).insts.iter().map(|inst| inst.op).take(6).collect();
    let (add, less) = (Op::Binary(Binary::Add), Op::Compare(Compare::Less));
    assert_eq!(ops, [Op::Loop(LoopHint::None), Op::Phi, Op::Printf(0), add, less, Op::If(BranchHint::None)]);
}

#[test]
fn an_early_return_becomes_a_select() {
    let text = optimized(module(), |b| {
        let (condition, x, block) = (input(b, Type::BOOL), input(b, Type::U32), b.emit_void(Op::Block, &[]));
        let branch = b.emit_void(Op::If(BranchHint::None), &[condition]);
        b.exit(block, &[x]);
        b.emit_void(Op::Else, &[]);
        b.exit(branch, &[]);
        b.emit_void(Op::End, &[]);
        let next = b.binary_with(Binary::Add, x, 1.0);
        b.exit(block, &[next]);
        b.emit_void(Op::End, &[]);
        let result = b.emit(Op::Phi, Type::U32, &[]);
        output(b, result);
    });
    assert_eq!(text, "input; input; Binary(Add) %1, 1; Select %0, %1, %2; output %3");
}

#[test]
fn wave_operations_are_not_merged_into_a_branch_but_derivatives_are() {
    let count = |op: Op| {
        let text = optimized(module(), |b| {
            let (condition, x) = (input(b, Type::BOOL), input(b, Type::F32));
            let print = |b: &mut Builder| {
                let value = b.emit_like(op, &[x]);
                output(b, value);
            };
            print(b);
            b.if_then(condition, print);
        });
        text.matches(&format!("{op:?}")).count()
    };
    assert_eq!(count(Op::Wave(Wave::ReadLaneFirst)), 2);
    assert_eq!(count(Op::Derivative(Derivative::X)), 1);
}

#[test]
fn a_guarded_division_stays_guarded() {
    let text = optimized(module(), |b| {
        let (x, variable) = (input(b, Type::U32), b.variable(Type::U32));
        b.store(variable, x);
        let is_safe = b.compare_with(Compare::NotEqual, x, 0.0);
        b.if_then(is_safe, |b| {
            let dividend = b.pool.u32(100);
            let quotient = b.binary(Binary::Divide, dividend, x);
            b.store(variable, quotient);
        });
        let result = b.load(variable);
        output(b, result);
    });
    assert!(text.contains("If(None) %1; Binary(Divide) 100, %0; Exit"), "{text}");
}

/// Functions that each call the one before `calls` times.
fn chain(length: usize, calls: usize) -> String {
    let mut module = module();
    let mut last = function(&mut module, Linkage::Internal, |b| output(b, Value::TRUE));
    for _ in 0..length {
        last =
            function(&mut module, Linkage::Internal, |b| (0..calls).for_each(|_| _ = b.emit_void(Op::Call(last), &[])));
    }
    optimized(module, |b| _ = b.emit_void(Op::Call(last), &[]))
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    assert_eq!(chain(50_000, 1), "output true");
}

#[test]
fn runaway_growth_is_an_error() {
    assert!(chain(4, 200).contains("the shader is too large"));
    assert!(printing_loop(LoopHint::Unroll, Some(u32::MAX)).starts_with("error at 7"));
}

#[test]
fn an_integer_is_known_where_it_equals_a_constant() {
    let text = optimized(module(), |b| {
        let x = input(b, Type::U32);
        let is_four = b.compare_with(Compare::Equal, x, 4.0);
        let branch = b.emit_void(Op::If(BranchHint::None), &[is_four]);
        for marker in [Op::Else, Op::End] {
            output(b, x);
            b.exit(branch, &[]);
            b.emit_void(marker, &[]);
        }
    });
    assert!(text.contains("output 4; Exit %2; Else; output %0"), "{text}");
}
