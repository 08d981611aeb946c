//! What one run has written to memory that outlives it.

use rustc_hash::FxHashMap;

use crate::scalar::{Scalar, Type, mask};
use crate::world::{GRANULE, Pointer, Region, World};

/// Every granule of a store holds the whole value, so that a float that is read back whole keeps its error.
#[derive(Clone, Copy)]
pub struct Store {
    pub value: Scalar,
    pub start: Pointer,
    pub bytes: u32,
    pub thread: u32,
}

#[derive(Default)]
pub struct Memory {
    granules: FxHashMap<Pointer, Store>,
}

impl Memory {
    pub fn write(&mut self, pointer: Pointer, ty: Type, value: Scalar, thread: u32) {
        let (start, bytes) = (pointer.aligned(ty.bytes()), ty.bytes());
        let store = Store { value: value.as_width(ty.bits()), start, bytes, thread };
        for at in (0..bytes).step_by(GRANULE as usize) {
            self.granules.insert(start.plus(at), store);
        }
    }

    pub fn last_store(&self, pointer: Pointer) -> Option<&Store> {
        self.granules.get(&pointer)
    }

    /// Each store of which something is left, once for each granule.
    pub fn stores(&self) -> impl Iterator<Item = &Store> {
        self.granules.values()
    }

    pub fn forget(&mut self, is_void: impl Fn(&Store) -> bool) {
        self.granules.retain(|_, store| !is_void(store));
    }

    pub fn read(&self, world: &mut World, pointer: Pointer, ty: Type) -> Scalar {
        let (start, bytes) = (pointer.aligned(ty.bytes()), ty.bytes());
        let mut stores = [None; 4];
        let stores = &mut stores[..(bytes / GRANULE) as usize];
        (0..).zip(&mut *stores).for_each(|(index, store)| *store = self.granules.get(&start.plus(index * GRANULE)));
        if let Some(first) = stores[0]
            && stores.iter().all(|store| store.is_some_and(|it| (it.start, it.bytes) == (start, bytes)))
        {
            return first.value;
        }
        let mut value = match world.root(start.region()) {
            _ if stores.iter().all(Option::is_some) => Scalar::default(),
            Region::SEEDED => Scalar::exact(world.read(start, ty)),
            _ => Scalar::UNDEFINED,
        };
        for (at, store) in (0..).step_by(GRANULE as usize).zip(stores) {
            let Some(store) = store else { continue };
            let part = store.value.as_integer(8 * store.bytes as u8);
            let from = 8 * start.plus(at).offset().wrapping_sub(store.start.offset());
            let splice = |old: u64, new: u64| old & !(mask(16) << (8 * at)) | (new >> from & mask(16)) << (8 * at);
            value.bits = splice(value.bits, part.bits);
            value.unknown = splice(value.unknown, part.unknown);
            value.is_undefined |= part.is_undefined;
        }
        value.as_integer(ty.bits())
    }
}
