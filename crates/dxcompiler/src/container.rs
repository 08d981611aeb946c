//! `IDxcContainerReflection`.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use hlslc_container::debug::Pdb;
use hlslc_container::{Container, Tag};

use crate::ffi::{
    Class, Guid, Heap, Interface, Lent, Made, Out, Outcome, Status, Table, This, Unknown, guard, methods,
};
use crate::{blob, reflection};

const READER: Guid = Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c);

/// What `Load` was last given.
pub struct Loaded<T>(Mutex<Option<T>>);

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Loaded(Mutex::new(None))
    }
}

impl<T> Loaded<T> {
    pub fn set(&self, value: Option<T>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = value;
    }

    pub fn with(&self, body: impl FnOnce(&mut T) -> Outcome) -> Status {
        guard(|| body(self.0.lock().unwrap_or_else(PoisonError::into_inner).as_mut().ok_or(Status::NOT_LOADED)?))
    }
}

pub struct Reader {
    heap: Heap,
    parts: Loaded<Parts>,
}

impl Reader {
    pub fn new(heap: Heap) -> Reader {
        Reader { heap, parts: Loaded::default() }
    }
}

struct Parts {
    blob: Unknown,
    ranges: Vec<(Tag, Range<usize>)>,
}

impl Parts {
    fn at(&self, index: u32) -> Outcome<(Tag, Range<usize>)> {
        self.ranges.get(index as usize).cloned().ok_or(Status::OUT_OF_BOUNDS)
    }
}

/// `IDxcContainerReflection`.
const READER_METHODS: Table = methods! {
    for Reader;
    Load(Lent) -> Status = load;
    GetPartCount(Out<u32>) -> Status = part_count;
    GetPartKind(u32, Out<u32>) -> Status = part_kind;
    GetPartContent(u32, Made) -> Status = part_contents;
    FindFirstPartKind(u32, Out<u32>) -> Status = find_part;
    GetPartReflection(u32, Option<&Guid>, Made) -> Status = part_reflection;
};

impl Class for Reader {
    const INTERFACES: &'static [Interface] = &[Interface(&[READER], READER_METHODS)];
}

extern "system" fn load(this: This<Reader>, container: Lent) -> Status {
    guard(|| {
        this.parts.set(None);
        if let Ok(blob) = container.get() {
            let blob = Pdb::read(&blob.blob_bytes())
                .map_or_else(|| Ok(blob.clone()), |pdb| this.heap.binary(&pdb.container))?;
            let ranges = Container::part_ranges(&blob.blob_bytes()).ok_or(Status::INVALID_ARGUMENT)?;
            this.parts.set(Some(Parts { blob, ranges }));
        }
        Ok(())
    })
}

extern "system" fn part_count(this: This<Reader>, out: Out<u32>) -> Status {
    this.parts.with(|parts| out.set(parts.ranges.len() as u32))
}

extern "system" fn part_kind(this: This<Reader>, index: u32, out: Out<u32>) -> Status {
    this.parts.with(|parts| out.set(u32::from_le_bytes(parts.at(index)?.0.0)))
}

extern "system" fn part_contents(this: This<Reader>, index: u32, out: Made) -> Status {
    out.offer(None);
    this.parts.with(|parts| out.give(blob::new(parts.blob.blob_bytes().slice(parts.at(index)?.1)?)))
}

extern "system" fn find_part(this: This<Reader>, tag: u32, out: Out<u32>) -> Status {
    out.offer(0);
    let is_wanted = |part: &(Tag, _)| part.0 == Tag(tag.to_le_bytes());
    this.parts.with(|parts| out.set(parts.ranges.iter().position(is_wanted).ok_or(Status::NOT_FOUND)? as u32))
}

extern "system" fn part_reflection(this: This<Reader>, index: u32, interface: Option<&Guid>, out: Made) -> Status {
    out.offer(None);
    this.parts.with(|parts| match parts.at(index)?.0 {
        Tag::PROGRAM | Tag::STATISTICS | Tag::DEBUG_MODULE => {
            out.give_as(&reflection::read(&parts.blob.blob_bytes())?, interface)
        }
        _ => Err(Status::NOT_IMPLEMENTED),
    })
}
