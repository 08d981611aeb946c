//! Finding the `{` that lacks its `}`. The parser notices only much later, but the indentation tells.

use hlslc_preprocess::{Token, TokenKind};
use hlslc_sema::Unit;
use hlslc_source::{Note, Severity, SourceMap, Span};

/// `None` unless the braces do not add up.
pub(crate) fn unclosed(tokens: &[Token], map: &SourceMap) -> Option<Span> {
    let indentation =
        |span| map.locate(span).map_or(0, |place| place.line_text.len() - place.line_text.trim_start().len());
    let (mut open, mut suspect) = (Vec::new(), None);
    for token in tokens {
        match token.kind {
            TokenKind::LeftBrace => open.push(token.span),
            TokenKind::RightBrace => {
                // A `}` that is further left than its `{` was meant for an outer one.
                let opening =
                    open.pop().filter(|&opening| token.starts_line && indentation(token.span) < indentation(opening));
                suspect = suspect.or(opening);
            }
            _ => {}
        }
    }
    open.last()
        .map(|&last| suspect.filter(|&suspect| map.reading_order(suspect) > map.reading_order(open[0])).unwrap_or(last))
}

/// Adds a note to the first error after the brace.
pub(crate) fn blame(unclosed: Option<Span>, unit: &mut Unit, map: &SourceMap) {
    let Some(span) = unclosed else { return };
    let mut errors = unit.diagnostics.iter_mut().filter(|it| it.severity == Severity::Error);
    if let Some(error) = errors.find(|error| map.reading_order(error.span) > map.reading_order(span)) {
        error.notes.push(Note { span, message: "this '{' seems to lack its '}'".into() });
    }
}
