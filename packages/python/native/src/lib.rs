//! The module behind `packages/python/hlslc/__init__.py`, which gives its tuples names. No call holds the interpreter's lock.

use pyo3::prelude::*;

pyo3::create_exception!(_native, Failure, pyo3::exceptions::PyException);

fn as_json(diagnostics: &[hlslc::Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(hlslc::Diagnostic::to_json).collect()
}

fn failure(error: hlslc::Error) -> PyErr {
    Failure::new_err((error.to_string(), as_json(error.diagnostics())))
}

/// The shader, its messages, its diagnostics, its dependencies, and its PDB's name and bytes.
type Output = (Vec<u8>, String, Vec<String>, Vec<String>, Option<(String, Vec<u8>)>);

#[pyclass(frozen)]
struct Compiler(hlslc::Compiler);

#[pymethods]
impl Compiler {
    #[new]
    fn new() -> Compiler {
        Compiler(hlslc::Compiler::new())
    }

    fn compile(&self, python: Python, path: &str, source: Option<&[u8]>, flags: Vec<String>) -> PyResult<Output> {
        let compile = || {
            let options = hlslc::Options::from_args(flags)?;
            source.map_or_else(|| self.0.compile_file(path, &options), |source| self.0.compile(path, source, &options))
        };
        let hlslc::Output { bytes, messages, diagnostics, dependencies, pdb, .. } =
            python.detach(compile).map_err(failure)?;
        Ok((bytes, messages, as_json(&diagnostics), dependencies, pdb.map(|pdb| (pdb.name, pdb.bytes))))
    }
}

#[pyfunction]
fn disassemble(python: Python, shader: &[u8]) -> PyResult<String> {
    python.detach(|| hlslc::disassemble(shader)).map_err(failure)
}

#[pyfunction]
fn reflect(python: Python, shader: &[u8]) -> PyResult<String> {
    python.detach(|| hlslc::reflect(shader)).map_err(failure)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Compiler, Failure, disassemble, reflect};
}
