//! What is being compiled: the stage and the shader model.

use std::fmt;

/// The discriminants are DXIL's shader kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Pixel = 0,
    Vertex = 1,
    Geometry = 2,
    Hull = 3,
    Domain = 4,
    Compute = 5,
    /// A profile, and the stage of an exported function; never the stage of an entry point.
    Library = 6,
    RayGeneration = 7,
    Intersection = 8,
    AnyHit = 9,
    ClosestHit = 10,
    Miss = 11,
    Callable = 12,
    Mesh = 13,
    Amplification = 14,
    Node = 15,
}

/// Each stage, its name in `[shader("...")]` and its profile's prefix.
const STAGES: [(Stage, &str, Option<&str>); 16] = [
    (Stage::Pixel, "pixel", Some("ps")),
    (Stage::Vertex, "vertex", Some("vs")),
    (Stage::Geometry, "geometry", Some("gs")),
    (Stage::Hull, "hull", Some("hs")),
    (Stage::Domain, "domain", Some("ds")),
    (Stage::Compute, "compute", Some("cs")),
    (Stage::Library, "library", Some("lib")),
    (Stage::RayGeneration, "raygeneration", None),
    (Stage::Intersection, "intersection", None),
    (Stage::AnyHit, "anyhit", None),
    (Stage::ClosestHit, "closesthit", None),
    (Stage::Miss, "miss", None),
    (Stage::Callable, "callable", None),
    (Stage::Mesh, "mesh", Some("ms")),
    (Stage::Amplification, "amplification", Some("as")),
    (Stage::Node, "node", None),
];

impl Stage {
    /// The stage that `[shader("name")]` means.
    pub fn from_attribute(name: &str) -> Option<Stage> {
        STAGES.iter().find(|row| row.1 == name && row.0 != Stage::Library).map(|row| row.0)
    }

    /// The stage with this discriminant.
    pub fn from_code(code: u32) -> Option<Stage> {
        STAGES.get(code as usize).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// `ps` for a pixel shader. Nodes and ray-tracing stages have none.
    pub fn profile_prefix(self) -> Option<&'static str> {
        STAGES[self as usize].2
    }

    pub fn is_ray_tracing(self) -> bool {
        self.profile_prefix().is_none() && self != Stage::Node
    }

    pub fn has_thread_groups(self) -> bool {
        matches!(self, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node)
    }
}

/// Shader Model 6.`minor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShaderModel {
    pub minor: u8,
}

impl ShaderModel {
    /// `lib_6_x`: a library that only a linker reads. It has all that the newest model has.
    pub const OFFLINE: ShaderModel = ShaderModel { minor: 15 };
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == ShaderModel::OFFLINE { f.write_str("6.x") } else { write!(f, "6.{}", self.minor) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub stage: Stage,
    pub model: ShaderModel,
}

impl Profile {
    /// Reads a name such as `cs_6_0`, whether or not the stage exists in that model. As in DXC, the profiles of
    /// Shader Models 4 and 5 mean 6.0.
    pub fn parse(name: &str) -> Option<Profile> {
        let (prefix, version) = name.split_once('_')?;
        let stage = STAGES.iter().find(|row| row.2 == Some(prefix))?.0;
        let minor = match version {
            "4_0" | "4_1" | "5_0" | "5_1" => 0,
            "6_x" if stage == Stage::Library => ShaderModel::OFFLINE.minor,
            _ => version.strip_prefix("6_")?.parse().ok()?,
        };
        Some(Profile { stage, model: ShaderModel { minor } })
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.stage.profile_prefix().unwrap_or("lib"), self.model.to_string().replace('.', "_"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn profiles_read_back_as_they_print() {
        for name in ["ps_6_0", "lib_6_3", "as_6_8"] {
            assert_eq!(Profile::parse(name).map(|profile| profile.to_string()).as_deref(), Some(name));
        }
    }

    #[test]
    fn old_models_are_promoted_and_unknown_names_refused() {
        assert_eq!(Profile::parse("vs_5_1"), Profile::parse("vs_6_0"));
        for name in ["vs_3_0", "xs_6_0", "vs_6", "vs"] {
            assert_eq!(Profile::parse(name), None);
        }
    }
}
