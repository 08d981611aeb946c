//! Runs IR on 32-bit integers. It shares no code with the optimiser.

use hlslc_ir::{Binary, Compare, Constant, FunctionId, GlobalKind, Math, Module, Op, Space, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Undefined,
    Word(u32),
    Parts(Vec<Datum>),
    /// A cell of the machine's memory, and a path into it.
    Pointer(usize, Vec<u32>),
}

impl Datum {
    fn word(&self) -> u32 {
        match self {
            Datum::Word(word) => *word,
            other => panic!("{other:?} is used as a number"),
        }
    }

    fn part(&self, index: u32) -> Datum {
        match self {
            Datum::Parts(parts) => parts[index as usize].clone(),
            whole => whole.clone(),
        }
    }

    fn part_mut(&mut self, index: u32) -> &mut Datum {
        match self {
            Datum::Parts(parts) => &mut parts[index as usize],
            other => panic!("{other:?} has no parts"),
        }
    }
}

struct Machine<'a> {
    module: &'a Module,
    /// The globals, and then the variables.
    cells: Vec<Datum>,
    printed: Vec<Datum>,
    fresh: Datum,
}

/// What the first root prints, when the inputs and shared memory are filled from `seed`, and each new
/// variable with `fresh`.
pub fn run(module: &Module, mut seed: u32, fresh: Datum) -> Vec<Datum> {
    let mut machine = Machine { module, cells: Vec::new(), printed: Vec::new(), fresh };
    for global in &module.globals {
        let cell = match global.kind {
            GlobalKind::Variable { initializer: Some(value) } => machine.constant(value),
            _ => machine.filled(global.ty, &mut || {
                seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                Datum::Word(seed >> if seed & 0x100 == 0 { 29 } else { 0 })
            }),
        };
        machine.cells.push(cell);
    }
    machine.call(module.roots().next().unwrap(), &[]);
    machine.printed
}

impl Machine<'_> {
    fn filled(&self, ty: Type, leaf: &mut impl FnMut() -> Datum) -> Datum {
        let types = &self.module.pool.types;
        match (types.part_count(ty), leaf()) {
            (Some(count), _) => Datum::Parts((0..count).map(|at| self.filled(types.part(ty, at), leaf)).collect()),
            (None, Datum::Word(word)) if ty == Type::BOOL => Datum::Word(word & 1),
            (None, leaf) => leaf,
        }
    }

    fn constant(&self, value: Value) -> Datum {
        let pool = &self.module.pool;
        match pool.constant(value).unwrap() {
            Constant::Scalar(bits) => Datum::Word(*bits as u32),
            Constant::Composite(parts) => Datum::Parts(parts.iter().map(|&part| self.constant(part)).collect()),
            Constant::Zero | Constant::Unset => self.filled(pool.constant_type(value), &mut || Datum::Word(0)),
            Constant::Undefined => self.filled(pool.constant_type(value), &mut || Datum::Undefined),
            Constant::Global(id) => Datum::Pointer(id.index(), Vec::new()),
        }
    }

    fn place(&mut self, pointer: &Datum) -> &mut Datum {
        let Datum::Pointer(cell, path) = pointer else { panic!("{pointer:?} is used as a pointer") };
        path.iter().fold(&mut self.cells[*cell], |whole, &index| whole.part_mut(index))
    }

    fn call(&mut self, id: FunctionId, arguments: &[Datum]) -> Datum {
        let function = self.module.function(id);
        let brackets = function.brackets();
        let mut values = vec![Datum::Undefined; function.insts.len()];
        let mut at = 0;
        // The values for the `Phi`s after the marker that was jumped to, last first.
        let mut given: Vec<Datum> = Vec::new();
        loop {
            let (inst, operands) = (&function.insts[at], function.args(Value::at(at)));
            let read = |&arg: &Value| if arg.is_constant() { self.constant(arg) } else { values[arg.index()].clone() };
            let mut args: Vec<Datum> = operands.iter().map(read).collect();
            if inst.op.is_terminator() && inst.op != Op::Return {
                given = args.drain(1..).rev().collect();
            }
            match inst.op {
                Op::Block | Op::Loop(_) => {}
                Op::If(_) if args[0].word() != 0 => {}
                Op::If(_) => at = brackets[at] as usize,
                Op::Switch(_) => {
                    let cases = std::iter::successors(Some(at + 1), |&case| Some(brackets[case] as usize));
                    let mut cases = cases.take_while(|&case| function.insts[case].op != Op::End);
                    let has = |&case: &usize| function.args(Value::at(case)).iter().any(|arg| read(arg) == args[0]);
                    let default = cases.clone().find(|&case| function.insts[case].op == Op::Case { default: true });
                    at = cases.find(has).or(default).unwrap();
                }
                Op::Exit => {
                    at = operands[0].index();
                    while function.insts[at].op != Op::End {
                        at = brackets[at] as usize;
                    }
                }
                Op::Repeat => at = operands[0].index(),
                Op::Fallthrough => at += 1,
                Op::Phi => values[at] = given.pop().unwrap_or_else(|| args.remove(0)),
                Op::Return => return args.pop().unwrap_or(Datum::Undefined),
                Op::Parameter(index) => values[at] = arguments[index as usize].clone(),
                op => {
                    let ty = operands.first().map(|&first| function.type_of(&self.module.pool, first));
                    let is_signed = ty.and_then(Type::as_vector).is_some_and(|(scalar, _)| scalar.is_signed());
                    values[at] = self.execute(op, inst.ty, args, is_signed);
                }
            }
            at += 1;
        }
    }

    fn execute(&mut self, op: Op, ty: Type, mut args: Vec<Datum>, is_signed: bool) -> Datum {
        match op {
            Op::Call(callee) => return self.call(callee, &args),
            Op::Variable => {
                let pointee = self.module.pool.types.as_pointer(ty).unwrap().1;
                self.cells.push(self.filled(pointee, &mut || self.fresh.clone()));
                return Datum::Pointer(self.cells.len() - 1, Vec::new());
            }
            Op::Access => {
                let Datum::Pointer(cell, path) = &args[0] else { panic!("{:?} is indexed", args[0]) };
                return Datum::Pointer(*cell, [&path[..], &[args[1].word()]].concat());
            }
            Op::Load => return self.place(&args[0]).clone(),
            Op::Store => *self.place(&args[0]) = args[1].clone(),
            Op::Printf(_) => self.printed.push(args.remove(0)),
            Op::Barrier(_) => self.change_shared_memory(),
            Op::Construct => return Datum::Parts(args),
            Op::Extract(index) => return args[0].part(index),
            Op::ExtractDynamic => return args[0].part(args[1].word()),
            Op::Insert(index) => *args[0].part_mut(index) = args[1].clone(),
            Op::Shuffle(pattern) => {
                let [Datum::Parts(a), Datum::Parts(b)] = &args[..] else { panic!("{args:?} are shuffled") };
                let both = [&a[..], &b[..]].concat();
                return Datum::Parts(
                    pattern[..ty.lanes().into()].iter().map(|&at| both[at as usize].clone()).collect(),
                );
            }
            _ if ty.lanes() == 1 => return arithmetic(op, ty, &args, is_signed),
            _ => {
                let lane = |lane: u8| args.iter().map(|arg| arg.part(lane.into())).collect::<Vec<_>>();
                return Datum::Parts((0..ty.lanes()).map(|at| arithmetic(op, ty, &lane(at), is_signed)).collect());
            }
        }
        args.into_iter().next().unwrap_or(Datum::Undefined)
    }

    /// Prints it and scrambles it, as other threads might.
    fn change_shared_memory(&mut self) {
        for (index, global) in self.module.globals.iter().enumerate().filter(|(_, g)| g.space == Space::Workgroup) {
            let mut next = self.printed.len() as u32;
            let fresh = self.filled(global.ty, &mut || {
                next += 1;
                Datum::Word(next)
            });
            self.printed.push(std::mem::replace(&mut self.cells[index], fresh));
        }
    }
}

fn arithmetic(op: Op, ty: Type, args: &[Datum], is_signed: bool) -> Datum {
    if op == Op::Select && args[0] != Datum::Undefined {
        return args[if args[0].word() != 0 { 1 } else { 2 }].clone();
    }
    if args.contains(&Datum::Undefined) {
        assert!(op != Op::Binary(Binary::Divide) || args[1] != Datum::Undefined, "an undefined divisor");
        return Datum::Undefined;
    }
    let widen = |datum: &Datum| if is_signed { i64::from(datum.word() as i32) } else { datum.word().into() };
    let (a, b) = (widen(&args[0]), args.get(1).map_or(0, widen));
    let result = match op {
        Op::Binary(Binary::Add) => a + b,
        Op::Binary(Binary::Subtract) => a - b,
        Op::Binary(Binary::Multiply) => a.wrapping_mul(b),
        Op::Binary(Binary::Divide) => a / b,
        Op::Binary(Binary::Remainder) => a % b,
        Op::Binary(Binary::And) => a & b,
        Op::Binary(Binary::Or) => a | b,
        Op::Binary(Binary::Xor) => a ^ b,
        Op::Binary(Binary::ShiftLeft) => a << b,
        Op::Binary(Binary::ShiftRight) => a >> b,
        Op::Compare(Compare::Equal) => (a == b).into(),
        Op::Compare(Compare::NotEqual) => (a != b).into(),
        Op::Compare(Compare::Less) => (a < b).into(),
        Op::Compare(Compare::LessEqual) => (a <= b).into(),
        Op::Compare(Compare::Greater) => (a > b).into(),
        Op::Compare(Compare::GreaterEqual) => (a >= b).into(),
        Op::Math(Math::Min) => a.min(b),
        Op::Math(Math::Max) => a.max(b),
        Op::Negate => -a,
        Op::Not if ty.as_vector().unwrap().0.bits() == 1 => a ^ 1,
        Op::Not => !a,
        Op::Bitcast | Op::Convert | Op::Precise => a,
        _ => panic!("{op:?} is run"),
    };
    Datum::Word(result as u32)
}
