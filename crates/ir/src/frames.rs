//! Which inlined call each instruction came from, for debug information.
//!
//! An inlined call is to an instruction what a macro expansion is to a token, and a span names both by its `expansion`.
//! So every pass that keeps an instruction's span keeps its frame too, and an instruction costs no more for having one.

use std::hash::{Hash, Hasher};

use hlslc_source::Span;
use rustc_hash::FxHashMap;

use crate::FunctionId;

/// Expansions from this number up are positions in [`Frames::places`]. The preprocessor's stay below it.
const FIRST_FRAMED_EXPANSION: u32 = Span::MAX_EXPANSION / 2 + 1;

/// Past this many frames or places, inlined code is said to be at its call.
const MOST_PLACES: usize = 1 << 19;

/// One call of a function, or the run of an entry point or an export.
#[derive(Clone, Copy, Debug, Hash)]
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

/// A call whose callee is being copied. The callee's spans are in its own frame, and in those of calls already inlined
/// there. Each of those frames gets a copy under the call.
pub struct InlinedCall {
    call: Span,
    copies: FxHashMap<usize, usize>,
}

impl InlinedCall {
    pub fn new(call: Span) -> InlinedCall {
        InlinedCall { call, copies: FxHashMap::default() }
    }

    /// What a span of the callee becomes. `None` if there is no room for more frames.
    pub fn span(&mut self, frames: &mut Frames, span: Span) -> Option<Span> {
        let (Some(caller), Some(frame)) = (frames.frame_of(self.call), frames.frame_of(span)) else {
            return Some(span);
        };
        if frames.list.len().max(frames.places.len()) > MOST_PLACES {
            return None;
        }
        let callers = std::iter::successors(Some(frame), |&frame| frames.list[frame].call.map(|call| call.0));
        let uncopied: Vec<_> = callers.take_while(|frame| !self.copies.contains_key(frame)).collect();
        for original in uncopied.into_iter().rev() {
            let Frame { function, call } = frames.list[original];
            let copy = match call {
                Some((outer, place)) => frames.add(function, Some((self.copies[&outer], place))),
                // An entry point's function and the code that calls it have one frame.
                None if original == caller => caller,
                None => frames.add(function, Some((caller, frames.source_span(self.call)))),
            };
            self.copies.insert(original, copy);
        }
        Some(frames.span_in(frames.source_span(span), self.copies[&frame]))
    }
}

/// The other fields only make searches faster.
impl Hash for Frames {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Frames { list, places, known_places: _ } = self;
        (list, places).hash(state);
    }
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
