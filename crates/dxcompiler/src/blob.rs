//! `IDxcBlob` and the interfaces that extend it.

use widestring::{U16String, U32String, WideChar, WideString};

use crate::ffi::{Bool, Bytes, Class, Guid, Interface, Out, Status, Table, This, Unknown, create, guard, methods};

const BLOB: Guid = Guid::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
pub const ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);
const WIDE: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);
const NARROW: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);

const UTF_8: u32 = 65001;
const UTF_16: u32 = 1200;
const UTF_32: u32 = 12000;
const UTF_WIDE: u32 = if size_of::<WideChar>() == 2 { UTF_16 } else { UTF_32 };

struct Blob {
    bytes: Bytes,
    /// Zero if it is not known to be text.
    code_page: u32,
}

pub fn new(bytes: Bytes, code_page: u32) -> Unknown {
    create(Blob { bytes, code_page })
}

pub fn binary(bytes: &[u8]) -> Unknown {
    new(Bytes::copy(bytes), 0)
}

/// As in DXC, the size of text counts the zero after it, unless there is no text.
pub fn narrow(text: &[u8]) -> Unknown {
    new(Bytes::copy(&[text, if text.is_empty() { b"" } else { b"\0" }].concat()), UTF_8)
}

pub fn wide(text: &str) -> Unknown {
    let units = WideString::from_str(text).into_vec().into_iter().chain((!text.is_empty()).then_some(0));
    new(Bytes::copy(&units.flat_map(WideChar::to_ne_bytes).collect::<Vec<_>>()), UTF_WIDE)
}

/// Text without its byte-order mark, or the zeros after it.
pub fn decode(bytes: &[u8], code_page: u32) -> String {
    let text = match code_page {
        UTF_16 => U16String::from_vec(Vec::from_iter(bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit))))
            .to_string_lossy(),
        UTF_32 => U32String::from_vec(Vec::from_iter(bytes.as_chunks().0.iter().map(|&unit| u32::from_le_bytes(unit))))
            .to_string_lossy(),
        _ => encoding_rs::UTF_8.decode(bytes).0.into_owned(),
    };
    text.trim_start_matches('\u{feff}').trim_end_matches('\0').into()
}

pub fn text_of(blob: &Unknown) -> String {
    decode(&blob.blob_bytes(), blob.blob_code_page())
}

impl Blob {
    fn unit(&self) -> usize {
        if self.code_page == UTF_WIDE { size_of::<WideChar>() } else { 1 }
    }
}

/// `IDxcBlobUtf8` and `IDxcBlobWide`, which extend the others.
const METHODS: Table = methods! {
    for Blob;
    GetBufferPointer() -> *mut u8 = address;
    GetBufferSize() -> usize = size;
    GetEncoding(Out<Bool>, Out<u32>) -> Status = encoding;
    GetStringPointer() -> *const u8 = string;
    GetStringLength() -> usize = string_length;
};

impl Class for Blob {
    const INTERFACES: &'static [Interface] = &[Interface(&[BLOB, ENCODING, WIDE, NARROW], METHODS)];

    fn has(&self, interface: &Guid) -> bool {
        let is_string = || self.bytes.iter().rev().take(self.unit()).all(|&byte| byte == 0);
        match *interface {
            WIDE => self.code_page == UTF_WIDE && is_string(),
            NARROW => self.code_page == UTF_8 && is_string(),
            _ => true,
        }
    }
}

extern "system" fn address(this: This<Blob>) -> *mut u8 {
    this.bytes.address()
}

extern "system" fn size(this: This<Blob>) -> usize {
    this.bytes.len()
}

extern "system" fn encoding(this: This<Blob>, is_known: Out<Bool>, code_page: Out<u32>) -> Status {
    guard(|| is_known.set((this.code_page != 0).into()).and(code_page.set(this.code_page)))
}

extern "system" fn string(this: This<Blob>) -> *const u8 {
    static EMPTY: WideChar = 0;
    if this.bytes.is_empty() { (&raw const EMPTY).cast() } else { this.bytes.address() }
}

extern "system" fn string_length(this: This<Blob>) -> usize {
    (this.bytes.len() / this.unit()).saturating_sub(1)
}
