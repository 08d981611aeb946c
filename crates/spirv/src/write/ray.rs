//! Ray-tracing pipelines and ray queries.

use hlslc_ir::{Inst, Op, RayProperty, RayQueryOp, Type, TypeKind, Value};
use spirv::{BuiltIn, Capability, Op as Code};

use super::binary::{Id, Words};
use super::body::Body;

/// `RAY_FLAG_SKIP_TRIANGLES` and `RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES`.
const SKIPS_PRIMITIVES: u32 = 0x100 | 0x200;

impl Body<'_, '_> {
    /// `None` for another kind of operation.
    pub(super) fn ray_operation(&mut self, inst: &Inst, args: &[Value]) -> Option<Id> {
        let is_nv = self.out.uses_nv_ray_tracing();
        // An exported function has no stage to bring the capability.
        if matches!(inst.op, Op::IgnoreHit | Op::AcceptHitAndEndSearch | Op::Ray(_)) {
            self.out.require_ray_tracing();
        }
        Some(match inst.op {
            Op::TraceRay => self.call_with_data(if is_nv { Code::TraceNV } else { Code::TraceRayKHR }, args),
            Op::CallShader => {
                self.call_with_data(if is_nv { Code::ExecuteCallableNV } else { Code::ExecuteCallableKHR }, args)
            }
            Op::ReportHit => {
                // The attributes are no operand, but their variable belongs to the interface.
                self.place(args[2]);
                self.emit_on(Code::ReportIntersectionKHR, inst.ty, &args[..2])
            }
            Op::IgnoreHit => self.end_hit_shader(Code::IgnoreIntersectionKHR, Code::IgnoreIntersectionNV),
            Op::AcceptHitAndEndSearch => self.end_hit_shader(Code::TerminateRayKHR, Code::TerminateRayNV),
            Op::Ray(property) => self.load_builtin(ray_builtin(property, is_nv)?, inst.ty),
            Op::RayQuery(op) => self.ray_query(op, inst.ty, args)?,
            _ => return None,
        })
    }

    /// The last operand is a payload variable, which NVIDIA's extension names by its location.
    fn call_with_data(&mut self, code: Code, args: &[Value]) -> Id {
        let mut operands: Words = args.iter().map(|&arg| self.operand(arg)).collect();
        if self.out.uses_nv_ray_tracing() {
            let data = args.last().and_then(|&data| self.pool.as_global(data));
            let location =
                self.out.variables.ray_data.iter().find_map(|kind| kind.iter().position(|&id| Some(id) == data));
            operands[args.len() - 1] = self.out.u32(location.unwrap_or(0) as u32);
        }
        self.emit_void(code, &operands)
    }

    fn end_hit_shader(&mut self, khr: Code, nv: Code) -> Id {
        if !self.out.uses_nv_ray_tracing() {
            return self.terminate(khr, &[]);
        }
        self.emit_void(nv, &[]);
        self.terminate(if self.function.result == Type::VOID { Code::Return } else { Code::Unreachable }, &[])
    }

    fn ray_query(&mut self, op: RayQueryOp, ty: Type, args: &[Value]) -> Option<Id> {
        if args.first().is_some_and(|query| query.is_constant()) {
            return Some(self.out.error("this RayQuery was never declared as a variable"));
        }
        let code = match op {
            RayQueryOp::Allocate => {
                let query = self.out.ray_query_type();
                return Some(self.local_typed(query));
            }
            RayQueryOp::Trace => return Some(self.initialize_query(args)),
            RayQueryOp::Proceed => Code::RayQueryProceedKHR,
            RayQueryOp::Abort => Code::RayQueryTerminateKHR,
            RayQueryOp::CommitTriangle => Code::RayQueryConfirmIntersectionKHR,
            RayQueryOp::CommitProcedural => Code::RayQueryGenerateIntersectionKHR,
            RayQueryOp::Get { property, committed } => {
                let (code, is_of_intersection) = query_code(property)?;
                let mut operands = self.ids_of(args);
                operands.extend(is_of_intersection.then(|| self.out.u32(committed.into())));
                let answer = self.emit(code, ty, &operands);
                let is_inverted = property == RayProperty::ProceduralNonOpaque;
                return Some(if is_inverted { self.emit(Code::LogicalNot, ty, &[answer]) } else { answer });
            }
        };
        Some(self.emit_on(code, ty, args))
    }

    fn initialize_query(&mut self, args: &[Value]) -> Id {
        let mut operands: Words = args.iter().map(|&arg| self.operand(arg)).collect();
        let fixed =
            if let TypeKind::RayQuery(flags) = self.pool.types.kind(self.type_of(args[0])) { flags.ray } else { 0 };
        let given = self.pool.as_bits(args[2]).map(|flags| flags as u32);
        let known = fixed | given.unwrap_or(0);
        // As in DXC, only the flags in the query's type bring the capability.
        if fixed & SKIPS_PRIMITIVES != 0 {
            self.out.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
        if fixed != 0 {
            let flags = self.out.u32(known);
            operands[2] =
                if given.is_some() { flags } else { self.emit(Code::BitwiseOr, Type::U32, &[operands[2], flags]) };
        }
        self.emit_void(Code::RayQueryInitializeKHR, &operands)
    }
}

fn ray_builtin(property: RayProperty, is_nv: bool) -> Option<BuiltIn> {
    use RayProperty::*;
    Some(match property {
        DispatchIndex => BuiltIn::LaunchIdKHR,
        DispatchDimensions => BuiltIn::LaunchSizeKHR,
        WorldOrigin => BuiltIn::WorldRayOriginKHR,
        WorldDirection => BuiltIn::WorldRayDirectionKHR,
        ObjectOrigin => BuiltIn::ObjectRayOriginKHR,
        ObjectDirection => BuiltIn::ObjectRayDirectionKHR,
        MinDistance => BuiltIn::RayTminKHR,
        Distance if is_nv => BuiltIn::HitTNV,
        Distance => BuiltIn::RayTmaxKHR,
        Flags => BuiltIn::IncomingRayFlagsKHR,
        InstanceIndex => BuiltIn::InstanceId,
        InstanceId => BuiltIn::InstanceCustomIndexKHR,
        GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        PrimitiveIndex => BuiltIn::PrimitiveId,
        HitKind => BuiltIn::HitKindKHR,
        ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        WorldToObject => BuiltIn::WorldToObjectKHR,
        Status | HitGroupOffset | Barycentrics | FrontFace | ProceduralNonOpaque => return None,
    })
}

/// The instruction, and whether it must be told which intersection is meant.
fn query_code(property: RayProperty) -> Option<(Code, bool)> {
    use RayProperty::*;
    let code = match property {
        WorldOrigin => return Some((Code::RayQueryGetWorldRayOriginKHR, false)),
        WorldDirection => return Some((Code::RayQueryGetWorldRayDirectionKHR, false)),
        MinDistance => return Some((Code::RayQueryGetRayTMinKHR, false)),
        Flags => return Some((Code::RayQueryGetRayFlagsKHR, false)),
        ProceduralNonOpaque => return Some((Code::RayQueryGetIntersectionCandidateAABBOpaqueKHR, false)),
        ObjectOrigin => Code::RayQueryGetIntersectionObjectRayOriginKHR,
        ObjectDirection => Code::RayQueryGetIntersectionObjectRayDirectionKHR,
        Distance => Code::RayQueryGetIntersectionTKHR,
        InstanceIndex => Code::RayQueryGetIntersectionInstanceIdKHR,
        InstanceId => Code::RayQueryGetIntersectionInstanceCustomIndexKHR,
        GeometryIndex => Code::RayQueryGetIntersectionGeometryIndexKHR,
        PrimitiveIndex => Code::RayQueryGetIntersectionPrimitiveIndexKHR,
        ObjectToWorld => Code::RayQueryGetIntersectionObjectToWorldKHR,
        WorldToObject => Code::RayQueryGetIntersectionWorldToObjectKHR,
        Status => Code::RayQueryGetIntersectionTypeKHR,
        HitGroupOffset => Code::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        Barycentrics => Code::RayQueryGetIntersectionBarycentricsKHR,
        FrontFace => Code::RayQueryGetIntersectionFrontFaceKHR,
        DispatchIndex | DispatchDimensions | HitKind => return None,
    };
    Some((code, true))
}
