//! The descriptors that the source implies but doesn't declare: heaps and counters.

use hlslc_interface::{Binding, HeapView, ResourceKind, Writability};
use hlslc_ir::{
    Function, FunctionId, Global, GlobalId, GlobalKind, Member, Module, Op, Pool, Resource, ResourceType, Space,
    Struct, Type, TypeKind, Value, expand,
};
use hlslc_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heap {
    Resources,
    Samplers,
    Counters,
}

/// Everything that takes a binding.
#[derive(Default)]
pub struct Descriptors {
    /// In the order in which bindings are given out.
    pub order: Vec<GlobalId>,
    pub heaps: FxHashMap<GlobalId, Heap>,
    /// From a buffer to its counter.
    pub counters: FxHashMap<GlobalId, GlobalId>,
    /// From a counter to its buffer.
    pub owners: FxHashMap<GlobalId, GlobalId>,
    pub slots: FxHashMap<GlobalId, Slot>,
    /// Arrays whose elements became descriptors of their own.
    pub flattened: FxHashSet<GlobalId>,
    /// Buffers that the module reaches through two variables.
    pub aliased: FxHashSet<GlobalId>,
}

/// The type of one element of a resource global.
pub fn resource_type(module: &Module, id: GlobalId) -> Option<ResourceType> {
    module.pool.types.as_resource(module.pool.types.innermost(module.global(id).ty))
}

impl Descriptors {
    /// Needs the module as lowering made it, because DXC decides all this before it removes anything.
    pub fn collect(module: &mut Module) -> Descriptors {
        let mut descriptors = Descriptors::default();
        descriptors.declare_heaps(module);
        for id in (0..module.globals.len() as u32).map(GlobalId) {
            if takes_binding(module, id) {
                descriptors.order.push(id);
            }
            let kind = resource_type(module, id).map(|resource| resource.kind);
            if matches!(kind, Some(ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer)) {
                descriptors.declare_counter(module, id);
            }
        }
        let mut counted = Vec::new();
        for id in breadth_first(module) {
            find_counted_buffers(module.function(id), &module.pool, &mut counted);
        }
        for buffer in counted {
            descriptors.declare_counter(module, buffer);
        }
        descriptors
    }

    /// A heap is one unbounded array for each type taken from it, all at the same binding.
    fn declare_heaps(&mut self, module: &mut Module) {
        let mut arrays: FxHashMap<(Type, HeapView), Value> = FxHashMap::default();
        let handles = module.functions.iter().flat_map(|function| &function.insts).filter_map(|inst| match inst.op {
            Op::HeapHandle(view) => Some((inst.ty, view, inst.span)),
            _ => None,
        });
        for (ty, view, span) in handles.collect::<Vec<_>>() {
            arrays.entry((ty, view)).or_insert_with(|| {
                let kind = module.pool.types.as_resource(ty).map(|resource| resource.kind);
                let is_sampler = matches!(kind, Some(ResourceKind::Sampler | ResourceKind::ComparisonSampler));
                let (name, heap) = if is_sampler != view.is_in_other_heap {
                    ("SamplerDescriptorHeap", Heap::Samplers)
                } else {
                    ("ResourceDescriptorHeap", Heap::Resources)
                };
                let array = module.pool.types.intern(TypeKind::UnboundedArray(ty));
                let binding = Binding { coherence: view.coherence, ..Binding::default() };
                let mut global = resource_global(name.into(), array, binding, span);
                if let GlobalKind::Resource(resource) = &mut global.kind {
                    (resource.matrix, resource.normalization) = (view.matrix, view.normalization);
                }
                let id = module.add_global(global);
                self.heaps.insert(id, heap);
                module.address_of(id)
            });
        }
        if arrays.is_empty() {
            return;
        }
        let is_heap_handle = |op| matches!(op, Op::HeapHandle(_));
        expand(module, is_heap_handle, |builder, inst, args| {
            let Op::HeapHandle(view) = inst.op else { return None };
            let element = builder.access(arrays[&(inst.ty, view)], args[0]);
            Some(builder.load(element))
        });
    }

    fn declare_counter(&mut self, module: &mut Module, buffer: GlobalId) {
        if self.counters.contains_key(&buffer) {
            return;
        }
        let known = self.owners.keys().next().and_then(|&counter| resource_type(module, counter));
        let block = known.unwrap_or_else(|| {
            let members = vec![Member::new("counter", Type::I32)];
            let definition = Struct { name: "ACSBuffer.counter".into(), members, ..Struct::default() };
            ResourceType { kind: ResourceKind::TextureBuffer, element: module.pool.types.add_struct(definition) }
        });
        let block = module.pool.types.intern(TypeKind::Resource(block));
        let Global { name, ty, span, .. } = module.global(buffer);
        let (name, ty, span) = (format!("counter.var.{name}"), *ty, *span);
        let ty = with_element(&mut module.pool, ty, block);
        let counter = module.add_global(resource_global(name, ty, Binding::default(), span));
        self.order.push(counter);
        self.counters.insert(buffer, counter);
        self.owners.insert(counter, buffer);
        if self.heaps.contains_key(&buffer) {
            self.heaps.insert(counter, Heap::Counters);
        }
    }
}

fn resource_global(name: String, ty: Type, binding: Binding, span: Span) -> Global {
    let kind = GlobalKind::Resource(Box::new(Resource { binding, ..Resource::default() }));
    Global { name: name.into(), space: Space::Resource, ty, kind, span }
}

/// The same array dimensions around another element.
pub fn with_element(pool: &mut Pool, ty: Type, element: Type) -> Type {
    let kind = match pool.types.kind(ty) {
        TypeKind::Array(inner, length) => TypeKind::Array(with_element(pool, inner, element), length),
        TypeKind::UnboundedArray(inner) => TypeKind::UnboundedArray(with_element(pool, inner, element)),
        _ => return element,
    };
    pool.types.intern(kind)
}

fn takes_binding(module: &Module, id: GlobalId) -> bool {
    if let Global { kind: GlobalKind::Spirv { attributes, .. }, space: Space::Spirv(class), .. } = module.global(id) {
        use spirv::StorageClass::{StorageBuffer, Uniform, UniformConstant};
        return [UniformConstant, Uniform, StorageBuffer].map(|known| known as u32).contains(class)
            && attributes.decorations.iter().all(|written| written.decoration != spirv::Decoration::Binding as u32);
    }
    let (Some(resource), Some(ty)) = (module.global(id).resource(), resource_type(module, id)) else { return false };
    let is_empty_block = resource.is_block && module.pool.types.part_count(ty.element) == Some(0);
    let is_foreign_subpass_input = matches!(ty.kind, ResourceKind::SubpassInput { .. })
        && module.entry_points.iter().all(|entry| entry.stage != hlslc_interface::Stage::Pixel);
    !(resource.binding.push_constant || resource.binding.shader_record || is_empty_block || is_foreign_subpass_input)
}

/// The functions in use, in the order in which DXC translates them.
fn breadth_first(module: &Module) -> Vec<FunctionId> {
    let mut order: Vec<FunctionId> = module.roots().collect();
    let mut seen: FxHashSet<FunctionId> = order.iter().copied().collect();
    let mut next = 0;
    while let Some(&id) = order.get(next) {
        for inst in &module.function(id).insts {
            if let Op::Call(callee) = inst.op
                && seen.insert(callee)
            {
                order.push(callee);
            }
        }
        next += 1;
    }
    order
}

/// A writable structured buffer gets a counter once it is counted on or handed to a variable or a function.
fn find_counted_buffers(function: &Function, pool: &Pool, counted: &mut Vec<GlobalId>) {
    let counted_buffer = |value: Value| {
        let (Op::Load, &[pointer]) = function.definition(value)? else { return None };
        let global = pool.as_global(function.pointer_root(pointer))?;
        let (Space::Resource, loaded) = pool.types.as_pointer(function.type_of(pool, pointer))? else { return None };
        match pool.types.as_resource(pool.types.innermost(loaded))?.kind {
            ResourceKind::StructuredBuffer(Writability::ReadWrite | Writability::RasterizerOrdered) => Some(global),
            _ => None,
        }
    };
    for value in function.values() {
        use Op::*;
        if matches!(
            function.inst(value).op,
            UpdateCounter(_) | Store | Call(_) | Return | Exit | Select | Construct | Insert(_) | Extract(_)
        ) {
            counted.extend(function.args(value).iter().filter_map(|&arg| counted_buffer(arg)));
        }
    }
}
