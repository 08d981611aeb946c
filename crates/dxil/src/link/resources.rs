//! The libraries' resources. Those that are declared alike under one name are one.

use hlslc_bitcode::{self as llvm, Constant, Node, Symbol, ValueId};
use hlslc_container::metadata::{self, CLASS_ORDER, named, view_detail};
use hlslc_container::signature::ComponentType;
use hlslc_interface::{
    Binding, Coherence, FeedbackKind, HeapView, MatrixLayout, Register, RegisterClass, ResourceKind, Scalar,
    Writability,
};
use hlslc_ir::{Global, GlobalId, GlobalKind, Member, Pool, ResourceType, Space, Struct, Type, TypeKind, Types};
use hlslc_reflect::{self as reflect, Shape};
use hlslc_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{filler, vector};
use super::{Linked, Linker, Origin, Sound};
use crate::layout::ROW_BYTES;

#[derive(Default)]
pub struct Resources {
    /// For each library, the global of each of its resources.
    pub of_library: Vec<Vec<GlobalId>>,
    pub by_symbol: FxHashMap<Origin, GlobalId>,
    by_name: FxHashMap<String, Vec<(usize, usize, GlobalId)>>,
    pub used: FxHashSet<GlobalId>,
    /// The buffers of whose contents only the size is known.
    nameless: FxHashSet<GlobalId>,
}

fn members(resource: &reflect::Resource) -> Option<impl Iterator<Item = (&str, u32, u32)>> {
    let Shape::Struct { members, .. } = &resource.layout.as_ref()?.shape else { return None };
    Some(members.iter().map(|member| (&*member.name, member.offset, member.ty.size)))
}

fn are_alike(a: &reflect::Resource, b: &reflect::Resource) -> bool {
    let outline = |it: &reflect::Resource| (it.kind, it.space, it.binding, it.count, it.texel, it.globally_coherent);
    // DXC pads the size of a library's constant buffer after a matrix.
    let rows = |it: &reflect::Resource| {
        it.size.map(|size| if it.kind.is_structured() { size } else { size.div_ceil(ROW_BYTES) })
    };
    outline(a) == outline(b) && rows(a) == rows(b) && members(a).zip(members(b)).is_none_or(|(a, b)| a.eq(b))
}

fn member(types: &mut Types, name: &str, ty: &reflect::Type) -> Member {
    let mut matrix = None;
    let leaf = match ty.shape {
        Shape::Scalar(scalar) => Type::scalar(scalar),
        Shape::Vector(scalar, length) => vector(types, scalar, length.max(1).into()),
        Shape::Matrix { scalar, rows, columns, row_major, .. } => {
            matrix = Some(MatrixLayout { rows, columns, row_major });
            types.matrix(scalar, rows, columns)
        }
        Shape::Struct { ref name, ref members, .. } => {
            let members = members.iter().map(|it| Member {
                bit_fields: it.bit_fields.iter().map(|field| (field.name.clone(), field.bits)).collect(),
                pack_offset: Some(it.offset),
                ..member(types, &it.name, &it.ty)
            });
            let (members, qualified_name) = (members.collect(), format!("struct.{name}").into());
            types.add_struct(Struct { name: name.as_str().into(), qualified_name, members, ..Struct::default() })
        }
    };
    let whole = ty.dimensions.iter().rev().fold(leaf, |element, &length| types.array(element, length));
    Member { matrix, is_vector: matches!(ty.shape, Shape::Vector(..)), ..Member::new(name, whole) }
}

/// The contents of a buffer of which only the size is known.
fn nameless_contents(types: &mut Types, kind: ResourceKind, bytes: u32, alignment: u32) -> Type {
    match kind {
        _ if kind.is_structured() && alignment <= 1 => filler(types, bytes, alignment),
        _ if kind.is_structured() => {
            let all = filler(types, bytes, alignment);
            types.tuple(&[all])
        }
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
            let rows = types.array(Type::vector(Scalar::U32, 4), bytes / ROW_BYTES);
            let words = std::iter::repeat_n(Type::U32, (bytes % ROW_BYTES).div_ceil(4) as usize);
            types.tuple(&Vec::from_iter([rows].into_iter().chain(words)))
        }
        _ => Type::VOID,
    }
}

/// The variable behind the pointer in a resource's record, in a library.
fn symbol(code: &llvm::ParsedModule, pointer: Node) -> Option<ValueId> {
    match code.symbol(pointer.value_id()?)? {
        Symbol::Constant(_, &Constant::Cast { value, .. }) => Some(value),
        Symbol::Variable { .. } => pointer.value_id(),
        _ => None,
    }
}

impl Linker<'_> {
    pub(super) fn declare_resources(&mut self, pool: &mut Pool, position: usize) -> Linked<()> {
        let library = self.libraries[position];
        let lists = library.code.named_metadata(named::RESOURCES).take(1);
        let records =
            lists.flat_map(|lists| CLASS_ORDER.into_iter().flat_map(move |it| lists.at(it as usize).operands()));
        let mut globals = Vec::new();
        for (index, record) in records.enumerate() {
            let resource = library.resources.get(index).sound()?;
            let namesakes = self.resources.by_name.get(&resource.name).into_iter().flatten();
            let mut alike =
                namesakes.filter(|it| it.0 != position && are_alike(&self.libraries[it.0].resources[it.1], resource));
            let id = match alike.next() {
                Some(known) => known.2,
                None => {
                    let global = self.resource(pool, position, resource, record);
                    let id = self.add_global(global);
                    self.resources
                        .nameless
                        .extend((resource.layout.is_none() && resource.texel.is_none()).then_some(id));
                    self.resources.by_name.entry(resource.name.clone()).or_default().push((position, index, id));
                    id
                }
            };
            let pointer = metadata::Resource::read(record.reader()).pointer;
            self.resources.by_symbol.extend(symbol(&library.code, pointer).map(|symbol| ((position, symbol), id)));
            globals.push(id);
        }
        self.resources.of_library.push(globals);
        Ok(())
    }

    /// The record of a 64-bit texel says that it has words, and only its struct tells.
    fn wide_texel(&self, library: usize, record: Node) -> Option<Scalar> {
        let code = &self.libraries[library].code;
        let mut ty = metadata::Resource::read(record.reader()).pointer.value_type()?;
        while let Some(part) = code.part(ty, Some(0)) {
            ty = part;
        }
        self.scalar(library, ty).ok().filter(|scalar| scalar.bytes() == 8)
    }

    fn resource(&self, pool: &mut Pool, library: usize, resource: &reflect::Resource, record: Node) -> Global {
        let (types, kind) = (&mut pool.types, resource.kind);
        let contents = resource.layout.as_ref().map(|layout| member(types, "", layout));
        let element = match (&contents, resource.texel) {
            (Some(contents), _) => contents.ty,
            (_, Some(texel)) => {
                Type::vector(self.wide_texel(library, record).unwrap_or(texel.scalar), texel.components)
            }
            _ => nameless_contents(types, kind, resource.size.unwrap_or(0), 1),
        };
        let one = types.intern(TypeKind::Resource(ResourceType { kind, element }));
        let ty = match resource.count {
            None => types.intern(TypeKind::UnboundedArray(one)),
            Some(count) if resource.is_array || count > 1 => types.array(one, count),
            Some(_) => one,
        };
        let details = record.operands().last().map(|details| details.tagged(view_detail::REORDER_COHERENT));
        let coherence = match details.and_then(Node::word) {
            _ if resource.globally_coherent => Coherence::Global,
            Some(1..) => Coherence::Reorder,
            _ => Coherence::None,
        };
        let slot = resource.binding.map(|first| (kind.register_class(), first));
        let registers = smallvec::smallvec![Register { slot, space: resource.space, span: Span::NONE }];
        let declared = hlslc_ir::Resource {
            binding: Binding { registers, coherence, ..Binding::default() },
            matrix: contents.and_then(|contents| contents.matrix),
            normalization: resource.texel.map(|texel| texel.normalization).unwrap_or_default(),
            sample_count: resource.sample_count,
            is_block: matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer),
            ..Default::default()
        };
        let name = if resource.name.is_empty() {
            format!("{}{}", kind.register_class().letter(), resource.id)
        } else {
            resource.name.clone()
        };
        let kind = GlobalKind::Resource(Box::new(declared));
        Global { kind, ..Global::variable(name, Space::Resource, ty, Span::NONE) }
    }

    /// A record lacks a writable texture's count of samples, an element's alignment and a texture buffer's size.
    pub(super) fn learn_from_annotation(&mut self, types: &mut Types, id: GlobalId, annotated: Type, view: HeapView) {
        let Some(Global { kind: GlobalKind::Resource(resource), ty, .. }) = self.globals.get_mut(id.index()) else {
            return;
        };
        resource.sample_count = resource.sample_count.max(view.sample_count.into());
        let kind = |ty| types.as_resource(types.innermost(ty)).map(|resource| resource.kind);
        if kind(*ty) == kind(annotated) && self.resources.nameless.remove(&id) {
            *ty = match types.kind(*ty) {
                TypeKind::Array(_, count) => types.array(annotated, count),
                TypeKind::UnboundedArray(_) => types.intern(TypeKind::UnboundedArray(annotated)),
                _ => annotated,
            };
        }
    }

    /// A host could not tell two resources with one name apart.
    pub(super) fn check_resources(&self) -> Linked<()> {
        let clashes = self.resources.by_name.iter().filter_map(|(name, all)| {
            let mut used = all.iter().filter(|it| self.resources.used.contains(&it.2)).map(|it| it.0);
            let first = used.next()?;
            Some((name, &self.libraries[first].name, &self.libraries[used.find(|&other| other != first)?].name))
        });
        clashes.min().map_or(Ok(()), |(name, a, b)| Err(format!("'{a}' and '{b}' declare '{name}' differently")))
    }

    /// The resource of a shader that is no library, given its class and a test of its record.
    pub(super) fn bound_resource(
        &self,
        library: usize,
        class: u32,
        matches: impl Fn(&reflect::Resource) -> bool,
    ) -> Linked<(GlobalId, u32)> {
        let class = RegisterClass::ALL.get(class as usize).copied();
        let mut all = self.resources.of_library[library].iter().zip(&self.libraries[library].resources);
        let found = all.find(|(_, it)| Some(it.kind.register_class()) == class && matches(it));
        let (&id, resource) = found.ok_or("a handle is made for a binding that the metadata does not have")?;
        Ok((id, resource.binding.unwrap_or(0)))
    }

    /// What the two words of `annotateHandle` say.
    pub(super) fn annotated(&self, pool: &mut Pool, [basic, detail]: [u32; 2]) -> Linked<(Type, HeapView)> {
        let bit = |position: u32| basic >> position & 1 == 1;
        let writability = match (bit(12), bit(13)) {
            (_, true) => Writability::RasterizerOrdered,
            (true, _) => Writability::ReadWrite,
            _ => Writability::ReadOnly,
        };
        let feedback = if detail == 0 { FeedbackKind::MinMip } else { FeedbackKind::MipRegionUsed };
        let sampler = if bit(15) { ResourceKind::ComparisonSampler } else { ResourceKind::Sampler };
        let mut others = [ResourceKind::ConstantBuffer, sampler].into_iter();
        let kind = metadata::view_kind(basic & 0xff, writability, feedback);
        let kind = kind.or(others.find(|&kind| metadata::kind_code(kind) == basic & 0xff)).sound()?;
        let coherence = match (bit(14), bit(16)) {
            (true, _) => Coherence::Global,
            (_, true) => Coherence::Reorder,
            _ => Coherence::None,
        };
        let mut view = HeapView { coherence, ..HeapView::default() };
        let element = if let ResourceKind::Image(..) = kind {
            let [component, lanes, samples, _] = detail.to_le_bytes();
            let component = ComponentType::from_code(component.into()).sound()?;
            let (scalar, normalization) = component.scalar(self.has_native_16_bits);
            (view.normalization, view.sample_count) = (normalization, samples);
            Type::vector(scalar, lanes.clamp(1, 4))
        } else {
            nameless_contents(&mut pool.types, kind, detail, 1 << (basic >> 8 & 0xf))
        };
        Ok((pool.types.intern(TypeKind::Resource(ResourceType { kind, element })), view))
    }
}
