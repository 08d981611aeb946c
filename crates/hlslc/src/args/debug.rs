//! The flags for DXIL's debug data, and for the parts that come from other files.

use hlslc_container::Tag;
use hlslc_interface::Target;

use super::{Flag, flag, switch};
use crate::Options;
use crate::package::{Embedding, Hashed, PartFile, part_files};

fn part_file(path: &str) -> Option<PartFile> {
    (!path.is_empty()).then(|| PartFile { path: path.into(), contents: Default::default() })
}

pub const FLAGS: &[Flag] = &[
    switch("Zi", "Write debug information; for DXIL, a PDB", |options| options.debug_info = true),
    switch("Zs", "Write a PDB with only the sources and arguments", |options| options.slim_debug_data = true),
    flag("Fd", "<file>", "Where the PDB goes, or a folder that ends in /", |options, values| {
        options.packaging.pdb_path = Some(values[0].to_owned()).filter(|path| !path.is_empty());
        Ok(())
    }),
    switch("Qembed_debug", "Put debug information and the source in the shader", |options| {
        options.packaging.embedding = Embedding::Asked;
    }),
    switch("Qstrip_debug", "Leave them out", |options| options.stripped_parts.push(Tag::DEBUG_MODULE)),
    switch("Qsource_in_debug_module", "Keep the PDB's sources where older tools look", |options| {
        options.packaging.source_in_module = true;
    }),
    switch("Qpdb_in_private", "Put the PDB in the shader, as private data", |options| {
        options.packaging.pdb_in_private = true;
    }),
    switch("Zsb", "Hash the code alone (the default)", |options| options.packaging.hashed = Some(Hashed::Code)),
    switch("Zss", "Hash the sources too", |options| options.packaging.hashed = Some(Hashed::CodeAndSources)),
    flag("setprivate", "<file>", "Put the file in the shader, as private data", |options, values| {
        options.packaging.private_data = part_file(values[0]);
        Ok(())
    }),
    switch("Qstrip_priv", "Leave private data out", |options| options.stripped_parts.push(Tag::PRIVATE_DATA)),
    flag("setrootsignature", "<file>", "Use this compiled root signature", |options, values| {
        options.packaging.root_signature = part_file(values[0]);
        Ok(())
    }),
];

/// Checks the flags against each other.
pub fn finish(options: &Options) -> Result<(), String> {
    let packaging = &options.packaging;
    let uses_of_private_data = [
        packaging.private_data.is_some(),
        packaging.pdb_in_private,
        options.stripped_parts.contains(&Tag::PRIVATE_DATA),
    ];
    if uses_of_private_data.into_iter().filter(|&is_given| is_given).count() > 1 {
        return Err("only one of -setprivate, -Qpdb_in_private and -Qstrip_priv can be used".into());
    }
    let is_root_signature = options.goal.is_some() && options.profile().is_none();
    if part_files(options).next().is_some() && (options.target == Target::Spirv || is_root_signature) {
        return Err("-setprivate and -setrootsignature need a DXIL shader".into());
    }
    Ok(())
}
