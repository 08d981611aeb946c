//! `libdxcompiler.so` and `dxcompiler.dll`: hlslc behind DXC's binary interface. `docs/dxcompiler.md` says what is there.
//!
//! Only `ffi` touches raw memory. The methods elsewhere take its wrappers, which only a foreign caller can make.

mod arguments;
mod blob;
mod builder;
mod compiler;
mod container;
#[allow(unsafe_code)]
mod ffi;
mod invocation;
mod linker;
mod path;
mod pdb;
mod reflection;
mod result;
mod stream;
mod utils;
mod validator;
mod version;
mod workers;

use ffi::{Guid, Heap, Lent, Made, Status, create, guard};

const COMPILER: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const ARGUMENTS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
const UTILS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const VALIDATOR: Guid = Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);
const CONTAINER_REFLECTION: Guid = Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91);
const CONTAINER_BUILDER: Guid = Guid::new(0x94134294_411f_4574_b4d0_8741e25240d2);
const PDB_UTILS: Guid = Guid::new(0x54621dfb_f2ce_457e_ae8c_ec355faeec7c);
const LINKER: Guid = Guid::new(0xef6a8087_b0ea_4d56_9e45_d07e1a8b7806);
const ASSEMBLER: Guid = Guid::new(0xd728db68_f903_4f80_94cd_dccf76ec7151);

fn create_instance(heap: Heap, class: Option<&Guid>, interface: Option<&Guid>, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let object = match *class.ok_or(Status::INVALID_ARGUMENT)? {
            COMPILER => create(compiler::Compiler(heap)),
            ARGUMENTS => create(arguments::Arguments::default()),
            UTILS => create(utils::Utils(heap)),
            VALIDATOR => create(validator::Validator(heap)),
            CONTAINER_REFLECTION => create(container::Reader::new(heap)),
            CONTAINER_BUILDER => create(builder::Builder::new(heap)),
            PDB_UTILS => create(pdb::PdbReader::new(heap)),
            LINKER => create(linker::Linker::new(heap)),
            ASSEMBLER => create(linker::Assembler(heap)),
            _ => return Err(Status::NOT_IMPLEMENTED),
        };
        out.give_as(&object, interface)
    })
}

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance(class: Option<&Guid>, interface: Option<&Guid>, out: Made) -> Status {
    create_instance(Heap::new(None), class, interface, out)
}

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance2(
    allocator: Lent,
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Made,
) -> Status {
    create_instance(Heap::new(allocator.get().ok()), class, interface, out)
}
