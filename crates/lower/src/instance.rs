//! Functions, lowered once for each way in which their arguments are passed.

use hlslc_interface::Stage;
use hlslc_ir::{Function, FunctionId, Linkage, Op, Space, Type, Value};
use hlslc_sema::tree::{self, Parameter, Passing, Usage};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::emit::Values;
use crate::lowerer::Lowerer;
use crate::place::Place;
use crate::scattered::NodeId;

/// How one argument reaches a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Route {
    Value,
    /// An array of resources, with the argument's type, whose length is not the parameter's.
    Array(Type),
    Pointer(Space),
    /// No IR parameter: the function uses these inputs or outputs directly.
    Node(NodeId),
}

impl Route {
    /// How a caller from outside the module would pass it.
    pub fn usual(parameter: &Parameter) -> Route {
        if parameter.passing == Passing::In { Route::Value } else { Route::Pointer(Space::Function) }
    }
}

pub type Routes = SmallVec<[Route; 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    function: tree::FunctionId,
    routes: Routes,
    /// Some intrinsics depend on their entry point, so entry points share only the functions that are not inlined.
    entry: Option<usize>,
}

#[derive(Default)]
pub struct Instances {
    known: FxHashMap<Instance, FunctionId>,
    /// A work list, because a chain of calls may be deeper than the stack.
    pending: Vec<(Instance, FunctionId)>,
}

impl Lowerer<'_> {
    /// The IR function to call. Its body may be yet to come.
    pub fn instance(&mut self, id: tree::FunctionId, routes: Routes) -> FunctionId {
        let source = &self.program[id];
        let is_usual = source.parameters.iter().map(Route::usual).eq(routes.iter().copied());
        let linkage = match source.body {
            None => Linkage::Import,
            Some(_) if is_usual && self.can_stay_a_call(source) => Linkage::NoInline,
            Some(_) => Linkage::Internal,
        };
        let instance = Instance { function: id, routes, entry: self.entry.filter(|_| linkage == Linkage::Internal) };
        if let Some(&known) = self.instances.known.get(&instance) {
            return known;
        }
        let name = self.text(source.name);
        if linkage == Linkage::Import && (self.options.profile.stage != Stage::Library || source.is_static || !is_usual)
        {
            self.error(format!("function '{name}' is used but never defined"));
        }
        let mut function = Function::new(name, source.span);
        (function.linkage, function.result) = (linkage, self.ty(source.result));
        if self.options.profile.stage == Stage::Library {
            let parameters = source.parameters.iter().map(|parameter| self.program[parameter.local].ty);
            function.matrices =
                [source.result].into_iter().chain(parameters).map(|ty| self.matrix_layout(ty)).collect();
        }
        if linkage != Linkage::Internal {
            function.mangled_name = self.mangled_name(id, name);
        }
        for (parameter, route) in source.parameters.iter().zip(&instance.routes) {
            let ty = self.ty(self.program[parameter.local].ty);
            match *route {
                Route::Value => function.parameters.push(ty),
                Route::Array(given) => function.parameters.push(given),
                Route::Pointer(space) => function.parameters.push(self.ir.pool.types.pointer(space, ty)),
                Route::Node(_) => {}
            }
        }
        let function = self.module.add_function(function);
        self.instances.known.insert(instance.clone(), function);
        self.instances.pending.push((instance, function));
        function
    }

    fn can_stay_a_call(&self, function: &tree::Function) -> bool {
        let is_object = |ty| {
            matches!(
                ty,
                tree::Type::Resource { .. } | tree::Type::RayQuery(_) | tree::Type::HitObject | tree::Type::Node(..)
            )
        };
        let mut types =
            function.parameters.iter().map(|parameter| self.program[parameter.local].ty).chain([function.result]);
        function.is_no_inline && !types.any(|ty| self.holds(ty, is_object))
    }

    /// Gives a body to every function that has been asked for.
    pub fn lower_pending(&mut self) {
        let outer = self.entry;
        while let Some((instance, id)) = self.instances.pending.pop() {
            self.entry = instance.entry;
            let empty = self.module.function(id).without_body();
            self.module.functions[id.index()] = self.build_function(empty, |this| this.function_body(&instance)).0;
        }
        self.entry = outer;
    }

    /// Starts the current function with a value for each parameter.
    pub fn parameters(&mut self) -> Values {
        let types = self.ir.function.parameters.clone();
        (0..).zip(types).map(|(index, ty)| self.ir.emit(Op::Parameter(index), ty, &[])).collect()
    }

    fn function_body(&mut self, instance: &Instance) {
        let source = &self.program[instance.function];
        let Some(body) = source.body else { return };
        if let Some(attributes) = &source.attributes {
            self.require(&attributes.spirv);
        }
        self.body.has_precise_result = source.is_precise;
        let mut values = self.parameters().into_iter();
        for (position, (parameter, route)) in (1..).zip(source.parameters.iter().zip(&instance.routes)) {
            let local = &self.program[parameter.local];
            let mut next = || values.next().unwrap_or(Value::NONE);
            let place = match *route {
                Route::Value if self.program[parameter.local].usage != Usage::Read => {
                    Place::Pointer(self.temporary(next()))
                }
                Route::Value | Route::Array(_) => Place::Value(next()),
                Route::Pointer(_) => Place::Pointer(next()),
                Route::Node(node) => self.node_place(node, local.ty),
            };
            self.body.locals.insert(parameter.local, place);
            self.describe_variable(parameter.local, Some(position));
        }
        self.recorded_block(body);
        if !self.region_is_ended() {
            let ty = self.ir.function.result;
            let result = (ty != Type::VOID).then(|| self.ir.pool.unset(ty));
            self.ir.emit_void(Op::Return, result.as_slice());
        }
    }

    /// Whether one lowered function calls another, directly or not.
    pub fn calls(&self, caller: tree::FunctionId, callee: tree::FunctionId) -> bool {
        let instances =
            |source| self.instances.known.iter().filter(move |(it, _)| it.function == source).map(|(_, &id)| id);
        let (mut work, mut is_reached): (Vec<FunctionId>, _) =
            (instances(caller).collect(), vec![false; self.module.functions.len()]);
        while let Some(id) = work.pop() {
            for inst in &self.module.function(id).insts {
                if let Op::Call(next) = inst.op
                    && !std::mem::replace(&mut is_reached[next.index()], true)
                {
                    work.push(next);
                }
            }
        }
        instances(callee).any(|id| is_reached[id.index()])
    }

    /// Reports a function that calls itself, directly or not.
    pub fn check_recursion(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Never,
            Open,
            Done,
        }
        let functions = &self.module.functions;
        let mut visits = vec![Visit::Never; functions.len()];
        let mut path = Vec::new();
        for root in 0..functions.len() {
            path.clear();
            path.push((root, functions[root].insts.iter()));
            while let Some((caller, rest)) = path.last_mut().filter(|(caller, _)| visits[*caller] != Visit::Done) {
                visits[*caller] = Visit::Open;
                let next = rest.find_map(|inst| match inst.op {
                    Op::Call(callee) if visits[callee.index()] != Visit::Done => Some((callee.index(), inst.span)),
                    _ => None,
                });
                match next {
                    Some((callee, call)) if visits[callee] == Visit::Open => {
                        let Function { name, span, .. } = &functions[callee];
                        let error = hlslc_source::Diagnostic::error(
                            *span,
                            format!("'{name}' calls itself, and HLSL has no recursion"),
                        );
                        return self.diagnostics.push(error.with_note(call, "the call is here"));
                    }
                    Some((callee, _)) => path.push((callee, functions[callee].insts.iter())),
                    None => {
                        visits[*caller] = Visit::Done;
                        path.pop();
                    }
                }
            }
        }
    }
}
