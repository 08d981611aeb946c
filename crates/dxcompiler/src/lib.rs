//! `libdxcompiler.so` and `dxcompiler.dll`: hlslc behind DXC's binary interface. `docs/dxcompiler.md` says what is there.
//!
//! Only `ffi` touches raw memory. The methods elsewhere take its wrappers, which only a foreign caller can make.

mod arguments;
mod blob;
mod compiler;
mod container;
#[allow(unsafe_code)]
mod ffi;
mod invocation;
mod reflection;
mod result;
mod utils;
mod version;

use ffi::{Guid, Made, Raw, Status, create, guard};

const COMPILER: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const ARGUMENTS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
const UTILS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const VALIDATOR: Guid = Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);
const CONTAINER_REFLECTION: Guid = Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91);
const CONTAINER_BUILDER: Guid = Guid::new(0x94134294_411f_4574_b4d0_8741e25240d2);

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance(class: Option<&Guid>, interface: Option<&Guid>, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let object = match *class.ok_or(Status::INVALID_ARGUMENT)? {
            COMPILER => create(compiler::Compiler),
            ARGUMENTS => create(arguments::Arguments::default()),
            UTILS => create(utils::Utils),
            VALIDATOR => create(container::Validator),
            CONTAINER_REFLECTION => create(container::Reader::default()),
            CONTAINER_BUILDER => create(container::Builder::default()),
            _ => return Err(Status::NOT_IMPLEMENTED),
        };
        out.give_as(&object, interface)
    })
}

/// The allocator is not used: everything that the library returns frees itself.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance2(
    _allocator: Raw,
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Made,
) -> Status {
    DxcCreateInstance(class, interface, out)
}
