//! Turns a finished module into bitcode.
//!
//! Values are numbered in this order: variables, functions, constants, then each function's own.

use crate::body::{Operand, alignment_code};
use crate::codes::{self, block};
use crate::metadata::Item;
use crate::module::Constant;
use crate::stream::{Stream, signed};
use crate::{Attribute, AttributeTarget, Body, CastOp, Linkage, Location, Module, TypeKind, Value};

impl Module {
    pub fn write(&self) -> Vec<u8> {
        use codes::module::VERSION;
        const RELATIVE_VALUE_NUMBERS: u32 = 1;
        let mut stream = Stream::with_capacity(self.likely_bytes());
        stream.fixed(u32::from_le_bytes(*b"BC\xc0\xde"), 32);
        stream.block(block::MODULE, |stream| {
            stream.record(VERSION, &[RELATIVE_VALUE_NUMBERS]);
            if !self.attribute_sets.items.is_empty() {
                stream.block(block::ATTRIBUTE_GROUPS, |stream| self.write_attribute_groups(stream));
                stream.block(block::ATTRIBUTE_SETS, |stream| self.write_attribute_sets(stream));
            }
            stream.block(block::TYPES, |stream| self.write_types(stream));
            self.write_globals(stream);
            stream.block(block::CONSTANTS, |stream| self.write_constants(stream));
            stream.block_with_texts(block::METADATA, codes::metadata::STRING, |stream| self.write_metadata(stream));
            if !self.metadata_kinds.items.is_empty() {
                stream.block(block::METADATA, |stream| self.write_metadata_kinds(stream));
            }
            stream.block(block::SYMBOLS, |stream| self.write_symbols(stream));
            for body in self.functions.iter().filter_map(|function| function.body.as_ref()) {
                stream.block(block::FUNCTION, |stream| self.write_body(stream, body));
            }
        });
        stream.finish()
    }

    fn likely_bytes(&self) -> usize {
        let bodies = self.functions.iter().filter_map(|function| function.body.as_ref());
        let code: usize =
            bodies.map(|body| body.operands.len() + 2 * body.instructions.len() + 8 * body.locations.len()).sum();
        2048 + code * 5 / 4 + 4 * self.constants.items.len() + self.metadata.likely_bytes()
    }

    #[inline(always)]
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
        use codes::types::*;
        stream.record(COUNT, &[self.types.items.len() as u32]);
        for kind in &self.types.items {
            match kind {
                TypeKind::Void => stream.record(VOID, &[]),
                TypeKind::Metadata => stream.record(METADATA, &[]),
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
        use codes::module::*;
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
        use codes::constant::*;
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
        use codes::metadata::*;
        for item in self.metadata.items() {
            match item {
                Item::Text(text) => stream.text(text),
                Item::Value(value) => stream.record(VALUE, &[self.type_of(value).0, self.number(value)]),
                Item::Node(operands) => stream.record_with_tail(NODE, &[], operands.iter().map(|item| item.0)),
                Item::Distinct(operands) => {
                    stream.record_with_tail(DISTINCT_NODE, &[], operands.iter().map(|item| item.0));
                }
                Item::Debug { code, fields } => stream.record_with_tail(code, &[], fields.iter().copied()),
            }
        }
        for (name, nodes) in &self.named_metadata {
            stream.record_with_tail(NAME, &[], name.bytes());
            stream.record_with_tail(NAMED_NODE, &[], nodes.iter().map(|node| node.0 - 1));
        }
    }

    fn write_metadata_kinds(&self, stream: &mut Stream) {
        use codes::metadata::KIND;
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

    fn write_local_metadata(&self, stream: &mut Stream, body: &Body) {
        for &local in &body.described.items {
            let ty = body.local_types[local as usize];
            stream.record(codes::metadata::VALUE, &[ty.0, self.number(Value::Local(local))]);
        }
    }

    fn write_body(&self, stream: &mut Stream, body: &Body) {
        use codes::instruction::{ALLOCA, BLOCK_COUNT, PHI};
        stream.record(BLOCK_COUNT, &[body.started_blocks]);
        if !body.described.items.is_empty() {
            stream.block(block::METADATA, |stream| self.write_local_metadata(stream, body));
        }
        let mut locations = Locations { runs: &body.locations, current: None, written: None };
        let mut next_value = self.number(Value::Local(body.parameters));
        let mut phis = body.incoming.iter();
        let mut start = 0;
        for (index, instruction) in (0..).zip(&body.instructions) {
            let operands = &body.operands[start..instruction.operands_end as usize];
            start = instruction.operands_end as usize;
            let incoming = if instruction.code == PHI { phis.next().map_or(&[][..], |edges| edges) } else { &[] };
            stream.start_record(instruction.code, operands.len() + 2 * incoming.len());
            for &operand in operands {
                stream.operand(match operand {
                    Operand::Literal(word) => word,
                    Operand::Relative(value) => next_value - self.number(value),
                    // Metadata has numbers of its own, but they too are written as distances from the next value.
                    Operand::Metadata(node) => next_value.wrapping_sub(node.0 - 1),
                    Operand::LocalMetadata(own) => next_value.wrapping_sub(self.metadata.count() + own),
                    Operand::Absolute(value) => self.number(value),
                    Operand::Target(block) => body.block_positions[block.0 as usize],
                });
            }
            for &(value, block) in incoming {
                stream.operand(signed(i64::from(next_value) - i64::from(self.number(value))));
                stream.operand(body.block_positions[block.0 as usize]);
            }
            next_value += u32::from(instruction.has_result);
            if !body.locations.is_empty() && !matches!(instruction.code, ALLOCA | PHI) {
                locations.write(stream, index);
            }
        }
        if !body.attachments.is_empty() {
            stream.block(block::ATTACHMENTS, |stream| write_attachments(stream, body));
        }
    }
}

/// Writes the record that follows each instruction with a location.
struct Locations<'a> {
    /// Those that have not begun yet.
    runs: &'a [(u32, Option<Location>)],
    current: Option<Location>,
    written: Option<Location>,
}

impl Locations<'_> {
    fn write(&mut self, stream: &mut Stream, instruction: u32) {
        use codes::instruction::{LOCATION, SAME_LOCATION};
        while let [(first, location), later @ ..] = self.runs
            && *first <= instruction
        {
            (self.current, self.runs) = (*location, later);
        }
        let Some(location) = self.current else { return };
        if self.written.replace(location) == Some(location) {
            stream.record(SAME_LOCATION, &[]);
        } else {
            stream.record(LOCATION, &[location.line, location.column, location.scope.0, location.inlined_at.0]);
        }
    }
}

fn write_attachments(stream: &mut Stream, body: &Body) {
    use codes::metadata::ATTACHMENT;
    for group in body.attachments.chunk_by(|a, b| a.0 == b.0) {
        stream.start_record(ATTACHMENT, 1 + 2 * group.len());
        stream.operand(group[0].0);
        for (_, kind, node) in group {
            stream.operand(kind.0);
            stream.operand(node.0 - 1);
        }
    }
}
