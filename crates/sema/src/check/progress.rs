//! The checker between two namespace-level declarations, as a value.

use super::*;
use crate::Unit;
use crate::unit::Validity;

/// All that is known after the first few declarations of a file: scopes, types, signatures, constants, template
/// instances and checked bodies. A copy can go on with any tree that starts with the same declarations.
///
/// Bodies are not put off until every declaration is in. A body makes template instances, and which specialisation
/// an instance gets, like whether a struct is complete, depends on how far the file has been read.
#[derive(Clone)]
pub struct Declarations {
    validity: Validity,
    /// How many of the tree's declarations have been taken in.
    count: usize,
    program: Program,
    types: Types,
    scopes: Scopes,
    structs: Journal<structure::StructInfo>,
    enums: Vec<structure::EnumInfo>,
    functions: Journal<function::FunctionInfo>,
    overloads: overloads::Overloads,
    templates: template::Templates,
    specials: Specials,
    lints: lint::Lints,
    reports: Reports,
    names: Vec<NameUse>,
}

/// What a unit holds only to give it back.
pub(crate) struct Borrowed {
    structs: Journal<structure::StructInfo>,
    functions: Journal<function::FunctionInfo>,
}

impl Declarations {
    /// Before the first declaration. The tree only tells how much room to make.
    pub fn new(ast: &Ast, interner: &mut Interner, options: &Options) -> Declarations {
        Declarations {
            validity: Validity { options: options.clone(), names_profiles: false },
            count: 0,
            program: Program::with_room_for(ast, options.version),
            types: Types::new(options),
            scopes: Scopes::new(interner.count()),
            structs: Journal::default(),
            enums: Vec::new(),
            functions: Vec::with_capacity(ast.function_count()).into(),
            overloads: overloads::Overloads::default(),
            templates: template::Templates::default(),
            specials: Specials::new(interner),
            lints: lint::Lints::default(),
            reports: Reports::default(),
            names: Vec::new(),
        }
    }

    /// Whether checking with these options would have given the same so far.
    pub fn serves(&self, options: &Options) -> bool {
        self.validity.covers(options)
    }

    /// The same, to go on with options that it serves. This is of no use until it has [taken back](Self::take_back) the unit.
    pub fn lend(&mut self, options: &Options) -> Declarations {
        Declarations {
            validity: Validity { options: options.clone(), ..self.validity },
            count: self.count,
            program: self.program.lend(),
            types: self.types.clone(),
            scopes: self.scopes.clone(),
            structs: self.structs.lend(),
            enums: self.enums.clone(),
            functions: self.functions.lend(),
            overloads: self.overloads.clone(),
            templates: self.templates.clone(),
            specials: self.specials.clone(),
            lints: self.lints.clone(),
            reports: self.reports.clone(),
            names: self.names.clone(),
        }
    }

    /// Undoes all that was added to what it lent.
    pub fn take_back(&mut self, unit: Unit) {
        self.program.take_back(unit.program);
        (self.structs, self.functions) = (unit.borrowed.structs.undone(), unit.borrowed.functions.undone());
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        /// What it points to, and its share of the tables that are not counted.
        const PER_DECLARATION: usize = 400;
        let Program { functions, structs, globals, .. } = &self.program;
        let declarations = functions.len() + structs.len() + globals.len() + self.reports.list.len();
        let lists = self.program.bytes() + self.structs.bytes() + self.functions.bytes() + self.scopes.bytes();
        lists + PER_DECLARATION * declarations
    }

    /// Takes in the tree's declarations before the one at `end`.
    pub fn advance(self, ast: &Ast, end: usize, interner: &mut Interner) -> Declarations {
        let (start, options) = (self.count, self.validity.options.clone());
        let mut checker = self.into_checker(ast, interner, &options);
        checker.namespace_members(&ast.declarations[start..end]);
        checker.into_declarations(end)
    }

    /// Takes in the rest, and the bodies of the template instances that were called.
    pub fn finish(self, ast: &Ast, interner: &mut Interner) -> Unit {
        let (start, options) = (self.count, self.validity.options.clone());
        let mut checker = self.into_checker(ast, interner, &options);
        checker.namespace_members(&ast.declarations[start..]);
        checker.report_syntax_errors(ast.errors.len());
        checker.finish_instances();
        checker.lint_program();
        let diagnostics = std::mem::take(&mut checker.reports.list);
        checker.lint_library();
        let descriptions = checker.describe_names();
        checker.shadow_written_uniforms();
        let Declarations { validity, mut program, types, reports, names, structs, functions, .. } =
            checker.into_declarations(0);
        program.types = types.export(&options);
        program.scopes.clone_from(&ast.scopes);
        Unit {
            program,
            diagnostics,
            names,
            descriptions,
            candidates: reports.candidates,
            library_diagnostics: reports.list,
            borrowed: Borrowed { structs, functions },
            validity,
        }
    }

    fn into_checker<'a>(self, ast: &'a Ast, interner: &'a mut Interner, options: &'a Options) -> Checker<'a> {
        let Declarations { program, types, scopes, structs, enums, functions, overloads, templates, .. } = self;
        Checker {
            ast,
            interner,
            options,
            names_profiles: self.validity.names_profiles,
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
    fn into_declarations(self, count: usize) -> Declarations {
        let Checker { program, types, scopes, structs, enums, functions, overloads, templates, .. } = self;
        Declarations {
            validity: Validity { options: self.options.clone(), names_profiles: self.names_profiles },
            count,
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
