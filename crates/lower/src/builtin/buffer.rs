//! The methods of structured and byte-address buffers.

use hlslc_interface::ResourceKind;
use hlslc_ir::{Op, Type, Value};
use hlslc_sema::tree::{Method, Role, TypeId};

use super::Arguments;
use super::atomic::method_atomic;
use crate::lowerer::Lowerer;

impl Lowerer<'_> {
    pub fn resource_kind(&self, resource: Value) -> ResourceKind {
        self.ir
            .pool
            .types
            .as_resource(self.ir.type_of(resource))
            .map_or(ResourceKind::Sampler, |resource| resource.kind)
    }

    /// A pointer to an element of a structured buffer.
    pub(super) fn buffer_element(&mut self, buffer: Value, index: Value) -> Value {
        let elements = self.ir.contents(buffer);
        self.ir.access(elements, index)
    }

    pub(super) fn buffer_method(
        &mut self,
        method: Method,
        buffer: Value,
        arguments: &Arguments,
        result: TypeId,
    ) -> Option<Value> {
        let args = &arguments.values;
        let status_position = arguments.position(Role::Status);
        if status_position.is_some() && !self.ir.target.has_buffer_residency {
            let (ty, target) = (self.ty(result), self.ir.target.name);
            return Some(
                self.failed(ty, format!("{target} gives no residency status for a structured or byte-address buffer")),
            );
        }
        match method {
            Method::GetDimensions => {
                let ty = self.ir.pool.types.tuple(&[Type::U32, Type::U32]);
                let size = self.ir.emit(Op::BufferSize, ty, &[buffer]);
                let parts = self.ir.parts(size);
                self.set_outputs(arguments, 0, &parts);
            }
            Method::IncrementCounter => return Some(self.ir.emit(Op::UpdateCounter(1), Type::U32, &[buffer])),
            Method::DecrementCounter => return Some(self.ir.emit(Op::UpdateCounter(-1), Type::U32, &[buffer])),
            Method::Append => {
                let index = self.ir.emit(Op::UpdateCounter(1), Type::U32, &[buffer]);
                let element = self.buffer_element(buffer, index);
                self.ir.store(element, args[0]);
            }
            Method::Consume => {
                let index = self.ir.emit(Op::UpdateCounter(-1), Type::U32, &[buffer]);
                let element = self.buffer_element(buffer, index);
                return Some(self.ir.load(element));
            }
            Method::Load if self.resource_kind(buffer).is_structured() => {
                let element = self.buffer_element(buffer, args[0]);
                let value = match status_position {
                    None => self.ir.load(element),
                    Some(position) => {
                        let ty = self.ty(result);
                        let ty = self.ir.pool.types.tuple(&[ty, Type::U32]);
                        let loaded = self.ir.emit(Op::LoadWithStatus, ty, &[element]);
                        self.split_status(loaded, arguments, position)
                    }
                };
                return Some(if self.ir.target.loads_bare_matrices_by_row {
                    self.in_stored_order(value, result)
                } else {
                    value
                });
            }
            Method::Load | Method::Load2 | Method::Load3 | Method::Load4 => {
                let (value, status) = self.load_bytes(buffer, args[0], result, status_position.is_some());
                status_position.into_iter().for_each(|position| self.set_outputs(arguments, position, &[status]));
                return Some(value);
            }
            Method::Store | Method::Store2 | Method::Store3 | Method::Store4 => {
                self.store_bytes(buffer, args[0], arguments.declared[1].parameter, args[1]);
            }
            _ => self.atomic_on_bytes(method_atomic(method)?, buffer, arguments),
        }
        Some(Value::NONE)
    }

    /// Stores the status from a tuple of a value and a status, and gives the value.
    pub(super) fn split_status(&mut self, tuple: Value, arguments: &Arguments, position: usize) -> Value {
        let status = self.ir.extract(tuple, 1);
        self.set_outputs(arguments, position, &[status]);
        self.ir.extract(tuple, 0)
    }
}
