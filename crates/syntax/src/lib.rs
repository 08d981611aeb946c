//! The HLSL parser and its untyped tree.
//!
//! The parser knows names only well enough to tell a cast from a parenthesis and a template argument list from a
//! comparison. What it cannot tell, such as whether `A<N>::B` is a type, it leaves as an expression for sema to read
//! either way.

pub mod ast;
mod keyword;
mod literal;
mod marks;
mod parser;
mod pool;

pub use marks::{Mark, Marks};
pub use parser::{BuiltinName, Dialect, MAX_NESTING, Parsing, parse};
pub use pool::{Id, List};
