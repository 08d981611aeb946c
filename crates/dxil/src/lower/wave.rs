//! Wave and quad operations, barriers and helper lanes.

use hlslc_interface::{Scalar, Stage};
use hlslc_ir::{Binary, Compare, Global, GlobalKind, Module, Op, Reduction, Space, Type, Value, Wave};
use hlslc_source::Span;
use smallvec::smallvec;

use super::place::stored_scalar;
use super::{Leaves, Lowering};
use crate::operation::Operation;
use crate::target::barrier;

/// Adds the variable that `IsHelperLane` needs before Shader Model 6.6, if the code has both that and `discard`.
pub fn discard_flag(module: &mut Module) -> Option<Value> {
    let has = |op| module.functions.iter().flat_map(|function| &function.insts).any(|inst| inst.op == op);
    (module.profile.model.minor < 6 && has(Op::IsHelperLane) && has(Op::Discard)).then(|| {
        let kind = GlobalKind::Variable { initializer: Some(module.pool.u32(0)) };
        let id =
            module.add_global(Global { kind, ..Global::variable("discarded", Space::Private, Type::U32, Span::NONE) });
        module.address_of(id)
    })
}

impl Lowering<'_, '_> {
    pub fn wave(&mut self, wave: Wave, ty: Type, args: &[Value]) -> Leaves {
        let simple = |this: &mut Self, operation| {
            let args = this.get_all(args);
            smallvec![this.call(operation, ty, &args)]
        };
        match wave {
            Wave::IsFirstLane => simple(self, Operation::WaveIsFirstLane),
            Wave::LaneIndex => simple(self, Operation::WaveGetLaneIndex),
            Wave::LaneCount => simple(self, Operation::WaveGetLaneCount),
            Wave::AnyTrue => simple(self, Operation::WaveAnyTrue),
            Wave::AllTrue => simple(self, Operation::WaveAllTrue),
            Wave::CountBits => simple(self, Operation::WaveAllBitCount),
            Wave::PrefixCountBits => simple(self, Operation::WavePrefixBitCount),
            Wave::MultiPrefixCountBits => simple(self, Operation::WaveMultiPrefixBitCount),
            Wave::Ballot => {
                let condition = self.one(args[0]);
                self.call_for_parts(Operation::WaveActiveBallot, Scalar::U32, 4, &[condition])
            }
            Wave::Match => self.wave_match(args[0]),
            Wave::AllEqual => self.across_lanes(Operation::WaveActiveAllEqual, args, &[]),
            Wave::ReadLaneAt => self.across_lanes(Operation::WaveReadLaneAt, args, &[]),
            Wave::ReadLaneFirst => self.across_lanes(Operation::WaveReadLaneFirst, args, &[]),
            Wave::QuadReadLaneAt => self.across_lanes(Operation::QuadReadLaneAt, args, &[]),
            Wave::QuadReadAcrossX => self.across_lanes(Operation::QuadOp, args, &[0]),
            Wave::QuadReadAcrossY => self.across_lanes(Operation::QuadOp, args, &[1]),
            Wave::QuadReadAcrossDiagonal => self.across_lanes(Operation::QuadOp, args, &[2]),
            Wave::Reduce(reduction) | Wave::Prefix(reduction) | Wave::MultiPrefix(reduction) => {
                self.reduce(wave, reduction, ty, args)
            }
            Wave::QuadAny | Wave::QuadAll => smallvec![self.quad_vote(wave == Wave::QuadAll, args[0])],
        }
    }

    /// Calls an operation for each component of the first operand, with the other operands and then `modes`.
    fn across_lanes(&mut self, operation: Operation, args: &[Value], modes: &[u32]) -> Leaves {
        use Operation::*;
        let mut operands: Leaves = smallvec![Value::NONE];
        operands.extend(self.get_all(&args[1..]));
        operands.extend(modes.iter().map(|&mode| self.u32(mode)));
        let takes_bool = matches!(operation, WaveActiveAllEqual | WaveReadLaneAt | WaveReadLaneFirst | QuadReadLaneAt);
        let results = self.get(args[0]).into_iter().map(|value| {
            let scalar = self.out.scalar_of(value).unwrap_or(Scalar::U32);
            let carried = if takes_bool { scalar } else { stored_scalar(scalar) };
            operands[0] = self.out.convert(value, carried);
            if operation == WaveActiveAllEqual {
                return self.call(operation, Type::BOOL, &operands);
            }
            let result = self.call(operation, Type::scalar(carried), &operands);
            self.out.convert(result, scalar)
        });
        results.collect()
    }

    fn reduce(&mut self, wave: Wave, reduction: Reduction, ty: Type, args: &[Value]) -> Leaves {
        use Reduction::*;
        let is_unsigned = self.out.pool.types.scalar_of(ty).is_some_and(Scalar::is_unsigned).into();
        let code = |kinds: &[Reduction]| kinds.iter().position(|&kind| kind == reduction).unwrap_or(0) as u32;
        match (wave, reduction) {
            (Wave::MultiPrefix(_), _) => self.across_lanes(
                Operation::WaveMultiPrefixOp,
                args,
                &[code(&[Sum, And, Or, Xor, Product]), is_unsigned],
            ),
            (Wave::Prefix(_), _) => {
                self.across_lanes(Operation::WavePrefixOp, args, &[code(&[Sum, Product]), is_unsigned])
            }
            (_, And | Or | Xor) => self.across_lanes(Operation::WaveActiveBit, args, &[code(&[And, Or, Xor])]),
            _ => self.across_lanes(Operation::WaveActiveOp, args, &[code(&[Sum, Product, Min, Max]), is_unsigned]),
        }
    }

    fn wave_match(&mut self, value: Value) -> Leaves {
        let mut all: Option<Leaves> = None;
        for component in self.get(value) {
            let component = self.for_storage(component);
            let mask = self.call_for_parts(Operation::WaveMatch, Scalar::U32, 4, &[component]);
            all = Some(match all {
                Some(all) => all.into_iter().zip(mask).map(|(a, b)| self.out.binary(Binary::And, a, b)).collect(),
                None => mask,
            });
        }
        all.unwrap_or_default()
    }

    fn quad_vote(&mut self, all: bool, condition: Value) -> Value {
        let own = self.one(condition);
        if self.model() >= 7 {
            let mode = self.u32(all.into());
            return self.call(Operation::QuadVote, Type::BOOL, &[own, mode]);
        }
        (0..3).fold(own, |vote, direction| {
            let neighbour = self.across_lanes(Operation::QuadOp, &[condition], &[direction])[0];
            self.out.binary(if all { Binary::And } else { Binary::Or }, vote, neighbour)
        })
    }

    pub fn lane_operation(&mut self, op: Op, args: &[Value]) -> Leaves {
        match op {
            Op::Discard => {
                if let Some(flag) = self.context.discarded {
                    let one = self.u32(1);
                    self.out.store(flag, one);
                }
                self.call_void(Operation::Discard, &[Value::TRUE])
            }
            Op::IsHelperLane => smallvec![self.is_helper_lane()],
            Op::Barrier(kind) => {
                let parts = [
                    (kind.sync, barrier::SYNC),
                    (kind.device_memory, barrier::DEVICE_FENCE),
                    (kind.group_memory, barrier::GROUP_SHARED_FENCE),
                ];
                let mode = self.u32(parts.iter().map(|&(wanted, bit)| if wanted { bit } else { 0 }).sum());
                self.call_void(Operation::Barrier, &[mode])
            }
            _ if self.out.pool.types.as_resource(self.source_type(args[0])).is_some() => {
                let args = [self.handle(args[0]), self.one(args[1])];
                self.call_void(Operation::BarrierByMemoryHandle, &args)
            }
            _ => {
                let is_by_type = self.source_type(args[0]) == Type::U32;
                let args = self.get_all(args);
                self.call_void(
                    if is_by_type { Operation::BarrierByMemoryType } else { Operation::BarrierByNodeRecordHandle },
                    &args,
                )
            }
        }
    }

    /// Before Shader Model 6.6, a helper is a pixel that covers no sample or has been discarded.
    fn is_helper_lane(&mut self) -> Value {
        if self.model() >= 6 {
            return self.call(Operation::IsHelperLane, Type::BOOL, &[]);
        }
        if self.stage == Stage::Library {
            return self.refuse(Type::BOOL, "outside an entry point, 'IsHelperLane' needs Shader Model 6.6")[0];
        }
        if self.stage != Stage::Pixel {
            return Value::FALSE;
        }
        let coverage = self.call(Operation::Coverage, Type::U32, &[]);
        let is_uncovered = self.out.compare_with(Compare::Equal, coverage, 0.0);
        let Some(flag) = self.context.discarded else { return is_uncovered };
        let flag = self.out.load(flag);
        let is_discarded = self.out.convert(flag, Scalar::Bool);
        self.out.binary(Binary::Or, is_uncovered, is_discarded)
    }
}
