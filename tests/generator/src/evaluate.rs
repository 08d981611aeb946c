//! What a program computes.

use crate::operations::convert;
use crate::tree::*;

/// One thread: each variable's leaves, and the hash of all that it has observed.
struct Thread<'a> {
    program: &'a Program,
    memory: Vec<Leaves>,
    hash: u32,
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Leaves),
}

/// Each thread's hash at the end.
pub fn evaluate(program: &Program) -> Vec<u32> {
    let mut threads: Vec<Thread> = (0..LANES as i128)
        .map(|lane| {
            let mut memory: Vec<Leaves> = program.variables.iter().map(|variable| variable.initial.clone()).collect();
            memory[0] = vec![lane];
            Thread { program, memory, hash: 0 }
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
    /// The positions of a place's leaves in its variable.
    fn locate(&self, place: &Place) -> Vec<usize> {
        let mut ty = self.program.variables[place.variable].ty.clone();
        let mut leaves: Vec<usize> = (0..self.program.scalars(&ty).len()).collect();
        for step in &place.steps {
            let part = self.program.after_step(&ty, step);
            let size = self.program.scalars(&part).len();
            leaves = match (step, &ty) {
                (Step::Member(index), Type::Struct(id)) => {
                    let before = &self.program.structs[*id][..*index];
                    leaves[before.iter().map(|member| self.program.scalars(&member.ty).len()).sum()..][..size].to_vec()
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
        leaves
    }

    fn assign(&mut self, place: &Place, value: Leaves) {
        let positions = self.locate(place);
        self.write(place.variable, &positions, value);
    }

    fn write(&mut self, variable: usize, positions: &[usize], value: Leaves) {
        for (&position, leaf) in positions.iter().zip(value) {
            self.memory[variable][position] = leaf;
        }
    }

    fn read(&self, place: &Place) -> Leaves {
        self.locate(place).into_iter().map(|position| self.memory[place.variable][position]).collect()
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
                args.concat().into_iter().cycle().take(self.program.scalars(&expression.ty).len()).collect()
            }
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
            Head::Assign(place) => self.assign(place, value),
            Head::Compound(place, operation) => {
                let scalar = statement.expressions[0].numeric().scalar;
                let combine = |(old, right)| scalar.wrap((operation.meaning)(&[old, right], scalar.bits()));
                self.assign(place, self.read(place).into_iter().zip(value).map(combine).collect());
            }
            Head::Observe => {
                for (leaf, scalar) in value.into_iter().zip(self.program.scalars(&statement.expressions[0].ty)) {
                    let is_wide = matches!(scalar, Scalar::Signed(64) | Scalar::Unsigned(64));
                    self.hash = self
                        .hash
                        .wrapping_mul(31)
                        .wrapping_add((if is_wide { leaf ^ leaf >> 32 } else { leaf }) as u32);
                }
            }
            Head::Call { result, function } => self.memory[*result] = self.call(*function, &statement.expressions),
            Head::If(_) => return self.block(&statement.blocks[usize::from(value[0] == 0)]),
            Head::Loop { counter, count, form, .. } => {
                let count = value.first().map_or(*count as i128, |number| number % (*count as i128 + 1));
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

    fn call(&mut self, function: usize, arguments: &[Expression]) -> Leaves {
        let function = &self.program.functions[function];
        let mut outputs = Vec::new();
        for (argument, &(parameter, passing)) in arguments.iter().zip(&function.parameters) {
            self.memory[parameter] = self.value(argument);
            if let (Kind::Load(place), Passing::Out | Passing::InOut) = (&argument.kind, passing) {
                outputs.push((parameter, place.variable, self.locate(place)));
            }
        }
        let result =
            if let Flow::Return(value) = self.block(&function.body) { value } else { self.value(&function.last) };
        for (parameter, variable, positions) in outputs {
            self.write(variable, &positions, self.memory[parameter].clone());
        }
        result
    }
}
