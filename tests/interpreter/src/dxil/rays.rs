//! DXIL's ray tracing. Nothing is traced: each call is recorded, and what comes back is seeded.

use anyhow::Result;

use super::function::{Call, Function};
use super::opcode::*;
use crate::program::{CELL, Integer, Op, Register};
use crate::scalar::Type;

impl Function<'_, '_> {
    pub(super) fn ray(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let (b, x, mut arguments) = (self.b, &call.arguments[..], call.typed());
        match call.opcode {
            FIRST_RAY_VALUE..=LAST_RAY_VALUE | PRIMITIVE_INDEX | GEOMETRY_INDEX => {
                let region = b.per_thread(b.seeded(&format!("system value {}", call.opcode)));
                return Ok(Some(self.system_value(call, region)));
            }
            IGNORE_HIT | ACCEPT_HIT => {
                b.event(if call.opcode == IGNORE_HIT { "ignore hit" } else { "accept hit" }, &[]);
                b.control(Op::Stop);
            }
            TRACE_RAY | CALL_SHADER => {
                let last = x.len() - 1;
                let event =
                    b.event(if call.opcode == TRACE_RAY { "trace ray" } else { "call shader" }, &arguments[..last]);
                b.lend(event, "payload", &self.pointee_types(call.ids[last])?, x[last]);
            }
            REPORT_HIT => {
                let event = b.event("report hit", &arguments[..2]);
                b.attach(event, "attributes", &self.pointee_types(call.ids[2])?, x[2]);
                return Ok(Some(b.load_cells(&call.result_types, b.answer(event))));
            }
            ALLOCATE_QUERY | ALLOCATE_QUERY_2 => return Ok(Some(vec![b.new_query(x[0])?])),
            TRACE_INLINE => {
                arguments[2].0 = b.integer(Integer::Or, Type::WORD, x[2], b.load(Type::WORD, x[0], CELL));
                b.query_event(x[0], "trace inline", &arguments[1..]);
            }
            PROCEED => {
                b.query_event(x[0], "proceed", &[]);
                return Ok(Some(b.load_cells(&call.result_types, b.query_state(x[0], "goes on"))));
            }
            ABORT => b.query_event(x[0], "abort", &[]),
            COMMIT_TRIANGLE | COMMIT_PROCEDURAL => b.query_event(x[0], "commit", &arguments[1..]),
            FIRST_QUERY_VALUE..=LAST_QUERY_VALUE | CANDIDATE_CONTRIBUTION | COMMITTED_CONTRIBUTION => {
                let state = b.query_state(x[0], &format!("value {}", call.opcode));
                let region = x[1..].iter().fold(state, |at, &index| b.child(at, index));
                let value = b.load(call.ty(), region, 0);
                // The first two are kinds of hit, of which there are three and two.
                return Ok(Some(vec![match call.opcode - FIRST_QUERY_VALUE {
                    which @ (0 | 1) => b.integer_by(Integer::UnsignedRemainder, Type::WORD, value, 3 - which),
                    _ => value,
                }]));
            }
            _ => return Ok(None),
        }
        Ok(Some(Vec::new()))
    }
}
