//! The handles and the records of a node.

use hlslc_container::node::GLOBALLY_COHERENT;
use hlslc_interface::NodeObject;
use hlslc_ir::{NodeOp, Space, Type, TypeKind, Value};
use smallvec::smallvec;

use super::memory::Vectors;
use super::place::{Base, Place};
use super::{Leaves, Lowering};
use crate::operation::Operation;

impl Lowering<'_, '_> {
    pub fn node(&mut self, op: NodeOp, ty: Type, args: &[Value]) -> Leaves {
        use Operation::*;
        let made = if let TypeKind::Node(object, record) = self.out.pool.types.kind(ty) {
            Some((object, record))
        } else {
            None
        };
        let (mut operands, mut flags) = (self.get_all(args), 0);
        let operation = match op {
            NodeOp::Port { index, globally_coherent } => {
                operands.push(self.u32(index.into()));
                flags = if globally_coherent { GLOBALLY_COHERENT } else { 0 };
                if made.is_some_and(|it| it.0.is_output()) {
                    CreateNodeOutputHandle
                } else {
                    CreateNodeInputRecordHandle
                }
            }
            NodeOp::Allocate => {
                operands.push(Value::from_bool(made.is_some_and(|it| it.0 == NodeObject::ThreadNodeOutputRecords)));
                AllocateNodeOutputRecords
            }
            NodeOp::Increment { per_thread } => {
                operands.push(Value::from_bool(per_thread));
                IncrementOutputCount
            }
            NodeOp::Output => {
                // An element's handle is described as its array is.
                flags = NodeObject::NodeOutputArray as u32 & !(NodeObject::NodeOutput as u32);
                IndexNodeHandle
            }
            NodeOp::Record => unreachable!("a pointer is lowered to a place"),
            NodeOp::Complete => OutputComplete,
            NodeOp::Count => GetInputRecordCount,
            NodeOp::FinishSharing => FinishedCrossGroupSharing,
            NodeOp::IsValid => NodeOutputIsValid,
            NodeOp::RemainingRecursion => GetRemainingRecursionLevels,
        };
        let result = self.call(operation, ty, &operands);
        let Some((object, record)) = made else { return smallvec![result] };
        let types = &self.out.pool.types;
        let words = [flags | crate::node::flags(types, object, record), self.context.layouts.tight_size(types, record)];
        let words = words.map(|word| self.u32(word));
        let args = [result, self.out.vector(&words)];
        smallvec![self.call(if object.is_output() { AnnotateNodeHandle } else { AnnotateNodeRecordHandle }, ty, &args)]
    }

    pub fn record(&mut self, ty: Type, args: &[Value]) -> Place {
        let host = self.context.host_type_with(&mut self.out.pool.types, ty, Vectors::Arrays);
        let (pointer, operands) = (self.out.pool.types.pointer(Space::Record, host), self.get_all(args));
        Place::new(
            ty,
            Base::Host { pointer: self.call(Operation::GetNodeRecordPtr, pointer, &operands), element: None },
        )
    }
}
