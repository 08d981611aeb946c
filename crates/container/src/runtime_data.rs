//! The `RDAT` part, which describes a library's resources, functions and subobjects.
//!
//! The validator rebuilds the part and compares bytes, so strings and lists are pooled in the order that it uses.

use std::ffi::CStr;

use hlslc_interface::{Coherence, Stage};
use rustc_hash::FxHashMap;

use crate::container::version_word;
use crate::node::{Node, Port};
use crate::{ValidatorVersion, pad_to_word, push_text, push_words, word_at};

/// Classes and kinds are given by their DXIL codes.
#[derive(Clone, Debug, Default)]
pub struct Resource {
    pub name: String,
    pub class: u32,
    pub kind: u32,
    pub id: u32,
    pub space: u32,
    pub first: u32,
    pub last: u32,
    pub coherence: Coherence,
    pub has_counter: bool,
    pub rasterizer_ordered: bool,
    pub has_64_bit_atomics: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub plain_name: String,
    /// Positions in the resource list, rising.
    pub resources: Vec<u32>,
    /// Positions in the list of imports, rising.
    pub imports: Vec<u32>,
    pub kind: Stage,
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    /// The same bits as the `SFI0` part has.
    pub features: u64,
    /// A bit for each shader kind that may run the function.
    pub stages: u32,
    /// The minor number of the lowest shader model that may.
    pub model: u8,
    pub wave_size: Option<(u32, u32)>,
    pub node: Option<Node>,
}

#[derive(Clone, Debug)]
pub enum Subobject {
    StateObjectConfig { flags: u32 },
    GlobalRootSignature(Vec<u8>),
    LocalRootSignature(Vec<u8>),
    Association { subobject: String, exports: Vec<String> },
    ShaderConfig { payload_bytes: u32, attribute_bytes: u32 },
    PipelineConfig { recursion_depth: u32 },
    HitGroup { procedural: bool, any_hit: String, closest_hit: String, intersection: String },
    PipelineConfig1 { recursion_depth: u32, flags: u32 },
}

#[derive(Clone, Debug, Default)]
pub struct RuntimeData {
    /// Constant buffers, then samplers, read-only views and unordered views.
    pub resources: Vec<Resource>,
    /// The names of the functions that are called but not defined, in the module's order.
    pub imports: Vec<String>,
    /// In the module's order.
    pub functions: Vec<Function>,
    pub subobjects: Vec<(String, Subobject)>,
}

const NONE: u32 = u32::MAX;

// The kinds of section.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const BLOBS: u32 = 5;
const SUBOBJECTS: u32 = 6;
const NODE_NAMES: u32 = 7;
const PORT_ATTRIBUTES: u32 = 8;
const NODE_ATTRIBUTES: u32 = 9;
const PORTS: u32 = 10;
const NODES: u32 = 11;

/// A byte buffer that holds each distinct item once.
#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, u32>,
}

impl Pool {
    fn insert(&mut self, item: Vec<u8>) -> u32 {
        *self.offsets.entry(item).or_insert_with_key(|item| {
            self.bytes.extend(item);
            (self.bytes.len() - item.len()) as u32
        })
    }
}

#[derive(Default)]
struct Pools {
    strings: Pool,
    lists: Pool,
    blobs: Pool,
    node_names: Records,
    node_attributes: Records,
    port_attributes: Records,
    ports: Records,
    nodes: Records,
}

/// A table that holds each distinct record once.
#[derive(Default)]
struct Records(Vec<Vec<u32>>);

impl Records {
    fn insert(&mut self, record: &[u32]) -> u32 {
        let position = self.0.iter().position(|known| known == record).unwrap_or_else(|| {
            self.0.push(record.to_vec());
            self.0.len() - 1
        });
        position as u32
    }
}

impl Pools {
    fn string(&mut self, text: &str) -> u32 {
        let mut item = Vec::new();
        push_text(&mut item, text);
        self.strings.insert(item)
    }

    fn list(&mut self, words: &[u32]) -> u32 {
        let mut item = Vec::new();
        push_words(&mut item, &[words.len() as u32]);
        push_words(&mut item, words);
        self.lists.insert(item) / 4
    }

    fn optional_list(&mut self, words: &[u32]) -> u32 {
        if words.is_empty() { NONE } else { self.list(words) }
    }

    fn resource(&mut self, resource: &Resource) -> Vec<u32> {
        let flags = u32::from(resource.coherence == Coherence::Global)
            | u32::from(resource.coherence == Coherence::Reorder) << 5
            | u32::from(resource.has_counter) << 1
            | u32::from(resource.rasterizer_ordered) << 2
            | u32::from(resource.has_64_bit_atomics) << 4;
        let &Resource { class, kind, id, space, first, last, .. } = resource;
        vec![class, kind, id, space, first, last, self.string(&resource.name), flags]
    }

    fn function(&mut self, function: &Function, import_names: &[u32], validator: ValidatorVersion) -> Vec<u32> {
        let imports: Vec<_> = function.imports.iter().map(|&import| import_names[import as usize]).collect();
        let mut record = vec![
            self.string(&function.name),
            self.string(&function.plain_name),
            self.optional_list(&function.resources),
            self.optional_list(&imports),
            function.kind as u32,
            function.payload_bytes,
            function.attribute_bytes,
            function.features as u32,
            (function.features >> 32) as u32,
            function.stages,
            version_word(function.kind, function.model),
        ];
        if validator >= ValidatorVersion(8) {
            let is_program_entry = function.node.as_ref().is_some_and(|node| node.attributes.is_program_entry);
            record.push(
                function.wave_size.map_or(0, |(least, most)| most << 8 | least) | u32::from(is_program_entry) << 16,
            );
            record.push(function.node.as_ref().map_or(NONE, |node| self.node(node)));
        }
        record
    }

    fn node_name(&mut self, name: &hlslc_interface::NodeName) -> u32 {
        let record = [self.string(&name.name), name.index];
        self.node_names.insert(&record)
    }

    /// Each attribute is a kind and a value.
    fn node(&mut self, node: &Node) -> u32 {
        let given = &node.attributes;
        let attributes = [
            (1, Some(self.node_name(&node.name))),
            (2, Some(self.list(&node.threads))),
            (6, given.local_root_table),
            (3, given.shares_input_of.as_ref().map(|name| self.node_name(name))),
            (4, given.grid.map(|grid| self.list(&grid))),
            (5, Some(given.max_recursion).filter(|&depth| depth > 0)),
            (7, given.max_grid.map(|grid| self.list(&grid))),
        ];
        let attributes: Vec<_> = attributes
            .into_iter()
            .filter_map(|(kind, value)| Some(self.node_attributes.insert(&[kind, value?])))
            .collect();
        let attributes = self.list(&attributes);
        let [inputs, outputs] = [&node.inputs, &node.outputs].map(|ports| {
            let ports: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
            self.list(&ports)
        });
        self.nodes.insert(&[given.launch as u32, node.shared_bytes, attributes, outputs, inputs])
    }

    fn port(&mut self, port: &Port) -> u32 {
        let attributes = [
            (1, port.target.as_ref().map(|name| self.node_name(name))),
            (6, port.target.as_ref().map(|_| port.array_size)),
            (2, Some(port.max_records).filter(|&count| count > 0)),
            (3, port.shares_records_with.filter(|_| port.max_records == 0)),
            (7, port.allows_sparse_nodes.then_some(1)),
            (4, port.record.map(|record| record.bytes)),
            (
                5,
                port.record
                    .and_then(|record| record.grid)
                    .map(|grid| grid.offset & 0xffff | grid.count << 16 | grid.component << 18),
            ),
            (8, port.record.map(|record| record.alignment)),
        ];
        let attributes: Vec<_> = attributes
            .into_iter()
            .filter_map(|(kind, value)| Some(self.port_attributes.insert(&[kind, value?])))
            .collect();
        let record = [port.flags, self.list(&attributes)];
        self.ports.insert(&record)
    }

    fn subobject(&mut self, name: &str, subobject: &Subobject) -> Vec<u32> {
        let name = self.string(name);
        let (kind, [a, b, c, d]) = match subobject {
            Subobject::StateObjectConfig { flags } => (0, [*flags, 0, 0, 0]),
            Subobject::GlobalRootSignature(blob) => (1, [self.blobs.insert(blob.clone()), blob.len() as u32, 0, 0]),
            Subobject::LocalRootSignature(blob) => (2, [self.blobs.insert(blob.clone()), blob.len() as u32, 0, 0]),
            Subobject::Association { subobject, exports } => {
                let subobject = self.string(subobject);
                let exports: Vec<_> = exports.iter().map(|export| self.string(export)).collect();
                (8, [subobject, self.list(&exports), 0, 0])
            }
            Subobject::ShaderConfig { payload_bytes, attribute_bytes } => (9, [*payload_bytes, *attribute_bytes, 0, 0]),
            Subobject::PipelineConfig { recursion_depth } => (10, [*recursion_depth, 0, 0, 0]),
            Subobject::HitGroup { procedural, any_hit, closest_hit, intersection } => (
                11,
                [u32::from(*procedural), self.string(any_hit), self.string(closest_hit), self.string(intersection)],
            ),
            Subobject::PipelineConfig1 { recursion_depth, flags } => (12, [*recursion_depth, *flags, 0, 0]),
        };
        vec![kind, name, a, b, c, d]
    }
}

fn table(records: Vec<Vec<u32>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(first) = records.first() {
        push_words(&mut bytes, &[records.len() as u32, 4 * first.len() as u32]);
    }
    records.iter().for_each(|record| push_words(&mut bytes, record));
    bytes
}

impl RuntimeData {
    pub fn part(&self, validator: ValidatorVersion) -> Vec<u8> {
        const FORMAT_VERSION: u32 = 0x10;
        let mut pools = Pools::default();
        pools.string("");
        let resources = table(self.resources.iter().map(|resource| pools.resource(resource)).collect());
        let imports: Vec<_> = self.imports.iter().map(|name| pools.string(name)).collect();
        let functions = table(self.functions.iter().map(|it| pools.function(it, &imports, validator)).collect());
        let subobjects = table(self.subobjects.iter().map(|(name, it)| pools.subobject(name, it)).collect());

        let Pools { strings, lists, blobs, .. } = pools;
        let mut sections = vec![
            (STRINGS, strings.bytes),
            (RESOURCES, resources),
            (FUNCTIONS, functions),
            (LISTS, lists.bytes),
            (BLOBS, blobs.bytes),
            (SUBOBJECTS, subobjects),
            (NODE_NAMES, table(pools.node_names.0)),
            (NODE_ATTRIBUTES, table(pools.node_attributes.0)),
            (PORT_ATTRIBUTES, table(pools.port_attributes.0)),
            (PORTS, table(pools.ports.0)),
            (NODES, table(pools.nodes.0)),
        ];
        sections.retain(|(_, contents)| !contents.is_empty());
        let mut bytes = Vec::new();
        push_words(&mut bytes, &[FORMAT_VERSION, sections.len() as u32]);
        let mut offset = 8 + 4 * sections.len();
        for (_, contents) in &mut sections {
            pad_to_word(contents);
            push_words(&mut bytes, &[offset as u32]);
            offset += 8 + contents.len();
        }
        for (kind, contents) in sections {
            push_words(&mut bytes, &[kind, contents.len() as u32]);
            bytes.extend(contents);
        }
        bytes
    }
}

/// The functions of an `RDAT` part, without their imports, wave sizes and nodes.
pub fn read_functions(part: &[u8]) -> Option<Vec<Function>> {
    const MOST_SECTIONS: u32 = 64;
    let section = |kind: u32| {
        let mut offsets =
            (0..word_at(part, 4)?.min(MOST_SECTIONS)).filter_map(|index| word_at(part, 8 + 4 * index as usize));
        let start = offsets.find(|&offset| word_at(part, offset as usize) == Some(kind))? as usize;
        part.get(start + 8..)?.get(..word_at(part, start + 4)? as usize)
    };
    let (strings, lists) = (section(STRINGS)?, section(LISTS).unwrap_or_default());
    let Some(table) = section(FUNCTIONS) else { return Some(Vec::new()) };
    // Records may share long strings and lists, so a damaged part could otherwise stand for far more than its size.
    let mut budget = part.len().saturating_mul(256);
    let stride = word_at(table, 4).filter(|&stride| stride > 0)? as usize;
    let functions = table.get(8..)?.chunks_exact(stride).take(word_at(table, 0)? as usize).map(|record| {
        let field = |index: usize| word_at(record, 4 * index);
        let text = |index| {
            Some(
                CStr::from_bytes_until_nul(strings.get(field(index)? as usize..)?).ok()?.to_string_lossy().into_owned(),
            )
        };
        let entry = |index: u32| word_at(lists, 4 * (field(2)? as usize + index as usize));
        let resources: Vec<_> =
            if field(2)? == NONE { Vec::new() } else { (1..=entry(0)?).map(entry).collect::<Option<_>>()? };
        let (name, plain_name) = (text(0)?, text(1)?);
        budget = budget.checked_sub(name.len() + plain_name.len() + resources.len())?;
        Some(Function {
            name,
            plain_name,
            resources,
            imports: Vec::new(),
            kind: Stage::from_code(field(4)?)?,
            payload_bytes: field(5)?,
            attribute_bytes: field(6)?,
            features: u64::from(field(8)?) << 32 | u64::from(field(7)?),
            stages: field(9)?,
            model: field(10)? as u8 & 0xf,
            wave_size: None,
            node: None,
        })
    });
    functions.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words;

    #[test]
    fn an_empty_library_has_only_its_strings() {
        assert_eq!(words(&RuntimeData::default().part(ValidatorVersion(8))), [0x10, 1, 12, 1, 4, 0]);
    }

    #[test]
    fn strings_and_lists_are_pooled() {
        let association = Subobject::Association { subobject: "a".into(), exports: vec!["b".into()] };
        let subobjects = vec![("a".into(), association.clone()), ("b".into(), association)];
        let part = words(&RuntimeData { subobjects, ..RuntimeData::default() }.part(ValidatorVersion(8)));
        assert_eq!(part[9..], [2, 8, 1, 3, 6, 56, 2, 24, 8, 1, 1, 0, 0, 0, 8, 3, 1, 0, 0, 0]);
    }
}
