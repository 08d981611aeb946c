//! The module's metadata: versions, resources, signatures and entry points.

use hlslc_bitcode::{Metadata, Type};
use hlslc_container::flags::{Flag, Flags};
use hlslc_container::metadata::{self as layout, element_detail, named, property, view_detail};
use hlslc_container::pipeline_state::StageInfo;
use hlslc_container::signature::Element;
use hlslc_interface::{Coherence, PayloadStages, RegisterClass, ResourceKind, Stage};
use smallvec::SmallVec;

use super::{Part, Writer};
use crate::bindings::Bound;

use crate::program::Entry;
use crate::signature::Side;
use crate::stage::MOST_TESS_FACTOR;

pub const COMPILER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// The minor version of the operations that are written.
const NEWEST_DXIL: u32 = 9;

pub type Tagged = SmallVec<[(u32, Metadata); 8]>;

impl Writer<'_> {
    pub fn word(&mut self, value: u32) -> Metadata {
        self.llvm.metadata_scalar(Type::I32, value.into())
    }

    fn byte(&mut self, value: u8) -> Metadata {
        self.llvm.metadata_scalar(Type::I8, value.into())
    }

    pub fn truth(&mut self, value: bool) -> Metadata {
        self.llvm.metadata_scalar(Type::I1, value.into())
    }

    pub fn words(&mut self, words: &[u32]) -> Metadata {
        let operands: SmallVec<[_; 8]> = words.iter().map(|&word| self.word(word)).collect();
        self.llvm.metadata_node(&operands)
    }

    /// A node of these operands, or null if none is more than null.
    pub fn list(&mut self, operands: &[Metadata]) -> Metadata {
        if operands.iter().all(|&it| it == Metadata::NULL) { Metadata::NULL } else { self.llvm.metadata_node(operands) }
    }

    pub fn tagged(&mut self, pairs: Tagged) -> Metadata {
        let operands: SmallVec<[_; 16]> = pairs.into_iter().flat_map(|(tag, value)| [self.word(tag), value]).collect();
        self.list(&operands)
    }

    fn tagged_words(&mut self, pairs: impl IntoIterator<Item = (u32, u32)>) -> Metadata {
        let pairs = pairs.into_iter().map(|(tag, word)| (tag, self.word(word))).collect();
        self.tagged(pairs)
    }

    fn data_node(&mut self, element: Type, elements: Vec<u64>) -> Metadata {
        let ty = self.llvm.array_type(element, elements.len() as u32);
        let data = self.llvm.data(ty, elements);
        let operand = self.llvm.metadata_value(data);
        self.llvm.metadata_node(&[operand])
    }

    fn name_node(&mut self, name: &'static str, node: Metadata) {
        if node != Metadata::NULL {
            self.llvm.add_named_metadata(name, &[node]);
        }
    }

    pub fn write_metadata(&mut self, flags: Flags) {
        let (program, minor) = (self.program, u32::from(self.program.model()));
        let compiler = self.llvm.metadata_string(COMPILER);
        let profile = self.llvm.metadata_string(self.module.profile.stage.profile_prefix().unwrap_or("lib"));
        let classes = RegisterClass::ALL.map(|class| {
            let records: Vec<_> =
                program.bindings.in_class(class).map(|(at, bound)| self.resource(at, bound)).collect();
            self.list(&records)
        });
        let resources = self.list(&classes);
        // No validator reads the module for reflection, and version 0.0 lets it have the newest annotations.
        let is_offline = self.module.profile.model == hlslc_interface::ShaderModel::OFFLINE;
        let validator = if self.part == Part::Reflection || is_offline {
            [0, 0]
        } else {
            [1, program.options.validator().0.into()]
        };
        let (types, counters) = self.annotation_nodes();
        let model = layout::ShaderModel { profile, major: self.word(6), minor: self.word(minor) };
        let nodes = [
            (named::COMPILER, self.llvm.metadata_node(&[compiler])),
            (named::VERSION, self.words(&[1, minor.min(NEWEST_DXIL)])),
            (named::VALIDATOR, self.words(&validator)),
            (named::SHADER_MODEL, self.llvm.metadata_node(&model.operands())),
            (named::RESOURCES, resources),
            (named::TYPE_ANNOTATIONS, types),
            (named::TYPE_ANNOTATIONS, self.function_annotations()),
            (named::COUNTERS, counters),
            (named::VIEW_ID_STATE, self.view_id_state()),
            (named::PAYLOAD_ANNOTATIONS, self.payload_annotations()),
        ];
        nodes.into_iter().for_each(|(name, node)| self.name_node(name, node));
        let records = match program.sole_entry() {
            Some(entry) => vec![self.entry_record(entry, resources, flags)],
            None => self.library_records(resources, flags),
        };
        self.llvm.add_named_metadata(named::ENTRY_POINTS, &records);
    }

    fn view_id_state(&mut self) -> Metadata {
        let state = self.program.sole_entry().and_then(|entry| entry.pipeline_state(&[])).map(|it| it.view_id_state());
        match state.filter(|words| words.iter().any(|&word| word != 0)) {
            Some(words) => self.data_node(Type::I32, words.into_iter().map(u64::from).collect()),
            None => Metadata::NULL,
        }
    }

    fn payload_annotations(&mut self) -> Metadata {
        let model = self.program.model();
        let are_enabled = model >= 6 && self.program.options.payload_qualifiers.unwrap_or(model >= 7);
        if !are_enabled || !self.program.is_library() || self.payload_types.is_empty() {
            return Metadata::NULL;
        }
        let mask = |it: PayloadStages| {
            u32::from(it.caller)
                | u32::from(it.closest_hit) << 4
                | u32::from(it.miss) << 8
                | u32::from(it.any_hit) << 12
        };
        let mut operands = vec![self.word(0)];
        for (ty, written) in std::mem::take(&mut self.payload_types) {
            let members = self.module.pool.types.as_struct(ty).into_iter().flat_map(|definition| &definition.members);
            let masks = members.map(|member| member.payload_access.map_or(0, |it| mask(it.read) | mask(it.write) << 1));
            let fields: Vec<_> = masks.map(|mask| self.words(&[0, mask])).collect();
            let example = self.llvm.undefined(written);
            operands.extend([self.llvm.metadata_value(example), self.llvm.metadata_node(&fields)]);
        }
        self.llvm.metadata_node(&operands)
    }

    fn resource(&mut self, position: usize, bound: &Bound) -> Metadata {
        use view_detail::*;
        let (properties, pointer) = (&bound.properties, self.resource_pointer(position));
        // A library is linked by these names. Elsewhere they are only for reflection.
        let name = if self.annotations.is_some() || self.program.is_library() { &bound.name[..] } else { "" };
        let detail = match properties.kind {
            ResourceKind::Image(..) | ResourceKind::TextureBuffer | ResourceKind::AccelerationStructure => {
                Some((COMPONENT_TYPE, properties.component() as u32))
            }
            ResourceKind::Feedback { kind, .. } => Some((FEEDBACK_KIND, kind as u32)),
            kind => kind.is_structured().then_some((STRIDE, properties.bytes)),
        };
        let words = detail.into_iter().chain(bound.has_64_bit_atomics.then_some((HAS_64_BIT_ATOMICS, 1)));
        let mut details: Tagged = words.map(|(tag, word)| (tag, self.word(word))).collect();
        details.extend((properties.coherence == Coherence::Reorder).then(|| (REORDER_COHERENT, self.truth(true))));
        let details = self.tagged(details);
        let start = layout::Resource {
            id: self.word(bound.id),
            pointer: self.llvm.metadata_value(pointer),
            name: self.llvm.metadata_string(name),
            space: self.word(bound.space),
            first: self.word(bound.first),
            count: self.word(bound.count),
        };
        let rest = match properties.class() {
            RegisterClass::ConstantBuffer => {
                layout::ConstantBuffer { bytes: self.word(properties.bytes), details }.operands()
            }
            RegisterClass::Sampler => {
                let compares = self.word((properties.kind == ResourceKind::ComparisonSampler).into());
                layout::Sampler { compares, details }.operands()
            }
            RegisterClass::ShaderResource => {
                let (kind, sample_count) = (self.word(properties.kind_code()), self.word(properties.sample_count));
                layout::View { kind, sample_count, details }.operands()
            }
            RegisterClass::UnorderedAccess => layout::UnorderedView {
                kind: self.word(properties.kind_code()),
                globally_coherent: self.truth(properties.coherence == Coherence::Global),
                has_counter: self.truth(properties.has_counter),
                is_ordered: self.truth(properties.is_ordered()),
                details,
            }
            .operands(),
        };
        let mut operands = start.operands();
        operands.extend_from_slice(&rest);
        self.llvm.metadata_node(&operands)
    }

    fn element(&mut self, id: u32, element: &Element) -> Metadata {
        let has_used_columns = self.part == Part::Reflection || self.program.options.validator().0 >= 5;
        let details = [
            (element_detail::STREAM, element.stream),
            (element_detail::INDEXED_COLUMNS, element.indexed_columns),
            (element_detail::USED_COLUMNS, if has_used_columns { element.used_columns } else { 0 }),
        ];
        let details = details.into_iter().filter(|detail| detail.1 != 0).map(|(tag, value)| (tag, value.into()));
        let record = layout::Element {
            id: self.word(id),
            name: self.llvm.metadata_string(&element.name),
            component_type: self.byte(element.component as u8),
            kind: self.byte(element.kind as u8),
            indices: self.words(&element.indices),
            interpolation: self.byte(element.interpolation as u8),
            rows: self.word(element.rows() as u32),
            columns: self.byte(element.columns),
            row: self.word(element.location.map_or(u32::MAX, |location| location.row.into())),
            column: self.byte(element.location.map_or(u8::MAX, |location| location.column)),
            details: self.tagged_words(details),
        };
        self.llvm.metadata_node(&record.operands())
    }

    fn flags_property(&mut self, flags: Flags) -> Option<(u32, Metadata)> {
        (flags.0 != 0).then(|| (property::FLAGS, self.llvm.metadata_scalar(Type::I64, flags.0)))
    }

    /// A record for the library itself, then one for each entry point in order of name.
    fn library_records(&mut self, resources: Metadata, flags: Flags) -> Vec<Metadata> {
        let space = self.program.options.auto_binding_space.map(|it| (property::AUTOMATIC_SPACE, self.words(&[it])));
        let properties = self.flags_property(flags).into_iter().chain(space).collect();
        let own = layout::Entry {
            function: Metadata::NULL,
            name: self.llvm.metadata_string(""),
            signatures: Metadata::NULL,
            resources,
            properties: self.tagged(properties),
        };
        let mut records = vec![self.llvm.metadata_node(&own.operands())];
        let mut entries: Vec<_> = self.program.entries.iter().collect();
        entries.sort_by_key(|entry| &self.functions[&entry.point.function].1);
        records.extend(entries.into_iter().map(|entry| self.entry_record(entry, Metadata::NULL, Flags::default())));
        records
    }

    fn entry_record(&mut self, entry: &Entry, resources: Metadata, mut flags: Flags) -> Metadata {
        let (point, is_library) = (entry.point, self.program.is_library());
        let [inputs, outputs, patch] = [Side::Input, Side::Output, Side::Patch].map(|side| {
            let elements: Vec<_> =
                (0..).zip(entry.signatures.side(side)).map(|(id, it)| self.element(id, it)).collect();
            self.list(&elements)
        });
        flags.add_if(Flag::EarlyDepthStencil, point.stage == Stage::Pixel && point.attributes.early_depth_stencil);
        let mut properties: Tagged = self.flags_property(flags).into_iter().collect();
        properties.extend(is_library.then(|| (property::STAGE, self.word(point.stage as u32))));
        properties.extend(self.stage_properties(entry));
        if is_library {
            properties.push((property::AUTOMATIC_SPACE, self.words(&[0])));
            if let Some(signature) = entry.root_signature.as_ref().filter(|_| self.program.options.validator().0 > 6) {
                let bytes = signature.to_bytes().into_iter().map(u64::from).collect();
                properties.push((property::ROOT_SIGNATURE, self.data_node(Type::I8, bytes)));
            }
        }
        let (function, name) = &self.functions[&point.function];
        let (function, name) = (self.llvm.metadata_value(*function), self.llvm.metadata_string(name));
        let signatures = self.list(&layout::Signatures { inputs, outputs, patch }.operands());
        let record = layout::Entry { function, name, signatures, resources, properties: self.tagged(properties) };
        self.llvm.metadata_node(&record.operands())
    }

    fn stage_properties(&mut self, entry: &Entry) -> Vec<(u32, Metadata)> {
        let (point, attributes) = (entry.point, &entry.point.attributes);
        if let Some(node) = &entry.node {
            return self.node_properties(entry, node);
        }
        let Some(info) = entry.info else {
            let payload = point.payload.map(|_| (property::PAYLOAD_SIZE, self.word(entry.footprint.payload)));
            let hit =
                point.hit_attributes.map(|_| (property::ATTRIBUTE_SIZE, self.word(entry.footprint.hit_attributes)));
            return payload.into_iter().chain(hit).collect();
        };
        vec![match info {
            StageInfo::Vertex | StageInfo::Pixel => return Vec::new(),
            StageInfo::Compute => {
                let threads = (property::THREADS, self.words(&entry.threads()));
                return [threads].into_iter().chain(self.wave_size_property(entry)).collect();
            }
            StageInfo::Geometry { input_primitive, output_topology, stream_mask, max_vertices } => {
                let instances = attributes.instances.unwrap_or(1);
                let record =
                    layout::Geometry { input_primitive, max_vertices, stream_mask, output_topology, instances };
                (property::GEOMETRY, self.words(&record.operands()))
            }
            StageInfo::Domain { input_points, domain } => {
                (property::DOMAIN, self.words(&layout::Domain { domain: domain as u32, input_points }.operands()))
            }
            StageInfo::Hull { input_points, output_points, domain, output_primitive } => {
                let function = point.patch_constant_function.map(|id| self.llvm.metadata_value(self.functions[&id].0));
                let partitioning = attributes.partitioning.map_or(0, |partitioning| partitioning as u32);
                let factor = attributes.max_tess_factor.map_or(MOST_TESS_FACTOR, |factor| factor.0);
                let record = layout::Hull {
                    patch_function: function.unwrap_or(Metadata::NULL),
                    input_points: self.word(input_points),
                    output_points: self.word(output_points),
                    domain: self.word(domain as u32),
                    partitioning: self.word(partitioning),
                    output_primitive: self.word(output_primitive),
                    max_tess_factor: self.llvm.metadata_scalar(Type::F32, factor.to_bits().into()),
                };
                (property::HULL, self.llvm.metadata_node(&record.operands()))
            }
            StageInfo::Mesh { payload_bytes, max_vertices, max_primitives, topology, .. } => {
                let record = layout::Mesh {
                    threads: self.words(&entry.threads()),
                    max_vertices: self.word(max_vertices),
                    max_primitives: self.word(max_primitives),
                    topology: self.word(topology),
                    payload_bytes: self.word(payload_bytes),
                };
                (property::MESH, self.llvm.metadata_node(&record.operands()))
            }
            StageInfo::Amplification { payload_bytes } => {
                let record = layout::Amplification {
                    threads: self.words(&entry.threads()),
                    payload_bytes: self.word(payload_bytes),
                };
                (property::AMPLIFICATION, self.llvm.metadata_node(&record.operands()))
            }
        }]
    }

    pub fn wave_size_property(&mut self, entry: &Entry) -> Option<(u32, Metadata)> {
        let (least, most) = entry.wave_size()?;
        let preferred = entry.point.attributes.wave_size?.preferred.unwrap_or(0);
        Some(match self.program.model() {
            ..8 => (property::WAVE_SIZE, self.words(&[least])),
            _ if least == most => (property::WAVE_SIZE_RANGE, self.words(&[least, 0, 0])),
            _ => (property::WAVE_SIZE_RANGE, self.words(&[least, most, preferred])),
        })
    }
}
