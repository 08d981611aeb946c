//! `IDxcLinker` and `IDxcAssembler`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use hlslc::Library;
use hlslc::driver::{self, Encoding};

use crate::arguments::words;
use crate::ffi::{Class, Guid, Heap, Interface, Lent, List, Made, Out, Status, Table, This, WideText, guard, methods};
use crate::invocation::{Failure, Invocation, failure};
use crate::result::{Artifact, Kind, Results};
use crate::version::{self, Versioned};

const LINKER: Guid = Guid::new(0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6);
const ASSEMBLER: Guid = Guid::new(0x091f7a26_1c1f_4948_904b_e6e3a8a771d5);

pub struct Linker {
    heap: Heap,
    libraries: Mutex<HashMap<String, Arc<Library>>>,
}

impl Linker {
    pub fn new(heap: Heap) -> Linker {
        Linker { heap, libraries: Mutex::default() }
    }

    fn run(&self, names: impl Iterator<Item = String>, arguments: &[String]) -> Result<Vec<Artifact>, Failure> {
        let find = |name: String| {
            let found = self.libraries.lock().unwrap_or_else(PoisonError::into_inner).get(&name).cloned();
            found.ok_or((Status::FAILED, format!("error: no library has been registered as '{name}'")))
        };
        let libraries = names.map(find).collect::<Result<Vec<_>, _>>()?;
        Invocation::parse(None, arguments)?.link(&Vec::from_iter(libraries.iter().map(Arc::as_ref)))
    }
}

/// The header leaves `RegisterLibrary` with C++'s own calling convention, which on 32-bit Windows is not COM's.
macro_rules! linker_methods {
    ($member:literal) => {
        const LINKER_METHODS: Table = methods! {
            for Linker;
            RegisterLibrary[$member](WideText, Lent) -> Status = register;
            Link(WideText, WideText, List<WideText>, u32, List<WideText>, u32, Made) -> Status = link;
        };

        extern $member fn register(this: This<Linker>, name: WideText, library: Lent) -> Status {
            guard(|| {
                let name = name.get().ok_or(Status::INVALID_ARGUMENT)?;
                let library = Library::new(&name, &library.get()?.blob_bytes()).map_err(|_| Status::BAD_CONTAINER)?;
                match this.libraries.lock().unwrap_or_else(PoisonError::into_inner).entry(name) {
                    std::collections::hash_map::Entry::Vacant(place) => _ = place.insert(Arc::new(library)),
                    _ => return Err(Status::INVALID_ARGUMENT),
                }
                Ok(())
            })
        }
    };
}

#[cfg(all(windows, target_arch = "x86"))]
linker_methods!("thiscall");
#[cfg(not(all(windows, target_arch = "x86")))]
linker_methods!("C");

impl Versioned for Linker {}

impl Class for Linker {
    const INTERFACES: &'static [Interface] = &[Interface(&[LINKER], LINKER_METHODS), version::numbers!(Linker)];
}

extern "system" fn link(
    this: This<Linker>,
    entry: WideText,
    profile: WideText,
    names: List<WideText>,
    name_count: u32,
    arguments: List<WideText>,
    argument_count: u32,
    out: Made,
) -> Status {
    guard(|| {
        out.set(None)?;
        let (profile, names) = (profile.get().ok_or(Status::INVALID_ARGUMENT)?, names.items(name_count)?);
        // `dxc -link` passes its whole command line on.
        let mut line = Vec::from_iter(words(arguments.items(argument_count)?).filter(|word| word != "-link"));
        line.extend(["-T".into(), profile, "-E".into(), entry.get().unwrap_or_default()]);
        (name_count > 0).then_some(()).ok_or(Status::INVALID_ARGUMENT)?;
        out.give(Results::new(&this.heap, this.run(words(names), &line), Encoding::Utf8).into_object())
    })
}

pub struct Assembler(pub Heap);

const ASSEMBLER_METHODS: Table = methods! {
    for Assembler;
    AssembleToContainer(Lent, Made) -> Status = assemble;
};

impl Class for Assembler {
    const INTERFACES: &'static [Interface] = &[Interface(&[ASSEMBLER], ASSEMBLER_METHODS)];
}

extern "system" fn assemble(this: This<Assembler>, text: Lent, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let bytes = text.get()?.blob_bytes().to_vec();
        let outcome = driver::on_worker(|| driver::assemble("assembly", &bytes)).map_err(|_| Status::FAILED)?;
        let outcome = outcome.map(|container| Artifact::new(Kind::Object, container)).map_err(failure);
        out.give(Results::of_one(&this.0, outcome).into_object())
    })
}
