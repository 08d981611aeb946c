//! What compilations share of their files: one moment's view of them, and the texts that have not changed.

use std::io::ErrorKind;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::{Includes, decode};
use crate::reuse::Kept;

/// How much text a compiler keeps between compilations.
const KEPT_BYTES: usize = 32 << 20;

/// The last text seen at each path. It never stands in for reading the file, so it cannot be stale.
#[derive(Default)]
pub(crate) struct KeptTexts(Mutex<Texts>);

#[derive(Default)]
struct Texts {
    by_path: FxHashMap<String, Arc<str>>,
    /// Counts replaced texts too, until all are dropped.
    bytes: usize,
}

impl KeptTexts {
    fn text(&self, path: &str, bytes: &[u8]) -> Arc<str> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = lock().by_path.get(path).cloned();
        let text = match earlier {
            Some(earlier) if earlier.as_bytes() == bytes => return earlier,
            _ => decode(bytes),
        };
        if let Some(earlier) = earlier.filter(|earlier| *earlier == text) {
            return earlier;
        }
        let mut kept = lock();
        if kept.bytes > KEPT_BYTES {
            *kept = Texts::default();
        }
        kept.bytes += path.len() + text.len();
        kept.by_path.insert(path.to_owned(), text.clone());
        text
    }
}

/// A directory's names, under their lowercase forms.
type Listing = FxHashMap<String, Vec<String>>;

/// The files as one compilation, or one batch, sees them: each path and each directory is asked for once.
pub struct Snapshot<'a> {
    includes: &'a dyn Includes,
    pub(crate) kept: Option<&'a Kept>,
    files: RwLock<FxHashMap<String, Option<Arc<str>>>>,
    listings: Mutex<FxHashMap<String, Listing>>,
}

impl<'a> Snapshot<'a> {
    /// One that has read nothing yet.
    pub fn new(includes: &'a dyn Includes) -> Snapshot<'a> {
        Snapshot { includes, kept: None, files: RwLock::default(), listings: Mutex::default() }
    }

    /// Lets its compilations share work with the others that use `kept`.
    pub fn reusing(self, kept: &'a Kept) -> Snapshot<'a> {
        Snapshot { kept: Some(kept), ..self }
    }

    /// The files that have been read so far, in no order.
    pub fn paths_read(&self) -> Vec<String> {
        let files = self.files.read().unwrap_or_else(PoisonError::into_inner);
        files.iter().filter(|(_, text)| text.is_some()).map(|(path, _)| path.clone()).collect()
    }

    /// What a compilation sees at the path.
    pub fn text(&self, path: &str) -> Result<Option<Arc<str>>, String> {
        if let Some(known) = self.files.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return Ok(known.clone());
        }
        let text = match self.includes.read(path) {
            Ok(bytes) => Some(self.kept.map_or_else(|| decode(&bytes), |kept| kept.texts.text(path, &bytes))),
            Err(error) => match error.kind() {
                ErrorKind::NotFound
                | ErrorKind::NotADirectory
                | ErrorKind::IsADirectory
                | ErrorKind::InvalidFilename => None,
                _ => return Err(format!("cannot read '{path}': {error}")),
            },
        };
        Ok(self.files.write().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_insert(text).clone())
    }

    /// The paths that exist and differ from `path` only in letter case.
    pub fn spellings(&self, path: &str) -> Vec<String> {
        let mut found = vec![String::new()];
        for part in path.split_inclusive('/') {
            let name = part.trim_end_matches('/');
            let separator = &part[name.len()..];
            let extend = |directory: &String| {
                if matches!(name, "" | "." | "..") || name.ends_with(':') {
                    return vec![format!("{directory}{part}")];
                }
                self.names_like(directory, name).iter().map(|entry| format!("{directory}{entry}{separator}")).collect()
            };
            found = found.iter().flat_map(extend).collect();
        }
        found.sort();
        found
    }

    fn names_like(&self, directory: &str, name: &str) -> Vec<String> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(directory.to_owned()).or_insert_with(|| {
            let mut listing = Listing::default();
            for entry in self.includes.list(if directory.is_empty() { "." } else { directory }) {
                listing.entry(entry.to_lowercase()).or_default().push(entry);
            }
            listing
        });
        listing.get(&name.to_lowercase()).cloned().unwrap_or_default()
    }
}
