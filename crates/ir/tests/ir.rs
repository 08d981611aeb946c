//! The builder, the printer and `rewrite`, on small functions.

use hlslc_interface::{BranchHint, LoopHint, Profile, Scalar};
use hlslc_ir::{Binary, Builder, Compare, Function, Module, Op, Pool, Type, Value, rewrite, verify};
use hlslc_source::Span;

/// A module with one function from `uint` to `uint`.
fn module(body: impl FnOnce(&mut Builder, Value)) -> Module {
    let mut module = Module::new(Profile::parse("cs_6_0").unwrap());
    let mut function = Function::new("f", Span::NONE);
    (function.parameters, function.result) = ([Type::U32][..].into(), Type::U32);
    let mut builder = Builder::new(&mut module.pool, function);
    let parameter = builder.emit(Op::Parameter(0), Type::U32, &[]);
    body(&mut builder, parameter);
    let function = builder.function;
    module.add_function(function);
    module
}

fn halve_until_small(ir: &mut Builder, start: Value) {
    let repeat = ir.emit_void(Op::Loop(LoopHint::None), &[]);
    let current = ir.emit(Op::Phi, Type::U32, &[start]);
    let is_small = ir.compare_with(Compare::Less, current, 10.0);
    let test = ir.emit_void(Op::If(BranchHint::None), &[is_small]);
    ir.exit(repeat, &[current]);
    ir.emit_void(Op::Else, &[]);
    ir.exit(test, &[]);
    ir.emit_void(Op::End, &[]);
    let next = ir.binary_with(Binary::Divide, current, 2.0);
    ir.emit_void(Op::Repeat, &[repeat, next]);
    ir.emit_void(Op::End, &[]);
    let result = ir.emit(Op::Phi, Type::U32, &[]);
    ir.emit_void(Op::Return, &[result]);
}

#[test]
fn rewriting_renumbers_what_follows_a_replacement() {
    let mut module = module(halve_until_small);
    rewrite(&mut module.functions[0], &mut module.pool, |ir, inst, args| {
        (inst.op == Op::Binary(Binary::Divide)).then(|| {
            let even = ir.binary_with(Binary::And, args[0], 254.0);
            ir.binary_with(Binary::ShiftRight, even, 1.0)
        })
    });
    assert_eq!(verify(&module), Ok(()));
    let expected = "\
Internal function f(uint) -> uint
  %0: uint = Parameter(0)
  %1 = Loop(None)
    %2: uint = Phi %0
    %3: bool = Compare(Less) %2, 10
    %4 = If(None) %3
      Exit %1, %2
    Else
      Exit %4
    End
    %9: uint = Binary(And) %2, 254
    %10: uint = Binary(ShiftRight) %9, 1
    Repeat %1, %10
  End
  %13: uint = Phi
  Return %13
";
    assert_eq!(module.functions[0].display(&module.pool).to_string(), expected);
}

#[test]
fn brackets_pair_each_region_with_its_end() {
    let brackets = module(halve_until_small).functions[0].brackets();
    assert_eq!([1, 4, 6, 8, 11].map(|at| brackets[at]), [11, 6, 8, 4, 1]);
}

#[test]
fn equal_constants_are_one_value() {
    let mut pool = Pool::default();
    let minus_one = pool.number(Type::scalar(Scalar::I16), -1.0);
    assert_eq!(pool.scalar(Scalar::I16, 0xffff), minus_one);
    assert_eq!(pool.as_integer(minus_one), Some(-1));

    let (array, zero) = (pool.types.array(Type::F32, 2), pool.zero(Type::F32));
    let zeros = pool.zero(array);
    assert_eq!(pool.composite(array, &[zero, zero]), zeros);
    assert_eq!([1, 2].map(|index| pool.constant_part(zeros, index)), [Some(zero), None]);
    assert_ne!(pool.number(Type::F32, -0.0), zero);
}
