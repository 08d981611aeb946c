//! Which paths are the same file, however they are spelled and whatever links they go through.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, Prefix};
use std::{fs, io};

use file_id::{FileId, get_file_id};
use hlslc::driver::IGNORES_CASE;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    Existing(FileId),
    /// A name in a folder that exists.
    New(FileId, OsString),
}

impl Identity {
    /// `None` for a stream, which any number of writers may share, and for a path that cannot be written.
    pub fn of(path: &str) -> Option<Identity> {
        let path = Path::new(path);
        let entry = Entry::at(path);
        match entry {
            Entry::Stream => return None,
            Entry::Vacant => {}
            Entry::FileOrLink => {
                if let Ok(id) = get_file_id(path) {
                    return Some(Identity::Existing(id));
                }
            }
        }
        // On Windows this drops the dots and spaces that end a name, as making the file would.
        let path = std::path::absolute(entry.through_links(path)).ok()?;
        let name = path.file_name()?;
        let name = if IGNORES_CASE { name.to_string_lossy().to_lowercase().into() } else { name.to_owned() };
        Some(Identity::New(get_file_id(folder_of(&path)).ok()?, name))
    }

    /// `None` unless the file exists.
    pub fn of_source(path: &str) -> Option<Identity> {
        get_file_id(path).ok().map(Identity::Existing)
    }
}

/// What is at a path. Most outputs are new or are plain files, and one question to the file system tells that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// A device, a pipe or one of the process's own open files, none of which can be replaced.
    Stream,
    FileOrLink,
    Vacant,
}

impl Entry {
    pub fn at(path: &Path) -> Entry {
        let is_own =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start));
        if is_own || (cfg!(windows) && is_windows_device(path)) {
            return Entry::Stream;
        }
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Entry::Vacant,
            Ok(entry) if entry.is_file() => Entry::FileOrLink,
            _ if fs::metadata(path).is_ok_and(|target| !target.is_file()) => Entry::Stream,
            _ => Entry::FileOrLink,
        }
    }

    /// Where the path leads, whether or not anything is there yet.
    pub fn through_links(self, path: &Path) -> PathBuf {
        let mut path = path.to_owned();
        for _ in 0..if self == Entry::Vacant { 0 } else { MAX_LINKS } {
            let Ok(target) = fs::read_link(&path) else { break };
            path = folder_of(&path).join(target);
        }
        path
    }
}

pub fn is_stream(path: &Path) -> bool {
    Entry::at(path) == Entry::Stream
}

/// Such as `NUL`, which is short for `\\.\NUL`, or `\\.\pipe\name`. `\\.\C:\name` is only a file.
fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
