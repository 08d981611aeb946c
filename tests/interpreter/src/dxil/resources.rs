//! DXIL's handles, and the operations on buffers and textures.

use anyhow::{Context, Result};
use hlslc_bitcode::{Constant, Node, Symbol, ValueId};

use super::function::{Call, Function};
use super::opcode::*;
use crate::NON_UNIFORM;
use crate::host::{BYTES, LEVELS, Sampling};
use crate::program::{CELL, Combine, Integer, Op, Register};
use crate::scalar::Type;

pub const RESOURCE_HEAP: &str = "resource heap";
pub const COUNTER: &str = "counter";
/// In the order of DXIL's resource classes.
const CLASSES: [char; 4] = ['t', 'u', 'b', 's'];
const UNBOUND: u32 = u32::MAX;

pub fn register_name(class: char, space: u32) -> String {
    format!("space {space} {class}")
}

mod kind {
    pub const TEXTURE_2D_MS: u32 = 3;
    pub const TEXTURE_2D_MS_ARRAY: u32 = 8;
    pub const RAW: u32 = 11;
    pub const STRUCTURED: u32 = 12;
    pub const CONSTANTS: u32 = 13;
    pub const SAMPLER: u32 = 14;
    pub const TEXTURE_BUFFER: u32 = 15;
}

/// A resource's properties, as the two words of an annotation have them.
#[derive(Clone, Copy, Default)]
pub(super) struct Handle {
    flags: u32,
    /// A stride, a size or the type of a texel.
    detail: u32,
    is_non_uniform: bool,
}

impl Handle {
    const WRITABLE: u32 = 1 << 12;
    const ORDERED: u32 = 1 << 13;
    const COHERENT: u32 = 1 << 14;
    const COUNTS_OR_COMPARES: u32 = 1 << 15;

    fn from_record(class: char, record: Node) -> Handle {
        let word = |index| record.at(index).word().unwrap_or(0);
        let flag = |index, flag| if word(index) != 0 { flag } else { 0 };
        let detail = |tags: Node| tags.tagged(0).word().or(tags.tagged(1).word()).unwrap_or(0);
        let (flags, detail) = match class {
            't' => (word(6), detail(record.at(8))),
            'u' => {
                let flags = flag(7, Self::COHERENT) | flag(8, Self::COUNTS_OR_COMPARES) | flag(9, Self::ORDERED);
                (word(6) | Self::WRITABLE | flags, detail(record.at(10)))
            }
            'b' => (kind::CONSTANTS, word(6)),
            _ => (kind::SAMPLER | flag(6, Self::COUNTS_OR_COMPARES), 0),
        };
        Handle { flags, detail, is_non_uniform: false }
    }

    fn kind(self) -> u32 {
        self.flags & 0xff
    }
}

/// A call's arguments without those that are `undef`, which is how DXIL leaves one out.
fn given(function: &Function, arguments: &[Register]) -> Vec<Register> {
    arguments.iter().copied().take_while(|&argument| argument != function.b.undefined()).collect()
}

impl Function<'_, '_> {
    fn records(&self) -> impl Iterator<Item = (char, Node<'_>)> {
        let lists =
            self.shader.module.named_metadata("dx.resources").flat_map(|all| CLASSES.into_iter().zip(all.operands()));
        lists.flat_map(|(class, list)| list.operands().map(move |record| (class, record)))
    }

    /// A library's variable for a resource points to its register class, at the offset that is its first register.
    pub(super) fn resource_variable(&mut self, id: ValueId) -> Option<Register> {
        let is_of_variable = |value| match self.shader.module.symbol(value) {
            Some(Symbol::Constant(_, &Constant::Cast { value, .. })) => value == id,
            _ => value == id,
        };
        let (class, record) = self.records().find(|(_, record)| record.at(1).value_id().is_some_and(is_of_variable))?;
        let pointer = match (record.at(3).word()?, record.at(4).word()?) {
            (_, UNBOUND) => self.b.seeded(record.at(2).text()?),
            (space, first) => self.b.offset(self.b.seeded(&register_name(class, space)), first),
        };
        self.handles.insert(id, Handle::from_record(class, record));
        Some(pointer)
    }

    fn create_handle(&mut self, call: &Call) -> Result<Register> {
        let (b, x) = (self.b, &call.arguments[..]);
        let mut parts = |index: usize| -> Result<Vec<u32>> {
            let parts = self.value(call.ids[index])?.into_iter().map(|part| b.known(part).map(|it| it as u32));
            parts.collect::<Option<_>>().context("a handle's description is not constant")
        };
        let class = |number: u32| CLASSES.get(number as usize).copied().context("a resource has no class");
        let (name, index, mut handle) = match call.opcode {
            CREATE_HANDLE => {
                let (class, id) = (class(parts(0)?[0])?, parts(1)?[0]);
                let record = self.records().find(|&(it, record)| it == class && record.at(0).word() == Some(id));
                let (_, record) = record.context("a resource has no record")?;
                (register_name(class, record.at(3).word().unwrap_or(0)), x[2], Handle::from_record(class, record))
            }
            HANDLE_FROM_BINDING => {
                let binding = parts(0)?;
                (register_name(class(binding[3])?, binding[2]), x[1], Handle::default())
            }
            HANDLE_FROM_HEAP => {
                (if parts(1)?[0] == 0 { RESOURCE_HEAP } else { "sampler heap" }.into(), x[0], Handle::default())
            }
            ANNOTATE_HANDLE => {
                let words = parts(1)?;
                let handle = Handle { flags: words[0], detail: words[1], ..self.handle(call, 0) };
                self.handles.extend(call.result.map(|id| (id, handle)));
                return Ok(x[0]);
            }
            _ => {
                self.inherit(call.result, call.ids[0]);
                return Ok(x[0]);
            }
        };
        handle.is_non_uniform = b.known(index).is_none() && x.last().is_some_and(|&flag| b.known(flag) == Some(1));
        self.handles.extend(call.result.map(|id| (id, handle)));
        Ok(b.child(b.seeded(&name), index))
    }

    fn handle(&self, call: &Call, index: usize) -> Handle {
        self.handles.get(&call.ids[index]).copied().unwrap_or_default()
    }

    /// The region of an argument that is a handle. Its properties become a result.
    pub(super) fn used(&self, call: &Call, index: usize) -> Register {
        let (region, Handle { flags, detail, is_non_uniform }) = (call.arguments[index], self.handle(call, index));
        if flags != 0 {
            self.b.declare(region, &format!("{flags:#x} {detail:#x}"));
        }
        if is_non_uniform {
            self.b.declare(region, NON_UNIFORM);
        }
        region
    }

    /// The place that a buffer operation's coordinates name, and the distance between its values.
    fn element(&self, call: &Call, at: &[Register], ty: Type) -> (Register, Option<u32>) {
        let (b, buffer, handle) = (self.b, self.used(call, 0), self.handle(call, 0));
        let step = if self.shader.has_native_16_bits { ty.bytes() } else { ty.bytes().max(4) };
        let bytes = |pointer, index, stride| b.index(pointer, (index, Type::WORD), stride, 0);
        match handle.kind() {
            kind::RAW => (bytes(buffer, at[0], 1), Some(step)),
            kind::TEXTURE_BUFFER => (bytes(buffer, at[0], 16), Some(4)),
            kind::STRUCTURED => (bytes(bytes(buffer, at[0], handle.detail), at[1], 1), Some(step)),
            _ => (b.texel(buffer, &given(self, at), &[], None), None),
        }
    }

    fn read(&self, ty: Type, (pointer, step): (Register, Option<u32>), count: u32) -> Vec<Register> {
        let value = |index| match step {
            Some(step) if step == ty.bytes() => self.b.load(ty, pointer, index * step),
            _ => self.b.load_widened(ty, pointer, index * step.unwrap_or(CELL)),
        };
        (0..count).map(value).collect()
    }

    /// The arguments from `first` are four values and a mask.
    fn write(&self, call: &Call, first: usize, (pointer, step): (Register, Option<u32>)) -> Result<Vec<Register>> {
        let (ty, mask) = (call.types[first], self.constant_argument(call, first + 4)?);
        for (index, &value) in (0..4).zip(&call.arguments[first..]).filter(|(index, _)| mask >> index & 1 != 0) {
            match step {
                Some(step) if step == ty.bytes() => self.b.store(ty, pointer, index * step, value),
                _ => self.b.store_widened(ty, pointer, index * step.unwrap_or(CELL), value),
            }
        }
        Ok(Vec::new())
    }

    /// Four values, and the status that says whether their memory is mapped.
    fn with_status(&self, call: &Call, mut values: Vec<Register>) -> Vec<Register> {
        values.push(self.b.load(Type::WORD, self.b.named(call.arguments[0], "status"), 0));
        values
    }

    fn sample(&self, call: &Call) -> Vec<Register> {
        let (b, x) = (self.b, &call.arguments[..]);
        let source = b.emit(Op::Child, Type::POINTER, &[self.used(call, 0), self.used(call, 1)]);
        let optional = |index: usize| x.get(index).copied().filter(|&it| it != b.undefined());
        let gradients = |first: usize| [first, first + 3].map(|at| given(self, &x[at..at + 3]));
        let (name, rest) = match call.opcode {
            SAMPLE => ("sample", Sampling { clamp: optional(9), ..Sampling::default() }),
            SAMPLE_BIAS => ("sample", Sampling { bias: optional(9), clamp: optional(10), ..Sampling::default() }),
            SAMPLE_LEVEL => ("level", Sampling { level: optional(9), ..Sampling::default() }),
            SAMPLE_GRAD => {
                ("gradient", Sampling { gradients: gradients(9), clamp: optional(15), ..Sampling::default() })
            }
            SAMPLE_CMP => ("compare", Sampling { clamp: optional(10), ..Sampling::default() }),
            SAMPLE_CMP_BIAS => ("compare", Sampling { bias: optional(10), clamp: optional(11), ..Sampling::default() }),
            SAMPLE_CMP_LEVEL | SAMPLE_CMP_LEVEL_ZERO => {
                ("compare level", Sampling { level: optional(10), ..Sampling::default() })
            }
            SAMPLE_CMP_GRAD => {
                ("compare gradient", Sampling { gradients: gradients(10), clamp: optional(16), ..Sampling::default() })
            }
            GATHER => ("gather", Sampling::default()),
            GATHER_CMP => ("compare gather", Sampling::default()),
            _ => ("raw gather", Sampling::default()),
        };
        // A gather's channel stands where a third offset would.
        let offsets = x[6..x.len().min(9)].iter().map(|&it| if it == b.undefined() { b.int(0) } else { it }).collect();
        let reference = optional(9).filter(|_| name.starts_with("compare"));
        let sampling = Sampling { coordinates: given(self, &x[2..6]), offsets, reference, ..rest };
        self.with_status(call, b.sample(call.ty(), b.named(source, name), &sampling, 4))
    }

    fn dimensions(&self, call: &Call) -> Vec<Register> {
        let (b, resource, handle) = (self.b, self.used(call, 0), self.handle(call, 0));
        let level = given(self, &call.arguments[1..]).first().copied().unwrap_or(b.int(0));
        let bytes = || b.size(resource, b.int(0), BYTES);
        let width = match handle.kind() {
            kind::RAW => bytes(),
            kind::STRUCTURED => b.integer_by(Integer::UnsignedDivide, Type::WORD, bytes(), handle.detail.into()),
            _ => b.size(resource, level, 0),
        };
        vec![width, b.size(resource, level, 1), b.size(resource, level, 2), b.size(resource, b.int(0), LEVELS)]
    }

    pub(super) fn resource(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let (b, x, ty) = (self.b, &call.arguments[..], call.ty());
        Ok(Some(match call.opcode {
            CREATE_HANDLE | HANDLE_FOR_LIBRARY | ANNOTATE_HANDLE | HANDLE_FROM_BINDING | HANDLE_FROM_HEAP => {
                vec![self.create_handle(call)?]
            }
            LOAD_CONSTANT => vec![b.load(ty, b.index(self.used(call, 0), (x[1], Type::WORD), 1, 0), 0)],
            LOAD_CONSTANT_ROW => {
                let (row, count) =
                    (b.index(self.used(call, 0), (x[1], Type::WORD), 16, 0), call.result_types.len() as u32);
                self.read(ty, (row, Some(16 / count)), count)
            }
            SAMPLE..=SAMPLE_CMP_LEVEL_ZERO | SAMPLE_CMP_LEVEL | SAMPLE_CMP_GRAD | SAMPLE_CMP_BIAS => self.sample(call),
            GATHER | GATHER_CMP | GATHER_RAW => self.sample(call),
            LEVEL_OF_DETAIL => {
                let source = b.child(b.emit(Op::Child, Type::POINTER, &[self.used(call, 0), self.used(call, 1)]), x[5]);
                b.sample(ty, source, &Sampling { coordinates: given(self, &x[2..5]), ..Sampling::default() }, 1)
            }
            TEXTURE_LOAD => {
                let level = given(self, &x[1..2]).pop();
                let texel = b.texel(self.used(call, 0), &given(self, &x[2..5]), &given(self, &x[5..]), level);
                self.with_status(call, b.read_texel(ty, texel, 4))
            }
            TEXTURE_STORE | TEXTURE_STORE_SAMPLE => {
                let has_samples =
                    matches!(self.handle(call, 0).kind(), kind::TEXTURE_2D_MS | kind::TEXTURE_2D_MS_ARRAY);
                let sample = x.get(9).copied().filter(|_| has_samples);
                self.write(call, 4, (b.texel(self.used(call, 0), &given(self, &x[1..4]), &[], sample), None))?
            }
            BUFFER_LOAD | RAW_LOAD => self.with_status(call, self.read(ty, self.element(call, &x[1..3], ty), 4)),
            VECTOR_LOAD => self
                .with_status(call, self.read(ty, self.element(call, &x[1..3], ty), call.result_types.len() as u32 - 1)),
            VECTOR_STORE => {
                let (ty, values) = (call.types[3], self.value(call.ids[3])?);
                let (pointer, _) = self.element(call, &x[1..3], ty);
                (0..).zip(values).for_each(|(lane, value)| b.store(ty, pointer, lane * ty.bytes(), value));
                Vec::new()
            }
            BUFFER_STORE | RAW_STORE => self.write(call, 3, self.element(call, &x[1..3], call.types[3]))?,
            UPDATE_COUNTER => {
                let step = b.int(self.constant_argument(call, 1)? as i8 as u32 as u64);
                let counter = b.named(self.used(call, 0), COUNTER);
                let old = b.emit(Op::Atomic(Combine::Integer(Integer::Add)), ty, &[counter, step]);
                vec![if b.known(step) == Some(1) { old } else { b.integer(Integer::Add, ty, old, step) }]
            }
            IS_MAPPED => vec![b.integer_by(Integer::And, Type::BOOL, x[0], 1)],
            DIMENSIONS => self.dimensions(call),
            SAMPLE_POSITION => {
                b.load_cells(&call.result_types, b.child(b.named(self.used(call, 0), "positions"), x[1]))
            }
            ATOMIC => {
                use Integer::*;
                let op = [Add, And, Or, Xor, SignedMin, SignedMax, UnsignedMin, UnsignedMax]
                    .get(self.constant_argument(call, 1)? as usize)
                    .map_or(Combine::Replace, |&op| Combine::Integer(op));
                vec![b.emit(Op::Atomic(op), ty, &[self.element(call, &x[2..5], ty).0, x[5]])]
            }
            COMPARE_EXCHANGE => {
                vec![b.emit(Op::Atomic(Combine::Replace), ty, &[self.element(call, &x[1..4], ty).0, x[5], x[4]])]
            }
            FIRST_FEEDBACK..=LAST_FEEDBACK => {
                (0..3).for_each(|index| _ = self.used(call, index));
                b.event(&format!("feedback {}", call.opcode - FIRST_FEEDBACK), &call.typed());
                Vec::new()
            }
            _ => return Ok(None),
        }))
    }
}
