//! Checks an entry point's attributes against its stage, and gathers what the container says about them.

use hlslc_container::pipeline_state::StageInfo;
use hlslc_container::signature::{Element, TessellatorDomain};
use hlslc_interface::{Domain, OutputTopology, ShaderModel, Stage, StreamTopology, WaveSize};
use hlslc_ir::EntryPoint;

use crate::signature::{Side, Signatures};

const MOST_CONTROL_POINTS: u32 = 32;
const MOST_PAYLOAD_BYTES: u32 = 16 * 1024;
pub const MOST_TESS_FACTOR: f32 = 64.0;
/// The code of a geometry shader's input that is a patch of one point.
pub const FIRST_PATCH_PRIMITIVE: u32 = 8;

/// The bytes of memory that an entry point's final code uses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    pub shared: u32,
    pub payload: u32,
    pub hit_attributes: u32,
}

type Checked<T> = Result<T, String>;

fn required<T>(attribute: Option<T>, name: &str, stage: Stage) -> Checked<T> {
    attribute.ok_or_else(|| format!("a {} shader needs {name}", stage.name()))
}

fn within(what: &str, value: u32, least: u32, most: u32) -> Checked<u32> {
    if (least..=most).contains(&value) {
        Ok(value)
    } else {
        Err(format!("{what} is {value}, and must be from {least} to {most}"))
    }
}

fn components(elements: &[Element]) -> u32 {
    elements.iter().map(|element| element.rows() as u32 * u32::from(element.columns)).sum()
}

fn packed_rows(elements: &[Element]) -> u32 {
    let ends = elements.iter().filter_map(|element| Some(u32::from(element.location?.row) + element.rows() as u32));
    ends.max().unwrap_or(0)
}

/// `None` for nodes and the ray-tracing stages, which have no pipeline state.
pub fn stage_info(
    entry: &EntryPoint,
    model: ShaderModel,
    signatures: &Signatures,
    footprint: Footprint,
) -> Checked<Option<StageInfo>> {
    let first_model = match entry.stage {
        Stage::Node => 8,
        Stage::Mesh | Stage::Amplification => 5,
        stage if stage.is_ray_tracing() => 3,
        _ => 0,
    };
    if model.minor < first_model {
        return Err(format!("a {} shader needs Shader Model 6.{first_model}", entry.stage.name()));
    }
    if entry.stage.has_thread_groups() {
        check_group(entry, footprint)?;
    }
    if let Some(size) = entry.attributes.wave_size {
        check_wave_size(size, entry.stage, model)?;
    }
    Ok(Some(match entry.stage {
        Stage::Vertex => StageInfo::Vertex,
        Stage::Pixel => StageInfo::Pixel,
        Stage::Compute => StageInfo::Compute,
        Stage::Hull => hull(entry, signatures)?,
        Stage::Domain => StageInfo::Domain { input_points: input_points(entry)?, domain: domain(entry)? },
        Stage::Geometry => geometry(entry, signatures)?,
        Stage::Mesh => mesh(entry, signatures, footprint)?,
        Stage::Amplification => StageInfo::Amplification { payload_bytes: footprint.payload },
        _ => return Ok(None),
    }))
}

fn check_group(entry: &EntryPoint, footprint: Footprint) -> Checked<()> {
    let [x, y, z] = required(entry.attributes.threads, "[numthreads]", entry.stage)?;
    let (most, most_deep) = if matches!(entry.stage, Stage::Compute | Stage::Node) { (1024, 64) } else { (128, 128) };
    within("the group's width", x, 1, most)?;
    within("the group's height", y, 1, most)?;
    within("the group's depth", z, 1, most_deep)?;
    within("the number of threads in the group", x * y * z, 1, most)?;
    let most_shared = if entry.stage == Stage::Mesh { 28 * 1024 } else { 32 * 1024 };
    within("the size of the groupshared memory in bytes", footprint.shared, 0, most_shared)?;
    // The validator takes no dispatched payload to be smaller than a word.
    let least_payload = if entry.stage == Stage::Amplification { 4 } else { 0 };
    within("the size of the payload in bytes", footprint.payload, least_payload, MOST_PAYLOAD_BYTES).map(drop)
}

fn check_wave_size(size: WaveSize, stage: Stage, model: ShaderModel) -> Checked<()> {
    let first_model = if size.max.is_some() { 8 } else { 6 };
    if !matches!(stage, Stage::Compute | Stage::Node) || model.minor < first_model {
        return Err(format!("this [WaveSize] needs a compute or node shader and Shader Model 6.{first_model}"));
    }
    let most = size.max.unwrap_or(size.min);
    within("the least wave size", size.min, 4, 128)?;
    within("the greatest wave size", most, size.min, 128)?;
    let preferred = within("the preferred wave size", size.preferred.unwrap_or(most), size.min, most)?;
    let all_powers = [size.min, most, preferred].iter().all(|lanes| lanes.is_power_of_two());
    if all_powers { Ok(()) } else { Err("a wave size must be a power of two".into()) }
}

fn domain(entry: &EntryPoint) -> Checked<TessellatorDomain> {
    Ok(match required(entry.attributes.domain, "[domain]", entry.stage)? {
        Domain::Isoline => TessellatorDomain::Isoline,
        Domain::Triangle => TessellatorDomain::Triangle,
        Domain::Quad => TessellatorDomain::Quad,
    })
}

fn input_points(entry: &EntryPoint) -> Checked<u32> {
    let points = entry.input_control_points.unwrap_or((entry.stage == Stage::Hull).into());
    within("the number of input control points", points, 0, MOST_CONTROL_POINTS)
}

fn hull(entry: &EntryPoint, signatures: &Signatures) -> Checked<StageInfo> {
    let (attributes, stage) = (&entry.attributes, entry.stage);
    required(entry.patch_constant_function, "[patchconstantfunc]", stage)?;
    required(attributes.partitioning, "[partitioning]", stage)?;
    if attributes.max_tess_factor.is_some_and(|factor| !(1.0..=MOST_TESS_FACTOR).contains(&factor.0)) {
        return Err(format!("[maxtessfactor] must be from 1 to {MOST_TESS_FACTOR}"));
    }
    let domain = domain(entry)?;
    let is_isoline = domain == TessellatorDomain::Isoline;
    let output_primitive = match required(attributes.output_topology, "[outputtopology]", stage)? {
        OutputTopology::Point => 1,
        OutputTopology::Line if is_isoline => 2,
        OutputTopology::TriangleClockwise if !is_isoline => 3,
        OutputTopology::TriangleCounterclockwise if !is_isoline => 4,
        _ => return Err("the tessellator cannot make this [outputtopology] from this [domain]".into()),
    };
    let output_points = required(attributes.output_control_points, "[outputcontrolpoints]", stage)?;
    within("the number of output control points", output_points, 1, MOST_CONTROL_POINTS)?;
    let outputs = output_points * components(signatures.side(Side::Output));
    within("the number of components in all output control points", outputs, 0, 3968)?;
    Ok(StageInfo::Hull { input_points: input_points(entry)?, output_points, domain, output_primitive })
}

fn geometry(entry: &EntryPoint, signatures: &Signatures) -> Checked<StageInfo> {
    let patch = entry.input_control_points.filter(|points| (1..=MOST_CONTROL_POINTS).contains(points));
    let primitive =
        entry.input_primitive.map(|it| it as u32).or(patch.map(|points| FIRST_PATCH_PRIMITIVE + points - 1));
    let input_primitive = primitive.unwrap_or(0);
    let topology = *required(entry.streams.first(), "an output stream", entry.stage)?;
    let streams = within("the number of streams", entry.streams.len() as u32, 1, 4)?;
    if streams > 1 && entry.streams.iter().any(|&stream| stream != StreamTopology::Point) {
        return Err("a geometry shader with several streams can only write points".into());
    }
    let max_vertices = required(entry.attributes.max_vertex_count, "[maxvertexcount]", entry.stage)?;
    within("[maxvertexcount]", max_vertices, 0, 1024)?;
    within("[instance]", entry.attributes.instances.unwrap_or(1), 1, 32)?;
    let outputs = max_vertices * components(signatures.side(Side::Output));
    within("the number of components in all output vertices", outputs, 0, 1024)?;
    let stream_mask = (1 << streams) - 1;
    Ok(StageInfo::Geometry { input_primitive, output_topology: topology as u32, stream_mask, max_vertices })
}

fn mesh(entry: &EntryPoint, signatures: &Signatures, footprint: Footprint) -> Checked<StageInfo> {
    let topology = match required(entry.attributes.output_topology, "[outputtopology]", entry.stage)? {
        // DXC takes this to mean that the topology is not given.
        OutputTopology::Point => 0,
        OutputTopology::Line => 1,
        OutputTopology::Triangle => 2,
        _ => return Err("a mesh shader's [outputtopology] must be \"line\" or \"triangle\"".into()),
    };
    let max_vertices = within("the number of vertices", entry.mesh.max_vertices, 0, 256)?;
    let max_primitives = within("the number of primitives", entry.mesh.max_primitives, 0, 256)?;
    let (vertex, primitive) = (signatures.side(Side::Output), signatures.side(Side::Patch));
    let rows = packed_rows(vertex) + packed_rows(primitive);
    within("the number of rows of vertex and primitive outputs", rows, 0, 32)?;
    let bytes = |elements, count: u32| 4 * components(elements) * count.next_multiple_of(32);
    let output_bytes = bytes(vertex, max_vertices) + bytes(primitive, max_primitives);
    within("the size of the outputs in bytes", output_bytes, 0, 32 * 1024)?;
    within("the size of the outputs and the payload in bytes", output_bytes + footprint.payload, 0, 47 * 1024)?;
    let Footprint { shared: shared_bytes, payload: payload_bytes, .. } = footprint;
    Ok(StageInfo::Mesh { shared_bytes, payload_bytes, max_vertices, max_primitives, topology })
}
