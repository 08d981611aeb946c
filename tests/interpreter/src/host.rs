//! What stands in for the host and the hardware: textures, samplers, events and ray queries.

use anyhow::Result;

use crate::builder::{Builder, Storage};
use crate::program::{CELL, Integer, Op, Register, Sign};
use crate::scalar::Type;
use crate::world::SIZE;

/// The cells of a resource's [`SIZE`] region, after its three lengths.
pub const LEVELS: u32 = 3;
pub const BYTES: u32 = 4;

/// All that goes into sampling a texture. What is left out counts as zero, which is what leaving it out means.
#[derive(Default)]
pub struct Sampling {
    pub coordinates: Vec<Register>,
    pub offsets: Vec<Register>,
    pub gradients: [Vec<Register>; 2],
    pub bias: Option<Register>,
    pub level: Option<Register>,
    pub clamp: Option<Register>,
    pub reference: Option<Register>,
}

/// Textures hold no 16-bit values, whatever a shader reads them as.
fn widened(ty: Type) -> Type {
    match ty {
        Type::Float(16) => Type::FLOAT,
        Type::Int(16) => Type::WORD,
        _ => ty,
    }
}

impl Builder {
    /// In a pointer to an array of resources, the offset counts them. This gives the region of the one that it means.
    pub fn resource_at(&self, pointer: Register) -> Register {
        self.child(self.integer_by(Integer::And, Type::POINTER, pointer, u64::MAX << 32), pointer)
    }

    pub fn load_widened(&self, ty: Type, pointer: Register, offset: u32) -> Register {
        self.convert(self.load(widened(ty), pointer, offset), widened(ty), ty, Sign::Unsigned)
    }

    pub fn store_widened(&self, ty: Type, pointer: Register, offset: u32, value: Register) {
        self.store(widened(ty), pointer, offset, self.convert(value, ty, widened(ty), Sign::Unsigned));
    }

    /// The region with a cell for each channel. `level` is a sample's number in a multisampled texture.
    pub fn texel(&self, texture: Register, at: &[Register], offsets: &[Register], level: Option<Register>) -> Register {
        let coordinate = |axis: usize| match (at.get(axis), offsets.get(axis)) {
            (Some(&at), Some(&offset)) => self.integer(Integer::Add, Type::WORD, at, offset),
            (at, _) => at.copied().unwrap_or(self.int(0)),
        };
        let level = self.child(texture, level.unwrap_or(self.int(0)));
        (0..3).fold(level, |region, axis| self.child(region, coordinate(axis)))
    }

    pub fn read_texel(&self, ty: Type, texel: Register, channels: u32) -> Vec<Register> {
        (0..channels).map(|channel| self.load_widened(ty, texel, channel * CELL)).collect()
    }

    pub fn size(&self, resource: Register, level: Register, cell: u32) -> Register {
        self.load(Type::WORD, self.child(self.named(resource, SIZE), level), cell * CELL)
    }

    /// `source` stands for the texture, the sampler and the kind of operation.
    pub fn sample(&self, ty: Type, source: Register, sampling: &Sampling, channels: u32) -> Vec<Register> {
        let zero = self.int(0);
        let padded = |values: &[Register], count| (0..count).map(|at| *values.get(at).unwrap_or(&zero)).collect();
        let offsets: Vec<_> = padded(&sampling.offsets, 3);
        let source = offsets.into_iter().fold(source, |region, offset| self.child(region, offset));
        let mut operands: Vec<_> = padded(&sampling.coordinates, 4);
        operands.extend(sampling.gradients.iter().flat_map(|gradient| padded(gradient, 3)));
        operands
            .extend([sampling.bias, sampling.level, sampling.clamp, sampling.reference].map(|it| it.unwrap_or(zero)));
        let channel = |channel: u32| {
            let operands = [&[self.child(source, self.int(channel.into()))], &operands[..]].concat();
            self.convert(self.emit(Op::Filter, widened(ty), &operands), widened(ty), ty, Sign::Unsigned)
        };
        (0..channels).map(channel).collect()
    }

    pub fn declare(&self, region: Register, text: &str) {
        self.perform(Op::Declare, Type::POINTER, &[region, self.label(text)]);
    }

    /// Records something that the thread does, with its arguments, and returns the record.
    pub fn event(&self, name: &str, arguments: &[(Register, Type)]) -> Register {
        let event = self.emit(Op::Event, Type::POINTER, &[self.label(name)]);
        self.store(Type::BOOL, self.named(event, "happens"), 0, self.int(1));
        let region = self.named(event, "arguments");
        (0..).zip(arguments).for_each(|(cell, &(value, ty))| self.store(ty, region, cell * CELL, value));
        event
    }

    /// What the host answers to an event: seeded memory that belongs to it.
    pub fn answer(&self, event: Register) -> Register {
        self.emit(Op::Child, Type::POINTER, &[self.seeded("answer to"), event])
    }

    /// Copies memory into a part of an event's record.
    pub fn attach(&self, event: Register, name: &str, types: &[Type], pointer: Register) {
        self.store_cells(types, self.named(event, name), &self.load_cells(types, pointer));
    }

    /// The same, for memory that comes back changed, as a ray's payload does.
    pub fn lend(&self, event: Register, name: &str, types: &[Type], pointer: Register) {
        self.attach(event, name, types, pointer);
        self.store_cells(types, pointer, &self.load_cells(types, self.named(self.answer(event), name)));
    }

    /// A ray query is a cell that points to the answer to its latest event.
    pub fn new_query(&self, flags: Register) -> Result<Register> {
        self.variable(Storage::Private, 2, &[self.undefined(), flags])
    }

    pub fn query_event(&self, query: Register, name: &str, arguments: &[(Register, Type)]) {
        self.store(Type::POINTER, query, 0, self.answer(self.event(name, arguments)));
    }

    pub fn query_state(&self, query: Register, name: &str) -> Register {
        self.named(self.load(Type::POINTER, query, 0), name)
    }
}
