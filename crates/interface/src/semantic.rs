//! Semantics, and the other annotations of a stage's inputs and outputs.

use hlslc_source::Span;

use crate::SpirvAttributes;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Semantic {
    /// As written, with any trailing number.
    pub text: String,
    pub span: Span,
}

impl Semantic {
    /// The text without its trailing number.
    pub fn name(&self) -> &str {
        self.text.trim_end_matches(|c: char| c.is_ascii_digit())
    }

    /// The trailing number, or zero.
    pub fn index(&self) -> u32 {
        let digits = self.text[self.name().len()..].bytes();
        digits.fold(0, |index: u32, digit| index.saturating_mul(10).saturating_add(u32::from(digit - b'0')))
    }

    pub fn system_value(&self) -> Option<SystemValue> {
        let name = self.name();
        SYSTEM_VALUES.iter().find(|row| row.1.eq_ignore_ascii_case(name)).map(|row| row.0)
    }
}

/// The discriminants are DXIL's semantic kinds, where zero is a user's semantic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SystemValue {
    VertexId = 1,
    InstanceId,
    Position,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    ClipDistance,
    CullDistance,
    OutputControlPointId,
    DomainLocation,
    PrimitiveId,
    GsInstanceId,
    SampleIndex,
    IsFrontFace,
    Coverage,
    InnerCoverage,
    Target,
    Depth,
    DepthLessEqual,
    DepthGreaterEqual,
    StencilRef,
    DispatchThreadId,
    GroupId,
    GroupIndex,
    GroupThreadId,
    TessFactor,
    InsideTessFactor,
    ViewId,
    Barycentrics,
    ShadingRate,
    CullPrimitive,
    StartVertexLocation,
    StartInstanceLocation,
}

const SYSTEM_VALUES: [(SystemValue, &str); 32] = [
    (SystemValue::VertexId, "SV_VertexID"),
    (SystemValue::InstanceId, "SV_InstanceID"),
    (SystemValue::Position, "SV_Position"),
    (SystemValue::RenderTargetArrayIndex, "SV_RenderTargetArrayIndex"),
    (SystemValue::ViewportArrayIndex, "SV_ViewportArrayIndex"),
    (SystemValue::ClipDistance, "SV_ClipDistance"),
    (SystemValue::CullDistance, "SV_CullDistance"),
    (SystemValue::OutputControlPointId, "SV_OutputControlPointID"),
    (SystemValue::DomainLocation, "SV_DomainLocation"),
    (SystemValue::PrimitiveId, "SV_PrimitiveID"),
    (SystemValue::GsInstanceId, "SV_GSInstanceID"),
    (SystemValue::SampleIndex, "SV_SampleIndex"),
    (SystemValue::IsFrontFace, "SV_IsFrontFace"),
    (SystemValue::Coverage, "SV_Coverage"),
    (SystemValue::InnerCoverage, "SV_InnerCoverage"),
    (SystemValue::Target, "SV_Target"),
    (SystemValue::Depth, "SV_Depth"),
    (SystemValue::DepthLessEqual, "SV_DepthLessEqual"),
    (SystemValue::DepthGreaterEqual, "SV_DepthGreaterEqual"),
    (SystemValue::StencilRef, "SV_StencilRef"),
    (SystemValue::DispatchThreadId, "SV_DispatchThreadID"),
    (SystemValue::GroupId, "SV_GroupID"),
    (SystemValue::GroupIndex, "SV_GroupIndex"),
    (SystemValue::GroupThreadId, "SV_GroupThreadID"),
    (SystemValue::TessFactor, "SV_TessFactor"),
    (SystemValue::InsideTessFactor, "SV_InsideTessFactor"),
    (SystemValue::ViewId, "SV_ViewID"),
    (SystemValue::Barycentrics, "SV_Barycentrics"),
    (SystemValue::ShadingRate, "SV_ShadingRate"),
    (SystemValue::CullPrimitive, "SV_CullPrimitive"),
    (SystemValue::StartVertexLocation, "SV_StartVertexLocation"),
    (SystemValue::StartInstanceLocation, "SV_StartInstanceLocation"),
];

impl SystemValue {
    pub fn all() -> impl Iterator<Item = SystemValue> {
        SYSTEM_VALUES.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        SYSTEM_VALUES[self as usize - 1].1
    }
}

/// The interpolation modifiers that were written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interpolation {
    pub linear: bool,
    /// `nointerpolation`.
    pub flat: bool,
    pub no_perspective: bool,
    pub centroid: bool,
    pub sample: bool,
}

impl Interpolation {
    pub fn is_given(self) -> bool {
        self != Interpolation::default()
    }
}

/// The `vk::` attributes of a parameter, a result or a struct member.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct VulkanVarying {
    pub location: Option<u32>,
    pub index: Option<u32>,
    /// The name in `[[vk::builtin("...")]]`.
    pub builtin: Option<String>,
    pub builtin_span: Span,
    pub spirv: SpirvAttributes,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_semantic_splits_into_name_and_index_in_any_case() {
        let semantic = Semantic { text: "sv_TARGET12".into(), span: Span::NONE };
        assert_eq!((semantic.name(), semantic.index()), ("sv_TARGET", 12));
        assert_eq!(semantic.system_value().map(SystemValue::name), Some("SV_Target"));
    }
}
