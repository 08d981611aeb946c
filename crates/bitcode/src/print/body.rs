//! Decodes and prints a function's instructions.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{CASTS, Printer, put};
use crate::codes::{block, instruction as code};
use crate::read::records::{Block, Record};
use crate::read::{Constant, Definition, read_constants, unsigned_to_signed};
use crate::{Type, TypeKind};

/// The type of a value, which need not be in the module's table.
#[derive(Clone, Copy)]
enum ValueType {
    Listed(Type),
    Pointer(Type, u32),
    Bool,
    /// A value and a `bool`, from `cmpxchg`.
    Outcome(Type),
}

/// A piece of an instruction's text. Numbers are known only once the whole function has been read.
enum Piece {
    Text(&'static str),
    Owned(String),
    Type(ValueType),
    Value(u64),
    Typed(u64),
    Label(u64),
    Alignment(u64),
}

use Piece::{Alignment, Label, Owned, Text, Typed};

const COMMA: Piece = Text(", ");

struct Decoded {
    pieces: Vec<Piece>,
    result: Option<ValueType>,
    comment: Option<String>,
}

struct Function {
    /// The first parameter's value number, and the first instruction's.
    first_parameter: u64,
    first_result: u64,
    parameters: Vec<Type>,
    /// The type and printed number of each result so far.
    results: Vec<(ValueType, usize)>,
    /// The printed number of each block.
    labels: Vec<usize>,
    /// The types that were given with references to later results.
    forward: FxHashMap<u64, ValueType>,
}

/// Reads a record's operands in order.
struct Operands<'a> {
    rest: std::slice::Iter<'a, u64>,
    next_value: u64,
}

impl Operands<'_> {
    fn number(&mut self) -> Option<u64> {
        self.rest.next().copied()
    }

    fn ty(&mut self) -> Option<Type> {
        self.number()?.try_into().ok().map(Type)
    }

    fn value(&mut self) -> Option<u64> {
        Some((self.next_value as u32).wrapping_sub(self.number()? as u32).into())
    }

    /// A value that is followed by its type if it is defined later.
    fn typed(&mut self, function: &mut Function) -> Option<u64> {
        let value = self.value()?;
        if value >= self.next_value {
            function.forward.insert(value, ValueType::Listed(self.ty()?));
        }
        Some(value)
    }

    fn is_empty(&self) -> bool {
        self.rest.len() == 0
    }
}

fn fast_math(flags: Option<u64>) -> String {
    let names = [(2, " nnan"), (4, " ninf"), (8, " nsz"), (16, " arcp")];
    match flags.unwrap_or(0) {
        flags if flags & 1 == 1 => " fast".into(),
        flags => names.iter().filter(|(bit, _)| flags & bit != 0).map(|(_, name)| *name).collect(),
    }
}

fn binary_name(opcode: u64, flags: Option<u64>, is_float: bool) -> Option<String> {
    const NAMES: [&str; 13] =
        ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"];
    let name = NAMES.get(opcode as usize)?;
    let suffix = match (opcode, flags.unwrap_or(0) & 3) {
        _ if is_float => return Some(format!("f{}{}", &name[name.len().saturating_sub(3)..], fast_math(flags))),
        (0 | 1 | 2 | 7, wraps) => ["", " nuw", " nsw", " nuw nsw"][wraps as usize],
        (_, 1) => " exact",
        _ => "",
    };
    Some(format!("{name}{suffix}"))
}

fn comparison_name(predicate: u64, flags: Option<u64>) -> Option<String> {
    const FLOAT: &str = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
    const INTEGER: &str = "eq ne ugt uge ult ule sgt sge slt sle";
    Some(match predicate.checked_sub(32) {
        Some(index) => format!("icmp {}", INTEGER.split(' ').nth(index as usize)?),
        None => format!("fcmp{} {}", fast_math(flags), FLOAT.split(' ').nth(predicate as usize)?),
    })
}

impl Printer<'_> {
    fn type_of(&self, function: &Function, value: u64) -> Option<ValueType> {
        if let Some(global) = self.global(value) {
            return Some(
                self.address_space(global)
                    .map_or(ValueType::Listed(global.ty), |space| ValueType::Pointer(global.ty, space)),
            );
        }
        match value.checked_sub(function.first_result) {
            Some(index) => {
                function.results.get(index as usize).map(|it| it.0).or(function.forward.get(&value).copied())
            }
            None => function
                .parameters
                .get(value.checked_sub(function.first_parameter)? as usize)
                .copied()
                .map(ValueType::Listed),
        }
    }

    fn listed(&self, function: &Function, value: u64) -> Option<Type> {
        if let ValueType::Listed(ty) = self.type_of(function, value)? { Some(ty) } else { None }
    }

    fn integer(&self, value: u64) -> Option<i64> {
        match self.global(value)?.definition {
            Definition::Constant(Constant::Zero) => Some(0),
            Definition::Constant(Constant::Integer(number)) => Some(number),
            _ => None,
        }
    }

    fn part(&self, whole: Type, index: Option<i64>) -> Option<Type> {
        match self.module.kind(whole) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            TypeKind::Struct { fields, .. } => fields.get(index? as usize).copied(),
            _ => None,
        }
    }

    fn decode(&self, function: &mut Function, record: &Record) -> Option<Decoded> {
        let next_value = function.first_result + function.results.len() as u64;
        let operands = &mut Operands { rest: record.operands.iter(), next_value };
        let (pieces, result) = match record.code {
            code::CALL => return self.decode_call(function, operands),
            code::RETURN | code::BRANCH | code::SWITCH | code::UNREACHABLE => {
                (decode_terminator(function, record.code, operands)?, None)
            }
            code::ALLOCA | code::LOAD | code::STORE | code::ELEMENT_ADDRESS | code::ATOMIC | code::COMPARE_EXCHANGE => {
                self.decode_memory(function, record.code, operands)?
            }
            _ => self.decode_value(function, record.code, operands).map(|(pieces, ty)| (pieces, Some(ty)))?,
        };
        Some(Decoded { pieces, result, comment: None })
    }

    fn decode_value(
        &self,
        function: &mut Function,
        kind: u32,
        operands: &mut Operands,
    ) -> Option<(Vec<Piece>, ValueType)> {
        if kind == code::PHI {
            let ty = ValueType::Listed(operands.ty()?);
            let mut pieces = vec![Text("phi "), Piece::Type(ty)];
            while let (Some(distance), Some(from)) = (operands.number(), operands.number()) {
                let value = operands.next_value.checked_add_signed(unsigned_to_signed(distance).checked_neg()?)?;
                pieces.extend([
                    Text(if pieces.len() == 2 { " [ " } else { ", [ " }),
                    Piece::Value(value),
                    COMMA,
                    Label(from),
                    Text(" ]"),
                ]);
            }
            return Some((pieces, ty));
        }
        let first = operands.typed(function)?;
        let ty = self.type_of(function, first)?;
        let two = |name: String, second| vec![Owned(name), Text(" "), Typed(first), COMMA, Piece::Value(second)];
        Some(match kind {
            code::BINARY => {
                let scalar = self.listed(function, first).map(|ty| self.part(ty, None).unwrap_or(ty));
                let is_float = scalar.is_some_and(|ty| matches!(self.module.kind(ty), TypeKind::Float { .. }));
                let second = operands.value()?;
                (two(binary_name(operands.number()?, operands.number(), is_float)?, second), ty)
            }
            code::COMPARE => {
                let second = operands.value()?;
                (two(comparison_name(operands.number()?, operands.number())?, second), ValueType::Bool)
            }
            code::CAST => {
                let (to, name) = (ValueType::Listed(operands.ty()?), CASTS.get(operands.number()? as usize)?);
                (vec![Text(name), Text(" "), Typed(first), Text(" to "), Piece::Type(to)], to)
            }
            code::SELECT => {
                let (other, condition) = (operands.value()?, operands.typed(function)?);
                (vec![Text("select "), Typed(condition), COMMA, Typed(first), COMMA, Typed(other)], ty)
            }
            code::EXTRACT_VALUE => {
                let index = operands.number()?;
                let field = match ty {
                    ValueType::Outcome(_) if index == 1 => ValueType::Bool,
                    ValueType::Outcome(value) => ValueType::Listed(value),
                    _ => ValueType::Listed(self.part(self.listed(function, first)?, Some(index as i64))?),
                };
                (vec![Text("extractvalue "), Typed(first), Owned(format!(", {index}"))], field)
            }
            code::INSERT_VALUE => {
                let (field, index) = (operands.typed(function)?, operands.number()?);
                (vec![Text("insertvalue "), Typed(first), COMMA, Typed(field), Owned(format!(", {index}"))], ty)
            }
            code::EXTRACT_ELEMENT => {
                let element = ValueType::Listed(self.part(self.listed(function, first)?, None)?);
                (vec![Text("extractelement "), Typed(first), COMMA, Typed(operands.typed(function)?)], element)
            }
            code::INSERT_ELEMENT => {
                let (element, index) = (operands.value()?, operands.typed(function)?);
                (vec![Text("insertelement "), Typed(first), COMMA, Typed(element), COMMA, Typed(index)], ty)
            }
            code::SHUFFLE => {
                let (second, mask) = (operands.value()?, operands.value()?);
                let TypeKind::Vector { length, .. } = *self.module.kind(self.listed(function, mask)?) else {
                    return None;
                };
                let wanted = TypeKind::Vector { element: self.part(self.listed(function, first)?, None)?, length };
                let result = Type(self.module.types.iter().position(|kind| *kind == wanted)? as u32);
                (
                    vec![Text("shufflevector "), Typed(first), COMMA, Typed(second), COMMA, Typed(mask)],
                    ValueType::Listed(result),
                )
            }
            _ => return None,
        })
    }

    fn decode_memory(
        &self,
        function: &mut Function,
        kind: u32,
        operands: &mut Operands,
    ) -> Option<(Vec<Piece>, Option<ValueType>)> {
        if kind == code::ALLOCA {
            let (ty, alignment) = (operands.ty()?, operands.rest.nth(2).copied()?);
            return Some((
                vec![Text("alloca "), Piece::Type(ValueType::Listed(ty)), Alignment(alignment)],
                Some(ValueType::Pointer(ty, 0)),
            ));
        }
        if kind == code::ELEMENT_ADDRESS {
            return self.decode_address(function, operands);
        }
        let pointer = operands.typed(function)?;
        Some(match kind {
            code::LOAD => {
                let ty = ValueType::Listed(operands.ty()?);
                (vec![Text("load "), Piece::Type(ty), COMMA, Typed(pointer), Alignment(operands.number()?)], Some(ty))
            }
            code::STORE => {
                let value = operands.typed(function)?;
                (vec![Text("store "), Typed(value), COMMA, Typed(pointer), Alignment(operands.number()?)], None)
            }
            code::ATOMIC => {
                let value = operands.value()?;
                let name =
                    "xchg add sub and nand or xor max min umax umin".split(' ').nth(operands.number()? as usize)?;
                let pieces = vec![
                    Text("atomicrmw "),
                    Text(name),
                    Text(" "),
                    Typed(pointer),
                    COMMA,
                    Typed(value),
                    Text(" seq_cst"),
                ];
                (pieces, Some(self.type_of(function, value)?))
            }
            _ => {
                let (expected, new) = (operands.typed(function)?, operands.value()?);
                let pieces = vec![
                    Text("cmpxchg "),
                    Typed(pointer),
                    COMMA,
                    Typed(expected),
                    COMMA,
                    Typed(new),
                    Text(" seq_cst seq_cst"),
                ];
                (pieces, Some(ValueType::Outcome(self.listed(function, expected)?)))
            }
        })
    }

    fn decode_address(
        &self,
        function: &mut Function,
        operands: &mut Operands,
    ) -> Option<(Vec<Piece>, Option<ValueType>)> {
        let name = if operands.number()? == 1 { "getelementptr inbounds " } else { "getelementptr " };
        let (mut ty, base) = (operands.ty()?, operands.typed(function)?);
        let mut pieces = vec![Text(name), Piece::Type(ValueType::Listed(ty)), COMMA, Typed(base)];
        while !operands.is_empty() {
            let index = operands.typed(function)?;
            if pieces.len() > 4 {
                ty = self.part(ty, self.integer(index))?;
            }
            pieces.extend([COMMA, Typed(index)]);
        }
        let space = match (self.type_of(function, base)?, self.listed(function, base).map(|ty| self.module.kind(ty))) {
            (ValueType::Pointer(_, address_space), _) | (_, Some(&TypeKind::Pointer { address_space, .. })) => {
                address_space
            }
            _ => return None,
        };
        Some((pieces, Some(ValueType::Pointer(ty, space))))
    }

    fn decode_call(&self, function: &mut Function, operands: &mut Operands) -> Option<Decoded> {
        let signature = Type((*operands.rest.nth(2)?).try_into().ok()?);
        let TypeKind::Function { result, parameters } = self.module.kind(signature) else { return None };
        let callee = operands.typed(function)?;
        let arguments: Vec<_> = parameters.iter().map(|_| operands.value()).collect::<Option<_>>()?;
        let mut pieces =
            vec![Text("call "), Piece::Type(ValueType::Listed(*result)), Text(" "), Piece::Value(callee), Text("(")];
        for (index, &argument) in arguments.iter().enumerate() {
            pieces.extend([Text(if index == 0 { "" } else { ", " }), Typed(argument)]);
        }
        pieces.push(Text(")"));
        let comment = || (self.comment)(self.module.names.get(&callee)?, self.integer(*arguments.first()?)?);
        let result = (*self.module.kind(*result) != TypeKind::Void).then_some(ValueType::Listed(*result));
        Some(Decoded { pieces, result, comment: comment() })
    }

    fn value_type(&mut self, ty: ValueType) -> Option<()> {
        match ty {
            ValueType::Listed(ty) => self.ty(ty),
            ValueType::Pointer(pointee, space) => self.pointer_to(pointee, space),
            ValueType::Bool => self.out.write_str("i1").ok(),
            ValueType::Outcome(value) => {
                put!(self, "{{ ");
                self.ty(value)?;
                self.out.write_str(", i1 }").ok()
            }
        }
    }

    fn piece(&mut self, function: &Function, piece: &Piece) -> Option<()> {
        match *piece {
            Text(text) => put!(self, "{text}"),
            Owned(ref text) => put!(self, "{text}"),
            Piece::Type(ty) => self.value_type(ty)?,
            Label(block) => put!(self, "%{}", function.labels.get(block as usize)?),
            Alignment(code) => self.alignment(code)?,
            Typed(value) => {
                self.value_type(self.type_of(function, value)?)?;
                self.out.push(' ');
                self.piece(function, &Piece::Value(value))?;
            }
            Piece::Value(value) if self.global(value).is_some() => self.untyped_global(value)?,
            Piece::Value(value) => match value.checked_sub(function.first_result) {
                Some(index) => put!(self, "%{}", function.results.get(index as usize)?.1),
                None => put!(self, "%{}", value.checked_sub(function.first_parameter)?),
            },
        }
        Some(())
    }

    pub fn body(&mut self, signature: Type, body: &Block) -> Option<()> {
        let TypeKind::Function { parameters, .. } = self.module.kind(signature) else { return None };
        let first_parameter = self.module.values.len() as u64;
        self.first_local_constant = first_parameter + parameters.len() as u64;
        self.local_constants.clear();
        read_constants(body, &mut self.local_constants)?;
        let mut function = Function {
            first_parameter,
            first_result: self.first_local_constant + self.local_constants.len() as u64,
            parameters: parameters.to_vec(),
            results: Vec::new(),
            labels: vec![parameters.len()],
            forward: FxHashMap::default(),
        };
        let is_instruction =
            |it: &&Record| ![code::BLOCK_COUNT, code::LOCATION, code::SAME_LOCATION].contains(&it.code);
        let (mut instructions, mut next_number) = (Vec::new(), parameters.len() + 1);
        for record in body.records.iter().filter(is_instruction) {
            let decoded = self.decode(&mut function, record)?;
            let ends_block = [code::RETURN, code::BRANCH, code::SWITCH, code::UNREACHABLE].contains(&record.code);
            function.results.extend(decoded.result.map(|ty| (ty, next_number)));
            function.labels.extend(ends_block.then_some(next_number));
            let step = usize::from(decoded.result.is_some() || ends_block);
            instructions.push((decoded, next_number, ends_block));
            next_number += step;
        }
        let attachments = body.records_in(block::ATTACHMENTS).filter(|record| record.operands.len() % 2 == 1);
        let attachments: FxHashMap<_, _> = attachments.map(|it| (it.operands[0] as usize, &it.operands[1..])).collect();
        put!(self, " {{\n");
        for (index, (decoded, number, ends_block)) in instructions.iter().enumerate() {
            self.instruction(&function, decoded, *number, attachments.get(&index).unwrap_or(&&[][..]))?;
            if *ends_block && index + 1 < instructions.len() {
                put!(self, "\n; <label>:{number}\n");
            }
        }
        self.out.write_str("}\n").ok()
    }

    fn instruction(
        &mut self,
        function: &Function,
        decoded: &Decoded,
        number: usize,
        attachments: &[u64],
    ) -> Option<()> {
        put!(self, "  ");
        if decoded.result.is_some() {
            put!(self, "%{number} = ");
        }
        decoded.pieces.iter().try_for_each(|piece| self.piece(function, piece))?;
        for &[kind, node] in attachments.as_chunks().0 {
            put!(self, ", !{} ", self.module.kinds.get(&kind)?);
            self.metadata_operand(Some(node))?;
        }
        if let Some(comment) = &decoded.comment {
            put!(self, "  ; {comment}");
        }
        self.nested(|this| this.out.write_char('\n').ok())
    }
}

fn decode_terminator(function: &mut Function, kind: u32, operands: &mut Operands) -> Option<Vec<Piece>> {
    Some(match (kind, operands.rest.len()) {
        (code::UNREACHABLE, _) => vec![Text("unreachable")],
        (code::RETURN, 0) => vec![Text("ret void")],
        (code::RETURN, _) => vec![Text("ret "), Typed(operands.typed(function)?)],
        (code::BRANCH, 1) => vec![Text("br label "), Label(operands.number()?)],
        (code::BRANCH, _) => {
            let (if_true, if_false) = (Label(operands.number()?), Label(operands.number()?));
            vec![Text("br "), Typed(operands.value()?), Text(", label "), if_true, Text(", label "), if_false]
        }
        _ => {
            operands.number()?;
            let mut pieces = vec![
                Text("switch "),
                Typed(operands.value()?),
                Text(", label "),
                Label(operands.number()?),
                Text(" ["),
            ];
            while let (Some(value), Some(target)) = (operands.number(), operands.number()) {
                pieces.extend([Text("\n    "), Typed(value), Text(", label "), Label(target)]);
            }
            pieces.push(Text("\n  ]"));
            pieces
        }
    })
}
