//! Finds the variables that may change. The others need no memory.

use hlslc_sema::tree::{CastKind, ExpressionId, ExpressionKind, GlobalId, LocalId, Passing, Program};

pub struct Writes {
    locals: Vec<bool>,
    globals: Vec<Use>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Read,
    /// Passed by reference, as the object of a method is, whether or not the method changes it.
    Referenced,
    Assigned,
}

impl Writes {
    pub fn find(program: &Program) -> Writes {
        let mut writes =
            Writes { locals: vec![false; program.locals.len()], globals: vec![Use::Read; program.globals.len()] };
        for expression in &program.expressions {
            if let ExpressionKind::Assign(target, _)
            | ExpressionKind::Compound(_, target, _)
            | ExpressionKind::Method(hlslc_sema::tree::Method::SetShaderTableIndex, target, _)
            | ExpressionKind::Step { target, .. } = expression.kind
            {
                writes.mark(program, target, Use::Assigned);
            }
        }
        for argument in &program.arguments {
            match argument.passing {
                Passing::In => {}
                Passing::Reference => writes.mark(program, argument.value, Use::Referenced),
                Passing::Out | Passing::InOut => writes.mark(program, argument.value, Use::Assigned),
            }
        }
        writes
    }

    fn mark(&mut self, program: &Program, target: ExpressionId, how: Use) {
        match program[outermost_place(program, target)].kind {
            ExpressionKind::Local(id) => self.locals[id.index()] = true,
            ExpressionKind::Global(id) => self.globals[id.index()] = self.globals[id.index()].max(how),
            _ => {}
        }
    }

    pub fn local_may_change(&self, id: LocalId) -> bool {
        self.locals[id.index()]
    }

    pub fn global_may_change(&self, id: GlobalId) -> bool {
        self.globals[id.index()] != Use::Read
    }

    pub fn global_is_assigned(&self, id: GlobalId) -> bool {
        self.globals[id.index()] == Use::Assigned
    }
}

/// The variable, or other expression, that a chain of fields, components and indices starts from.
pub fn outermost_place(program: &Program, mut id: ExpressionId) -> ExpressionId {
    while let Some(whole) = enclosing_place(program, id) {
        id = whole;
    }
    id
}

/// What an expression is a part of, or stands for.
pub fn enclosing_place(program: &Program, id: ExpressionId) -> Option<ExpressionId> {
    match program[id].kind {
        ExpressionKind::Field(whole, _)
        | ExpressionKind::Swizzle(whole, _)
        | ExpressionKind::MatrixSwizzle(whole, _)
        | ExpressionKind::Index(whole, _)
        | ExpressionKind::Cast(CastKind::Place, whole)
        | ExpressionKind::Comma(_, whole) => Some(whole),
        _ => None,
    }
}
