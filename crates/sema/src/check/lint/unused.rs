//! Names that are never used, or that hide another. All of these are off until a flag or a pragma asks.

use super::*;
use crate::check::scope::Wanted;
use crate::tree::StatementKind;

impl Checker<'_> {
    /// Before a name is declared in a function.
    pub(in crate::check) fn lint_shadowing(&mut self, name: ast::Name) {
        let (what, span) = match self.lookup(name.symbol, Wanted::Anything) {
            Some(Entity::Local(local)) => ("a local variable", self.program[local].span),
            Some(Entity::Global(global)) => ("a global variable", self.program[global].span),
            _ => return,
        };
        let message = format!("'{}' hides {what}", self.text(name.symbol));
        self.give(
            Diagnostic::advice("shadow", name.span, message).with_note(span, "it is declared here").outside_macros(),
        );
    }

    pub(super) fn lint_unused_names(&mut self) {
        let program = &self.program;
        // A template's instances share their spans, and a use in any one of them counts.
        let uses = program.expressions.iter().filter_map(|expression| match expression.kind {
            ExpressionKind::Local(local) => Some(program[local].span),
            ExpressionKind::Call(function, _) => Some(program[function].span),
            _ => None,
        });
        let used: FxHashSet<Span> = uses.chain(self.lints.maybe_unused.keys().copied()).collect();
        let mut unused = Vec::new();
        let mut parameters = FxHashSet::default();
        for function in &program.functions {
            for (position, parameter) in function.parameters.iter().enumerate() {
                parameters.insert(parameter.local);
                let (local, is_this) = (&program[parameter.local], position == 0 && function.has_this);
                if function.body.is_some() && !is_this && parameter.varying.semantic.is_none() {
                    unused.push(("unused-parameter", "parameter", local.name, local.span));
                }
            }
            if function.is_static && function.is_defined && !function.is_member && !function.is_inline {
                unused.push(("unused-function", "function", function.name, function.span));
            }
        }
        // A constant's uses have been replaced by its value.
        let locals =
            (0..).map(LocalId).zip(&program.locals).filter(|(id, local)| !parameters.contains(id) && !local.is_const);
        let declared: FxHashSet<_> = program
            .statements
            .iter()
            .filter_map(|statement| match statement.kind {
                StatementKind::Declare(local, _) => Some(local),
                _ => None,
            })
            .collect();
        unused.extend(
            locals
                .filter(|(id, _)| declared.contains(id))
                .map(|(_, local)| ("unused-variable", "variable", local.name, local.span)),
        );
        unused.retain(|&(_, _, name, span)| name != Symbol::EMPTY && !used.contains(&span));
        for (flag, noun, name, span) in unused {
            self.give(
                Diagnostic::advice(flag, span, format!("the {noun} '{}' is never used", self.text(name)))
                    .outside_macros(),
            );
        }
    }
}
