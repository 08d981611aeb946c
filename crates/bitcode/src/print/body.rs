//! Prints a function's instructions.

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Printer, put};
use crate::{BinaryOp, Operation, ParsedFunction, Type, TypeKind, ValueId, ValueType};

/// A piece of an instruction's text.
enum Piece {
    Text(&'static str),
    Owned(String),
    Listed(Type),
    Value(ValueId),
    Typed(ValueId),
    Label(usize),
    Alignment(u64),
}

use Piece::{Alignment, Label, Listed, Owned, Text, Typed, Value};

const COMMA: Piece = Text(", ");

/// Parameters, blocks and results share one series of printed numbers.
struct Numbers {
    values: FxHashMap<ValueId, usize>,
    labels: Vec<usize>,
}

impl Numbers {
    fn of(function: &ParsedFunction) -> Numbers {
        let (mut values, mut labels) = (FxHashMap::default(), Vec::new());
        values.extend(function.parameters().map(|(id, _)| id).zip(0..));
        for block in function.blocks() {
            labels.push(values.len() + labels.len());
            for result in block.iter().filter_map(|instruction| instruction.result) {
                values.insert(result, values.len() + labels.len());
            }
        }
        Numbers { values, labels }
    }
}

fn fast_math(flags: u64) -> String {
    let names = [(2, " nnan"), (4, " ninf"), (8, " nsz"), (16, " arcp")];
    match flags {
        _ if flags & 1 == 1 => " fast".into(),
        _ => names.iter().filter(|(bit, _)| flags & bit != 0).map(|(_, name)| *name).collect(),
    }
}

fn integer_flags(op: BinaryOp, flags: u64) -> &'static str {
    match (op, flags & 3) {
        (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::ShiftLeft, wraps) => {
            ["", " nuw", " nsw", " nuw nsw"][wraps as usize]
        }
        (_, 1) => " exact",
        _ => "",
    }
}

/// A name, and then values with their types.
fn applied(name: &'static str, values: &[ValueId]) -> Vec<Piece> {
    let values = values.iter().flat_map(|&value| [COMMA, Typed(value)]).skip(1);
    [Text(name)].into_iter().chain(values).collect()
}

fn followed(mut pieces: Vec<Piece>, last: Piece) -> Vec<Piece> {
    pieces.push(last);
    pieces
}

impl Printer<'_> {
    fn pieces(&self, function: &ParsedFunction, operation: &Operation) -> Vec<Piece> {
        let two = |name: String, left, right| vec![Owned(name), Text(" "), Typed(left), COMMA, Value(right)];
        match *operation {
            Operation::Binary { op, left, right, flags } => {
                let (name, ty) = (op.name(), function.listed_type(left));
                match ty.map(|ty| self.module.kind(self.module.part(ty, None).unwrap_or(ty))) {
                    Some(TypeKind::Float { .. }) => {
                        two(format!("f{}{}", &name[name.len().saturating_sub(3)..], fast_math(flags)), left, right)
                    }
                    _ => two(format!("{name}{}", integer_flags(op, flags)), left, right),
                }
            }
            Operation::Compare { predicate, left, right, flags } if predicate.compares_floats() => {
                two(format!("fcmp{} {}", fast_math(flags), predicate.name()), left, right)
            }
            Operation::Compare { predicate, left, right, .. } => two(format!("icmp {}", predicate.name()), left, right),
            Operation::Cast { op, value, to } => {
                vec![Text(op.name()), Text(" "), Typed(value), Text(" to "), Listed(to)]
            }
            Operation::Select { condition, if_true, if_false } => applied("select ", &[condition, if_true, if_false]),
            Operation::ExtractValue { whole, index } => {
                followed(applied("extractvalue ", &[whole]), Owned(format!(", {index}")))
            }
            Operation::InsertValue { whole, part, index } => {
                followed(applied("insertvalue ", &[whole, part]), Owned(format!(", {index}")))
            }
            Operation::ExtractElement { vector, index } => applied("extractelement ", &[vector, index]),
            Operation::InsertElement { vector, element, index } => applied("insertelement ", &[vector, element, index]),
            Operation::Shuffle { first, second, mask } => applied("shufflevector ", &[first, second, mask]),
            Operation::Phi { ty, ref incoming } => {
                let edges = incoming
                    .iter()
                    .flat_map(|&(value, from)| [Text(","), Text(" [ "), Value(value), COMMA, Label(from), Text(" ]")]);
                [Text("phi "), Listed(ty)].into_iter().chain(edges.skip(1)).collect()
            }
            Operation::Alloca { ty, alignment } => vec![Text("alloca "), Listed(ty), Alignment(alignment)],
            Operation::Load { ty, pointer, alignment } => {
                vec![Text("load "), Listed(ty), COMMA, Typed(pointer), Alignment(alignment)]
            }
            Operation::Store { pointer, value, alignment } => {
                followed(applied("store ", &[value, pointer]), Alignment(alignment))
            }
            Operation::ElementAddress { in_bounds, pointee, base, ref indices } => {
                let name = if in_bounds { "getelementptr inbounds " } else { "getelementptr " };
                let indices = indices.iter().flat_map(|&index| [COMMA, Typed(index)]);
                [Text(name), Listed(pointee), COMMA, Typed(base)].into_iter().chain(indices).collect()
            }
            Operation::Atomic { op, pointer, value } => {
                vec![Owned(format!("atomicrmw {} ", op.name())), Typed(pointer), COMMA, Typed(value), Text(" seq_cst")]
            }
            Operation::CompareExchange { pointer, expected, new } => {
                followed(applied("cmpxchg ", &[pointer, expected, new]), Text(" seq_cst seq_cst"))
            }
            Operation::Call { result, callee, ref arguments } => {
                let head = [Text("call "), Listed(result), Text(" "), Value(callee)];
                head.into_iter().chain(applied("(", arguments)).chain([Text(")")]).collect()
            }
            Operation::Return(None) => vec![Text("ret void")],
            Operation::Return(Some(value)) => applied("ret ", &[value]),
            Operation::Jump(target) => vec![Text("br label "), Label(target)],
            Operation::Branch { condition, if_true, if_false } => {
                vec![Text("br "), Typed(condition), Text(", label "), Label(if_true), Text(", label "), Label(if_false)]
            }
            Operation::Switch { selector, default, ref cases } => {
                let head = [Text("switch "), Typed(selector), Text(", label "), Label(default), Text(" [")];
                let cases = cases
                    .iter()
                    .flat_map(|&(value, target)| [Text("\n    "), Typed(value), Text(", label "), Label(target)]);
                head.into_iter().chain(cases).chain([Text("\n  ]")]).collect()
            }
            Operation::Unreachable => vec![Text("unreachable")],
        }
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

    fn piece(&mut self, function: &ParsedFunction, numbers: &Numbers, piece: &Piece) -> Option<()> {
        match *piece {
            Text(text) => put!(self, "{text}"),
            Owned(ref text) => put!(self, "{text}"),
            Listed(ty) => self.ty(ty)?,
            Label(block) => put!(self, "%{}", numbers.labels.get(block)?),
            Alignment(code) => self.alignment(code)?,
            Typed(value) => {
                self.value_type(function.type_of(value)?)?;
                self.out.push(' ');
                self.piece(function, numbers, &Value(value))?;
            }
            Value(value) if self.global(value).is_some() => self.untyped_global(value)?,
            Value(value) => put!(self, "%{}", numbers.values.get(&value)?),
        }
        Some(())
    }

    fn call_comment(&self, function: &ParsedFunction, operation: &Operation) -> Option<String> {
        let Operation::Call { callee, arguments, .. } = operation else { return None };
        (self.comment)(self.module.name(*callee)?, function.integer(*arguments.first()?)?)
    }

    pub fn body(&mut self, id: ValueId) -> Option<()> {
        let function = Rc::new(self.module.function(id)?);
        self.function = Some(function.clone());
        let numbers = Numbers::of(&function);
        let mut labels = numbers.labels.iter().skip(1);
        put!(self, " {{\n");
        for (index, instruction) in function.instructions.iter().enumerate() {
            put!(self, "  ");
            if let Some(result) = instruction.result {
                put!(self, "%{} = ", numbers.values.get(&result)?);
            }
            let operation = &instruction.operation;
            self.pieces(&function, operation).iter().try_for_each(|piece| self.piece(&function, &numbers, piece))?;
            for &[kind, node] in function.attachments.get(&index).unwrap_or(&&[][..]).as_chunks().0 {
                put!(self, ", !{} ", self.module.kinds.get(&kind)?);
                self.metadata_operand(Some(node))?;
            }
            if let Some(comment) = self.call_comment(&function, operation) {
                put!(self, "  ; {comment}");
            }
            self.nested(|this| this.out.write_char('\n').ok())?;
            if let Some(label) = operation.ends_block().then(|| labels.next()).flatten() {
                put!(self, "\n; <label>:{label}\n");
            }
        }
        self.out.write_str("}\n").ok()
    }
}
