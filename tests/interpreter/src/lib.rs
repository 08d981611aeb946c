//! Interpreters for DXIL and SPIR-V, as test tools. See docs/correctness.md.
//!
//! Both formats are translated into one scalar [`program`], which the [`machine`] runs. [`compare()`] runs two builds of
//! a shader of any stage on seeded inputs, and [`dispatch`] runs one compute shader on given resources.

mod bound;
mod builder;
mod compare;
mod dxil;
mod formulas;
mod host;
mod machine;
mod memory;
mod order;
mod program;
mod scalar;
mod spirv;
mod world;

use std::collections::BTreeMap;

use anyhow::Result;

pub use bound::{Bound, Shape, Slot, dispatch};
pub use compare::{Comparison, compare};

/// What is declared of a resource that is chosen by an index which may differ between lanes.
const NON_UNIFORM: &str = "non-uniform";

/// Each entry point and exported function by name, or why it cannot be run.
type Programs = BTreeMap<String, Result<program::Program>>;

fn translate(binary: &[u8]) -> Result<Programs> {
    if binary.starts_with(b"DXBC") { dxil::translate(binary) } else { spirv::translate(binary) }
}
