//! Declares and calls the `dx.op` functions.

use hlslc_bitcode as llvm;
use hlslc_bitcode::{Attribute, AttributeTarget, Type};
use hlslc_ir::Value;
use smallvec::SmallVec;

use super::Writer;
use super::function::{Emitted, FunctionWriter};

use crate::operation::{Behaviour, Operation};
use crate::target::stores_nothing;

/// The letters of a signature that depend on the overload.
const OVERLOADED: [u8; 4] = *b"oRCV";

impl Writer<'_> {
    fn overload_name(&self, overload: Type) -> String {
        match self.llvm.kind(self.llvm.pointee(overload)) {
            llvm::TypeKind::Integer { bits } => format!("i{bits}"),
            llvm::TypeKind::Float { bits } => format!("f{bits}"),
            &llvm::TypeKind::Vector { element, length } => format!("v{length}{}", self.overload_name(element)),
            llvm::TypeKind::Struct { name: Some(name), .. } => name.to_string(),
            _ => String::new(),
        }
    }

    fn lanes(&self, ty: Type) -> Option<u32> {
        if let llvm::TypeKind::Vector { length, .. } = *self.llvm.kind(ty) { Some(length) } else { None }
    }

    /// The type for one letter of an operation's signature.
    pub fn letter_type(&mut self, letter: char, overload: Type) -> Type {
        let name = |this: &Self, prefix: &str| format!("dx.types.{prefix}{}", this.overload_name(overload));
        match letter {
            'o' => overload,
            'v' => Type::VOID,
            'b' => Type::I1,
            'c' => Type::I8,
            'i' => Type::I32,
            'h' => Type::F16,
            'f' => Type::F32,
            'H' => self.handle_type(),
            'X' => self.opaque_type("dx.types.HitObject"),
            'N' => self.opaque_type("dx.types.NodeHandle"),
            'E' => self.opaque_type("dx.types.NodeRecordHandle"),
            'I' => self.named_struct("dx.types.NodeInfo", &[Type::I32; 2]),
            'J' => self.named_struct("dx.types.NodeRecordInfo", &[Type::I32; 2]),
            'R' if self.lanes(overload).is_some() => self.named_struct(&name(self, "ResRet."), &[overload, Type::I32]),
            'R' => self.named_struct(&name(self, "ResRet."), &[overload, overload, overload, overload, Type::I32]),
            'C' => match overload {
                Type::I64 | Type::F64 => self.named_struct(&name(self, "CBufRet."), &[overload; 2]),
                Type::I16 | Type::F16 if self.module.native_16bit_types => {
                    self.named_struct(&(name(self, "CBufRet.") + ".8"), &[overload; 8])
                }
                _ => self.named_struct(&name(self, "CBufRet."), &[overload; 4]),
            },
            'V' => self.named_struct(&name(self, "four"), &[overload; 4]),
            'Q' => self.named_struct("dx.types.fouri32", &[Type::I32; 4]),
            'D' => self.named_struct("dx.types.Dimensions", &[Type::I32; 4]),
            'P' => self.named_struct("dx.types.SamplePos", &[Type::F32; 2]),
            'S' => self.named_struct("dx.types.splitdouble", &[Type::I32; 2]),
            'B' => self.named_struct("dx.types.ResBind", &[Type::I32, Type::I32, Type::I32, Type::I8]),
            'A' => self.named_struct("dx.types.ResourceProperties", &[Type::I32; 2]),
            _ => panic!("'{letter}' names no type"),
        }
    }

    fn declare_operation(&mut self, operation: Operation, overload: Type) -> llvm::Value {
        let description = operation.describe();
        let is_overloaded = description.signature.bytes().any(|letter| OVERLOADED.contains(&letter));
        let key = (description.class, if is_overloaded { overload } else { Type::VOID });
        if let Some(&function) = self.operations.get(&key) {
            return function;
        }
        let mut types: SmallVec<[_; 20]> =
            description.signature.chars().map(|letter| self.letter_type(letter, overload)).collect();
        let mut result = std::mem::replace(&mut types[0], Type::I32);
        if let (Some(lanes), Type::I1 | Type::I32) = (self.lanes(overload), result) {
            result = self.llvm.vector_type(result, lanes);
        }
        let signature = self.llvm.function_type(result, &types);
        let attributes: &[_] = match description.behaviour {
            Behaviour::Pure | Behaviour::Gradient => &[Attribute::NoUnwind, Attribute::ReadNone],
            Behaviour::Fixed | Behaviour::Reads | Behaviour::Samples => &[Attribute::NoUnwind, Attribute::ReadOnly],
            Behaviour::Writes | Behaviour::Wave => &[Attribute::NoUnwind],
            Behaviour::Barrier => &[Attribute::NoDuplicate, Attribute::NoUnwind],
            Behaviour::Exits => &[Attribute::NoReturn, Attribute::NoUnwind],
        };
        let attributes = self.llvm.attributes(&[(AttributeTarget::Function, attributes)]);
        let name = match is_overloaded {
            true => ["dx.op.", description.class, ".", &self.overload_name(overload)].concat(),
            false => ["dx.op.", description.class].concat(),
        };
        let function = self.llvm.declare(name, signature, llvm::Linkage::External, attributes);
        self.operations.insert(key, function);
        function
    }
}

impl FunctionWriter<'_, '_> {
    pub fn call(&mut self, operation: Operation, overload: Type, operands: &[llvm::Value]) -> llvm::Value {
        let key = (operation, overload);
        let function = self.writer.called.get(&key).copied().unwrap_or_else(|| {
            let function = self.writer.declare_operation(operation, overload);
            *self.writer.called.entry(key).or_insert(function)
        });
        let mut args: SmallVec<[llvm::Value; 20]> = SmallVec::new();
        args.push(self.writer.i32(operation as u32));
        operands.iter().for_each(|&operand| args.push(operand));
        if self.writer.program.options.is_linking && !self.body.can_call(&self.writer.llvm, function, &args) {
            let class = operation.describe().class;
            self.writer
                .diagnostics
                .error(hlslc_source::Span::NONE, format!("'{class}' is called with operands of the wrong types"));
            let letters = operation.describe().signature[1..].chars();
            args.truncate(1);
            for letter in letters {
                let ty = self.writer.letter_type(letter, overload);
                args.push(self.writer.llvm.undefined(ty));
            }
        }
        let result = self.body.call(&self.writer.llvm, function, &args);
        let overload = if let llvm::TypeKind::Vector { element, .. } = *self.writer.llvm.kind(overload) {
            element
        } else {
            overload
        };
        let is_reduced = !self.writer.module.native_16bit_types && matches!(overload, Type::F16 | Type::I16);
        if self.precise && !is_reduced && matches!(overload, Type::F16 | Type::F32 | Type::F64) {
            let llvm = &mut self.writer.llvm;
            let yes = llvm.metadata_scalar(Type::I32, 1);
            self.body.attach(llvm.metadata_kind("dx.precise"), llvm.metadata_node(&[yes]));
        }
        result
    }

    /// The overload is the type of the first operand that has it or, failing that, of the result or its fields.
    fn overload(&mut self, value: Value, operation: Operation, args: &[Value]) -> Type {
        let mut typed = operation.describe().signature[1..].bytes().zip(args);
        let example = typed.find(|&(letter, &arg)| letter == b'o' && arg != Value::NONE).map_or(value, |(_, &arg)| arg);
        let ty = self.type_of(example);
        match self.pool.types.as_struct(ty) {
            Some(tuple) => self.writer.value_type(tuple.members[0].ty),
            None => self.writer.value_type(ty),
        }
    }

    pub fn operation(&mut self, value: Value, operation: Operation, args: &[Value]) -> Emitted {
        match operation.describe().behaviour {
            Behaviour::Writes if stores_nothing(self.pool, operation, args) => return Emitted::Nothing,
            Behaviour::Gradient if self.is_infinite(args[0]) => {
                return Emitted::One(self.not_a_number(self.scalar_of(value)));
            }

            _ => {}
        }
        let overload = self.overload(value, operation, args);

        let mut operands: SmallVec<[llvm::Value; 20]> = SmallVec::new();
        for (letter, &arg) in operation.describe().signature[1..].chars().zip(args) {
            operands.push(match letter {
                'c' if arg == Value::NONE => {
                    // `rawBufferLoad`'s mask, which has no gaps.
                    let highest = (self.used_fields[value.index()] & 0xf).checked_ilog2().unwrap_or(0);
                    self.writer.llvm.scalar(Type::I8, (2 << highest) - 1)
                }
                'c' => self.writer.llvm.scalar(Type::I8, self.pool.as_bits(arg).unwrap_or(0) & 0xff),
                'I' | 'J' => {
                    let (ty, words) = (self.writer.letter_type(letter, overload), self.components(arg));
                    self.writer.llvm.aggregate(ty, &words[..2])
                }
                _ if arg == Value::NONE => {
                    let ty = self.writer.letter_type(letter, overload);
                    self.writer.llvm.undefined(ty)
                }

                _ => self.operand(arg),
            });
        }
        self.needs.note_operation(self.writer.program, operation, args);
        self.note_access(operation, overload, args);
        Emitted::One(self.call(operation, overload, &operands))
    }
}
