//! Headers that need not be read again.
//!
//! Reading a header gives the same tokens and macros whenever it gets the same offsets in the source map, the
//! macros that it looked at are the same, and its own includes find the same files.

use std::sync::Arc;

use hlslc_source::{Interner, MapMark, MapPart, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Budget;
use crate::include::Guard;
use crate::lexed::Lexed;
use crate::macros::{Assumptions, Changes, MacroMark};
use crate::state::Preprocessor;
use crate::{File, Piece, Token, WarningPragma, limits};

/// Each is tried in turn, the most recently used first.
const READINGS_OF_A_HEADER: usize = 32;
/// Each costs a pass over all names, and holds on to memory until the compilation ends.
const RECORDINGS_IN_A_COMPILATION: usize = 256;

/// Lexing all of a file, and keeping the tokens, pays only for one that is read in many ways.
const OPENINGS_BEFORE_LEXING: usize = 3;
const LONGEST_LEXED: usize = 4 << 20;

/// What earlier compilations made of their headers. All that use one must use the same interner.
#[derive(Default)]
pub struct Memory {
    headers: FxHashMap<Arc<str>, Header>,
    bytes: usize,
}

impl Memory {
    /// About how much it has taken, counting what it has since dropped.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Counts a reading of a file's text, and gives its tokens once there have been enough.
    pub(crate) fn lexed(&mut self, file: &File, names: &mut Interner) -> Option<Arc<Lexed>> {
        if self.header(file).is_none() {
            self.bytes += file.text.len() + size_of::<Header>();
            let header = Header { text: file.text.clone(), times_opened: 0, lexed: None, readings: Vec::new() };
            self.headers.insert(file.path.clone(), header);
        }
        let header = self.headers.get_mut(&file.path)?;
        header.times_opened += 1;
        if header.times_opened == OPENINGS_BEFORE_LEXING + 1 && file.text.len() <= LONGEST_LEXED {
            self.bytes += header.lexed.insert(Arc::new(Lexed::new(&file.text, names))).bytes();
        }
        header.lexed.clone()
    }

    fn header(&self, file: &File) -> Option<&Header> {
        self.headers.get(&file.path).filter(|header| is_same(&header.text, &file.text))
    }
}

struct Header {
    text: Arc<str>,
    /// How often it has been read from its text.
    times_opened: usize,
    lexed: Option<Arc<Lexed>>,
    readings: Vec<Arc<Reading>>,
}

/// What a header can tell of its surroundings, apart from macros and files.
#[derive(Clone, PartialEq)]
struct Start {
    flags: [bool; 3],
    counter: u32,
    pushed_warnings: usize,
}

/// A header that was looked for, and the answer.
pub(crate) struct Search {
    /// With its quotes or angle brackets.
    pub header: Arc<str>,
    /// The files that were open, outermost first. In a [`Reading`] they start with its own.
    pub within: Vec<Arc<str>>,
    pub found: Option<File>,
}

/// A header from its first token to its last, with all that it includes.
#[derive(Clone)]
struct Reading {
    start: Start,
    assumptions: Arc<Assumptions>,
    searches: Arc<[Search]>,
    depth_below: usize,
    /// The guard of each file that it includes, before and after.
    guards: Vec<(Arc<str>, [Option<Guard>; 2])>,

    /// A piece is shared with the readings of the headers around and inside this one.
    tokens: Vec<Piece>,
    token_count: usize,
    changes: Arc<Changes>,
    map: MapPart,
    pragmas: Vec<(usize, String)>,
    warning_pragmas: Vec<(Span, WarningPragma)>,
    cost: Budget,
    counter: u32,
    pushed_warnings: usize,
}

/// How far each list had come when a header was opened.
pub(crate) struct Recording {
    start: Start,
    map: MapMark,
    macros: MacroMark,
    budget: Budget,
    tokens: usize,
    pragmas: usize,
    warning_pragmas: usize,
    diagnostics: usize,
    pieces: usize,
    searches: usize,
    guards: usize,
    unrepeatable: usize,
}

/// What has happened while any header was being recorded.
#[derive(Default)]
pub(crate) struct Log {
    /// How many open files have a [`Recording`].
    pub recordings: usize,
    /// How many have had one.
    begun: usize,
    pub searches: Vec<Search>,
    /// Each included file, with its guard at that moment.
    pub guards: Vec<(Arc<str>, Option<Guard>)>,

    /// Counts what a reading cannot record, such as `#pragma push_macro`.
    pub unrepeatable: usize,
}

fn is_same(one: &Arc<str>, other: &Arc<str>) -> bool {
    Arc::ptr_eq(one, other) || one == other
}

impl Preprocessor<'_> {
    /// An `#include` can also stand among a macro's arguments.
    fn is_between_calls(&self) -> bool {
        self.pending.is_empty() && self.active.is_empty() && self.nesting == 0 && self.open_calls == 0 && !self.halted
    }

    fn start(&self) -> Start {
        let options = self.options;
        Start {
            flags: [options.legacy_macro_expansion, options.ignore_line_directives, options.target.spirv.is_some()],
            counter: self.counter,
            pushed_warnings: self.pushed_warnings,
        }
    }

    /// Includes a file, from memory if it can.
    pub fn read_header(&mut self, file: File, included_at: Span) {
        self.report_oddities();
        let readings = self.known_readings(&file);
        let start = readings.is_some().then(|| self.start());
        let fits = |reading: &&Arc<Reading>| start.as_ref() == Some(&reading.start) && self.holds(reading);
        if let Some(reading) = readings.iter().flatten().find(fits) {
            let reading =
                if reading.map.is_numbered_for(self.map) { reading.clone() } else { self.renumbered(reading) };
            self.replay(&reading, included_at);
            return self.remember(&file.path, reading);
        }
        let recording =
            start.filter(|_| self.log.begun < RECORDINGS_IN_A_COMPILATION).map(|start| self.begin_recording(start));
        if let Some(mut file) = self.open(file, included_at) {
            file.recording = recording;
            self.includers.push(std::mem::replace(&mut self.file, file));
        }
    }

    /// `None` if the file is not worth recording, or cannot be: most files that are read once are never read again.
    fn known_readings(&self, file: &File) -> Option<Vec<Arc<Reading>>> {
        let memory = self.memory.as_ref().filter(|_| self.is_between_calls())?;
        let mut readings = memory.header(file)?.readings.clone();
        readings.sort_by_key(|reading| !reading.map.is_numbered_for(self.map));
        Some(readings)
    }

    /// The same reading, after as many macro expansions as there have been now.
    fn renumbered(&mut self, reading: &Reading) -> Arc<Reading> {
        let mut reading = reading.clone();
        let renumbered = reading.map.renumber_for(self.map);
        reading.warning_pragmas.iter_mut().for_each(|(span, _)| *span = renumbered(*span));
        for piece in reading.tokens.iter_mut().filter(|piece| piece.iter().any(|token| token.span.expansion() != 0)) {
            *piece = Piece::new(piece.iter().map(|&token| Token { span: renumbered(token.span), ..token }).collect());
            self.charge(piece.bytes());
        }
        self.charge(size_of::<Reading>() + size_of_val(&*reading.tokens) + reading.map.bytes());
        Arc::new(reading)
    }

    fn remember(&mut self, path: &str, reading: Arc<Reading>) {
        let Some(header) = self.memory.as_mut().and_then(|memory| memory.headers.get_mut(path)) else { return };
        header.readings.retain(|other| !Arc::ptr_eq(other, &reading));
        header.readings.truncate(READINGS_OF_A_HEADER - 1);
        header.readings.insert(0, reading);
    }

    /// Files are looked for last and in order, so the includer is asked only what reading the header would ask it.
    fn holds(&mut self, reading: &Reading) -> bool {
        let (files, bytes) = reading.map.source();
        let is_within_limits = self.budget.has_room_for(reading.cost)
            && self.output.token_count() + reading.token_count < limits::TOKENS
            && self.includers.len() + reading.depth_below < limits::INCLUDE_DEPTH
            && self.map.files().len() + files < limits::INCLUDES
            && self.map.bytes() + bytes < limits::SOURCE_BYTES;
        let finds_the_same = |this: &mut Self, search: &Search| match (
            this.find_within(&search.header, &search.within),
            &search.found,
        ) {
            (Ok(Some(now)), Some(then)) => now.path == then.path && is_same(&now.text, &then.text),
            (Ok(None), None) => true,
            _ => false,
        };
        is_within_limits
            && self.macros.satisfy(&reading.assumptions)
            && reading.guards.iter().all(|(path, [before, _])| self.guards.get(path) == before.as_ref())
            && self.map.fits(&reading.map)
            && reading.searches.iter().all(|search| finds_the_same(self, search))
    }

    fn replay(&mut self, reading: &Reading, included_at: Span) {
        let (first_token, is_recording) = (self.output.token_count(), self.log.recordings > 0);
        self.macros.note_reads(&reading.assumptions);
        if is_recording {
            self.macros.note_misses(&reading.assumptions);
            for Search { header, within, found } in &*reading.searches {
                let within = self.open_paths().chain(within).cloned().collect();
                self.log.searches.push(Search { header: header.clone(), within, found: found.clone() });
            }
            self.log.guards.extend(reading.guards.iter().map(|(path, [before, _])| (path.clone(), *before)));
        }
        self.end_piece();
        self.output.pieces.extend_from_slice(&reading.tokens);
        self.output.tokens_in_pieces += reading.token_count;
        self.macros.apply(&reading.changes);
        self.guards.extend(reading.guards.iter().filter_map(|(path, [_, after])| Some((path.clone(), (*after)?))));
        self.map.append(&reading.map, included_at);
        self.output.pragmas.extend(reading.pragmas.iter().map(|(at, text)| (first_token + at, text.clone())));
        self.output.warning_pragmas.extend_from_slice(&reading.warning_pragmas);
        self.budget.add(reading.cost);
        self.file.depth_below = self.file.depth_below.max(reading.depth_below + 1);
        (self.counter, self.pushed_warnings) = (reading.counter, reading.pushed_warnings);
    }

    fn begin_recording(&mut self, start: Start) -> Box<Recording> {
        self.end_piece();
        self.log.recordings += 1;
        self.log.begun += 1;
        Box::new(Recording {
            start,
            map: self.map.mark(),
            macros: self.macros.mark(self.names.count()),
            budget: self.budget,
            tokens: self.output.token_count(),
            pragmas: self.output.pragmas.len(),
            warning_pragmas: self.output.warning_pragmas.len(),
            diagnostics: self.diagnostics.list().len(),
            pieces: self.output.pieces.len(),
            searches: self.log.searches.len(),
            // The header's own guard has just been logged.
            guards: self.log.guards.len() - 1,
            unrepeatable: self.log.unrepeatable,
        })
    }

    /// Keeps what the open file has given, now that it has ended. One that had something to say is read every time.
    pub fn end_recording(&mut self, recording: Recording) {
        self.end_piece();
        self.log.recordings -= 1;
        let is_repeatable = self.is_between_calls()
            && self.diagnostics.list().len() == recording.diagnostics
            && self.log.unrepeatable == recording.unrepeatable;
        let Some((assumptions, changes)) = is_repeatable.then(|| self.macros.since(recording.macros)).flatten() else {
            return;
        };
        let (mut asked, mut included) = (FxHashSet::default(), FxHashSet::default());
        let searches =
            self.log.searches[recording.searches..].iter().filter(|it| asked.insert((&it.header, &it.within)));
        let searches = searches.map(|it| Search {
            header: it.header.clone(),
            within: it.within[self.includers.len()..].to_vec(),
            found: it.found.clone(),
        });
        let guards = self.log.guards[recording.guards..].iter().filter(|it| included.insert(&it.0));
        let guards = guards.map(|(path, before)| (path.clone(), [*before, self.guards.get(path).copied()]));
        let (searches, guards) = (searches.collect(), guards.collect());
        let pragmas = self.output.pragmas[recording.pragmas..].iter();
        let reading = Reading {
            pragmas: pragmas.map(|(at, text)| (at - recording.tokens, text.clone())).collect(),
            warning_pragmas: self.output.warning_pragmas[recording.warning_pragmas..].to_vec(),
            tokens: self.output.pieces[recording.pieces..].to_vec(),
            token_count: self.output.token_count() - recording.tokens,
            map: self.map.since(recording.map),
            depth_below: self.file.depth_below,
            cost: self.budget.since(recording.budget),
            counter: self.counter,
            pushed_warnings: self.pushed_warnings,
            start: recording.start,
            assumptions: assumptions.into(),
            changes: changes.into(),
            searches,
            guards,
        };
        self.charge(
            size_of::<Reading>()
                + size_of_val(&*reading.tokens)
                + reading.assumptions.bytes()
                + reading.changes.bytes()
                + reading.map.bytes(),
        );
        self.remember(&self.file.path.clone(), Arc::new(reading));
    }

    fn charge(&mut self, bytes: usize) {
        self.memory.iter_mut().for_each(|memory| memory.bytes += bytes);
    }

    /// Makes the latest tokens a piece. It belongs to the memory if a header that is being recorded gave it.
    fn end_piece(&mut self) {
        if !self.output.tokens.is_empty() {
            let piece = Piece::new(self.output.tokens.clone());
            self.charge(if self.log.recordings > 0 { piece.bytes() } else { 0 });
            self.output.tokens_in_pieces += piece.len();
            self.output.pieces.push(piece);
            self.output.tokens.clear();
        }
    }
}
