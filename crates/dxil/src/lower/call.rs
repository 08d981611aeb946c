//! The functions that a library keeps, and calls to them.
//!
//! Scalars and vectors are passed as they are. Anything else goes by a pointer to its host type, and such a result is
//! written through an extra first parameter.

use hlslc_ir::{FunctionId, Op, Space, Type, TypeKind, Types, Value};

use super::place::{Base, Place};
use super::{Leaves, Lowering};

fn is_direct(types: &Types, ty: Type) -> bool {
    ty == Type::VOID || ty.as_vector().is_some() || types.as_long_vector(ty).is_some()
}

/// DXIL allows an array of arrays, or of matrices, only inside a struct.
fn needs_wrapper(types: &Types, ty: Type) -> bool {
    let TypeKind::Array(element, _) = types.kind(ty) else { return false };
    matches!(types.kind(element), TypeKind::Array(..) | TypeKind::Matrix { .. })
        && types.as_long_vector(element).is_none()
}

impl Lowering<'_, '_> {
    fn host_pointer_type(&mut self, ty: Type) -> Type {
        let pointee = self.out.pool.types.as_pointer(ty).map_or(ty, |(_, pointee)| pointee);
        let is_opaque = |kind| matches!(kind, TypeKind::Resource(_) | TypeKind::RayQuery(_) | TypeKind::Node(..));
        if self.out.pool.types.contains(pointee, &is_opaque) {
            self.error(
                "a function that is not inlined cannot take or return a resource, a ray query or a node's object",
            );
        }
        let types = &mut self.out.pool.types;
        let host = self.context.host_type(types, pointee);
        let whole = if needs_wrapper(types, pointee) { types.tuple(&[host]) } else { host };
        types.pointer(Space::Function, whole)
    }

    /// The place behind a pointer of [`Self::host_pointer_type`].
    fn host_place(&mut self, mut pointer: Value, ty: Type) -> Place {
        if needs_wrapper(&self.out.pool.types, ty) {
            pointer = self.out.access_at(pointer, 0);
        }
        Place::new(ty, Base::Host { pointer, element: None })
    }

    /// Gives the new function its signature and its parameters.
    pub fn start_function(&mut self) {
        let source = self.source;
        let result_pointer = (!is_direct(&self.out.pool.types, source.result)).then_some(source.result);
        let parameters = result_pointer.into_iter().chain(source.parameters.iter().copied());
        let parameters: Vec<_> = parameters
            .map(|ty| if is_direct(&self.out.pool.types, ty) { ty } else { self.host_pointer_type(ty) })
            .collect();
        if !source.insts.is_empty() {
            for (index, &ty) in (0..).zip(&parameters) {
                self.out.emit(Op::Parameter(index), ty, &[]);
            }
        }
        self.out.function.parameters = parameters;
        self.out.function.result = if result_pointer.is_some() { Type::VOID } else { source.result };
    }

    fn parameter_value(&self, index: u32) -> Value {
        Value::at(index as usize + usize::from(!is_direct(&self.out.pool.types, self.source.result)))
    }

    pub fn parameter_place(&mut self, index: u32, ty: Type) -> Place {
        self.host_place(self.parameter_value(index), ty)
    }

    pub fn parameter(&mut self, index: u32, ty: Type) -> Leaves {
        if is_direct(&self.out.pool.types, ty) {
            return self.out.parts(self.parameter_value(index));
        }
        let place = self.parameter_place(index, ty);
        self.load(place)
    }

    pub fn return_from(&mut self, result: Option<Value>) -> Leaves {
        let (ty, leaves) = (self.source.result, self.get(result.unwrap_or(Value::NONE)));
        if ty != Type::VOID && is_direct(&self.out.pool.types, ty) {
            let result = self.out.construct(ty, &leaves);
            self.out.emit_void(Op::Return, &[result]);
        } else {
            if ty != Type::VOID {
                let place = self.host_place(Value::at(0), ty);
                self.store(place, &leaves);
            }
            self.out.emit_void(Op::Return, &[]);
        }
        Leaves::new()
    }

    fn temporary(&mut self, ty: Type) -> (Value, Place) {
        let pointer_type = self.host_pointer_type(ty);
        let pointer = self.out.emit(Op::Variable, pointer_type, &[]);
        (pointer, self.host_place(pointer, ty))
    }

    pub fn call_function(&mut self, callee: FunctionId, ty: Type, args: &[Value]) -> Leaves {
        let result = (!is_direct(&self.out.pool.types, ty)).then(|| self.temporary(ty));
        let mut operands: Vec<_> = result.iter().map(|&(pointer, _)| pointer).collect();
        let mut copies_out = Vec::new();
        for &arg in args {
            let arg_type = self.source_type(arg);
            if is_direct(&self.out.pool.types, arg_type) {
                let leaves = self.get(arg);
                operands.push(self.out.construct(arg_type, &leaves));
                continue;
            }
            let original = self.out.pool.types.as_pointer(arg_type).map(|_| self.place(arg));
            let leaves = match original {
                Some(original) => self.load(original),
                None => self.get(arg),
            };
            let (pointer, copy) = self.temporary(original.map_or(arg_type, |original| original.ty));
            self.store(copy, &leaves);
            operands.push(pointer);
            copies_out.extend(original.map(|original| (copy, original)));
        }
        let value = self.out.emit(Op::Call(callee), if result.is_some() { Type::VOID } else { ty }, &operands);
        for (copy, original) in copies_out {
            let leaves = self.load(copy);
            self.store(original, &leaves);
        }
        match result {
            Some((_, place)) => self.load(place),
            None if ty == Type::VOID => Leaves::new(),
            None => self.out.parts(value),
        }
    }
}
