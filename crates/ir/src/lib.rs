//! The structured SSA form that both targets share.
//!
//! A [`Function`] is one flat list of instructions, and a [`Value`] is a position in that list or a constant.
//! Control flow is bracketed, as in WebAssembly, so a pass needs no recursion: it reads one list and writes the next
//! with a [`Builder`] (see [`rewrite`]). Types and constants are interned in the module's [`Pool`].
//!
//! # Control flow
//!
//! ```text
//! Block           If(condition)     Switch(selector)       Loop
//!   region          region          Case(constants...)       Phi(first value)...
//! End             Else                Phi(on entry)...       region, which alone may end in Repeat
//! Phi...            region            region               End
//!                 End               Case...                Phi...
//!                 Phi...            End
//!                                   Phi...
//! ```
//!
//! - A construct is named by the value of its first instruction.
//! - Every region, and the function's body, ends in exactly one terminator and has no other at its own level:
//!   `Exit`, `Repeat`, `Fallthrough`, `Return` or `Unreachable`. An `If` always has its `Else`.
//! - `Exit(construct, values...)` leaves any enclosing construct and gives a value to each `Phi` after its `End`.
//!   `break` exits a loop or a switch. `continue` exits a `Block` that holds the loop's body.
//! - A value is visible only in the rest of its own region and the regions nested there. The `Phi`s after an `End`
//!   belong to the enclosing region.
//! - Code after a construct that nothing exits is dead but well formed.
//!
//! # Values and memory
//!
//! - There are no one-component vectors, and a matrix with one row or column is a vector or a scalar. Where its shape
//!   matters, the declaration has a [`MatrixLayout`](hlslc_interface::MatrixLayout).
//! - A matrix is a composite of its rows. Arithmetic takes scalars and vectors only.
//! - `bool` is the same type in every address space. A back end converts it where the host can see it.
//! - Pointers are never stored, selected or passed to a `Phi`. They start at a [`Global`], a `Variable`, a parameter,
//!   `Contents` or `Dereference`, and go down by `Access`.
//! - A resource is a value, loaded from a global in [`Space::Resource`] or made by `HeapHandle`. It may pass through
//!   variables, structs and calls until the optimiser has run.

mod arithmetic;
mod builder;
mod constant;
mod entry;
mod frames;
mod function;
mod module;
mod op;
mod print;
mod records;
mod resource_op;
mod rewrite;
mod types;
mod verify;

pub use arithmetic::transposed;
pub use builder::Builder;
pub use constant::{Constant, Pool};
pub use entry::{Direction, EntryPoint, ExecutionMode, MeshOutputs, ModeOperand, Port, Signature, Varying};
pub use frames::{Frame, Frames, InlinedCall};
pub use function::{Function, Inst, Linkage, Value};
pub use module::{
    FunctionId, Global, GlobalId, GlobalKind, InlineInstruction, Module, Resource, SourceVariable, SpecConstant,
};
pub use op::{
    Barrier, Binary, Compare, Derivative, Effect, Formula, Interpolate, Math, Op, Packing, Reduction, TargetOp, Wave,
};
pub use records::{DebugTables, Fact, Holding, Record, Records, ScalarCounts, Slice, SourceGlobal, Subject};
pub use resource_op::{Atomic, HitOp, ImageOp, ImageOperands, NodeOp, RayProperty, RayQueryOp};
pub use rewrite::{expand, rewrite};
pub use types::{Member, ResourceType, Space, SpirvOperand, SpirvType, Struct, StructId, Type, TypeKind, Types};
pub use verify::{verify, verify_function};

/// Most names are short enough to need no allocation.
pub type Name = compact_str::CompactString;
