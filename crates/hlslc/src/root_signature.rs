//! Root signatures that come ready-made, and whether a compiled shader keeps to one.

use hlslc_container::pipeline_state::{Binding, read_bindings};
use hlslc_container::{Container, Tag, program_stage};
use hlslc_rootsig::{RootSignature, ShaderBinding};

use crate::Error;

/// Puts the root signature from the container at `path` in place of a shader's own, if the shader keeps to it.
pub(crate) fn attach(shader: &mut Container, path: &str, contents: &[u8]) -> Result<(), Error> {
    let given = Container::read_unsigned(contents).unwrap_or_default();
    let part = given.part(Tag::ROOT_SIGNATURE);
    let part = part.ok_or_else(|| Error::source(format!("'{path}' is not a container with a root signature")))?;
    shader.set(Tag::ROOT_SIGNATURE, part.to_vec());
    check_root_signature(shader).map_err(|reason| Error::source(format!("with '{path}', {reason}")))
}

/// `-verifyrootsignature`.
pub fn verify_root_signature(shader: &[u8], path: &str, contents: &[u8]) -> Result<(), Error> {
    let shader = Container::read_unsigned(shader).filter(|shader| shader.part(Tag::PROGRAM).is_some());
    attach(&mut shader.ok_or_else(|| Error::source("-verifyrootsignature needs a DXIL shader".into()))?, path, contents)
}

/// Checks a container's root signature by itself, and against the shader if there is one.
pub fn check_root_signature(container: &Container) -> Result<(), String> {
    let signature =
        RootSignature::from_bytes(container.part(Tag::ROOT_SIGNATURE).ok_or("there is no root signature")?)?;
    let Some(program) = container.part(Tag::PROGRAM) else { return Ok(()) };
    let state = container.part(Tag::PIPELINE_STATE).ok_or("a library cannot have one root signature for all of it")?;
    let (stage, bindings) = program_stage(program).zip(read_bindings(state)).ok_or("the shader is damaged")?;
    for Binding { binding_type, space, first, last, .. } in bindings {
        let binding = ShaderBinding {
            class: binding_type.class(),
            space,
            register: first,
            count: (last != u32::MAX).then(|| last.saturating_sub(first) + 1),
            needs_table: binding_type.needs_table(),
        };
        signature.check_binding(stage, binding).map_err(|reason| format!("a resource {reason}"))?;
    }
    Ok(())
}
