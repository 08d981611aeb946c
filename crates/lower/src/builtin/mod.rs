//! Intrinsic functions and the methods of built-in objects.

mod atomic;
mod buffer;
mod hit;
mod image;
mod intrinsic;
mod math;
mod method;
mod node;
mod raw;
mod ray;
mod wave;

use hlslc_ir::Value;
use hlslc_sema::tree::{Argument, Passing, Role};

use crate::emit::Values;
use crate::lowerer::Lowerer;
use crate::place::Place;

/// The evaluated arguments of a built-in.
pub struct Arguments<'a> {
    declared: &'a [Argument],
    /// [`Value::NONE`] for each argument that is not `in`.
    values: Values,
    /// The position and the place of each of those.
    places: Vec<(usize, Place)>,
}

impl Arguments<'_> {
    /// [`Value::NONE`] if there is no such argument.
    fn get(&self, role: Role) -> Value {
        self.position(role).map_or(Value::NONE, |position| self.values[position])
    }

    fn position(&self, role: Role) -> Option<usize> {
        self.declared.iter().position(|argument| argument.role == role)
    }

    fn place(&self, position: usize) -> Option<&Place> {
        self.places.iter().find(|(at, _)| *at == position).map(|(_, place)| place)
    }
}

impl<'a> Lowerer<'a> {
    fn arguments(&mut self, declared: &'a [Argument]) -> Arguments<'a> {
        let values = smallvec::smallvec![Value::NONE; declared.len()];
        let mut arguments = Arguments { declared, values, places: Vec::new() };
        for position in self.evaluation_order(declared) {
            match declared[position] {
                Argument { passing: Passing::In, value, .. } => arguments.values[position] = self.value(value),
                Argument { value, .. } => arguments.places.push((position, self.place(value))),
            }
        }
        arguments
    }

    /// Stores results in the `out` arguments from `first` on, as far as both go.
    fn set_outputs(&mut self, arguments: &Arguments, first: usize, results: &[Value]) {
        for (position, &result) in (first..).zip(results) {
            if let Some(place) = arguments.place(position) {
                let argument = &arguments.declared[position];
                let result = self.cast(result, argument.parameter, argument.parameter);
                self.copy_out(argument, place, result);
            }
        }
    }
}
