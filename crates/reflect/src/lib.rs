//! What a host can learn about a shader from its compiled form alone, in one model for both targets.

mod dxil;
mod json;
mod model;

pub use json::JSON_VERSION;
pub use model::{
    BitField, Direct3d, EntryPoint, LibraryFunction, Member, PushConstants, Reflection, Resource, Shape,
    SpecializationConstant, StageSettings, Texel, Type, Varying,
};
