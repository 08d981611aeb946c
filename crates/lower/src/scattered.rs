//! Aggregates whose parts are separate globals: structs of resources, and structs of stage inputs or outputs.

use hlslc_ir::{GlobalId, Space, Value};
use hlslc_sema::tree::TypeId;

use crate::emit::Values;
use crate::lowerer::Lowerer;
use crate::place::Place;
use crate::types::member_index;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

/// Where the parts of a value are. An array has the node of its element, unless it is split into `Elements`.
#[derive(Clone)]
pub enum Node {
    /// This global, which has a dimension for each array on the way here.
    Global(GlobalId),
    /// Plain data, which is wherever `Scattered::data` points.
    Data,
    /// A node for each field, and the field's member in the struct of plain data, if it has one.
    Fields(Vec<(NodeId, Option<u32>)>),
    Elements(Vec<NodeId>),
    /// A geometry shader's stream, and where its vertices go.
    Stream {
        index: u8,
        vertex: NodeId,
    },
}

#[derive(Clone)]
pub struct Scattered {
    pub node: NodeId,
    pub ty: TypeId,
    /// The indices of the arrays on the way here.
    pub indices: Values,
    /// A pointer to the plain data that was declared among the resources.
    pub data: Option<Value>,
}

impl Lowerer<'_> {
    pub fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    /// The whole of what a node stands for.
    pub fn node_place(&mut self, node: NodeId, ty: TypeId) -> Place {
        self.settle(Scattered { node, ty, indices: Values::new(), data: None })
    }

    /// A plain pointer, as soon as only one global is left.
    pub fn settle(&mut self, scattered: Scattered) -> Place {
        match (self.node(scattered.node), scattered.data) {
            (&Node::Global(global), _) => {
                let address = self.address_of(global);
                Place::Pointer(scattered.indices.iter().fold(address, |pointer, &index| self.ir.access(pointer, index)))
            }
            (Node::Data, Some(data)) => Place::Pointer(data),
            (Node::Data, None) => Place::Value(self.fresh_value(scattered.ty, true)),
            _ => Place::Scattered(scattered),
        }
    }

    pub fn address_of(&mut self, id: GlobalId) -> Value {
        let global = self.module.global(id);
        self.ir.pool.global(id, global.space, global.ty)
    }

    pub fn scattered_field(&mut self, whole: Scattered, index: usize) -> Place {
        let Node::Fields(fields) = self.node(whole.node) else { return Place::Scattered(whole) };
        let ((node, member), field) = (fields[index], &self.fields(whole.ty)[index]);
        let data = whole.data.zip(member).map(|(data, member)| self.ir.access_at(data, member));
        let place = self.settle(Scattered { node, ty: field.ty, indices: whole.indices, data });
        match field.bits {
            Some(bits) => Place::BitField { unit: Box::new(place), bits, ty: field.ty },
            None => place,
        }
    }

    pub fn scattered_element(&mut self, mut whole: Scattered, index: Value) -> Place {
        if let Node::Elements(elements) = self.node(whole.node) {
            match self.ir.pool.as_bits(index).and_then(|at| elements.get(at as usize)) {
                Some(&element) => whole.node = element,
                // The index may become a constant once loops are unrolled.
                None => {
                    let array = self.gather(&whole);
                    return self.part(Place::Value(array), index);
                }
            }
        } else {
            whole.indices.push(index);
        }
        whole.ty = self.array_shape(whole.ty).map_or(whole.ty, |(element, _)| element);
        whole.data = whole.data.map(|data| self.ir.access(data, index));
        self.settle(whole)
    }

    /// The places of the IR's parts of an aggregate. Bit fields give their units.
    fn scattered_parts(&mut self, whole: &Scattered) -> Vec<Place> {
        if let Some((_, length)) = self.array_shape(whole.ty) {
            return (0..length).map(|index| self.part_at(Place::Scattered(whole.clone()), index)).collect();
        }
        let mut parts = Vec::new();
        for index in 0..self.fields(whole.ty).len() {
            if member_index(self.fields(whole.ty), index) as usize == parts.len() {
                parts.push(match self.scattered_field(whole.clone(), index) {
                    Place::BitField { unit, .. } => *unit,
                    place => place,
                });
            }
        }
        parts
    }

    pub fn gather(&mut self, whole: &Scattered) -> Value {
        let ty = self.ty(whole.ty);
        if let Node::Stream { .. } = self.node(whole.node) {
            return self.failed(ty, "a stream cannot be copied; pass it as an 'inout' argument");
        }
        let parts: Vec<Value> = self.scattered_parts(whole).iter().map(|part| self.load(part)).collect();
        self.ir.construct(ty, &parts)
    }

    pub fn scatter(&mut self, whole: &Scattered, value: Value) {
        for (index, place) in (0..).zip(self.scattered_parts(whole)) {
            let part = self.ir.extract(value, index);
            let part = self.precise_if(self.is_precise_output(&place), part);
            self.store(&place, part);
        }
    }

    pub fn is_precise_output(&self, place: &Place) -> bool {
        let Place::Pointer(pointer) = *place else { return false };
        let global = self.ir.pool.as_global(self.ir.function.pointer_root(pointer));
        global.and_then(|id| self.module.global(id).varying()).is_some_and(|varying| varying.precise)
    }

    pub fn is_output(&self, node: NodeId) -> bool {
        match self.node(node) {
            &Node::Global(global) => self.module.global(global).space == Space::Output,
            Node::Fields(fields) => fields.iter().any(|&(field, _)| self.is_output(field)),
            _ => false,
        }
    }
}
