//! Makes random programs, shaped as lowering shapes them, that end and have no undefined behaviour.

use hlslc_interface::{BranchHint, LoopHint, Scalar};
use hlslc_ir::{
    Barrier, Binary, Builder, Compare, Function, FunctionId, Global, GlobalKind, Linkage, Math, Module, Op, Space,
    Type, Value,
};
use hlslc_source::Span;

pub struct Random(pub u64);

impl Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as u32 % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}

struct Generator<'a> {
    random: &'a mut Random,
    out: Builder<'a>,
    types: &'a [Type],
    callees: &'a [Function],
    /// The pointers and the values that are in scope.
    pointers: Vec<Value>,
    values: Vec<Value>,
    /// The constructs that may be left.
    targets: Vec<Value>,
}

/// Adds globals and functions to an empty module. The last function is an entry point's.
pub fn generate(module: &mut Module, random: &mut Random) {
    let table = &mut module.pool.types;
    let vector = Type::vector(Scalar::U32, 3);
    let (array, matrix) = (table.array(Type::U32, 3), table.matrix(Scalar::U32, 2, 3));
    let inner = table.tuple(&[Type::I32, array, vector]);
    let inners = table.array(inner, 2);
    let outer = table.tuple(&[Type::BOOL, inners, Type::U32]);
    let (pair, flags) = (Type::vector(Scalar::U32, 2), Type::vector(Scalar::Bool, 3));
    let types = [Type::U32, Type::U32, Type::I32, Type::BOOL, vector, pair, flags, array, matrix, inner, inners, outer];

    let mut globals = Vec::new();
    for (space, ty) in
        [(Space::Input, outer), (Space::Input, matrix), (Space::Workgroup, array), (Space::Private, inner)]
            .into_iter()
            .chain([(Space::Private, random.pick(&types)), (Space::Private, array)])
    {
        let initializer = (space == Space::Private).then(|| constant(&mut module.pool, random, ty));
        let id = module.add_global(Global {
            kind: GlobalKind::Variable { initializer },
            ..Global::variable("", space, ty, Span::NONE)
        });
        globals.push(module.address_of(id));
    }
    for left in (0..=random.below(4)).rev() {
        let mut function = Function::new(format!("f{left}"), Span::NONE);
        function.linkage = Linkage::Entry;
        if left > 0 {
            let pointer = module.pool.types.pointer(Space::Function, random.pick(&types));
            function.parameters = vec![random.pick(&types), pointer].into();
            function.result = random.pick(&types);
            function.linkage = if random.below(8) == 0 { Linkage::NoInline } else { Linkage::Internal };
        }
        let (out, callees) = (Builder::new(&mut module.pool, function), &module.functions[..]);
        let (pointers, values, targets) = (globals.clone(), Vec::new(), Vec::new());
        let function = Generator { random, out, types: &types, callees, pointers, values, targets }.body();
        module.add_function(function);
    }
}

fn constant(pool: &mut hlslc_ir::Pool, random: &mut Random, ty: Type) -> Value {
    let Some(count) = pool.types.part_count(ty) else {
        return pool.splat_bits(ty, random.pick(&[0, 0, 1, 1, 2, 3, 4, 7, 8, 255, 1 << 31, u64::MAX]));
    };
    let parts: Vec<Value> = (0..count).map(|index| constant(pool, random, pool.types.part(ty, index))).collect();
    pool.composite(ty, &parts)
}

impl Generator<'_> {
    fn body(mut self) -> Function {
        if let [value, pointer] = self.out.function.parameters[..] {
            self.values.push(self.out.emit(Op::Parameter(0), value, &[]));
            self.pointers.push(self.out.emit(Op::Parameter(1), pointer, &[]));
        }
        (0..3).for_each(|_| self.declare());
        (0..6).for_each(|_| self.statement(3));
        for pointer in self.pointers.clone().into_iter().skip(2) {
            // Shared memory is always read, since other threads run this program too.
            if self.random.below(2) == 0 || self.out.pointer_type(pointer).0 == Space::Workgroup {
                let value = self.out.load(pointer);
                self.out.emit_void(Op::Printf(0), &[value]);
            }
        }
        self.leave_function();
        self.out.function
    }

    fn leave_function(&mut self) {
        let result = Some(self.out.function.result).filter(|&ty| ty != Type::VOID).map(|ty| self.expression(ty, 2));
        self.out.emit_void(Op::Return, result.as_slice());
    }

    fn variable(&mut self, ty: Type) -> Value {
        let (variable, value) = (self.out.variable(ty), self.expression(ty, 2));
        // One that is left unset must read as zero.
        if self.random.below(4) != 0 {
            self.out.store(variable, value);
        }
        self.pointers.push(variable);
        variable
    }

    fn declare(&mut self) {
        let ty = self.random.pick(self.types);
        self.variable(ty);
    }

    /// Some statements, and then a jump away or the terminator `last` of `construct`.
    fn region(&mut self, depth: u32, last: Op, construct: Value) {
        let (pointers, values) = (self.pointers.len(), self.values.len());
        (0..self.random.below(4)).for_each(|_| self.statement(depth));
        match self.random.below(10) {
            0 if self.out.function.result != Type::VOID => self.leave_function(),
            1 | 2 if !self.targets.is_empty() => self.out.exit(self.random.pick(&self.targets), &[]),
            _ => _ = self.out.emit_void(last, &[construct]),
        }
        self.pointers.truncate(pointers);
        self.values.truncate(values);
    }

    fn statement(&mut self, depth: u32) {
        match self.random.below(if depth == 0 { 11 } else { 17 }) {
            0 => self.declare(),
            1..=6 => {
                let root = self.random.pick(&self.pointers[2..]);
                let pointer = self.pointer_into(root, None);
                let value = self.expression(self.out.pointer_type(pointer).1, 2);
                self.out.store(pointer, value);
            }
            7 | 8 => {
                let ty = self.random.pick(self.types);
                let value = self.expression(ty, 3);
                self.values.push(value);
                self.out.emit_void(Op::Printf(0), &[value]);
            }
            9 if self.random.below(3) == 0 => {
                self.out.emit_void(Op::Barrier(Barrier { device_memory: false, group_memory: true, sync: true }), &[]);
            }
            9 | 10 => self.call(),
            11..=13 => {
                let condition = self.expression(Type::BOOL, 2);
                let hint = self.random.pick(&[BranchHint::None, BranchHint::Flatten]);
                let construct = self.out.emit_void(Op::If(hint), &[condition]);
                for marker in [Op::Else, Op::End] {
                    self.region(depth - 1, Op::Exit, construct);
                    self.out.emit_void(marker, &[]);
                }
            }
            14 => self.switch(depth - 1),
            _ => self.counted_loop(depth - 1),
        }
    }

    fn call(&mut self) {
        if self.callees.is_empty() {
            return;
        }
        let id = FunctionId(self.random.below(self.callees.len() as u32));
        let callee = &self.callees[id.index()];
        let value = self.expression(callee.parameters[0], 1);
        let pointer = self.variable(self.out.pool.types.as_pointer(callee.parameters[1]).unwrap().1);
        self.values.push(self.out.emit(Op::Call(id), callee.result, &[value, pointer]));
    }

    fn switch(&mut self, depth: u32) {
        let selector = self.index(5);
        let construct = self.out.emit_void(Op::Switch(BranchHint::None), &[selector]);
        self.targets.push(construct);
        let cases = 1 + self.random.below(4);
        let default = self.random.below(cases);
        for case in 0..cases {
            let label = self.out.pool.u32(case);
            self.out.emit_void(Op::Case { default: case == default }, &[label]);
            let falls = case + 1 < cases && self.random.below(2) == 0;
            self.region(depth, if falls { Op::Fallthrough } else { Op::Exit }, construct);
        }
        self.targets.pop();
        self.out.emit_void(Op::End, &[]);
    }

    fn counted_loop(&mut self, depth: u32) {
        let (counter, zero, limit) = (self.out.variable(Type::U32), self.out.pool.u32(0), self.index(4));
        self.out.store(counter, zero);
        let hint = self.random.pick(&[LoopHint::None, LoopHint::Unroll, LoopHint::Keep]);
        let construct = self.out.emit_void(Op::Loop(hint), &[]);
        let count = self.out.load(counter);
        let goes_on = self.out.compare(Compare::Less, count, limit);
        let test = self.out.emit_void(Op::If(BranchHint::None), &[goes_on]);
        for (target, marker) in [(test, Op::Else), (construct, Op::End)] {
            self.out.exit(target, &[]);
            self.out.emit_void(marker, &[]);
        }
        let body = self.out.emit_void(Op::Block, &[]);
        self.targets.extend([construct, body]);
        self.values.extend([count; 3]);
        self.region(depth, Op::Exit, body);
        self.values.truncate(self.values.len() - 3);
        self.targets.truncate(self.targets.len() - 2);
        self.out.emit_void(Op::End, &[]);
        let next = self.out.binary_with(Binary::Add, count, 1.0);
        self.out.store(counter, next);
        self.out.emit_void(Op::Repeat, &[construct]);
        self.out.emit_void(Op::End, &[]);
    }

    fn index(&mut self, count: u32) -> Value {
        if self.random.below(3) != 0 {
            return self.out.pool.u32(self.random.below(count));
        }
        let index = self.expression(Type::U32, 0);
        self.out.binary_with(Binary::Remainder, index, count.into())
    }

    fn part_index(&mut self, whole: Type) -> Option<Value> {
        let count = self.out.pool.types.part_count(whole)?;
        let is_struct = self.out.pool.types.as_struct(whole).is_some();
        Some(if is_struct { self.out.pool.u32(self.random.below(count)) } else { self.index(count) })
    }

    /// Goes down at random, but stops at the `wanted` type.
    fn pointer_into(&mut self, mut pointer: Value, wanted: Option<Type>) -> Value {
        loop {
            let ty = self.out.pointer_type(pointer).1;
            let stops = wanted.map_or_else(|| self.random.below(4) == 0, |wanted| wanted == ty);
            let Some(index) = (!stops).then(|| self.part_index(ty)).flatten() else { return pointer };
            pointer = self.out.access(pointer, index);
        }
    }

    fn existing(&mut self, ty: Type) -> Option<Value> {
        let mut value = if self.values.is_empty() || self.random.below(2) == 0 {
            let root = self.random.pick(&self.pointers);
            let wanted = (self.random.below(4) != 0).then_some(ty);
            let pointer = self.pointer_into(root, wanted);
            self.out.load(pointer)
        } else {
            self.random.pick(&self.values)
        };
        while self.out.type_of(value) != ty {
            let whole = self.out.type_of(value);
            let index = self.part_index(whole)?;
            value = match self.out.pool.as_bits(index) {
                Some(index) => self.out.extract(value, index as u32),
                None => self.out.emit(Op::ExtractDynamic, self.out.pool.types.part(whole, 0), &[value, index]),
            };
        }
        Some(value)
    }

    fn expression(&mut self, ty: Type, depth: u32) -> Value {
        if depth == 0 || self.random.below(4) == 0 {
            let found = (0..self.random.below(6)).find_map(|_| self.existing(ty));
            return found.unwrap_or_else(|| constant(self.out.pool, self.random, ty));
        }
        let count = self.out.pool.types.part_count(ty);
        match (self.random.below(if ty.as_vector().is_some() { 12 } else { 3 }), count) {
            (0, _) => {
                let condition = if self.random.below(2) == 0 { ty.with_scalar(Scalar::Bool) } else { Type::BOOL };
                let [condition, a, b] = [condition, ty, ty].map(|ty| self.expression(ty, depth - 1));
                self.out.select(condition, a, b)
            }
            (1, Some(count)) => {
                let part = |index| self.expression(self.out.pool.types.part(ty, index), depth - 1);
                let parts: Vec<Value> = (0..count).map(part).collect();
                self.out.construct(ty, &parts)
            }
            (2, Some(count)) => {
                let index = self.random.below(count);
                let [whole, part] = [ty, self.out.pool.types.part(ty, index)].map(|ty| self.expression(ty, depth - 1));
                self.out.insert(whole, index, part)
            }
            (3..=5, _) => {
                let whole = self.expression(Type::vector(ty.as_vector().unwrap().0, 3), depth - 1);
                let components: Vec<u8> = (0..ty.lanes()).map(|_| self.random.below(3) as u8).collect();
                self.out.swizzle(whole, &components)
            }
            _ => self.arithmetic(ty, depth - 1),
        }
    }

    fn arithmetic(&mut self, ty: Type, depth: u32) -> Value {
        use {Binary::*, Compare::*};
        let scalar = ty.as_vector().unwrap().0;
        if scalar == Scalar::Bool && self.random.below(2) == 0 {
            let compared = ty.with_scalar(self.random.pick(&[Scalar::U32, Scalar::I32]));
            let [a, b] = [compared; 2].map(|ty| self.expression(ty, depth));
            return self.out.compare(
                self.random.pick(&[Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual]),
                a,
                b,
            );
        }
        let [a, b] = [ty; 2].map(|ty| self.expression(ty, depth));
        match self.random.below(if scalar == Scalar::Bool { 3 } else { 11 }) {
            0 | 1 => self.out.binary(self.random.pick(&[And, Or, Xor]), a, b),
            2 => self.out.emit_like(self.random.pick(&[Op::Not, Op::Not, Op::Not, Op::Precise]), &[a]),
            3 => self.out.emit_like(Op::Negate, &[a]),
            4 => self.out.math(self.random.pick(&[Math::Min, Math::Max]), &[a, b]),
            5 => {
                let count = self.out.binary_with(And, b, 31.0);
                self.out.binary(self.random.pick(&[ShiftLeft, ShiftRight]), a, count)
            }
            6 => self.out.binary_with(self.random.pick(&[Divide, Remainder]), a, self.random.pick(&[1.0, 3.0, 4.0])),
            7 => {
                let other = self.random.pick(&[Scalar::U32, Scalar::I32, Scalar::Bool]);
                let value = self.expression(ty.with_scalar(other), depth);
                self.out.convert(value, scalar)
            }
            _ => self.out.binary(self.random.pick(&[Add, Subtract, Multiply]), a, b),
        }
    }
}
