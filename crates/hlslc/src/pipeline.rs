//! The phases of one compilation, in order.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hlslc_container::{Container, Tag};
use hlslc_interface::{Profile, Target};
use hlslc_ir::Module;
use hlslc_lower::DebugVariables;
use hlslc_preprocess::Preprocessed;
use hlslc_rootsig::{RootSignature, Scope, Version};
use hlslc_sema::Unit;
use hlslc_source::{Diagnostics, SourceMap, Span};

use crate::args::language::sema_options;
use crate::files::Search;
use crate::options::Goal;
use crate::report::Report;
use crate::reuse::{Compiled, Done, Fingerprint, Job, Kept, Workspace, tokens_from};
use crate::{Error, ErrorKind, Options, Output, braces, package};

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
    let kept = search.snapshot.kept;
    let mut compilation = Compilation {
        options,
        search,
        map: SourceMap::default(),
        workspace: kept.map(Kept::take_workspace).unwrap_or_default(),
        shares_work: kept.is_some(),

        diagnostics: Diagnostics::default(),
        report: Report::new(&options.report),
        clock: (options.time_report && !cfg!(target_family = "wasm")).then(Instant::now),
        times: Vec::new(),
        debug_module: None,
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| compilation.run(input, product)));
    if let Some(kept) = kept {
        // A panic may have left anything half done.
        kept.give_back(if outcome.is_ok() { compilation.workspace } else { Workspace::default() });
    }
    let (messages, mut diagnostics) =
        (compilation.report.text + &time_report(&compilation.times), compilation.report.list);
    match outcome {
        Ok(Some(bytes)) => {
            let dependencies = compilation.search.dependencies().map(String::from).collect();
            let output = Output { messages, diagnostics, ..Output::new(bytes, dependencies) };
            package::finish(output, options, &compilation.map, compilation.debug_module)
        }
        Ok(None) => Err(Error { kind: ErrorKind::Source, messages, diagnostics }),
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
            let error = Error::internal(format!("internal compiler error: {cause}"));
            diagnostics.extend(error.diagnostics);
            Err(Error { messages: messages + &error.messages, diagnostics, ..error })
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

pub(crate) fn lower_options(options: &Options, profile: Profile) -> hlslc_lower::Options {
    hlslc_lower::Options {
        target: options.target.description(),
        profile,
        entry: options.entry.clone(),
        native_16bit_types: options.language.native_16_bit_types,
        export_by_default: options
            .library
            .external_by_default
            .unwrap_or(profile.model == hlslc_interface::ShaderModel::OFFLINE),
        export_shaders_only: options.library.export_shaders_only,
        exports: options.library.exports.clone(),
        legacy_raw_matrix_order: options.vulkan.legacy_buffer_matrix_order,
        ieee_strict: options.ieee_strict,
        precise_semantics: options.precise_semantics.clone(),
        default_hints: options.default_hints,
        debug_variables: match options.target {
            Target::Spirv if options.vulkan.describes_variables() => DebugVariables::Instructions,
            Target::Dxil if options.direct3d.needs_records() => DebugVariables::Records,
            _ => DebugVariables::None,
        },
    }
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
    workspace: Workspace,
    /// Whether another compilation may use the workspace after this one.
    shares_work: bool,
    diagnostics: Diagnostics,
    report: Report<'a>,
    /// When the current phase started, if phases are being timed.
    clock: Option<Instant>,
    times: Vec<(&'static str, Duration)>,
    debug_module: Option<hlslc_dxil::DebugModule>,
}

impl<'files> Compilation<'_, 'files> {
    /// `None` if its output can serve no other job. Debug information records every flag and every source.
    fn kept_for_outputs(&self, product: Product) -> Option<&'files Kept> {
        self.search.snapshot.kept.filter(|_| product == Product::Shader && !self.options.describes_source())
    }

    fn run(&mut self, input: Input, product: Product) -> Option<Vec<u8>> {
        let (snapshot, kept) = (self.search.snapshot, self.kept_for_outputs(product));
        // Reading files may call the caller, so no lock is held meanwhile.
        let alike = kept.map(|kept| kept.repeats().alike(&input, self.options)).unwrap_or_default();
        if let Some(done) = alike.iter().find(|done| done.findings.hold_in(snapshot)) {
            self.search.findings = done.findings.clone();
            (self.report.text, self.report.list) = (done.messages.clone(), done.diagnostics.clone());
            let bytes = done.bytes.clone();
            return self.end_phase("reuse", Some(bytes));
        }
        let mut source = self.preprocess(&input)?;
        let unread_defines = std::mem::take(&mut source.unread_defines);
        let bytes = self.make(source, product)?;
        if let Some(kept) = kept.filter(|_| unread_defines.contains(&true)) {
            kept.repeats().keep(Done {
                path: input.path.to_owned(),
                text: input.text,
                options: self.options.clone(),
                unread_defines,
                findings: self.search.findings.clone(),
                bytes: bytes.clone(),
                messages: self.report.text.clone(),
                diagnostics: self.report.list.clone(),
            });
        }
        Some(bytes)
    }

    fn make(&mut self, source: Preprocessed, product: Product) -> Option<Vec<u8>> {
        match (product, self.options.goal) {
            (Product::Text, _) => Some(hlslc_preprocess::print(&source, &self.map, &self.workspace.names).into_bytes()),
            (Product::Dependencies, _) | (_, None) => Some(Vec::new()),
            (_, Some(Goal::RootSignature(version))) => self.root_signature(&source, version),
            (_, Some(Goal::Shader(profile))) => self.shader(source, profile, product),
        }
    }

    /// Passes on a phase's result, unless the phase reported an error or a warning that counts as one.
    fn end_phase<T>(&mut self, name: &'static str, result: Option<T>) -> Option<T> {
        if let Some(start) = &mut self.clock {
            self.times.push((name, std::mem::replace(start, Instant::now()).elapsed()));
        }

        let may_go_on = self.report.gather(&self.diagnostics, &self.map, &self.workspace.names);
        assert!(result.is_some() || !may_go_on, "the phase '{name}' failed without an error");
        result.filter(|_| may_go_on)
    }

    fn preprocess(&mut self, input: &Input) -> Option<Preprocessed> {
        let main = match &input.text {
            Some(text) => Ok(self.search.record(input.path.into(), text.clone())),
            None => self.search.open_main(input.path),
        };
        let source = main.map_err(|message| self.diagnostics.error(Span::NONE, message)).ok().map(|main| {
            let Compilation { search, map, workspace: Workspace { names, headers, .. }, diagnostics, report, .. } =
                self;
            let options = &self.options.preprocess;
            let source = match self.shares_work {
                true => hlslc_preprocess::preprocess_with(headers, main, options, *search, map, names, diagnostics),
                false => hlslc_preprocess::preprocess(main, options, *search, map, names, diagnostics),
            };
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

    fn shader(&mut self, mut source: Preprocessed, profile: Profile, product: Product) -> Option<Vec<u8>> {
        let root_signature = source.string_macro.take();
        let optional_warnings = self.report.enables_optional_warnings();
        let language = hlslc_sema::Options { optional_warnings, ..sema_options(self.options, profile) };
        if !self.shares_work {
            let tokens = source.tokens;
            let ast = hlslc_sema::parse(&tokens, &mut self.workspace.names, language.version);
            let unclosed = if ast.errors.is_empty() { None } else { braces::unclosed(&tokens, &self.map) };
            // Memory that has been touched is cheaper than new memory.
            drop(tokens);
            let mut unit = hlslc_sema::check(&ast, &mut self.workspace.names, &language);
            braces::blame(unclosed, &mut unit, &self.map);
            drop(ast);
            let module = self.lower(&unit, profile)?;
            drop(unit);
            return self.back_end(module, root_signature, product);
        }
        let pieces = source.into_pieces();
        let leaf = self.workspace.prefixes.add(&pieces);
        let Workspace { names, prefixes, tracks, .. } = &mut self.workspace;
        let (mut unit, remainder) = tracks.check(&pieces, |leaf| prefixes.common_length(leaf), names, &language);
        if unit.has_errors() {
            braces::blame(braces::unclosed(tokens_from(&pieces, 0, &mut Vec::new()), &self.map), &mut unit, &self.map);
        }
        let module = self.lower(&unit, profile);
        match remainder {
            Some(remainder) => self.workspace.tracks.keep(leaf, unit, remainder),
            None => drop(unit),
        }
        let module = module?;
        match self.kept_for_outputs(product) {
            Some(kept) => self.shared_back_end(kept, module, root_signature),
            None => self.back_end(module, root_signature, product),
        }
    }

    /// Warnings that are used again go through this compilation's flags and pragmas, and are placed in its files.
    fn shared_back_end(
        &mut self,
        kept: &Kept,
        module: Module,
        root_signature: Option<(String, Span)>,
    ) -> Option<Vec<u8>> {
        let job = Job { options: self.options.without_preprocessing(), root_signature: root_signature.clone() };
        let (path, earlier) = (self.search.dependencies().next().unwrap_or_default(), self.diagnostics.list().len());
        let number = kept.modules().number(path, job);
        let fingerprint = number.map(|number| Fingerprint::new(number, &module, self.diagnostics.list()));
        if let Some(compiled) = fingerprint.as_ref().and_then(|it| kept.modules().find(it)) {
            self.diagnostics.extend(&compiled.warnings);
            return self.end_phase("reuse", Some(compiled.bytes));
        }
        let bytes = self.back_end(module, root_signature, Product::Shader)?;
        if let Some(fingerprint) = fingerprint {
            let compiled = Compiled { bytes: bytes.clone(), warnings: self.diagnostics.list()[earlier..].to_vec() };
            kept.modules().keep(&fingerprint, compiled);
        }
        Some(bytes)
    }

    fn lower(&mut self, unit: &Unit, profile: Profile) -> Option<Module> {
        let options = self.options;
        self.diagnostics.extend(&unit.diagnostics);
        let roots =
            hlslc_sema::entry_points(unit, &self.workspace.names, profile, &options.entry, &mut self.diagnostics);
        let roots = self.end_phase("parse and check", roots)?;
        let module = hlslc_lower::lower(
            &unit.program,
            &roots,
            &self.workspace.names,
            &lower_options(options, profile),
            &mut self.diagnostics,
        );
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
                let options = hlslc_dxil::Options {
                    root_signature,
                    leaves_unsigned: package::is_repackaged(self.options),
                    ..self.options.direct3d.clone()
                };
                let compiled = hlslc_dxil::compile(module, &options, &self.map, &mut self.diagnostics);
                let compiled = self.end_phase("optimize and write DXIL", compiled)?;
                self.debug_module = compiled.debug;
                Some(compiled.container)
            }
        }
    }
}
