//! `GetSamplePosition`, from a table.

use hlslc_interface::Scalar;
use hlslc_ir::{
    Binary, Builder, Compare, Global, GlobalKind, ImageOp, ImageOperands, Module, Op, Space, Type, Value, expand,
};
use hlslc_source::Span;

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

pub fn run(module: &mut Module) -> bool {
    let is_query = |op| matches!(op, Op::Image { op: ImageOp::SamplePosition, .. });
    if !module.functions.iter().flat_map(|function| &function.insts).any(|inst| is_query(inst.op)) {
        return false;
    }
    let table = sample_position_table(module);
    expand(module, is_query, |builder, inst, args| is_query(inst.op).then(|| sample_position(builder, table, args)))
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
