//! What macro expansion has cost so far, against its limits.
//!
//! Macro libraries pass long lists through millions of calls and leave little behind, so time and memory are counted
//! apart: copying may go on for far longer than growing.

use hlslc_source::Span;

use crate::limits;
use crate::state::Preprocessor;

#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    calls: usize,
    copied_tokens: usize,
    made_bytes: usize,
    /// The tokens that the calls whose arguments are being expanded have set aside.
    pub waiting_tokens: usize,
}

impl Budget {
    pub fn since(self, earlier: Budget) -> Budget {
        Budget {
            calls: self.calls - earlier.calls,
            copied_tokens: self.copied_tokens - earlier.copied_tokens,
            made_bytes: self.made_bytes - earlier.made_bytes,
            waiting_tokens: 0,
        }
    }

    pub fn add(&mut self, cost: Budget) {
        self.calls += cost.calls;
        self.copied_tokens += cost.copied_tokens;
        self.made_bytes += cost.made_bytes;
    }

    pub fn has_room_for(mut self, cost: Budget) -> bool {
        self.add(cost);
        self.calls <= limits::CALLS
            && self.copied_tokens <= limits::COPIED_TOKENS
            && self.made_bytes <= limits::MADE_BYTES
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub fn count_call(&mut self, span: Span) {
        self.budget.calls += 1;
        self.check_limit(self.budget.calls, limits::CALLS, "calls", span);
    }

    #[inline]
    pub fn count_copies(&mut self, tokens: usize, span: Span) {
        self.budget.copied_tokens += tokens;
        self.check_limit(self.budget.copied_tokens, limits::COPIED_TOKENS, "copies of tokens", span);
    }

    pub fn count_made_bytes(&mut self, bytes: usize, span: Span) {
        self.budget.made_bytes += bytes;
        self.check_limit(self.budget.made_bytes, limits::MADE_BYTES, "bytes of pasted tokens and strings", span);
    }

    /// `in_hand` is the number of tokens that only the caller knows of.
    #[inline]
    pub fn check_held_tokens(&mut self, in_hand: usize, span: Span) {
        let held = self.pending.len() + self.budget.waiting_tokens + in_hand;
        self.check_limit(held, limits::HELD_TOKENS, "tokens at once", span);
    }

    #[inline]
    fn check_limit(&mut self, amount: usize, limit: usize, unit: &str, span: Span) {
        if amount > limit {
            self.exceed(limit, unit, span);
        }
    }

    #[cold]
    fn exceed(&mut self, limit: usize, unit: &str, span: Span) {
        self.halt(span, format!("macro expansion produces more than {limit} {unit}"));
    }
}
