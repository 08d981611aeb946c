//! What a program computes.

use crate::dialect::Target;
use crate::operations::convert;
use crate::tree::*;
use crate::types::*;

/// One thread: each variable's leaves, and the hash of all that it has observed.
struct Thread<'a> {
    program: &'a Program,
    target: Target,
    lane: usize,
    memory: Vec<Leaves>,
    /// The parameters that stand for their arguments, instead of holding copies.
    aliases: Vec<Option<Location>>,
    hash: u32,
}

/// Some of a variable's leaves.
#[derive(Clone)]
struct Location {
    variable: usize,
    positions: Vec<usize>,
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Leaves),
}

/// Each thread's hash at the end.
pub fn evaluate(program: &Program, target: Target) -> Vec<u32> {
    let mut threads: Vec<Thread> = (0..LANES)
        .map(|lane| {
            let mut memory: Vec<Leaves> = program.variables.iter().map(|variable| variable.initial.clone()).collect();
            memory[0] = vec![lane as i128];
            Thread { program, target, lane, aliases: vec![None; memory.len()], memory, hash: 0 }
        })
        .collect();
    for statement in &program.main {
        match &statement.head {
            Head::Wave(place, operation) => wave(&mut threads, place, *operation, &statement.expressions),
            _ => threads.iter_mut().for_each(|thread| _ = thread.statement(statement)),
        }
    }
    threads.iter().map(|thread| thread.hash).collect()
}

fn wave(threads: &mut [Thread], place: &Place, operation: WaveOperation, expressions: &[Expression]) {
    let active: Vec<&mut Thread> = threads.iter_mut().filter(|thread| thread.value(&expressions[0])[0] != 0).collect();
    let values: Vec<Leaves> = active.iter().map(|thread| thread.value(&expressions[1])).collect();
    for (position, thread) in active.into_iter().enumerate() {
        let result = (0..values[0].len()).map(|component| {
            let all = values.iter().map(|value| value[component]);
            expressions[1].numeric().scalar.wrap(match operation {
                WaveOperation::Sum => all.sum(),
                WaveOperation::Max => all.fold(0, i128::max),
                WaveOperation::Xor => all.fold(0, |a, b| a ^ b),
                WaveOperation::PrefixSum => all.take(position).sum(),
                WaveOperation::First => values[0][component],
            })
        });
        thread.assign(place, result.collect());
    }
}

impl Thread<'_> {
    fn locate(&self, place: &Place) -> Location {
        let mut ty = self.program.variables[place.variable].ty.clone();
        let whole = || Location { variable: place.variable, positions: (0..self.program.leaf_count(&ty)).collect() };
        let Location { variable, positions: mut leaves } = self.aliases[place.variable].clone().unwrap_or_else(whole);
        for step in &place.steps {
            let part = self.program.after_step(&ty, step);
            let size = self.program.leaf_count(&part);
            leaves = match (step, &ty) {
                (Step::Member(index), Type::Struct(id)) => {
                    let before = &self.program.structs[*id].members[..*index];
                    leaves[before.iter().map(|member| self.program.leaf_count(&member.ty)).sum()..][..size].to_vec()
                }
                (Step::Index(index, length), _) => {
                    leaves[self.value(index)[0] as usize % length * size..][..size].to_vec()
                }
                (Step::Swizzle(picks), _) => picks.iter().map(|&pick| leaves[pick]).collect(),
                (Step::Cells(cells), Type::Numeric(matrix)) => {
                    cells.iter().map(|(row, column)| leaves[row * matrix.columns + column]).collect()
                }
                _ => unreachable!("the step doesn't fit the type"),
            };
            ty = part;
        }
        Location { variable, positions: leaves }
    }

    fn assign(&mut self, place: &Place, value: Leaves) {
        self.write(&self.locate(place), value);
    }

    fn write(&mut self, Location { variable, positions }: &Location, value: Leaves) {
        let leaves = self.program.leaves(&self.program.variables[*variable].ty);
        for (&position, number) in positions.iter().zip(value) {
            self.memory[*variable][position] = leaves[position].range.wrap(number);
        }
    }

    fn read(&self, place: &Place) -> Leaves {
        let Location { variable, positions } = self.locate(place);
        positions.into_iter().map(|position| self.memory[variable][position]).collect()
    }

    fn value(&self, expression: &Expression) -> Leaves {
        let args: Vec<Leaves> = expression.operands.iter().map(|operand| self.value(operand)).collect();
        let first = || expression.operands[0].numeric();
        match &expression.kind {
            Kind::Constant(leaves) => leaves.clone(),
            Kind::Load(place) => self.read(place),
            Kind::Apply(operation) => {
                let lane = |index: usize| args.iter().map(|arg| arg[index]).collect::<Leaves>();
                let results = (0..args[0].len()).map(|index| (operation.meaning)(&lane(index), first().scalar.bits()));
                results.map(|result| expression.numeric().scalar.wrap(result)).collect()
            }
            Kind::Convert => {
                args[0].iter().map(|&leaf| convert(leaf, first().scalar, expression.numeric().scalar)).collect()
            }
            Kind::Construct => {
                args.concat().into_iter().cycle().take(self.program.leaf_count(&expression.ty)).collect()
            }
            Kind::Cast => self.cast(&args[0], &expression.operands[0].ty, &expression.ty),
            Kind::Pack(widths) => {
                vec![widths.iter().zip(&args[0]).rfold(0, |word, (width, field)| word << width | field)]
            }
            Kind::Unpack(widths) => {
                let mut rest = args[0][0];
                let take = |&width: &u32| {
                    let field = Scalar::Unsigned(width).wrap(rest);
                    rest >>= width;
                    field
                };
                widths.iter().map(take).collect()
            }
            Kind::ToEnum => vec![self.program.leaves(&expression.ty)[0].range.wrap(args[0][0])],
            Kind::Swizzle(picks) => picks.iter().map(|&pick| args[0][pick]).collect(),
            &Kind::Product([rows, inner, columns]) => (0..rows * columns)
                .map(|cell| {
                    let term = |k: usize| {
                        args[0][cell / columns * inner + k].wrapping_mul(args[1][k * columns + cell % columns])
                    };
                    first().scalar.wrap((0..inner).map(term).fold(0, i128::wrapping_add))
                })
                .collect(),
            Kind::Transpose => {
                let Numeric { rows, columns, .. } = first();
                (0..rows * columns).map(|cell| args[0][cell % rows * columns + cell / rows]).collect()
            }
            Kind::All => vec![args[0].iter().all(|&leaf| leaf != 0).into()],
            Kind::Any => vec![args[0].iter().any(|&leaf| leaf != 0).into()],
            Kind::Choose => args[if args[0][0] != 0 { 1 } else { 2 }].clone(),
        }
    }

    fn cast(&self, value: &[i128], from: &Type, to: &Type) -> Leaves {
        let source = |position: usize| match (from, to) {
            (Type::Numeric(from), Type::Numeric(to)) if from.rows > 0 && to.rows > 0 => {
                value[position / to.columns * from.columns + position % to.columns]
            }
            _ => value[position % value.len()],
        };
        self.program.leaves(to).iter().enumerate().map(|(position, leaf)| leaf.range.wrap(source(position))).collect()
    }

    fn observe(&mut self, word: u32) {
        self.hash = self.hash.wrapping_mul(31).wrapping_add(word);
    }

    fn block(&mut self, block: &[Statement]) -> Flow {
        block
            .iter()
            .map(|statement| self.statement(statement))
            .find(|flow| !matches!(flow, Flow::Next))
            .unwrap_or(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Flow {
        let value = statement.expressions.first().map(|expression| self.value(expression)).unwrap_or_default();
        match &statement.head {
            Head::Declare(variable) => self.memory[*variable] = value,
            Head::DeclareStatic(_) => {}
            Head::Assign(place) => self.assign(place, value),
            Head::Compound(place, operation) => {
                let scalar = statement.expressions[0].numeric().scalar;
                let combine = |(old, right)| scalar.wrap((operation.meaning)(&[old, right], scalar.bits()));
                self.assign(place, self.read(place).into_iter().zip(value).map(combine).collect());
            }
            Head::Observe => {
                for (number, leaf) in value.into_iter().zip(self.program.leaves(&statement.expressions[0].ty)) {
                    let is_wide = matches!(leaf.scalar, Scalar::Signed(64) | Scalar::Unsigned(64));
                    self.observe((if is_wide { number ^ number >> 32 } else { number }) as u32);
                }
            }
            &Head::Read { probe, reading } => {
                self.observe(self.program.probes[probe].readings[reading].value(self.target, self.lane));
            }
            Head::Call { result, function } => self.memory[*result] = self.call(*function, &statement.expressions),
            Head::If(_) => return self.block(&statement.blocks[usize::from(value[0] == 0)]),
            Head::Loop { counter, count, form, hint } => {
                let count = value.first().map_or(*count as i128, |number| number % (*count as i128 + 1));
                let count = match hint {
                    LoopHint::UnrollAtMost(bound) if self.target == Target::Dxil && *form != LoopForm::Either => {
                        count.min(*bound as i128)
                    }
                    _ => count,
                };
                for index in 0..count.max((*form == LoopForm::DoWhile).into()) {
                    self.memory[*counter] = vec![index];
                    match self.block(&statement.blocks[0]) {
                        Flow::Break => break,
                        Flow::Return(value) => return Flow::Return(value),
                        Flow::Next | Flow::Continue => {}
                    }
                }
            }
            Head::Switch(labels) => {
                let find = |wanted| labels.iter().position(|&label| label == wanted);
                let first = find(Some(value[0] % 8)).or(find(None)).unwrap_or(labels.len());
                let flow = self.block(&statement.blocks[first..].concat());
                return if let Flow::Break = flow { Flow::Next } else { flow };
            }
            Head::Break => return Flow::Break,
            Head::Continue => return Flow::Continue,
            Head::Return => return Flow::Return(value),
            Head::Wave(..) => unreachable!("wave operations are only at the top level"),
        }
        Flow::Next
    }

    /// Outputs are copied in and out, but on Vulkan not those in memory that other threads can see.
    fn call(&mut self, function: usize, arguments: &[Expression]) -> Leaves {
        let function = &self.program.functions[function];
        let mut copies = Vec::new();
        for (argument, &(parameter, passing)) in arguments.iter().zip(&function.parameters) {
            (self.memory[parameter], self.aliases[parameter]) = (self.value(argument), None);
            if let (Kind::Load(place), Passing::Out | Passing::InOut) = (&argument.kind, passing) {
                let location = self.locate(place);
                if self.target == Target::Spirv && self.program.variables[location.variable].storage.is_shared() {
                    self.aliases[parameter] = Some(location);
                } else {
                    copies.push((parameter, location));
                }
            }
        }
        let result =
            if let Flow::Return(value) = self.block(&function.body) { value } else { self.value(&function.last) };
        for (parameter, location) in copies {
            self.write(&location, self.memory[parameter].clone());
        }
        result
    }
}
