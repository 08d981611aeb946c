//! Command lines from the pieces that callers pass, and `IDxcCompilerArgs`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use widestring::{WideCString, WideChar};

use crate::ffi::{Class, Guid, Interface, List, Outcome, Status, Table, Text, This, WideText, guard, methods};

const ARGUMENTS: Guid = Guid::new(0x73effe2a_70dc_45f8_9690_eff64c02429d);

/// `DxcDefine`.
#[repr(C)]
pub struct Define {
    name: WideText,
    value: WideText,
}

pub fn words(arguments: &[WideText]) -> impl Iterator<Item = String> {
    arguments.iter().filter_map(WideText::get)
}

fn define_words(defines: &[Define]) -> impl Iterator<Item = String> {
    let definition = |define: &Define| {
        Some(define.name.get()? + &define.value.get().map_or(String::new(), |value| format!("={value}")))
    };
    defines.iter().filter_map(definition).flat_map(|definition| ["-D".into(), definition])
}

/// The arguments without a flag and its value, attached or not.
fn without_flag(arguments: Vec<String>, name: &str) -> Vec<String> {
    let (mut arguments, mut kept) = (arguments.into_iter(), Vec::new());
    while let Some(argument) = arguments.next() {
        match argument.strip_prefix(['-', '/']).and_then(|word| word.strip_prefix(name)) {
            Some("") => drop(arguments.next()),
            // `/Engine/Shaders` is a path.
            Some(value) if !value.contains(['/', '.']) && kept.last().is_none_or(|last| last != "-I") => {}
            _ => kept.push(argument),
        }
    }
    kept
}

/// The entry point and the profile, where they are given, take the place of any among the arguments.
pub fn command_line(entry_and_profile: [Option<String>; 2], arguments: &[WideText], defines: &[Define]) -> Vec<String> {
    let (mut line, mut others) = (Vec::new(), Vec::from_iter(words(arguments)));
    for (name, value) in ["E", "T"].into_iter().zip(entry_and_profile) {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            line.extend([format!("-{name}"), value]);
            others = without_flag(others, name);
        }
    }
    line.into_iter().chain(others).chain(define_words(defines)).collect()
}

#[derive(Default)]
pub struct Arguments(Mutex<Stored>);

#[derive(Default)]
struct Stored {
    words: Vec<WideCString>,
    addresses: Vec<*const WideChar>,
}

impl Arguments {
    fn stored(&self) -> MutexGuard<'_, Stored> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, words: impl IntoIterator<Item = String>) -> Outcome {
        let mut stored = self.stored();
        for word in words.into_iter().map(WideCString::from_str_truncate) {
            stored.addresses.push(word.as_ptr());
            stored.words.push(word);
        }
        Ok(())
    }
}

/// `IDxcCompilerArgs`.
const METHODS: Table = methods! {
    for Arguments;
    GetArguments() -> *const *const WideChar = addresses;
    GetCount() -> u32 = count;
    AddArguments(List<WideText>, u32) -> Status = add_wide;
    AddArgumentsUTF8(List<Text>, u32) -> Status = add_narrow;
    AddDefines(List<Define>, u32) -> Status = add_defines;
};

impl Class for Arguments {
    const INTERFACES: &'static [Interface] = &[Interface(&[ARGUMENTS], METHODS)];
}

extern "system" fn addresses(this: This<Arguments>) -> *const *const WideChar {
    this.stored().addresses.as_ptr()
}

extern "system" fn count(this: This<Arguments>) -> u32 {
    this.stored().words.len() as u32
}

extern "system" fn add_wide(this: This<Arguments>, arguments: List<WideText>, count: u32) -> Status {
    guard(|| this.add(words(arguments.items(count)?)))
}

extern "system" fn add_narrow(this: This<Arguments>, arguments: List<Text>, count: u32) -> Status {
    guard(|| this.add(arguments.items(count)?.iter().filter_map(|word| Some(word.get()?.to_string_lossy().into()))))
}

extern "system" fn add_defines(this: This<Arguments>, defines: List<Define>, count: u32) -> Status {
    guard(|| this.add(define_words(defines.items(count)?)))
}
