//! Where each resource is bound and each member of a buffer lies, for editors.

use hlslc_interface::ResourceKind;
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
        let rule = match buffer.kind {
            _ if resource.binding.push_constant || resource.binding.shader_record => options.layout.storage_rule(),
            ResourceKind::ConstantBuffer => options.layout.constant_rule(),
            ResourceKind::TextureBuffer => options.layout.texture_buffer_rule(),
            _ => options.layout.storage_rule(),
        };
        let layout = layouts.of(owner, None, rule, &mut Diagnostics::default());
        let Shape::Struct(fields) = layouts.shape(layout.shape) else { return None };
        Some((&*module.global(id).name, fields.get(member as usize)?.offset))
    });
    buffers.collect()
}
