//! Writing files so that a failure or an interrupt leaves no partial one, and an earlier one whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};

use tempfile::TempPath;

use crate::identity::{Entry, folder_of};

/// How the name of a temporary file starts.
pub const TEMPORARY: &str = ".hlslc-";

/// What shells give for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Every temporary file is here, where an interrupt can find it. Dropping one removes it.
fn temporaries() -> MutexGuard<'static, BTreeMap<u64, TempPath>> {
    static TEMPORARIES: Mutex<BTreeMap<u64, TempPath>> = Mutex::new(BTreeMap::new());
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Held to read while a temporary file exists but is not among the [`temporaries`], so that an interrupt waits for it.
static IN_TRANSIT: RwLock<()> = RwLock::new(());

fn clean_up_on_interrupt() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // This fails if the process was told to ignore a signal, as under `nohup`, and then it goes on ignoring it.
        let _ = ctrlc::try_set_handler(|| {
            // The lock is held to the end, so that no other thread makes another.
            let _no_more = IN_TRANSIT.write();
            temporaries().clear();
            std::process::exit(INTERRUPTED);
        });
    });
}

fn describe(path: &str, error: io::Error) -> String {
    format!("cannot write '{path}': {error}")
}

/// A complete file that waits beside its destination, and is removed if it never gets there.
pub struct Staged {
    /// As the user named it.
    pub path: String,
    destination: PathBuf,
    key: u64,
}

impl Drop for Staged {
    fn drop(&mut self) {
        temporaries().remove(&self.key);
    }
}

impl Staged {
    fn new(path: &str, entry: Entry, contents: &[u8]) -> io::Result<Staged> {
        static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
        let key = NEXT_KEY.fetch_add(1, Ordering::Relaxed);
        let staged = Staged { path: path.to_owned(), destination: entry.through_links(Path::new(path)), key };
        let existing = (entry != Entry::Vacant).then(|| fs::metadata(&staged.destination).ok()).flatten();
        let permissions = existing.map(|existing| existing.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        clean_up_on_interrupt();
        let mut file = {
            let _in_transit = IN_TRANSIT.read();
            // An output has the permissions of any new file, not the private ones of a temporary file.
            let made = tempfile::Builder::new()
                .prefix(TEMPORARY)
                .suffix(".tmp")
                .make_in(folder_of(&staged.destination), |path| File::create_new(path));
            let (file, temporary) = made?.into_parts();
            temporaries().insert(key, temporary);
            file
        };
        if let Some(permissions) = permissions {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(permissions);
        }
        file.write_all(contents).map(|()| staged)
    }

    pub fn commit(self) -> Result<(), String> {
        let _in_transit = IN_TRANSIT.read();
        let temporary = temporaries().remove(&self.key);
        let replaced = temporary.map_or(Ok(()), |temporary| replace(&self.destination, temporary));
        replaced.map_err(|error| describe(&self.path, error))
    }
}

fn replace(destination: &Path, mut temporary: TempPath) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    // `TempPath::persist` fails on Windows for a path of over 260 characters, which the standard library handles.
    match fs::rename(&temporary, destination) {
        // Windows does not replace a file that a running game has open, but may let it be written, as dxc does.
        Err(error) if cfg!(windows) && is_in_use(&error) => fs::write(destination, fs::read(&temporary)?),
        renamed => renamed.map(|()| temporary.disable_cleanup(true)),
    }
}

/// Writes every file in full, and replaces none yet. Streams cannot wait, so they come first.
pub fn stage<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Vec<Staged>, String> {
    let files = files.into_iter().map(|(path, contents)| (path, Entry::at(Path::new(path)), contents));
    let (streams, files): (Vec<_>, Vec<_>) = files.partition(|file| file.1 == Entry::Stream);
    for (path, _, contents) in streams {
        // `/dev/stdout` may be a file that the shell appends to. On Windows, a right to append is none to write a pipe.
        let stream = File::options().write(true).append(!cfg!(windows)).open(path);
        stream.and_then(|mut stream| stream.write_all(contents)).map_err(|error| describe(path, error))?;
    }
    files
        .into_iter()
        .map(|(path, entry, contents)| Staged::new(path, entry, contents).map_err(|error| describe(path, error)))
        .collect()
}
