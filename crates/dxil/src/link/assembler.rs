//! Makes a container of assembly or bare bitcode, as a link of that one module.
//!
//! It is signed only if the text is [sealed](super::seal).

use hlslc_bitcode::ParsedModule;
use hlslc_container::flags::{Flag, Flags};
use hlslc_container::metadata::{Entry, named, property};
use hlslc_container::{Container, program_bitcode};
use hlslc_interface::{Stage, plain_name};
use hlslc_reflect::Reflection;
use hlslc_source::{Diagnostics, Span};

use super::{Goal, Library, Linked, link, seal};
use crate::Options;

fn read(name: &str, bytes: &[u8]) -> Linked<Library> {
    let bitcode = program_bitcode(bytes).or(bytes.starts_with(b"BC\xc0\xde").then_some(bytes));
    let code = match bitcode {
        Some(bitcode) => ParsedModule::read(bitcode).ok_or(format!("the bitcode of '{name}' is damaged"))?,
        None => ParsedModule::parse(&String::from_utf8_lossy(bytes)).map_err(|error| format!("{name}:{error}"))?,
    };
    let reflection = Reflection::from_module(&code).map_err(|reason| format!("in '{name}': {reason}"))?;
    Library::new(name, code, reflection)
}

/// The flags that the module says it was compiled with.
fn options(library: &Library) -> Options {
    let first = |name| library.code.named_metadata(name).next();
    let properties = first(named::ENTRY_POINTS).map(|record| Entry::read(record.reader()).properties);
    let flags = Flags(properties.and_then(|it| it.tagged(property::FLAGS).integer()).unwrap_or(0) as u64);
    let validator = first(named::VALIDATOR).and_then(|version| version.at(1).word());
    Options {
        validator_version: validator.filter(|minor| (4..=10).contains(minor)).map(|minor| minor as u8),
        all_resources_bound: flags.has(Flag::AllResourcesBound),
        resources_may_alias: !flags.has(Flag::ResourcesMayNotAlias),
        payload_qualifiers: Some(first(named::PAYLOAD_ANNOTATIONS).is_some()),
        ..Options::default()
    }
}

pub fn assemble(name: &str, bytes: &[u8], diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let library = read(name, bytes).map_err(|message| diagnostics.error(Span::NONE, message)).ok()?;
    let entry =
        library.entries().find_map(|entry| entry.name.text()).filter(|_| library.profile.stage != Stage::Library);
    let goal = Goal {
        profile: library.profile,
        entry: plain_name(entry.unwrap_or("main")),
        exports: &[],
        exports_shaders_only: false,
    };
    let signed = link(&[&library], &goal, &options(&library), diagnostics)?;
    if seal::is_intact(&String::from_utf8_lossy(bytes)) {
        return Some(signed);
    }
    Container::read_unsigned(&signed).map(|container| container.unsigned())
}
