//! Entry points: their interfaces and execution modes.

use hlslc_interface::{
    Domain, InputPrimitive, OutputTopology, Partitioning, Stage, StreamTopology, SystemValue, VulkanMode,
};
use hlslc_ir::{EntryPoint, GlobalId, GlobalKind, ModeOperand, Space};
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Capability, ExecutionMode as Mode, ExecutionModel as Model, Op as Code, StorageClass};

use super::Writer;
use super::binary::{Words, string};
use super::body::Facts;
use crate::check::{SourceFacts, has_linear_quads};
use crate::{Denormals, Extension};

/// Each mode's number and literal operands. No mode appears twice.
#[derive(Default)]
struct Modes(Vec<Words>);

impl Modes {
    fn add_numbered(&mut self, mode: u32, operands: &[u32]) {
        let words: Words = [mode].iter().chain(operands).copied().collect();
        if !self.0.contains(&words) {
            self.0.push(words);
        }
    }

    fn add(&mut self, mode: Mode, operands: &[u32]) {
        self.add_numbered(mode as u32, operands);
    }
}

impl Writer<'_> {
    pub(super) fn write_entry_point(&mut self, index: usize, source: SourceFacts, facts: &[Facts]) {
        let entry = &self.module.entry_points[index];
        self.span = entry.span;
        let function = self.function_id(entry.function);
        let reachable = hlslc_opt::reachable_functions(self.module, entry.function);
        let used = reachable.iter().flat_map(|id| facts[id.index()].variables.iter().copied()).collect();
        let renamed = self.options.entry_point_name.as_ref().filter(|_| self.module.entry_points.len() == 1);
        let mut operands = string(renamed.unwrap_or(&entry.name));
        operands.extend(self.interface(index, used));
        let model = self.execution_model(entry.stage);
        self.binary.entry_points.push(Code::EntryPoint, &[model as u32, function], &operands);

        self.span = entry.span;
        let mut modes = Modes::default();
        add_stage_modes(entry, &mut modes);
        if entry.stage == Stage::Pixel {
            self.add_pixel_modes(entry, source.uses_ordered_views, facts, &mut modes);
        }
        if let Some(is_linear) = has_linear_quads(self.module, entry, self.options).filter(|_| source.uses_quads) {
            self.add_derivative_mode(is_linear, &mut modes);
        }
        self.add_requested_modes(entry, &mut modes);
        for mode in modes.0 {
            Mode::from_u32(mode[0]).into_iter().for_each(|mode| self.require_mode(mode));
            self.binary.modes.push(Code::ExecutionMode, &[function], &mode);
        }
        if entry.stage == Stage::Node {
            self.write_node_modes(entry, function);
        }
        for mode in entry.execution_modes.iter().filter(|mode| mode.by_id) {
            let operands: Words = mode
                .operands
                .iter()
                .map(|&operand| match operand {
                    ModeOperand::Constant(value) => self.constant(value),
                    ModeOperand::Specialized(index) => self.spec_constant(index as usize),
                })
                .collect();
            self.binary.modes.push(Code::ExecutionModeId, &[function, mode.mode], &operands);
        }
    }

    /// `listed` starts as the numbers of the variables that the code uses.
    fn interface(&mut self, entry: usize, mut listed: Vec<usize>) -> Vec<u32> {
        let module = self.module;
        for &id in &self.varyings.by_entry[entry] {
            if module.global(id).space == Space::Output || self.keeps_unused_inputs() {
                listed.push(self.variable(id).number);
            }
        }
        // Headers declare built-ins for every stage, so an unused one gives way to the entry point's own.
        for (id, global) in (0..).map(GlobalId).zip(&module.globals) {
            let GlobalKind::Spirv { builtin: Some(builtin), .. } = global.kind else { continue };
            let class = self.storage_class(global.space);
            let is_same = |&number: &usize| {
                let declaration = &self.variables.declarations[number];
                declaration.class == class && declaration.builtin.is_some_and(|known| known.0 == builtin)
            };
            if self.keeps_unused_inputs() && !listed.iter().any(is_same) {
                listed.push(self.variable(id).number);
            }
        }
        let declarations = &self.variables.declarations;
        let is_varying = |class| class == StorageClass::Input as u32 || class == StorageClass::Output as u32;
        listed.retain(|&number| self.version() >= 4 || is_varying(declarations[number].class));
        listed.sort_unstable_by_key(|&number| (declarations[number].order, number));
        listed.dedup();
        self.check_builtins_differ(&listed);
        listed.into_iter().map(|number| self.variables.declarations[number].id).collect()
    }

    /// Whether the code of any function refers to a global.
    fn is_used(&self, id: GlobalId, facts: &[Facts]) -> bool {
        let number = self.variables.declared(id).map(|variable| variable.number);
        number.is_some_and(|number| facts.iter().any(|facts| facts.variables.contains(&number)))
    }

    /// An entry point may have each built-in only once as an input, and once as an output.
    fn check_builtins_differ(&mut self, listed: &[usize]) {
        let mut seen = FxHashSet::default();
        for &number in listed {
            let declaration = &self.variables.declarations[number];
            if let Some((builtin, span)) = declaration.builtin.filter(|it| !seen.insert((it.0, declaration.class))) {
                let name = BuiltIn::from_u32(builtin).map_or(builtin.to_string(), |known| format!("{known:?}"));
                self.diagnostics.error(span, format!("the entry point already has a variable for the built-in {name}"));
            }
        }
    }

    fn execution_model(&self, stage: Stage) -> Model {
        let is_ext = self.options.permits(Extension::MeshShader);
        match stage {
            Stage::Pixel => Model::Fragment,
            Stage::Vertex => Model::Vertex,
            Stage::Geometry => Model::Geometry,
            Stage::Hull => Model::TessellationControl,
            Stage::Domain => Model::TessellationEvaluation,
            Stage::Compute | Stage::Node | Stage::Library => Model::GLCompute,
            Stage::RayGeneration => Model::RayGenerationKHR,
            Stage::Intersection => Model::IntersectionKHR,
            Stage::AnyHit => Model::AnyHitKHR,
            Stage::ClosestHit => Model::ClosestHitKHR,
            Stage::Miss => Model::MissKHR,
            Stage::Callable => Model::CallableKHR,
            Stage::Mesh if is_ext => Model::MeshEXT,
            Stage::Mesh => Model::MeshNV,
            Stage::Amplification if is_ext => Model::TaskEXT,
            Stage::Amplification => Model::TaskNV,
        }
    }

    fn add_pixel_modes(&mut self, entry: &EntryPoint, has_interlock: bool, facts: &[Facts], modes: &mut Modes) {
        modes.add(Mode::OriginUpperLeft, &[]);
        if entry.attributes.early_depth_stencil {
            modes.add(Mode::EarlyFragmentTests, &[]);
        }
        if entry.attributes.wave_ops_include_helper_lanes {
            self.declare_extension(Extension::MaximalReconvergence.name());
            self.declare_extension(Extension::QuadControl.name());
            self.require(Capability::QuadControlKHR);
            modes.add(Mode::MaximallyReconvergesKHR, &[]);
            modes.add(Mode::RequireFullQuadsKHR, &[]);
        }
        let depth = Some(BuiltIn::FragDepth as u32);
        let is_inline_depth =
            |kind: &GlobalKind| matches!(kind, GlobalKind::Spirv { builtin, .. } if *builtin == depth);
        let mut globals = (0..).map(GlobalId).zip(&self.module.globals);
        if globals.any(|(id, global)| is_inline_depth(&global.kind) && self.is_used(id, facts)) {
            modes.add(Mode::DepthReplacing, &[]);
        }
        let mut interlock = (Mode::PixelInterlockOrderedEXT, Capability::FragmentShaderPixelInterlockEXT);
        for value in entry.varyings.iter().filter_map(|&id| self.module.global(id).varying()?.semantic.system_value()) {
            let depth: &[Mode] = match value {
                SystemValue::Depth => &[Mode::DepthReplacing],
                SystemValue::DepthGreaterEqual => &[Mode::DepthReplacing, Mode::DepthGreater],
                SystemValue::DepthLessEqual => &[Mode::DepthReplacing, Mode::DepthLess],
                _ => &[],
            };
            depth.iter().for_each(|&mode| modes.add(mode, &[]));
            interlock = match value {
                SystemValue::SampleIndex => {
                    (Mode::SampleInterlockOrderedEXT, Capability::FragmentShaderSampleInterlockEXT)
                }
                SystemValue::ShadingRate => {
                    (Mode::ShadingRateInterlockOrderedEXT, Capability::FragmentShaderShadingRateInterlockEXT)
                }
                _ => interlock,
            };
        }
        if has_interlock {
            modes.add(interlock.0, &[]);
            self.require_from(Extension::Interlock, interlock.1);
        }
    }

    fn add_derivative_mode(&mut self, is_linear: bool, modes: &mut Modes) {
        let (mode, capability) = if is_linear {
            (Mode::DerivativeGroupLinearKHR, Capability::ComputeDerivativeGroupLinearKHR)
        } else {
            (Mode::DerivativeGroupQuadsKHR, Capability::ComputeDerivativeGroupQuadsKHR)
        };
        let is_nv = !self.options.permits(Extension::ComputeDerivatives)
            && self.options.permits(Extension::NvComputeDerivatives);
        self.require_from(
            if is_nv { Extension::NvComputeDerivatives } else { Extension::ComputeDerivatives },
            capability,
        );
        modes.add(mode, &[]);
    }

    /// The modes that flags and `vk::` attributes ask for.
    fn add_requested_modes(&self, entry: &EntryPoint, modes: &mut Modes) {
        // As in DXC, the named ones mean nothing outside a pixel shader.
        let applies = |mode: &&VulkanMode| entry.stage == Stage::Pixel || matches!(mode, VulkanMode::Numbered(_));
        for &requested in entry.attributes.vulkan_modes.iter().filter(applies) {
            modes.add_numbered(vulkan_mode(requested), &[]);
        }
        for mode in entry.execution_modes.iter().filter(|mode| !mode.by_id) {
            modes.add_numbered(
                mode.mode,
                &mode
                    .operands
                    .iter()
                    .flat_map(|&operand| match operand {
                        ModeOperand::Constant(value) => self.literal(value),
                        ModeOperand::Specialized(_) => Words::new(),
                    })
                    .collect::<Words>(),
            );
        }
        if self.options.maximal_reconvergence {
            modes.add(Mode::MaximallyReconvergesKHR, &[]);
        }
        let float_controls = [
            (self.options.ieee_strict, Mode::SignedZeroInfNanPreserve),
            (self.options.denormals == Denormals::Preserve, Mode::DenormPreserve),
            (self.options.denormals == Denormals::FlushToZero, Mode::DenormFlushToZero),
        ];
        float_controls.into_iter().filter(|row| row.0).for_each(|(_, mode)| modes.add(mode, &[32]));
    }
}

fn vulkan_mode(mode: VulkanMode) -> u32 {
    (match mode {
        VulkanMode::Numbered(number) => return number,
        VulkanMode::DepthUnchanged => Mode::DepthUnchanged,
        VulkanMode::PostDepthCoverage => Mode::PostDepthCoverage,
        VulkanMode::EarlyAndLateTests => Mode::EarlyAndLateFragmentTestsAMD,
        VulkanMode::StencilUnchangedFront => Mode::StencilRefUnchangedFrontAMD,
        VulkanMode::StencilGreaterEqualFront => Mode::StencilRefGreaterFrontAMD,
        VulkanMode::StencilLessEqualFront => Mode::StencilRefLessFrontAMD,
        VulkanMode::StencilUnchangedBack => Mode::StencilRefUnchangedBackAMD,
        VulkanMode::StencilGreaterEqualBack => Mode::StencilRefGreaterBackAMD,
        VulkanMode::StencilLessEqualBack => Mode::StencilRefLessBackAMD,
    }) as u32
}

fn add_stage_modes(entry: &EntryPoint, modes: &mut Modes) {
    let attributes = &entry.attributes;
    let sets_size_by_id = entry.execution_modes.iter().any(|mode| mode.mode == Mode::LocalSizeId as u32);
    if let Some(threads) = attributes.threads.filter(|_| entry.stage.has_thread_groups() && !sets_size_by_id) {
        modes.add(Mode::LocalSize, &threads);
    }
    let domain = attributes.domain.map(|domain| match domain {
        Domain::Isoline => Mode::Isolines,
        Domain::Triangle => Mode::Triangles,
        Domain::Quad => Mode::Quads,
    });
    let (flags, vertices) = match entry.stage {
        Stage::Domain => ([domain, None, None], None),
        Stage::Hull => {
            let spacing = attributes.partitioning.map(|partitioning| match partitioning {
                Partitioning::Integer | Partitioning::Pow2 => Mode::SpacingEqual,
                Partitioning::FractionalOdd => Mode::SpacingFractionalOdd,
                Partitioning::FractionalEven => Mode::SpacingFractionalEven,
            });
            let order = attributes.output_topology.and_then(|topology| match topology {
                OutputTopology::Point => Some(Mode::PointMode),
                OutputTopology::TriangleClockwise => Some(Mode::VertexOrderCw),
                OutputTopology::TriangleCounterclockwise => Some(Mode::VertexOrderCcw),
                _ => None,
            });
            ([domain, spacing, order], attributes.output_control_points)
        }
        Stage::Geometry => {
            modes.add(Mode::Invocations, &[attributes.instances.unwrap_or(1)]);
            let input = entry.input_primitive.map(|primitive| match primitive {
                InputPrimitive::Point => Mode::InputPoints,
                InputPrimitive::Line => Mode::InputLines,
                InputPrimitive::Triangle => Mode::Triangles,
                InputPrimitive::LineAdjacency => Mode::InputLinesAdjacency,
                InputPrimitive::TriangleAdjacency => Mode::InputTrianglesAdjacency,
            });
            let output = match entry.streams.first() {
                Some(StreamTopology::Line) => Mode::OutputLineStrip,
                Some(StreamTopology::Triangle) => Mode::OutputTriangleStrip,
                _ => Mode::OutputPoints,
            };
            ([input, Some(output), None], attributes.max_vertex_count)
        }
        Stage::Mesh => {
            modes.add(Mode::OutputPrimitivesEXT, &[entry.mesh.max_primitives]);
            let output = match attributes.output_topology {
                Some(OutputTopology::Point) => Mode::OutputPoints,
                Some(OutputTopology::Line) => Mode::OutputLinesEXT,
                _ => Mode::OutputTrianglesEXT,
            };
            ([Some(output), None, None], Some(entry.mesh.max_vertices))
        }
        _ => return,
    };
    flags.into_iter().flatten().for_each(|mode| modes.add(mode, &[]));
    vertices.into_iter().for_each(|count| modes.add(Mode::OutputVertices, &[count]));
}
