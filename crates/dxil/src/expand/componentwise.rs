//! Functions that work on each component by itself.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Compare, Derivative, Formula, Inst, Math, Op, Packing, Type, Value};
use smallvec::SmallVec;

pub fn expand(out: &mut Builder, inst: &Inst, args: &[Value]) -> Option<Value> {
    Some(match (inst.op, args) {
        (Op::Math(Math::Abs), &[x]) if !out.scalar(x).is_float() => {
            let negated = out.negate(x);
            out.math(Math::Max, &[x, negated])
        }
        (Op::Formula(Formula::Clamp), &[x, low, high]) => {
            let raised = out.math(Math::Max, &[x, low]);
            out.math(Math::Min, &[raised, high])
        }
        (Op::Formula(Formula::Sign | Formula::IntegerSign), &[x]) => {
            let sign = sign(out, x);
            out.convert(sign, inst.ty.as_vector()?.0)
        }
        (Op::Formula(Formula::Exp), &[x]) => {
            let scaled = out.binary_with(Binary::Multiply, x, LOG2_E);
            out.math(Math::Exp2, &[scaled])
        }
        (Op::Formula(Formula::Log), &[x]) => {
            let log = out.math(Math::Log2, &[x]);
            out.binary_with(Binary::Multiply, log, LN_2)
        }
        (Op::Formula(Formula::Modulo), &[x, y]) => fmod(out, x, y),
        (Op::Formula(Formula::Atan2), &[y, x]) => atan2(out, y, x),
        (Op::Formula(Formula::Lerp), &[from, to, amount]) => lerp(out, from, to, amount),
        (Op::Formula(Formula::SmoothStep), &[low, high, x]) => smooth_step(out, low, high, x),
        (Op::Derivative(Derivative::Width), &[x]) => fwidth(out, x),
        (Op::Packing(Packing::MaskedSumOfDifferences), _) => by_lane(out, inst, args),
        _ => return None,
    })
}

fn by_lane(out: &mut Builder, inst: &Inst, args: &[Value]) -> Value {
    let lane = |lane| {
        let operands: SmallVec<[Value; 3]> = args.iter().map(|&arg| out.extract(arg, lane)).collect();
        out.emit(inst.op, Type::U32, &operands)
    };
    let lanes: SmallVec<[Value; 4]> = (0..inst.ty.lanes().into()).map(lane).collect();
    out.vector(&lanes)
}

fn sign(out: &mut Builder, x: Value) -> Value {
    let [positive, negative] = [Compare::Greater, Compare::Less].map(|test| {
        let holds = out.compare_with(test, x, 0.0);
        out.convert(holds, Scalar::I32)
    });
    out.subtract(positive, negative)
}

fn fmod(out: &mut Builder, x: Value, y: Value) -> Value {
    let quotient = out.binary(Binary::Divide, x, y);
    let zero = out.number_like(quotient, 0.0);
    let is_positive = out.compare(Compare::GreaterEqual, quotient, zero);
    let size = out.math(Math::Abs, &[quotient]);
    let fraction = out.math(Math::Fraction, &[size]);
    let negative = out.negate(fraction);
    let signed = out.select(is_positive, fraction, negative);
    out.multiply(signed, y)
}

fn atan2(out: &mut Builder, y: Value, x: Value) -> Value {
    let slope = out.binary(Binary::Divide, y, x);
    let angle = out.math(Math::Atan, &[slope]);
    let [left, vertical] = [Compare::Less, Compare::Equal].map(|test| out.compare_with(test, x, 0.0));
    let [above, below] = [Compare::GreaterEqual, Compare::Less].map(|test| out.compare_with(test, y, 0.0));
    let corrections = [
        (left, above, out.binary_with(Binary::Add, angle, PI)),
        (left, below, out.binary_with(Binary::Add, angle, -PI)),
        (vertical, below, out.number_like(x, -FRAC_PI_2)),
        (vertical, above, out.number_like(x, FRAC_PI_2)),
    ];
    corrections.into_iter().fold(angle, |angle, (horizontally, vertically, corrected)| {
        let applies = out.binary(Binary::And, horizontally, vertically);
        out.select(applies, corrected, angle)
    })
}

fn lerp(out: &mut Builder, from: Value, to: Value, amount: Value) -> Value {
    let range = out.subtract(to, from);
    let part = out.multiply(amount, range);
    out.add(from, part)
}

fn smooth_step(out: &mut Builder, low: Value, high: Value, x: Value) -> Value {
    let (range, along) = (out.subtract(high, low), out.subtract(x, low));
    let ratio = out.binary(Binary::Divide, along, range);
    let t = out.math(Math::Saturate, &[ratio]);
    let (three, twice) = (out.number_like(t, 3.0), out.binary_with(Binary::Multiply, t, 2.0));
    let falling = out.subtract(three, twice);
    let product = out.multiply(t, falling);
    out.multiply(t, product)
}

fn fwidth(out: &mut Builder, x: Value) -> Value {
    let [across, down] = [Derivative::CoarseX, Derivative::CoarseY].map(|direction| {
        let change = out.emit_like(Op::Derivative(direction), &[x]);
        out.math(Math::Abs, &[change])
    });
    out.add(across, down)
}
