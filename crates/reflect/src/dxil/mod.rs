//! Reads a DXIL container: the metadata of its `STAT` part or, failing that, of its code.

mod entry;
mod layout;

use hlslc_bitcode::{Node, ParsedModule, TypeKind};
use hlslc_container::flags::{Flag, Flags};
use hlslc_container::signature::ComponentType;
use hlslc_container::{Container, Tag, program_bitcode, runtime_data};
use hlslc_interface::{
    Dimension, FeedbackKind, Normalization, Profile, RegisterClass, ResourceKind, Scalar, Stage, Target, Writability,
};
use rustc_hash::FxHashMap;

use crate::{Budget, Direct3d, LibraryFunction, Reflection, Resource, Texel};

const UNASSIGNED: u32 = u32::MAX;

struct Reader<'a> {
    module: &'a ParsedModule,
    annotations: FxHashMap<hlslc_bitcode::Type, Node<'a>>,
    has_native_16_bits: bool,
    budget: Budget,
}

/// The stage that a DXIL shader kind stands for.
fn stage_from_code(code: u32) -> Option<Stage> {
    use Stage::*;
    let all = [
        Pixel,
        Vertex,
        Geometry,
        Hull,
        Domain,
        Compute,
        Library,
        RayGeneration,
        Intersection,
        AnyHit,
        ClosestHit,
        Miss,
        Callable,
        Mesh,
        Amplification,
    ];
    all.get(code as usize).copied()
}

impl Reflection {
    /// Reads a container, whichever compiler made it, or the bare parts that `-Fre` writes.
    pub fn from_container(bytes: &[u8]) -> Result<Reflection, String> {
        let container = Container::read_unsigned(bytes).or_else(|| Container::from_reflection_parts(bytes));
        let container = container.ok_or("this is not a DXIL container")?;
        let part =
            container.part(Tag::STATISTICS).or(container.part(Tag::PROGRAM)).ok_or("the container has no shader")?;
        let module = program_bitcode(part).and_then(ParsedModule::read).ok_or("the container's bitcode is damaged")?;
        read(&container, &module).ok_or_else(|| "the container's metadata is damaged, or too new".into())
    }
}

fn read(container: &Container, module: &ParsedModule) -> Option<Reflection> {
    let named = |name| module.named_metadata(name).next();
    let model = named("dx.shaderModel")?;
    let profile = Profile::parse(&format!("{}_6_{}", model.at(0).text()?, model.at(2).word()?))?;
    let records: Vec<_> = module.named_metadata("dx.entryPoints").collect();
    let flags = records.first()?.at(4).tagged(0).integer().unwrap_or(0) as u64;
    let struct_lists = module.named_metadata("dx.typeAnnotations").take(2).filter(|list| list.at(0).word() == Some(0));
    let annotations =
        struct_lists.flat_map(|list| list.pairs(1)).filter_map(|(ty, node)| Some((ty.value_type()?, node)));
    let mut reader = Reader {
        module,
        annotations: annotations.collect(),
        has_native_16_bits: Flags(flags).has(Flag::NativeLowPrecision),
        budget: Budget::default(),
    };

    let mut resources = Vec::new();
    let lists = named("dx.resources");
    for class in [
        RegisterClass::ConstantBuffer,
        RegisterClass::Sampler,
        RegisterClass::ShaderResource,
        RegisterClass::UnorderedAccess,
    ] {
        for record in lists.iter().flat_map(|lists| lists.at(class as usize).operands()) {
            resources.push(reader.resource(class, record)?);
        }
    }
    let entries = records.iter().skip((profile.stage == Stage::Library).into());
    let entry_points = entries.map(|&record| reader.entry_point(record, profile.stage)).collect::<Option<_>>()?;
    let counters = named("dx.counters").into_iter().flat_map(|list| list.pairs(0));
    let direct3d = Direct3d {
        profile,
        creator: named("llvm.ident").and_then(|ident| ident.at(0).text()).unwrap_or_default().into(),
        // The bare parts have no `SFI0`.
        features: container
            .part(Tag::FEATURES)
            .and_then(<[u8]>::first_chunk)
            .map_or(Flags(flags).features(), |&bytes| u64::from_le_bytes(bytes)),
        flags,
        counters: counters.map(|(name, count)| Some((reader.name(name)?, count.word()?))).collect::<Option<_>>()?,
        functions: container
            .part(Tag::RUNTIME_DATA)
            .map_or(Some(Vec::new()), |part| library_functions(part, resources.len()))?,
    };
    Some(Reflection {
        target: Target::Dxil,
        entry_points,
        resources,
        direct3d: Some(direct3d),
        ..Reflection::default()
    })
}

fn library_functions(part: &[u8], resource_count: usize) -> Option<Vec<LibraryFunction>> {
    let functions = runtime_data::read_functions(part)?.into_iter().map(|function| {
        let positions =
            function.resources.iter().map(|&position| Some(position as usize).filter(|&it| it < resource_count));
        Some(LibraryFunction {
            stage: stage_from_code(function.kind as u32)?,
            resources: positions.collect::<Option<_>>()?,
            features: function.features,
            model: function.model,
            payload_size: function.payload_bytes,
            attribute_size: function.attribute_bytes,
            name: function.name,
            plain_name: function.plain_name,
        })
    });
    functions.collect()
}

fn resource_kind(code: u32, writability: Writability, details: Node) -> Option<ResourceKind> {
    use Dimension::*;
    const FEEDBACK_KIND: u32 = 2;
    const SHAPES: [Dimension; 10] =
        [D1, D2, D2Multisampled, D3, Cube, D1Array, D2Array, D2MultisampledArray, CubeArray, Buffer];
    Some(match code {
        1..=10 => ResourceKind::Image(SHAPES[code as usize - 1], writability),
        11 => ResourceKind::ByteAddressBuffer(writability),
        12 => ResourceKind::StructuredBuffer(writability),
        15 => ResourceKind::TextureBuffer,
        16 => ResourceKind::AccelerationStructure,
        17 | 18 => {
            let is_region = details.tagged(FEEDBACK_KIND).word() == Some(1);
            let kind = if is_region { FeedbackKind::MipRegionUsed } else { FeedbackKind::MinMip };
            ResourceKind::Feedback { kind, array: code == 18 }
        }
        _ => return None,
    })
}

impl Reader<'_> {
    /// The text of a node, which is empty if it has none.
    fn name(&mut self, node: Node) -> Option<String> {
        let text = node.text().unwrap_or_default();
        self.budget.spend(text.len()).map(|()| text.into())
    }

    fn scalar(&self, component: ComponentType) -> (Scalar, Normalization) {
        use ComponentType::*;
        let narrow = |native, reduced| if self.has_native_16_bits { native } else { reduced };
        let scalar = match component {
            Bool => Scalar::Bool,
            I16 => narrow(Scalar::I16, Scalar::MinI16),
            U16 => narrow(Scalar::U16, Scalar::MinU16),
            F16 | SnormF16 | UnormF16 => narrow(Scalar::F16, Scalar::MinF16),
            I32 => Scalar::I32,
            U32 => Scalar::U32,
            F32 | SnormF32 | UnormF32 => Scalar::F32,
            I64 => Scalar::I64,
            U64 => Scalar::U64,
            F64 | SnormF64 | UnormF64 => Scalar::F64,
        };
        let normalization = match component {
            SnormF16 | SnormF32 | SnormF64 => Normalization::Signed,
            UnormF16 | UnormF32 | UnormF64 => Normalization::Unsigned,
            _ => Normalization::None,
        };
        (scalar, normalization)
    }

    fn resource(&mut self, class: RegisterClass, record: Node) -> Option<Resource> {
        const COMPONENT_TYPE: u32 = 0;
        const STRIDE: u32 = 1;
        let word = |index| record.at(index).word();
        let is_set = |index| class == RegisterClass::UnorderedAccess && word(index).is_some_and(|word| word != 0);
        let details = record.at(if class == RegisterClass::UnorderedAccess { 10 } else { 8 });
        let kind = match class {
            RegisterClass::ConstantBuffer => ResourceKind::ConstantBuffer,
            RegisterClass::Sampler if word(6)? == 1 => ResourceKind::ComparisonSampler,
            RegisterClass::Sampler => ResourceKind::Sampler,
            RegisterClass::ShaderResource => resource_kind(word(6)?, Writability::ReadOnly, details)?,
            _ if is_set(9) => resource_kind(word(6)?, Writability::RasterizerOrdered, details)?,
            _ => resource_kind(word(6)?, Writability::ReadWrite, details)?,
        };
        let assigned = |index| word(index).map(|word| Some(word).filter(|&word| word != UNASSIGNED));
        let (dimensions, ty) = self.peel_arrays(record.at(1).value_type()?)?;
        let mut resource = Resource {
            id: word(0)?,
            space: assigned(3)?,
            binding: assigned(4)?,
            count: assigned(5)?,
            is_array: !dimensions.is_empty(),
            globally_coherent: is_set(7),
            has_counter: is_set(8),
            sample_count: if class == RegisterClass::ShaderResource { word(7)? } else { 0 },
            ..Resource::new(self.name(record.at(2))?, kind)
        };
        match kind {
            ResourceKind::Image(..) => {
                let (scalar, normalization) =
                    self.scalar(ComponentType::from_code(details.tagged(COMPONENT_TYPE).word()?)?);
                let components = match self.first_field(ty).map(|texel| self.module.kind(texel)) {
                    Some(&TypeKind::Vector { length, .. }) => length.clamp(1, 4) as u8,
                    _ => 1,
                };
                resource.texel = Some(Texel { scalar, components, normalization });
            }
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                resource.layout = self.block_layout(ty)?;
                let declared = word(6).filter(|_| kind == ResourceKind::ConstantBuffer);
                resource.size = declared.or(resource.layout.as_ref().map(|layout| layout.size));
            }
            ResourceKind::StructuredBuffer(_) => {
                (resource.size, resource.layout) = (details.tagged(STRIDE).word(), self.element_layout(ty)?);
            }
            _ => {}
        }
        Some(resource)
    }
}
