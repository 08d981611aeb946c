//! Random HLSL programs without undefined behaviour, written as execution tests.
//!
//! The expected values come from evaluating the generator's own tree, which shares nothing with the compiler.

mod evaluate;
mod generate;
mod layout;
mod operations;
mod print;
mod shrink;
mod tree;

pub use generate::generate;
pub use shrink::shrink;
pub use tree::Program;
