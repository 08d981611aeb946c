//! The checker between two namespace-level declarations, as a value.

use super::*;
use crate::Unit;

/// All that is known after the first few declarations of a file: scopes, types, signatures, constants, template
/// instances and checked bodies. It can go back to a mark, and on with any tree that is the same up to there.
///
/// Bodies are not put off until every declaration is in. A body makes template instances, and which specialisation
/// an instance gets, like whether a struct is complete, depends on how far the file has been read.
#[derive(Clone)]
pub struct Declarations {
    options: Options,
    milestones: Copied<Milestone>,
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
}

rewinds!(Declarations: milestones, program, types, scopes, structs, enums, functions, overloads, templates, specials, lints, reports, names; except options);

#[derive(Clone, Copy, Default)]
pub(super) struct Milestone {
    /// How many of the tree's declarations have been taken in.
    count: usize,
    /// What checking them has asked of the options.
    asked: Questions,
}

impl Declarations {
    /// Before the first declaration. The tree only tells how much room to make.
    pub fn new(ast: &Ast, interner: &mut Interner, options: &Options) -> Declarations {
        Declarations {
            options: options.clone(),
            milestones: Copied::default(),
            program: Program::with_room_for(ast, options.version),
            types: Types::new(options),
            scopes: Scopes::new(interner.count()),
            structs: Journal::default(),
            enums: Journal::default(),
            functions: Vec::with_capacity(ast.function_count()).into(),
            overloads: overloads::Overloads::default(),
            templates: template::Templates::default(),
            specials: Specials::new(interner),
            lints: lint::Lints::default(),
            reports: Reports::default(),
            names: Journal::default(),
        }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn with_program(self, program: Program) -> Declarations {
        Declarations { program, ..self }
    }

    /// How many of its marks checking with these options would have come to in the same state.
    pub fn marks_serving(&self, options: &Options) -> usize {
        let served = |differences| self.milestones.at_marks().partition_point(|it| !it.asked.overlap(differences));
        self.options.differences(options).map_or(0, served)
    }

    /// Goes back to a mark, counted from zero, that serves the options.
    pub fn go_back(&mut self, mark: usize, options: &Options) {
        debug_assert!(mark < self.marks_serving(options));
        self.rewind(mark);
        self.options.clone_from(options);
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        /// With what it points to, and its share of the tables that are not counted.
        const PER_DECLARATION: usize = 640;
        let Program { functions, structs, globals, .. } = &self.program;
        let declarations = functions.len() + structs.len() + globals.len() + self.reports.list.len();
        self.program.bytes() + self.scopes.bytes() + PER_DECLARATION * declarations
    }

    /// Takes in the rest of the tree, and the bodies of the template instances that were called.
    ///
    /// Until there is an error, it makes a mark once it has taken in each of these counts of declarations.
    pub fn finish(mut self, ast: &Ast, marks: impl IntoIterator<Item = usize>, interner: &mut Interner) -> Unit {
        let (options, mut float_literals) = (self.options.clone(), None);
        for count in marks {
            let mut checker = Checker { float_literals, ..self.into_checker(ast, interner, &options) };
            checker.take_in(count);
            (float_literals, self) = (checker.float_literals.take(), checker.into_declarations());
            if self.reports.errors > 0 {
                break;
            }
            self.mark();
        }
        let mut checker = Checker { float_literals, ..self.into_checker(ast, interner, &options) };
        checker.take_in(ast.declarations.len());
        checker.report_syntax_errors(ast.errors.len());
        checker.finish_instances();
        checker.lint_program();
        let diagnostics = checker.reports.list.to_vec();
        checker.lint_library();
        let descriptions = checker.describe_names();
        checker.shadow_written_uniforms();
        let mut declarations = Box::new(checker.into_declarations());
        let mut program = std::mem::take(&mut declarations.program);
        program.types = declarations.types.export(&options);
        program.scopes.clone_from(&ast.scopes);
        Unit {
            program,
            library_diagnostics: declarations.reports.list[diagnostics.len()..].to_vec(),
            diagnostics,
            names: declarations.names.to_vec(),
            descriptions,
            candidates: declarations.reports.candidates.take(),
            declarations,
        }
    }

    fn into_checker<'a>(self, ast: &'a Ast, interner: &'a mut Interner, options: &'a Options) -> Checker<'a> {
        let Declarations { program, types, scopes, structs, enums, functions, overloads, templates, .. } = self;
        Checker {
            ast,
            interner,
            options,
            asked: Cell::new(self.milestones.asked),
            milestones: self.milestones,
            program,
            types,
            scopes,
            structs,
            enums,
            functions,
            overloads,
            templates,
            specials: self.specials,
            lints: self.lints,
            reports: self.reports,
            names: self.names,
            context: Context::at(ScopeId::GLOBAL, 0),
            body: Body::default(),
            waiting_methods: Vec::new(),
            open_structs: 0,
            depth: 0,
            float_literals: None,
        }
    }
}

impl Checker<'_> {
    fn take_in(&mut self, count: usize) {
        for declaration in self.ast.declarations[self.milestones.count..count].chunks(1) {
            self.namespace_members(declaration);
            self.lint_declarations(declaration);
        }
        *self.milestones = Milestone { count, asked: self.asked.get() };
    }

    fn into_declarations(self) -> Declarations {
        let Checker { program, types, scopes, structs, enums, functions, overloads, templates, .. } = self;
        Declarations {
            options: self.options.clone(),
            milestones: self.milestones,
            program,
            types,
            scopes,
            structs,
            enums,
            functions,
            overloads,
            templates,
            specials: self.specials,
            lints: self.lints,
            reports: self.reports,
            names: self.names,
        }
    }
}
