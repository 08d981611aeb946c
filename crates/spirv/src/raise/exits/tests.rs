//! Random control flow must do the same after the rewrite, with only the exits that SPIR-V has.

use hlslc_interface::{LoopHint, Profile};
use hlslc_ir::{Effect, Linkage, Module, TargetOp, verify};
use hlslc_source::Span;

use super::*;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

/// Stands for any work: it is traced, and gives the next of a stream of numbers.
const WORK: Op = Op::Target(TargetOp { code: 0, detail: 0, effect: Effect::Write });

struct Generator<'a> {
    builder: Builder<'a>,
    random: Random,
    /// Each open construct, and whether it has a result.
    open: Vec<(Value, bool)>,
}

impl Generator<'_> {
    fn work(&mut self, ty: Type, operand: Value) -> Value {
        self.builder.emit(WORK, ty, &[operand])
    }

    fn fresh(&mut self, ty: Type) -> Value {
        let tag = self.builder.pool.u32(self.builder.function.insts.len() as u32);
        self.work(ty, tag)
    }

    fn exit(&mut self, depth: usize) {
        let (construct, has_result) = self.open[depth];
        let value = has_result.then(|| self.fresh(Type::U32));
        self.builder.exit(construct, value.as_slice());
    }

    fn statements(&mut self) {
        for _ in 0..self.random.below(if self.open.len() < 5 { 3 } else { 1 }) {
            self.construct();
        }
    }

    fn region(&mut self) {
        self.statements();
        let depth = if self.random.below(3) == 0 { self.random.below(self.open.len()) } else { self.open.len() - 1 };
        self.exit(depth);
    }

    fn construct(&mut self) {
        let has_result = self.random.below(3) == 0;
        let (op, operand) = match self.random.below(6) {
            0 | 1 => (Op::Block, None),
            2 => (Op::Loop(LoopHint::None), None),
            3 => (Op::Switch(BranchHint::None), Some(self.fresh(Type::U32))),
            _ => (Op::If(BranchHint::None), Some(self.fresh(Type::BOOL))),
        };
        let construct = self.builder.emit_void(op, operand.as_slice());
        self.open.push((construct, has_result));
        match op {
            Op::Loop(_) => {
                self.statements();
                self.builder.emit_void(Op::Repeat, &[construct]);
            }
            Op::Switch(_) => {
                let zero = self.builder.pool.u32(0);
                self.builder.emit_void(Op::Case { default: false }, &[zero]);
                self.region();
                self.builder.emit_void(Op::Case { default: true }, &[]);
                self.region();
            }
            Op::If(_) => {
                self.region();
                self.builder.emit_void(Op::Else, &[]);
                self.region();
            }
            _ => self.region(),
        }
        self.open.pop();
        self.builder.emit_void(Op::End, &[]);
        if has_result {
            let result = self.builder.emit(Op::Phi, Type::U32, &[]);
            self.work(Type::U32, result);
        }
    }
}

fn random_module(seed: u64) -> Module {
    let mut module = Module::new(Profile::parse("cs_6_0").unwrap());
    let function = Function { linkage: Linkage::Entry, ..Function::new("main", Span::NONE) };
    let mut generator =
        Generator { builder: Builder::new(&mut module.pool, function), random: Random(seed), open: Vec::new() };
    generator.construct();
    generator.statements();
    generator.builder.emit_void(Op::Return, &[]);
    let function = generator.builder.function;
    module.add_function(function);
    module
}

/// The operand of each piece of work, up to a limit because loops need not end.
fn trace(function: &Function, pool: &Pool, seed: u64) -> Vec<Option<u64>> {
    let (ends, brackets) = (construct_ends(function), function.brackets());
    let mut values: Vec<Option<u64>> = vec![None; function.insts.len()];
    let (mut random, mut trace, mut at, mut idle) = (Random(seed), Vec::new(), 0, 0);
    while trace.len() < 60 && idle < 2000 {
        let args = function.args(Value::at(at));
        let read = |&arg: &Value| if arg.is_constant() { pool.as_bits(arg) } else { values[arg.index()] };
        let operands: Vec<Option<u64>> = args.iter().map(read).collect();
        idle += 1;
        match function.insts[at].op {
            WORK => {
                trace.push(operands[0]);
                (values[at], idle) = (Some(random.below(2) as u64), 0);
            }
            Op::If(_) if operands[0].unwrap() == 0 => at = brackets[at] as usize,
            Op::Switch(_) if operands[0].unwrap() != 0 => at = brackets[at + 1] as usize,
            Op::Repeat => at = args[0].index(),
            Op::Exit => {
                at = ends[args[0].index()] as usize;
                values[at + 1..at + operands.len()].copy_from_slice(&operands[1..]);
            }
            Op::Return => break,
            Op::Unreachable => panic!("reached the unreachable"),
            _ => {}
        }
        at += 1;
    }
    trace
}

fn assert_exits_are_near(function: &Function, roles: &[Role]) {
    let mut open = Vec::new();
    for value in function.values() {
        match function.inst(value).op {
            op if op.opens_construct() => open.push(value.index()),
            Op::End => drop(open.pop()),
            Op::Exit => {
                let target = function.args(value)[0].index();
                let mut crossed = open.iter().filter(|&&inner| inner > target).map(|&inner| roles[inner]);
                assert!(match roles[target] {
                    Role::Plain => crossed.next().is_none(),
                    Role::Switch => crossed.all(|role| role == Role::Plain),
                    Role::Loop | Role::Body => crossed.all(|role| role != Role::Loop),
                });
            }
            _ => {}
        }
    }
}

#[test]
fn random_control_flow_keeps_its_meaning() {
    let mut grown = 0;
    for seed in 0..600 {
        let before = random_module(seed);
        let mut after = before.clone();
        let roles = run(&mut after.functions[0], &mut after.pool);
        assert_eq!(verify(&after), Ok(()), "seed {seed}");
        assert_exits_are_near(&after.functions[0], &roles);
        for input in 0..4 {
            let [expected, found] = [&before, &after].map(|module| trace(&module.functions[0], &module.pool, input));
            assert_eq!(found, expected, "seed {seed}");
        }
        grown += usize::from(after.functions[0].insts.len() > before.functions[0].insts.len());
    }
    assert!(grown > 100, "only {grown} functions needed flags");
}
