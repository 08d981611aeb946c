//! The patterns that the intrinsic and method tables are written in.

use crate::element::Element;
use crate::tree::{Passing, Role};

/// The element types that an intrinsic computes in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    /// An argument outside the class is converted to the first member.
    pub members: &'static [Element],
    /// Whether such an argument is refused instead.
    pub is_strict: bool,
}

const fn lenient(members: &'static [Element]) -> Class {
    Class { members, is_strict: false }
}

const fn strict(members: &'static [Element]) -> Class {
    Class { members, is_strict: true }
}

use Element::*;

pub(crate) const FIXED: Class = lenient(&[Float]);
pub(crate) const FLOAT32: Class = lenient(&[Float, Half, LiteralFloat]);
pub(crate) const FLOATS: Class = lenient(&[Float, Half, Float16, Min16Float, Min10Float, LiteralFloat]);
pub(crate) const ANY_FLOAT: Class = lenient(&[Float, Half, Float16, Double, Min16Float, Min10Float, LiteralFloat]);
pub(crate) const INTEGERS: Class = lenient(&[Int, Uint, Int16, Uint16, Int64, Uint64, LiteralInt]);
pub(crate) const INTEGERS_16_32: Class = lenient(&[Int, Uint, Int16, Uint16]);
pub(crate) const INTEGERS_32: Class = lenient(&[Int, Uint]);
pub(crate) const INTEGERS_64: Class = lenient(&[Int64, Uint64]);
#[rustfmt::skip]
pub(crate) const NUMBERS: Class = lenient(&[
    Float, Half, Int, Uint, LiteralFloat, LiteralInt, Float16, Double, Min16Float, Min10Float, Int16, Uint16, Int64,
    Uint64, Min16Int, Min12Int, Min16Uint,
]);
#[rustfmt::skip]
pub(crate) const ANY: Class = lenient(&[
    Float, Half, Int, Uint, Bool, LiteralFloat, LiteralInt, Float16, Double, Min16Float, Min10Float, Int16, Uint16,
    Int64, Uint64, Min16Int, Min12Int, Min16Uint,
]);
pub(crate) const ONLY_DOUBLE: Class = strict(&[Double]);
pub(crate) const ONLY_FLOAT: Class = strict(&[Float]);
pub(crate) const ONLY_UNSIGNED: Class = strict(&[Uint, Uint64]);
pub(crate) const ONLY_32_BITS: Class = strict(&[Float, Half, Int, Uint]);
pub(crate) const ONLY_16_BITS: Class = strict(&[Float16, Int16, Uint16]);
pub(crate) const ONLY_SIGNED_16_32: Class = strict(&[Int, Int16]);
pub(crate) const ATOMIC: Class = strict(&[Uint, Int, Uint64, Int64]);
pub(crate) const ATOMIC_OR_FLOAT: Class = strict(&[Uint, Int, Uint64, Int64, Float]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ElementRule {
    /// The common type of all such arguments, brought into the signature's class.
    Shared,
    /// The shared type, which this argument has no say in.
    Follows,
    Fixed(Element),
    /// The first with 16-bit types, and otherwise the second.
    Narrow(Element, Element),
    /// That of the object's texel.
    Texel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeRule {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
    /// The common shape of all such arguments: scalars spread, and the larger is truncated.
    Shared,
    SharedVector,
    Square,
    /// Any matrix.
    SharedMatrix,
    Transposed,
    /// As many components as the texture has dimensions, and one more for a layer.
    Coordinate,
    /// As many components as the texture has dimensions.
    Spatial,
    /// A coordinate, and one more for the level where there are levels.
    Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Void,
    Numeric(ElementRule, ShapeRule),
    /// What the object holds.
    Contents,
    /// The call's template argument, or else the type of the argument.
    Template,
    Sampler,
    ComparisonSampler,
    AnySampler,
    /// The texture that a feedback map is paired with.
    PairedTexture,
    AccelerationStructure,
    /// Or a node's records.
    WritableResource,
    HitObject,
    Query,
    /// This object, with the records of the one whose method is called.
    Node(hlslc_interface::NodeObject),
    Ray,
    Struct,
    String,
    /// Any number of further arguments.
    Rest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub pattern: Pattern,
    pub passing: Passing,
    pub role: Role,
    /// May be left out, together with all that follow.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature<'a> {
    pub class: Class,
    pub parameters: &'a [Slot],
    pub result: Slot,
}

pub(crate) const fn slot(pattern: Pattern) -> Slot {
    Slot { pattern, passing: Passing::In, role: Role::Operand, is_optional: false }
}

pub(crate) const fn numeric(element: ElementRule, shape: ShapeRule) -> Slot {
    slot(Pattern::Numeric(element, shape))
}

pub(crate) const fn scalar(element: Element) -> Slot {
    numeric(ElementRule::Fixed(element), ShapeRule::Scalar)
}

pub(crate) const fn vector(element: Element, size: u8) -> Slot {
    numeric(ElementRule::Fixed(element), ShapeRule::Vector(size))
}

pub(crate) const fn matrix(rows: u8, columns: u8) -> Slot {
    numeric(ElementRule::Fixed(Float), ShapeRule::Matrix(rows, columns))
}

/// The shared shape, of a fixed element type.
pub(crate) const fn each(element: Element) -> Slot {
    numeric(ElementRule::Fixed(element), ShapeRule::Shared)
}

/// A vector of the shared element type.
pub(crate) const fn sized(size: u8) -> Slot {
    numeric(ElementRule::Shared, ShapeRule::Vector(size))
}

pub(crate) const fn out(slot: Slot) -> Slot {
    Slot { passing: Passing::Out, ..slot }
}

pub(crate) const fn optional(slot: Slot) -> Slot {
    Slot { is_optional: true, ..slot }
}

pub(crate) const fn role(role: Role, slot: Slot) -> Slot {
    Slot { role, ..slot }
}

pub(crate) const VOID: Slot = slot(Pattern::Void);
/// The shared element type in the shared shape.
pub(crate) const T: Slot = numeric(ElementRule::Shared, ShapeRule::Shared);
pub(crate) const VECTOR: Slot = numeric(ElementRule::Shared, ShapeRule::SharedVector);
pub(crate) const SCALAR: Slot = numeric(ElementRule::Shared, ShapeRule::Scalar);
pub(crate) const FOLLOWER: Slot = numeric(ElementRule::Follows, ShapeRule::Scalar);
pub(crate) const BOOL: Slot = scalar(Bool);
pub(crate) const INT: Slot = scalar(Int);
pub(crate) const UINT: Slot = scalar(Uint);
pub(crate) const UINT64: Slot = scalar(Uint64);
pub(crate) const FLOAT: Slot = scalar(Float);
pub(crate) const FLOAT2: Slot = vector(Float, 2);
pub(crate) const FLOAT3: Slot = vector(Float, 3);
pub(crate) const FLOAT4: Slot = vector(Float, 4);
pub(crate) const UINT3: Slot = vector(Uint, 3);
pub(crate) const UINT4: Slot = vector(Uint, 4);
pub(crate) const TEMPLATE: Slot = slot(Pattern::Template);
pub(crate) const SCENE: Slot = slot(Pattern::AccelerationStructure);
pub(crate) const RAY: Slot = slot(Pattern::Ray);
pub(crate) const HIT_OBJECT: Slot = slot(Pattern::HitObject);

impl std::fmt::Display for Signature<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(Slot::describe).collect();
        write!(formatter, "({})", parameters.join(", "))?;
        if self.class.is_strict {
            let members: Vec<_> = self.class.members.iter().map(|member| member.name()).collect();
            write!(formatter, ", where T is one of {}", members.join(", "))?;
        }
        Ok(())
    }
}

impl Slot {
    fn describe(&self) -> String {
        let ty = match self.pattern {
            Pattern::Numeric(element, shape) => {
                let element = if let ElementRule::Fixed(element) = element { element.name() } else { "T" };
                match shape {
                    ShapeRule::Scalar => element.to_owned(),
                    ShapeRule::Vector(size) => format!("{element}{size}"),
                    ShapeRule::Matrix(rows, columns) => format!("{element}{rows}x{columns}"),
                    ShapeRule::Shared => format!("{element} of any shape"),
                    ShapeRule::Square | ShapeRule::SharedMatrix | ShapeRule::Transposed => format!("{element} matrix"),
                    _ => format!("{element} vector"),
                }
            }
            Pattern::Void => "void".into(),
            Pattern::Contents | Pattern::Template => "value".into(),
            Pattern::Sampler | Pattern::AnySampler => "SamplerState".into(),
            Pattern::ComparisonSampler => "SamplerComparisonState".into(),
            Pattern::PairedTexture => "texture".into(),
            Pattern::AccelerationStructure => "RaytracingAccelerationStructure".into(),
            Pattern::WritableResource => "writable resource".into(),
            Pattern::Ray => "RayDesc".into(),
            Pattern::HitObject => "dx::HitObject".into(),
            Pattern::Query => "RayQuery".into(),
            Pattern::Node(object) => object.name().into(),
            Pattern::Struct => "struct".into(),
            Pattern::String => "string".into(),
            Pattern::Rest => "...".into(),
        };
        let direction = match self.passing {
            Passing::In => "",
            Passing::Out => "out ",
            Passing::InOut | Passing::Reference => "inout ",
        };
        let role = match self.role {
            Role::Operand | Role::Sampler | Role::Texture => String::new(),
            role => format!(" {role:?}"),
        };
        if self.is_optional { format!("[{direction}{ty}{role}]") } else { format!("{direction}{ty}{role}") }
    }
}
