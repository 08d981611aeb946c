//! Debug information: sources and lines and, in `NonSemantic.Shader.DebugInfo.100`, functions and variables.

use hlslc_ir::{Frames, FunctionId, Op, Type, Value};
use hlslc_source::{SourceMap, Span};
use rustc_hash::FxHashMap;
use spirv::{Op as Code, SourceLanguage};

use super::Writer;
use super::binary::{Id, Section, Words, string};
use super::body::Body;
use crate::DebugInfo;

/// The instructions of the set that are written.
#[derive(Clone, Copy)]
pub enum Record {
    None = 0,
    CompilationUnit = 1,
    TypeBasic = 2,
    TypeArray = 5,
    TypeVector = 6,
    TypeFunction = 8,
    TypeComposite = 10,
    TypeMember = 11,
    Function = 20,
    Scope = 23,
    InlinedAt = 25,
    LocalVariable = 26,
    Value = 29,
    Expression = 31,
    Source = 35,
    FunctionDefinition = 101,
    SourceContinued = 102,
    Line = 103,
    EntryPoint = 107,
    TypeMatrix = 108,
}

pub const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
/// What fits in one instruction, with room for its other operands.
const LONGEST_TEXT: usize = 4 * 0xfff0;

/// A file's id, a line and a column.
type Position = (Id, u32, u32);

pub struct Debug<'a> {
    settings: &'a DebugInfo,
    map: &'a SourceMap,
    frames: &'a Frames,
    /// For each of the map's files: its `DebugSource` or, with lines alone, its name.
    files: Vec<Id>,
    /// The `OpSource`s, with lines alone.
    pub sources: Section,
    pub(super) unit: Id,
    functions: FxHashMap<FunctionId, Id>,
    /// For each frame, its function and, if it is inlined, where.
    scopes: Vec<Option<(Id, Option<Id>)>>,
    pub(super) types: FxHashMap<Type, (Id, u32)>,
}

/// What the current block has been told.
#[derive(Default)]
pub struct Told {
    frame: Option<usize>,
    line: (Id, u32),
}

impl<'a> Debug<'a> {
    pub fn new(settings: &'a DebugInfo, map: &'a SourceMap, frames: &'a Frames) -> Debug<'a> {
        let (files, sources, functions, types) = Default::default();
        Debug {
            settings,
            map,
            frames,
            files,
            sources,
            unit: 0,
            functions,
            scopes: vec![None; frames.list.len()],
            types,
        }
    }
}

fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = (1..=text.len().min(LONGEST_TEXT)).rfind(|&end| text.is_char_boundary(end))?;
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece)
    })
}

impl<'a> Writer<'a> {
    pub(super) fn record(&mut self, record: Record, operands: &[u32]) -> Id {
        let (void, operands) = self.record_words(record, operands);
        self.binary.declare_constant(Code::ExtInst, void, &operands)
    }

    fn record_words(&mut self, record: Record, operands: &[u32]) -> (Id, Words) {
        let set = self.instruction_set("NonSemantic.Shader.DebugInfo.100");
        (self.type_id(Type::VOID), [set, record as u32].into_iter().chain(operands.iter().copied()).collect())
    }

    /// A record that is not shared with others like it.
    fn distinct_record(&mut self, record: Record, operands: &[u32]) -> Id {
        let ((void, operands), id) = (self.record_words(record, operands), self.binary.new_id());
        self.binary.declarations.push(Code::ExtInst, &[void, id], &operands);
        id
    }

    pub(super) fn write_sources(&mut self, model: u32, debug: &mut Debug) {
        let mut by_name = FxHashMap::default();
        for (name, text) in debug.map.files() {
            // The macros of the command line are a file that nobody can open.
            let id = by_name
                .entry(name)
                .or_insert_with(|| if name.starts_with('<') { 0 } else { self.write_source(name, text, model, debug) });
            debug.files.push(*id);
        }
        if debug.settings.has_variables {
            const DWARF_VERSION: u32 = 4;
            let [version, dwarf, language] = [1, DWARF_VERSION, SourceLanguage::HLSL as u32].map(|word| self.u32(word));
            debug.unit = self.record(Record::CompilationUnit, &[version, dwarf, debug.main_file(), language]);
        }
    }

    fn write_source(&mut self, name: &str, text: &str, model: u32, debug: &mut Debug) -> Id {
        let (name, text) = (self.binary.text(name), text.replace('\0', " "));
        let mut pieces = pieces(if debug.settings.has_source { &text } else { "" });
        if !debug.settings.has_variables {
            let first = pieces.next().map(string).unwrap_or_default();
            debug.sources.push(Code::Source, &[SourceLanguage::HLSL as u32, model, name], &first);
            pieces.for_each(|piece| debug.sources.push(Code::SourceContinued, &string(piece), &[]));
            return name;
        }
        let operands: Words = [name].into_iter().chain(pieces.next().map(|piece| self.binary.text(piece))).collect();
        let source = self.distinct_record(Record::Source, &operands);
        for piece in pieces {
            let piece = self.binary.text(piece);
            self.distinct_record(Record::SourceContinued, &[piece]);
        }
        source
    }

    /// The source, line and column operands of a declaration.
    pub(super) fn place(&mut self, span: Span, debug: &Debug) -> [Id; 3] {
        let (file, line, column) = debug.position(span).unwrap_or((debug.main_file(), 0, 0));
        [file, self.u32(line), self.u32(column)]
    }

    fn debug_function(&mut self, id: FunctionId, debug: &mut Debug) -> Id {
        if let Some(&known) = debug.functions.get(&id) {
            return known;
        }
        let (function, flags) = (self.module.function(id), self.u32(IS_PUBLIC));
        let types = [&function.result].into_iter().chain(&function.parameters);
        let signature: Words = [flags].into_iter().chain(types.map(|&ty| self.debug_type(ty, debug).0)).collect();
        let ty = self.record(Record::TypeFunction, &signature);
        let entry = self.module.entry_points.iter().find(|entry| entry.function == id);
        let name = self.binary.text(entry.map_or(&function.name, |entry| &entry.name));
        let [file, line, column] = self.place(function.span, debug);
        let record =
            self.distinct_record(Record::Function, &[name, ty, file, line, column, debug.unit, name, flags, line]);
        if entry.is_some() {
            let compiler = self.binary.text(concat!("hlslc ", env!("CARGO_PKG_VERSION")));
            let flags = self.binary.text(pieces(&debug.settings.flags).next().unwrap_or(""));
            self.record(Record::EntryPoint, &[record, debug.unit, compiler, flags]);
        }
        debug.functions.insert(id, record);
        record
    }

    fn scope(&mut self, frame: usize, debug: &mut Debug) -> (Id, Option<Id>) {
        let callers = std::iter::successors(Some(frame), |&frame| debug.frames.list[frame].call.map(|call| call.0));
        let undeclared: Vec<_> = callers.take_while(|&frame| debug.scopes[frame].is_none()).collect();
        for &index in undeclared.iter().rev() {
            let frame = debug.frames.list[index];
            let inlined_at = frame.call.and_then(|(caller, span)| {
                let (scope, outer) = debug.scopes[caller]?;
                let operands: Words = [self.place(span, debug)[1], scope].into_iter().chain(outer).collect();
                Some(self.distinct_record(Record::InlinedAt, &operands))
            });
            debug.scopes[index] = Some((self.debug_function(frame.function, debug), inlined_at));
        }
        debug.scopes[frame].unwrap_or_default()
    }
}

impl Debug<'_> {
    fn main_file(&self) -> Id {
        self.files.iter().copied().find(|&file| file != 0).unwrap_or(0)
    }

    fn position(&self, span: Span) -> Option<Position> {
        let (file, line, column) = self.map.position(self.frames.source_span(span))?;
        (self.files[file] != 0).then(|| (self.files[file], line, column))
    }
}

impl Body<'_, '_> {
    fn with_debug(&mut self, work: impl FnOnce(&mut Self, &mut Debug)) {
        if let Some(mut debug) = self.out.debug.take() {
            work(self, &mut debug);
            self.out.debug = Some(debug);
        }
    }

    fn emit_record(&mut self, record: Record, operands: &[u32]) {
        let (void, operands) = self.out.record_words(record, operands);
        self.emit_typed(Code::ExtInst, void, &operands);
    }

    pub(super) fn describe_function(&mut self, id: FunctionId) {
        self.with_debug(|this, debug| {
            if debug.settings.has_variables {
                let operands = [this.out.debug_function(id, debug), this.out.function_id(id)];
                this.emit_record(Record::Scope, &operands[..1]);
                this.emit_record(Record::FunctionDefinition, &operands);
            }
        });
    }

    /// Says which call and which line the next code belongs to.
    pub(super) fn locate(&mut self, op: Op, span: Span) {
        let has_no_code = matches!(
            op,
            Op::Block | Op::Else | Op::Case { .. } | Op::End | Op::Phi | Op::Variable | Op::Access | Op::Contents
        );
        if has_no_code || self.block == 0 {
            return;
        }
        self.with_debug(|this, debug| {
            let frame = debug.frames.frame_of(span).filter(|_| debug.settings.has_variables);
            if let Some(frame) = frame.filter(|&frame| this.told.frame != Some(frame)) {
                let (function, inlined_at) = this.out.scope(frame, debug);
                this.emit_record(Record::Scope, &[function].into_iter().chain(inlined_at).collect::<Words>());
                this.told.frame = Some(frame);
            }
            let Some((file, line, column)) = debug.position(span) else { return };
            if std::mem::replace(&mut this.told.line, (file, line)) == (file, line) {
                return;
            }
            if debug.settings.has_variables {
                let [line, column] = [line, column].map(|number| this.out.u32(number));
                this.emit_record(Record::Line, &[file, line, line, column, column]);
            } else {
                this.emit_void(Code::Line, &[file, line, column]);
            }
        });
    }

    pub(super) fn describe_value(&mut self, variable: u32, args: &[Value]) -> Id {
        self.with_debug(|this, debug| {
            let Some(frame) = this.told.frame else { return };
            let declared = &this.out.module.source_variables[variable as usize];
            let (name, ty) = (this.out.binary.text(&declared.name), this.out.debug_type(declared.ty, debug).0);
            let ([file, line, column], parent) = (this.out.place(declared.span, debug), this.out.scope(frame, debug).0);
            let mut operands = Words::from_slice(&[name, ty, file, line, column, parent, this.out.u32(IS_LOCAL)]);
            operands.extend(declared.argument.map(|position| this.out.u32(position)));
            let local = this.out.record(Record::LocalVariable, &operands);
            let mut operands =
                Words::from_slice(&[local, this.described_id(args[0]), this.out.record(Record::Expression, &[])]);
            operands.extend(args[1..].iter().map(|&index| this.out.u32(this.pool.as_bits(index).unwrap_or(0) as u32)));
            this.emit_record(Record::Value, &operands);
        });
        0
    }

    /// A constant that only a debugger sees must not bring in a type that needs a device feature.
    fn described_id(&mut self, value: Value) -> Id {
        use hlslc_ir::TypeKind::{BufferPointer, Scalar};
        let needs_feature =
            |kind| matches!(kind, BufferPointer(_)) || matches!(kind, Scalar(scalar) if scalar.bytes() != 4);
        let ty = self.type_of(value);
        if value.is_constant()
            && self.out.logical_types[ty.index()] == 0
            && self.pool.types.contains(ty, &needs_feature)
        {
            let word = self.out.type_id(Type::U32);
            return self.out.binary.declare_constant(Code::Undef, word, &[]);
        }
        self.id(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_split_between_characters() {
        let text = format!("a{}", "\u{e9}".repeat(LONGEST_TEXT));
        assert_eq!(pieces(&text).map(str::len).collect::<Vec<_>>(), [LONGEST_TEXT - 1, LONGEST_TEXT, 2]);
    }
}
