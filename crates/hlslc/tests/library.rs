//! The library, with includes that come from memory.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hlslc::{Compiler, ErrorKind, Includes, Options};

const SHADER: &str = "#include \"color.h\"\nfloat4 main() : SV_Target { return color * SCALE; }";

#[derive(Default)]
struct Headers {
    reads: Arc<AtomicUsize>,
}

impl Includes for Headers {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.reads.fetch_add(1, Ordering::Relaxed);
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
fn threads_share_a_compiler_and_its_files() {
    let reads = Arc::default();
    let compiler = Compiler::with_includes(Headers { reads: Arc::clone(&reads) });
    let compile =
        |scale: u32| compiler.compile("a.hlsl", SHADER, &options().define("SCALE", &scale.to_string())).unwrap().bytes;
    let alone: Vec<_> = (0..4).map(compile).collect();
    assert_ne!(alone[2], alone[3]);
    std::thread::scope(|scope| {
        for (scale, expected) in (0..).zip(&alone) {
            scope.spawn(move || assert_eq!(compile(scale), *expected));
        }
    });
    assert_eq!(reads.load(Ordering::Relaxed), 1);
}

#[test]
fn errors_say_whose_fault_they_are() {
    assert_eq!(Options::from_args(["-Zpr", "-Zpc"]).unwrap_err().kind(), ErrorKind::Options);
    let compiler = Compiler::with_includes(Headers::default());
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
