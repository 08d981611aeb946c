//! The device's own descriptor heaps, which `-fspv-use-descriptor-heap` asks for: one untyped variable each, and no binding.

use spirv::{BuiltIn, Capability, Decoration, Op as Code, StorageClass};

use super::Writer;
use super::binary::Id;
use super::variables::{Declaration, Variable};
use crate::descriptors::Heap;
use crate::extension::Extension;
use crate::layout::ShapeId;

const CLASS: u32 = StorageClass::UniformConstant as u32;

impl Writer<'_> {
    pub(super) fn untyped_pointer(&mut self, class: u32) -> Id {
        self.binary.declare_type(Code::TypeUntypedPointerKHR, &[class])
    }

    /// The heap, seen as holding descriptors of the type `element`.
    pub(super) fn device_heap(&mut self, heap: Heap, element: Id) -> Variable {
        let (name, builtin) = match heap {
            Heap::Samplers => ("sampler_heap", BuiltIn::SamplerHeapEXT as u32),
            Heap::Resources | Heap::Counters => ("resource_heap", BuiltIn::ResourceHeapEXT as u32),
        };
        let known = self.variables.declarations.iter().position(|it| it.builtin.is_some_and(|it| it.0 == builtin));
        let number = known.unwrap_or_else(|| {
            if self.version() < 4 {
                self.error("-fspv-use-descriptor-heap needs -fspv-target-env=vulkan1.1spirv1.4 or later");
            }
            self.require_from(Extension::DescriptorHeap, Capability::DescriptorHeapEXT);
            self.require_extension(Extension::UntypedPointers);
            let (pointer_type, id) = (self.untyped_pointer(CLASS), self.binary.new_id());
            self.binary.name(id, name);
            self.binary.decorate(id, Decoration::BuiltIn, &[builtin]);
            self.variables.heaps.push(id);
            let builtin = Some((builtin, self.span));
            self.variables.declarations.push(Declaration {
                order: None,
                id,
                class: CLASS,
                builtin,
                pointer_type,
                initializer: None,
            });
            self.variables.declarations.len() - 1
        });
        let id = self.variables.declarations[number].id;
        Variable { id, class: CLASS, element, shape: ShapeId::LOGICAL, is_volatile: false, number }
    }

    /// An array whose stride is the size that the device gives to such a descriptor.
    pub(super) fn heap_array(&mut self, element: Id) -> Id {
        let word = self.type_id(hlslc_ir::Type::U32);
        let size = self.binary.declare_constant(Code::ConstantSizeOfEXT, word, &[element]);
        let (array, is_new) = self.binary.find([Decoration::ArrayStrideIdEXT as u32, element][..].into());
        if is_new {
            self.binary.declarations.push(Code::TypeRuntimeArray, &[array, element], &[]);
            self.binary.decorations.push(Code::DecorateId, &[array, Decoration::ArrayStrideIdEXT as u32, size], &[]);
        }
        array
    }
}
