//! `#include`: the search order, and opening and closing files.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use hlslc_source::{Span, Symbol};
use smallvec::SmallVec;

use crate::memory::Search;
use crate::state::{OpenFile, Preprocessor};
use crate::token::spell;
use crate::{File, Token, TokenKind, limits};

/// Comparing two names takes the product of their lengths.
const LONGEST_GUARD: usize = 256;

/// Why a file need not be read again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Guard {
    Once,
    /// All of the file is inside `#ifndef` of this macro.
    Macro(Symbol),
}

/// Whether it starts with a drive or a server.
fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', b'/', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..])
}

fn with_slashes(path: &str) -> Cow<'_, str> {
    if path.contains('\\') { path.replace('\\', "/").into() } else { path.into() }
}

fn directory(path: &str) -> &str {
    &path[..memchr::memrchr2(b'/', b'\\', path.as_bytes()).map_or(0, |separator| separator + 1)]
}

/// The headers that come with the compiler, which a project's own file of the same name replaces.
fn standard_header(name: &str) -> Option<File> {
    let text = match name {
        "enable_if" => include_str!("../include/enable_if"),
        "vector_utils" => include_str!("../include/vector_utils"),
        "type_traits" => include_str!("../include/type_traits"),
        "dx/linalg.h" => include_str!("../include/dx/linalg.h"),
        "vk/spirv.h" => include_str!("../include/vk/spirv.h"),
        "vk/opcode_selector.h" => include_str!("../include/vk/opcode_selector.h"),
        "vk/khr/cooperative_matrix.h" => include_str!("../include/vk/khr/cooperative_matrix.h"),
        _ => return None,
    };
    Some(File { path: format!("<built-in>/{name}").into(), text: text.into() })
}

impl Preprocessor<'_> {
    pub fn include(&mut self, directive: Span) {
        let (header, span) = match self.file.lexer.header_name() {
            Some(written) => {
                self.expect_line_end("include");
                written
            }
            None => {
                let tokens = self.read_expanded_line();
                (spell(&tokens, self.names), directive)
            }
        };
        let file = match self.find_header(&header) {
            Ok(Some(file)) => file,
            Ok(None) => {
                let message = format!("'{}' file not found", &header[1..header.len() - 1]);
                return if self.options.is_for_editor { self.error(span, message) } else { self.halt(span, message) };
            }
            Err(message) => return self.halt(span, message),
        };
        if self.options.is_for_editor {
            self.output.index.includes.push((span, file.path.clone()));
        }
        if self.memory.is_some() {
            self.log.guards.push((file.path.clone(), self.guards.get(&file.path).copied()));
        }
        match self.guards.get(&file.path) {
            Some(Guard::Once) => return,
            Some(&Guard::Macro(name)) if self.macros.lookup(name).is_some() => return,
            _ => {}
        }
        self.read_header(file, span);
    }

    /// Remembers that all of the open file is inside `#ifndef name`.
    pub fn note_guard(&mut self, name: Symbol) {
        let Entry::Vacant(entry) = self.guards.entry(self.file.path.clone()) else { return };
        entry.insert(Guard::Macro(name));
        if self.macros.lookup(name).is_some() {
            return;
        }
        let mut lexer = self.file.lexer.restarted();
        let [_, _, tested, hash, directive, defined] = std::array::from_fn(|_| lexer.next(self.names));
        let [wanted, found] = [tested, defined].map(|token| self.names.text(token.text));
        // A name that is more than half different is probably not meant as the guard.
        let longer = wanted.len().max(found.len());
        let is_typo = || longer <= LONGEST_GUARD && (1..=longer / 2).contains(&strsim::levenshtein(wanted, found));
        if hash.kind == TokenKind::Hash && self.names.text(directive.text) == "define" && is_typo() {
            let message = format!("the include guard tests '{wanted}', but the next line defines '{found}'");
            self.warning("header-guard", tested.span, message);
        }
    }

    pub fn has_include(&mut self, span: Span, operand: &[Token]) -> bool {
        let mut header = spell(operand, self.names);
        if !header.starts_with(['"', '<']) {
            let mut expanded = Vec::new();
            self.expand_tokens(operand, &mut expanded);
            header = spell(&expanded, self.names);
        }
        self.find_header(&header).map(|file| file.is_some()).unwrap_or_else(|message| {
            self.error(span, message);
            false
        })
    }

    /// The paths of the open files, outermost first.
    pub fn open_paths(&self) -> impl DoubleEndedIterator<Item = &Arc<str>> {
        self.includers.iter().chain([&self.file]).map(|file| &file.path)
    }

    fn find_header(&mut self, header: &str) -> Result<Option<File>, String> {
        let found = self.find_within(header, &[])?;
        if self.log.recordings > 0 {
            let within = self.open_paths().cloned().collect();
            self.log.searches.push(Search { header: header.into(), within, found: found.clone() });
        }
        Ok(found)
    }

    /// Looks beside each open file, innermost first, and then along `-I`. For `<name>`, `-I` comes first. The files `within`
    /// count as open too.
    pub fn find_within(&mut self, header: &str, within: &[Arc<str>]) -> Result<Option<File>, String> {
        let is_angled = match header.as_bytes() {
            [b'"', _, .., b'"'] => false,
            [b'<', _, .., b'>'] => true,
            _ => return Err("expected \"file\" or <file>".into()),
        };
        let name = with_slashes(&header[1..header.len() - 1]);
        if is_absolute(&name) {
            return self.includer.find(&[name.into_owned()]);
        }
        let mut paths = std::mem::take(&mut self.paths);
        let mut directories: SmallVec<[&str; 16]> =
            self.open_paths().chain(within).rev().map(|path| directory(path)).collect();
        directories.dedup();
        let position = if is_angled { 0 } else { directories.len() };
        directories.insert_many(position, self.options.include_directories.iter().map(String::as_str));
        let mut count = directories.len();
        paths.resize(paths.len().max(count), String::new());
        for (path, directory) in paths.iter_mut().zip(directories) {
            let separator = if directory.is_empty() || directory.ends_with(['/', '\\']) { "" } else { "/" };
            path.clear();
            path.extend([&with_slashes(directory), separator, name.trim_start_matches('/')]);
        }
        // On Windows `/Engine/a.h` is relative, and sources written there rely on it.
        if name.starts_with('/') {
            paths.insert(if cfg!(windows) { count } else { 0 }, name.to_string());
            count += 1;
        }
        let found = self.includer.find(&paths[..count]);
        self.paths = paths;
        Ok(found?.or_else(|| standard_header(&name)))
    }

    pub fn open(&mut self, file: File, included_at: Span) -> Option<OpenFile> {
        let excess = if self.includers.len() >= limits::INCLUDE_DEPTH {
            format!("#include is nested more than {} deep", limits::INCLUDE_DEPTH)
        } else if self.map.files().len() >= limits::INCLUDES {
            format!("more than {} files are included", limits::INCLUDES)
        } else if self.map.bytes() + file.text.len() > limits::SOURCE_BYTES {
            format!("the source and its includes exceed {} MiB", limits::SOURCE_BYTES >> 20)
        } else {
            self.make_room(file.text.len());
            let base = self.map.add_file(file.path.clone(), file.text.clone(), included_at);
            let lexed = self.memory.as_mut().and_then(|memory| memory.lexed(&file, self.names));
            return Some(OpenFile::new(file, base, lexed));
        };
        self.halt(included_at, excess);
        None
    }

    /// A source that has grown past a few files is an engine's, and growing step by step would copy and rehash it often.
    fn make_room(&mut self, more_bytes: usize) {
        const LARGE_SOURCE: usize = 96 << 10;
        if (self.map.bytes()..self.map.bytes() + more_bytes).contains(&LARGE_SOURCE) {
            self.output.tokens.reserve(if self.memory.is_none() { LARGE_SOURCE } else { 0 });
            self.names.reserve(4000);
        }
    }

    /// Returns whether reading goes on in the file that included this one.
    #[inline(never)]
    pub fn close_file(&mut self) -> bool {
        self.report_oddities();
        if let Some(span) = self.file.lexer.unterminated_comment.take() {
            self.error(span, "unterminated /* comment");
        }
        while let Some(open) = self.file.conditionals.pop() {
            self.error(open.opened_at, "this conditional has no #endif");
        }
        if let Some(recording) = self.file.recording.take() {
            self.end_recording(*recording);
        }
        let Some(includer) = self.includers.pop() else { return false };
        self.file = OpenFile { depth_below: includer.depth_below.max(self.file.depth_below + 1), ..includer };
        true
    }
}
