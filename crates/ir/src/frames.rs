//! Which inlined call each instruction came from, for debug information.
//!
//! An inlined call is to an instruction what a macro expansion is to a token, and a span names both by its `expansion`.
//! So every pass that keeps an instruction's span keeps its frame too, and an instruction costs no more for having one.

use hlslc_source::Span;
use rustc_hash::FxHashMap;

use crate::FunctionId;

/// Expansions from this number up are positions in [`Frames::places`]. The preprocessor's stay below it.
const FIRST_FRAMED_EXPANSION: u32 = Span::MAX_EXPANSION / 2 + 1;

/// One call of a function, or the run of an entry point or an export.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub function: FunctionId,
    /// The caller's frame, and the place of the call.
    pub call: Option<(usize, Span)>,
}

#[derive(Clone, Debug, Default)]
pub struct Frames {
    pub list: Vec<Frame>,
    /// Each pair of a macro expansion and a frame that some span is in.
    places: Vec<(u32, usize)>,
    known_places: FxHashMap<(u32, usize), u32>,
}

impl Frames {
    pub fn add(&mut self, function: FunctionId, call: Option<(usize, Span)>) -> usize {
        self.list.push(Frame { function, call });
        self.list.len() - 1
    }

    /// The same place in the source, within `frame`.
    pub fn span_in(&mut self, span: Span, frame: usize) -> Span {
        let index = self.known_places.entry((span.expansion(), frame)).or_insert_with(|| {
            self.places.push((span.expansion(), frame));
            self.places.len() as u32 - 1
        });
        span.in_expansion(FIRST_FRAMED_EXPANSION + *index)
    }

    fn place(&self, span: Span) -> Option<(u32, usize)> {
        self.places.get(span.expansion().checked_sub(FIRST_FRAMED_EXPANSION)? as usize).copied()
    }

    pub fn frame_of(&self, span: Span) -> Option<usize> {
        self.place(span).map(|(_, frame)| frame)
    }

    /// The span as the front end gave it, which is what a source map and a diagnostic take.
    pub fn source_span(&self, span: Span) -> Span {
        self.place(span).map_or(span, |(expansion, _)| span.in_expansion(expansion))
    }
}
