//! What the `hlslc` executable and `libdxcompiler` need beyond the library's API. None of it is stable.

use hlslc_container::{Container, Tag};
use hlslc_interface::Target;

pub use crate::args::outputs::Request;
pub use crate::args::{NEWEST_MODEL, has_source_extension, help, parse_command};
pub use crate::depfile::make_rule;
pub use crate::files::{IGNORES_CASE, Search, Snapshot, decode};
pub use crate::pipeline::{Input, Product, run};
pub use crate::worker::{on_worker, spawn_worker};
use crate::{Options, Output, pipeline};

/// The entry point's name.
pub fn entry(options: &Options) -> &str {
    &options.entry
}

/// Whether DXC would make a PDB.
pub fn wants_debug_data(options: &Options) -> bool {
    (options.debug_info || options.slim_debug_data) && options.target == Target::Dxil
}

/// Whether the bytes start as a DXIL container or a SPIR-V module does.
pub fn is_compiled(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DXBC") || bytes.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes())
}

/// A shader that was compiled earlier, less what the flags strip. `None` if the bytes are not one.
pub fn load_compiled(bytes: Vec<u8>, options: &Options) -> Option<Output> {
    if !is_compiled(&bytes) || (bytes.starts_with(b"DXBC") && Container::read_unsigned(&bytes).is_none()) {
        return None;
    }
    Some(pipeline::strip(
        Output { bytes, messages: String::new(), dependencies: Vec::new(), unstripped: None },
        options,
    ))
}

/// What can be saved apart from a compiled shader, whether or not a flag has stripped it from the shader itself.
pub struct Extras<'a> {
    /// The shader with every part.
    pub whole: &'a [u8],
}

impl<'a> Extras<'a> {
    pub fn of(output: &'a Output) -> Extras<'a> {
        Extras { whole: output.unstripped.as_ref().unwrap_or(&output.bytes) }
    }

    fn part(&self, tag: Tag) -> Option<Vec<u8>> {
        Some(Container::read_unsigned(self.whole)?.part(tag)?.to_vec())
    }

    pub fn hash(&self) -> Option<Vec<u8>> {
        self.part(Tag::SHADER_HASH)
    }

    pub fn root_signature(&self) -> Option<Vec<u8>> {
        self.part(Tag::ROOT_SIGNATURE).map(pipeline::root_signature_container)
    }

    pub fn reflection_parts(&self) -> Option<Vec<u8>> {
        Some(Container::read_unsigned(self.whole)?.reflection_parts()).filter(|parts| !parts.is_empty())
    }
}
