//! Runs a group of threads.
//!
//! Each thread runs alone, in order, until it needs others. So atomics and racing stores come in one order however a
//! compiler has arranged the code.

mod float;
mod integer;
mod wave;

use std::collections::{BTreeMap, BTreeSet};

use crate::memory::Memory;
use crate::program::{CELL, Combine, Instruction, Integer, Op, Program, label, system};
use crate::scalar::{Scalar, Type, signed};
use crate::world::{Pointer, Region, World};

/// Which threads to run, and for how many steps.
#[derive(Clone, Copy)]
pub struct Launch {
    pub group: [u32; 3],
    pub threads: u32,
    pub wave_size: u32,
    pub thread_steps: u64,
    pub total_steps: u64,
}

/// What runs leave behind.
#[derive(Default)]
pub struct Outcome {
    pub memory: Memory,
    /// The labels that say how each resource was used.
    pub declarations: BTreeMap<Pointer, BTreeSet<u64>>,
    /// The threads that branched or stored by a value that was not known. Nothing that they did afterwards is known.
    pub astray: BTreeSet<u32>,
    pub steps: u64,
    pub longest_thread: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    OutOfSteps,
    Unreachable,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Running,
    AtWaveOperation,
    AtBarrier,
    Finished,
}

struct Thread {
    number: u32,
    state: State,
    place: u32,
    calls: Vec<u32>,
    iterations: Vec<u32>,
    registers: Vec<Scalar>,
    private: Vec<Scalar>,
    events: u64,
    steps: u64,
    is_astray: bool,
    is_helper: bool,
}

impl Thread {
    fn new(program: &Program, launch: &Launch, number: u32) -> Thread {
        let mut registers = program.registers.clone();
        let mut set = |register, value: u32| registers[register as usize] = Scalar::exact(value.into());
        set(system::THREAD, number);
        set(system::LANE, number % launch.wave_size);
        set(system::WAVE, number / launch.wave_size);
        set(system::WAVE_SIZE, launch.wave_size);
        let size = program.group_size.unwrap_or([launch.threads, 1, 1]);
        let local = [number % size[0], number / size[0] % size[1], number / (size[0] * size[1])];
        for (axis, offset) in (0..3).zip(0..) {
            set(system::LOCAL_ID + offset, local[axis]);
            set(system::GROUP_ID + offset, launch.group[axis]);
            set(system::GLOBAL_ID + offset, launch.group[axis] * size[axis] + local[axis]);
        }
        Thread {
            number,
            state: State::Running,
            place: 0,
            calls: Vec::new(),
            iterations: vec![0; program.loops.len()],
            registers,
            private: program.private.clone(),
            events: 0,
            steps: 0,
            is_astray: false,
            is_helper: false,
        }
    }
}

fn combine(op: Combine, ty: Type, a: Scalar, b: Scalar) -> Scalar {
    match op {
        Combine::Integer(op) => integer::apply(op, ty.bits(), a, b),
        Combine::Float(op) => float::apply(op, ty.bits(), [a, b, Scalar::default()]),
        Combine::Replace => b,
    }
}

struct Machine<'a> {
    program: &'a Program,
    launch: Launch,
    world: &'a mut World,
    outcome: &'a mut Outcome,
    shared: Vec<Scalar>,
    /// For each place, the loop that starts there.
    loop_starts: Vec<Option<u32>>,
}

pub fn run(program: &Program, launch: Launch, world: &mut World, outcome: &mut Outcome) -> Result<(), Fault> {
    let mut loop_starts = vec![None; program.code.len() + 1];
    (0..).zip(&program.loops).for_each(|(index, code)| loop_starts[*code.start() as usize] = Some(index));
    let mut machine = Machine { program, launch, world, outcome, shared: program.shared.clone(), loop_starts };
    let mut threads: Vec<_> = (0..launch.threads).map(|number| Thread::new(program, &launch, number)).collect();
    let ending = machine.run_group(&mut threads);
    outcome.astray.extend(threads.iter().filter(|thread| thread.is_astray).map(|thread| thread.number));
    outcome.longest_thread = threads.iter().map(|thread| thread.steps).max().unwrap_or(0);
    let is_discarded = |number: u32| threads.get(number as usize).is_some_and(|thread| thread.is_helper);
    outcome.memory.forget(|store| is_discarded(store.thread) && world.root(store.start.region()) == Region::OUTPUTS);
    ending
}

impl Machine<'_> {
    fn run_group(&mut self, threads: &mut [Thread]) -> Result<(), Fault> {
        while threads.iter().any(|thread| thread.state != State::Finished) {
            for wave in threads.chunks_mut(self.launch.wave_size as usize) {
                wave.iter_mut().filter(|it| it.state == State::AtBarrier).for_each(|it| it.state = State::Running);
                loop {
                    wave.iter_mut().try_for_each(|thread| self.run_thread(thread))?;
                    if !wave::advance(self.program, wave) {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn run_thread(&mut self, thread: &mut Thread) -> Result<(), Fault> {
        let (program, before) = (self.program, thread.steps);
        let limit = self.launch.thread_steps.min(before + self.launch.total_steps.saturating_sub(self.outcome.steps));
        while thread.state == State::Running {
            thread.steps += 1;
            if thread.steps > limit {
                return Err(Fault::OutOfSteps);
            }
            let instruction = program.code.get(thread.place as usize).ok_or(Fault::Unreachable)?;
            thread.place += 1;
            match self.compute(thread, instruction) {
                Some(result) => thread.registers[instruction.result as usize] = result,
                None => self.act(thread, instruction)?,
            }
        }
        self.outcome.steps += thread.steps - before;
        Ok(())
    }

    /// `None` for the instructions without a result of the thread's own.
    #[inline]
    fn compute(&mut self, thread: &mut Thread, instruction: &Instruction) -> Option<Scalar> {
        let (ty, operands) = (instruction.ty, &instruction.operands[..]);
        let operand = |index| operands.get(index).map_or(Scalar::default(), |&it| thread.registers[it as usize]);
        Some(match instruction.op {
            Op::Move => operand(0),
            Op::Select => float::select(operand(0), operand(1), operand(2)),
            Op::Integer(op) => integer::apply(op, ty.bits(), operand(0), operand(1)),
            Op::Float(op) => float::apply(op, ty.bits(), [operand(0), operand(1), operand(2)]),
            Op::Compare(accepted) => float::compare(accepted, ty.bits(), operand(0), operand(1)),
            Op::Convert(to, sign) => float::convert(operand(0), ty, to, sign),
            Op::PackHalf => float::pack_half(operand(0)),
            Op::Index { stride, length } => {
                let (base, index) = (operand(0), operand(1).as_integer(ty.bits()));
                let bytes = (signed(index.bits, ty.bits()) as u32).wrapping_mul(stride);
                let bits = Pointer(base.bits).plus(bytes).0;
                let is_outside = length != 0 && index.bits >= length.into();
                if is_outside { Scalar::unsure(bits) } else { Scalar::exact(bits).resting_on(&[base, index]) }
            }
            Op::Child => {
                let (parent, index) = (operand(0), operand(1).as_integer(ty.bits()));
                Scalar::exact(self.world.child(Pointer(parent.bits), index.bits).0).resting_on(&[parent, index])
            }
            Op::Filter => {
                let hash = self.world.hash(Pointer(operand(0).bits));
                float::filter(ty, hash, (1..operands.len()).map(operand)).resting_on(&[operand(0)])
            }
            Op::Load(offset) => self.load(thread, operand(0), offset, ty),
            Op::Atomic(op) => {
                let (pointer, value, expected) = (operand(0), operand(1), operand(2));
                let old = self.load(thread, pointer, 0, ty);
                let new = match operands.len() {
                    2 => combine(op, ty, old, value),
                    _ => float::select(integer::apply(Integer::Equal, ty.bits(), old, expected), value, old),
                };
                self.store(thread, pointer, 0, ty, new);
                if thread.is_helper { Scalar::unsure(old.bits) } else { old }
            }
            Op::Event => {
                let path = [thread.number.into(), thread.events, operand(0).bits];
                thread.events += 1;
                Scalar::exact(path.into_iter().fold(Pointer::to(Region::EVENTS), |at, it| self.world.child(at, it)).0)
            }
            _ => return None,
        })
    }

    fn act(&mut self, thread: &mut Thread, instruction: &Instruction) -> Result<(), Fault> {
        let operand = |index: usize| thread.registers[instruction.operands[index] as usize];
        match instruction.op {
            Op::Store(offset) => self.store(thread, operand(0), offset, instruction.ty, operand(1)),
            Op::Declare if operand(0).unknown == 0 && !thread.is_astray => {
                self.outcome.declarations.entry(Pointer(operand(0).bits)).or_default().insert(operand(1).bits);
            }
            Op::Wave(_) => {
                thread.place -= 1;
                thread.state = State::AtWaveOperation;
            }
            Op::Barrier => thread.state = State::AtBarrier,
            Op::Discard if !thread.is_helper => {
                let events = self.world.child(Pointer::to(Region::EVENTS), thread.number.into());
                let record = Scalar::exact(self.world.child(events, label("discard")).0);
                self.store(thread, record, 0, Type::BOOL, Scalar::exact(1));
                thread.is_helper = true;
                thread.registers[system::IS_HELPER as usize] = Scalar::exact(1);
            }
            Op::Jump(target) => self.jump(thread, target),
            Op::JumpIf(target) => {
                let condition = operand(0);
                thread.is_astray |= condition.unknown & 1 != 0;
                if condition.bits & 1 != 0 {
                    self.jump(thread, target);
                }
            }
            Op::Call(target) => {
                thread.calls.push(thread.place - 1);
                thread.place = target;
            }
            Op::Return => thread.place = thread.calls.pop().ok_or(Fault::Unreachable)? + 1,
            Op::Unreachable if !thread.is_astray => return Err(Fault::Unreachable),
            Op::Stop | Op::Unreachable => thread.state = State::Finished,
            _ => {}
        }
        Ok(())
    }

    fn jump(&self, thread: &mut Thread, target: u32) {
        if let Some(index) = self.loop_starts[target as usize] {
            let iteration = &mut thread.iterations[index as usize];
            *iteration = if target < thread.place { *iteration + 1 } else { 0 };
        }
        thread.place = target;
    }

    fn load(&mut self, thread: &Thread, address: Scalar, offset: u32, ty: Type) -> Scalar {
        let pointer = Pointer(address.bits).plus(offset);
        let cell =
            |cells: &[Scalar]| cells.get((pointer.offset() / CELL) as usize).copied().unwrap_or(Scalar::unsure(0));
        let value = match pointer.region() {
            Region::PRIVATE => cell(&thread.private),
            Region::SHARED => cell(&self.shared),
            _ => self.outcome.memory.read(self.world, pointer, ty),
        };
        if address.unknown == 0 { value } else { Scalar::unsure(value.bits).resting_on(&[address]) }
    }

    fn store(&mut self, thread: &mut Thread, address: Scalar, offset: u32, ty: Type, value: Scalar) {
        let pointer = Pointer(address.bits).plus(offset);
        thread.is_astray |= address.unknown != 0;
        let seen = if thread.is_astray { Scalar::unsure(value.bits) } else { value };
        let set = |cells: &mut [Scalar], value| {
            if let Some(cell) = cells.get_mut((pointer.offset() / CELL) as usize) {
                *cell = value;
            }
        };
        match pointer.region() {
            Region::PRIVATE => set(&mut thread.private, value),
            Region::SHARED => set(&mut self.shared, seen),
            _ if thread.is_helper => {}
            _ => self.outcome.memory.write(pointer, ty, seen, thread.number),
        }
    }
}
