//! Writes a [`Program`]. Every method takes `&self`, so that calls can nest as the expressions do.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use crate::program::{CELL, Float, Instruction, Integer, Op, Program, Register, label, system};
use crate::scalar::{Scalar, Type, encode};
use crate::world::{Pointer, Region};

/// No type and no thread's variables may have more scalars.
pub const MOST_CELLS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Label(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Private,
    Shared,
}

pub struct Builder {
    program: RefCell<Program>,
    constants: RefCell<FxHashMap<(Type, u64), Register>>,
    places: RefCell<Vec<u32>>,
    undefined: Cell<Register>,
}

impl Builder {
    pub fn new() -> Builder {
        let program = Program { registers: vec![Scalar::default(); system::COUNT as usize], ..Program::default() };
        let builder = Builder {
            program: program.into(),
            constants: RefCell::default(),
            places: RefCell::default(),
            undefined: Cell::default(),
        };
        builder.undefined.set(builder.register());
        builder
    }

    pub fn register(&self) -> Register {
        let registers = &mut self.program.borrow_mut().registers;
        registers.push(Scalar::UNDEFINED);
        registers.len() as Register - 1
    }

    pub fn registers(&self, count: usize) -> Vec<Register> {
        (0..count).map(|_| self.register()).collect()
    }

    pub fn undefined(&self) -> Register {
        self.undefined.get()
    }

    pub fn constant(&self, ty: Type, bits: u64) -> Register {
        *self.constants.borrow_mut().entry((ty, bits)).or_insert_with(|| {
            let register = self.register();
            self.program.borrow_mut().registers[register as usize] = Scalar::constant(ty, bits);
            register
        })
    }

    /// The value of a constant integer's register.
    pub fn known(&self, register: Register) -> Option<u64> {
        let value = self.program.borrow().registers[register as usize];
        (register >= system::COUNT && value.unknown == 0).then_some(value.bits)
    }

    pub fn int(&self, value: u64) -> Register {
        self.constant(Type::POINTER, value)
    }

    pub fn number(&self, ty: Type, value: f64) -> Register {
        self.constant(ty, encode(value, ty.bits()))
    }

    pub fn emit(&self, op: Op, ty: Type, operands: &[Register]) -> Register {
        let result = self.register();
        self.program.borrow_mut().code.push(Instruction { op, ty, result, operands: operands.into() });
        result
    }

    /// An instruction without a result.
    pub fn perform(&self, op: Op, ty: Type, operands: &[Register]) {
        let instruction = Instruction { op, ty, result: self.undefined(), operands: operands.into() };
        self.program.borrow_mut().code.push(instruction);
    }

    pub fn control(&self, op: Op) {
        self.perform(op, Type::BOOL, &[]);
    }

    pub fn assign(&self, targets: &[Register], sources: &[Register]) {
        for (&result, &source) in targets.iter().zip(sources) {
            let instruction = Instruction { op: Op::Move, ty: Type::POINTER, result, operands: [source][..].into() };
            self.program.borrow_mut().code.push(instruction);
        }
    }

    pub fn copy(&self, sources: &[Register]) -> Vec<Register> {
        sources.iter().map(|&source| self.emit(Op::Move, Type::POINTER, &[source])).collect()
    }

    pub fn integer(&self, op: Integer, ty: Type, left: Register, right: Register) -> Register {
        self.emit(Op::Integer(op), Type::Int(ty.bits()), &[left, right])
    }

    /// The same, with a constant on the right.
    pub fn integer_by(&self, op: Integer, ty: Type, left: Register, right: u64) -> Register {
        self.integer(op, ty, left, self.int(right))
    }

    pub fn float(&self, op: Float, ty: Type, operands: &[Register]) -> Register {
        self.emit(Op::Float(op), ty, operands)
    }

    pub fn select(&self, condition: Register, if_true: Register, if_false: Register) -> Register {
        self.emit(Op::Select, Type::BOOL, &[condition, if_true, if_false])
    }

    pub fn new_label(&self) -> Label {
        let mut places = self.places.borrow_mut();
        places.push(0);
        Label(places.len() as u32 - 1)
    }

    /// Code must jump to the start of a loop, and not run into it.
    pub fn place(&self, label: Label) {
        self.places.borrow_mut()[label.0 as usize] = self.program.borrow().code.len() as u32;
    }

    pub fn jump(&self, target: Label) {
        self.control(Op::Jump(target.0));
    }

    pub fn jump_if(&self, condition: Register, target: Label) {
        self.perform(Op::JumpIf(target.0), Type::BOOL, &[condition]);
    }

    pub fn call(&self, target: Label) {
        self.control(Op::Call(target.0));
    }

    pub fn when(&self, condition: Register, body: impl FnOnce()) {
        let end = self.new_label();
        self.jump_if(self.not(condition), end);
        body();
        self.place(end);
    }

    pub fn in_first_thread(&self, body: impl FnOnce()) {
        self.when(self.integer_by(Integer::Equal, Type::WORD, system::THREAD, 0), body);
    }

    /// The address of a new variable. Its first cells start with the constants' values, and the rest undefined.
    pub fn variable(&self, storage: Storage, cells: usize, initial: &[Register]) -> Result<Register> {
        let pointer = {
            let Program { registers, private, shared, .. } = &mut *self.program.borrow_mut();
            let (region, memory) = match storage {
                Storage::Private => (Region::PRIVATE, private),
                Storage::Shared => (Region::SHARED, shared),
            };
            let start = memory.len();
            ensure!(start + cells <= MOST_CELLS, "its variables are too large");
            memory.extend(initial.iter().map(|&register| registers[register as usize]));
            memory.resize(start + cells, Scalar::UNDEFINED);
            Pointer::to(region).plus(start as u32 * CELL)
        };
        Ok(self.int(pointer.0))
    }

    pub fn label(&self, name: &str) -> Register {
        let number = label(name);
        self.program.borrow_mut().labels.entry(number).or_insert_with(|| name.to_owned());
        self.int(number)
    }

    pub fn child(&self, parent: Register, index: Register) -> Register {
        self.emit(Op::Child, Type::WORD, &[parent, index])
    }

    pub fn named(&self, parent: Register, name: &str) -> Register {
        self.emit(Op::Child, Type::POINTER, &[parent, self.label(name)])
    }

    /// A region whose contents follow from the seed until they are written.
    pub fn seeded(&self, name: &str) -> Register {
        self.named(self.int(Pointer::to(Region::SEEDED).0), name)
    }

    /// A region whose contents are undefined until they are written.
    pub fn output(&self, name: &str) -> Register {
        self.named(self.int(Pointer::to(Region::OUTPUTS).0), name)
    }

    pub fn per_thread(&self, region: Register) -> Register {
        self.child(region, system::THREAD)
    }

    pub fn index(&self, pointer: Register, (index, ty): (Register, Type), stride: u32, length: u32) -> Register {
        match self.known(index) {
            Some(0) => pointer,
            _ => self.emit(Op::Index { stride, length }, ty, &[pointer, index]),
        }
    }

    pub fn offset(&self, pointer: Register, bytes: u32) -> Register {
        self.index(pointer, (self.int(bytes.into()), Type::WORD), 1, 0)
    }

    pub fn load(&self, ty: Type, pointer: Register, offset: u32) -> Register {
        self.emit(Op::Load(offset), ty, &[pointer])
    }

    pub fn store(&self, ty: Type, pointer: Register, offset: u32, value: Register) {
        self.perform(Op::Store(offset), ty, &[pointer, value]);
    }

    pub fn load_cells(&self, types: &[Type], pointer: Register) -> Vec<Register> {
        (0..).zip(types).map(|(cell, &ty)| self.load(ty, pointer, cell * CELL)).collect()
    }

    pub fn store_cells(&self, types: &[Type], pointer: Register, values: &[Register]) {
        for ((cell, &ty), &value) in (0..).zip(types).zip(values) {
            self.store(ty, pointer, cell * CELL, value);
        }
    }

    pub fn finish(self, group_size: Option<[u32; 3]>) -> Program {
        let (mut program, places) = (self.program.into_inner(), self.places.into_inner());
        let positions = drop_unused_reads(&mut program);
        let mut loops = BTreeMap::new();
        for (position, instruction) in (0..).zip(&mut program.code) {
            let is_call = matches!(instruction.op, Op::Call(_));
            if let Op::Jump(target) | Op::JumpIf(target) | Op::Call(target) = &mut instruction.op {
                *target = positions[places[*target as usize] as usize];
                if !is_call && *target <= position {
                    loops.insert(*target, position);
                }
            }
        }
        retype_loads(&mut program);
        Program { loops: loops.into_iter().map(|(start, end)| start..=end).collect(), group_size, ..program }
    }
}

/// A load that nothing uses must not decide the type of a seeded word. Returns each old position's new one.
fn drop_unused_reads(program: &mut Program) -> Vec<u32> {
    let mut is_used = vec![false; program.registers.len()];
    let mut is_kept = vec![false; program.code.len()];
    for (instruction, is_kept) in program.code.iter().zip(&mut is_kept).rev() {
        // Only a move's result can be used by code that comes before it.
        let is_read = matches!(instruction.op, Op::Load(_) | Op::Child | Op::Filter | Op::Convert(..));
        *is_kept = !is_read || is_used[instruction.result as usize];
        if *is_kept {
            instruction.operands.iter().for_each(|&operand| is_used[operand as usize] = true);
        }
    }
    let mut positions = vec![0];
    positions.extend(is_kept.iter().scan(0, |count, &is_kept| {
        *count += u32::from(is_kept);
        Some(*count)
    }));
    let mut is_kept = is_kept.into_iter();
    program.code.retain(|_| is_kept.next() == Some(true));
    positions
}

/// A word of a byte-address buffer is loaded as an integer, but should be seeded as a float if it is used as one.
fn retype_loads(program: &mut Program) {
    let mut is_float = vec![false; program.registers.len()];
    for instruction in program.code.iter_mut().rev() {
        let takes_floats = match instruction.op {
            Op::Float(_) | Op::Compare(_) | Op::Convert(..) | Op::Store(_) => instruction.ty.is_float(),
            Op::Filter => true,
            Op::Move | Op::Select => is_float[instruction.result as usize],
            Op::Load(_) if is_float[instruction.result as usize] && instruction.ty.bits() >= 16 => {
                instruction.ty = Type::Float(instruction.ty.bits());
                false
            }
            _ => false,
        };
        let leading = usize::from(matches!(instruction.op, Op::Store(_) | Op::Filter | Op::Select));
        if takes_floats {
            instruction.operands[leading..].iter().for_each(|&operand| is_float[operand as usize] = true);
        }
    }
}
