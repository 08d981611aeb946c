//! Sends each method of a built-in object to the code for its kind of object.

use hlslc_interface::ResourceKind;
use hlslc_ir::{Op, Type, Value};
use hlslc_sema::tree::{self, Argument, ExpressionId, Method, TypeId};

use crate::lowerer::Lowerer;
use crate::place::Place;
use crate::scattered::Node;

impl<'a> Lowerer<'a> {
    pub fn method(&mut self, method: Method, object: ExpressionId, declared: &'a [Argument], result: TypeId) -> Value {
        let ty = self.ty(result);
        let value = match self.program[self.program[object].ty] {
            tree::Type::Stream(_, vertex) => Some(self.stream_method(object, vertex, declared)),
            tree::Type::Resource { kind, .. } => {
                let (resource, arguments) = (self.value(object), self.arguments(declared));
                if is_image(kind) {
                    self.image_method(method, resource, &arguments, result)
                } else {
                    self.buffer_method(method, resource, &arguments, result)
                }
            }
            tree::Type::HitObject => self.hit_method(method, object, declared, ty),
            tree::Type::Node(..) => {
                let (object, arguments) = (self.value(object), self.arguments(declared));
                self.node_method(method, object, &arguments.values, ty)
            }
            _ => {
                let (query, arguments) = (self.value(object), self.arguments(declared));
                self.query_method(method, query, &arguments.values, ty)
            }
        };
        let value = value.unwrap_or_else(|| self.unsupported(method.name(), ty));
        if ty == Type::VOID { Value::NONE } else { value }
    }

    /// `Append`, or without an argument `RestartStrip`.
    fn stream_method(&mut self, object: ExpressionId, ty: TypeId, declared: &[Argument]) -> Value {
        let node = if let Place::Scattered(stream) = self.place(object) { Some(self.node(stream.node)) } else { None };
        let Some(&Node::Stream { index, vertex }) = node else {
            return self.failed(Type::VOID, "a stream must be a parameter of a geometry shader");
        };
        let Some(argument) = declared.first() else { return self.ir.emit_void(Op::RestartStrip(index), &[]) };
        let (value, outputs) = (self.value(argument.value), self.node_place(vertex, ty));
        self.store(&outputs, value);
        self.ir.emit_void(Op::EmitVertex(index), &[])
    }
}

fn is_image(kind: ResourceKind) -> bool {
    kind.dimension().is_some() || matches!(kind, ResourceKind::SubpassInput { .. })
}
