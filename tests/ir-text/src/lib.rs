//! Reads the text that `--dump-ir` prints, so that a test can state its input in a few lines.
//!
//! ```
//! let module = hlslc_ir_text::parse(
//!     "struct $Light {color: float3, range: float}
//!      @0 Private table: [int; 3] = {1, -2, 3}
//!
//!      Entry function main(uint) -> int   // A comment.
//!        %index: uint = Parameter(0)
//!        %place: *Private int = Access @0, %index
//!        %entry: int = Load %place
//!        %sum: int = Binary(Add) %entry, int 1
//!        Return %sum",
//! )?;
//! assert_eq!(hlslc_ir::verify(&module), Ok(()));
//! # Ok::<(), String>(())
//! ```
//!
//! - There is one declaration or instruction to a line. An operation is spelled as `Debug` prints it.
//! - A value may have any name. The profile, and the `#n` before a function, may be left out.
//! - A constant has its type before it, except that `1` is a `uint`, `1.0` a `float` and `true` a `bool`. A float in
//!   hexadecimal is its bits, and `_` is an absent operand.
//!
//! The text holds the code and its types. It lacks spans and what only a back end reads: bindings, the layout of
//! members, the attributes of varyings and entry points, and the decorations of inline SPIR-V.

mod line;
mod module;
mod spelling;
mod types;

pub use module::parse;

type Result<T> = std::result::Result<T, String>;
