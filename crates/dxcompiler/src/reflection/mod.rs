//! Direct3D's reflection interfaces, from `d3d12shader.h`.

mod bindings;
mod buffers;
mod library;
mod shader;
mod types;

use std::ffi::CString;

use hlslc_interface::Stage;
use hlslc_reflect::{Direct3d, Reflection};

use crate::ffi::{Outcome, Status, Text, Unknown, create};

/// An `ID3D12LibraryReflection` for a library, and otherwise an `ID3D12ShaderReflection`.
pub fn read(bytes: &[u8]) -> Outcome<Unknown> {
    let reflection = Reflection::from_container(bytes).map_err(|_| Status::INVALID_ARGUMENT)?;
    match (&reflection.direct3d, reflection.entry_points.first()) {
        (Some(direct3d), _) if direct3d.profile.stage == Stage::Library => {
            Ok(create(library::Library::new(&reflection, direct3d)))
        }
        (Some(direct3d), Some(entry)) => Ok(create(shader::Shader::new(&reflection, direct3d, entry))),
        _ => Err(Status::INVALID_ARGUMENT),
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

fn is_named(name: &CString, wanted: &Text) -> bool {
    wanted.get() == Some(name.as_c_str())
}

fn version(stage: Stage, direct3d: &Direct3d) -> u32 {
    (stage as u32) << 16 | 6 << 4 | u32::from(direct3d.profile.model.minor)
}

/// The `D3D_SHADER_REQUIRES_*` flags are the container's, but for one bit.
fn requirements(features: u64, has_early_depth_stencil: bool) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;
    const USES_DERIVATIVES: u64 = 1 << 40;
    features & !(EARLY_DEPTH_STENCIL | USES_DERIVATIVES) | if has_early_depth_stencil { EARLY_DEPTH_STENCIL } else { 0 }
}
