//! The intrinsics of the ray-tracing stages, and the methods of `RayQuery`.

use hlslc_interface::Scalar;
use hlslc_ir::{Op, RayProperty, RayQueryOp, Space, Type, Value};
use hlslc_sema::tree::{Intrinsic, Method, TypeId};

use super::Arguments;
use crate::emit::Values;
use crate::lowerer::Lowerer;

fn stage_property(intrinsic: Intrinsic) -> Option<RayProperty> {
    use Intrinsic::*;
    Some(match intrinsic {
        DispatchRaysDimensions => RayProperty::DispatchDimensions,
        DispatchRaysIndex => RayProperty::DispatchIndex,
        GeometryIndex => RayProperty::GeometryIndex,
        HitKind => RayProperty::HitKind,
        InstanceId => RayProperty::InstanceId,
        InstanceIndex => RayProperty::InstanceIndex,
        ObjectRayDirection => RayProperty::ObjectDirection,
        ObjectRayOrigin => RayProperty::ObjectOrigin,
        ObjectToWorld | ObjectToWorld3x4 | ObjectToWorld4x3 => RayProperty::ObjectToWorld,
        PrimitiveIndex => RayProperty::PrimitiveIndex,
        RayFlags => RayProperty::Flags,
        RayTCurrent => RayProperty::Distance,
        RayTMin => RayProperty::MinDistance,
        WorldRayDirection => RayProperty::WorldDirection,
        WorldRayOrigin => RayProperty::WorldOrigin,
        WorldToObject | WorldToObject3x4 | WorldToObject4x3 => RayProperty::WorldToObject,
        _ => return None,
    })
}

fn query_property(method: Method) -> Option<RayProperty> {
    use Method::*;
    Some(match method {
        RayFlags => RayProperty::Flags,
        RayTMin => RayProperty::MinDistance,
        WorldRayDirection => RayProperty::WorldDirection,
        WorldRayOrigin => RayProperty::WorldOrigin,
        CandidateProceduralPrimitiveNonOpaque => RayProperty::ProceduralNonOpaque,
        CandidateType | CommittedStatus => RayProperty::Status,
        CandidateGeometryIndex | CommittedGeometryIndex => RayProperty::GeometryIndex,
        CandidateInstanceContributionToHitGroupIndex | CommittedInstanceContributionToHitGroupIndex => {
            RayProperty::HitGroupOffset
        }
        CandidateInstanceId | CommittedInstanceId => RayProperty::InstanceId,
        CandidateInstanceIndex | CommittedInstanceIndex => RayProperty::InstanceIndex,
        CandidateObjectRayDirection | CommittedObjectRayDirection => RayProperty::ObjectDirection,
        CandidateObjectRayOrigin | CommittedObjectRayOrigin => RayProperty::ObjectOrigin,
        CandidatePrimitiveIndex | CommittedPrimitiveIndex => RayProperty::PrimitiveIndex,
        CandidateTriangleBarycentrics | CommittedTriangleBarycentrics => RayProperty::Barycentrics,
        CandidateTriangleFrontFace | CommittedTriangleFrontFace => RayProperty::FrontFace,
        CandidateTriangleRayT | CommittedRayT => RayProperty::Distance,
        CandidateObjectToWorld3x4
        | CandidateObjectToWorld4x3
        | CommittedObjectToWorld3x4
        | CommittedObjectToWorld4x3 => RayProperty::ObjectToWorld,
        CandidateWorldToObject3x4
        | CandidateWorldToObject4x3
        | CommittedWorldToObject3x4
        | CommittedWorldToObject4x3 => RayProperty::WorldToObject,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn ray_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &Arguments,
        result: TypeId,
    ) -> Option<Value> {
        let (args, ty) = (&arguments.values, self.ty(result));
        Some(match intrinsic {
            Intrinsic::AcceptHitAndEndSearch => self.end_shader(Op::AcceptHitAndEndSearch),
            Intrinsic::IgnoreHit => self.end_shader(Op::IgnoreHit),
            Intrinsic::CallShader => {
                self.call_with_payload(Op::CallShader, args[..1].into(), Space::CallableData, arguments)?
            }
            Intrinsic::TraceRay => {
                let mut operands: Values = args[..6].into();
                operands.extend(self.ir.parts(args[6]));
                self.call_with_payload(Op::TraceRay, operands, Space::Payload, arguments)?
            }
            Intrinsic::ReportHit => {
                let attributes = self.carrier(Space::HitAttribute, args[2]);
                self.ir.emit(Op::ReportHit, Type::BOOL, &[args[0], args[1], attributes])
            }
            _ => self.ray_property(Op::Ray(stage_property(intrinsic)?), &[], ty),
        })
    }

    /// In a block of its own, so that the rest of the expression has somewhere to go.
    fn end_shader(&mut self, op: Op) -> Value {
        for op in [Op::Block, op, Op::Unreachable, Op::End] {
            self.ir.emit_void(op, &[]);
        }
        Value::NONE
    }

    /// The payload is the last argument.
    pub(super) fn call_with_payload(
        &mut self,
        op: Op,
        mut operands: Values,
        space: Space,
        arguments: &Arguments,
    ) -> Option<Value> {
        let position = arguments.values.len() - 1;
        let payload = self.load(arguments.place(position)?);
        let carrier = self.carrier(space, payload);
        operands.push(carrier);
        let gives_hit = op == Op::Hit(hlslc_ir::HitOp::Trace);
        let ty = if gives_hit { self.ir.pool.types.intern(hlslc_ir::TypeKind::HitObject) } else { Type::VOID };
        let result = self.ir.emit(op, ty, &operands);
        let payload = self.ir.load(carrier);
        self.set_outputs(arguments, position, &[payload]);
        Some(result)
    }

    pub(super) fn ray_property(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        if ty != self.ir.pool.types.matrix(Scalar::F32, 3, 4) {
            return self.ir.emit(op, ty, args);
        }
        let stored = self.ir.pool.types.matrix(Scalar::F32, 4, 3);
        let matrix = self.ir.emit(op, stored, args);
        self.ir.transpose(matrix)
    }

    pub(super) fn query_method(&mut self, method: Method, query: Value, args: &[Value], ty: Type) -> Option<Value> {
        let mut operands = Values::from_slice(&[query]);
        operands.extend_from_slice(args);
        let op = match method {
            Method::TraceRayInline => {
                let ray = operands.pop()?;
                operands.extend(self.ir.parts(ray));
                RayQueryOp::Trace
            }
            Method::Proceed => RayQueryOp::Proceed,
            Method::Abort => RayQueryOp::Abort,
            Method::CommitNonOpaqueTriangleHit => RayQueryOp::CommitTriangle,
            Method::CommitProceduralPrimitiveHit => RayQueryOp::CommitProcedural,
            _ => {
                RayQueryOp::Get { property: query_property(method)?, committed: method.name().starts_with("Committed") }
            }
        };
        Some(self.ray_property(Op::RayQuery(op), &operands, ty))
    }
}
