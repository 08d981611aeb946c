//! What the workspace holds: its shaders, which of them name which in `#include`, and the jobs of its batch files.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hlslc::driver::{self, has_source_extension};
use rustc_hash::FxHashMap;
use serde_json::Value;
use walkdir::WalkDir;

use super::context::Context;
use super::files::plain;
use super::words::included;
use crate::batch;
use crate::words::read_text;

/// Of a workspace's files and folders. Any more are not looked at.
const MOST_ENTRIES: usize = 200_000;
const LONGEST_FILE: u64 = 16 << 20;
/// Of a row's jobs, spread evenly over them.
const MOST_PERMUTATIONS: usize = 16;
const BATCH_EXTENSIONS: [&str; 5] = ["batch", "cfg", "jobs", "rsp", "txt"];

pub struct Workspace {
    pub roots: Vec<PathBuf>,
    /// The `batch` setting, which takes the place of a search for batch files.
    batches: Vec<String>,
    /// The `flags` setting, which goes before each job's own.
    pub flags: Vec<String>,
    contents: OnceCell<Contents>,
}

#[derive(Default)]
struct Contents {
    sources: Vec<PathBuf>,
    /// By the last part of a header's name, in lower case.
    includers: FxHashMap<String, Vec<usize>>,
    /// By their inputs.
    jobs: FxHashMap<PathBuf, Vec<Context>>,
}

impl Contents {
    fn add_source(&mut self, path: &Path) {
        for header in included(&read_text(&path.to_string_lossy()).unwrap_or_default()) {
            self.includers.entry(last_part(header)).or_default().push(self.sources.len());
        }
        self.sources.push(path.to_owned());
    }
}

fn strings(setting: &Value) -> Vec<String> {
    let items = setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice);
    items.iter().filter_map(Value::as_str).filter(|text| !text.is_empty()).map(String::from).collect()
}

fn last_part(name: &str) -> String {
    name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase()
}

pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["h", "hlsli", "fxh", "inc", "inl", "ush"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

impl Workspace {
    pub fn new(roots: Vec<PathBuf>, settings: &Value) -> Workspace {
        Workspace {
            roots,
            batches: strings(&settings["batch"]),
            flags: strings(&settings["flags"]),
            contents: OnceCell::new(),
        }
    }

    pub fn forget(&mut self) {
        self.contents.take();
    }

    fn contents(&self) -> &Contents {
        self.contents.get_or_init(|| {
            let mut contents = Contents::default();
            self.roots.iter().for_each(|root| self.scan(root, &mut contents));
            contents
        })
    }

    fn scan(&self, root: &Path, contents: &mut Contents) {
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != "node_modules"
        };
        let mut batches = Vec::from_iter(self.batches.iter().map(|path| root.join(path)));
        for entry in
            WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_shown).flatten().take(MOST_ENTRIES)
        {
            let (path, name) = (entry.path(), entry.path().to_string_lossy());
            let is_small = || fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= LONGEST_FILE);
            if (has_source_extension(&name) || is_header(path)) && is_small() {
                contents.add_source(path);
            } else if self.batches.is_empty()
                && path.extension().is_some_and(|it| BATCH_EXTENSIONS.iter().any(|known| it == *known))
                && is_small()
            {
                batches.push(path.to_owned());
            }
        }
        for batch in batches {
            // Most such files are something else, and then they have no jobs.
            for words in batch::sample(&batch.to_string_lossy(), &self.flags, MOST_PERMUTATIONS) {
                let Ok((_, request)) = driver::parse_command(&words) else { continue };
                let [input] = &request.inputs[..] else { continue };
                let input = input.replace('\\', "/");
                // Its paths start where the build is run: in its own folder, or in one above.
                let mut folders =
                    batch.ancestors().skip(1).take_while(|folder| folder.starts_with(root) || !batch.starts_with(root));
                if let Some(folder) = folders.find(|folder| folder.join(&input).is_file()) {
                    let context = Context { folder: folder.to_owned(), input, words, is_job: true };
                    let path = plain(&folder.join(&context.input));
                    // A job's source may have any extension.
                    if !contents.jobs.contains_key(&path) && !has_source_extension(&context.input) {
                        contents.add_source(&path);
                    }
                    contents.jobs.entry(path).or_default().push(context);
                }
            }
        }
    }

    /// The file itself, and those that may include it however indirectly, the nearest first.
    pub fn includers(&self, path: &Path) -> Vec<PathBuf> {
        let (contents, mut found, mut seen) = (self.contents(), vec![path.to_owned()], BTreeSet::new());
        let mut next = 0;
        while let Some(name) = found.get(next).map(|path| last_part(&path.to_string_lossy())) {
            let new = contents.includers.get(&name).into_iter().flatten().filter(|&&source| seen.insert(source));
            found.extend(new.map(|&source| &contents.sources[source]).filter(|source| *source != path).cloned());
            next += 1;
        }
        found
    }

    pub fn jobs(&self, input: &Path) -> &[Context] {
        self.contents().jobs.get(input).map_or(&[], Vec::as_slice)
    }

    /// The folder from which `name` leads to a file of the workspace, the nearest to `from` if there are several.
    pub fn folder_with(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let name = PathBuf::from(name.replace('\\', "/").trim_start_matches('/'));
        let holders = self.contents().sources.iter().filter(|source| source.ends_with(&name));
        let nearest = holders
            .max_by_key(|source| source.components().zip(from.components()).take_while(|(a, b)| a == b).count())?;
        nearest.ancestors().nth(name.components().count()).map(Path::to_owned)
    }
}
