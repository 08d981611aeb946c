//! A builder of LLVM 3.7 modules and a writer of their bitcode, which is the form that DXIL takes.
//!
//! It knows only as much of LLVM as DXIL uses. Types, constants and metadata are interned in a [`Module`], code is
//! appended to a [`Body`] in its final order, and [`Module::write`] numbers everything in one pass.

mod body;
mod module;
mod stream;
mod write;

pub use body::{AtomicOp, BinaryOp, Block, Body, CastOp, Phi, Predicate};
pub use module::{
    Attribute, AttributeSet, AttributeTarget, GlobalVariable, Linkage, Metadata, MetadataKind, Module, Type, TypeKind,
    Value,
};
