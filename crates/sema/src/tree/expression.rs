//! Expressions.
//!
//! There is no node for loading. `Local`, `Global`, `Element` and `Contents` are places, and so are `Field`, `Swizzle`,
//! `MatrixSwizzle` and `Index` of a place, and `Assign`, `Compound` and prefix `Step`, which stand for their target.
//! What is assigned to, or passed as `out` or `inout`, is always a place that may be written.

use super::{
    BinaryOperator, ExpressionId, FunctionId, GlobalId, Intrinsic, LocalId, Method, Program, Run, TypeId, Usage,
};
use hlslc_source::{Span, Symbol};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: TypeId,
    pub span: Span,
}

/// A scalar, whose variant matches its type. Round a float to the type's precision, and cut an integer to its width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Bool(bool),
    Integer(i64),
    Float(f64),
}

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    /// Of a scalar type.
    Constant(Constant),
    /// The format of `printf`, or an argument of an inline SPIR-V instruction.
    String(Symbol),
    Local(LocalId),
    Global(GlobalId),
    /// An index into the struct's fields. Conversion to a base class is field zero.
    Field(ExpressionId, u32),
    /// Of a scalar or a vector. One component gives a scalar.
    Swizzle(ExpressionId, Components),
    /// Each component is `4 * row + column`.
    MatrixSwizzle(ExpressionId, Components),
    /// An array's or patch's element, a vector's component or a matrix's row, by an `int` or `uint`.
    Index(ExpressionId, ExpressionId),
    /// `resource[coordinate]` on a texture or buffer, with the `uint` from `.mips[level]` or `.sample[index]`. The
    /// coordinate is a `uint` or a vector of them. Also one of a node's records, or one of an array of its outputs.
    Element {
        resource: ExpressionId,
        coordinate: ExpressionId,
        level_or_sample: Option<ExpressionId>,
    },
    /// The `T` in a `ConstantBuffer<T>` or `TextureBuffer<T>`, or behind a `vk::BufferPointer<T>`.
    Contents(ExpressionId),
    /// `ResourceDescriptorHeap[index]` or `SamplerDescriptorHeap[index]`, as the resource that it was converted to.
    Heap {
        index: ExpressionId,
        is_sampler_heap: bool,
    },
    /// The operand has the result's type.
    Unary(UnaryOperator, ExpressionId),
    /// Both operands have one scalar, vector or matrix type, shifts included; a comparison gives `bool`s of that shape.
    /// `LogicalAnd` and `LogicalOr` evaluate both sides. Only they, `Equal`, `NotEqual` and the three bitwise
    /// operators see `bool` operands.
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    /// Evaluates one side only, under a scalar `bool`. HLSL 2021's `&&` and `||` are written this way too. The type
    /// may be anything, void included.
    Conditional(ExpressionId, ExpressionId, ExpressionId),
    /// The target and a value of its type.
    Assign(ExpressionId, ExpressionId),
    /// `target op= value`. The value has the target's shape, and its scalar is the one to compute in: convert the
    /// target's value to it, and the result back.
    Compound(BinaryOperator, ExpressionId, ExpressionId),
    /// `++` and `--`, on numbers of any shape.
    Step {
        target: ExpressionId,
        is_increment: bool,
        is_postfix: bool,
    },
    Comma(ExpressionId, ExpressionId),
    Cast(CastKind, ExpressionId),
    /// A constructor or an initialiser list. The operands' leaves, in order, are exactly as many as the type's;
    /// convert each scalar to the one that it lands on. Leaves are scalars (a matrix's by rows, a bit field as one)
    /// and objects.
    Construct(Run<ExpressionId>),
    /// With every parameter's argument, `this` first. `this` may be a value that is no place, or a read-only one.
    Call(FunctionId, Run<Argument>),
    Intrinsic(Intrinsic, Run<Argument>),
    /// The object, and the arguments after it. A `vk::SampledTexture` has no sampler among them.
    Method(Method, ExpressionId, Run<Argument>),
}

impl Program {
    /// What an expression is a part of, or stands for.
    pub fn enclosing_place(&self, id: ExpressionId) -> Option<ExpressionId> {
        use ExpressionKind::*;
        match self[id].kind {
            Field(whole, _)
            | Swizzle(whole, _)
            | MatrixSwizzle(whole, _)
            | Index(whole, _)
            | Cast(CastKind::Place, whole)
            | Comma(_, whole) => Some(whole),
            _ => None,
        }
    }

    /// The variable, or other expression, that a chain of fields, components and indices starts from.
    pub fn outermost_place(&self, id: ExpressionId) -> ExpressionId {
        std::iter::successors(Some(id), |&part| self.enclosing_place(part)).last().unwrap_or(id)
    }

    /// Raises the [`Usage`] of each variable that a new expression may change.
    #[inline(always)]
    pub(crate) fn note_usage(&mut self, kind: ExpressionKind) {
        use ExpressionKind::*;
        if let Assign(target, _)
        | Compound(_, target, _)
        | Step { target, .. }
        | Method(super::Method::SetShaderTableIndex, target, _) = kind
        {
            self.raise_usage(target, Usage::Assigned);
        }
        if let Call(_, arguments) | Intrinsic(_, arguments) | Method(_, _, arguments) = kind {
            for index in arguments.range() {
                match self.arguments[index] {
                    Argument { passing: Passing::In, .. } => {}
                    Argument { passing: Passing::Reference, value, .. } => self.raise_usage(value, Usage::Referenced),
                    Argument { value, .. } => self.raise_usage(value, Usage::Assigned),
                }
            }
        }
    }

    fn raise_usage(&mut self, place: ExpressionId, usage: Usage) {
        match self[self.outermost_place(place)].kind {
            ExpressionKind::Local(id) if self[id].usage < usage => self[id].usage = usage,
            ExpressionKind::Global(id) if self[id].usage < usage => self[id].usage = usage,
            _ => {}
        }
    }

    /// An expression's operands, if it does nothing but compute with them or name a variable.
    pub fn pure_operands(&self, id: ExpressionId) -> Option<SmallVec<[ExpressionId; 4]>> {
        use ExpressionKind::*;
        Some(match self[id].kind {
            Constant(_) | String(_) | Local(_) | Global(_) => SmallVec::new(),
            // What a pointer points to may change.
            Contents(holder) if matches!(self[self[holder].ty], super::Type::BufferPointer { .. }) => return None,
            Field(a, _)
            | Swizzle(a, _)
            | MatrixSwizzle(a, _)
            | Contents(a)
            | Heap { index: a, .. }
            | Unary(_, a)
            | Cast(_, a) => smallvec![a],
            Index(a, b) | Binary(_, a, b) | Comma(a, b) => smallvec![a, b],
            Conditional(a, b, c) => smallvec![a, b, c],
            Construct(operands) => self[operands].into(),
            Intrinsic(intrinsic, arguments)
                if intrinsic.is_arithmetic() && self[arguments].iter().all(|it| it.passing == Passing::In) =>
            {
                self[arguments].iter().map(|argument| argument.value).collect()
            }
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Components {
    pub(crate) indices: [u8; 4],
    pub(crate) count: u8,
}

impl Components {
    pub fn as_slice(&self) -> &[u8] {
        &self.indices[..self.count as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    /// On `bool`s.
    Not,
    /// On integers.
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastKind {
    /// The same shape, with each scalar converted. The scalars may be equal already.
    Convert,
    /// A scalar copied to every component of a vector or matrix of that scalar.
    Splat,
    /// The same scalar in another shape: the top left of a matrix for a matrix, and otherwise the first components,
    /// taking matrices by rows.
    Reshape,
    /// To or from a struct or array. A source with one leaf fills every leaf; otherwise it has at least as many as the
    /// result, and the first are converted one by one, as for [`ExpressionKind::Construct`].
    Flat,
    /// A `Reshape` or a `Flat` of a place, which converts no leaf and is a place itself.
    Place,
    /// Between `vk::BufferPointer`s, or between one and a `uint64_t`.
    Pointer,
    /// To void.
    Discard,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// For [`Passing::In`], of the parameter's type, except that an array of resources may gain or lose its bound.
    /// Otherwise a place of its own type, which converts to and from
    /// the parameter's by scalar conversion, splat and reshaping, or leaf by leaf.
    pub value: ExpressionId,
    pub parameter: TypeId,
    pub passing: Passing,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    InOut,
    /// The place itself, of exactly the parameter's type: `this`, or the destination of an atomic operation.
    Reference,
}

/// What an argument of a [`Method`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Known by its position, as are all arguments of functions and intrinsics.
    Operand,
    Sampler,
    /// The texture that feedback is written about.
    Texture,
    /// A texture coordinate, an element's index or a byte address. One component is a scalar.
    Coordinate,
    Compare,
    Bias,
    Level,
    GradientX,
    GradientY,
    /// A gather may have four.
    Offset,
    Clamp,
    SampleIndex,
    Status,
}
