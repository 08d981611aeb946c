//! The SPIR-V back end.
//!
//! What the host sees (bindings, locations, counters, derivative modes) is settled first, on the module as lowering
//! made it, because DXC settles it before it removes anything. The optimiser runs next, then the rewrites in `raise`,
//! and `write` turns what is left into words.

mod bindings;
mod check;
mod descriptors;
mod extension;
mod image_format;
mod layout;
mod options;
mod placement;
mod raise;
mod varyings;
mod write;

use hlslc_ir::Module;
use hlslc_opt::Finish;
use hlslc_source::{Diagnostics, SourceMap};

use check::SourceFacts;
use descriptors::Descriptors;
pub use extension::Extension;
pub use options::{
    BindingShift, BufferLayout, DebugInfo, Denormals, MACHINE, Options, RegisterBinding, Slot, TargetEnvironment,
};
pub use placement::{offsets, slot};
use varyings::Varyings;

/// What the host sees of a module.
struct Interface {
    descriptors: Descriptors,
    varyings: Varyings,
    /// One for each entry point.
    source_facts: Vec<SourceFacts>,
}

/// The words of a SPIR-V module, or `None` after an error.
pub fn compile(
    mut module: Module,
    options: &Options,
    map: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u32>> {
    let words = declare_and_optimize(&mut module, options, diagnostics)
        .and_then(|(interface, finish)| raise_and_write(&mut module, interface, finish, options, map, diagnostics));
    diagnostics.map_spans(|span| module.frames.source_span(span));
    words
}

/// The first steps of [`compile`], which leave the module as the rest of the back end gets it.
pub fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) {
    declare_and_optimize(module, options, diagnostics);
    diagnostics.map_spans(|span| module.frames.source_span(span));
}

fn passed(diagnostics: &Diagnostics) -> Option<()> {
    (!diagnostics.has_errors()).then_some(())
}

fn declare_and_optimize(
    module: &mut Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<(Interface, Finish)> {
    if options.describes_variables() {
        for function in &mut module.functions {
            hlslc_opt::describe_variables(function, &mut module.pool, options.disable_optimizations);
        }
    }
    let source_facts = check::check_module(module, options, diagnostics);
    let varyings = Varyings::declare(module, options, diagnostics);
    let mut descriptors = Descriptors::collect(module);
    bindings::assign(module, &mut descriptors, options, diagnostics);
    check::check_combined_samplers(module, &descriptors, diagnostics);
    passed(diagnostics)?;

    raise::before_optimizing(module);
    if options.describes_variables() {
        hlslc_opt::describe_calls(module);
    }
    let finish = hlslc_opt::optimize(module, &options.optimizer(), diagnostics);
    passed(diagnostics).map(|()| (Interface { descriptors, varyings, source_facts }, finish))
}

fn raise_and_write(
    module: &mut Module,
    mut interface: Interface,
    finish: Finish,
    options: &Options,
    map: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u32>> {
    hlslc_opt::check_resources(module, diagnostics);
    check::check_optimized(module, options, diagnostics);
    passed(diagnostics)?;

    let changed = raise::after_optimizing(module, &mut interface, options, diagnostics);
    passed(diagnostics)?;
    if changed || finish == Finish::Rough {
        hlslc_opt::clean_up(module, &options.optimizer());
    }
    if options.optimizer().full {
        hlslc_opt::nest_conditions(module);
    }
    let roles: Vec<_> =
        module.functions.iter_mut().map(|function| raise::exits::run(function, &mut module.pool)).collect();

    let Interface { descriptors, varyings, source_facts } = &interface;
    let input = write::Input { module, options, descriptors, varyings, roles: &roles, source_facts, map };
    let words = write::write(&input, diagnostics);
    passed(diagnostics).map(|()| words)
}
