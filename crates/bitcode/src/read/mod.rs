//! Reads a DXIL module's types, globals, constants and metadata. Function bodies stay as records until they are asked for.
//!
//! Nothing here trusts its input: every index is checked where it is used.

pub(crate) mod debug;
pub(crate) mod function;
pub(crate) mod records;

use rustc_hash::FxHashMap;

use crate::codes::{block, constant, metadata, module, types};
use crate::{CastOp, Type, TypeKind};
use records::{Block, Record};

/// A value's number. The module's globals and constants come first, and then, in each function, its parameters, its
/// constants and its instructions' results.
pub type ValueId = u64;

/// What a value that is neither a parameter nor a result stands for.
#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    Variable { ty: Type, address_space: u32, initializer: Option<ValueId> },
    Function { signature: Type, is_defined: bool, is_external: bool },
    Constant(Type, &'a Constant),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Constant {
    Zero,
    Undefined,
    Integer(i64),
    Float(u64),
    Aggregate(Vec<ValueId>),
    Data(Vec<u64>),
    Cast { op: CastOp, value: ValueId },
    Address { in_bounds: bool, operands: Vec<ValueId> },
    Unknown,
}

pub(crate) enum Definition {
    /// The record, and for a function that has a body its position among the module's blocks.
    Variable(usize),
    Function(usize, Option<usize>),
    Constant(Constant),
}

/// A global or a constant. The type of a global is what it points to.
pub(crate) struct Global {
    pub ty: Type,
    pub definition: Definition,
}

pub(crate) enum Item {
    Text(String),
    Value(u64),
    /// Operands are numbered from one, and zero is null.
    Node {
        operands: Vec<u64>,
        distinct: bool,
    },
    Debug {
        code: u32,
        fields: Vec<u64>,
    },
}

#[derive(Default)]
pub struct ParsedModule {
    pub(crate) root: Block,
    pub(crate) types: Vec<TypeKind>,
    pub(crate) values: Vec<Global>,
    pub(crate) names: FxHashMap<u64, String>,
    pub(crate) items: Vec<Item>,
    pub(crate) named: Vec<(String, Vec<u64>)>,
    pub(crate) kinds: FxHashMap<u64, String>,
    /// The functions that came from assembly, and so have no records.
    pub(crate) parsed_bodies: FxHashMap<ValueId, crate::parse::Body>,
}

pub(crate) fn unsigned_to_signed(value: u64) -> i64 {
    match value {
        1 => i64::MIN,
        _ if value & 1 == 1 => -((value >> 1) as i64),
        _ => (value >> 1) as i64,
    }
}

/// A type may refer only to earlier ones, so none contains itself.
fn read_types(root: &Block) -> Option<Vec<TypeKind>> {
    let (mut list, mut name) = (Vec::new(), None);
    for record in root.records_in(block::TYPES) {
        let earlier = |index| record.word(index).filter(|&ty| (ty as usize) < list.len()).map(Type);
        let rest = |first| (first..record.operands.len()).map(earlier).collect::<Option<_>>();
        let kind = match record.code {
            types::COUNT => continue,
            types::STRUCT_NAME => {
                name = Some(record.text(0).into());
                continue;
            }
            types::INTEGER => TypeKind::Integer { bits: record.word(0).filter(|bits| (1..=64).contains(bits))? },
            types::HALF => TypeKind::Float { bits: 16 },
            types::FLOAT => TypeKind::Float { bits: 32 },
            types::DOUBLE => TypeKind::Float { bits: 64 },
            types::POINTER => TypeKind::Pointer { pointee: earlier(0)?, address_space: record.word(1).unwrap_or(0) },
            types::ARRAY => TypeKind::Array { element: earlier(1)?, length: record.word(0)? },
            types::VECTOR => TypeKind::Vector { element: earlier(1)?, length: record.word(0)? },
            types::ANONYMOUS_STRUCT => TypeKind::Struct { name: None, fields: rest(1)? },
            types::NAMED_STRUCT | types::OPAQUE => TypeKind::Struct { name: name.take(), fields: rest(1)? },
            types::FUNCTION => TypeKind::Function { result: earlier(1)?, parameters: rest(2)? },
            types::METADATA => TypeKind::Metadata,
            // Labels have a type too, but no value of DXIL's has it.
            _ => TypeKind::Void,
        };
        list.push(kind);
    }
    Some(list)
}

pub(crate) fn read_constants(parent: &Block, values: &mut Vec<Global>) -> Option<()> {
    let mut ty = Type(0);
    for record in parent.records_in(block::CONSTANTS) {
        let constant = match record.code {
            constant::SET_TYPE => {
                ty = Type(record.word(0)?);
                continue;
            }
            constant::ZERO => Constant::Zero,
            constant::UNDEFINED => Constant::Undefined,
            constant::INTEGER => Constant::Integer(unsigned_to_signed(record.get(0)?)),
            constant::FLOAT => Constant::Float(record.get(0)?),
            constant::AGGREGATE => Constant::Aggregate(record.operands.clone()),
            constant::DATA | constant::STRING => Constant::Data(record.operands.clone()),
            constant::TERMINATED_STRING => Constant::Data([&record.operands[..], &[0]].concat()),
            constant::CAST => Constant::Cast { op: CastOp::from_code(record.get(0)?)?, value: record.get(2)? },
            constant::ADDRESS | constant::IN_BOUNDS_ADDRESS => {
                // Each operand follows its type, and an odd one out at the start is the type pointed to.
                let operands = record.operands.iter().skip(record.operands.len() % 2 + 1).step_by(2).copied().collect();
                Constant::Address { in_bounds: record.code == constant::IN_BOUNDS_ADDRESS, operands }
            }
            _ => Constant::Unknown,
        };
        values.push(Global { ty, definition: Definition::Constant(constant) });
    }
    Some(())
}

impl ParsedModule {
    /// `None` if the bytes are not an LLVM 3.7 module.
    pub fn read(bytes: &[u8]) -> Option<ParsedModule> {
        let root = records::read(bytes).filter(|root| root.id == block::MODULE)?;
        let types = read_types(&root)?;
        let mut bodies =
            root.blocks.iter().enumerate().filter(|(_, it)| it.id == block::FUNCTION).map(|(index, _)| index);
        let mut values = Vec::new();
        for (index, record) in root.records.iter().enumerate() {
            let definition = match record.code {
                module::VARIABLE => Definition::Variable(index),
                module::FUNCTION => {
                    Definition::Function(index, if record.get(2)? == 0 { Some(bodies.next()?) } else { None })
                }
                _ => continue,
            };
            values.push(Global { ty: Type(record.word(0)?), definition });
        }
        read_constants(&root, &mut values)?;
        let names = root.records_in(block::SYMBOLS).filter_map(|it| Some((it.get(0)?, it.text(1)))).collect();
        let (mut items, mut named, mut kinds, mut name) = (Vec::new(), Vec::new(), FxHashMap::default(), String::new());
        for record in root.records_in(block::METADATA) {
            match record.code {
                metadata::NAME => name = record.text(0),
                metadata::NAMED_NODE => named.push((std::mem::take(&mut name), record.operands.clone())),
                metadata::KIND => _ = kinds.insert(record.get(0)?, record.text(1)),
                _ => items.push(read_item(record)?),
            }
        }
        Some(ParsedModule { root, types, values, names, items, named, kinds, parsed_bodies: FxHashMap::default() })
    }

    pub fn kind(&self, ty: Type) -> &TypeKind {
        self.types.get(ty.0 as usize).unwrap_or(&TypeKind::Void)
    }

    /// The module's variables, functions and constants.
    pub fn symbols(&self) -> impl Iterator<Item = (ValueId, Symbol<'_>)> {
        (0..self.values.len() as ValueId).filter_map(|id| Some((id, self.symbol(id)?)))
    }

    pub fn symbol(&self, id: ValueId) -> Option<Symbol<'_>> {
        let Global { ty, definition } = self.values.get(id as usize)?;
        Some(match *definition {
            Definition::Variable(record) => {
                let record = &self.root.records[record];
                let (address_space, initializer) = (record.word(1)? >> 2, record.get(2)?.checked_sub(1));
                Symbol::Variable { ty: *ty, address_space, initializer }
            }
            Definition::Function(record, body) => {
                let is_external = self.root.records[record].get(3)? == 0;
                Symbol::Function { signature: *ty, is_defined: body.is_some(), is_external }
            }
            Definition::Constant(ref constant) => Symbol::Constant(*ty, constant),
        })
    }

    /// The name of a variable or a function.
    pub fn name(&self, id: ValueId) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }

    /// The type of a field, or of any element.
    pub fn part(&self, whole: Type, index: Option<i64>) -> Option<Type> {
        match self.kind(whole) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            TypeKind::Struct { fields, .. } => fields.get(index? as usize).copied(),
            _ => None,
        }
    }

    /// The nodes listed under a name.
    pub fn named_metadata(&self, name: &str) -> impl Iterator<Item = Node<'_>> {
        let nodes = self.named.iter().filter(move |(known, _)| known == name).flat_map(|(_, nodes)| nodes);
        nodes.map(|&id| Node { module: self, item: self.items.get(id as usize) })
    }
}

fn read_item(record: &Record) -> Option<Item> {
    Some(match record.code {
        metadata::STRING => Item::Text(record.text(0)),
        metadata::VALUE => Item::Value(record.get(1)?),
        metadata::NODE | metadata::DISTINCT_NODE => {
            Item::Node { operands: record.operands.clone(), distinct: record.code == metadata::DISTINCT_NODE }
        }
        code => Item::Debug { code, fields: record.operands.clone() },
    })
}

/// A piece of metadata. Asking for what it does not have gives null or `None`.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    module: &'a ParsedModule,
    item: Option<&'a Item>,
}

impl<'a> Node<'a> {
    fn operand_numbers(self) -> &'a [u64] {
        if let Some(Item::Node { operands, .. }) = self.item { operands } else { &[] }
    }

    pub fn is_null(self) -> bool {
        self.item.is_none()
    }

    pub fn at(self, index: usize) -> Node<'a> {
        let id = self.operand_numbers().get(index).and_then(|number| number.checked_sub(1));
        Node { module: self.module, item: id.and_then(|id| self.module.items.get(id as usize)) }
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Node<'a>> {
        (0..self.operand_numbers().len()).map(move |index| self.at(index))
    }

    /// Gives the operands one after the other, and then nulls.
    pub fn reader(self) -> impl FnMut() -> Node<'a> {
        let mut taken = 0;
        move || {
            taken += 1;
            self.at(taken - 1)
        }
    }

    /// The operands taken two at a time, starting at `first`.
    pub fn pairs(self, first: usize) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        (first + 1..self.operand_numbers().len()).step_by(2).map(move |second| (self.at(second - 1), self.at(second)))
    }

    /// In a list of tags and values, the value after a tag.
    pub fn tagged(self, tag: u32) -> Node<'a> {
        let found = self.pairs(0).take(MOST_TAGS).find(|(key, _)| key.word() == Some(tag));
        found.map_or(Node { item: None, ..self }, |(_, value)| value)
    }

    pub fn text(self) -> Option<&'a str> {
        if let Some(Item::Text(text)) = self.item { Some(text) } else { None }
    }

    pub fn value_id(self) -> Option<ValueId> {
        if let Some(&Item::Value(id)) = self.item { Some(id) } else { None }
    }

    fn value(self) -> Option<&'a Global> {
        self.module.values.get(self.value_id()? as usize)
    }

    pub fn integer(self) -> Option<i64> {
        match self.value()?.definition {
            Definition::Constant(Constant::Zero) => Some(0),
            Definition::Constant(Constant::Integer(value)) => Some(value),
            _ => None,
        }
    }

    pub fn float_bits(self) -> Option<u64> {
        if let Definition::Constant(Constant::Float(bits)) = self.value()?.definition { Some(bits) } else { None }
    }

    /// The elements of a constant array of numbers.
    pub fn data(self) -> Option<&'a [u64]> {
        if let Definition::Constant(Constant::Data(elements)) = &self.value()?.definition {
            Some(elements)
        } else {
            None
        }
    }

    /// The low 32 bits of an integer.
    pub fn word(self) -> Option<u32> {
        self.integer().map(|value| value as u32)
    }

    /// The type of a value or, for a pointer, what it points to.
    pub fn value_type(self) -> Option<Type> {
        let value = self.value()?;
        match (&value.definition, self.module.kind(value.ty)) {
            (Definition::Constant(_), &TypeKind::Pointer { pointee, .. }) => Some(pointee),
            _ => Some(value.ty),
        }
    }
}

/// No list of DXIL's has more, and a longer search could make reading a damaged file quadratic.
const MOST_TAGS: usize = 32;
