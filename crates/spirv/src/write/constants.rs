//! Constants and specialisation constants.

use hlslc_interface::Scalar;
use hlslc_ir::{Constant, Type, Value};
use spirv::{Decoration, Op as Code};

use super::Writer;
use super::binary::{Id, MOST_OPERANDS, Words};

impl Writer<'_> {
    #[inline]
    pub(super) fn constant(&mut self, value: Value) -> Id {
        if self.constants[value.index()] == 0 {
            self.constants[value.index()] = self.declare_constant(value);
        }
        self.constants[value.index()]
    }

    fn declare_constant(&mut self, value: Value) -> Id {
        let pool = &self.module.pool;
        let ty = pool.constant_type(value);
        let (code, operands) = match pool.constant(value) {
            Some(Constant::Scalar(bits)) if ty == Type::BOOL => {
                (if *bits == 0 { Code::ConstantFalse } else { Code::ConstantTrue }, Words::new())
            }
            Some(Constant::Scalar(_)) => (Code::Constant, self.literal(value)),
            Some(Constant::Composite(parts)) if parts.len() > MOST_OPERANDS as usize => {
                return self.error(format!("a constant in SPIR-V can have at most {MOST_OPERANDS} elements"));
            }
            Some(Constant::Composite(parts)) => {
                (Code::ConstantComposite, parts.iter().map(|&part| self.defined_constant(part)).collect())
            }
            Some(Constant::Zero | Constant::Unset) => (Code::ConstantNull, Words::new()),
            Some(&Constant::Global(id)) => return self.variable(id).id,
            Some(Constant::Undefined) | None => (Code::Undef, Words::new()),
        };
        let ty = self.type_id(ty);
        self.binary.declare_constant(code, ty, &operands)
    }

    /// Zero for what is undefined, because some consumers take only true constants as the parts of one.
    fn defined_constant(&mut self, value: Value) -> Id {
        let ty = self.module.pool.constant_type(value);
        if !self.module.pool.is_undefined(value) || self.holds_buffer_pointer(ty) {
            return self.constant(value);
        }
        let ty = self.type_id(ty);
        self.binary.declare_constant(Code::ConstantNull, ty, &[])
    }

    /// The words of a constant, as a literal operand.
    pub(super) fn literal(&self, value: Value) -> Words {
        let pool = &self.module.pool;
        if let Some(Constant::Composite(parts)) = pool.constant(value) {
            return parts.iter().flat_map(|&part| self.literal(part)).collect();
        }
        let bits = pool.as_integer(value).map(|integer| integer as u64).or(pool.as_bits(value)).unwrap_or(0);
        let is_wide = pool.constant_type(value).as_scalar().is_some_and(|scalar| scalar.bytes() == 8);
        Words::from_slice(&[bits as u32, (bits >> 32) as u32][..1 + usize::from(is_wide)])
    }

    /// A scalar or a vector of 32-bit numbers with these bits in every component.
    pub(super) fn splat(&mut self, ty: Type, bits: u32) -> Id {
        let id = self.type_id(ty);
        match ty.as_vector() {
            Some((scalar, length @ 2..)) => {
                let component = self.splat(Type::scalar(scalar), bits);
                self.binary.declare_constant(Code::ConstantComposite, id, &[component; 4][..length.into()])
            }
            _ => self.binary.declare_constant(Code::Constant, id, &[bits]),
        }
    }

    pub(super) fn u32(&mut self, value: u32) -> Id {
        self.splat(Type::U32, value)
    }

    /// Zero or one in every component of a float scalar or vector of any width.
    pub(super) fn unit_float(&mut self, ty: Type, is_one: bool) -> Id {
        let (scalar, length) = ty.as_vector().unwrap_or((Scalar::F32, 1));
        let one: &[u32] = match scalar {
            Scalar::F16 => &[0x3c00],
            Scalar::F64 => &[0, 0x3ff0_0000],
            _ => &[0x3f80_0000],
        };
        let component = self.type_id(Type::scalar(scalar));
        let component =
            self.binary.declare_constant(Code::Constant, component, if is_one { one } else { &[0, 0][..one.len()] });
        if length == 1 {
            return component;
        }
        let ty = self.type_id(ty);
        self.binary.declare_constant(Code::ConstantComposite, ty, &[component; 4][..length.into()])
    }

    pub(super) fn spec_constant(&mut self, index: usize) -> Id {
        if self.spec_constants[index] == 0 {
            let declaration = &self.module.spec_constants[index];
            let ty = self.type_id(self.module.pool.constant_type(declaration.default));
            let (code, operands) = match declaration.default {
                Value::TRUE => (Code::SpecConstantTrue, Words::new()),
                Value::FALSE => (Code::SpecConstantFalse, Words::new()),
                default => (Code::SpecConstant, self.literal(default)),
            };
            let id = self.binary.new_id();
            self.binary.declarations.push(code, &[ty, id], &operands);
            self.binary.name(id, &declaration.name);
            self.binary.decorate(id, Decoration::SpecId, &[declaration.id]);
            self.spec_constants[index] = id;
        }
        self.spec_constants[index]
    }
}
