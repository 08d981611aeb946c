//! Every warning's name, what it is by default, and the groups that flags and pragmas may name instead.

use super::Level::{self, Error, Off, Warning};

type Groups = &'static [&'static str];

/// Each with the groups that it is directly in. A warning's name may be a group too.
const WARNINGS: &[(&str, Level, Groups)] = &[
    ("#pragma-messages", Warning, &[]),
    ("#warnings", Warning, &[]),
    ("ambig-lit-shift", Warning, &[]),
    ("array-bounds", Warning, &[]),
    ("attribute-statement", Warning, &[]),
    ("backslash-newline-escape", Warning, &[]),
    ("bitfield-constant-conversion", Warning, &["constant-conversion"]),
    ("bitwise-op-parentheses", Warning, &["parentheses"]),
    ("builtin-macro-redefined", Warning, &[]),
    ("c++11-extensions", Warning, &["c++0x-extensions"]),
    ("c++14-extensions", Warning, &["c++1y-extensions"]),
    ("comma-in-init", Warning, &[]),
    ("comment", Warning, &["most", "comments"]),
    ("constant-conversion", Warning, &["conversion"]),
    ("conversion", Warning, &["non-gcc"]),
    ("dangling-else", Warning, &["parentheses"]),
    ("double-promotion", Off, &[]),
    ("duplicate-decl-specifier", Warning, &[]),
    ("dx9-deprecation", Warning, &[]),
    ("effects-syntax", Warning, &[]),
    ("empty-body", Warning, &[]),
    ("extern-initializer", Warning, &[]),
    ("extra-tokens", Warning, &["endif-labels"]),
    ("float-conversion", Off, &["conversion"]),
    ("for-redefinition", Warning, &[]),
    ("header-guard", Warning, &[]),
    ("hidden-function", Off, &["most"]),
    ("hlsl-2021-extensions", Warning, &[]),
    ("hlsl-202x-extensions", Warning, &[]),
    ("hlsl-groupshared-202x", Warning, &["hlsl-202x-extensions"]),
    ("ignored-attributes", Warning, &["attributes"]),
    ("ignored-initializer", Warning, &[]),
    ("ignored-pragmas", Warning, &["pragmas"]),
    ("implicitly-unsigned-literal", Warning, &[]),
    ("index-out-of-range", Warning, &[]),
    ("inline-asm", Warning, &[]),
    ("invalid-pp-token", Warning, &[]),
    ("literal-conversion", Warning, &["conversion"]),
    ("literal-range", Warning, &["non-gcc"]),
    ("logical-op-parentheses", Warning, &["parentheses"]),
    ("macro-redefined", Warning, &[]),
    ("misplaced-attributes", Warning, &[]),
    ("missing-declarations", Warning, &[]),
    ("null-character", Warning, &[]),
    ("packoffset-mix", Warning, &[]),
    ("parameter-usage", Warning, &[]),
    ("parentheses", Warning, &["all"]),
    ("parentheses-equality", Warning, &["parentheses"]),
    ("payload-access-call", Warning, &["payload-access-qualifier"]),
    ("payload-access-perf", Warning, &["payload-access-qualifier"]),
    ("payload-access-shader", Warning, &["payload-access-qualifier"]),
    ("payload-access-trace", Warning, &["payload-access-qualifier"]),
    ("return-type", Error, &["most"]),
    ("shadow", Off, &[]),
    ("shift-op-parentheses", Warning, &["parentheses"]),
    ("sign-conversion", Off, &["conversion"]),
    ("specifier-override", Warning, &[]),
    ("static-specialization", Warning, &[]),
    ("switch", Warning, &["all"]),
    ("switch-bool", Warning, &["all"]),
    ("switch-constant", Warning, &[]),
    ("undef", Off, &[]),
    ("unicode-whitespace", Warning, &[]),
    ("uninitialized", Warning, &["most"]),
    ("unknown-attributes", Warning, &["attributes"]),
    ("unknown-pragmas", Warning, &["pragmas", "most"]),
    ("unroll", Warning, &[]),
    ("unsequenced", Warning, &["sequence-point"]),
    ("unset-value", Warning, &[]),
    ("unused-comparison", Warning, &["unused-value"]),
    ("unused-function", Off, &["unused"]),
    ("unused-parameter", Off, &["extra"]),
    ("unused-result", Warning, &["unused-value"]),
    ("unused-value", Warning, &["unused"]),
    ("unused-variable", Off, &["unused"]),
    ("vk-attachment-index", Warning, &[]),
    ("vk-experimental", Warning, &[]),
    ("vk-ignored-features", Warning, &[]),
    ("zero-divisor", Warning, &[]),
];

/// The groups that are in other groups, and are not warnings.
const GROUPS: &[(&str, Groups)] = &[("unused", &["most"]), ("most", &["all"])];

fn row(name: &str) -> Option<&'static (&'static str, Level, Groups)> {
    WARNINGS.binary_search_by_key(&name, |row| row.0).ok().map(|index| &WARNINGS[index])
}

pub(super) fn default_level(name: &str) -> Level {
    row(name).map_or(Warning, |row| row.1)
}

pub(super) fn is_in(name: &str, group: &str) -> bool {
    let parents = row(name).map(|row| row.2).or_else(|| GROUPS.iter().find(|row| row.0 == name).map(|row| row.1));
    name == group || parents.unwrap_or_default().iter().any(|parent| is_in(parent, group))
}

pub(super) fn off_by_default() -> impl Iterator<Item = &'static str> {
    WARNINGS.iter().filter(|row| row.1 == Off).map(|row| row.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    fn text_under(path: &Path) -> String {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| text_under(&entry.unwrap().path())).collect(),
            Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
        }
    }

    #[test]
    fn the_table_is_sorted() {
        assert!(WARNINGS.is_sorted_by_key(|row| row.0));
    }

    #[test]
    fn every_warning_is_tested_and_documented() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let [shaders, preprocessor, manual] =
            ["tests/errors", "crates/preprocess/tests", "docs/warnings.md"].map(|path| text_under(&root.join(path)));
        for (name, ..) in WARNINGS {
            let is_tested = shaders.contains(&format!("-W{name}]")) || preprocessor.contains(&format!("\"{name}\""));
            assert!(is_tested, "no test expects -W{name}");
            assert!(manual.contains(&format!("`{name}`")), "docs/warnings.md lacks -W{name}");
        }
    }

    #[test]
    fn groups_nest() {
        assert!(is_in("unused-comparison", "all") && is_in("bitfield-constant-conversion", "conversion"));
        assert!(!is_in("conversion", "literal-conversion") && !is_in("parameter-usage", "all"));
    }
}
