//! The one scalar instruction set into which both formats are translated.
//!
//! No shader recurses, so every value of every function has a register of its own, and every variable an address.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::scalar::{Scalar, Type};

pub type Register = u32;

/// The first registers say which thread this is. Each ID takes three.
pub mod system {
    use super::Register;

    pub const THREAD: Register = 0;
    pub const LANE: Register = 1;
    pub const WAVE: Register = 2;
    pub const WAVE_SIZE: Register = 3;
    pub const IS_HELPER: Register = 4;
    pub const LOCAL_ID: Register = 5;
    pub const GROUP_ID: Register = 8;
    pub const GLOBAL_ID: Register = 11;
    pub const COUNT: Register = 14;
}

/// The bytes that a scalar takes wherever a host cannot see the layout.
pub const CELL: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integer {
    Add,
    Subtract,
    Multiply,
    UnsignedDivide,
    SignedDivide,
    UnsignedRemainder,
    SignedRemainder,
    /// With the sign of the divisor.
    SignedModulo,
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
    And,
    Or,
    Xor,
    UnsignedMin,
    UnsignedMax,
    SignedMin,
    SignedMax,
    Equal,
    UnsignedLess,
    SignedLess,
    CountBits,
    ReverseBits,
    /// These two count from the least bit, and give -1 in 32 bits for zero.
    LowestBit,
    HighestBit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    FusedMultiplyAdd,
    Min,
    Max,
    Power,
    Atan2,
    Negate,
    Abs,
    Floor,
    Ceiling,
    Truncate,
    Round,
    Fraction,
    Sqrt,
    InverseSqrt,
    Exp2,
    Log2,
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
}

/// The orderings of two floats that a comparison accepts, as in LLVM's numbering.
pub mod ordering {
    pub const EQUAL: u8 = 1;
    pub const GREATER: u8 = 2;
    pub const LESS: u8 = 4;
    pub const UNORDERED: u8 = 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    Signed,
}

/// How a wave operation or an atomic puts two values together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Integer(Integer),
    Float(Float),
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    /// Combines the first operand over the active lanes in the mask that is the second.
    Reduce(Combine),
    Ballot,
    /// The mask of the active lanes with the same value.
    Match,
    ReadFirst,
    ReadLane,
    /// The second operand is a place in the quad. Helpers take part.
    ReadQuad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Move,
    Select,
    /// The instruction's type is that of the operands, from here to `Convert`.
    Integer(Integer),
    Float(Float),
    Compare(u8),
    Convert(Type, Sign),
    /// Rounds to a half as every build must, so that no error is left unless the float was near a tie.
    PackHalf,
    /// A pointer plus an index, of the instruction's type, times a stride. A length of zero is not checked.
    Index {
        stride: u32,
        length: u32,
    },
    /// The region that an index or a label names within another.
    Child,
    /// What a host would work out from a handle and some floats: a smooth function of them all.
    Filter,
    Load(u32),
    Store(u32),
    /// The pointer and the value, and then the value that must be found there, if any.
    Atomic(Combine),
    /// The region for the thread's next event, which has the operand's label.
    Event,
    /// Notes that the region is used as the label says.
    Declare,
    Wave(Wave),
    Barrier,
    Discard,
    Jump(u32),
    JumpIf(u32),
    Call(u32),
    Return,
    Stop,
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
    pub result: Register,
    pub operands: SmallVec<[Register; 4]>,
}

/// A name in the place of an index. It is the same number in every program.
pub fn label(name: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    hasher.finish() | 1 << 63
}

/// One entry point or exported function, with all that it calls.
#[derive(Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    /// Each thread starts with a copy of these two.
    pub registers: Vec<Scalar>,
    pub private: Vec<Scalar>,
    pub shared: Vec<Scalar>,
    /// In the order of their starts. A loop's code is all in one stretch.
    pub loops: Vec<RangeInclusive<u32>>,
    pub labels: FxHashMap<u64, String>,
    /// `None` for the stages that have no groups.
    pub group_size: Option<[u32; 3]>,
}

impl Program {
    /// Whether a few of the group's threads would compute something else without the rest.
    pub fn needs_whole_group(&self) -> bool {
        !self.shared.is_empty() || self.code.iter().any(|instruction| instruction.op == Op::Barrier)
    }
}
