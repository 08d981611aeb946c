//! How many instructions of each sort a body has.

use crate::body::Operand::Literal;
use crate::codes::instruction::*;
use crate::{BinaryOp, Body, CastOp, Predicate, Type};

/// Arithmetic that has no sign of its own is sorted as Direct3D's reflection sorts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub instructions: u32,
    pub float: u32,
    pub signed: u32,
    pub unsigned: u32,
    pub atomic: u32,
    pub conditional_branches: u32,
}

impl Body {
    pub fn add_to(&self, tally: &mut Tally) {
        let (mut start, mut results) = (0, self.local_types[self.parameters as usize..].iter());
        tally.instructions += self.instructions.len() as u32;
        for instruction in &self.instructions {
            let operands = &self.operands[std::mem::replace(&mut start, instruction.operands_end as usize)..start];
            let result = instruction.has_result.then(|| results.next()).flatten();
            let counter = match (instruction.code, operands.get(2)) {
                (BINARY, _) if matches!(result, Some(&(Type::F16 | Type::F32 | Type::F64))) => &mut tally.float,
                (BINARY, Some(&Literal(code))) => {
                    use BinaryOp::*;
                    match BinaryOp::from_code(code.into()) {
                        Some(Add | Subtract | Multiply | SignedDivide | SignedRemainder | ArithmeticShiftRight) => {
                            &mut tally.signed
                        }
                        _ => &mut tally.unsigned,
                    }
                }
                (COMPARE, Some(&Literal(code))) if code <= Predicate::Always as u32 => &mut tally.float,
                (COMPARE, _) => &mut tally.signed,
                (CAST, Some(&Literal(code))) => {
                    use CastOp::*;
                    match CastOp::from_code(code.into()) {
                        Some(Truncate | SignExtend) => &mut tally.signed,
                        Some(ZeroExtend) => &mut tally.unsigned,
                        Some(PointerToInteger | IntegerToPointer | Bitcast | AddressSpace) => continue,
                        _ => &mut tally.float,
                    }
                }
                (ATOMIC | COMPARE_EXCHANGE, _) => &mut tally.atomic,
                (BRANCH, Some(_condition)) => &mut tally.conditional_branches,
                _ => continue,
            };
            *counter += 1;
        }
    }
}
