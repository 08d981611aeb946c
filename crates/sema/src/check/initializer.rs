//! Constructors and initialiser lists.

use super::convert::Manner;
use super::*;

impl Checker<'_> {
    /// `T(operands)`.
    pub(super) fn construct(&mut self, ty: TypeId, operands: &[ExpressionId], span: Span) -> Checked<ExpressionId> {
        match (self.types.kind(ty), operands) {
            (Kind::Numeric(Numeric { shape: Shape::Vector(_) | Shape::Matrix(..), .. }, _), _) => {
                self.gather(ty, operands.into(), span)
            }
            (Kind::Numeric(..), &[operand]) if self.leaves(self.type_of(operand)).count > 1 => {
                self.gather(ty, operands.into(), span)
            }
            (Kind::RayQuery(_) | Kind::HitObject, []) => self.temporary(ty, None, span),
            (Kind::Struct(_) | Kind::Array(..), [] | [_, _, ..]) => {
                self.fail_on_type(span, "{} has no constructor; use a cast or a list in braces", ty)
            }
            (_, &[operand]) => self.cast(operand, ty, span),
            _ => self.fail_on_type(span, "{} is made from exactly one value", ty),
        }
    }

    /// Checks a variable's initialiser. If `ty` is an array of unknown length, the result's type has the length.
    pub(super) fn initializer(&mut self, ty: TypeId, syntax: &ast::Expression) -> Checked<ExpressionId> {
        let ast::ExpressionKind::InitializerList(items) = syntax.kind else {
            let value = self.expression(syntax)?;
            return match (self.types.kind(ty), self.types.kind(self.type_of(value))) {
                (Kind::Array(element, None), Kind::Array(_, length @ Some(_))) => {
                    let sized = self.types.intern(Kind::Array(element, length));
                    self.convert(value, sized)
                }
                _ => self.convert(value, ty),
            };
        };
        let mut operands = Operands::new();
        self.flatten_list(items, &mut operands)?;
        let Kind::Array(element, None) = self.types.kind(ty) else { return self.gather(ty, operands, syntax.span) };
        let length = self.count_leaves(&operands).div_ceil(self.leaves(element).count.max(1));
        let Some(length) = u32::try_from(length).ok().filter(|&length| length > 0) else {
            return self.fail(syntax.span, "this list does not give the array a length");
        };
        let sized = self.types.intern(Kind::Array(element, Some(length)));
        self.gather(sized, operands, syntax.span)
    }

    fn flatten_list(&mut self, items: List<ast::Expression>, operands: &mut Operands) -> Checked<()> {
        let mut result = Ok(());
        for item in &self.ast[items] {
            let checked = match item.kind {
                ast::ExpressionKind::InitializerList(inner) => self.flatten_list(inner, operands),
                _ => self.expression(item).map(|operand| operands.push(operand)),
            };
            result = result.and(checked);
        }
        result
    }

    fn count_leaves(&self, operands: &[ExpressionId]) -> u64 {
        operands.iter().fold(0, |count, &operand| count.saturating_add(self.leaves(self.type_of(operand)).count))
    }

    /// Makes a `ty` of the operands' leaves.
    fn gather(&mut self, ty: TypeId, mut operands: Operands, span: Span) -> Checked<ExpressionId> {
        let wanted = self.leaves(ty);
        let (mut position, mut has_objects) = (0u64, wanted.has_objects);
        for operand in &mut operands {
            let leaf = self.leaf_type(ty, position);
            match self.types.kind(self.type_of(*operand)) {
                Kind::Numeric(source, _)
                    if source.shape == Shape::Scalar
                        || source.element.is_literal() && self.types.numeric(ty).is_some() =>
                {
                    if let Some(Numeric { element, .. }) = self.types.numeric(leaf) {
                        *operand = self.convert_numeric(*operand, source, Numeric { element, ..source });
                    }
                }
                Kind::Numeric(..) => self.make_concrete(*operand),
                Kind::HeapEntry { .. } => *operand = self.convert_at(*operand, leaf, Manner::Implicit, span)?,
                Kind::Void | Kind::String => {
                    return self.fail_on_type(
                        self.span_of(*operand),
                        "a value of type {} cannot be used here",
                        self.type_of(*operand),
                    );
                }
                Kind::Resource { .. } if self.types.as_resource(leaf).is_none() => {
                    *operand = self.look_through_buffer(*operand)
                }
                _ => {}
            }
            let leaves = self.leaves(self.type_of(*operand));
            (position, has_objects) = (position.saturating_add(leaves.count), has_objects || leaves.has_objects);
        }
        if position != wanted.count {
            let amount = if position < wanted.count { "few" } else { "many" };
            return self.fail_on_type(
                span,
                &format!("too {amount} values for {{}}: it has {} and got {position}", wanted.count),
                ty,
            );
        }
        if has_objects && !self.objects_line_up(ty, &operands) {
            return self.fail_on_type(span, "these values do not line up with the parts of {}", ty);
        }
        match operands[..] {
            [only] if self.folded(only).is_some() && self.types.same(self.type_of(only), ty) => Ok(only),
            _ => {
                let operands = Run::append(&mut self.program.operands, operands);
                Ok(self.add(ExpressionKind::Construct(operands), ty, span))
            }
        }
    }

    fn objects_line_up(&self, ty: TypeId, operands: &[ExpressionId]) -> bool {
        let (mut sources, mut targets) = (Vec::new(), Vec::new());
        operands.iter().all(|&operand| self.leaf_runs(self.type_of(operand), &mut sources))
            && self.leaf_runs(ty, &mut targets)
            && self.leaves_convert(&sources, &targets)
    }
}
