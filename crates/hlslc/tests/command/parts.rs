//! PDBs, and the flags that add, replace or take out a container's parts.

use hlslc::driver::{Encoding, Recorded};
use hlslc_container::debug::Pdb;
use hlslc_container::{Container, Tag};

use crate::{Folder, SHADER};

const MAIN: &str = "// Déjà vu.\r\n#include \"INC/../inc/Value.h\"\n#include \"inc/value.h\"\n#include <a.hlsl>\n";
const HEADER: &str = "#pragma once\n#define VALUE (BASE + 1)\n";
const FLAGS: &str = "main.hlsl -I . -D BASE=4 -Wno-conversion";

fn project(name: &str) -> Folder {
    let folder = Folder::new(name);
    folder.write("main.hlsl", MAIN);
    folder.write("inc/value.h", HEADER);
    folder
}

fn tags(bytes: &[u8]) -> String {
    let bytes = Pdb::read(bytes).map_or(bytes.to_vec(), |pdb| pdb.container);
    let tags =
        Container::part_ranges(&bytes).unwrap().into_iter().map(|part| String::from_utf8(part.0.0.into()).unwrap());
    Vec::from_iter(tags.skip_while(|tag| ["SFI0", "ISG1", "OSG1", "PSV0"].contains(&&**tag))).join(" ")
}

fn part(bytes: &[u8], tag: Tag) -> Vec<u8> {
    Container::read(bytes).unwrap().part(tag).unwrap().to_vec()
}

#[test]
fn a_pdb_records_the_sources_the_arguments_and_its_shader() {
    let folder = project("pdb");
    let shader = folder.compile(&format!("{FLAGS} -Zs -Fd out.pdb --reflect out.json"));
    let recorded = Recorded::read(&folder.read("out.pdb")).unwrap();
    assert_eq!(Vec::from_iter(recorded.sources.files.iter().map(|file| &file.1)), [MAIN, SHADER, HEADER]);
    assert_eq!(recorded.sources.words().join(" "), "-T cs_6_0 -I . -D BASE=4 -Wno-conversion -Zs -Fd out.pdb");
    assert_eq!((recorded.name.unwrap(), recorded.entry.unwrap()), ("out.pdb".into(), "main".into()));
    assert_eq!(recorded.hash.unwrap(), part(&shader, Tag::SHADER_HASH));
    assert_eq!(Pdb::read(&folder.read("out.pdb")).unwrap().identity, part(&shader, Tag::SHADER_HASH)[4..]);
    folder.succeed("-dumpbin out.pdb --reflect pdb.json");
    assert!(folder.text("pdb.json").contains("\"name\": \"Out\""));
}

#[test]
fn source_reaches_the_shader_only_where_it_is_asked_for() {
    let folder = project("debug-parts");
    let code = part(&folder.compile(FLAGS), Tag::PROGRAM);
    for (flags, in_shader, in_pdb) in [
        ("-Zs -Fd x", "STAT ILDN HASH DXIL", "ILDN HASH SRCI STAT VERS"),
        ("-Fd x", "STAT ILDN HASH DXIL", "ILDN HASH SRCI STAT VERS"),
        ("-Zs -Fd x -Qstrip_reflect -Qembed_debug", "ILDN HASH DXIL", "ILDN HASH SRCI STAT VERS"),
        ("-Zs -Fd x -Qpdb_in_private", "STAT ILDN HASH DXIL PRIV", "ILDN HASH SRCI STAT VERS"),
        ("-Zsb", "STAT ILDN HASH DXIL", ""),
        ("-Zi -Qstrip_debug", "STAT ILDN HASH DXIL", ""),
        ("-Zi -Qembed_debug -Qstrip_debug", "STAT ILDN HASH DXIL", ""),
    ] {
        let warnings = folder.succeed(&format!("-T cs_6_0 -Fo out {FLAGS} {flags}")).stderr;
        let shader = folder.read("out");
        assert_eq!((&*tags(&shader), &*warnings), (in_shader, ""), "{flags}");
        assert_eq!(part(&shader, Tag::PROGRAM), code, "{flags}");
        if !in_pdb.is_empty() {
            assert_eq!(tags(&folder.read("x")), in_pdb, "{flags}");
        }
        if in_shader.contains("PRIV") {
            assert_eq!(part(&shader, Tag::PRIVATE_DATA), folder.read("x"));
        }
        assert_eq!(
            Recorded::read(&shader).unwrap().sources.files.len(),
            if in_shader.contains("ILDB") { 3 } else { 0 }
        );
    }
}

#[test]
fn in_a_folder_a_pdb_is_named_by_a_hash_that_may_cover_the_source() {
    let folder = project("pdb-folder");
    folder.write("symbols/keep", "");
    let name = |flag: &str, comment: &str| {
        folder.write("main.hlsl", format!("{MAIN}// {comment}"));
        let shader = folder.compile(&format!("{FLAGS} -Zs -Fd symbols/ {flag}"));
        let digits = String::from_iter(part(&shader, Tag::SHADER_HASH)[4..].iter().map(|byte| format!("{byte:02x}")));
        let recorded = Recorded::read(&folder.read(&format!("symbols/{digits}.pdb"))).unwrap();
        assert!(recorded.sources.files[0].1.ends_with(comment));
        assert_eq!(recorded.name, Recorded::read(&shader).unwrap().name);
        recorded.name
    };
    assert_eq!(name("-Zsb", "one"), name("-Zsb", "two"));
    assert_ne!(name("-Zss", "one"), name("-Zss", "two"));
}

#[test]
fn each_job_of_a_batch_has_its_pdb() {
    let folder = Folder::new("pdb-batch");
    folder.write("jobs", "a.hlsl -D VALUE={1,2} -Fo {VALUE} -Fd {VALUE}.pdb");
    assert_eq!(folder.succeed("--batch jobs -T cs_6_0 -Zi").stderr, "");
    for value in ["1", "2"] {
        let recorded = Recorded::read(&folder.read(&format!("{value}.pdb"))).unwrap();
        assert_eq!(Vec::from_iter(recorded.sources.defines()), [format!("VALUE={value}")]);
    }
}

#[test]
fn a_pdb_compiles_again_without_the_files() {
    let (folder, elsewhere) = (project("recompile"), Folder::new("recompile-elsewhere"));
    let shader = folder.compile(&format!("{FLAGS} -Zs -Fd small.pdb"));
    elsewhere.write("small.pdb", folder.read("small.pdb"));
    elsewhere.write("a.hlsl", "#error This is not the recorded file.");
    elsewhere.succeed("-recompile small.pdb -Fo same");
    assert_eq!(elsewhere.read("same"), shader);
    elsewhere.succeed("-recompile small.pdb -T cs_6_5 -Fo newer -Fd newer.pdb");
    assert_eq!(Recorded::read(&elsewhere.read("newer.pdb")).unwrap().profile.unwrap(), "cs_6_5");
    assert_eq!(elsewhere.names(), ["a.hlsl", "newer", "newer.pdb", "same", "small.pdb"]);
    assert!(elsewhere.fail("-recompile same").contains("it has no sources"));
    assert!(elsewhere.fail("-recompile a.hlsl").contains("neither a shader's PDB nor a DXIL container"));
}

#[test]
fn recompiling_reads_only_the_files_that_the_new_command_names() {
    let folder = project("recompile-private");
    let shader = folder.compile(&format!("{FLAGS} -Zs -Fd x -setprivate a.hlsl"));
    assert!(folder.fail("-recompile x -Fo again").contains("name it again"));
    folder.succeed("-recompile x -Fo again -setprivate a.hlsl");
    assert_eq!(folder.read("again"), shader);
}

#[test]
fn private_data_is_set_read_and_stripped() {
    let folder = Folder::new("private");
    folder.write("data", b"odd\0\0");
    let plain = folder.compile("-DVALUE=1 a.hlsl");
    assert!(folder.fail("-dumpbin out -getprivate got").contains("private data"));
    folder.succeed("-dumpbin out -setprivate data -Fo later");
    assert_eq!(folder.compile("-DVALUE=1 a.hlsl -setprivate data -MF rule"), folder.read("later"));
    assert_eq!(folder.text("rule"), "out: a.hlsl \\\n data\n");
    assert_eq!(folder.succeed("-dumpbin out -getprivate got").stdout, "");
    assert_eq!(folder.read("got"), b"odd\0\0");
    folder.succeed("-dumpbin out -Qstrip_priv -Fo out");
    assert_eq!(folder.read("out"), plain);
    assert!(folder.fail("-dumpbin out -setprivate data -Fo data").contains("would be overwritten"));
    assert!(folder.fail("-dumpbin out -setprivate absent -Fo x").contains("cannot read 'absent'"));

    folder.write("unsigned", Container::read(&plain).unwrap().unsigned());
    folder.succeed("-dumpbin unsigned -setprivate data -Fo x");
    assert_eq!((folder.read("x")[4..20].to_vec(), &*tags(&folder.read("x"))), (vec![0; 16], "STAT HASH DXIL PRIV"));
}

#[test]
fn a_root_signature_is_set_only_if_the_shader_keeps_to_it() {
    let folder = Folder::new("set-root-signature");
    folder
        .write("rs.h", "#define GOOD \"DescriptorTable(UAV(u0))\"\n#define ROOT \"UAV(u0)\"\n#define NONE \"SRV(t0)\"");
    for name in ["GOOD", "ROOT", "NONE"] {
        folder.succeed(&format!("-T rootsig_1_1 -E {name} rs.h -Fo {name}"));
    }
    folder.write("b.hlsl", format!("#include \"rs.h\"\n{}", SHADER.replace("[num", "[RootSignature(OWN)] [num")));
    let expected = folder.compile("-DVALUE=1 -DOWN=GOOD b.hlsl");
    assert_eq!(folder.compile("-DVALUE=1 -DOWN=NONE b.hlsl -setrootsignature GOOD"), expected);
    folder.succeed("-dumpbin out -extractrootsignature -Fo extracted");
    assert_eq!(folder.read("extracted"), folder.read("GOOD"));

    folder.compile("-DVALUE=1 a.hlsl");
    folder.succeed("-dumpbin out -setrootsignature GOOD -Fo later");
    assert_eq!(folder.read("later"), expected);
    assert!(folder.succeed("-dumpbin out -verifyrootsignature GOOD").stdout.ends_with("succeeded.\n"));
    for (file, reason) in
        [("ROOT", "root descriptor"), ("NONE", "(u0 in space 0) is not bound"), ("out", "not a container with")]
    {
        for flag in ["-setrootsignature", "-verifyrootsignature"] {
            assert!(folder.fail(&format!("-dumpbin out {flag} {file} -Fo never")).contains(reason), "{flag} {file}");
        }
    }
    assert!(!folder.names().contains(&"never".into()));
}

#[test]
fn text_outputs_have_the_encoding_that_is_asked_for() {
    let folder = Folder::new("encodings");
    let shader = folder.compile("-DVALUE=1 -DVALUE=2 a.hlsl -Fc listing -Fe log");
    let texts = ["listing", "log"].map(|name| (name, format!("\u{feff}{}", folder.text(name))));
    for (name, encoding) in [("utf16", Encoding::Utf16), ("utf32", Encoding::Utf32)] {
        folder.write("a.hlsl", encoding.encode(SHADER));
        assert_eq!(folder.compile(&format!("-DVALUE=1 -DVALUE=2 a.hlsl -Fc listing -Fe log -encoding {name}")), shader);
        texts.iter().for_each(|(file, text)| assert!(folder.read(file) == encoding.encode(text), "{file} in {name}"));
    }
}

#[test]
fn libraries_link_and_a_listing_assembles() {
    let folder = Folder::new("link");
    folder.write("value.hlsl", "export uint value() { return 1234; }");
    folder.write("b.hlsl", format!("uint value();\n{}", SHADER.replace("[num", "[shader(\"compute\")] [num")));
    folder.succeed("-T lib_6_3 value.hlsl -Fo value.lib");
    folder.succeed("-T lib_6_3 -DVALUE=value() b.hlsl -Fo b.lib");
    folder.succeed("-T cs_6_0 -link b.lib;value.lib -Fc listing -Fo linked -MF rule");
    assert_eq!(folder.text("rule"), "linked: b.lib \\\n value.lib\n");
    assert!(folder.fail("-T cs_6_0 -link b.lib;value.lib -Fo value.lib").contains("would be overwritten"));
    assert!(folder.fail("-T cs_6_0 -link b.lib;absent.lib -Fo x").contains("cannot read 'absent.lib'"));

    folder.write("edited", folder.text("listing").replace("i32 1234", "i32 4321"));
    assert!(folder.succeed("--assemble edited").stdout.contains("i32 4321"));
}
