//! Signature elements, and the `ISG1`, `OSG1` and `PSG1` parts that list them.

use crate::order::sort_like_validator;
use crate::{ValidatorVersion, pad_to_word, push_text, push_words};
use hlslc_interface::{Normalization, Scalar};

/// DXIL's semantic kinds, in the order of their codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SemanticKind {
    #[default]
    Arbitrary,
    VertexId,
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

impl SemanticKind {
    /// `None` for the kinds that are never in a signature.
    pub fn from_code(code: u32) -> Option<SemanticKind> {
        use SemanticKind::*;
        let listed = [
            Arbitrary,
            VertexId,
            InstanceId,
            Position,
            RenderTargetArrayIndex,
            ViewportArrayIndex,
            ClipDistance,
            CullDistance,
            PrimitiveId,
            SampleIndex,
            IsFrontFace,
            Coverage,
            Target,
            Depth,
            DepthLessEqual,
            DepthGreaterEqual,
            StencilRef,
            TessFactor,
            InsideTessFactor,
            Barycentrics,
            ShadingRate,
            CullPrimitive,
        ];
        listed.into_iter().find(|&kind| kind as u32 == code)
    }

    pub fn is_depth(self) -> bool {
        matches!(self, SemanticKind::Depth | SemanticKind::DepthLessEqual | SemanticKind::DepthGreaterEqual)
    }
}

/// DXIL's component types, with their codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ComponentType {
    Bool = 1,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    #[default]
    F32,
    F64,
    SnormF16,
    UnormF16,
    SnormF32,
    UnormF32,
    SnormF64,
    UnormF64,
}

impl ComponentType {
    pub fn scalar(self, has_native_16_bits: bool) -> (Scalar, Normalization) {
        use ComponentType::*;
        let narrow = |native, reduced| if has_native_16_bits { native } else { reduced };
        let scalar = match self {
            Bool => Scalar::Bool,
            I16 => narrow(Scalar::I16, Scalar::MinI16),
            U16 => narrow(Scalar::U16, Scalar::MinU16),
            F16 | SnormF16 | UnormF16 => narrow(Scalar::F16, Scalar::MinF16),
            I32 => Scalar::I32,
            U32 => Scalar::U32,
            F32 | SnormF32 | UnormF32 => Scalar::F32,
            I64 => Scalar::I64,
            U64 => Scalar::U64,
            F64 | SnormF64 | UnormF64 => Scalar::F64,
        };
        let normalization = match self {
            SnormF16 | SnormF32 | SnormF64 => Normalization::Signed,
            UnormF16 | UnormF32 | UnormF64 => Normalization::Unsigned,
            _ => Normalization::None,
        };
        (scalar, normalization)
    }

    pub fn from_code(code: u32) -> Option<ComponentType> {
        use ComponentType::*;
        const PACKED_BYTES: std::ops::RangeInclusive<u32> = 17..=18;
        let all = [
            Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, SnormF16, UnormF16, SnormF32, UnormF32, SnormF64,
            UnormF64,
        ];
        all.into_iter().find(|&component| component as u32 == code).or(PACKED_BYTES.contains(&code).then_some(U32))
    }

    pub(crate) fn signature_code(self, validator: ValidatorVersion) -> u8 {
        if self == ComponentType::Bool && validator < ValidatorVersion(5) {
            return 0;
        }
        match self {
            ComponentType::Bool | ComponentType::U32 => 1,
            ComponentType::I32 => 2,
            ComponentType::F32 => 3,
            ComponentType::U16 => 4,
            ComponentType::I16 => 5,
            ComponentType::F16 => 6,
            ComponentType::U64 => 7,
            ComponentType::I64 => 8,
            ComponentType::F64 => 9,
            _ => 0,
        }
    }

    pub fn minimum_precision_code(self) -> u32 {
        match self {
            ComponentType::F16 => 1,
            ComponentType::I16 => 4,
            ComponentType::U16 => 5,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interpolation {
    #[default]
    Undefined,
    Constant,
    Linear,
    LinearCentroid,
    NoPerspective,
    NoPerspectiveCentroid,
    LinearSample,
    NoPerspectiveSample,
}

impl Interpolation {
    pub fn from_code(code: u32) -> Option<Interpolation> {
        use Interpolation::*;
        let all = [
            Undefined,
            Constant,
            Linear,
            LinearCentroid,
            NoPerspective,
            NoPerspectiveCentroid,
            LinearSample,
            NoPerspectiveSample,
        ];
        all.get(code as usize).copied()
    }

    pub fn is_per_sample(self) -> bool {
        matches!(self, Interpolation::LinearSample | Interpolation::NoPerspectiveSample)
    }
}

/// How an element takes part in packing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Arbitrary,
    SystemValue,
    /// A system value that the pipeline makes when no earlier stage supplies it.
    Generated,
    TessFactor,
    ClipOrCull,
    Target,
    /// In the signature, but given no register.
    Unpacked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TessellatorDomain {
    Isoline = 1,
    Triangle,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub row: u8,
    pub column: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub name: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub columns: u8,
    pub kind: SemanticKind,
    pub component: ComponentType,
    pub interpolation: Interpolation,
    pub role: Role,
    /// Whether the components really are 16 bits wide, rather than of minimum precision.
    pub narrow: bool,
    pub stream: u8,
    pub location: Option<Location>,
    /// The columns that the code reads or writes, counted from the element's first.
    pub used_columns: u8,
    /// The columns that the code reaches through a row that is not a constant.
    pub indexed_columns: u8,
}

impl Element {
    pub fn rows(&self) -> usize {
        self.indices.len()
    }

    /// The `D3D_NAME` of one row.
    pub fn system_value_code(&self, row: usize, domain: Option<TessellatorDomain>) -> u32 {
        use SemanticKind::*;
        match (self.kind, domain) {
            (Position, _) => 1,
            (ClipDistance, _) => 2,
            (CullDistance, _) => 3,
            (RenderTargetArrayIndex, _) => 4,
            (ViewportArrayIndex, _) => 5,
            (VertexId, _) => 6,
            (PrimitiveId, _) => 7,
            (InstanceId, _) => 8,
            (IsFrontFace, _) => 9,
            (SampleIndex, _) => 10,
            (TessFactor, Some(TessellatorDomain::Quad)) => 11,
            (InsideTessFactor, Some(TessellatorDomain::Quad)) => 12,
            (TessFactor, Some(TessellatorDomain::Triangle)) => 13,
            (InsideTessFactor, Some(TessellatorDomain::Triangle)) => 14,
            // An isoline's first factor is its density and the second is its detail.
            (TessFactor, Some(TessellatorDomain::Isoline)) => 15 + u32::from(row == 0),
            (Barycentrics, _) => 23,
            (ShadingRate, _) => 24,
            (CullPrimitive, _) => 25,
            (Target, _) => 64,
            (Depth, _) => 65,
            (Coverage, _) => 66,
            (DepthGreaterEqual, _) => 67,
            (DepthLessEqual, _) => 68,
            (StencilRef, _) => 69,
            (InnerCoverage, _) => 70,
            _ => 0,
        }
    }
}

/// How many rows the elements of one stream reach.
pub fn rows_used(elements: &[Element], stream: u8) -> usize {
    let in_stream = elements.iter().filter(|element| element.stream == stream);
    in_stream.filter_map(|element| Some(usize::from(element.location?.row) + element.rows())).max().unwrap_or(0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

/// A signature part: a record for each row of each element in register order, then the names.
pub fn signature_part(
    elements: &[Element],
    direction: Direction,
    domain: Option<TessellatorDomain>,
    validator: ValidatorVersion,
) -> Vec<u8> {
    const HEADER_SIZE: usize = 8;
    const RECORD_SIZE: usize = 32;
    let compact = validator >= ValidatorVersion(7);
    let count: usize = elements.iter().map(Element::rows).sum();
    let mut names = Vec::new();
    let mut offsets: Vec<u32> = Vec::with_capacity(elements.len());
    let mut records = Vec::with_capacity(count);
    for (position, element) in elements.iter().enumerate() {
        let shares_name = |other: &Element| {
            other.name == element.name
                && (compact || (element.kind != SemanticKind::Arbitrary && other.kind == element.kind))
        };
        let name = elements[..position].iter().position(shares_name).map(|earlier| offsets[earlier]);
        let name = name.unwrap_or_else(|| {
            let offset = HEADER_SIZE + RECORD_SIZE * count + names.len();
            push_text(&mut names, &element.name);
            offset as u32
        });
        offsets.push(name);
        records.extend((0..element.rows()).map(|row| row_record(element, row, name, direction, domain, validator)));
    }
    sort_like_validator(&mut records, |&[stream, name, _, _, _, register, ..]| (stream, register, name));

    let mut bytes = Vec::new();
    push_words(&mut bytes, &[count as u32, HEADER_SIZE as u32]);
    push_words(&mut bytes, records.as_flattened());
    bytes.extend(names);
    if compact {
        pad_to_word(&mut bytes);
    }
    bytes
}

fn row_record(
    element: &Element,
    row: usize,
    name: u32,
    direction: Direction,
    domain: Option<TessellatorDomain>,
    validator: ValidatorVersion,
) -> [u32; 8] {
    let column = element.location.map_or(0, |location| location.column);
    let mask = ((1 << element.columns) - 1) << column;
    let used = u32::from(element.used_columns) << column;
    // Inputs say what is always read, and outputs what is never written.
    let usage = match (direction, validator >= ValidatorVersion(5)) {
        (Direction::Input, true) => used,
        (Direction::Output, true) => !used & 0xf,
        (Direction::Input, false) => 0,
        (Direction::Output, false) => !mask & 0xff,
    };
    [
        element.stream.into(),
        name,
        element.indices[row],
        element.system_value_code(row, domain),
        element.component.signature_code(validator).into(),
        element.location.map_or(u32::MAX, |location| u32::from(location.row) + row as u32),
        usage << 8 | mask,
        if element.narrow { 0 } else { element.component.minimum_precision_code() },
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words;

    fn coordinate(index: u32, row: u8, column: u8) -> Element {
        let location = Some(Location { row, column });
        Element { name: "UV".into(), indices: vec![index], columns: 2, location, used_columns: 1, ..Element::default() }
    }

    #[test]
    fn records_are_in_register_order_and_share_names() {
        let elements = [coordinate(0, 1, 2), coordinate(1, 0, 0)];
        let part = signature_part(&elements, Direction::Output, None, ValidatorVersion(8));
        assert_eq!(words(&part)[..18], [2, 8, 0, 72, 1, 0, 3, 0, 0x0e03, 0, 0, 72, 0, 0, 3, 1, 0x0b0c, 0]);
        assert_eq!(&part[72..], b"UV\0\0");
    }

    #[test]
    fn validator_1_6_repeats_names_and_does_not_pad() {
        let elements = [coordinate(0, 0, 0), coordinate(1, 0, 2)];
        assert_eq!(&signature_part(&elements, Direction::Input, None, ValidatorVersion(6))[72..], b"UV\0UV\0");
    }
}
