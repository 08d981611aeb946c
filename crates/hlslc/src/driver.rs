//! What the `hlslc` executable and `libdxcompiler` need beyond the library's API. None of it is stable.

use hlslc_container::debug::{self, Pdb};
use hlslc_container::{Container, Tag};

pub use crate::analysis::{Analysis, CURSOR, Candidate, Name, NameKind, Place, analyze};
pub use crate::args::outputs::Request;
pub use crate::args::{NEWEST_MODEL, has_source_extension, help, parse_command};
pub use crate::depfile::make_rule;
pub use crate::encoding::Encoding;
pub use crate::files::{IGNORES_CASE, Probe, Search, Snapshot, decode};
pub use crate::link::{assemble, link_here};
pub use crate::package::{
    PendingPdb, compiler_version, embed_as_last_resort, is_folder, part_files, settle_debug_output, with_part_files,
};
pub use crate::pipeline::{Input, Product, run};
pub use crate::recorded::Recorded;
pub use crate::reuse::Kept;
pub use crate::root_signature::{check_root_signature, verify_root_signature};
pub use crate::worker::{on_worker, spawn_free_worker, spawn_worker};
use crate::{Error, Options, Output, package, pipeline};

/// The entry point's name.
pub fn entry(options: &Options) -> &str {
    &options.entry
}

pub fn reports_time(options: &Options) -> bool {
    options.time_report
}

pub fn include_directories(options: &Options) -> &[String] {
    &options.preprocess.include_directories
}

pub fn system_values<'a>() -> impl Iterator<Item = &'a str> {
    hlslc_interface::SystemValue::all().map(|value| -> &'a str { value.name() })
}

pub fn encoding(options: &Options) -> Encoding {
    options.encoding
}

/// [`run`] leaves [`Output::pdb`] to be made from this.
pub fn pending_pdb(output: &Output) -> Option<&std::sync::Arc<PendingPdb>> {
    output.pending_pdb.as_ref()
}

/// Whether the bytes start as a DXIL container, a SPIR-V module or a PDB does.
pub fn is_compiled(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DXBC") || crate::inspect::is_spirv(bytes) || Pdb::is_one(bytes)
}

/// A shader that was compiled earlier, with the parts that the flags set and without those that they strip.
pub fn load_compiled(path: &str, bytes: Vec<u8>, options: &Options) -> Result<Output, Error> {
    if !is_compiled(&bytes) || (bytes.starts_with(b"DXBC") && Container::part_ranges(&bytes).is_none()) {
        return Err(Error::source(format!("'{path}' is neither a DXIL container nor a SPIR-V module")));
    }
    package::edit(Output::new(bytes, vec![path.into()]), options)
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
        Some(Container::read_or_unwrap(self.whole)?.part(tag)?.to_vec())
    }

    pub fn hash(&self) -> Option<Vec<u8>> {
        self.part(Tag::SHADER_HASH)
    }

    pub fn private_data(&self) -> Option<Vec<u8>> {
        self.part(Tag::PRIVATE_DATA)
    }

    pub fn debug_module(&self) -> Option<Vec<u8>> {
        self.part(Tag::DEBUG_MODULE)
    }

    pub fn debug_name(&self) -> Option<String> {
        debug::read_name(&self.part(Tag::DEBUG_NAME)?)
    }

    pub fn root_signature(&self) -> Option<Vec<u8>> {
        self.part(Tag::ROOT_SIGNATURE).map(pipeline::root_signature_container)
    }

    pub fn reflection_parts(&self) -> Option<Vec<u8>> {
        Some(Container::read_unsigned(self.whole)?.reflection_parts()).filter(|parts| !parts.is_empty())
    }
}
