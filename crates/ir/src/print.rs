//! The IR as text, for dumps and tests. `tests/ir-text` reads it back, and describes it.

use std::fmt::{self, Display, Formatter};

use hlslc_interface::Scalar;

use crate::{
    Constant, Function, GlobalKind, Linkage, Module, Op, Pool, SpirvOperand, StructId, Type, TypeKind, Types, Value,
};

struct Shown<F>(F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Shown<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// In quotes unless it is an identifier.
fn name(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_plain { text.to_owned() } else { format!("{text:?}") }
}

impl Types {
    pub fn display(&self, ty: Type) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| self.write(f, ty))
    }

    /// Structs that share a name are told apart by a count of those before.
    fn struct_name(&self, id: StructId) -> String {
        let own = &self.structure(id).name;
        let is_namesake = |other| self.structure(other).name == *own && !(own.is_empty() && self.is_tuple(other));
        match self.structs().take(id.index()).filter(|&(other, _)| is_namesake(other)).count() {
            0 => format!("${}", name(own)),
            earlier => format!("${}'{earlier}", name(own)),
        }
    }

    fn write(&self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        match self.kind(ty) {
            TypeKind::Void => write!(f, "void"),
            TypeKind::Scalar(scalar) => write!(f, "{}", scalar.name()),
            TypeKind::Vector(scalar, length) => write!(f, "{}{length}", scalar.name()),
            TypeKind::Matrix { scalar, rows, columns } => write!(f, "{}{rows}x{columns}", scalar.name()),
            TypeKind::Array(element, length) => write!(f, "[{}; {length}]", self.display(element)),
            TypeKind::UnboundedArray(element) => write!(f, "[{}]", self.display(element)),
            TypeKind::Struct(id) if self.is_tuple(id) => {
                write!(f, "({})", list(self.structure(id).members.iter().map(|member| self.display(member.ty))))
            }
            TypeKind::Struct(id) => write!(f, "{}", self.struct_name(id)),
            TypeKind::Pointer(space, pointee) => write!(f, "*{space:?} {}", self.display(pointee)),
            TypeKind::Resource(resource) => write!(f, "{:?}<{}>", resource.kind, self.display(resource.element)),
            TypeKind::RayQuery(flags) => write!(f, "RayQuery<{flags}>"),
            TypeKind::HitObject => write!(f, "HitObject"),
            TypeKind::Node(object, record) => write!(f, "Node<{}, {}>", object.name(), self.display(record)),
            TypeKind::BufferPointer(pointee) => write!(f, "BufferPointer<{}>", self.display(pointee)),
            TypeKind::Spirv(index) => write!(f, "SpirvType<{index}>"),
        }
    }
}

impl Pool {
    /// A constant has its type before it, unless it is a `bool`, a `uint`, a finite `float` or an address.
    pub fn display(&self, value: Value) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| {
            let is_evident = match self.constant(value) {
                None | Some(Constant::Global(_)) => true,
                Some(Constant::Scalar(_)) => match self.constant_type(value) {
                    Type::F32 => self.as_float(value).is_some_and(f64::is_finite),
                    ty => ty == Type::BOOL || ty == Type::U32,
                },
                Some(_) => value == Value::NONE,
            };
            if !is_evident {
                write!(f, "{} ", self.types.display(self.constant_type(value)))?;
            }
            self.write_untyped(f, value)
        })
    }

    fn untyped(&self, value: Value) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| self.write_untyped(f, value))
    }

    fn write_untyped(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        match self.constant(value) {
            None => write!(f, "%{}", value.index()),
            Some(_) if value == Value::NONE => write!(f, "_"),
            Some(&Constant::Scalar(bits)) => match (self.constant_type(value).as_scalar(), self.as_float(value)) {
                (Some(Scalar::Bool), _) => write!(f, "{}", bits != 0),
                (_, Some(number)) if !number.is_finite() => write!(f, "{bits:#x}"),
                (Some(Scalar::F64), Some(number)) => write!(f, "{number:?}"),
                (_, Some(number)) => write!(f, "{:?}", number as f32),
                (Some(Scalar::U64), None) => write!(f, "{bits}"),
                (_, None) => write!(f, "{}", self.as_integer(value).unwrap_or_default()),
            },
            Some(Constant::Composite(parts)) => write!(f, "{{{}}}", list(parts.iter().map(|&part| self.untyped(part)))),
            Some(Constant::Zero) => write!(f, "zero"),
            Some(Constant::Undefined) => write!(f, "undefined"),
            Some(Constant::Unset) => write!(f, "unset"),
            Some(Constant::Global(id)) => write!(f, "@{}", id.0),
        }
    }

    fn write_declared_types(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let types = &self.types;
        for (index, ty) in types.spirv_types().iter().enumerate() {
            let operands = ty.operands.iter().map(|operand| match *operand {
                SpirvOperand::Type(ty) => format!("type {}", types.display(ty)),
                SpirvOperand::Constant(value) => format!("constant {}", self.display(value)),
                SpirvOperand::Literal(value) => format!("literal {}", self.display(value)),
            });
            writeln!(f, "spirv {index} = opcode {} ({})", ty.opcode, list(operands))?;
        }
        for (id, definition) in types.structs().filter(|&(id, _)| !types.is_tuple(id)) {
            let members = definition.members.iter().map(|it| format!("{}: {}", name(&it.name), types.display(it.ty)));
            writeln!(f, "struct {} {{{}}}", types.struct_name(id), list(members))?;
        }
        Ok(())
    }
}

impl Function {
    pub fn display<'a>(&'a self, pool: &'a Pool) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| {
            let parameters = list(self.parameters.iter().map(|&ty| pool.types.display(ty)));
            write!(f, "{:?} function {}({parameters})", self.linkage, name(&self.name))?;
            match self.result {
                Type::VOID => writeln!(f)?,
                result => writeln!(f, " -> {}", pool.types.display(result))?,
            }
            let mut depth: usize = 1;
            for value in self.values() {
                let op = self.inst(value).op;
                let closes = matches!(op, Op::Else | Op::Case { .. } | Op::End);
                writeln!(f, "{}{}", "  ".repeat(depth.saturating_sub(closes.into())), self.display_inst(pool, value))?;
                depth = (depth + usize::from(op.opens_construct())).saturating_sub((op == Op::End).into());
            }
            Ok(())
        })
    }

    pub fn display_inst<'a>(&'a self, pool: &'a Pool, value: Value) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| {
            let (inst, mut args) = (self.inst(value), self.args(value));
            if inst.ty != Type::VOID {
                write!(f, "%{}: {} = ", value.index(), pool.types.display(inst.ty))?;
            } else if inst.op.opens_construct() {
                write!(f, "%{} = ", value.index())?;
            }
            write!(f, "{}", if inst.precise { "precise " } else { "" })?;
            match inst.op {
                Op::Call(callee) => write!(f, "Call(#{})", callee.0)?,
                op => write!(f, "{op:?}")?,
            }
            while let (Op::Image { .. }, [given @ .., Value::NONE]) = (inst.op, args) {
                args = given;
            }
            if args.is_empty() { Ok(()) } else { write!(f, " {}", list(args.iter().map(|&arg| pool.display(arg)))) }
        })
    }
}

impl Module {
    /// What operations refer to by number.
    fn write_tables(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, text) in self.strings.iter().enumerate() {
            writeln!(f, "string {index} = {text:?}")?;
        }
        for (index, constant) in self.spec_constants.iter().enumerate() {
            let default = self.pool.display(constant.default);
            writeln!(f, "specialized {index} = {} id {} default {default}", name(&constant.name), constant.id)?;
        }
        for (index, inline) in self.inline_instructions.iter().enumerate() {
            let operands = list(inline.literals.iter().map(|&is_literal| if is_literal { "literal" } else { "id" }));
            let set = inline.instruction.set.as_ref().map(|set| format!(" of {set:?}")).unwrap_or_default();
            writeln!(f, "inline {index} = opcode {}{set} ({operands})", inline.instruction.opcode)?;
        }
        for (index, variable) in self.source_variables.iter().enumerate() {
            writeln!(f, "variable {index} = {}: {}", name(&variable.name), self.pool.types.display(variable.ty))?;
        }
        Ok(())
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "profile {}", self.profile)?;
        self.pool.write_declared_types(f)?;
        self.write_tables(f)?;
        for (index, global) in self.globals.iter().enumerate() {
            write!(f, "@{index} {:?} {}: {}", global.space, name(&global.name), self.pool.types.display(global.ty))?;
            match &global.kind {
                GlobalKind::Variable { initializer: Some(value) } => writeln!(f, " = {}", self.pool.untyped(*value))?,
                GlobalKind::Variable { initializer: None } | GlobalKind::Resource(_) => writeln!(f)?,
                GlobalKind::Varying(it) => writeln!(f, " : {}{:?}", name(it.semantic.name()), it.indices)?,
                GlobalKind::Spirv { .. } => writeln!(f, " spirv")?,
            }
        }
        for (index, function) in self.functions.iter().enumerate() {
            if !function.insts.is_empty() || function.linkage == Linkage::Import {
                write!(f, "\n#{index} {}", function.display(&self.pool))?;
            }
        }
        Ok(())
    }
}
