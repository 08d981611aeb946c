//! The checker's state.

mod access;
mod annotation;
mod attribute;
mod bit_field;
mod builtin_call;
mod builtin_match;
mod builtin_type;
mod call;
mod constant;
mod convert;
mod declaration;
mod describe;
mod directives;
mod editor;
mod expression;
mod function;
mod initializer;
mod leaves;
mod lint;
mod literal;
mod lookup;
mod names;
mod node;
mod operator;
mod overloads;
mod placement;
mod progress;
mod report;
mod scope;
mod statement;
mod structure;
mod subobject;
mod template;
mod type_syntax;
mod variable;

pub use progress::Declarations;

use crate::element::Element;
use crate::journal::{Copied, Journal, JournalMap, Rewind, rewinds};
use crate::options::Questions;
use crate::tree::{
    Constant, Expression, ExpressionId, ExpressionKind, FunctionId, GlobalId, LocalId, Program, Run, Statement,
    StructId, TypeId, Usage,
};
use crate::types::{self, Kind, Numeric, Shape, Types};
use crate::{LanguageVersion, Meaning, NameUse, Options};
use hlslc_interface::TargetDescription;
use hlslc_source::{Diagnostic, Interner, Span, Symbol};
use hlslc_syntax::ast::{self, Ast, Modifiers};
use hlslc_syntax::{Id, List};
use report::Reports;
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{Entity, ScopeId, Scopes};
use smallvec::SmallVec;
use std::cell::Cell;

/// Bounds the recursion through expressions, statements and instantiations together.
const MAX_DEPTH: u32 = 1280;

/// An error that has been reported, or that a failed substitution has swallowed.
#[derive(Clone, Copy, Debug)]
struct Failed;

type Checked<T> = Result<T, Failed>;
type Operands = SmallVec<[ExpressionId; 8]>;

/// Where checking stands. It is set aside whenever something declared elsewhere must be checked first.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    /// Block-level names before this one belong to functions that were set aside.
    frame: u32,
    /// The first name of the innermost block.
    block: u32,
    function: Option<FunctionId>,
    this: Option<LocalId>,
    /// The `cbuffer` whose members are being declared.
    buffer: Option<GlobalId>,
    flow: statement::Flow,
    /// An index into [`template::Templates::trail`].
    instantiation: Option<u32>,
    /// False in the operand of `sizeof` or `decltype`, where a call needs no body.
    is_evaluated: bool,
    packs_rows: Option<bool>,
}

/// What belongs to one function's body, or outside any to one declaration. No other can see it.
#[derive(Default)]
struct Body {
    /// The statements of the blocks that are open.
    statements: Vec<Statement>,
    /// The initialisers of `const` locals that are not scalars, for constant expressions.
    constants: FxHashMap<LocalId, ExpressionId>,
    /// Loop variables that outlive their loop, and so may be declared again.
    leaked: FxHashSet<LocalId>,
    /// Warnings about the current statement's conversions, which a comparison around them withdraws.
    pending_warnings: Vec<Diagnostic>,
    /// How many assignments and increments the current statement has.
    modifications: u32,
    /// Where the initialiser of the latest variable starts among the expressions.
    initializer_start: usize,
}

/// What a few rare features keep for the whole file.
#[derive(Clone)]
struct Specials {
    /// What calls to `[[vk::ext_type_def]]` functions have defined, by id.
    extension_types: JournalMap<u32, crate::tree::SpirvTypeId>,
    /// Uniforms that are assigned to, which `-Gec` allows.
    written_uniforms: Journal<GlobalId>,
    /// What `std::is_same` gives when false and when true.
    truth_types: Copied<[Option<StructId>; 2]>,
    /// The word `auto`.
    auto: Symbol,
}

rewinds!(Specials: extension_types, written_uniforms, truth_types; except auto);

impl Specials {
    fn new(interner: &mut Interner) -> Specials {
        let (extension_types, written_uniforms, truth_types) = Default::default();
        Specials { extension_types, written_uniforms, truth_types, auto: interner.intern("auto") }
    }
}

/// [`Declarations`] at work on a tree.
struct Checker<'a> {
    ast: &'a Ast,
    interner: &'a mut Interner,
    options: &'a Options,

    // These outlast a declaration.
    asked: Cell<Questions>,
    milestones: Copied<progress::Milestone>,
    program: Program,
    types: Types,
    scopes: Scopes,
    structs: Journal<structure::StructInfo>,
    enums: Journal<structure::EnumInfo>,
    functions: Journal<function::FunctionInfo>,
    overloads: overloads::Overloads,
    templates: template::Templates,
    specials: Specials,
    lints: lint::Lints,
    reports: Reports,
    names: Journal<NameUse>,

    context: Context,
    body: Body,
    /// Methods whose bodies wait for the outermost struct to close.
    waiting_methods: Vec<FunctionId>,
    open_structs: u32,
    depth: u32,
    /// The spans of the tree's floating-point literals and their signs, once one is asked about.
    float_literals: Option<FxHashSet<Span>>,
}

impl Context {
    fn at(scope: ScopeId, frame: u32) -> Context {
        Context {
            scope,
            frame,
            block: frame,
            function: None,
            this: None,
            buffer: None,
            flow: statement::Flow::default(),
            instantiation: None,
            is_evaluated: true,
            packs_rows: None,
        }
    }
}

impl Checker<'_> {
    /// Runs `check` as if at the top level of `scope`.
    fn within<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context;
        let frame = self.scopes.block_mark();
        self.context = Context { instantiation: outer.instantiation, ..Context::at(scope, frame) };
        let result = check(self);
        self.scopes.close_block(frame);
        self.context = outer;
        result
    }

    #[inline]
    fn deeper<T>(&mut self, cost: u32, span: Span, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth + cost > MAX_DEPTH {
            return Err(self.fatal(span, "expressions and templates are nested too deeply"));
        }
        self.depth += cost;
        let result = check(self);
        self.depth -= cost;
        result
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.interner.text(symbol)
    }

    fn since(&self, version: LanguageVersion) -> bool {
        self.options.version >= version
    }

    /// The options, for one of those that [`Questions`] names. What is checked from here on serves only options that give
    /// the same answer, so ask only once it matters.
    fn ask(&self, question: Questions) -> &Options {
        self.asked.set(self.asked.get().with(question));
        self.options
    }

    fn target(&self) -> &'static TargetDescription {
        self.ask(Questions::TARGET).target.description()
    }

    #[inline]
    fn add(&mut self, kind: ExpressionKind, ty: TypeId, span: Span) -> ExpressionId {
        self.program.note_usage(kind);
        self.program.expressions.push(Expression { kind, ty, span });
        ExpressionId(self.program.expressions.len() as u32 - 1)
    }

    #[inline]
    fn type_of(&self, expression: ExpressionId) -> TypeId {
        self.program[expression].ty
    }

    #[inline]
    fn span_of(&self, expression: ExpressionId) -> Span {
        self.program[expression].span
    }

    #[inline]
    fn numeric_of(&self, expression: ExpressionId) -> Option<Numeric> {
        self.types.numeric(self.type_of(expression))
    }
}
