//! From a resource value to its descriptor.

use hlslc_interface::{Dimension, ResourceKind};
use hlslc_ir::{GlobalId, Resource, ResourceType, Type, Value};
use hlslc_opt::Handle;
use spirv::{Capability, Decoration, Op as Code};

use super::binary::Id;
use super::body::Body;
use super::descriptor::is_coherent;
use super::memory::Place;
use super::variables::Variable;
use crate::Extension;
use crate::descriptors::resource_type;
use crate::raise::path_of;

/// One descriptor, perhaps of an array.
pub struct Binding<'a> {
    pub global: GlobalId,
    pub resource: &'a Resource,
    pub ty: ResourceType,
    pub variable: Variable,
    pub place: Place,
}

impl<'a> Body<'_, 'a> {
    pub(super) fn binding(&mut self, handle: Value) -> Option<Binding<'a>> {
        match self.handles.resolve(handle, self.out.span) {
            Ok(Handle::Bound { global, indices }) => {
                return self.bind(global, &indices, self.handles.is_non_uniform(handle));
            }
            Ok(_) => drop(self.out.error("in SPIR-V, a resource cannot be passed to or from an exported function")),
            Err(error) => self.out.diagnostics.push(error),
        }
        None
    }

    fn bind(&mut self, global: GlobalId, indices: &[Value], non_uniform: bool) -> Option<Binding<'a>> {
        let module = self.out.module;
        let (resource, ty) = (module.global(global).resource()?, resource_type(module, global)?);
        let variable = self.out.variable(global);
        let mut place = self.place_of_variable(variable, Type::VOID);
        place.is_coherent = is_coherent(ty, resource);
        place.is_non_uniform = non_uniform && indices.iter().any(|index| !index.is_constant());
        if let Some(index) = self.flat_index(module.global(global).ty, indices) {
            place.indices.push(index);
            if place.is_non_uniform {
                self.mark_non_uniform(index);
                non_uniform_capability(ty.kind).into_iter().for_each(|capability| self.out.require(capability));
            }
        }
        Some(Binding { global, resource, ty, variable, place })
    }

    /// The index into an array of any dimensions, which is declared with only one.
    fn flat_index(&mut self, mut ty: Type, indices: &[Value]) -> Option<Id> {
        let (&outermost, rest) = indices.split_first()?;
        let mut total = self.id(outermost);
        for &index in rest {
            ty = self.pool.types.part(ty, 0);
            let (length, index) = (self.out.u32(self.pool.types.part_count(ty)?), self.id(index));
            let scaled = self.emit(Code::IMul, Type::U32, &[total, length]);
            total = self.emit(Code::IAdd, Type::U32, &[scaled, index]);
        }
        Some(total)
    }

    pub(super) fn mark_non_uniform(&mut self, id: Id) {
        self.out.require_from(Extension::DescriptorIndexing, Capability::ShaderNonUniform);
        self.out.binary.decorate_once(id, Decoration::NonUniform);
    }

    /// An instruction on a descriptor, whose result is non-uniform if the descriptor is.
    pub(super) fn emit_derived(&mut self, code: Code, ty: Id, operands: &[u32], is_non_uniform: bool) -> Id {
        let id = self.emit_typed(code, ty, operands);
        if is_non_uniform {
            self.mark_non_uniform(id);
        }
        id
    }

    pub(super) fn load_descriptor(&mut self, handle: Value, binding: &Binding) -> Id {
        if let Some(&id) = self.loaded.get(&(handle, Value::NONE)) {
            return id;
        }
        let pointer = self.access_chain(&binding.place, binding.variable.element);
        let id = self.emit_derived(Code::Load, binding.variable.element, &[pointer], binding.place.is_non_uniform);
        self.loaded.insert((handle, Value::NONE), id);
        id
    }

    pub(super) fn descriptor(&mut self, handle: Value) -> Id {
        self.binding(handle).map_or(0, |binding| self.load_descriptor(handle, &binding))
    }

    pub(super) fn descriptor_pointer(&mut self, pointer: Value) -> Id {
        let (root, indices) = path_of(self.function, pointer);
        match self.pool.as_global(root).and_then(|global| self.bind(global, &indices, false)) {
            Some(binding) => self.access_chain(&binding.place, binding.variable.element),
            None => self.out.error("only a global resource can be passed by reference"),
        }
    }
}

/// As in DXC, there is none for buffers.
fn non_uniform_capability(kind: ResourceKind) -> Option<Capability> {
    use ResourceKind::*;
    Some(match kind {
        Image(Dimension::Buffer, _) if kind.is_writable() => Capability::StorageTexelBufferArrayNonUniformIndexing,
        Image(Dimension::Buffer, _) => Capability::UniformTexelBufferArrayNonUniformIndexing,
        Image(..) if kind.is_writable() => Capability::StorageImageArrayNonUniformIndexing,
        Image(..) | SampledImage(_) | Sampler | ComparisonSampler => Capability::SampledImageArrayNonUniformIndexing,
        SubpassInput { .. } => Capability::InputAttachmentArrayNonUniformIndexing,
        _ => return None,
    })
}
