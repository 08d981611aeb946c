//! Finds the entries of the descriptor heap that must be `globallycoherent` or `reordercoherent`.
//!
//! An entry has no declaration to say so. It is coherent if it can reach a variable, a field or a result that is
//! declared so, on any path: a handle that is coherent without need is only slower.

use hlslc_interface::Coherence;
use hlslc_sema::tree::{
    Block, ExpressionId, ExpressionKind, FunctionId, GlobalId, Intrinsic, LocalId, Passing, StatementKind, StructId,
    Type, TypeId,
};
use rustc_hash::FxHashMap;

use crate::lowerer::Lowerer;

/// Where a resource, or an array of them, may be kept or come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Local(LocalId),
    Global(GlobalId),
    /// The field in every value of the struct.
    Field(StructId, usize),
    Result(FunctionId),
    HeapEntry(ExpressionId),
}

struct Flow<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    /// What each holder may be given.
    sources: FxHashMap<Holder, Vec<Holder>>,
}

impl Lowerer<'_> {
    pub fn coherence_of_heap_entry(&mut self, entry: ExpressionId) -> Coherence {
        if self.coherent_heap_entries.is_none() {
            self.coherent_heap_entries = Some(Flow { lowerer: self, sources: FxHashMap::default() }.coherent_entries());
        }
        self.coherent_heap_entries.as_ref().and_then(|entries| entries.get(&entry).copied()).unwrap_or_default()
    }
}

impl Flow<'_, '_> {
    fn coherent_entries(mut self) -> FxHashMap<ExpressionId, Coherence> {
        let declared = [Coherence::Global, Coherence::Reorder].map(|coherence| (coherence, self.declared(coherence)));
        if declared.iter().any(|(_, holders)| !holders.is_empty()) {
            self.trace_program();
        }
        let mut entries = FxHashMap::default();
        for (coherence, mut work) in declared {
            while let Some(holder) = work.pop() {
                match holder {
                    Holder::HeapEntry(entry) => _ = entries.entry(entry).or_insert(coherence),
                    _ => work.extend(self.sources.remove(&holder).unwrap_or_default()),
                }
            }
        }
        entries
    }

    fn declared(&self, coherence: Coherence) -> Vec<Holder> {
        let program = self.lowerer.program;
        let locals = (0..).zip(&program.locals).filter(|(_, local)| local.coherence == coherence);
        let globals = (0..)
            .zip(&program.globals)
            .filter(|(_, global)| global.binding.as_ref().is_some_and(|binding| binding.coherence == coherence));
        let functions = (0..).zip(&program.functions).filter(|(_, function)| function.result_coherence == coherence);
        let mut holders: Vec<Holder> = locals.map(|(id, _)| Holder::Local(LocalId(id))).collect();
        holders.extend(globals.map(|(id, _)| Holder::Global(GlobalId(id))));
        holders.extend(functions.map(|(id, _)| Holder::Result(FunctionId(id))));
        for (id, definition) in (0..).zip(&program.structs) {
            let fields = definition.fields.iter().enumerate().filter(|(_, field)| field.coherence == coherence);
            holders.extend(fields.map(|(index, _)| Holder::Field(StructId(id), index)));
        }
        holders
    }

    fn trace_program(&mut self) {
        let program = self.lowerer.program;
        for (id, global) in (0..).zip(&program.globals) {
            global.initializer.into_iter().for_each(|value| self.give(Holder::Global(GlobalId(id)), value));
        }
        for (id, function) in (0..).zip(&program.functions) {
            function.body.into_iter().for_each(|body| self.trace_block(body, FunctionId(id)));
        }
        for expression in &program.expressions {
            match expression.kind {
                ExpressionKind::Assign(target, value) => {
                    self.holders(target).into_iter().for_each(|holder| self.give(holder, value))
                }
                ExpressionKind::Call(function, arguments) => {
                    for (argument, parameter) in program[arguments].iter().zip(&program[function].parameters) {
                        let parameter = Holder::Local(parameter.local);
                        self.give(parameter, argument.value);
                        if argument.passing != Passing::In {
                            for holder in self.holders(argument.value) {
                                self.sources.entry(holder).or_default().push(parameter);
                            }
                        }
                    }
                }
                ExpressionKind::Construct(operands) if self.lowerer.holds_resource(expression.ty) => {
                    let mut position = 0u64;
                    for &operand in &program[operands] {
                        self.field_at(expression.ty, position).into_iter().for_each(|field| self.give(field, operand));
                        position = position.saturating_add(self.lowerer.leaf_count(program[operand].ty));
                    }
                }
                _ => {}
            }
        }
    }

    fn trace_block(&mut self, block: Block, function: FunctionId) {
        let program = self.lowerer.program;
        for statement in &program[block] {
            match statement.kind {
                StatementKind::Declare(local, Some(value)) => self.give(Holder::Local(local), value),
                StatementKind::Return(Some(value)) => self.give(Holder::Result(function), value),
                StatementKind::If { then, otherwise, .. } => {
                    [then, otherwise].into_iter().for_each(|side| self.trace_block(side, function))
                }
                StatementKind::Loop { body, .. } => self.trace_block(body, function),
                StatementKind::Switch { cases, .. } => {
                    program[cases].iter().for_each(|case| self.trace_block(case.body, function))
                }
                _ => {}
            }
        }
    }

    fn give(&mut self, holder: Holder, value: ExpressionId) {
        let sources = self.holders(value);
        if !sources.is_empty() {
            self.sources.entry(holder).or_default().extend(sources);
        }
    }

    /// What an expression may stand for. Nothing, unless it is a resource or an array of them.
    fn holders(&self, id: ExpressionId) -> Vec<Holder> {
        let program = self.lowerer.program;
        if !matches!(program[self.lowerer.innermost(program[id].ty)], Type::Resource { .. }) {
            return Vec::new();
        }
        let all = |ids: &[ExpressionId]| ids.iter().flat_map(|&id| self.holders(id)).collect();
        match program[id].kind {
            ExpressionKind::Heap { .. } => vec![Holder::HeapEntry(id)],
            ExpressionKind::Local(local) => vec![Holder::Local(local)],
            ExpressionKind::Global(global) => vec![Holder::Global(global)],
            ExpressionKind::Call(function, _) => vec![Holder::Result(function)],
            ExpressionKind::Field(whole, index) => match program[program[whole].ty] {
                Type::Struct(owner) => vec![Holder::Field(owner, index as usize)],
                _ => Vec::new(),
            },
            ExpressionKind::Index(value, _)
            | ExpressionKind::Assign(value, _)
            | ExpressionKind::Comma(_, value)
            | ExpressionKind::Cast(_, value) => self.holders(value),
            ExpressionKind::Conditional(_, a, b) => all(&[a, b]),
            ExpressionKind::Intrinsic(Intrinsic::Select, arguments) => {
                program[arguments].iter().flat_map(|argument| self.holders(argument.value)).collect()
            }
            ExpressionKind::Construct(operands) => all(&program[operands]),
            _ => Vec::new(),
        }
    }

    /// The innermost field that holds a type's leaf.
    fn field_at(&self, ty: TypeId, position: u64) -> Option<Holder> {
        let element = self.lowerer.innermost(ty);
        let Type::Struct(owner) = self.lowerer.program[element] else { return None };
        let position = position.checked_rem(self.lowerer.leaf_count(element))?;
        let (index, rest) = self.lowerer.field_of_leaf(element, position)?;
        self.field_at(self.lowerer.fields(element)[index].ty, rest).or(Some(Holder::Field(owner, index)))
    }
}
