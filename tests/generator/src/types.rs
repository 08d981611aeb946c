//! Types, and the scalars that their values are made of.

use crate::dialect::Orientation;
use crate::tree::{Program, Step};

/// The scalars of a value, in order, with a matrix's by rows. Floats only ever hold small whole numbers, so every
/// order of operations gives the same result.
pub type Leaves = Vec<i128>;

/// No float in a variable or a result is further from zero.
pub const LARGEST_FLOAT: i128 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Signed(u32),
    Unsigned(u32),
    Float(u32),
}

impl Scalar {
    pub fn is_integer(self) -> bool {
        matches!(self, Scalar::Signed(_) | Scalar::Unsigned(_))
    }

    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 32,
            Scalar::Signed(bits) | Scalar::Unsigned(bits) | Scalar::Float(bits) => bits,
        }
    }

    /// The value that `number` becomes in this type.
    pub fn wrap(self, number: i128) -> i128 {
        match self {
            Scalar::Bool => (number != 0).into(),
            Scalar::Signed(bits) => number << (128 - bits) >> (128 - bits),
            Scalar::Unsigned(bits) => number & ((1 << bits) - 1),
            Scalar::Float(_) => number.clamp(-LARGEST_FLOAT, LARGEST_FLOAT),
        }
    }
}

/// A scalar has one column and no rows, and a vector has no rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

impl Numeric {
    pub const UINT: Numeric = Numeric::vector(Scalar::Unsigned(32), 1);
    pub const BOOL: Numeric = Numeric::vector(Scalar::Bool, 1);

    pub const fn vector(scalar: Scalar, columns: usize) -> Numeric {
        Numeric { scalar, rows: 0, columns }
    }

    pub fn count(self) -> usize {
        self.rows.max(1) * self.columns
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Numeric(Numeric),
    Array(Box<Type>, usize),
    Struct(usize),
    Enum(usize),
}

impl Type {
    pub const UINT: Type = Type::Numeric(Numeric::UINT);

    pub fn scalar(scalar: Scalar) -> Type {
        Type::Numeric(Numeric::vector(scalar, 1))
    }

    /// What is left without its array dimensions.
    pub fn innermost(&self) -> &Type {
        if let Type::Array(element, _) = self { element.innermost() } else { self }
    }

    pub fn holds_matrices(&self) -> bool {
        matches!(self.innermost(), Type::Numeric(Numeric { rows: 1.., .. }))
    }
}

/// The values of an enum with no fixed type fit in this many bits.
pub const SMALL_ENUM_BITS: u32 = 4;

#[derive(Clone)]
pub struct Enumeration {
    pub fixed: Option<Scalar>,
    pub is_scoped: bool,
    pub values: Vec<i128>,
}

impl Enumeration {
    pub fn underlying(&self) -> Scalar {
        self.fixed.unwrap_or(Scalar::Signed(32))
    }

    pub fn range(&self) -> Scalar {
        match self.fixed {
            Some(scalar) => scalar,
            None if self.values.iter().any(|&value| value < 0) => Scalar::Signed(SMALL_ENUM_BITS),
            None => Scalar::Unsigned(SMALL_ENUM_BITS),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Named,
    /// Only a first member.
    Base,
    /// A struct with no name, whose members are named as its owner's.
    Anonymous,
    BitField(u32),
}

#[derive(Clone)]
pub struct Member {
    pub ty: Type,
    pub role: Role,
    pub orientation: Option<Orientation>,
}

/// How a struct is declared. It means the same in each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StructForm {
    Plain,
    /// Within its owner.
    Anonymous,
    InNamespace,
    /// The type of its last member is an argument.
    Template,
    /// Of a template that has other members.
    Specialization,
}

#[derive(Clone)]
pub struct Struct {
    pub members: Vec<Member>,
    pub form: StructForm,
}

impl Struct {
    /// If it is only bit fields that fill a `uint`, their widths.
    pub fn as_word(&self) -> Option<Vec<u32>> {
        let width = |member: &Member| match member.role {
            Role::BitField(width) if member.ty == Type::UINT => Some(width),
            _ => None,
        };
        let widths: Vec<u32> = self.members.iter().map(width).collect::<Option<_>>()?;
        (widths.iter().sum::<u32>() == 32).then_some(widths)
    }
}

/// One scalar of a value.
#[derive(Clone, Copy)]
pub struct Leaf {
    /// What it computes as.
    pub scalar: Scalar,
    /// What it can hold, which is less for a bit field or an enum.
    pub range: Scalar,
    pub enumeration: Option<usize>,
    pub is_bit_field: bool,
}

impl Program {
    pub(crate) fn leaves(&self, ty: &Type) -> Vec<Leaf> {
        let plain = |scalar| Leaf { scalar, range: scalar, enumeration: None, is_bit_field: false };
        match ty {
            Type::Numeric(numeric) => vec![plain(numeric.scalar); numeric.count()],
            Type::Array(element, length) => self.leaves(element).repeat(*length),
            Type::Struct(id) => self.structs[*id].members.iter().flat_map(|it| self.member_leaves(it)).collect(),
            &Type::Enum(id) => {
                vec![Leaf {
                    range: self.enums[id].range(),
                    enumeration: Some(id),
                    ..plain(self.enums[id].underlying())
                }]
            }
        }
    }

    fn member_leaves(&self, member: &Member) -> Vec<Leaf> {
        let mut leaves = self.leaves(&member.ty);
        if let (Role::BitField(width), [leaf]) = (member.role, &mut leaves[..]) {
            let is_signed = matches!(leaf.range, Scalar::Signed(_));
            leaf.range = if is_signed { Scalar::Signed(width) } else { Scalar::Unsigned(width) };
            leaf.is_bit_field = true;
        }
        leaves
    }

    pub(crate) fn leaf_count(&self, ty: &Type) -> usize {
        match ty {
            Type::Numeric(numeric) => numeric.count(),
            Type::Array(element, length) => self.leaf_count(element) * length,
            Type::Struct(id) => self.structs[*id].members.iter().map(|member| self.leaf_count(&member.ty)).sum(),
            Type::Enum(_) => 1,
        }
    }

    /// The member that a step picks, if it picks one.
    pub(crate) fn member(&self, ty: &Type, step: &Step) -> Option<&Member> {
        let (Type::Struct(id), Step::Member(index)) = (ty, step) else { return None };
        Some(&self.structs[*id].members[*index])
    }

    pub(crate) fn after_step(&self, ty: &Type, step: &Step) -> Type {
        let vector = |numeric: &Numeric, length| Type::Numeric(Numeric::vector(numeric.scalar, length));
        match (ty, step) {
            (Type::Array(element, _), _) => (**element).clone(),
            (Type::Numeric(numeric), Step::Swizzle(picks)) => vector(numeric, picks.len()),
            (Type::Numeric(numeric), Step::Cells(cells)) => vector(numeric, cells.len()),
            (Type::Numeric(numeric), _) => vector(numeric, if numeric.rows > 0 { numeric.columns } else { 1 }),
            _ => self.member(ty, step).expect("the step fits the type").ty.clone(),
        }
    }
}
