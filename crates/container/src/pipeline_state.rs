//! The `PSV0` part, from which Direct3D checks a pipeline without reading the bitcode.

use hlslc_interface::{RegisterClass, Stage};

use crate::signature::{Element, SemanticKind, TessellatorDomain, rows_used};
use crate::{ValidatorVersion, pad_to_word, push_text, push_words, word_at};

/// What is particular to each stage. Primitives and topologies are given by their DXIL codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageInfo {
    Vertex,
    Hull { input_points: u32, output_points: u32, domain: TessellatorDomain, output_primitive: u32 },
    Domain { input_points: u32, domain: TessellatorDomain },
    Geometry { input_primitive: u32, output_topology: u32, stream_mask: u32, max_vertices: u32 },
    Pixel,
    Compute,
    Mesh { shared_bytes: u32, payload_bytes: u32, max_vertices: u32, max_primitives: u32, topology: u32 },
    Amplification { payload_bytes: u32 },
}

impl StageInfo {
    pub fn kind(self) -> Stage {
        match self {
            StageInfo::Vertex => Stage::Vertex,
            StageInfo::Hull { .. } => Stage::Hull,
            StageInfo::Domain { .. } => Stage::Domain,
            StageInfo::Geometry { .. } => Stage::Geometry,
            StageInfo::Pixel => Stage::Pixel,
            StageInfo::Compute => Stage::Compute,
            StageInfo::Mesh { .. } => Stage::Mesh,
            StageInfo::Amplification { .. } => Stage::Amplification,
        }
    }

    fn streams(self) -> u8 {
        if self.kind() == Stage::Geometry { 4 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingType {
    Sampler = 1,
    ConstantBuffer,
    TypedView,
    RawView,
    StructuredView,
    TypedUnorderedView,
    RawUnorderedView,
    StructuredUnorderedView,
    StructuredUnorderedViewWithCounter,
}

impl BindingType {
    fn from_code(code: u32) -> Option<BindingType> {
        use BindingType::*;
        let views = [TypedView, RawView, StructuredView];
        let unordered =
            [TypedUnorderedView, RawUnorderedView, StructuredUnorderedView, StructuredUnorderedViewWithCounter];
        [Sampler, ConstantBuffer].into_iter().chain(views).chain(unordered).find(|&known| known as u32 == code)
    }

    pub fn class(self) -> RegisterClass {
        match self {
            BindingType::Sampler => RegisterClass::Sampler,
            BindingType::ConstantBuffer => RegisterClass::ConstantBuffer,
            BindingType::TypedView | BindingType::RawView | BindingType::StructuredView => {
                RegisterClass::ShaderResource
            }
            _ => RegisterClass::UnorderedAccess,
        }
    }

    /// Whether a root descriptor cannot stand for it.
    pub fn needs_table(self) -> bool {
        use BindingType::*;
        matches!(self, TypedView | TypedUnorderedView | StructuredUnorderedViewWithCounter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub binding_type: BindingType,
    pub space: u32,
    pub first: u32,
    pub last: u32,
    /// The DXIL code of the resource's kind.
    pub kind: u32,
    pub has_64_bit_atomics: bool,
}

/// A set of a signature's components, each numbered `4 * row + column`.
pub type Components = u128;

/// What can affect one signature's outputs: the view ID, and each input component.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Influence {
    pub of_view_id: Components,
    /// Indexed by input component. Missing entries are empty.
    pub of_input: Vec<Components>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependencies {
    pub uses_view_id: bool,
    pub on_streams: [Influence; 4],
    /// For hull and mesh shaders, from the inputs to the third signature. For domain shaders, from it to the outputs.
    pub patch: Influence,
}

pub struct PipelineState<'a> {
    pub stage: StageInfo,
    pub entry_name: &'a str,
    pub threads: [u32; 3],
    /// The size of the groupshared variables.
    pub shared_bytes: u32,
    /// The least and greatest number of lanes.
    pub wave_size: Option<(u32, u32)>,
    /// Constant buffers, then samplers, read-only views and unordered views.
    pub bindings: &'a [Binding],
    pub inputs: &'a [Element],
    pub outputs: &'a [Element],
    /// Patch constants, or a mesh shader's per-primitive outputs.
    pub patch: &'a [Element],
    pub dependencies: &'a Dependencies,
}

/// One of the dependency tables, with the number of components on each side.
struct Table<'a> {
    influence: &'a Influence,
    inputs: usize,
    outputs: usize,
    has_view_mask: bool,
}

impl Table<'_> {
    fn mask(&self, components: Components) -> impl Iterator<Item = u32> + use<> {
        (0..self.outputs.div_ceil(32)).map(move |word| (components >> (32 * word)) as u32)
    }

    fn view_mask(&self) -> impl Iterator<Item = u32> {
        self.has_view_mask.then(|| self.mask(self.influence.of_view_id)).into_iter().flatten()
    }

    fn input_masks(&self) -> impl Iterator<Item = u32> {
        (0..self.inputs).flat_map(|input| self.mask(self.influence.of_input.get(input).copied().unwrap_or(0)))
    }
}

fn components_used(elements: &[Element], stream: u8) -> usize {
    let end = |element: &Element| {
        let location = element.location.filter(|_| element.stream == stream)?;
        Some(4 * (usize::from(location.row) + element.rows() - 1) + usize::from(location.column + element.columns))
    };
    elements.iter().filter_map(end).max().unwrap_or(0)
}

impl PipelineState<'_> {
    fn tables(&self, count: impl Fn(&[Element], u8) -> usize) -> Vec<Table<'_>> {
        let Dependencies { uses_view_id, on_streams, patch } = self.dependencies;
        let from_inputs = |influence, outputs| Table {
            influence,
            inputs: count(self.inputs, 0),
            outputs,
            has_view_mask: *uses_view_id,
        };
        let mut tables: Vec<_> = (0..self.stage.streams())
            .map(|stream| from_inputs(&on_streams[usize::from(stream)], count(self.outputs, stream)))
            .collect();
        match self.stage.kind() {
            Stage::Hull | Stage::Mesh => tables.push(from_inputs(patch, count(self.patch, 0))),
            Stage::Domain => {
                let (inputs, outputs) = (count(self.patch, 0), count(self.outputs, 0));
                tables.push(Table { influence: patch, inputs, outputs, has_view_mask: false });
            }
            _ => {}
        }
        tables
    }

    /// The same dependencies as the `dx.viewIdState` metadata holds them.
    pub fn view_id_state(&self) -> Vec<u32> {
        let mut words = vec![components_used(self.inputs, 0) as u32];
        for (index, table) in self.tables(components_used).iter().enumerate() {
            let from_patch = self.stage.kind() == Stage::Domain && index == 1;
            words.push(if from_patch { table.inputs } else { table.outputs } as u32);
            words.extend(table.view_mask().chain(table.input_masks()));
        }
        words
    }

    pub fn part(&self, validator: ValidatorVersion) -> Vec<u8> {
        let mut strings = vec![0];
        let mut indices = Vec::new();
        let mut elements = Vec::new();
        for element in self.inputs.iter().chain(self.outputs).chain(self.patch) {
            write_element(&mut elements, element, &mut strings, &mut indices, validator);
        }
        let mut info = self.runtime_info();
        if validator >= ValidatorVersion(6) {
            push_words(&mut info, &self.threads);
        }
        if validator >= ValidatorVersion(8) {
            push_words(&mut info, &[strings.len() as u32]);
            push_text(&mut strings, self.entry_name);
        }
        if validator >= ValidatorVersion(10) {
            push_words(&mut info, &[self.shared_bytes]);
        }
        pad_to_word(&mut strings);

        let mut bytes = Vec::new();
        push_words(&mut bytes, &[info.len() as u32]);
        bytes.extend(info);
        self.write_bindings(&mut bytes, validator);
        push_words(&mut bytes, &[strings.len() as u32]);
        bytes.extend(strings);
        push_words(&mut bytes, &[indices.len() as u32]);
        push_words(&mut bytes, &indices);
        if !elements.is_empty() {
            push_words(&mut bytes, &[ELEMENT_SIZE]);
            bytes.extend(elements);
        }
        let tables = self.tables(|elements, stream| 4 * rows_used(elements, stream));
        let masks = tables.iter().flat_map(Table::view_mask).chain(tables.iter().flat_map(Table::input_masks));
        bytes.extend(masks.flat_map(u32::to_le_bytes));
        bytes
    }

    fn stage_words(&self) -> [u32; 4] {
        let position = u32::from(self.outputs.iter().any(|output| output.kind == SemanticKind::Position));
        match self.stage {
            StageInfo::Vertex => [position, 0, 0, 0],
            StageInfo::Hull { input_points, output_points, domain, output_primitive } => {
                [input_points, output_points, domain as u32, output_primitive]
            }
            StageInfo::Domain { input_points, domain } => [input_points, position, domain as u32, 0],
            StageInfo::Geometry { input_primitive, output_topology, stream_mask, .. } => {
                [input_primitive, output_topology, stream_mask.max(1), position]
            }
            StageInfo::Pixel => {
                let depth = self.outputs.iter().any(|output| output.kind.is_depth());
                let per_sample =
                    |input: &Element| input.interpolation.is_per_sample() || input.kind == SemanticKind::SampleIndex;
                [u32::from(depth) | u32::from(self.inputs.iter().any(per_sample)) << 8, 0, 0, 0]
            }
            StageInfo::Compute => [0; 4],
            StageInfo::Mesh { shared_bytes, payload_bytes, max_vertices, max_primitives, .. } => {
                [shared_bytes, 0, payload_bytes, max_primitives << 16 | max_vertices]
            }
            StageInfo::Amplification { payload_bytes } => [payload_bytes, 0, 0, 0],
        }
    }

    fn runtime_info(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        push_words(&mut bytes, &self.stage_words());
        let (least_lanes, most_lanes) = self.wave_size.unwrap_or((0, u32::MAX));
        push_words(&mut bytes, &[least_lanes, most_lanes]);
        bytes.extend([self.stage.kind() as u8, self.dependencies.uses_view_id.into()]);
        let patch_rows = rows_used(self.patch, 0) as u8;
        bytes.extend(match self.stage {
            StageInfo::Geometry { max_vertices, .. } => (max_vertices as u16).to_le_bytes(),
            StageInfo::Mesh { topology, .. } => [patch_rows, topology as u8],
            _ => [patch_rows, 0],
        });
        bytes.extend([self.inputs, self.outputs, self.patch].map(|elements| elements.len() as u8));
        bytes.push(rows_used(self.inputs, 0) as u8);
        bytes.extend((0..4).map(|stream| rows_used(self.outputs, stream) as u8));
        bytes
    }

    fn write_bindings(&self, bytes: &mut Vec<u8>, validator: ValidatorVersion) {
        let fields = if validator >= ValidatorVersion(6) { 6 } else { 4 };
        push_words(bytes, &[self.bindings.len() as u32]);
        if !self.bindings.is_empty() {
            push_words(bytes, &[4 * fields as u32]);
        }
        for &Binding { binding_type, space, first, last, kind, has_64_bit_atomics } in self.bindings {
            push_words(bytes, &[binding_type as u32, space, first, last, kind, has_64_bit_atomics.into()][..fields]);
        }
    }
}

/// The resources in a `PSV0` part of any version.
pub fn read_bindings(part: &[u8]) -> Option<Vec<Binding>> {
    let table = part.get(4..)?.get(word_at(part, 0)? as usize..)?;
    let binding = |index: u32| {
        let size = word_at(table, 4)? as usize;
        let record = table.get(8..)?.get(size.checked_mul(index as usize)?..)?.get(..size)?;
        let field = |index: usize| word_at(record, 4 * index);
        Some(Binding {
            binding_type: BindingType::from_code(field(0)?)?,
            space: field(1)?,
            first: field(2)?,
            last: field(3)?,
            kind: field(4).unwrap_or(0),
            has_64_bit_atomics: field(5).is_some_and(|flags| flags & 1 != 0),
        })
    };
    (0..word_at(table, 0)?).map(binding).collect()
}

const ELEMENT_SIZE: u32 = 16;

fn write_element(
    bytes: &mut Vec<u8>,
    element: &Element,
    strings: &mut Vec<u8>,
    indices: &mut Vec<u32>,
    validator: ValidatorVersion,
) {
    const HAS_LOCATION: u8 = 0x40;
    let mut name = 0;
    if element.kind == SemanticKind::Arbitrary {
        name = strings.len();
        push_text(strings, &element.name);
    }
    let first_index = indices.windows(element.rows()).position(|run| run == element.indices).unwrap_or_else(|| {
        indices.extend(&element.indices);
        indices.len() - element.rows()
    });
    push_words(bytes, &[name as u32, first_index as u32]);
    bytes.extend([
        element.rows() as u8,
        element.location.map_or(0, |location| location.row),
        element.location.map_or(0, |location| HAS_LOCATION | location.column << 4) | element.columns,
        element.kind as u8,
        element.component.signature_code(validator),
        element.interpolation as u8,
        element.stream << 4 | element.indexed_columns,
        0,
    ]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::signature::Location;
    use crate::words;

    fn with_state<T>(use_state: impl FnOnce(PipelineState) -> T) -> T {
        let location = Some(Location { row: 0, column: 0 });
        let pair = [Element { name: "A".into(), indices: vec![0], columns: 2, location, ..Element::default() }];
        let mut dependencies = Dependencies { uses_view_id: true, ..Dependencies::default() };
        dependencies.on_streams[0] = Influence { of_view_id: 0b10, of_input: vec![0b11] };
        use_state(PipelineState {
            stage: StageInfo::Vertex,
            entry_name: "main",
            threads: [0; 3],
            shared_bytes: 0,
            wave_size: None,
            bindings: &[],
            inputs: &pair,
            outputs: &pair,
            patch: &[],
            dependencies: &dependencies,
        })
    }

    #[test]
    fn metadata_counts_components_and_the_part_counts_rows() {
        assert_eq!(with_state(|state| state.view_id_state()), [2, 2, 0b10, 0b11, 0]);
        assert!(words(&with_state(|state| state.part(ValidatorVersion(8)))).ends_with(&[0b10, 0b11, 0, 0, 0]));
    }

    #[test]
    fn each_validator_has_its_own_size_of_header() {
        let sizes = [5, 7, 8, 10].map(|minor| words(&with_state(|state| state.part(ValidatorVersion(minor))))[0]);
        assert_eq!(sizes, [36, 48, 52, 56]);
    }
}
