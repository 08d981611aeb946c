//! The nodes of a work graph, in `SPV_AMDX_shader_enqueue`.
//!
//! A node's records are a pointer to an array of payloads. An output is no value: its port is the array's type.

use hlslc_interface::{NodeLaunch, NodeObject};
use hlslc_ir::{EntryPoint, NodeOp, Op, Port, Type, Value};
use spirv::{BuiltIn, Decoration, ExecutionMode as Mode, Op as Code, Scope, StorageClass};

use super::Writer;
use super::binary::{Id, Words, string};
use super::body::Body;
use super::memory::Place;
use crate::layout::{Rule, ShapeId};

const PAYLOADS: u32 = StorageClass::NodePayloadAMDX as u32;

impl Writer<'_> {
    fn node_name(&mut self, name: &str) -> Id {
        self.binary.intern(Code::ConstantStringAMDX as u32, None, &string(name))
    }

    pub(super) fn write_node_modes(&mut self, entry: &EntryPoint, function: Id) {
        let node = &entry.attributes.node;
        if node.launch != NodeLaunch::Broadcasting {
            self.binary.modes.push(Code::ExecutionMode, &[function, Mode::CoalescingAMDX as u32], &[]);
        }
        let shared = node.shares_input_of.as_ref().map(|it| vec![self.node_name(&it.name), self.u32(it.index)]);
        let mut numbers = |numbers: &[u32]| Vec::from_iter(numbers.iter().map(|&number| self.u32(number)));
        let modes = [
            (Mode::ShaderIndexAMDX, Some(numbers(&[node.id.as_ref().map_or(0, |id| id.index)]))),
            (Mode::MaxNodeRecursionAMDX, (node.max_recursion > 0).then(|| numbers(&[node.max_recursion]))),
            (Mode::SharesInputWithAMDX, shared),
            (Mode::StaticNumWorkgroupsAMDX, node.grid.map(|grid| numbers(&grid))),
            (Mode::MaxNumWorkgroupsAMDX, node.max_grid.map(|grid| numbers(&grid))),
        ];
        for (mode, operands) in modes.into_iter().filter_map(|(mode, operands)| Some((mode, operands?))) {
            self.binary.modes.push(Code::ExecutionModeId, &[function, mode as u32], &operands);
        }
    }

    fn record_shape(&mut self, record: Type) -> ShapeId {
        self.layouts.of(record, None, Rule::Scalar, self.diagnostics).shape
    }

    /// The type of one payload.
    fn record_type(&mut self, record: Type) -> Id {
        if record == Type::VOID {
            return self.binary.declare_type(Code::TypeStruct, &[]);
        }
        let shape = self.record_shape(record);
        self.stored_type_id(record, shape)
    }

    /// Each port has an array type of its own, which says where it leads.
    fn port_type(&mut self, entry: &EntryPoint, position: usize) -> Id {
        let key = [Code::TypeNodePayloadArrayAMDX as u32, entry.function.0, position as u32];
        let ((id, is_new), port) = (self.binary.find(Words::from_slice(&key)), &entry.ports[position]);
        if !is_new {
            return id;
        }
        let sharer = port.shares_records_with.and_then(|output| output_position(entry, output));
        let sharer = sharer.map(|position| self.port_type(entry, position));
        let is_output = port.object.is_output();
        let decorations = [
            (Decoration::PayloadNodeNameAMDX, is_output.then(|| self.node_name(&port.target.name))),
            (
                Decoration::PayloadNodeBaseIndexAMDX,
                (is_output && port.target.index > 0).then(|| self.u32(port.target.index)),
            ),
            (Decoration::NodeMaxPayloadsAMDX, sharer.is_none().then(|| self.u32(port.max_records.unwrap_or(1)))),
            (Decoration::NodeSharesPayloadLimitsWithAMDX, sharer),
            (Decoration::PayloadNodeArraySizeAMDX, port.array_size.filter(|&it| it != u32::MAX).map(|it| self.u32(it))),
        ];
        let record = self.record_type(port.record);
        self.binary.declarations.push(Code::TypeNodePayloadArrayAMDX, &[id, record], &[]);
        for (decoration, operand) in decorations.into_iter().filter_map(|(it, operand)| Some((it, operand?))) {
            self.binary.decorations.push(Code::DecorateId, &[id, decoration as u32, operand], &[]);
        }
        if port.allows_sparse_nodes {
            self.binary.decorate(id, Decoration::PayloadNodeSparseArrayAMDX, &[]);
        }
        id
    }

    /// Declares every port, used or not, since they are the graph's edges. Gives the input's variable.
    pub(super) fn declare_ports(&mut self, entry: &EntryPoint) -> Option<usize> {
        let types: Vec<Id> = (0..entry.ports.len()).map(|position| self.port_type(entry, position)).collect();
        let input = entry.ports.iter().position(|port| port.object.is_input())?;
        Some(self.add_variable(0, &entry.ports[input].target.name, PAYLOADS, types[input]).number)
    }
}

/// Where the output with this number is among all the ports.
fn output_position(entry: &EntryPoint, output: u32) -> Option<usize> {
    let is_output = |(_, port): &(usize, &Port)| port.object.is_output();
    entry.ports.iter().enumerate().filter(is_output).nth(output as usize).map(|(position, _)| position)
}

impl Body<'_, '_> {
    /// The type of the port that an output is, and its index among that port's nodes.
    fn output(&mut self, mut output: Value) -> (Id, Id) {
        let mut index = self.out.u32(0);
        if let Some((Op::Node(NodeOp::Output), &[array, element])) = self.function.definition(output) {
            (output, index) = (array, self.id(element));
        }
        let port = match (self.function.definition(output), self.entry) {
            (Some((Op::Node(NodeOp::Port { index, .. }), _)), Some(entry)) => {
                output_position(entry, index.into()).map(|it| (entry, it))
            }
            _ => None,
        };
        match port {
            Some((entry, position)) => (self.out.port_type(entry, position), index),
            None => (self.out.error("this must be one and the same of a node's outputs on every path"), index),
        }
    }

    fn allocate(&mut self, args: &[Value], per_thread: bool) -> Id {
        let ((port, index), count) = (self.output(args[0]), self.id(args[1]));
        let scope = self.out.u32(if per_thread { Scope::Invocation } else { Scope::Workgroup } as u32);
        let (pointer, id) = (self.out.pointer_type(PAYLOADS, port), self.out.binary.new_id());
        self.emit_void(Code::AllocateNodePayloadsAMDX, &[pointer, id, scope, count, index]);
        id
    }

    pub(super) fn node_operation(&mut self, op: NodeOp, ty: Type, args: &[Value]) -> Id {
        match op {
            NodeOp::Port { .. } => self.facts.node_input.map_or(0, |number| self.out.variables.declarations[number].id),
            NodeOp::Output | NodeOp::Record => 0,
            NodeOp::Allocate => {
                let kind = self.pool.types.kind(ty);
                self.allocate(args, matches!(kind, hlslc_ir::TypeKind::Node(NodeObject::ThreadNodeOutputRecords, _)))
            }
            NodeOp::Increment { per_thread } => {
                let records = self.allocate(args, per_thread);
                self.emit_void(Code::EnqueueNodePayloadsAMDX, &[records])
            }
            NodeOp::Complete => {
                let records = self.id(args[0]);
                self.emit_void(Code::EnqueueNodePayloadsAMDX, &[records])
            }
            NodeOp::Count => self.emit_on(Code::NodePayloadArrayLengthAMDX, ty, args),
            NodeOp::FinishSharing => self.emit_on(Code::FinishWritingNodePayloadAMDX, ty, args),
            NodeOp::IsValid => {
                let (port, index) = self.output(args[0]);
                // The specification names the type here, but `spirv-val` wants what DXC writes: a variable of that type.
                let example = self.local_typed(port);
                self.emit(Code::IsNodePayloadValidAMDX, ty, &[example, index])
            }
            NodeOp::RemainingRecursion => self.load_builtin(BuiltIn::RemainingRecursionLevelsAMDX, ty),
        }
    }

    pub(super) fn record(&mut self, record: Type, args: &[Value]) -> Place {
        let place = Place::logical(self.id(args[0]), PAYLOADS, record);
        Place { indices: Words::from_slice(&[self.id(args[1])]), shape: self.out.record_shape(record), ..place }
    }
}
