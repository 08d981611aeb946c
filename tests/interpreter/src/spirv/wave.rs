//! SPIR-V's subgroup operations.

use anyhow::{Result, bail};
use spirv::{GroupOperation, Op as Code};

use super::Shader;
use super::function::Operation;
use crate::program::{Combine, Float, Integer, Register, Wave, system};
use crate::scalar::Type;

fn reduction(code: Code) -> Option<Combine> {
    Some(Combine::Integer(match code {
        Code::GroupNonUniformFAdd => return Some(Combine::Float(Float::Add)),
        Code::GroupNonUniformFMul => return Some(Combine::Float(Float::Multiply)),
        Code::GroupNonUniformFMin => return Some(Combine::Float(Float::Min)),
        Code::GroupNonUniformFMax => return Some(Combine::Float(Float::Max)),
        Code::GroupNonUniformIAdd => Integer::Add,
        Code::GroupNonUniformIMul => Integer::Multiply,
        Code::GroupNonUniformSMin => Integer::SignedMin,
        Code::GroupNonUniformSMax => Integer::SignedMax,
        Code::GroupNonUniformUMin => Integer::UnsignedMin,
        Code::GroupNonUniformUMax => Integer::UnsignedMax,
        Code::GroupNonUniformBitwiseAnd | Code::GroupNonUniformLogicalAnd => Integer::And,
        Code::GroupNonUniformBitwiseOr | Code::GroupNonUniformLogicalOr => Integer::Or,
        Code::GroupNonUniformBitwiseXor | Code::GroupNonUniformLogicalXor => Integer::Xor,
        _ => return None,
    }))
}

impl Shader<'_> {
    /// The lanes that a scan takes in. The operands are the scope, the kind of scan, the value, and a partition or a
    /// cluster's size.
    fn scanned_lanes(&mut self, x: &[u32]) -> Result<Register> {
        use GroupOperation::*;
        let b = self.b;
        let lanes = match GroupOperation::from_u32(x[1]) {
            Some(Reduce | PartitionedReduceEXT) => b.all_lanes(),
            Some(ExclusiveScan | PartitionedExclusiveScanEXT) => b.lower_lanes(),
            Some(InclusiveScan | PartitionedInclusiveScanEXT) => {
                b.low_bits(b.integer_by(Integer::Add, Type::WORD, system::LANE, 1))
            }
            Some(ClusteredReduce) => {
                let size = u64::from(self.module.constant(x[3])?);
                let first = b.integer_by(Integer::And, Type::WORD, system::LANE, size.wrapping_neg());
                return Ok(b.integer(Integer::ShiftLeft, Type::WORD, b.low_bits(b.int(size.min(32))), first));
            }
            None => bail!("a kind of scan is not known"),
        };
        Ok(match x.get(3) {
            Some(&partition) => b.integer(Integer::And, Type::WORD, lanes, self.one(partition)?),
            None => lanes,
        })
    }

    pub(super) fn wave(&mut self, operation: &Operation) -> Result<Option<Vec<Register>>> {
        let (b, x, ty, code) = (self.b, operation.operands, operation.ty(), operation.code);
        let each = |values: Vec<Register>, op, argument| {
            values.into_iter().map(|it| b.wave(op, ty, &[it, argument])).collect()
        };
        let word = |op, left, right| b.integer(op, Type::WORD, left, right);
        if let Some(op) = reduction(code) {
            return Ok(Some(each(self.get(x[2])?, Wave::Reduce(op), self.scanned_lanes(x)?)));
        }
        Ok(Some(match code {
            Code::GroupNonUniformElect => vec![b.is_first_lane()],
            Code::GroupNonUniformAll => vec![b.reduce(Integer::And, ty, self.one(x[1])?)],
            Code::GroupNonUniformAny => vec![b.reduce(Integer::Or, ty, self.one(x[1])?)],
            Code::GroupNonUniformAllEqual => {
                let ty = self.scalar_type(x[1])?;
                vec![self.get(x[1])?.into_iter().fold(b.int(1), |all, it| word(Integer::And, all, b.all_equal(ty, it)))]
            }
            Code::GroupNonUniformPartitionEXT => {
                let ty = self.scalar_type(x[0])?;
                let matches = self.get(x[0])?.into_iter().map(|it| b.wave(Wave::Match, ty, &[it]));
                b.lane_mask(matches.fold(b.all_lanes(), |all, lanes| word(Integer::And, all, lanes)))
            }
            Code::GroupNonUniformBallot => b.lane_mask(b.wave(Wave::Ballot, Type::BOOL, &self.get(x[1])?)),
            Code::GroupNonUniformBallotBitCount => {
                vec![word(Integer::CountBits, word(Integer::And, self.one(x[2])?, self.scanned_lanes(x)?), b.int(0))]
            }
            Code::GroupNonUniformBallotFindLSB => vec![word(Integer::LowestBit, self.one(x[1])?, b.int(0))],
            Code::GroupNonUniformBallotFindMSB => vec![word(Integer::HighestBit, self.one(x[1])?, b.int(0))],
            Code::GroupNonUniformInverseBallot | Code::GroupNonUniformBallotBitExtract => {
                let lane = self.all(&x[2..])?.pop().unwrap_or(system::LANE);
                vec![word(Integer::And, word(Integer::ShiftRight, self.one(x[1])?, lane), b.int(1))]
            }
            Code::GroupNonUniformBroadcastFirst => each(self.get(x[1])?, Wave::ReadFirst, b.int(0)),
            Code::GroupNonUniformBroadcast | Code::GroupNonUniformShuffle => {
                each(self.get(x[1])?, Wave::ReadLane, self.one(x[2])?)
            }
            Code::GroupNonUniformShuffleXor | Code::GroupNonUniformShuffleUp | Code::GroupNonUniformShuffleDown => {
                let op = match code {
                    Code::GroupNonUniformShuffleXor => Integer::Xor,
                    Code::GroupNonUniformShuffleUp => Integer::Subtract,
                    _ => Integer::Add,
                };
                each(self.get(x[1])?, Wave::ReadLane, word(op, system::LANE, self.one(x[2])?))
            }
            Code::GroupNonUniformQuadBroadcast => each(self.get(x[1])?, Wave::ReadQuad, self.one(x[2])?),
            Code::GroupNonUniformQuadSwap => {
                let flip = u64::from(self.module.constant(x[2])?) + 1;
                self.get(x[1])?.into_iter().map(|it| b.read_across(ty, it, flip)).collect()
            }
            Code::GroupNonUniformQuadAllKHR => vec![b.quad_vote(Integer::And, self.one(x[0])?)],
            Code::GroupNonUniformQuadAnyKHR => vec![b.quad_vote(Integer::Or, self.one(x[0])?)],
            _ => return Ok(None),
        }))
    }
}
