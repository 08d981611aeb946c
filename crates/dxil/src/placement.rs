//! Where each member of a buffer lies, for editors.

use hlslc_ir::Module;
use hlslc_source::Span;

use crate::layout::{Layouts, Rule};

/// For each buffer that holds the member declared at `span`, its name and the member's offset in its struct.
pub fn offsets(module: &Module, span: Span) -> Vec<(&str, u32)> {
    let (types, mut layouts) = (&module.pool.types, Layouts::new(module));
    let buffers = module.resources().filter_map(|(id, ..)| {
        let global = module.global(id);
        let buffer = types.as_resource(types.innermost(global.ty))?;
        let (owner, member) = types.find_member(buffer.element, span)?;

        Some((&*global.name, layouts.member_offset(types, Rule::of(buffer.kind), owner, member)))
    });
    buffers.collect()
}
