//! The vocabulary of what a shader shows its host: scalars, stages, resources, semantics and attributes.
//!
//! These records hold what the source says. What follows from them (offsets, registers, locations) differs by
//! target, and each back end works it out.

mod entry;
mod export;
mod hint;
mod inline_spirv;
mod node;
mod profile;
mod ray_tracing;
mod resource;
mod scalar;
mod semantic;
mod target;

pub use entry::{
    Domain, EntryAttributes, InputPrimitive, OutputTopology, Partitioning, StreamTopology, TessFactor, VulkanMode,
    WaveSize,
};
pub use export::{Export, plain_name};
pub use hint::{BranchHint, LoopHint};
pub use inline_spirv::{SpirvAttributes, SpirvDecoration, SpirvDecorationOperands, SpirvInstruction};
pub use node::{NodeAttributes, NodeLaunch, NodeName, NodeObject, PortAttributes};
pub use profile::{Profile, ShaderModel, Stage};
pub use ray_tracing::{PayloadAccess, PayloadStages, QueryFlags, Subobject, SubobjectKind};
pub use resource::{
    Binding, Coherence, Dimension, FeedbackKind, HeapView, ImageAccess, ImageFormat, Normalization, Register,
    RegisterClass, ResourceKind, VulkanBinding, Writability,
};
pub use scalar::{MatrixLayout, Scalar};
pub use semantic::{Interpolation, Semantic, SystemValue, VulkanVarying};
pub use target::{ArgumentOrder, Target, TargetDescription};
