//! Wave and quad intrinsics.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Op, Reduction, Type, Value, Wave};
use hlslc_sema::tree::Intrinsic;

use crate::emit::Emitter;

pub fn wave_operation(intrinsic: Intrinsic) -> Option<Wave> {
    Some(match intrinsic {
        Intrinsic::QuadAll => Wave::QuadAll,
        Intrinsic::QuadAny => Wave::QuadAny,
        Intrinsic::QuadReadAcrossDiagonal => Wave::QuadReadAcrossDiagonal,
        Intrinsic::QuadReadAcrossX => Wave::QuadReadAcrossX,
        Intrinsic::QuadReadAcrossY => Wave::QuadReadAcrossY,
        Intrinsic::QuadReadLaneAt => Wave::QuadReadLaneAt,
        Intrinsic::WaveActiveAllEqual => Wave::AllEqual,
        Intrinsic::WaveActiveAllTrue => Wave::AllTrue,
        Intrinsic::WaveActiveAnyTrue => Wave::AnyTrue,
        Intrinsic::WaveActiveBallot => Wave::Ballot,
        Intrinsic::WaveActiveBitAnd => Wave::Reduce(Reduction::And),
        Intrinsic::WaveActiveBitOr => Wave::Reduce(Reduction::Or),
        Intrinsic::WaveActiveBitXor => Wave::Reduce(Reduction::Xor),
        Intrinsic::WaveActiveCountBits => Wave::CountBits,
        Intrinsic::WaveActiveMax => Wave::Reduce(Reduction::Max),
        Intrinsic::WaveActiveMin => Wave::Reduce(Reduction::Min),
        Intrinsic::WaveActiveProduct => Wave::Reduce(Reduction::Product),
        Intrinsic::WaveActiveSum => Wave::Reduce(Reduction::Sum),
        Intrinsic::WaveGetLaneCount => Wave::LaneCount,
        Intrinsic::WaveGetLaneIndex => Wave::LaneIndex,
        Intrinsic::WaveIsFirstLane => Wave::IsFirstLane,
        Intrinsic::WaveMatch => Wave::Match,
        Intrinsic::WaveMultiPrefixBitAnd => Wave::MultiPrefix(Reduction::And),
        Intrinsic::WaveMultiPrefixBitOr => Wave::MultiPrefix(Reduction::Or),
        Intrinsic::WaveMultiPrefixBitXor => Wave::MultiPrefix(Reduction::Xor),
        Intrinsic::WaveMultiPrefixCountBits => Wave::MultiPrefixCountBits,
        Intrinsic::WaveMultiPrefixProduct => Wave::MultiPrefix(Reduction::Product),
        Intrinsic::WaveMultiPrefixSum => Wave::MultiPrefix(Reduction::Sum),
        Intrinsic::WavePrefixCountBits => Wave::PrefixCountBits,
        Intrinsic::WavePrefixProduct => Wave::Prefix(Reduction::Product),
        Intrinsic::WavePrefixSum => Wave::Prefix(Reduction::Sum),
        Intrinsic::WaveReadLaneAt => Wave::ReadLaneAt,
        Intrinsic::WaveReadLaneFirst => Wave::ReadLaneFirst,
        _ => return None,
    })
}

impl Emitter<'_> {
    pub(super) fn wave(&mut self, operation: Wave, args: &[Value], result: Type) -> Value {
        let op = Op::Wave(operation);
        let long = args.first().and_then(|&first| self.pool.types.as_long_vector(self.type_of(first)));
        let Some(&whole) = args.first().filter(|&&first| long.is_some() || self.matrix_shape(first).is_some()) else {
            return self.emit(op, result, args);
        };
        if operation == Wave::Match {
            let rows = match long {
                Some((_, length)) => {
                    (0..length.div_ceil(crate::emit::PIECE)).map(|index| self.piece(whole, index)).collect()
                }
                None => self.parts(whole),
            };
            let first = self.emit(op, result, &rows[..1]);
            return rows[1..].iter().fold(first, |lanes, &row| {
                let matching = self.emit(op, result, &[row]);
                self.binary(Binary::And, lanes, matching)
            });
        }
        let scalar = self.pool.types.component_of(result).unwrap_or(Scalar::U32);
        self.by_row(args, |ir, args| {
            let ty = ir.type_of(args[0]).with_scalar(scalar);
            ir.emit(op, ty, args)
        })
    }
}
