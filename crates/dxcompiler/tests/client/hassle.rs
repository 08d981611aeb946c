//! hassle-rs as the client: the older interfaces, include handlers and the validator.

use std::thread::{self, ThreadId};

use hassle_rs::{Dxc, DxcIncludeHandler, Dxil};

use crate::{HEADER, SHADER, expected, library};

struct Headers(ThreadId);

impl DxcIncludeHandler for Headers {
    fn load_source(&mut self, name: String) -> Option<String> {
        assert_eq!(thread::current().id(), self.0);
        (name.replace('\\', "/") == "./common/scale.h").then(|| HEADER.into())
    }
}

fn compile(dxc: &Dxc, factor: &str, flags: &[&str]) -> Result<Vec<u8>, String> {
    let (compiler, blobs) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let (source, mut headers) =
        (blobs.create_blob_with_encoding_from_str(SHADER).unwrap(), Headers(thread::current().id()));
    match compiler.compile(&source, "a.hlsl", "main", "cs_6_0", flags, Some(&mut headers), &[("FACTOR", Some(factor))])
    {
        Ok(result) => Ok(result.get_result().unwrap().to_vec()),
        Err((result, _)) => Err(blobs.get_blob_as_string(&result.get_error_buffer().unwrap().into()).unwrap()),
    }
}

#[test]
fn threads_compile_both_targets() {
    let dxc = &Dxc::new(Some(library())).unwrap();
    thread::scope(|scope| {
        for (factor, target) in (0..8).zip(["-nologo", "-spirv"].into_iter().cycle()) {
            scope.spawn(move || {
                let compiled = compile(dxc, &factor.to_string(), &[target]).unwrap();
                assert_eq!(compiled, expected(&["-Tcs_6_0", &format!("-DFACTOR={factor}"), target]));
            });
        }
    });
}

#[test]
fn errors_come_back_as_text() {
    let dxc = Dxc::new(Some(library())).unwrap();
    assert!(compile(&dxc, "unknown", &[]).unwrap_err().starts_with("a.hlsl:7:56: error:"));
    assert!(compile(&dxc, "1", &["-frobnicate"]).unwrap_err().contains("unknown flag"));
}

#[test]
fn preprocesses_disassembles_and_reflects() {
    let dxc = Dxc::new(Some(library())).unwrap();
    let (compiler, blobs) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let source = blobs.create_blob_with_encoding_from_str("int a[SIZE];").unwrap();
    let Ok(text) = compiler.preprocess(&source, "a.hlsl", &[], None, &[("SIZE", None)]) else {
        panic!("it does not preprocess")
    };
    assert!(blobs.get_blob_as_string(&text.get_result().unwrap()).unwrap().contains("int a[1];"));
    let bytes = compile(&dxc, "1", &[]).unwrap();
    let shader = || blobs.create_blob_with_encoding(&bytes).unwrap().into();
    assert!(
        blobs.get_blob_as_string(&compiler.disassemble(&shader()).unwrap().into()).unwrap().contains("; cbuffer Frame")
    );
    assert_eq!(dxc.create_reflector().unwrap().reflect(shader()).unwrap().thread_group_size(), [8, 4, 2]);
}

#[test]
fn the_validator_passes_only_an_intact_container() {
    let (dxc, dxil) = (Dxc::new(Some(library())).unwrap(), Dxil::new(Some(library())).unwrap());
    let (validator, blobs) = (dxil.create_validator().unwrap(), dxc.create_library().unwrap());
    assert_eq!(validator.version().unwrap(), (1, 9));
    let mut bytes = compile(&dxc, "1", &[]).unwrap();
    assert!(validator.validate(blobs.create_blob_with_encoding(&bytes).unwrap().into()).is_ok());
    *bytes.last_mut().unwrap() ^= 1;
    assert!(validator.validate(blobs.create_blob_with_encoding(&bytes).unwrap().into()).is_err());
}
