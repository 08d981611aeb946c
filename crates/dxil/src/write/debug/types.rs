//! Types as a debugger sees them. Nothing is laid out so in memory: the offsets only name the parts of a variable.

use std::rc::Rc;

use hlslc_bitcode::{DebugNode, Declaration, Encoding, Extent, Metadata, Tag};
use hlslc_interface::Scalar;
use hlslc_ir::{Member, Struct, Type, TypeKind};
use hlslc_source::Span;

use crate::write::Writer;
use crate::write::types::resource_class_name;

/// Resources and ray queries have no members, and take a word.
const OBJECT: Extent = Extent { size: 32, alignment: 32 };

#[derive(Clone)]
pub struct Layout {
    extent: Extent,
    /// For a struct, where each member starts.
    offsets: Rc<[u64]>,
}

/// One scalar of a variable.
#[derive(Clone, Copy)]
pub struct Field {
    pub scalar: Scalar,
    /// In bits.
    pub offset: u64,
    pub size: u64,
}

/// A minimum-precision value has 16 bits, but starts a word.
fn scalar_extent(scalar: Scalar) -> Extent {
    let alignment = u64::from(scalar.bytes()) * 8;
    Extent { size: if scalar.is_minimum_precision() { 16 } else { alignment }, alignment }
}

/// The name of a basic type, as a C++ compiler has it.
fn basic_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::U16 => "unsigned short",
        Scalar::U32 => "unsigned int",
        Scalar::U64 => "long long unsigned int",
        Scalar::I16 => "short",
        Scalar::I64 => "long long int",
        _ => scalar.name(),
    }
}

fn stride(element: Extent) -> u64 {
    element.size.checked_next_multiple_of(element.alignment).unwrap_or(u64::MAX)
}

impl Writer<'_> {
    fn layout(&mut self, ty: Type) -> Layout {
        if let Some(known) = self.nodes().layouts.get(&ty) {
            return known.clone();
        }
        let (types, mut offsets) = (&self.module.pool.types, Vec::new());
        let extent = match (types.kind(ty), types.part_count(ty)) {
            (TypeKind::Scalar(scalar), _) => scalar_extent(scalar),
            (TypeKind::Struct(id), _) => {
                let mut whole = Extent { size: 0, alignment: 8 };
                for member in &types.structure(id).members {
                    let Extent { size, alignment } = self.layout(member.ty).extent;
                    offsets.push(stride(Extent { size: whole.size, alignment }));
                    whole = Extent {
                        size: offsets[offsets.len() - 1].saturating_add(size),
                        alignment: alignment.max(whole.alignment),
                    };
                }
                Extent { size: stride(whole), ..whole }
            }
            (TypeKind::UnboundedArray(element), _) => Extent { size: 0, ..self.layout(element).extent },
            (_, Some(count)) => {
                let element = self.layout(types.part(ty, 0)).extent;
                Extent { size: stride(element).saturating_mul(count.into()), ..element }
            }
            (_, None) => OBJECT,
        };
        self.nodes().layouts.entry(ty).or_insert(Layout { extent, offsets: offsets.into() }).clone()
    }

    pub(super) fn size_in_bits(&mut self, ty: Type) -> u64 {
        self.layout(ty).extent.size
    }

    /// Finds a scalar, counted as records count them.
    pub(super) fn field(&mut self, mut ty: Type, mut scalar: u32) -> Field {
        let (types, mut offset) = (&self.module.pool.types, 0u64);
        while types.part_count(ty).is_some() {
            let part;
            (part, scalar) = self.nodes().counts.find(types, ty, scalar);
            let start = self.layout(ty).offsets.get(part as usize).copied();
            ty = types.part(ty, part);
            offset = offset
                .saturating_add(start.unwrap_or_else(|| stride(self.layout(ty).extent).saturating_mul(part.into())));
        }
        let scalar = ty.as_scalar().unwrap_or(Scalar::U32);
        Field { scalar, offset, size: scalar_extent(scalar).size }
    }

    /// Null for `void`.
    pub(super) fn debug_type(&mut self, ty: Type) -> Metadata {
        if let Some(&known) = self.nodes().types.get(&ty) {
            return known;
        }
        let types = &self.module.pool.types;
        let node = match types.kind(ty) {
            TypeKind::Void => Metadata::NULL,
            TypeKind::Scalar(scalar) if basic_name(scalar) == scalar.name() => self.basic_type(scalar),
            TypeKind::Scalar(scalar) => {
                let basic = self.basic_type(scalar);
                self.alias(scalar.name(), basic)
            }
            TypeKind::Vector(scalar, length) => {
                let members = "xyzw".chars().take(length.into()).map(String::from).collect();
                let class = self.numeric_class(ty, scalar, members, &[("element_count", length)]);
                self.alias(&format!("{}{length}", scalar.name()), class)
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let members = (1..=rows).flat_map(|row| (1..=columns).map(move |it| format!("_{row}{it}"))).collect();
                let class = self.numeric_class(ty, scalar, members, &[("row_count", rows), ("col_count", columns)]);
                self.alias(&format!("{}{rows}x{columns}", scalar.name()), class)
            }
            TypeKind::Array(..) | TypeKind::UnboundedArray(_) => self.array(ty),
            TypeKind::Struct(id) => self.structure(ty, types.structure(id)),
            TypeKind::Pointer(_, pointee) => self.debug_type(pointee),
            _ => {
                let name = self.class_name(ty);
                let node = self.llvm.reserve_node(&[&name]);
                let declared = self.declaration(&name, Span::NONE);
                self.fill_composite(node, Tag::Class, declared, ty, &[], Metadata::NULL)
            }
        };
        *self.nodes().types.entry(ty).or_insert(node)
    }

    /// A type's name as a template argument has it.
    fn class_name(&self, ty: Type) -> String {
        let types = &self.module.pool.types;
        match types.kind(ty) {
            TypeKind::Scalar(scalar) => basic_name(scalar).into(),
            TypeKind::Vector(scalar, length) => format!("vector<{}, {length}>", basic_name(scalar)),
            TypeKind::Matrix { scalar, rows, columns } => format!("matrix<{}, {rows}, {columns}>", basic_name(scalar)),
            TypeKind::Array(element, length) => format!("{} [{length}]", self.class_name(element)),
            TypeKind::Struct(id) => types.structure(id).name.as_str().into(),
            TypeKind::RayQuery(flags) => format!("RayQuery<{flags}>"),
            TypeKind::Resource(resource) if resource.element == Type::VOID => resource_class_name(resource.kind),
            TypeKind::Resource(resource) => {
                let class = match resource.kind {
                    hlslc_interface::ResourceKind::ConstantBuffer => "ConstantBuffer".into(),
                    hlslc_interface::ResourceKind::TextureBuffer => "TextureBuffer".into(),
                    kind => resource_class_name(kind),
                };
                let element = self.class_name(resource.element);
                format!("{class}<{element}{}>", if element.ends_with('>') { " " } else { "" })
            }
            _ => "void".into(),
        }
    }

    fn basic_type(&mut self, scalar: Scalar) -> Metadata {
        let encoding = match scalar {
            Scalar::Bool => Encoding::Boolean,
            _ if scalar.is_float() => Encoding::Float,
            _ if scalar.is_unsigned() => Encoding::Unsigned,
            _ => Encoding::Signed,
        };
        let name = self.name(basic_name(scalar));
        self.llvm.debug_node(DebugNode::BasicType { name, extent: scalar_extent(scalar), encoding })
    }

    fn alias(&mut self, name: &str, base: Metadata) -> Metadata {
        let declared = self.declaration(name, Span::NONE);
        self.llvm.debug_node(DebugNode::DerivedType {
            tag: Tag::Typedef,
            declared,
            base,
            extent: Extent::default(),
            offset: 0,
        })
    }

    fn fill_composite(
        &mut self,
        node: Metadata,
        tag: Tag,
        declared: Declaration,
        ty: Type,
        members: &[Metadata],
        arguments: Metadata,
    ) -> Metadata {
        let (extent, elements) = (self.layout(ty).extent, self.llvm.metadata_node(members));
        let base = Metadata::NULL;
        self.llvm.fill_node(node, DebugNode::CompositeType { tag, declared, base, extent, elements, arguments });
        node
    }

    /// A vector or a matrix: an instance of a class template, with a member for each component.
    fn numeric_class(&mut self, ty: Type, scalar: Scalar, members: Vec<String>, counts: &[(&str, u8)]) -> Metadata {
        let (node, base, extent) =
            (self.llvm.reserve_node(&[&self.class_name(ty)]), self.basic_type(scalar), scalar_extent(scalar));
        let member = |(index, name): (u64, &String)| {
            let declared = Declaration { scope: node, ..self.declaration(name, Span::NONE) };
            let offset = index * stride(extent);
            self.llvm.debug_node(DebugNode::DerivedType { tag: Tag::Member, declared, base, extent, offset })
        };
        let members: Vec<_> = (0..).zip(&members).map(member).collect();
        let (name, int) = (self.name("element"), self.basic_type(Scalar::I32));
        let mut arguments = vec![self.llvm.debug_node(DebugNode::TypeArgument { name, ty: base })];
        for &(name, count) in counts {
            let (name, value) = (self.name(name), self.word(count.into()));
            arguments.push(self.llvm.debug_node(DebugNode::ValueArgument { name, ty: int, value }));
        }
        let (declared, arguments) = (self.declaration(&self.class_name(ty), Span::NONE), self.list(&arguments));
        self.fill_composite(node, Tag::Class, declared, ty, &members, arguments)
    }

    /// An array of arrays is one type with several ranges.
    fn array(&mut self, ty: Type) -> Metadata {
        let (types, mut element, mut ranges) = (&self.module.pool.types, ty, Vec::new());
        while let TypeKind::Array(inner, _) | TypeKind::UnboundedArray(inner) = types.kind(element) {
            let count = types.part_count(element).map_or(-1, i64::from);
            ranges.push(self.llvm.debug_node(DebugNode::Subrange { count }));
            element = inner;
        }
        let declared = Declaration { name: Metadata::NULL, scope: Metadata::NULL, file: Metadata::NULL, line: 0 };
        let (base, extent, elements) = (self.debug_type(element), self.layout(ty).extent, self.list(&ranges));
        let arguments = Metadata::NULL;
        self.llvm.debug_node(DebugNode::CompositeType { tag: Tag::Array, declared, base, extent, elements, arguments })
    }

    fn structure(&mut self, ty: Type, definition: &Struct) -> Metadata {
        let (node, offsets, mut members) =
            (self.llvm.reserve_node(&[&definition.name]), self.layout(ty).offsets, Vec::new());
        for (member, &offset) in definition.members.iter().zip(&*offsets).filter(|(it, _)| it.ty != Type::VOID) {
            self.push_member(node, member, offset, &mut members);
        }
        let declared = self.declaration(&definition.name, definition.members.first().map_or(Span::NONE, |it| it.span));
        self.fill_composite(node, Tag::Struct, declared, ty, &members, Metadata::NULL)
    }

    /// A run of bit fields is shown as the one integer that holds them, which is all that the code has.
    fn push_member(&mut self, owner: Metadata, member: &Member, offset: u64, members: &mut Vec<Metadata>) {
        let (base, extent) = (self.debug_type(member.ty), self.layout(member.ty).extent);
        let fields: Vec<_> = member.bit_fields.iter().map(|(name, width)| format!("{name}:{width}")).collect();
        let name = if fields.is_empty() { member.name.as_str() } else { &fields.join(",") };
        let declared = Declaration { scope: owner, ..self.declaration(name, member.span) };
        let (tag, extent) = if member.is_base { (Tag::Inheritance, Extent::default()) } else { (Tag::Member, extent) };
        members.push(self.llvm.debug_node(DebugNode::DerivedType { tag, declared, base, extent, offset }));
    }
}
