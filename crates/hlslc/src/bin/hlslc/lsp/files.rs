//! Files as the editor has them: what is open takes the place of what is on the disk.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hlslc::driver::{IGNORES_CASE, decode};
use hlslc::{FileSystem, Includes};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::Value;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');
/// Where a document is said to be that has never been saved.
const UNTITLED: &str = "/untitled";

/// Without `.` and `..`, and with a capital for its drive.
pub fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            Component::Prefix(prefix) if prefix.as_os_str().len() == 2 => {
                plain.push(prefix.as_os_str().to_ascii_uppercase())
            }
            _ => plain.push(component),
        }
    }
    plain
}

pub fn path_of(uri: &Value) -> Option<PathBuf> {
    let uri = percent_decode_str(uri.as_str()?).decode_utf8().ok()?;
    Some(plain(&match uri.strip_prefix("file://") {
        Some(path) if cfg!(windows) => path.strip_prefix('/').map_or_else(|| format!("//{path}"), str::to_owned).into(),
        Some(path) => PathBuf::from(path),
        None => Path::new(UNTITLED).join(uri.replace([':', '/', '\\'], "-")),
    }))
}

pub fn uri_of(path: &Path) -> String {
    let path =
        if cfg!(windows) { path.to_string_lossy().replace('\\', "/") } else { path.to_string_lossy().into_owned() };
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}

#[derive(Clone, Default)]
pub struct Files(FxHashMap<PathBuf, Arc<str>>);

impl Files {
    pub fn open(&mut self, path: &Path, text: Arc<str>) {
        self.0.insert(path.to_owned(), text);
    }

    pub fn close(&mut self, path: &Path) {
        self.0.remove(path);
    }

    /// The editor's spelling of a path, where letter case makes no difference.
    pub fn spelling(&self, path: PathBuf) -> PathBuf {
        let is_same = |open: &&PathBuf| open.as_os_str().eq_ignore_ascii_case(&path);
        IGNORES_CASE.then(|| self.0.keys().find(is_same).cloned()).flatten().unwrap_or(path)
    }

    /// Exactly as the editor has it.
    pub fn opened(&self, path: &Path) -> Option<&Arc<str>> {
        self.0.get(path)
    }

    /// As the compiler reads it, which has the same lines and columns.
    pub fn text(&self, path: &Path) -> Result<Arc<str>, String> {
        self.read(path)
            .map(|bytes| decode(&bytes))
            .map_err(|error| format!("cannot read '{}': {error}", path.display()))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).map_or_else(|| FileSystem.read(&path.to_string_lossy()), |text| Ok(text.as_bytes().to_vec()))
    }
}

/// The files as a job sees them from its working folder.
pub struct Within<'a> {
    pub files: &'a Files,
    pub folder: &'a Path,
}

impl Within<'_> {
    pub fn resolve(&self, path: &str) -> PathBuf {
        self.files.spelling(plain(&self.folder.join(path)))
    }
}

impl Includes for Within<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.read(&self.resolve(path))
    }

    fn list(&self, directory: &str) -> Vec<String> {
        FileSystem.list(&self.resolve(directory).to_string_lossy())
    }
}
