//! The module's metadata: versions, resources, signatures and entry points.

use hlslc_bitcode::{Metadata, Type};
use hlslc_container::flags::{Flag, Flags};
use hlslc_container::pipeline_state::StageInfo;
use hlslc_container::signature::Element;
use hlslc_interface::{PayloadStages, RegisterClass, ResourceKind, Stage};
use smallvec::SmallVec;

use super::{Part, Writer};
use crate::bindings::Bound;

use crate::program::Entry;
use crate::signature::Side;
use crate::stage::MOST_TESS_FACTOR;

/// The tags of an entry point's properties.
#[derive(Clone, Copy)]
enum Property {
    Flags,
    Geometry,
    Domain,
    Hull,
    Threads,
    AutomaticSpace,
    PayloadSize,
    AttributeSize,
    Stage,
    Mesh,
    Amplification,
    WaveSize,
    RootSignature,
    WaveSizeRange = 23,
}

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

    /// A node of `head` and then some words.
    fn words_after(&mut self, head: &[Metadata], words: &[u32]) -> Metadata {
        let operands: SmallVec<[_; 8]> =
            head.iter().copied().chain(words.iter().map(|&word| self.word(word))).collect();
        self.llvm.metadata_node(&operands)
    }

    pub fn words(&mut self, words: &[u32]) -> Metadata {
        self.words_after(&[], words)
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
        let compiler = self.llvm.metadata_string(concat!("hlslc ", env!("CARGO_PKG_VERSION")));
        let profile = self.llvm.metadata_string(self.module.profile.stage.profile_prefix().unwrap_or("lib"));
        let classes = RegisterClass::ALL.map(|class| {
            let records: Vec<_> =
                program.bindings.in_class(class).map(|(at, bound)| self.resource(at, bound)).collect();
            self.list(&records)
        });
        let resources = self.list(&classes);
        // No validator reads the module for reflection, and version 0.0 lets it have the newest annotations.
        let validator = if self.part == Part::Reflection { [0, 0] } else { [1, program.options.validator().0.into()] };
        let (types, counters) = self.annotation_nodes();
        let named = [
            ("llvm.ident", self.llvm.metadata_node(&[compiler])),
            ("dx.version", self.words(&[1, minor])),
            ("dx.valver", self.words(&validator)),
            ("dx.shaderModel", self.words_after(&[profile], &[6, minor])),
            ("dx.resources", resources),
            ("dx.typeAnnotations", types),
            ("dx.counters", counters),
            ("dx.viewIdState", self.view_id_state()),
            ("dx.dxrPayloadAnnotations", self.payload_annotations()),
        ];
        named.into_iter().for_each(|(name, node)| self.name_node(name, node));
        let records = match program.sole_entry() {
            Some(entry) => vec![self.entry_record(entry, resources, flags)],
            None => self.library_records(resources, flags),
        };
        self.llvm.add_named_metadata("dx.entryPoints", &records);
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
        const COMPONENT_TYPE: u32 = 0;
        const STRIDE: u32 = 1;
        const FEEDBACK_KIND: u32 = 2;
        const HAS_64_BIT_ATOMICS: u32 = 3;
        let (properties, pointer) = (&bound.properties, self.resource_pointer(position));
        // A library is linked by these names. Elsewhere they are only for reflection.
        let name = if self.annotations.is_some() || self.program.is_library() { &bound.name[..] } else { "" };
        let mut record = vec![self.word(bound.id), self.llvm.metadata_value(pointer), self.llvm.metadata_string(name)];
        record.extend([bound.space, bound.first, bound.count].map(|word| self.word(word)));
        match properties.class() {
            RegisterClass::ConstantBuffer => record.push(self.word(properties.bytes)),
            RegisterClass::Sampler => {
                record.push(self.word((properties.kind == ResourceKind::ComparisonSampler).into()))
            }
            RegisterClass::ShaderResource => {
                record.extend([properties.kind_code(), properties.sample_count].map(|word| self.word(word)));
            }
            RegisterClass::UnorderedAccess => {
                record.push(self.word(properties.kind_code()));
                let traits = [properties.globally_coherent, properties.has_counter, properties.is_ordered()];
                record.extend(traits.map(|it| self.truth(it)));
            }
        }
        let detail = match properties.kind {
            ResourceKind::Image(..) | ResourceKind::TextureBuffer | ResourceKind::AccelerationStructure => {
                Some((COMPONENT_TYPE, properties.component() as u32))
            }
            ResourceKind::Feedback { kind, .. } => Some((FEEDBACK_KIND, kind as u32)),
            kind => kind.is_structured().then_some((STRIDE, properties.bytes)),
        };
        record.push(
            self.tagged_words(detail.into_iter().chain(bound.has_64_bit_atomics.then_some((HAS_64_BIT_ATOMICS, 1)))),
        );
        self.llvm.metadata_node(&record)
    }

    fn element(&mut self, id: u32, element: &Element) -> Metadata {
        let extras = [(0, element.stream), (2, element.indexed_columns), (3, element.used_columns)];
        let record = [
            self.word(id),
            self.llvm.metadata_string(&element.name),
            self.byte(element.component as u8),
            self.byte(element.kind as u8),
            self.words(&element.indices),
            self.byte(element.interpolation as u8),
            self.word(element.rows() as u32),
            self.byte(element.columns),
            self.word(element.location.map_or(u32::MAX, |location| location.row.into())),
            self.byte(element.location.map_or(u8::MAX, |location| location.column)),
            self.tagged_words(extras.into_iter().filter(|extra| extra.1 != 0).map(|(tag, value)| (tag, value.into()))),
        ];
        self.llvm.metadata_node(&record)
    }

    fn flags_property(&mut self, flags: Flags) -> Option<(u32, Metadata)> {
        (flags.0 != 0).then(|| (Property::Flags as u32, self.llvm.metadata_scalar(Type::I64, flags.0)))
    }

    /// A record for the library itself, then one for each entry point in order of name.
    fn library_records(&mut self, resources: Metadata, flags: Flags) -> Vec<Metadata> {
        let space =
            self.program.options.auto_binding_space.map(|it| (Property::AutomaticSpace as u32, self.words(&[it])));
        let properties = self.flags_property(flags).into_iter().chain(space).collect();
        let own = [Metadata::NULL, self.llvm.metadata_string(""), Metadata::NULL, resources, self.tagged(properties)];
        let mut records = vec![self.llvm.metadata_node(&own)];
        let mut entries: Vec<_> = self.program.entries.iter().collect();
        entries.sort_by_key(|entry| &self.functions[&entry.point.function].1);
        records.extend(entries.into_iter().map(|entry| self.entry_record(entry, Metadata::NULL, Flags::default())));
        records
    }

    fn entry_record(&mut self, entry: &Entry, resources: Metadata, mut flags: Flags) -> Metadata {
        let (point, is_library) = (entry.point, self.program.is_library());
        let sides = [Side::Input, Side::Output, Side::Patch].map(|side| {
            let elements: Vec<_> =
                (0..).zip(entry.signatures.side(side)).map(|(id, it)| self.element(id, it)).collect();
            self.list(&elements)
        });
        flags.add_if(Flag::EarlyDepthStencil, point.stage == Stage::Pixel && point.attributes.early_depth_stencil);
        let mut properties: Tagged = self.flags_property(flags).into_iter().collect();
        properties.extend(is_library.then(|| (Property::Stage as u32, self.word(point.stage as u32))));
        properties.extend(self.stage_properties(entry).into_iter().map(|(tag, value)| (tag as u32, value)));
        if is_library {
            properties.push((Property::AutomaticSpace as u32, self.words(&[0])));
            if let Some(signature) = entry.root_signature.as_ref().filter(|_| self.program.options.validator().0 > 6) {
                let bytes = signature.to_bytes().into_iter().map(u64::from).collect();
                properties.push((Property::RootSignature as u32, self.data_node(Type::I8, bytes)));
            }
        }
        let (function, name) = &self.functions[&point.function];
        let (function, name) = (self.llvm.metadata_value(*function), self.llvm.metadata_string(name));
        let record = [function, name, self.list(&sides), resources, self.tagged(properties)];
        self.llvm.metadata_node(&record)
    }

    fn stage_properties(&mut self, entry: &Entry) -> Vec<(Property, Metadata)> {
        let (point, attributes) = (entry.point, &entry.point.attributes);
        let Some(info) = entry.info else {
            let payload = point.payload.map(|_| (Property::PayloadSize, self.word(entry.footprint.payload)));
            let hit =
                point.hit_attributes.map(|_| (Property::AttributeSize, self.word(entry.footprint.hit_attributes)));
            return payload.into_iter().chain(hit).collect();
        };
        vec![match info {
            StageInfo::Vertex | StageInfo::Pixel => return Vec::new(),
            StageInfo::Compute => {
                let threads = (Property::Threads, self.words(&entry.threads()));
                return [threads].into_iter().chain(self.wave_size_property(entry)).collect();
            }
            StageInfo::Geometry { input_primitive, output_topology, stream_mask, max_vertices } => {
                let instances = attributes.instances.unwrap_or(1);
                (
                    Property::Geometry,
                    self.words(&[input_primitive, max_vertices, stream_mask, output_topology, instances]),
                )
            }
            StageInfo::Domain { input_points, domain } => {
                (Property::Domain, self.words(&[domain as u32, input_points]))
            }
            StageInfo::Hull { input_points, output_points, domain, output_primitive } => {
                let function = point.patch_constant_function.map(|id| self.llvm.metadata_value(self.functions[&id].0));
                let partitioning = attributes.partitioning.map_or(0, |partitioning| partitioning as u32);
                let mut state = Vec::from_iter(function);
                state.extend(
                    [input_points, output_points, domain as u32, partitioning, output_primitive]
                        .map(|it| self.word(it)),
                );
                let factor = attributes.max_tess_factor.unwrap_or(MOST_TESS_FACTOR);
                state.push(self.llvm.metadata_scalar(Type::F32, factor.to_bits().into()));
                (Property::Hull, self.llvm.metadata_node(&state))
            }
            StageInfo::Mesh { payload_bytes, max_vertices, max_primitives, topology, .. } => {
                let threads = self.words(&entry.threads());
                (Property::Mesh, self.words_after(&[threads], &[max_vertices, max_primitives, topology, payload_bytes]))
            }
            StageInfo::Amplification { payload_bytes } => {
                let threads = self.words(&entry.threads());
                (Property::Amplification, self.words_after(&[threads], &[payload_bytes]))
            }
        }]
    }

    fn wave_size_property(&mut self, entry: &Entry) -> Option<(Property, Metadata)> {
        let (least, most) = entry.wave_size()?;
        let preferred = entry.point.attributes.wave_size?.preferred.unwrap_or(0);
        Some(match self.program.model() {
            ..8 => (Property::WaveSize, self.words(&[least])),
            _ if least == most => (Property::WaveSizeRange, self.words(&[least, 0, 0])),
            _ => (Property::WaveSizeRange, self.words(&[least, most, preferred])),
        })
    }
}
