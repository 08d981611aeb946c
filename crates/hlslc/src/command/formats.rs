//! The text files that the command writes beside a shader.

use std::fmt::Write;

pub fn c_header(variable: &str, bytes: &[u8]) -> String {
    let mut text = format!("const unsigned char {variable}[] = {{\n");
    for row in bytes.chunks(16) {
        text.push(' ');
        for byte in row {
            let _ = write!(text, " 0x{byte:02x},");
        }
        text.push('\n');
    }
    text + "};\n"
}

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
