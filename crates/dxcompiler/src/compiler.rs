//! `IDxcCompiler`, `IDxcCompiler2` and `IDxcCompiler3`.

use hlslc::driver::{self, Encoding};
use widestring::{WideCString, WideChar};

use crate::arguments::{Define, command_line, words};
use crate::blob;
use crate::ffi::{
    Buffer, Class, Guid, Heap, Interface, Lent, List, Made, Out, Outcome, Status, Table, This, WideText, guard,
    methods, task_copy,
};
use crate::invocation::{Failure, Invocation};
use crate::result::{self, Artifact, Kind, Results};
use crate::version::{self, Versioned};

const COMPILER: Guid = Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617);
const COMPILER_2: Guid = Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37);
const COMPILER_3: Guid = Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54);

pub struct Compiler(pub Heap);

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
        version::numbers!(Compiler),
        version::description!(Compiler),
    ];
}

impl Versioned for Compiler {}

impl Compiler {
    fn run(&self, invocation: Result<Invocation, Failure>, source: &str, includes: &Lent) -> Results {
        let encoding = invocation.as_ref().map_or(Encoding::Utf8, Invocation::encoding);
        Results::new(&self.0, invocation.and_then(|invocation| invocation.run(source, includes.get().ok())), encoding)
    }
}

fn result_interface(interface: Option<&Guid>) -> Outcome<Option<&Guid>> {
    interface.filter(|interface| result::INTERFACES.contains(interface)).map(Some).ok_or(Status::INVALID_ARGUMENT)
}

extern "system" fn compile_buffer(
    this: This<Compiler>,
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
        let (interface, arguments) = (result_interface(interface)?, Vec::from_iter(words(arguments.items(count)?)));
        let results =
            this.run(Invocation::parse(None, &arguments), &blob::decode(&source.bytes()?, source.code_page), &includes);
        out.give_as(&results.into_object(), interface)
    })
}

extern "system" fn disassemble_buffer(
    this: This<Compiler>,
    shader: Option<&Buffer>,
    interface: Option<&Guid>,
    out: Made,
) -> Status {
    guard(|| {
        out.set(None)?;
        let outcome = match hlslc::disassemble(&shader.ok_or(Status::INVALID_ARGUMENT)?.bytes()?) {
            Ok(text) => Ok(Artifact::new(Kind::Disassembly, text)),
            Err(error) => Err((Status::BAD_CONTAINER, error.to_string())),
        };
        out.give_as(&Results::of_one(&this.0, outcome).into_object(), result_interface(interface)?)
    })
}

extern "system" fn compile(
    this: This<Compiler>,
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
    compile_with_debug(
        this,
        source,
        name,
        entry,
        profile,
        arguments,
        argument_count,
        defines,
        define_count,
        includes,
        out,
        Out::UNWANTED,
        Out::UNWANTED,
    )
}

extern "system" fn preprocess(
    this: This<Compiler>,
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
        let mut line = command_line([None, None], arguments.items(argument_count)?, defines.items(define_count)?);
        line.extend(["-P", "-Fi", "preprocessed.hlsl"].map(String::from));
        out.give(this.run(Invocation::parse(name.get(), &line), &blob::text_of(source.get()?), &includes).into_object())
    })
}

extern "system" fn disassemble(this: This<Compiler>, shader: Lent, out: Made) -> Status {
    guard(|| {
        out.set(None)?;
        let text = hlslc::disassemble(&shader.get()?.blob_bytes()).map_err(|_| Status::BAD_CONTAINER)?;
        out.give(this.0.text(&text, Encoding::Utf8)?)
    })
}

extern "system" fn compile_with_debug(
    this: This<Compiler>,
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
        let line =
            command_line([entry.get(), profile.get()], arguments.items(argument_count)?, defines.items(define_count)?);
        let mut invocation = Invocation::parse(name.get(), &line);
        if let Some(invocation) = invocation.as_mut().ok().filter(|_| !debug_data.is_wanted()) {
            driver::embed_as_last_resort(&mut invocation.options);
        }
        let results = this.run(invocation, &blob::text_of(source.get()?), &includes);
        if let Some(pdb @ Artifact { name: Some(name), .. }) = results.output(Kind::Pdb as u32) {
            debug_data.offer(debug_data.is_wanted().then(|| results.blob(pdb)).transpose()?);
            if debug_name.is_wanted() {
                debug_name.set(task_copy(WideCString::from_str_truncate(name).as_slice_with_nul())?)?;
            }
        }
        out.give(results.into_object())
    })
}
