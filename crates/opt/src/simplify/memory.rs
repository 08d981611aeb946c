//! Merges reads, forwards stores to loads, and drops stores that are overwritten unseen.

use std::ops::Range;

use hlslc_ir::{Effect, Function, Op, Space, Type, Value};
use rustc_hash::FxHashMap;

use super::Simplifier;
use crate::shape::{access_path, constant_index};

/// How many stores to other parts of a variable a load looks past.
const FURTHEST_LOOK: usize = 16;

/// Positions in the copy. What stands before one may have seen different memory from what comes after it.
#[derive(Default)]
pub struct Memory {
    /// The last loop header.
    everything: u32,
    /// The header of each loop that the walk is in, and the extent of that loop in the source.
    loops: Vec<(u32, Range<usize>)>,
    /// For each variable of the source, where it is written; worked out when the first is met.
    source_writes: Option<FxHashMap<Value, Vec<usize>>>,
    /// The last operation that may have changed anything but this function's variables.
    outside: u32,
    /// The last write of any kind.
    anything: u32,
    /// The last point where control branched or joined.
    pub branch: u32,
    /// For each variable and global, by its address.
    objects: FxHashMap<Value, Object>,
}

#[derive(Default)]
struct Object {
    /// The stores to it, and the other operations that were given its address.
    writes: Vec<Value>,
    last_read: u32,
    /// For a variable, the instruction of the source that it is a copy of.
    source: Option<Value>,
}

impl Memory {
    /// The loop may change anything later on, and other threads may while it waits.
    pub fn enter_loop(&mut self, header: Value, extent: Range<usize>) {
        self.everything = header.index() as u32;
        self.loops.push((self.everything, extent));
    }

    pub fn is_in_loop(&self) -> bool {
        !self.loops.is_empty()
    }

    pub fn leave_loop(&mut self) {
        self.loops.pop();
    }

    pub fn declare(&mut self, copy: Value, function: &Function, variable: Value) {
        self.objects.entry(copy).or_default().source = Some(variable);
        self.source_writes.get_or_insert_with(|| {
            let mut writes: FxHashMap<Value, Vec<usize>> = FxHashMap::default();
            for value in function.values().filter(|&value| function.inst(value).op.effect() == Effect::Write) {
                for root in function.args(value).iter().map(|&arg| function.pointer_root(arg)) {
                    if let Some((Op::Variable, _)) = function.definition(root) {
                        writes.entry(root).or_default().push(value.index());
                    }
                }
            }
            writes
        });
    }

    /// The header of the innermost loop around this point that writes to a variable; zero if none does.
    fn last_loop_writing(&self, variable: Value) -> u32 {
        let Some(writes) = self.source_writes.as_ref().and_then(|writes| writes.get(&variable)) else { return 0 };
        let holds_one = |extent: &Range<usize>| {
            writes.get(writes.partition_point(|&at| at < extent.start)).is_some_and(|at| extent.contains(at))
        };
        self.loops.iter().rfind(|(_, extent)| holds_one(extent)).map_or(0, |&(header, _)| header)
    }
}

impl Simplifier<'_> {
    /// The variable or global that a pointer leads into, if nothing else can name its memory.
    fn object_of(&self, pointer: Value) -> Option<(Value, Space)> {
        let root = self.out.pointer_root(pointer);
        let (space, _) = self.pool.types.as_pointer(self.type_of(root))?;
        let is_own = root.is_constant() || matches!(self.out.inst(root).op, Op::Variable);
        (is_own && !matches!(space, Space::Spirv(_) | Space::Storage | Space::Device | Space::Record))
            .then_some((root, space))
    }

    pub(super) fn is_constant_memory(&self, pointer: Value) -> bool {
        match self.pool.types.as_pointer(self.type_of(pointer)) {
            Some((Space::Private, _)) => self.constant_at(self.out.pointer_root(pointer)).is_some(),
            pointer => pointer.is_some_and(|(space, _)| space.is_constant()),
        }
    }

    fn constant_at(&self, address: Value) -> Option<Value> {
        *self.settings.constants.get(self.pool.as_global(address)?.index())?
    }

    /// Whether what `load` read is certain to be there still.
    pub(super) fn is_unchanged_since(&self, load: Value) -> bool {
        let pointer = self.out.args(load)[0];
        self.is_constant_memory(pointer) || self.last_write(pointer).0 <= load.index() as u32
    }

    /// The position of the last thing that may have changed the memory, and whether it is a store to this very pointer.
    fn last_write(&self, pointer: Value) -> (u32, bool) {
        let memory = &self.memory;
        let Some((root, _)) = self.object_of(pointer) else {
            let is_parameter = matches!(self.definition(self.out.pointer_root(pointer)), Some((Op::Parameter(_), _)));
            return (memory.everything.max(if is_parameter { memory.anything } else { memory.outside }), false);
        };
        let object = memory.objects.get(&root);
        let floor = match object.and_then(|object| object.source) {
            Some(variable) => memory.last_loop_writing(variable),
            None => memory.everything.max(memory.outside),
        };
        let writes = object.map_or(&[][..], |object| &object.writes);
        for (passed, &write) in writes.iter().rev().take_while(|write| write.index() as u32 >= floor).enumerate() {
            match self.definition(write) {
                Some((Op::Store, &[target, _])) if target == pointer => return (write.index() as u32, true),
                Some((Op::Store, &[target, _])) if passed < FURTHEST_LOOK && self.are_apart(target, pointer) => {}
                _ => return (write.index() as u32, false),
            }
        }
        (floor, false)
    }

    /// Whether two pointers with one root cannot overlap.
    fn are_apart(&self, a: Value, b: Value) -> bool {
        let (a, b) = (access_path(&self.out, a).1, access_path(&self.out, b).1);
        a.iter().zip(&b).any(|(a, b)| a != b && [a, b].iter().all(|&&index| self.pool.as_bits(index).is_some()))
    }

    pub(super) fn read(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        if matches!(op, Op::Load) {
            return self.load(ty, args[0]);
        }
        if self.out.effect(self.pool, op, args) == Effect::ConstantRead {
            return self.number(op, ty, args, 0);
        }
        let reads_pointer = args.iter().any(|&arg| self.pool.types.as_pointer(self.type_of(arg)).is_some());
        if reads_pointer {
            self.memory.branch = self.out.insts.len() as u32;
        }
        let changed = if reads_pointer { self.memory.anything } else { self.memory.outside };
        self.number(op, ty, args, changed.max(self.memory.everything))
    }

    fn load(&mut self, ty: Type, pointer: Value) -> Value {
        if self.is_constant_memory(pointer) {
            return self.load_from_table(pointer).unwrap_or_else(|| self.number(Op::Load, ty, &[pointer], 0));
        }
        let (changed, is_exact) = self.last_write(pointer);
        let here = self.out.insts.len() as u32;
        let Some((root, space)) = self.object_of(pointer) else {
            // It may be reading any object through a parameter.
            self.memory.branch = here;
            return self.number(Op::Load, ty, &[pointer], changed);
        };
        if is_exact && self.notes[changed as usize].visible && (self.settings.full || space == Space::Function) {
            return self.out.args(Value::at(changed as usize))[1];
        }
        self.memory.objects.entry(root).or_default().last_read = here;
        self.number(Op::Load, ty, &[pointer], changed)
    }

    fn load_from_table(&mut self, pointer: Value) -> Option<Value> {
        let mut value = self.constant_at(self.out.pointer_root(pointer))?;
        for index in access_path(&self.out, pointer).1 {
            let part = match self.pool.constant(value)? {
                hlslc_ir::Constant::Zero if !index.is_constant() => 0,
                _ => constant_index(self.pool, self.type_of(value), index)?,
            };
            value = self.pool.constant_part(value, part)?;
        }
        Some(value)
    }

    pub(super) fn write(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let object = if matches!(op, Op::Store) { self.object_of(args[0]) } else { None };
        if let Some((root, space)) = object {
            if space == Space::Function && self.pool.is_undefined(args[1]) {
                return Value::NONE;
            }
            self.drop_overwritten(root, args[0]);
        }
        let write = self.push(op, ty, args);
        let here = write.index() as u32;
        self.memory.anything = here;
        if object.is_none() {
            (self.memory.outside, self.memory.branch) = (here, here);
        }
        for &arg in args {
            if let Some((root, _)) = self.object_of(arg) {
                self.memory.objects.entry(root).or_default().writes.push(write);
            }
        }
        write
    }

    fn drop_overwritten(&mut self, root: Value, pointer: Value) {
        let (earlier, true) = self.last_write(pointer) else { return };
        let Some(object) = self.memory.objects.get_mut(&root) else { return };
        if self.settings.full && earlier > self.memory.branch && earlier >= object.last_read {
            let earlier = Value::at(earlier as usize);
            if let Some(position) = object.writes.iter().rposition(|&write| write == earlier) {
                object.writes.remove(position);
                self.blank(earlier);
                self.stale.insert(root);
            }
        }
    }

    /// Loads one part of what `pointer` points to.
    pub(super) fn load_part(&mut self, pointer: Value, index: Value, ty: Type) -> Value {
        let space = self.pool.types.as_pointer(self.type_of(pointer)).map_or(Space::Function, |(space, _)| space);

        let part_pointer = self.pool.types.pointer(space, ty);
        let part = self.make(Op::Access, part_pointer, &[pointer, index]);
        self.load(ty, part)
    }
}
