//! The functions that a library keeps, and calls to them, by DXC's conventions.
//!
//! Scalars and vectors are passed as they are, and a matrix as a struct of its rows. Anything else goes by a pointer to its
//! host type, and such a result is written through an extra first parameter.

use hlslc_interface::{MatrixLayout, ShaderModel};
use hlslc_ir::{FunctionId, Member, Op, Space, Struct, Type, TypeKind, Types, Value};

use super::place::{Base, Place, stored_scalar};
use super::{Leaves, Lowering};
use crate::target::{LOAD_WHOLE, STORE_WHOLE};

/// A parameter or a result, as the source has it.
#[derive(Clone, Copy)]
struct Declared {
    ty: Type,
    matrix: Option<MatrixLayout>,
}

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Direct,
    Rows(MatrixLayout),
    Pointer,
}

impl Declared {
    /// Position zero is the result's.
    fn at(ty: Type, matrices: &[Option<MatrixLayout>], position: usize) -> Declared {
        Declared { ty, matrix: matrices.get(position).copied().flatten() }
    }

    fn passing(self, types: &Types) -> Passing {
        match self.matrix {
            Some(shape) if types.scalar_of(self.ty).is_some() => Passing::Rows(shape),
            _ if self.ty == Type::VOID || self.ty.as_vector().is_some() => Passing::Direct,
            _ if types.as_long_vector(self.ty).is_some() => Passing::Direct,
            _ => Passing::Pointer,
        }
    }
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
        let has = |test: fn(TypeKind) -> bool| self.out.pool.types.contains(pointee, &test);
        if has(|kind| matches!(kind, TypeKind::RayQuery(_) | TypeKind::Node(..))) {
            self.error("a function that is not inlined cannot take or return a ray query or a node's object");
        } else if has(|kind| matches!(kind, TypeKind::Resource(_) | TypeKind::HitObject))
            && self.context.profile.model != ShaderModel::OFFLINE
        {
            self.error("a function that is not inlined can take or return a resource or a hit object only in a lib_6_x library");
        }
        let types = &mut self.out.pool.types;
        let host = self.context.host_type(types, pointee);
        let whole = if needs_wrapper(types, pointee) { types.tuple(&[host]) } else { host };
        types.pointer(Space::Function, whole)
    }

    /// The place behind a pointer of [`Self::host_pointer_type`].
    fn host_place(&mut self, mut pointer: Value, Declared { ty, matrix }: Declared) -> Place {
        if needs_wrapper(&self.out.pool.types, ty) {
            pointer = self.out.access_at(pointer, 0);
        }
        Place { ty, matrix, base: Base::Host { pointer, element: None } }
    }

    fn rows_type(&mut self, ty: Type, MatrixLayout { rows, columns, .. }: MatrixLayout) -> Type {
        let (types, structs) = (&mut self.out.pool.types, &mut self.context.matrix_structs);
        let scalar = types.scalar_of(ty).expect("a matrix has components");
        *structs.entry((scalar, rows, columns)).or_insert_with(|| {
            let members = vec![Member::new("", types.array(Type::vector(stored_scalar(scalar), columns), rows.into()))];
            let name = format!("class.matrix.{}.{rows}.{columns}", scalar.signed().name());
            types.add_struct(Struct {
                qualified_name: name.as_str().into(),
                name: name.into(),
                members,
                ..Struct::default()
            })
        })
    }

    /// A variable for the struct of a matrix's rows, and the place of those.
    fn rows_variable(&mut self, ty: Type, shape: MatrixLayout) -> (Value, Place) {
        let (whole, types) = (self.rows_type(ty, shape), &mut self.out.pool.types);
        let rows = types.array(
            Type::vector(types.scalar_of(ty).expect("a matrix has components"), shape.columns),
            shape.rows.into(),
        );
        let variable = self.out.variable(whole);
        (variable, Place::new(rows, Base::Host { pointer: self.out.access_at(variable, 0), element: None }))
    }

    fn passed_type(&mut self, declared: Declared) -> Type {
        match declared.passing(&self.out.pool.types) {
            Passing::Direct => declared.ty,
            Passing::Rows(shape) => self.rows_type(declared.ty, shape),
            Passing::Pointer => self.host_pointer_type(declared.ty),
        }
    }

    /// The value that is passed for some leaves, which may be a pointer to a copy of them.
    fn pack(&mut self, declared: Declared, leaves: &[Value]) -> Value {
        match declared.passing(&self.out.pool.types) {
            Passing::Direct => self.out.construct(declared.ty, leaves),
            Passing::Rows(shape) => {
                let (variable, place) = self.rows_variable(declared.ty, shape);
                self.store(place, leaves);
                self.out.emit(LOAD_WHOLE, self.out.pointer_type(variable).1, &[variable])
            }
            Passing::Pointer => {
                let (pointer, place) = self.temporary(declared);
                self.store(place, leaves);
                pointer
            }
        }
    }

    fn unpack(&mut self, declared: Declared, value: Value) -> Leaves {
        let place = match declared.passing(&self.out.pool.types) {
            Passing::Direct if declared.ty == Type::VOID => return Leaves::new(),
            Passing::Direct => return self.out.parts(value),
            Passing::Rows(shape) => {
                let (variable, place) = self.rows_variable(declared.ty, shape);
                self.out.emit_void(STORE_WHOLE, &[variable, value]);
                place
            }
            Passing::Pointer => self.host_place(value, declared),
        };
        self.load(place)
    }

    fn temporary(&mut self, declared: Declared) -> (Value, Place) {
        let pointer_type = self.host_pointer_type(declared.ty);
        let pointer = self.out.emit(Op::Variable, pointer_type, &[]);
        (pointer, self.host_place(pointer, declared))
    }

    fn own_result(&self) -> (Declared, Passing) {
        let declared = Declared::at(self.source.result, &self.source.matrices, 0);
        (declared, declared.passing(&self.out.pool.types))
    }

    /// Gives the new function its signature and its parameters.
    pub fn start_function(&mut self) {
        let (source, (result, passing)) = (self.source, self.own_result());
        let own = (1..).zip(&source.parameters).map(|(position, &ty)| Declared::at(ty, &source.matrices, position));
        let parameters = (passing == Passing::Pointer).then_some(result).into_iter().chain(own);
        let parameters: Vec<_> = parameters.map(|declared| self.passed_type(declared)).collect();
        if !source.insts.is_empty() {
            for (index, &ty) in (0..).zip(&parameters) {
                self.out.emit(Op::Parameter(index), ty, &[]);
            }
        }
        self.out.function.parameters = parameters.into();
        self.out.function.result = if passing == Passing::Pointer { Type::VOID } else { self.passed_type(result) };
    }

    fn own_parameter(&self, index: u32, ty: Type) -> (Declared, Value) {
        let value = Value::at(index as usize + usize::from(self.own_result().1 == Passing::Pointer));
        (Declared::at(ty, &self.source.matrices, index as usize + 1), value)
    }

    pub fn parameter_place(&mut self, index: u32, ty: Type) -> Place {
        let (declared, pointer) = self.own_parameter(index, ty);
        self.host_place(pointer, declared)
    }

    pub fn parameter(&mut self, index: u32, ty: Type) -> Leaves {
        let (declared, value) = self.own_parameter(index, ty);
        self.unpack(declared, value)
    }

    pub fn return_from(&mut self, result: Option<Value>) -> Leaves {
        let ((declared, passing), leaves) = (self.own_result(), self.get(result.unwrap_or(Value::NONE)));
        let mut given = None;
        if passing == Passing::Pointer {
            let place = self.host_place(Value::at(0), declared);
            self.store(place, &leaves);
        } else if declared.ty != Type::VOID {
            given = Some(self.pack(declared, &leaves));
        }
        self.out.emit_void(Op::Return, given.as_slice());
        Leaves::new()
    }

    pub fn call_function(&mut self, callee: FunctionId, ty: Type, args: &[Value]) -> Leaves {
        let all = self.context.matrices;
        let matrices = &all[callee.index()];
        let result = Declared::at(ty, matrices, 0);
        let result_pointer =
            (result.passing(&self.out.pool.types) == Passing::Pointer).then(|| self.temporary(result).0);
        let (mut operands, mut copies_out) = (Vec::from_iter(result_pointer), Vec::new());
        for (position, &arg) in (1..).zip(args) {
            let declared = Declared::at(self.source_type(arg), matrices, position);
            if self.out.pool.types.as_pointer(declared.ty).is_none() {
                let leaves = self.get(arg);
                operands.push(self.pack(declared, &leaves));
                continue;
            }
            let original = self.place(arg);
            let (leaves, (pointer, copy)) =
                (self.load(original), self.temporary(Declared { ty: original.ty, ..declared }));
            self.store(copy, &leaves);
            operands.push(pointer);
            copies_out.push((copy, original));
        }
        let passed = if result_pointer.is_some() { Type::VOID } else { self.passed_type(result) };
        let value = self.out.emit(Op::Call(callee), passed, &operands);
        for (copy, original) in copies_out {
            let leaves = self.load(copy);
            self.store(original, &leaves);
        }
        self.unpack(result, result_pointer.unwrap_or(value))
    }
}
