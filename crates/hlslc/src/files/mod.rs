//! Reading source files.

mod cache;
mod search;

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use hlslc_preprocess::limits;

pub(crate) use cache::KeptTexts;
pub use cache::Snapshot;
pub(crate) use search::Findings;
pub use search::{Probe, Search};

/// Whether this system's usual file systems take names that differ in letter case for the same.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Where a [`Compiler`](crate::Compiler) gets its files.
///
/// ```
/// use std::io;
///
/// struct Embedded;
///
/// impl hlslc::Includes for Embedded {
///     fn read(&self, path: &str) -> io::Result<Vec<u8>> {
///         match path {
///             "shaders/colors.h" => Ok(b"static const float4 red = {1, 0, 0, 1};".to_vec()),
///             _ => Err(io::ErrorKind::NotFound.into()),
///         }
///     }
/// }
///
/// let source = "#include \"colors.h\"\nfloat4 main() : SV_Target { return red; }";
/// let options = hlslc::Options::from_args(["-T", "ps_6_0"])?;
/// let output = hlslc::Compiler::with_includes(Embedded).compile("shaders/red.hlsl", source, &options)?;
/// assert_eq!(output.dependencies, ["shaders/red.hlsl", "shaders/colors.h"]);
/// # Ok::<(), hlslc::Error>(())
/// ```
pub trait Includes: Send + Sync {
    /// Returns a file's bytes. [`NotFound`](ErrorKind::NotFound) makes the search go on, and any other error ends it.
    ///
    /// Every compilation asks anew, at most once for a path.
    /// The path of an included file is a directory from the search joined to the name as written, with `/` for `\`.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names in a directory, which are used to find a file whose name was written in the wrong letter case.
    fn list(&self, directory: &str) -> Vec<String> {
        let _ = directory;
        Vec::new()
    }
}

/// The machine's own files, with relative paths starting at the working directory.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

/// Windows's error for a drive with no disk in it.
const NOT_READY: i32 = 21;

/// Windows has its own ways to say that no file is there, which would end the search for one.
fn as_on_unix(error: io::Error, path: &Path) -> io::Error {
    match error.kind() {
        ErrorKind::PermissionDenied if path.is_dir() => ErrorKind::IsADirectory.into(),
        _ if cfg!(windows) && error.raw_os_error() == Some(NOT_READY) => io::Error::new(ErrorKind::NotFound, error),
        _ => error,
    }
}

impl Includes for FileSystem {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = fs::File::open(path).map_err(|error| as_on_unix(error, Path::new(path)))?;
        let limit = limits::SOURCE_BYTES as u64;
        let size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if size <= limit {
            bytes.reserve(size as usize + 1);
            // A pipe or a device has no size to check beforehand.
            if file.take(limit).read_to_end(&mut bytes)? < limits::SOURCE_BYTES {
                return Ok(bytes);
            }
        }
        Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {} MiB", limit >> 20)))
    }

    fn list(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(directory).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}

/// UTF-8, UTF-16 or UTF-32, as text whose lines end in `\n`.
pub fn decode(bytes: &[u8]) -> Arc<str> {
    let text = crate::encoding::Encoding::of_source(bytes).decode(bytes);
    // The lexer ends lines at `\n` alone, but in C a lone `\r` ends one too.
    let bytes = text.as_bytes();
    if bytes.ends_with(b"\r")
        || bytes
            .iter()
            .zip(&bytes[bytes.len().min(1)..])
            .fold(false, |found, (&a, &b)| found | (a == b'\r') & (b != b'\n'))
    {
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into();
    }
    text.into()
}

#[cfg(all(test, windows))]
mod windows_tests {
    use super::*;

    #[test]
    fn an_empty_drive_has_no_files() {
        let error = as_on_unix(io::Error::from_raw_os_error(NOT_READY), Path::new("D:/a.h"));
        assert_eq!(error.kind(), ErrorKind::NotFound);
    }
}
