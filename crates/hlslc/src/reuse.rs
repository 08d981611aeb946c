//! Work that one compilation leaves for the next. It saves time, and changes no byte of any output or message.

mod modules;
mod prefixes;
mod repeats;
mod stream;
mod tracks;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use hlslc_preprocess::Memory;
use hlslc_source::Interner;

use crate::files::KeptTexts;
use modules::Modules;
pub(crate) use modules::{Compiled, Fingerprint, Job};
use prefixes::Prefixes;
pub(crate) use repeats::Done;
use repeats::Repeats;
pub(crate) use stream::tokens_from;
use tracks::Tracks;

/// What all the workspaces of one [`Kept`] may take together, and each by itself.
const TOTAL_BYTES: usize = 256 << 20;
const WORKSPACE_BYTES: usize = 192 << 20;
/// What finished jobs may take, and as much again the outputs of modules. They hold no symbol, so all threads share them.
const OUTPUT_BYTES: usize = 24 << 20;
/// Every compilation fills tables with a row for each name, whichever compilation brought it.
const MOST_NAMES: usize = 1 << 16;

/// What a compiler, a batch or a process keeps between compilations.
#[derive(Default)]
pub struct Kept {
    pub(crate) texts: KeptTexts,
    repeats: Mutex<Repeats>,
    modules: Mutex<Modules>,
    workspaces: Mutex<Pool>,
}

#[derive(Default)]
struct Pool {
    /// Each with the thread that used it last.
    idle: Vec<(ThreadId, Workspace)>,
    in_use: usize,
}

/// One compilation at a time works in it, so nothing in it needs a lock.
#[derive(Default)]
pub(crate) struct Workspace {
    /// Every token and tree in the rest is in these symbols.
    pub names: Interner,
    pub headers: Memory,
    pub prefixes: Prefixes,
    pub tracks: Tracks,
}

impl Kept {
    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.workspaces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn repeats(&self) -> MutexGuard<'_, Repeats> {
        self.repeats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn modules(&self) -> MutexGuard<'_, Modules> {
        self.modules.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// This thread's own, or else the one most recently given back. Those have seen the most alike jobs.
    pub(crate) fn take_workspace(&self) -> Workspace {
        let (mut pool, thread) = (self.pool(), thread::current().id());
        pool.in_use += 1;
        let index = pool.idle.iter().rposition(|idle| idle.0 == thread).or(pool.idle.len().checked_sub(1));
        index.map(|index| pool.idle.remove(index).1).unwrap_or_default()
    }

    pub(crate) fn give_back(&self, mut workspace: Workspace) {
        let count = {
            let pool = self.pool();
            pool.in_use + pool.idle.len()
        };
        workspace.shrink_to(WORKSPACE_BYTES.min(TOTAL_BYTES / count));
        let mut pool = self.pool();
        pool.in_use -= 1;
        pool.idle.push((thread::current().id(), workspace));
    }
}

impl Workspace {
    fn shrink_to(&mut self, bytes: usize) {
        if self.names.count() > MOST_NAMES || self.names.bytes() > bytes / 8 {
            *self = Workspace::default();
        }
        if self.headers.bytes() > bytes / 3 {
            self.headers = Memory::default();
        }
        self.tracks.shrink_to(bytes / 3);
        if self.prefixes.bytes() > bytes / 6 {
            self.prefixes.keep_only(self.tracks.leaves());
            // Otherwise nearly every job would have to do that again.
            if self.prefixes.bytes() > bytes / 7 {
                (self.prefixes, self.tracks) = Default::default();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Compiler, Includes, Options};

    /// Most of those in `a.h`.
    const HEADER_TOKENS: usize = 2200;

    struct Library;

    impl Includes for Library {
        fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
            if let Some(padding) = path.strip_suffix("/way.h") {
                return Ok(format!("// {padding}\n#include <a.h>").into_bytes());
            }
            Ok(String::from_iter((0..200).map(|n| format!("float f{n}(float x) {{ return x * {n}; }}\n"))).into_bytes())
        }
    }

    #[test]
    fn later_jobs_add_only_what_is_their_own() {
        let compiler = Compiler::with_includes(Library);
        let compile = |number: usize, unread: &str| {
            let source = format!("#include \"a.h\"\nfloat main(float x : X) : SV_Target {{ return f{number}(x); }}");
            let options = Options::from_args(["-T", "ps_6_0", "--time-report"]).unwrap().define("UNREAD", unread);
            let phases = compiler.compile("a.hlsl", source, &options).unwrap().messages;
            let pool = compiler.kept.pool();
            let saved = pool.idle[0].1.tracks.tokens_saved();
            (
                pool.idle[0].1.headers.bytes(),
                saved.iter().map(|&saved| saved > HEADER_TOKENS).collect(),
                phases.contains("reuse"),
            )
        };
        let (first, second) = (compile(1, "1"), compile(2, "22"));
        assert!(second.0 > 2 * first.0, "the second job records the header");
        assert_eq!((first.1, second.1), (vec![false], vec![true]));
        let third = compile(3, "333");
        assert!(third.0 - second.0 < first.0 / 10, "the third job adds only its main file");
        assert_eq!((third.1, third.2), (vec![true], false));
        assert!(compile(2, "4").2, "the same tokens are the same job");
    }

    /// Whether the job did not have to check the header.
    fn shares_header(compiler: &Compiler, folder: &str, body: &str, flags: &str) -> bool {
        let source =
            format!("#include \"{folder}/way.h\"\nfloat main(float x : X) : SV_Target {{ {body} return f1(x); }}");
        let options = Options::from_args(format!("-I library {flags}").split(' ')).unwrap();
        compiler.compile("a.hlsl", source, &options).unwrap();
        compiler.kept.pool().idle[0].1.tracks.tokens_saved().last().is_some_and(|&saved| saved > HEADER_TOKENS)
    }

    #[test]
    fn a_header_is_shared_whichever_file_includes_it() {
        let compiler = Compiler::with_includes(Library);
        let jobs = [("a", ""), ("bb", "x++;"), ("ccc", "x--;")];
        assert_eq!(jobs.map(|(folder, body)| shares_header(&compiler, folder, body, "-T ps_6_0")), [false, true, true]);
    }

    #[test]
    fn a_header_is_shared_between_the_flags_that_it_does_not_depend_on() {
        let compiler = Compiler::with_includes(Library);
        let flags = ["-T ps_6_2", "-T ps_6_2 -spirv", "-T ps_6_7", "-T ps_6_2 -enable-16bit-types"];
        assert_eq!(flags.map(|flags| shares_header(&compiler, "a", "", flags)), [false, true, true, false]);
    }

    #[test]
    fn a_track_outlives_the_other_streams() {
        let compiler = Compiler::with_includes(Library);
        shares_header(&compiler, "a", "", "-T ps_6_0");
        shares_header(&compiler, "bb", "x++;", "-T ps_6_0");
        let mut pool = compiler.kept.pool();
        let workspace = &mut pool.idle[0].1;
        let before = workspace.prefixes.bytes();
        workspace.prefixes.keep_only(workspace.tracks.leaves());
        assert!(workspace.prefixes.bytes() < before);
        drop(pool);
        assert!(shares_header(&compiler, "ccc", "x--;", "-T ps_6_0"));
    }
}
