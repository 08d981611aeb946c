//! The command, run as a user runs it.

mod builds;
mod outputs;
mod overwriting;
mod parts;
mod windows;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use hlslc_container::{Container, Tag};

const SHADER: &str = "RWBuffer<uint> Out;\n[numthreads(1, 1, 1)]\nvoid main() { Out[0] = VALUE; }\n";

/// A folder of one test's own.
struct Folder(PathBuf);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new(name: &str) -> Folder {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        let folder = Folder(path);
        folder.write("a.hlsl", SHADER);
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.join(name).parent().unwrap()).unwrap();
        fs::write(self.0.join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// In `line`, `~` stands for a space within an argument.
    fn run(&self, line: &str) -> Run {
        let arguments = line.split(' ').map(|argument| argument.replace('~', " "));
        let output = Command::new(env!("CARGO_BIN_EXE_hlslc")).args(arguments).current_dir(&self.0).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.status, 0, "{}", run.stderr);
        run
    }

    #[track_caller]
    fn fail(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, 1, "{}", run.stderr);
        run.stderr
    }

    #[track_caller]
    fn compile(&self, line: &str) -> Vec<u8> {
        self.succeed(&format!("-T cs_6_0 -Fo out {line}"));
        self.read("out")
    }
}

#[test]
fn writes_either_target() {
    let folder = Folder::new("targets");
    assert!(Container::read(&folder.compile("-DVALUE=1 a.hlsl")).unwrap().part(Tag::PROGRAM).is_some());
    assert!(folder.compile("-DVALUE=1 -spirv a.hlsl").starts_with(&0x0723_0203_u32.to_le_bytes()));
}

#[test]
fn an_error_shows_its_line_and_leaves_the_earlier_output() {
    let folder = Folder::new("error");
    let earlier = folder.compile("-DVALUE=1 a.hlsl");
    let messages = folder.fail("-T cs_6_0 -Fo out -Fh out.h a.hlsl");
    assert!(messages.starts_with("a.hlsl:3:24: error: "), "{messages}");
    assert!(messages.contains("\nvoid main() { Out[0] = VALUE; }\n                       ^~~~~\n"), "{messages}");
    assert_eq!(folder.read("out"), earlier);
    assert_eq!(folder.names(), ["a.hlsl", "out"]);
}

#[test]
fn one_unwritable_output_stops_them_all() {
    let folder = Folder::new("unwritable");
    assert!(folder.fail("-T cs_6_0 -DVALUE=1 -Fh out.h -Fo absent/out a.hlsl").contains("cannot write 'absent/out'"));
    assert!(folder.fail("-T cs_6_0 -DVALUE=1 -Fo a.hlsl a.hlsl").contains("would be overwritten"));
    assert_eq!(folder.names(), ["a.hlsl"]);
    assert_eq!(folder.text("a.hlsl"), SHADER);
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let folder = Folder::new("mistakes");
    assert!(folder.fail("-T cs_6_0 absent.hlsl").contains("cannot read 'absent.hlsl'"));
    assert!(folder.fail("-T cs_6_0").contains("no input file"));
    assert!(folder.fail("a.hlsl").contains("no profile"));
    assert!(folder.fail("-T cs_6_10 a.hlsl").contains("not supported"));
    assert!(folder.fail("-T cs_6_0 -metal a.hlsl").contains("'-metal': this flag is not supported"));
    assert!(folder.succeed("--help").stdout.contains("-fvk-t-shift <shift> <space>"));
}

#[test]
fn files_as_people_save_them_give_the_same_bytes() {
    let folder = Folder::new("encodings");
    let text = format!("// caf\u{e9}\n#define VALUE \\\n  7\n{SHADER}");
    folder.write("a.hlsl", &text);
    let clean = folder.compile("a.hlsl");
    let marked = format!("\u{feff}{text}");
    let variants: [Vec<u8>; 7] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|latin| latin as u8).collect(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        folder.write("mes \u{e9}crans/a.hlsl", variant);
        assert_eq!(folder.compile("mes~\u{e9}crans/a.hlsl"), clean, "variant {index}");
    }
}

#[test]
fn includes_written_on_windows_resolve() {
    let folder = Folder::new("includes");
    folder.write("Common/Value.hlsli", "#pragma once\nstatic const uint VALUE = 7;");
    folder.write("src/b.hlsl", "#include \"..\\common\\VALUE.hlsli\"\n#include <Value.hlsli>\n#include \"../a.hlsl\"");
    assert_eq!(folder.compile("-spirv -I Common src/b.hlsl"), folder.compile("-spirv -DVALUE=7 a.hlsl"));
}

#[test]
fn writes_a_header_a_root_signature_and_a_hash() {
    let folder = Folder::new("extras");
    folder.write("b.hlsl", "#define RS \"DescriptorTable(UAV(u0))\"\n#define VALUE 1\n#include \"a.hlsl\"");
    let bytes = folder.compile("-rootsig-define RS -Qstrip_rootsignature -Frs rs -Fsh hash -Fh out.h -Vn code b.hlsl");
    let container = Container::read(&bytes).unwrap();
    assert_eq!(container.part(Tag::ROOT_SIGNATURE), None);
    assert_eq!(container.part(Tag::SHADER_HASH).unwrap(), folder.read("hash"));
    folder.succeed("-T rootsig_1_1 -E RS -Fo alone b.hlsl");
    assert_eq!(folder.read("rs"), folder.read("alone"));
    let header = folder.text("out.h");
    assert!(header.starts_with("const unsigned char code[] = {\n  0x44, 0x58, 0x42, 0x43,"), "{header}");
    assert_eq!(header.matches("0x").count(), bytes.len());
}

#[test]
fn lists_dependencies_for_make() {
    let folder = Folder::new("dependencies");
    folder.write("my $5 #1.h", "#define VALUE 1");
    folder.write("b.hlsl", "#include \"my $5 #1.h\"\n#include \"a.hlsl\"");
    let rule = "out: b.hlsl \\\n my\\ $$5\\ \\#1.h \\\n a.hlsl\n";
    assert_eq!(folder.succeed("-T cs_6_0 -M -Fo out b.hlsl").stdout, rule);
    assert!(!folder.names().contains(&"out".to_owned()));
    assert!(folder.compile("-MD -MF rule.d b.hlsl").starts_with(b"DXBC"));
    assert_eq!(folder.text("rule.d"), rule);
}

#[test]
fn preprocessed_text_compiles_to_the_same_bytes() {
    let folder = Folder::new("preprocess");
    folder.succeed("-P -DVALUE=2+3 a.hlsl");
    assert!(folder.text("a.i").contains("Out[0] = 2+3;"));
    assert_eq!(folder.compile("a.i"), folder.compile("-DVALUE=5 a.hlsl"));
}

#[test]
fn flags_control_warnings() {
    let folder = Folder::new("warnings");
    folder.write("b.hlsl", "#define VALUE 1\n#define VALUE 2\n#include \"a.hlsl\"");
    let line = |flags: &str| format!("-T cs_6_0 -Fo out b.hlsl {flags}");
    for flags in ["-nologo", "-Wno-macro-redefined -Wmacro-redefined", "-WX -Wno-error=macro-redefined"] {
        assert!(folder.succeed(&line(flags)).stderr.starts_with("b.hlsl:2:9: warning: 'VALUE' macro redefined"));
    }
    for flags in ["-Wno-macro-redefined -WX", "-no-warnings", "-Fe log"] {
        assert_eq!(folder.succeed(&line(flags)).stderr, "");
    }
    assert!(folder.text("log").contains("[-Wmacro-redefined]"));
    for flags in ["-WX", "-Werror=macro-redefined"] {
        assert!(folder.fail(&line(flags)).starts_with("b.hlsl:2:9: error: "));
    }
}

#[test]
fn reads_response_files() {
    let folder = Folder::new("response");
    folder.write("flags.rsp", "\u{feff}# Comments are allowed.\r\n-D \"VALUE=1 + 2\"\r\n@more.rsp");
    folder.write("more.rsp", "a.hlsl");
    assert_eq!(folder.compile("@flags.rsp"), folder.compile("-DVALUE=3 a.hlsl"));
    folder.write("latin.rsp", b"a.hlsl # caf\xe9\n-Fo caf\xe9");
    assert!(folder.fail("@latin.rsp").contains("latin.rsp:2: 'caf\u{fffd}' is not UTF-8"));
    folder.write("loop.rsp", "@loop.rsp");
    assert!(folder.fail("@loop.rsp").contains("may name itself"));
}

#[test]
fn a_batch_permutes_goes_on_past_failures_and_matches_single_runs() {
    let folder = Folder::new("batch");
    folder.write(
        "jobs",
        "a.hlsl -D VALUE={first,second} -Fo bad{VALUE}\n\na.hlsl -DVALUE={1,2}  -D X={0,1} -Fo {VALUE}-{X}\n",
    );
    let messages = folder.fail("--batch jobs --threads 3 -T cs_6_0");
    assert!(messages.find("'first'").unwrap() < messages.find("'second'").unwrap(), "{messages}");
    assert!(messages.ends_with("error: 2 of 6 jobs failed\n"), "{messages}");
    assert_eq!(folder.names(), [".jobs.hlslc", "1-0", "1-1", "2-0", "2-1", "a.hlsl", "jobs"]);
    assert_eq!(folder.read("2-1"), folder.compile("-DVALUE=2 a.hlsl"));
    folder.write("jobs", "a.hlsl -D VALUE={1,2} -Fo same");
    assert!(folder.fail("--batch jobs -T cs_6_0").contains("'same' is also written by line 1"));
}

#[test]
fn a_batch_as_typed_on_windows_means_the_same() {
    let folder = Folder::new("windows-batch");
    folder.write("Sub/b.hlsl", "#include <shader.h>");
    folder.write("my inc/shader.h", SHADER);
    folder.write("Sub/flags.rsp", "/T cs_6_0");
    let row = r#"sub\B.hlsl @Sub\flags.rsp /I "my inc\" /D VALUE={1, 2} /Fo Sub\{VALUE}.bin /MD // both sizes"#;
    folder.write("jobs", format!("\u{feff}REM Shaders\r\n{row}\r\n\u{1a}"));
    folder.succeed("--batch jobs");
    assert_eq!(folder.read("Sub/2.bin"), folder.compile("-DVALUE=2 a.hlsl"));
    assert!(folder.text("Sub/1.d").ends_with("my\\ inc/shader.h\n"));
    folder.write("jobs", "a.hlsl -D VALUE={1, 2 -Fo {VALUE}");
    assert!(folder.fail("--batch jobs").contains("jobs:1: the brace in 'VALUE={1,' is not closed"));
}

#[test]
fn an_empty_argument_takes_no_flag_with_it() {
    let folder = Folder::new("empty");
    assert_eq!(folder.compile("-DVALUE=1 -I  -spirv -E  -Fh  a.hlsl"), folder.compile("-DVALUE=1 -spirv a.hlsl"));
}

#[test]
fn disassembles_either_target() {
    let folder = Folder::new("disassembly");
    for (flag, line) in
        [("-nologo", "call void @dx.op.bufferStore.i32("), ("-spirv", "OpImageWrite"), ("-spirv -Zi", "OpLine")]
    {
        let printed = folder.succeed(&format!("-T cs_6_0 -DVALUE=1 {flag} a.hlsl")).stdout;
        assert!(printed.contains(line), "{printed}");
        folder.compile(&format!("-DVALUE=1 {flag} -Fc listing a.hlsl"));
        assert_eq!(folder.text("listing"), printed);
        assert_eq!(folder.succeed("-dumpbin out").stdout, printed);
    }
    assert!(folder.fail("-dumpbin a.hlsl").contains("neither a DXIL container nor a SPIR-V module"));
}

#[test]
fn reflection_data_can_be_kept_apart() {
    let folder = Folder::new("stripping");
    let whole = Container::read(&folder.compile("-DVALUE=1 a.hlsl")).unwrap();
    folder.succeed("-dumpbin out -Qstrip_reflect -Fo later");
    let stripped = folder.compile("-DVALUE=1 -Qstrip_reflect -Fre parts a.hlsl");
    assert_eq!(Container::read(&stripped).unwrap().part(Tag::STATISTICS), None);
    assert_eq!(folder.read("parts"), whole.reflection_parts());
    assert_eq!(folder.read("later"), stripped);
}

#[test]
fn output_does_not_depend_on_the_working_directory() {
    let (here, there) = (Folder::new("here"), Folder::new("there"));
    for flag in ["-nologo", "-spirv"] {
        assert_eq!(
            here.compile(&format!("-DVALUE=1 {flag} a.hlsl")),
            there.compile(&format!("-DVALUE=1 {flag} ../here/a.hlsl"))
        );
    }
}

#[test]
fn a_closed_pipe_is_an_error() {
    let folder = Folder::new("pipe");
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    let output =
        command.args(["-Tcs_6_0", "-DVALUE=1", "a.hlsl"]).current_dir(&folder.0).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: cannot write to standard output"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_earlier_output() {
    let folder = Folder::new("full");
    let earlier = folder.compile("-DVALUE=1 a.hlsl");
    assert!(folder.fail("-T cs_6_0 -DVALUE=2 -Fo out -Fh /dev/full a.hlsl").contains("cannot write '/dev/full'"));
    assert_eq!(folder.read("out"), earlier);
}

#[test]
fn messages_are_coloured_only_for_a_terminal_or_on_request() {
    let folder = Folder::new("colour");
    assert!(!folder.fail("-T cs_6_0 a.hlsl").contains('\x1b'));
    let coloured = folder.fail("-T cs_6_0 a.hlsl -fcolor-diagnostics");
    assert!(coloured.contains("\x1b[31m\x1b[1merror: ") && coloured.contains("\x1b[32m"), "{coloured:?}");
}

#[test]
fn a_json_diagnostic_is_one_line_with_its_range_and_notes() {
    let printed = Folder::new("json").fail("-T cs_6_0 a.hlsl -DVALUE=1;Uot[0]=1 -fdiagnostics-format=json");
    let error: serde_json::Value = serde_json::from_str(printed.lines().next().unwrap()).unwrap();
    assert_eq!(error["location"], serde_json::json!({"file": "a.hlsl", "line": 3, "column": 24, "endColumn": 29}));
    assert_eq!(
        (&error["severity"], &error["notes"][0]["message"]),
        (&"error".into(), &"expanded from macro 'VALUE'".into())
    );
    assert!(error["replacement"].is_null(), "the misspelling is in the macro, and not at the location");
}
