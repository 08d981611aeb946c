//! Errors and warnings as data.

use hlslc_source::{Interner, SourceMap, Span};
use serde_json::{Value, json};

/// Whether a [`Diagnostic`] stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does. A flag may have made it of a warning.
    Error,
    /// It does not.
    Warning,
}

/// A range within one line, as `#line` numbers it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The path by which the file was reached.
    pub file: String,
    /// From one.
    pub line: u32,
    /// From one, in bytes of UTF-8.
    pub column: u32,
    /// The column after the range.
    pub end_column: u32,
}

/// More about a [`Diagnostic`], such as a candidate of a call or the macro that brought the code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// Absent for what is built in, and for the count of the macros that a long chain leaves out.
    pub location: Option<Location>,
    /// One line of text.
    pub message: String,
}

/// An error or a warning.
///
/// ```
/// let options = hlslc::Options::from_args(["-T", "ps_6_0"])?;
/// let source = "float main(float depth : Z) : SV_Target { return dpeth; }";
/// let error = hlslc::Compiler::new().compile("a.hlsl", source, &options).unwrap_err();
/// let first = &error.diagnostics()[0];
/// assert_eq!(first.location.as_ref().map(|it| (it.line, it.column, it.end_column)), Some((1, 50, 55)));
/// assert_eq!(first.replacement.as_deref(), Some("depth"));
/// # Ok::<(), hlslc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the compilation.
    pub severity: Severity,
    /// What follows `-W` in the flag that controls a warning.
    pub name: Option<&'static str>,
    /// One line of text.
    pub message: String,
    /// Outside any macro. Absent for a fault in the flags, or in no one place.
    pub location: Option<Location>,
    /// The `#include` directives that lead there, innermost first.
    pub included_from: Vec<Location>,
    /// In the order in which they are printed.
    pub notes: Vec<Note>,
    /// Text that probably belongs in place of the location's.
    pub replacement: Option<String>,
}

impl Location {
    fn new(place: hlslc_source::Location) -> Location {
        let end_column = (place.column + place.length).min(place.line_text.len() as u32 + 1).max(place.column);
        Location { file: place.file.into(), line: place.line, column: place.column, end_column }
    }

    fn to_json(&self) -> Value {
        json!({"file": self.file, "line": self.line, "column": self.column, "endColumn": self.end_column})
    }
}

impl Diagnostic {
    pub(crate) fn unplaced(message: String) -> Diagnostic {
        let (name, location, included_from, notes, replacement) = Default::default();
        Diagnostic { severity: Severity::Error, name, message, location, included_from, notes, replacement }
    }

    pub(crate) fn new(
        source: &hlslc_source::Diagnostic,
        severity: Severity,
        map: &SourceMap,
        names: &Interner,
    ) -> Diagnostic {
        use hlslc_source::Severity::{Advice, Error, Warning};
        let locate = |span: Span| map.locate(span).map(Location::new);
        let notes = source.placed_notes(map, names).into_iter();
        Diagnostic {
            severity,
            name: match source.severity {
                Error | Warning("") | Advice("") => None,
                Warning(name) | Advice(name) => Some(name),
            },
            message: source.message.clone(),
            location: locate(source.span),
            included_from: map.include_chain(source.span).filter_map(locate).collect(),
            notes: notes.map(|(place, message)| Note { location: place.map(Location::new), message }).collect(),
            replacement: source.replacement.clone().filter(|_| source.span.expansion() == 0),
        }
    }

    /// One line, as `-fdiagnostics-format=json` prints it.
    pub fn to_json(&self) -> String {
        let note =
            |note: &Note| json!({"location": note.location.as_ref().map(Location::to_json), "message": note.message});
        let object = json!({
            "severity": if self.severity == Severity::Error { "error" } else { "warning" },
            "name": self.name,
            "message": self.message,
            "location": self.location.as_ref().map(Location::to_json),
            "includedFrom": Vec::from_iter(self.included_from.iter().map(Location::to_json)),
            "notes": Vec::from_iter(self.notes.iter().map(note)),
            "replacement": self.replacement,
        });
        object.to_string()
    }
}
