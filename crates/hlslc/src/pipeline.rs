//! The phases of one compilation, in order.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hlslc_container::{Container, Tag};
use hlslc_interface::{Profile, Target};
use hlslc_ir::Module;
use hlslc_preprocess::{Preprocessed, Token};
use hlslc_rootsig::{RootSignature, Scope, Version};
use hlslc_source::{Diagnostics, Interner, SourceMap, Span};

use crate::args::language::sema_options;
use crate::files::Search;
use crate::options::Goal;
use crate::report::Report;
use crate::{Error, ErrorKind, Options, Output, package};

pub struct Input<'a> {
    pub path: &'a str,
    /// `None` to read it from the path.
    pub text: Option<Arc<str>>,
}

/// Where compilation stops, and what the output's bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Dependencies,
    Text,
    LoweredIr,
    OptimizedIr,
    Shader,
}

pub fn run(search: &mut Search, input: Input, options: &Options, product: Product) -> Result<Output, Error> {
    if options.goal.is_none() && !matches!(product, Product::Dependencies | Product::Text) {
        return Err(Error::options("no profile; name one with -T, such as -T ps_6_0".into()));
    }
    let mut compilation = Compilation {
        options,
        search,
        map: SourceMap::default(),
        names: Interner::default(),
        diagnostics: Diagnostics::default(),
        report: Report::new(&options.report),
        clock: options.time_report.then(Instant::now),
        times: Vec::new(),
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| compilation.run(input, product)));
    let messages = compilation.report.text + &time_report(&compilation.times);
    match outcome {
        Ok(Some(bytes)) => {
            let dependencies = compilation.search.dependencies.clone();
            let output = Output { bytes, messages, dependencies, pdb: None, unstripped: None };
            package::finish(output, options, &compilation.map, None)
        }
        Ok(None) => Err(Error { kind: ErrorKind::Source, messages }),
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
            Err(Error {
                kind: ErrorKind::Internal,
                messages: format!("{messages}error: internal compiler error: {cause}"),
            })
        }
    }
}

fn time_report(times: &[(&str, Duration)]) -> String {
    let total = times.iter().map(|&(_, time)| time).reduce(|sum, time| sum + time);
    let mut text = String::new();
    for (phase, time) in times.iter().copied().chain(total.map(|total| ("total", total))) {
        let _ = writeln!(text, "{:10.3} ms  {phase}", time.as_secs_f64() * 1000.0);
    }
    text
}

pub(crate) fn root_signature_container(serialized: Vec<u8>) -> Vec<u8> {
    let mut container = Container::default();
    container.add(Tag::ROOT_SIGNATURE, serialized);
    container.signed()
}

/// A method that returns `None` has reported why.
struct Compilation<'a, 'files> {
    options: &'a Options,
    search: &'a mut Search<'files>,
    map: SourceMap,
    names: Interner,
    diagnostics: Diagnostics,
    report: Report<'a>,
    /// When the current phase started, if phases are being timed.
    clock: Option<Instant>,
    times: Vec<(&'static str, Duration)>,
}

impl Compilation<'_, '_> {
    fn run(&mut self, input: Input, product: Product) -> Option<Vec<u8>> {
        let source = self.preprocess(input)?;
        match (product, self.options.goal) {
            (Product::Text, _) => Some(hlslc_preprocess::print(&source, &self.map, &self.names).into_bytes()),
            (Product::Dependencies, _) | (_, None) => Some(Vec::new()),
            (_, Some(Goal::RootSignature(version))) => self.root_signature(&source, version),
            (_, Some(Goal::Shader(profile))) => {
                let module = self.front_end(source.tokens, profile)?;
                self.back_end(module, source.string_macro, product)
            }
        }
    }

    /// Passes on a phase's result, unless the phase reported an error or a warning that counts as one.
    fn end_phase<T>(&mut self, name: &'static str, result: Option<T>) -> Option<T> {
        if let Some(start) = &mut self.clock {
            self.times.push((name, std::mem::replace(start, Instant::now()).elapsed()));
        }
        let may_go_on = self.report.gather(&self.diagnostics, &self.map, &self.names);
        assert!(result.is_some() || !may_go_on, "the phase '{name}' failed without an error");
        result.filter(|_| may_go_on)
    }

    fn preprocess(&mut self, input: Input) -> Option<Preprocessed> {
        let main = match input.text {
            Some(text) => Ok(self.search.record(input.path, text, || None)),
            None => self.search.open_main(input.path),
        };
        let source = main.map_err(|message| self.diagnostics.error(Span::NONE, message)).ok().map(|main| {
            let Compilation { options, search, map, names, diagnostics, report, .. } = self;
            let source = hlslc_preprocess::preprocess(main, &options.preprocess, *search, map, names, diagnostics);
            report.obey_pragmas(&source.warning_pragmas, map);
            source
        });
        self.end_phase("preprocess", source)
    }

    fn root_signature(&mut self, source: &Preprocessed, version: Version) -> Option<Vec<u8>> {
        let parsed = match &source.string_macro {
            Some((text, span)) => {
                RootSignature::parse(text, version, Scope::Either).map_err(|message| (*span, message))
            }
            None => {
                let end = source.tokens.last().map_or(Span::NONE, |token| token.span);
                Err((end, format!("no macro '{}' holds the root signature; name it with -E", self.options.entry)))
            }
        };
        let signature = parsed.map_err(|(span, message)| self.diagnostics.error(span, message)).ok();
        self.end_phase("root signature", signature.map(|signature| root_signature_container(signature.to_bytes())))
    }

    fn front_end(&mut self, tokens: Vec<Token>, profile: Profile) -> Option<Module> {
        let options = self.options;
        let optional_warnings = self.report.enables_optional_warnings();
        let language = hlslc_sema::Options { optional_warnings, ..sema_options(options, profile) };
        let ast = hlslc_sema::parse(&tokens, &mut self.names, language.version);
        // Memory that has been touched is cheaper than new memory.
        drop(tokens);
        let unit = hlslc_sema::check(&ast, &mut self.names, &language);
        drop(ast);
        self.diagnostics.extend(&unit.diagnostics);
        let roots = hlslc_sema::entry_points(&unit, &self.names, profile, &options.entry, &mut self.diagnostics);
        let roots = self.end_phase("parse and check", roots)?;
        let lower_options = hlslc_lower::Options {
            target: options.target.description(),
            profile,
            entry: options.entry.clone(),
            native_16bit_types: options.language.native_16_bit_types,
            export_by_default: options.library.external_by_default.unwrap_or(false),
            export_shaders_only: options.library.export_shaders_only,
            exports: options.library.exports.clone(),
            legacy_raw_matrix_order: options.vulkan.legacy_buffer_matrix_order,
            ieee_strict: options.ieee_strict,
            precise_semantics: options.precise_semantics.clone(),
            default_hints: options.default_hints,
            debug_variables: options.target == Target::Spirv && options.vulkan.describes_variables(),
        };
        let module = hlslc_lower::lower(&unit.program, &roots, &self.names, &lower_options, &mut self.diagnostics);
        let module = self.end_phase("lower", module)?;
        if cfg!(debug_assertions)
            && let Err(fault) = hlslc_ir::verify(&module)
        {
            panic!("lowering made invalid IR: {fault}");
        }
        Some(module)
    }

    fn back_end(
        &mut self,
        mut module: Module,
        root_signature: Option<(String, Span)>,
        product: Product,
    ) -> Option<Vec<u8>> {
        if product == Product::OptimizedIr {
            match self.options.target {
                Target::Spirv => hlslc_spirv::optimize(&mut module, &self.options.vulkan, &mut self.diagnostics),
                Target::Dxil => hlslc_dxil::optimize(&mut module, &self.options.direct3d, &mut self.diagnostics),
            }
            self.end_phase("optimize", Some(()))?;
        }
        if product != Product::Shader {
            return Some(module.to_string().into_bytes());
        }
        match self.options.target {
            Target::Spirv => {
                let words = hlslc_spirv::compile(module, &self.options.vulkan, &self.map, &mut self.diagnostics);
                let bytes = words.map(|words| words.into_iter().flat_map(u32::to_le_bytes).collect());
                self.end_phase("optimize and write SPIR-V", bytes)
            }
            Target::Dxil => {
                if self.options.packaging.root_signature.is_some() {
                    // `-setrootsignature` takes the place of the shader's own.
                    module.entry_points.iter_mut().for_each(|entry| entry.attributes.root_signature = None);
                }
                let options = hlslc_dxil::Options { root_signature, ..self.options.direct3d.clone() };
                let bytes = hlslc_dxil::compile(module, &options, &mut self.diagnostics);
                self.end_phase("optimize and write DXIL", bytes)
            }
        }
    }
}
