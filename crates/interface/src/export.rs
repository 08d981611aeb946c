//! `-exports`: which of a library's functions are seen from outside, and under what names.

/// One `new=old`.
pub struct Export<'a> {
    new_name: &'a str,
    name: &'a str,
    is_found: bool,
}

/// The plain name inside a mangled one, which may be written with its first byte escaped.
pub fn plain_name(name: &str) -> &str {
    name.split_once('?').map_or(name, |(_, rest)| rest.split('@').next().unwrap_or(rest))
}

impl<'a> Export<'a> {
    pub fn parse_all(arguments: &'a [String]) -> Vec<Export<'a>> {
        let mut exports = Vec::new();
        for item in arguments.iter().flat_map(|argument| argument.split(';')).filter(|item| !item.is_empty()) {
            let (new_names, name) = item.split_once('=').unwrap_or((item, item));
            exports.extend(new_names.split(',').map(|new_name| Export { new_name, name, is_found: false }));
        }
        exports
    }

    /// The names under which a function is exported. With no exports, that is its own.
    pub fn names_of(exports: &mut [Export<'a>], name: &'a str, mangled: &str) -> Vec<&'a str> {
        if exports.is_empty() {
            return vec![name];
        }
        let mangled = mangled.strip_prefix('\u{1}');
        let matches = |export: &&mut Export| export.name == name || mangled.is_some_and(|it| export.name.ends_with(it));
        let mut names = Vec::new();
        for export in exports.iter_mut().filter(matches) {
            export.is_found = true;
            if !names.contains(&plain_name(export.new_name)) {
                names.push(plain_name(export.new_name));
            }
        }
        names
    }

    /// The message for one that [`Export::names_of`] has never matched.
    pub fn first_missing(exports: &[Export]) -> Option<String> {
        let missing = exports.iter().find(|export| !export.is_found)?;
        Some(format!("-exports names '{}', which the library does not export", missing.name))
    }
}
