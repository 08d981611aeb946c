//! Translates SPIR-V: here the entry points, and the global variables that connect them to the host.

mod arithmetic;
mod extended;
mod function;
mod image;
mod memory;
mod module;
mod stages;
mod wave;

use anyhow::{Context, Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, LinkageType, Op as Code, StorageClass};

use crate::builder::{Builder, Label, Storage};
use crate::program::{Op, Program, Register, system};
use crate::scalar::Type;
use crate::{NON_UNIFORM, Programs};
use memory::Layout;
use module::{Entry, Id, Kind, Module};

pub const PUSH_CONSTANTS: &str = "push constants";
pub const DEVICE_MEMORY: &str = "device memory";

/// Without shifts, `t0` and `u0` have one binding. Keeping them apart keeps a store from changing a constant.
#[derive(Clone, Copy)]
pub enum Access {
    ReadOnly,
    Writable,
}

pub fn binding_name(access: Access, set: u32, binding: u32) -> String {
    format!("set {set} {} binding {binding}", if matches!(access, Access::ReadOnly) { "read-only" } else { "writable" })
}

#[derive(Clone)]
struct Callee {
    start: Label,
    parameters: Vec<Register>,
    results: Vec<Register>,
}

#[derive(Clone)]
struct Value {
    ty: Id,
    registers: Vec<Register>,
}

/// The translation of one entry point or exported function.
struct Shader<'a> {
    module: &'a Module<'a>,
    b: &'a Builder,
    entry: Option<&'a Entry<'a>>,
    values: FxHashMap<Id, Value>,
    /// For pointers into matrices and arrays of descriptors, what their types do not say.
    layouts: FxHashMap<Id, Layout>,
    /// The regions of descriptors that were chosen by an index that is not constant.
    indexed: FxHashSet<Register>,
    callees: FxHashMap<Id, Callee>,
    pending: Vec<Id>,
    /// The global variables that the code uses, whose registers are filled before it runs.
    variables: Vec<Id>,
}

pub fn translate(binary: &[u8]) -> Result<Programs> {
    let words: Vec<u32> = binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let module = Module::read(&words)?;
    let build = |function, entry| {
        let (b, (values, layouts, indexed, callees, pending, variables)) = (Builder::new(), Default::default());
        let mut shader =
            Shader { module: &module, b: &b, entry, values, layouts, indexed, callees, pending, variables };
        shader.translate_entry(function)?;
        let group_size = shader.group_size()?;
        Ok::<Program, _>(b.finish(group_size))
    };
    let mut programs: Programs =
        module.entries.iter().map(|it| (it.name.clone(), build(it.function, Some(it)))).collect();
    for &function in module.functions.keys() {
        if let Some([name @ .., linkage]) = module.decoration(function, None, Decoration::LinkageAttributes)
            && *linkage == LinkageType::Export as u32
        {
            programs.entry(module::text(name)).or_insert_with(|| build(function, None));
        }
    }
    Ok(programs)
}

impl Shader<'_> {
    fn model(&self) -> Option<ExecutionModel> {
        self.entry.map(|entry| entry.model)
    }

    fn group_size(&self) -> Result<Option<[u32; 3]>> {
        let mode = |mode| self.module.mode(self.entry?.function, mode);
        Ok(
            match (
                mode(ExecutionMode::LocalSize),
                mode(ExecutionMode::LocalSizeId),
                mode(ExecutionMode::OutputVertices),
            ) {
                (Some(&[x, y, z]), ..) => Some([x, y, z]),
                (_, Some(&[x, y, z]), _) => {
                    Some([self.module.constant(x)?, self.module.constant(y)?, self.module.constant(z)?])
                }
                (.., Some(&[points])) if self.model() == Some(ExecutionModel::TessellationControl) => {
                    Some([points.max(1), 1, 1])
                }
                _ => None,
            },
        )
    }

    fn translate_entry(&mut self, function: Id) -> Result<()> {
        let (b, callee, start) = (self.b, self.callee(function)?, self.b.new_label());
        b.jump(start);
        while let Some(function) = self.pending.pop() {
            self.translate_function(function)?;
        }
        b.place(start);
        while let Some(variable) = self.variables.pop() {
            b.assign(&self.get(variable)?, &[self.global_address(variable)?]);
        }
        let mut arguments = Vec::new();
        for (index, ty) in self.parameter_types(function)?.into_iter().enumerate() {
            let region = b.per_thread(b.seeded(&format!("argument {index}")));
            match self.module.kind(ty)? {
                Kind::Pointer(..) => arguments.push(region),
                _ => arguments.extend(b.load_cells(&self.module.scalars(ty)?, region)),
            }
        }
        b.assign(&callee.parameters, &arguments);
        b.call(callee.start);
        let types = self.module.scalars(self.module.functions[&function][0].words[0])?;
        b.store_cells(&types, b.per_thread(b.output("result")), &callee.results);
        b.control(Op::Stop);
        Ok(())
    }

    fn parameter_types(&self, function: Id) -> Result<Vec<Id>> {
        let code = self.module.functions.get(&function).context("a function is missing")?;
        Ok(code.iter().filter(|it| it.op == Code::FunctionParameter).map(|it| it.words[0]).collect())
    }

    fn callee(&mut self, function: Id) -> Result<Callee> {
        if !self.callees.contains_key(&function) {
            let count =
                self.parameter_types(function)?.into_iter().map(|ty| self.module.cells(ty)).sum::<Result<_>>()?;
            let results = self.b.registers(self.module.cells(self.module.functions[&function][0].words[0])?);
            self.callees
                .insert(function, Callee { start: self.b.new_label(), parameters: self.b.registers(count), results });
            self.pending.push(function);
        }
        Ok(self.callees[&function].clone())
    }

    fn built_in(&self, variable: Id) -> Option<BuiltIn> {
        self.module.number(variable, None, Decoration::BuiltIn).and_then(BuiltIn::from_u32)
    }

    fn interface_name(&self, variable: Id) -> String {
        let [location, component, index] = [Decoration::Location, Decoration::Component, Decoration::Index]
            .map(|it| self.module.number(variable, None, it).unwrap_or(0));
        let is_patch = self.module.decoration(variable, None, Decoration::Patch).is_some();
        let stream = self.module.number(variable, None, Decoration::Stream).unwrap_or(0);
        let name = match self.built_in(variable) {
            Some(built_in) => format!("{built_in:?}"),
            None => format!("{}location {location}.{component}.{index}", if is_patch { "patch " } else { "" }),
        };
        if stream == 0 { name } else { format!("stream {stream} {name}") }
    }

    /// The inputs that say which thread this is, and so cannot be seeded.
    fn thread_identity(&self, variable: Id) -> Option<Vec<Register>> {
        Some(match self.built_in(variable)? {
            BuiltIn::GlobalInvocationId => (system::GLOBAL_ID..).take(3).collect(),
            BuiltIn::LocalInvocationId => (system::LOCAL_ID..).take(3).collect(),
            BuiltIn::WorkgroupId => (system::GROUP_ID..).take(3).collect(),
            BuiltIn::LocalInvocationIndex => vec![system::THREAD],
            BuiltIn::InvocationId if self.model() == Some(ExecutionModel::TessellationControl) => vec![system::THREAD],
            BuiltIn::SubgroupSize => vec![system::WAVE_SIZE],
            BuiltIn::SubgroupLocalInvocationId => vec![system::LANE],
            BuiltIn::SubgroupId => vec![system::WAVE],
            BuiltIn::SubgroupLtMask => self.b.lane_mask(self.b.lower_lanes()),
            _ => return None,
        })
    }

    /// The region of all the elements of a binding.
    fn descriptors(&self, variable: Id, class: StorageClass, mut ty: Id) -> Result<Register> {
        let module = self.module;
        while let &Kind::Array(element, _) = module.kind(ty)? {
            ty = element;
        }
        let has =
            |wanted| module.decoration(variable, None, wanted).or(module.decoration(ty, Some(0), wanted)).is_some();
        let is_writable = match *module.kind(ty)? {
            Kind::Image(description) => description[5] == image::STORAGE,
            Kind::Struct(_) => {
                let is_storage = class == StorageClass::StorageBuffer
                    || module.decoration(ty, None, Decoration::BufferBlock).is_some();
                is_storage && !has(Decoration::NonWritable)
            }
            _ => false,
        };
        let [set, binding] =
            [Decoration::DescriptorSet, Decoration::Binding].map(|it| module.number(variable, None, it).unwrap_or(0));
        let region =
            self.b.seeded(&binding_name(if is_writable { Access::Writable } else { Access::ReadOnly }, set, binding));
        if is_writable {
            self.b.declare(region, if has(Decoration::Coherent) { "coherent" } else { "not coherent" });
        }
        Ok(region)
    }

    fn global_address(&mut self, variable: Id) -> Result<Register> {
        use StorageClass::*;
        let (b, words) = (self.b, self.module.globals[&variable].words);
        let (class, ty) = self.module.pointee(words[0])?;
        let is_hull = self.model() == Some(ExecutionModel::TessellationControl);
        let is_mesh = matches!(self.model(), Some(ExecutionModel::MeshEXT | ExecutionModel::MeshNV));
        let mut initial = words.get(3).map(|&id| self.get(id)).transpose()?;
        let new = |storage, initial: Option<Vec<_>>| {
            b.variable(storage, self.module.cells(ty)?, &initial.unwrap_or_default())
        };
        let address = match class {
            UniformConstant | Uniform | StorageBuffer => {
                let all = self.descriptors(variable, class, ty)?;
                if matches!(self.module.kind(ty)?, Kind::Array(..)) { all } else { b.resource_at(all) }
            }
            PushConstant => b.resource_at(b.seeded(PUSH_CONSTANTS)),
            ShaderRecordBufferKHR => b.seeded("shader record"),
            Input => match self.thread_identity(variable) {
                Some(registers) => new(Storage::Private, None).inspect(|_| initial = Some(registers))?,
                None if is_hull => b.seeded(&self.interface_name(variable)),
                None => b.per_thread(b.seeded(&self.interface_name(variable))),
            },
            Output if is_hull || is_mesh => b.output(&self.interface_name(variable)),
            Output => b.per_thread(b.output(&self.interface_name(variable))),
            TaskPayloadWorkgroupEXT if is_mesh => b.seeded("payload"),
            Workgroup | TaskPayloadWorkgroupEXT => new(Storage::Shared, initial.take())?,
            HitAttributeKHR if self.model() == Some(ExecutionModel::IntersectionKHR) => new(Storage::Private, None)?,
            IncomingRayPayloadKHR | IncomingCallableDataKHR | HitAttributeKHR => {
                b.per_thread(b.seeded(&format!("{class:?}")))
            }
            Private | RayPayloadKHR | CallableDataKHR => new(Storage::Private, initial.take())?,
            _ => bail!("the storage class {class:?} is not supported"),
        };
        if let Some(values) = initial {
            b.store_cells(&self.module.scalars(ty)?, address, &values);
        }
        Ok(address)
    }

    /// Vulkan wants the mark on the very operand through which a descriptor is used.
    fn declare_uniformity(&self, operand: Id, region: Register) {
        if self.indexed.contains(&region) {
            let is_marked = self.module.decoration(operand, None, Decoration::NonUniform).is_some();
            self.b.declare(self.b.named(region, "index"), if is_marked { NON_UNIFORM } else { "uniform" });
        }
    }

    /// The type of a scalar, or of the first scalar in a value.
    fn scalar_type(&mut self, id: Id) -> Result<Type> {
        let ty = self.value(id)?.ty;
        Ok(self.module.scalars(ty)?.first().copied().unwrap_or(Type::WORD))
    }
}
