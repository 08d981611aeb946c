//! DXIL's own operations, in code that the linker has raised.

use hlslc_ir::{Op, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::place::Base;
use super::{Leaves, Lowering};
use crate::operation::Operation;

impl Lowering<'_, '_> {
    pub fn linked_operation(&mut self, op: Op, ty: Type, args: &[Value]) -> Leaves {
        let operands: SmallVec<[Value; 20]> = args.iter().map(|&arg| self.whole_operand(arg)).collect();
        let result = self.out.emit(op, ty, &operands);
        match ty {
            Type::VOID => Leaves::new(),
            _ if Operation::of(op) == Some(Operation::CreateHandle) => operands[..].into(),
            _ if self.out.pool.types.as_struct(ty).is_none() => smallvec![result],
            _ => self.out.parts(result).into_iter().flat_map(|field| self.out.parts(field)).collect(),
        }
    }

    fn whole_operand(&mut self, arg: Value) -> Value {
        let (types, ty) = (&self.out.pool.types, self.source_type(arg));
        if types.as_resource(ty).is_some() {
            self.handle(arg)
        } else if types.as_pointer(ty).is_some() {
            match self.place(arg).base {
                Base::Host { pointer, element: None } => pointer,
                _ => self.refuse(Type::U32, "a payload must be a struct")[0],
            }
        } else if types.part_count(ty).is_some() {
            let leaves = self.get(arg);
            self.out.construct(ty, &leaves)
        } else {
            self.one(arg)
        }
    }
}
