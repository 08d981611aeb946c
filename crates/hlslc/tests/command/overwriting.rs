//! No output destroys an input or another output, however the paths are spelled.

use crate::{Folder, SHADER};

const HEADER: &str = "#define VALUE 1\n";

fn project(name: &str) -> Folder {
    let folder = Folder::new(name);
    folder.write("inc/value.h", HEADER);
    folder.write("b.hlsl", "#include \"inc/value.h\"\n#include \"a.hlsl\"");
    folder
}

#[test]
fn no_flag_writes_over_a_source_or_an_include() {
    let folder = project("over-source");
    let absolute = folder.0.join("a.hlsl").to_str().unwrap().replace(' ', "~");
    for flag in ["-Fo", "-Fh", "-Fc", "-Fe", "-Fre", "-Fsh", "--reflect", "-MF", "-P -Fi", "-Fo out -Zi -Fd"] {
        for path in ["./a.hlsl", "inc/../inc/value.h", &absolute] {
            assert!(folder.fail(&format!("-T cs_6_0 b.hlsl {flag} {path}")).contains("would be overwritten"));
        }
    }
    assert_eq!((folder.text("a.hlsl"), folder.text("inc/value.h")), (SHADER.into(), HEADER.into()));
    assert_eq!(folder.names(), ["a.hlsl", "b.hlsl", "inc"]);
}

#[test]
fn the_messages_of_a_failure_spare_sources_too() {
    let folder = project("over-source-failing");
    assert!(folder.fail("-T cs_6_0 a.hlsl -Fe ./a.hlsl").contains("would be overwritten"));
    assert!(folder.fail("-T cs_6_0 -E absent b.hlsl -Fe inc/value.h").contains("would be overwritten"));
    folder.write("early.hlsl", "#include \"absent.h\"\n#include \"inc/value.h\"");
    assert!(folder.fail("-T cs_6_0 early.hlsl -Fe inc/value.h").contains("'absent.h' file not found"));
    assert_eq!((folder.text("a.hlsl"), folder.text("inc/value.h")), (SHADER.into(), HEADER.into()));
}

#[test]
fn files_of_arguments_and_compiled_inputs_are_spared() {
    let folder = project("over-arguments");
    folder.write("flags", "-T cs_6_0 b.hlsl -Fo ./flags");
    assert!(folder.fail("@flags").contains("would be overwritten"));
    assert!(folder.fail("--batch flags").contains("would be overwritten"));
    let whole = folder.compile("b.hlsl");
    assert!(folder.fail("-dumpbin out -Fc ./out").contains("would be overwritten"));
    folder.succeed("-dumpbin out -Qstrip_reflect -Fo out");
    assert!(folder.read("out").len() < whole.len());
}

#[test]
fn two_outputs_of_one_job_cannot_be_one_file() {
    let folder = project("same-output");
    for flags in ["-Fo out -Fh ./out", "-Fo out -Fe inc/../out", "-Fo out.d -MD"] {
        assert!(folder.fail(&format!("-T cs_6_0 b.hlsl {flags}")).contains("are the same file"));
    }
}

#[test]
fn a_batch_compares_files_and_not_their_spellings() {
    let folder = project("batch-clash");
    for (rows, message) in [
        ("b.hlsl -Fo o.bin\nb.hlsl -Fo ./o.bin", "jobs:2: './o.bin' is also written by line 1"),
        ("b.hlsl -Fo o\nb.hlsl -Fo p -MF o", "jobs:2: 'o' is also written by line 1"),
        ("a.hlsl -P -D VALUE={1,2}", "jobs:1: 'a.i' is also written by line 1; put {NAME}"),
        ("a.hlsl -DVALUE=1 -Fo ./b.hlsl\nb.hlsl -Fo o", "jobs:1: './b.hlsl' is an input"),
    ] {
        folder.write("jobs", rows);
        let messages = folder.fail("--batch jobs -T cs_6_0");
        assert!(messages.contains(message), "{messages}");
        assert_eq!(folder.names(), ["a.hlsl", "b.hlsl", "inc", "jobs"]);
    }
}

#[test]
fn a_job_spares_what_a_later_one_includes() {
    let folder = project("batch-include");
    folder.write("earlier.h", "an earlier build's header");
    folder.write("jobs", "a.hlsl -DVALUE=2 -Fh inc/value.h\nb.hlsl -Fh earlier.h");
    assert!(folder.fail("--batch jobs --threads 1 -T cs_6_0").contains("'inc/value.h' is an input"));
    assert_eq!(folder.text("inc/value.h"), HEADER);
    assert!(folder.text("earlier.h").starts_with("const unsigned char g_main[]"));
}

#[test]
fn a_shared_rule_file_or_log_holds_every_job_in_order() {
    let folder = project("batch-shared");
    folder.write("jobs", "b.hlsl -D VALUE=2 -Fo o.1\na.hlsl -Fo o.2\na.hlsl -D VALUE={3,4} -Fo o.{VALUE}");
    let rules = "o.1: b.hlsl \\\n inc/value.h \\\n a.hlsl\no.3: a.hlsl\no.4: a.hlsl\n";
    for (flag, file) in [("-MF rules", "rules"), ("-MD", "o.d")] {
        assert!(!folder.fail(&format!("--batch jobs -T cs_6_0 -Fe log {flag}")).contains("warning"));
        assert_eq!(folder.text(file), rules);
        let log = folder.text("log");
        assert!(log.find("macro redefined").unwrap() < log.find("a.hlsl:3:24: error").unwrap(), "{log}");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn links_are_followed() {
        let folder = project("links");
        symlink("a.hlsl", folder.0.join("to-source")).unwrap();
        symlink("inc", folder.0.join("to-folder")).unwrap();
        symlink("inc/new", folder.0.join("to-nothing")).unwrap();
        for path in ["to-source", "to-folder/value.h"] {
            assert!(folder.fail(&format!("-T cs_6_0 b.hlsl -Fo {path}")).contains("would be overwritten"));
        }
        assert!(folder.fail("-T cs_6_0 b.hlsl -Fo to-nothing -Fh to-folder/new").contains("are the same file"));
        folder.succeed("-T cs_6_0 b.hlsl -Fo to-nothing");
        assert!(folder.read("inc/new").starts_with(b"DXBC"));
    }

    #[test]
    fn an_output_has_the_usual_permissions_or_keeps_its_own() {
        let folder = project("permissions");
        let mode = |name| fs::metadata(folder.0.join(name)).unwrap().permissions().mode() & 0o777;
        folder.compile("b.hlsl");
        assert_eq!(mode("out"), mode("b.hlsl"));
        fs::set_permissions(folder.0.join("out"), Permissions::from_mode(0o600)).unwrap();
        folder.compile("b.hlsl");
        assert_eq!(mode("out"), 0o600);
    }

    #[test]
    fn an_interrupt_leaves_no_temporary_file() {
        let folder = project("interrupt");
        folder.write("earlier.h", "an earlier build's header");
        // The first job's header waits for the end of the batch, and the second job waits to read a pipe.
        folder.write("jobs", "b.hlsl -Fh earlier.h\npipe -Fo out");
        assert!(Command::new("mkfifo").arg(folder.0.join("pipe")).status().unwrap().success());
        let before = folder.names();
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        command.args(["--batch", "jobs", "--threads", "1", "-Tcs_6_0"]).current_dir(&folder.0);
        // A shell starts its background jobs with SIGINT ignored, and a test may be run from one.
        #[allow(unsafe_code)]
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                for signal in [libc::SIGINT, libc::SIGHUP] {
                    libc::signal(signal, libc::SIG_DFL);
                }
                Ok(())
            });
        }
        let mut child = command.spawn().unwrap();
        let _writer = fs::File::options().write(true).open(folder.0.join("pipe")).unwrap();
        assert_eq!(folder.names().len(), before.len() + 1);
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(folder.names(), before);
    }
}
