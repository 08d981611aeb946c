//! `IDxcCompiler`, `IDxcCompiler2` and `IDxcCompiler3`.

use std::path::{MAIN_SEPARATOR_STR, Path};

use widestring::{WideCString, WideChar};

use crate::arguments::{Define, command_line, words};
use crate::ffi::{
    Buffer, Class, Guid, Interface, Lent, List, Made, Out, Status, Table, This, Unknown, WideText, guard, methods,
    task_copy,
};
use crate::invocation::{Artifact, Invocation, Loader};
use crate::result::Results;
use crate::{blob, utils, version};

const COMPILER: Guid = Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617);
const COMPILER_2: Guid = Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37);
const COMPILER_3: Guid = Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54);

pub struct Compiler;

/// `IDxcCompiler3`.
const COMPILER_3_METHODS: Table = methods! {
    for Compiler;
    Compile(Option<&Buffer>, List<WideText>, u32, Lent, Option<&Guid>, Made) -> Status = compile_buffer;
    Disassemble(Option<&Buffer>, Option<&Guid>, Made) -> Status = disassemble_buffer;
};

/// `IDxcCompiler2`, which extends `IDxcCompiler`.
const COMPILER_2_METHODS: Table = methods! {
    for Compiler;
    Compile(Lent, WideText, WideText, WideText, List<WideText>, u32, List<Define>, u32, Lent, Made) -> Status = compile;
    Preprocess(Lent, WideText, List<WideText>, u32, List<Define>, u32, Lent, Made) -> Status = preprocess;
    Disassemble(Lent, Made) -> Status = disassemble;
    CompileWithDebug(
        Lent, WideText, WideText, WideText, List<WideText>, u32, List<Define>, u32, Lent, Made, Out<*mut WideChar>, Made
    ) -> Status = compile_with_debug;
};

impl Class for Compiler {
    const INTERFACES: &'static [Interface] = &[
        Interface(&[COMPILER_3], COMPILER_3_METHODS),
        Interface(&[COMPILER, COMPILER_2], COMPILER_2_METHODS),
        version::interface!(Compiler),
    ];
}

/// A path as DXC gives it to include handlers, which often look it up in a table.
fn handler_path(path: &str) -> String {
    let is_anchored = Path::new(path).has_root() || path.starts_with("./");
    format!("{}{path}", if is_anchored { "" } else { "./" }).replace('/', MAIN_SEPARATOR_STR)
}

fn run(source: &str, arguments: &[String], includes: &Lent) -> Results {
    let handler = includes.get().ok();
    let load = |path: &str| Some(blob::text_of(&handler?.load_source(&handler_path(path))?).into_bytes());
    // Searching the disk ourselves forgives the wrong letter case, which asking for one path at a time cannot.
    let reads_the_disk = handler.is_some_and(Unknown::is::<utils::IncludeHandler>);
    let loader: Option<Loader> = if reads_the_disk { None } else { Some(&load) };
    match Invocation::parse(arguments).and_then(|invocation| invocation.run(source, loader)) {
        Ok(artifacts) => Results::new(Status::OK, artifacts),
        Err((status, message)) => Results::failure(status, &message),
    }
}

extern "system" fn compile_buffer(
    _: This<Compiler>,
    source: Option<&Buffer>,
    arguments: List<WideText>,
    count: u32,
    includes: Lent,
    interface: Option<&Guid>,
    out: Made,
) -> Status {
    guard(|| {
        out.set(None)?;
        let source = source.ok_or(Status::INVALID_ARGUMENT)?;
        let arguments: Vec<_> = words(arguments.items(count)?).collect();
        let results = run(&blob::decode(&source.bytes()?, source.code_page), &arguments, &includes);
        out.give_as(&results.into_object(), interface)
    })
}

extern "system" fn disassemble_buffer(
    _: This<Compiler>,
    shader: Option<&Buffer>,
    interface: Option<&Guid>,
    out: Made,
) -> Status {
    guard(|| {
        out.set(None)?;
        let results = match hlslc::disassemble(&shader.ok_or(Status::INVALID_ARGUMENT)?.bytes()?) {
            Ok(text) => Results::success(Artifact::Disassembly, text.into()),
            Err(error) => Results::failure(Status::BAD_CONTAINER, &error.to_string()),
        };
        out.give_as(&results.into_object(), interface)
    })
}

extern "system" fn compile(
    _: This<Compiler>,
    source: Lent,
    name: WideText,
    entry: WideText,
    profile: WideText,
    arguments: List<WideText>,
    argument_count: u32,
    defines: List<Define>,
    define_count: u32,
    includes: Lent,
    out: Made,
) -> Status {
    guard(|| {
        out.set(None)?;
        let line = command_line(
            &name,
            [entry.get(), profile.get()],
            arguments.items(argument_count)?,
            defines.items(define_count)?,
        );
        out.give(run(&blob::text_of(source.get()?), &line, &includes).into_object())
    })
}

extern "system" fn preprocess(
    _: This<Compiler>,
    source: Lent,
    name: WideText,
    arguments: List<WideText>,
    argument_count: u32,
    defines: List<Define>,
    define_count: u32,
    includes: Lent,
    out: Made,
) -> Status {
    guard(|| {
        out.set(None)?;
        let mut line =
            command_line(&name, [None, None], arguments.items(argument_count)?, defines.items(define_count)?);
        line.push("-P".into());
        out.give(run(&blob::text_of(source.get()?), &line, &includes).into_object())
    })
}

extern "system" fn disassemble(_: This<Compiler>, shader: Lent, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let text = hlslc::disassemble(&shader.get()?.blob_bytes()).map_err(|_| Status::BAD_CONTAINER)?;
        out.give(blob::narrow(text.as_bytes()))
    })
}

extern "system" fn compile_with_debug(
    _: This<Compiler>,
    source: Lent,
    name: WideText,
    entry: WideText,
    profile: WideText,
    arguments: List<WideText>,
    argument_count: u32,
    defines: List<Define>,
    define_count: u32,
    includes: Lent,
    out: Made,
    debug_name: Out<*mut WideChar>,
    debug_data: Made,
) -> Status {
    guard(|| {
        debug_name.offer(std::ptr::null_mut());
        debug_data.offer(None);
        out.set(None)?;
        let line = command_line(
            &name,
            [entry.get(), profile.get()],
            arguments.items(argument_count)?,
            defines.items(define_count)?,
        );
        let results = run(&blob::text_of(source.get()?), &line, &includes);
        if let Some((_, data, Some(name))) = results.output(Artifact::DebugData as u32) {
            debug_data.offer(Some(data.clone()));
            if debug_name.is_wanted() {
                debug_name.set(task_copy(WideCString::from_str_truncate(name).as_slice_with_nul())?)?;
            }
        }
        out.give(results.into_object())
    })
}
