//! The operations on vectors of Shader Model 6.9, one lane at a time.

use anyhow::Result;

use super::function::{Call, Function};
use super::opcode::*;
use crate::program::{Integer, Register};

impl Function<'_, '_> {
    pub(super) fn vector(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let is_lanewise = matches!(
            call.opcode,
            ABS..=UNSIGNED_MAD | COARSE_X..=FINE_Y | ALL_EQUAL..=READ_ACROSS | MATCH | MULTI_PREFIX | VECTOR_AND..=VECTOR_DOT
        );
        // One lane's call has no ids, so it is not taken apart again.
        let operands = call.ids.iter().filter(|_| is_lanewise).map(|&id| self.value(id)).collect::<Result<Vec<_>>>()?;
        let Some(first) = operands.first().filter(|first| first.len() > 1 || call.opcode >= VECTOR_AND) else {
            return Ok(None);
        };
        let (b, ty) = (self.b, call.types[0]);
        let reduce = |op| first[1..].iter().fold(first[0], |all, &lane| b.integer(op, ty, all, lane));
        match call.opcode {
            VECTOR_AND => return Ok(Some(vec![reduce(Integer::And)])),
            VECTOR_OR => return Ok(Some(vec![reduce(Integer::Or)])),
            VECTOR_DOT => return Ok(Some(vec![b.dot(ty, first, &operands[1])])),
            _ => {}
        }
        let mut results: Vec<Register> = Vec::new();
        for lane in 0..first.len() {
            let arguments = operands.iter().map(|operand| *operand.get(lane).unwrap_or(&operand[0])).collect();
            let (types, result_types) = (call.types.clone(), vec![call.ty()]);
            let result =
                self.operation(&Call { opcode: call.opcode, ids: &[], arguments, types, result: None, result_types })?;
            match call.opcode {
                MATCH if lane > 0 => results
                    .iter_mut()
                    .zip(result)
                    .for_each(|(all, word)| *all = b.integer(Integer::And, call.ty(), *all, word)),
                _ => results.extend(result),
            }
        }
        Ok(Some(results))
    }
}
