//! Types, constants and operands.

use super::lexer::Token;
use super::{Parsed, Parser};
use crate::read::{Definition, Global};
use crate::{CastOp, Constant, Type, TypeKind, ValueId};

/// What may be said of a parameter or a result.
const ATTRIBUTES: [&str; 11] = [
    "noalias",
    "nocapture",
    "nonnull",
    "readnone",
    "readonly",
    "signext",
    "zeroext",
    "sret",
    "byval",
    "inreg",
    "returned",
];

impl Parser {
    pub(super) fn intern(&mut self, kind: TypeKind) -> Type {
        *self.types.entry(kind).or_insert_with_key(|kind| {
            self.module.types.push(kind.clone());
            Type(self.module.types.len() as u32 - 1)
        })
    }

    fn in_parentheses(&mut self, word: &str) -> Parsed<Option<u32>> {
        if !self.eat(word) {
            return Ok(None);
        }
        let number = self.expect("(").and_then(|()| self.number())?;
        self.expect(")").map(|()| Some(number))
    }

    pub(super) fn address_space(&mut self) -> Parsed<Option<u32>> {
        self.in_parentheses("addrspace")
    }

    fn skip_attributes(&mut self) -> Parsed<()> {
        while ATTRIBUTES.iter().any(|word| self.eat(word)) || self.in_parentheses("dereferenceable")?.is_some() {}
        Ok(())
    }

    pub(super) fn attributed_type(&mut self) -> Parsed<Type> {
        let ty = self.skip_attributes().and_then(|()| self.ty())?;
        self.skip_attributes().map(|()| ty)
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let mut ty = self.nested(|this| this.plain_type(None))?;
        loop {
            let address_space = self.address_space()?.unwrap_or(0);
            let kind = if self.eat("*") {
                TypeKind::Pointer { pointee: ty, address_space }
            } else if self.eat("(") {
                TypeKind::Function { result: ty, parameters: self.list(")", Self::ty)?.into() }
            } else {
                return Ok(ty);
            };
            ty = self.intern(kind);
        }
    }

    /// `name` is given to a struct.
    fn plain_type(&mut self, name: Option<Box<str>>) -> Parsed<Type> {
        let kind = match self.take()? {
            Token::Local(name) => return self.named_type(name),
            Token::Mark('{') => TypeKind::Struct { name, fields: self.list("}", Self::ty)?.into() },
            Token::Mark(open @ ('[' | '<')) => {
                let length = self.number()?;
                let element = self.expect("x").and_then(|()| self.ty())?;
                self.expect(if open == '[' { "]" } else { ">" })?;
                if open == '[' { TypeKind::Array { element, length } } else { TypeKind::Vector { element, length } }
            }
            Token::Word(word) => match &*word {
                "void" | "label" => TypeKind::Void,
                "metadata" => TypeKind::Metadata,
                "opaque" => TypeKind::Struct { name, fields: Default::default() },
                "half" => TypeKind::Float { bits: 16 },
                "float" => TypeKind::Float { bits: 32 },
                "double" => TypeKind::Float { bits: 64 },
                _ => {
                    let bits =
                        word.strip_prefix('i').and_then(|bits| bits.parse().ok()).filter(|it| (1..=64).contains(it));
                    TypeKind::Integer { bits: bits.ok_or(format!("expected a type, found '{word}'"))? }
                }
            },
            _ => return Err("expected a type".into()),
        };
        Ok(self.intern(kind))
    }

    fn named_type(&mut self, name: String) -> Parsed<Type> {
        if let Some(&known) = self.named_types.get(&name) {
            return Ok(known);
        }
        let definition = *self.type_definitions.get(&name).ok_or(format!("the type '%{name}' is not defined"))?;
        let here = std::mem::replace(&mut self.next, definition);
        let ty = self.nested(|this| this.plain_type(Some(name.as_str().into())))?;
        self.next = here;
        Ok(*self.named_types.entry(name).or_insert(ty))
    }

    pub(super) fn typed_value(&mut self) -> Parsed<(Type, ValueId)> {
        let ty = self.attributed_type()?;
        Ok((ty, self.value(ty)?))
    }

    fn values(&mut self, close: &str) -> Parsed<Vec<ValueId>> {
        self.list(close, |this| Ok(this.typed_value()?.1))
    }

    pub(super) fn value(&mut self, ty: Type) -> Parsed<ValueId> {
        let constant = match self.take()? {
            Token::Global(name) => return self.global_id(name),
            Token::Local(name) => return Ok(self.module.values.len() as ValueId + self.local(&name)?),
            Token::Mark('[') => Constant::Aggregate(self.values("]")?),
            Token::Mark('<') => Constant::Aggregate(self.values(">")?),
            Token::Mark('{') => Constant::Aggregate(self.values("}")?),
            Token::Word(word) => self.constant(ty, &word)?,
            _ => return Err("expected a value".into()),
        };
        if self.is_numbering && !self.constants.contains_key(&(ty, constant.clone())) {
            self.constants.insert((ty, constant.clone()), self.module.values.len() as ValueId);
            self.module.values.push(Global { ty, definition: Definition::Constant(constant.clone()) });
        }
        self.constants.get(&(ty, constant)).copied().ok_or("a constant cannot hold a local value".into())
    }

    fn constant(&mut self, ty: Type, word: &str) -> Parsed<Constant> {
        Ok(match (word, self.module.kind(ty)) {
            ("undef", _) => Constant::Undefined,
            ("zeroinitializer" | "null" | "false" | "0", _) => Constant::Zero,
            ("true", _) => Constant::Integer(-1),
            ("c", _) => match self.take()? {
                Token::Text(text) => Constant::Data(text.chars().map(u64::from).collect()),
                _ => return Err("expected a string".into()),
            },
            ("getelementptr", _) => {
                let in_bounds = self.eat("inbounds");
                self.expect("(").and_then(|()| self.ty()).and_then(|_| self.expect(","))?;
                Constant::Address { in_bounds, operands: self.values(")")? }
            }
            ("bitcast" | "addrspacecast", _) => {
                let (_, value) = self.expect("(").and_then(|()| self.nested(Self::typed_value))?;
                self.expect("to").and_then(|()| self.ty()).and_then(|_| self.expect(")"))?;
                Constant::Cast { op: CastOp::from_name(word).unwrap_or(CastOp::Bitcast), value }
            }
            (_, TypeKind::Integer { .. }) => {
                Constant::Integer(word.parse::<i128>().map_err(|_| "expected an integer")? as i64)
            }
            (_, &TypeKind::Float { bits }) => {
                Constant::Float(float_bits(word, bits).ok_or("expected a floating-point number")?)
            }
            _ => return Err(format!("expected a value, found '{word}'")),
        })
    }
}

/// Plain hexadecimal has the bits of a double, whatever the type.
fn float_bits(word: &str, bits: u32) -> Option<u64> {
    let number = match (word.strip_prefix("0xH"), word.strip_prefix("0x")) {
        (Some(half), _) => return u16::from_str_radix(half, 16).ok().map(u64::from),
        (_, Some(double)) => f64::from_bits(u64::from_str_radix(double, 16).ok()?),
        _ => word.parse().ok()?,
    };
    Some(match bits {
        16 => half::f16::from_f64(number).to_bits().into(),
        32 => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    })
}
