//! What a host can learn about a shader from its compiled form alone, in one model for both targets.

mod dxil;
mod json;
mod model;
mod spirv;

pub use dxil::ModuleSources;
pub use json::JSON_VERSION;
pub use model::{
    BitField, Direct3d, EntryPoint, LibraryFunction, Member, PushConstants, Reflection, Resource, Shape,
    SpecializationConstant, StageSettings, Texel, Type, Varying,
};

/// Both formats share their types, so a small file could stand for a model of any size. This is how much more may be
/// built, in parts and in bytes of their names.
struct Budget(usize);

impl Default for Budget {
    fn default() -> Budget {
        Budget(1 << 24)
    }
}

impl Budget {
    /// Pays for a member, a resource or a row of a signature.
    fn spend(&mut self, name_length: usize) -> Option<()> {
        self.0 = self.0.checked_sub(16 + name_length)?;
        Some(())
    }
}
