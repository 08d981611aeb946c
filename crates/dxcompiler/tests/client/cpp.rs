//! The C++ client in `cpp`, whose transcript was recorded with DXC's library.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::library;

/// `HLSLC_TEST_CLIENT` names one that was built elsewhere.
fn client(folder: &Path) -> PathBuf {
    std::env::var_os("HLSLC_TEST_CLIENT").map(PathBuf::from).unwrap_or_else(|| {
        let (source, client) =
            (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/cpp/main.cpp"), folder.join("client"));
        let libraries: &[_] = if cfg!(windows) { &["-lole32", "-loleaut32", "-static"] } else { &["-ldl"] };
        let built = Command::new("c++").args(["-std=c++17", source, "-o"]).arg(&client).args(libraries).status();
        assert!(built.expect("the test needs a C++ compiler named c++").success());
        client
    })
}

#[test]
#[cfg_attr(windows, ignore = "it needs MinGW's c++, or HLSLC_TEST_CLIENT")]
fn the_client_sees_what_dxc_shows_it() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dxcompiler-client");
    std::fs::create_dir_all(&folder).unwrap();
    let run = Command::new(client(&folder)).arg(library()).current_dir(&folder).output().unwrap();
    let (printed, expected) = (String::from_utf8_lossy(&run.stdout), include_str!("cpp/transcript.txt"));
    assert!(run.status.success(), "{printed}{}", String::from_utf8_lossy(&run.stderr));
    for (number, (printed, expected)) in (1..).zip(printed.lines().zip(expected.lines())) {
        assert_eq!(printed, expected, "line {number}");
    }
    assert_eq!(printed.lines().count(), expected.lines().count());
}
