//! A function's blocks and instructions.

use super::lexer::Token;
use super::{Parsed, Parser};
use crate::{AtomicOp, BinaryOp, CastOp, Operation, Predicate, Type, TypeKind, ValueId};

const FLAGS: [&str; 10] = ["nsw", "nuw", "exact", "nnan", "ninf", "nsz", "arcp", "volatile", "weak", "inbounds"];
/// Every fast-math flag, as bitcode has them.
const FAST: u64 = 0x1f;

#[derive(Default)]
pub struct Body {
    pub attributes: String,
    /// Each with the kinds and nodes of its metadata, in turn.
    pub operations: Vec<(Operation, Vec<u64>)>,
    /// The type with which each operand was written.
    pub operand_types: Vec<(ValueId, Type)>,
}

/// What has been counted in a function so far.
#[derive(Default)]
struct Counts {
    values: u64,
    blocks: u64,
    /// The number that the next value or block without a name has.
    unnamed: u64,
}

impl Parser {
    /// The position of a value, or of a block.
    pub(super) fn local(&self, name: &str) -> Parsed<u64> {
        let position = self.locals.get(&self.function).and_then(|locals| locals.get(name)).copied();
        position.or(self.is_numbering.then_some(0)).ok_or(format!("'%{name}' is not defined"))
    }

    fn name_local(&mut self, name: Option<String>, position: u64, unnamed: &mut u64) -> Parsed<()> {
        let name = name.unwrap_or_else(|| unnamed.to_string());
        *unnamed = name.parse::<u32>().map_or(*unnamed, |number| u64::from(number) + 1);
        match self.locals.entry(self.function).or_default().insert(name.clone(), position) {
            Some(_) if self.is_numbering => Err(format!("'%{name}' is defined twice")),
            _ => Ok(()),
        }
    }

    /// Takes a name and the mark after it, if they are next.
    fn name_before(&mut self, mark: char) -> Option<String> {
        let [(Token::Word(name) | Token::Text(name) | Token::Local(name), _), (next, _)] =
            self.tokens.get(self.next..self.next + 2)?
        else {
            return None;
        };
        (*next == Token::Mark(mark)).then(|| name.clone()).inspect(|_| self.next += 2)
    }

    pub(super) fn body(
        &mut self,
        id: ValueId,
        parameters: impl Iterator<Item = Option<String>>,
        attributes: String,
    ) -> Parsed<Body> {
        let (mut body, mut counts) = (Body { attributes, ..Body::default() }, Counts::default());
        self.function = id;
        for name in parameters {
            self.name_local(name, counts.values, &mut counts.unnamed)?;
            counts.values += 1;
        }
        while !self.eat("}") {
            if body.operations.last().is_none_or(|last| last.0.ends_block()) {
                let label = self.name_before(':');
                self.name_local(label, counts.blocks, &mut counts.unnamed)?;
                counts.blocks += 1;
            }
            let name = self.name_before('=');
            let Some(operation) = self.operation(&mut body.operand_types)? else { continue };
            let gives_value = match operation {
                Operation::Call { result, .. } => *self.module.kind(result) != TypeKind::Void,
                _ => !matches!(operation, Operation::Store { .. }) && !operation.ends_block(),
            };
            if gives_value {
                self.name_local(name, counts.values, &mut counts.unnamed)?;
                counts.values += 1;
            }
            body.operations.push((operation, self.attachments()));
        }
        Ok(body)
    }

    /// The rest of an instruction's line has its alignment, its ordering, its attributes and its metadata.
    fn attachments(&mut self) -> Vec<u64> {
        let (start, mut attachments) = (self.next, Vec::new());
        self.skip_line();
        for at in start + 1..self.next {
            if let [(Token::Metadata(kind), _), (Token::Metadata(node), _)] =
                self.tokens[at - 1..=at].to_vec().as_slice()
            {
                let known = self.module.kinds.iter().find(|known| known.1 == kind).map(|known| *known.0);
                let number = known.unwrap_or(self.module.kinds.len() as u64);
                self.module.kinds.insert(number, kind.clone());
                attachments.extend([number, self.node_id(node.clone())]);
            }
        }
        attachments
    }

    fn operand(&mut self, types: &mut Vec<(ValueId, Type)>) -> Parsed<(Type, ValueId)> {
        self.typed_value().inspect(|&(ty, id)| types.push((id, ty)))
    }

    fn operands<const N: usize>(&mut self, types: &mut Vec<(ValueId, Type)>) -> Parsed<[ValueId; N]> {
        let mut ids = [0; N];
        for (position, id) in ids.iter_mut().enumerate() {
            if position > 0 {
                self.expect(",")?;
            }
            *id = self.operand(types)?.1;
        }
        Ok(ids)
    }

    /// Two operands after one type.
    fn pair(&mut self, types: &mut Vec<(ValueId, Type)>) -> Parsed<(ValueId, ValueId)> {
        let (ty, left) = self.operand(types)?;
        Ok((left, self.expect(",").and_then(|()| self.value(ty))?))
    }

    fn block(&mut self) -> Parsed<usize> {
        let _ = (self.eat(","), self.eat("label"));
        if let Token::Local(name) = self.take()? {
            Ok(self.local(&name)? as usize)
        } else {
            Err("expected a label".into())
        }
    }

    /// Takes a comma, unless what follows it is no further operand.
    fn has_more(&mut self) -> bool {
        !matches!(self.tokens.get(self.next + 1), Some((Token::Metadata(_), _))) && self.eat(",")
    }

    fn index(&mut self) -> Parsed<u64> {
        self.expect(",").and_then(|()| self.number())
    }

    /// `None` for a call that only describes a variable.
    fn operation(&mut self, types: &mut Vec<(ValueId, Type)>) -> Parsed<Option<Operation>> {
        let _ = self.eat("tail");
        let (word, mut flags) = (self.word()?, 0);
        while FLAGS.iter().any(|flag| self.eat(flag)) || self.eat("fast").then(|| flags = FAST).is_some() {}
        let on_floats = word
            .strip_prefix('f')
            .and_then(|rest| BinaryOp::from_name(rest).or(BinaryOp::from_name(&format!("s{rest}"))));
        if let Some(op) = BinaryOp::from_name(&word).or(on_floats) {
            return self.pair(types).map(|(left, right)| Some(Operation::Binary { op, left, right, flags }));
        }
        if let Some(op) = CastOp::from_name(&word) {
            let ([value], to) = (self.operands(types)?, self.expect("to").and_then(|()| self.ty())?);
            return Ok(Some(Operation::Cast { op, value, to }));
        }
        Ok(Some(match &*word {
            "icmp" | "fcmp" => {
                // A name such as `ult` is both an unordered comparison's and an unsigned one's.
                let name = self.word()?;
                let mut of_integers = (Predicate::Equal as u64..).map_while(Predicate::from_code);
                let predicate =
                    if word == "fcmp" { Predicate::from_name(&name) } else { of_integers.find(|it| it.name() == name) };
                let (predicate, (left, right)) = (predicate.ok_or("expected a comparison")?, self.pair(types)?);
                Operation::Compare { predicate, left, right, flags }
            }
            "select" => self.operands(types).map(|[condition, if_true, if_false]| Operation::Select {
                condition,
                if_true,
                if_false,
            })?,
            "extractvalue" => Operation::ExtractValue { whole: self.operand(types)?.1, index: self.index()? },
            "insertvalue" => {
                let [whole, part] = self.operands(types)?;
                Operation::InsertValue { whole, part, index: self.index()? }
            }
            "extractelement" => {
                self.operands(types).map(|[vector, index]| Operation::ExtractElement { vector, index })?
            }
            "insertelement" => self.operands(types).map(|[vector, element, index]| Operation::InsertElement {
                vector,
                element,
                index,
            })?,
            "shufflevector" => self.shuffle(types)?,
            "phi" => self.phi()?,
            "call" => return self.call(types),
            _ => self.memory_or_jump(&word, types)?,
        }))
    }

    fn shuffle(&mut self, types: &mut Vec<(ValueId, Type)>) -> Parsed<Operation> {
        let [first, second, mask] = self.operands(types)?;
        // The reader looks for the result's type among the module's.
        if let [(_, vector), _, (_, mask)] = types[types.len() - 3..]
            && let (Some(element), &TypeKind::Vector { length, .. }) =
                (self.module.part(vector, None), self.module.kind(mask))
        {
            self.intern(TypeKind::Vector { element, length });
        }
        Ok(Operation::Shuffle { first, second, mask })
    }

    fn phi(&mut self) -> Parsed<Operation> {
        let (ty, mut incoming) = (self.ty()?, Vec::new());
        while incoming.is_empty() || self.has_more() {
            incoming.push((self.expect("[").and_then(|()| self.value(ty))?, self.block()?));
            self.expect("]")?;
        }
        Ok(Operation::Phi { ty, incoming })
    }

    fn call(&mut self, types: &mut Vec<(ValueId, Type)>) -> Parsed<Option<Operation>> {
        let result = self.attributed_type()?;
        if matches!(self.peek(), Some(Token::Global(name)) if name.starts_with("llvm.dbg.")) {
            self.skip_line();
            return Ok(None);
        }
        let callee = self.value(result)?;
        let arguments = self.expect("(").and_then(|()| self.list(")", |this| Ok(this.operand(types)?.1)))?;
        Ok(Some(Operation::Call { result, callee, arguments }))
    }

    fn memory_or_jump(&mut self, word: &str, types: &mut Vec<(ValueId, Type)>) -> Parsed<Operation> {
        Ok(match word {
            "alloca" => Operation::Alloca { ty: self.ty()?, alignment: 0 },
            "load" => Operation::Load {
                ty: self.ty()?,
                pointer: self.expect(",").and_then(|()| self.operand(types))?.1,
                alignment: 0,
            },
            "store" => {
                self.operands(types).map(|[value, pointer]| Operation::Store { pointer, value, alignment: 0 })?
            }
            "getelementptr" => {
                let (pointee, mut indices) = (self.ty()?, Vec::new());
                let (_, base) = self.expect(",").and_then(|()| self.operand(types))?;
                while self.has_more() {
                    indices.push(self.operand(types)?.1);
                }
                Operation::ElementAddress { in_bounds: true, pointee, base, indices }
            }
            "atomicrmw" => {
                let op = AtomicOp::from_name(&self.word()?).ok_or("expected an atomic operation")?;
                self.operands(types).map(|[pointer, value]| Operation::Atomic { op, pointer, value })?
            }
            "cmpxchg" => self.operands(types).map(|[pointer, expected, new]| Operation::CompareExchange {
                pointer,
                expected,
                new,
            })?,
            "ret" if self.eat("void") => Operation::Return(None),
            "ret" => Operation::Return(Some(self.operand(types)?.1)),
            "br" if self.eat("label") => Operation::Jump(self.block()?),
            "br" => {
                Operation::Branch { condition: self.operand(types)?.1, if_true: self.block()?, if_false: self.block()? }
            }
            "switch" => {
                let (selector, default, mut cases) = (self.operand(types)?.1, self.block()?, Vec::new());
                self.expect("[")?;
                while !self.eat("]") {
                    cases.push((self.operand(types)?.1, self.block()?));
                }
                Operation::Switch { selector, default, cases }
            }
            "unreachable" => Operation::Unreachable,
            _ => return Err(format!("DXIL has no instruction '{word}'")),
        })
    }
}
