//! `IDxcUtils`, the older `IDxcLibrary`, and the default `IDxcIncludeHandler`.

use hlslc::{FileSystem, Includes};
use hlslc_container::{Container, Tag};

use crate::arguments::{Arguments, Define, command_line};
use crate::ffi::{
    Buffer, Bytes, Class, Guid, Interface, Lent, List, Made, Out, Raw, Status, Table, This, WideText, create, guard,
    methods,
};
use crate::{blob, reflection};

const UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
const LIBRARY: Guid = Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7);
const INCLUDE_HANDLER: Guid = Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);

pub struct Utils;

/// `IDxcUtils`.
const UTILS_METHODS: Table = methods! {
    for Utils;
    CreateBlobFromBlob(Lent, u32, u32, Made) -> Status = slice_blob;
    CreateBlobFromPinned(Raw, u32, u32, Made) -> Status = pin_blob;
    MoveToBlob(Raw, Lent, u32, u32, Made) -> Status = adopt_blob;
    CreateBlob(Raw, u32, u32, Made) -> Status = copy_blob;
    LoadFile(WideText, Option<&u32>, Made) -> Status = load_file;
    CreateReadOnlyStreamFromBlob(Raw, Made) -> Status = stream;
    CreateDefaultIncludeHandler(Made) -> Status = include_handler;
    GetBlobAsUtf8(Lent, Made) -> Status = as_narrow;
    GetBlobAsWide(Lent, Made) -> Status = as_wide;
    GetDxilContainerPart(Option<&Buffer>, u32, Out<*mut u8>, Out<u32>) -> Status = container_part;
    CreateReflection(Option<&Buffer>, Option<&Guid>, Made) -> Status = reflect;
    BuildArguments(WideText, WideText, WideText, List<WideText>, u32, List<Define>, u32, Made) -> Status = build_arguments;
    GetPDBContents(Raw, Made, Made) -> Status = debug_contents;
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
    CreateStreamFromBlobReadOnly(Raw, Made) -> Status = stream;
    GetBlobAsUtf8(Lent, Made) -> Status = as_narrow;
    GetBlobAsWide(Lent, Made) -> Status = as_wide;
};

impl Class for Utils {
    const INTERFACES: &'static [Interface] =
        &[Interface(&[UTILS], UTILS_METHODS), Interface(&[LIBRARY], LIBRARY_METHODS)];
}

extern "system" fn slice_blob(_: This<Utils>, whole: Lent, offset: u32, length: u32, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let (bytes, start) = (whole.get()?.blob_bytes(), offset as usize);
        let end = if length == 0 { bytes.len() } else { start.saturating_add(length as usize) };
        out.give(blob::new(bytes.slice(start..end)?, whole.get()?.blob_code_page()))
    })
}

extern "system" fn pin_blob(_: This<Utils>, start: Raw, length: u32, code_page: u32, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::new(start.pinned(length as usize)?, code_page))))
}

extern "system" fn adopt_blob(
    _: This<Utils>,
    start: Raw,
    allocator: Lent,
    length: u32,
    code_page: u32,
    out: Made,
) -> Status {
    guard(|| {
        out.set(None).and_then(|()| out.give(blob::new(allocator.get()?.take_allocation(start, length), code_page)))
    })
}

extern "system" fn copy_blob(_: This<Utils>, start: Raw, length: u32, code_page: u32, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::new(Bytes::copy(&start.pinned(length as usize)?), code_page))))
}

extern "system" fn load_file(_: This<Utils>, path: WideText, code_page: Option<&u32>, out: Made) -> Status {
    file_as_blob(path, code_page, out)
}

fn file_as_blob(path: WideText, code_page: Option<&u32>, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let bytes =
            FileSystem.read(&path.get().ok_or(Status::INVALID_ARGUMENT)?).map_err(|error| match error.kind() {
                std::io::ErrorKind::NotFound => Status::FILE_NOT_FOUND,
                _ => Status::FAILED,
            })?;
        out.give(blob::new(Bytes::copy(&bytes), code_page.copied().unwrap_or(0)))
    })
}

extern "system" fn include_handler(_: This<Utils>, out: Made) -> Status {
    guard(|| out.give(create(IncludeHandler)))
}

extern "system" fn as_narrow(_: This<Utils>, text: Lent, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::narrow(blob::text_of(text.get()?).as_bytes()))))
}

extern "system" fn as_wide(_: This<Utils>, text: Lent, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::wide(&blob::text_of(text.get()?)))))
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
    guard(|| {
        out.set(None)?;
        let built = Arguments::default();
        built.add(command_line(
            &name,
            [entry.get(), profile.get()],
            arguments.items(argument_count)?,
            defines.items(define_count)?,
        ))?;
        out.give(create(built))
    })
}

extern "system" fn stream(_: This<Utils>, _blob: Raw, out: Made) -> Status {
    out.offer(None);
    Status::NOT_IMPLEMENTED
}

extern "system" fn debug_contents(_: This<Utils>, _blob: Raw, hash: Made, container: Made) -> Status {
    hash.offer(None);
    container.offer(None);
    Status::NOT_IMPLEMENTED
}

extern "system" fn set_allocator(_: This<Utils>, _allocator: Raw) -> Status {
    Status::NOT_IMPLEMENTED
}

pub struct IncludeHandler;

/// `IDxcIncludeHandler`.
const INCLUDE_HANDLER_METHODS: Table = methods! {
    for IncludeHandler;
    LoadSource(WideText, Made) -> Status = load_source;
};

impl Class for IncludeHandler {
    const INTERFACES: &'static [Interface] = &[Interface(&[INCLUDE_HANDLER], INCLUDE_HANDLER_METHODS)];
}

extern "system" fn load_source(_: This<IncludeHandler>, path: WideText, out: Made) -> Status {
    file_as_blob(path, None, out)
}
