//! Reads the lines, scopes and variables of a debug module, as far as a debugger needs them to follow a program.

use super::function::{Operation, ParsedFunction};
use super::records::Record;
use super::{Item, Node, ParsedModule, ValueId};
use crate::codes::{block, instruction, metadata as code};
use crate::debug::{AUTOMATIC_TAG, BIT_PIECE};
use crate::{Intrinsic, Location, Metadata};

/// No real scope is deeper, and a damaged file may hold a cycle.
const DEEPEST_SCOPE: usize = 1 << 12;

/// A call of `llvm.dbg.value` or `llvm.dbg.declare`.
#[derive(Clone, Debug)]
pub struct Description<'a> {
    pub intrinsic: Intrinsic,
    pub value: ValueId,
    pub variable: Variable<'a>,
    /// The offset and the size, in bits, of the part that is meant. `None` is all of it.
    pub piece: Option<(u64, u64)>,
    /// From `dx.dbg.varlayout`, for an array whose elements are not next to each other in the variable: the first
    /// offset, and then a stride and a length for each dimension from the innermost.
    pub layout: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub line: u32,
    pub scope: Metadata,
    pub is_parameter: bool,
}

/// The location of each instruction of a body, in order.
pub(super) fn read_locations(records: &[Record]) -> Vec<Option<Location>> {
    let (mut locations, mut latest) = (Vec::new(), None);
    for record in records {
        match record.code {
            instruction::BLOCK_COUNT => continue,
            instruction::LOCATION => {
                let [line, column, scope, inlined_at] = [0, 1, 2, 3].map(|index| record.word(index).unwrap_or(0));
                latest = Some(Location { line, column, scope: Metadata(scope), inlined_at: Metadata(inlined_at) });
            }
            instruction::SAME_LOCATION => {}
            _ => {
                locations.push(None);
                continue;
            }
        }
        locations.last_mut().into_iter().for_each(|last| *last = latest);
    }
    locations
}

impl ParsedModule {
    fn item(&self, node: u64) -> Option<&Item> {
        self.items.get((node as usize).checked_sub(1)?)
    }

    fn debug_fields(&self, node: u64) -> Option<(u32, &[u64])> {
        if let Item::Debug { code, fields } = self.item(node)? { Some((*code, fields.get(1..)?)) } else { None }
    }

    fn debug_text(&self, node: u64) -> Option<&str> {
        if let Item::Text(text) = self.item(node)? { Some(text) } else { None }
    }

    /// A scope and those around it, as far as its function.
    pub fn scopes(&self, innermost: Metadata) -> impl Iterator<Item = Metadata> {
        let parent = |scope: &Metadata| match self.debug_fields(scope.0.into())? {
            (code::BLOCK | code::BLOCK_FILE, &[parent, ..]) => Some(Metadata(parent as u32)),
            _ => None,
        };
        std::iter::successors(Some(innermost), parent).take(DEEPEST_SCOPE)
    }

    /// The name of the function that a scope is in.
    pub fn function_name(&self, scope: Metadata) -> Option<&str> {
        let (code::FUNCTION, &[_, name, ..]) = self.debug_fields(self.scopes(scope).last()?.0.into())? else {
            return None;
        };
        self.debug_text(name)
    }

    /// The name of the file that a scope's lines are in.
    pub fn file_name(&self, scope: Metadata) -> Option<&str> {
        let ((code::BLOCK | code::BLOCK_FILE, &[_, file, ..]) | (code::FUNCTION, &[_, _, _, file, ..])) =
            self.debug_fields(scope.0.into())?
        else {
            return None;
        };
        let (code::FILE, &[name, ..]) = self.debug_fields(file)? else { return None };
        self.debug_text(name)
    }

    /// Where the function that holds a location was called, if it has been inlined.
    pub fn caller(&self, location: Location) -> Option<Location> {
        let (code::LOCATION, &[line, column, scope, outer]) = self.debug_fields(location.inlined_at.0.into())? else {
            return None;
        };
        let (scope, inlined_at) = (Metadata((scope as u32).checked_add(1)?), Metadata(outer as u32));
        Some(Location { line: line as u32, column: column as u32, scope, inlined_at })
    }

    fn variable(&self, node: u64) -> Option<Variable<'_>> {
        let (code::LOCAL, &[tag, scope, name, _, line, ..]) = self.debug_fields(node)? else { return None };
        let (name, scope) = (self.debug_text(name)?, Metadata(scope as u32));
        Some(Variable { name, line: line as u32, scope, is_parameter: tag != AUTOMATIC_TAG })
    }
}

impl<'a> ParsedFunction<'a> {
    /// The location of each instruction, in order.
    pub fn locations(&self) -> Vec<Option<Location>> {
        read_locations(&self.body.records)
    }

    /// What an instruction tells a debugger, if it is such a call.
    pub fn description(&self, instruction: usize) -> Option<Description<'a>> {
        let Operation::Call { callee, arguments, .. } = &self.instructions.get(instruction)?.operation else {
            return None;
        };
        let (module, &[described, .., variable, expression]) = (self.module, &arguments[..]) else { return None };
        let intrinsic =
            [Intrinsic::Declare, Intrinsic::Value].into_iter().find(|it| module.name(*callee) == Some(it.name()))?;
        // An argument numbers metadata from zero, and the function's own follows the module's.
        let value = match (described as usize).checked_sub(module.items.len()) {
            Some(own) => self.body.blocks.iter().find(|it| it.id == block::METADATA)?.records.get(own)?.get(1)?,
            None => {
                module.item(described + 1).and_then(|it| if let Item::Value(id) = it { Some(*id) } else { None })?
            }
        };
        let piece = match module.debug_fields(expression + 1)? {
            (code::EXPRESSION, &[BIT_PIECE, offset, size]) => Some((offset, size)),
            _ => None,
        };
        let mut attached = self.attachments.get(&instruction).into_iter().flat_map(|pairs| pairs.chunks_exact(2));
        let layout = attached.find(|pair| module.kinds.get(&pair[0]).is_some_and(|kind| kind == "dx.dbg.varlayout"));
        let layout = Node { module, item: layout.and_then(|pair| module.items.get(pair[1] as usize)) };
        let layout = layout.operands().map(Node::word).collect::<Option<_>>()?;
        Some(Description { intrinsic, value, variable: module.variable(variable + 1)?, piece, layout })
    }
}
