//! The `Interlocked` functions and methods.

use hlslc_interface::Scalar;
use hlslc_ir::{Atomic, Op, Space, Type, Value};
use hlslc_sema::tree::{Intrinsic, Method};

use super::Arguments;
use crate::lowerer::Lowerer;
use crate::place::Place;

pub fn intrinsic_atomic(intrinsic: Intrinsic) -> Option<Atomic> {
    use Intrinsic::*;
    Some(match intrinsic {
        InterlockedAdd => Atomic::Add,
        InterlockedAnd => Atomic::And,
        InterlockedOr => Atomic::Or,
        InterlockedXor => Atomic::Xor,
        InterlockedMin => Atomic::Min,
        InterlockedMax => Atomic::Max,
        InterlockedExchange => Atomic::Exchange,
        InterlockedCompareExchange
        | InterlockedCompareExchangeFloatBitwise
        | InterlockedCompareStore
        | InterlockedCompareStoreFloatBitwise => Atomic::CompareExchange,
        _ => return None,
    })
}

pub fn method_atomic(method: Method) -> Option<Atomic> {
    use Method::*;
    Some(match method {
        InterlockedAdd | InterlockedAdd64 => Atomic::Add,
        InterlockedAnd | InterlockedAnd64 => Atomic::And,
        InterlockedOr | InterlockedOr64 => Atomic::Or,
        InterlockedXor | InterlockedXor64 => Atomic::Xor,
        InterlockedMin | InterlockedMin64 => Atomic::Min,
        InterlockedMax | InterlockedMax64 => Atomic::Max,
        InterlockedExchange | InterlockedExchange64 | InterlockedExchangeFloat => Atomic::Exchange,
        InterlockedCompareExchange
        | InterlockedCompareExchange64
        | InterlockedCompareExchangeFloatBitwise
        | InterlockedCompareStore
        | InterlockedCompareStore64
        | InterlockedCompareStoreFloatBitwise => Atomic::CompareExchange,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn atomic_on_place(&mut self, operation: Atomic, arguments: &Arguments) {
        match arguments.place(0).and_then(|place| self.atomic_pointer(place)) {
            Some(pointer) => self.atomic(operation, pointer, arguments),
            None => self.error("an atomic operation needs a scalar in groupshared memory or in a writable resource"),
        }
    }

    fn atomic_pointer(&mut self, place: &Place) -> Option<Value> {
        let Place::Texel { operands, .. } = place else {
            return self.pointer_in(place, |space| {
                matches!(space, Space::Workgroup | Space::Storage | Space::Device | Space::Record | Space::Spirv(_))
            });
        };
        let image =
            self.ir.pool.types.as_resource(self.ir.type_of(operands.image)).filter(|image| image.kind.is_writable())?;
        let ty = self.ir.pool.types.pointer(Space::Texel, Type::scalar(image.element.as_scalar()?));
        Some(self.ir.emit(Op::TexelPointer, ty, &[operands.image, operands.coordinate, operands.sample]))
    }

    pub(super) fn atomic_on_bytes(&mut self, operation: Atomic, buffer: Value, arguments: &Arguments) {
        let scalar = self.ir.scalar_of(arguments.values[1]).unwrap_or(Scalar::U32);
        let ty = self.ir.pool.types.pointer(Space::Storage, Type::scalar(scalar));
        let pointer = self.ir.emit(Op::RawPointer, ty, &[buffer, arguments.values[0]]);
        self.atomic(operation, pointer, arguments);
    }

    /// The arguments are the destination, perhaps a comparand, the value, and perhaps a place for the old value.
    fn atomic(&mut self, operation: Atomic, pointer: Value, arguments: &Arguments) {
        let (args, ty) = (&arguments.values, self.ir.pointer_type(pointer).1);
        let operands: &[Value] =
            if operation == Atomic::CompareExchange { &[pointer, args[2], args[1]] } else { &[pointer, args[1]] };
        let old = self.ir.emit(Op::Atomic(operation), ty, operands);
        self.set_outputs(arguments, operands.len(), &[old]);
    }
}
