//! Work that one compilation leaves for the next. It saves time, and changes no byte of any output or message.

mod prefixes;
mod stream;

use std::sync::{Mutex, MutexGuard, PoisonError};

use hlslc_preprocess::Memory;
use hlslc_source::Interner;

use crate::files::KeptTexts;
pub(crate) use prefixes::{Compiled, Job, Prefixes};
pub(crate) use stream::tokens_from;

/// What all the workspaces of one [`Kept`] may take together, and each by itself.
const TOTAL_BYTES: usize = 256 << 20;
const WORKSPACE_BYTES: usize = 192 << 20;
/// Every compilation fills tables with a row for each name, whichever compilation brought it.
const MOST_NAMES: usize = 1 << 16;

/// What a compiler, a batch or a process keeps between compilations.
#[derive(Default)]
pub struct Kept {
    pub(crate) texts: KeptTexts,
    workspaces: Mutex<Pool>,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Workspace>,
    in_use: usize,
}

/// One compilation at a time works in it, so nothing in it needs a lock.
#[derive(Default)]
pub(crate) struct Workspace {
    /// Every token and tree in the rest is in these symbols.
    pub names: Interner,
    pub headers: Memory,
    pub prefixes: Prefixes,
}

impl Kept {
    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.workspaces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The one most recently given back, which has seen the most alike jobs.
    pub(crate) fn take_workspace(&self) -> Workspace {
        let mut pool = self.pool();
        pool.in_use += 1;
        pool.idle.pop().unwrap_or_default()
    }

    pub(crate) fn give_back(&self, mut workspace: Workspace) {
        let count = {
            let pool = self.pool();
            pool.in_use + pool.idle.len()
        };
        workspace.shrink_to(WORKSPACE_BYTES.min(TOTAL_BYTES / count));
        let mut pool = self.pool();
        pool.in_use -= 1;
        pool.idle.push(workspace);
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
        self.prefixes.shrink_to(bytes / 2);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Compiler, Includes, Options};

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
            (pool.idle[0].headers.bytes(), pool.idle[0].prefixes.checkpoint_uses(), phases.contains("reuse"))
        };
        let (first, second) = (compile(1, "1"), compile(2, "22"));
        assert!(second.0 > 2 * first.0, "the second job records the header");
        assert_eq!((first.1, second.1), (vec![], vec![2]));
        assert_eq!(compile(3, "333"), (second.0, vec![3], false));
        assert_eq!(compile(2, "4"), (second.0, vec![3], true));
    }

    fn compile_through(compiler: &Compiler, folder: &str, filler: usize) -> Vec<u64> {
        let body = "x += 1;".repeat(filler);
        let source =
            format!("#include \"{folder}/way.h\"\nfloat main(float x : X) : SV_Target {{ {body} return f1(x); }}");
        compiler.compile("a.hlsl", source, &Options::from_args(["-T", "ps_6_0", "-I", "library"]).unwrap()).unwrap();
        compiler.kept.pool().idle[0].prefixes.checkpoint_uses()
    }

    #[test]
    fn a_header_is_shared_whichever_file_includes_it() {
        let compiler = Compiler::with_includes(Library);
        let uses = [("a", 1), ("bb", 2), ("ccc", 3)].map(|(folder, filler)| compile_through(&compiler, folder, filler));
        assert_eq!(uses, [vec![], vec![2], vec![3]]);
    }

    #[test]
    fn a_checkpoint_outlives_the_streams_that_passed_it() {
        let compiler = Compiler::with_includes(Library);
        compile_through(&compiler, "a", 1);
        compile_through(&compiler, "bb", 20_000);
        // The second stream is over half of this, and the checkpoint is not.
        compiler.kept.pool().idle[0].prefixes.shrink_to(2 << 20);
        assert_eq!(compile_through(&compiler, "ccc", 3), [3]);
    }
}
