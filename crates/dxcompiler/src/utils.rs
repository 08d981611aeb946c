//! `IDxcUtils`, the older `IDxcLibrary`, and the default `IDxcIncludeHandler`.

use hlslc::{FileSystem, Includes};
use hlslc_container::{Container, Tag};

use crate::arguments::{Arguments, Define, command_line};
use crate::ffi::{
    Buffer, Bytes, Class, Guid, Interface, Lent, List, Out, Raw, Status, Unknown, WideText, create, guard, methods,
};
use crate::{blob, reflection};

const UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
const LIBRARY: Guid = Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7);
const INCLUDE_HANDLER: Guid = Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);
/// By this the compiler knows that it may search the disk itself, and so forgive the wrong letter case.
pub const OUR_INCLUDE_HANDLER: Guid = Guid::new(0x6c0d3f5e_91b7_4a42_8e35_d27a41c9b806);

type Made = Out<Option<Unknown>>;

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &'static [Interface] = &[
        Interface(
            &[UTILS],
            methods![Utils: slice_blob, pin_blob, adopt_blob, copy_blob, load_file, stream, include_handler, as_narrow,
                as_wide, container_part, reflect, build_arguments, debug_contents],
        ),
        Interface(
            &[LIBRARY],
            methods![Utils: set_allocator, slice_blob, load_file, pin_blob, copy_blob, adopt_blob, include_handler, stream,
                as_narrow, as_wide],
        ),
    ];
}

extern "system" fn slice_blob(_: Raw, whole: Lent, offset: u32, length: u32, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let (bytes, start) = (whole.get()?.blob_bytes(), offset as usize);
        let end = if length == 0 { bytes.len() } else { start.saturating_add(length as usize) };
        out.give(blob::new(bytes.slice(start..end)?, whole.get()?.blob_code_page()))
    })
}

extern "system" fn pin_blob(_: Raw, start: Raw, length: u32, code_page: u32, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::new(start.pinned(length as usize)?, code_page))))
}

extern "system" fn adopt_blob(_: Raw, start: Raw, allocator: Lent, length: u32, code_page: u32, out: Made) -> Status {
    guard(|| {
        out.set(None).and_then(|()| out.give(blob::new(allocator.get()?.take_allocation(start, length), code_page)))
    })
}

extern "system" fn copy_blob(_: Raw, start: Raw, length: u32, code_page: u32, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::new(Bytes::copy(&start.pinned(length as usize)?), code_page))))
}

extern "system" fn load_file(_: Raw, path: WideText, code_page: Option<&u32>, out: Made) -> Status {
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

extern "system" fn include_handler(_: Raw, out: Made) -> Status {
    guard(|| out.give(create(IncludeHandler)))
}

extern "system" fn as_narrow(_: Raw, text: Lent, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::narrow(blob::text_of(text.get()?).as_bytes()))))
}

extern "system" fn as_wide(_: Raw, text: Lent, out: Made) -> Status {
    guard(|| out.set(None).and_then(|()| out.give(blob::wide(&blob::text_of(text.get()?)))))
}

extern "system" fn container_part(
    _: Raw,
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

extern "system" fn reflect(_: Raw, data: Option<&Buffer>, interface: Option<&Guid>, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        out.give_as(&reflection::read(&data.ok_or(Status::INVALID_ARGUMENT)?.bytes()?)?, interface)
    })
}

extern "system" fn build_arguments(
    _: Raw,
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

extern "system" fn stream(_: Raw, _blob: Raw, out: Made) -> Status {
    out.offer(None);
    Status::NOT_IMPLEMENTED
}

extern "system" fn debug_contents(_: Raw, _blob: Raw, hash: Made, container: Made) -> Status {
    hash.offer(None);
    container.offer(None);
    Status::NOT_IMPLEMENTED
}

extern "system" fn set_allocator(_: Raw, _allocator: Raw) -> Status {
    Status::NOT_IMPLEMENTED
}

struct IncludeHandler;

impl Class for IncludeHandler {
    const INTERFACES: &'static [Interface] =
        &[Interface(&[INCLUDE_HANDLER, OUR_INCLUDE_HANDLER], methods![IncludeHandler: load_source])];
}

extern "system" fn load_source(this: Raw, path: WideText, out: Made) -> Status {
    load_file(this, path, None, out)
}
