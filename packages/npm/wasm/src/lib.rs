//! The module behind `packages/npm/src/index.ts`. Each side passes the other bytes through one buffer.
//!
//! A trap leaves the instance in no known state, so the script holds nothing of it and can simply start another.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::io;

use hlslc::{Compiler, Diagnostic, Error, Includes, Options};
use serde_json::{Value, json};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Puts the file's contents in the buffer, if there is such a file.
    safe fn read_file(path: *const u8, length: usize) -> bool;
    /// Takes the next of a call's results.
    safe fn take(start: *const u8, length: usize);
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static COMPILER: Compiler = Compiler::with_includes(Host);
}

struct Host;

impl Includes for Host {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if read_file(path.as_ptr(), path.len()) { Ok(BUFFER.take()) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

fn give(bytes: &[u8]) {
    take(bytes.as_ptr(), bytes.len());
}

fn summary(succeeded: bool, messages: &str, diagnostics: &[Diagnostic]) -> Value {
    let diagnostics = diagnostics.iter().filter_map(|it| serde_json::from_str::<Value>(&it.to_json()).ok());
    json!({"ok": succeeded, "messages": messages, "diagnostics": Vec::from_iter(diagnostics)})
}

fn give_error(error: &Error) {
    give(summary(false, &error.to_string(), error.diagnostics()).to_string().as_bytes());
}

/// Makes room in the buffer, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// The buffer holds a JSON list: the path, the source, and the flags. Gives a summary, the shader and perhaps a PDB.
#[unsafe(no_mangle)]
extern "C" fn compile() {
    let words: Vec<String> = serde_json::from_slice(&BUFFER.take()).unwrap_or_default();
    let [path, source, flags @ ..] = &words[..] else { return };
    match Options::from_args(flags)
        .and_then(|options| COMPILER.with(|compiler| compiler.compile(path, source, &options)))
    {
        Ok(output) => {
            let mut summary = summary(true, &output.messages, &output.diagnostics);
            summary["dependencies"] = output.dependencies.into();
            summary["pdbName"] = output.pdb.as_ref().map(|pdb| &*pdb.name).into();
            give(summary.to_string().as_bytes());
            give(&output.bytes);
            output.pdb.iter().for_each(|pdb| give(&pdb.bytes));
        }
        Err(error) => give_error(&error),
    }
}

/// The buffer holds a compiled shader. Gives a summary, and the text.
fn inspect(describe: fn(&[u8]) -> Result<String, Error>) {
    match describe(&BUFFER.take()) {
        Ok(text) => [summary(true, "", &[]).to_string(), text].iter().for_each(|part| give(part.as_bytes())),
        Err(error) => give_error(&error),
    }
}

#[unsafe(no_mangle)]
extern "C" fn disassemble() {
    inspect(hlslc::disassemble);
}

#[unsafe(no_mangle)]
extern "C" fn reflect() {
    inspect(hlslc::reflect);
}
