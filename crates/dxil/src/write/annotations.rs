//! The types of the `STAT` part, with the annotations from which reflection learns names, offsets and orientations.

use std::collections::BTreeSet;

use hlslc_bitcode as llvm;
use hlslc_bitcode::Metadata;
use hlslc_container::metadata::Matrix;
use hlslc_container::metadata::annotation::*;
use hlslc_container::signature::ComponentType;
use hlslc_interface::{MatrixLayout, Normalization, ResourceKind, Scalar};
use hlslc_ir::{GlobalId, Member, Op, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::metadata::Tagged;
use super::types::scalar_type;
use super::{Part, Writer};
use crate::bindings::{Bound, normalized};
use crate::counters;
use crate::layout::{ROW_BYTES, Rule, matrix_shape};
use crate::operation::Operation;
use crate::program::Program;
use crate::signature::component_type;
use crate::target::HandleSource;

/// A type as the host lays it out, and whether that differs from how the code holds it.
#[derive(Clone, Copy)]
struct HostType {
    ty: llvm::Type,
    differs: bool,
}

pub struct Annotations {
    /// The offsets that the code reads in each constant buffer.
    reads: FxHashMap<GlobalId, BTreeSet<u32>>,
    structs: FxHashMap<Type, HostType>,
    /// Each annotated struct, with its annotation.
    nodes: Vec<(llvm::Type, Metadata)>,
    /// Keeps structs apart that have one name and the same LLVM fields, but are annotated differently.
    known: FxHashMap<llvm::Type, Metadata>,
}

impl Annotations {
    pub fn new(program: &Program) -> Annotations {
        let (pool, mut reads) = (&program.module.pool, FxHashMap::<_, BTreeSet<_>>::default());
        for function in &program.module.functions {
            for value in function.values() {
                let Some((Op::Extract(field), &[whole])) = function.definition(value) else { continue };
                let Some((op @ Op::Target(load), &[handle, row])) = function.definition(whole) else { continue };
                if Operation::of(op) == Some(Operation::CBufferLoadLegacy)
                    && let Some(HandleSource::Global(id)) = HandleSource::of_handle(function, pool, handle)
                {
                    let row = pool.as_bits(row).map_or(load.detail.into(), |row| row as u32);
                    let column = field * function.inst(value).ty.as_scalar().map_or(4, Scalar::bytes);
                    reads.entry(id).or_default().insert(row.saturating_mul(ROW_BYTES).saturating_add(column));
                }
            }
        }
        Annotations { reads, structs: FxHashMap::default(), nodes: Vec::new(), known: FxHashMap::default() }
    }
}

/// One field of an annotated struct.
struct Field<'a> {
    member: &'a Member,
    offset: u32,
    is_used: bool,
}

impl Writer<'_> {
    fn annotations(&mut self) -> &mut Annotations {
        self.annotations.as_mut().expect("the module is annotated")
    }

    /// The nodes of `dx.typeAnnotations` and `dx.counters`.
    pub fn annotation_nodes(&mut self) -> (Metadata, Metadata) {
        let Some(annotations) = &mut self.annotations else { return (Metadata::NULL, Metadata::NULL) };
        let nodes = std::mem::take(&mut annotations.nodes);
        let mut operands = if nodes.is_empty() { Vec::new() } else { vec![self.word(STRUCTS)] };
        for (ty, node) in nodes {
            let example = self.llvm.undefined(ty);
            operands.extend([self.llvm.metadata_value(example), node]);
        }
        // The validator takes no counters in the code.
        if self.part == Part::Code {
            return (self.list(&operands), Metadata::NULL);
        }
        let counters = counters::count(self.program, self.layouts, self.tally).into_iter();
        let counters: Vec<_> =
            counters.flat_map(|(name, count)| [self.llvm.metadata_string(name), self.word(count)]).collect();
        (self.list(&operands), self.list(&counters))
    }

    /// Validator 1.4 wants each function's result and parameters listed, though it reads nothing from the list.
    pub fn function_annotations(&mut self) -> Metadata {
        if self.may_annotate_since(5) {
            return Metadata::NULL;
        }
        let (empty, is_input) = (self.llvm.metadata_node(&[]), self.word(0));
        let parameter = self.llvm.metadata_node(&[is_input, empty, empty]);
        let (program, mut operands) = (self.program, vec![self.word(FUNCTIONS)]);
        for id in program.defined_functions() {
            let entry = program.entries.iter().position(|entry| entry.point.function == id);
            let parameters = vec![parameter; 1 + self.parameter_types(id, entry).len()];
            operands.extend([self.llvm.metadata_value(self.functions[&id].0), self.llvm.metadata_node(&parameters)]);
        }
        self.llvm.metadata_node(&operands)
    }

    /// The struct of a constant or texture buffer's variables.
    pub fn annotated_block(&mut self, bound: &Bound) -> llvm::Type {
        let (module, contents) = (self.module, bound.properties.element);
        let size = bound.properties.bytes;
        if !module.global(bound.global).resource().is_some_and(|resource| resource.is_block) {
            let only = Field { member: &Member::new(bound.name.clone(), contents), offset: 0, is_used: false };
            return self.annotated_struct(&bound.name, size, &[only]).ty;
        }
        let reads = self.annotations().reads.get(&bound.global).cloned().unwrap_or_default();
        let mut fields = self.fields(contents);
        for field in &mut fields {
            let size = self.layouts.size(&module.pool.types, Rule::Rows, field.member.ty, field.member.matrix);
            field.is_used = bound.properties.kind == ResourceKind::TextureBuffer
                || reads.range(field.offset..field.offset.saturating_add(size)).next().is_some();
        }
        self.annotated_struct(&bound.name, size, &fields).ty
    }

    /// The struct around a structured buffer's element.
    pub fn annotated_element(&mut self, name: &str, bound: &Bound) -> llvm::Type {
        let matrix = self.module.global(bound.global).resource().and_then(|resource| resource.matrix);
        let member = Member { matrix, ..Member::new("h", bound.properties.element) };
        let size = self.layouts.size(&self.module.pool.types, Rule::Rows, member.ty, matrix);
        self.annotated_struct(name, size, &[Field { member: &member, offset: 0, is_used: false }]).ty
    }

    fn annotated_struct(&mut self, name: &str, size: u32, fields: &[Field]) -> HostType {
        let hosts: Vec<_> = fields.iter().map(|field| self.host_layout(field.member.ty, field.member)).collect();
        let differs = hosts.iter().any(|host| host.differs);
        let mut operands = vec![self.word(size)];
        operands.extend(fields.iter().map(|field| self.field_annotation(field)));
        let (node, types) = (self.llvm.metadata_node(&operands), Vec::from_iter(hosts.iter().map(|host| host.ty)));
        let name = format!("{}{name}", if differs { "hostlayout." } else { "" });
        let mut ty = self.named_struct(&name, &types);
        if self.annotations().known.get(&ty).is_some_and(|&known| known != node) {
            let number = self.annotations().nodes.len();
            ty = self.named_struct(&format!("{name}.{number}"), &types);
        }
        if self.annotations().known.insert(ty, node).is_none() {
            self.annotations().nodes.push((ty, node));
        }
        HostType { ty, differs }
    }

    /// `ty` is the member's type, or that of its elements.
    fn host_layout(&mut self, ty: Type, member: &Member) -> HostType {
        let types = &self.module.pool.types;
        if let Some(scalar) = types.scalar_of(ty) {
            let component = if scalar == Scalar::Bool { llvm::Type::I32 } else { scalar_type(scalar.full_precision()) };
            let shape = matrix_shape(types, ty, member.matrix);
            let (count, length) = shape.map_or((1, ty.lanes()), MatrixLayout::stored_vectors);
            let is_vector = length > 1 || member.is_vector || shape.is_some();
            let vector = if is_vector { self.llvm.vector_type(component, length.into()) } else { component };
            let ty = if count > 1 { self.llvm.array_type(vector, count.into()) } else { vector };
            return HostType { ty, differs: shape.is_some() || scalar.is_minimum_precision() };
        }
        if types.as_long_vector(ty).is_some() {
            return HostType { ty: self.memory_type(ty), differs: false };
        }
        if let TypeKind::Array(element, length) = types.kind(ty) {
            let element = self.host_layout(element, member);
            return HostType { ty: self.llvm.array_type(element.ty, length), ..element };
        }
        if let Some(&known) = self.annotations().structs.get(&ty) {
            return known;
        }
        let name = types.as_struct(ty).map(|it| it.qualified_name.as_str()).filter(|name| !name.is_empty());
        let (size, fields) = (self.layouts.size(types, Rule::Rows, ty, None), self.fields(ty));
        let host = self.annotated_struct(name.unwrap_or("struct.anon"), size, &fields);
        self.annotations().structs.insert(ty, host);
        host
    }

    fn field_annotation(&mut self, &Field { member, offset, is_used }: &Field) -> Metadata {
        let types = &self.module.pool.types;
        let leaf = types.innermost(member.ty);
        let base_name = types.as_struct(leaf).filter(|_| member.is_base).map(|base| &base.name);
        let shape = matrix_shape(types, leaf, member.matrix);
        let component = types.scalar_of(leaf).map(|scalar| annotated_component(scalar, member.normalization));
        let mut tags = Tagged::new();
        if member.bit_fields.is_empty() {
            tags.push((NAME, self.llvm.metadata_string(base_name.unwrap_or(&member.name))));
        }
        if let Some(MatrixLayout { rows, columns, row_major }) = shape {
            let orientation = if row_major { ROW_MAJOR } else { COLUMN_MAJOR };
            tags.push((
                MATRIX,
                self.words(&Matrix { rows: rows.into(), columns: columns.into(), orientation }.operands()),
            ));
        }
        tags.push((OFFSET, self.word(offset)));
        tags.extend(component.map(|component| (COMPONENT_TYPE, self.word(component))));
        tags.extend((is_used && self.may_annotate_since(5)).then(|| (IS_USED, self.truth(true))));
        if !member.bit_fields.is_empty() && self.may_annotate_since(7) {
            tags.push((BIT_FIELDS, self.bit_fields(member, component.unwrap_or(0))));
        }
        if shape.is_none() && (leaf.lanes() > 1 || member.is_vector) && self.may_annotate_since(8) {
            tags.push((VECTOR_LENGTH, self.word(leaf.lanes().into())));
        }
        self.tagged(tags)
    }

    /// Whether the module may have an annotation that came with validator 1.`minor`.
    fn may_annotate_since(&self, minor: u8) -> bool {
        self.part == Part::Reflection || self.program.options.validator().0 >= minor
    }

    fn bit_fields(&mut self, member: &Member, component: u32) -> Metadata {
        let mut next_bit = 0;
        let nodes = member.bit_fields.iter().map(|(name, width)| {
            let name = self.llvm.metadata_string(name);
            let words = [(OFFSET, next_bit), (COMPONENT_TYPE, component), (BIT_WIDTH, *width)];
            next_bit += width;
            let tags = [(NAME, name)].into_iter().chain(words.map(|(tag, word)| (tag, self.word(word)))).collect();
            self.tagged(tags)
        });
        let nodes: Vec<_> = nodes.collect();
        self.list(&nodes)
    }
}

impl<'a> Writer<'a> {
    /// A struct's members, at their offsets in a constant buffer. A base with nothing in it is not one.
    fn fields(&mut self, ty: Type) -> Vec<Field<'a>> {
        let types = &self.module.pool.types;
        let members = (0..).zip(types.as_struct(ty).into_iter().flat_map(|definition| &definition.members));
        let kept = members.filter(|(_, member)| !member.is_base || types.part_count(member.ty) != Some(0));
        let mut offset = |index| self.layouts.member_offset(types, Rule::Rows, ty, index);
        kept.map(|(index, member)| Field { member, offset: offset(index), is_used: false }).collect()
    }
}

fn annotated_component(scalar: Scalar, normalization: Normalization) -> u32 {
    (if scalar == Scalar::Bool { ComponentType::Bool } else { normalized(component_type(scalar), normalization) })
        as u32
}
