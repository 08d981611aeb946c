//! `IDxcBlob` and the interfaces that extend it.

use hlslc::driver::Encoding;
use widestring::WideChar;

use crate::ffi::{
    Bool, Bytes, Class, Guid, Heap, Interface, Out, Outcome, Status, Table, This, Unknown, create, guard, methods,
};

const BLOB: Guid = Guid::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
pub const ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);
const WIDE: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);
pub const NARROW: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);

/// `DXC_CP_ACP`: binary data, or text that may start with a byte-order mark.
pub const ANY_CODE_PAGE: u32 = 0;

fn code_page(encoding: Encoding) -> u32 {
    match encoding {
        Encoding::Utf8 => 65001,
        Encoding::Utf16 => 1200,
        Encoding::Utf32 => 12000,
    }
}

fn encoding_of(page: u32) -> Option<Encoding> {
    [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().find(|&encoding| code_page(encoding) == page)
}

/// The encoding, if it is one that has an interface for strings.
fn string_encoding(page: u32) -> Option<Encoding> {
    encoding_of(page).filter(|encoding| [Encoding::Utf8, Encoding::WIDE].contains(encoding))
}

fn ends_in_zero(bytes: &[u8], encoding: Encoding) -> bool {
    bytes.len().is_multiple_of(encoding.unit()) && bytes.ends_with(&[0; 4][..encoding.unit()])
}

struct Blob {
    bytes: Bytes,
    /// `None` if nobody has said.
    code_page: Option<u32>,
}

/// A blob of the memory as it is.
pub fn new(bytes: Bytes) -> Unknown {
    create(Blob { bytes, code_page: None })
}

/// A blob of memory that the caller says is in this code page. As in DXC, it starts after any byte-order mark, and
/// a string of nothing but its final zero is empty.
pub fn encoded(bytes: Bytes, page: u32) -> Outcome<Unknown> {
    let marks: [&[u8]; 5] = [b"\xef\xbb\xbf", b"\xff\xfe\0\0", b"\0\0\xfe\xff", b"\xff\xfe", b"\xfe\xff"];
    let mark = marks.into_iter().find(|mark| page != ANY_CODE_PAGE && bytes.starts_with(mark));
    let start = mark.map_or(0, <[u8]>::len);
    let is_empty = string_encoding(page).is_some_and(|encoding| bytes[start..] == [0; 4][..encoding.unit()]);
    let end = if is_empty { start } else { bytes.len() };
    Ok(create(Blob { bytes: bytes.slice(start..end)?, code_page: Some(page) }))
}

impl Heap {
    pub fn binary(&self, bytes: &[u8]) -> Outcome<Unknown> {
        self.copy(bytes).map(new)
    }

    /// As [`encoded`], of a copy. A string gains a final zero if it has none, and its size counts that.
    pub fn encoded(&self, bytes: &[u8], page: u32) -> Outcome<Unknown> {
        let unended = string_encoding(page).filter(|&encoding| !ends_in_zero(bytes, encoding));
        encoded(self.copy(&[bytes, &[0; 4][..unended.map_or(0, Encoding::unit)]].concat())?, page)
    }

    pub fn text(&self, text: &str, encoding: Encoding) -> Outcome<Unknown> {
        self.encoded(&encoding.encode(text), code_page(encoding))
    }
}

/// Text without its byte-order mark, or the zeros after it.
pub fn decode(bytes: &[u8], page: u32) -> String {
    // Programs call any file that they have read UTF-8.
    let stated = encoding_of(page).filter(|&encoding| encoding != Encoding::Utf8);
    stated.unwrap_or_else(|| Encoding::of_source(bytes)).decode(bytes).trim_end_matches('\0').into()
}

pub fn text_of(blob: &Unknown) -> String {
    decode(&blob.blob_bytes(), blob.blob_code_page())
}

impl Blob {
    fn is_string(&self, encoding: Encoding) -> bool {
        self.code_page == Some(code_page(encoding)) && (self.bytes.is_empty() || ends_in_zero(&self.bytes, encoding))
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
        match *interface {
            WIDE => self.is_string(Encoding::WIDE),
            NARROW => self.is_string(Encoding::Utf8),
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
    guard(|| is_known.set(this.code_page.is_some().into()).and(code_page.set(this.code_page.unwrap_or(ANY_CODE_PAGE))))
}

extern "system" fn string(this: This<Blob>) -> *const u8 {
    static EMPTY: WideChar = 0;
    if this.bytes.is_empty() { (&raw const EMPTY).cast() } else { this.bytes.address() }
}

extern "system" fn string_length(this: This<Blob>) -> usize {
    (this.bytes.len() / this.code_page.and_then(encoding_of).map_or(1, Encoding::unit)).saturating_sub(1)
}
