//! `dx::HitObject`, and the reordering of threads.

use hlslc_interface::Stage;
use hlslc_ir::{HitOp, Op, RayProperty, Space, Type, TypeKind, Value};
use hlslc_sema::tree::{Argument, ExpressionId, Intrinsic, Method, TypeId};

use super::Arguments;
use crate::emit::Values;
use crate::lowerer::Lowerer;

fn operation(method: Method) -> Option<HitOp> {
    use Method::*;
    Some(HitOp::Get(match method {
        IsHit => return Some(HitOp::IsHit),
        IsMiss => return Some(HitOp::IsMiss),
        IsNop => return Some(HitOp::IsNop),
        GetAttributes => return Some(HitOp::Attributes),
        GetShaderTableIndex => return Some(HitOp::TableIndex),
        SetShaderTableIndex => return Some(HitOp::WithTableIndex),
        LoadLocalRootTableConstant => return Some(HitOp::RootConstant),
        GetGeometryIndex => RayProperty::GeometryIndex,
        GetHitKind => RayProperty::HitKind,
        GetInstanceId => RayProperty::InstanceId,
        GetInstanceIndex => RayProperty::InstanceIndex,
        GetObjectRayDirection => RayProperty::ObjectDirection,
        GetObjectRayOrigin => RayProperty::ObjectOrigin,
        GetObjectToWorld3x4 | GetObjectToWorld4x3 => RayProperty::ObjectToWorld,
        GetPrimitiveIndex => RayProperty::PrimitiveIndex,
        GetRayFlags => RayProperty::Flags,
        GetRayTCurrent => RayProperty::Distance,
        GetRayTMin => RayProperty::MinDistance,
        GetWorldRayDirection => RayProperty::WorldDirection,
        GetWorldRayOrigin => RayProperty::WorldOrigin,
        GetWorldToObject3x4 | GetWorldToObject4x3 => RayProperty::WorldToObject,
        _ => return None,
    }))
}

impl<'a> Lowerer<'a> {
    /// As in DXC, a stage that lacks the operation is refused even if the result is not used.
    fn check_hit_operation(&mut self, op: HitOp) {
        let stage = self.entry.map(|entry| self.module.entry_points[entry].stage);
        if !self.ir.target.has_reordering {
            self.error(format!("hit objects and reordering are not supported in {}", self.ir.target.name));
        } else if self.options.profile.model.minor < 9 {
            self.error("hit objects and reordering need Shader Model 6.9");
        } else if op == HitOp::Reorder && stage.is_some_and(|stage| stage != Stage::RayGeneration) {
            self.error("only a raygeneration shader can reorder threads");
        } else if let Some(stage) =
            stage.filter(|it| !matches!(it, Stage::RayGeneration | Stage::ClosestHit | Stage::Miss))
        {
            self.error(format!("a {} shader cannot use hit objects", stage.name()));
        }
    }

    pub fn hit_operation(&mut self, op: HitOp, ty: Type, args: &[Value]) -> Value {
        self.check_hit_operation(op);
        self.ray_property(Op::Hit(op), args, ty)
    }

    /// `None` for any other intrinsic.
    pub(super) fn hit_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &Arguments,
        result: TypeId,
    ) -> Option<Value> {
        let (mut operands, ty) = (arguments.values.clone(), self.ty(result));
        let op = match intrinsic {
            Intrinsic::MakeNop => HitOp::Nop,
            Intrinsic::MakeMiss => {
                let ray = operands.pop()?;
                operands.extend(self.ir.parts(ray));
                HitOp::Miss
            }
            Intrinsic::FromRayQuery => {
                if let Some(attributes) = operands.get_mut(2) {
                    *attributes = self.carrier(Space::CallableData, *attributes);
                }
                HitOp::FromQuery
            }
            Intrinsic::MaybeReorderThread => {
                match operands.len() {
                    1 => operands.extend([self.ir.pool.u32(0); 2]),
                    2 => {
                        let hit = self.ir.pool.types.intern(TypeKind::HitObject);
                        operands.insert(0, self.ir.emit(Op::Hit(HitOp::Nop), hit, &[]));
                    }
                    _ => {}
                }
                HitOp::Reorder
            }
            Intrinsic::TraceToHit => {
                let mut operands: Values = operands[..6].into();
                operands.extend(self.ir.parts(arguments.values[6]));
                self.check_hit_operation(HitOp::Trace);
                return self.call_with_payload(Op::Hit(HitOp::Trace), operands, Space::Payload, arguments);
            }
            Intrinsic::Invoke => {
                self.check_hit_operation(HitOp::Invoke);
                return self.call_with_payload(Op::Hit(HitOp::Invoke), operands[..1].into(), Space::Payload, arguments);
            }
            _ => return None,
        };
        Some(self.hit_operation(op, ty, &operands))
    }

    pub(super) fn hit_method(
        &mut self,
        method: Method,
        object: ExpressionId,
        declared: &'a [Argument],
        ty: Type,
    ) -> Option<Value> {
        let (op, place, arguments) = (operation(method)?, self.place(object), self.arguments(declared));
        let hit = self.load(&place);
        let mut operands = Values::from_slice(&[hit]);
        if op == HitOp::Attributes {
            self.check_hit_operation(op);
            return self.call_with_payload(Op::Hit(op), operands, Space::CallableData, &arguments);
        }
        operands.extend_from_slice(&arguments.values);
        if op != HitOp::WithTableIndex {
            return Some(self.hit_operation(op, ty, &operands));
        }
        let changed = self.hit_operation(op, self.ir.type_of(hit), &operands);
        self.store(&place, changed);
        Some(Value::NONE)
    }
}
