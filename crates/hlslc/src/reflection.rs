//! A compiled shader's interface as structs, in one model for both targets. Sizes and offsets are in bytes.
//!
//! ```
//! let source = "RWBuffer<uint> Counts : register(u3); [numthreads(8, 1, 1)] void main() { Counts[0] = 1; }";
//! let output = hlslc::Compiler::new().compile("a.hlsl", source, &hlslc::Options::from_args(["-T", "cs_6_0"])?)?;
//! let interface = hlslc::reflection::read(&output.bytes)?;
//! assert_eq!((&*interface.resources[0].name, interface.resources[0].binding), ("Counts", Some(3)));
//! assert_eq!(interface.entry_points[0].threads, Some([8, 1, 1]));
//! # Ok::<(), hlslc::Error>(())
//! ```

#[doc(inline)]
pub use hlslc_interface::{Dimension, Normalization, ResourceKind, Scalar, Writability};
#[doc(inline)]
pub use hlslc_reflect::{
    BitField, Direct3d, EntryPoint, LibraryFunction, Member, PushConstants, Reflection, Resource, Shape,
    SpecializationConstant, StageSettings, Texel, Type, Varying,
};

/// Reads a DXIL container or a SPIR-V module, from any compiler.
pub fn read(shader: &[u8]) -> Result<Reflection, crate::Error> {
    Reflection::read(shader).map_err(crate::Error::source)
}
