//! Makes a program from a seed.

use fastrand::Rng;

use crate::layout::Rules;
use crate::operations::{OPERATIONS, Operation};
use crate::tree::*;

struct Generator {
    random: Rng,
    program: Program,
    /// The few scalar types of this program, so that values of the same type often meet.
    scalars: Vec<Scalar>,
    visible: Vec<usize>,
    /// How many more statements the current function may have.
    budget: usize,
    style: Style,
    /// Small expressions made lately. Optimisers act on what they have seen before, so these are used again.
    recent: Vec<Expression>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Vectors, matrices, structs and arrays, much of them constant: for layouts, folding and copying.
    Aggregates,
    /// Scalars that only the run can know: for algebra, branches and what is known of memory.
    Scalars,
}

const RECENT_KEPT: usize = 24;
const LARGEST_REUSED: usize = 10;

/// Which jumps a statement may make.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    depth: usize,
    can_break: bool,
    can_continue: bool,
    result: Option<&'a Type>,
}

const EVERY_SCALAR: [Scalar; 10] = {
    use Scalar::*;
    [
        Bool,
        Signed(16),
        Unsigned(16),
        Signed(32),
        Unsigned(32),
        Signed(64),
        Unsigned(64),
        Float(16),
        Float(32),
        Float(64),
    ]
};

pub fn generate(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let rules = [Rules::Relaxed, Rules::Gl, Rules::Scalar].get(random.usize(..16)).copied().unwrap_or(Rules::Direct3d);
    let common = [Scalar::Signed(32), Scalar::Float(32)][random.usize(..2)];
    let style = [Style::Aggregates, Style::Scalars][random.usize(..2)];
    let last = if style == Style::Scalars { Scalar::Signed(32) } else { EVERY_SCALAR[random.usize(..10)] };
    let scalars = vec![Scalar::Unsigned(32), common, EVERY_SCALAR[random.usize(..10)], last];
    let program = Program {
        rules,
        structs: Vec::new(),
        variables: Vec::new(),
        functions: Vec::new(),
        prologue: 0,
        main: Vec::new(),
    };
    let mut generator =
        Generator { random, program, scalars, visible: Vec::new(), budget: 0, style, recent: Vec::new() };
    generator.whole_program();
    generator.program
}

fn node(ty: Numeric, kind: Kind, operands: Vec<Expression>) -> Expression {
    Expression { ty: Type::Numeric(ty), kind, operands }
}

fn simple(head: Head, expression: Expression) -> Statement {
    Statement { head, expressions: vec![expression], blocks: Vec::new() }
}

impl Generator {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.usize(..count) == 0
    }

    fn whole_program(&mut self) {
        self.variable(Type::Numeric(Numeric::UINT), Storage::Counter);
        for _ in 0..self.random.usize(1..4) {
            let members = (0..self.random.usize(1..5)).map(|_| self.member()).collect();
            self.program.structs.push(members);
        }
        for storage in [Storage::ConstantBuffer, Storage::StructuredBuffer, Storage::ByteAddressBuffer] {
            let ty = Type::Struct(self.random.usize(..self.program.structs.len()));
            self.variable(ty, storage);
        }
        let mut main = Vec::new();
        for storage in [Storage::Static, Storage::Static, Storage::GroupShared, Storage::Scratch] {
            let ty = if storage == Storage::Scratch { self.plain_type() } else { self.any_type() };
            if storage == Storage::Static {
                self.variable(ty, storage);
            } else if self.random.bool() {
                let (source, variable) = (self.variable(ty.clone(), Storage::Static), self.variable(ty, storage));
                main.push(simple(Head::Assign(Place { variable, steps: Vec::new() }), self.whole(source)));
            }
        }
        self.program.prologue = main.len();
        for _ in 0..self.random.usize(..4) {
            let function = self.function();
            self.program.functions.push(function);
        }
        if self.style == Style::Scalars {
            main.extend(self.scalars.clone().into_iter().map(|scalar| self.declare_unknown(scalar)));
        }
        self.budget = if self.style == Style::Scalars { 24 } else { 16 };
        while self.budget > 0 {
            let statement = if self.one_in(12) { self.wave() } else { None };
            main.push(statement.unwrap_or_else(|| self.statement(Context::default())));
        }
        let changed = self.visible.iter().filter(|&&variable| self.program.variables[variable].storage.is_writable());
        main.extend(changed.map(|&variable| simple(Head::Observe, self.whole(variable))));
        self.program.main = main;
    }

    /// A variable that differs from thread to thread in all its bits.
    fn declare_unknown(&mut self, scalar: Scalar) -> Statement {
        let word = |number: u32| node(Numeric::UINT, Kind::Constant(vec![number.into()]), Vec::new());
        let mad = self.operation(|operation| operation.text.starts_with("mad")).expect("it is in the table");
        let operands = vec![self.whole(0), word(self.random.u32(..)), word(self.random.u32(..))];
        let value =
            node(Numeric::vector(scalar, 1), Kind::Convert, vec![node(Numeric::UINT, Kind::Apply(mad), operands)]);
        simple(Head::Declare(self.variable(value.ty.clone(), Storage::Local)), value)
    }

    fn numeric(&mut self) -> Numeric {
        let scalar = self.scalars[self.random.usize(..self.scalars.len())];
        match self.random.usize(if self.style == Style::Scalars { 3..16 } else { 0..8 }) {
            0 => Numeric { scalar, rows: self.random.usize(2..4), columns: self.random.usize(2..5) },
            1..4 => Numeric::vector(scalar, self.random.usize(2..5)),
            _ => Numeric::vector(scalar, 1),
        }
    }

    /// Anything but an array.
    fn plain_type(&mut self) -> Type {
        let structs = self.program.structs.len();
        let ty = if structs > 0 && self.one_in(4) {
            Type::Struct(self.random.usize(..structs))
        } else {
            Type::Numeric(self.numeric())
        };
        if self.program.scalars(&ty).len() > 16 { Type::Numeric(self.numeric()) } else { ty }
    }

    fn any_type(&mut self) -> Type {
        let mut ty = self.plain_type();
        while self.program.scalars(&ty).len() <= 6 && self.one_in(4) {
            ty = Type::Array(Box::new(ty), self.random.usize(1..4));
        }
        ty
    }

    fn member(&mut self) -> Member {
        let ty = self.any_type();
        let mut inner = &ty;
        while let Type::Array(element, _) = inner {
            inner = element;
        }
        Member { row_major: matches!(inner, Type::Numeric(Numeric { rows: 2.., .. })) && self.random.bool(), ty }
    }

    fn leaves(&mut self, ty: &Type) -> Leaves {
        let scalars = self.program.scalars(ty).into_iter();
        scalars
            .map(|scalar| {
                scalar.wrap(match (scalar, self.random.usize(..4)) {
                    (Scalar::Bool, _) | (_, 0) => self.random.i128(0..2),
                    (Scalar::Float(_), _) | (_, 1) => self.random.i128(-LARGEST_FLOAT..=LARGEST_FLOAT),
                    (_, 2) => (1 << self.random.u32(..scalar.bits())) - self.random.i128(0..2),
                    _ => self.random.u64(..).into(),
                })
            })
            .collect()
    }

    fn variable(&mut self, ty: Type, storage: Storage) -> usize {
        let initial = self.leaves(&ty);
        self.program.variables.push(Variable { ty, storage, initial });
        self.visible.push(self.program.variables.len() - 1);
        self.program.variables.len() - 1
    }

    fn whole(&self, variable: usize) -> Expression {
        let ty = self.program.variables[variable].ty.clone();
        Expression { ty, kind: Kind::Load(Place { variable, steps: Vec::new() }), operands: Vec::new() }
    }

    fn constant(&mut self, ty: &Type) -> Expression {
        Expression { ty: ty.clone(), kind: Kind::Constant(self.leaves(ty)), operands: Vec::new() }
    }

    /// `count` of the positions below `length`, all different.
    fn distinct(&mut self, length: usize, count: usize) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..length).collect();
        self.random.shuffle(&mut positions);
        positions.truncate(count);
        positions
    }

    fn index(&mut self, length: usize, depth: usize) -> Step {
        let ty = Type::Numeric(Numeric::UINT);
        Step::Index(
            if depth == 0 || self.random.bool() { self.constant(&ty) } else { self.expression(&ty, depth - 1) },
            length,
        )
    }

    /// A random part of a variable, and its type. It stops going down once `is_wanted` holds.
    fn place(&mut self, writable: bool, depth: usize, is_wanted: &dyn Fn(&Type) -> bool) -> Option<(Place, Type)> {
        let usable =
            self.visible.iter().copied().filter(|&id| !writable || self.program.variables[id].storage.is_writable());
        let usable: Vec<usize> = usable.collect();
        let mut place = Place { variable: self.pick(&usable), steps: Vec::new() };
        let mut ty = self.program.variables[place.variable].ty.clone();
        while !is_wanted(&ty) {
            let count = self.random.usize(1..5);
            let step = match ty {
                Type::Struct(id) => Step::Member(self.random.usize(..self.program.structs[id].len())),
                Type::Array(_, length) => self.index(length, depth),
                Type::Numeric(Numeric { rows: 0, columns: 1, .. }) => return None,
                Type::Numeric(Numeric { rows: 0, columns, .. }) if self.one_in(3) => self.index(columns, depth),
                Type::Numeric(Numeric { rows: 0, columns, .. }) => Step::Swizzle(self.distinct(columns, count)),
                Type::Numeric(Numeric { rows, .. }) if self.random.bool() => self.index(rows, depth),
                Type::Numeric(Numeric { rows, columns, .. }) => Step::Cells(
                    self.distinct(rows * columns, count).iter().map(|cell| (cell / columns, cell % columns)).collect(),
                ),
            };
            ty = self.program.after_step(&ty, &step);
            place.steps.push(step);
        }
        Some((place, ty))
    }

    fn find(&mut self, writable: bool, depth: usize, is_wanted: &dyn Fn(&Type) -> bool) -> Option<(Place, Type)> {
        (0..8).find_map(|_| self.place(writable, depth, is_wanted))
    }

    fn load(&mut self, ty: &Type, writable: bool, depth: usize) -> Option<Expression> {
        let (place, ty) = self.find(writable, depth, &|found| found == ty)?;
        Some(Expression { ty, kind: Kind::Load(place), operands: Vec::new() })
    }

    /// An aggregate may come out as a list in braces, which is only fit for a declaration.
    fn expression(&mut self, ty: &Type, depth: usize) -> Expression {
        let parts: Vec<Type> = match ty {
            Type::Numeric(numeric) if depth > 0 && !self.one_in(5) => return self.new_or_recent(*numeric, depth - 1),
            Type::Numeric(_) => Vec::new(),
            Type::Array(element, length) => vec![(**element).clone(); *length],
            Type::Struct(id) => self.program.structs[*id].iter().map(|member| member.ty.clone()).collect(),
        };
        match if self.style == Style::Aggregates && self.one_in(5) { None } else { self.load(ty, false, depth) } {
            Some(loaded) => loaded,
            None if parts.is_empty() || self.one_in(3) => self.constant(ty),
            None => Expression {
                ty: ty.clone(),
                kind: Kind::Construct,
                operands: parts.iter().map(|part| self.expression(part, depth / 2)).collect(),
            },
        }
    }

    fn new_or_recent(&mut self, ty: Numeric, depth: usize) -> Expression {
        let is_usable = |old: &&Expression| {
            old.numeric() == ty
                && old.nodes().iter().all(|node| match &node.kind {
                    Kind::Load(place) => self.visible.contains(&place.variable),
                    _ => true,
                })
        };
        let usable: Vec<&Expression> = self.recent.iter().rev().filter(is_usable).take(4).collect();
        if let Some(old) = self.random.choice(usable).cloned().filter(|_| self.one_in(3)) {
            return old;
        }
        let new = self.computed(ty, depth);
        if new.nodes().len() <= LARGEST_REUSED {
            self.recent.drain(..self.recent.len().saturating_sub(RECENT_KEPT));
            self.recent.push(new.clone());
        }
        new
    }

    fn operand(&mut self, ty: Numeric, depth: usize) -> Expression {
        self.expression(&Type::Numeric(ty), depth)
    }

    fn operation(&mut self, test: impl Fn(&Operation) -> bool) -> Option<&'static Operation> {
        let fitting: Vec<&'static Operation> = OPERATIONS.iter().filter(|operation| test(operation)).collect();
        self.random.choice(fitting)
    }

    fn computed(&mut self, ty: Numeric, depth: usize) -> Expression {
        let Numeric { scalar, rows, columns } = ty;
        let other = Numeric { scalar: self.numeric().scalar, ..ty };
        let length = self.random.usize(2..5);
        let (kind, operands): (Kind, Vec<Numeric>) = match self.random.usize(..16) {
            0 | 1 => (Kind::Convert, vec![other]),
            2 => (Kind::Choose, vec![Numeric::BOOL, ty, ty]),
            3 if ty.count() > 1 && self.one_in(3) => (Kind::Construct, vec![Numeric::vector(scalar, 1)]),
            3 if ty.count() > 1 => {
                let lengths = if rows > 0 { vec![columns; rows] } else { vec![1, columns - 1] };
                (Kind::Construct, lengths.into_iter().map(|length| Numeric::vector(scalar, length)).collect())
            }
            4 if rows > 0 => (Kind::Transpose, vec![Numeric { scalar, rows: columns, columns: rows }]),
            4 => (
                Kind::Swizzle((0..columns).map(|_| self.random.usize(..length)).collect()),
                vec![Numeric::vector(scalar, length)],
            ),
            5 if ty == Numeric::BOOL => (self.pick(&[Kind::All, Kind::Any]), vec![self.numeric()]),
            5 if matches!(scalar, Scalar::Unsigned(_) | Scalar::Float(16 | 32)) => {
                let [rows, columns] =
                    if rows == 0 && self.random.bool() { [columns, 1] } else { [rows.max(1), columns] };
                let shape = |rows, columns| {
                    if rows == 1 || columns == 1 {
                        Numeric::vector(scalar, length)
                    } else {
                        Numeric { scalar, rows, columns }
                    }
                };
                (Kind::Product([rows, length, columns]), vec![shape(rows, length), shape(length, columns)])
            }
            _ => {
                let gives_bool = scalar == Scalar::Bool;
                let from = if gives_bool && (depth == 0 || self.random.bool()) { other } else { ty };
                let operation = self.operation(|operation| {
                    let fits_shape = ty.count() == 1 || !operation.short_circuits();
                    operation.gives_bool == gives_bool && operation.takes(from.scalar) && fits_shape
                });
                let operation = operation.expect("every scalar has operations");
                let condition = operation.text.contains('?').then_some(Numeric { scalar: Scalar::Bool, ..ty });
                (Kind::Apply(operation), std::iter::repeat_n(from, operation.arity()).chain(condition).collect())
            }
        };
        let mut operands: Vec<Expression> = operands.into_iter().map(|operand| self.operand(operand, depth)).collect();
        if let (Kind::Apply(_), [_, second, ..]) = (&kind, &mut operands[..])
            && second.numeric().scalar != Scalar::Bool
            && self.one_in(3)
        {
            *second = self.constant(&second.ty);
        }
        node(ty, kind, operands)
    }

    /// An expression that is no list in braces.
    fn value(&mut self, ty: &Type) -> Option<Expression> {
        if let Type::Numeric(_) = ty { Some(self.expression(ty, 2)) } else { self.load(ty, false, 2) }
    }

    fn block(&mut self, context: Context) -> Vec<Statement> {
        let outer = self.visible.len();
        let context = Context { depth: context.depth + 1, ..context };
        let mut block: Vec<Statement> =
            (0..self.random.usize(..4).min(self.budget)).map(|_| self.statement(context)).collect();
        let jump = |head| Statement { head, expressions: Vec::new(), blocks: Vec::new() };
        block.extend(match (self.random.usize(..8), context.result) {
            (0 | 1, _) if context.can_break => Some(jump(Head::Break)),
            (2, _) if context.can_continue => Some(jump(Head::Continue)),
            (3, Some(ty)) => self.value(ty).map(|value| simple(Head::Return, value)),
            _ => None,
        });
        self.visible.truncate(outer);
        block
    }

    fn statement(&mut self, context: Context) -> Statement {
        self.budget = self.budget.saturating_sub(1);
        let statement = match self.random.usize(..if context.depth < 4 { 16 } else { 10 }) {
            0..4 => self.assignment(),
            4 => self.compound(),
            5 | 6 => self.call(),
            7 => {
                let ty = self.numeric();
                Some(simple(Head::Observe, self.operand(ty, 2)))
            }
            8 if self.style == Style::Scalars => Some(simple(Head::Observe, self.operand(Numeric::BOOL, 2))),
            8 | 9 => None,
            10..13 => {
                let (head, condition) =
                    (Head::If(self.pick(&["", "", "[branch] ", "[flatten] "])), self.operand(Numeric::BOOL, 2));
                let blocks =
                    vec![self.block(context), if self.random.bool() { self.block(context) } else { Vec::new() }];
                Some(Statement { head, expressions: vec![condition], blocks })
            }
            13 | 14 => Some(self.repeat(context)),
            _ => Some(self.switch(context)),
        };
        statement.unwrap_or_else(|| {
            let ty = self.any_type();
            let value = self.expression(&ty, 3);
            simple(Head::Declare(self.variable(ty, Storage::Local)), value)
        })
    }

    fn assignment(&mut self) -> Option<Statement> {
        let most_leaves = self.pick(&[1, 3, 4, 12, usize::MAX]);
        let is_small = |ty: &Type| {
            if let Type::Numeric(numeric) = ty { numeric.count() <= most_leaves } else { most_leaves == usize::MAX }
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
            let argument = if passing == Passing::In { self.value(&ty)? } else { self.load(&ty, true, 1)? };
            if let (Kind::Load(place), Passing::Out | Passing::InOut) = (&argument.kind, passing) {
                (!outputs.contains(&place.variable)).then(|| outputs.push(place.variable))?;
            }
            expressions.push(argument);
        }
        let result = self.variable(self.program.functions[function].result.clone(), Storage::Local);
        Some(Statement { head: Head::Call { result, function }, expressions, blocks: Vec::new() })
    }

    fn repeat(&mut self, context: Context) -> Statement {
        let expressions: Vec<Expression> =
            self.random.bool().then(|| self.operand(Numeric::UINT, 1)).into_iter().collect();
        let attribute =
            self.pick(if expressions.is_empty() { &["", "[loop] ", "[unroll] "] } else { &["", "[loop] "] });
        let form = self.pick(&[LoopForm::For, LoopForm::For, LoopForm::While, LoopForm::DoWhile, LoopForm::Endless]);
        let counter = self.variable(Type::Numeric(Numeric::UINT), Storage::Counter);
        let body = self.block(Context { can_break: true, can_continue: true, ..context });
        self.visible.pop();
        Statement {
            head: Head::Loop { counter, count: self.random.usize(1..4), form, attribute },
            expressions,
            blocks: vec![body],
        }
    }

    fn switch(&mut self, context: Context) -> Statement {
        let (selector, count) = (self.operand(Numeric::UINT, 1), self.random.usize(1..5));
        let labels: Vec<Option<i128>> =
            self.distinct(6, count).into_iter().map(|label| (label < 5).then_some(label as i128)).collect();
        let blocks = labels.iter().map(|_| self.block(Context { can_break: true, ..context })).collect();
        Statement { head: Head::Switch(labels), expressions: vec![selector], blocks }
    }

    fn wave(&mut self) -> Option<Statement> {
        let is_words = |ty: &Type| matches!(ty, Type::Numeric(Numeric { scalar: Scalar::Unsigned(32), rows: 0, .. }));
        let (place, ty) = self.find(true, 1, &is_words)?;
        use WaveOperation::*;
        let head = Head::Wave(place, self.pick(&[Sum, Max, Xor, PrefixSum, First]));
        Some(Statement {
            head,
            expressions: vec![self.operand(Numeric::BOOL, 2), self.value(&ty)?],
            blocks: Vec::new(),
        })
    }

    /// Its parameters have the types of things that its callers can see.
    fn function(&mut self) -> Function {
        let outer = self.visible.len();
        let (mut parameters, mut body) = (Vec::new(), Vec::new());
        for _ in 0..self.random.usize(..4) {
            let whole = self.random.bool();
            let found = self.find(true, 0, &|ty| whole || matches!(ty, Type::Numeric(_)));
            let ty = found.map_or(Type::Numeric(Numeric::UINT), |(_, ty)| ty);
            let first = self.value(&ty).filter(|_| self.one_in(4));
            let variable = self.variable(ty, Storage::Local);
            parameters.push((
                variable,
                if first.is_some() { Passing::Out } else { self.pick(&[Passing::In, Passing::InOut]) },
            ));
            body.extend(first.map(|value| simple(Head::Assign(Place { variable, steps: Vec::new() }), value)));
        }
        let (wanted, prologue) = (self.plain_type(), body.len());
        let last = self.value(&wanted).unwrap_or_else(|| self.operand(Numeric::UINT, 2));
        let result = last.ty.clone();
        self.budget = 8;
        while self.budget > 0 {
            body.push(self.statement(Context { result: Some(&result), ..Context::default() }));
        }
        self.visible.truncate(outer);
        Function { parameters, result, prologue, body, last }
    }
}
