//! Gives each descriptor its set and binding: explicit ones first, then registers, then the lowest free number.

use std::collections::BTreeMap;

use hlslc_interface::{Binding, RegisterClass};
use hlslc_ir::{GlobalId, Module, Resource, Type, TypeKind, Types};
use hlslc_source::{Diagnostics, Span};
use rustc_hash::FxHashMap;

use crate::descriptors::{Descriptors, Heap, resource_type};
use crate::{Options, Slot};

/// The bindings in use, as disjoint ranges keyed by their set and start.
#[derive(Default)]
struct Taken(BTreeMap<(u32, u32), u32>);

impl Taken {
    fn take(&mut self, Slot { set, binding }: Slot, count: u32) {
        let (mut start, mut end) = (binding, binding.saturating_add(count));
        while let Some((&(_, other_start), &other_end)) = self.0.range((set, 0)..=(set, end)).next_back()
            && other_end >= start
        {
            self.0.remove(&(set, other_start));
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.0.insert((set, start), end);
    }

    /// Takes the first `count` free bindings in a row, at or after `lowest`.
    fn take_free(&mut self, set: u32, lowest: u32, count: u32) -> Slot {
        let mut binding = lowest;
        for (&(_, start), &end) in self.0.range((set, 0)..=(set, u32::MAX)) {
            if binding.saturating_add(count) <= start {
                break;
            }
            binding = binding.max(end);
        }
        let slot = Slot { set, binding };
        self.take(slot, count);
        slot
    }
}

/// One declaration's descriptors, which get consecutive bindings. Only a struct of resources has several.
struct Request<'a> {
    /// Each with the number of bindings that it takes.
    members: Vec<(GlobalId, u32)>,
    /// For a counter, that of its buffer.
    binding: &'a Binding,
    class: Option<RegisterClass>,
    is_counter: bool,
    is_globals: bool,
    span: Span,
    slot: Option<Slot>,
}

impl Request<'_> {
    fn count(&self) -> u32 {
        self.members.iter().fold(0, |sum, member| sum.saturating_add(member.1))
    }

    fn set(&self, options: &Options) -> u32 {
        let written = match self.binding.vulkan {
            Some(vulkan) => vulkan.set,
            None => self.binding.registers.first().and_then(|register| register.space),
        };
        written.unwrap_or(options.default_set)
    }

    fn written_slot(&self, options: &Options) -> Option<Slot> {
        let set = self.set(options);
        let binding = if self.is_counter {
            self.binding.counter_binding?
        } else if let Some(vulkan) = self.binding.vulkan {
            vulkan.binding
        } else {
            let (mut class, number) = self.binding.registers.first()?.slot?;
            if class == RegisterClass::Sampler && self.binding.combined_image_sampler {
                class = RegisterClass::ShaderResource;
            }
            number.wrapping_add(shift(options, class, set))
        };
        Some(Slot { set, binding })
    }
}

fn shift(options: &Options, class: RegisterClass, set: u32) -> u32 {
    let last_for = |space| options.shifts.iter().rfind(|shift| shift.class == class && shift.space == space);
    last_for(Some(set)).or_else(|| last_for(None)).map_or(0, |shift| shift.amount)
}

/// The elements of an array of any dimensions; `None` if it is unbounded.
pub fn element_count(types: &Types, ty: Type) -> Option<u32> {
    match types.kind(ty) {
        TypeKind::Array(element, length) => Some(element_count(types, element)?.saturating_mul(length)),
        TypeKind::UnboundedArray(_) => None,
        _ => Some(1),
    }
}

fn requests<'a>(
    module: &'a Module,
    unwritten: &'a Resource,
    descriptors: &Descriptors,
    options: &Options,
) -> Vec<Request<'a>> {
    // As in DXC, one struct of resources anywhere makes every array take a binding for each element.
    let counts_elements =
        options.flatten_resource_arrays || module.resources().any(|(.., resource)| resource.first_of_struct.is_some());
    let mut requests: Vec<Request> = Vec::new();
    let mut structs: FxHashMap<GlobalId, usize> = FxHashMap::default();
    for &id in descriptors.order.iter().filter(|id| !descriptors.heaps.contains_key(id)) {
        let owner = descriptors.owners.get(&id).copied();
        let global = module.global(owner.unwrap_or(id));
        let resource = global.resource().unwrap_or(unwritten);
        let elements = element_count(&module.pool.types, global.ty).filter(|_| counts_elements && owner.is_none());
        let member = (id, elements.unwrap_or(1));
        if let Some(first) = resource.first_of_struct.filter(|_| owner.is_none()) {
            let index = *structs.entry(first).or_insert(requests.len());
            if let Some(request) = requests.get_mut(index) {
                request.members.push(member);
                continue;
            }
        }
        let is_plain = owner.is_none() && resource.first_of_struct.is_none();
        requests.push(Request {
            members: vec![member],
            binding: &resource.binding,
            class: resource_type(module, id).filter(|_| is_plain).map(|ty| ty.kind.register_class()),
            is_counter: owner.is_some(),
            is_globals: global.name == "$Globals",
            span: global.span,
            slot: None,
        });
    }
    requests
}

pub fn assign(module: &Module, descriptors: &mut Descriptors, options: &Options, diagnostics: &mut Diagnostics) {
    // A variable of an inline SPIR-V type has no resource record.
    let unwritten = Resource::default();
    let mut requests = requests(module, &unwritten, descriptors, options);
    let mut taken = Taken::default();
    let heaps = [
        (Heap::Resources, options.resource_heap_slot, "resource"),
        (Heap::Samplers, options.sampler_heap_slot, "sampler"),
        (Heap::Counters, options.counter_heap_slot, "counter"),
    ];
    heaps.iter().filter_map(|heap| heap.1).for_each(|slot| taken.take(slot, 1));
    if options.register_bindings.is_empty() {
        assign_from_source(&mut requests, &mut taken, options);
    } else {
        assign_from_flags(&mut requests, options, diagnostics);
    }
    for request in &requests {
        let Some(mut slot) = request.slot else { continue };
        for &(id, count) in &request.members {
            descriptors.slots.insert(id, slot);
            slot.binding = slot.binding.saturating_add(count);
        }
    }
    for (heap, mut slot, name) in heaps.into_iter().filter(|_| !options.uses_device_heaps) {
        for &id in descriptors.order.iter().filter(|id| descriptors.heaps.get(id) == Some(&heap)) {
            if slot.is_none() && !options.register_bindings.is_empty() {
                diagnostics.error(module.global(id).span, format!("-fvk-bind-register needs -fvk-bind-{name}-heap"));
            }
            descriptors.slots.insert(id, *slot.get_or_insert_with(|| taken.take_free(0, 0, 1)));
        }
    }
}

fn assign_from_source(requests: &mut [Request], taken: &mut Taken, options: &Options) {
    for request in requests.iter_mut() {
        request.slot = request.written_slot(options);
        if let Some(slot) = request.slot {
            taken.take(slot, request.count());
        }
    }
    for request in requests.iter_mut().filter(|request| request.slot.is_none()) {
        let class = request.class.filter(|_| options.auto_shift_bindings);
        let lowest = |set| class.map_or(0, |class| shift(options, class, set));
        request.slot = Some(match options.globals_slot.filter(|_| request.is_globals) {
            Some(Slot { set, binding }) => Slot { set, binding: binding.wrapping_add(lowest(set)) },
            None => {
                let set = request.set(options);
                taken.take_free(set, lowest(set), request.count())
            }
        });
    }
}

fn assign_from_flags(requests: &mut [Request], options: &Options, diagnostics: &mut Diagnostics) {
    for request in requests {
        let register = request.binding.registers.first();
        let found = match register.and_then(|register| Some((register.slot?, register.space))) {
            _ if request.is_counter => {
                request.written_slot(options).ok_or("with -fvk-bind-register, a counter needs [[vk::counter_binding]]")
            }
            Some((slot, space)) => {
                let space = space.unwrap_or(options.default_set);
                let flag = options
                    .register_bindings
                    .iter()
                    .rfind(|flag| (flag.class, flag.number) == slot && flag.space == space);
                flag.map(|flag| flag.slot).ok_or("no -fvk-bind-register names this resource's register")
            }
            None if request.is_globals => options.globals_slot.ok_or("-fvk-bind-register needs -fvk-bind-globals"),
            None => Err("-fvk-bind-register needs a register on every resource"),
        };
        match found {
            Ok(slot) => request.slot = Some(slot),
            Err(message) => diagnostics.error(request.span, message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_bindings_fill_the_first_gap_that_is_wide_enough() {
        let mut taken = Taken::default();
        for (binding, count) in [(1, 1), (4, 2), (5, 3), (20, 1)] {
            taken.take(Slot { set: 0, binding }, count);
        }
        let wanted = [(0, 0, 3), (0, 0, 2), (0, 0, 1), (0, 0, 1), (0, 20, 1), (1, 0, 1)];
        assert_eq!(
            wanted.map(|(set, lowest, count)| taken.take_free(set, lowest, count).binding),
            [8, 2, 0, 11, 21, 0]
        );
    }
}
