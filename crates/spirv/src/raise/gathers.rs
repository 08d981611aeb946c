//! A gather with four offsets, which Vulkan has only for constants.

use hlslc_ir::{Builder, ImageOp, ImageOperands, Module, Op, Type, Value, expand};

pub fn run(module: &mut Module) -> bool {
    let has_offsets = |op| matches!(op, Op::Image { op: ImageOp::GatherOffsets(_), .. });
    expand(module, has_offsets, |builder, inst, args| match inst.op {
        Op::Image { op: ImageOp::GatherOffsets(channel), status } => {
            gather_with_varying_offsets(builder, channel, status, inst.ty, args)
        }
        _ => None,
    })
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
