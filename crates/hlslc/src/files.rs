//! Reading source files: the trait, the file system, the cache, and names written for Windows.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use hlslc_preprocess::{File, Includer, Lexed, limits};
use rustc_hash::FxHashMap;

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

impl Includes for FileSystem {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = fs::File::open(path)?;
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

pub(crate) fn decode(bytes: &[u8]) -> Arc<str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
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

/// A file that compilations share.
struct Cached {
    text: Arc<str>,
    readers: AtomicUsize,
    lexed: OnceLock<Arc<Lexed>>,
}

/// Lexing all of a file, and keeping the tokens, pays only for one that many compilations read.
const READERS_BEFORE_LEXING: usize = 3;
const LONGEST_LEXED: usize = 4 << 20;

/// Each path that has been asked for, or its absence.
pub(crate) struct FileCache {
    includes: Box<dyn Includes>,
    files: RwLock<FxHashMap<String, Option<Arc<Cached>>>>,
}

impl FileCache {
    pub fn new(includes: Box<dyn Includes>) -> FileCache {
        FileCache { includes, files: RwLock::default() }
    }

    fn read(&self, path: &str) -> Result<Option<Arc<Cached>>, String> {
        if let Some(known) = self.files.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return Ok(known.clone());
        }
        let file = match self.includes.read(path) {
            Ok(bytes) => {
                Some(Arc::new(Cached { text: decode(&bytes), readers: AtomicUsize::new(0), lexed: OnceLock::new() }))
            }
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => None,
                _ => return Err(format!("cannot read '{path}': {error}")),
            },
        };
        self.files.write().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), file.clone());
        Ok(file)
    }

    /// The paths that exist and differ from `path` only in letter case.
    fn spellings(&self, path: &str) -> Vec<String> {
        let mut found = vec![String::new()];
        for part in path.split_inclusive('/') {
            let name = part.trim_end_matches('/');
            let (separator, lowercase) = (&part[name.len()..], name.to_lowercase());
            let extend = |directory: &String| {
                if matches!(name, "" | "." | "..") || name.ends_with(':') {
                    return vec![format!("{directory}{part}")];
                }
                let entries = self.includes.list(if directory.is_empty() { "." } else { directory });
                let matching = entries.iter().filter(|entry| entry.to_lowercase() == lowercase);
                matching.map(|entry| format!("{directory}{entry}{separator}")).collect()
            };
            found = found.iter().flat_map(extend).collect();
        }
        found.sort();
        found
    }
}

/// The files of one compilation.
pub(crate) struct Search<'a> {
    cache: &'a FileCache,
    working_directory: PathBuf,
    by_identity: FxHashMap<PathBuf, File>,
    pub dependencies: Vec<String>,
}

impl<'a> Search<'a> {
    pub fn new(cache: &'a FileCache) -> Search<'a> {
        let working_directory = std::env::current_dir().unwrap_or_default();
        Search { cache, working_directory, by_identity: FxHashMap::default(), dependencies: Vec::new() }
    }

    /// The same for `a/../b.h`, `./b.h` and the absolute path.
    fn identity(&self, path: &str) -> PathBuf {
        let whole = self.working_directory.join(path);
        let mut plain = PathBuf::with_capacity(whole.as_os_str().len());
        for component in whole.components() {
            if component != Component::ParentDir || !plain.pop() {
                plain.push(component);
            }
        }
        plain
    }

    /// Returns the file under the path by which it was first reached.
    pub fn record(&mut self, path: &str, text: Arc<str>, lexed: impl FnOnce() -> Option<Arc<Lexed>>) -> File {
        let identity = self.identity(path);
        // `..` after a symbolic link can make two files look like one.
        if let Some(known) =
            self.by_identity.get(&identity).filter(|known| Arc::ptr_eq(&known.text, &text) || known.text == text)
        {
            return known.clone();
        }
        let file = File { path: path.into(), text, lexed: lexed() };
        self.by_identity.insert(identity, file.clone());
        self.dependencies.push(path.to_owned());
        file
    }

    fn record_cached(&mut self, path: &str, file: &Cached) -> File {
        self.record(path, file.text.clone(), || {
            let is_popular = file.readers.fetch_add(1, Ordering::Relaxed) >= READERS_BEFORE_LEXING;
            (is_popular && file.text.len() <= LONGEST_LEXED)
                .then(|| file.lexed.get_or_init(|| Arc::new(Lexed::new(&file.text))).clone())
        })
    }

    pub fn open(&mut self, path: &str) -> Result<Option<File>, String> {
        Ok(self.cache.read(path)?.map(|file| self.record_cached(path, &file)))
    }

    fn find_ignoring_case(&mut self, path: &str) -> Result<Option<File>, String> {
        let mut matches = Vec::new();
        for spelling in self.cache.spellings(path) {
            matches.extend(self.cache.read(&spelling)?.map(|file| (spelling, file)));
        }
        if matches.len() > 1 {
            let names: Vec<_> = matches.iter().map(|(spelling, _)| format!("'{spelling}'")).collect();
            return Err(format!(
                "'{path}' does not exist, and in another letter case it could be {}",
                names.join(" or ")
            ));
        }
        Ok(matches.pop().map(|(spelling, file)| self.record_cached(&spelling, &file)))
    }
}

impl Includer for Search<'_> {
    fn find(&mut self, paths: &[String]) -> Result<Option<File>, String> {
        for path in paths {
            if let Some(file) = self.open(path)? {
                return Ok(Some(file));
            }
        }
        paths.iter().find_map(|path| self.find_ignoring_case(path).transpose()).transpose()
    }
}
