//! What the lexer steps over but deserves a warning.

use crate::state::Preprocessor;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Oddity {
    SpaceAfterBackslash,
    NestedComment,
    UnicodeSpace,
    Null,
    /// A `//` comment ends in a character outside ASCII and a backslash, which may be meant as one character.
    DoubtfulSplice,
}

impl Preprocessor<'_> {
    /// Warns about what the open file's lexer has met since the last time.
    #[inline]
    pub fn report_oddities(&mut self) {
        if !self.file.lexer.oddities.is_empty() {
            self.report_each_oddity();
        }
    }

    #[cold]
    fn report_each_oddity(&mut self) {
        for (span, oddity) in std::mem::take(&mut self.file.lexer.oddities) {
            let (name, message) = match oddity {
                Oddity::SpaceAfterBackslash => {
                    ("backslash-newline-escape", "this backslash joins the next line despite the space after it")
                }
                Oddity::NestedComment => ("comment", "'/*' inside a comment; comments do not nest"),
                Oddity::UnicodeSpace => ("unicode-whitespace", "this character is not ASCII, and is taken for a space"),
                Oddity::Null => ("null-character", "this null character is taken for a space"),
                Oddity::DoubtfulSplice => {
                    self.advice("comment", span, "this backslash makes the next line part of the comment");
                    continue;
                }
            };
            self.warning(name, span, message);
        }
    }
}
