//! Hit objects and the handles of nodes. Each is a seeded region, which follows from how the object was made.

use anyhow::Result;

use super::function::{Call, Function};
use super::opcode::*;
use crate::program::{Op, Register};

impl Function<'_, '_> {
    fn derived(&self, region: Register, call: &Call, from: &[Register]) -> Register {
        let named = self.b.named(region, &format!("operation {}", call.opcode));
        from.iter().fold(named, |at, &index| self.b.child(at, index))
    }

    pub(super) fn hit(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let (b, x, last) = (self.b, &call.arguments[..], call.arguments.len().saturating_sub(1));
        Ok(Some(match call.opcode {
            MAKE_NOP | MAKE_MISS => vec![self.derived(b.seeded("hit"), call, x)],
            HIT_FROM_QUERY => vec![b.query_state(x[0], "hit")],
            HIT_WITH_ATTRIBUTES => {
                let attributes = b.load_cells(&self.pointee_types(call.ids[2])?, x[2]);
                vec![self.derived(b.child(b.query_state(x[0], "hit"), x[1]), call, &attributes)]
            }
            SET_TABLE_INDEX => vec![self.derived(x[0], call, &x[1..])],
            FIRST_HIT_VALUE..=LAST_HIT_VALUE | ROOT_CONSTANT => {
                vec![b.load(call.ty(), self.derived(x[0], call, &x[1..]), 0)]
            }
            HIT_ATTRIBUTES => {
                let types = self.pointee_types(call.ids[1])?;
                b.store_cells(&types, x[1], &b.load_cells(&types, self.derived(x[0], call, &[])));
                Vec::new()
            }
            TRACE_TO_HIT | INVOKE => {
                let event =
                    b.event(if call.opcode == INVOKE { "invoke" } else { "trace to hit" }, &call.typed()[..last]);
                b.lend(event, "payload", &self.pointee_types(call.ids[last])?, x[last]);
                Vec::from_iter(call.result.map(|_| b.answer(event)))
            }
            REORDER => {
                b.event("reorder", &call.typed());
                Vec::new()
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn node(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let (b, x) = (self.b, &call.arguments[..]);
        Ok(Some(match call.opcode {
            NODE_INPUT | NODE_OUTPUT => vec![self.derived(b.seeded("node"), call, x)],
            INDEX_OUTPUT | RECORD_POINTER => vec![b.child(x[0], x[1])],
            ANNOTATE_OUTPUT | ANNOTATE_RECORDS => {
                let words: Vec<_> = self.value(call.ids[1])?.into_iter().map(|word| b.known(word)).collect();
                b.declare(x[0], &format!("{words:x?}"));
                vec![x[0]]
            }
            ALLOCATE_RECORDS => vec![b.answer(b.event("allocate records", &call.typed()))],
            INCREMENT_OUTPUT | COMPLETE_OUTPUT | FINISH_SHARING => {
                let event = b.event(&format!("node operation {}", call.opcode), &call.typed());
                b.load_cells(&call.result_types, b.answer(event))
            }
            INPUT_COUNT | OUTPUT_IS_VALID => vec![b.load(call.ty(), self.derived(x[0], call, &[]), 0)],
            REMAINING_RECURSION => vec![b.load(call.ty(), b.seeded("remaining recursion"), 0)],
            BARRIER_BY_RECORDS => {
                if self.constant_argument(call, 1)? & 1 != 0 {
                    b.control(Op::Barrier);
                }
                Vec::new()
            }
            _ => return Ok(None),
        }))
    }
}
