//! From a span back to its file, line, includes and macro expansions.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use crate::places::Places;
use crate::{Span, Symbol};

/// A place as the user knows it, after `#line`. Lines and columns count from one; columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
    /// How many bytes the token has.
    pub length: u32,
    /// The whole line, without its ending.
    pub line_text: &'a str,
}

/// One reading of a file. A file that is included twice has two.
#[derive(Clone)]
struct File {
    name: Arc<str>,
    text: Arc<str>,
    start: u32,
    included_at: Span,
    renumberings: Vec<Renumbering>,
    /// The offsets from the name to the closing parenthesis of each outermost call of a macro, in order.
    macro_calls: Vec<RangeInclusive<u32>>,
    /// Most compilations never ask for a line number.
    line_starts: OnceLock<Vec<u32>>,
}

/// What a `#line` directive says about the lines that follow it.
#[derive(Clone)]
struct Renumbering {
    /// The end of the directive, from the start of the file.
    position: u32,
    next_line: u32,
    name: Arc<str>,
}

impl File {
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }

    fn line_index(&self, position: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= position) - 1
    }
}

/// The files and macro expansions of one compilation.
#[derive(Default)]
pub struct SourceMap {
    files: Vec<File>,
    /// The macro and the place of its use, for each value of `Span::expansion` from one.
    expansions: Vec<(Symbol, Span)>,
    places: Places,
    /// Each file's first offset and its position among `files`, sorted.
    starts: Vec<(u32, u32)>,
    bytes: usize,
}

/// How far a map had come.
#[derive(Clone, Copy)]
pub struct MapMark {
    files: usize,
    expansions: usize,
}

/// What a header added to a map.
#[derive(Clone)]
pub struct MapPart {
    files: Vec<File>,
    earlier_expansions: usize,
    expansions: Vec<(Symbol, Span)>,
}

impl MapPart {
    /// Whether its expansions have the numbers that they would get in a map.
    pub fn is_numbered_for(&self, map: &SourceMap) -> bool {
        self.expansions.is_empty() || self.earlier_expansions == map.expansions.len()
    }

    /// Gives them those numbers, and tells what each span of its files' tokens becomes.
    pub fn renumber_for(&mut self, map: &SourceMap) -> impl Fn(Span) -> Span + use<> {
        let (now, then) = (map.expansions.len() as u32, self.earlier_expansions as u32);
        let renumbered = move |span: Span| match span.expansion() {
            0 => span,
            number => span.in_expansion(number - then + now),
        };
        self.earlier_expansions = map.expansions.len();
        self.expansions.iter_mut().for_each(|(_, used_at)| *used_at = renumbered(*used_at));
        renumbered
    }

    /// How many files it has, and their length.
    pub fn source(&self) -> (usize, usize) {
        (self.files.len(), self.files.iter().map(|file| file.text.len()).sum())
    }

    pub fn bytes(&self) -> usize {
        let files = self.files.iter().map(|file| size_of::<File>() + size_of_val(&*file.macro_calls));
        files.sum::<usize>() + size_of_val(&*self.expansions)
    }
}

impl SourceMap {
    /// Returns the offset of the file's first byte. The caller keeps [`bytes`](Self::bytes) within what a span can hold.
    pub fn add_file(&mut self, name: Arc<str>, text: Arc<str>, included_at: Span) -> u32 {
        let start = match included_at {
            Span::NONE => self.places.in_row(text.len()),
            _ => self.places.by_path(&name, text.len()),
        };
        self.push(File {
            name,
            text,
            start,
            included_at,
            renumberings: Vec::new(),
            macro_calls: Vec::new(),
            line_starts: OnceLock::new(),
        });
        start
    }

    fn push(&mut self, file: File) {
        self.bytes += file.text.len();
        let position = self.starts.partition_point(|&(start, _)| start < file.start);
        self.starts.insert(position, (file.start, self.files.len() as u32));
        self.files.push(file);
    }

    /// Leaves offsets unused before the next file that nothing includes.
    pub fn skip_to_multiple(&mut self, multiple: u32) {
        self.places.skip_to_multiple(multiple);
    }

    /// The length of all the files.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark(&self) -> MapMark {
        MapMark { files: self.files.len(), expansions: self.expansions.len() }
    }

    pub fn since(&self, mark: MapMark) -> MapPart {
        MapPart {
            files: self.files[mark.files..].to_vec(),
            earlier_expansions: mark.expansions,
            expansions: self.expansions[mark.expansions..].to_vec(),
        }
    }

    /// Whether the part's files would get the offsets that they have.
    pub fn fits(&self, part: &MapPart) -> bool {
        let mut places = self.places.clone();
        part.files.iter().all(|file| places.by_path(&file.name, file.text.len()) == file.start)
    }

    /// Adds a part that [`fits`](Self::fits), and is numbered for this map.
    pub fn append(&mut self, part: &MapPart, included_at: Span) {
        for (index, file) in part.files.iter().enumerate() {
            self.places.by_path(&file.name, file.text.len());
            self.push(File { included_at: if index == 0 { included_at } else { file.included_at }, ..file.clone() });
        }
        self.expansions.extend_from_slice(&part.expansions);
    }

    /// No span may refer to an expansion since the mark.
    pub fn forget_expansions(&mut self, mark: MapMark) {
        self.expansions.truncate(mark.expansions);
    }

    /// The name and text of each file, once for each time that it was read.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (&*file.name, &*file.text))
    }

    /// Returns the value for `Span::expansion` in the tokens that come from the macro's body.
    #[inline]
    pub fn add_expansion(&mut self, name: Symbol, used_at: Span) -> u32 {
        self.expansions.push((name, used_at));
        self.expansions.len() as u32
    }

    /// Records a call of a function-like macro whose closing parenthesis is written in a file.
    pub fn add_macro_call(&mut self, name: Span, end: Span) {
        let start = self.outside_macros(name).offset();
        let Some(index) = self.file_index(end.offset()) else { return };
        let file = &mut self.files[index];
        if file.macro_calls.last().is_none_or(|last| *last.end() < end.offset()) {
            file.macro_calls.push(start..=end.offset());
        }
    }

    /// Whether the token comes from a macro's body or from one of its arguments.
    pub fn is_in_macro(&self, span: Span) -> bool {
        let calls = self.file_index(span.offset()).map_or(&[][..], |index| &self.files[index].macro_calls);
        let next = calls.get(calls.partition_point(|call| *call.end() < span.offset()));
        span.expansion() != 0 || next.is_some_and(|call| call.contains(&span.offset()))
    }

    /// Records a `#line` directive that ends at `offset`.
    pub fn renumber(&mut self, offset: u32, next_line: u32, name: Option<&str>) {
        let Some(index) = self.file_index(offset) else { return };
        let file = &mut self.files[index];
        let current = file.renumberings.last().map_or(&file.name, |last| &last.name);
        let name = name.map_or_else(|| current.clone(), Arc::from);
        file.renumberings.push(Renumbering { position: offset - file.start, next_line, name });
    }

    fn file_index(&self, offset: u32) -> Option<usize> {
        let position = self.starts.partition_point(|&(start, _)| start <= offset).checked_sub(1)?;
        Some(self.starts[position].1 as usize)
    }

    /// The macro whose body holds the token, and where that macro was used.
    pub fn expansion(&self, span: Span) -> Option<(Symbol, Span)> {
        self.expansions.get((span.expansion() as usize).checked_sub(1)?).copied()
    }

    /// The use of the outermost macro that produced the token, or else the token itself.
    pub fn outside_macros(&self, mut span: Span) -> Span {
        while let Some((_, used_at)) = self.expansion(span) {
            span = used_at;
        }
        span
    }

    /// Where to report the token: outside any macro.
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        self.locate_spelling(self.outside_macros(span))
    }

    /// Where the token is written, be that in a macro's definition.
    pub fn locate_spelling(&self, span: Span) -> Option<Location<'_>> {
        let file = &self.files[self.file_index(span.offset())?];
        let position = (span.offset() - file.start).min(file.text.len() as u32);
        let index = file.line_index(position);
        let line_start = file.line_starts()[index];
        let line_text = file.text[line_start as usize..].lines().next().unwrap_or("");
        let applying = file.renumberings.partition_point(|directive| directive.position < position);
        let (name, line) = match file.renumberings[..applying].last() {
            Some(directive) => {
                let lines_after = index.saturating_sub(file.line_index(directive.position) + 1);
                (&directive.name, directive.next_line.saturating_add(lines_after as u32))
            }
            None => (&file.name, index as u32 + 1),
        };
        Some(Location { file: name, line, column: position - line_start + 1, length: span.length(), line_text })
    }

    /// The position among [`files`](Self::files), the line and the column, outside any macro and whatever `#line` says.
    pub fn position(&self, span: Span) -> Option<(usize, u32, u32)> {
        let (index, position) = self.spelling(self.outside_macros(span))?;
        let file = &self.files[index];
        let line = file.line_index(position);
        Some((index, line as u32 + 1, position - file.line_starts()[line] + 1))
    }

    /// The position among [`files`](Self::files), and the offset there, at which the token is written.
    pub fn spelling(&self, span: Span) -> Option<(usize, u32)> {
        let index = self.file_index(span.offset())?;
        Some((index, span.offset() - self.files[index].start))
    }

    /// Each reading of a file, with the offsets that it takes.
    pub fn readings(&self) -> impl Iterator<Item = (&Arc<str>, &Arc<str>, std::ops::Range<u32>)> {
        self.files.iter().map(|file| (&file.name, &file.text, file.start..file.start + file.text.len() as u32))
    }

    /// The `#include` directives that led to the token, innermost first.
    pub fn include_chain(&self, span: Span) -> impl Iterator<Item = Span> {
        let includer = |span: &Span| {
            let included_at = self.files[self.file_index(span.offset())?].included_at;
            (included_at != Span::NONE).then_some(included_at)
        };
        std::iter::successors(includer(&self.outside_macros(span)), includer)
    }

    /// A key that sorts spans in the order in which the compiler read them.
    pub fn reading_order(&self, span: Span) -> Vec<u32> {
        let mut offsets = vec![self.outside_macros(span).offset()];
        offsets.extend(self.include_chain(span).map(|directive| directive.offset()));
        offsets.reverse();
        offsets
    }
}
