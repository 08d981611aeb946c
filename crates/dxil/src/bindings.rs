//! The resources that the final code uses, with their registers.

use hlslc_container::metadata::{self, CLASS_ORDER, UNASSIGNED};
use hlslc_container::signature::ComponentType;
use hlslc_interface::{Coherence, Normalization, RegisterClass, ResourceKind, Scalar, Stage, Writability};
use hlslc_ir::{Global, GlobalId, Module, ResourceType, Type, TypeKind, Types};
use hlslc_source::{Diagnostics, Span};
use rustc_hash::FxHashMap;

use crate::Options;
use crate::layout::{Layouts, Rule};
use crate::operation::Operation;
use crate::registers::{Registers, UNBOUNDED, last_register};
use crate::signature::component_type;
use crate::target::{HandleSource, operations};

/// All that DXIL says about a resource, other than where it is bound.
#[derive(Clone, Copy, Debug)]
pub struct Properties {
    pub kind: ResourceKind,
    pub element: Type,
    pub normalization: Normalization,
    pub sample_count: u32,
    /// The stride of a structured buffer, or the size of a constant buffer.
    pub bytes: u32,
    /// Of a struct in a structured buffer; otherwise one.
    pub alignment: u32,
    pub coherence: Coherence,
    pub has_counter: bool,
}

impl Properties {
    pub fn new(types: &Types, layouts: &mut Layouts, ResourceType { kind, element }: ResourceType) -> Properties {
        let rule = Rule::of(kind);
        // A matrix is a struct to DXC.
        let is_aligned =
            kind.is_structured() && matches!(types.kind(element), TypeKind::Struct(_) | TypeKind::Matrix { .. });
        Properties {
            kind,
            element,
            normalization: Normalization::None,
            sample_count: 0,
            bytes: layouts.size(types, rule, element, None),
            alignment: if is_aligned { layouts.alignment(types, element) } else { 1 },
            coherence: Coherence::None,
            has_counter: false,
        }
    }

    pub fn class(&self) -> RegisterClass {
        self.kind.register_class()
    }

    pub fn is_ordered(&self) -> bool {
        self.kind.writability() == Writability::RasterizerOrdered
    }

    pub fn is_raw_or_structured(&self) -> bool {
        self.kind.is_structured() || matches!(self.kind, ResourceKind::ByteAddressBuffer(_))
    }

    /// DXIL's code for the kind.
    pub fn kind_code(&self) -> u32 {
        metadata::kind_code(self.kind)
    }

    /// The type of a texel's components. 64-bit ones are moved as pairs of words.
    pub fn component(&self) -> ComponentType {
        let scalar = self.element.as_vector().map_or(Scalar::U32, |(scalar, _)| scalar);
        match self.kind {
            ResourceKind::AccelerationStructure => ComponentType::I32,
            _ if scalar.bytes() == 8 => ComponentType::U32,
            // The validator knows no 16-bit normalised texel, and the loads say how wide their results are.
            _ if scalar.is_float() && self.normalization != Normalization::None => {
                normalized(ComponentType::F32, self.normalization)
            }
            _ => component_type(scalar),
        }
    }

    /// The two words that `annotateHandle` takes.
    pub fn annotation(&self) -> [u32; 2] {
        let basic = self.kind_code()
            | self.alignment.ilog2() << 8
            | u32::from(self.kind.is_writable()) << 12
            | u32::from(self.is_ordered()) << 13
            | u32::from(self.coherence == Coherence::Global) << 14
            | u32::from(self.coherence == Coherence::Reorder) << 16
            | u32::from(self.has_counter || self.kind == ResourceKind::ComparisonSampler) << 15;
        let detail = match self.kind {
            ResourceKind::Feedback { kind, .. } => kind as u32,
            ResourceKind::Image(..) => {
                self.component() as u32 | u32::from(self.element.lanes()) << 8 | (self.sample_count & 0xff) << 16
            }
            _ => self.bytes,
        };
        [basic, detail]
    }

    pub fn check(&self, model: u8) -> Result<(), String> {
        const MOST_STRIDE: u32 = 2048;
        const MOST_CONSTANTS: u32 = 65536;
        let bytes = self.bytes;
        Err(match self.kind {
            ResourceKind::SampledImage(_) | ResourceKind::SubpassInput { .. } => {
                "this kind of resource is only available when compiling to SPIR-V".into()
            }
            ResourceKind::Image(..) if bytes > 16 => "a texel must fit in four 32-bit words".into(),
            ResourceKind::Image(dimension, _)
                if dimension.is_multisampled() && self.kind.is_writable() && model < 7 =>
            {
                "a writable multisampled texture needs Shader Model 6.7".into()
            }
            ResourceKind::ConstantBuffer if bytes > MOST_CONSTANTS => {
                format!("this constant buffer has {bytes} bytes, and the most is {MOST_CONSTANTS}")
            }
            kind if kind.is_structured() && bytes > MOST_STRIDE => {
                format!("an element of this structured buffer has {bytes} bytes, and the most is {MOST_STRIDE}")
            }
            _ if self.coherence == Coherence::Reorder && model < 9 => "'reordercoherent' needs Shader Model 6.9".into(),
            _ if self.has_counter && self.coherence != Coherence::None => {
                "a buffer with a counter cannot be 'globallycoherent' or 'reordercoherent'".into()
            }
            _ => return Ok(()),
        })
    }
}

pub fn normalized(component: ComponentType, normalization: Normalization) -> ComponentType {
    match (component, normalization) {
        (ComponentType::F16, Normalization::Signed) => ComponentType::SnormF16,
        (ComponentType::F16, Normalization::Unsigned) => ComponentType::UnormF16,
        (ComponentType::F32, Normalization::Signed) => ComponentType::SnormF32,
        (ComponentType::F32, Normalization::Unsigned) => ComponentType::UnormF32,
        _ => component,
    }
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub global: GlobalId,
    pub name: String,
    pub span: Span,
    pub properties: Properties,
    /// Its position among the resources of its class.
    pub id: u32,
    pub space: u32,
    pub first: u32,
    pub count: u32,
    pub is_array: bool,
    pub has_64_bit_atomics: bool,
}

impl Bound {
    pub fn last(&self) -> u32 {
        last_register(self.first, self.count)
    }

    fn check(&self, model: u8) -> Result<(), String> {
        if self.first != UNASSIGNED && self.count != UNBOUNDED && self.first.checked_add(self.count - 1).is_none() {
            return Err(format!("'{}' runs past the last register", self.name));
        }
        self.properties.check(model)
    }

    /// The last register, of a resource whose source gives its first.
    fn last_claimed(&self) -> u32 {
        if self.count == UNBOUNDED { u32::MAX } else { self.first.saturating_add(self.count - 1) }
    }
}

#[derive(Clone, Copy, Default)]
struct Usage {
    counter: bool,
    atomics_64: bool,
}

fn usage(module: &Module) -> FxHashMap<GlobalId, Usage> {
    let mut usage: FxHashMap<GlobalId, Usage> = FxHashMap::default();
    for function in &module.functions {
        for (value, operation, args) in operations(function) {
            let is_atomic = matches!(operation, Operation::AtomicBinOp | Operation::AtomicCompareExchange);
            let handle = match operation {
                Operation::CreateHandle => value,
                _ if is_atomic || operation == Operation::BufferUpdateCounter => args[0],
                _ => continue,
            };
            if let Some(HandleSource::Global(id)) = HandleSource::of_handle(function, &module.pool, handle) {
                let usage = usage.entry(id).or_default();
                usage.counter |= operation == Operation::BufferUpdateCounter;
                usage.atomics_64 |= is_atomic && function.inst(value).ty == Type::U64;
            }
        }
    }
    usage
}

fn register_count(types: &Types, ty: Type) -> u32 {
    match types.kind(ty) {
        TypeKind::Array(element, length) => length.max(1).saturating_mul(register_count(types, element)),
        TypeKind::UnboundedArray(_) => UNBOUNDED,
        _ => 1,
    }
}

fn declare(module: &Module, layouts: &mut Layouts, id: GlobalId, usage: Usage) -> Option<Bound> {
    let (types, global) = (&module.pool.types, module.global(id));
    let resource = global.resource()?;
    let resource_type = types.as_resource(types.innermost(global.ty))?;
    let properties = Properties {
        normalization: resource.normalization,
        sample_count: resource.sample_count,
        coherence: if resource_type.kind.is_writable() { resource.binding.coherence } else { Coherence::None },
        has_counter: usage.counter,
        ..Properties::new(types, layouts, resource_type)
    };

    let register = resource.binding.registers.first();
    let first = register.and_then(|register| register.slot).map(|(_, number)| number);
    let has_default_space = first.is_some() || is_globals(global);
    let is_array = types.as_resource(global.ty).is_none();
    Some(Bound {
        global: id,
        name: global.name.as_str().into(),
        span: global.span,
        properties,
        id: 0,
        space: register.and_then(|register| register.space).unwrap_or(if has_default_space { 0 } else { UNASSIGNED }),
        first: first.unwrap_or(UNASSIGNED),
        count: register_count(types, global.ty),
        is_array,
        // The validator does not trace a library's handle back to an array.
        has_64_bit_atomics: usage.atomics_64 && !(is_array && module.profile.stage == Stage::Library),
    })
}

fn is_globals(global: &Global) -> bool {
    global.name == "$Globals"
}

#[derive(Default)]
pub struct Bindings {
    /// Constant buffers, then samplers, read-only views and unordered views.
    pub list: Vec<Bound>,
    positions: FxHashMap<GlobalId, usize>,
}

impl Bindings {
    pub fn new(module: &Module, options: &Options, layouts: &mut Layouts, diagnostics: &mut Diagnostics) -> Bindings {
        let usage = usage(module);
        let wanted = module
            .resources()
            .map(|it| it.0)
            .filter(|id| options.legacy_resource_reservation || options.legacy_profile || usage.contains_key(id));
        let mut declared: Vec<_> =
            wanted.filter_map(|id| declare(module, layouts, id, usage.get(&id).copied().unwrap_or_default())).collect();
        // DXC makes `$Globals` before it reads any declaration, and finds the resources in structs and turns texture
        // buffers into views after all of them.
        declared.sort_by_key(|bound| {
            let global = module.global(bound.global);
            let is_member = global.resource().is_some_and(|resource| resource.first_of_struct.is_some());
            (!is_globals(global), bound.properties.kind == ResourceKind::TextureBuffer, is_member)
        });
        let automatic_space = options.auto_binding_space.or((module.profile.stage != Stage::Library).then_some(0));

        let mut bindings = Bindings::default();
        for class in CLASS_ORDER {
            let in_class = declared.iter().filter(|bound| bound.properties.class() == class);
            let (used, unused): (Vec<_>, Vec<_>) = in_class.partition(|bound| usage.contains_key(&bound.global));
            let start = bindings.list.len();
            for (id, bound) in (0..).zip(used) {
                if let Err(message) = bound.check(module.profile.model.minor) {
                    diagnostics.error(bound.span, message);
                }
                bindings.positions.insert(bound.global, bindings.list.len());
                bindings.list.push(Bound { id, ..bound.clone() });
            }
            assign_registers(&mut bindings.list[start..], unused.into_iter(), automatic_space, diagnostics);
        }
        bindings
    }

    /// The position in the list of a resource that the code uses.
    pub fn position(&self, id: GlobalId) -> usize {
        self.positions[&id]
    }

    pub fn of(&self, id: GlobalId) -> &Bound {
        &self.list[self.position(id)]
    }

    pub fn in_class(&self, class: RegisterClass) -> impl Iterator<Item = (usize, &Bound)> {
        self.list.iter().enumerate().filter(move |(_, bound)| bound.properties.class() == class)
    }
}

fn assign_registers<'a>(
    resources: &mut [Bound],
    reserved: impl Iterator<Item = &'a Bound>,
    automatic_space: Option<u32>,
    diagnostics: &mut Diagnostics,
) {
    let mut registers = Registers::default();
    for (index, bound) in resources.iter().enumerate().filter(|(_, bound)| bound.first != UNASSIGNED) {
        if let Err(other) = registers.take(bound.space, bound.first, bound.last_claimed(), index) {
            let (other, letter) = (&resources[other], bound.properties.class().letter());
            let message = format!(
                "'{}' at {letter}{} overlaps '{}' at {letter}{} in space {}",
                bound.name, bound.first, other.name, other.first, bound.space
            );
            diagnostics.error(bound.span, message);
        }
    }
    let Some(automatic_space) = automatic_space else { return };
    for bound in reserved.filter(|bound| bound.first != UNASSIGNED) {
        registers.reserve(bound.space, bound.first, bound.last_claimed(), usize::MAX);
    }
    for (index, bound) in resources.iter_mut().enumerate().filter(|(_, bound)| bound.first == UNASSIGNED) {
        if bound.space == UNASSIGNED {
            bound.space = automatic_space;
        }
        match registers.allocate(bound.space, bound.count, index) {
            Some(first) => bound.first = first,
            None => {
                diagnostics.error(bound.span, format!("space {} has no room left for '{}'", bound.space, bound.name))
            }
        }
    }
}
