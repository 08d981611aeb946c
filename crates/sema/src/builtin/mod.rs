//! What a program can name without declaring it.

mod intrinsic;
pub(crate) mod method;
pub(crate) mod names;
pub(crate) mod signature;

pub use intrinsic::Intrinsic;
pub use method::Method;

#[cfg(test)]
mod coverage;
