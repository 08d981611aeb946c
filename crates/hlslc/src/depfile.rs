//! The list of a shader's files, for build systems.

/// A rule that Make and Ninja read.
pub fn make_rule(target: &str, dependencies: &[String]) -> Result<String, String> {
    let dependencies: Result<Vec<_>, _> = dependencies.iter().map(|path| make_path(path)).collect();
    Ok(format!("{}: {}\n", make_path(target)?, dependencies?.join(" \\\n ")))
}

fn make_path(path: &str) -> Result<String, String> {
    let mut escaped = String::new();
    for character in path.chars() {
        match character {
            '\n' | '\r' => return Err(format!("the path {path:?} has a line break, which a make rule cannot hold")),
            ' ' | '\t' | '#' => {
                // Backslashes count as escapes only before a character that needs one.
                let backslashes = escaped.len() - escaped.trim_end_matches('\\').len();
                escaped.push_str(&"\\".repeat(backslashes + 1));
            }
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}
