//! The records and the outputs of a node.

use hlslc_ir::{NodeOp, Op, Space, Type, TypeKind, Value};
use hlslc_sema::tree::{ExpressionId, Method, TypeId};

use crate::lowerer::Lowerer;
use crate::place::Place;

impl Lowerer<'_> {
    pub(super) fn node_method(&mut self, method: Method, object: Value, args: &[Value], ty: Type) -> Option<Value> {
        let op = match method {
            Method::Count => NodeOp::Count,
            Method::FinishedCrossGroupSharing => NodeOp::FinishSharing,
            Method::GetGroupNodeOutputRecords | Method::GetThreadNodeOutputRecords => NodeOp::Allocate,
            Method::GroupIncrementOutputCount => NodeOp::Increment { per_thread: false },
            Method::ThreadIncrementOutputCount => NodeOp::Increment { per_thread: true },
            Method::IsValid => NodeOp::IsValid,
            Method::OutputComplete => NodeOp::Complete,
            _ => return None,
        };
        Some(self.ir.emit(Op::Node(op), ty, &[&[object], args].concat()))
    }

    /// One record, or one of an array of outputs.
    pub fn node_element(&mut self, holder: ExpressionId, index: ExpressionId, element: TypeId) -> Place {
        let (args, ty) = ([self.value(holder), self.value(index)], self.ty(element));
        if let TypeKind::Node(..) = self.ir.pool.types.kind(ty) {
            return Place::Value(self.ir.emit(Op::Node(NodeOp::Output), ty, &args));
        }
        let pointer = self.ir.pool.types.pointer(Space::Record, ty);
        Place::Pointer(self.ir.emit(Op::Node(NodeOp::Record), pointer, &args))
    }
}
