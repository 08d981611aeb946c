//! A test file: its header, and the diagnostics marked on its lines.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ash::vk::ShaderStageFlags as Stage;

use crate::resource::{Register, Resource, Shape, UNWRITTEN};
use crate::value::{Value, values};

/// The folder that a test is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Errors,
    Output,
    Execution,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Spirv,
    Dxil,
}

impl Target {
    pub fn name(self) -> &'static str {
        if self == Target::Spirv { "spirv" } else { "dxil" }
    }
}

/// Each role in `shaders:`, with its profile's prefix and its stage.
const ROLES: [(&str, &str, Stage); 17] = [
    ("cs", "cs", Stage::COMPUTE),
    ("vs", "vs", Stage::VERTEX),
    ("hs", "hs", Stage::TESSELLATION_CONTROL),
    ("ds", "ds", Stage::TESSELLATION_EVALUATION),
    ("gs", "gs", Stage::GEOMETRY),
    ("as", "as", Stage::TASK_EXT),
    ("ms", "ms", Stage::MESH_EXT),
    ("ps", "ps", Stage::FRAGMENT),
    ("raygen", "lib", Stage::RAYGEN_KHR),
    ("miss", "lib", Stage::MISS_KHR),
    ("callable", "lib", Stage::CALLABLE_KHR),
    ("closest", "lib", Stage::CLOSEST_HIT_KHR),
    ("any", "lib", Stage::ANY_HIT_KHR),
    ("intersection", "lib", Stage::INTERSECTION_KHR),
    ("box-closest", "lib", Stage::CLOSEST_HIT_KHR),
    ("lib", "lib", Stage::empty()),
    ("rootsig", "rootsig", Stage::empty()),
];

#[derive(Clone)]
pub struct Shader {
    pub role: &'static str,
    pub profile: &'static str,
    pub stage: Stage,
    pub entry: String,
}

impl Shader {
    fn parse(text: &str) -> Result<Shader> {
        let (role, entry) = text.split_once('=').unwrap_or((text, "main"));
        let &(role, profile, stage) = ROLES.iter().find(|known| known.0 == role).context("unknown stage")?;
        Ok(Shader { role, profile, stage, entry: entry.to_owned() })
    }
}

/// `// error: text` or `// warning: text`, after the code on a line.
#[derive(Clone)]
pub struct Marker {
    pub line: usize,
    pub severity: &'static str,
    pub text: String,
}

/// Text that the output of `spirv-dis` or naga must have, or must not.
#[derive(Clone)]
pub struct TextCheck {
    pub through_naga: bool,
    pub is_wanted: bool,
    pub text: String,
}

#[derive(Clone, Default)]
pub struct Case {
    pub path: PathBuf,
    pub targets: Vec<Target>,
    pub model: String,
    /// The file is compiled to a library with each of these macros, and the libraries are linked.
    pub libraries: Vec<String>,
    pub shaders: Vec<Shader>,
    /// With the one target that each is for, if not both.
    pub arguments: Vec<(Option<Target>, String)>,
    pub resources: Vec<Resource>,
    pub push_constants: Vec<Value>,
    /// Thread groups, rays, or vertices and instances.
    pub counts: [u32; 3],
    pub points: bool,
    pub patch_size: u32,
    pub expected: Vec<(Register, Vec<Value>)>,
    /// Textures of four bytes a texel, and the PNG files that they must look like.
    pub pictures: Vec<(Register, PathBuf)>,
    pub markers: Vec<Marker>,
    pub texts: Vec<TextCheck>,
    pub part_names: Option<String>,
    pub parts: Vec<(String, Vec<Value>)>,
}

const INPUT: Register = Register { class: 't', number: 0 };
const OUTPUT: Register = Register { class: 'u', number: 0 };

/// The header's `key: value` lines. A sentence starts with a capital, and `//   more` continues a line.
fn fields(text: &str) -> Vec<(&str, String)> {
    let mut fields: Vec<(&str, String)> = Vec::new();
    for line in text.lines().map_while(|line| line.strip_prefix("//")) {
        let is_key = |key: &str| key.starts_with(char::is_lowercase) && key.split(' ').count() <= 2;
        match (fields.last_mut(), line.trim_start().split_once(':')) {
            (Some(last), _) if line.starts_with("  ") => last.1 += line,
            (_, Some((key, value))) if is_key(key) => fields.push((key, value.to_owned())),
            _ => {}
        }
    }
    fields
}

fn markers(text: &str) -> Vec<Marker> {
    let mut markers = Vec::new();
    for (line, code) in (1..).zip(text.lines()) {
        for severity in ["error", "warning"] {
            if let Some((_, text)) = code.split_once(&format!(" // {severity}:")) {
                markers.push(Marker { line, severity, text: text.trim().to_owned() });
            }
        }
    }
    markers
}

impl Case {
    pub fn read(path: &Path, kind: Kind) -> Result<Case> {
        let text = fs::read_to_string(path)?;
        let mut case = Case {
            path: path.to_owned(),
            targets: vec![Target::Spirv, Target::Dxil],
            model: "6_0".into(),
            shaders: vec![Shader::parse("cs")?],
            counts: [1; 3],
            markers: markers(&text),
            ..Case::default()
        };
        for (key, value) in fields(&text) {
            case.set(key, value.trim()).with_context(|| format!("in '{key}:'"))?;
        }
        for (register, expected) in &case.expected {
            if !case.resources.iter().any(|resource| resource.register == *register) {
                let data = vec![Value::Bits(UNWRITTEN); expected.len()];
                case.resources.push(Resource { register: *register, shape: Shape::Buffer, data });
            }
        }
        ensure!((kind == Kind::Execution) == case.is_executed(), "execution tests, and only they, expect values");
        ensure!(kind != Kind::Errors || !case.markers.is_empty(), "no line is marked with an error or a warning");
        ensure!(kind == Kind::Errors || !case.must_fail(), "a test with an error belongs under errors/");
        Ok(case)
    }

    pub fn is_executed(&self) -> bool {
        !self.expected.is_empty() || !self.pictures.is_empty()
    }

    pub fn must_fail(&self) -> bool {
        self.markers.iter().any(|marker| marker.severity == "error")
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let words: Vec<&str> = value.split_whitespace().collect();
        let mut add_arguments = |target| self.arguments.extend(words.iter().map(|&word| (target, word.to_owned())));
        match key.split_once(' ').unwrap_or((key, "")) {
            ("args", "") => add_arguments(None),
            ("spirv", "args") => add_arguments(Some(Target::Spirv)),
            ("dxil", "args") => add_arguments(Some(Target::Dxil)),
            ("only", "") => {
                self.targets.retain(|target| target.name() == value);
                ensure!(!self.targets.is_empty(), "expected spirv or dxil");
            }
            ("libraries", "") => self.libraries = words.iter().map(|&word| word.to_owned()).collect(),
            ("model", "") => self.model = value.replace('.', "_"),
            ("shaders", "") => self.shaders = words.iter().map(|word| Shader::parse(word)).collect::<Result<_>>()?,
            ("dispatch" | "draw", "") => {
                for (count, word) in self.counts.iter_mut().zip(words) {
                    *count = word.parse()?;
                }
            }
            ("topology", "") if value == "points" => self.points = true,
            ("patch", "") => self.patch_size = value.parse()?,
            ("push", "") => self.push_constants = values(&words)?,
            ("in", "") => self.resources.push(Resource::parse(INPUT, &words)?),
            ("out", "") => self.expected.push((OUTPUT, values(&words)?)),
            ("out", register) => {
                self.expected.push((Register::parse(register).context("unknown register")?, values(&words)?))
            }
            ("picture", register) => self
                .pictures
                .push((Register::parse(register).context("unknown register")?, self.path.with_file_name(value))),
            (tool @ ("spirv" | "naga"), verb @ ("has" | "lacks")) => {
                self.texts.push(TextCheck {
                    through_naga: tool == "naga",
                    is_wanted: verb == "has",
                    text: value.to_owned(),
                });
            }
            ("parts", "") => self.part_names = Some(words.join(" ")),
            ("part", name) => self.parts.push((name.to_owned(), values(&words)?)),
            _ => match Register::parse(key) {
                Some(register) => self.resources.push(Resource::parse(register, &words)?),
                None => bail!("unknown key"),
            },
        }
        Ok(())
    }
}
