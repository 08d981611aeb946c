//! A read-only `IStream` over a blob.

use std::ffi::c_ulong;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::blob;
use crate::ffi::{
    Bytes, Class, Guid, Interface, Made, Out, Outcome, Raw, Status, Table, This, Unknown, create, guard, methods,
};

const SEQUENTIAL_STREAM: Guid = Guid::new(0x0c733a30_2a1c_11ce_ade5_00aa0044773d);
const STREAM: Guid = Guid::new(0x0000000c_0000_0000_c000_000000000046);

struct Stream {
    bytes: Bytes,
    position: AtomicUsize,
}

/// The zero after a UTF-8 string is no part of the stream.
pub fn of_blob(source: &Unknown) -> Outcome<Unknown> {
    let bytes = source.blob_bytes();
    let length = bytes.len().saturating_sub(source.query(&blob::NARROW).is_some().into());
    Ok(create(Stream { bytes: bytes.slice(0..length)?, position: AtomicUsize::new(0) }))
}

/// `STATSTG`.
#[derive(Default)]
#[repr(C)]
struct Statistics {
    name: usize,
    kind: u32,
    size: u64,
    times: [u32; 6],
    modes: [u32; 2],
    class: [u32; 4],
    state: [u32; 2],
}

/// `IStream`, which extends `ISequentialStream`. DXC leaves out the same methods.
const METHODS: Table = methods! {
    for Stream;
    Read(Raw, c_ulong, Out<c_ulong>) -> Status = read;
    Write(Raw, c_ulong, Out<c_ulong>) -> Status = write;
    Seek(i64, u32, Out<u64>) -> Status = seek;
    SetSize(u64) -> Status = resize;
    CopyTo(Raw, u64, Raw, Raw) -> Status = copy;
    Commit(u32) -> Status = commit;
    Revert() -> Status = revert;
    LockRegion(u64, u64, u32) -> Status = lock;
    UnlockRegion(u64, u64, u32) -> Status = lock;
    Stat(Out<Statistics>, u32) -> Status = describe;
    Clone(Made) -> Status = clone;
};

impl Class for Stream {
    const INTERFACES: &'static [Interface] = &[Interface(&[SEQUENTIAL_STREAM, STREAM], METHODS)];
}

extern "system" fn read(this: This<Stream>, buffer: Raw, wanted: c_ulong, count: Out<c_ulong>) -> Status {
    guard(|| {
        let start = this.position.load(Ordering::Relaxed);
        let length = (this.bytes.len() - start).min(wanted as usize);
        buffer.fill(&this.bytes[start..][..length])?;
        this.position.store(start + length, Ordering::Relaxed);
        count.offer(length as c_ulong);
        if length == wanted as usize { Ok(()) } else { Err(Status::FALSE) }
    })
}

extern "system" fn seek(this: This<Stream>, distance: i64, origin: u32, out: Out<u64>) -> Status {
    guard(|| {
        out.offer(0);
        let origins = [0, this.position.load(Ordering::Relaxed), this.bytes.len()];
        let origin = *origins.get(origin as usize).ok_or(Status::INVALID_FUNCTION)? as u64;
        let position =
            origin.checked_add_signed(distance).filter(|&it| it <= this.bytes.len() as u64).ok_or(Status::FAILED)?;
        this.position.store(position as usize, Ordering::Relaxed);
        out.offer(position);
        Ok(())
    })
}

extern "system" fn describe(this: This<Stream>, out: Out<Statistics>, _flags: u32) -> Status {
    const IS_STREAM: u32 = 2;
    guard(|| out.set(Statistics { kind: IS_STREAM, size: this.bytes.len() as u64, ..Statistics::default() }))
}

extern "system" fn write(_: This<Stream>, _bytes: Raw, _length: c_ulong, _count: Out<c_ulong>) -> Status {
    Status::ACCESS_DENIED
}

extern "system" fn resize(_: This<Stream>, _size: u64) -> Status {
    Status::ACCESS_DENIED
}

extern "system" fn copy(_: This<Stream>, _to: Raw, _length: u64, _read: Raw, _written: Raw) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn commit(_: This<Stream>, _flags: u32) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn revert(_: This<Stream>) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn lock(_: This<Stream>, _offset: u64, _length: u64, _kind: u32) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn clone(_: This<Stream>, out: Made) -> Status {
    out.offer(None);
    Status::NOT_IMPLEMENTED
}
