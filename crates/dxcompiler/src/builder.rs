//! `IDxcContainerBuilder`.

use hlslc_container::{Container, Tag};

use crate::container::Loaded;
use crate::ffi::{Class, Guid, Heap, Interface, Lent, Made, Outcome, Status, Table, This, guard, methods};
use crate::result::{Artifact, Kind, Results};
use crate::validator::check_root_signature;

const BUILDER: Guid = Guid::new(0x334b1f50_2292_4b35_99a1_25588d8c17fe);

pub struct Builder {
    heap: Heap,
    draft: Loaded<Draft>,
}

struct Draft {
    container: Container,
    /// What was signed is signed again, and nothing else is.
    was_signed: bool,
    has_new_root_signature: bool,
}

impl Builder {
    pub fn new(heap: Heap) -> Builder {
        Builder { heap, draft: Loaded::default() }
    }
}

/// `IDxcContainerBuilder`.
const METHODS: Table = methods! {
    for Builder;
    Load(Lent) -> Status = load;
    AddPart(u32, Lent) -> Status = add_part;
    RemovePart(u32) -> Status = remove_part;
    SerializeContainer(Made) -> Status = finish;
};

impl Class for Builder {
    const INTERFACES: &'static [Interface] = &[Interface(&[BUILDER], METHODS)];
}

/// The other parts follow from the code.
fn changeable(code: u32) -> Outcome<Tag> {
    let tags = [Tag::DEBUG_MODULE, Tag::DEBUG_NAME, Tag::ROOT_SIGNATURE, Tag::STATISTICS, Tag::PRIVATE_DATA];
    Some(Tag(code.to_le_bytes())).filter(|tag| tags.contains(tag)).ok_or(Status::INVALID_ARGUMENT)
}

extern "system" fn load(this: This<Builder>, container: Lent) -> Status {
    guard(|| {
        let bytes = container.get()?.blob_bytes();
        let container = Container::read_unsigned(&bytes).ok_or(Status::INVALID_ARGUMENT)?;
        this.draft.set(Some(Draft {
            container,
            was_signed: Container::is_signed(&bytes),
            has_new_root_signature: false,
        }));
        Ok(())
    })
}

extern "system" fn add_part(this: This<Builder>, code: u32, contents: Lent) -> Status {
    this.draft.with(|draft| {
        let (tag, bytes) = (changeable(code)?, contents.get()?.blob_bytes());
        // Passing a compiled root signature whole, rather than its part, is a common mistake.
        if tag != Tag::PRIVATE_DATA && Container::part_ranges(&bytes).is_some() {
            return Err(Status::INVALID_ARGUMENT);
        }
        if draft.container.part(tag).is_some() {
            return Err(Status::DUPLICATE_PART);
        }
        draft.container.add(tag, bytes.to_vec());
        draft.has_new_root_signature |= tag == Tag::ROOT_SIGNATURE;
        Ok(())
    })
}

extern "system" fn remove_part(this: This<Builder>, code: u32) -> Status {
    this.draft.with(|draft| {
        let tag = changeable(code)?;
        draft.container.part(tag).ok_or(Status::MISSING_PART)?;
        draft.container.remove(tag);
        draft.has_new_root_signature &= tag != Tag::ROOT_SIGNATURE;
        Ok(())
    })
}

extern "system" fn finish(this: This<Builder>, out: Made) -> Status {
    out.offer(None);
    this.draft.with(|Draft { container, was_signed, has_new_root_signature }| {
        let checked = if *has_new_root_signature { check_root_signature(container) } else { Ok(()) };
        let bytes = checked.map(|()| if *was_signed { container.signed() } else { container.unsigned() });
        out.give(Results::of_one(&this.heap, bytes.map(|bytes| Artifact::new(Kind::Object, bytes))).into_object())
    })
}
