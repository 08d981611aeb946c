//! The DXIL back end.

mod options;

use hlslc_ir::Module;
use hlslc_source::{Diagnostics, Span};

pub use options::{Denormals, Options};

/// Compiles a module to a signed container, or reports why it cannot be.
pub fn compile(_module: Module, _options: &Options, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    diagnostics.error(Span::NONE, "DXIL output is not supported");
    None
}
