//! The shaders that are mutated, each with flags that suit it.

use std::path::Path;
use std::{fs, io};

pub struct Seed {
    pub path: String,
    pub text: String,
    pub arguments: Vec<String>,
}

fn seed(path: &Path, arguments: Vec<String>) -> io::Result<Seed> {
    let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
    // Changes to comments would be wasted.
    let text = text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect();
    Ok(Seed { path: path.display().to_string(), text, arguments })
}

/// The flags for a shader test's last shader, from its header.
fn test_arguments(text: &str) -> Vec<String> {
    let field = |key| text.lines().find_map(|line| line.strip_prefix(key));
    let shader = field("// shaders: ").and_then(|list| list.split(' ').next_back()).unwrap_or("cs");
    let (stage, entry) = shader.split_once('=').unwrap_or((shader, "main"));
    let profile = format!(
        "-T{}_{}",
        if stage.len() == 2 { stage } else { "lib" },
        field("// model: ").unwrap_or("6.3").replace('.', "_")
    );
    let more = [field("// args: "), field("// spirv args: ")].into_iter().flatten().flat_map(str::split_whitespace);
    [profile, format!("-E{entry}")].into_iter().chain(more.map(String::from)).collect()
}

/// A folder holds shader tests. A file has one command line a row, which ends with a path from the file's own folder.
pub fn gather(path: &Path, seeds: &mut Vec<Seed>) -> io::Result<()> {
    if !path.is_dir() {
        for row in fs::read_to_string(path)?.lines() {
            let mut words: Vec<String> =
                row.split_whitespace().filter(|&word| word != "-spirv").map(String::from).collect();
            seeds.extend(words.pop().map(|file| seed(&path.with_file_name(file), words)).transpose()?);
        }
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    for entry in entries {
        if entry.is_dir() {
            gather(&entry, seeds)?;
        } else if entry.extension().is_some_and(|extension| extension == "hlsl") {
            seeds.push(seed(&entry, test_arguments(&fs::read_to_string(&entry)?))?);
        }
    }
    Ok(())
}
