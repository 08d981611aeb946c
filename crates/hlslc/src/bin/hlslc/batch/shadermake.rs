//! ShaderMake's `.cfg` files: its conditions, its rows, the flags that it adds, the names of its outputs and its blobs.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::jobs::Jobs;
use super::progress::stage_if_changed;
use super::settings::Settings;
use crate::words;
use crate::write::Staged;

const STAGES: [&str; 9] = ["vs", "hs", "ds", "gs", "ps", "cs", "ms", "as", "lib"];
const SHIFTS: [(char, &str); 4] = [('s', "100"), ('t', "200"), ('b', "300"), ('u', "400")];
const SHIFTED_SPACES: u32 = 8;

pub struct Config {
    sources: String,
    out: String,
    model: String,
    extension: String,
    /// The macros of the command line, as written.
    defined: Vec<String>,
    /// Whether each open condition holds.
    conditions: Vec<bool>,
}

pub struct Translated {
    pub words: Vec<String>,
    path: String,
    /// The file of all the shader's permutations, and this one's key in it.
    blob: Option<(String, String)>,
}

/// The flags of a row by their short names, with their values, and the source under an empty name.
fn flags(words: &[String]) -> Result<Vec<(&'static str, &str)>, String> {
    const NAMES: [(&str, &str); 7] = [
        ("-T", "--profile"),
        ("-E", "--entryPoint"),
        ("-D", "--define"),
        ("-O", "--optimization"),
        ("-o", "--output"),
        ("-s", "--outputSuffix"),
        ("-m", "--shaderModel"),
    ];
    let (mut flags, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let known = NAMES.iter().find_map(|&(short, long)| match word.split_once('=').unwrap_or((word, "")) {
            (name, value) if name == long => Some((short, value)),
            _ => Some((short, word.strip_prefix(short)?)),
        });
        flags.push(match known {
            Some((name, "")) => (name, &**words.next().ok_or(format!("{word} needs a value"))?),
            Some(flag) => flag,
            None if word.starts_with('-') => return Err(format!("'{word}' is not a flag of ShaderMake's rows")),
            None => ("", &**word),
        });
    }
    Ok(flags)
}

/// As ShaderMake on Windows makes it, from the standard library's hash there.
fn permutation_number(key: &str) -> u32 {
    let hash = key
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    (hash ^ hash >> 32) as u32
}

impl Config {
    /// `None` for a batch of whole command lines, whose profiles have their shader models.
    pub fn of(settings: &Settings, text: &str) -> Result<Option<Config>, String> {
        let has_bare_stage = |row| {
            let words = words::split(row).unwrap_or_default();
            flags(&words).is_ok_and(|flags| flags.iter().any(|&(name, value)| name == "-T" && STAGES.contains(&value)))
        };
        if !(settings.path.to_lowercase().ends_with(".cfg") && text.lines().any(has_bare_stage)) {
            return match settings.out.is_some() || settings.model.is_some() || settings.extension.is_some() {
                true => Err("--out, --shader-model and --extension are only for ShaderMake's .cfg files".into()),
                false => Ok(None),
            };
        }
        let common = &settings.common.words;
        let values = (0..common.len()).filter_map(|at| {
            match common[at].strip_prefix("-D").or(common[at].strip_prefix("/D"))? {
                "" => common.get(at + 1).cloned(),
                attached => Some(attached.to_owned()),
            }
        });
        Ok(Some(Config {
            sources: settings.path[..settings.path.rfind(['/', '\\']).map_or(0, |at| at + 1)].to_owned(),
            out: settings.out.clone().ok_or("a ShaderMake file needs --out, to name the folder of its outputs")?,
            model: settings.model.clone().unwrap_or("6_5".into()),
            extension: settings.extension.clone().unwrap_or(if is_spirv(common) { ".spirv" } else { ".dxil" }.into()),
            defined: values.collect(),
            conditions: Vec::new(),
        }))
    }

    /// Takes in the file's next line.
    pub fn is_active(&mut self, line: &str) -> Result<bool, String> {
        match line.split("//").next().unwrap_or("").split_whitespace().collect::<Vec<_>>()[..] {
            ["#ifdef", name] => self.conditions.push(self.defined.iter().any(|defined| defined == name)),
            ["#if", value @ ("0" | "1")] => self.conditions.push(value == "1"),
            ["#else"] => *self.conditions.last_mut().ok_or("this #else has no #if")? ^= true,
            ["#endif"] => _ = self.conditions.pop().ok_or("this #endif has no #if")?,
            [word, ..] if word.starts_with("#if") || word.starts_with("#el") => {
                return Err("the conditions are '#ifdef NAME', '#if 0' and '#if 1'".into());
            }
            _ => return Ok(self.conditions.iter().all(|&holds| holds)),
        }
        Ok(false)
    }

    pub fn translate(&self, common: &[String], row: &[String]) -> Result<Translated, String> {
        let flags = flags(row)?;
        let value = |name| flags.iter().rfind(|flag| flag.0 == name).map(|flag| flag.1);
        let source = value("").ok_or("the row names no source file")?.replace('\\', "/");
        let (stage, entry) = (value("-T").ok_or("the row needs -T")?, value("-E").unwrap_or("main"));
        let model = value("-m").unwrap_or(&self.model);
        let mut defines = Vec::from_iter(flags.iter().filter(|flag| flag.0 == "-D").map(|flag| flag.1));

        let mut words = implied_flags(common, model);
        words.extend(common.iter().cloned());
        words.extend([format!("-T{stage}_{model}"), format!("-E{entry}")]);
        words.extend(value("-O").map(|level| format!("-O{level}")));
        words.extend(defines.iter().map(|define| format!("-D{define}")));

        let stem = Path::new(source.trim_start_matches("../")).with_extension("").to_string_lossy().into_owned();
        let stem =
            value("-o").map_or(stem.clone(), |folder| format!("{folder}/{}", stem.rsplit('/').next().unwrap_or("")));
        let entry = if entry == "main" { String::new() } else { format!("_{entry}") };
        let name = format!("{}/{stem}{entry}{}", self.out, value("-s").unwrap_or(""));
        defines.sort_unstable();
        let (whole, key) = (format!("{name}{}", self.extension), defines.join(" "));
        let (path, blob) = match key.is_empty() {
            true => (whole, None),
            false => (format!("{name}_{:08X}{}", permutation_number(&key), self.extension), Some((whole, key))),
        };
        words.extend([
            "-Fo".into(),
            path.clone(),
            Path::new(&self.sources).join(source).to_string_lossy().into_owned(),
        ]);
        Ok(Translated { words, path, blob })
    }

    /// One file for each shader that has macros. It is left alone if a permutation failed. `failed` is sorted.
    pub fn stage_blobs(&self, jobs: &Jobs, failed: &[usize]) -> Result<Vec<Staged>, String> {
        let (mut blobs, mut plain, mut staged) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
        for job in 0..jobs.count {
            match jobs.own_line(job).and_then(|row| self.translate(&jobs.settings.common.words, &row.words)) {
                Ok(Translated { blob: Some((blob, key)), path, .. }) => {
                    blobs.entry(blob).or_default().push((job, key, path))
                }
                Ok(Translated { path, .. }) => plain.push((job, path)),
                Err(_) => {}
            }
        }
        if let Some((job, path)) = plain.iter().find(|(_, path)| blobs.contains_key(path)) {
            return Err(jobs.at(*job, &format!("'{path}' also has permutations, so this row needs a macro too")));
        }
        blobs.retain(|_, members| members.iter().all(|member| failed.binary_search(&member.0).is_err()));
        for (blob, members) in blobs {
            let mut contents = b"NVSP".to_vec();
            for (_, key, path) in members {
                let shader = fs::read(&path).map_err(|error| format!("cannot read '{path}': {error}"))?;
                contents.extend([key.len(), shader.len()].into_iter().flat_map(|length| (length as u32).to_le_bytes()));
                contents.extend(key.bytes().chain(shader));
            }
            staged.extend(stage_if_changed(&blob, &contents)?);
        }
        Ok(staged)
    }
}

fn is_spirv(common: &[String]) -> bool {
    common.iter().any(|word| word.trim_start_matches(['-', '/']) == "spirv")
}

/// What ShaderMake passes to DXC unasked, and an engine's bindings and layouts rest on.
fn implied_flags(common: &[String], model: &str) -> Vec<String> {
    let mut words = Vec::from_iter((!matches!(model, "6_0" | "6_1")).then(|| "-enable-16bit-types".to_owned()));
    if is_spirv(common) {
        words.extend(
            ["-fspv-target-env=vulkan1.3", "-fspv-extension=SPV_EXT_descriptor_indexing", "-fspv-extension=KHR"]
                .map(String::from),
        );
    }
    if is_spirv(common) && !common.iter().any(|word| word.contains("fvk-") && word.ends_with("-shift")) {
        for (space, (class, shift)) in (0..SHIFTED_SPACES).flat_map(|space| SHIFTS.map(|shift| (space, shift))) {
            words.extend([format!("-fvk-{class}-shift"), shift.into(), space.to_string()]);
        }
    }
    words
}
