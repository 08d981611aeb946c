//! The SPIR-V back end.

mod extension;
mod options;

use hlslc_ir::Module;
use hlslc_source::{Diagnostics, Span};

pub use extension::Extension;
pub use options::{BindingShift, BufferLayout, Denormals, Options, RegisterBinding, Slot, TargetEnvironment};

/// The words of a SPIR-V module, or `None` after an error.
pub fn compile(module: Module, options: &Options, diagnostics: &mut Diagnostics) -> Option<Vec<u32>> {
    let _ = (module, options.permits(Extension::Demote), Extension::Demote.is_core(options.environment));
    diagnostics.error(Span::NONE, "SPIR-V output is not implemented");
    None
}
