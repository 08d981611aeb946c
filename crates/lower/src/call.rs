//! Calls of the user's functions, with copy-in and copy-out.

use hlslc_ir::{InlineInstruction, Op, Space, Type, TypeKind, Value};
use hlslc_sema::tree::{self, Argument, FunctionAttributes, FunctionId, Passing};

use crate::emit::Values;
use crate::instance::{Route, Routes};
use crate::lowerer::Lowerer;
use crate::place::Place;

/// The arguments of a call, as they are collected.
#[derive(Default)]
pub struct Call {
    routes: Routes,
    values: Values,
}

impl Call {
    pub fn pass(&mut self, route: Route, value: Value) {
        self.routes.push(route);
        self.values.extend((!matches!(route, Route::Node(_))).then_some(value));
    }
}

impl Lowerer<'_> {
    pub fn call(&mut self, function: FunctionId, arguments: &[Argument]) -> Value {
        let callee = &self.program[function];
        let mut call = Call::default();
        let mut copies = Vec::new();
        // A function that is defined elsewhere cannot be lowered again for another address space.
        let suits_callee = |route| {
            callee.body.is_some()
                || callee.attributes.is_some()
                || matches!(route, Route::Value | Route::Pointer(Space::Function))
        };
        for argument in arguments {
            let place = self.argument_place(argument);
            if let Some((route, value)) =
                self.direct_route(argument, &place, &call).filter(|&(route, _)| suits_callee(route))
            {
                call.pass(route, value);
                continue;
            }
            let ty = self.ty(argument.parameter);
            let copy = self.ir.variable(ty);
            if argument.passing != Passing::Out {
                let value = self.load(&place);
                let value = self.cast(value, self.program[argument.value].ty, argument.parameter);
                self.ir.store(copy, value);
            }
            call.pass(Route::Pointer(Space::Function), copy);
            if argument.passing != Passing::Reference || self.can_be_written(&place) {
                copies.push((argument, place, copy));
            }
        }
        let result = match callee.attributes.as_deref().filter(|attributes| attributes.instruction.is_some()) {
            Some(attributes) => self.inline_instruction(callee, attributes, &call.values),
            None => self.finish_call(function, call),
        };
        for (argument, place, copy) in copies {
            let value = self.ir.load(copy);
            self.copy_out(argument, &place, value);
        }
        result
    }

    pub fn finish_call(&mut self, function: FunctionId, call: Call) -> Value {
        let callee = self.instance(function, call.routes);
        let ty = self.module.function(callee).result;
        let result = self.ir.emit(Op::Call(callee), ty, &call.values);
        if ty == Type::VOID { Value::NONE } else { result }
    }

    /// An `in` argument is read at once, unless it is a patch or a stream, which cannot change.
    pub fn argument_place(&mut self, argument: &Argument) -> Place {
        let is_stage_object = matches!(
            self.program[argument.parameter],
            tree::Type::InputPatch(..) | tree::Type::OutputPatch(..) | tree::Type::Stream(..)
        );
        if argument.passing == Passing::In && !is_stage_object {
            Place::Value(self.value(argument.value))
        } else {
            self.place(argument.value)
        }
    }

    /// How to pass an argument without a copy, if the callee could not tell the difference.
    fn direct_route(&mut self, argument: &Argument, place: &Place, earlier: &Call) -> Option<(Route, Value)> {
        let ty = self.ty(argument.parameter);
        match (argument.passing, place) {
            (_, Place::Scattered(whole))
                if whole.indices.is_empty() && whole.data.is_none() && self.ty(whole.ty) == ty =>
            {
                Some((Route::Node(whole.node), Value::NONE))
            }
            (Passing::In, _) => {
                let value = self.load(place);
                let given = self.ir.type_of(value);
                let is_other_array = given != ty && matches!(self.ir.pool.types.kind(given), TypeKind::Array(..));
                Some((if is_other_array { Route::Array(given) } else { Route::Value }, value))
            }
            (passing, &Place::Pointer(pointer)) => {
                let (space, pointee) = self.ir.pointer_type(pointer);
                // A payload must be up to date when a callee ends the shader, and outputs may be shared by threads.
                let is_private = matches!(
                    space,
                    Space::Function | Space::IncomingPayload | Space::IncomingCallableData | Space::Output
                );
                let root = |pointer| self.ir.function.pointer_root(pointer);
                let is_alone = earlier.values.iter().all(|&other| root(other) != root(pointer));
                let needs_no_copy =
                    passing == Passing::Reference || (is_private && is_alone && !self.is_precise(argument.value));
                (pointee == ty && needs_no_copy).then_some((Route::Pointer(space), pointer))
            }
            _ => None,
        }
    }

    fn can_be_written(&self, place: &Place) -> bool {
        match place {
            Place::Value(_) => false,
            Place::Pointer(pointer) => !self.ir.pointer_type(*pointer).0.is_constant(),
            Place::Components { whole, .. } | Place::Part { whole, .. } | Place::BitField { unit: whole, .. } => {
                self.can_be_written(whole)
            }
            Place::Texel { operands, .. } => self.resource_kind(operands.image).is_writable(),
            Place::Scattered(whole) => self.is_output(whole.node),
        }
    }

    /// Stores a value of the parameter's type in the argument.
    pub fn copy_out(&mut self, argument: &Argument, place: &Place, value: Value) {
        let value = self.cast(value, argument.parameter, self.program[argument.value].ty);
        let value = self.precise_if(self.is_precise(argument.value), value);
        self.store(place, value);
    }

    fn inline_instruction(
        &mut self,
        callee: &tree::Function,
        attributes: &FunctionAttributes,
        args: &[Value],
    ) -> Value {
        let Some(instruction) = attributes.instruction.clone() else { return Value::NONE };
        let result = callee.result_varying.vulkan.as_ref().map(|vulkan| vulkan.spirv.clone()).unwrap_or_default();
        self.require(&attributes.spirv);
        self.require(&result);
        let literals = callee.parameters.iter().map(|parameter| parameter.is_literal).collect();
        let op = Op::Inline(self.module.inline_instructions.len() as u32);
        self.module.inline_instructions.push(InlineInstruction { instruction, literals, attributes: result });
        let ty = self.ty(callee.result);
        let value = self.ir.emit(op, ty, args);
        if ty == Type::VOID { Value::NONE } else { value }
    }
}
