//! Where a job's shader comes from: source, an earlier output, or the sources that such an output records.

use std::io;

use hlslc::driver::{self, Input, Product, Recorded, Search, Snapshot};
use hlslc::{FileSystem, Includes, Output};

use crate::plan::Plan;

/// An error is all that the job has to print.
type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub fn obtain(plan: &Plan, search: &mut Search) -> Outcome<Output> {
    let output = if plan.request.recompiles {
        recompile(plan)?
    } else {
        let options = driver::with_part_files(&plan.options, |path| FileSystem.read(path))?;
        match plan.request.input_is_compiled {
            _ if plan.request.links => link(plan, &options)?,
            _ if plan.request.assembles => {
                driver::load_compiled(&plan.input, driver::assemble(&plan.input, &read(&plan.input)?)?, &options)?
            }
            true => driver::load_compiled(&plan.input, read(&plan.input)?, &options)?,
            false => driver::run(search, Input { path: &plan.input, text: None }, &options, plan.product)?,
        }
    };
    if let Some(path) = plan.request.root_signature_to_verify.as_ref().filter(|_| plan.product == Product::Shader) {
        driver::verify_root_signature(&output.bytes, path, &read(path)?)?;
    }
    Ok(output)
}

fn read(path: &str) -> Outcome<Vec<u8>> {
    Ok(FileSystem.read(path).map_err(|error| format!("error: cannot read '{path}': {error}"))?)
}

fn link(plan: &Plan, options: &hlslc::Options) -> Outcome<Output> {
    let libraries = plan.libraries().map(|path| Ok(hlslc::Library::new(path, &read(path)?)?));
    Ok(driver::link_here(&Vec::from_iter(&libraries.collect::<Outcome<Vec<_>>>()?), options)?)
}

fn recompile(plan: &Plan) -> Outcome<Output> {
    let refusal = |reason: &str| format!("error: cannot recompile '{}': {reason}", plan.input);
    let recorded = Recorded::read(&read(&plan.input)?).map_err(|reason| refusal(&reason))?;
    let Some((path, text)) = recorded.sources.files.first() else {
        return Err(refusal("it has no sources; they are in the PDB, unless -Qembed_debug was used").into());
    };
    let mut options = recorded.options(&plan.options).map_err(|reason| refusal(&reason))?;
    driver::settle_debug_output(&mut options);
    // A PDB from elsewhere must not be able to copy this machine's files into the output.
    let options =
        driver::with_part_files(&options, |path| match driver::part_files(&plan.options).any(|it| it == path) {
            true => FileSystem.read(path),
            false => Err(io::Error::other("only the recorded flags name it; name it again on the command line")),
        })?;
    let input = Input { path, text: Some(driver::decode(text.as_bytes())) };
    let mut output = driver::run(&mut Search::new(&Snapshot::new(&recorded)), input, &options, plan.product)?;
    output.dependencies = vec![plan.input.clone()];
    Ok(output)
}
