//! An entry point, from its record in the metadata.

use hlslc_bitcode::{Node, ValueId};
use hlslc_container::flags::{Flag, Flags};
use hlslc_container::metadata::{self, element_detail, property};
use hlslc_container::packing::ROWS;
use hlslc_container::signature::{ComponentType, Element, Interpolation, Location, Role, SemanticKind};
use hlslc_interface::{
    Domain, InputPrimitive, OutputTopology, Partitioning, Stage, StreamTopology, WaveSize, plain_name,
};
use hlslc_ir::{EntryPoint, FunctionId, Global, Linkage, Pool, Space};
use hlslc_rootsig::RootSignature;
use hlslc_source::Span;

use super::types::filler;
use super::{Linked, Linker, Sound};
use crate::Denormals;
use crate::signature::Signatures;
use crate::stage::FIRST_PATCH_PRIMITIVE;

pub fn patch_function(record: metadata::Entry<Node>) -> Option<ValueId> {
    metadata::Hull::read(record.properties.tagged(property::HULL).reader()).patch_function.value_id()
}

pub fn three_words(node: Node) -> Option<[u32; 3]> {
    Some([node.at(0).word()?, node.at(1).word()?, node.at(2).word()?])
}

fn element(record: Node, has_native_16_bits: bool) -> Option<Element> {
    let record = metadata::Element::read(record.reader());
    let kind = SemanticKind::from_code(record.kind.word()?)?;
    let indices: Vec<_> = record.indices.operands().map(Node::word).collect::<Option<_>>()?;
    let (row, column, columns) = (record.row.word()?, record.column.word()?, record.columns.word()?);
    let location = (row != u32::MAX).then_some(Location { row: row as u8, column: column as u8 });
    let (row, column) = if location.is_some() { (row as usize, column) } else { (0, 0) };
    let fits = !indices.is_empty() && row + indices.len() <= ROWS && column < 4 && (1..=4 - column).contains(&columns);
    let stream =
        Some(record.details.tagged(element_detail::STREAM).word().unwrap_or(0)).filter(|&it| it < 4 && fits)?;
    let component = ComponentType::from_code(record.component_type.word()?)?;
    Some(Element {
        name: record.name.text()?.into(),
        indices,
        columns: columns as u8,
        kind,
        component,
        narrow: component.scalar(has_native_16_bits).0.bytes() == 2,
        interpolation: Interpolation::from_code(record.interpolation.word()?)?,
        role: match kind {
            SemanticKind::Arbitrary => Role::Arbitrary,
            SemanticKind::Target => Role::Target,
            _ if location.is_none() => Role::Unpacked,
            _ => Role::SystemValue,
        },
        stream: stream as u8,
        location,
        ..Element::default()
    })
}

fn signatures(record: metadata::Entry<Node>, has_native_16_bits: bool) -> Option<Signatures> {
    let lists = metadata::Signatures::read(record.signatures.reader());
    let side = |list: Node| list.operands().map(|it| element(it, has_native_16_bits)).collect::<Option<Vec<_>>>();
    let mut signatures = Signatures::of_elements([side(lists.inputs)?, side(lists.outputs)?, side(lists.patch)?]);
    if let Some(words) = record.properties.tagged(property::ROOT_SIGNATURE).at(0).data() {
        signatures.root = Some(RootSignature::from_bytes(&Vec::from_iter(words.iter().map(|&byte| byte as u8))).ok()?);
    }
    Some(signatures)
}

/// The one of `all` whose code is in the node.
fn coded<T: Copy>(node: Node, all: &[T], code: impl Fn(T) -> u32) -> Option<T> {
    all.iter().copied().find(|&it| Some(code(it)) == node.word())
}

fn domain(node: Node) -> Option<Domain> {
    coded(node, &[Domain::Isoline, Domain::Triangle, Domain::Quad], |it| it as u32)
}

fn read_hull(entry: &mut EntryPoint, properties: Node) -> Option<()> {
    use OutputTopology::*;
    use Partitioning::*;
    let (hull, attributes) = (metadata::Hull::read(properties.tagged(property::HULL).reader()), &mut entry.attributes);
    entry.input_control_points = hull.input_points.word();
    attributes.output_control_points = hull.output_points.word();
    attributes.domain = domain(hull.domain);
    attributes.partitioning = coded(hull.partitioning, &[Integer, Pow2, FractionalOdd, FractionalEven], |it| it as u32);
    let topology = hull.output_primitive.word()?.checked_sub(1)? as usize;
    attributes.output_topology = [Point, Line, TriangleClockwise, TriangleCounterclockwise].get(topology).copied();
    attributes.max_tess_factor =
        hull.max_tess_factor.float_bits().map(|bits| hlslc_interface::TessFactor(f32::from_bits(bits as u32)));
    Some(())
}

fn read_geometry(entry: &mut EntryPoint, properties: Node) -> Option<()> {
    use InputPrimitive::*;
    let geometry = metadata::Geometry::read(properties.tagged(property::GEOMETRY).reader());
    let primitives = [Point, Line, Triangle, LineAdjacency, TriangleAdjacency];
    entry.input_primitive = coded(geometry.input_primitive, &primitives, |it| it as u32);
    entry.input_control_points = geometry.input_primitive.word()?.checked_sub(FIRST_PATCH_PRIMITIVE).map(|it| it + 1);
    let topologies = [StreamTopology::Point, StreamTopology::Line, StreamTopology::Triangle];
    let streams = geometry.stream_mask.word()?.checked_ilog2()? as usize + 1;
    entry.streams = vec![coded(geometry.output_topology, &topologies, |it| it as u32)?; streams];
    (entry.attributes.max_vertex_count, entry.attributes.instances) =
        (geometry.max_vertices.word(), geometry.instances.word());
    Some(())
}

fn wave_size(properties: Node) -> Option<WaveSize> {
    let (range, given) = (properties.tagged(property::WAVE_SIZE_RANGE), |node: Node| node.word().filter(|&it| it != 0));
    let min = given(range.at(0)).or(given(properties.tagged(property::WAVE_SIZE).at(0)))?;
    Some(WaveSize { min, max: given(range.at(1)), preferred: given(range.at(2)), span: Span::NONE })
}

impl Linker<'_> {
    pub(super) fn add_entry(
        &mut self,
        pool: &mut Pool,
        library: usize,
        record: metadata::Entry<Node>,
        name: &str,
    ) -> Linked<()> {
        let (code, properties) = (&self.libraries[library].code, record.properties);
        let stage = properties
            .tagged(property::STAGE)
            .word()
            .map_or(Some(self.libraries[library].profile.stage), Stage::from_code);
        let (stage, origin) =
            (stage.filter(|&stage| stage != Stage::Library).sound()?, (library, record.function.value_id().sound()?));
        let mut entry = EntryPoint::new(name.into(), stage, FunctionId(0), Span::NONE);
        let mut function = self.declaration(pool, origin, Linkage::Entry)?;
        let spaces = [(Space::IncomingPayload, &mut entry.payload), (Space::HitAttribute, &mut entry.hit_attributes)];
        for (parameter, (space, place)) in function.parameters.drain(..).zip(spaces) {
            let (_, ty) = pool.types.as_pointer(parameter).filter(|_| stage.is_ray_tracing()).sound()?;
            *place = Some(self.add_global(Global::variable("payload", space, ty, Span::NONE)));
        }
        entry.function = self.define_root(origin, function, name, Some(self.entries.len()));
        if let Some(id) = patch_function(record) {
            let function = self.declaration(pool, (library, id), Linkage::Entry)?;
            let name = plain_name(code.name(id).unwrap_or_default());
            entry.patch_constant_function =
                Some(self.define_root((library, id), function, name, Some(self.entries.len())));
        }
        let (attributes, own) = (&mut entry.attributes, code.function_attributes(origin.1));
        let flags = Flags(properties.tagged(property::FLAGS).integer().unwrap_or(0) as u64);
        attributes.early_depth_stencil = flags.has(Flag::EarlyDepthStencil);
        attributes.wave_ops_include_helper_lanes = own.contains("\"waveops-include-helper-lanes\"");
        (attributes.threads, attributes.wave_size) =
            (three_words(properties.tagged(property::THREADS)), wave_size(properties));
        let mut modes = [Denormals::Any, Denormals::Preserve, Denormals::FlushToZero].into_iter();
        self.denormals = self.denormals.or(modes.find(|mode| own.contains(&format!("-mode\"=\"{}\"", mode.name()))));
        self.read_stage(pool, &mut entry, properties).sound()?;
        self.entries.push(entry);
        self.signatures.push(signatures(record, self.has_native_16_bits).sound()?);
        Ok(())
    }

    fn read_stage(&mut self, pool: &mut Pool, entry: &mut EntryPoint, properties: Node) -> Option<()> {
        match entry.stage {
            Stage::Hull => read_hull(entry, properties)?,
            Stage::Geometry => read_geometry(entry, properties)?,
            Stage::Node => super::node::read(&mut pool.types, entry, properties)?,
            Stage::Domain => {
                let record = metadata::Domain::read(properties.tagged(property::DOMAIN).reader());
                (entry.attributes.domain, entry.input_control_points) =
                    (domain(record.domain), record.input_points.word());
            }
            Stage::Amplification => {
                let record = metadata::Amplification::read(properties.tagged(property::AMPLIFICATION).reader());
                entry.attributes.threads = three_words(record.threads);
            }
            Stage::Mesh => {
                let mesh = metadata::Mesh::read(properties.tagged(property::MESH).reader());
                let topologies = [OutputTopology::Point, OutputTopology::Line, OutputTopology::Triangle];
                entry.attributes.threads = three_words(mesh.threads);
                entry.attributes.output_topology = topologies.get(mesh.topology.word()? as usize).copied();
                (entry.mesh.max_vertices, entry.mesh.max_primitives) =
                    (mesh.max_vertices.word()?, mesh.max_primitives.word()?);
                // The code gives it its true type, if it reads it.
                let ty = filler(&mut pool.types, mesh.payload_bytes.word()?, 1);
                entry.payload = Some(self.add_global(Global::variable("payload", Space::TaskPayload, ty, Span::NONE)));
            }
            _ => {}
        }
        Some(())
    }
}
