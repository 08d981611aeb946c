//! What checking a whole file gives.

use crate::Options;
use crate::tree::{Constant, FunctionId, GlobalId, Intrinsic, LocalId, Method, Program, StructId, TypeId};
use hlslc_source::{Diagnostic, Severity, Span};
use rustc_hash::FxHashMap;

/// A checked file. If it has errors, the program holds the declarations and statements that had none.
pub struct Unit {
    pub program: Program,
    /// Syntax errors too.
    pub diagnostics: Vec<Diagnostic>,
    /// What each name meant, if [`Options::records_names`]. A name in a template is here once for each instance.
    pub names: Vec<NameUse>,
    /// Names as their declarations would read, by their offsets.
    pub descriptions: FxHashMap<u32, String>,
    /// What could stand in the place of [`CURSOR`], if the checker met it.
    pub candidates: Option<Vec<Candidate>>,
    /// What is wrong only if the file is compiled as a library.
    pub(crate) library_diagnostics: Vec<Diagnostic>,
    /// All else that the checker knew. Its program is empty.
    pub(crate) declarations: Box<crate::Declarations>,
}

impl Unit {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub(crate) fn options(&self) -> &Options {
        self.declarations.options()
    }

    /// The checker's state, to [go back](crate::Declarations::go_back) from.
    pub fn into_declarations(self) -> crate::Declarations {
        self.declarations.with_program(self.program)
    }
}

/// A name in the source, where it is used or declared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NameUse {
    pub span: Span,
    pub meaning: Meaning,
    /// The name in its declaration. [`Span::NONE`] for what is built in.
    pub declared_at: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Local(LocalId),
    Global(GlobalId),
    /// A constant scalar, an enumerator or a template's value parameter.
    Constant(TypeId, Constant),
    String,
    Field(StructId, u32),
    Function(FunctionId),
    Intrinsic(Intrinsic),
    Method(Method),
    Type(TypeId),
    Template,
    Namespace,
}

/// The name that an editor puts where it wants to know what could be written.
pub const CURSOR: &str = "__hlslc_cursor";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Local,
    Global,
    Constant,
    Field,
    Function,
    Method,
    Type,
    Namespace,
    Macro,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub name: String,
    pub kind: NameKind,
    /// Its declaration, or one for each overload.
    pub details: Vec<String>,
}

impl Meaning {
    pub fn kind(self) -> NameKind {
        match self {
            Meaning::Local(_) => NameKind::Local,
            Meaning::Global(_) => NameKind::Global,
            Meaning::Constant(..) | Meaning::String => NameKind::Constant,
            Meaning::Field(..) => NameKind::Field,
            Meaning::Function(_) | Meaning::Intrinsic(_) => NameKind::Function,
            Meaning::Method(_) => NameKind::Method,
            Meaning::Type(_) | Meaning::Template => NameKind::Type,
            Meaning::Namespace => NameKind::Namespace,
        }
    }
}
