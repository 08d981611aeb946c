//! Which shader, with which flags, a document is seen through.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use hlslc::driver::{self, Analysis, Input, Name, Place, Product, Search, Snapshot};
use hlslc::{Error, Options, Output, Severity};

use super::Server;
use super::files::{Files, Within};
use super::workspace::is_header;

/// How many shaders are tried for one that really includes a header.
const MOST_TRIES: usize = 12;
/// How many flags are guessed for a shader that no job compiles.
const MOST_GUESSES: usize = 12;

#[derive(Clone, PartialEq)]
pub struct Context {
    pub folder: PathBuf,
    pub input: String,
    pub words: Vec<String>,
    /// Whether the flags are from a batch file, and not guessed.
    pub is_job: bool,
}

pub struct View {
    pub analysis: Analysis,
    pub context: Context,
    /// For each of the analysis's files.
    pub paths: Vec<PathBuf>,
}

impl Context {
    pub fn options(&self) -> Result<Options, String> {
        Ok(driver::parse_command(&self.words)?.0)
    }

    /// The names in `focus` get descriptions.
    pub fn view(&self, files: &Files, focus: Option<&Path>) -> Result<View, String> {
        let within = Within { files, folder: &self.folder };
        let is_described = |path: &str| focus.is_some_and(|focus| within.resolve(path) == focus);
        let analysis =
            driver::analyze(&mut Search::new(&Snapshot::new(&within)), &self.input, &self.options()?, &is_described)?;
        let paths = analysis.files.iter().map(|file| within.resolve(&file.0)).collect();
        Ok(View { analysis, context: self.clone(), paths })
    }

    /// `None` for flags that were guessed, which name no entry point.
    pub fn compile(&self, files: &Files) -> Option<Result<Output, Error>> {
        let words = [&self.words[..], &["-ignore-line-directives".into()]].concat();
        let options = driver::parse_command(&words).ok().filter(|_| self.is_job)?.0;
        let (within, input) = (Within { files, folder: &self.folder }, Input { path: &self.input, text: None });
        Some(driver::run(&mut Search::new(&Snapshot::new(&within)), input, &options, Product::Shader))
    }

    pub fn for_other_target(&self) -> Context {
        let mut words = self.words.clone();
        words.retain(|word| word.trim_start_matches(['-', '/']) != "spirv");
        words.extend((words.len() == self.words.len()).then(|| "-spirv".to_owned()));
        Context { words, ..self.clone() }
    }
}

impl View {
    pub fn file(&self, path: &Path) -> Option<usize> {
        self.paths.iter().position(|own| own == path)
    }

    pub fn source(&self, file: usize) -> &str {
        &self.analysis.files[file].1
    }

    /// A test for the places that touch an offset.
    pub fn touching(&self, path: &Path, offset: usize) -> impl Fn(Place) -> bool + use<> {
        let file = self.file(path);
        move |place| Some(place.file) == file && (place.start..=place.end).contains(&offset)
    }

    /// What the name that touches an offset means. In a macro or a template, that can be several things.
    pub fn names_at<'a>(&'a self, path: &Path, offset: usize) -> impl Iterator<Item = &'a Name> + use<'a> {
        let touches = self.touching(path, offset);
        self.analysis.names.iter().filter(move |name| touches(name.place) && self.is_spelled_out(name))
    }

    /// False for a name that `##` made, for an operator, and for `this`.
    pub fn is_spelled_out(&self, name: &Name) -> bool {
        let text = self.analysis.text(name.place);
        text.starts_with(super::words::is_letter)
            && name.declared.is_none_or(|declared| self.analysis.text(declared) == text)
    }

    pub fn errors(&self) -> impl Iterator<Item = &hlslc::Diagnostic> {
        self.analysis.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

impl Server {
    pub(super) fn view(&mut self, path: &Path) -> Result<Rc<View>, String> {
        let document = self.documents.get(path).ok_or("that document is not open")?;
        if let Some(view) = &document.view {
            return Ok(view.clone());
        }
        let known = document.context.as_ref().and_then(|context| self.see(context.clone(), Some(path)).ok());
        let view = match known.filter(|view| view.file(path).is_some()) {
            Some(view) => view,
            None => self.find_view(path)?,
        };
        let (view, document) = (Rc::new(view), self.documents.get_mut(path).ok_or("that document is not open")?);
        (document.context, document.view) = (Some(view.context.clone()), Some(view.clone()));
        Ok(view)
    }

    fn guessed(&self, path: &Path) -> Context {
        let folder =
            self.workspace.roots.iter().find(|root| path.starts_with(root)).map(PathBuf::as_path).or(path.parent());
        let words = [&[format!("-Tlib_6_{}", driver::NEWEST_MODEL)], &self.workspace.flags[..]].concat();
        Context {
            folder: folder.unwrap_or(path).to_owned(),
            input: path.to_string_lossy().into_owned(),
            words,
            is_job: false,
        }
    }

    /// Every shader that may read the file: the jobs first, then the shaders that no job compiles.
    pub(super) fn contexts(&self, path: &Path) -> Vec<Context> {
        let includers = self.workspace.includers(path);
        let jobs = includers.iter().flat_map(|source| self.workspace.jobs(source)).cloned();
        let others = includers.iter().filter(|source| !is_header(source) && self.workspace.jobs(source).is_empty());
        jobs.chain(others.map(|source| self.guessed(source))).collect()
    }

    fn find_view(&self, path: &Path) -> Result<View, String> {
        let mut contexts = self.contexts(path);
        // A shader's other permutations seldom include what the first does not.
        let mut inputs = rustc_hash::FxHashSet::default();
        contexts.sort_by_cached_key(|context| !inputs.insert(context.folder.join(&context.input)));
        let mut views = contexts.into_iter().take(MOST_TRIES).filter_map(|context| self.see(context, Some(path)).ok());
        views.find(|view| view.file(path).is_some()).map_or_else(|| self.see(self.guessed(path), Some(path)), Ok)
    }

    /// Where no job gives the flags, the errors tell which are missing.
    pub(super) fn see(&self, context: Context, focus: Option<&Path>) -> Result<View, String> {
        let mut view = context.view(&self.files, focus)?;
        for _ in 0..if context.is_job { 0 } else { MOST_GUESSES } {
            let flags = view.errors().filter_map(|error| self.remedy(&error.message, &context));
            let Some(flag) = flags.into_iter().find(|flag| !view.context.words.contains(flag)) else { break };
            let words = [&view.context.words[..], &[flag]].concat();
            let Ok(better) = Context { words, ..context.clone() }.view(&self.files, focus) else { break };
            view = better;
        }
        Ok(view)
    }

    fn remedy(&self, error: &str, context: &Context) -> Option<String> {
        match error.strip_suffix("' file not found") {
            Some(name) => {
                Some(format!("-I{}", self.workspace.folder_with(&name[1..], Path::new(&context.input))?.display()))
            }
            None if error.contains("-enable-16bit-types") => Some("-enable-16bit-types".into()),
            None => error.contains("only with -spirv").then(|| "-spirv".into()),
        }
    }
}
