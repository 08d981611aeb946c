//! Where each resource is bound and each member of a buffer lies, for editors.

use hlslc_ir::Module;
use hlslc_source::{Diagnostics, Span};

use crate::descriptors::{Descriptors, resource_type};
use crate::layout::{Layouts, Shape};
use crate::{Options, Slot, bindings};

/// Of the resource with this name.
pub fn slot(module: &mut Module, options: &Options, name: &str) -> Option<Slot> {
    let mut descriptors = Descriptors::collect(module);
    bindings::assign(module, &mut descriptors, options, &mut Diagnostics::default());
    let (id, ..) = module.resources().find(|(id, ..)| module.global(*id).name == name)?;
    descriptors.slots.get(&id).copied()
}

/// For each buffer that holds the member declared at `span`, its name and the member's offset in its struct.
pub fn offsets<'a>(module: &'a Module, options: &Options, span: Span) -> Vec<(&'a str, u32)> {
    let (types, mut layouts) = (&module.pool.types, Layouts::new(&module.pool));
    let buffers = module.resources().filter_map(|(id, _, resource)| {
        let buffer = resource_type(module, id)?;
        let (owner, member) = types.find_member(buffer.element, span)?;
        let rule = options.layout.buffer_rule(buffer.kind, &resource.binding);
        let layout = layouts.of(owner, None, rule, &mut Diagnostics::default());
        let Shape::Struct(fields) = layouts.shape(layout.shape) else { return None };
        Some((&*module.global(id).name, fields.get(member as usize)?.offset))
    });
    buffers.collect()
}
