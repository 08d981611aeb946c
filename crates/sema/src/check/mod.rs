//! The checker's state and its way of reporting.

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
mod entry;
mod expression;
mod function;
mod initializer;
mod leaves;
mod lint;
mod literal;
mod lookup;
mod operator;
mod overloads;
mod scope;
mod statement;
mod structure;
mod subobject;
mod template;
mod type_syntax;
mod variable;

use crate::element::Element;
use crate::tree::{
    Constant, Expression, ExpressionId, ExpressionKind, FunctionId, GlobalId, LocalId, Program, Run, Statement,
    StructId, TypeId,
};
use crate::types::{self, Kind, Numeric, Shape, Types};
use crate::{LanguageVersion, Options};
use hlslc_interface::Target;
use hlslc_source::{Diagnostic, Diagnostics, Interner, Span, Symbol};
use hlslc_syntax::ast::{self, Ast, Modifiers};
use hlslc_syntax::{Id, List};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{Entity, ScopeId, Scopes};
use smallvec::SmallVec;

const MAX_ERRORS: usize = 100;
/// Bounds the recursion through expressions, statements and instantiations together.
const MAX_DEPTH: u32 = 1280;
const MAX_BACKTRACE: usize = 10;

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

struct Checker<'a> {
    ast: &'a Ast,
    interner: &'a mut Interner,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    program: Program,
    types: Types,
    scopes: Scopes,
    context: Context,
    structs: Vec<structure::StructInfo>,
    enums: Vec<structure::EnumInfo>,
    functions: Vec<function::FunctionInfo>,
    overloads: overloads::Overloads,
    templates: template::Templates,
    lints: lint::Lints,
    /// Methods whose bodies wait for the outermost struct to close.
    waiting_methods: Vec<FunctionId>,
    open_structs: u32,
    /// The statements of the blocks that are open.
    statements: Vec<Statement>,
    /// The initialisers of `const` locals that are not scalars, for constant expressions.
    local_constants: FxHashMap<LocalId, ExpressionId>,

    /// Loop variables that outlive their loop, and so may be declared again.
    leaked_locals: FxHashSet<LocalId>,
    /// What calls to `[[vk::ext_type_def]]` functions have defined, by id.
    extension_types: FxHashMap<u32, crate::tree::SpirvTypeId>,
    /// Uniforms that are assigned to, which `-Gec` allows.
    written_uniforms: Vec<GlobalId>,
    /// Undeclared names that have been reported. A template would report them again in each instance.
    undeclared_names: FxHashSet<Span>,
    /// What `std::is_same` gives when false and when true.
    truth_types: [Option<StructId>; 2],
    /// The word `auto`, if the program has it.
    auto: Option<Symbol>,
    depth: u32,
    /// While positive, a substitution is on trial and its errors are not reported.
    trials: u32,
    /// The last error that a trial swallowed.
    swallowed: Option<Diagnostic>,
    errors: usize,
    syntax_errors_reported: usize,
}

pub(crate) fn program(
    ast: &Ast,
    interner: &mut Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Program> {
    let mut checker = Checker {
        ast,
        scopes: Scopes::new(interner.count()),
        undeclared_names: FxHashSet::default(),
        truth_types: [None; 2],
        auto: interner.lookup("auto"),
        interner,
        options,
        diagnostics,
        program: Program::with_room_for(ast, options.version),
        types: Types::new(),
        context: Context::at(ScopeId::GLOBAL, 0),
        structs: Vec::new(),
        enums: Vec::new(),
        functions: Vec::with_capacity(ast.function_count()),
        overloads: overloads::Overloads::default(),
        templates: template::Templates::default(),
        lints: lint::Lints::default(),
        waiting_methods: Vec::new(),
        open_structs: 0,
        statements: Vec::new(),
        local_constants: FxHashMap::default(),
        extension_types: FxHashMap::default(),

        leaked_locals: FxHashSet::default(),
        written_uniforms: Vec::new(),
        depth: 0,
        trials: 0,
        swallowed: None,
        errors: 0,
        syntax_errors_reported: 0,
    };
    checker.namespace_members(&ast.declarations);
    checker.report_syntax_errors(ast.errors.len());
    checker.finish_instances();
    checker.entry_points();
    checker.lint_program();
    checker.shadow_written_uniforms();
    checker.program.types = checker.types.export(options);
    (checker.errors == 0).then_some(checker.program)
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

    /// Runs `check` without reporting its errors.
    fn on_trial<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.trials += 1;
        let result = check(self);
        self.trials -= 1;
        result
    }

    /// Runs `check` and reports its errors, even in the middle of a trial: an error in a definition is not a failed
    /// substitution.
    fn in_earnest<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let trials = std::mem::take(&mut self.trials);
        let result = check(self);
        self.trials = trials;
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

    /// Reports that a limit was passed, even on trial, and gives up on the program.
    #[cold]
    fn fatal(&mut self, span: Span, message: &str) -> Failed {
        self.in_earnest(|this| this.error(span, message));
        self.errors = MAX_ERRORS;
        Failed
    }

    fn has_given_up(&self) -> bool {
        self.errors >= MAX_ERRORS
    }

    #[cold]
    fn report(&mut self, mut diagnostic: Diagnostic) -> Failed {
        if self.trials > 0 {
            self.swallowed = Some(diagnostic);
        } else if !self.has_given_up() {
            self.add_backtrace(&mut diagnostic);
            self.errors += 1;
            self.diagnostics.push(diagnostic);
        }
        Failed
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) -> Failed {
        self.report(Diagnostic::error(span, message))
    }

    #[cold]
    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        Err(self.error(span, message))
    }

    /// Fails with a message in which `{}` stands for the type.
    #[cold]
    fn fail_on_type<T>(&mut self, span: Span, message: &str, ty: TypeId) -> Checked<T> {
        self.fail(span, message.replacen("{}", &format!("'{}'", self.describe(ty)), 1))
    }

    /// Fails with a message in which `{}` stands for the name.
    #[cold]
    fn fail_on_name<T>(&mut self, name: ast::Name, message: &str) -> Checked<T> {
        self.fail(name.span, message.replacen("{}", &format!("'{}'", self.text(name.symbol)), 1))
    }

    #[cold]
    fn warn(&mut self, flag: &'static str, span: Span, message: impl Into<String>) {
        if self.trials == 0 && !self.has_given_up() {
            let mut diagnostic = Diagnostic::warning(flag, span, message);
            self.add_backtrace(&mut diagnostic);
            self.diagnostics.push(diagnostic);
        }
    }

    fn add_backtrace(&self, diagnostic: &mut Diagnostic) {
        let step = |index: Option<u32>| index.map(|index| &self.templates.trail[index as usize]);
        for request in
            std::iter::successors(step(self.context.instantiation), |request| step(request.parent)).take(MAX_BACKTRACE)
        {
            let message = format!("in the instantiation of '{}' requested here", self.describe_request(request));
            diagnostic.notes.push(hlslc_source::Note { span: request.span, message });
        }
    }

    /// Reports the syntax errors before index `end` that are not yet reported.
    fn report_syntax_errors(&mut self, end: usize) {
        while self.syntax_errors_reported < end && !self.has_given_up() {
            self.diagnostics.push(self.ast.errors[self.syntax_errors_reported].clone());
            self.syntax_errors_reported += 1;
            self.errors += 1;
        }
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.interner.text(symbol)
    }

    fn since(&self, version: LanguageVersion) -> bool {
        self.options.version >= version
    }

    fn is_vulkan(&self) -> bool {
        self.options.target == Target::Spirv
    }

    #[inline]
    fn add(&mut self, kind: ExpressionKind, ty: TypeId, span: Span) -> ExpressionId {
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
