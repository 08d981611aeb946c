//! The DXIL back end.
//!
//! [`compile`] spells out what DXIL lacks (`expand`), optimises the module, rewrites it in DXIL's terms (`lower`),
//! optimises it again, gives the resources that are left their registers (`bindings`), checks the validator's rules
//! (`rules`), writes the bitcode (`write`) and puts the container together (`assemble`). Everything that the container
//! says about the code comes from the final code.

mod assemble;
mod bindings;
mod bounds;
mod convergence;
mod counters;
mod dependencies;
mod expand;
mod far_exits;
mod flags;
mod handles;
mod layout;
mod listing;
mod lower;
mod operation;
mod options;
mod patch_functions;
mod program;
mod registers;
mod rules;
mod signature;
mod stage;
mod target;
mod write;

use hlslc_interface::Stage;
use hlslc_ir::{Linkage, Module};
use hlslc_source::{Diagnostics, Span};

use layout::Layouts;
pub use listing::disassemble;
pub use options::{Denormals, MACHINE, Options};
use program::Program;
use signature::Signatures;

/// The first steps of [`compile`], which leave the module as the rest of the back end gets it.
pub fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) {
    if module.profile.stage != Stage::Library {
        // Outside a library, DXIL's functions can take neither vectors nor structs.
        let kept = module.functions.iter_mut().filter(|function| function.linkage == Linkage::NoInline);
        kept.for_each(|function| function.linkage = Linkage::Internal);
    }
    expand::run(module);
    hlslc_opt::optimize(module, &options.optimizer(), diagnostics);
}

/// Compiles a module to a signed container, or reports why it cannot be.
pub fn compile(mut module: Module, options: &Options, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let succeeded = |diagnostics: &Diagnostics| (!diagnostics.has_errors()).then_some(());
    let model = module.profile.model;
    if options.validator().0 < model.minor {
        diagnostics.error(Span::NONE, format!("Shader Model {model} needs validator version 1.{}", model.minor));
    }
    let signatures: Vec<_> =
        module.entry_points.iter().map(|entry| Signatures::new(&module, entry, options, diagnostics)).collect();
    succeeded(diagnostics)?;

    optimize(&mut module, options, diagnostics);
    succeeded(diagnostics)?;
    hlslc_opt::check_resources(&module, diagnostics);
    succeeded(diagnostics)?;
    if options.optimizer().full {
        hlslc_opt::rotate_loops(&mut module);
    }

    let mut layouts = Layouts::new(&module);
    let routes = signatures.iter().flat_map(|signatures| signatures.routes.iter().copied()).collect();
    lower::lower(&mut module, &routes, &mut layouts, diagnostics);
    succeeded(diagnostics)?;
    debug_assert_eq!(hlslc_ir::verify(&module), Ok(()));
    hlslc_opt::clean_up(&mut module, &options.optimizer());
    while bounds::drop_accesses_out_of_range(&mut module) {
        hlslc_opt::clean_up(&mut module, &options.optimizer());
    }
    if handles::resolve(&mut module, diagnostics) {
        hlslc_opt::clean_up(&mut module, &options.optimizer());
    }
    succeeded(diagnostics)?;

    far_exits::shorten_far_exits(&mut module);
    convergence::keep_code_in_loops(&mut module);
    debug_assert_eq!(hlslc_ir::verify(&module), Ok(()));
    patch_functions::share(&mut module);
    let program = Program::new(&module, options, signatures, &mut layouts, diagnostics);
    rules::check(&program, &mut layouts, diagnostics);
    succeeded(diagnostics)?;
    let written = write::write(&program, &mut layouts, diagnostics);
    let container = assemble::container(&program, &written, diagnostics);
    succeeded(diagnostics).map(|()| container.signed())
}
