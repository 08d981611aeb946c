//! `dx.counters`, from which reflection gives the instruction counts in `D3D12_SHADER_DESC`.

use std::collections::BTreeMap;

use hlslc_bitcode::Tally;
use hlslc_ir::{Op, Space, TypeKind};
use rustc_hash::FxHashSet;

use crate::layout::Layouts;
use crate::operation::Operation;
use crate::program::Program;

fn counter_of(operation: Operation) -> Option<&'static str> {
    use Operation::*;
    Some(match operation {
        Sample | SampleLevel | TextureGather | TextureGatherRaw => "tex_norm",
        SampleBias => "tex_bias",
        SampleGrad => "tex_grad",
        SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias | TextureGatherCmp => "tex_cmp",
        TextureLoad | BufferLoad | RawBufferLoad | RawBufferVectorLoad => "tex_load",
        TextureStore | TextureStoreSample | BufferStore | RawBufferStore | RawBufferVectorStore => "tex_store",
        _ if operation.writes_feedback() => "tex_store",
        BufferUpdateCounter | AtomicBinOp | AtomicCompareExchange => "atomic",
        Barrier | BarrierByMemoryType | BarrierByMemoryHandle => "barrier",
        EmitStream => "gs_emit",
        CutStream => "gs_cut",
        IMax | IMin | IMad | Dot4AddI8Packed => "ints",
        Bfrev | Countbits | FirstbitLo | FirstbitHi | FirstbitSHi | UMax | UMin | UMad | Msad | Dot4AddU8Packed => {
            "uints"
        }
        FMax | FMin | FMad | Fma | Dot2 | Dot3 | Dot4 | Dot2AddHalf => "floats",
        _ if (FAbs as u32..=RoundToZero as u32).contains(&(operation as u32)) => "floats",
        _ => return None,
    })
}

/// The counters of an array's size, and of its loads and stores.
fn array_counters(space: Space) -> Option<[&'static str; 2]> {
    match space {
        Space::Function => Some(["array_local_bytes", "array_local_ldst"]),
        Space::Private => Some(["array_static_bytes", "array_static_ldst"]),
        Space::Workgroup => Some(["array_tgsm_bytes", "array_tgsm_ldst"]),
        _ => None,
    }
}

/// The counters that are not zero, by name. `tally` is of the instructions that were written.
pub fn count(program: &Program, layouts: &mut Layouts, tally: Tally) -> Vec<(&'static str, u32)> {
    let Tally { instructions, float, signed, unsigned, atomic, conditional_branches } = tally;
    let mut counters = BTreeMap::from([
        ("insts", instructions),
        ("floats", float),
        ("ints", signed),
        ("uints", unsigned),
        ("atomic", atomic),
        ("branches", conditional_branches),
    ]);
    let mut add = |name, amount| {
        let counter = counters.entry(name).or_default();
        *counter = counter.saturating_add(amount);
    };
    let (pool, mut arrays) = (&program.module.pool, FxHashSet::default());
    for id in program.defined_functions() {
        let function = program.module.function(id);
        for value in function.values() {
            let op = function.inst(value).op;
            if let Some(name) = Operation::of(op).and_then(counter_of) {
                add(name, 1);
            } else if matches!(op, Op::Load | Op::Store) {
                let root = function.pointer_root(function.args(value)[0]);
                let array = pool
                    .types
                    .as_pointer(function.type_of(pool, root))
                    .filter(|it| matches!(pool.types.kind(it.1), TypeKind::Array(..)));
                let Some(([bytes, accesses], ty)) = array.and_then(|(space, ty)| Some((array_counters(space)?, ty)))
                else {
                    continue;
                };
                add(accesses, 1);
                // A global is one array, whichever function uses it.
                if arrays.insert(((!root.is_constant()).then_some(id), root)) {
                    add(bytes, layouts.tight_size(&pool.types, ty));
                }
            }
        }
    }
    counters.into_iter().filter(|counter| counter.1 != 0).collect()
}
