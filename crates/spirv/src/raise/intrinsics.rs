//! Spells out the operations that Vulkan lacks, or has only for 32 bits or for scalars.

use hlslc_interface::Scalar;
use hlslc_ir::{
    Binary, Builder, Compare, Global, GlobalKind, ImageOp, ImageOperands, Inst, Math, Module, Op, Reduction, Space,
    Type, Value, Wave,
};
use hlslc_source::Span;
use smallvec::SmallVec;

use super::rewrite_where;
use crate::{Extension, Options};

/// The standard patterns for 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel. That for `n` starts at `n - 1`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 31] = [
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

fn is_expanded(op: Op) -> bool {
    use Math::*;
    matches!(
        op,
        Op::Math(IsFinite | IsNormal | CountBits | FirstBitLow | FirstBitHigh | ReverseBits)
            | Op::Wave(Wave::AllEqual | Wave::MultiPrefixCountBits | Wave::QuadAny | Wave::QuadAll)
            | Op::Image { op: ImageOp::SamplePosition | ImageOp::GatherOffsets(_), .. }
    )
}

pub fn run(module: &mut Module, options: &Options) -> bool {
    let is_sample_position = |inst: &Inst| matches!(inst.op, Op::Image { op: ImageOp::SamplePosition, .. });
    let needs_positions = module.functions.iter().flat_map(|function| &function.insts).any(is_sample_position);
    let positions = needs_positions.then(|| sample_position_table(module));
    let mut changed = false;
    rewrite_where(module, is_expanded, |builder, inst, args| {
        let expanded = match inst.op {
            Op::Math(op @ (Math::IsFinite | Math::IsNormal)) => classify_float(builder, op, args[0]),
            Op::Math(op @ (Math::CountBits | Math::FirstBitLow | Math::FirstBitHigh | Math::ReverseBits)) => {
                bit_operation(builder, op, args[0])?
            }
            Op::Wave(op) => wave_operation(builder, op, inst.ty, args, options)?,
            Op::Image { op: ImageOp::SamplePosition, .. } => sample_position(builder, positions?, args),
            Op::Image { op: ImageOp::GatherOffsets(channel), status } => {
                gather_with_varying_offsets(builder, channel, status, inst.ty, args)?
            }
            _ => return None,
        };
        changed = true;
        Some(expanded)
    });
    changed
}

fn classify_float(builder: &mut Builder, op: Math, value: Value) -> Value {
    let [is_nan, is_infinite] = [Math::IsNan, Math::IsInfinite].map(|test| builder.math(test, &[value]));
    let is_special = builder.binary(Binary::Or, is_nan, is_infinite);
    let is_finite = builder.emit_like(Op::Not, &[is_special]);
    if op == Math::IsFinite {
        return is_finite;
    }
    let smallest_normal = match builder.scalar_of(value) {
        Some(Scalar::F16) => 1.0 / 16384.0,
        Some(Scalar::F64) => f64::MIN_POSITIVE,
        _ => f32::MIN_POSITIVE.into(),
    };
    let magnitude = builder.math(Math::Abs, &[value]);
    let is_large_enough = builder.compare_with(Compare::GreaterEqual, magnitude, smallest_normal);
    builder.binary(Binary::And, is_finite, is_large_enough)
}

/// `None` for 32 bits, which Vulkan has.
fn bit_operation(builder: &mut Builder, op: Math, mut value: Value) -> Option<Value> {
    let scalar = builder.scalar_of(value).filter(|scalar| scalar.bytes() != 4)?;
    if op == Math::FirstBitHigh && scalar.is_signed() {
        let sign = builder.binary_with(Binary::ShiftRight, value, (scalar.bits() - 1).into());
        value = builder.binary(Binary::Xor, value, sign);
    }
    let bits = builder.bitcast(value, scalar.unsigned());
    let low = builder.convert(bits, Scalar::U32);
    let low = builder.math(op, &[low]);
    if scalar.bytes() == 2 {
        if op != Math::ReverseBits {
            return Some(low);
        }
        let reversed = builder.binary_with(Binary::ShiftRight, low, 16.0);
        return Some(builder.convert(reversed, scalar));
    }
    let high = builder.binary_with(Binary::ShiftRight, bits, 32.0);
    let high = builder.convert(high, Scalar::U32);
    let high = builder.math(op, &[high]);
    Some(match op {
        Math::CountBits => builder.binary(Binary::Add, low, high),
        Math::ReverseBits => {
            let [low, high] = [low, high].map(|half| builder.convert(half, Scalar::U64));
            let low = builder.binary_with(Binary::ShiftLeft, low, 32.0);
            let reversed = builder.binary(Binary::Or, low, high);
            builder.bitcast(reversed, scalar)
        }
        _ => {
            // "None" is all ones: the largest unsigned number and the smallest signed one here, and `| 32` keeps it.
            let high = builder.binary_with(Binary::Or, high, 32.0);
            let (choose, order) =
                if op == Math::FirstBitLow { (Math::Min, Scalar::U32) } else { (Math::Max, Scalar::I32) };
            let halves = [low, high].map(|half| builder.bitcast(half, order));
            let position = builder.math(choose, &halves);
            builder.bitcast(position, Scalar::U32)
        }
    })
}

fn wave_operation(builder: &mut Builder, op: Wave, ty: Type, args: &[Value], options: &Options) -> Option<Value> {
    match op {
        Wave::AllEqual if ty.lanes() > 1 => {
            let components = builder.parts(args[0]).into_iter();
            let verdicts: SmallVec<[Value; 4]> =
                components.map(|component| builder.emit(Op::Wave(op), Type::BOOL, &[component])).collect();
            Some(builder.vector(&verdicts))
        }
        Wave::MultiPrefixCountBits => {
            let count = builder.convert(args[0], Scalar::U32);
            Some(builder.emit(Op::Wave(Wave::MultiPrefix(Reduction::Sum)), ty, &[count, args[1]]))
        }
        Wave::QuadAny | Wave::QuadAll if !options.permits(Extension::QuadControl) => {
            let combine = if op == Wave::QuadAny { Binary::Or } else { Binary::And };
            Some([Wave::QuadReadAcrossX, Wave::QuadReadAcrossY].into_iter().fold(args[0], |own, across| {
                let neighbour = builder.emit(Op::Wave(across), Type::BOOL, &[own]);
                builder.binary(combine, own, neighbour)
            }))
        }
        _ => None,
    }
}

fn sample_position_table(module: &mut Module) -> Value {
    let pool = &mut module.pool;
    let pair = Type::vector(Scalar::F32, 2);
    let positions = SAMPLE_POSITIONS.map(|position| {
        let axes = position.map(|sixteenths| pool.number(Type::F32, f64::from(sixteenths) / 16.0));
        pool.composite(pair, &axes)
    });
    let ty = pool.types.array(pair, positions.len() as u32);
    let kind = GlobalKind::Variable { initializer: Some(pool.composite(ty, &positions)) };
    let id = module.add_global(Global { kind, ..Global::variable("sample.positions", Space::Private, ty, Span::NONE) });
    module.address_of(id)
}

/// Vulkan cannot ask an image for its sample positions, so this assumes the standard ones.
fn sample_position(builder: &mut Builder, table: Value, args: &[Value]) -> Value {
    let operands = ImageOperands::from_args(args);
    let query = Op::Image { op: ImageOp::LevelOrSampleCount, status: false };
    let count = builder.emit(query, Type::U32, &ImageOperands::new(operands.image).to_args());
    let sample = builder.convert(operands.sample, Scalar::U32);
    let exists = builder.compare(Compare::Less, sample, count);
    let is_standard = builder.compare_with(Compare::LessEqual, count, 16.0);
    let is_known = builder.binary(Binary::And, exists, is_standard);
    let first = builder.binary_with(Binary::Subtract, count, 1.0);
    let index = builder.binary(Binary::Add, first, sample);
    let centre = builder.pool.u32(0);
    let index = builder.select(is_known, index, centre);
    let pointer = builder.access(table, index);
    builder.load(pointer)
}

/// Four gathers, each of which gives one component. `None` if the offsets are constants.
fn gather_with_varying_offsets(
    builder: &mut Builder,
    channel: u8,
    status: bool,
    ty: Type,
    args: &[Value],
) -> Option<Value> {
    let operands = ImageOperands::from_args(args);
    if operands.offset.is_constant() {
        return None;
    }
    let gathers: [Value; 4] = std::array::from_fn(|corner| {
        let offset = builder.extract(operands.offset, corner as u32);
        builder.emit(
            Op::Image { op: ImageOp::Gather(channel), status },
            ty,
            &ImageOperands { offset, ..operands }.to_args(),
        )
    });
    let components: [Value; 4] = std::array::from_fn(|corner| {
        let texels = if status { builder.extract(gathers[corner], 0) } else { gathers[corner] };
        builder.extract(texels, corner as u32)
    });
    let texels = builder.vector(&components);
    if !status {
        return Some(texels);
    }
    // The status of the first gather that missed, if any did.
    let codes = gathers.map(|gather| builder.extract(gather, 1));
    let code = codes[1..].iter().fold(codes[0], |so_far, &next| {
        let is_resident = builder.emit(Op::IsResident, Type::BOOL, &[so_far]);
        builder.select(is_resident, next, so_far)
    });
    Some(builder.construct(ty, &[texels, code]))
}
