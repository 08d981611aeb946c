//! The three ways of making a handle: by range before Shader Model 6.6, by binding from then on, and in a library by
//! loading a global.

use hlslc_bitcode as llvm;
use hlslc_bitcode::{BinaryOp, GlobalVariable, Type};
use hlslc_container::flags::Flag;
use hlslc_interface::{RegisterClass, ResourceKind};
use hlslc_ir::Value;

use super::Writer;
use super::function::{Emitted, FunctionWriter};
use crate::bindings::{Bound, Properties};

use crate::operation::Operation;
use crate::registers::UNBOUNDED;
use crate::target::{HandleSource, operations};

impl Writer<'_> {
    fn ranged(&mut self, bound: &Bound, element: Type) -> Type {
        if bound.is_array {
            self.llvm.array_type(element, if bound.count == UNBOUNDED { 0 } else { bound.count })
        } else {
            element
        }
    }

    /// What a library's global for a resource holds.
    fn symbol_element(&mut self, bound: &Bound) -> Type {
        if self.program.model() >= 6 { self.handle_type() } else { self.resource_type(bound) }
    }

    pub fn declare_resources(&mut self) {
        for bound in self.program.bindings.list.iter().filter(|_| self.program.is_library()) {
            let element = self.symbol_element(bound);
            let variable = GlobalVariable {
                name: self.symbol(&bound.name),
                value_type: self.ranged(bound, element),
                address_space: 0,
                constant: true,
                initializer: None,
                linkage: llvm::Linkage::External,
                alignment: 4,
            };
            self.resource_symbols.push(self.llvm.add_variable(variable));
        }
    }

    /// The pointer by which metadata gives a resource's type and, in a library, its global.
    pub fn resource_pointer(&mut self, position: usize) -> llvm::Value {
        let bound = &self.program.bindings.list[position];
        let element = self.resource_type(bound);
        let whole = self.ranged(bound, element);
        let pointer = self.llvm.pointer_type(whole, 0);
        match self.resource_symbols.get(position) {
            Some(&symbol) if self.llvm.type_of(symbol) == pointer => symbol,
            Some(&symbol) => self.llvm.bitcast(symbol, pointer),
            None => self.llvm.undefined(pointer),
        }
    }
}

impl<'w> FunctionWriter<'_, 'w> {
    fn bound(&self, handle: Value) -> Option<(usize, &'w Bound)> {
        let HandleSource::Global(id) = HandleSource::of_handle(self.function, self.pool, handle)? else { return None };
        let bindings = &self.writer.program.bindings;
        Some((bindings.position(id), bindings.of(id)))
    }

    pub fn properties(&mut self, handle: Value) -> Properties {
        if let Some((_, bound)) = self.bound(handle) {
            return bound.properties;
        }
        let types = &self.pool.types;
        let resource = types.as_resource(self.type_of(handle)).expect("a handle has the type of its resource");
        let view = match HandleSource::of_handle(self.function, self.pool, handle) {
            Some(HandleSource::Heap(view)) => view,
            _ => Default::default(),
        };
        Properties {
            coherence: view.coherence,
            normalization: view.normalization,
            sample_count: view.sample_count.into(),
            has_counter: self.counted_handles.contains(&handle),
            ..Properties::new(types, self.writer.layouts, resource)
        }
    }

    /// Makes each handle whose index is a constant once, at the start of the function.
    pub fn create_fixed_handles(&mut self) {
        let counted = operations(self.function).filter(|it| it.1 == Operation::BufferUpdateCounter);
        self.counted_handles = counted.map(|(_, _, args)| args[0]).collect();
        let mut made = rustc_hash::FxHashMap::default();
        for (handle, operation, args) in operations(self.function) {
            let Some((_, bound)) = (operation == Operation::CreateHandle).then(|| self.bound(handle)).flatten() else {
                continue;
            };
            if args[1].is_constant() || !bound.is_array {
                let key = (args[0], self.constant_index(handle));
                let value = made.get(&key).copied().unwrap_or_else(|| self.handle(handle));
                made.insert(key, value);
                self.values[handle.index()] = Emitted::One(value);
            }
        }
    }

    fn constant_index(&self, handle: Value) -> Option<u32> {
        let index = self.function.args(handle)[1];
        let is_single = self.bound(handle).is_some_and(|(_, bound)| !bound.is_array);
        (is_single || index.is_constant()).then(|| self.pool.as_bits(index).unwrap_or(0) as u32)
    }

    pub fn handle(&mut self, handle: Value) -> llvm::Value {
        if let Emitted::One(known) = self.values[handle.index()] {
            return known;
        }
        let (program, index, properties) =
            (self.writer.program, self.function.args(handle)[1], self.properties(handle));
        let non_uniform = self.writer.llvm.scalar(Type::I1, self.is_non_uniform(handle).into());
        let (operation, made) = match self.bound(handle) {
            Some(_) if program.is_library() => (Operation::CreateHandleForLib, self.handle_of_value(handle)),
            Some((_, bound)) => self.bound_handle(handle, bound, non_uniform),
            None if self.is_passed(handle) => (Operation::CreateHandleForLib, self.handle_of_value(handle)),
            None => {
                if let Err(message) = properties.check(program.model()) {
                    self.writer.diagnostics.error(self.function.inst(handle).span, message);
                }
                let is_sampler = properties.class() == RegisterClass::Sampler;
                self.needs.flags.add(if is_sampler { Flag::SamplerHeap } else { Flag::ResourceHeap });
                let args = [self.operand(index), self.writer.llvm.scalar(Type::I1, is_sampler.into()), non_uniform];
                (Operation::CreateHandleFromHeap, self.call(Operation::CreateHandleFromHeap, Type::VOID, &args))
            }
        };
        self.needs.note_operation(program, operation, &[]);
        self.needs.note_resource(program, &properties);
        if program.model() < 6 {
            return made;
        }
        let (ty, words) =
            (self.writer.letter_type('A', Type::VOID), properties.annotation().map(|it| self.writer.i32(it)));
        let annotation = self.writer.llvm.aggregate(ty, &words);
        self.needs.note_operation(program, Operation::AnnotateHandle, &[]);
        self.call(Operation::AnnotateHandle, Type::VOID, &[made, annotation])
    }

    fn bound_handle(&mut self, handle: Value, bound: &Bound, non_uniform: llvm::Value) -> (Operation, llvm::Value) {
        let register = match self.constant_index(handle) {
            Some(index) => self.writer.i32(bound.first + index),
            // Drivers find the array index by looking for this addition, even of zero.
            None => {
                let index = self.operand(self.function.args(handle)[1]);
                self.body.binary(BinaryOp::Add, Type::I32, index, self.writer.i32(bound.first), false)
            }
        };
        let class = self.writer.llvm.scalar(Type::I8, bound.properties.class() as u64);
        if self.writer.program.model() < 6 {
            let args = [class, self.writer.i32(bound.id), register, non_uniform];
            return (Operation::CreateHandle, self.call(Operation::CreateHandle, Type::VOID, &args));
        }
        let [first, last, space] = [bound.first, bound.last(), bound.space].map(|word| self.writer.i32(word));
        let ty = self.writer.letter_type('B', Type::VOID);
        let args = [self.writer.llvm.aggregate(ty, &[first, last, space, class]), register, non_uniform];
        (Operation::CreateHandleFromBinding, self.call(Operation::CreateHandleFromBinding, Type::VOID, &args))
    }

    fn is_non_uniform(&self, handle: Value) -> bool {
        self.constant_index(handle).is_none()
            && self.non_uniform.get(self.function.args(handle)[1].index()) == Some(&true)
    }

    fn is_passed(&self, handle: Value) -> bool {
        HandleSource::of_handle(self.function, self.pool, handle) == Some(HandleSource::Passed)
    }

    fn handle_of_value(&mut self, handle: Value) -> llvm::Value {
        let resource = self.resource_value(handle);
        self.call(Operation::CreateHandleForLib, self.body.type_of(&self.writer.llvm, resource), &[resource])
    }

    /// The resource behind a handle, as a library holds it.
    pub fn resource_value(&mut self, handle: Value) -> llvm::Value {
        let Some((position, _)) = self.bound(handle) else {
            if !self.is_passed(handle) {
                let message = "a resource from a descriptor heap cannot be passed to another library; pass its index";
                self.writer.diagnostics.error(self.function.inst(handle).span, message);
            }
            return self.operand(self.function.args(handle)[1]);
        };
        self.resources.insert(position as u32);
        let bound = &self.writer.program.bindings.list[position];
        let (symbol, element) = (self.writer.resource_symbols[position], self.writer.symbol_element(bound));
        let (pointer_type, zero) = (self.writer.llvm.pointer_type(element, 0), self.writer.i32(0));
        let pointer = match self.constant_index(handle) {
            _ if !bound.is_array => symbol,
            Some(index) => {
                let operands = [symbol, zero, self.writer.i32(index)];
                self.writer.llvm.element_address(pointer_type, &operands)
            }
            None => {
                let operands = [symbol, zero, self.operand(self.function.args(handle)[1])];
                self.body.element_address(&self.writer.llvm, pointer_type, true, &operands)
            }
        };
        if self.is_non_uniform(handle) {
            let llvm = &mut self.writer.llvm;
            let yes = llvm.metadata_scalar(Type::I32, 1);
            self.body.attach(llvm.metadata_kind("dx.nonuniform"), llvm.metadata_node(&[yes]));
        }
        self.body.load(element, pointer, 4)
    }

    /// Sets the flags that depend on the resource that an operation works on.
    pub fn note_access(&mut self, operation: Operation, overload: Type, args: &[Value]) {
        let is_atomic =
            matches!(operation, Operation::AtomicBinOp | Operation::AtomicCompareExchange) && overload == Type::I64;
        if !is_atomic && !matches!(operation, Operation::TextureLoad | Operation::BufferLoad) {
            return;
        }
        let (properties, bound) = (self.properties(args[0]), self.bound(args[0]).map(|(_, bound)| bound));
        let is_typed = matches!(properties.kind, ResourceKind::Image(..)) && properties.kind.is_writable();
        if is_atomic {
            self.needs.model = self.needs.model.max(6);
            self.needs.flags.add_if(Flag::Atomic64OnTyped, is_typed);
            self.needs.flags.add_if(Flag::Atomic64OnHeap, !bound.is_some_and(|bound| bound.has_64_bit_atomics));
            return;
        }
        // Without an annotation, the validator does not trace a library's handle back to an array.
        let program = self.writer.program;
        let is_traced = program.model() >= 6 || !program.is_library() || !bound.is_some_and(|bound| bound.is_array);
        self.needs.flags.add_if(Flag::TypedLoadFormats, is_typed && is_traced && properties.element.lanes() > 1);
    }
}
