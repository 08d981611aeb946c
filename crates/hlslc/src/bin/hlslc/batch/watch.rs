//! `--watch`: noticing that a file which a build read, or looked for, has changed.
//!
//! It asks after each file in turn, since notifications miss files in folders that do not exist yet, and on network shares.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use hlslc::{FileSystem, Includes};
use rustc_hash::FxHashMap;

const INTERVAL: Duration = Duration::from_millis(150);

type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &str) -> Stamp {
    fs::metadata(path).ok().filter(|file| file.is_file()).map(|file| (file.len(), file.modified().ok()))
}

fn names(folder: &str) -> Vec<String> {
    let mut names = FileSystem.list(folder);
    names.retain(|name| !name.starts_with(crate::write::TEMPORARY));
    names.sort();
    names
}

/// The file system, which notes how each file was just before it was read, so that an edit during a build is not lost.
#[derive(Default)]
pub struct Watched(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    files: FxHashMap<String, Stamp>,
    folders: FxHashMap<String, Vec<String>>,
}

impl Watched {
    pub fn add(&self, path: &str) {
        let files = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner).files;
        if !files.contains_key(path) {
            files.insert(path.to_owned(), stamp(path));
        }
    }

    pub fn wait_for_change(self) {
        let Seen { files, folders } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        while files.iter().all(|(path, old)| stamp(path) == *old)
            && folders.iter().all(|(path, old)| names(path) == *old)
        {
            thread::sleep(INTERVAL);
        }
        // An editor may save in several steps.
        thread::sleep(INTERVAL / 3);
    }
}

impl Includes for Watched {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.add(path);
        FileSystem.read(path)
    }

    fn list(&self, directory: &str) -> Vec<String> {
        let names = names(directory);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).folders.insert(directory.to_owned(), names.clone());
        names
    }
}
