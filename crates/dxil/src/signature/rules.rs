//! The validator's rules for signature elements, alone and together.

use hlslc_container::signature::{ComponentType, Element, Interpolation, Role, SemanticKind};
use hlslc_interface::{Domain, Stage};
use hlslc_ir::EntryPoint;
use hlslc_source::Diagnostics;

use super::semantics::Point;
use super::{Side, Signatures};

const LONGEST_NAME: usize = 64;

pub fn check_element(element: &Element, point: Point) -> Result<(), String> {
    use SemanticKind::*;
    let name = &element.name;
    let is_float = element.component as u32 >= ComponentType::F16 as u32;
    let is_unsigned = matches!(element.component, ComponentType::U16 | ComponentType::U32);
    let is_word = matches!(element.component, ComponentType::I32 | ComponentType::U32);
    let (wanted, fits) = match element.kind {
        Arbitrary | Target => ("", true),
        Position => ("float4", is_float && element.columns == 4),
        Barycentrics => ("float3", is_float && element.columns == 3),
        ClipDistance | CullDistance => ("made of floats", is_float),
        Depth | DepthLessEqual | DepthGreaterEqual | TessFactor | InsideTessFactor => {
            ("float", is_float && element.columns == 1)
        }
        IsFrontFace => ("bool or uint", is_word && element.columns == 1),
        CullPrimitive => ("bool", element.component == ComponentType::Bool && element.columns == 1),
        Coverage => ("uint", element.component == ComponentType::U32 && element.columns == 1),
        _ => ("uint", is_unsigned && element.columns == 1),
    };
    let (index, highest_index) = match element.kind {
        Arbitrary | ClipDistance | CullDistance => (0, 0),
        Target => (element.indices.iter().copied().max().unwrap_or(0), 7),
        Barycentrics => (element.indices[0], 1),
        _ => (element.indices[0], 0),
    };
    let may_be_array = matches!(element.role, Role::Arbitrary | Role::Target | Role::ClipOrCull | Role::TessFactor);
    let is_flat = element.interpolation == Interpolation::Constant;
    let varies = element.interpolation > Interpolation::Constant;
    Err(if name.len() > LONGEST_NAME {
        format!("a semantic may have at most {LONGEST_NAME} characters")
    } else if !fits {
        format!("'{name}' must be {wanted}")
    } else if index > highest_index {
        format!("the index of '{name}' may be at most {highest_index}")
    } else if element.rows() > 1 && !may_be_array {
        format!("'{name}' cannot be an array or a matrix")
    } else if varies && (!is_float || point == Point::MeshPrimitiveOut) {
        format!("'{name}' cannot be interpolated")
    } else if is_flat && matches!(element.kind, Position | Barycentrics) {
        format!("'{name}' cannot be 'nointerpolation'")
    } else {
        return Ok(());
    })
}

pub fn check_signatures(signatures: &Signatures, entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    match (entry.stage, entry.attributes.domain) {
        (Stage::Pixel, _) => check_pixel(signatures, diagnostics),
        (Stage::Hull | Stage::Domain, Some(domain)) => check_tess_factors(signatures, entry, domain, diagnostics),
        _ => {}
    }
}

fn check_pixel(signatures: &Signatures, diagnostics: &mut Diagnostics) {
    let mut depths = signatures.located(Side::Output).filter(|(output, _)| output.kind.is_depth());
    let is_conservative = depths.next().is_some_and(|(depth, _)| depth.kind != SemanticKind::Depth);
    if let Some((_, span)) = depths.next() {
        diagnostics.error(span, "a pixel shader can write only one kind of depth");
    }
    let inputs = || signatures.located(Side::Input);
    let per_sample = inputs().any(|(it, _)| it.interpolation.is_per_sample() || it.kind == SemanticKind::SampleIndex);
    let is_plain_position =
        |it: &Element| it.kind == SemanticKind::Position && it.interpolation == Interpolation::NoPerspective;
    if let Some((_, span)) = inputs().find(|(input, _)| is_conservative && !per_sample && is_plain_position(input)) {
        diagnostics.error(span, "'SV_Position' must be 'centroid' or 'sample' when the output depth is conservative");
    }
    let has_perspective = |element: &Element| {
        use Interpolation::*;
        matches!(element.interpolation, Linear | LinearCentroid | LinearSample)
    };
    let mut weights = inputs().filter(|(input, _)| input.kind == SemanticKind::Barycentrics);
    if let (Some((first, _)), Some((second, span))) = (weights.next(), weights.next())
        && has_perspective(first) == has_perspective(second)
    {
        diagnostics.error(span, "of two 'SV_Barycentrics' inputs, exactly one must be 'noperspective'");
    }
}

fn check_tess_factors(signatures: &Signatures, entry: &EntryPoint, domain: Domain, diagnostics: &mut Diagnostics) {
    let (edges, inside) = match domain {
        Domain::Isoline => (2, 0),
        Domain::Triangle => (3, 1),
        Domain::Quad => (4, 2),
    };
    let factors = [
        (SemanticKind::TessFactor, "SV_TessFactor", edges),
        (SemanticKind::InsideTessFactor, "SV_InsideTessFactor", inside),
    ];
    for (kind, name, count) in factors {
        match signatures.located(Side::Patch).find(|(element, _)| element.kind == kind) {
            Some((element, span)) if element.rows() != count => {
                diagnostics.error(span, format!("this domain has {count} of '{name}', not {}", element.rows()));
            }
            None if entry.stage == Stage::Hull && count > 0 => {
                diagnostics.error(entry.span, format!("the patch-constant function must give '{name}'"));
            }
            _ => {}
        }
    }
}
