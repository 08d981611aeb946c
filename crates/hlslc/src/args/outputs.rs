//! The flags that only the command takes: what to write, and where.

use super::{Flag, choice, flag, switch};
use crate::pipeline::Product;

#[derive(Debug, Default)]
pub struct Request {
    pub inputs: Vec<String>,
    pub object: Option<String>,
    pub header: Option<String>,
    pub variable: Option<String>,
    pub messages: Option<String>,
    pub root_signature: Option<String>,
    pub hash: Option<String>,
    /// `-Fd`.
    pub debug_file: Option<String>,
    /// `-getprivate`.
    pub private_data: Option<String>,
    pub extracts_root_signature: bool,
    pub root_signature_to_verify: Option<String>,
    pub recompiles: bool,
    /// `-link`.
    pub links: bool,
    pub assembles: bool,
    pub disassembly: Option<String>,
    /// `-Fre`.
    pub reflection_parts: Option<String>,
    /// `--reflect`.
    pub reflection_json: Option<String>,
    /// `-dumpbin`.
    pub input_is_compiled: bool,
    pub preprocess: bool,
    pub preprocessed: Option<String>,
    /// `-M`.
    pub only_dependencies: bool,
    /// `-MD`.
    pub dependencies_beside_output: bool,
    pub dependencies: Option<String>,
    pub show_includes: bool,
    pub dump: Option<Product>,
    pub help: bool,
    pub version: bool,
}

impl Request {
    /// A flag that has been given, and that only the executable can obey.
    pub fn flag_for_the_command(&self) -> Option<&'static str> {
        let flags = [
            ("-recompile", self.recompiles),
            ("-link", self.links),
            ("--assemble", self.assembles),
            ("-extractrootsignature", self.extracts_root_signature),
            ("-verifyrootsignature", self.root_signature_to_verify.is_some()),
            ("-getprivate", self.private_data.is_some()),
        ];
        flags.into_iter().find(|&(_, is_given)| is_given).map(|(flag, _)| flag)
    }

    /// Whether a make rule is asked for, alone or as well.
    pub fn wants_rule(&self) -> bool {
        self.only_dependencies || self.dependencies_beside_output || self.dependencies.is_some()
    }
}

/// An empty value asks for nothing.
fn set(place: &mut Option<String>, values: &[&str]) -> Result<(), String> {
    *place = Some(values[0].to_owned()).filter(|value| !value.is_empty());
    Ok(())
}

fn only_for_batches(_: &mut Request, _: &[&str]) -> Result<(), String> {
    Err("it only goes beside --batch".into())
}

pub const FLAGS: &[Flag<Request>] = &[
    flag("Fo", "<file>", "Write the compiled shader", |request, values| set(&mut request.object, values)),
    flag("Fh", "<file>", "Write it as a C header", |request, values| set(&mut request.header, values)),
    flag("Vn", "<name>", "The array's name in that header (default: g_<entry>)", |request, values| {
        let is_word = values[0].chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || values[0].starts_with(char::is_numeric) {
            return Err("expected a C identifier".into());
        }
        set(&mut request.variable, values)
    }),
    flag("Fe", "<file>", "Write warnings and errors", |request, values| set(&mut request.messages, values)),
    flag("Frs", "<file>", "Write the root signature", |request, values| set(&mut request.root_signature, values)),
    flag("Fsh", "<file>", "Write the shader's hash", |request, values| set(&mut request.hash, values)),
    switch("extractrootsignature", "Make -Fo write only the root signature", |request| {
        request.extracts_root_signature = true
    }),
    flag("verifyrootsignature", "<file>", "Check the shader against a compiled root signature", |request, values| {
        set(&mut request.root_signature_to_verify, values)
    }),
    flag("getprivate", "<file>", "Write the shader's private data", |request, values| {
        set(&mut request.private_data, values)
    }),
    flag("Fc", "<file>", "Write the disassembly (default: print it)", |request, values| {
        set(&mut request.disassembly, values)
    }),
    flag("Fre", "<file>", "Write Direct3D's reflection data", |request, values| {
        set(&mut request.reflection_parts, values)
    }),
    flag("reflect", "<file>", "Write the shader's interface as JSON", |request, values| {
        set(&mut request.reflection_json, values)
    }),
    switch("dumpbin", "Read a compiled shader instead of source", |request| request.input_is_compiled = true),
    switch("recompile", "Compile the sources in a PDB or a shader", |request| request.recompiles = true),
    switch("link", "Link compiled libraries, named together as \"a;b\"", |request| request.links = true),
    switch("assemble", "Read DXIL's assembly, as -Fc writes it, instead of source", |request| request.assembles = true),
    switch("P|Po", "Only preprocess, to <input>.i", |request| request.preprocess = true),
    flag("Fi", "<file>", "Where -P writes instead", |request, values| set(&mut request.preprocessed, values)),
    switch("M", "Only print a make rule with the included files", |request| request.only_dependencies = true),
    switch("MD", "Also write that rule, to <output>.d", |request| request.dependencies_beside_output = true),
    flag("MF", "<file>", "Where the rule goes instead", |request, values| set(&mut request.dependencies, values)),
    switch("Vi|H", "List the included files", |request| request.show_includes = true),
    flag("dump-ir=", "<phase>", "Only print the IR: lowered or optimized", |request, values| {
        request.dump =
            Some(choice(values[0], &[("lowered", Product::LoweredIr), ("optimized", Product::OptimizedIr)])?);
        Ok(())
    }),
    // A batch takes these out of the command line before its rows are parsed.
    flag("batch", "<file>", "Run one command line a row, on all cores", |_, _| Err("a batch cannot start here".into())),
    flag("threads", "<count>", "How many threads a batch uses", only_for_batches),
    flag("force", "", "Make a batch run its unchanged jobs too", only_for_batches),
    flag("watch", "", "Make a batch run again after each edit", only_for_batches),
    flag("state", "<file>", "Where a batch records its last build", only_for_batches),
    flag("unread", "<list> <file>", "Write those of the listed files that a batch did not read", only_for_batches),
    flag("out", "<folder>", "Where the outputs of a ShaderMake .cfg file go", only_for_batches),
    flag("shader-model", "<model>", "Their shader model (default: 6_5)", only_for_batches),
    flag("extension", "<text>", "How their names end (default: .dxil or .spirv)", only_for_batches),
    switch("help|help-hidden|h|?", "Print this", |request| request.help = true),
    switch("version", "Print the version", |request| request.version = true),
];
