//! Constants, algebra and `precise`.

use hlslc_interface::Scalar::{self, *};
use hlslc_ir::{Formula, Math, Packing, Types};

use super::*;

/// The result of an operation on constant scalars or vectors, or the instruction that is left.
fn folded(op: Op, result: Type, args: &[(Scalar, &[f64])]) -> String {
    let text = optimized(module(), |b| {
        let constant = |&(scalar, numbers): &(Scalar, &[f64])| {
            let parts: Vec<Value> = numbers.iter().map(|&number| b.pool.number(Type::scalar(scalar), number)).collect();
            b.vector(&parts)
        };
        let args: Vec<Value> = args.iter().map(constant).collect();
        let value = b.emit(op, result, &args);
        output(b, value);
    });
    let constant = text.strip_prefix("output ").unwrap_or("not folded");
    constant.trim_start_matches(&format!("{} ", Types::default().display(result))).into()
}

fn same_type(op: Op, scalar: Scalar, numbers: &[f64]) -> String {
    folded(op, Type::scalar(scalar), &numbers.chunks(1).map(|number| (scalar, number)).collect::<Vec<_>>())
}

#[test]
fn integers_wrap_at_their_width() {
    assert_eq!(same_type(Op::Binary(Binary::Add), U16, &[65535.0, 2.0]), "1");
    assert_eq!(same_type(Op::Binary(Binary::Divide), I32, &[-2147483648.0, -1.0]), "-2147483648");
    assert_eq!(same_type(Op::Binary(Binary::Remainder), I32, &[-7.0, 4.0]), "-3");
    assert_eq!(same_type(Op::Binary(Binary::ShiftRight), I64, &[-8.0, 1.0]), "-4");
    assert_eq!(same_type(Op::Binary(Binary::Divide), U32, &[1.0, 0.0]), "not folded");
    assert_eq!(same_type(Op::Math(Math::ReverseBits), U16, &[1.0]), "32768");
    for (number, position) in [(-1.0, "4294967295"), (0.0, "4294967295"), (-5.0, "2"), (8.0, "3")] {
        assert_eq!(folded(Op::Math(Math::FirstBitHigh), Type::U32, &[(I32, &[number])]), position);
    }
}

#[test]
fn floats_round_as_their_type_does() {
    assert_eq!(same_type(Op::Binary(Binary::Add), F16, &[2048.0, 1.0]), "2048.0");
    assert_eq!(same_type(Op::Binary(Binary::Add), F32, &[16777216.0, 1.0]), "16777216.0");
    assert_eq!(same_type(Op::Math(Math::Round), F32, &[2.5]), "2.0");
    assert_eq!(same_type(Op::Math(Math::Min), F32, &[f64::NAN, 2.0]), "2.0");
    assert_eq!(same_type(Op::Math(Math::Saturate), F32, &[f64::NAN]), "0.0");
    assert_eq!(same_type(Op::Math(Math::Asin), F32, &[2.0]), "not folded");
    assert_eq!(folded(Op::Convert, Type::U32, &[(F32, &[-1.5])]), "0");
    assert_eq!(folded(Op::Convert, Type::I32, &[(F32, &[1e20])]), "2147483647");
    assert_eq!(folded(Op::Compare(Compare::NotEqual), Type::BOOL, &[(F32, &[f64::NAN][..]); 2]), "true");
}

#[test]
fn vectors_and_packed_words_fold() {
    let (x, y) = ((F32, &[1.0, 0.0, 0.0][..]), (F32, &[0.0, 2.0, 0.0][..]));
    assert_eq!(folded(Op::Formula(Formula::Cross), Type::vector(F32, 3), &[x, y]), "{0.0, 0.0, 2.0}");
    assert_eq!(folded(Op::Formula(Formula::Length), Type::F32, &[(F32, &[3.0, 4.0])]), "5.0");
    assert_eq!(folded(Op::Packing(Packing::FloatToHalfBits), Type::U32, &[(F32, &[1.0])]), "15360");
    assert_eq!(folded(Op::Packing(Packing::FloatToHalfBits), Type::U32, &[(F32, &[0.1])]), "not folded");
    let bytes = [(I32, &[1.0, -300.0, 300.0, 0.0][..])];
    assert_eq!(folded(Op::Packing(Packing::PackBytesClampSigned), Type::U32, &bytes), 0x007f_8001.to_string());
    let word = [(U32, &[f64::from(0x007f_8001)][..])];
    assert_eq!(folded(Op::Packing(Packing::UnpackBytes), Type::vector(I16, 4), &word), "{1, -128, 127, 0}");
}

#[test]
fn precise_reaches_back_through_variables() {
    let text = |is_precise: bool| {
        optimized(module(), |b| {
            let (x, variable) = (input(b, Type::F32), b.variable(Type::F32));
            let sum = b.binary_with(Binary::Add, x, 8388608.0);
            b.store(variable, sum);
            let sum = b.load(variable);
            let rounded = b.binary_with(Binary::Subtract, sum, 8388608.0);
            let result = if is_precise { b.emit_like(Op::Precise, &[rounded]) } else { rounded };
            output(b, result);
        })
    };
    assert_eq!(text(false), "input; output %0");
    assert_eq!(
        text(true),
        "precise input; precise Binary(Add) %0, 8388608.0; precise Binary(Subtract) %1, 8388608.0; output %2"
    );
}

#[test]
fn a_float_is_not_assumed_equal_to_itself() {
    let text = optimized(module(), |b| {
        let x = input(b, Type::F32);
        let is_nan = b.compare(Compare::NotEqual, x, x);
        output(b, is_nan);
    });
    assert_eq!(text, "input; Compare(NotEqual) %0, %0; output %1");
}

#[test]
fn moved_components_become_one_shuffle() {
    let text = optimized_with(module(), Options::new(VECTOR), |b| {
        let [first, second] = [(); 2].map(|()| input(b, Type::vector(F32, 4)));
        let reversed = b.swizzle(first, &[3, 2, 1, 0]);
        let part = b.extract(second, 1);
        let mixed = b.insert(reversed, 2, part);
        output(b, mixed);
    });
    assert_eq!(text, "input; input; Shuffle([3, 2, 5, 0]) %0, %1; output %2");
}
