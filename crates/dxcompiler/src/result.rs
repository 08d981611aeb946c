//! `IDxcResult` and `IDxcOperationResult`.

use crate::blob;
use crate::ffi::{Class, Guid, Interface, Made, Out, Status, Table, This, Unknown, create, guard, methods};
use crate::invocation::Artifact;

const OPERATION_RESULT: Guid = Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2);
const RESULT: Guid = Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659);

pub struct Results {
    status: Status,
    /// Each blob with its file name. The main one is first.
    outputs: Vec<(Artifact, Unknown, Option<String>)>,
}

impl Results {
    /// The messages must be among the artifacts.
    pub fn new(status: Status, artifacts: Vec<(Artifact, Vec<u8>, Option<String>)>) -> Results {
        let outputs = artifacts.into_iter().map(|(kind, bytes, name)| {
            let is_text = matches!(
                kind,
                Artifact::Messages | Artifact::Disassembly | Artifact::Preprocessed | Artifact::MakeRule
            );
            (kind, if is_text { blob::narrow(&bytes) } else { blob::binary(&bytes) }, name)
        });
        Results { status, outputs: outputs.collect() }
    }

    pub fn success(kind: Artifact, bytes: Vec<u8>) -> Results {
        Results::new(Status::OK, vec![(kind, bytes, None), (Artifact::Messages, Vec::new(), None)])
    }

    pub fn failure(status: Status, message: &str) -> Results {
        Results::new(
            status,
            vec![(Artifact::Object, Vec::new(), None), (Artifact::Messages, format!("{message}\n").into(), None)],
        )
    }

    pub fn output(&self, kind: u32) -> Option<&(Artifact, Unknown, Option<String>)> {
        self.outputs.iter().find(|output| output.0 as u32 == kind)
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
            this.outputs.get(index as usize).map_or(0, |output| output.0 as u32)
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
    const INTERFACES: &'static [Interface] = &[Interface(&[OPERATION_RESULT, RESULT], METHODS)];
}

extern "system" fn status(this: This<Results>, out: Out<Status>) -> Status {
    guard(|| out.set(this.status))
}

extern "system" fn main_output(this: This<Results>, out: Made) -> Status {
    guard(|| out.set(this.outputs.first().map(|output| output.1.clone())))
}

extern "system" fn messages(this: This<Results>, out: Made) -> Status {
    guard(|| out.set(this.output(Artifact::Messages as u32).map(|output| output.1.clone())))
}

extern "system" fn has_output(this: This<Results>, kind: u32) -> i32 {
    this.output(kind).is_some().into()
}

extern "system" fn output(this: This<Results>, kind: u32, interface: Option<&Guid>, out: Made, name: Made) -> Status {
    guard(|| {
        name.offer(None);
        out.set(None)?;
        let (_, contents, file) = this.output(kind).ok_or(Status::INVALID_ARGUMENT)?;
        out.give_as(contents, interface)?;
        name.offer(file.as_deref().map(blob::wide));
        Ok(())
    })
}
