//! Warnings about code that is legal, but unlikely to mean what it says.

use super::*;

#[derive(Default)]
pub(super) struct Lints {}

impl Checker<'_> {
    pub(super) fn lint_variables(&mut self, _: &ast::Specifiers, _: &[ast::Declarator]) {}

    pub(super) fn lint_declarator(&mut self, _: TypeId, _: &ast::Specifiers, _: &ast::Declarator) {}

    pub(super) fn lint_buffer(&mut self, _: GlobalId, _: &ast::Buffer) {}

    pub(super) fn lint_body(&mut self, _: FunctionId, _: Span) {}

    pub(super) fn lint_program(&mut self) {}
}
