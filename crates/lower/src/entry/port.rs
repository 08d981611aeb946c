//! The input and the outputs of a node.

use hlslc_interface::{Coherence, NodeName, NodeObject};
use hlslc_ir::{NodeOp, Op, Port, Space};
use hlslc_sema::tree::{self, Parameter, Passing, TypeId};

use crate::call::Call;
use crate::instance::Route;
use crate::lowerer::Lowerer;

impl Lowerer<'_> {
    pub(super) fn pass_port(
        &mut self,
        node: &tree::Function,
        parameter: &Parameter,
        (object, record): (NodeObject, TypeId),
        call: &mut Call,
    ) {
        let (local, attributes) =
            (&self.program[parameter.local], parameter.port.as_deref().cloned().unwrap_or_default());
        let locals = node.parameters.iter().map(|it| &self.program[it.local]);
        let outputs: Vec<_> = locals
            .filter(|it| matches!(self.program[it.ty], tree::Type::Node(object, _) if object.is_output()))
            .collect();
        let position = |name: String| outputs.iter().position(|it| self.text(it.name) == name).map(|at| at as u32);
        let globally_coherent = local.coherence == Coherence::Global;
        let port = Port {
            object,
            target: attributes.id.unwrap_or_else(|| NodeName { name: self.text(local.name).to_owned(), index: 0 }),
            max_records: attributes.max_records,
            shares_records_with: attributes.shares_records_with.and_then(position),
            array_size: if attributes.is_unbounded { Some(u32::MAX) } else { attributes.array_size },
            allows_sparse_nodes: attributes.allows_sparse_nodes || attributes.is_unbounded,
            globally_coherent,
            span: local.span,
            record: self.ty(record),
        };
        let ports = &mut self.entry_mut().ports;
        let index = ports.iter().filter(|it| it.object.is_output() == object.is_output()).count() as u16;
        ports.push(port);
        let ty = self.ty(local.ty);
        let handle = self.ir.emit(Op::Node(NodeOp::Port { index, globally_coherent }), ty, &[]);
        match parameter.passing {
            Passing::In => call.pass(Route::Value, handle),
            _ => call.pass(Route::Pointer(Space::Function), self.temporary(handle)),
        }
    }
}
