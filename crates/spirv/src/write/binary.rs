//! Words, ids and the sections of a module.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Decoration, Op as Code};

/// How many an instruction with a type and a result can have.
pub const MOST_OPERANDS: u32 = 0xffff - 3;

/// Zero stands for none.
pub type Id = u32;
pub type Words = SmallVec<[u32; 8]>;

#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// An instruction had more words than its header can count.
    pub overflowed: bool,
}

impl Section {
    /// The operands are `head` and then `tail`.
    #[inline]
    pub fn push_raw(&mut self, opcode: u32, head: &[u32], tail: &[u32]) {
        let length = 1 + head.len() + tail.len();
        self.overflowed |= length > 0xffff;
        self.words.push((length as u32) << 16 | opcode);
        self.words.extend_from_slice(head);
        self.words.extend_from_slice(tail);
    }

    #[inline]
    pub fn push(&mut self, code: Code, head: &[u32], tail: &[u32]) {
        self.push_raw(code as u32, head, tail);
    }

    pub fn append(&mut self, other: &Section) {
        self.words.extend_from_slice(&other.words);
        self.overflowed |= other.overflowed;
    }
}

/// Text as SPIR-V packs it, ending in a zero byte.
pub fn string(text: &str) -> Words {
    let mut words = Words::from_elem(0, text.len() / 4 + 1);
    for (at, byte) in text.bytes().enumerate() {
        words[at / 4] |= u32::from(byte) << (at % 4 * 8);
    }
    words
}

#[derive(Default)]
pub struct Binary {
    pub last_id: Id,
    pub imports: Section,
    pub entry_points: Section,
    pub modes: Section,
    pub strings: Section,
    pub names: Section,
    pub decorations: Section,
    /// Types and constants.
    pub declarations: Section,
    pub functions: Section,
    interned: FxHashMap<Words, Id>,
}

impl Binary {
    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    /// The id for `key`, and whether it is new, in which case the caller declares it.
    pub fn find(&mut self, key: Words) -> (Id, bool) {
        let id = *self.interned.entry(key).or_insert(self.last_id + 1);
        let is_new = id > self.last_id;
        self.last_id = self.last_id.max(id);
        (id, is_new)
    }

    /// A type, or with `ty` a constant, declared once.
    pub fn intern(&mut self, opcode: u32, ty: Option<Id>, operands: &[u32]) -> Id {
        let mut key = Words::from_slice(&[opcode, ty.unwrap_or(0)]);
        key.extend_from_slice(operands);
        let (id, is_new) = self.find(key);
        if is_new {
            self.declarations.push_raw(opcode, &[ty.unwrap_or(0), id][usize::from(ty.is_none())..], operands);
        }
        id
    }

    pub fn declare_type(&mut self, code: Code, operands: &[u32]) -> Id {
        self.intern(code as u32, None, operands)
    }

    pub fn declare_constant(&mut self, code: Code, ty: Id, operands: &[u32]) -> Id {
        self.intern(code as u32, Some(ty), operands)
    }

    /// An extended instruction set.
    pub fn import(&mut self, name: &str) -> Id {
        self.named_once(Code::ExtInstImport, name)
    }

    pub fn text(&mut self, text: &str) -> Id {
        self.named_once(Code::String, text)
    }

    fn named_once(&mut self, code: Code, text: &str) -> Id {
        let text = string(text);
        let (id, is_new) = self.find(std::iter::once(code as u32).chain(text.iter().copied()).collect());
        if is_new {
            let section = if code == Code::String { &mut self.strings } else { &mut self.imports };
            section.push(code, &[id], &text);
        }
        id
    }

    pub fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.names.push(Code::Name, &[id], &string(name));
        }
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.decorations.push(Code::Decorate, &[id, decoration as u32], operands);
    }

    /// For a decoration that several users of an id may each ask for.
    pub fn decorate_once(&mut self, id: Id, decoration: Decoration) {
        let key = Words::from_slice(&[Code::Decorate as u32, id, decoration as u32]);
        if self.interned.insert(key, 0).is_none() {
            self.decorate(id, decoration, &[]);
        }
    }

    pub fn decorate_member(&mut self, id: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.decorations.push(Code::MemberDecorate, &[id, member, decoration as u32], operands);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_padded_and_always_terminated() {
        assert_eq!(string("abc")[..], [0x0063_6261]);
        assert_eq!(string("main")[..], [0x6e69_616d, 0]);
    }

    #[test]
    fn a_type_is_declared_once() {
        let mut binary = Binary::default();
        let ids = [32, 16, 32].map(|width| binary.declare_type(Code::TypeFloat, &[width]));
        assert_eq!(ids, [1, 2, 1]);
        assert_eq!(binary.declarations.words, [3 << 16 | 22, 1, 32, 3 << 16 | 22, 2, 16]);
    }
}
