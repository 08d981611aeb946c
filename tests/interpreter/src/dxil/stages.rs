//! DXIL's inputs, outputs and barriers, and what each stage of the pipeline does.

use anyhow::{Context, Result};
use hlslc_bitcode::Node;

use super::function::{Call, Function};
use super::opcode::*;
use crate::program::{CELL, Op, Register, system};
use crate::scalar::Type;

#[derive(Clone, Copy)]
enum Signature {
    Input,
    Output,
    /// A patch's constants, or a mesh's values for each primitive.
    Patch,
}

/// The type in which an element is stored, by DXIL's number for its components.
fn component_type(element: Node) -> Type {
    match element.at(2).word() {
        Some(2 | 3) => Type::Int(16),
        Some(8 | 11 | 12) => Type::HALF,
        Some(9 | 13 | 14) => Type::FLOAT,
        _ => Type::WORD,
    }
}

impl<'a> Function<'a, '_> {
    fn elements(&self, signature: Signature) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.shader.signatures.at(signature as usize).operands()
    }

    /// The region of an element's row, which its semantic names. `root` makes a region from a name.
    fn row(&self, element: Node, row: Register, root: impl Fn(&str) -> Register) -> Register {
        let (name, first) = (element.at(1).text().unwrap_or_default(), element.at(4).at(0).word().unwrap_or(0));
        let stream = element.at(10).tagged(0).word().map_or(String::new(), |stream| format!("stream {stream} "));
        let indices: Vec<_> =
            element.at(4).operands().map(|index| self.b.int(index.word().unwrap_or(first).into())).collect();
        self.b.child(root(&(stream + &name.to_uppercase())), self.b.pick(&indices, row))
    }

    /// The first three arguments of a call are an element, a row and a column. `owners` are a thread, a vertex or so.
    fn place(
        &self,
        call: &Call,
        signature: Signature,
        owners: &[Register],
        root: impl Fn(&str) -> Register,
    ) -> Result<Register> {
        let (b, id) = (self.b, self.constant_argument(call, 0)? as u32);
        let element =
            self.elements(signature).find(|it| it.at(0).word() == Some(id)).context("a signature lacks an element")?;
        let region = owners.iter().fold(self.row(element, call.arguments[1], root), |at, &owner| b.child(at, owner));
        Ok(b.index(region, (call.arguments[2], call.types[2]), CELL, 0))
    }

    /// Moves a stream's outputs into the record of a vertex, which leaves them undefined.
    fn emit_vertex(&self, stream: u64) {
        let b = self.b;
        let event = b.event("emit", &[(b.int(stream), Type::WORD)]);
        let is_in_stream = |element: &Node| element.at(10).tagged(0).integer().unwrap_or(0) as u64 == stream;
        for element in self.elements(Signature::Output).filter(is_in_stream) {
            let types = vec![component_type(element); element.at(7).word().unwrap_or(0) as usize];
            for row in (0..element.at(6).word().unwrap_or(0)).map(|row| b.int(row.into())) {
                let output = b.per_thread(self.row(element, row, |name| b.output(name)));
                b.store_cells(
                    &types,
                    self.row(element, row, |name| b.named(event, name)),
                    &b.load_cells(&types, output),
                );
                b.store_cells(&types, output, &vec![b.undefined(); types.len()]);
            }
        }
    }

    fn barrier(&self, call: &Call) -> Result<()> {
        const WAITS: u64 = 1;
        let (b, flags) = (self.b, self.constant_argument(call, call.arguments.len() - 1)?);
        let memory = if call.opcode == BARRIER_BY_TYPE { self.constant_argument(call, 0)? } else { 0 };
        b.declare(b.seeded("barrier"), &format!("{} {memory:#x} {flags:#x}", call.opcode));
        if flags & WAITS != 0 {
            b.control(Op::Barrier);
        }
        Ok(())
    }

    /// A seeded value of the thread's, chosen by the operation and its arguments.
    pub(super) fn system_value(&self, call: &Call, region: Register) -> Vec<Register> {
        let indices = call.typed().into_iter().filter(|&(_, ty)| ty != Type::POINTER);
        self.b.load_cells(&call.result_types, indices.fold(region, |at, (index, _)| self.b.child(at, index)))
    }

    pub(super) fn stage(&mut self, call: &Call) -> Result<Option<Vec<Register>>> {
        let (b, x, ty) = (self.b, &call.arguments[..], call.ty());
        let (input, output) = (|name: &str| b.seeded(name), |name: &str| b.output(name));
        let patch_output = |name: &str| b.output(&format!("patch {name}"));
        let is_hull = self.shader.is_hull;
        let named_value =
            |name: &str| self.system_value(call, if is_hull { input(name) } else { b.per_thread(input(name)) });
        let id = |first: Register| self.constant_argument(call, 0).map(|axis| vec![first + axis.min(2) as Register]);
        let load = |place| Ok(Some(vec![b.load(ty, place, 0)]));
        match call.opcode {
            LOAD_INPUT if x[3] == b.undefined() => {
                return load(self.place(call, Signature::Input, &[system::THREAD], input)?);
            }
            LOAD_INPUT if is_hull => return load(self.place(call, Signature::Input, &[x[3]], input)?),
            LOAD_INPUT | EVALUATE_SNAPPED..=EVALUATE_AT_CENTROID | ATTRIBUTE_AT_VERTEX => {
                let owners = [&[system::THREAD, b.int(call.opcode)], &x[3..]].concat();
                return load(self.place(call, Signature::Input, &owners, input)?);
            }
            LOAD_OUTPUT_POINT => return load(self.place(call, Signature::Output, &[x[3]], output)?),
            LOAD_PATCH_CONSTANT if is_hull => return load(self.place(call, Signature::Patch, &[], patch_output)?),
            LOAD_PATCH_CONSTANT => return load(self.place(call, Signature::Patch, &[], input)?),
            STORE_OUTPUT => {
                b.store(call.types[3], self.place(call, Signature::Output, &[system::THREAD], output)?, 0, x[3])
            }
            STORE_VERTEX => b.store(call.types[3], self.place(call, Signature::Output, &[x[4]], output)?, 0, x[3]),
            STORE_PATCH_CONSTANT | STORE_PRIMITIVE => {
                b.store(call.types[3], self.place(call, Signature::Patch, &x[4..], patch_output)?, 0, x[3]);
            }
            GLOBAL_ID => return id(system::GLOBAL_ID).map(Some),
            GROUP_ID => return id(system::GROUP_ID).map(Some),
            LOCAL_ID => return id(system::LOCAL_ID).map(Some),
            LOCAL_INDEX | OUTPUT_POINT_ID => return Ok(Some(vec![system::THREAD])),
            TARGET_SAMPLE_POSITION
            | TARGET_SAMPLE_COUNT
            | SAMPLE_INDEX
            | COVERAGE
            | INNER_COVERAGE
            | GEOMETRY_INSTANCE
            | DOMAIN_LOCATION
            | PRIMITIVE_ID
            | VIEW_ID
            | START_VERTEX
            | START_INSTANCE => {
                return Ok(Some(named_value(&format!("system value {}", call.opcode))));
            }
            BARRIER | BARRIER_BY_TYPE | BARRIER_BY_HANDLE => self.barrier(call)?,
            DISCARD => b.when(x[0], || b.control(Op::Discard)),
            EMIT | CUT | EMIT_THEN_CUT => {
                if call.opcode != CUT {
                    self.emit_vertex(self.constant_argument(call, 0)?);
                }
                if call.opcode != EMIT {
                    b.event("cut", &call.typed());
                }
            }
            SET_MESH_COUNTS => b.in_first_thread(|| b.store_cells(&call.types, output("mesh counts"), x)),
            EMIT_INDICES => b.store_cells(&call.types[1..], b.child(output("indices"), x[0]), &x[1..]),
            MESH_PAYLOAD => return Ok(Some(vec![input("payload")])),
            DISPATCH_MESH => {
                let payload = self.pointee_types(call.ids[3])?;
                b.control(Op::Barrier);
                b.in_first_thread(|| b.attach(b.event("dispatch mesh", &call.typed()[..3]), "payload", &payload, x[3]));
            }
            _ => return Ok(None),
        }
        Ok(Some(Vec::new()))
    }
}
