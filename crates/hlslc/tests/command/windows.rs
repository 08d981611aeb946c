//! What is peculiar to Windows's paths and files. The tests that hold everywhere run everywhere.

use crate::{Folder, SHADER};

const ONCE: &str = "#pragma once\nstatic const uint VALUE = 7;";

/// Compiles `b.hlsl`, which includes these names and then the shader, and checks that `VALUE` is 7.
#[track_caller]
fn check_includes(folder: &Folder, flags: &str, names: &[&str]) {
    let includes: String = names.iter().map(|name| format!("#include \"{name}\"\n")).collect();
    folder.write("b.hlsl", includes + SHADER);
    assert_eq!(folder.compile(&format!("-spirv {flags} b.hlsl")), folder.compile("-spirv -DVALUE=7 a.hlsl"));
}

#[test]
fn a_header_is_read_once_in_any_letter_case() {
    let folder = Folder::new("once-case");
    folder.write("Inc/\u{c9}t\u{e9}.h", ONCE);
    check_includes(&folder, "-nologo", &["Inc/\u{c9}t\u{e9}.h", "INC\\\u{e9}T\u{c9}.H"]);
}

#[test]
fn a_folder_named_like_a_header_is_passed_over() {
    let folder = Folder::new("folder-as-header");
    folder.write("value.h/other", "");
    folder.write("inc/value.h", ONCE);
    check_includes(&folder, "-I inc", &["value.h"]);
}

#[test]
fn an_include_directory_that_cannot_exist_is_passed_over() {
    let folder = Folder::new("illegal-directory");
    folder.write("inc/value.h", ONCE);
    let too_long = "x".repeat(300);
    for directory in ["a|b", "a*", "<a>", "a\"", "a:b:c", "a.hlsl", "Q:\\absent", &too_long] {
        check_includes(&folder, &format!("-I {directory} -I inc"), &["value.h"]);
    }
}

#[test]
fn a_name_that_starts_with_a_slash_is_searched_for() {
    let folder = Folder::new("rooted-include");
    folder.write("inc/Engine/value.h", ONCE);
    check_includes(&folder, "-I inc", &["/Engine/value.h", "\\Engine\\value.h"]);
}

#[test]
fn paths_may_be_longer_than_max_path() {
    let (folder, deep) = (Folder::new("long-paths"), ["a-folder-of-some-length"; 12].join("/"));
    folder.write(&format!("{deep}/value.h"), ONCE);
    check_includes(&folder, &format!("-I {deep} -Fh {deep}/out.h"), &["value.h"]);
    assert!(folder.text(&format!("{deep}/out.h")).starts_with("const unsigned char"));
}

#[cfg(windows)]
mod only {
    use std::fs::{self, File};
    use std::io::Read;
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::{FromRawHandle, RawHandle};

    use super::*;

    const SHARE_READ: u32 = 1;
    const SHARE_WRITE: u32 = 2;

    /// As `C:\folder`.
    fn absolute(folder: &Folder) -> String {
        std::path::absolute(&folder.0).unwrap().into_os_string().into_string().unwrap()
    }

    #[test]
    fn a_header_is_read_once_in_any_form_of_its_path() {
        let folder = Folder::new("once-forms");
        folder.write("inc/value.h", ONCE);
        let whole = format!(r"{}\inc\value.h", absolute(&folder));
        let (verbatim, device) = (format!(r"\\?\{whole}"), format!(r"\\.\{whole}"));
        let on_drive = format!("{}inc/value.h", &whole[..2]);
        for other in [&whole, &whole.to_lowercase(), &verbatim, &device, &on_drive, "inc/value.h.", "inc./value.h"] {
            check_includes(&folder, "-nologo", &["inc/value.h", other]);
        }
    }

    #[test]
    fn the_input_and_outputs_may_have_a_prefix() {
        let folder = Folder::new("prefixes");
        folder.write("src/b.hlsl", "#define VALUE 7\n#include \"../a.hlsl\"");
        let expected = folder.compile("-spirv src/b.hlsl");
        for prefix in ["", r"\\?\", r"\\.\"] {
            let path = format!("{prefix}{}", absolute(&folder).replace(' ', "~"));
            fs::remove_file(folder.0.join("out")).unwrap();
            folder.succeed(&format!(r"-T cs_6_0 -spirv {path}\src\b.hlsl -Fo {path}\out"));
            assert_eq!(folder.read("out"), expected);
            assert!(folder.fail(&format!(r"-T cs_6_0 src\b.hlsl -Fo {path}\a.hlsl")).contains("would be overwritten"));
        }
    }

    #[test]
    fn outputs_that_windows_takes_for_one_file_are_refused() {
        let folder = Folder::new("same-names");
        for other in ["OUT", "out.", r".\out"] {
            assert!(folder.fail(&format!("-T cs_6_0 -DVALUE=1 a.hlsl -Fo out -Fh {other}")).contains("the same file"));
        }
        for source in ["A.HLSL", "a.hlsl."] {
            assert!(folder.fail(&format!("-T cs_6_0 -DVALUE=1 a.hlsl -Fo {source}")).contains("would be overwritten"));
        }
    }

    #[test]
    fn any_number_of_outputs_can_be_discarded() {
        let folder = Folder::new("discarded");
        assert_eq!(folder.succeed(r"-T cs_6_0 -DVALUE=1 a.hlsl -Fo NUL -Fh nul -Fc \\.\NUL").stdout, "");
        folder.write("jobs", "a.hlsl -D VALUE={1,2} -Fo NUL");
        folder.succeed("--batch jobs -T cs_6_0");
        assert_eq!(folder.names(), ["a.hlsl", "jobs"]);
    }

    #[test]
    #[allow(unsafe_code)]
    fn an_output_may_be_a_named_pipe() {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn CreateNamedPipeA(
                name: *const u8,
                access: u32,
                mode: u32,
                instances: u32,
                output_size: u32,
                input_size: u32,
                timeout: u32,
                security: *const (),
            ) -> RawHandle;
        }
        const INBOUND: u32 = 1;
        const ROOM: u32 = 1 << 16;
        let (folder, name) = (Folder::new("named-pipe"), format!(r"\\.\pipe\hlslc-test-{}", std::process::id()));
        // SAFETY: the name ends in a zero, and nothing else owns the handle.
        let mut pipe = unsafe {
            let handle = CreateNamedPipeA(format!("{name}\0").as_ptr(), INBOUND, 0, 1, 0, ROOM, 0, std::ptr::null());
            assert_ne!(handle as isize, -1);
            File::from_raw_handle(handle)
        };
        folder.succeed(&format!("-T cs_6_0 -DVALUE=1 a.hlsl -Fo {name}"));
        let mut written = Vec::new();
        pipe.read_to_end(&mut written).unwrap();
        assert_eq!(written, folder.compile("-DVALUE=1 a.hlsl"));
    }

    #[test]
    fn an_output_that_another_program_has_open_is_written_if_that_allows_it() {
        let folder = Folder::new("open-output");
        let new = folder.compile("-DVALUE=2 a.hlsl");
        let earlier = folder.compile("-DVALUE=Out[1]*Out[2] a.hlsl");
        let hold = |sharing| File::options().read(true).share_mode(sharing).open(folder.0.join("out")).unwrap();

        let reader = hold(SHARE_READ);
        assert!(folder.fail("-T cs_6_0 -DVALUE=2 a.hlsl -Fo out").contains("cannot write 'out'"));
        assert_eq!(folder.read("out"), earlier);
        drop(reader);

        // This is how `fopen` shares a file.
        let _reader = hold(SHARE_READ | SHARE_WRITE);
        assert_eq!(folder.compile("-DVALUE=2 a.hlsl"), new);
        assert_eq!(folder.names(), ["a.hlsl", "out"]);
    }

    #[test]
    fn a_read_only_output_is_left_alone() {
        let folder = Folder::new("read-only");
        let earlier = folder.compile("-DVALUE=1 a.hlsl");
        let (path, writable) = (folder.0.join("out"), fs::metadata(folder.0.join("out")).unwrap().permissions());
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        fs::set_permissions(&path, read_only).unwrap();
        let run = folder.run("-T cs_6_0 -DVALUE=2 a.hlsl -Fo out");
        fs::set_permissions(&path, writable).unwrap();
        assert!(run.stderr.contains("cannot write 'out'"), "{}", run.stderr);
        assert_eq!(folder.read("out"), earlier);
    }
}
