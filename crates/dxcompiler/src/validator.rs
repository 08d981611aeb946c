//! `IDxcValidator` and `IDxcValidator2`.
//!
//! hlslc checks the validator's rules as it compiles, and signs only what passes. So it can vouch for code that is its
//! own and unchanged, and for no other. Any root signature can be checked.

use hlslc_container::{Container, Tag};
use hlslc_reflect::Reflection;

use crate::ffi::{Class, Guid, Heap, Interface, Lent, Made, Out, Raw, Status, Table, This, guard, methods};
use crate::invocation::Failure;
use crate::result::{Artifact, Kind, Results};
use crate::version::{self, Versioned};

const VALIDATOR: Guid = Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a);
const VALIDATOR_2: Guid = Guid::new(0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92);

// `DxcValidatorFlags`.
const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub struct Validator(pub Heap);

/// `IDxcValidator2`, which extends `IDxcValidator`.
const METHODS: Table = methods! {
    for Validator;
    Validate(Lent, u32, Made) -> Status = validate;
    ValidateWithDebug(Lent, u32, Raw, Made) -> Status = validate_with_debug;
};

impl Versioned for Validator {}

impl Class for Validator {
    const INTERFACES: &'static [Interface] =
        &[Interface(&[VALIDATOR, VALIDATOR_2], METHODS), version::numbers!(Validator)];
}

pub fn check_root_signature(container: &Container) -> Result<(), Failure> {
    let status =
        if container.part(Tag::ROOT_SIGNATURE).is_some() { Status::BAD_ROOT_SIGNATURE } else { Status::MISSING_PART };
    hlslc::driver::check_root_signature(container).map_err(|reason| (status, format!("error: {reason}")))
}

/// A root signature by itself comes back signed. Code that has not been checked never does.
fn validate_root_signature(bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    let container =
        Container::read_unsigned(bytes).ok_or((Status::NOT_VERIFIED, "error: this is no container".into()))?;
    check_root_signature(&container)?;
    let is_alone = Container::part_ranges(bytes).is_some_and(|parts| parts.len() == 1);
    Ok(if is_alone { container.signed() } else { bytes.to_vec() })
}

fn validate_shader(bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    const UNCHECKED: &str = "error: hlslc signs only code that it compiled or linked, or assembled with nothing changed but \
    bindings; sign this with DXC's validator";
    let container = Container::read(bytes).ok_or_else(|| match Container::read_unsigned(bytes) {
        Some(_) => (Status::NOT_VERIFIED, UNCHECKED.into()),
        None => (Status::BAD_CONTAINER, "error: the container is damaged".into()),
    })?;
    let creator = container.part(Tag::PROGRAM).and_then(|code| Reflection::from_container(code).ok()?.direct3d);
    match creator.is_some_and(|direct3d| direct3d.creator.starts_with("hlslc")) {
        true => Ok(bytes.to_vec()),
        false => Err((Status::NOT_VERIFIED, "error: hlslc can validate only the shaders that it compiled".into())),
    }
}

extern "system" fn validate(this: This<Validator>, shader: Lent, flags: u32, out: Made) -> Status {
    guard(|| {
        out.set(None).map_err(|_| Status::INVALID_ARGUMENT)?;
        let mut bytes = shader.get()?.blob_bytes();
        let outcome = match flags & !IN_PLACE {
            0 => validate_shader(&bytes),
            ROOT_SIGNATURE_ONLY => validate_root_signature(&bytes),
            _ if flags == MODULE_ONLY => return Err(Status::NOT_IMPLEMENTED),
            _ => return Err(Status::INVALID_ARGUMENT),
        };
        if let Some(signed) = outcome.as_ref().ok().filter(|signed| flags & IN_PLACE != 0 && !bytes.starts_with(signed))
        {
            bytes.overwrite(signed)?;
        }
        out.give(Results::of_one(&this.0, outcome.map(|bytes| Artifact::new(Kind::Object, bytes))).into_object())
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
