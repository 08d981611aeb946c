//! Translation of checked HLSL to the IR.
//!
//! Only what an entry point or an export can reach is lowered. The output is naive, and leans on the optimiser: a
//! variable that is ever written lives in memory, and aggregates are copied whole.

mod builtin;
mod call;
mod cast;
mod cast_place;
mod coherence;
mod debug;
mod emit;
mod entry;
mod expression;
mod instance;
mod library;
mod lowerer;
mod mangle;
mod options;
mod place;
mod scattered;
mod setup;
mod statement;
mod statics;
mod types;
mod uniforms;

pub use options::{DebugVariables, Options};

use hlslc_ir::{Module, Pool};
use hlslc_sema::Roots;
use hlslc_sema::tree::Program;
use hlslc_source::{Diagnostics, Interner};

use lowerer::Lowerer;

/// `None` if it reported an error.
pub fn lower(
    program: &Program,
    roots: &Roots,
    interner: &Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let mut pool = Pool::default();
    let mut lowerer = Lowerer::new(program, interner, options, &mut pool, diagnostics);
    lowerer.declare_uniforms();
    match roots {
        Roots::Shader(entry) => lowerer.entry_point(*entry, &options.entry),
        Roots::Library(entries) => lowerer.library(entries),
    }
    lowerer.finish_statics();
    lowerer.check_recursion();
    lowerer.finish_records();
    let module = lowerer.module;
    (!diagnostics.has_errors()).then_some(Module { pool, ..module })
}
