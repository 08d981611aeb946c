//! Reading compiled shaders back.

use hlslc_reflect::Reflection;
use rspirv::binary::Disassemble;

use crate::{Error, ErrorKind};

fn unreadable(reason: String) -> Error {
    Error { kind: ErrorKind::Source, messages: format!("error: {reason}") }
}

/// A DXIL container or a SPIR-V module as text, as `-Fc` writes it.
///
/// ```
/// let options = hlslc::Options::from_args(["-T", "ps_6_0", "-spirv"])?;
/// let output = hlslc::Compiler::new().compile("a.hlsl", "void main() { discard; }", &options)?;
/// assert!(hlslc::disassemble(&output.bytes)?.contains("OpKill"));
/// # Ok::<(), hlslc::Error>(())
/// ```
pub fn disassemble(shader: &[u8]) -> Result<String, Error> {
    if !shader.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes()) {
        return hlslc_dxil::disassemble(shader).map_err(unreadable);
    }
    // rspirv asserts some of what a damaged module may not keep to.
    match std::panic::catch_unwind(|| rspirv::dr::load_bytes(shader).map(|module| module.disassemble() + "\n")) {
        Ok(text) => text.map_err(|error| unreadable(format!("cannot disassemble the module: {error}"))),
        Err(_) => Err(unreadable("the module is damaged".into())),
    }
}

/// The interface of a DXIL container or a SPIR-V module as JSON, as `--reflect` writes it.
///
/// ```
/// let source = "RWBuffer<uint> Counts : register(u3); [numthreads(8, 1, 1)] void main() { Counts[0] = 1; }";
/// let output = hlslc::Compiler::new().compile("a.hlsl", source, &hlslc::Options::from_args(["-T", "cs_6_0"])?)?;
/// assert!(hlslc::reflect(&output.bytes)?.contains(r#""binding": 3"#));
/// # Ok::<(), hlslc::Error>(())
/// ```
pub fn reflect(shader: &[u8]) -> Result<String, Error> {
    Reflection::read(shader).map(|reflection| reflection.to_json()).map_err(unreadable)
}
