//! What a debugger is told of variables and of the ends of bodies.

use hlslc_ir::{Fact, Holding, Linkage, Op, Record, SourceGlobal, SourceVariable, Space, Subject, Type, Value};
use hlslc_sema::tree::{self, Block, ExpressionKind, LocalId, Storage};
use hlslc_source::Span;

use crate::lowerer::Lowerer;
use crate::options::DebugVariables;
use crate::place::Place;
use crate::uniforms::Home;

impl Lowerer<'_> {
    /// Tells a debugger where a local or a parameter is.
    pub fn describe_variable(&mut self, id: LocalId, argument: Option<u32>) {
        match self.options.debug_variables {
            DebugVariables::None => {}
            DebugVariables::Instructions => self.declare_variable(id, argument),
            DebugVariables::Records => self.record_variable(id, argument),
        }
    }

    fn add_source_variable(&mut self, name: String, ty: Type, span: Span, argument: Option<u32>) -> u32 {
        self.module.source_variables.push(SourceVariable { name: name.into(), ty, span, argument });
        self.module.source_variables.len() as u32 - 1
    }

    /// The value of a local or the pointer to it, and the type of what it holds.
    fn whereabouts(&self, id: LocalId) -> Option<(Value, Type)> {
        let &(Place::Pointer(value) | Place::Value(value)) = self.body.locals.get(&id)? else { return None };
        let ty = self.ir.type_of(value);
        Some((value, self.ir.pool.types.as_pointer(ty).map_or(ty, |(_, pointee)| pointee)))
    }

    /// Only plain data is declared.
    fn declare_variable(&mut self, id: LocalId, argument: Option<u32>) {
        let local = &self.program[id];
        let is_object = |ty| {
            matches!(
                ty,
                tree::Type::Resource { .. }
                    | tree::Type::RayQuery(_)
                    | tree::Type::HitObject
                    | tree::Type::Node(..)
                    | tree::Type::Spirv(_)
            )
        };
        if let Some((value, ty)) = self.whereabouts(id).filter(|_| !self.holds(local.ty, is_object)) {
            let variable = self.add_source_variable(self.text(local.name).to_owned(), ty, local.span, argument);
            self.ir.function.push(Op::Declare(variable), Type::VOID, &[value], local.span, false);
        }
    }

    /// A variable whose parts are all over, as a geometry shader's inputs are, is recorded as not known.
    fn record_variable(&mut self, id: LocalId, argument: Option<u32>) {
        let local = &self.program[id];
        let (value, ty) = self.whereabouts(id).unwrap_or_else(|| (Value::NONE, self.ty(local.ty)));
        let variable = self.add_source_variable(self.text(local.name).to_owned(), ty, local.span, argument);
        let holding =
            Holding::whole(Subject::Variable(variable), self.scalar_counts.total(&self.ir.pool.types, ty), value);
        let is_pointer = matches!(self.body.locals.get(&id), Some(Place::Pointer(_)));
        self.ir.function.record(local.span, if is_pointer { Fact::Memory(holding) } else { Fact::Value(holding) });
    }

    /// Lowers the body of a branch, a loop or a function.
    pub fn recorded_block(&mut self, block: Block) {
        let owner = self.ir.span;
        self.block(block);
        if self.options.debug_variables == DebugVariables::Records {
            if let Some(last) = self.program[block].last().filter(|_| !self.region_is_ended()) {
                self.ir.function.record(last.span, Fact::EndOfBody);
            }
            self.ir.span = owner;
        }
    }

    /// Lists the scopes and the globals, once all code is lowered.
    pub fn finish_records(&mut self) {
        if self.options.debug_variables != DebugVariables::Records {
            return;
        }
        self.module.debug.scopes = self.program.scopes.clone();
        let globals = self.program.globals.iter().filter(|global| !matches!(global.storage, Storage::Buffer { .. }));
        let globals: Vec<_> = globals.map(|global| (global, self.ty(global.ty))).collect();
        // The optimiser orders operands by their numbers, so the pool must not keep constants that only a debugger needs.
        let pool = self.ir.pool.clone();
        for (global, ty) in globals {
            let is_static = matches!(global.storage, Storage::Static | Storage::StaticLocal { .. });
            let is_number = |&it: &tree::ExpressionId| matches!(self.program[it].kind, ExpressionKind::Constant(_));
            let initializer = global.initializer.filter(|_| is_static && global.is_const && ty.as_scalar().is_some());
            let constant =
                initializer.filter(is_number).map(|it| self.value(it)).and_then(|it| self.ir.pool.as_bits(it));
            let name = self.text(global.name).to_owned();
            self.module.debug.globals.push(SourceGlobal {
                name: name.into(),
                ty,
                span: global.span,
                is_static,
                constant,
            });
        }
        *self.ir.pool = pool;
        for index in 0..self.module.functions.len() {
            if self.module.functions[index].linkage == Linkage::Entry {
                self.record_statics(index);
            }
        }
    }

    /// An entry point's statics become its locals. PIX looks for them as parameters called `global.NAME`.
    fn record_statics(&mut self, function: usize) {
        let (mut records, span) = (Vec::new(), self.module.functions[function].span);
        for (index, global) in self.program.globals.iter().enumerate() {
            let Some(Home::Pointer(address)) = self.homes[index] else { continue };
            let (Space::Private, ty) = self.ir.pointer_type(address) else { continue };
            let name = format!("global.{}", self.text(global.name));
            let subject = Subject::Variable(self.add_source_variable(name, ty, global.span, Some(0)));
            let holding = Holding::whole(subject, self.scalar_counts.total(&self.ir.pool.types, ty), address);
            records.push(Record { before: Value::at(0), span, fact: Fact::Memory(holding) });
        }
        self.module.functions[function].records.list.splice(..0, records);
    }
}
