//! LLVM 3.7 bitcode, which is the form that DXIL takes: a builder and a writer, and a reader and a printer.
//!
//! It knows only as much of LLVM as DXIL uses. Types, constants and metadata are interned in a [`Module`], code is
//! appended to a [`Body`] in its final order, and [`Module::write`] numbers everything in one pass.

mod body;
mod codes;
mod debug;
mod metadata;
mod module;
mod operator;
mod parse;
mod print;
mod read;
mod stream;
mod tally;
mod write;

pub use body::{Block, Body, Phi};
pub use debug::{DebugNode, Declaration, Encoding, Extent, Intrinsic, Location, Tag};
pub use module::{
    Attribute, AttributeSet, AttributeTarget, GlobalVariable, Linkage, Metadata, MetadataKind, Module, Type, TypeKind,
    Value,
};
pub use operator::{AtomicOp, BinaryOp, CastOp, Predicate};
pub use print::CallComment;
pub use read::debug::{Description, Variable};
pub use read::function::{Instruction, Operation, ParsedFunction, ValueType};
pub use read::{Constant, Node, ParsedModule, Symbol, ValueId};
pub use tally::Tally;
