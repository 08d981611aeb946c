//! Turns a finished module into bitcode.
//!
//! Values are numbered in this order: variables, functions, constants, then each function's own.

use crate::body::{Operand, PHI, alignment_code};
use crate::module::{Constant, MetadataItem};
use crate::stream::{Stream, signed};
use crate::{Attribute, AttributeTarget, Body, CastOp, Linkage, Module, TypeKind, Value};

const MODULE_BLOCK: u32 = 8;
const ATTRIBUTE_SET_BLOCK: u32 = 9;
const ATTRIBUTE_GROUP_BLOCK: u32 = 10;
const CONSTANT_BLOCK: u32 = 11;
const FUNCTION_BLOCK: u32 = 12;
const SYMBOL_BLOCK: u32 = 14;
const METADATA_BLOCK: u32 = 15;
const ATTACHMENT_BLOCK: u32 = 16;
const TYPE_BLOCK: u32 = 17;

impl Module {
    pub fn write(&self) -> Vec<u8> {
        const VERSION: u32 = 1;
        const RELATIVE_VALUE_NUMBERS: u32 = 1;
        let mut stream = Stream::default();
        stream.fixed(u32::from_le_bytes(*b"BC\xc0\xde"), 32);
        stream.block(MODULE_BLOCK, |stream| {
            stream.record(VERSION, &[RELATIVE_VALUE_NUMBERS]);
            if !self.attribute_sets.items.is_empty() {
                stream.block(ATTRIBUTE_GROUP_BLOCK, |stream| self.write_attribute_groups(stream));
                stream.block(ATTRIBUTE_SET_BLOCK, |stream| self.write_attribute_sets(stream));
            }
            stream.block(TYPE_BLOCK, |stream| self.write_types(stream));
            self.write_globals(stream);
            stream.block(CONSTANT_BLOCK, |stream| self.write_constants(stream));
            stream.block(METADATA_BLOCK, |stream| self.write_metadata(stream));
            if !self.metadata_kinds.items.is_empty() {
                stream.block(METADATA_BLOCK, |stream| self.write_metadata_kinds(stream));
            }
            stream.block(SYMBOL_BLOCK, |stream| self.write_symbols(stream));
            for body in self.functions.iter().filter_map(|function| function.body.as_ref()) {
                stream.block(FUNCTION_BLOCK, |stream| self.write_body(stream, body));
            }
        });
        stream.finish()
    }

    fn number(&self, value: Value) -> u32 {
        let (variables, functions) = (self.variables.len() as u32, self.functions.len() as u32);
        match value {
            Value::Variable(index) => index,
            Value::Function(index) => variables + index,
            Value::Constant(index) => variables + functions + index,
            Value::Local(index) => variables + functions + self.constants.items.len() as u32 + index,
        }
    }

    fn write_attribute_groups(&self, stream: &mut Stream) {
        const GROUP: u32 = 3;
        const BY_NUMBER: u32 = 0;
        const KEY_AND_VALUE: u32 = 4;
        for (id, (target, attributes)) in (1..).zip(&self.attribute_groups.items) {
            let slot = match *target {
                AttributeTarget::Function => u32::MAX,
                AttributeTarget::Parameter(index) => index + 1,
            };
            let mut record = vec![id, slot];
            for attribute in attributes {
                let number = match *attribute {
                    Attribute::NoAlias => 9,
                    Attribute::NoDuplicate => 12,
                    Attribute::NoInline => 14,
                    Attribute::NoReturn => 17,
                    Attribute::NoUnwind => 18,
                    Attribute::ReadNone => 20,
                    Attribute::ReadOnly => 21,
                    Attribute::StructReturn => 29,
                    Attribute::Named { key, value } => {
                        record.push(KEY_AND_VALUE);
                        record.extend(key.bytes().chain([0]).chain(value.bytes()).chain([0]).map(u32::from));
                        continue;
                    }
                };
                record.extend([BY_NUMBER, number]);
            }
            stream.record(GROUP, &record);
        }
    }

    fn write_attribute_sets(&self, stream: &mut Stream) {
        const SET: u32 = 2;
        self.attribute_sets.items.iter().for_each(|groups| stream.record(SET, groups));
    }

    fn write_types(&self, stream: &mut Stream) {
        const COUNT: u32 = 1;
        const VOID: u32 = 2;
        const FLOAT: u32 = 3;
        const DOUBLE: u32 = 4;
        const INTEGER: u32 = 7;
        const POINTER: u32 = 8;
        const HALF: u32 = 10;
        const ARRAY: u32 = 11;
        const VECTOR: u32 = 12;
        const ANONYMOUS_STRUCT: u32 = 18;
        const STRUCT_NAME: u32 = 19;
        const NAMED_STRUCT: u32 = 20;
        const FUNCTION: u32 = 21;
        stream.record(COUNT, &[self.types.items.len() as u32]);
        for kind in &self.types.items {
            match kind {
                TypeKind::Void => stream.record(VOID, &[]),
                TypeKind::Integer { bits } => stream.record(INTEGER, &[*bits]),
                TypeKind::Float { bits: 16 } => stream.record(HALF, &[]),
                TypeKind::Float { bits: 32 } => stream.record(FLOAT, &[]),
                TypeKind::Float { .. } => stream.record(DOUBLE, &[]),
                TypeKind::Pointer { pointee, address_space } => stream.record(POINTER, &[pointee.0, *address_space]),
                TypeKind::Array { element, length } => stream.record(ARRAY, &[*length, element.0]),
                TypeKind::Vector { element, length } => stream.record(VECTOR, &[*length, element.0]),
                TypeKind::Struct { name, fields } => {
                    if let Some(name) = name {
                        stream.record_with_tail(STRUCT_NAME, &[], name.bytes());
                    }
                    let code = if name.is_some() { NAMED_STRUCT } else { ANONYMOUS_STRUCT };
                    stream.record_with_tail(code, &[0], fields.iter().map(|field| field.0));
                }
                TypeKind::Function { result, parameters } => {
                    stream.record_with_tail(FUNCTION, &[0, result.0], parameters.iter().map(|parameter| parameter.0));
                }
            }
        }
    }

    fn write_globals(&self, stream: &mut Stream) {
        const TRIPLE: u32 = 2;
        const DATA_LAYOUT: u32 = 3;
        const VARIABLE: u32 = 7;
        const FUNCTION: u32 = 8;
        const EXPLICIT_TYPE: u32 = 2;
        stream.record_with_tail(TRIPLE, &[], self.triple.bytes());
        stream.record_with_tail(DATA_LAYOUT, &[], self.data_layout.bytes());
        for (variable, _) in &self.variables {
            let record = [
                variable.value_type.0,
                variable.address_space << 2 | EXPLICIT_TYPE | u32::from(variable.constant),
                variable.initializer.map_or(0, |value| self.number(value) + 1),
                variable.linkage as u32,
                alignment_code(variable.alignment),
                0,
            ];
            // The tail gives visibility, thread-locality, `unnamed_addr` and three fields that DXIL never sets.
            let unnamed_address = variable.constant && variable.linkage == Linkage::Internal;
            let tail: &[u32] = if unnamed_address { &[0, 0, 1, 0, 0, 0] } else { &[] };
            stream.record_with_tail(VARIABLE, &record, tail.iter().copied());
        }
        for function in &self.functions {
            let is_declaration = u32::from(function.body.is_none());
            let head = [function.signature.0, 0, is_declaration, function.linkage as u32, function.attributes.0];
            stream.record_with_tail(FUNCTION, &head, [0u32; 10].into_iter());
        }
    }

    fn write_constants(&self, stream: &mut Stream) {
        const SET_TYPE: u32 = 1;
        const ZERO: u32 = 2;
        const UNDEFINED: u32 = 3;
        const INTEGER: u32 = 4;
        const FLOAT: u32 = 6;
        const AGGREGATE: u32 = 7;
        const CAST: u32 = 11;
        const IN_BOUNDS_ADDRESS: u32 = 20;
        const DATA: u32 = 22;
        let mut current_type = None;
        for (ty, constant) in &self.constants.items {
            if current_type.replace(ty) != Some(ty) {
                stream.record(SET_TYPE, &[ty.0]);
            }
            match constant {
                Constant::Zero => stream.record(ZERO, &[]),
                Constant::Undefined => stream.record(UNDEFINED, &[]),
                Constant::Integer(value) => stream.record_with_tail(INTEGER, &[], [signed(*value)].into_iter()),
                Constant::Float(bits) => stream.record_with_tail(FLOAT, &[], [*bits].into_iter()),
                Constant::Aggregate(elements) => {
                    stream.record_with_tail(AGGREGATE, &[], elements.iter().map(|&element| self.number(element)));
                }
                Constant::Data(elements) => stream.record_with_tail(DATA, &[], elements.iter().copied()),
                Constant::Bitcast(value) => {
                    stream.record(CAST, &[CastOp::Bitcast as u32, self.type_of(*value).0, self.number(*value)]);
                }
                Constant::ElementAddress(operands) => {
                    stream.start_record(IN_BOUNDS_ADDRESS, 1 + 2 * operands.len());
                    stream.operand(self.pointee(self.type_of(operands[0])).0);
                    for &operand in operands {
                        stream.operand(self.type_of(operand).0);
                        stream.operand(self.number(operand));
                    }
                }
            }
        }
    }

    fn write_metadata(&self, stream: &mut Stream) {
        const STRING: u32 = 1;
        const VALUE: u32 = 2;
        const NODE: u32 = 3;
        const NAME: u32 = 4;
        const DISTINCT_NODE: u32 = 5;
        const NAMED_NODE: u32 = 10;
        for item in &self.metadata.items {
            match item {
                MetadataItem::String(text) => stream.record_with_tail(STRING, &[], text.bytes()),
                MetadataItem::Value(value) => stream.record(VALUE, &[self.type_of(*value).0, self.number(*value)]),
                MetadataItem::Node(operands) => stream.record_with_tail(NODE, &[], operands.iter().map(|item| item.0)),
                MetadataItem::Distinct(operands) => {
                    stream.record_with_tail(DISTINCT_NODE, &[], operands.iter().map(|item| item.0));
                }
            }
        }
        for (name, nodes) in &self.named_metadata {
            stream.record_with_tail(NAME, &[], name.bytes());
            stream.record_with_tail(NAMED_NODE, &[], nodes.iter().map(|node| node.0 - 1));
        }
    }

    fn write_metadata_kinds(&self, stream: &mut Stream) {
        const KIND: u32 = 6;
        for (id, name) in (0..).zip(&self.metadata_kinds.items) {
            stream.record_with_tail(KIND, &[id], name.bytes());
        }
    }

    fn write_symbols(&self, stream: &mut Stream) {
        const ENTRY: u32 = 1;
        let variables = self.variables.iter().map(|(variable, _)| &variable.name);
        for (number, name) in (0..).zip(variables.chain(self.functions.iter().map(|function| &function.name))) {
            if !name.is_empty() {
                stream.record_with_tail(ENTRY, &[number], name.bytes());
            }
        }
    }

    fn write_body(&self, stream: &mut Stream, body: &Body) {
        const BLOCK_COUNT: u32 = 1;
        stream.record(BLOCK_COUNT, &[body.started_blocks]);
        let mut next_value = self.number(Value::Local(body.parameters));
        let mut phis = body.incoming.iter();
        let mut start = 0;
        for instruction in &body.instructions {
            let operands = &body.operands[start..instruction.operands_end as usize];
            start = instruction.operands_end as usize;
            let incoming = if instruction.code == PHI { phis.next().map_or(&[][..], |edges| edges) } else { &[] };
            stream.start_record(instruction.code.into(), operands.len() + 2 * incoming.len());
            for &operand in operands {
                stream.operand(match operand {
                    Operand::Literal(word) => word,
                    Operand::Relative(value) => next_value - self.number(value),
                    Operand::Absolute(value) => self.number(value),
                    Operand::Target(block) => body.block_positions[block.0 as usize],
                });
            }
            for &(value, block) in incoming {
                stream.operand(signed(i64::from(next_value) - i64::from(self.number(value))));
                stream.operand(body.block_positions[block.0 as usize]);
            }
            next_value += u32::from(instruction.has_result);
        }
        if !body.attachments.is_empty() {
            stream.block(ATTACHMENT_BLOCK, |stream| write_attachments(stream, body));
        }
    }
}

fn write_attachments(stream: &mut Stream, body: &Body) {
    const ATTACHMENT: u32 = 11;
    for group in body.attachments.chunk_by(|a, b| a.0 == b.0) {
        stream.start_record(ATTACHMENT, 1 + 2 * group.len());
        stream.operand(group[0].0);
        for (_, kind, node) in group {
            stream.operand(kind.0);
            stream.operand(node.0 - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{AttributeSet, BinaryOp, Type};

    use super::*;

    /// Every record in `bytes`, as its block, code and operands.
    fn records(bytes: &[u8]) -> Vec<(u64, u64, Vec<u64>)> {
        struct Bits<'a>(&'a [u8], usize);
        impl Bits<'_> {
            fn fixed(&mut self, width: usize) -> u64 {
                self.1 += width;
                (self.1 - width..self.1).rev().fold(0, |sum, at| sum << 1 | u64::from(self.0[at / 8] >> (at % 8) & 1))
            }
            fn variable(&mut self, width: usize) -> u64 {
                let low = self.fixed(width - 1);
                if self.fixed(1) == 1 { low | self.variable(width) << (width - 1) } else { low }
            }
        }
        let (mut bits, mut blocks, mut found) = (Bits(bytes, 32), Vec::new(), Vec::new());
        while bits.1 < bytes.len() * 8 {
            match bits.fixed(2) {
                0 => {
                    blocks.pop();
                    bits.1 = bits.1.next_multiple_of(32);
                }
                1 => {
                    blocks.push(bits.variable(8));
                    bits.1 = (bits.1 + 4).next_multiple_of(32) + 32;
                }
                _ => {
                    let code = bits.variable(6);
                    let operands = (0..bits.variable(6)).map(|_| bits.variable(6)).collect();
                    found.push((*blocks.last().unwrap(), code, operands));
                }
            }
        }
        found
    }

    #[test]
    fn a_loop_refers_forward_only_through_its_phi() {
        let mut module = Module::new("dxil-ms-dx", "e");
        let signature = module.function_type(Type::VOID, &[]);
        let function = module.declare("main".into(), signature, Linkage::External, AttributeSet::default());
        let one = module.scalar(Type::I32, 1);
        let mut body = Body::new(&[]);
        let (entry, head) = (body.current_block(), body.new_block());
        body.jump(head);
        body.start_block(head);
        let (counter, phi) = body.phi(Type::I32);
        let next = body.binary(BinaryOp::Add, Type::I32, counter, one, false);
        body.add_incoming(phi, one, entry);
        body.add_incoming(phi, next, head);
        body.jump(head);
        module.define(function, body);

        let code: Vec<_> = records(&module.write()).into_iter().filter(|record| record.0 == 12).collect();
        let expected = [
            (12, 1, vec![2]),
            (12, 11, vec![1]),
            (12, 16, vec![4, 2, 0, 3, 1]),
            (12, 2, vec![1, 2, 0]),
            (12, 11, vec![1]),
        ];
        assert_eq!(code, expected);
    }

    #[test]
    fn constants_name_their_type_only_when_it_changes() {
        let mut module = Module::new("", "");
        module.scalar(Type::I32, 0);
        module.scalar(Type::I32, u64::MAX);
        module.scalar(Type::F32, 0x3f80_0000);
        let constants: Vec<_> = records(&module.write()).into_iter().filter(|record| record.0 == 11).collect();
        let expected =
            [(11, 1, vec![4]), (11, 2, vec![]), (11, 4, vec![3]), (11, 1, vec![7]), (11, 6, vec![0x3f80_0000])];
        assert_eq!(constants, expected);
    }
}
