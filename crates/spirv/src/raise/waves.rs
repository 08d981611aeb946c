//! The wave operations that Vulkan lacks, or has only for scalars or with an extension.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Module, Op, Reduction, Type, Value, Wave, expand};
use smallvec::SmallVec;

use crate::{Extension, Options};

pub fn run(module: &mut Module, options: &Options) -> bool {
    let may_be_lacking =
        |op| matches!(op, Op::Wave(Wave::AllEqual | Wave::MultiPrefixCountBits | Wave::QuadAny | Wave::QuadAll));
    expand(module, may_be_lacking, |builder, inst, args| match inst.op {
        Op::Wave(op) => wave_operation(builder, op, inst.ty, args, options),
        _ => None,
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
