//! The files of one compilation: which paths are one file, and names written for Windows.

use std::collections::hash_map::Entry;
use std::path::{Component, PathBuf};
use std::sync::Arc;

use hlslc_preprocess::{File, Includer};
use rustc_hash::FxHashMap;

use super::{IGNORES_CASE, Snapshot};

/// A question to the file system, on whose answer a compilation rests.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    /// What the file holds, if it exists.
    File(Arc<str>),
    /// Which files differ from the path only in letter case.
    Spellings(Arc<str>),
}

#[derive(Clone)]
enum Answer {
    File(Arc<str>, Option<Arc<str>>),
    Spellings(Arc<str>, Vec<String>),
}

/// All that a search has learnt.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// In the order of the questions.
    answers: Vec<Answer>,
    /// Asked for only to tell whether two paths are one file.
    working_directory: Option<PathBuf>,
    /// Each file once, the main one first. After a failure, those that were reached.
    files: Vec<Arc<str>>,
}

impl Findings {
    /// Without the texts, which it shares.
    pub fn bytes(&self) -> usize {
        let path_length = |(Answer::File(path, _) | Answer::Spellings(path, _)): &Answer| path.len();
        self.answers.iter().map(|answer| size_of::<Answer>() + path_length(answer)).sum::<usize>()
            + size_of_val(&*self.files)
    }

    pub fn texts(&self) -> impl Iterator<Item = &Arc<str>> {
        self.answers.iter().filter_map(|answer| if let Answer::File(_, text) = answer { text.as_ref() } else { None })
    }

    /// Stops at the first other answer, so it asks only what the compilation would ask anyway.
    pub fn hold_in(&self, snapshot: &Snapshot) -> bool {
        let holds = |answer: &Answer| match answer {
            Answer::File(path, then) => match (snapshot.text(path), then) {
                (Ok(Some(now)), Some(then)) => Arc::ptr_eq(&now, then) || now == *then,
                (now, then) => then.is_none() && now == Ok(None),
            },
            Answer::Spellings(path, then) => snapshot.spellings(path) == *then,
        };
        self.working_directory.as_ref().is_none_or(|then| *then == working_directory())
            && self.answers.iter().all(holds)
    }
}

fn working_directory() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}

/// Finds one compilation's files, and lists them.
pub struct Search<'a> {
    pub(crate) snapshot: &'a Snapshot<'a>,
    pub(crate) findings: Findings,
    /// Only files of one length can be one file. The first of each length waits here until there is a second.
    by_length: FxHashMap<usize, Option<File>>,
    by_identity: FxHashMap<PathBuf, File>,
    /// Most `#include`s name a path that has been tried before.
    by_path: FxHashMap<Arc<str>, Option<File>>,
}

impl<'a> Search<'a> {
    /// One that has found nothing yet.
    pub fn new(snapshot: &'a Snapshot<'a>) -> Search<'a> {
        let (findings, by_length, by_identity, by_path) = Default::default();
        Search { snapshot, findings, by_length, by_identity, by_path }
    }

    /// Each file once, the main one first. After a failure, those that were reached.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.findings.files.iter().map(|path| &**path)
    }

    /// All that it has asked.
    pub fn into_probes(self) -> Vec<Probe> {
        let probe = |answer| match answer {
            Answer::File(path, _) => Probe::File(path),
            Answer::Spellings(path, _) => Probe::Spellings(path),
        };
        self.findings.answers.into_iter().map(probe).collect()
    }

    /// The same for `a/../b.h`, `./b.h` and the absolute path.
    fn identity(&mut self, path: &str) -> PathBuf {
        let directory = self.findings.working_directory.get_or_insert_with(working_directory);
        let whole = if cfg!(windows) { as_windows_reads(path) } else { directory.join(path) };
        let mut plain = PathBuf::with_capacity(whole.as_os_str().len());
        for component in whole.components() {
            if component != Component::ParentDir || !plain.pop() {
                plain.push(component);
            }
        }
        if IGNORES_CASE { plain.to_string_lossy().to_lowercase().into() } else { plain }
    }

    /// Returns the file under the path by which it was first reached.
    pub(crate) fn record(&mut self, path: Arc<str>, text: Arc<str>) -> File {
        let file = File { path, text };
        match self.by_length.entry(file.text.len()) {
            Entry::Vacant(entry) => _ = entry.insert(Some(file.clone())),
            Entry::Occupied(entry) => {
                if let Some(first) = entry.into_mut().take() {
                    let identity = self.identity(&first.path);
                    self.by_identity.insert(identity, first);
                }
                let identity = self.identity(&file.path);
                // `..` after a symbolic link can make two files look like one.
                if let Some(known) = self.by_identity.get(&identity).filter(|known| known.text == file.text) {
                    return known.clone();
                }
                self.by_identity.insert(identity, file.clone());
            }
        }
        self.findings.files.push(file.path.clone());
        file
    }

    fn text(&mut self, path: &Arc<str>) -> Result<Option<Arc<str>>, String> {
        let text = self.snapshot.text(path)?;
        self.findings.answers.push(Answer::File(path.clone(), text.clone()));
        Ok(text)
    }

    fn open(&mut self, path: &str) -> Result<Option<File>, String> {
        if let Some(known) = self.by_path.get(path) {
            return Ok(known.clone());
        }
        let path = Arc::from(path);
        let file = self.text(&path)?.map(|text| self.record(path.clone(), text));
        self.by_path.insert(path, file.clone());
        Ok(file)
    }

    fn open_ignoring_case(&mut self, path: &str) -> Result<Option<File>, String> {
        let (spellings, mut matches) = (self.snapshot.spellings(path), Vec::new());
        self.findings.answers.push(Answer::Spellings(path.into(), spellings.clone()));
        for spelling in spellings {
            matches.extend(self.text(&spelling.as_str().into())?.map(|_| spelling));
        }
        match &matches[..] {
            [] => Ok(None),
            [spelling] => self.open(spelling),
            _ => Err(format!(
                "'{path}' does not exist, and in another letter case it could be '{}'",
                matches.join("' or '")
            )),
        }
    }

    /// The main file is forgiven what an included one is.
    pub(crate) fn open_main(&mut self, path: &str) -> Result<File, String> {
        let file = match self.open(path)? {
            Some(file) => Some(file),
            None => self.find(&[path.replace('\\', "/")])?,
        };
        file.ok_or_else(|| format!("cannot read '{path}': there is no such file"))
    }
}

/// An absolute path without the `\\?\` that `fs::canonicalize` adds, or the dots at a name's end that Windows drops.
fn as_windows_reads(path: &str) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let Some(rest) = [r"\\?\", r"\\.\"].iter().find_map(|prefix| whole.to_str()?.strip_prefix(prefix)) else {
        return whole;
    };
    rest.strip_prefix(r"UNC\").map_or_else(|| rest.into(), |share| format!(r"\\{share}").into())
}

impl Includer for Search<'_> {
    fn find(&mut self, paths: &[String]) -> Result<Option<File>, String> {
        for path in paths {
            if let Some(file) = self.open(path)? {
                return Ok(Some(file));
            }
        }
        paths.iter().find_map(|path| self.open_ignoring_case(path).transpose()).transpose()
    }
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_one_path() {
        for path in ["//server/share/a.h", r"\\?\UNC\server\share\a.h", "//?/UNC/server/share/b/../a.h"] {
            assert_eq!(as_windows_reads(path).to_str(), Some(r"\\server\share\a.h"));
        }
    }
}
