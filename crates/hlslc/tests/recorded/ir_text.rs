//! The IR of each shader in `tests/snapshots` can be read back from its text.

use std::process::Command;

use crate::{for_each_shader, targets};

#[test]
fn the_printed_ir_reads_back() {
    for_each_shader("snapshots", |path, text| {
        for flags in targets(text) {
            for phase in ["--dump-ir=lowered", "--dump-ir=optimized"] {
                let output =
                    Command::new(env!("CARGO_BIN_EXE_hlslc")).args(&flags).arg(phase).arg(path).output().unwrap();
                assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
                let printed = String::from_utf8(output.stdout).unwrap();
                let module = hlslc_ir_text::parse(&printed).unwrap();
                assert_eq!(hlslc_ir::verify(&module), Ok(()));
                assert_eq!(module.to_string(), printed);
            }
        }
    });
}
