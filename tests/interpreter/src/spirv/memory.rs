//! SPIR-V's pointers. Memory that a host sees is laid out by its decorations, and all other memory in cells.

use anyhow::{Context, Result};
use spirv::{BuiltIn, Decoration, Op as Code, StorageClass};

use super::function::Operation;
use super::module::{Id, Kind};
use super::{DEVICE_MEMORY, Shader};
use crate::builder::Storage;
use crate::host::BYTES;
use crate::program::{CELL, Combine, Float, Integer, Op, Register, system};
use crate::scalar::Type;

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// The strides between a matrix's columns and between a column's components, where not the natural ones.
    columns: Option<u32>,
    components: Option<u32>,
    is_row_major: bool,
    /// Arrays here are of descriptors.
    is_outside_block: bool,
    /// The element of an array of descriptors that the pointer leads into.
    descriptor: Option<Register>,
}

/// Where a pointer leads.
#[derive(Clone, Copy)]
struct Place {
    address: Register,
    class: StorageClass,
    ty: Id,
    layout: Layout,
}

impl Place {
    fn is_explicit(self) -> bool {
        use StorageClass::*;
        matches!(self.class, Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer | ShaderRecordBufferKHR)
    }
}

impl Shader<'_> {
    fn place(&mut self, pointer: Id) -> Result<Place> {
        let value = self.value(pointer)?;
        let (class, ty) = self.module.pointee(value.ty)?;
        let is_buffer = matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer);
        let is_outside_block =
            class == StorageClass::UniformConstant || is_buffer && self.module.globals.contains_key(&pointer);
        let layout = self.layouts.get(&pointer).copied().unwrap_or(Layout { is_outside_block, ..Layout::default() });
        Ok(Place { address: value.registers[0], class, ty, layout })
    }

    fn descriptors_in(&self, ty: Id) -> Result<u32> {
        Ok(if let &Kind::Array(element, length) = self.module.kind(ty)? {
            length * self.descriptors_in(element)?
        } else {
            1
        })
    }

    /// The offset of a member, and its place but for the address.
    fn member(&self, place: Place, index: u32) -> Result<(u32, Place)> {
        let module = self.module;
        let &Kind::Struct(members) = module.kind(place.ty)? else { return None.context("a struct is expected") };
        let ty = *members.get(index as usize).context("a struct has no such member")?;
        if !place.is_explicit() {
            return Ok((module.part(place.ty, index)?.0 as u32 * CELL, Place { ty, ..place }));
        }
        let number = |wanted| module.number(place.ty, Some(index), wanted);
        let is_row_major = module.decoration(place.ty, Some(index), Decoration::RowMajor).is_some();
        let layout = Layout {
            columns: number(Decoration::MatrixStride),
            is_row_major,
            descriptor: place.layout.descriptor,
            ..Layout::default()
        };
        Ok((number(Decoration::Offset).context("a member has no offset")?, Place { ty, layout, ..place }))
    }

    /// The stride and the number of the elements, columns or components, and their place but for the address.
    fn elements(&self, place: Place) -> Result<(u32, u32, Place)> {
        let (module, mut layout, kind) = (self.module, place.layout, self.module.kind(place.ty)?);
        let &(Kind::Vector(ty, count) | Kind::Matrix(ty, count) | Kind::Array(ty, count)) = kind else {
            return None.context("a type has no elements");
        };
        let scalar_bytes = || Ok::<_, anyhow::Error>(module.scalars(ty)?[0].bytes());
        let stride = match kind {
            _ if !place.is_explicit() => module.cells(ty)? as u32 * CELL,
            Kind::Vector(..) => layout.components.map_or_else(scalar_bytes, Ok)?,
            Kind::Matrix(..) if layout.is_row_major => {
                scalar_bytes().inspect(|_| layout.components = layout.columns)?
            }
            Kind::Matrix(..) => layout.columns.context("a matrix has no stride")?,
            _ => module.number(place.ty, None, Decoration::ArrayStride).context("an array has no stride")?,
        };
        Ok((stride, count, Place { ty, layout, ..place }))
    }

    fn step(&mut self, place: Place, index: Id) -> Result<Place> {
        let (b, typed) = (self.b, (self.one(index)?, self.scalar_type(index)?));
        Ok(match *self.module.kind(place.ty)? {
            Kind::Struct(_) => {
                let (offset, member) = self.member(place, self.module.constant(index)?)?;
                Place { address: b.offset(place.address, offset), ..member }
            }
            Kind::Array(ty, _) if place.layout.is_outside_block => {
                let counted = b.index(place.address, typed, self.descriptors_in(ty)?, 0);
                if matches!(self.module.kind(ty)?, Kind::Array(..)) {
                    return Ok(Place { address: counted, ty, ..place });
                }
                let address = b.resource_at(counted);
                self.indexed.extend(b.known(typed.0).is_none().then_some(address));
                Place { address, ty, layout: Layout { descriptor: Some(address), ..place.layout }, ..place }
            }
            _ => {
                let (stride, count, element) = self.elements(place)?;
                Place { address: b.index(place.address, typed, stride, count), ..element }
            }
        })
    }

    /// The type and the offset of each scalar.
    fn leaves(&self, place: Place, offset: u32, leaves: &mut Vec<(Type, u32)>) -> Result<()> {
        match *self.module.kind(place.ty)? {
            Kind::Struct(members) => (0..members.len() as u32).try_for_each(|index| {
                self.member(place, index).and_then(|(start, member)| self.leaves(member, offset + start, leaves))
            })?,
            Kind::Vector(..) | Kind::Matrix(..) | Kind::Array(..) => {
                let (stride, count, element) = self.elements(place)?;
                (0..count).try_for_each(|index| self.leaves(element, offset + index * stride, leaves))?;
            }
            _ => leaves.extend(self.module.scalars(place.ty)?.into_iter().zip((offset..).step_by(CELL as usize))),
        }
        Ok(())
    }

    /// A device address stays a number until it is used.
    fn reach(&self, pointer: Id, place: Place) -> Register {
        let b = self.b;
        place.layout.descriptor.into_iter().for_each(|region| self.declare_uniformity(pointer, region));
        if place.class != StorageClass::PhysicalStorageBuffer {
            return place.address;
        }
        let high = b.integer_by(Integer::ShiftRight, Type::POINTER, place.address, 32);
        b.index(b.child(b.seeded(DEVICE_MEMORY), high), (place.address, Type::WORD), 1, 0)
    }

    fn load(&mut self, pointer: Id) -> Result<Vec<Register>> {
        let (b, place, mut leaves) = (self.b, self.place(pointer)?, Vec::new());
        if self.built_in(pointer) == Some(BuiltIn::HelperInvocation) {
            return Ok(b.copy(&[system::IS_HELPER]));
        }
        if place.class == StorageClass::UniformConstant {
            let (cells, count) = (self.module.cells(place.ty)? as u32, self.descriptors_in(place.ty)?);
            let is_array = matches!(self.module.kind(place.ty)?, Kind::Array(..));
            let element = |cell| b.resource_at(b.offset(place.address, cell * count / cells));
            return Ok((0..cells).map(|cell| if is_array { element(cell) } else { place.address }).collect());
        }
        self.leaves(place, 0, &mut leaves)?;
        let address = self.reach(pointer, place);
        Ok(leaves.into_iter().map(|(ty, offset)| b.load(ty, address, offset)).collect())
    }

    pub(super) fn store(&mut self, pointer: Id, values: &[Register]) -> Result<()> {
        let (place, mut leaves) = (self.place(pointer)?, Vec::new());
        self.leaves(place, 0, &mut leaves)?;
        let address = self.reach(pointer, place);
        leaves.into_iter().zip(values).for_each(|((ty, offset), &value)| self.b.store(ty, address, offset, value));
        Ok(())
    }

    /// Returns whether the instruction is one that only writes memory.
    pub(super) fn write(&mut self, code: Code, x: &[u32]) -> Result<bool> {
        let values = match code {
            Code::Store => self.get(x[1])?,
            Code::AtomicStore => self.get(x[3])?,
            Code::CopyMemory => self.load(x[1])?,
            _ => return Ok(false),
        };
        self.store(x[0], &values).map(|()| true)
    }

    pub(super) fn read(&mut self, operation: &Operation) -> Result<Option<Vec<Register>>> {
        let (b, x) = (self.b, operation.operands);
        Ok(Some(match operation.code {
            Code::Variable => {
                let (_, ty) = self.module.pointee(operation.result_type)?;
                let address = b.variable(Storage::Private, self.module.cells(ty)?, &[])?;
                b.store_cells(&self.module.scalars(ty)?, address, &self.all(&x[1..])?);
                vec![address]
            }
            Code::Load | Code::AtomicLoad => self.load(x[0])?,
            Code::AccessChain | Code::InBoundsAccessChain => {
                let base = self.place(x[0])?;
                let place = x[1..].iter().try_fold(base, |place, &index| self.step(place, index))?;
                self.layouts.insert(operation.result, place.layout);
                vec![place.address]
            }
            Code::ArrayLength => {
                let block = self.place(x[0])?;
                let (offset, array) = self.member(block, x[1])?;
                let bytes =
                    b.integer_by(Integer::Subtract, Type::WORD, b.size(block.address, b.int(0), BYTES), offset.into());
                vec![b.integer_by(Integer::UnsignedDivide, Type::WORD, bytes, self.elements(array)?.0.into())]
            }
            code => {
                let Some(op) = atomic(code) else { return Ok(None) };
                let values = match code {
                    Code::AtomicIIncrement | Code::AtomicIDecrement => vec![b.int(1)],
                    Code::AtomicCompareExchange => self.all(&x[4..])?,
                    _ => self.get(x[3])?,
                };
                let place = self.place(x[0])?;
                vec![b.emit(Op::Atomic(op), operation.ty(), &[vec![self.reach(x[0], place)], values].concat())]
            }
        }))
    }
}

fn atomic(code: Code) -> Option<Combine> {
    Some(Combine::Integer(match code {
        Code::AtomicExchange | Code::AtomicCompareExchange => return Some(Combine::Replace),
        Code::AtomicFAddEXT => return Some(Combine::Float(Float::Add)),
        Code::AtomicFMinEXT => return Some(Combine::Float(Float::Min)),
        Code::AtomicFMaxEXT => return Some(Combine::Float(Float::Max)),
        Code::AtomicIAdd | Code::AtomicIIncrement => Integer::Add,
        Code::AtomicISub | Code::AtomicIDecrement => Integer::Subtract,
        Code::AtomicSMin => Integer::SignedMin,
        Code::AtomicSMax => Integer::SignedMax,
        Code::AtomicUMin => Integer::UnsignedMin,
        Code::AtomicUMax => Integer::UnsignedMax,
        Code::AtomicAnd => Integer::And,
        Code::AtomicOr => Integer::Or,
        Code::AtomicXor => Integer::Xor,
        _ => return None,
    }))
}
