//! Makes a failing program as small as it can be while it still fails.

use crate::print::variable_name;
use crate::tree::*;
use crate::types::Type;

/// Makes the `remaining`th of all the possible simplifications, counting down as it passes each.
struct Edit {
    remaining: usize,
    is_done: bool,
    /// The variables whose declarations went.
    undeclared: Vec<usize>,
}

impl Edit {
    fn is_now(&mut self) -> bool {
        let is_now = !self.is_done && self.remaining == 0;
        self.is_done |= is_now;
        self.remaining = self.remaining.saturating_sub(1);
        is_now
    }

    fn block(&mut self, block: &mut Vec<Statement>, first: usize) {
        for at in (first..block.len()).rev() {
            if self.is_now() {
                if let Head::Declare(variable) | Head::DeclareStatic(variable) | Head::Call { result: variable, .. } =
                    block.remove(at).head
                {
                    self.undeclared.push(variable);
                }
                return;
            }
            for arm in 0..if let Head::If(_) = block[at].head { 2 } else { 0 } {
                if self.is_now() {
                    let inner = block[at].blocks[arm].clone();
                    return drop(block.splice(at..=at, inner));
                }
            }
            let Statement { head, expressions, blocks } = &mut block[at];
            blocks.iter_mut().for_each(|inner| self.block(inner, 0));
            // An argument may have to stay a place.
            if !matches!(head, Head::Call { .. }) {
                expressions.iter_mut().for_each(|expression| self.expression(expression));
            }
        }
    }

    fn expression(&mut self, expression: &mut Expression) {
        match (&expression.ty, &expression.kind) {
            (_, Kind::Constant(_)) => return,
            (Type::Numeric(numeric), _) if self.is_now() => {
                (expression.kind, expression.operands) = (Kind::Constant(vec![1; numeric.count()]), Vec::new());
            }
            _ => {}
        }
        for index in 0..expression.operands.len() {
            if expression.operands[index].ty == expression.ty && self.is_now() {
                return *expression = expression.operands.swap_remove(index);
            }
            self.expression(&mut expression.operands[index]);
        }
    }
}

/// `None` if there are fewer simplifications, and `Some(None)` if this one would break the program.
fn simplified(program: &Program, which: usize) -> Option<Option<Program>> {
    let (mut smaller, mut edit) = (program.clone(), Edit { remaining: which, is_done: false, undeclared: Vec::new() });
    edit.block(&mut smaller.main, program.prologue);
    for function in smaller.functions.iter_mut().rev() {
        edit.block(&mut function.body, function.prologue);
        edit.expression(&mut function.last);
    }
    let code = smaller.code();
    let is_whole = edit.undeclared.iter().all(|&variable| !code.contains(&variable_name(variable)));
    edit.is_done.then_some(is_whole.then_some(smaller))
}

pub fn shrink(mut program: Program, mut still_fails: impl FnMut(&Program) -> bool) -> Program {
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        let mut which = 0;
        while let Some(candidate) = simplified(&program, which) {
            match candidate.filter(&mut still_fails) {
                Some(smaller) => (program, has_shrunk) = (smaller, true),
                None => which += 1,
            }
        }
    }
    program
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate;

    #[test]
    fn shrinking_keeps_what_the_failure_needs_and_little_else() {
        let has_switch = |program: &Program| program.code().contains("switch");
        let program = (0..).map(generate).find(has_switch).unwrap();
        let small = shrink(program.clone(), has_switch);
        assert_eq!(small.code().matches("switch").count(), 1);
        assert!(small.code().len() * 3 < program.code().len(), "{}", small.code());
    }
}
