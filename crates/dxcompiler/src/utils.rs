//! `IDxcUtils`, the older `IDxcLibrary`, and the default `IDxcIncludeHandler`.

use hlslc::driver::Encoding;
use hlslc::{FileSystem, Includes};
use hlslc_container::debug::Pdb;
use hlslc_container::{Container, Tag};

use crate::arguments::{Arguments, Define, command_line};
use crate::ffi::{
    Buffer, Class, Guid, Heap, Interface, Lent, List, Made, Out, Outcome, Raw, Status, Table, This, Unknown, WideText,
    create, guard, methods,
};
use crate::{blob, reflection, stream};

const UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
const LIBRARY: Guid = Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7);
const INCLUDE_HANDLER: Guid = Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);

pub struct Utils(pub Heap);

/// `IDxcUtils`.
const UTILS_METHODS: Table = methods! {
    for Utils;
    CreateBlobFromBlob(Lent, u32, u32, Made) -> Status = slice_blob;
    CreateBlobFromPinned(Raw, u32, u32, Made) -> Status = pin_blob;
    MoveToBlob(Raw, Lent, u32, u32, Made) -> Status = adopt_blob;
    CreateBlob(Raw, u32, u32, Made) -> Status = copy_blob;
    LoadFile(WideText, Option<&u32>, Made) -> Status = load_file;
    CreateReadOnlyStreamFromBlob(Lent, Made) -> Status = stream_of_blob;
    CreateDefaultIncludeHandler(Made) -> Status = include_handler;
    GetBlobAsUtf8(Lent, Made) -> Status = as_narrow;
    GetBlobAsWide(Lent, Made) -> Status = as_wide;
    GetDxilContainerPart(Option<&Buffer>, u32, Out<*mut u8>, Out<u32>) -> Status = container_part;
    CreateReflection(Option<&Buffer>, Option<&Guid>, Made) -> Status = reflect;
    BuildArguments(WideText, WideText, WideText, List<WideText>, u32, List<Define>, u32, Made) -> Status = build_arguments;
    GetPDBContents(Lent, Made, Made) -> Status = pdb_contents;
};

/// `IDxcLibrary`.
const LIBRARY_METHODS: Table = methods! {
    for Utils;
    SetMalloc(Raw) -> Status = set_allocator;
    CreateBlobFromBlob(Lent, u32, u32, Made) -> Status = slice_blob;
    CreateBlobFromFile(WideText, Option<&u32>, Made) -> Status = load_file;
    CreateBlobWithEncodingFromPinned(Raw, u32, u32, Made) -> Status = pin_blob;
    CreateBlobWithEncodingOnHeapCopy(Raw, u32, u32, Made) -> Status = copy_blob;
    CreateBlobWithEncodingOnMalloc(Raw, Lent, u32, u32, Made) -> Status = adopt_blob;
    CreateIncludeHandler(Made) -> Status = include_handler;
    CreateStreamFromBlobReadOnly(Lent, Made) -> Status = stream_of_blob;
    GetBlobAsUtf8(Lent, Made) -> Status = as_narrow;
    GetBlobAsWide(Lent, Made) -> Status = as_wide;
};

impl Class for Utils {
    const INTERFACES: &'static [Interface] =
        &[Interface(&[UTILS], UTILS_METHODS), Interface(&[LIBRARY], LIBRARY_METHODS)];
}

/// Fills in a result that is null until it has been made.
fn make(out: Made, body: impl FnOnce() -> Outcome<Unknown>) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(body()?)))
}

extern "system" fn slice_blob(_: This<Utils>, whole: Lent, offset: u32, length: u32, out: Made) -> Status {
    make(out, || match (whole.get()?, offset as usize) {
        (whole, 0) if length == 0 => Ok(whole.clone()),
        (whole, start) => whole.blob_bytes().slice(start..start.saturating_add(length as usize)).map(blob::new),
    })
}

extern "system" fn pin_blob(_: This<Utils>, start: Raw, length: u32, code_page: u32, out: Made) -> Status {
    make(out, || blob::encoded(start.pinned(length as usize)?, code_page))
}

extern "system" fn adopt_blob(
    _: This<Utils>,
    start: Raw,
    allocator: Lent,
    length: u32,
    code_page: u32,
    out: Made,
) -> Status {
    make(out, || blob::encoded(allocator.get()?.take_allocation(start, length as usize), code_page))
}

extern "system" fn copy_blob(this: This<Utils>, start: Raw, length: u32, code_page: u32, out: Made) -> Status {
    make(out, || this.0.encoded(&start.pinned(length as usize)?, code_page))
}

extern "system" fn load_file(this: This<Utils>, path: WideText, code_page: Option<&u32>, out: Made) -> Status {
    make(out, || {
        let bytes = this.0.copy(&read_file(&path)?)?;
        if let Some(&code_page) = code_page { blob::encoded(bytes, code_page) } else { Ok(blob::new(bytes)) }
    })
}

fn read_file(path: &WideText) -> Outcome<Vec<u8>> {
    FileSystem.read(&path.get().ok_or(Status::NULL_POINTER)?).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => Status::FILE_NOT_FOUND,
        _ => Status::FAILED,
    })
}

extern "system" fn include_handler(this: This<Utils>, out: Made) -> Status {
    make(out, || Ok(create(IncludeHandler(this.0.clone()))))
}

extern "system" fn as_narrow(this: This<Utils>, text: Lent, out: Made) -> Status {
    make(out, || this.0.text(&blob::text_of(text.get()?), Encoding::Utf8))
}

extern "system" fn as_wide(this: This<Utils>, text: Lent, out: Made) -> Status {
    make(out, || this.0.text(&blob::text_of(text.get()?), Encoding::WIDE))
}

extern "system" fn container_part(
    _: This<Utils>,
    container: Option<&Buffer>,
    tag: u32,
    start: Out<*mut u8>,
    length: Out<u32>,
) -> Status {
    guard(|| {
        let bytes = container.ok_or(Status::INVALID_ARGUMENT)?.bytes()?;
        let parts = Container::part_ranges(&bytes).ok_or(Status::BAD_CONTAINER)?;
        let (_, range) = parts.into_iter().find(|part| part.0 == Tag(tag.to_le_bytes())).ok_or(Status::MISSING_PART)?;
        let part = bytes.slice(range)?;
        start.set(part.address()).and(length.set(part.len() as u32))
    })
}

extern "system" fn reflect(_: This<Utils>, data: Option<&Buffer>, interface: Option<&Guid>, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        out.give_as(&reflection::read(&data.ok_or(Status::INVALID_ARGUMENT)?.bytes()?)?, interface)
    })
}

extern "system" fn build_arguments(
    _: This<Utils>,
    name: WideText,
    entry: WideText,
    profile: WideText,
    arguments: List<WideText>,
    argument_count: u32,
    defines: List<Define>,
    define_count: u32,
    out: Made,
) -> Status {
    make(out, || {
        let line =
            command_line([entry.get(), profile.get()], arguments.items(argument_count)?, defines.items(define_count)?);
        let built = Arguments::default();
        built.add(name.get().into_iter().chain(line))?;
        Ok(create(built))
    })
}

extern "system" fn stream_of_blob(_: This<Utils>, blob: Lent, out: Made) -> Status {
    make(out, || stream::of_blob(blob.get()?))
}

extern "system" fn pdb_contents(this: This<Utils>, blob: Lent, hash: Made, container: Made) -> Status {
    hash.offer(None);
    make(container, || {
        let pdb = Pdb::read(&blob.get()?.blob_bytes()).ok_or(Status::FAILED)?;
        let contents = this.0.binary(&pdb.container)?;
        hash.offer(Some(this.0.binary(&pdb.identity)?));
        Ok(contents)
    })
}

/// DXC refuses this too. An allocator is given to `DxcCreateInstance2`.
extern "system" fn set_allocator(_: This<Utils>, _allocator: Raw) -> Status {
    Status::NOT_IMPLEMENTED
}

pub struct IncludeHandler(Heap);

/// `IDxcIncludeHandler`.
const INCLUDE_HANDLER_METHODS: Table = methods! {
    for IncludeHandler;
    LoadSource(WideText, Made) -> Status = load_source;
};

impl Class for IncludeHandler {
    const INTERFACES: &'static [Interface] = &[Interface(&[INCLUDE_HANDLER], INCLUDE_HANDLER_METHODS)];
}

extern "system" fn load_source(this: This<IncludeHandler>, path: WideText, out: Made) -> Status {
    make(out, || this.0.binary(&read_file(&path)?))
}
