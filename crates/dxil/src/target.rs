//! How DXIL operations are written in the IR.
//!
//! An operation's operands are those of its `dx.op` function, less the opcode. `i8` operands are `U32` constants, an
//! unused operand is [`Value::NONE`], and a struct result is a tuple. The one exception is `CreateHandle`, which stands
//! for every way of making a handle and takes a [`HandleSource`] and an index. The `detail` of a constant buffer
//! load with a dynamic row is the row that it reads when its indices are zero.

use hlslc_interface::{Coherence, HeapView, MatrixLayout, Normalization};
use hlslc_ir::{Effect, Function, GlobalId, Op, Pool, TargetOp, Value};

use crate::operation::{Behaviour, NODE_OR_LIBRARY, Operation, REORDERING, Stages};

impl Operation {
    pub fn effect(self) -> Effect {
        match self.describe().behaviour {
            Behaviour::Pure => Effect::Pure,
            Behaviour::Fixed => Effect::ConstantRead,
            Behaviour::Reads => Effect::Read,
            Behaviour::Writes | Behaviour::Barrier | Behaviour::Exits => Effect::Write,
            Behaviour::Gradient | Behaviour::Samples => Effect::Derivative,
            Behaviour::Wave => Effect::Convergent,
        }
    }

    pub fn to_op(self, effect: Effect) -> Op {
        Op::Target(TargetOp { code: self as u16, detail: 0, effect })
    }

    #[inline]
    pub fn of(op: Op) -> Option<Operation> {
        if let Op::Target(target) = op { Operation::from_code(target.code) } else { None }
    }
}

/// Every DXIL operation in a function, with its value and operands.
pub fn operations(function: &Function) -> impl Iterator<Item = (Value, Operation, &[Value])> {
    function
        .values()
        .zip(&function.insts)
        .filter_map(|(value, inst)| Some((value, Operation::of(inst.op)?, function.args_of(inst))))
}

/// Whether an operation stores an undefined value to an output, and so can be left out.
pub fn stores_nothing(pool: &Pool, operation: Operation, args: &[Value]) -> bool {
    use Operation::*;
    matches!(operation, StoreOutput | StorePatchConstant | StoreVertexOutput | StorePrimitiveOutput)
        && pool.is_undefined(args[3])
}

/// Where a resource comes from. It travels through the code as a `U32`, beside its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandleSource {
    Global(GlobalId),
    Heap(HeapView),
    /// From another library, by way of a function's parameter or result. The index is a [`LOAD_WHOLE`].
    Passed,
}

const PASSED: u32 = i32::MAX as u32;

/// Marks the code of a heap's view. Any other code is the id of a global.
const FROM_HEAP: u8 = 0x80;
const NORMALIZATIONS: [Normalization; 3] = [Normalization::None, Normalization::Unsigned, Normalization::Signed];

impl HandleSource {
    pub fn to_value(self, pool: &mut Pool) -> Value {
        pool.u32(match self {
            HandleSource::Global(id) => id.0,
            HandleSource::Passed => PASSED,
            HandleSource::Heap(view) => {
                let matrix = view.matrix.map_or(0, |it| it.rows << 4 | it.columns << 1 | u8::from(it.row_major));
                let flags = FROM_HEAP | view.coherence as u8;
                u32::from_be_bytes([flags, matrix, view.normalization as u8, view.sample_count])
            }
        })
    }

    /// `None` unless the value is a constant.
    pub fn from_value(pool: &Pool, value: Value) -> Option<HandleSource> {
        let code = pool.as_bits(value)? as u32;
        let [flags, matrix, normalization, sample_count] = code.to_be_bytes();
        if flags & FROM_HEAP == 0 {
            return Some(if code == PASSED { HandleSource::Passed } else { HandleSource::Global(GlobalId(code)) });
        }
        Some(HandleSource::Heap(HeapView {
            is_in_other_heap: false,
            coherence: *[Coherence::None, Coherence::Reorder, Coherence::Global]
                .get(usize::from(flags & !FROM_HEAP))?,
            matrix: (matrix != 0).then_some(MatrixLayout {
                rows: matrix >> 4,
                columns: matrix >> 1 & 7,
                row_major: matrix & 1 != 0,
            }),
            normalization: *NORMALIZATIONS.get(usize::from(normalization))?,
            sample_count,
        }))
    }

    /// The source of a handle, once it has been resolved.
    pub fn of_handle(function: &Function, pool: &Pool, handle: Value) -> Option<HandleSource> {
        HandleSource::from_value(pool, *function.definition(handle)?.1.first()?)
    }
}

/// The bits of `Barrier`'s operand.
pub mod barrier {
    pub const SYNC: u32 = 1;
    pub const DEVICE_FENCE: u32 = 2;
    pub const GROUP_SHARED_FENCE: u32 = 8;
}

/// Whether a barrier involves the thread group, and so needs a stage that has one.
pub fn barrier_needs_group(pool: &Pool, operation: Operation, args: &[Value]) -> bool {
    const GROUP_SHARED_MEMORY: u64 = 2;

    const GROUP_SYNC_OR_SCOPE: u64 = 3;
    let bits = |index: usize| pool.as_bits(args[index]).unwrap_or(0);
    match operation {
        Operation::Barrier => bits(0) != u64::from(barrier::DEVICE_FENCE),
        Operation::BarrierByMemoryType if bits(0) != ALL_MEMORY && bits(0) & GROUP_SHARED_MEMORY != 0 => true,
        _ => operation.is_general_barrier() && bits(1) & GROUP_SYNC_OR_SCOPE != 0,
    }
}

const ALL_MEMORY: u64 = 15;

/// The stages that a barrier on a node's records, or across a reordering, is limited to.
pub fn barrier_stages(pool: &Pool, operation: Operation, args: &[Value]) -> Option<Stages> {
    const NODE_MEMORY: u64 = 12;
    const REORDER_SCOPE: u64 = 8;
    let bits = |index: usize| pool.as_bits(args[index]).unwrap_or(0);
    match operation {
        _ if operation.is_general_barrier() && bits(1) & REORDER_SCOPE != 0 => Some(REORDERING),
        Operation::BarrierByMemoryType if bits(0) != ALL_MEMORY && bits(0) & NODE_MEMORY != 0 => Some(NODE_OR_LIBRARY),
        _ => None,
    }
}

/// True, in the form that drivers know not to fold. It is no `dx.op`, and only the writer sees it.
pub const OPAQUE_TRUE: Op = Op::Target(TargetOp { code: u16::MAX, detail: 0, effect: Effect::Read });

/// (pointer) and (pointer, value): a load and a store of a matrix or a resource that goes to or from another library. Unlike
/// the IR's own, they keep the memory, since DXIL cannot take such a value apart in any other way.
pub const LOAD_WHOLE: Op = Op::Target(TargetOp { code: u16::MAX - 1, detail: 0, effect: Effect::Read });
pub const STORE_WHOLE: Op = Op::Target(TargetOp { code: u16::MAX - 2, detail: 0, effect: Effect::Write });

/// For each construct its `End`, and for each `End` its construct.
pub fn partners(function: &Function) -> Vec<Value> {
    let (mut partners, mut open) = (vec![Value::NONE; function.insts.len()], Vec::new());
    for value in function.values() {
        if function.inst(value).op.opens_construct() {
            open.push(value);
        } else if let Some(construct) = open.pop_if(|_| matches!(function.inst(value).op, Op::End)) {
            (partners[construct.index()], partners[value.index()]) = (value, construct);
        }
    }
    partners
}
