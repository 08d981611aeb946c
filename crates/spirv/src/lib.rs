//! The SPIR-V back end.
//!
//! What the host sees (bindings, locations, counters, derivative modes) is settled first, on the module as lowering
//! made it, because DXC settles it before it removes anything. The optimiser runs next, then the rewrites in `raise`,
//! and `write` turns what is left into words.

mod bindings;
mod check;
mod debug;
mod descriptors;
mod extension;
mod image_format;
mod layout;
mod options;
mod raise;
mod varyings;
mod write;

use hlslc_interface::Target;
use hlslc_ir::Module;
use hlslc_source::{Diagnostics, SourceMap};

use debug::Frames;
use descriptors::Descriptors;
pub use extension::Extension;
pub use options::{
    BindingShift, BufferLayout, DebugInfo, Denormals, Options, RegisterBinding, Slot, TargetEnvironment,
};
use varyings::Varyings;

/// The words of a SPIR-V module, or `None` after an error.
pub fn compile(
    mut module: Module,
    options: &Options,
    map: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u32>> {
    let mut frames = Frames::default();
    let words = run_phases(&mut module, options, map, &mut frames, diagnostics);
    diagnostics.map_spans(|span| frames.untag(span).0);
    words
}

fn run_phases(
    module: &mut Module,
    options: &Options,
    map: &SourceMap,
    frames: &mut Frames,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u32>> {
    let passed = |diagnostics: &Diagnostics| (!diagnostics.has_errors()).then_some(());
    if options.describes_variables() {
        let Module { functions, pool, .. } = module;
        functions
            .iter_mut()
            .for_each(|function| debug::describe_variables(function, pool, options.disable_optimizations));
    }
    let source_facts = check::check_module(module, options, diagnostics);
    let mut varyings = Varyings::declare(module, options, diagnostics);
    let mut descriptors = Descriptors::collect(module);
    bindings::assign(module, &mut descriptors, options, diagnostics);
    check::check_combined_samplers(module, &descriptors, diagnostics);
    passed(diagnostics)?;

    let optimiser = hlslc_opt::Options {
        full: !options.disable_optimizations,
        ieee_strict: options.ieee_strict,
        ..hlslc_opt::Options::new(Target::Spirv)
    };
    raise::raw_buffers::expand_loads_and_stores(module);
    if options.describes_variables() {
        *frames = Frames::new(module);
    }
    hlslc_opt::optimize(module, &optimiser, diagnostics);
    passed(diagnostics)?;
    hlslc_opt::check_resources(module, diagnostics);
    check::check_optimised(module, options, diagnostics);
    passed(diagnostics)?;

    let changes = [
        raise::raw_buffers::expand_atomics(module, &mut descriptors),
        raise::counters::run(module, &descriptors, diagnostics),
        raise::intrinsics::run(module, options),
        raise::adapters::run(module, &mut varyings, diagnostics),
        raise::nv_mesh::run(module, &mut varyings, options, diagnostics),
        options.flatten_resource_arrays && raise::resource_arrays::flatten(module, &mut descriptors, diagnostics),
    ];
    passed(diagnostics)?;
    if changes.contains(&true) {
        hlslc_opt::clean_up(module, &optimiser);
    }
    let roles: Vec<_> =
        module.functions.iter_mut().map(|function| raise::exits::run(function, &mut module.pool)).collect();

    let input = write::Input {
        module,
        options,
        descriptors: &descriptors,
        varyings: &varyings,
        roles: &roles,
        source_facts: &source_facts,
        map,
        frames,
    };
    let words = write::write(&input, diagnostics);
    passed(diagnostics).map(|()| words)
}
