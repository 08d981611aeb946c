//! The typed tree: a checked program with nothing left implicit.
//!
//! Templates, typedefs, overloads and default arguments are gone. Index a [`Program`] with any id or [`Run`].
//! A chain of nested expressions and statements is at most about 2,000 deep.

mod declaration;
mod expression;

mod statement;
mod types;

pub use crate::builtin::{Intrinsic, Method};
pub use crate::journal::Journal;
pub use declaration::*;
pub use expression::*;
pub use hlslc_syntax::ast::BinaryOperator;
pub use statement::*;
pub use types::*;

use crate::LanguageVersion;
use crate::journal::rewinds;
use hlslc_interface::Subobject;
use hlslc_syntax::ast::Ast;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub types: Vec<Type>,
    pub structs: Journal<Struct>,
    pub spirv_types: Journal<SpirvType>,
    /// In declaration order.
    pub globals: Journal<Global>,
    /// In order of first declaration. A template's instances follow their first use.
    pub functions: Journal<Function>,
    pub locals: Journal<Local>,
    pub expressions: Journal<Expression>,
    pub arguments: Journal<Argument>,
    pub operands: Journal<ExpressionId>,
    pub statements: Journal<Statement>,
    pub cases: Journal<Case>,
    pub subobjects: Journal<Subobject>,
    /// The braces that the statements no longer show, in the order in which they end.
    pub scopes: Vec<hlslc_source::Scope>,
    pub version: LanguageVersion,
}

impl Program {
    /// The largest pools start at about their final size, so that they are not copied as they grow.
    pub(crate) fn with_room_for(ast: &Ast, version: LanguageVersion) -> Program {
        Program {
            version,
            functions: Vec::with_capacity(ast.function_count()).into(),
            locals: Vec::with_capacity(ast.variable_count()).into(),
            expressions: Vec::with_capacity(ast.expression_count() * 5 / 4).into(),
            arguments: Vec::with_capacity(ast.expression_count() / 6).into(),
            statements: Vec::with_capacity(ast.statement_count()).into(),
            ..Program::default()
        }
    }

    /// Of its largest lists, without what their items point to.
    pub(crate) fn bytes(&self) -> usize {
        self.functions.bytes()
            + self.locals.bytes()
            + self.expressions.bytes()
            + self.arguments.bytes()
            + self.statements.bytes()
    }
}

// The types and the scopes are filled in only once a file has ended.
rewinds!(Program: structs, spirv_types, globals, functions, locals, expressions, arguments, operands, statements, cases, subobjects; except types, scopes, version);

macro_rules! ids {
    ($($id:ident in $field:ident: $node:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Program {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Program {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$field[id.index()]
            }
        }
    )*};
}

ids! {
    TypeId in types: Type,
    StructId in structs: Struct,
    SpirvTypeId in spirv_types: SpirvType,
    GlobalId in globals: Global,
    FunctionId in functions: Function,
    LocalId in locals: Local,
    ExpressionId in expressions: Expression,
}

/// Nodes that lie side by side.
#[derive(Debug)]
pub struct Run<T> {
    start: u32,
    length: u32,
    node: PhantomData<T>,
}

impl<T> Run<T> {
    pub const EMPTY: Self = Run { start: 0, length: 0, node: PhantomData };

    pub(crate) fn append(pool: &mut Journal<T>, nodes: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len();
        pool.extend(nodes);
        Run { start: start as u32, length: (pool.len() - start) as u32, node: PhantomData }
    }

    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

impl<T> Clone for Run<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Run<T> {}

macro_rules! runs {
    ($($field:ident: $node:ty,)*) => {$(
        impl Index<Run<$node>> for Program {
            type Output = [$node];

            #[inline]
            fn index(&self, run: Run<$node>) -> &[$node] {
                &self.$field[run.range()]
            }
        }
    )*};
}

runs! {
    arguments: Argument,
    operands: ExpressionId,
    statements: Statement,
    cases: Case,
}
