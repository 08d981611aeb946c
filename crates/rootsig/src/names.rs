//! The named constants of the text form, with Direct3D's values. Names match in any letter case.

pub const LOCAL: u32 = 0x80;
pub const VISIBLE_TO_ALL: u32 = 0;

pub const DESCRIPTORS_VOLATILE: u32 = 1;
pub const DATA_STATIC: u32 = 8;
/// The three flags that start with `DATA_`.
pub const DATA_FLAGS: u32 = 0b1110;

/// A family of constants that share a prefix.
pub struct Names {
    pub what: &'static str,
    prefix: &'static str,
    values: &'static [(&'static str, u32)],
}

fn strip_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    word.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

impl Names {
    pub fn value(&self, word: &str) -> Option<u32> {
        let rest = strip_prefix(word, self.prefix)?;
        self.values.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest)).map(|&(_, value)| value)
    }

    pub fn known_value(&self, value: u32) -> Option<u32> {
        self.values.iter().any(|known| known.1 == value).then_some(value)
    }

    pub fn known_bits(&self, bits: u32) -> Option<u32> {
        (self.values.iter().fold(bits, |rest, known| rest & !known.1) == 0).then_some(bits)
    }
}

pub const ROOT_FLAGS: Names = Names {
    what: "a root signature flag",
    prefix: "",
    values: &[
        ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
        ("DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2),
        ("DENY_HULL_SHADER_ROOT_ACCESS", 0x4),
        ("DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8),
        ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10),
        ("DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20),
        ("ALLOW_STREAM_OUTPUT", 0x40),
        ("LOCAL_ROOT_SIGNATURE", LOCAL),
        ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100),
        ("DENY_MESH_SHADER_ROOT_ACCESS", 0x200),
        ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
        ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
    ],
};

pub const DESCRIPTOR_FLAGS: Names = Names {
    what: "a root descriptor flag",
    prefix: "DATA_",
    values: &[("VOLATILE", 2), ("STATIC_WHILE_SET_AT_EXECUTE", 4), ("STATIC", DATA_STATIC)],
};

pub const RANGE_FLAGS: Names = Names {
    what: "a descriptor range flag",
    prefix: "",
    values: &[
        ("DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE),
        ("DATA_VOLATILE", 2),
        ("DATA_STATIC_WHILE_SET_AT_EXECUTE", 4),
        ("DATA_STATIC", DATA_STATIC),
        ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
    ],
};

pub const VISIBILITY: Names = Names {
    what: "a shader visibility",
    prefix: "SHADER_VISIBILITY_",
    values: &[
        ("ALL", VISIBLE_TO_ALL),
        ("VERTEX", 1),
        ("HULL", 2),
        ("DOMAIN", 3),
        ("GEOMETRY", 4),
        ("PIXEL", 5),
        ("AMPLIFICATION", 6),
        ("MESH", 7),
    ],
};

pub const ADDRESS_MODE: Names = Names {
    what: "a texture address mode",
    prefix: "TEXTURE_ADDRESS_",
    values: &[("WRAP", 1), ("MIRROR", 2), ("CLAMP", 3), ("BORDER", 4), ("MIRROR_ONCE", 5)],
};

pub const COMPARISON: Names = Names {
    what: "a comparison function",
    prefix: "COMPARISON_",
    values: &[
        ("NONE", 0),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", 4),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub const BORDER_COLOR: Names = Names {
    what: "a border color",
    prefix: "STATIC_BORDER_COLOR_",
    values: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", 2),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

const INTERPOLATION: Names = Names {
    what: "a filter",
    prefix: "",
    values: &[
        ("MIN_MAG_MIP_POINT", 0),
        ("MIN_MAG_POINT_MIP_LINEAR", 0x1),
        ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4),
        ("MIN_POINT_MAG_MIP_LINEAR", 0x5),
        ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
        ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
        ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
        ("MIN_MAG_MIP_LINEAR", 0x15),
        ("ANISOTROPIC", 0x55),
    ],
};

/// A filter is a reduction, in these bits, and an interpolation.
pub const REDUCTION_BITS: u32 = 0x180;
pub const COMPARING: u32 = 0x80;

pub fn is_filter(value: u32) -> bool {
    INTERPOLATION.known_value(value & !REDUCTION_BITS).is_some()
}

pub fn filter(word: &str) -> Option<u32> {
    let rest = strip_prefix(word, "FILTER_")?;
    [("", 0), ("COMPARISON_", COMPARING), ("MINIMUM_", 0x100), ("MAXIMUM_", 0x180)]
        .into_iter()
        .find_map(|(reduction, bits)| Some(bits | INTERPOLATION.value(strip_prefix(rest, reduction)?)?))
}
