//! Stage inputs and outputs.

use hlslc_interface::{Scalar, Stage};
use hlslc_ir::{Interpolate, Op, Type, Value};
use smallvec::smallvec;

use super::place::{Base, Offset, Place, ROW_COLUMNS, stored_scalar};
use super::{Leaves, Lowering};
use crate::operation::Operation;
use crate::signature::{Route, Side};

impl Lowering<'_, '_> {
    /// The element, row and column.
    fn element_operands(&mut self, id: u32, offset: Offset) -> Leaves {
        let (row, column) = self.row_and_column(offset, ROW_COLUMNS);
        smallvec![self.u32(id), row, self.u32(column)]
    }

    pub fn load_varying(&mut self, route: Route, vertex: Value, offset: Offset, scalar: Scalar) -> Value {
        let (operation, id) = match route {
            Route::Element { side: Side::Input, id, .. } => (Operation::LoadInput, id),
            Route::Element { stage: Stage::Hull, side: Side::Output, id } => (Operation::LoadOutputControlPoint, id),
            Route::Element { stage: Stage::Domain, side: Side::Patch, id } => (Operation::LoadPatchConstant, id),
            Route::Read(operation) => {
                let ty = if operation == Operation::DomainLocation { Type::F32 } else { Type::U32 };
                let component = [self.u32(offset.constant % ROW_COLUMNS)];
                let value = self.call(operation, ty, &component[..operation.describe().signature.len() - 1]);
                return self.out.convert(value, scalar);
            }
            Route::AlwaysFalse => return self.out.pool.zero(Type::scalar(scalar)),
            _ => return self.refuse(Type::scalar(scalar), "this output cannot be read")[0],
        };
        let mut args = self.element_operands(id, offset);
        if operation != Operation::LoadPatchConstant {
            args.push(vertex);
        }
        let stored = self.call(operation, Type::scalar(stored_scalar(scalar)), &args);
        self.out.convert(stored, scalar)
    }

    pub fn store_varying(&mut self, route: Route, vertex: Value, offset: Offset, value: Value) {
        let (operation, id, offset) = match route {
            Route::Element { stage: Stage::Mesh, side: Side::Output, id } => (Operation::StoreVertexOutput, id, offset),
            Route::Element { stage: Stage::Mesh, side: Side::Patch, id } => {
                (Operation::StorePrimitiveOutput, id, offset)
            }
            Route::Element { stage: Stage::Hull, side: Side::Patch, id } => (Operation::StorePatchConstant, id, offset),
            Route::Element { side: Side::Output, id, .. } => (Operation::StoreOutput, id, offset),
            Route::Targets { first_id } => {
                let column = Offset::ZERO.plus(offset.constant % ROW_COLUMNS);
                (Operation::StoreOutput, first_id + offset.constant / ROW_COLUMNS, column)
            }
            _ => return self.error("this input cannot be written to"),
        };
        let mut args = self.element_operands(id, offset);
        args.push(self.for_storage(value));
        if matches!(operation, Operation::StoreVertexOutput | Operation::StorePrimitiveOutput) {
            args.push(vertex);
        }
        self.call_void(operation, &args);
    }

    pub fn store_indices(&mut self, primitive: Value, indices: &[Value]) {
        match *indices {
            [a, b] => {
                let unused = self.u32(0);
                self.store_indices(primitive, &[a, b, unused])
            }
            [a, b, c] => drop(self.call_void(Operation::EmitIndices, &[primitive, a, b, c])),
            _ => self.error("a primitive's indices must be written all at once"),
        }
    }

    pub fn interpolate(&mut self, kind: Interpolate, ty: Type, args: &[Value]) -> Leaves {
        let Some((Op::Load, &[pointer])) = self.source.definition(args[0]) else {
            return self.refuse(ty, NOT_AN_INPUT);
        };
        let operation = match kind {
            Interpolate::Centroid => Operation::EvalCentroid,
            Interpolate::Sample => Operation::EvalSampleIndex,
            Interpolate::Snapped => Operation::EvalSnapped,
            Interpolate::Vertex => Operation::AttributeAtVertex,
        };
        let (place, position) = (self.place(pointer), self.get_all(&args[1..]));
        self.components(place).into_iter().map(|component| self.evaluate(operation, component, &position)).collect()
    }

    fn evaluate(&mut self, operation: Operation, component: Place, position: &[Value]) -> Value {
        let scalar = component.ty.as_scalar().unwrap_or(Scalar::F32);
        match component.base {
            Base::Varying { route: Route::Element { side: Side::Input, id, .. }, offset, .. } => {
                let mut args = self.element_operands(id, offset);
                args.extend_from_slice(position);
                let stored = self.call(operation, Type::scalar(stored_scalar(scalar)), &args);
                self.out.convert(stored, scalar)
            }
            Base::Choice { index, first, count } => {
                let options: Vec<Leaves> = (first..first + count)
                    .map(|at| smallvec![self.evaluate(operation, self.places[at as usize], position)])
                    .collect();
                self.choose(index, options)[0]
            }
            _ => self.refuse(component.ty, NOT_AN_INPUT)[0],
        }
    }
}

const NOT_AN_INPUT: &str = "only an input of the pixel shader can be evaluated at another position";
