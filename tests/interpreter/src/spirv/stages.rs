//! What SPIR-V's stages do besides computing: barriers, discards, vertices, meshes and rays.

use anyhow::Result;
use spirv::{Decoration, Op as Code, Scope, StorageClass};

use super::Shader;
use super::function::Operation;
use super::module::Id;
use crate::program::{Integer, Op, Register, system};
use crate::scalar::Type;

impl Shader<'_> {
    /// The scalars of some values, as an event's arguments.
    pub(super) fn typed(&mut self, ids: &[Id]) -> Result<Vec<(Register, Type)>> {
        let mut scalars = Vec::new();
        for &id in ids {
            let value = self.value(id)?;
            scalars.extend(value.registers.into_iter().zip(self.module.scalars(value.ty)?));
        }
        Ok(scalars)
    }

    /// The scalars that a pointer leads to, and its address.
    fn contents(&mut self, pointer: Id) -> Result<(Vec<Type>, Register)> {
        let value = self.value(pointer)?;
        Ok((self.module.scalars(self.module.pointee(value.ty)?.1)?, value.registers[0]))
    }

    fn interface(&self, class: StorageClass) -> Vec<Id> {
        let is_of_class =
            |id: &Id| self.module.globals.get(id).is_some_and(|it| it.words.get(2) == Some(&(class as u32)));
        self.entry.iter().flat_map(|entry| entry.interface).copied().filter(is_of_class).collect()
    }

    /// Moves a stream's outputs into the record of a vertex, which leaves them undefined.
    fn emit_vertex(&mut self, stream: u32) -> Result<()> {
        let b = self.b;
        let event = b.event("emit", &[(b.int(stream.into()), Type::WORD)]);
        for variable in self.interface(StorageClass::Output) {
            if self.module.number(variable, None, Decoration::Stream).unwrap_or(0) == stream {
                let (types, address) = self.contents(variable)?;
                b.attach(event, &self.interface_name(variable), &types, address);
                b.store_cells(&types, address, &vec![b.undefined(); types.len()]);
            }
        }
        Ok(())
    }

    /// Returns whether the instruction is one of those here, none of which has a result.
    pub(super) fn act(&mut self, code: Code, x: &[u32]) -> Result<bool> {
        let (b, module) = (self.b, self.module);
        let stream = || x.first().map_or(Ok(0), |&id| module.constant(id));
        match code {
            Code::ImageWrite => self.write_image(x)?,
            Code::ControlBarrier | Code::MemoryBarrier => {
                let operands = x.iter().map(|&id| module.constant(id)).collect::<Result<Vec<_>>>()?;
                b.declare(b.seeded("barrier"), &format!("{operands:x?}"));
                if code == Code::ControlBarrier && operands[0] == Scope::Workgroup as u32 {
                    b.control(Op::Barrier);
                }
            }
            Code::Kill | Code::TerminateInvocation | Code::DemoteToHelperInvocation => b.control(Op::Discard),
            Code::BeginInvocationInterlockEXT | Code::EndInvocationInterlockEXT => {}
            Code::EmitVertex | Code::EmitStreamVertex => self.emit_vertex(stream()?)?,
            Code::EndPrimitive | Code::EndStreamPrimitive => {
                _ = b.event("cut", &[(b.int(stream()?.into()), Type::WORD)])
            }
            Code::SetMeshOutputsEXT => {
                let counts = self.all(x)?;
                b.in_first_thread(|| b.store_cells(&[Type::WORD; 2], b.output("mesh counts"), &counts));
            }
            Code::EmitMeshTasksEXT => {
                let (counts, payload) = (self.typed(&x[..3])?, x.get(3).map(|&id| self.contents(id)).transpose()?);
                b.control(Op::Barrier);
                b.in_first_thread(|| {
                    let event = b.event("dispatch mesh", &counts);
                    payload.iter().for_each(|(types, address)| b.attach(event, "payload", types, *address));
                });
            }
            Code::TraceRayKHR | Code::ExecuteCallableKHR => {
                let (arguments, (types, address)) = (self.typed(&x[..x.len() - 1])?, self.contents(x[x.len() - 1])?);
                b.lend(b.event(&format!("{code:?}"), &arguments), "payload", &types, address);
            }
            Code::IgnoreIntersectionKHR | Code::TerminateRayKHR => _ = b.event(&format!("{code:?}"), &[]),
            Code::RayQueryInitializeKHR
            | Code::RayQueryTerminateKHR
            | Code::RayQueryGenerateIntersectionKHR
            | Code::RayQueryConfirmIntersectionKHR => {
                b.query_event(self.one(x[0])?, &format!("{code:?}"), &self.typed(&x[1..])?)
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The instructions whose results come from the pipeline.
    pub(super) fn ask(&mut self, operation: &Operation) -> Result<Option<Vec<Register>>> {
        let (b, x, types, name) = (self.b, operation.operands, &operation.types, format!("{:?}", operation.code));
        Ok(Some(match operation.code {
            Code::IsHelperInvocationEXT => b.copy(&[system::IS_HELPER]),
            Code::ReadClockKHR => b.load_cells(types, b.seeded("clock")),
            Code::ConvertUToAccelerationStructureKHR => {
                vec![b.child(b.seeded("acceleration structure"), self.one(x[0])?)]
            }
            Code::ReportIntersectionKHR => {
                let event = b.event(&name, &self.typed(x)?);
                for variable in self.interface(StorageClass::HitAttributeKHR) {
                    let (types, address) = self.contents(variable)?;
                    b.attach(event, "attributes", &types, address);
                }
                b.load_cells(types, b.answer(event))
            }
            Code::RayQueryProceedKHR => {
                b.query_event(self.one(x[0])?, "proceed", &[]);
                b.load_cells(types, b.query_state(self.one(x[0])?, "goes on"))
            }
            Code::RayQueryGetIntersectionTypeKHR => {
                // A candidate is of two kinds, and a committed hit of three.
                let kinds = 2 + u64::from(self.module.constant(x[1])?);
                let seeded = b.load(Type::WORD, b.child(b.query_state(self.one(x[0])?, &name), b.int(kinds)), 0);
                vec![b.integer_by(Integer::UnsignedRemainder, Type::WORD, seeded, kinds)]
            }
            _ if name.starts_with("RayQueryGet") => {
                let state = b.query_state(self.one(x[0])?, &name);
                b.load_cells(types, self.all(&x[1..])?.into_iter().fold(state, |at, which| b.child(at, which)))
            }
            _ => return Ok(None),
        }))
    }
}
