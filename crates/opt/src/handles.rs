//! Finds the binding that a resource value stands for.

use std::cell::OnceCell;

use hlslc_interface::HeapView;
use hlslc_ir::{Effect, Function, GlobalId, Module, Op, Space, Value};
use hlslc_source::{Diagnostic, Span};
use smallvec::SmallVec;

use crate::shape::{access_path, spread_forward};

/// Where a resource value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handle {
    /// One index for each array dimension, outermost first.
    Bound {
        global: GlobalId,
        indices: SmallVec<[Value; 2]>,
    },
    Heap {
        index: Value,
        globally_coherent: bool,
    },
    /// It comes from a parameter, a call or a target's own operation.
    Opaque,
}

/// Resolves the resource values of one optimised function.
pub struct Handles<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Empty if nothing is.
    non_uniform: OnceCell<Vec<bool>>,
}

impl<'a> Handles<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Handles<'a> {
        Handles { module, function, non_uniform: OnceCell::new() }
    }

    fn find_non_uniform(&self) -> Vec<bool> {
        let Handles { module, function, .. } = *self;
        let marks: Vec<Value> =
            function.values().filter(|&value| matches!(function.inst(value).op, Op::NonUniform)).collect();
        let passes = |value| match function.inst(value).op {
            Op::HeapHandle(_) => true,
            Op::Load => {
                let pointer = function.type_of(&module.pool, function.args(value)[0]);
                module.pool.types.as_pointer(pointer).is_some_and(|(space, _)| space == Space::Resource)
            }
            op => op.effect() == Effect::Pure,
        };
        if marks.is_empty() { Vec::new() } else { spread_forward(function, marks, passes) }
    }

    /// Whether a value is computed from `NonUniform`: an index, a handle, or a pointer into one.
    pub fn is_non_uniform(&self, value: Value) -> bool {
        !value.is_constant()
            && self.non_uniform.get_or_init(|| self.find_non_uniform()).get(value.index()) == Some(&true)
    }

    /// The error, which is at `used_at`, is for a resource that is unset or may be one of several.
    pub fn resolve(&self, handle: Value, used_at: Span) -> Result<Handle, Diagnostic> {
        let mut whole = handle;
        while let Some((Op::Extract(_), args)) = self.function.definition(whole) {
            whole = args[0];
        }
        match self.function.definition(whole) {
            None => return Err(Diagnostic::error(used_at, "this resource is used before it is given a value")),
            Some((Op::HeapHandle(HeapView { coherence, .. }), &[index])) => {
                let globally_coherent = coherence != hlslc_interface::Coherence::None;
                return Ok(Handle::Heap { index, globally_coherent });
            }
            Some((Op::Parameter(_) | Op::Call(_) | Op::Target(_) | Op::Inline(_), _)) => return Ok(Handle::Opaque),
            Some((Op::Load, &[pointer])) => {
                let (root, path) = access_path(self.function, pointer);
                let global = self.module.pool.as_global(root);
                if let Some(global) =
                    global.filter(|&id| whole == handle && self.module.global(id).resource().is_some())
                {
                    return Ok(Handle::Bound { global, indices: SmallVec::from_slice(&path) });
                }
                if let Some((Op::Parameter(_), _)) = self.function.definition(root) {
                    return Ok(Handle::Opaque);
                }
            }
            Some(_) => {}
        }
        let error = Diagnostic::error(used_at, "local resource is not guaranteed to map to one global resource");
        Err(error.with_note(self.function.inst(whole).span, "which resource it is depends on this"))
    }
}
