//! Writing files so that a failure leaves no partial one, and an earlier one whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// A complete file that waits beside its destination, and is removed if it never gets there.
struct Staged {
    temporary: Option<PathBuf>,
    destination: PathBuf,
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            let _ = fs::remove_file(temporary);
        }
    }
}

impl Staged {
    fn new(path: &Path, contents: &[u8]) -> io::Result<Staged> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let mut staged = Staged { temporary: None, destination: path.to_owned() };
        if let Ok(existing) = fs::metadata(path) {
            // A device or a pipe cannot be replaced, and a link must go on leading to the output.
            if !existing.is_file() {
                return fs::write(path, contents).map(|()| staged);
            } else if existing.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            } else if path.is_symlink() {
                staged.destination = fs::canonicalize(path)?;
            }
        }
        let name = format!(".hlslc-{}-{}.tmp", std::process::id(), SERIAL.fetch_add(1, Ordering::Relaxed));
        let temporary = staged.destination.with_file_name(name);
        let mut file = fs::File::create_new(&temporary)?;
        staged.temporary = Some(temporary);
        file.write_all(contents).map(|()| staged)
    }

    fn commit(mut self) -> io::Result<()> {
        if let Some(temporary) = &self.temporary {
            fs::rename(temporary, &self.destination)?;
            self.temporary = None;
        }
        Ok(())
    }
}

/// Replaces no file until all have been written in full.
pub fn write_all(files: &[(String, Vec<u8>)]) -> Result<(), String> {
    let describe = |path: &str, error: io::Error| format!("cannot write '{path}': {error}");
    let mut staged = Vec::new();
    for (path, contents) in files {
        staged.push((path, Staged::new(Path::new(path), contents).map_err(|error| describe(path, error))?));
    }
    staged.into_iter().try_for_each(|(path, file)| file.commit().map_err(|error| describe(path, error)))
}
