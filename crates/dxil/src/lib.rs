//! The DXIL back end.
//!
//! [`compile`] spells out what DXIL lacks (`expand`), optimises the module, rewrites it in DXIL's terms (`lower`),
//! optimises it again, gives the resources that are left their registers (`bindings`), checks the validator's rules
//! (`rules`), writes the bitcode (`write`) and puts the container together (`assemble`). Everything that the container
//! says about the code comes from the final code.

mod assemble;
mod bias;
mod bindings;
mod bounds;
mod convergence;
mod counters;
mod debug;
mod dependencies;
mod expand;
mod fallthrough;
mod far_exits;
mod flags;
mod handles;
mod layout;
mod link;
mod listing;
mod lower;
mod node;
mod operation;
mod options;
mod patch_functions;
mod placement;
mod program;
mod registers;
mod rules;
mod signature;
mod stage;
mod target;
mod vectors;
mod write;

use hlslc_interface::{ShaderModel, Stage};
use hlslc_ir::{Linkage, Module};
use hlslc_source::{Diagnostics, SourceMap, Span};

use layout::Layouts;
pub use link::{Goal, Library, assemble, link};
pub use listing::disassemble;
pub use options::{Denormals, MACHINE, Options};
pub use placement::offsets;
use program::Program;
use signature::Signatures;
pub use write::DebugModule;

pub struct Compiled {
    /// With no debug parts.
    pub container: Vec<u8>,
    /// Present if [`Options::debug_info`] asks for it.
    pub debug: Option<DebugModule>,
}

/// The first steps of [`compile`], which leave the module as the rest of the back end gets it.
pub fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) {
    if module.profile.stage != Stage::Library {
        // Outside a library, DXIL's functions can take neither vectors nor structs.
        let kept = module.functions.iter_mut().filter(|function| function.linkage == Linkage::NoInline);
        kept.for_each(|function| function.linkage = Linkage::Internal);
    }
    expand::run(module);
    // Lowering is always followed by a clean-up.
    hlslc_opt::optimize(module, &options.optimizer(), diagnostics);
}

/// Compiles a module, or reports why it cannot be. It must have records if [`Options::needs_records`].
pub fn compile(
    mut module: Module,
    options: &Options,
    map: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Compiled> {
    let outline = options.needs_records().then(|| debug::prepare(&mut module, options, map));
    let signatures =
        module.entry_points.iter().map(|entry| Signatures::new(&module, entry, options, diagnostics)).collect();
    let compiled = run_phases(&mut module, options, outline.as_ref(), signatures, diagnostics);
    diagnostics.map_spans(|span| module.frames.source_span(span));
    compiled
}

fn run_phases(
    module: &mut Module,
    options: &Options,
    outline: Option<&debug::Outline>,
    signatures: Vec<Signatures>,
    diagnostics: &mut Diagnostics,
) -> Option<Compiled> {
    let succeeded = |diagnostics: &Diagnostics| (!diagnostics.has_errors()).then_some(());
    let model = module.profile.model;
    if options.validator().0 < model.minor && model != ShaderModel::OFFLINE {
        diagnostics.error(Span::NONE, format!("Shader Model {model} needs validator version 1.{}", model.minor));
    }
    succeeded(diagnostics)?;

    optimize(module, options, diagnostics);
    succeeded(diagnostics)?;
    hlslc_opt::check_resources(module, diagnostics);
    succeeded(diagnostics)?;
    if options.optimizer().full {
        hlslc_opt::rotate_loops(module);
        hlslc_opt::nest_implied_branches(module);
    }

    let mut layouts = Layouts::new(module);
    let routes = signatures.iter().flat_map(|signatures| signatures.routes.iter().copied()).collect();
    lower::lower(module, &routes, &mut layouts, diagnostics);
    succeeded(diagnostics)?;
    fallthrough::join_cases(module);
    debug_assert_eq!(hlslc_ir::verify(module), Ok(()));
    hlslc_opt::clean_up(module, &options.optimizer());
    while bounds::drop_accesses_out_of_range(module) {
        hlslc_opt::clean_up(module, &options.optimizer());
    }
    if handles::resolve(module, diagnostics) {
        hlslc_opt::clean_up(module, &options.optimizer());
    }
    succeeded(diagnostics)?;

    if options.is_linking {
        handles::take_declared_types(module, diagnostics);
        succeeded(diagnostics)?;
    }
    bias::clamp_constants(module);
    if options.optimizer().full {
        hlslc_opt::nest_conditions(module);
    }
    far_exits::shorten_far_exits(module);
    convergence::keep_code_in_loops(module);
    debug_assert_eq!(hlslc_ir::verify(module), Ok(()));
    if model.minor >= 9 {
        vectors::join_lanes(module);
    }
    if options.optimizer().full {
        hlslc_opt::regroup(module);
    }
    patch_functions::share(module);
    let program = Program::new(module, options, outline, signatures, &mut layouts, diagnostics);
    rules::check(&program, &mut layouts, diagnostics);
    succeeded(diagnostics)?;
    let written = write::write(&program, &mut layouts, diagnostics);
    let container = assemble::container(&program, &written, diagnostics);
    succeeded(diagnostics)?;
    // Direct3D must not load a library that is only for a linker.
    let container = if model == ShaderModel::OFFLINE || options.leaves_unsigned {
        container.unsigned()
    } else {
        container.signed()
    };
    Some(Compiled { container, debug: written.debug })
}
