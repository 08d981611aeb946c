//! Makes a program from a seed.

mod declaration;
mod expression;
mod statement;

use fastrand::Rng;

use crate::dialect::{DefaultOrientation, Version};
use crate::layout::Rules;
use crate::operations::{OPERATIONS, Operation};
use crate::probes::{self, Probe};
use crate::random::Choose;
use crate::tree::*;
use crate::types::*;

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
    /// Deep branches, loops and jumps around little else: for whatever has to find structure in control flow.
    Jumps,
}

/// A read-only variable with more leaves is only seen where the program happens to use it.
const MOST_INPUTS_OBSERVED: usize = 9;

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
    use {DefaultOrientation::*, Version::*};
    let mut random = Rng::with_seed(seed);
    let rules = [Rules::Relaxed, Rules::Gl, Rules::Scalar].get(random.usize(..16)).copied().unwrap_or(Rules::Direct3d);
    let version = random.pick(&[V2016, V2018, V2021, V2021, V2021, V2021, V202x, V202x]);
    let orientation = random.pick(&[Columns, Columns, RowsByFlag, RowsByPragma]);
    let style = random.pick(&[Style::Aggregates, Style::Aggregates, Style::Scalars, Style::Jumps]);
    let available: Vec<Scalar> =
        EVERY_SCALAR.into_iter().filter(|it| it.bits() > 16 || version.has_16_bit_types()).collect();
    let common = random.pick(&[Scalar::Signed(32), Scalar::Float(32)]);
    let last = if style == Style::Aggregates { random.pick(&available) } else { Scalar::Signed(32) };
    let scalars = vec![Scalar::Unsigned(32), common, random.pick(&available), last];
    let program = Program {
        rules,
        version,
        orientation,
        enums: Vec::new(),
        structs: Vec::new(),
        probes: probes::some(&mut random, version),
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

fn bare(head: Head) -> Statement {
    Statement { head, expressions: Vec::new(), blocks: Vec::new() }
}

impl Generator {
    fn whole_program(&mut self) {
        self.variable(Type::UINT, Storage::Counter);
        self.declare_types();
        self.declare_buffers();
        let mut main = self.declare_memory();
        self.program.prologue = main.len();
        for _ in 0..self.random.usize(..4) {
            let function = self.function();
            self.program.functions.push(function);
        }
        for (probe, Probe { readings, .. }) in self.program.probes.iter().enumerate() {
            main.extend((0..readings.len()).map(|reading| bare(Head::Read { probe, reading })));
        }
        if self.style != Style::Aggregates {
            main.extend(self.scalars.clone().into_iter().map(|scalar| self.declare_unknown(scalar)));
        }
        for function in 0..self.program.functions.len() {
            if let FunctionForm::Method(owner) = self.program.functions[function].form {
                main.push(self.declare(Type::Struct(owner)));
            }
        }
        self.budget = if self.style == Style::Aggregates { 16 } else { 24 };
        while self.budget > 0 {
            let statement = if self.random.one_in(12) { self.wave() } else { None };
            main.push(statement.unwrap_or_else(|| self.statement(Context::default())));
        }
        let is_observed = |&&id: &&usize| {
            let Variable { storage, ty, .. } = &self.program.variables[id];
            storage.is_writable()
                || (*storage != Storage::Counter && self.program.leaf_count(ty) <= MOST_INPUTS_OBSERVED)
        };
        main.extend(
            self.visible.iter().filter(is_observed).map(|&variable| simple(Head::Observe, self.whole(variable))),
        );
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
}
