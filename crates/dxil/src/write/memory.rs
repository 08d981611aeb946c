//! Variables, addresses, loads, stores and groupshared atomics.

use hlslc_bitcode as llvm;
use hlslc_bitcode::{AtomicOp, CastOp, GlobalVariable};
use hlslc_container::flags::Flag;
use hlslc_interface::Stage;
use hlslc_ir::{Atomic, EntryPoint, GlobalId, GlobalKind, Op, Space, Type, Value};
use smallvec::SmallVec;

use super::function::{Emitted, FunctionWriter};
use super::types::{address_space, scalar_type};

use crate::operation::Operation;

impl FunctionWriter<'_, '_> {
    fn alignment(&mut self, ty: Type) -> u32 {
        self.writer.layouts.alignment(&self.pool.types, ty)
    }

    fn alloca(&mut self, ty: Type) -> llvm::Value {
        let (written, alignment) = (self.writer.memory_type(ty), self.alignment(ty));
        self.body.alloca(&mut self.writer.llvm, written, alignment.max(4))
    }

    /// Gives every variable and payload its memory, in the entry block.
    pub fn allocate_variables(&mut self, entry: Option<&EntryPoint>) {
        let (module, function) = (self.writer.module, self.function);
        let incoming = entry.filter(|entry| entry.stage.is_ray_tracing());
        let parameters = incoming.into_iter().flat_map(|entry| entry.payload.into_iter().chain(entry.hit_attributes));
        self.payloads.extend(parameters.zip((0..).map(llvm::Value::Local)));
        let mut mesh_payload = None;
        for value in function.values() {
            if let (Op::Variable, Some((_, ty))) =
                (function.inst(value).op, self.pool.types.as_pointer(self.type_of(value)))
            {
                self.values[value.index()] = Emitted::One(self.alloca(ty));
            }
            for id in function.args(value).iter().filter_map(|&arg| module.pool.as_global(arg)) {
                let global = module.global(id);
                if entry.is_some_and(|entry| entry.stage == Stage::Mesh && entry.payload == Some(id)) {
                    mesh_payload = Some(id);
                } else if !matches!(global.space, Space::Private | Space::Workgroup) && !self.payloads.contains_key(&id)
                {
                    let memory = self.alloca(global.ty);
                    self.payloads.insert(id, memory);
                }
            }
        }
        if let Some(id) = mesh_payload {
            let payload = self.writer.memory_type(module.global(id).ty);
            let pointer = self.writer.llvm.pointer_type(payload, 0);
            self.needs.note_operation(self.writer.program, Operation::GetMeshPayload, &[]);
            let memory = self.call(Operation::GetMeshPayload, pointer, &[]);
            self.payloads.insert(id, memory);
        }
    }

    pub fn global(&mut self, id: GlobalId) -> llvm::Value {
        if let Some(&known) = self.payloads.get(&id).or(self.writer.globals.get(&id)) {
            return known;
        }
        let global = self.writer.module.global(id);
        let (value_type, is_shared) = (self.writer.memory_type(global.ty), global.space == Space::Workgroup);
        let initializer = match global.kind {
            GlobalKind::Variable { initializer: Some(initializer) } => self.writer.constant(initializer),
            _ if is_shared => self.writer.llvm.undefined(value_type),
            _ => self.writer.llvm.zero(value_type),
        };
        let variable = GlobalVariable {
            name: self.writer.symbol(&global.name),
            value_type,
            address_space: address_space(global.space),
            constant: !is_shared && !self.writer.mutable_globals.contains(&id),
            initializer: Some(initializer),
            linkage: if is_shared { llvm::Linkage::External } else { llvm::Linkage::Internal },
            alignment: self.alignment(global.ty).max(4),
        };
        let written = self.writer.llvm.add_variable(variable);
        self.writer.globals.insert(id, written);
        written
    }

    /// One `getelementptr` for a whole chain of `Access`.
    pub fn address(&mut self, pointer: Value) -> llvm::Value {
        let mut operands: SmallVec<[llvm::Value; 4]> = SmallVec::new();
        let (mut root, mut is_constant) = (pointer, true);
        while let Some((Op::Access, &[base, index])) = self.function.definition(root) {
            operands.push(self.operand(index));
            is_constant &= index.is_constant();
            root = base;
        }
        assert_ne!(root, pointer, "an operand was not written before its use");
        let base = self.operand(root);
        operands.extend([self.writer.i32(0), base]);
        operands.reverse();
        let ty = self.writer.value_type(self.type_of(pointer));
        match base {
            llvm::Value::Variable(_) if is_constant => self.writer.llvm.element_address(ty, &operands),
            _ => self.body.element_address(&self.writer.llvm, ty, true, &operands),
        }
    }

    pub fn memory_instruction(&mut self, value: Value, op: Op, args: &[Value]) -> Emitted {
        if op == Op::Access {
            let is_leaf = self
                .pool
                .types
                .as_pointer(self.type_of(value))
                .is_some_and(|it| self.pool.types.part_count(it.1).is_none());
            return if is_leaf { Emitted::One(self.address(value)) } else { Emitted::Nothing };
        }
        let pointer = self.operand(args[0]);
        let scalar = self.scalar_of(if op == Op::Store { args[1] } else { value });
        match op {
            Op::Load => {
                Emitted::One(self.body.load(self.writer.value_type(self.type_of(value)), pointer, scalar.bytes()))
            }
            Op::Atomic(atomic) => Emitted::One(self.atomic(atomic, pointer, args)),
            _ => {
                let stored = self.operand_or_undefined(args[1]);
                self.body.store(pointer, stored, scalar.bytes());
                Emitted::Nothing
            }
        }
    }

    /// Writes a `LOAD_WHOLE` or a `STORE_WHOLE`.
    pub fn whole_access(&mut self, args: &[Value]) -> Emitted {
        const ALIGNMENT: u32 = 4;
        let pointer = self.operand(args[0]);
        let Some(&value) = args.get(1) else {
            let ty = self.writer.llvm.pointee(self.body.type_of(&self.writer.llvm, pointer));
            return Emitted::One(self.body.load(ty, pointer, ALIGNMENT));
        };
        let is_resource = self.pool.types.as_resource(self.type_of(value)).is_some();
        let value = if is_resource { self.resource_value(value) } else { self.operand(value) };
        self.body.store(pointer, value, ALIGNMENT);
        Emitted::Nothing
    }

    /// A float is exchanged as its bits.
    fn atomic(&mut self, atomic: Atomic, mut pointer: llvm::Value, args: &[Value]) -> llvm::Value {
        let space = self.pool.types.as_pointer(self.type_of(args[0])).map_or(Space::Workgroup, |it| it.0);
        let (scalar, args) = (self.scalar_of(args[1]), &args[1..]);
        let word = scalar_type(scalar.unsigned());
        let mut operands: SmallVec<[llvm::Value; 2]> = args.iter().map(|&arg| self.operand(arg)).collect();
        if scalar.is_float() {
            pointer =
                self.body.cast(CastOp::Bitcast, pointer, self.writer.llvm.pointer_type(word, address_space(space)));
            operands.iter_mut().for_each(|operand| *operand = self.body.cast(CastOp::Bitcast, *operand, word));
        }
        self.needs.flags.add_if(Flag::Atomic64OnShared, word == llvm::Type::I64 && space == Space::Workgroup);
        let op = match (atomic, scalar.is_signed()) {
            (Atomic::Add, _) => AtomicOp::Add,
            (Atomic::And, _) => AtomicOp::And,
            (Atomic::Or, _) => AtomicOp::Or,
            (Atomic::Xor, _) => AtomicOp::Xor,
            (Atomic::Min, true) => AtomicOp::SignedMin,
            (Atomic::Max, true) => AtomicOp::SignedMax,
            (Atomic::Min, false) => AtomicOp::UnsignedMin,
            (Atomic::Max, false) => AtomicOp::UnsignedMax,
            (Atomic::Exchange | Atomic::CompareExchange, _) => AtomicOp::Exchange,
        };
        let old = if atomic == Atomic::CompareExchange {
            let outcome = self.body.compare_exchange(&mut self.writer.llvm, pointer, operands[1], operands[0]);
            self.body.extract_value(word, outcome, 0)
        } else {
            self.body.atomic(op, word, pointer, operands[0])
        };
        if scalar.is_float() { self.body.cast(CastOp::Bitcast, old, scalar_type(scalar)) } else { old }
    }
}
