//! Wave and quad operations.

use hlslc_interface::Scalar;
use hlslc_ir::{Reduction, Type, Value, Wave};
use spirv::{BuiltIn, Capability, GroupOperation, Op as Code, Scope};

use super::arithmetic::by_kind;
use super::binary::{Id, Words};
use super::body::Body;
use crate::Extension;

fn reduction_code(reduction: Reduction, scalar: Scalar) -> Code {
    use Code::*;
    let is_bool = scalar == Scalar::Bool;
    match reduction {
        Reduction::And | Reduction::Min | Reduction::Product if is_bool => GroupNonUniformLogicalAnd,
        Reduction::Or | Reduction::Max | Reduction::Sum if is_bool => GroupNonUniformLogicalOr,
        Reduction::Xor if is_bool => GroupNonUniformLogicalXor,
        Reduction::Sum => by_kind(scalar, [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd]),
        Reduction::Product => by_kind(scalar, [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul]),
        Reduction::Min => by_kind(scalar, [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin]),
        Reduction::Max => by_kind(scalar, [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax]),
        Reduction::And => GroupNonUniformBitwiseAnd,
        Reduction::Or => GroupNonUniformBitwiseOr,
        Reduction::Xor => GroupNonUniformBitwiseXor,
    }
}

impl Body<'_, '_> {
    pub(super) fn wave(&mut self, op: Wave, ty: Type, args: &[Value]) -> Id {
        use Capability::*;
        let mut operands = self.ids_of(args);
        let scalar = ty.as_vector().map_or(Scalar::U32, |(scalar, _)| scalar);
        let (code, capability) = match op {
            Wave::LaneIndex => return self.load_builtin(BuiltIn::SubgroupLocalInvocationId, ty),
            Wave::LaneCount => return self.load_builtin(BuiltIn::SubgroupSize, ty),
            Wave::IsFirstLane => (Code::GroupNonUniformElect, GroupNonUniform),
            Wave::AnyTrue => (Code::GroupNonUniformAny, GroupNonUniformVote),
            Wave::AllTrue => (Code::GroupNonUniformAll, GroupNonUniformVote),
            Wave::AllEqual => (Code::GroupNonUniformAllEqual, GroupNonUniformVote),
            Wave::Ballot => (Code::GroupNonUniformBallot, GroupNonUniformBallot),
            Wave::ReadLaneAt => (Code::GroupNonUniformShuffle, GroupNonUniformShuffle),
            Wave::ReadLaneFirst => (Code::GroupNonUniformBroadcastFirst, GroupNonUniformBallot),
            Wave::CountBits | Wave::PrefixCountBits => {
                let lanes = if op == Wave::CountBits { GroupOperation::Reduce } else { GroupOperation::ExclusiveScan };
                operands =
                    Words::from_slice(&[lanes as u32, self.wave(Wave::Ballot, Type::vector(Scalar::U32, 4), args)]);
                (Code::GroupNonUniformBallotBitCount, GroupNonUniformBallot)
            }
            Wave::Reduce(reduction) | Wave::Prefix(reduction) | Wave::MultiPrefix(reduction) => {
                let lanes = match op {
                    Wave::Reduce(_) => GroupOperation::Reduce,
                    Wave::Prefix(_) => GroupOperation::ExclusiveScan,
                    _ => {
                        self.out.require_from(Extension::NvPartitioned, GroupNonUniformPartitionedEXT);
                        GroupOperation::PartitionedExclusiveScanEXT
                    }
                };
                operands.insert(0, lanes as u32);
                let is_partitioned = matches!(op, Wave::MultiPrefix(_));
                (
                    reduction_code(reduction, scalar),
                    if is_partitioned { GroupNonUniformPartitionedEXT } else { GroupNonUniformArithmetic },
                )
            }
            Wave::Match => {
                self.out.require_from(Extension::NvPartitioned, GroupNonUniformPartitionedEXT);
                return self.emit(Code::GroupNonUniformPartitionEXT, ty, &operands);
            }
            Wave::QuadAny | Wave::QuadAll => {
                self.out.require_from(Extension::QuadControl, QuadControlKHR);
                let code =
                    if op == Wave::QuadAny { Code::GroupNonUniformQuadAnyKHR } else { Code::GroupNonUniformQuadAllKHR };
                return self.emit(code, ty, &operands);
            }
            // Before SPIR-V 1.5, a broadcast takes only a constant lane.
            Wave::QuadReadLaneAt if !args[1].is_constant() && self.out.version() < 5 => {
                let masked = [self.load_builtin(BuiltIn::SubgroupLocalInvocationId, Type::U32), self.out.u32(!3)];
                let first = self.emit(Code::BitwiseAnd, Type::U32, &masked);
                operands[1] = self.emit(Code::IAdd, Type::U32, &[first, operands[1]]);
                (Code::GroupNonUniformShuffle, GroupNonUniformShuffle)
            }
            Wave::QuadReadLaneAt => (Code::GroupNonUniformQuadBroadcast, GroupNonUniformQuad),
            Wave::QuadReadAcrossX | Wave::QuadReadAcrossY | Wave::QuadReadAcrossDiagonal => {
                let direction =
                    u32::from(op == Wave::QuadReadAcrossY) + 2 * u32::from(op == Wave::QuadReadAcrossDiagonal);
                operands.push(self.out.u32(direction));
                (Code::GroupNonUniformQuadSwap, GroupNonUniformQuad)
            }
            Wave::MultiPrefixCountBits => return self.out.error("this wave operation is not supported for Vulkan"),
        };
        self.out.require(capability);
        operands.insert(0, self.out.u32(Scope::Subgroup as u32));
        self.emit(code, ty, &operands)
    }
}
