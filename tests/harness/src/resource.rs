//! The resources that a header declares, and the Vulkan binding of each register.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{Format, ImageViewType};

use crate::value::{Value, values};

/// Where each class of register starts in descriptor set 0. `c` is the counter of the `u` with the same number.
pub const FIRST_BINDINGS: [(char, u32); 5] = [('b', 0), ('t', 16), ('u', 32), ('s', 48), ('c', 64)];
/// Render targets and vertex attributes, which have no binding.
const OTHER_CLASSES: [char; 2] = ['r', 'v'];

/// What a buffer or texture holds where the header gives nothing.
pub const UNWRITTEN: u32 = 0xcdcd_cdcd;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    pub class: char,
    pub number: u32,
}

impl Register {
    pub fn parse(text: &str) -> Option<Register> {
        let class = text.chars().next()?;
        let is_known = OTHER_CLASSES.contains(&class) || FIRST_BINDINGS.iter().any(|first| first.0 == class);
        Some(Register { class, number: text.strip_prefix(class).filter(|_| is_known)?.parse().ok()? })
    }

    pub fn binding(self) -> Option<u32> {
        FIRST_BINDINGS.iter().find(|first| first.0 == self.class).map(|first| first.1 + self.number)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.class, self.number)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub view: ImageViewType,
    pub format: Format,
    pub texel_words: u32,
    pub size: [u32; 3],
    pub layers: u32,
    pub levels: u32,
}

impl Texture {
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        self.size.map(|length| (length >> level).max(1))
    }

    pub fn level_words(&self, level: u32) -> u32 {
        self.level_size(level).iter().product::<u32>() * self.layers * self.texel_words
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Buffer,
    TypedBuffer(Format),
    Texture(Texture),
    Sampler {
        is_linear: bool,
        wraps: bool,
        compares: bool,
    },
    /// The acceleration structure that `gpu::rays` builds.
    Scene,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub register: Register,
    pub shape: Shape,
    pub data: Vec<Value>,
}

/// A format and the number of words in one texel.
fn format(name: &str) -> Result<(Format, u32)> {
    Ok(match name {
        "r32f" => (Format::R32_SFLOAT, 1),
        "r32i" => (Format::R32_SINT, 1),
        "r32u" => (Format::R32_UINT, 1),
        "rg32f" => (Format::R32G32_SFLOAT, 2),
        "rgba32f" => (Format::R32G32B32A32_SFLOAT, 4),
        "rgba32i" => (Format::R32G32B32A32_SINT, 4),
        "rgba32u" => (Format::R32G32B32A32_UINT, 4),
        "rgba8" => (Format::R8G8B8A8_UNORM, 1),
        "depth" => (Format::D32_SFLOAT, 1),
        _ => bail!("unknown format '{name}'"),
    })
}

/// `size` is as in `4x2`, `4x2x6` or, with three levels, `4x4/3`.
fn texture(kind: &str, format_name: &str, size: &str) -> Result<Texture> {
    let (size, levels) = size.split_once('/').unwrap_or((size, "1"));
    let lengths = size.split('x').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
    let (view, size, layers) = match (kind, &lengths[..]) {
        ("texture", &[width]) => (ImageViewType::TYPE_1D, [width, 1, 1], 1),
        ("texture", &[width, height]) => (ImageViewType::TYPE_2D, [width, height, 1], 1),
        ("texture", &[width, height, depth]) => (ImageViewType::TYPE_3D, [width, height, depth], 1),
        ("layers", &[width, height, layers]) => (ImageViewType::TYPE_2D_ARRAY, [width, height, 1], layers),
        ("cube", &[width]) => (ImageViewType::CUBE, [width, width, 1], 6),
        _ => bail!("a {kind} cannot have the size {size}"),
    };
    let (format, texel_words) = format(format_name)?;
    Ok(Texture { view, format, texel_words, size, layers, levels: levels.parse().context("bad level count")? })
}

impl Resource {
    pub fn parse(register: Register, words: &[&str]) -> Result<Resource> {
        let (shape, data): (_, &[&str]) = match *words {
            ["typed", name, ref data @ ..] => (Shape::TypedBuffer(format(name)?.0), data),
            [kind @ ("texture" | "layers" | "cube"), name, size, ref data @ ..] => {
                (Shape::Texture(texture(kind, name, size)?), data)
            }
            ["scene"] => (Shape::Scene, &[]),
            _ if register.class == 's' => {
                ensure!(
                    words.iter().all(|word| ["nearest", "linear", "wrap", "less"].contains(word)),
                    "unknown sampler"
                );
                let [is_linear, wraps, compares] = ["linear", "wrap", "less"].map(|word| words.contains(&word));
                (Shape::Sampler { is_linear, wraps, compares }, &[])
            }
            _ => (Shape::Buffer, words),
        };
        let mut data = values(data)?;
        if let Shape::Texture(texture) = shape {
            let length = (0..texture.levels).map(|level| texture.level_words(level) as usize).sum();
            ensure!(data.is_empty() || data.len() == length, "{register} needs {length} words");
            data.resize(length, Value::Bits(if register.class == 'r' { 0 } else { UNWRITTEN }));
        }
        Ok(Resource { register, shape, data })
    }
}
