//! The IR as text, for dumps and tests. It is not read back.

use std::fmt::{self, Display, Formatter};

use crate::{Constant, Function, GlobalKind, Module, Op, Pool, Type, TypeKind, Types, Value};

struct Shown<F>(F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Shown<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

impl Types {
    pub fn display(&self, ty: Type) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| self.write(f, ty))
    }

    fn write(&self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        match self.kind(ty) {
            TypeKind::Void => write!(f, "void"),
            TypeKind::Scalar(scalar) => write!(f, "{}", scalar.name()),
            TypeKind::Vector(scalar, length) => write!(f, "{}{length}", scalar.name()),
            TypeKind::Matrix { scalar, rows, columns } => write!(f, "{}{rows}x{columns}", scalar.name()),
            TypeKind::Array(element, length) => write!(f, "[{}; {length}]", self.display(element)),
            TypeKind::UnboundedArray(element) => write!(f, "[{}]", self.display(element)),
            TypeKind::Struct(id) if self.structure(id).name.is_empty() => {
                let members = self.structure(id).members.iter().map(|member| self.display(member.ty).to_string());
                write!(f, "({})", members.collect::<Vec<_>>().join(", "))
            }
            TypeKind::Struct(id) => write!(f, "{}", self.structure(id).name),
            TypeKind::Pointer(space, pointee) => write!(f, "*{space:?} {}", self.display(pointee)),
            TypeKind::Resource(resource) => write!(f, "{:?}<{}>", resource.kind, self.display(resource.element)),
            TypeKind::RayQuery(flags) => write!(f, "RayQuery<{flags}>"),
            TypeKind::BufferPointer(pointee) => write!(f, "BufferPointer<{}>", self.display(pointee)),
            TypeKind::Spirv(index) => write!(f, "SpirvType<{}>", self.spirv_type(index).opcode),
        }
    }
}

impl Pool {
    pub fn display(&self, value: Value) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| self.write(f, value))
    }

    fn write(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        match self.constant(value) {
            None => write!(f, "%{}", value.index()),
            Some(_) if value == Value::NONE => write!(f, "_"),
            Some(_) if value == Value::TRUE || value == Value::FALSE => write!(f, "{}", value == Value::TRUE),
            Some(Constant::Scalar(_)) => match self.as_float(value) {
                Some(number) => write!(f, "{number:?}"),
                None => write!(f, "{}", self.as_integer(value).unwrap_or_default()),
            },
            Some(Constant::Composite(parts)) => write!(f, "{{{}}}", self.list(parts)),
            Some(Constant::Zero) => write!(f, "zero"),
            Some(Constant::Undefined) => write!(f, "undefined"),
            Some(Constant::Unset) => write!(f, "unset"),
            Some(Constant::Global(id)) => write!(f, "@{}", id.0),
        }
    }

    fn list(&self, values: &[Value]) -> String {
        let count = values.iter().rposition(|&value| value != Value::NONE).map_or(0, |last| last + 1);
        values[..count].iter().map(|&value| self.display(value).to_string()).collect::<Vec<_>>().join(", ")
    }
}

impl Function {
    pub fn display<'a>(&'a self, pool: &'a Pool) -> impl Display {
        Shown(move |f: &mut Formatter<'_>| {
            writeln!(f, "{:?} function {} -> {}", self.linkage, self.name, pool.types.display(self.result))?;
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
            let inst = self.inst(value);
            if inst.ty != Type::VOID {
                write!(f, "%{}: {} = ", value.index(), pool.types.display(inst.ty))?;
            } else if inst.op.opens_construct() {
                write!(f, "%{} = ", value.index())?;
            }
            write!(f, "{}{:?}", if inst.precise { "precise " } else { "" }, inst.op)?;
            match self.args(value) {
                [] => Ok(()),
                args => write!(f, " {}", pool.list(args)),
            }
        })
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, global) in self.globals.iter().enumerate() {
            write!(f, "@{index} {:?} {}: {}", global.space, global.name, self.pool.types.display(global.ty))?;
            match &global.kind {
                GlobalKind::Variable { initializer: Some(value) } => writeln!(f, " = {}", self.pool.display(*value))?,
                GlobalKind::Varying(varying) => writeln!(f, " : {}{:?}", varying.semantic.name(), varying.indices)?,
                _ => writeln!(f)?,
            }
        }
        for (index, function) in self.functions.iter().enumerate().filter(|(_, function)| !function.insts.is_empty()) {
            write!(f, "\n#{index} {}", function.display(&self.pool))?;
        }
        Ok(())
    }
}
