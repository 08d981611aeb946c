//! A test for each of the flags that only the command takes.

use crate::Folder;

const SOURCE: &str = "#define VALUE 1\n#define VALUE 2\n#define RS \"DescriptorTable(UAV(u0))\"\n#include \"a.hlsl\"";
const STANDARD_OUTPUT: &str = "";

/// Flags, of which the first is the one tested; the file that they write; and text in it.
const CASES: &[(&str, &str, &str)] = &[
    ("-Fo x", "x", "DXBC"),
    ("-Fh x", "x", "const unsigned char g_main[] = {"),
    ("-Vn code -Fh x", "x", "const unsigned char code[] = {"),
    ("-Fe x", "x", "b.hlsl:2:9: warning:"),
    ("-Frs x", "x", "RTS0"),
    ("-Fsh x", "x", "\0\0\0\0"),
    ("-extractrootsignature -Fo x", "x", "RTS0"),
    ("-getprivate x -setprivate a.hlsl", "x", "RWBuffer"),
    ("-Fc x", "x", "define void @main()"),
    ("-Fre x", "x", "STAT"),
    ("-reflect x", "x", "\"name\": \"Out\""),
    ("-P", "b.i", "Out[0] = 2;"),
    ("-Po x.i", "x.i", "Out[0] = 2;"),
    ("-Fi x -P", "x", "Out[0] = 2;"),
    ("-M", STANDARD_OUTPUT, "b.hlsl: b.hlsl \\\n a.hlsl\n"),
    ("-MD -Fo x.bin", "x.d", "x.bin: b.hlsl \\\n a.hlsl\n"),
    ("-MF x -Fh y", "x", "y: b.hlsl \\\n a.hlsl\n"),
    ("-Vi -Fo x", STANDARD_OUTPUT, "a.hlsl\n"),
    ("-H -Fo x", STANDARD_OUTPUT, "a.hlsl\n"),
    ("-dump-ir=lowered", STANDARD_OUTPUT, "main"),
    ("-dump-ir=optimized", STANDARD_OUTPUT, "main"),
    ("-help", STANDARD_OUTPUT, "Usage: hlslc"),
    ("-?", STANDARD_OUTPUT, "Usage: hlslc"),
    ("-version", STANDARD_OUTPUT, concat!("hlslc ", env!("CARGO_PKG_VERSION"))),
    ("-batch jobs", "from-batch", "DXBC"),
    ("-threads 2 -batch jobs", "from-batch", "DXBC"),
];

#[test]
fn each_flag_writes_what_it_should() {
    for (flags, file, text) in CASES {
        let folder = Folder::new("each-output");
        folder.write("b.hlsl", SOURCE);
        folder.write("jobs", "-Fo from-batch");
        let printed = folder.succeed(&format!("-T cs_6_0 -rootsig-define RS b.hlsl {flags}")).stdout;
        let written =
            if *file == STANDARD_OUTPUT { printed } else { String::from_utf8_lossy(&folder.read(file)).into() };
        assert!(written.contains(text), "{flags}: {written}");
    }
}

#[test]
fn every_flag_in_the_help_has_a_case() {
    let help = Folder::new("help").succeed("--help").stdout;
    let section = help.split("\n\n").find(|section| section.starts_with("Outputs:")).unwrap();
    for line in section.lines().skip(1) {
        let name = line.trim_start().split([' ', '=']).next().unwrap();
        // These take a compiled file or belong to batches, and have tests of their own.
        let is_tested = ["-dumpbin", "-recompile", "-verifyrootsignature", "-link", "-assemble"].contains(&name)
            || ["-force", "-watch", "-state", "-unread", "-out", "-shader-model", "-extension"].contains(&name)
            || CASES.iter().any(|case| case.0.split([' ', '=']).next() == Some(name));
        assert!(is_tested, "{name}");
    }
}
