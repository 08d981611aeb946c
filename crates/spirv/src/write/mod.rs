//! Turns the IR into words. Types, constants and variables are declared when they are first needed.

mod arithmetic;
mod binary;
mod body;
mod constants;
mod control;
mod debug;
mod debug_types;
mod descriptor;
mod entry;
mod features;
mod handles;
mod heap;
mod image;
mod inline;
mod memory;
mod needs;
mod node;
mod ray;
mod stage;
mod types;
mod variables;
mod wave;

use hlslc_ir::{FunctionId, Module, Op, Type};
use hlslc_source::{Diagnostics, SourceMap, Span};
use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Capability, MemoryModel, Op as Code, SourceLanguage};

use crate::check::SourceFacts;
use crate::descriptors::Descriptors;
use crate::layout::{Layouts, ShapeId};
use crate::raise::exits::Role;
use crate::varyings::Varyings;
use crate::{Extension, Options};
use binary::{Binary, Id, Section};
use debug::Debug;
use variables::Variables;

/// The largest id that every driver accepts.
const DEFAULT_MAX_ID: u32 = 0x3f_ffff;

/// A module that is ready to be written, with what the earlier steps decided about it.
pub struct Input<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    pub descriptors: &'a Descriptors,
    pub varyings: &'a Varyings,
    /// For each function, the roles of its constructs.
    pub roles: &'a [Vec<Role>],
    /// One for each entry point.
    pub source_facts: &'a [SourceFacts],
    pub map: &'a SourceMap,
}

struct Writer<'a> {
    module: &'a Module,
    options: &'a Options,
    descriptors: &'a Descriptors,
    varyings: &'a Varyings,
    diagnostics: &'a mut Diagnostics,
    /// The place of whatever is being written.
    span: Span,
    binary: Binary,
    capabilities: Vec<u32>,
    extensions: Vec<&'a str>,
    has_vulkan_memory_model: bool,
    /// Some geometry shader writes to a stream other than its first, which needs a device feature.
    has_streams: bool,
    layouts: Layouts<'a>,
    /// By the type's index.
    logical_types: Vec<Id>,
    stored_types: FxHashMap<(Type, ShapeId), Id>,
    matrix_wrappers: FxHashMap<(Id, ShapeId), Id>,
    /// By name, element, shape and storage class.
    blocks: FxHashMap<(String, Type, ShapeId, u32), Id>,
    /// Buffer pointers whose pointees are being declared, and their ids if something has referred to them.
    open_pointers: Vec<(Type, Id)>,
    /// By the constant's index.
    constants: Vec<Id>,
    spec_constants: Vec<Id>,
    variables: Variables,
    function_ids: Vec<Id>,
    glsl: Id,
    debug: Option<Box<Debug<'a>>>,
}

pub fn write<'a>(input: &Input<'a>, diagnostics: &'a mut Diagnostics) -> Vec<u32> {
    let Input { module, options, descriptors, varyings, .. } = *input;
    let inline_attributes = module.inline_instructions.iter().map(|inline| &inline.attributes).chain([&module.spirv]);
    let mut inline_capabilities = inline_attributes.flat_map(|attributes| &attributes.capabilities);
    let mut writer = Writer {
        module,
        options,
        descriptors,
        varyings,
        diagnostics,
        span: Span::NONE,
        binary: Binary::default(),
        capabilities: Vec::new(),
        extensions: Vec::new(),
        has_vulkan_memory_model: options.vulkan_memory_model
            || fences_records(module)
            || inline_capabilities.any(|&capability| capability == Capability::VulkanMemoryModel as u32),
        has_streams: module.entry_points.iter().any(|entry| entry.streams.len() > 1)
            && (module.functions.iter().flat_map(|function| &function.insts))
                .any(|inst| matches!(inst.op, Op::EmitVertex(1..) | Op::RestartStrip(1..))),
        layouts: Layouts::new(&module.pool),
        logical_types: vec![0; module.pool.types.count()],
        stored_types: FxHashMap::default(),
        matrix_wrappers: FxHashMap::default(),
        blocks: FxHashMap::default(),
        open_pointers: Vec::new(),
        constants: vec![0; module.pool.constant_count()],
        spec_constants: vec![0; module.spec_constants.len()],
        variables: Variables::new(module),
        function_ids: vec![0; module.functions.len()],
        glsl: 0,
        debug: None,
    };
    if let Some(settings) = &options.debug_info {
        let mut debug = Box::new(Debug::new(settings, input.map, &module.frames));
        writer.write_sources(writer.source_version(), &mut debug);
        writer.debug = Some(debug);
    }
    writer.write_module(input);
    writer.finish()
}

/// Only the Vulkan memory model has a barrier for a node's records.
fn fences_records(module: &Module) -> bool {
    let fences = |function: &hlslc_ir::Function| {
        let mut barriers = function.values().filter(|&value| matches!(function.inst(value).op, Op::GeneralBarrier));
        barriers.any(|value| {
            stage::barrier_memory(function, &module.pool, function.args(value)[0])
                .is_some_and(|it| it & stage::NODE_MEMORY != 0)
        })
    };
    module
        .entry_points
        .iter()
        .any(|entry| entry.stage == hlslc_interface::Stage::Node && fences(module.function(entry.function)))
}

impl Writer<'_> {
    /// Returns an id that stands for nothing: a module with errors is thrown away.
    fn error(&mut self, message: impl Into<String>) -> Id {
        self.diagnostics.error(self.span, message);
        0
    }

    fn version(&self) -> u32 {
        self.options.environment.spirv_minor()
    }

    fn max_id(&self) -> u32 {
        self.options.max_id.unwrap_or(DEFAULT_MAX_ID)
    }

    fn source_version(&self) -> u32 {
        600 + 10 * u32::from(self.module.profile.model.minor)
    }

    fn function_id(&mut self, function: FunctionId) -> Id {
        if self.function_ids[function.index()] == 0 {
            self.function_ids[function.index()] = self.binary.new_id();
        }
        self.function_ids[function.index()]
    }

    fn write_module(&mut self, input: &Input) {
        let module = self.module;
        self.require_stages();
        self.require_all(&module.spirv);
        let mut in_use = vec![false; module.functions.len()];
        for id in module.roots().flat_map(|root| hlslc_opt::reachable_functions(module, root)) {
            in_use[id.index()] = true;
        }
        let mut facts = vec![body::Facts::default(); module.functions.len()];
        // Functions that are only declared must come first.
        for has_body in [false, true] {
            for (index, function) in module.functions.iter().enumerate() {
                if in_use[index] && function.insts.is_empty() != has_body {
                    facts[index] = body::write_function(self, FunctionId(index as u32), &input.roles[index]);
                }
            }
        }
        self.declare_unused();
        self.decorate_image_access();
        for (index, &source) in input.source_facts.iter().enumerate() {
            self.write_entry_point(index, source, &facts);
        }
    }

    fn finish(mut self) -> Vec<u32> {
        self.span = Span::NONE;
        if self.module.entry_points.is_empty() {
            self.require(Capability::Linkage);
        }
        let mut memory_model = MemoryModel::GLSL450;
        if self.has_vulkan_memory_model {
            if self.version() < 3 {
                self.error("the Vulkan memory model needs -fspv-target-env=vulkan1.1 or later");
            }
            self.require_from(Extension::VulkanMemoryModel, Capability::VulkanMemoryModel);
            memory_model = MemoryModel::Vulkan;
        }
        let has_addresses = self.capabilities.contains(&(Capability::PhysicalStorageBufferAddresses as u32));
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };

        let binary = &self.binary;
        let mut all = Section::default();
        all.words.reserve(binary.functions.words.len() + 2 * binary.declarations.words.len() + 256);
        all.words.extend([spirv::MAGIC_NUMBER, 1 << 16 | self.version() << 8, 0, binary.last_id + 1, 0]);
        self.capabilities.iter().for_each(|&capability| all.push(Code::Capability, &[capability], &[]));
        self.extensions.iter().for_each(|name| all.push(Code::Extension, &binary::string(name), &[]));
        all.append(&binary.imports);
        all.push(Code::MemoryModel, &[addressing as u32, memory_model as u32], &[]);
        [&binary.entry_points, &binary.modes, &binary.strings].into_iter().for_each(|section| all.append(section));
        match self.debug.as_ref().map(|debug| &debug.sources).filter(|sources| !sources.words.is_empty()) {
            Some(sources) => all.append(sources),
            None => all.push(Code::Source, &[SourceLanguage::HLSL as u32, self.source_version()], &[]),
        }
        [&binary.names, &binary.decorations, &binary.declarations].into_iter().for_each(|section| all.append(section));
        self.variables.write(&mut all);
        all.append(&binary.functions);

        let max_id = self.max_id();
        if self.binary.last_id > max_id {
            self.error(format!("the module needs more than {max_id} ids; -fspv-max-id raises the limit"));
        }
        if all.overflowed {
            self.error("an array, a switch or a string is too long for one SPIR-V instruction");
        }
        all.words
    }
}
