//! The declarations of a SPIR-V module, by id.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

const HEADER_WORDS: usize = 5;
/// Stands for the id itself, where a member's position could be.
pub const WHOLE: u32 = u32::MAX;

#[derive(Default)]
pub struct Module<'a> {
    /// Types, constants and global variables. The operands start with the result type, if there is one.
    definitions: FxHashMap<u32, (Op, &'a [u32])>,
    names: FxHashMap<(u32, u32), &'a [u32]>,
    decorations: FxHashMap<(u32, u32, u32), &'a [u32]>,
    /// Global variables and specialisation constants, in order.
    pub globals: Vec<u32>,
    pub entry_points: Vec<&'a [u32]>,
    pub modes: Vec<&'a [u32]>,
}

/// The string at the start of some operands, and the operands after it.
pub fn split_text(words: &[u32]) -> (String, &[u32]) {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    (String::from_utf8_lossy(&bytes).into_owned(), words.get(bytes.len() / 4 + 1..).unwrap_or_default())
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Option<Module<'a>> {
        let (mut module, mut rest) = (Module::default(), words.get(HEADER_WORDS..)?);
        while let Some(&first) = rest.first() {
            let instruction;
            (instruction, rest) = rest.split_at_checked(first as usize >> 16)?;
            let operands = instruction.get(1..)?;
            match Op::from_u32(first & 0xffff) {
                Some(Op::Function) => break,
                Some(op) => module.add(op, operands),
                None => {}
            }
        }
        Some(module)
    }

    fn add(&mut self, op: Op, operands: &'a [u32]) {
        match (op, operands) {
            (Op::EntryPoint, _) => self.entry_points.push(operands),
            (Op::ExecutionMode | Op::ExecutionModeId, _) => self.modes.push(operands),
            (Op::Name, &[id, ref text @ ..]) => _ = self.names.insert((id, WHOLE), text),
            (Op::MemberName, &[id, member, ref text @ ..]) => _ = self.names.insert((id, member), text),
            (Op::Decorate | Op::DecorateId, &[id, decoration, ref rest @ ..]) => {
                self.decorations.insert((id, WHOLE, decoration), rest);
            }
            (Op::MemberDecorate, &[id, member, decoration, ref rest @ ..]) => {
                self.decorations.insert((id, member, decoration), rest);
            }
            (Op::Variable | Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, &[_, id, ..]) => {
                self.globals.push(id);
                self.definitions.insert(id, (op, operands));
            }
            (Op::Constant, &[_, id, ..]) => _ = self.definitions.insert(id, (op, operands)),
            (_, &[id, ref rest @ ..]) if op.is_type() && op != Op::TypeForwardPointer => {
                self.definitions.insert(id, (op, rest));
            }
            _ => {}
        }
    }

    pub fn definition(&self, id: u32) -> Option<(Op, &'a [u32])> {
        self.definitions.get(&id).copied()
    }

    /// Empty if it has none.
    pub fn name(&self, id: u32, member: u32) -> String {
        self.names.get(&(id, member)).map(|words| split_text(words).0).unwrap_or_default()
    }

    pub fn has(&self, id: u32, member: u32, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(id, member, decoration as u32))
    }

    pub fn number(&self, id: u32, member: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, member, decoration as u32))?.first().copied()
    }

    /// The low word of a constant, or of a specialisation constant's default.
    pub fn constant(&self, id: u32) -> Option<u32> {
        match self.definition(id)? {
            (Op::Constant | Op::SpecConstant, &[_, _, word, ..]) => Some(word),
            _ => None,
        }
    }
}
