//! A batch as a build: what it skips, watches, makes and repeats.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::SystemTime;

use super::*;

const ROWS: &str = "-T cs_6_0 -I early -I late uses.hlsl -D N={1,2} -Fo made/deep/uses-{N} -MF made/rules\n\
    -T cs_6_0 -DVALUE=7 a.hlsl -Fo made/alone -MF made/rules\n";
const OUTPUTS: [&str; 3] = ["made/deep/uses-1", "made/deep/uses-2", "made/alone"];

fn project(name: &str) -> Folder {
    let folder = Folder::new(name);
    folder.write("uses.hlsl", format!("#include \"value.h\"\n{SHADER}"));
    folder.write("late/value.h", "#define VALUE N\n#warning shared\n");
    folder.write("jobs", ROWS);
    folder
}

/// Which outputs a build writes, and what it prints.
fn build(folder: &Folder, flags: &str) -> ([bool; 3], String) {
    for file in OUTPUTS.iter().filter_map(|name| fs::File::options().write(true).open(folder.0.join(name)).ok()) {
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let printed = folder.succeed(format!("--batch jobs {flags}").trim()).stderr;
    (
        OUTPUTS.map(|name| fs::metadata(folder.0.join(name)).unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH),
        printed,
    )
}

#[test]
fn a_job_runs_only_if_the_contents_of_its_files_changed() {
    let folder = project("skipping");
    let (written, printed) = build(&folder, "");
    let rules = folder.text("made/rules");
    assert_eq!(written, [true; 3]);
    folder.write("a.hlsl", SHADER);
    assert_eq!(build(&folder, ""), ([false; 3], printed));
    assert_eq!(folder.text("made/rules"), rules);
    assert_eq!(build(&folder, "--force").0, [true; 3]);

    folder.write("late/value.h", "#define VALUE 5\n#warning shared\n");
    assert_eq!(build(&folder, "").0, [true, true, false]);
    folder.write("early/value.h", "#define VALUE 6\n");
    assert_eq!(build(&folder, "").0, [true, true, false], "a new file hides the old one");
    fs::remove_file(folder.0.join("early/value.h")).unwrap();
    assert_eq!(build(&folder, "").0, [true, true, false]);
    assert_eq!(folder.read(OUTPUTS[0]), folder.compile("-DVALUE=5 a.hlsl"));

    folder.write(OUTPUTS[0], "DXBC damaged");
    fs::remove_file(folder.0.join(OUTPUTS[2])).unwrap();
    assert_eq!(build(&folder, "").0, [true, false, true]);
    assert_eq!(build(&folder, "-Od").0, [true; 3]);
}

#[test]
fn a_damaged_or_foreign_state_is_a_miss() {
    let folder = project("state");
    build(&folder, "");
    let whole = folder.read(".jobs.hlslc");
    let flipped =
        |at: usize| Vec::from_iter(whole.iter().enumerate().map(|(index, byte)| byte ^ u8::from(index == at)));
    for state in [
        whole[..whole.len() / 2].to_vec(),
        Vec::new(),
        flipped(12),
        flipped(20),
        flipped(whole.len() - 1),
        b"notes".to_vec(),
    ] {
        folder.write(".jobs.hlslc", state);
        assert_eq!(build(&folder, "").0, [true; 3]);
        assert_eq!(build(&folder, "").0, [false; 3]);
    }
    assert_eq!(build(&folder, "--state elsewhere").0, [true; 3]);
    assert_eq!(build(&folder, "--state elsewhere").0, [false; 3]);
    assert!(folder.fail("--batch jobs --state a.hlsl").contains("would be overwritten"));
}

#[test]
fn two_builds_at_once_leave_whole_outputs() {
    let folder = project("two-builds");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| (0..5).for_each(|_| _ = folder.succeed("--batch jobs --force")));
        }
    });
    assert_eq!(build(&folder, "").0, [false; 3]);
    assert_eq!(folder.read(OUTPUTS[1]), folder.compile("-DVALUE=2 a.hlsl"));
}

#[test]
fn a_shared_message_is_printed_once_with_its_count() {
    let folder = project("repeats");
    folder.write("other.hlsl", "#include \"value.h\"\n");
    folder.write("late/value.h", "#error bad\n");
    folder.write("jobs", "uses.hlsl -D N={1,2,3} -Fo {N}\nother.hlsl -Fo other\n");
    expect_test::expect![[r#"
        In file included from uses.hlsl:1:
        late/value.h:1:2: error: bad
        #error bad
         ^~~~~
        jobs:1: note: in the job 'uses.hlsl -D N=1 -Fo 1'
        late/value.h:1:2: note: in 4 jobs: bad
        error: 4 of 4 jobs failed
    "#]]
    .assert_eq(&folder.fail("--batch jobs -T cs_6_0 -I late"));
}

#[test]
fn watching_rebuilds_what_an_edit_affects() {
    struct Watcher(std::process::Child);
    impl Drop for Watcher {
        fn drop(&mut self) {
            let _ = (self.0.kill(), self.0.wait());
        }
    }
    let folder = project("watching");
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    let mut watcher = Watcher(
        command.args(["--batch", "jobs", "--watch"]).current_dir(&folder.0).stderr(Stdio::piped()).spawn().unwrap(),
    );
    let lines = BufReader::new(watcher.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut rounds = lines.filter(|line| line.starts_with("ran ") && !line.starts_with("ran 0"));
    assert_eq!(rounds.next().unwrap(), "ran 3 of 3 jobs");
    // A rename is one step, so no round sees half of the file.
    folder.write("early/next", "#define VALUE 60\n");
    fs::rename(folder.0.join("early/next"), folder.0.join("early/value.h")).unwrap();
    assert_eq!(rounds.next().unwrap(), "ran 2 of 3 jobs");
    assert_eq!(folder.read(OUTPUTS[0]), folder.compile("-DVALUE=60 a.hlsl"));
}

#[test]
fn shadermake_files_give_its_names_and_blobs() {
    let folder = Folder::new("shadermake");
    folder.write("src/passes/fill.hlsl", SHADER);
    folder.write("src/plain.hlsl", "Texture2D T : register(t1); float4 paint() : SV_Target { return T[int2(0, 0)]; }");
    folder.write(
        "src/shaders.cfg",
        "// Shaders\r\npasses/fill.hlsl -T cs -D VALUE={1,2} -D A=0\r\n#ifdef PLAIN\r\n\
        plain.hlsl -T ps -E paint -o sub -s _x -m 6_0\r\n#else\r\nabsent.hlsl -T ps\r\n#endif\r\n",
    );
    folder.succeed("--batch src/shaders.cfg --out bin -D PLAIN");
    let mut blob = b"NVSP".to_vec();
    for value in [1, 2] {
        let (key, shader) = (
            format!("A=0 VALUE={value}"),
            folder.compile(&format!("-T cs_6_5 -enable-16bit-types -DVALUE={value} a.hlsl")),
        );
        blob.extend(
            [&(key.len() as u32).to_le_bytes()[..], &(shader.len() as u32).to_le_bytes(), key.as_bytes(), &shader]
                .concat(),
        );
    }
    assert_eq!(folder.read("bin/passes/fill.dxil"), blob);
    assert_eq!(folder.read("bin/sub/plain_paint_x.dxil"), folder.compile("-T ps_6_0 -E paint src/plain.hlsl"));

    folder.succeed("--batch src/shaders.cfg --out vk -DPLAIN -spirv --shader-model 6_6 --extension .bin");
    assert!(folder.succeed("-dumpbin vk/sub/plain_paint_x.bin").stdout.contains("Binding 201"));
    assert!(folder.fail("--batch src/shaders.cfg --out bin").contains("absent.hlsl"));
    assert!(folder.fail("--batch src/shaders.cfg").contains("--out"));

    folder
        .write("src/passes/fill.hlsl", format!("#if VALUE == 2\n#error no\n#endif\n{}", SHADER.replace("VALUE", "9")));
    folder.fail("--batch src/shaders.cfg --out bin -D PLAIN");
    assert_eq!(folder.read("bin/passes/fill.dxil"), blob, "a blob never mixes two builds");
}

#[test]
fn the_files_that_no_job_read_are_listed() {
    let folder = project("unread");
    folder.write("late/idle.h", "");
    folder.write("list", "./late/value.h\nlate/idle.h\n");
    for _ in ["compiled", "skipped"] {
        folder.succeed("--batch jobs --unread list unread");
        assert_eq!(folder.text("unread"), "late/idle.h\n");
    }
    assert!(folder.fail("--batch jobs --unread list list").contains("would be overwritten"));
}
