//! `IDxcContainerReflection`, `IDxcContainerBuilder` and `IDxcValidator`.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use hlslc_container::{Container, Tag};
use hlslc_reflect::Reflection;

use crate::ffi::{Class, Guid, Interface, Lent, Made, Out, Outcome, Raw, Status, Table, This, Unknown, guard, methods};
use crate::invocation::Artifact;
use crate::result::Results;
use crate::{blob, reflection, version};

const READER: Guid = Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c);
const BUILDER: Guid = Guid::new(0x334b1f50_2292_4b35_99a1_25588d8c17fe);
const VALIDATOR: Guid = Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a);
const VALIDATOR_2: Guid = Guid::new(0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92);

const PRIVATE_DATA: Tag = Tag(*b"PRIV");
const DEBUG_PARTS: [Tag; 2] = [Tag(*b"ILDB"), Tag(*b"ILDN")];

/// What `Load` was last given.
struct Loaded<T>(Mutex<Option<T>>);

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Loaded(Mutex::new(None))
    }
}

impl<T> Loaded<T> {
    fn set(&self, value: Option<T>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = value;
    }

    fn with(&self, body: impl FnOnce(&mut T) -> Outcome) -> Status {
        guard(|| body(self.0.lock().unwrap_or_else(PoisonError::into_inner).as_mut().ok_or(Status::NOT_LOADED)?))
    }
}

#[derive(Default)]
pub struct Reader(Loaded<Parts>);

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
        this.0.set(None);
        if let Ok(blob) = container.get() {
            let ranges = Container::part_ranges(&blob.blob_bytes()).ok_or(Status::INVALID_ARGUMENT)?;
            this.0.set(Some(Parts { blob: blob.clone(), ranges }));
        }
        Ok(())
    })
}

extern "system" fn part_count(this: This<Reader>, out: Out<u32>) -> Status {
    this.0.with(|parts| out.set(parts.ranges.len() as u32))
}

extern "system" fn part_kind(this: This<Reader>, index: u32, out: Out<u32>) -> Status {
    this.0.with(|parts| out.set(u32::from_le_bytes(parts.at(index)?.0.0)))
}

extern "system" fn part_contents(this: This<Reader>, index: u32, out: Made) -> Status {
    out.offer(None);
    this.0.with(|parts| out.give(blob::new(parts.blob.blob_bytes().slice(parts.at(index)?.1)?, 0)))
}

extern "system" fn find_part(this: This<Reader>, tag: u32, out: Out<u32>) -> Status {
    out.offer(0);
    let is_wanted = |part: &(Tag, _)| part.0 == Tag(tag.to_le_bytes());
    this.0.with(|parts| out.set(parts.ranges.iter().position(is_wanted).ok_or(Status::NOT_FOUND)? as u32))
}

extern "system" fn part_reflection(this: This<Reader>, index: u32, interface: Option<&Guid>, out: Made) -> Status {
    out.offer(None);
    this.0.with(|parts| match parts.at(index)?.0 {
        Tag::PROGRAM | Tag::STATISTICS => out.give_as(&reflection::read(&parts.blob.blob_bytes())?, interface),
        _ => Err(Status::NOT_IMPLEMENTED),
    })
}

/// It signs what it writes, so it loads only signed containers, and makes only changes that cannot invalidate one.
#[derive(Default)]
pub struct Builder(Loaded<Container>);

/// `IDxcContainerBuilder`.
const BUILDER_METHODS: Table = methods! {
    for Builder;
    Load(Lent) -> Status = start;
    AddPart(u32, Lent) -> Status = add_part;
    RemovePart(u32) -> Status = remove_part;
    SerializeContainer(Made) -> Status = finish;
};

impl Class for Builder {
    const INTERFACES: &'static [Interface] = &[Interface(&[BUILDER], BUILDER_METHODS)];
}

extern "system" fn start(this: This<Builder>, container: Lent) -> Status {
    guard(|| {
        this.0.set(Some(Container::read(&container.get()?.blob_bytes()).ok_or(Status::BAD_CONTAINER)?));
        Ok(())
    })
}

extern "system" fn add_part(this: This<Builder>, tag: u32, contents: Lent) -> Status {
    this.0.with(|container| match Tag(tag.to_le_bytes()) {
        tag if container.part(tag).is_some() => Err(Status::DUPLICATE_PART),
        tag @ (PRIVATE_DATA | Tag::STATISTICS) => {
            contents.get().map(|blob| container.add(tag, blob.blob_bytes().to_vec()))
        }
        _ => Err(Status::NOT_IMPLEMENTED),
    })
}

extern "system" fn remove_part(this: This<Builder>, tag: u32) -> Status {
    this.0.with(|container| match Tag(tag.to_le_bytes()) {
        // A program that compiled with -Zi expects these to be there.
        tag if DEBUG_PARTS.contains(&tag) => {
            container.remove(tag);
            Ok(())
        }
        tag if container.part(tag).is_none() => Err(Status::MISSING_PART),
        tag @ (PRIVATE_DATA | Tag::STATISTICS | Tag::ROOT_SIGNATURE) => {
            container.remove(tag);
            Ok(())
        }
        _ => Err(Status::INVALID_ARGUMENT),
    })
}

extern "system" fn finish(this: This<Builder>, out: Made) -> Status {
    out.offer(None);
    this.0.with(|container| out.give(Results::success(Artifact::Object, container.signed()).into_object()))
}

/// hlslc checks the validator's rules as it compiles, and signs only what passes. So it can vouch for a container
/// that is its own and unchanged, and for nothing else.
pub struct Validator;

/// `IDxcValidator2`, which extends `IDxcValidator`.
const VALIDATOR_METHODS: Table = methods! {
    for Validator;
    Validate(Lent, u32, Made) -> Status = validate;
    ValidateWithDebug(Lent, u32, Raw, Made) -> Status = validate_with_debug;
};

impl Class for Validator {
    const INTERFACES: &'static [Interface] =
        &[Interface(&[VALIDATOR, VALIDATOR_2], VALIDATOR_METHODS), version::interface!(Validator)];
}

extern "system" fn validate(_: This<Validator>, shader: Lent, flags: u32, out: Made) -> Status {
    const IN_PLACE: u32 = 1;
    guard(|| {
        out.set(None)?;
        if flags & !IN_PLACE != 0 {
            return Err(Status::NOT_IMPLEMENTED);
        }
        let bytes = shader.get()?.blob_bytes();
        let is_ours = || {
            Reflection::from_container(&bytes)
                .is_ok_and(|it| it.direct3d.is_some_and(|it| it.creator.starts_with("hlslc")))
        };
        let results = match Container::read(&bytes) {
            Some(_) if is_ours() => Results::success(Artifact::Object, bytes.to_vec()),
            Some(_) => {
                Results::failure(Status::NOT_VERIFIED, "error: hlslc can validate only the shaders that it compiled")
            }
            None => Results::failure(Status::BAD_CONTAINER, "error: the container is damaged or unsigned"),
        };
        out.give(results.into_object())
    })
}

extern "system" fn validate_with_debug(
    this: This<Validator>,
    shader: Lent,
    flags: u32,
    _debug_data: Raw,
    out: Made,
) -> Status {
    validate(this, shader, flags, out)
}
