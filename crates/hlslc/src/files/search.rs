//! The files of one compilation: which paths are one file, and names written for Windows.

use std::path::{Component, PathBuf};
use std::sync::Arc;

use hlslc_preprocess::{File, Includer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{IGNORES_CASE, Snapshot};

/// A question to the file system, on whose answer a compilation rests.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    /// What the file holds, if it exists.
    File(String),
    /// Which files differ from the path only in letter case.
    Spellings(String),
}

/// Finds one compilation's files, and lists them.
pub struct Search<'a> {
    pub(crate) snapshot: &'a Snapshot<'a>,
    working_directory: PathBuf,
    by_identity: FxHashMap<PathBuf, File>,
    /// Most `#include`s name a file that has been met before.
    by_path: FxHashMap<String, File>,
    /// Each file once, the main one first. After a failure, those that were reached.
    pub dependencies: Vec<String>,
    /// Kept only if it is present.
    pub probes: Option<FxHashSet<Probe>>,
}

impl<'a> Search<'a> {
    /// One that has found nothing yet.
    pub fn new(snapshot: &'a Snapshot<'a>) -> Search<'a> {
        let (by_identity, by_path, dependencies) = Default::default();
        let working_directory = std::env::current_dir().unwrap_or_default();
        Search { snapshot, working_directory, by_identity, by_path, dependencies, probes: None }
    }

    /// The same for `a/../b.h`, `./b.h` and the absolute path.
    fn identity(&self, path: &str) -> PathBuf {
        let whole = if cfg!(windows) { as_windows_reads(path) } else { self.working_directory.join(path) };
        let mut plain = PathBuf::with_capacity(whole.as_os_str().len());
        for component in whole.components() {
            if component != Component::ParentDir || !plain.pop() {
                plain.push(component);
            }
        }
        if IGNORES_CASE { plain.to_string_lossy().to_lowercase().into() } else { plain }
    }

    /// Returns the file under the path by which it was first reached.
    pub(crate) fn record(&mut self, path: &str, text: Arc<str>) -> File {
        let identity = self.identity(path);
        // `..` after a symbolic link can make two files look like one.
        if let Some(known) = self.by_identity.get(&identity).filter(|known| known.text == text) {
            return known.clone();
        }
        let file = File { path: path.into(), text };
        self.by_identity.insert(identity, file.clone());
        self.dependencies.push(path.to_owned());
        file
    }

    fn note(&mut self, probe: fn(String) -> Probe, path: &str) {
        if let Some(probes) = &mut self.probes {
            probes.insert(probe(path.to_owned()));
        }
    }

    fn open(&mut self, path: &str) -> Result<Option<File>, String> {
        if let Some(known) = self.by_path.get(path) {
            return Ok(Some(known.clone()));
        }
        self.note(Probe::File, path);
        let Some(text) = self.snapshot.text(path)? else { return Ok(None) };
        let file = self.record(path, text);
        self.by_path.insert(path.to_owned(), file.clone());
        Ok(Some(file))
    }

    fn open_ignoring_case(&mut self, path: &str) -> Result<Option<File>, String> {
        let mut matches = Vec::new();
        self.note(Probe::Spellings, path);
        for spelling in self.snapshot.spellings(path) {
            self.note(Probe::File, &spelling);
            matches.extend(self.snapshot.text(&spelling)?.map(|_| spelling));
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
