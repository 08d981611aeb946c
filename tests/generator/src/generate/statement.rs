//! Statements and functions.

use super::*;

impl Generator {
    fn block(&mut self, context: Context) -> Vec<Statement> {
        let outer = self.visible.len();
        let context = Context { depth: context.depth + 1, ..context };
        let mut block: Vec<Statement> =
            (0..self.random.usize(..4).min(self.budget)).map(|_| self.statement(context)).collect();
        block.extend(match (self.random.usize(..8), context.result) {
            (0 | 1, _) if context.can_break => Some(bare(Head::Break)),
            (2, _) if context.can_continue => Some(bare(Head::Continue)),
            (3, Some(ty)) => self.value(ty).map(|value| simple(Head::Return, value)),
            _ => None,
        });
        self.visible.truncate(outer);
        block
    }

    pub(super) fn statement(&mut self, context: Context) -> Statement {
        self.budget = self.budget.saturating_sub(1);
        let choice = match self.style {
            Style::Jumps if context.depth < 6 && self.random.one_in(3) => self.random.usize(10..16),
            _ => self.random.usize(..if context.depth < 4 { 16 } else { 10 }),
        };
        let statement = match choice {
            0..4 => self.assignment(),
            4 => self.compound(),
            5 | 6 => self.call(),
            7 => {
                let ty = self.numeric();
                Some(simple(Head::Observe, self.operand(ty, 2)))
            }
            8 if self.style != Style::Aggregates => Some(simple(Head::Observe, self.operand(Numeric::BOOL, 2))),
            8 | 9 => None,
            10..13 => {
                let (head, condition) =
                    (Head::If(self.random.pick(&["", "", "[branch] ", "[flatten] "])), self.condition());
                let blocks =
                    vec![self.block(context), if self.random.bool() { self.block(context) } else { Vec::new() }];
                Some(Statement { head, expressions: vec![condition], blocks })
            }
            13 | 14 => Some(self.repeat(context)),
            _ => Some(self.switch(context)),
        };
        statement.unwrap_or_else(|| {
            let ty = self.any_type();
            match self.random.one_in(8) {
                true => bare(Head::DeclareStatic(self.variable(ty, Storage::Static(Home::Function)))),
                false => self.declare(ty),
            }
        })
    }

    pub(super) fn declare(&mut self, ty: Type) -> Statement {
        let value = self.expression(&ty, if self.style == Style::Jumps { 1 } else { 3 });
        simple(Head::Declare(self.variable(ty, Storage::Local)), value)
    }

    /// Among jumps, most are tests of the thread's number, which no compiler can decide.
    fn condition(&mut self) -> Expression {
        if self.style != Style::Jumps || self.random.one_in(3) {
            return self.operand(Numeric::BOOL, 2);
        }
        let [shift, is_even, either] = ["A >> B", "(A & 1) == 0", self.random.pick(&["A && B", "A || B"])]
            .map(|text| Kind::Apply(self.operation(|operation| operation.text == text).expect("it is in the table")));
        let bits = node(Numeric::UINT, Kind::Constant(vec![self.random.u32(1..).into()]), Vec::new());
        let test = node(Numeric::BOOL, is_even, vec![node(Numeric::UINT, shift, vec![bits, self.whole(0)])]);
        if self.random.one_in(3) { node(Numeric::BOOL, either, vec![test, self.condition()]) } else { test }
    }

    fn assignment(&mut self) -> Option<Statement> {
        let most_leaves = self.random.pick(&[1, 3, 4, 12, usize::MAX]);
        let is_small = |ty: &Type| {
            if let Type::Numeric(numeric) = ty {
                numeric.count() <= most_leaves
            } else {
                matches!(ty, Type::Enum(_)) || most_leaves == usize::MAX
            }
        };
        let (place, ty) = self.find(true, 2, &is_small)?;
        Some(simple(Head::Assign(place), self.value(&ty)?))
    }

    fn compound(&mut self) -> Option<Statement> {
        let is_integer =
            |ty: &Type| matches!(ty, Type::Numeric(Numeric { scalar: Scalar::Signed(_) | Scalar::Unsigned(_), .. }));
        let (place, ty) = self.find(true, 2, &is_integer)?;
        let value = self.value(&ty)?;
        let operation =
            self.operation(|operation| operation.assignment.is_some() && operation.takes(value.numeric().scalar))?;
        Some(simple(Head::Compound(place, operation), value))
    }

    /// An output may alias an input or a global, but not another output, because they are copied back in no set order.
    fn call(&mut self) -> Option<Statement> {
        let function = self.random.choice(0..self.program.functions.len())?;
        let (mut expressions, mut outputs) = (Vec::new(), Vec::new());
        for (parameter, passing) in self.program.functions[function].parameters.clone() {
            let ty = self.program.variables[parameter].ty.clone();
            let argument = match passing {
                Passing::In => self.value(&ty)?,
                _ => (0..4).find_map(|_| self.load(&ty, true, 1).filter(|it| self.may_be_output(it, parameter)))?,
            };
            if let (Kind::Load(place), Passing::Out | Passing::InOut) = (&argument.kind, passing) {
                (!outputs.contains(&place.variable)).then(|| outputs.push(place.variable))?;
            }
            expressions.push(argument);
        }
        let result = self.variable(self.program.functions[function].result.clone(), Storage::Local);
        Some(Statement { head: Head::Call { result, function }, expressions, blocks: Vec::new() })
    }

    /// Leaves out what may be copied or not, as the compiler likes: a part of a vector or matrix in shared memory, and
    /// an object that its method could reach in another way.
    fn may_be_output(&self, argument: &Expression, parameter: usize) -> bool {
        let Kind::Load(place) = &argument.kind else { return false };
        let Variable { storage, ty, .. } = &self.program.variables[place.variable];
        let (mut ty, mut role, mut is_component) = (ty.clone(), None, false);
        for step in &place.steps {
            is_component |= matches!(ty, Type::Numeric(_));
            role = self.program.member(&ty, step).map(|member| member.role);
            ty = self.program.after_step(&ty, step);
        }
        match role {
            Some(Role::BitField(_)) => false,
            _ if self.program.variables[parameter].storage == Storage::Object => *storage == Storage::Local,
            _ if storage.is_shared() || *storage == Storage::Parameter => !is_component && role != Some(Role::Base),
            _ => true,
        }
    }

    fn repeat(&mut self, context: Context) -> Statement {
        let expressions: Vec<Expression> =
            self.random.bool().then(|| self.operand(Numeric::UINT, 1)).into_iter().collect();
        use LoopForm::*;
        let form = self.random.pick(&[For, For, For, While, DoWhile, Endless, Either]);
        let hint = match self.random.usize(..6) {
            0 | 1 if expressions.is_empty() && form != Either => LoopHint::Unroll,
            // Only a condition that short-circuits escapes the bound.
            2 if !expressions.is_empty() && (form != Either || self.program.version.has_templates()) => {
                LoopHint::UnrollAtMost(self.random.usize(1..4))
            }
            3 | 4 => LoopHint::Loop,
            _ => LoopHint::None,
        };
        let counter = self.variable(Type::Numeric(Numeric::UINT), Storage::Counter);
        let body = self.block(Context { can_break: true, can_continue: true, ..context });
        self.visible.pop();
        Statement {
            head: Head::Loop { counter, count: self.random.usize(1..4), form, hint },
            expressions,
            blocks: vec![body],
        }
    }

    fn switch(&mut self, context: Context) -> Statement {
        let (selector, count) = (self.operand(Numeric::UINT, 1), self.random.usize(1..5));
        let labels: Vec<Option<i128>> =
            self.random.distinct(6, count).into_iter().map(|label| (label < 5).then_some(label as i128)).collect();
        let blocks = labels.iter().map(|_| self.block(Context { can_break: true, ..context })).collect();
        Statement { head: Head::Switch(labels), expressions: vec![selector], blocks }
    }

    pub(super) fn wave(&mut self) -> Option<Statement> {
        let is_words = |ty: &Type| matches!(ty, Type::Numeric(Numeric { scalar: Scalar::Unsigned(32), rows: 0, .. }));
        let (place, ty) = self.find(true, 1, &is_words)?;
        use WaveOperation::*;
        let head = Head::Wave(place, self.random.pick(&[Sum, Max, Xor, PrefixSum, First]));
        Some(Statement {
            head,
            expressions: vec![self.operand(Numeric::BOOL, 2), self.value(&ty)?],
            blocks: Vec::new(),
        })
    }

    /// Its parameters have the types of things that its callers can see.
    pub(super) fn function(&mut self) -> Function {
        let outer = self.visible.len();
        let (mut parameters, mut body) = (Vec::new(), Vec::new());
        let owner = self.random.usize(..self.program.structs.len());
        let is_method = self.program.structs[owner].form == StructForm::Plain && self.random.one_in(3);
        if is_method {
            parameters.push((self.variable(Type::Struct(owner), Storage::Object), Passing::InOut));
        }
        // A method's prototype is in its struct, ahead of any later one.
        let is_declared = |ty: &Type| !is_method || !matches!(*ty.innermost(), Type::Struct(id) if id > owner);
        for _ in 0..self.random.usize(..4) {
            let whole = self.random.bool();
            let found = self.find(true, 0, &|ty| whole || matches!(ty, Type::Numeric(_)));
            let ty = found.map(|(_, ty)| ty).filter(|ty| is_declared(ty)).unwrap_or(Type::UINT);
            let first = self.value(&ty).filter(|_| self.random.one_in(4));
            let variable = self.variable(ty, Storage::Parameter);
            parameters.push((
                variable,
                if first.is_some() { Passing::Out } else { self.random.pick(&[Passing::In, Passing::InOut]) },
            ));
            body.extend(first.map(|value| simple(Head::Assign(Place { variable, steps: Vec::new() }), value)));
        }
        let (wanted, prologue) = (self.plain_type(), body.len());
        let last =
            self.value(&wanted).filter(|_| is_declared(&wanted)).unwrap_or_else(|| self.operand(Numeric::UINT, 2));
        let result = last.ty.clone();
        self.budget = 8;
        while self.budget > 0 {
            body.push(self.statement(Context { result: Some(&result), ..Context::default() }));
        }
        self.visible.truncate(outer);
        use FunctionForm::*;
        let forms = [Plain, InNamespace, Overloaded, StaticMethod, Template, Specialization];
        let form = self.random.pick(&forms[..if self.program.version.has_templates() { 6 } else { 4 }]);
        Function { form: if is_method { Method(owner) } else { form }, parameters, result, prologue, body, last }
    }
}
