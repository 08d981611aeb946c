//! `IDxcPdbUtils2` and the older `IDxcPdbUtils`, which differ mostly in how they return text.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hlslc::driver::{Encoding, Recorded};
use hlslc_container::debug::Argument;

use crate::ffi::{
    BasicString, Class, Guid, Heap, Interface, Lent, Made, Out, Outcome, Raw, Status, Table, This, Unknown, create,
    guard, methods,
};
use crate::path;

const PDB_UTILS: Guid = Guid::new(0xe6c9647e_9d6a_4c3b_b94c_524b5a6c343d);
const PDB_UTILS_2: Guid = Guid::new(0x4315d938_f369_4f93_95a2_252017cc3807);

pub struct PdbReader {
    heap: Heap,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    recorded: Recorded,
    /// By [`Listed`].
    lists: [Vec<String>; 4],
}

/// The lists of strings that can be asked for.
type Listed = usize;
const SOURCE_NAMES: Listed = 0;
const FLAGS: Listed = 1;
const WORDS: Listed = 2;
const DEFINES: Listed = 3;

impl Contents {
    fn new(mut recorded: Recorded) -> Contents {
        recorded.sources.arguments.retain(|argument| *argument != Argument::new("D", ""));
        let sources = &recorded.sources;
        let flags = sources.arguments.iter().filter(|argument| !["E", "T", "D"].contains(&&*argument.name));
        let mut lists: [Vec<String>; 4] = Default::default();
        lists[SOURCE_NAMES] = sources.files.iter().map(|file| path::normalized(&file.0)).collect();
        lists[FLAGS] = flags.flat_map(Argument::words).collect();
        lists[WORDS] = sources.words();
        lists[DEFINES] = sources.defines().map(String::from).collect();
        Contents { recorded, lists }
    }
}

/// A string in the form that one of the interfaces gives.
trait Returned: Sized {
    const NULL: Self;

    fn new(heap: &Heap, text: &str) -> Outcome<Self>;
}

impl Returned for Option<Unknown> {
    const NULL: Self = None;

    fn new(heap: &Heap, text: &str) -> Outcome<Self> {
        heap.text(text, Encoding::WIDE).map(Some)
    }
}

impl Returned for BasicString {
    const NULL: Self = BasicString::NULL;

    fn new(_: &Heap, text: &str) -> Outcome<Self> {
        BasicString::new(text)
    }
}

impl PdbReader {
    pub fn new(heap: Heap) -> PdbReader {
        PdbReader { heap, contents: Mutex::default() }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// No text, or empty text, is null.
    fn give<T: Returned>(&self, out: &Out<T>, text: Option<&String>) -> Outcome {
        out.set(T::NULL)?;
        text.filter(|text| !text.is_empty()).map_or(Ok(()), |text| out.set(T::new(&self.heap, text)?))
    }
}

/// `IDxcPdbUtils2`.
const METHODS_2: Table = methods! {
    for PdbReader;
    Load(Lent) -> Status = load;
    GetSourceCount(Out<u32>) -> Status = count::<SOURCE_NAMES>;
    GetSource(u32, Made) -> Status = source;
    GetSourceName(u32, Made) -> Status = item::<SOURCE_NAMES, _>;
    GetLibraryPDBCount(Out<u32>) -> Status = zero;
    GetLibraryPDB(u32, Made, Made) -> Status = library;
    GetFlagCount(Out<u32>) -> Status = count::<FLAGS>;
    GetFlag(u32, Made) -> Status = item::<FLAGS, _>;
    GetArgCount(Out<u32>) -> Status = count::<WORDS>;
    GetArg(u32, Made) -> Status = item::<WORDS, _>;
    GetArgPairCount(Out<u32>) -> Status = pair_count;
    GetArgPair(u32, Made, Made) -> Status = pair;
    GetDefineCount(Out<u32>) -> Status = count::<DEFINES>;
    GetDefine(u32, Made) -> Status = item::<DEFINES, _>;
    GetTargetProfile(Made) -> Status = profile;
    GetEntryPoint(Made) -> Status = entry;
    GetMainFileName(Made) -> Status = main_file;
    GetHash(Made) -> Status = hash;
    GetName(Made) -> Status = name;
    GetVersionInfo(Made) -> Status = version;
    GetCustomToolchainID(Out<u32>) -> Status = zero;
    GetCustomToolchainData(Made) -> Status = absent;
    GetWholeDxil(Made) -> Status = absent;
    IsFullPDB() -> i32 = is_full;
    IsPDBRef() -> i32 = is_reference;
};

/// `IDxcPdbUtils`.
const METHODS: Table = methods! {
    for PdbReader;
    Load(Lent) -> Status = load;
    GetSourceCount(Out<u32>) -> Status = count::<SOURCE_NAMES>;
    GetSource(u32, Made) -> Status = source;
    GetSourceName(u32, Out<BasicString>) -> Status = item::<SOURCE_NAMES, _>;
    GetFlagCount(Out<u32>) -> Status = count::<FLAGS>;
    GetFlag(u32, Out<BasicString>) -> Status = item::<FLAGS, _>;
    GetArgCount(Out<u32>) -> Status = count::<WORDS>;
    GetArg(u32, Out<BasicString>) -> Status = item::<WORDS, _>;
    GetArgPairCount(Out<u32>) -> Status = pair_count;
    GetArgPair(u32, Out<BasicString>, Out<BasicString>) -> Status = pair;
    GetDefineCount(Out<u32>) -> Status = count::<DEFINES>;
    GetDefine(u32, Out<BasicString>) -> Status = item::<DEFINES, _>;
    GetTargetProfile(Out<BasicString>) -> Status = profile;
    GetEntryPoint(Out<BasicString>) -> Status = entry;
    GetMainFileName(Out<BasicString>) -> Status = main_file;
    GetHash(Made) -> Status = hash;
    GetName(Out<BasicString>) -> Status = name;
    IsFullPDB() -> i32 = is_full;
    GetFullPDB(Raw) -> Status = withdrawn;
    GetVersionInfo(Made) -> Status = version;
    SetCompiler(Raw) -> Status = withdrawn;
    CompileForFullPDB(Raw) -> Status = withdrawn;
    OverrideArgs(Raw, u32) -> Status = withdrawn_with_count;
    OverrideRootSignature(Raw) -> Status = withdrawn;
};

impl Class for PdbReader {
    const INTERFACES: &'static [Interface] = &[Interface(&[PDB_UTILS_2], METHODS_2), Interface(&[PDB_UTILS], METHODS)];
}

extern "system" fn load(this: This<PdbReader>, blob: Lent) -> Status {
    guard(|| {
        let bytes = blob.get().map_err(|_| Status::NULL_POINTER)?.blob_bytes();
        *this.contents() = Contents::default();
        *this.contents() = Contents::new(Recorded::read(&bytes).map_err(|_| Status::INVALID_ARGUMENT)?);
        Ok(())
    })
}

extern "system" fn count<const LIST: Listed>(this: This<PdbReader>, out: Out<u32>) -> Status {
    guard(|| out.set(this.contents().lists[LIST].len() as u32))
}

extern "system" fn item<const LIST: Listed, T: Returned>(this: This<PdbReader>, index: u32, out: Out<T>) -> Status {
    guard(|| this.give(&out, Some(this.contents().lists[LIST].get(index as usize).ok_or(Status::INVALID_ARGUMENT)?)))
}

extern "system" fn source(this: This<PdbReader>, index: u32, out: Made) -> Status {
    guard(|| {
        let contents = this.contents();
        let (_, text) = contents.recorded.sources.files.get(index as usize).ok_or(Status::INVALID_ARGUMENT)?;
        out.give(this.heap.text(text, Encoding::Utf8)?)
    })
}

extern "system" fn pair_count(this: This<PdbReader>, out: Out<u32>) -> Status {
    guard(|| out.set(this.contents().recorded.sources.arguments.len() as u32))
}

extern "system" fn pair<T: Returned>(this: This<PdbReader>, index: u32, name: Out<T>, value: Out<T>) -> Status {
    guard(|| {
        value.set(T::NULL)?;
        let contents = this.contents();
        let argument = contents.recorded.sources.arguments.get(index as usize).ok_or(Status::INVALID_ARGUMENT)?;
        this.give(&name, Some(&argument.name))?;
        this.give(&value, Some(&argument.value))
    })
}

extern "system" fn profile<T: Returned>(this: This<PdbReader>, out: Out<T>) -> Status {
    guard(|| this.give(&out, this.contents().recorded.profile.as_ref()))
}

extern "system" fn entry<T: Returned>(this: This<PdbReader>, out: Out<T>) -> Status {
    guard(|| this.give(&out, this.contents().recorded.entry.as_ref()))
}

extern "system" fn main_file<T: Returned>(this: This<PdbReader>, out: Out<T>) -> Status {
    guard(|| this.give(&out, this.contents().lists[SOURCE_NAMES].first()))
}

extern "system" fn name<T: Returned>(this: This<PdbReader>, out: Out<T>) -> Status {
    guard(|| this.give(&out, this.contents().recorded.name.as_ref()))
}

extern "system" fn hash(this: This<PdbReader>, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        out.give(this.heap.binary(this.contents().recorded.hash.as_ref().ok_or(Status::FAILED)?)?)
    })
}

extern "system" fn version(this: This<PdbReader>, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        out.give(create(this.contents().recorded.version.clone().ok_or(Status::FAILED)?))
    })
}

extern "system" fn is_full(this: This<PdbReader>) -> i32 {
    this.contents().recorded.has_debug_module.into()
}

extern "system" fn is_reference(this: This<PdbReader>) -> i32 {
    this.contents().recorded.sources.files.is_empty().into()
}

// Only the PDBs of consoles' toolchains, which cannot be loaded, have what the next three give.

extern "system" fn zero(_: This<PdbReader>, out: Out<u32>) -> Status {
    guard(|| out.set(0))
}

extern "system" fn absent(_: This<PdbReader>, out: Made) -> Status {
    guard(|| out.set(None))
}

extern "system" fn library(_: This<PdbReader>, _index: u32, _reader: Made, _name: Made) -> Status {
    Status::INVALID_ARGUMENT
}

// DXC has withdrawn the methods that compiled again.

extern "system" fn withdrawn(_: This<PdbReader>, _argument: Raw) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn withdrawn_with_count(_: This<PdbReader>, _items: Raw, _count: u32) -> Status {
    Status::NOT_IMPLEMENTED
}
