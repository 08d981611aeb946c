//! The parser's and the checker's state after recent jobs, which a later job takes back to where it parts from them.

use hlslc_preprocess::{Piece, Token};
use hlslc_sema::{Declarations, Options, Unit};
use hlslc_source::Interner;
use hlslc_syntax::Parsing;

use super::stream::tokens_from;

/// Each is compared in turn.
const MOST_TRACKS: usize = 32;
/// Fewer tokens than this are checked again in less time than it takes to keep them.
const LEAST_KEPT: usize = 1024;
const TOKENS_BETWEEN_STOPS: usize = 256;
/// Checking a token takes as long as copying what was made of this many.
const COPIES_PER_CHECK: usize = 6;
/// Of the tokens that only one job has had, one in this many comes again.
const UNSHARED_PER_RETURN: usize = 4;

#[derive(Default)]
pub(crate) struct Tracks {
    /// The most recently used is last.
    list: Vec<Track>,
    /// Room for the tokens that are parsed, which is already in the processor's cache.
    spare_tokens: Vec<Token>,
}

/// The checker has a mark at each of the parser's stops, up to its first error.
#[derive(Clone)]
struct Track {
    /// The last job's stream, in the tree of prefixes.
    leaf: usize,
    parsing: Parsing,
    declarations: Declarations,
    /// How many tokens it has, and how many of those more than one job has had.
    length: usize,
    shared: usize,
}

/// What belongs with a unit, to make a track of it again.
pub(crate) struct Remainder {
    parsing: Parsing,
    length: usize,
    shared: usize,
}

impl Track {
    /// The last stop that serves a job which starts with `common` of its tokens, and the position of that stop.
    fn last_stop(&self, common: usize, options: &Options) -> Option<(usize, usize)> {
        let stops = &self.parsing.stops()[..self.declarations.marks_serving(options)];
        let last = stops.partition_point(|stop| stop.reach <= common).checked_sub(1)?;
        Some((last, stops[last].position))
    }

    /// How many tokens later jobs are likely to check again, if it forgets those after `position`.
    fn loss(&self, position: usize) -> usize {
        self.shared.saturating_sub(position) + (self.length - self.shared.max(position)) / UNSHARED_PER_RETURN
    }
}

impl Tracks {
    /// The track that saves a job the most, or a copy of it, taken back to the job's last stop.
    fn take(&mut self, common_length: impl Fn(usize) -> usize, options: &Options) -> Option<Track> {
        let usable = self.list.iter().enumerate().filter_map(|(index, track)| {
            let (stop, position) = track.last_stop(common_length(track.leaf), options)?;
            Some((position, std::cmp::Reverse(track.loss(position)), index, stop))
        });
        let (position, std::cmp::Reverse(loss), index, stop) = usable.max()?;
        let copying = self.list[index].length / COPIES_PER_CHECK;
        let mut track = match loss.min(copying) {
            cost if cost >= position => return None,
            _ if loss <= copying => self.list.remove(index),
            _ => {
                self.list[index].shared = self.list[index].shared.max(position);
                self.list[index..].rotate_left(1);
                self.list.last()?.clone()
            }
        };
        track.parsing.go_back(stop);
        track.declarations.go_back(stop, options);
        Some(Track { shared: position, ..track })
    }

    /// Parses and checks a job's tokens. `common_length` tells how many it shares with the stream at a leaf.
    pub fn check(
        &mut self,
        pieces: &[Piece],
        common_length: impl Fn(usize) -> usize,
        names: &mut Interner,
        options: &Options,
    ) -> (Unit, Option<Remainder>) {
        let length = pieces.iter().map(|piece| piece.len()).sum();
        let (parsing, declarations, shared) = match self.take(common_length, options) {
            Some(track) => (track.parsing, Some(track.declarations), track.shared),
            None => (Parsing::new(length, hlslc_sema::dialect(options.version)), None, 0),
        };
        let stops = parsing.stops().len();
        let parsing = parsing.finish(tokens_from(pieces, shared, &mut self.spare_tokens), TOKENS_BETWEEN_STOPS, names);
        let ast = parsing.ast();
        // A syntax error makes the checker more lenient with every template, even one before it.
        if length < LEAST_KEPT || !ast.errors.is_empty() {
            return (hlslc_sema::check(ast, names, options), None);
        }
        let declarations = declarations.unwrap_or_else(|| Declarations::new(ast, names, options));
        let unit =
            declarations.finish(ast, parsing.stops()[stops..].iter().map(|stop| stop.declaration_count()), names);
        (unit, Some(Remainder { parsing, length, shared }))
    }

    pub fn keep(&mut self, leaf: usize, unit: Unit, Remainder { parsing, length, shared }: Remainder) {
        self.list.push(Track { leaf, parsing, declarations: unit.into_declarations(), length, shared });
    }

    /// The streams that it needs in the tree, whose numbers may be changed.
    pub fn leaves(&mut self) -> impl Iterator<Item = &mut usize> {
        self.list.iter_mut().map(|track| &mut track.leaf)
    }

    /// For each track, how many tokens its last job did not have to check.
    #[cfg(test)]
    pub fn tokens_saved(&self) -> Vec<usize> {
        self.list.iter().map(|track| track.shared).collect()
    }

    /// Drops those that have gone unused for longest.
    pub fn shrink_to(&mut self, bytes: usize) {
        self.spare_tokens.clear();
        self.spare_tokens.shrink_to(bytes / 16 / size_of::<Token>());
        let mut left = Some(bytes);
        let fits = |track: &&Track| {
            left = left.and_then(|left| left.checked_sub(track.parsing.bytes() + track.declarations.bytes()));
            left.is_some()
        };
        let kept = self.list.iter().rev().take(MOST_TRACKS).take_while(fits).count();
        self.list.drain(..self.list.len() - kept);
    }
}
