//! An entry point's record: its signatures and its properties.

use hlslc_bitcode::Node;
use hlslc_container::signature::{ComponentType, Element, Interpolation, SemanticKind, TessellatorDomain};
use hlslc_interface::Stage;

use super::{Reader, stage_from_code};
use crate::{EntryPoint, StageSettings, Type, Varying};

// The tags of the properties.
const FLAGS: u32 = 0;
const GEOMETRY: u32 = 1;
const DOMAIN: u32 = 2;
const HULL: u32 = 3;
const THREADS: u32 = 4;
const PAYLOAD_SIZE: u32 = 6;
const STAGE: u32 = 8;
const MESH: u32 = 9;
const AMPLIFICATION: u32 = 10;

const EARLY_DEPTH_STENCIL_FLAG: u32 = 1 << 3;

fn settings(stage: Stage, properties: Node) -> StageSettings {
    let words = |tag| std::array::from_fn::<_, 6, _>(|index| properties.tagged(tag).at(index).word().unwrap_or(0));
    let none = StageSettings::default();
    match stage {
        Stage::Pixel => {
            let flags = properties.tagged(FLAGS).word().unwrap_or(0);
            StageSettings { early_depth_stencil: flags & EARLY_DEPTH_STENCIL_FLAG != 0, ..none }
        }
        Stage::Geometry => {
            let [input_primitive, max_vertices, _, output_topology, instances, _] = words(GEOMETRY);
            StageSettings { input_primitive, max_vertices, output_topology, instances, ..none }
        }
        Stage::Domain => {
            let [domain, input_control_points, ..] = words(DOMAIN);
            StageSettings { domain, input_control_points, ..none }
        }
        Stage::Hull => {
            let [_, input_control_points, output_control_points, domain, partitioning, output_primitive] = words(HULL);
            StageSettings {
                input_control_points,
                output_control_points,
                domain,
                partitioning,
                output_primitive,
                ..none
            }
        }
        Stage::Mesh => {
            let [_, max_vertices, max_primitives, output_topology, payload_size, _] = words(MESH);
            StageSettings { max_vertices, max_primitives, output_topology, payload_size, ..none }
        }
        Stage::Amplification => StageSettings { payload_size: words(AMPLIFICATION)[1], ..none },
        _ => StageSettings { payload_size: properties.tagged(PAYLOAD_SIZE).word().unwrap_or(0), ..none },
    }
}

impl Reader<'_> {
    pub fn entry_point(&mut self, record: Node, profile_stage: Stage) -> Option<EntryPoint> {
        let properties = record.at(4);
        let stage = properties.tagged(STAGE).word().map_or(Some(profile_stage), stage_from_code)?;
        let threads = match stage {
            Stage::Mesh => properties.tagged(MESH).at(0),
            Stage::Amplification => properties.tagged(AMPLIFICATION).at(0),
            _ => properties.tagged(THREADS),
        };
        let settings = settings(stage, properties);
        let domains = [TessellatorDomain::Isoline, TessellatorDomain::Triangle, TessellatorDomain::Quad];
        let domain = domains.into_iter().find(|&domain| domain as u32 == settings.domain);
        Some(EntryPoint {
            name: self.name(record.at(1))?,
            stage,
            threads: (!threads.is_null()).then(|| std::array::from_fn(|axis| threads.at(axis).word().unwrap_or(0))),
            inputs: self.signature(record.at(2).at(0), domain)?,
            outputs: self.signature(record.at(2).at(1), domain)?,
            patch: self.signature(record.at(2).at(2), domain)?,
            settings,
        })
    }

    fn signature(&mut self, list: Node, domain: Option<TessellatorDomain>) -> Option<Vec<Varying>> {
        const STREAM: u32 = 0;
        const USED_COLUMNS: u32 = 3;
        let mut varyings = Vec::new();
        for record in list.operands() {
            let (word, extra) =
                (|index| record.at(index).word(), |tag| record.at(10).tagged(tag).word().unwrap_or(0) as u8);
            let (kind, component_type) = (SemanticKind::from_code(word(3)?)?, ComponentType::from_code(word(2)?)?);
            let first_row = Some(word(8)?).filter(|&row| row < 256);
            let (component, columns) = (first_row.map_or(Some(0), |_| word(9))? as u8 & 3, word(7)?.clamp(1, 4) as u8);
            self.budget.spend(0)?;
            for (row, index) in (0..).zip(record.at(4).operands()) {
                let name = self.name(record.at(1))?;
                varyings.push(Varying {
                    index: index.word()?,
                    system_value: (kind != SemanticKind::Arbitrary).then(|| name.clone()),
                    location: first_row.map(|first| first + row),
                    component,
                    kind,
                    system_value_code: Element { kind, ..Element::default() }.system_value_code(row as usize, domain),
                    component_type,
                    interpolation: Interpolation::from_code(word(5)?)?,
                    stream: extra(STREAM),
                    used_mask: (extra(USED_COLUMNS) & 0xf) << component,
                    ..Varying::new(name, Type::vector(self.scalar(component_type).0, columns))
                });
            }
        }
        Some(varyings)
    }
}
