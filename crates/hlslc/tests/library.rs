//! The library, with includes that come from memory.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use hlslc::{Compiler, ErrorKind, Includes, Options};

const SHADER: &str = "#include \"color.h\"\nfloat4 main() : SV_Target { return color * SCALE; }";

struct Headers;

impl Includes for Headers {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match path {
            "color.h" | "Color.h" => Ok(b"float4 color;".to_vec()),
            "locked.h" => Err(io::ErrorKind::PermissionDenied.into()),
            "broken.h" => panic!("the handler broke"),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, _: &str) -> Vec<String> {
        vec!["color.h".into(), "Color.h".into()]
    }
}

fn options() -> Options {
    Options::from_args(["-T", "ps_6_0"]).unwrap()
}

#[test]
fn threads_share_a_compiler() {
    let compiler = Compiler::with_includes(Headers);
    let compile =
        |scale: u32| compiler.compile("a.hlsl", SHADER, &options().define("SCALE", &scale.to_string())).unwrap().bytes;
    let alone: Vec<_> = (0..4).map(compile).collect();
    assert_ne!(alone[2], alone[3]);
    std::thread::scope(|scope| {
        for (scale, expected) in (0..).zip(&alone) {
            scope.spawn(move || assert_eq!(compile(scale), *expected));
        }
    });
}

#[derive(Default)]
struct Disk {
    files: BTreeMap<String, String>,
    requests: Vec<String>,
}

/// Files that a test changes, all in one directory or in `first`.
#[derive(Clone, Default)]
struct Changing(Arc<Mutex<Disk>>);

impl Changing {
    fn set(&self, path: &str, text: Option<&str>) {
        let files = &mut self.0.lock().unwrap().files;
        match text {
            Some(text) => files.insert(path.into(), text.into()),
            None => files.remove(path),
        };
    }
}

impl Includes for Changing {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut disk = self.0.lock().unwrap();
        disk.requests.push(format!("read {path}"));
        Ok(disk.files.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into())
    }

    fn list(&self, directory: &str) -> Vec<String> {
        let mut disk = self.0.lock().unwrap();
        disk.requests.push(format!("list {directory}"));
        disk.files.keys().filter(|path| directory == "." && !path.contains('/')).cloned().collect()
    }
}

/// `set` writes or removes a file within `folder`, where `compiler` reads.
fn assert_sees_every_change(compiler: &Compiler, folder: &str, set: impl Fn(&str, Option<&str>)) {
    let options = options().include_directory(&format!("{folder}first"));
    let text = || {
        // Enough times for the file's tokens to be kept.
        let mut outputs = (0..6).map(|_| compiler.preprocess(&format!("{folder}a.hlsl"), "#include <b.h>", &options));
        let output = outputs.by_ref().last().unwrap().ok()?;
        Some(String::from_utf8(output.bytes).unwrap().lines().last()?.to_owned())
    };
    assert_eq!(text(), None);
    for (path, contents, expected) in [
        ("B.h", Some("x one"), Some("x one")),
        ("B.h", Some("x two"), Some("x two")),
        ("first/b.h", Some("x new"), Some("x new")),
        ("first/b.h", None, Some("x two")),
        ("B.h", None, None),
    ] {
        set(path, contents);
        assert_eq!(text().as_deref(), expected);
    }
}

#[test]
fn a_compiler_sees_files_that_are_edited_added_and_removed() {
    let files = Changing::default();
    assert_sees_every_change(&Compiler::with_includes(files.clone()), "", |path, text| files.set(path, text));

    let folder = format!("{}/changing/", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(format!("{folder}first")).unwrap();
    assert_sees_every_change(&Compiler::new(), &folder, |path, text| match text {
        Some(text) => std::fs::write(format!("{folder}{path}"), text).unwrap(),
        None => std::fs::remove_file(format!("{folder}{path}")).unwrap(),
    });
}

#[test]
fn a_compilation_asks_for_each_path_and_directory_once() {
    let files = Changing::default();
    (0..50).for_each(|n| files.set(&format!("H{n}.h"), Some("x")));
    let source: String = (0..100).map(|n| format!("#include \"h{}.H\"\n", n % 50)).collect();
    let output = Compiler::with_includes(files.clone()).preprocess("a.hlsl", source, &options()).unwrap();
    assert_eq!(output.dependencies.len(), 51);
    assert_eq!(files.0.lock().unwrap().requests.len(), 2 * 50 + 1);
}

#[test]
fn errors_say_whose_fault_they_are() {
    assert_eq!(Options::from_args(["-Zpr", "-Zpc"]).unwrap_err().kind(), ErrorKind::Options);
    let compiler = Compiler::with_includes(Headers);
    for (header, kind, message) in [
        ("locked.h", ErrorKind::Source, "a.hlsl:1:10: error: cannot read 'locked.h'"),
        ("COLOR.H", ErrorKind::Source, "could be 'Color.h' or 'color.h'"),
        ("broken.h", ErrorKind::Internal, "internal compiler error: the handler broke"),
    ] {
        let error = compiler.compile("a.hlsl", format!("#include \"{header}\""), &options()).unwrap_err();
        assert_eq!(error.kind(), kind);
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn deep_nesting_is_an_error_even_on_a_small_stack() {
    let deep = |open: &str, middle: &str, close: &str| [&open.repeat(50_000), middle, &close.repeat(50_000)].concat();
    let bodies = [
        deep("(", "1", ")"),
        deep("{", "", "}"),
        deep("if (x) ", "", ""),
        deep("- ", "x", ""),
        deep("x ? x : ", "x", ""),
    ];
    let compile_all = move || {
        for body in bodies {
            let source = format!("float4 main(float x : X) : SV_Target {{ {body}; return x; }}");
            let error = Compiler::new().compile("a.hlsl", source, &options()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Source, "{error}");
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(compile_all).unwrap().join().unwrap();
}

#[test]
fn a_file_gives_the_same_tokens_once_its_lexing_is_shared() {
    struct Tricky;
    impl Includes for Tricky {
        fn read(&self, path: &str) -> io::Result<Vec<u8>> {
            Ok(match path {
                "a.hlsl" => "first\n#include <b/*.h>\n#if MODE\nit's odd */\n#else\n#define F (x) spl\\\nit\nF\n#endif\nG\n(1) -",
                _ => "#define G(x) # x /*\n*/ more\n#warning it's // here\n#if 1\n#endif",
            }
            .into())
        }
    }
    let (compiler, options) = (Compiler::with_includes(Tricky), Options::from_args(["-DMODE=0"]).unwrap());
    let outputs: Vec<_> =
        (0..8).map(|_| compiler.preprocess("main.hlsl", "#include \"a.hlsl\"", &options).unwrap()).collect();
    assert!(String::from_utf8_lossy(&outputs[0].bytes).contains("(x) split"));
    assert!(
        outputs.iter().all(|output| (&output.bytes, &output.messages) == (&outputs[0].bytes, &outputs[0].messages))
    );
}

#[test]
fn the_notes_of_a_long_chain_of_macros_are_those_that_are_printed() {
    let chain = String::from_iter((0..11).map(|level| format!("#define M{level} M{}\n", level + 1)));
    let error = Compiler::new().compile("a.hlsl", chain + "void main() { M0; }", &options()).unwrap_err();
    let notes = Vec::from_iter(error.diagnostics()[0].notes.iter().map(|note| &*note.message));
    let text = error.to_string();
    assert_eq!(notes, Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once("note: ")?.1))));
    assert_eq!(
        [notes[0], notes[4], notes[8]],
        ["expanded from macro 'M0'", "(3 more expansions)", "expanded from macro 'M10'"]
    );
}
