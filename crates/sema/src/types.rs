//! Interned types, with every distinction that checking needs.

use crate::Options;
use crate::builtin::names::SubobjectType;
use crate::element::Element;
use crate::journal::{Journal, JournalMap, rewinds};
use crate::tree::{self, SpirvTypeId, StructId, TypeId};
use hlslc_interface::{FeedbackKind, MatrixLayout, Normalization, ResourceKind, StreamTopology};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar,
    Vector(u16),
    Matrix(u8, u8),
}

const SHAPES: u32 = 21;
/// The most components that a vector has before Shader Model 6.9, and from then on.
pub(crate) const SHORT_VECTOR: u16 = 4;
pub(crate) const LONGEST_VECTOR: u16 = 1024;
const FIRST_LONG_VECTOR: u32 = 1 + Element::ALL.len() as u32 * SHAPES;

impl Shape {
    pub fn count(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(size) => size.into(),
            Shape::Matrix(rows, columns) => (rows * columns).into(),
        }
    }

    /// A vector, or a scalar for one component.
    pub fn of_length(size: u8) -> Shape {
        if size == 1 { Shape::Scalar } else { Shape::Vector(size.into()) }
    }

    pub fn is_long(self) -> bool {
        matches!(self, Shape::Vector(size) if size > SHORT_VECTOR)
    }

    const fn number(self) -> u32 {
        match self {
            Shape::Scalar => 0,
            Shape::Vector(size) => size as u32,
            Shape::Matrix(rows, columns) => (4 * rows + columns) as u32,
        }
    }

    fn from_number(number: u8) -> Shape {
        match number {
            0 => Shape::Scalar,
            1..=4 => Shape::Vector(number.into()),
            _ => Shape::Matrix((number - 1) / 4, (number - 1) % 4 + 1),
        }
    }

    /// Whether a value of this shape may be spread, truncated or rearranged to `target`.
    pub fn converts_to(self, target: Shape) -> bool {
        let is_line = |shape| !matches!(shape, Shape::Matrix(2.., 2..));
        match (self, target) {
            _ if self.count() == 1 || target.count() == 1 => true,
            (Shape::Matrix(rows, columns), Shape::Matrix(to_rows, to_columns)) => {
                to_rows <= rows && to_columns <= columns
            }
            _ => self.count() == target.count() || is_line(self) && is_line(target) && self.count() > target.count(),
        }
    }

    /// The shape in which an operator computes on the two.
    pub fn combine(self, other: Shape) -> Option<Shape> {
        let (larger, smaller) = if self.count() >= other.count() { (self, other) } else { (other, self) };
        if smaller.converts_to(larger) { Some(larger) } else { larger.converts_to(smaller).then_some(smaller) }
    }
}

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeric {
    pub element: Element,
    pub shape: Shape,
}

/// What a declaration adds to a numeric type without making it another type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Decoration {
    pub row_major: Option<bool>,
    pub normalization: Normalization,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Void,
    Numeric(Numeric, Decoration),
    /// An index into the checker's enums, and the underlying type.
    Enum(u32, Element),
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Resource {
        kind: ResourceKind,
        element: TypeId,
        samples: u32,
    },
    RayQuery(hlslc_interface::QueryFlags),
    HitObject,
    /// With its record, which is void if it has none.
    Node(hlslc_interface::NodeObject, TypeId),
    InputPatch(TypeId, u32),
    OutputPatch(TypeId, u32),
    Stream(StreamTopology, TypeId),
    BufferPointer {
        pointee: TypeId,
        alignment: u32,
    },
    Spirv(SpirvTypeId),
    String,
    /// An entry of a descriptor heap, until it is converted to a resource.
    HeapEntry {
        is_sampler: bool,
    },
    Feedback(FeedbackKind),
    /// `vk::integral_constant`, inside `vk::Literal` or not.
    SpirvConstant {
        element: Element,
        value: i64,
        is_literal: bool,
    },
    Subobject(SubobjectType),
    Effect,
}

#[derive(Clone, Copy)]
struct Entry {
    kind: Kind,
    /// The same type without any decoration. Types are equal if these are.
    plain: TypeId,
}

#[derive(Clone)]
pub(crate) struct Types {
    entries: Journal<Entry>,
    interned: JournalMap<Kind, TypeId>,
}

rewinds!(Types: entries, interned);

pub(crate) const VOID: TypeId = TypeId(0);
pub(crate) const BOOL: TypeId = scalar(Element::Bool);
pub(crate) const INT: TypeId = scalar(Element::Int);
pub(crate) const UINT: TypeId = scalar(Element::Uint);
pub(crate) const FLOAT: TypeId = scalar(Element::Float);

/// Undecorated numeric types have fixed ids.
pub(crate) const fn numeric(element: Element, shape: Shape) -> TypeId {
    match shape {
        Shape::Vector(size) if size > SHORT_VECTOR => {
            TypeId(FIRST_LONG_VECTOR + (size - SHORT_VECTOR - 1) as u32 * Element::ALL.len() as u32 + element as u32)
        }
        _ => TypeId(1 + element as u32 * SHAPES + shape.number()),
    }
}

pub(crate) const fn scalar(element: Element) -> TypeId {
    numeric(element, Shape::Scalar)
}

impl Types {
    pub fn new(options: &Options) -> Types {
        let mut entries = Vec::with_capacity(1024);
        entries.push(Entry { kind: Kind::Void, plain: VOID });
        for element in Element::ALL {
            entries.extend((0..SHAPES as u8).map(Shape::from_number).map(|shape| Entry {
                kind: Kind::Numeric(Numeric { element, shape }, Decoration::default()),
                plain: numeric(element, shape),
            }));
        }
        for shape in (SHORT_VECTOR + 1..=LONGEST_VECTOR).take_while(|_| options.is_from_model_6_9).map(Shape::Vector) {
            entries.extend(Element::ALL.map(|element| Entry {
                kind: Kind::Numeric(Numeric { element, shape }, Decoration::default()),
                plain: numeric(element, shape),
            }));
        }
        Types { entries: entries.into(), interned: JournalMap::default() }
    }

    pub fn intern(&mut self, kind: Kind) -> TypeId {
        match kind {
            Kind::Void => return VOID,
            Kind::Numeric(it, decoration) if decoration == Decoration::default() => {
                return numeric(it.element, it.shape);
            }
            _ => {}
        }
        if let Some(&ty) = self.interned.get(&kind) {
            return ty;
        }
        let plain_kind = match kind {
            Kind::Numeric(numeric, _) => Kind::Numeric(numeric, Decoration::default()),
            Kind::Array(element, length) => Kind::Array(self.plain(element), length),
            Kind::Resource { kind, element, samples } => Kind::Resource { kind, element: self.plain(element), samples },
            other => other,
        };
        let plain = (plain_kind != kind).then(|| self.intern(plain_kind));
        let ty = TypeId(self.entries.len() as u32);
        self.entries.push(Entry { kind, plain: plain.unwrap_or(ty) });
        self.interned.insert(kind, ty);
        ty
    }

    #[inline]
    pub fn kind(&self, ty: TypeId) -> Kind {
        self.entries[ty.index()].kind
    }

    #[inline]
    pub fn plain(&self, ty: TypeId) -> TypeId {
        self.entries[ty.index()].plain
    }

    #[inline]
    pub fn same(&self, first: TypeId, second: TypeId) -> bool {
        first == second || self.plain(first) == self.plain(second)
    }

    /// An enum counts as its underlying scalar.
    #[inline]
    pub fn numeric(&self, ty: TypeId) -> Option<Numeric> {
        match self.entries[ty.index()].kind {
            Kind::Numeric(numeric, _) => Some(numeric),
            Kind::Enum(_, element) => Some(Numeric { element, shape: Shape::Scalar }),
            _ => None,
        }
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<StructId> {
        if let Kind::Struct(id) = self.kind(ty) { Some(id) } else { None }
    }

    pub fn as_resource(&self, ty: TypeId) -> Option<ResourceKind> {
        if let Kind::Resource { kind, .. } = self.kind(ty) { Some(kind) } else { None }
    }

    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), Kind::Array(..) | Kind::Struct(_))
    }

    /// The type inside any number of array dimensions.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Kind::Array(element, _) = self.kind(ty) {
            ty = element;
        }
        ty
    }

    /// Changes the decoration of a numeric type, or of the elements of an array of them.
    pub fn decorate(&mut self, ty: TypeId, change: impl FnOnce(Decoration) -> Decoration) -> TypeId {
        let kind = match self.kind(ty) {
            Kind::Numeric(numeric, decoration) => Kind::Numeric(numeric, change(decoration)),
            Kind::Array(element, length) => Kind::Array(self.decorate(element, change), length),
            _ => return ty,
        };
        self.intern(kind)
    }

    /// The table as the typed tree shows it, under the same ids.
    pub fn export(&self, options: &Options) -> Vec<tree::Type> {
        let kind = |entry: &Entry| {
            if options.target.description().infers_half_texels { self.with_half_texels(entry.kind) } else { entry.kind }
        };
        self.entries.iter().map(|entry| export(kind(entry), options)).collect()
    }

    fn with_half_texels(&self, resource: Kind) -> Kind {
        let Kind::Resource { kind: kind @ ResourceKind::Image(..), element, samples } = resource else {
            return resource;
        };
        match self.numeric(element) {
            Some(Numeric { element: Element::Half, shape }) => {
                Kind::Resource { kind, element: numeric(Element::Min16Float, shape), samples }
            }
            _ => resource,
        }
    }
}

fn export(kind: Kind, options: &Options) -> tree::Type {
    use tree::Type;
    let scalar = |element: Element| element.stored(options.native_16bit_types).scalar();
    match kind {
        Kind::Numeric(Numeric { element, shape }, decoration) => match shape {
            Shape::Scalar => Type::Scalar(scalar(element), decoration.normalization),
            Shape::Vector(size) if shape.is_long() => Type::LongVector(self::scalar(element), size.into()),
            Shape::Vector(size) => Type::Vector(scalar(element), size as u8, decoration.normalization),
            Shape::Matrix(rows, columns) => {
                let row_major = decoration.row_major.unwrap_or(options.row_major);
                Type::Matrix(scalar(element), MatrixLayout { rows, columns, row_major })
            }
        },
        Kind::Enum(_, element) => Type::Enum(scalar(element)),
        Kind::Array(element, length) => Type::Array(element, length),
        Kind::Struct(id) => Type::Struct(id),
        Kind::Resource { kind, element, samples } => Type::Resource { kind, element, samples },
        Kind::RayQuery(flags) => Type::RayQuery(flags),
        Kind::HitObject => Type::HitObject,
        Kind::Node(object, record) => Type::Node(object, record),
        Kind::InputPatch(element, count) => Type::InputPatch(element, count),
        Kind::OutputPatch(element, count) => Type::OutputPatch(element, count),
        Kind::Stream(topology, element) => Type::Stream(topology, element),
        Kind::BufferPointer { pointee, alignment } => Type::BufferPointer { pointee, alignment },
        Kind::Spirv(id) => Type::Spirv(id),
        Kind::String => Type::String,
        Kind::Void
        | Kind::HeapEntry { .. }
        | Kind::Feedback(_)
        | Kind::SpirvConstant { .. }
        | Kind::Subobject(_)
        | Kind::Effect => Type::Void,
    }
}
