//! Literals, and how one without a suffix comes to have a type.
//!
//! Before HLSL 202x, `1` and `1.0` have the types "literal int" and "literal float", and so has any expression made
//! only of them, constant or not. The first conversion of such an expression settles the type that it computes in.

use super::*;
use crate::fold;
use crate::tree::{CastKind, Intrinsic};

impl Checker<'_> {
    pub(super) fn add_constant(&mut self, value: Constant, element: Element, span: Span) -> ExpressionId {
        self.add(ExpressionKind::Constant(value), types::scalar(element), span)
    }

    pub(super) fn integer_literal(
        &mut self,
        value: u64,
        unsigned: bool,
        longs: u8,
        decimal: bool,
        span: Span,
    ) -> ExpressionId {
        let may_be_unsigned = unsigned || !decimal;
        let element = if self.since(LanguageVersion::V202x) {
            match value {
                ..=0x7fff_ffff if longs == 0 && !unsigned => Element::Int,
                ..=0xffff_ffff if longs == 0 && may_be_unsigned => Element::Uint,
                ..=0x7fff_ffff_ffff_ffff if !unsigned => Element::Int64,
                _ => Element::Uint64,
            }
        } else {
            match (longs, unsigned) {
                (0, false) => Element::LiteralInt,
                (2, false) => Element::Int64,
                (2, true) => Element::Uint64,
                _ if may_be_unsigned => Element::Uint,
                _ => Element::Int,
            }
        };
        if element.rank() == 32 && value > u32::MAX.into() {
            self.advise(
                "literal-range",
                span,
                "this literal is cut to 32 bits; a 64-bit one needs the suffix 'll' or 'ull'",
            );
        }
        self.add_constant(fold::integer(value as i64, element), element, span)
    }

    pub(super) fn float_literal(&mut self, value: f64, suffix: ast::FloatSuffix, span: Span) -> ExpressionId {
        let element = match suffix {
            ast::FloatSuffix::None if !self.since(LanguageVersion::V202x) => Element::LiteralFloat,
            ast::FloatSuffix::None | ast::FloatSuffix::Float => Element::Float,
            ast::FloatSuffix::Half if !self.since(LanguageVersion::V202x) && !self.options.native_16bit_types => {
                Element::Float
            }
            ast::FloatSuffix::Half => self.available(Element::Half).unwrap_or(Element::Half),
            ast::FloatSuffix::Double => Element::Double,
            ast::FloatSuffix::Bits(bits) => {
                if !self.since(LanguageVersion::V202x) {
                    self.warn("hlsl-202x-extensions", span, format!("the suffix 'f{bits}' belongs to HLSL 202x"));
                }
                if bits == 16 && !self.options.native_16bit_types {
                    self.error(span, "the suffix 'f16' needs -enable-16bit-types");
                }
                match bits {
                    16 => self.available(Element::Half).unwrap_or(Element::Half),
                    32 => Element::Float,
                    _ => Element::Double,
                }
            }
        };
        self.add_constant(fold::float(value, element), element, span)
    }

    /// A string literal as an array of its characters and a zero. Anything else is left as it is.
    pub(super) fn characters(&mut self, expression: ExpressionId) -> ExpressionId {
        let Expression { kind: ExpressionKind::String(text), span, .. } = self.program[expression] else {
            return expression;
        };
        let codes: Vec<u8> = self.text(text).bytes().chain([0]).collect();
        let codes: Operands = codes
            .into_iter()
            .map(|code| self.add_constant(Constant::Integer(code.into()), Element::Int, span))
            .collect();
        let ty = self.types.intern(Kind::Array(types::INT, Some(codes.len() as u32)));
        let codes = Run::append(&mut self.program.operands, codes);
        self.add(ExpressionKind::Construct(codes), ty, span)
    }

    /// A template takes a string literal as an array. `None` if there is no string among the operands.
    pub(super) fn strings_as_characters(&mut self, operands: &[ExpressionId]) -> Option<Operands> {
        let has_string =
            operands.iter().any(|&operand| matches!(self.program[operand].kind, ExpressionKind::String(_)));
        has_string.then(|| operands.iter().map(|&operand| self.characters(operand)).collect())
    }

    pub(super) fn concrete_type(&self, ty: TypeId) -> TypeId {
        match self.types.numeric(ty) {
            Some(Numeric { element, shape }) if element.is_literal() => types::numeric(element.concrete(), shape),
            _ => ty,
        }
    }

    fn is_literal(&self, expression: ExpressionId) -> bool {
        self.numeric_of(expression).is_some_and(|numeric| numeric.element.is_literal())
    }

    /// The operands that give an expression of a literal type its value.
    fn literal_operands(&self, expression: ExpressionId) -> Operands {
        let mut operands = match self.program[expression].kind {
            ExpressionKind::Unary(_, operand)
            | ExpressionKind::Swizzle(operand, _)
            | ExpressionKind::Index(operand, _)
            | ExpressionKind::Comma(_, operand)
            | ExpressionKind::Cast(CastKind::Splat | CastKind::Reshape, operand) => smallvec::smallvec![operand],
            ExpressionKind::Binary(_, left, right) | ExpressionKind::Conditional(_, left, right) => {
                smallvec::smallvec![left, right]
            }
            ExpressionKind::Intrinsic(_, arguments) => {
                self.program[arguments].iter().map(|argument| argument.value).collect()
            }
            _ => Operands::new(),
        };
        operands.retain(|operand| self.is_literal(*operand));
        operands
    }

    /// The least and greatest integer literal in an expression of a literal type, with zero.
    pub(super) fn literal_range(&self, expression: ExpressionId) -> (i64, i64) {
        if let ExpressionKind::Constant(Constant::Integer(value)) = self.program[expression].kind {
            return (value.min(0), value.max(0));
        }
        let ranges = self.literal_operands(expression).into_iter().map(|operand| self.literal_range(operand));
        ranges.fold((0, 0), |all, one| (all.0.min(one.0), all.1.max(one.1)))
    }

    /// The narrowest usual type that holds an expression of a literal type.
    pub(super) fn natural_element(&self, expression: ExpressionId, element: Element) -> Element {
        if element != Element::LiteralInt {
            return element.concrete();
        }
        match self.literal_range(expression) {
            (-0x8000_0000.., ..=0x7fff_ffff) => Element::Int,
            (0, ..=0xffff_ffff) => Element::Uint,
            _ => Element::Int64,
        }
    }

    /// Gives an expression of a literal type its natural one.
    pub(super) fn make_concrete(&mut self, expression: ExpressionId) {
        if let Some(Numeric { element, .. }) =
            self.numeric_of(expression).filter(|numeric| numeric.element.is_literal())
        {
            self.retype(expression, self.natural_element(expression, element));
        }
    }

    /// Makes an expression of a literal type compute in `wanted` if that gives the literal's answer, and otherwise in
    /// the nearest type that does.
    pub(super) fn settle(&mut self, expression: ExpressionId, literal: Element, wanted: Element) {
        let is_alike = wanted != Element::Bool && wanted.is_float() == literal.is_float();
        let element = if wanted != Element::Bool && self.only_moves_literals(expression) {
            wanted
        } else if is_alike && wanted.rank() == 64 && self.computes_in_64_bits(expression) {
            if wanted.is_float() { Element::Double } else { Element::Int64 }
        } else {
            self.natural_element(expression, literal)
        };
        self.retype(expression, element);
    }

    fn only_moves_literals(&self, expression: ExpressionId) -> bool {
        use ExpressionKind::*;
        matches!(
            self.program[expression].kind,
            Constant(_)
                | Swizzle(..)
                | Conditional(..)
                | Cast(CastKind::Splat | CastKind::Reshape, _)
                | Intrinsic(self::Intrinsic::Select, _)
        ) && self.literal_operands(expression).into_iter().all(|operand| self.only_moves_literals(operand))
    }

    fn computes_in_64_bits(&self, expression: ExpressionId) -> bool {
        let is_available = match self.program[expression].kind {
            ExpressionKind::Intrinsic(intrinsic, _) => {
                intrinsic.signatures()[0].class.members.iter().any(|member| member.rank() == 64)
            }
            _ => true,
        };
        is_available && self.literal_operands(expression).into_iter().all(|operand| self.computes_in_64_bits(operand))
    }

    fn retype(&mut self, expression: ExpressionId, element: Element) {
        let Some(old) = self.numeric_of(expression) else { return };
        for operand in self.literal_operands(expression) {
            self.retype(operand, element);
        }
        self.program[expression].ty = types::numeric(element, old.shape);
        match self.program[expression].kind {
            ExpressionKind::Constant(value) => {
                self.program[expression].kind =
                    ExpressionKind::Constant(fold::convert(value, old.element, element).unwrap_or(value));
            }
            ExpressionKind::Intrinsic(_, arguments) => {
                for index in arguments.range() {
                    self.program.arguments[index].parameter = self.type_of(self.program.arguments[index].value);
                }
            }
            _ => {}
        }
    }
}
