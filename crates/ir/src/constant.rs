//! Interned constants, and the pool that holds them with the types.

use std::hash::{BuildHasher, Hash, Hasher};

use half::f16;
use hashbrown::HashTable;
use hlslc_interface::Scalar;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{GlobalId, Space, Type, TypeKind, Types, Value};

/// Equal constants are the same [`Value`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The low [`Scalar::bits`] bits; the rest are zero.
    Scalar(u64),
    /// The parts of a vector, matrix, array or struct. They may be `Undefined` or `Unset`.
    Composite(SmallVec<[Value; 4]>),
    /// An array or a struct of zeros, or a null `BufferPointer`.
    Zero,
    /// Nothing can observe it, so any value will do.
    Undefined,
    /// What the source never gave a value. It means zero, and is kept apart only so that the optimiser can warn where
    /// it is read. None is left once the optimiser has run.
    Unset,
    /// The address of a global.
    Global(GlobalId),
}

/// The types and constants of a module.
#[derive(Clone, Debug)]
pub struct Pool {
    pub types: Types,
    constants: Vec<(Type, Constant)>,
    /// For each constant, whether it or any part of it is `Unset`.
    holds_unset: Vec<bool>,
    interned: HashTable<Value>,
    /// Most constants that are asked for are indices. [`Value::NONE`] is one that has not been yet.
    small_words: [Value; 32],
}

/// The other fields only make searches faster.
impl Hash for Pool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Pool { types, constants, holds_unset: _, interned: _, small_words: _ } = self;
        (types, constants).hash(state);
    }
}

impl Default for Pool {
    fn default() -> Pool {
        // Enough for a small shader.
        const ROOM: usize = 112;
        let (types, interned) = (Types::default(), HashTable::with_capacity(ROOM));
        let (constants, holds_unset) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        let mut pool = Pool { types, constants, holds_unset, interned, small_words: [Value::NONE; 32] };
        let fixed = [pool.undefined(Type::VOID), pool.scalar(Scalar::Bool, 0), pool.scalar(Scalar::Bool, 1)];
        debug_assert_eq!(fixed, [Value::NONE, Value::FALSE, Value::TRUE]);
        pool
    }
}

impl Pool {
    #[inline(always)]
    fn intern(&mut self, ty: Type, constant: Constant) -> Value {
        let key = (ty, constant);
        let hash = FxBuildHasher.hash_one(&key);
        let known = self.interned.find(hash, |known| self.constants[known.index()] == key).copied();
        known.unwrap_or_else(|| self.add(hash, key))
    }

    fn add(&mut self, hash: u64, key: (Type, Constant)) -> Value {
        self.holds_unset.push(match &key.1 {
            Constant::Composite(parts) => parts.iter().any(|part| self.holds_unset[part.index()]),
            constant => *constant == Constant::Unset,
        });
        let value = Value::constant(self.constants.len());
        self.constants.push(key);
        self.interned.insert_unique(hash, value, |known| FxBuildHasher.hash_one(&self.constants[known.index()]));
        value
    }

    /// One more than the largest [`Value::index`] of a constant.
    pub fn constant_count(&self) -> usize {
        self.constants.len()
    }

    /// `None` for an instruction's value.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        value.is_constant().then(|| &self.constants[value.index()].1)
    }

    /// The type of a value that must be a constant.
    #[inline]
    pub fn constant_type(&self, value: Value) -> Type {
        debug_assert!(value.is_constant());
        self.constants[value.index()].0
    }

    /// The scalar with these bits, cut to its width.
    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.intern(Type::scalar(scalar), Constant::Scalar(bits & (u64::MAX >> (64 - scalar.bits()))))
    }

    #[inline]
    pub fn u32(&mut self, value: u32) -> Value {
        self.small_words.get(value as usize).and_then(|known| known.present()).unwrap_or_else(|| {
            let constant = self.scalar(Scalar::U32, value.into());
            self.small_words.get_mut(value as usize).into_iter().for_each(|known| *known = constant);
            constant
        })
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.scalar(Scalar::I32, value as u64)
    }

    /// `number` converted to a scalar, vector or matrix type, in every component.
    pub fn number(&mut self, ty: Type, number: f64) -> Value {
        let scalar = self.types.component_of(ty).unwrap_or(Scalar::F32);
        let bits = match scalar {
            Scalar::Bool => u64::from(number != 0.0),
            Scalar::F16 => f16::from_f64(number).to_bits().into(),
            Scalar::F32 | Scalar::MinF16 => (number as f32).to_bits().into(),
            Scalar::F64 => number.to_bits(),
            _ => number as i64 as u64,
        };
        self.splat_bits(ty, bits)
    }

    /// A scalar, vector or matrix with these bits in every component.
    pub fn splat_bits(&mut self, ty: Type, bits: u64) -> Value {
        match self.types.part_count(ty) {
            Some(count) => {
                let part = self.splat_bits(self.types.part(ty, 0), bits);
                self.composite(ty, &SmallVec::<[Value; 4]>::from_elem(part, count as usize))
            }
            None => self.scalar(ty.as_scalar().unwrap_or(Scalar::U32), bits),
        }
    }

    /// A composite of constant parts.
    pub fn composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        if self.types.scalar_of(ty).is_none() && parts.iter().all(|&part| self.is_zero(part)) {
            self.intern(ty, Constant::Zero)
        } else if parts.iter().all(|&part| self.is_undefined(part)) {
            self.undefined(ty)
        } else if parts.iter().all(|&part| self.is_unset(part)) {
            self.unset(ty)
        } else {
            self.intern(ty, Constant::Composite(SmallVec::from_slice(parts)))
        }
    }

    /// All zeros. What has no zero, such as a resource, is undefined.
    pub fn zero(&mut self, ty: Type) -> Value {
        match self.types.kind(ty) {
            TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Matrix { .. } => self.splat_bits(ty, 0),
            TypeKind::Array(..) | TypeKind::Struct(_) | TypeKind::BufferPointer(_) => self.intern(ty, Constant::Zero),
            _ => self.undefined(ty),
        }
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.intern(ty, Constant::Undefined)
    }

    /// What a variable holds before it is given a value. What is not made of numbers, such as a resource, is undefined.
    pub fn unset(&mut self, ty: Type) -> Value {
        let may_hold_numbers = self.types.scalar_of(ty).is_some() || self.types.part_count(ty).is_some();
        self.intern(ty, if may_hold_numbers { Constant::Unset } else { Constant::Undefined })
    }

    /// The address of a global that holds a `ty` in `space`.
    pub fn global(&mut self, id: GlobalId, space: Space, ty: Type) -> Value {
        let pointer = self.types.pointer(space, ty);
        self.intern(pointer, Constant::Global(id))
    }

    /// One part of a constant composite, if `value` is one and has that part.
    pub fn constant_part(&mut self, value: Value, index: u32) -> Option<Value> {
        let constant = self.constant(value)?;
        let whole = self.constant_type(value);
        let ty = self.types.part_count(whole).filter(|&count| index < count).map(|_| self.types.part(whole, index))?;
        match constant {
            Constant::Composite(parts) => Some(parts[index as usize]),
            Constant::Zero => Some(self.zero(ty)),
            Constant::Unset => Some(self.unset(ty)),
            _ => Some(self.undefined(ty)),
        }
    }

    #[inline]
    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Undefined))
    }

    #[inline]
    pub fn is_unset(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Unset))
    }

    /// Whether it is a constant of which some part, or all, is unset.
    #[inline]
    pub fn holds_unset(&self, value: Value) -> bool {
        value.is_constant() && self.holds_unset[value.index()]
    }

    /// Whether it is a constant with no bit set.
    pub fn is_zero(&self, value: Value) -> bool {
        match self.constant(value) {
            Some(Constant::Scalar(0) | Constant::Zero) => true,
            Some(Constant::Composite(parts)) => parts.iter().all(|&part| self.is_zero(part)),
            _ => false,
        }
    }

    #[inline]
    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        if let Some(&Constant::Global(id)) = self.constant(value) { Some(id) } else { None }
    }

    /// The bits of a scalar constant.
    #[inline]
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        if let Some(&Constant::Scalar(bits)) = self.constant(value) { Some(bits) } else { None }
    }

    /// The value of an integer or `bool` constant, with its sign if its type has one.
    pub fn as_integer(&self, value: Value) -> Option<i64> {
        let bits = self.as_bits(value)?;
        let scalar = self.constant_type(value).as_scalar().filter(|scalar| !scalar.is_float())?;
        let unused = 64 - scalar.bits();
        Some(if scalar.is_signed() { (bits << unused) as i64 >> unused } else { bits as i64 })
    }

    pub fn as_float(&self, value: Value) -> Option<f64> {
        let bits = self.as_bits(value)?;
        match self.constant_type(value).as_scalar()? {
            Scalar::F16 => Some(f16::from_bits(bits as u16).to_f64()),
            Scalar::F32 | Scalar::MinF16 => Some(f32::from_bits(bits as u32).into()),
            Scalar::F64 => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}
