//! LLVM 3.7's debug metadata, and the calls and locations that tie it to code.

use crate::body::Operand::{self, Literal, Relative};
use crate::codes::{instruction, metadata as code};
use crate::metadata::Item;
use crate::{Attribute, AttributeTarget, Body, Linkage, Metadata, Module, Type, TypeKind, Value};

/// DWARF's numbers for the kinds of type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Array = 0x01,
    Class = 0x02,
    Member = 0x0d,
    Struct = 0x13,
    Typedef = 0x16,
    Inheritance = 0x1c,
}

/// How the bits of a basic type are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Boolean = 2,
    Float = 4,
    Signed = 5,
    Unsigned = 7,
}

/// In bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

/// What most nodes start with. Any part may be null or zero.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub name: Metadata,
    pub scope: Metadata,
    pub file: Metadata,
    pub line: u32,
}

/// A place in the source. `inlined_at` is null, or the [`DebugNode::CallSite`] that brought the scope's function here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: Metadata,
    pub inlined_at: Metadata,
}

/// Lists of nodes, such as `elements`, are plain nodes.
#[derive(Clone, Copy, Debug)]
pub enum DebugNode {
    File {
        name: Metadata,
        directory: Metadata,
    },
    Unit {
        file: Metadata,
        producer: Metadata,
        enums: Metadata,
        functions: Metadata,
        globals: Metadata,
    },
    BasicType {
        name: Metadata,
        extent: Extent,
        encoding: Encoding,
    },
    DerivedType {
        tag: Tag,
        declared: Declaration,
        base: Metadata,
        extent: Extent,
        offset: u64,
    },
    CompositeType {
        tag: Tag,
        declared: Declaration,
        base: Metadata,
        extent: Extent,
        elements: Metadata,
        arguments: Metadata,
    },
    Subrange {
        count: i64,
    },
    TypeArgument {
        name: Metadata,
        ty: Metadata,
    },
    ValueArgument {
        name: Metadata,
        ty: Metadata,
        value: Metadata,
    },
    /// The result, which is null for `void`, and then the parameters.
    FunctionType {
        types: Metadata,
    },
    /// `code` is the function that holds it, and null if it is only ever inlined.
    Function {
        declared: Declaration,
        linkage_name: Metadata,
        ty: Metadata,
        code: Metadata,
        variables: Metadata,
    },
    Block {
        scope: Metadata,
        file: Metadata,
        line: u32,
        column: u32,
    },
    /// The part of a scope that is written in another file.
    BlockFile {
        scope: Metadata,
        file: Metadata,
    },
    CallSite(Location),
    Global {
        declared: Declaration,
        ty: Metadata,
        linkage: Linkage,
        value: Metadata,
    },
    /// `argument` is a parameter's position, from one.
    Local {
        declared: Declaration,
        ty: Metadata,
        argument: Option<u32>,
    },
    /// The offset and the size, in bits, of the part of a variable that is meant. `None` is all of it.
    Expression {
        piece: Option<(u64, u64)>,
    },
}

const C_PLUS_PLUS: u64 = 4;
const FULL_DEBUG_INFORMATION: u64 = 1;
const BASE_TYPE_TAG: u64 = 0x24;
const VALUE_ARGUMENT_TAG: u64 = 0x30;
pub(crate) const AUTOMATIC_TAG: u64 = 0x100;
const PARAMETER_TAG: u64 = 0x101;
const PUBLIC_FLAG: u64 = 3;
const PROTOTYPED_FLAG: u64 = 1 << 8;
pub(crate) const BIT_PIECE: u64 = 0x9d;

impl DebugNode {
    /// Whether it is a node of its own even if another says the same.
    fn is_distinct(self) -> bool {
        matches!(self, DebugNode::Unit { .. } | DebugNode::Block { .. } | DebugNode::CallSite(_))
    }

    /// Gives `take` its record.
    fn with_item<T>(self, take: impl FnOnce(Item) -> T) -> T {
        let id = |node: Metadata| u64::from(node.0);
        let type_head = |tag: Tag, it: Declaration, base, extent: Extent| {
            [
                tag as u64,
                id(it.name),
                id(it.file),
                it.line.into(),
                id(it.scope),
                id(base),
                extent.size,
                extent.alignment,
            ]
        };
        let (code, head, tail): (u32, &[u64], &[u64]) = match self {
            DebugNode::File { name, directory } => (code::FILE, &[id(name), id(directory)], &[]),
            DebugNode::Unit { file, producer, enums, functions, globals } => {
                let head = [C_PLUS_PLUS, id(file), id(producer), 0, 0, 0, 0, FULL_DEBUG_INFORMATION];
                (code::UNIT, &{ head }, &[id(enums), 0, id(functions), id(globals), 0, 0])
            }
            DebugNode::BasicType { name, extent, encoding } => {
                (code::BASIC_TYPE, &[BASE_TYPE_TAG, id(name), extent.size, extent.alignment, encoding as u64], &[])
            }
            DebugNode::DerivedType { tag, declared, base, extent, offset } => {
                let flags = if tag == Tag::Member { PUBLIC_FLAG } else { 0 };
                (code::DERIVED_TYPE, &type_head(tag, declared, base, extent), &[offset, flags, 0])
            }
            DebugNode::CompositeType { tag, declared, base, extent, elements, arguments } => {
                let tail = [0, 0, id(elements), 0, 0, id(arguments), 0];
                (code::COMPOSITE_TYPE, &type_head(tag, declared, base, extent), &{ tail })
            }
            DebugNode::Subrange { count } => (code::SUBRANGE, &[count as u64, 0], &[]),
            DebugNode::TypeArgument { name, ty } => (code::TYPE_ARGUMENT, &[id(name), id(ty)], &[]),
            DebugNode::ValueArgument { name, ty, value } => {
                (code::VALUE_ARGUMENT, &[VALUE_ARGUMENT_TAG, id(name), id(ty), id(value)], &[])
            }
            DebugNode::FunctionType { types } => (code::FUNCTION_TYPE, &[0, id(types)], &[]),
            DebugNode::Function { declared: it, linkage_name, ty, code, variables } => {
                let (line, is_local, is_definition) = (it.line.into(), 0, 1);
                let head = [id(it.scope), id(it.name), id(linkage_name), id(it.file), line, id(ty)];
                let tail = [is_local, is_definition, line, 0, 0, 0, PROTOTYPED_FLAG, 0, id(code), 0, 0, id(variables)];
                (code::FUNCTION, &{ head }, &{ tail })
            }
            DebugNode::Block { scope, file, line, column } => {
                (code::BLOCK, &[id(scope), id(file), line.into(), column.into()], &[])
            }
            DebugNode::BlockFile { scope, file } => (code::BLOCK_FILE, &[id(scope), id(file), 0], &[]),
            // A location's scope cannot be null, so it alone is numbered from zero.
            DebugNode::CallSite(at) => {
                (code::LOCATION, &[at.line.into(), at.column.into(), id(at.scope) - 1, id(at.inlined_at)], &[])
            }
            DebugNode::Global { declared: it, ty, linkage, value } => {
                let is_local = u64::from(linkage == Linkage::Internal);
                let head = [id(it.scope), id(it.name), 0, id(it.file), it.line.into()];
                (code::GLOBAL, &{ head }, &[id(ty), is_local, 1, id(value), 0])
            }
            DebugNode::Local { declared: it, ty, argument } => {
                let (tag, argument) = argument.map_or((AUTOMATIC_TAG, 0), |position| (PARAMETER_TAG, position.into()));
                (code::LOCAL, &[tag, id(it.scope), id(it.name), id(it.file), it.line.into(), id(ty), argument, 0], &[])
            }
            DebugNode::Expression { piece: None } => (code::EXPRESSION, &[], &[]),
            DebugNode::Expression { piece: Some((offset, size)) } => {
                (code::EXPRESSION, &[BIT_PIECE, offset, size], &[])
            }
        };
        const MOST_FIELDS: usize = 19;
        let (mut fields, middle) = ([u64::from(self.is_distinct()); MOST_FIELDS], 1 + head.len());
        fields[1..middle].copy_from_slice(head);
        fields[middle..][..tail.len()].copy_from_slice(tail);
        take(Item::Debug { code, fields: &fields[..middle + tail.len()] })
    }
}

/// The two functions whose calls tell a debugger about a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// The variable is in this memory throughout.
    Declare,
    /// The variable has this value from here on.
    Value,
}

impl Intrinsic {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Intrinsic::Declare => "llvm.dbg.declare",
            Intrinsic::Value => "llvm.dbg.value",
        }
    }
}

impl Module {
    pub fn debug_node(&mut self, node: DebugNode) -> Metadata {
        node.with_item(|item| if node.is_distinct() { self.metadata.add(item) } else { self.metadata.intern(item) })
    }

    /// A node that others can refer to before [`Module::fill_node`] says what it is. It will have these texts, which unlike
    /// nodes must come before their use.
    pub fn reserve_node(&mut self, texts: &[&str]) -> Metadata {
        texts.iter().filter(|text| !text.is_empty()).for_each(|text| _ = self.metadata_string(text));
        self.metadata.add(Item::Node(&[]))
    }

    pub fn fill_node(&mut self, reserved: Metadata, node: DebugNode) {
        node.with_item(|item| self.metadata.replace(reserved, item));
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic) -> Value {
        if let Some(known) = self.intrinsics[intrinsic as usize] {
            return known;
        }
        let node = Type(self.types.intern(TypeKind::Metadata));
        let signature = match intrinsic {
            Intrinsic::Declare => self.function_type(Type::VOID, &[node; 3]),
            Intrinsic::Value => self.function_type(Type::VOID, &[node, Type::I64, node, node]),
        };
        let attributes = self.attributes(&[(AttributeTarget::Function, &[Attribute::NoUnwind, Attribute::ReadNone])]);
        let function = self.declare(intrinsic.name().into(), signature, Linkage::External, attributes);
        *self.intrinsics[intrinsic as usize].insert(function)
    }
}

impl Body {
    /// Gives a location to every instruction from here on, except `alloca`s and `phi`s.
    pub fn set_location(&mut self, location: Option<Location>) {
        let next = self.instructions.len() as u32;
        self.locations.pop_if(|(first, _)| *first == next);
        if self.locations.last().and_then(|(_, last)| *last) != location {
            self.locations.push((next, location));
        }
    }

    /// Calls an intrinsic for a [`DebugNode::Local`] and a [`DebugNode::Expression`].
    pub fn describe(&mut self, module: &mut Module, how: Intrinsic, value: Value, variable: Metadata, part: Metadata) {
        let described = match value {
            Value::Local(local) => Operand::LocalMetadata(self.described.intern(local)),
            _ => Operand::Metadata(module.metadata_value(value)),
        };
        let function = module.intrinsic(how);
        let signature = module.pointee(module.type_of(function));
        let head = [Literal(0), Literal(crate::body::EXPLICIT_CALL_TYPE), Literal(signature.0), Relative(function)];
        let offset = (how == Intrinsic::Value).then(|| Relative(module.zero(Type::I64)));
        let tail = [variable, part].map(Operand::Metadata);
        self.push(instruction::CALL, Type::VOID, head.into_iter().chain([described]).chain(offset).chain(tail));
    }
}
