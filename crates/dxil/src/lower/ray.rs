//! Ray tracing, and the other operations that take a payload.

use hlslc_ir::{HitOp, RayProperty, RayQueryOp, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::place::Base;
use super::{Leaves, Lowering};
use crate::operation::Operation;

/// The operation that asks a ray-tracing stage for a property.
fn stage_operation(property: RayProperty) -> Option<Operation> {
    use Operation::*;
    Some(match property {
        RayProperty::DispatchIndex => DispatchRaysIndex,
        RayProperty::DispatchDimensions => DispatchRaysDimensions,
        RayProperty::WorldOrigin => WorldRayOrigin,
        RayProperty::WorldDirection => WorldRayDirection,
        RayProperty::ObjectOrigin => ObjectRayOrigin,
        RayProperty::ObjectDirection => ObjectRayDirection,
        RayProperty::MinDistance => RayTMin,
        RayProperty::Distance => RayTCurrent,
        RayProperty::Flags => RayFlags,
        RayProperty::InstanceIndex => InstanceIndex,
        RayProperty::InstanceId => InstanceId,
        RayProperty::GeometryIndex => GeometryIndex,
        RayProperty::PrimitiveIndex => PrimitiveIndex,
        RayProperty::HitKind => HitKind,
        RayProperty::ObjectToWorld => ObjectToWorld,
        RayProperty::WorldToObject => WorldToObject,
        _ => return None,
    })
}

/// The operations that ask a query for a property of the candidate, and of the committed hit.
fn query_operations(property: RayProperty) -> Option<[Operation; 2]> {
    use Operation::*;
    Some(match property {
        RayProperty::WorldOrigin => [QueryWorldRayOrigin; 2],
        RayProperty::WorldDirection => [QueryWorldRayDirection; 2],
        RayProperty::MinDistance => [QueryRayTMin; 2],
        RayProperty::Flags => [QueryRayFlags; 2],
        RayProperty::ProceduralNonOpaque => [CandidateProceduralPrimitiveNonOpaque; 2],
        RayProperty::ObjectOrigin => [CandidateObjectRayOrigin, CommittedObjectRayOrigin],
        RayProperty::ObjectDirection => [CandidateObjectRayDirection, CommittedObjectRayDirection],
        RayProperty::Distance => [CandidateTriangleRayT, CommittedRayT],
        RayProperty::InstanceIndex => [CandidateInstanceIndex, CommittedInstanceIndex],
        RayProperty::InstanceId => [CandidateInstanceId, CommittedInstanceId],
        RayProperty::GeometryIndex => [CandidateGeometryIndex, CommittedGeometryIndex],
        RayProperty::PrimitiveIndex => [CandidatePrimitiveIndex, CommittedPrimitiveIndex],
        RayProperty::ObjectToWorld => [CandidateObjectToWorld, CommittedObjectToWorld],
        RayProperty::WorldToObject => [CandidateWorldToObject, CommittedWorldToObject],
        RayProperty::Status => [CandidateType, CommittedStatus],
        RayProperty::HitGroupOffset => [CandidateInstanceContribution, CommittedInstanceContribution],
        RayProperty::Barycentrics => [CandidateTriangleBarycentrics, CommittedTriangleBarycentrics],
        RayProperty::FrontFace => [CandidateTriangleFrontFace, CommittedTriangleFrontFace],
        RayProperty::DispatchIndex | RayProperty::DispatchDimensions | RayProperty::HitKind => return None,
    })
}

fn hit_operation(property: RayProperty) -> Option<Operation> {
    use Operation::*;
    Some(match property {
        RayProperty::WorldOrigin => HitWorldRayOrigin,
        RayProperty::WorldDirection => HitWorldRayDirection,
        RayProperty::ObjectOrigin => HitObjectRayOrigin,
        RayProperty::ObjectDirection => HitObjectRayDirection,
        RayProperty::MinDistance => HitRayTMin,
        RayProperty::Distance => HitRayTCurrent,
        RayProperty::Flags => HitRayFlags,
        RayProperty::InstanceIndex => HitInstanceIndex,
        RayProperty::InstanceId => HitInstanceId,
        RayProperty::GeometryIndex => HitGeometryIndex,
        RayProperty::PrimitiveIndex => HitPrimitiveIndex,
        RayProperty::HitKind => HitHitKind,
        RayProperty::ObjectToWorld => HitObjectToWorld,
        RayProperty::WorldToObject => HitWorldToObject,
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    /// The leaves of some operands, with a handle for each resource.
    fn flat_operands(&mut self, args: &[Value]) -> SmallVec<[Value; 16]> {
        let operands = args.iter().flat_map(|&arg| match self.out.pool.types.as_resource(self.source_type(arg)) {
            Some(_) => smallvec![self.handle(arg)],
            None => self.get(arg),
        });
        operands.collect()
    }

    /// The last operand points to the payload.
    pub fn call_with_payload(&mut self, operation: Operation, ty: Type, args: &[Value]) -> Leaves {
        let (others, payload) = (&args[..args.len() - 1], self.place(args[args.len() - 1]));
        let (Base::Host { pointer, .. }, TypeKind::Struct(_)) = (payload.base, self.out.pool.types.kind(payload.ty))
        else {
            return self.refuse(ty, "a payload must be a struct");
        };
        let mut operands = self.flat_operands(others);
        operands.push(pointer);
        smallvec![self.call(operation, ty, &operands)]
    }

    /// Asks for each component in turn. DXIL's matrices have three rows, and so are the IR's transposed.
    fn ask(&mut self, operation: Option<Operation>, ty: Type, query: &[Value]) -> Leaves {
        let (Some(operation), Some(scalar)) = (operation, self.out.pool.types.scalar_of(ty)) else {
            return self.refuse(ty, "this property of a ray is not available here");
        };
        let components = (0..self.leaf_count(ty)).map(|leaf| {
            let mut args = Leaves::from_slice(query);
            match self.out.pool.types.kind(ty) {
                TypeKind::Matrix { .. } => args.extend([leaf % 3, leaf / 3].map(|index| self.u32(index))),
                TypeKind::Vector(..) => args.push(self.u32(leaf)),
                _ => {}
            }
            self.call(operation, Type::scalar(scalar), &args)
        });
        components.collect()
    }

    pub fn ray_property(&mut self, property: RayProperty, ty: Type) -> Leaves {
        self.ask(stage_operation(property), ty, &[])
    }

    pub fn hit(&mut self, op: HitOp, ty: Type, args: &[Value]) -> Leaves {
        use Operation::*;
        let operation = match op {
            HitOp::Trace => return self.call_with_payload(HitTraceRay, ty, args),
            HitOp::Invoke => return self.call_with_payload(HitInvoke, ty, args),
            HitOp::Attributes => return self.call_with_payload(HitAttributes, ty, args),
            HitOp::FromQuery if args.len() > 1 => return self.call_with_payload(HitFromQueryWithAttributes, ty, args),
            HitOp::Get(property) => {
                let hit = self.get(args[0]);
                return self.ask(hit_operation(property), ty, &hit);
            }
            HitOp::FromQuery => HitFromQuery,
            HitOp::Nop => HitMakeNop,
            HitOp::Miss => HitMakeMiss,
            HitOp::Reorder => MaybeReorderThread,
            HitOp::IsHit => HitIsHit,
            HitOp::IsMiss => HitIsMiss,
            HitOp::IsNop => HitIsNop,
            HitOp::TableIndex => HitShaderTableIndex,
            HitOp::WithTableIndex => HitSetShaderTableIndex,
            HitOp::RootConstant => HitLoadLocalRootTableConstant,
        };
        let operands = self.get_all(args);
        smallvec![self.call(operation, ty, &operands)]
    }

    pub fn ray_query(&mut self, op: RayQueryOp, ty: Type, args: &[Value]) -> Leaves {
        let operands = self.flat_operands(args);
        match op {
            RayQueryOp::Allocate => {
                let flags = if let TypeKind::RayQuery(flags) = self.out.pool.types.kind(ty) {
                    flags
                } else {
                    Default::default()
                };
                let args = [self.u32(flags.ray), self.u32(1)];
                smallvec![match flags.allows_micromaps {
                    true => self.call(Operation::AllocateRayQuery2, Type::U32, &args),
                    false => self.call(Operation::AllocateRayQuery, Type::U32, &args[..1]),
                }]
            }
            RayQueryOp::Trace => self.call_void(Operation::TraceRayInline, &operands),
            RayQueryOp::Proceed => smallvec![self.call(Operation::Proceed, Type::BOOL, &operands)],
            RayQueryOp::Abort => self.call_void(Operation::Abort, &operands),
            RayQueryOp::CommitTriangle => self.call_void(Operation::CommitNonOpaqueTriangleHit, &operands),
            RayQueryOp::CommitProcedural => self.call_void(Operation::CommitProceduralPrimitiveHit, &operands),
            RayQueryOp::Get { property, committed } => {
                self.ask(query_operations(property).map(|pair| pair[usize::from(committed)]), ty, &operands)
            }
        }
    }
}
