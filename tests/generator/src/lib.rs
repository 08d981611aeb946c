//! Random HLSL programs without undefined behaviour, written as execution tests.
//!
//! The expected values come from evaluating the generator's own tree, which shares nothing with the compiler. Rules that
//! do not fit the tree, such as name lookup, each have a model of their own in `probes`.

mod dialect;
mod evaluate;
mod generate;
mod layout;
mod operations;
mod print;
mod probes;
mod random;
mod shrink;
mod tree;
mod types;

pub use dialect::Target;
pub use generate::generate;
pub use shrink::shrink;
pub use tree::Program;
