//! Reads a DXIL container: the metadata of its `STAT` part or, failing that, of its debug module or its code.

mod entry;
mod layout;
mod sources;

use hlslc_bitcode::{Node, ParsedModule, TypeKind};
use hlslc_container::flags::{Flag, Flags};
use hlslc_container::metadata::{self, CLASS_ORDER, UNASSIGNED, annotation, named, property, view_detail};
use hlslc_container::signature::ComponentType;
use hlslc_container::{Container, Tag, program_bitcode, runtime_data};
use hlslc_interface::{FeedbackKind, Profile, RegisterClass, ResourceKind, Stage, Target, Writability};
use rustc_hash::FxHashMap;

use crate::{Budget, Direct3d, LibraryFunction, Reflection, Resource, Texel};
pub use sources::ModuleSources;

struct Reader<'a> {
    module: &'a ParsedModule,
    annotations: FxHashMap<hlslc_bitcode::Type, Node<'a>>,
    has_native_16_bits: bool,
    budget: Budget,
}

/// The shader flags among an entry point's properties.
fn flags(properties: Node) -> Flags {
    Flags(properties.tagged(property::FLAGS).integer().unwrap_or(0) as u64)
}

impl Reflection {
    /// Reads a container, whichever compiler made it, a PDB, the bare parts that `-Fre` writes, or one part's contents.
    pub fn from_container(bytes: &[u8]) -> Result<Reflection, String> {
        let container = match program_bitcode(bytes) {
            Some(_) => {
                let mut container = Container::default();
                container.add(Tag::PROGRAM, bytes.to_vec());
                Some(container)
            }
            None => Container::read_or_unwrap(bytes).or_else(|| Container::from_reflection_parts(bytes)),
        };
        let container = container.ok_or("this is not a DXIL container")?;
        let part = [Tag::STATISTICS, Tag::DEBUG_MODULE, Tag::PROGRAM].into_iter().find_map(|tag| container.part(tag));
        let part = part.ok_or("the container has no shader")?;
        let module = program_bitcode(part).and_then(ParsedModule::read).ok_or("the container's bitcode is damaged")?;
        read(&container, &module).ok_or_else(|| "the container's metadata is damaged, or too new".into())
    }

    /// Reads a module that is in no container.
    pub fn from_module(module: &ParsedModule) -> Result<Reflection, String> {
        read(&Container::default(), module).ok_or_else(|| "the metadata is damaged, or too new".into())
    }
}

fn read(container: &Container, module: &ParsedModule) -> Option<Reflection> {
    let first = |name| module.named_metadata(name).next();
    let model = metadata::ShaderModel::read(first(named::SHADER_MODEL)?.reader());
    let profile = Profile::parse(&format!("{}_6_{}", model.profile.text()?, model.minor.word()?))?;
    let records: Vec<_> = module.named_metadata(named::ENTRY_POINTS).collect();
    let flags = flags(metadata::Entry::read(records.first()?.reader()).properties);
    let struct_lists = module
        .named_metadata(named::TYPE_ANNOTATIONS)
        .take(2)
        .filter(|list| list.at(0).word() == Some(annotation::STRUCTS));
    let annotations =
        struct_lists.flat_map(|list| list.pairs(1)).filter_map(|(ty, node)| Some((ty.value_type()?, node)));
    let mut reader = Reader {
        module,
        annotations: annotations.collect(),
        has_native_16_bits: flags.has(Flag::NativeLowPrecision),
        budget: Budget::default(),
    };

    let mut resources = Vec::new();
    let lists = first(named::RESOURCES);
    for class in CLASS_ORDER {
        for record in lists.iter().flat_map(|lists| lists.at(class as usize).operands()) {
            resources.push(reader.resource(class, record)?);
        }
    }
    let entries = records.iter().skip((profile.stage == Stage::Library).into());
    let entry_points = entries.map(|&record| reader.entry_point(record, profile.stage)).collect::<Option<_>>()?;
    let counters = first(named::COUNTERS).into_iter().flat_map(|list| list.pairs(0));
    let direct3d = Direct3d {
        profile,
        creator: first(named::COMPILER).and_then(|ident| ident.at(0).text()).unwrap_or_default().into(),
        // The bare parts have no `SFI0`.
        features: container
            .part(Tag::FEATURES)
            .and_then(<[u8]>::first_chunk)
            .map_or(flags.features(), |&bytes| u64::from_le_bytes(bytes)),
        flags: flags.0,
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
            stage: function.kind,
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

fn view_kind(code: Node, writability: Writability, details: Node) -> Option<ResourceKind> {
    let is_region = details.tagged(view_detail::FEEDBACK_KIND).word() == Some(FeedbackKind::MipRegionUsed as u32);
    metadata::view_kind(
        code.word()?,
        writability,
        if is_region { FeedbackKind::MipRegionUsed } else { FeedbackKind::MinMip },
    )
}

impl Reader<'_> {
    /// The text of a node, which is empty if it has none.
    fn name(&mut self, node: Node) -> Option<String> {
        let text = node.text().unwrap_or_default();
        self.budget.spend(text.len()).map(|()| text.into())
    }

    fn resource(&mut self, class: RegisterClass, record: Node) -> Option<Resource> {
        let mut next = record.reader();
        let start = metadata::Resource::read(&mut next);
        let assigned = |node: Node| node.word().map(|word| Some(word).filter(|&word| word != UNASSIGNED));
        let is_set = |node: Node| node.word().is_some_and(|word| word != 0);
        let (dimensions, ty) = self.peel_arrays(start.pointer.value_type()?)?;
        let mut resource = Resource {
            id: start.id.word()?,
            space: assigned(start.space)?,
            binding: assigned(start.first)?,
            count: assigned(start.count)?,
            is_array: !dimensions.is_empty(),
            ..Resource::new(self.name(start.name)?, ResourceKind::ConstantBuffer)
        };
        let details = match class {
            RegisterClass::ConstantBuffer => {
                let buffer = metadata::ConstantBuffer::read(next);
                resource.size = buffer.bytes.word();
                buffer.details
            }
            RegisterClass::Sampler => {
                let sampler = metadata::Sampler::read(next);
                resource.kind =
                    if sampler.compares.word()? == 1 { ResourceKind::ComparisonSampler } else { ResourceKind::Sampler };
                sampler.details
            }
            RegisterClass::ShaderResource => {
                let view = metadata::View::read(next);
                resource.kind = view_kind(view.kind, Writability::ReadOnly, view.details)?;
                resource.sample_count = view.sample_count.word()?;
                view.details
            }
            RegisterClass::UnorderedAccess => {
                let view = metadata::UnorderedView::read(next);
                let writability =
                    if is_set(view.is_ordered) { Writability::RasterizerOrdered } else { Writability::ReadWrite };
                resource.kind = view_kind(view.kind, writability, view.details)?;
                (resource.globally_coherent, resource.has_counter) =
                    (is_set(view.globally_coherent), is_set(view.has_counter));
                view.details
            }
        };
        match resource.kind {
            ResourceKind::Image(..) => {
                let (scalar, normalization) =
                    ComponentType::from_code(details.tagged(view_detail::COMPONENT_TYPE).word()?)?
                        .scalar(self.has_native_16_bits);
                let components = match self.first_field(ty).map(|texel| self.module.kind(texel)) {
                    Some(&TypeKind::Vector { length, .. }) => length.clamp(1, 4) as u8,
                    _ => 1,
                };
                resource.texel = Some(Texel { scalar, components, normalization });
            }
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                resource.layout = self.block_layout(ty)?;
                resource.size = resource.size.or(resource.layout.as_ref().map(|layout| layout.size));
            }
            ResourceKind::StructuredBuffer(_) => {
                (resource.size, resource.layout) =
                    (details.tagged(view_detail::STRIDE).word(), self.element_layout(ty)?);
            }
            _ => {}
        }
        Some(resource)
    }
}
