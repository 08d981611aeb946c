//! Renaming, which is offered only once every shader that sees the name has been checked again with the new one.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hlslc::driver::{Name, NameKind};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::context::{Context, View};
use super::navigation::Symbol;
use super::text::Lines;
use super::words::{Word, is_letter, open_brackets, statement, words};
use super::{Answer, Cursor, Server};

type Offsets = BTreeMap<PathBuf, BTreeSet<usize>>;

/// What the shaders make of each place where the old name is written.
#[derive(Default)]
struct Findings {
    own: Offsets,
    /// Where it means something else.
    others: Offsets,
    /// Every file that they read.
    paths: BTreeSet<PathBuf>,
    /// Each with its fingerprint.
    shaders: Vec<(Context, u64)>,
}

/// The same for two programs that differ only in that one has `new` for some of the other's `old`, and binds them alike.
fn fingerprint(view: &View, old: &str, new: &str) -> u64 {
    let (mut hasher, mut numbers) = (DefaultHasher::new(), FxHashMap::default());
    view.analysis.tokens().for_each(|token| if token == new { old } else { token }.hash(&mut hasher));
    for name in &view.analysis.names {
        let next = numbers.len();
        (name.kind, name.declared.map(|declared| *numbers.entry(declared).or_insert(next))).hash(&mut hasher);
    }
    view.errors().count().hash(&mut hasher);
    hasher.finish()
}

/// From the end of the declaration before the outermost function around an offset, to its closing brace.
fn function_around(words: &[Word], offset: usize) -> Range<usize> {
    let at = words.partition_point(|word| word.start < offset);
    let is_body =
        |&&brace: &&usize| words[brace].text == "{" && statement(&words[..brace]).iter().any(|it| it.text == ")");
    let inside = open_brackets(&words[..at]).iter().find(is_body).copied().unwrap_or(at);
    let start = words[..inside - statement(&words[..inside]).len()].last().map_or(0, Word::end);
    let mut depth = 0;
    let end = words[inside..].iter().find(|word| {
        depth += i32::from(word.text == "{") - i32::from(word.text == "}");
        depth <= 0 && matches!(word.text, "}" | ";")
    });
    start..end.map_or(usize::MAX, Word::end)
}

/// Whether a word that no shader gave a meaning could be a name of this kind, going by its neighbours.
fn could_be(kind: NameKind, words: &[Word], position: usize) -> bool {
    let before = |distance: usize| position.checked_sub(distance).map_or("", |at| words[at].text);
    let is_in_choice = || statement(&words[..position]).iter().any(|word| word.text == "?");
    let is_semantic = before(1) == ":" && before(2) != ":" && !is_in_choice() && kind != NameKind::Type;
    match kind {
        _ if before(1) == "#" => false,
        NameKind::Macro => true,
        NameKind::Field | NameKind::Function => !is_semantic,
        _ => before(1) != "." && !is_semantic,
    }
}

impl Server {
    fn renamable<'a>(view: &'a View, cursor: &Cursor) -> Result<&'a Name, String> {
        let name =
            view.names_at(&cursor.path, cursor.offset).next().ok_or("there is no name here that the shader uses")?;
        match name.declared {
            Some(declared) if view.is_on_disk(declared) => Ok(name),
            _ => Err(format!("'{}' is built in, or comes from the flags", view.analysis.text(name.place))),
        }
    }

    pub(super) fn prepare_rename(&mut self, parameters: &Value) -> Answer {
        let cursor = self.cursor(parameters)?;
        let view = self.view(&cursor.path)?;
        let place = Server::renamable(&view, &cursor)?.place;
        Ok(Lines::new(view.source(place.file)).range(place.start..place.end))
    }

    pub(super) fn rename(&mut self, parameters: &Value) -> Answer {
        let (cursor, new) = (self.cursor(parameters)?, parameters["newName"].as_str().unwrap_or_default());
        if !(Word { start: 0, text: new }.is_name() && new.is_ascii() && new.chars().all(is_letter)) {
            return Err(format!("'{new}' is not a name"));
        }
        let view = self.view(&cursor.path)?;
        let name = Server::renamable(&view, &cursor)?;
        let old = view.analysis.text(name.place);
        let mut findings = self.find(&view, name, new)?;
        self.add_unread_uses(&view, name, new, &mut findings)?;

        let (mut files, mut changes) = (self.files.clone(), Map::new());
        for (path, offsets) in &findings.own {
            let text = self.files.text(path)?;
            let (lines, mut edited) = (Lines::new(&text), text.to_string());
            offsets.iter().rev().for_each(|&at| edited.replace_range(at..at + old.len(), new));
            files.open(path, edited.into());
            let edits = offsets.iter().map(|&at| json!({"range": lines.range(at..at + old.len()), "newText": new}));
            changes.insert(self.uri(path).as_str().unwrap_or_default().into(), edits.collect());
        }
        for (context, before) in &findings.shaders {
            let after = context.view(&files, None)?;
            if fingerprint(&after, old, new) != *before {
                let reason = after.errors().next().map(|error| format!(": {}", error.message)).unwrap_or_default();
                return Err(format!("renaming '{old}' to '{new}' would change what {} means{reason}", context.input));
            }
        }
        Ok(json!({"changes": changes}))
    }

    fn find(&self, view: &View, name: &Name, new: &str) -> Result<Findings, String> {
        let (old, mut findings) = (view.analysis.text(name.place), Findings::default());
        // Each branch of an `#if` may declare it, so the symbols grow to all that share a use.
        let mut symbols = BTreeSet::<Symbol>::from_iter(name.declared.map(|declared| view.symbol(declared)));
        let mut meanings = BTreeSet::<(Symbol, Option<Symbol>)>::new();
        for context in self.contexts_seeing(view, name) {
            let seen = self.see(context, None)?;
            if name.declared.is_some_and(|declared| seen.file(&view.paths[declared.file]).is_none()) {
                continue;
            }
            for found in &seen.analysis.names {
                let declared = found.declared.filter(|&declared| seen.is_on_disk(declared));
                if seen.analysis.text(found.place) == old && seen.is_spelled_out(found) && seen.is_on_disk(found.place)
                {
                    meanings.insert((seen.symbol(found.place), declared.map(|declared| seen.symbol(declared))));
                }
            }
            findings
                .paths
                .extend(seen.paths.iter().filter(|path| self.files.opened(path).is_some() || path.is_file()).cloned());
            findings.shaders.push((seen.context.clone(), fingerprint(&seen, old, new)));
        }
        let mut places = BTreeSet::new();
        loop {
            let is_own = |(place, declared): &(Symbol, Option<Symbol>)| {
                places.contains(place) || declared.as_ref().is_some_and(|it| symbols.contains(it))
            };
            let (own, others): (BTreeSet<_>, _) = meanings.into_iter().partition(is_own);
            meanings = others;
            if own.is_empty() {
                break;
            }
            for (place, declared) in own {
                symbols.extend(declared);
                places.insert(place);
            }
        }
        places.into_iter().for_each(|(path, at)| _ = findings.own.entry(path).or_default().insert(at));
        meanings.into_iter().for_each(|((path, at), _)| _ = findings.others.entry(path).or_default().insert(at));
        Ok(findings)
    }

    /// Skipped groups, unused macros and unused templates may hold the name too. There it is renamed if it can mean nothing else.
    fn add_unread_uses(&self, view: &View, name: &Name, new: &str, findings: &mut Findings) -> Result<(), String> {
        let (old, Some(declared)) = (view.analysis.text(name.place), name.declared) else { return Ok(()) };
        let (home, is_local) = (&view.paths[declared.file], name.kind == NameKind::Local);
        let paths = match is_local {
            true => BTreeSet::from([home.clone()]),
            false => findings.paths.iter().cloned().chain(self.workspace.includers(home)).collect(),
        };
        let (mut unread, mut is_contested) = (Vec::new(), false);
        let has = |offsets: &Offsets, path: &Path, at| offsets.get(path).is_some_and(|offsets| offsets.contains(&at));
        for path in paths {
            let text = self.files.text(&path)?;
            if !text.contains(old) && !text.contains(new) {
                continue;
            }
            let words = words(&text);
            let scope = if is_local { function_around(&words, declared.start) } else { 0..usize::MAX };
            for (position, word) in words.iter().enumerate().filter(|(_, word)| scope.contains(&word.start)) {
                if (word.text == old || word.text == new)
                    && !has(&findings.own, &path, word.start)
                    && could_be(name.kind, &words, position)
                {
                    match word.text == new || has(&findings.others, &path, word.start) {
                        true => is_contested = true,
                        false => unread.push((path.clone(), word.start)),
                    }
                }
            }
        }
        // Only a swizzle's neighbours are those of a field.
        let is_swizzle = |text: &str| {
            text.len() <= 4
                && ["xyzw", "rgba"].iter().any(|letters| text.chars().all(|letter| letters.contains(letter)))
        };
        if let Some((path, at)) = unread
            .first()
            .filter(|_| is_contested || name.kind == NameKind::Field && (is_swizzle(old) || is_swizzle(new)))
        {
            let line = Lines::new(&self.files.text(path)?).line_and_column(*at).0 + 1;
            return Err(format!(
                "'{old}' at {}:{line} is in code that no shader compiles, and may or may not be this one",
                path.display()
            ));
        }
        unread.into_iter().for_each(|(path, at)| _ = findings.own.entry(path).or_default().insert(at));
        Ok(())
    }
}
