//! Global variables other than descriptors.

use hlslc_interface::{SpirvAttributes, Stage};
use hlslc_ir::{Global, GlobalId, GlobalKind, Module, Resource, Space, Type, TypeKind};
use hlslc_source::Span;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, Op as Code, StorageClass};

use super::Writer;
use super::binary::{Id, Section, string};
use crate::Extension;
use crate::layout::ShapeId;
use crate::varyings::StageVariable;

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub id: Id,
    pub class: u32,
    /// The type of one descriptor; for any other variable, the type that it holds.
    pub element: Id,
    /// How a buffer's contents are stored.
    pub shape: ShapeId,
    pub is_volatile: bool,
    /// Its position among the declarations.
    pub number: usize,
}

pub struct Declaration {
    /// Variables are written in this order, which is the source's. Those without one come first.
    pub order: Option<u32>,
    pub id: Id,
    pub class: u32,
    /// Its number, and where the source asks for it.
    pub builtin: Option<(u32, Span)>,
    pub pointer_type: Id,
    pub initializer: Option<Id>,
}

pub struct Variables {
    by_global: Vec<Option<Variable>>,
    /// Built-in inputs by their number, their type and whether they are flat. An entry point may list each only once.
    builtins: FxHashMap<(u32, Id, bool), Variable>,
    pub declarations: Vec<Declaration>,
    /// The declarations that are the device's heaps.
    pub heaps: Vec<Id>,
    /// The outgoing ray payloads and the outgoing callable data, each of which is at the location of its position.
    pub ray_data: [Vec<GlobalId>; 2],
    /// `groupshared` variables that are passed to `DispatchMesh`.
    task_payloads: Vec<GlobalId>,
}

impl Variables {
    pub fn new(module: &Module) -> Variables {
        let mut task_payloads = Vec::new();
        if module.entry_points.iter().any(|entry| entry.stage == Stage::Amplification) {
            for function in &module.functions {
                let dispatches =
                    function.values().filter(|&value| function.inst(value).op == hlslc_ir::Op::DispatchMesh);
                task_payloads.extend(dispatches.filter_map(|value| module.pool.as_global(function.args(value)[3])));
            }
        }
        let (builtins, declarations, heaps, ray_data) = Default::default();
        Variables {
            by_global: vec![None; module.globals.len()],
            builtins,
            declarations,
            heaps,
            ray_data,
            task_payloads,
        }
    }

    pub fn declared(&self, id: GlobalId) -> Option<Variable> {
        self.by_global[id.index()]
    }

    pub fn write(&self, section: &mut Section) {
        let mut sorted: Vec<&Declaration> = self.declarations.iter().collect();
        sorted.sort_by_key(|declaration| declaration.order);
        for declaration in sorted {
            let Declaration { id, class, pointer_type, initializer, .. } = *declaration;
            let code = if self.heaps.contains(&id) { Code::UntypedVariableKHR } else { Code::Variable };
            section.push(code, &[pointer_type, id, class], initializer.as_slice());
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn storage_class(&self, space: Space) -> u32 {
        (match space {
            Space::Function => StorageClass::Function,
            Space::Private => StorageClass::Private,
            Space::Workgroup => StorageClass::Workgroup,
            Space::Input => StorageClass::Input,
            Space::Output => StorageClass::Output,
            Space::Resource => StorageClass::UniformConstant,
            Space::ReadOnlyStorage | Space::Storage if self.version() >= 4 => StorageClass::StorageBuffer,
            Space::Uniform | Space::ReadOnlyStorage | Space::Storage => StorageClass::Uniform,
            Space::Texel => StorageClass::Image,
            Space::Device => StorageClass::PhysicalStorageBuffer,
            Space::Record => StorageClass::NodePayloadAMDX,
            Space::Payload => StorageClass::RayPayloadKHR,
            Space::IncomingPayload => StorageClass::IncomingRayPayloadKHR,
            Space::CallableData => StorageClass::CallableDataKHR,
            Space::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
            Space::HitAttribute => StorageClass::HitAttributeKHR,
            Space::TaskPayload if self.options.permits(Extension::MeshShader) => StorageClass::TaskPayloadWorkgroupEXT,
            Space::TaskPayload if self.module.profile.stage == Stage::Amplification => StorageClass::Private,
            Space::TaskPayload => StorageClass::Input,
            Space::Spirv(number) => return number,
        }) as u32
    }

    pub(super) fn variable(&mut self, id: GlobalId) -> Variable {
        if let Some(variable) = self.variables.declared(id) {
            return variable;
        }
        let global = self.module.global(id);
        let used_at = self.span;
        if global.span != Span::NONE {
            self.span = global.span;
        }
        let variable = match (&global.kind, self.varyings.variables.get(&id)) {
            (_, Some(stage_variable)) => self.declare_stage_variable(id, global, stage_variable),
            (GlobalKind::Resource(resource), _) => self.declare_descriptor(id, global, resource),
            (GlobalKind::Spirv { builtin, attributes }, _) => {
                self.declare_inline_variable(id, global, *builtin, attributes)
            }
            (GlobalKind::Varying(_), _) => {
                self.error("this input or output can only be read or written whole here");
                self.declare_plain(id, global)
            }
            (GlobalKind::Variable { .. }, _) => self.declare_plain(id, global),
        };
        self.span = used_at;
        self.variables.by_global[id.index()] = Some(variable);
        variable
    }

    pub(super) fn add_variable(&mut self, order: u32, name: &str, class: u32, ty: Id) -> Variable {
        let (pointer_type, id) = (self.pointer_type(class, ty), self.binary.new_id());
        self.binary.name(id, name);
        let number = self.variables.declarations.len();
        self.variables.declarations.push(Declaration {
            order: Some(order),
            id,
            class,
            builtin: None,
            pointer_type,
            initializer: None,
        });
        Variable { id, class, element: ty, shape: ShapeId::LOGICAL, is_volatile: false, number }
    }

    /// The decorations that follow from the type of a variable, global or local.
    pub(super) fn decorate_for_type(&mut self, variable: Id, ty: Type) {
        let types = &self.module.pool.types;
        if self.is_relaxed(ty) {
            self.binary.decorate(variable, Decoration::RelaxedPrecision, &[]);
        }
        if let TypeKind::BufferPointer(_) = types.kind(types.innermost(ty)) {
            self.binary.decorate(variable, Decoration::AliasedPointer, &[]);
        }
        if types.contains(ty, &|kind| matches!(kind, TypeKind::RayQuery(_))) {
            self.error("a RayQuery cannot be chosen at run time");
        }
    }

    fn declare_plain(&mut self, id: GlobalId, global: &Global) -> Variable {
        let space = if self.variables.task_payloads.contains(&id) { Space::TaskPayload } else { global.space };
        if matches!(space, Space::Payload | Space::CallableData | Space::HitAttribute) {
            self.require_ray_tracing();
        }
        let ty = self.type_id(global.ty);
        let variable = self.add_variable(id.0, &global.name, self.storage_class(space), ty);
        self.decorate_for_type(variable.id, global.ty);
        if let GlobalKind::Variable { initializer: Some(value) } = global.kind
            && !self.module.pool.is_undefined(value)
        {
            self.variables.declarations[variable.number].initializer = Some(self.constant(value));
        }
        if matches!(space, Space::Payload | Space::CallableData) {
            let kind = &mut self.variables.ray_data[usize::from(space == Space::CallableData)];
            self.binary.decorate(variable.id, Decoration::Location, &[kind.len() as u32]);
            kind.push(id);
        }
        variable
    }

    fn declare_stage_variable(&mut self, id: GlobalId, global: &Global, declared: &'a StageVariable) -> Variable {
        let ty = self.type_id(global.ty);
        let is_flat = declared.decorations.contains(&(Decoration::Flat, None));
        let shared =
            declared.builtin.filter(|_| global.space == Space::Input).map(|builtin| (builtin as u32, ty, is_flat));
        if declared.builtin == Some(BuiltIn::PointSize) && declared.stage == Stage::Pixel {
            self.error("Vulkan does not give the built-in PointSize to a pixel shader");
        }
        if let Some(builtin) = declared.builtin {
            self.require_builtin(builtin, declared.stage);
        }
        if let Some(&known) = shared.and_then(|key| self.variables.builtins.get(&key)) {
            return known;
        }
        let mut variable = self.add_variable(id.0, &declared.name, self.storage_class(global.space), ty);
        self.decorate_for_type(variable.id, global.ty);
        if let Some(builtin) = declared.builtin {
            self.decorate_builtin(&mut variable, builtin as u32);
        }
        let has_streams = self.has_streams;
        for &(decoration, operand) in declared.decorations.iter().filter(|it| has_streams || it.0 != Decoration::Stream)
        {
            self.binary.decorate(variable.id, decoration, operand.as_slice());
            match decoration {
                Decoration::Sample => self.require(Capability::SampleRateShading),
                Decoration::Stream => self.require(Capability::GeometryStreams),
                Decoration::PerVertexKHR => {
                    self.require_from(Extension::Barycentrics, Capability::FragmentBarycentricKHR)
                }
                _ => {}
            }
        }
        if self.has_16_bit_parts(global.ty) {
            self.require_from(Extension::Storage16Bit, Capability::StorageInputOutput16);
        }
        if self.options.reflect && !declared.semantic.is_empty() {
            self.decorate_for_reflection(variable.id, Decoration::UserSemantic, &declared.semantic);
        }
        self.decorate_inline(variable.id, None, &declared.attributes);
        self.variables.builtins.extend(shared.map(|key| (key, variable)));
        variable
    }

    pub(super) fn decorate_for_reflection(&mut self, id: Id, decoration: Decoration, text: &str) {
        self.require_extension(Extension::HlslFunctionality);
        self.binary.decorations.push(Code::DecorateString, &[id, decoration as u32], &string(text));
    }

    fn decorate_builtin(&mut self, variable: &mut Variable, builtin: u32) {
        use BuiltIn::*;
        self.binary.decorate(variable.id, Decoration::BuiltIn, &[builtin]);
        self.variables.declarations[variable.number].builtin = Some((builtin, self.span));
        let mut stages = self.module.entry_points.iter().map(|entry| entry.stage);
        variable.is_volatile = match BuiltIn::from_u32(builtin) {
            Some(HelperInvocation) => self.version() >= 6,
            Some(RayTmaxKHR) => stages.any(|stage| stage == Stage::Intersection),
            // Tracing a ray or calling a shader may move a thread to another subgroup.
            Some(
                SubgroupSize
                | SubgroupLocalInvocationId
                | SubgroupEqMask
                | SubgroupGeMask
                | SubgroupGtMask
                | SubgroupLeMask
                | SubgroupLtMask
                | SMIDNV
                | WarpIDNV,
            ) => stages.any(|stage| stage.is_ray_tracing() && stage != Stage::AnyHit),
            _ => false,
        };
        if variable.is_volatile && !self.has_vulkan_memory_model {
            self.binary.decorate(variable.id, Decoration::Volatile, &[]);
        }
    }

    /// A built-in input that no parameter declares.
    pub(super) fn builtin_input(&mut self, builtin: u32, ty: Type, stage: Stage) -> Variable {
        let is_flat = stage == Stage::Pixel && ty.as_vector().is_some_and(|(scalar, _)| !scalar.is_float());
        let key = (builtin, self.type_id(ty), is_flat);
        if let Some(builtin) = BuiltIn::from_u32(builtin) {
            self.require_builtin(builtin, stage);
        }
        if let Some(&known) = self.variables.builtins.get(&key) {
            return known;
        }
        let mut variable = self.add_variable(u32::MAX, "", StorageClass::Input as u32, key.1);
        self.decorate_builtin(&mut variable, builtin);
        if is_flat {
            self.binary.decorate(variable.id, Decoration::Flat, &[]);
        }
        self.variables.builtins.insert(key, variable);
        variable
    }

    fn declare_inline_variable(
        &mut self,
        id: GlobalId,
        global: &Global,
        builtin: Option<u32>,
        attributes: &'a SpirvAttributes,
    ) -> Variable {
        let stage = self.module.profile.stage;
        let mut variable = match builtin {
            Some(builtin) if global.space == Space::Input => self.builtin_input(builtin, global.ty, stage),
            _ => self.declare_plain(id, global),
        };
        if let Some(builtin) = builtin.filter(|_| global.space != Space::Input) {
            self.decorate_builtin(&mut variable, builtin);
            BuiltIn::from_u32(builtin).into_iter().for_each(|builtin| self.require_builtin(builtin, stage));
        }
        self.decorate_slot(id, variable.id);
        self.decorate_inline(variable.id, None, attributes);
        variable
    }

    pub(super) fn keeps_unused_inputs(&self) -> bool {
        self.options.disable_optimizations || self.options.preserve_interface
    }

    /// What stays in the module though no code refers to it.
    pub(super) fn declare_unused(&mut self) {
        let keeps_all = self.options.disable_optimizations;
        if !keeps_all && !self.options.preserve_bindings {
            return;
        }
        for (id, global) in (0..).map(GlobalId).zip(&self.module.globals) {
            let has = |test: fn(&Resource) -> bool| global.resource().is_some_and(test);
            let is_split =
                has(|resource| resource.first_of_struct.is_some()) || self.descriptors.flattened.contains(&id);
            let is_unbound_block = has(|resource| resource.binding.push_constant || resource.binding.shader_record);
            if !is_split && self.descriptors.slots.contains_key(&id) || keeps_all && is_unbound_block {
                self.variable(id);
            }
        }
        if keeps_all {
            for index in 0..self.module.spec_constants.len() {
                self.spec_constant(index);
            }
        }
    }
}
