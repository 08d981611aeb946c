//! Calls of the user's functions, with copy-in and copy-out.

use hlslc_interface::ArgumentOrder;
use hlslc_ir::{InlineInstruction, Op, Space, Type, TypeKind, Value};
use hlslc_sema::tree::{self, Argument, ExpressionKind, FunctionAttributes, FunctionId, Passing};
use smallvec::{SmallVec, smallvec};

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

/// An argument, before it is passed.
#[derive(Clone)]
struct Evaluated {
    place: Place,
    /// What the place held, where it is copied before the other arguments are evaluated.
    early: Option<Value>,
}

fn is_own_variable(space: Space) -> bool {
    matches!(space, Space::Function | Space::Private)
}

/// Whether other threads may see what is in this space.
fn is_shared(space: Space) -> bool {
    matches!(space, Space::Workgroup | Space::Storage | Space::Device | Space::Record | Space::Spirv(_))
}

impl Lowerer<'_> {
    pub fn call(&mut self, function: FunctionId, arguments: &[Argument]) -> Value {
        let callee = &self.program[function];
        let mut call = Call::default();
        let mut copies = Vec::new();
        let mut evaluated: SmallVec<[Evaluated; 4]> =
            smallvec![Evaluated { place: Place::Value(Value::NONE), early: None }; arguments.len()];
        for position in self.evaluation_order(arguments) {
            evaluated[position] = self.evaluate_argument(&arguments[position]);
        }
        // A function that is defined elsewhere cannot be lowered again for another address space.
        let suits_callee = |route| {
            callee.body.is_some()
                || callee.attributes.is_some()
                || matches!(route, Route::Value | Route::Pointer(Space::Function))
        };
        for (argument, Evaluated { place, early }) in arguments.iter().zip(evaluated) {
            if let Some((route, value)) =
                self.direct_route(argument, &place, &call).filter(|&(route, _)| suits_callee(route))
            {
                call.pass(route, value);
                continue;
            }
            let ty = self.ty(argument.parameter);
            let copy = self.ir.variable(ty);
            // An `out` parameter that is never set leaves a thread's own variable as it was, copied or not.
            if argument.passing != Passing::Out
                || self.is_in(&place, is_own_variable) && self.ty(self.program[argument.value].ty) == ty
            {
                let value = early.unwrap_or_else(|| self.load(&place));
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

    /// The positions of the arguments, in the order in which DXC evaluates them for the target.
    pub fn evaluation_order(&self, arguments: &[Argument]) -> SmallVec<[usize; 8]> {
        let positions = 0..arguments.len();
        if self.ir.target.argument_order == ArgumentOrder::LeftToRight {
            return positions.collect();
        }
        let goes_first = |&position: &usize| {
            let Argument { value, parameter, passing, .. } = arguments[position];
            passing != Passing::In
                || matches!(self.program[parameter], tree::Type::Struct(_) | tree::Type::Array(..))
                    && !matches!(self.program[self.program.outermost_place(value)].kind, ExpressionKind::Local(_))
        };
        positions.clone().filter(goes_first).chain(positions.rev().filter(|position| !goes_first(position))).collect()
    }

    /// An `in` argument is read at once, unless it is a patch or a stream, which cannot change.
    fn evaluate_argument(&mut self, argument: &Argument) -> Evaluated {
        let is_stage_object = matches!(
            self.program[argument.parameter],
            tree::Type::InputPatch(..) | tree::Type::OutputPatch(..) | tree::Type::Stream(..)
        );
        if argument.passing == Passing::In && !is_stage_object {
            return Evaluated { place: Place::Value(self.value(argument.value)), early: None };
        }
        let place = self.place(argument.value);
        let is_read_early = self.ir.target.argument_order == ArgumentOrder::RightToLeft
            && argument.passing == Passing::InOut
            && self.pointer_in(&place, |space| space == Space::Private || is_shared(space)).is_some();
        Evaluated { early: is_read_early.then(|| self.load(&place)), place }
    }

    /// How to pass an argument without a copy, if it is passed in place or the callee could not tell the difference.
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
                let is_other_array = given != ty
                    && matches!(self.ir.pool.types.kind(given), TypeKind::Array(..) | TypeKind::UnboundedArray(_));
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
                let needs_no_copy = passing == Passing::Reference
                    || (self.ir.target.passes_shared_memory_in_place && is_shared(space))
                    || (is_private && is_alone && !self.is_precise(argument.value));
                (pointee == ty && needs_no_copy).then_some((Route::Pointer(space), pointer))
            }
            _ => None,
        }
    }

    /// Whether a place is memory, or a part of memory, in a space that `test` accepts.
    fn is_in(&self, place: &Place, test: fn(Space) -> bool) -> bool {
        self.pointer_in(place.whole(), test).is_some()
    }

    fn can_be_written(&self, place: &Place) -> bool {
        match place.whole() {
            Place::Texel { operands, .. } => self.resource_kind(operands.image).is_writable(),
            Place::Scattered(whole) => self.is_output(whole.node),
            whole => self.is_in(whole, |space| !space.is_constant()),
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
