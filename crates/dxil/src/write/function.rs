//! Writes one function: its prologue, its values and its calls.

use std::collections::BTreeSet;

use hlslc_bitcode as llvm;
use hlslc_container::flags::Flag;
use hlslc_interface::Scalar;
use hlslc_ir::{Constant, Function, FunctionId, GlobalId, Linkage, Op, Pool, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::control::Flow;
use super::debug::Progress;
use super::types::{GROUP_SHARED_SPACE, scalar_type};
use super::{Part, Writer, WrittenFunction};
use crate::flags::Needs;
use crate::handles::non_uniform_values;
use crate::operation::Operation;
use crate::target::{LOAD_WHOLE, OPAQUE_TRUE, STORE_WHOLE};

#[derive(Clone, Copy)]
pub enum Emitted {
    Nothing,
    One(llvm::Value),
    /// Vectors exist only at calls and in dot products, so the short ones are kept as their components.
    Components([llvm::Value; 4]),
}

pub struct FunctionWriter<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub function: &'w Function,
    pub pool: &'w Pool,
    pub body: llvm::Body,
    pub values: Vec<Emitted>,
    pub flow: Flow,
    pub progress: Progress,
    pub needs: Needs,
    /// Whether the instruction being written is precise.
    pub precise: bool,
    /// The payloads, which are parameters or locals here.
    pub payloads: FxHashMap<GlobalId, llvm::Value>,
    /// For each instruction that gives a struct, a bit for each field that is read.
    pub used_fields: Vec<u8>,
    pub non_uniform: Vec<bool>,
    /// The handles whose counters are used.
    pub counted_handles: FxHashSet<Value>,
    pub resources: BTreeSet<u32>,
    imports: BTreeSet<u32>,
    /// The functions called that are not DXIL's own.
    callees: FxHashSet<llvm::Value>,
    no_hit: Option<llvm::Value>,
}

pub fn write(writer: &mut Writer, id: FunctionId, entry_index: Option<usize>) -> WrittenFunction {
    let (program, function) = (writer.program, writer.module.function(id));
    let entry = entry_index.map(|index| &program.entries[index]);
    let mut used_fields = vec![0; function.insts.len()];
    for inst in &function.insts {
        if let (Op::Extract(field), [whole]) = (inst.op, function.args_of(inst))
            && !whole.is_constant()
            && field < u8::BITS
        {
            used_fields[whole.index()] |= 1 << field;
        }
    }
    let mut this = FunctionWriter {
        function,
        pool: &program.module.pool,
        body: llvm::Body::new(&writer.parameter_types(id, entry_index)),
        values: vec![Emitted::Nothing; function.insts.len()],
        flow: Flow::new(function),
        progress: Progress::default(),
        needs: Needs::new(program),
        precise: false,
        payloads: FxHashMap::default(),
        used_fields,
        non_uniform: non_uniform_values(function, &program.module.pool),
        counted_handles: FxHashSet::default(),
        resources: BTreeSet::new(),
        imports: BTreeSet::new(),
        callees: FxHashSet::default(),
        no_hit: None,
        writer,
    };
    this.body.reserve(function.insts.len());
    this.start_records(id);
    this.allocate_variables(entry.map(|entry| entry.point));
    this.create_fixed_handles();
    this.make_no_hit();
    this.write_regions();
    if this.writer.part == Part::Code {
        this.note_types();
    }
    let FunctionWriter { body, mut needs, resources, imports, .. } = this;
    needs.finish(program, entry);
    let (value, name) = writer.functions[&id].clone();
    if writer.part == Part::Code {
        body.add_to(&mut writer.tally);
    }
    writer.llvm.define(value, body);
    WrittenFunction {
        name,
        entry: entry_index,
        needs,
        resources: Vec::from_iter(resources),
        imports: Vec::from_iter(imports),
    }
}

impl FunctionWriter<'_, '_> {
    /// Sets the flags that the validator derives from the types of instructions and their operands.
    fn note_types(&mut self) {
        let (llvm, flags) = (&self.writer.llvm, &mut self.needs.flags);
        self.body.visit_types(
            llvm,
            |callee| !self.callees.contains(&callee),
            |ty| match ty {
                llvm::Type::I32 | llvm::Type::F32 | llvm::Type::I1 => {}
                llvm::Type::F64 => flags.add(Flag::Doubles),
                llvm::Type::I64 => flags.add(Flag::Int64),
                llvm::Type::I16 | llvm::Type::F16 => flags.add(Flag::LowPrecision),
                _ => {
                    let is_shared =
                        matches!(llvm.kind(ty), llvm::TypeKind::Pointer { address_space: GROUP_SHARED_SPACE, .. });
                    flags.add_if(Flag::RequiresGroup, is_shared);
                }
            },
        );
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(self.pool, value)
    }

    /// The component type of a scalar or a vector.
    pub fn scalar_of(&self, value: Value) -> Scalar {
        self.pool.types.component_of(self.type_of(value)).unwrap_or(Scalar::U32)
    }

    fn emitted(&mut self, value: Value) -> Emitted {
        match self.pool.constant(value) {
            None => self.values[value.index()],
            Some(Constant::Global(id)) => Emitted::One(self.global(*id)),
            Some(Constant::Composite(parts)) if self.type_of(value).lanes() > 1 => self.gather(parts),
            Some(_) if self.type_of(value).lanes() > 1 => {
                Emitted::Components([self.writer.llvm.zero(scalar_type(self.scalar_of(value))); 4])
            }
            Some(_) if self.is_hit_object(value) => Emitted::One(self.no_hit.expect("the prologue has made it")),
            Some(constant) if self.is_long_vector(value) => {
                let parts = if let Constant::Composite(parts) = constant { &parts[..] } else { &[] };
                let (ty, parts) = (
                    self.writer.value_type(self.type_of(value)),
                    Vec::from_iter(parts.iter().map(|&part| self.operand(part))),
                );
                Emitted::One(if parts.is_empty() {
                    self.writer.llvm.zero(ty)
                } else {
                    self.writer.llvm.aggregate(ty, &parts)
                })
            }
            Some(_) => Emitted::One(self.writer.constant(value)),
        }
    }

    fn is_hit_object(&self, value: Value) -> bool {
        self.pool.types.kind(self.type_of(value)) == hlslc_ir::TypeKind::HitObject
    }

    pub fn is_long_vector(&self, value: Value) -> bool {
        self.pool.types.as_long_vector(self.type_of(value)).is_some()
    }

    /// The validator refuses a hit object that is undefined, so one that holds nothing stands in for it.
    fn make_no_hit(&mut self) {
        let is_undefined = |value: Value| value != Value::NONE && value.is_constant() && self.is_hit_object(value);
        if self.writer.program.model() >= 9 && self.function.all_args().any(is_undefined) {
            self.needs.note_operation(self.writer.program, Operation::HitMakeNop, &[]);
            self.no_hit = Some(self.call(Operation::HitMakeNop, llvm::Type::VOID, &[]));
        }
    }

    fn long_vector_instruction(&mut self, value: Value, op: Op, args: &[Value]) -> llvm::Value {
        let ty = self.writer.value_type(self.type_of(value));
        let (mut vector, first, parts) = match op {
            Op::Extract(lane) => {
                let vector = self.operand(args[0]);
                return self.body.extract_element(ty, vector, self.writer.i32(lane));
            }
            Op::Insert(lane) => (self.operand(args[0]), lane, &args[1..]),
            _ => (self.writer.llvm.undefined(ty), 0, args),
        };
        for (lane, &part) in (first..).zip(parts) {
            let part = self.operand(part);
            vector = self.body.insert_element(ty, vector, part, self.writer.i32(lane));
        }
        vector
    }

    fn gather(&mut self, parts: &[Value]) -> Emitted {
        Emitted::Components(std::array::from_fn(|lane| self.operand(parts[lane.min(parts.len() - 1)])))
    }

    pub fn components(&mut self, vector: Value) -> [llvm::Value; 4] {
        match self.emitted(vector) {
            Emitted::Components(components) => components,
            _ => [self.operand(vector); 4],
        }
    }

    /// A value as one operand. An undefined one is zero.
    #[inline]
    pub fn operand(&mut self, value: Value) -> llvm::Value {
        match self.values.get(value.slot()) {
            Some(&Emitted::One(operand)) => operand,
            None if self.pool.as_bits(value).is_some() => self.writer.constant(value),
            _ => self.compound_operand(value),
        }
    }

    fn compound_operand(&mut self, value: Value) -> llvm::Value {
        match self.emitted(value) {
            Emitted::One(operand) => operand,
            Emitted::Nothing => self.address(value),
            Emitted::Components(components) => {
                let ty = self.writer.value_type(self.type_of(value));
                let lanes = (0..self.type_of(value).lanes().into()).zip(components);
                let empty = self.writer.llvm.undefined(ty);
                lanes.fold(empty, |vector, (lane, it)| self.body.insert_element(ty, vector, it, self.writer.i32(lane)))
            }
        }
    }

    /// A value for one of the few places where DXIL lets it be undefined.
    pub fn operand_or_undefined(&mut self, value: Value) -> llvm::Value {
        match self.type_of(value).as_scalar().filter(|_| self.pool.is_undefined(value)) {
            Some(scalar) => self.writer.llvm.undefined(scalar_type(scalar)),
            None => self.operand(value),
        }
    }

    /// Takes a vector that has come from another function apart.
    fn receive(&mut self, value: llvm::Value, ty: Type) -> Emitted {
        let Some((scalar, length @ 2..)) = ty.as_vector() else { return Emitted::One(value) };
        let mut components = [value; 4];
        for (lane, component) in (0..length.into()).zip(&mut components) {
            *component = self.body.extract_element(scalar_type(scalar), value, self.writer.i32(lane));
        }
        Emitted::Components(components)
    }

    fn call_function(&mut self, callee: FunctionId, ty: Type, args: &[Value]) -> Emitted {
        if self.writer.module.function(callee).linkage == Linkage::Import {
            let known = self.writer.imports.iter().position(|&import| import == callee);
            self.imports.insert(known.unwrap_or(self.writer.imports.len()) as u32);
            if known.is_none() {
                self.writer.declare_function(callee, None);
                self.writer.imports.push(callee);
            }
        }
        let function = self.writer.functions[&callee].0;
        self.callees.insert(function);
        let args: Vec<_> = args.iter().map(|&arg| self.operand(arg)).collect();
        let result = self.body.call(&self.writer.llvm, function, &args);
        self.receive(result, ty)
    }

    /// Writes any instruction that is not control flow.
    pub fn instruction(&mut self, value: Value) {
        let (inst, args) = (self.function.inst(value), self.function.args(value));
        self.precise = inst.precise;
        self.values[value.index()] = match inst.op {
            Op::Variable => return,
            Op::Binary(op) => Emitted::One(self.binary(value, op, args)),
            Op::Parameter(index) => self.receive(llvm::Value::Local(index), inst.ty),
            Op::Call(callee) => self.call_function(callee, inst.ty, args),
            Op::NonUniform | Op::Precise => self.emitted(args[0]),
            Op::Construct | Op::Insert(_) | Op::Extract(_)
                if self.is_long_vector(if matches!(inst.op, Op::Extract(_)) { args[0] } else { value }) =>
            {
                Emitted::One(self.long_vector_instruction(value, inst.op, args))
            }
            Op::Construct => self.gather(args),
            Op::Extract(index) => match self.emitted(args[0]) {
                Emitted::Components(components) => Emitted::One(components[index as usize]),
                _ => {
                    let whole = self.operand(args[0]);
                    Emitted::One(self.body.extract_value(self.writer.value_type(inst.ty), whole, index))
                }
            },
            Op::Shuffle(pattern) => {
                let (both, first) = ([args[0], args[1]].map(|arg| self.components(arg)), self.type_of(args[0]).lanes());
                let pick = |lane: u8| {
                    if lane < first { both[0][usize::from(lane)] } else { both[1][usize::from(lane - first)] }
                };
                Emitted::Components(pattern.map(pick))
            }
            Op::Insert(index) => {
                let mut components = self.components(args[0]);
                components[index as usize] = self.operand(args[1]);
                Emitted::Components(components)
            }
            Op::Access | Op::Load | Op::Store | Op::Atomic(_) => self.memory_instruction(value, inst.op, args),
            op if op.is(LOAD_WHOLE) || op.is(STORE_WHOLE) => self.whole_access(args),
            op if op.is(OPAQUE_TRUE) => Emitted::One(self.break_condition()),
            op => match Operation::of(op) {
                Some(Operation::CreateHandle) => Emitted::One(self.handle(value)),
                Some(operation) => self.operation(value, operation, args),
                None => Emitted::One(self.arithmetic(value, op, args)),
            },
        };
    }
}
