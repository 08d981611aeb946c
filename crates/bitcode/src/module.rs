//! The module: its types, constants, globals, attributes and metadata.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::Body;
use crate::metadata::{Item, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) u32);

/// Every module starts with these types.
impl Type {
    pub const VOID: Type = Type(0);
    pub const I1: Type = Type(1);
    pub const I8: Type = Type(2);
    pub const I16: Type = Type(3);
    pub const I32: Type = Type(4);
    pub const I64: Type = Type(5);
    pub const F16: Type = Type(6);
    pub const F32: Type = Type(7);
    pub const F64: Type = Type(8);

    /// A type comes after all that it is made of.
    pub fn precedes(self, other: Type) -> bool {
        self.0 < other.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Metadata,
    Integer { bits: u32 },
    Float { bits: u32 },
    Pointer { pointee: Type, address_space: u32 },
    Array { element: Type, length: u32 },
    Vector { element: Type, length: u32 },
    Struct { name: Option<Box<str>>, fields: SmallVec<[Type; 6]> },
    Function { result: Type, parameters: SmallVec<[Type; 6]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Variable(u32),
    Function(u32),
    Constant(u32),
    /// A parameter or an instruction's result, in the body that made it.
    Local(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Zero,
    Undefined,
    Integer(i64),
    Float(u64),
    Aggregate(Box<[Value]>),
    Data(Box<[u64]>),
    ElementAddress(Box<[Value]>),
    Bitcast(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External = 0,
    Internal = 3,
}

#[derive(Clone, Debug)]
pub struct GlobalVariable {
    pub name: String,
    pub value_type: Type,
    pub address_space: u32,
    pub constant: bool,
    pub initializer: Option<Value>,
    pub linkage: Linkage,
    /// In bytes; zero leaves it unsaid.
    pub alignment: u32,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub name: String,
    pub signature: Type,
    pub pointer: Type,
    pub linkage: Linkage,
    pub attributes: AttributeSet,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    NoAlias,
    NoDuplicate,
    NoInline,
    NoReturn,
    NoUnwind,
    ReadNone,
    ReadOnly,
    StructReturn,
    Named { key: &'static str, value: &'static str },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttributeTarget {
    Function,
    Parameter(u32),
}

/// The attributes of a function and its parameters. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttributeSet(pub(crate) u32);

/// A metadata operand, numbered from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Metadata(pub(crate) u32);

impl Metadata {
    pub const NULL: Metadata = Metadata(0);
}

/// The name under which metadata is attached to an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MetadataKind(pub(crate) u32);

#[derive(Clone)]
pub(crate) struct Interner<T> {
    pub items: Vec<T>,
    /// Each item's hash, so that growing the table reads no item, and its index.
    indices: HashTable<(u64, u32)>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Interner { items: Vec::new(), indices: HashTable::new() }
    }
}

impl<T: Eq + Hash> Interner<T> {
    /// Room for what even a small shader has.
    fn with_capacity(count: usize) -> Self {
        Interner { items: Vec::with_capacity(count), indices: HashTable::with_capacity(count) }
    }

    #[inline]
    pub fn intern(&mut self, item: T) -> u32 {
        let hash = FxBuildHasher.hash_one(&item);
        if let Some(&(_, index)) = self.indices.find(hash, |&(_, index)| self.items[index as usize] == item) {
            return index;
        }
        let index = self.items.len() as u32;
        self.items.push(item);
        self.indices.insert_unique(hash, (hash, index), |&(hash, _)| hash);
        index
    }
}

#[derive(Clone)]
pub struct Module {
    pub(crate) triple: &'static str,
    pub(crate) data_layout: &'static str,
    pub(crate) types: Interner<TypeKind>,
    pub(crate) constants: Interner<(Type, Constant)>,
    /// Each with the type of its address.
    pub(crate) variables: Vec<(GlobalVariable, Type)>,
    pub(crate) functions: Vec<Function>,
    pub(crate) attribute_groups: Interner<(AttributeTarget, SmallVec<[Attribute; 2]>)>,
    pub(crate) attribute_sets: Interner<SmallVec<[u32; 4]>>,
    pub(crate) metadata: Table,
    /// Opcodes and indices, which most operands of calls are.
    small_constants: [Option<NonZeroU32>; 256],
    /// Most operands of metadata are these tags and codes.
    small_words: [Option<Metadata>; 32],
    pub(crate) named_metadata: Vec<(&'static str, Vec<Metadata>)>,
    pub(crate) metadata_kinds: Interner<&'static str>,
    /// Each [`Intrinsic`](crate::Intrinsic) that has been declared.
    pub(crate) intrinsics: [Option<Value>; 2],
}

impl Module {
    pub fn new(triple: &'static str, data_layout: &'static str) -> Module {
        let mut types = Interner::with_capacity(28);
        types.intern(TypeKind::Void);
        for bits in [1, 8, 16, 32, 64] {
            types.intern(TypeKind::Integer { bits });
        }
        for bits in [16, 32, 64] {
            types.intern(TypeKind::Float { bits });
        }
        Module {
            triple,
            data_layout,
            types,
            constants: Interner::with_capacity(56),
            variables: Vec::new(),
            functions: Vec::new(),
            attribute_groups: Interner::default(),
            attribute_sets: Interner::default(),
            metadata: Table::new(),
            small_constants: [None; 256],
            small_words: [None; 32],
            named_metadata: Vec::new(),
            metadata_kinds: Interner::default(),
            intrinsics: [None; 2],
        }
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.types.items[ty.0 as usize]
    }

    pub fn pointer_type(&mut self, pointee: Type, address_space: u32) -> Type {
        Type(self.types.intern(TypeKind::Pointer { pointee, address_space }))
    }

    pub fn array_type(&mut self, element: Type, length: u32) -> Type {
        Type(self.types.intern(TypeKind::Array { element, length }))
    }

    pub fn vector_type(&mut self, element: Type, length: u32) -> Type {
        Type(self.types.intern(TypeKind::Vector { element, length }))
    }

    /// Readers rename the second of two different structs that share a name.
    pub fn struct_type(&mut self, name: Option<&str>, fields: &[Type]) -> Type {
        Type(self.types.intern(TypeKind::Struct { name: name.map(Into::into), fields: fields.into() }))
    }

    pub fn function_type(&mut self, result: Type, parameters: &[Type]) -> Type {
        Type(self.types.intern(TypeKind::Function { result, parameters: parameters.into() }))
    }

    fn constant(&mut self, ty: Type, constant: Constant) -> Value {
        Value::Constant(self.constants.intern((ty, constant)))
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.constant(ty, Constant::Zero)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.constant(ty, Constant::Undefined)
    }

    /// An integer or float constant with these low bits.
    #[inline]
    pub fn scalar(&mut self, ty: Type, bits: u64) -> Value {
        let slot = usize::try_from(bits).ok().filter(|&slot| ty == Type::I32 && slot < self.small_constants.len());
        if let Some(known) = slot.and_then(|slot| self.small_constants[slot]) {
            return Value::Constant(known.get() - 1);
        }
        let index = self.intern_scalar(ty, bits);
        slot.into_iter().for_each(|slot| self.small_constants[slot] = NonZeroU32::new(index + 1));
        Value::Constant(index)
    }

    fn intern_scalar(&mut self, ty: Type, bits: u64) -> u32 {
        let constant = match *self.kind(ty) {
            _ if bits == 0 => Constant::Zero,
            TypeKind::Integer { bits: width } => Constant::Integer((bits as i64) << (64 - width) >> (64 - width)),
            _ => Constant::Float(bits),
        };
        self.constants.intern((ty, constant))
    }

    pub fn aggregate(&mut self, ty: Type, elements: &[Value]) -> Value {
        self.constant(ty, Constant::Aggregate(elements.into()))
    }

    /// An array or vector of 8- to 64-bit integers, floats or doubles, from each element's bits.
    pub fn data(&mut self, ty: Type, elements: Vec<u64>) -> Value {
        let all_zero = elements.iter().all(|&bits| bits == 0);
        self.constant(ty, if all_zero { Constant::Zero } else { Constant::Data(elements.into()) })
    }

    /// A constant `getelementptr inbounds`. The first operand is a global variable and the rest are indices.
    pub fn element_address(&mut self, result: Type, operands: &[Value]) -> Value {
        self.constant(result, Constant::ElementAddress(operands.into()))
    }

    /// A constant pointer as one of another type.
    pub fn bitcast(&mut self, pointer: Value, to: Type) -> Value {
        self.constant(to, Constant::Bitcast(pointer))
    }

    pub fn add_variable(&mut self, variable: GlobalVariable) -> Value {
        let pointer = self.pointer_type(variable.value_type, variable.address_space);
        self.variables.push((variable, pointer));
        Value::Variable(self.variables.len() as u32 - 1)
    }

    pub fn attributes(&mut self, groups: &[(AttributeTarget, &[Attribute])]) -> AttributeSet {
        let groups = groups.iter().filter(|(_, attributes)| !attributes.is_empty());
        let set: SmallVec<_> =
            groups.map(|&(target, attributes)| self.attribute_groups.intern((target, attributes.into())) + 1).collect();
        AttributeSet(if set.is_empty() { 0 } else { self.attribute_sets.intern(set) + 1 })
    }

    /// Adds a function, which stays a declaration unless it is given to [`Module::define`].
    pub fn declare(&mut self, name: String, signature: Type, linkage: Linkage, attributes: AttributeSet) -> Value {
        let pointer = self.pointer_type(signature, 0);
        self.functions.push(Function { name, signature, pointer, linkage, attributes, body: None });
        Value::Function(self.functions.len() as u32 - 1)
    }

    pub fn define(&mut self, function: Value, body: Body) {
        let Value::Function(index) = function else { panic!("only a function has a body") };
        self.functions[index as usize].body = Some(body);
    }

    /// The type of any value but a local.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Variable(index) => self.variables[index as usize].1,
            Value::Function(index) => self.functions[index as usize].pointer,
            Value::Constant(index) => self.constants.items[index as usize].0,
            Value::Local(_) => panic!("a local's type is known only to its body"),
        }
    }

    /// What a pointer type points to; any other type is its own answer.
    #[inline]
    pub fn pointee(&self, pointer: Type) -> Type {
        match *self.kind(pointer) {
            TypeKind::Pointer { pointee, .. } => pointee,
            _ => pointer,
        }
    }

    pub fn metadata_string(&mut self, text: &str) -> Metadata {
        self.metadata.intern(Item::Text(text.as_bytes()))
    }

    pub fn metadata_value(&mut self, value: Value) -> Metadata {
        self.metadata.intern(Item::Value(value))
    }

    pub fn metadata_scalar(&mut self, ty: Type, bits: u64) -> Metadata {
        let is_small = ty == Type::I32 && bits < self.small_words.len() as u64;
        if is_small && let Some(known) = self.small_words[bits as usize] {
            return known;
        }
        let value = self.scalar(ty, bits);
        let metadata = self.metadata_value(value);
        if is_small {
            self.small_words[bits as usize] = Some(metadata);
        }
        metadata
    }

    pub fn metadata_node(&mut self, operands: &[Metadata]) -> Metadata {
        self.metadata.intern(Item::Node(operands))
    }

    /// A distinct node whose first operand is itself, as loop and branch hints are.
    pub fn metadata_identity(&mut self, operands: &[Metadata]) -> Metadata {
        let own = Metadata(self.metadata.count() + 1);
        self.metadata.add(Item::Distinct(&[&[own], operands].concat()))
    }

    pub fn add_named_metadata(&mut self, name: &'static str, nodes: &[Metadata]) {
        match self.named_metadata.iter_mut().find(|named| named.0 == name) {
            Some((_, earlier)) => earlier.extend(nodes),
            None => self.named_metadata.push((name, nodes.to_vec())),
        }
    }

    pub fn metadata_kind(&mut self, name: &'static str) -> MetadataKind {
        if self.metadata_kinds.items.is_empty() {
            // Readers take kind 0 to mean a debug location.
            self.metadata_kinds.intern("dbg");
        }
        MetadataKind(self.metadata_kinds.intern(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_things_are_interned() {
        let mut module = Module::new("", "");
        assert_eq!(module.array_type(Type::F32, 4), module.array_type(Type::F32, 4));
        assert_eq!(module.scalar(Type::I32, u64::MAX), module.scalar(Type::I32, 0xffff_ffff));
        assert_eq!(module.scalar(Type::F32, 0), module.zero(Type::F32));
        assert_ne!(module.zero(Type::I32), module.zero(Type::F32));
    }

    #[test]
    fn identities_are_never_shared() {
        let mut module = Module::new("", "");
        let hint = module.metadata_string("hint");
        assert_ne!(module.metadata_identity(&[hint]), module.metadata_identity(&[hint]));
    }

    #[test]
    fn empty_attribute_groups_make_no_set() {
        let mut module = Module::new("", "");
        assert_eq!(module.attributes(&[(AttributeTarget::Function, &[])]), AttributeSet::default());
    }
}
