//! What Vulkan cannot express or forbids, reported at the source line.
//!
//! Declarations, attributes and some operations are checked as they were written. The other rules bind only what is left
//! after optimisation, because DXC accepts such code when it is dead.

mod attributes;
mod declarations;
mod mesh;
mod optimized;
mod source;

use hlslc_interface::Stage;
use hlslc_ir::{Linkage, Module, Op};
use hlslc_source::{Diagnostics, Span};

use crate::{Options, TargetEnvironment};
pub use attributes::has_linear_quads;
pub use declarations::check_combined_samplers;
pub use optimized::check_optimized;
pub use source::is_ordered_view;

/// What an entry point's source does, dead code included. DXC derives execution modes from this.
#[derive(Clone, Copy, Debug, Default)]
pub struct SourceFacts {
    pub uses_quads: bool,
    pub uses_ordered_views: bool,
}

pub fn check_module(module: &Module, options: &Options, diagnostics: &mut Diagnostics) -> Vec<SourceFacts> {
    use Stage::*;
    if options.invert_y && !matches!(module.profile.stage, Vertex | Domain | Geometry | Mesh | Library) {
        diagnostics.error(Span::NONE, "-fvk-invert-y is for vertex, domain, geometry and mesh shaders, and libraries");
    }
    declarations::check_resources(module, options, diagnostics);
    declarations::check_inline_builtins(module, diagnostics);
    check_library(module, options, diagnostics);
    let check_entry = |entry| {
        attributes::check_attributes(module, entry, options, diagnostics);
        attributes::check_inline_modes(module, entry, options, diagnostics);
        source::check_operations(module, entry, options, diagnostics)
    };
    module.entry_points.iter().map(check_entry).collect()
}

fn check_library(module: &Module, options: &Options, diagnostics: &mut Diagnostics) {
    let mut names = rustc_hash::FxHashSet::default();
    for entry in module.entry_points.iter().filter(|entry| !names.insert((&entry.name, entry.stage as u32))) {
        let message = format!("there is already a {} shader called '{}'", entry.stage.name(), entry.name);
        diagnostics.error(entry.span, message);
    }
    if options.environment == TargetEnvironment::Universal1_5 {
        return;
    }
    let import = module.functions.iter().flat_map(|function| &function.insts).find_map(|inst| match inst.op {
        Op::Call(id) => Some((module.function(id), inst.span)).filter(|it| it.0.linkage == Linkage::Import),
        _ => None,
    });
    if let Some((function, span)) = import {
        let message = format!(
            "'{}' is never defined; a library that is to be linked needs -fspv-target-env=universal1.5",
            function.name
        );
        diagnostics.error(span, message);
    }
    let export = module.functions.iter().find(|function| matches!(function.linkage, Linkage::Export { .. }));
    if let Some(function) = export {
        let message = "Vulkan cannot link, so an exported function needs -fspv-target-env=universal1.5";
        diagnostics.error(function.span, message);
    } else if module.entry_points.is_empty() {
        diagnostics.error(Span::NONE, "Vulkan needs an entry point, and no function in the library has [shader]");
    }
}
