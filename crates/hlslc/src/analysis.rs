//! The front end's findings about one shader, for an editor. It goes on after errors, and makes no code.

use std::sync::Arc;

use hlslc_interface::{Profile, Stage, Target};
use hlslc_preprocess::{Index, Token};
pub use hlslc_sema::{CURSOR, Candidate, NameKind};
use hlslc_sema::{Meaning, Roots, Unit};
use hlslc_source::{Diagnostics, Interner, SourceMap, Span};
use rustc_hash::FxHashMap;

use crate::args::language::sema_options;
use crate::files::Search;
use crate::report::Report;
use crate::{Diagnostic, Options, braces, pipeline};

/// Bytes of one of [`Analysis::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

/// A name where it is written, be that in a macro's definition. One place may have several meanings.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub place: Place,
    pub kind: NameKind,
    /// Absent for what is built in.
    pub declared: Option<Place>,
    span: Span,
    declared_at: Span,
}

pub struct Analysis {
    /// Each path once, with its text.
    pub files: Vec<(Arc<str>, Arc<str>)>,
    pub diagnostics: Vec<Diagnostic>,
    /// Macros, and then the rest in the order of checking.
    pub names: Vec<Name>,
    /// From each directive that skips a group to the one that ends it.
    pub skipped: Vec<Place>,
    /// Each header's name, and the path that it led to.
    pub includes: Vec<(Place, Arc<str>)>,
    options: Options,
    profile: Profile,
    unit: Unit,
    tokens: Vec<Token>,
    interner: Interner,
}

/// Only the names in the files that `is_described` chooses get descriptions. The options must have a shader's profile.
pub fn analyze(
    search: &mut Search,
    path: &str,
    options: &Options,
    is_described: &dyn Fn(&str) -> bool,
) -> Result<Analysis, String> {
    let profile = options.profile().ok_or("the flags name no shader's profile")?;
    let (mut map, mut interner, mut diagnostics) = (SourceMap::default(), Interner::default(), Diagnostics::default());
    let preprocessing =
        hlslc_preprocess::Options { is_for_editor: true, ignore_line_directives: true, ..options.preprocess.clone() };
    let main = search.open_main(path)?;
    let source = hlslc_preprocess::preprocess(main, &preprocessing, search, &mut map, &mut interner, &mut diagnostics);
    let mut report = Report::new(&options.report);
    report.obey_pragmas(&source.warning_pragmas, &map);
    let language = hlslc_sema::Options {
        optional_warnings: report.enables_optional_warnings(),
        records_names: true,
        described: map.readings().filter(|reading| is_described(reading.0)).map(|reading| reading.2).collect(),
        ..sema_options(options, profile)
    };
    let ast = hlslc_sema::parse(&source.tokens, &mut interner, language.version);
    let mut unit = hlslc_sema::check(&ast, &mut interner, &language);
    // What follows from a missing file is not worth showing.
    if report.gather(&diagnostics, &map, &interner) {
        if !ast.errors.is_empty() {
            braces::blame(braces::unclosed(&source.tokens, &map), &mut unit, &map);
        }
        diagnostics.extend(&unit.diagnostics);
        if profile.stage != Stage::Library {
            hlslc_sema::entry_points(&unit, &interner, profile, &options.entry, &mut diagnostics);
        }
        report.gather(&diagnostics, &map, &interner);
    }
    let (files, names, skipped, includes) = Default::default();
    let (diagnostics, options, tokens) = (report.list, options.clone(), source.tokens);
    let mut analysis =
        Analysis { files, diagnostics, names, skipped, includes, options, profile, unit, tokens, interner };
    analysis.place_names(&map, source.index);
    Ok(analysis)
}

impl Analysis {
    fn place_names(&mut self, map: &SourceMap, index: Index) {
        let mut numbers = FxHashMap::default();
        let mut number = |path: &Arc<str>, text: &Arc<str>| {
            *numbers.entry(path.clone()).or_insert_with(|| {
                self.files.push((path.clone(), text.clone()));
                self.files.len() - 1
            })
        };
        let readings = Vec::from_iter(map.readings().map(|(path, text, _)| (number(path, text), text)));
        let place = |span: Span| {
            let (reading, start) = map.spelling(span).map(|(reading, start)| (readings[reading], start as usize))?;
            let end = start + span.length() as usize;
            reading.1.get(start..end).map(|_| Place { file: reading.0, start, end })
        };
        let macros = index.macros.iter().map(|&(span, defined)| (span, NameKind::Macro, defined));
        let others = self.unit.names.iter().map(|name| match name.meaning {
            // A call before the definition knew only the prototype.
            Meaning::Function(function) => (name.span, NameKind::Function, self.unit.program[function].span),
            meaning => (name.span, meaning.kind(), name.declared_at),
        });
        let named = |(span, kind, declared_at)| {
            Some(Name { place: place(span)?, kind, declared: place(declared_at), span, declared_at })
        };
        self.names = macros.chain(others).filter_map(named).collect();
        self.skipped = index
            .skipped
            .iter()
            .filter_map(|&(from, to)| Some(Place { end: place(to)?.start, ..place(from)? }))
            .collect();
        self.includes = index.includes.into_iter().filter_map(|(span, path)| Some((place(span)?, path))).collect();
    }

    pub fn text(&self, place: Place) -> &str {
        &self.files[place.file].1[place.start..place.end]
    }

    pub fn description(&self, name: &Name) -> Option<&str> {
        self.unit.descriptions.get(&name.span.offset()).filter(|_| name.kind != NameKind::Macro).map(String::as_str)
    }

    pub fn take_candidates(&mut self) -> Option<Vec<Candidate>> {
        self.unit.candidates.take()
    }

    /// What the preprocessor gave.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(|token| token.spelling(&self.interner))
    }

    pub fn target(&self) -> Target {
        self.options.target
    }

    /// The letter, the number and the space of a global's `register`.
    pub fn written_register(&self, name: &Name) -> Option<(char, u32, u32)> {
        let global = self.unit.program.globals.iter().find(|global| global.span == name.declared_at)?;
        let register = global.binding.as_ref()?.registers.first()?;
        register.slot.map(|(class, number)| (class.letter(), number, register.space.unwrap_or(0)))
    }

    /// A member's offset in each buffer that holds it, or a resource's Vulkan binding, in words.
    pub fn placements(&self, name: &Name) -> Vec<String> {
        let (mut diagnostics, roots) = (Diagnostics::default(), Roots::Library(Vec::new()));
        let profile = Profile { stage: Stage::Library, ..self.profile };
        let options = hlslc_lower::Options {
            export_shaders_only: true,
            exports: Vec::new(),
            ..pipeline::lower_options(&self.options, profile)
        };
        let Some(mut module) =
            hlslc_lower::lower(&self.unit.program, &roots, &self.interner, &options, &mut diagnostics)
        else {
            return Vec::new();
        };
        let offsets = match self.options.target {
            Target::Dxil => hlslc_dxil::offsets(&module, name.declared_at),
            Target::Spirv => hlslc_spirv::offsets(&module, &self.options.vulkan, name.declared_at),
        };
        let mut lines =
            Vec::from_iter(offsets.into_iter().map(|(buffer, offset)| format!("offset {offset} in `{buffer}`")));
        if self.options.target == Target::Spirv && name.kind == NameKind::Global {
            let slot = hlslc_spirv::slot(&mut module, &self.options.vulkan, self.text(name.place));
            lines.extend(slot.map(|slot| format!("binding {}, set {}", slot.binding, slot.set)));
        }
        lines
    }
}
