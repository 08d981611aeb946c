//! Work that one compilation leaves for the next. It saves time, and changes no byte of any output or message.

mod prefixes;

use std::sync::{Mutex, MutexGuard, PoisonError};

use hlslc_preprocess::Memory;
use hlslc_source::Interner;

use crate::files::KeptTexts;
pub(crate) use prefixes::{Compiled, Job, Prefixes};

/// What all the workspaces of one [`Kept`] may take together, and each by itself.
const TOTAL_BYTES: usize = 256 << 20;
const WORKSPACE_BYTES: usize = 96 << 20;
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
        fn read(&self, _: &str) -> std::io::Result<Vec<u8>> {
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
}
