//! The formats of storage images and texel buffers.

use hlslc_interface::{ImageFormat, Scalar};
use hlslc_ir::Type;
use spirv::ImageFormat::{self as Format, *};

pub fn declared(format: ImageFormat) -> Format {
    Format::from_u32(format.0).unwrap_or(Unknown)
}

/// The format that DXC assumes from the element type.
pub fn implied(element: Type) -> Format {
    let Some((scalar, length)) = element.as_vector() else { return Unknown };
    let [one, two, four] = match scalar {
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::MinF16 => [R16f, Rg16f, Rgba16f],
        Scalar::MinI16 => [R16i, Rg16i, Rgba16i],
        Scalar::MinU16 => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        _ => return Unknown,
    };
    [one, two, Unknown, four][usize::from(length) - 1]
}

/// Whether an image of this format is read as this scalar.
pub fn holds(format: ImageFormat, scalar: Scalar) -> bool {
    let format = declared(format);
    let read_as = match format {
        Unknown => return true,
        R64i => Scalar::I64,
        R64ui => Scalar::U64,
        _ if (Rgba32ui..=R8ui).contains(&format) => Scalar::U32,
        _ if (Rgba32i..=R8i).contains(&format) => Scalar::I32,
        _ => Scalar::F32,
    };
    read_as == sampled_scalar(scalar)
}

/// Vulkan reads and writes texels with at least 32 bits a component.
pub fn sampled_scalar(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::F16 => Scalar::F32,
        Scalar::I16 => Scalar::I32,
        Scalar::U16 | Scalar::Bool => Scalar::U32,
        _ => scalar.full_precision(),
    }
}

/// Zero if unknown.
pub fn channels(format: Format) -> u8 {
    match format {
        Unknown => 0,
        R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32i | R16i | R8i | R32ui | R16ui | R8ui | R64i | R64ui => 1,
        Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui | Rg8ui => 2,
        R11fG11fB10f => 3,
        _ => 4,
    }
}

/// Whether it needs `StorageImageExtendedFormats`.
pub fn is_extended(format: Format) -> bool {
    (Rg32f..=R8Snorm).contains(&format) || (Rg32i..=R8i).contains(&format) || (Rgb10a2ui..=R8ui).contains(&format)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_follow_from_elements_and_must_match_them() {
        let elements = [(Scalar::F32, 4), (Scalar::F32, 3), (Scalar::MinF16, 2), (Scalar::U64, 1)];
        assert_eq!(
            elements.map(|(scalar, length)| implied(Type::vector(scalar, length))),
            [Rgba32f, Unknown, Rg16f, R64ui]
        );
        let fits = |name, scalar| ImageFormat::from_name(name).is_some_and(|format| holds(format, scalar));
        assert!(fits("rgba8", Scalar::MinF16) && fits("r8ui", Scalar::U32) && fits("rg16i", Scalar::I32));
        assert!(!fits("rgba32ui", Scalar::F32) && !fits("r64i", Scalar::I32));
    }
}
