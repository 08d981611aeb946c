//! What follows a diagnostic, whether it is printed or given as data.

use crate::{Diagnostic, Interner, Location, SourceMap};

/// How many macro expansions are shown at each end of a long backtrace.
const BACKTRACE_END: usize = 4;

impl Diagnostic {
    /// The macros that brought its token, outermost first, and then its own notes.
    pub fn placed_notes<'a>(&self, map: &'a SourceMap, names: &Interner) -> Vec<(Option<Location<'a>>, String)> {
        let (mut span, mut steps) = (self.span, Vec::new());
        while let Some((name, used_at)) = map.expansion(span) {
            steps.push((name, span));
            span = used_at;
        }
        let hidden = BACKTRACE_END..steps.len().saturating_sub(BACKTRACE_END);
        let mut notes = Vec::new();
        for (depth, &(name, span)) in steps.iter().rev().enumerate() {
            if !hidden.contains(&depth) {
                notes.push((map.locate_spelling(span), format!("expanded from macro '{}'", names.text(name))));
            } else if depth == hidden.start {
                notes.push((None, format!("({} more expansions)", hidden.len())));
            }
        }
        notes.extend(self.notes.iter().map(|note| (map.locate(note.span), note.message.clone())));
        notes
    }
}
