//! The free intrinsic functions that have effects or outputs, and the way to all the others.

use hlslc_interface::{Partitioning, Scalar};
use hlslc_ir::{Barrier, Compare, ExecutionMode, Interpolate, Math, ModeOperand, Op, Space, Type, Value};
use hlslc_sema::LanguageVersion;
use hlslc_sema::tree::{self, Argument, ExpressionKind, Intrinsic, TypeId};

use super::Arguments;
use super::atomic::intrinsic_atomic;
use super::wave::wave_operation;
use crate::emit::{InsideFactor, Values};
use crate::lowerer::Lowerer;

fn barrier(intrinsic: Intrinsic) -> Option<Barrier> {
    let (device_memory, group_memory, sync) = match intrinsic {
        Intrinsic::AllMemoryBarrier => (true, true, false),
        Intrinsic::AllMemoryBarrierWithGroupSync => (true, true, true),
        Intrinsic::DeviceMemoryBarrier => (true, false, false),
        Intrinsic::DeviceMemoryBarrierWithGroupSync => (true, false, true),
        Intrinsic::GroupMemoryBarrier => (false, true, false),
        Intrinsic::GroupMemoryBarrierWithGroupSync => (false, true, true),
        _ => return None,
    };
    Some(Barrier { device_memory, group_memory, sync })
}

fn interpolation(intrinsic: Intrinsic) -> Option<Interpolate> {
    Some(match intrinsic {
        Intrinsic::EvaluateAttributeAtSample => Interpolate::Sample,
        Intrinsic::EvaluateAttributeCentroid => Interpolate::Centroid,
        Intrinsic::EvaluateAttributeSnapped => Interpolate::Snapped,
        Intrinsic::GetAttributeAtVertex => Interpolate::Vertex,
        _ => return None,
    })
}

fn inside_factor(intrinsic: Intrinsic) -> Option<InsideFactor> {
    use Intrinsic::*;
    Some(match intrinsic {
        Process2DQuadTessFactorsAvg | ProcessQuadTessFactorsAvg | ProcessTriTessFactorsAvg => InsideFactor::Average,
        Process2DQuadTessFactorsMax | ProcessQuadTessFactorsMax | ProcessTriTessFactorsMax => InsideFactor::Max,
        Process2DQuadTessFactorsMin | ProcessQuadTessFactorsMin | ProcessTriTessFactorsMin => InsideFactor::Min,
        _ => return None,
    })
}

/// The one operation that an intrinsic is, with the same operands.
fn single_operation(intrinsic: Intrinsic) -> Option<Op> {
    Some(match intrinsic {
        Intrinsic::Barrier => Op::GeneralBarrier,
        Intrinsic::CheckAccessFullyMapped => Op::IsResident,
        Intrinsic::GetRenderTargetSampleCount => Op::RenderTargetSampleCount,
        Intrinsic::GetRenderTargetSamplePosition => Op::RenderTargetSamplePosition,
        Intrinsic::IsHelperLane => Op::IsHelperLane,
        Intrinsic::ReadClock => Op::ReadClock,
        Intrinsic::GetRemainingRecursionLevels => Op::Node(hlslc_ir::NodeOp::RemainingRecursion),
        Intrinsic::SetMeshOutputCounts => Op::SetMeshOutputCounts,
        _ => Op::Barrier(barrier(intrinsic)?),
    })
}

impl<'a> Lowerer<'a> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, declared: &'a [Argument], result: TypeId) -> Value {
        let ty = self.ty(result);
        let value = match intrinsic {
            Intrinsic::Printf => self.printf(declared),
            Intrinsic::DispatchMesh => self.dispatch_mesh(declared),
            // As `?:`, it may have an enum on one side only.
            Intrinsic::Select => {
                let condition = self.value(declared[0].value);
                let [a, b] = [1, 2].map(|side| self.value_as(declared[side].value, result));
                self.ir.select_each(condition, a, b)
            }
            _ => {
                let arguments = self.arguments(declared);
                self.apply_intrinsic(intrinsic, &arguments, result)
                    .unwrap_or_else(|| self.unsupported(intrinsic.name(), ty))
            }
        };
        if ty == Type::VOID { Value::NONE } else { value }
    }

    pub(super) fn unsupported(&mut self, name: &str, ty: Type) -> Value {
        let target = self.ir.target.name;
        self.failed(ty, format!("'{name}' is not supported in {target}"))
    }

    /// `None` if the target has no such thing.
    fn apply_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &Arguments, result: TypeId) -> Option<Value> {
        let (args, ty) = (&arguments.values[..], self.ty(result));
        if intrinsic == Intrinsic::Pow
            && self.program.version == LanguageVersion::V2016
            && let Some(power) = self.ir.whole_power(args[0], args[1])
        {
            return Some(power);
        }
        if let Some(value) =
            self.ir.whole_value(intrinsic, args, ty).or_else(|| self.ir.componentwise(intrinsic, args, ty))
        {
            return Some(value);
        }
        if let Some(operation) = wave_operation(intrinsic) {
            return Some(self.ir.wave(operation, args, ty));
        }
        if let Some(op) = single_operation(intrinsic) {
            let asks_render_target = matches!(op, Op::RenderTargetSampleCount | Op::RenderTargetSamplePosition);
            return (!asks_render_target || self.ir.target.has_render_target_queries)
                .then(|| self.ir.emit(op, ty, args));
        }
        if let Some(place) = interpolation(intrinsic) {
            return Some(self.ir.by_row(args, |ir, args| ir.emit_like(Op::Interpolate(place), args)));
        }
        if let Some(operation) = intrinsic_atomic(intrinsic) {
            self.atomic_on_place(operation, arguments);
            return Some(Value::NONE);
        }
        if let Some(rule) = inside_factor(intrinsic) {
            let mode = self.partitioning(intrinsic);
            let factors = self.ir.tess_factors(args[0], args[1], rule, mode);
            self.set_outputs(arguments, 2, &[factors.rounded_edges, factors.rounded_inside, factors.unrounded_inside]);
            return Some(Value::NONE);
        }
        self.other_intrinsic(intrinsic, arguments, result)
    }

    fn other_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &Arguments, result: TypeId) -> Option<Value> {
        let args = &arguments.values[..];
        match intrinsic {
            Intrinsic::Mul => return Some(self.mul(arguments)),
            Intrinsic::AsUint => {
                let words = [0, 1].map(|word| self.ir.by_row(&args[..1], |ir, row| ir.double_word(row[0], word)));
                self.set_outputs(arguments, 1, &words);
            }
            Intrinsic::Frexp => {
                let exponent = self.ir.by_row(&args[..1], |ir, row| ir.frexp_exponent(row[0]));
                self.set_outputs(arguments, 1, &[exponent]);
                return Some(self.ir.by_row(&args[..1], |ir, row| ir.frexp_mantissa(row[0])));
            }
            Intrinsic::Modf => {
                let whole = self.ir.by_row(&args[..1], |ir, row| ir.math(Math::Truncate, row));
                self.set_outputs(arguments, 1, &[whole]);
                return Some(self.ir.by_row(&[args[0], whole], |ir, rows| ir.subtract(rows[0], rows[1])));
            }
            Intrinsic::SinCos => {
                let results =
                    [Math::Sin, Math::Cos].map(|function| self.ir.by_row(&args[..1], |ir, row| ir.math(function, row)));
                self.set_outputs(arguments, 1, &results);
            }
            Intrinsic::Clip => {
                let negative = self.ir.by_row(args, |ir, row| ir.compare_with(Compare::Less, row[0], 0.0));
                let is_clipped = self.ir.all_or_any(negative, false);
                self.ir.if_then(is_clipped, |ir| _ = ir.emit_void(Op::Discard, &[]));
            }
            Intrinsic::ProcessIsolineTessFactors => {
                let mode = self.partitioning(intrinsic);
                let rounded = [args[0], args[1]].map(|factor| self.ir.round_factors(factor, mode));
                self.set_outputs(arguments, 2, &rounded);
            }
            Intrinsic::ExecutionMode | Intrinsic::ExecutionModeId => {
                self.execution_mode(args, intrinsic == Intrinsic::ExecutionModeId)
            }
            Intrinsic::RawBufferLoad => {
                let pointer = self.device_address(args[0], result, args.get(1));
                return Some(self.ir.load(pointer));
            }
            Intrinsic::RawBufferStore => {
                let pointer = self.device_address(args[0], arguments.declared[1].parameter, args.get(2));
                self.ir.store(pointer, args[1]);
            }
            // A marker for a debugger of FXC's time.
            Intrinsic::SourceMark => {}
            _ => {
                return self
                    .hit_intrinsic(intrinsic, arguments, result)
                    .or_else(|| self.ray_intrinsic(intrinsic, arguments, result));
            }
        }
        Some(Value::NONE)
    }

    fn mul(&mut self, arguments: &Arguments) -> Value {
        let (left, right) = (arguments.values[0], arguments.values[1]);
        // A vector is a row on the left and a column on the right.
        let shape = |position: usize| match self.program[arguments.declared[position].parameter] {
            tree::Type::Matrix(_, layout) => Some((layout.rows, layout.columns)),
            // It is multiplied only by a scalar or by another vector, so its length does not matter.
            tree::Type::LongVector(..) => Some((1, 1)),
            tree::Type::Vector(_, length, _) => Some(if position == 0 { (1, length) } else { (length, 1) }),
            _ => None,
        };
        match (shape(0), shape(1)) {
            (None, _) => self.ir.scale(right, left),
            (_, None) => self.ir.scale(left, right),
            _ if arguments.declared.iter().all(|argument| self.matrix_layout(argument.parameter).is_none()) => {
                self.ir.dot(left, right)
            }
            (Some((rows, inner)), Some((_, columns))) => self.ir.matrix_product(left, right, [rows, inner, columns]),
        }
    }

    fn partitioning(&mut self, intrinsic: Intrinsic) -> Partitioning {
        self.entry.and_then(|entry| self.module.entry_points[entry].attributes.partitioning).unwrap_or_else(|| {
            self.error(format!("'{}' can only be used in a hull shader", intrinsic.name()));
            Partitioning::Integer
        })
    }

    fn execution_mode(&mut self, args: &[Value], by_id: bool) {
        let operand = |&value: &Value| match self.ir.function.definition(value) {
            None => Some(ModeOperand::Constant(value)),
            Some((Op::SpecConstant(index), _)) if by_id => Some(ModeOperand::Specialized(index)),
            Some(_) => None,
        };
        let mode = self.ir.pool.as_bits(args[0]).zip(args[1..].iter().map(operand).collect());
        let Some((mode, operands)) = mode.filter(|_| self.entry.is_some()) else {
            return self.error("an execution mode needs constant arguments, and an entry point to apply to");
        };
        let mode = ExecutionMode { mode: mode as u32, operands, by_id, span: self.ir.span };
        let modes = &mut self.entry_mut().execution_modes;
        if !modes.iter().any(|known| (known.mode, &known.operands, known.by_id) == (mode.mode, &mode.operands, by_id)) {
            modes.push(mode);
        }
    }

    fn printf(&mut self, declared: &[Argument]) -> Value {
        let (ExpressionKind::String(format), true) = (self.program[declared[0].value].kind, self.ir.target.has_printf)
        else {
            return self.unsupported("printf", Type::VOID);
        };
        let mut values = Values::new();
        for argument in &declared[1..] {
            let value = self.value(argument.value);
            values.push(if self.ir.scalar_of(value) == Some(Scalar::Bool) {
                self.ir.convert_all(value, Scalar::U32)
            } else {
                value
            });
        }
        self.module.strings.push(self.text(format).to_owned());
        self.ir.emit_void(Op::Printf(self.module.strings.len() as u32 - 1), &values)
    }

    fn dispatch_mesh(&mut self, declared: &[Argument]) -> Value {
        let mut args: Values = declared[..3].iter().map(|count| self.value(count.value)).collect();
        let payload = self.place(declared[3].value);
        args.push(self.pointer_in(&payload, |space| space == Space::Workgroup).unwrap_or_else(|| {
            let value = self.load(&payload);
            self.carrier(Space::TaskPayload, value)
        }));
        self.ir.emit_void(Op::DispatchMesh, &args)
    }
}
