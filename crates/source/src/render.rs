//! Diagnostics as text, in the `file:line:column: error:` form that editors and build tools parse.

use std::fmt::Write;

use crate::{Diagnostic, Interner, Location, Severity, SourceMap, Span};

/// How many characters of a long line are shown on each side of the caret.
const CONTEXT: usize = 120;

/// How a place is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// `file:line:column:`
    #[default]
    Clang,
    /// `file(line,column) :`
    VisualStudio,
    /// `file +line:column:`
    Vi,
    /// Whoever holds the diagnostics as data writes these.
    Json,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub format: Format,
    /// Print a warning as an error.
    pub promoted: bool,
    /// Follow a warning with the flag that controls it.
    pub show_flag: bool,
    /// Quote the source line, with the token underlined.
    pub show_source: bool,
}

/// Returns the diagnostic with its includes, macro backtrace and notes. It ends in a newline.
pub fn render(diagnostic: &Diagnostic, style: Style, map: &SourceMap, names: &Interner) -> String {
    let mut printer = Printer { text: String::new(), style, map };
    let mut message = diagnostic.message.clone();
    let label = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning(name) | Severity::Advice(name) => {
            if style.show_flag && !name.is_empty() {
                let _ = write!(message, " [{}-W{name}]", if style.promoted { "-Werror," } else { "" });
            }
            if style.promoted { "error" } else { "warning" }
        }
    };
    printer.includes(diagnostic.span);
    printer.entry(map.locate(diagnostic.span), label, &message);
    for (location, message) in diagnostic.placed_notes(map, names) {
        printer.entry(location, "note", &message);
    }
    printer.text
}

struct Printer<'a> {
    text: String,
    style: Style,
    map: &'a SourceMap,
}

impl Printer<'_> {
    fn includes(&mut self, span: Span) {
        let chain: Vec<_> = self.map.include_chain(span).filter_map(|directive| self.map.locate(directive)).collect();
        let mut outermost_first: Vec<_> = chain.iter().rev().map(|place| (place.file, place.line)).collect();
        outermost_first.dedup();
        for (file, line) in outermost_first {
            let _ = writeln!(self.text, "In file included from {file}:{line}:");
        }
    }

    fn entry(&mut self, location: Option<Location>, label: &str, message: &str) {
        if let Some(Location { file, line, column, .. }) = location {
            let _ = match self.style.format {
                Format::Clang | Format::Json => write!(self.text, "{file}:{line}:{column}: "),
                Format::VisualStudio => write!(self.text, "{file}({line},{column}) :  "),
                Format::Vi => write!(self.text, "{file} +{line}:{column}: "),
            };
        }
        let _ = writeln!(self.text, "{label}: {message}");
        if let Some(location) = location.filter(|_| self.style.show_source) {
            self.quote(location);
        }
    }

    fn quote(&mut self, location: Location) {
        let line = location.line_text;
        let (before, after) = line.split_at_checked(location.column as usize - 1).unwrap_or((line, ""));
        let start = before.char_indices().rev().nth(CONTEXT).map_or(0, |(index, _)| index);
        let end = after.char_indices().nth(CONTEXT).map_or(after.len(), |(index, _)| index);
        let before = [if start > 0 { "..." } else { "" }, &before[start..]].concat();
        let after = [&after[..end], if end < after.len() { "..." } else { "" }].concat();
        // A file's control characters must not reach the terminal.
        let shown = before.chars().chain(after.chars()).map(|c| if c.is_control() && c != '\t' { ' ' } else { c });
        self.text.extend(shown);
        self.text.push('\n');
        self.text.extend(before.chars().map(|c| if c == '\t' { c } else { ' ' }));
        let underlined = after.char_indices().take_while(|&(index, _)| index < location.length as usize).count();
        let _ = writeln!(self.text, "^{}", "~".repeat(underlined.saturating_sub(1)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STYLE: Style = Style { format: Format::Clang, promoted: false, show_flag: true, show_source: true };

    fn at(offset: u32) -> Span {
        Span::at(offset)
    }

    #[test]
    fn shows_includes_and_macros() {
        let (mut map, mut names) = (SourceMap::default(), Interner::default());
        let main = map.add_file("main.hlsl".into(), "#define M bad\r\n#include \"a.h\"\r\n".into(), Span::NONE);
        let header = map.add_file("a.h".into(), "\n\tx = M;".into(), at(main + 15));
        let expansion = map.add_expansion(names.intern("M"), at(header + 6));
        let error = Diagnostic::error(Span::new(main + 10, 3).in_expansion(expansion), "no");
        assert_eq!(
            render(&error, STYLE, &map, &names),
            "In file included from main.hlsl:2:\na.h:2:6: error: no\n\tx = M;\n\t    ^\n\
             main.hlsl:1:11: note: expanded from macro 'M'\n#define M bad\n          ^~~\n"
        );
    }

    #[test]
    fn writes_places_for_other_editors() {
        let mut map = SourceMap::default();
        let error = Diagnostic::error(at(map.add_file("a".into(), "\n  x".into(), Span::NONE) + 3), "no");
        let text = |format| render(&error, Style { format, show_source: false, ..STYLE }, &map, &Interner::default());
        assert_eq!(text(Format::VisualStudio), "a(2,3) :  error: no\n");
        assert_eq!(text(Format::Vi), "a +2:3: error: no\n");
    }

    #[test]
    fn follows_line_directives_and_names_the_flag() {
        let mut map = SourceMap::default();
        let start = map.add_file("a".into(), "#line 40 \"b\"\n\nx".into(), Span::NONE);
        map.renumber(start + 12, 40, Some("b"));
        let warning = Diagnostic::warning("conversion", at(start + 14), "odd");
        let text = render(&warning, Style { promoted: true, ..STYLE }, &map, &Interner::default());
        assert_eq!(text, "b:41:1: error: odd [-Werror,-Wconversion]\nx\n^\n");
    }
}
