//! A SPIR-V module's words, sorted into types, decorations, globals and functions.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use spirv::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use crate::builder::MOST_CELLS;
use crate::scalar::Type;

pub type Id = u32;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Op,
    pub words: &'a [u32],
}

pub enum Kind<'a> {
    Void,
    Scalar(Type),
    Vector(Id, u32),
    Matrix(Id, u32),
    /// A runtime array has no length.
    Array(Id, u32),
    Struct(&'a [Id]),
    Pointer(StorageClass, Id),
    /// The words after the result: the sampled type, the dimension and so on.
    Image(&'a [u32]),
    SampledImage(Id),
    /// A sampler or an acceleration structure.
    Handle,
    RayQuery,
}

pub struct Entry<'a> {
    pub model: ExecutionModel,
    pub function: Id,
    pub name: String,
    pub interface: &'a [Id],
}

#[derive(Default)]
pub struct Module<'a> {
    kinds: FxHashMap<Id, Kind<'a>>,
    /// For an ID or one of its members, each decoration's number and operands.
    decorations: FxHashMap<(Id, Option<u32>), Vec<&'a [u32]>>,
    modes: Vec<&'a [u32]>,
    /// Constants and variables.
    pub globals: FxHashMap<Id, Instruction<'a>>,
    /// Each starts with its `OpFunction`.
    pub functions: FxHashMap<Id, Vec<Instruction<'a>>>,
    pub entries: Vec<Entry<'a>>,
    /// Strings, and the names of instruction sets.
    pub texts: FxHashMap<Id, String>,
}

pub fn text(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A literal of one word or two.
pub fn literal(words: &[u32]) -> u64 {
    words.iter().rev().fold(0, |high, &word| high << 32 | u64::from(word))
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Result<Module<'a>> {
        const HEADER_WORDS: usize = 5;
        ensure!(words.len() >= HEADER_WORDS && words[0] == spirv::MAGIC_NUMBER, "it is neither DXIL nor SPIR-V");
        let (mut module, mut rest, mut function) = (Module::default(), &words[HEADER_WORDS..], None);
        while let Some(&first) = rest.first() {
            let (whole, after) =
                rest.split_at_checked((first as usize >> 16).max(1)).context("the module is cut short")?;
            rest = after;
            let op =
                Op::from_u32(first & 0xffff).with_context(|| format!("SPIR-V has no operation {}", first & 0xffff))?;
            let instruction = Instruction { op, words: &whole[1..] };
            match (op, function) {
                (Op::Line | Op::NoLine | Op::Nop, _) => {}
                (Op::FunctionEnd, _) => function = None,
                (Op::Function, _) => {
                    function = instruction.words.get(1).copied();
                    module.functions.extend(function.map(|id| (id, vec![instruction])));
                }
                (_, Some(id)) => module.functions.entry(id).or_default().push(instruction),
                (_, None) => module.declare(instruction)?,
            }
        }
        Ok(module)
    }

    fn declare(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let words = instruction.words;
        let kind = match (instruction.op, words) {
            (Op::TypeVoid, _) => Kind::Void,
            (Op::TypeBool, _) => Kind::Scalar(Type::BOOL),
            (Op::TypeInt, &[_, bits @ (8 | 16 | 32 | 64), _]) => Kind::Scalar(Type::Int(bits as u8)),
            (Op::TypeFloat, &[_, bits @ (16 | 32 | 64)]) => Kind::Scalar(Type::Float(bits as u8)),
            (Op::TypeVector, &[_, element, count]) => Kind::Vector(element, count),
            (Op::TypeMatrix, &[_, column, count]) => Kind::Matrix(column, count),
            (Op::TypeArray, &[_, element, length]) => Kind::Array(element, self.constant(length)?),
            (Op::TypeRuntimeArray, &[_, element]) => Kind::Array(element, 0),
            (Op::TypeStruct, [_, members @ ..]) => Kind::Struct(members),
            (Op::TypePointer, &[_, class, pointee]) => {
                Kind::Pointer(StorageClass::from_u32(class).context("a storage class is not known")?, pointee)
            }
            (Op::TypeImage, [_, description @ ..]) if description.len() >= 7 => Kind::Image(description),
            (Op::TypeSampledImage, &[_, image]) => Kind::SampledImage(image),
            (Op::TypeSampler | Op::TypeAccelerationStructureKHR, _) => Kind::Handle,
            (Op::TypeRayQueryKHR, _) => Kind::RayQuery,
            _ => return self.note(instruction),
        };
        self.kinds.extend(words.first().map(|&id| (id, kind)));
        Ok(())
    }

    fn note(&mut self, instruction: Instruction<'a>) -> Result<()> {
        use Op::*;
        match (instruction.op, instruction.words) {
            (Decorate | DecorateId, [id, rest @ ..]) => self.decorations.entry((*id, None)).or_default().push(rest),
            (MemberDecorate, [id, member, rest @ ..]) => {
                self.decorations.entry((*id, Some(*member))).or_default().push(rest)
            }
            (ExecutionMode | ExecutionModeId, words) => self.modes.push(words),
            (String | ExtInstImport, [id, rest @ ..]) => _ = self.texts.insert(*id, text(rest)),
            (EntryPoint, [model, function, rest @ ..]) => {
                let (model, name) = (ExecutionModel::from_u32(*model).context("a stage is not known")?, text(rest));
                let interface = rest.get(name.len() / 4 + 1..).unwrap_or_default();
                self.entries.push(Entry { model, function: *function, name, interface });
            }
            (
                Variable
                | Undef
                | Constant
                | ConstantTrue
                | ConstantFalse
                | ConstantNull
                | ConstantComposite
                | SpecConstant
                | SpecConstantTrue
                | SpecConstantFalse
                | SpecConstantComposite
                | SpecConstantOp,
                [_, id, ..],
            ) => _ = self.globals.insert(*id, instruction),
            _ => {}
        }
        Ok(())
    }

    /// The value of an integer constant. A specialisation constant has its default.
    pub fn constant(&self, id: Id) -> Result<u32> {
        match self.globals.get(&id) {
            Some(&Instruction { op: Op::Constant | Op::SpecConstant, words: &[_, _, value, ..] }) => Ok(value),
            Some(Instruction { op: Op::ConstantNull, .. }) => Ok(0),
            _ => None.context("a constant is expected"),
        }
    }

    pub fn kind(&self, ty: Id) -> Result<&Kind<'a>> {
        self.kinds.get(&ty).context("a type is not supported")
    }

    pub fn decoration(&self, id: Id, member: Option<u32>, wanted: Decoration) -> Option<&'a [u32]> {
        self.decorations.get(&(id, member))?.iter().find_map(|words| words.strip_prefix(&[wanted as u32]))
    }

    /// The first operand of a decoration.
    pub fn number(&self, id: Id, member: Option<u32>, wanted: Decoration) -> Option<u32> {
        self.decoration(id, member, wanted)?.first().copied()
    }

    pub fn mode(&self, function: Id, wanted: ExecutionMode) -> Option<&'a [u32]> {
        self.modes.iter().find_map(|words| words.strip_prefix(&[function, wanted as u32]))
    }

    /// The scalars of a type, in order. A handle or a pointer is one, and a sampled image two.
    pub fn scalars(&self, ty: Id) -> Result<Vec<Type>> {
        Ok(match *self.kind(ty)? {
            Kind::Void => Vec::new(),
            Kind::Scalar(scalar) => vec![scalar],
            Kind::Vector(part, count) | Kind::Matrix(part, count) | Kind::Array(part, count) => {
                let part = self.scalars(part)?;
                ensure!(part.len() * count as usize <= MOST_CELLS, "a type is too large");
                part.repeat(count as usize)
            }
            Kind::Struct(members) => members.iter().map(|&it| self.scalars(it)).collect::<Result<Vec<_>>>()?.concat(),
            Kind::Pointer(..) | Kind::Image(_) | Kind::Handle => vec![Type::POINTER],
            Kind::SampledImage(_) | Kind::RayQuery => vec![Type::POINTER; 2],
        })
    }

    pub fn cells(&self, ty: Id) -> Result<usize> {
        Ok(self.scalars(ty)?.len())
    }

    /// The first cell of a member or an element, and its type.
    pub fn part(&self, whole: Id, index: u32) -> Result<(usize, Id)> {
        match *self.kind(whole)? {
            Kind::Vector(part, _) | Kind::Matrix(part, _) | Kind::Array(part, _) => {
                Ok((index as usize * self.cells(part)?, part))
            }
            Kind::Struct(members) if (index as usize) < members.len() => {
                let before = members[..index as usize].iter().map(|&member| self.cells(member));
                Ok((before.sum::<Result<_>>()?, members[index as usize]))
            }
            _ => None.context("a type has no such part"),
        }
    }

    pub fn pointee(&self, pointer: Id) -> Result<(StorageClass, Id)> {
        let &Kind::Pointer(class, pointee) = self.kind(pointer)? else { return None.context("a pointer is expected") };
        Ok((class, pointee))
    }
}
