//! The rules for interpolation, waves, rays and nodes.

use hlslc_interface::{ResourceKind, Scalar};

use super::operation::{Typed, is_number, is_of};
use crate::{HitOp, Interpolate, NodeOp, RayProperty, RayQueryOp, Reduction, Space, Type, TypeKind, Wave};

const MASK: Type = Type::vector(Scalar::U32, 4);
const POINT: Type = Type::vector(Scalar::F32, 3);
/// Origin, least distance, direction and greatest distance.
const RAY: [Type; 4] = [POINT, Type::F32, POINT, Type::F32];

fn can_reduce(reduction: Reduction, ty: Type) -> bool {
    match reduction {
        Reduction::Sum | Reduction::Product | Reduction::Min | Reduction::Max => is_number(ty),
        Reduction::And | Reduction::Or | Reduction::Xor => is_of(ty, Scalar::is_integer),
    }
}

fn property_type(property: RayProperty) -> TypeKind {
    use RayProperty::*;
    match property {
        DispatchIndex | DispatchDimensions => TypeKind::Vector(Scalar::U32, 3),
        WorldOrigin | WorldDirection | ObjectOrigin | ObjectDirection => TypeKind::Vector(Scalar::F32, 3),
        MinDistance | Distance => TypeKind::Scalar(Scalar::F32),
        Flags | InstanceIndex | InstanceId | GeometryIndex | PrimitiveIndex | HitKind | Status | HitGroupOffset => {
            TypeKind::Scalar(Scalar::U32)
        }
        ObjectToWorld | WorldToObject => TypeKind::Matrix { scalar: Scalar::F32, rows: 4, columns: 3 },
        Barycentrics => TypeKind::Vector(Scalar::F32, 2),
        FrontFace | ProceduralNonOpaque => TypeKind::Scalar(Scalar::Bool),
    }
}

impl Typed<'_> {
    pub fn fits_interpolate(&self, place: Interpolate) -> bool {
        let Typed { ty, args, .. } = *self;
        ty.as_vector().is_some()
            && match place {
                Interpolate::Centroid => args == [ty],
                Interpolate::Sample | Interpolate::Vertex => args == [ty, Type::U32],
                Interpolate::Snapped => args == [ty, Type::vector(Scalar::I32, 2)],
            }
    }

    pub fn fits_wave(&self, wave: Wave) -> bool {
        use Wave::*;
        let Typed { ty, args, .. } = *self;
        let is_plain = |ty: Type| ty.as_vector().is_some();
        match wave {
            IsFirstLane => self.is(&[], Type::BOOL),
            LaneIndex | LaneCount => self.is(&[], Type::U32),
            AnyTrue | AllTrue | QuadAny | QuadAll => self.is(&[Type::BOOL], Type::BOOL),
            AllEqual => matches!(*args, [value] if is_plain(value) && ty == value.with_scalar(Scalar::Bool)),
            Ballot => self.is(&[Type::BOOL], MASK),
            ReadLaneAt | QuadReadLaneAt => is_plain(ty) && args == [ty, Type::U32],
            ReadLaneFirst | QuadReadAcrossX | QuadReadAcrossY | QuadReadAcrossDiagonal => is_plain(ty) && args == [ty],
            CountBits | PrefixCountBits => self.is(&[Type::BOOL], Type::U32),
            Reduce(reduction) | Prefix(reduction) => can_reduce(reduction, ty) && args == [ty],
            Match => ty == MASK && matches!(*args, [value] if is_plain(value)),
            MultiPrefix(reduction) => can_reduce(reduction, ty) && args == [ty, MASK],
            MultiPrefixCountBits => self.is(&[Type::BOOL, MASK], Type::U32),
        }
    }

    /// Whether the operands are an acceleration structure, this many `U32` and a ray.
    fn starts_ray(&self, args: &[Type], words: usize) -> bool {
        args.split_first().is_some_and(|(&structure, rest)| {
            self.resource_kind(structure) == Some(ResourceKind::AccelerationStructure)
                && rest.iter().copied().eq(std::iter::repeat_n(Type::U32, words).chain(RAY))
        })
    }

    pub fn fits_trace_ray(&self) -> bool {
        self.args.split_last().is_some_and(|(&payload, rest)| {
            self.is_statement() && self.space(payload) == Some(Space::Payload) && self.starts_ray(rest, 5)
        })
    }

    pub fn fits_ray(&self, property: RayProperty) -> bool {
        use RayProperty::*;
        let needs_query = matches!(property, Status | HitGroupOffset | Barycentrics | FrontFace | ProceduralNonOpaque);
        !needs_query && self.args.is_empty() && self.types.kind(self.ty) == property_type(property)
    }

    pub fn fits_hit(&self, op: HitOp) -> bool {
        let is_hit = |ty| self.types.kind(ty) == TypeKind::HitObject;
        let is_query = |ty| matches!(self.types.kind(ty), TypeKind::RayQuery(_));
        let rest = self.args.split_first().filter(|&(&hit, _)| is_hit(hit)).map(|(_, rest)| rest);
        match (op, self.args) {
            (HitOp::Nop, []) => is_hit(self.ty),
            (HitOp::Miss, [Type::U32, Type::U32, ray @ ..]) => is_hit(self.ty) && ray == RAY,
            (HitOp::FromQuery, &[query]) => is_hit(self.ty) && is_query(query),
            (HitOp::FromQuery, &[query, Type::U32, pointer]) => {
                is_hit(self.ty) && is_query(query) && self.pointee(pointer).is_some()
            }
            (HitOp::Trace, [ray @ .., pointer]) => {
                is_hit(self.ty) && self.starts_ray(ray, 5) && self.space(*pointer) == Some(Space::Payload)
            }
            (HitOp::Invoke | HitOp::Attributes, &[hit, pointer]) => {
                self.is_statement() && is_hit(hit) && self.pointee(pointer).is_some()
            }
            (HitOp::Reorder, _) => self.is_statement() && rest == Some(&[Type::U32; 2]),
            (HitOp::IsHit | HitOp::IsMiss | HitOp::IsNop, _) => self.ty == Type::BOOL && rest == Some(&[]),
            (HitOp::Get(property), _) => self.types.kind(self.ty) == property_type(property) && rest == Some(&[]),
            (HitOp::TableIndex, _) => self.ty == Type::U32 && rest == Some(&[]),
            (HitOp::WithTableIndex, _) => is_hit(self.ty) && rest == Some(&[Type::U32]),
            (HitOp::RootConstant, _) => self.ty == Type::U32 && rest == Some(&[Type::U32]),
            (HitOp::Nop | HitOp::Miss | HitOp::FromQuery | HitOp::Trace | HitOp::Invoke | HitOp::Attributes, _) => {
                false
            }
        }
    }

    pub fn fits_node(&self, op: NodeOp) -> bool {
        let node =
            |ty| if let TypeKind::Node(object, record) = self.types.kind(ty) { Some((object, record)) } else { None };
        let Some((object, record)) = self.args.first().and_then(|&first| node(first)) else {
            let gives_port = matches!(op, NodeOp::Port { .. }) && node(self.ty).is_some();
            return self.args.is_empty() && (gives_port || op == NodeOp::RemainingRecursion && self.ty == Type::U32);
        };
        let (is_alone, is_counted) = (self.args.len() == 1, self.args[1..] == [Type::U32]);
        match op {
            NodeOp::Output => {
                is_counted && node(self.ty).is_some_and(|it| (Some(it.0), it.1) == (object.element(), record))
            }
            NodeOp::Allocate => {
                is_counted
                    && object.is_output()
                    && node(self.ty).is_some_and(|it| it.0.holds_records() && it.1 == record)
            }
            NodeOp::Record => {
                is_counted && object.holds_records() && self.types.as_pointer(self.ty) == Some((Space::Record, record))
            }
            NodeOp::Complete => is_alone && object.holds_records() && self.is_statement(),
            NodeOp::Increment { .. } => is_counted && object.is_empty() && self.is_statement(),
            NodeOp::Count => is_alone && object.is_input() && self.ty == Type::U32,
            NodeOp::FinishSharing => is_alone && object.is_input() && self.ty == Type::BOOL,
            NodeOp::IsValid => is_alone && object.is_output() && self.ty == Type::BOOL,
            NodeOp::Port { .. } | NodeOp::RemainingRecursion => false,
        }
    }

    pub fn fits_ray_query(&self, op: RayQueryOp) -> bool {
        let is_query = |ty| matches!(self.types.kind(ty), TypeKind::RayQuery(_));
        let rest = self.args.split_first().filter(|&(&query, _)| is_query(query)).map(|(_, rest)| rest);
        match op {
            RayQueryOp::Allocate => self.args.is_empty() && is_query(self.ty),
            RayQueryOp::Trace => self.is_statement() && rest.is_some_and(|rest| self.starts_ray(rest, 2)),
            RayQueryOp::Proceed => self.ty == Type::BOOL && rest == Some(&[]),
            RayQueryOp::Abort | RayQueryOp::CommitTriangle => self.is_statement() && rest == Some(&[]),
            RayQueryOp::CommitProcedural => self.is_statement() && rest == Some(&[Type::F32]),
            RayQueryOp::Get { property, .. } => {
                use RayProperty::*;
                !matches!(property, DispatchIndex | DispatchDimensions | HitKind)
                    && rest == Some(&[])
                    && self.types.kind(self.ty) == property_type(property)
            }
        }
    }
}
