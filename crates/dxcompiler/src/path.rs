//! Paths as DXC spells them for its callers, who often look them up in a table.

use std::path::MAIN_SEPARATOR;

/// With this system's separators, none doubled after the start, and `./` before a relative path that lacks it.
pub fn normalized(path: &str) -> String {
    let path = path.replace('\\', "/");
    let rest = path.trim_start_matches('/');
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/', ..]);
    let has_root = path.starts_with(if cfg!(windows) { "//" } else { "/" });
    let start = match has_drive || rest == "." || path.starts_with("./") {
        _ if has_root => &path[..path.len() - rest.len()],
        true => "",
        false => "./",
    };
    let mut characters: Vec<char> = rest.chars().collect();
    characters.dedup_by(|a, b| (*a, *b) == ('/', '/'));
    start.chars().chain(characters).map(|character| if character == '/' { MAIN_SEPARATOR } else { character }).collect()
}
