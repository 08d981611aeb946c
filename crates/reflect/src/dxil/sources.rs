//! The sources and arguments that a debug module holds in its metadata.

use hlslc_bitcode::{Node, ParsedModule};
use hlslc_container::metadata::{self, named};

use crate::Budget;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModuleSources {
    /// Each file's name and text. The main one is first.
    pub files: Vec<(String, String)>,
    /// The command line.
    pub words: Vec<String>,
    /// Empty for a library.
    pub entry: String,
    pub profile: String,
}

impl ModuleSources {
    pub fn read(bitcode: &[u8]) -> Option<ModuleSources> {
        let module = ParsedModule::read(bitcode)?;
        let mut budget = Budget(Budget::default().0.saturating_add(bitcode.len().saturating_mul(8)));
        let mut text = |node: Node| {
            let text = node.text().unwrap_or_default();
            budget.spend(text.len()).map(|()| text.to_owned())
        };
        let first = |name| module.named_metadata(name).next();
        let files = module.named_metadata(named::SOURCE_FILES).map(|file| Some((text(file.at(0))?, text(file.at(1))?)));
        let mut files: Vec<_> = files.collect::<Option<_>>()?;
        // A module whose sources are kept elsewhere has one file with neither name nor text.
        files.retain(|(name, text)| !name.is_empty() || !text.is_empty());
        let main = first(named::MAIN_FILE).and_then(|node| node.at(0).text());
        files.sort_by_key(|file| Some(&*file.0) != main);
        let words =
            first(named::ARGUMENTS).into_iter().flat_map(Node::operands).map(&mut text).collect::<Option<_>>()?;
        let model = metadata::ShaderModel::read(first(named::SHADER_MODEL)?.reader());
        Some(ModuleSources {
            files,
            words,
            entry: text(metadata::Entry::read(first(named::ENTRY_POINTS)?.reader()).name)?,
            profile: format!("{}_6_{}", model.profile.text()?, model.minor.word()?),
        })
    }
}
