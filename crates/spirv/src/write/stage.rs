//! The operations of the pixel, geometry, mesh and compute stages.

use hlslc_interface::{Scalar, Stage};
use hlslc_ir::{Barrier, Derivative, Inst, Interpolate, Op, Type, Value};
use spirv::{BuiltIn, Capability, GlslStd450Op as Glsl, MemorySemantics, Op as Code, Scope, StorageClass};

use super::binary::Id;
use super::body::Body;
use super::needs::interpolant;
use crate::Extension;

/// The flags of Shader Model 6.8's `Barrier`.
const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
const GROUP_SYNC: u64 = 1;
const GROUP_OR_DEVICE_SCOPE: u64 = 2 | 4;

pub const NODE_MEMORY: u64 = 12;
const DEVICE_SCOPE: u64 = 4;

/// The kinds of memory that the first operand of a `GeneralBarrier` names. `None` if it is not a constant.
pub fn barrier_memory(function: &hlslc_ir::Function, pool: &hlslc_ir::Pool, operand: Value) -> Option<u64> {
    match pool.types.kind(function.type_of(pool, operand)) {
        hlslc_ir::TypeKind::Resource(_) => Some(UAV_MEMORY),
        hlslc_ir::TypeKind::Node(..) => Some(NODE_MEMORY),
        _ => pool.as_bits(operand),
    }
}

impl Body<'_, '_> {
    /// `None` for another kind of operation.
    pub(super) fn stage_operation(&mut self, value: Value, inst: &Inst) -> Option<Id> {
        let (ty, args) = (inst.ty, self.function.args(value));
        let can_demote = self.out.version() >= 6 || self.out.options.permits(Extension::Demote);
        Some(match inst.op {
            Op::Derivative(op) => self.derivative(op, ty, args[0]),
            Op::Interpolate(op) => self.interpolate(op, value),
            Op::Discard if can_demote => {
                self.out.require_from(Extension::Demote, Capability::DemoteToHelperInvocation);
                self.emit_void(Code::DemoteToHelperInvocation, &[])
            }
            Op::Discard => self.terminate(Code::Kill, &[]),
            Op::IsHelperLane if !matches!(self.stage, Stage::Pixel | Stage::Library) => self.id(Value::FALSE),
            // Before SPIR-V 1.6, the built-in doesn't follow a demotion.
            Op::IsHelperLane if can_demote && self.out.version() < 6 => {
                self.out.require_from(Extension::Demote, Capability::DemoteToHelperInvocation);
                self.emit(Code::IsHelperInvocationEXT, ty, &[])
            }
            Op::IsHelperLane => self.load_builtin(BuiltIn::HelperInvocation, ty),
            Op::IsResident => {
                self.out.require(Capability::SparseResidency);
                self.emit_on(Code::ImageSparseTexelsResident, ty, args)
            }
            Op::Barrier(barrier) => self.barrier(barrier),
            Op::GeneralBarrier => self.general_barrier(args),
            Op::EmitVertex(stream) => self.on_stream(stream, Code::EmitVertex, Code::EmitStreamVertex),
            Op::RestartStrip(stream) => self.on_stream(stream, Code::EndPrimitive, Code::EndStreamPrimitive),
            Op::SetMeshOutputCounts => {
                self.out.require_from(Extension::MeshShader, Capability::MeshShadingEXT);
                self.emit_on(Code::SetMeshOutputsEXT, ty, args)
            }
            Op::DispatchMesh => {
                self.out.require_from(Extension::MeshShader, Capability::MeshShadingEXT);
                let (mut operands, payload) = (self.ids_of(&args[..3]), self.place(args[3]));
                if !payload.is_whole_variable() || payload.class != StorageClass::TaskPayloadWorkgroupEXT as u32 {
                    self.out.error("in SPIR-V, the payload must be a whole variable");
                }
                operands.push(payload.root);
                self.barrier(Barrier { device_memory: false, group_memory: true, sync: true });
                self.terminate(Code::EmitMeshTasksEXT, &operands)
            }
            Op::ReadClock => {
                self.out.require_from(Extension::ShaderClock, Capability::ShaderClockKHR);
                self.emit_on(Code::ReadClockKHR, ty, args)
            }
            _ => return None,
        })
    }

    pub(super) fn load_builtin(&mut self, builtin: BuiltIn, ty: Type) -> Id {
        let variable = self.out.builtin_input(builtin as u32, ty, self.stage);
        let mut place = self.place_of_variable(variable, ty);
        self.load(&mut place)
    }

    fn derivative(&mut self, op: Derivative, ty: Type, value: Value) -> Id {
        let code = match op {
            Derivative::X => Code::DPdx,
            Derivative::Y => Code::DPdy,
            Derivative::Width => Code::Fwidth,
            Derivative::CoarseX => Code::DPdxCoarse,
            Derivative::CoarseY => Code::DPdyCoarse,
            Derivative::FineX => Code::DPdxFine,
            Derivative::FineY => Code::DPdyFine,
        };
        if !matches!(op, Derivative::X | Derivative::Y | Derivative::Width) {
            self.out.require(Capability::DerivativeControl);
        }
        // Only 32-bit floats have derivatives.
        let (wide, value) = (ty.with_scalar(Scalar::F32), self.id(value));
        let operand = self.convert(value, ty, wide);
        let result = self.emit(code, wide, &[operand]);
        self.convert(result, wide, ty)
    }

    fn interpolate(&mut self, op: Interpolate, value: Value) -> Id {
        let (ty, args) = (self.type_of(value), self.function.args(value));
        let place = interpolant(self.function, value).map(|pointer| self.place(pointer));
        let is_float = matches!(ty.as_vector(), Some((Scalar::F32 | Scalar::MinF16, _)));
        let mut place = match place.filter(|place| place.class == StorageClass::Input as u32) {
            Some(place) if is_float && op != Interpolate::Vertex => place,
            // An integer is the same all over the pixel.
            Some(mut place) if ty.as_vector().is_some_and(|(scalar, _)| !scalar.is_float()) => {
                return self.load(&mut place);
            }
            _ => return self.out.error("Vulkan can evaluate only a 32-bit value that comes straight from an input"),
        };
        self.out.require(Capability::InterpolationFunction);
        let pointer = self.pointer(&mut place);
        match op {
            Interpolate::Sample => {
                let sample = self.id(args[1]);
                self.glsl(Glsl::InterpolateAtSample, ty, &[pointer, sample])
            }
            Interpolate::Snapped => {
                let pair = Type::vector(Scalar::F32, 2);
                let low_bits = [self.id(args[1]), self.out.u32(0), self.out.u32(4)];
                let sixteenths = self.emit(Code::BitFieldSExtract, self.type_of(args[1]), &low_bits);
                let factors =
                    [self.emit(Code::ConvertSToF, pair, &[sixteenths]), self.out.splat(pair, 0.0625f32.to_bits())];
                let offset = self.emit(Code::FMul, pair, &factors);
                self.glsl(Glsl::InterpolateAtOffset, ty, &[pointer, offset])
            }
            _ => self.glsl(Glsl::InterpolateAtCentroid, ty, &[pointer]),
        }
    }

    fn barrier(&mut self, barrier: Barrier) -> Id {
        self.barrier_with(barrier, MemorySemantics::RELAXED)
    }

    fn barrier_with(&mut self, barrier: Barrier, mut semantics: MemorySemantics) -> Id {
        semantics.set(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY, barrier.device_memory);
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, barrier.group_memory);
        if self.stage == Stage::Hull && self.out.has_vulkan_memory_model && barrier.sync {
            semantics |=
                MemorySemantics::OUTPUT_MEMORY | MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
        }
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, !semantics.is_empty());
        let group = self.out.u32(Scope::Workgroup as u32);
        let scope = match barrier {
            Barrier { device_memory: true, .. } => self.device_scope(),
            _ if semantics.is_empty() => self.out.u32(Scope::Invocation as u32),
            _ => group,
        };
        let semantics = self.out.u32(semantics.bits());
        if barrier.sync {
            self.emit_void(Code::ControlBarrier, &[group, scope, semantics])
        } else {
            self.emit_void(Code::MemoryBarrier, &[scope, semantics])
        }
    }

    fn general_barrier(&mut self, args: &[Value]) -> Id {
        let memory = barrier_memory(self.function, self.pool, args[0]);
        let (Some(memory), Some(flags)) = (memory, self.pool.as_bits(args[1])) else {
            return self.out.error("a barrier's flags must be constants");
        };
        let memory = if flags & (GROUP_OR_DEVICE_SCOPE | GROUP_SYNC) == 0 { 0 } else { memory };
        let barrier = Barrier {
            device_memory: memory & UAV_MEMORY != 0,
            group_memory: memory & GROUP_SHARED_MEMORY != 0 && self.stage.has_thread_groups(),
            sync: flags & GROUP_SYNC != 0,
        };
        if self.stage == Stage::Node && memory & NODE_MEMORY != 0 {
            let barrier = Barrier { device_memory: barrier.device_memory || flags & DEVICE_SCOPE != 0, ..barrier };
            return self.barrier_with(
                barrier,
                MemorySemantics::OUTPUT_MEMORY | MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE,
            );
        }
        if barrier.device_memory || barrier.group_memory || barrier.sync { self.barrier(barrier) } else { 0 }
    }

    fn on_stream(&mut self, stream: u8, only: Code, numbered: Code) -> Id {
        if !self.out.has_streams {
            return self.emit_void(only, &[]);
        }
        self.out.require(Capability::GeometryStreams);
        let stream = self.out.u32(stream.into());
        self.emit_void(numbered, &[stream])
    }
}
