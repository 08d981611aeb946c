//! `IDxcResult` and `IDxcOperationResult`.

use hlslc::command::Artifact;

use crate::blob;
use crate::ffi::{Class, Guid, Interface, Out, Status, This, Unknown, create, guard, methods};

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

impl Class for Results {
    const INTERFACES: &'static [Interface] = &[Interface(
        &[OPERATION_RESULT, RESULT],
        methods![Results: status, main_output, messages, has_output, output, output_count, output_kind, main_kind],
    )];
}

extern "system" fn status(this: This<Results>, out: Out<Status>) -> Status {
    guard(|| out.set(this.status))
}

extern "system" fn main_output(this: This<Results>, out: Out<Option<Unknown>>) -> Status {
    guard(|| out.set(this.outputs.first().map(|output| output.1.clone())))
}

extern "system" fn messages(this: This<Results>, out: Out<Option<Unknown>>) -> Status {
    guard(|| out.set(this.output(Artifact::Messages as u32).map(|output| output.1.clone())))
}

extern "system" fn has_output(this: This<Results>, kind: u32) -> i32 {
    this.output(kind).is_some().into()
}

extern "system" fn output(
    this: This<Results>,
    kind: u32,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
    name: Out<Option<Unknown>>,
) -> Status {
    guard(|| {
        name.offer(None);
        out.set(None)?;
        let (_, contents, file) = this.output(kind).ok_or(Status::INVALID_ARGUMENT)?;
        out.give_as(contents, interface)?;
        name.offer(file.as_deref().map(blob::wide));
        Ok(())
    })
}

extern "system" fn output_count(this: This<Results>) -> u32 {
    this.outputs.len() as u32
}

extern "system" fn output_kind(this: This<Results>, index: u32) -> u32 {
    this.outputs.get(index as usize).map_or(0, |output| output.0 as u32)
}

extern "system" fn main_kind(this: This<Results>) -> u32 {
    output_kind(this, 0)
}
