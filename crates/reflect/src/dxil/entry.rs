//! An entry point's record: its signatures and its properties.

use hlslc_bitcode::Node;
use hlslc_container::flags::Flag;
use hlslc_container::metadata::{self as layout, element_detail, property};
use hlslc_container::signature::{ComponentType, Element, Interpolation, SemanticKind, TessellatorDomain};
use hlslc_interface::Stage;

use super::{Reader, flags};
use crate::{EntryPoint, StageSettings, Type, Varying};

/// The settings, and the node of the thread counts.
fn settings(stage: Stage, properties: Node) -> (StageSettings, Node) {
    let record = |tag| properties.tagged(tag).reader();
    let word = |node: Node| node.word().unwrap_or(0);
    let (mut settings, mut threads) = (StageSettings::default(), properties.tagged(property::THREADS));
    match stage {
        Stage::Pixel => settings.early_depth_stencil = flags(properties).has(Flag::EarlyDepthStencil),
        Stage::Geometry => {
            let geometry = layout::Geometry::read(record(property::GEOMETRY));
            settings.input_primitive = word(geometry.input_primitive);
            settings.max_vertices = word(geometry.max_vertices);
            settings.output_topology = word(geometry.output_topology);
            settings.instances = word(geometry.instances);
        }
        Stage::Domain => {
            let domain = layout::Domain::read(record(property::DOMAIN));
            settings.domain = word(domain.domain);
            settings.input_control_points = word(domain.input_points);
        }
        Stage::Hull => {
            let hull = layout::Hull::read(record(property::HULL));
            settings.input_control_points = word(hull.input_points);
            settings.output_control_points = word(hull.output_points);
            settings.domain = word(hull.domain);
            settings.partitioning = word(hull.partitioning);
            settings.output_primitive = word(hull.output_primitive);
        }
        Stage::Mesh => {
            let mesh = layout::Mesh::read(record(property::MESH));
            threads = mesh.threads;
            settings.max_vertices = word(mesh.max_vertices);
            settings.max_primitives = word(mesh.max_primitives);
            settings.output_topology = word(mesh.topology);
            settings.payload_size = word(mesh.payload_bytes);
        }
        Stage::Amplification => {
            let amplification = layout::Amplification::read(record(property::AMPLIFICATION));
            threads = amplification.threads;
            settings.payload_size = word(amplification.payload_bytes);
        }
        _ => settings.payload_size = word(properties.tagged(property::PAYLOAD_SIZE)),
    }
    (settings, threads)
}

impl Reader<'_> {
    pub fn entry_point(&mut self, record: Node, profile_stage: Stage) -> Option<EntryPoint> {
        let layout::Entry { name, signatures, properties, .. } = layout::Entry::read(record.reader());
        let stage = properties.tagged(property::STAGE).word().map_or(Some(profile_stage), Stage::from_code)?;
        let signatures = layout::Signatures::read(signatures.reader());
        let (settings, threads) = settings(stage, properties);
        let domains = [TessellatorDomain::Isoline, TessellatorDomain::Triangle, TessellatorDomain::Quad];
        let domain = domains.into_iter().find(|&domain| domain as u32 == settings.domain);
        Some(EntryPoint {
            name: self.name(name)?,
            stage,
            threads: (!threads.is_null()).then(|| std::array::from_fn(|axis| threads.at(axis).word().unwrap_or(0))),
            inputs: self.signature(signatures.inputs, domain)?,
            outputs: self.signature(signatures.outputs, domain)?,
            patch: self.signature(signatures.patch, domain)?,
            settings,
        })
    }

    fn signature(&mut self, list: Node, domain: Option<TessellatorDomain>) -> Option<Vec<Varying>> {
        let mut varyings = Vec::new();
        for record in list.operands() {
            let element = layout::Element::read(record.reader());
            let detail = |tag| element.details.tagged(tag).word().unwrap_or(0) as u8;
            let kind = SemanticKind::from_code(element.kind.word()?)?;
            let component_type = ComponentType::from_code(element.component_type.word()?)?;
            let first_row = Some(element.row.word()?).filter(|&row| row < 256);
            let component = first_row.map_or(Some(0), |_| element.column.word())? as u8 & 3;
            let columns = element.columns.word()?.clamp(1, 4) as u8;
            self.budget.spend(0)?;
            for (row, index) in (0..).zip(element.indices.operands()) {
                let name = self.name(element.name)?;
                varyings.push(Varying {
                    index: index.word()?,
                    system_value: (kind != SemanticKind::Arbitrary).then(|| name.clone()),
                    location: first_row.map(|first| first + row),
                    component,
                    kind,
                    system_value_code: Element { kind, ..Element::default() }.system_value_code(row as usize, domain),
                    component_type,
                    interpolation: Interpolation::from_code(element.interpolation.word()?)?,
                    stream: detail(element_detail::STREAM),
                    used_mask: (detail(element_detail::USED_COLUMNS) & 0xf) << component,
                    ..Varying::new(name, Type::vector(component_type.scalar(self.has_native_16_bits).0, columns))
                });
            }
        }
        Some(varyings)
    }
}
