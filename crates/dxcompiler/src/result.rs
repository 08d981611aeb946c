//! `IDxcResult` and `IDxcOperationResult`.

use std::sync::{Arc, OnceLock};

use hlslc::driver::{Encoding, PendingPdb};

use crate::ffi::{
    Class, Guid, Heap, Interface, Made, Out, Outcome, Status, Table, This, Unknown, create, guard, methods,
};
use crate::invocation::Failure;

pub const INTERFACES: &[Guid] =
    &[Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2), Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659)];

/// `DXC_OUT_KIND`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object = 1,
    Messages = 2,
    Pdb = 3,
    Hash = 4,
    Disassembly = 5,
    Preprocessed = 6,
    MakeRule = 7,
    Reflection = 8,
    RootSignature = 9,
    Remarks = 11,
}

impl Kind {
    fn is_text(self) -> bool {
        matches!(self, Kind::Messages | Kind::Disassembly | Kind::Preprocessed | Kind::MakeRule | Kind::Remarks)
    }
}

/// An output, with the file name that the flags give it.
pub struct Artifact {
    kind: Kind,
    contents: Contents,
    /// Made when it is first asked for.
    blob: OnceLock<Unknown>,
    pub name: Option<String>,
}

enum Contents {
    Bytes(Vec<u8>),
    Pdb(Arc<PendingPdb>),
}

impl Artifact {
    pub fn new(kind: Kind, contents: impl Into<Vec<u8>>) -> Artifact {
        Artifact { kind, contents: Contents::Bytes(contents.into()), blob: OnceLock::new(), name: None }
    }

    pub fn pdb(pdb: Arc<PendingPdb>) -> Artifact {
        Artifact { kind: Kind::Pdb, name: Some(pdb.name.clone()), contents: Contents::Pdb(pdb), blob: OnceLock::new() }
    }

    pub fn named(self, name: &Option<String>) -> Artifact {
        Artifact { name: name.clone(), ..self }
    }
}

pub struct Results {
    heap: Heap,
    status: Status,
    encoding: Encoding,
    /// The main one is first.
    outputs: Vec<Artifact>,
}

impl Results {
    /// The messages must be among the artifacts.
    pub fn new(heap: &Heap, outcome: Result<Vec<Artifact>, Failure>, encoding: Encoding) -> Results {
        let (status, artifacts) = match outcome {
            Ok(artifacts) => (Status::OK, artifacts),
            Err((status, messages)) => {
                (status, vec![Artifact::new(Kind::Object, ""), Artifact::new(Kind::Messages, messages + "\n")])
            }
        };
        Results { heap: heap.clone(), status, encoding, outputs: artifacts }
    }

    /// For work that has one output, and no warnings.
    pub fn of_one(heap: &Heap, outcome: Result<Artifact, Failure>) -> Results {
        Results::new(heap, outcome.map(|artifact| vec![artifact, Artifact::new(Kind::Messages, "")]), Encoding::Utf8)
    }

    pub fn blob(&self, output: &Artifact) -> Outcome<Unknown> {
        if let Some(blob) = output.blob.get() {
            return Ok(blob.clone());
        }
        let blob = match &output.contents {
            Contents::Bytes(text) if output.kind.is_text() => {
                self.heap.text(&String::from_utf8_lossy(text), self.encoding)?
            }
            Contents::Bytes(bytes) => self.heap.binary(bytes)?,
            Contents::Pdb(pdb) => self.heap.binary(&pdb.bytes())?,
        };
        Ok(output.blob.get_or_init(|| blob).clone())
    }

    pub fn output(&self, kind: u32) -> Option<&Artifact> {
        self.outputs.iter().find(|output| output.kind as u32 == kind)
    }

    pub fn into_object(self) -> Unknown {
        create(self)
    }
}

/// `IDxcResult`, which extends `IDxcOperationResult`. The header leaves the last three methods with C++'s own calling
/// convention, which on 32-bit Windows is not COM's.
macro_rules! result_methods {
    ($member:literal) => {
        const METHODS: Table = methods! {
            for Results;
            GetStatus(Out<Status>) -> Status = status;
            GetResult(Made) -> Status = main_output;
            GetErrorBuffer(Made) -> Status = messages;
            HasOutput(u32) -> i32 = has_output;
            GetOutput(u32, Option<&Guid>, Made, Made) -> Status = output;
            GetNumOutputs[$member]() -> u32 = output_count;
            GetOutputByIndex[$member](u32) -> u32 = output_kind;
            PrimaryOutput[$member]() -> u32 = main_kind;
        };

        extern $member fn output_count(this: This<Results>) -> u32 {
            this.outputs.len() as u32
        }

        extern $member fn output_kind(this: This<Results>, index: u32) -> u32 {
            this.outputs.get(index as usize).map_or(0, |output| output.kind as u32)
        }

        extern $member fn main_kind(this: This<Results>) -> u32 {
            output_kind(this, 0)
        }
    };
}
#[cfg(all(windows, target_arch = "x86"))]
result_methods!("thiscall");
#[cfg(not(all(windows, target_arch = "x86")))]
result_methods!("C");

impl Class for Results {
    const INTERFACES: &'static [Interface] = &[Interface(INTERFACES, METHODS)];
}

extern "system" fn status(this: This<Results>, out: Out<Status>) -> Status {
    guard(|| out.set(this.status))
}

extern "system" fn main_output(this: This<Results>, out: Made) -> Status {
    guard(|| out.set(this.outputs.first().map(|output| this.blob(output)).transpose()?))
}

extern "system" fn messages(this: This<Results>, out: Made) -> Status {
    guard(|| out.set(this.output(Kind::Messages as u32).map(|output| this.blob(output)).transpose()?))
}

extern "system" fn has_output(this: This<Results>, kind: u32) -> i32 {
    this.output(kind).is_some().into()
}

extern "system" fn output(this: This<Results>, kind: u32, interface: Option<&Guid>, out: Made, name: Made) -> Status {
    guard(|| {
        name.offer(None);
        out.set(None)?;
        let output = this.output(kind).ok_or(Status::INVALID_ARGUMENT)?;
        let file = output
            .name
            .as_ref()
            .filter(|_| name.is_wanted())
            .map(|file| this.heap.text(file, Encoding::WIDE))
            .transpose()?;
        out.give_as(&this.blob(output)?, interface)?;
        name.offer(file);
        Ok(())
    })
}
