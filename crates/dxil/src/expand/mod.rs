//! Spells out the operations that DXIL lacks, before the optimiser runs.
//!
//! Each keeps the order of operations that Direct3D drivers get from DXC, so that results round the same way.

mod componentwise;
mod geometry;
mod matrices;
mod reductions;

use hlslc_ir::{Builder, Derivative, Inst, Math, Module, Op, Packing, Value};

/// The value that stands for an instruction, or `None` if the instruction is another rewrite's business.
type Rewrite = fn(&mut Builder, &Inst, &[Value]) -> Option<Value>;

/// No rewrite makes an operation that another expands.
const REWRITES: [Rewrite; 4] = [componentwise::expand, geometry::expand, matrices::expand, reductions::expand];

fn may_be_lacking(op: Op) -> bool {
    matches!(
        op,
        Op::Formula(_)
            | Op::Math(Math::Abs | Math::Dot)
            | Op::Derivative(Derivative::Width)
            | Op::Packing(Packing::MaskedSumOfDifferences)
    )
}

pub fn run(module: &mut Module) {
    hlslc_ir::expand(module, may_be_lacking, |out, inst, args| {
        may_be_lacking(inst.op).then(|| REWRITES.iter().find_map(|rewrite| rewrite(out, inst, args)))?
    });
}
