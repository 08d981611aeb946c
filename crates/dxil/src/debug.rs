//! Prepares a module's records for the debug module and, without optimisation, for stepping through it line by line.

use hlslc_ir::{Fact, Function, FunctionId, Linkage, Module, Op, Record, Subject, Type, Value};
use hlslc_source::{ScopeKind, ScopeTree, SourceMap, Span};
use rustc_hash::FxHashMap;

use crate::Options;

/// What the source says of the functions, which is gone once they are inlined.
pub struct Outline<'a> {
    pub map: &'a SourceMap,
    pub scopes: ScopeTree<'a>,
    pub functions: FxHashMap<FunctionId, FunctionOutline>,
}

pub struct FunctionOutline {
    pub result: Type,
    /// Its parameters and locals, as positions among the module's source variables.
    pub variables: Vec<u32>,
    /// Where it is left. That is where an entry point is said to write its outputs.
    pub end: Span,
}

pub fn prepare<'a>(module: &mut Module, options: &Options, map: &'a SourceMap) -> Outline<'a> {
    let scopes = ScopeTree::new(&module.debug.scopes, map);
    let mut outline = Outline { map, scopes, functions: FxHashMap::default() };
    let mut functions = Vec::new();
    for function in &mut module.functions {
        outline.find_closing_braces(function);
        functions.push(outline.of(function));
        // The code around an entry point's function has no lines of its own.
        if options.disable_optimizations && function.linkage != Linkage::Entry {
            outline.add_steps(function, &module.source_variables);
        } else {
            function.records.list.retain(|record| record.fact != Fact::Step);
        }
        function.records.list.retain(|record| record.fact.holding().is_none_or(|holding| holding.count > 0));
    }
    hlslc_opt::describe_calls(module);
    // An entry point's two functions have one frame. The user's was made later, and has the result and the end.
    for (function, mut own) in module.functions.iter().zip(functions) {
        let Some(frame) = function.insts.first().and_then(|inst| module.frames.frame_of(inst.span)) else { continue };
        let id = module.frames.list[frame].function;
        own.variables.extend(outline.functions.remove(&id).into_iter().flat_map(|wrapper| wrapper.variables));
        outline.functions.insert(id, own);
    }
    outline
}

impl Outline<'_> {
    fn of(&self, function: &Function) -> FunctionOutline {
        let subjects = function.records.list.iter().filter_map(|record| Some(record.fact.holding()?.subject));
        let variables = subjects.filter_map(|it| if let Subject::Variable(index) = it { Some(index) } else { None });
        let mut returns = function.insts.iter().filter(|inst| inst.op == Op::Return).map(|inst| inst.span);
        let end = match (returns.next(), returns.next()) {
            (Some(first), Some(_)) => self.closing_brace(first, None).unwrap_or(first),
            (only, _) => only.unwrap_or(function.span),
        };
        FunctionOutline { result: function.result, variables: variables.collect(), end }
    }

    /// The brace that closes the body which holds a statement: that of `owner`, or else of the function.
    fn closing_brace(&self, statement: Span, owner: Option<Span>) -> Option<Span> {
        let outside = owner.and_then(|owner| self.scopes.around(owner).next());
        let inside =
            self.scopes.around(statement).take_while(|&id| Some(id) != outside).map(|id| self.scopes.scope(id));
        inside.filter(|scope| scope.kind != ScopeKind::For).last().map(|scope| scope.end)
    }

    /// Turns the end of each body into a step to its closing brace, and puts the jump from there on that line.
    fn find_closing_braces(&self, function: &mut Function) {
        let (mut open, mut passed) = (Vec::new(), 0);
        for record in function.records.list.iter_mut().filter(|record| record.fact == Fact::EndOfBody) {
            for inst in &function.insts[std::mem::replace(&mut passed, record.before.index())..passed] {
                match inst.op {
                    Op::End => _ = open.pop(),
                    op => open.extend(op.opens_construct().then_some(inst.span)),
                }
            }
            record.span = self.closing_brace(record.span, open.last().copied()).unwrap_or(record.span);
            record.fact = Fact::Step;
            let next = function.insts.get_mut(passed).filter(|inst| inst.op.is_terminator());
            next.into_iter().for_each(|jump| jump.span = record.span);
        }
    }

    /// The file and the line, which are all that tells two steps apart.
    pub fn line(&self, span: Span) -> Option<(usize, u32)> {
        self.map.position(span).map(|(file, line, _)| (file, line))
    }

    /// Adds a step wherever the code comes to another line.
    fn add_steps(&self, function: &mut Function, variables: &[hlslc_ir::SourceVariable]) {
        let (mut records, mut line) = (Vec::new(), self.line(function.span));
        let mut step = |records: &mut Vec<Record>, before, span| {
            if self.line(span).is_some_and(|new| line.replace(new) != Some(new)) {
                records.push(Record { before, span, fact: Fact::Step });
            }
        };
        for value in function.values() {
            for &record in function.records.before(value) {
                let is_assignment =
                    |subject| matches!(subject, Subject::Variable(it) if variables[it as usize].argument.is_none());
                if record.fact == Fact::Step || matches!(record.fact, Fact::Value(it) if is_assignment(it.subject)) {
                    step(&mut records, value, record.span);
                }
                records.extend(record.fact.holding().map(|_| record));
            }
            if is_work(function, value) {
                step(&mut records, value, function.inst(value).span);
            }
        }
        function.records.list = records;
    }
}

/// Whether an instruction does something that the source asks for at its place.
fn is_work(function: &Function, value: Value) -> bool {
    match function.inst(value).op {
        Op::Parameter(_) | Op::Variable | Op::Block | Op::Loop(_) | Op::Phi | Op::Else | Op::Case { .. } | Op::End => {
            false
        }
        Op::Fallthrough | Op::Repeat | Op::Unreachable => false,
        Op::Exit => !matches!(function.inst(function.args(value)[0]).op, Op::If(_)),
        _ => true,
    }
}
