//! Types and constants.

use std::collections::HashMap;

use hlslc_interface::{ResourceKind, Scalar, SpirvAttributes};
use hlslc_ir::{Member, Pool, ResourceType, Space, SpirvOperand, SpirvType, Struct, Type, TypeKind, Value};

use crate::Result;
use crate::line::Line;
use crate::spelling::Spelled;

/// A struct's name, and how many before it have the same.
type StructName = (String, u32);

fn struct_name(line: &mut Line) -> Result<StructName> {
    Ok((line.name()?, if line.eat("'") { line.number()? } else { 0 }))
}

#[derive(Default)]
pub struct Declared {
    structs: HashMap<StructName, Type>,
    spirv_types: Vec<Type>,
}

impl Declared {
    /// Structs are named before anything else is read, since one may point to itself or to a later one.
    pub fn name_struct(&mut self, line: &mut Line, pool: &mut Pool) -> Result<()> {
        line.expect("$")?;
        let name = struct_name(line)?;
        let ty = pool.types.add_struct(Struct { name: name.0.as_str().into(), ..Struct::default() });
        self.structs.insert(name, ty).map_or(Ok(()), |_| Err("this struct is declared twice".into()))
    }

    pub fn define_struct(&self, line: &mut Line, pool: &mut Pool) -> Result<()> {
        let ty = self.ty(line, pool)?;
        let TypeKind::Struct(id) = pool.types.kind(ty) else { return line.lacks("a struct") };
        line.expect("{")?;
        pool.types.structure_mut(id).members =
            line.list("}", |line| self.typed_name(line, pool).map(|(name, ty)| Member::new(name, ty)))?;
        Ok(())
    }

    pub fn define_spirv_type(&mut self, line: &mut Line, pool: &mut Pool) -> Result<()> {
        line.expect("opcode")?;
        let opcode = line.number()?;
        line.expect("(")?;
        let operands = line.list(")", |line| match line.word() {
            "type" => self.ty(line, pool).map(SpirvOperand::Type),
            "constant" => self.constant(line, pool).map(SpirvOperand::Constant),
            "literal" => self.constant(line, pool).map(SpirvOperand::Literal),
            _ => line.lacks("`type`, `constant` or `literal`"),
        })?;
        // Two types may differ only in what the text lacks. A made-up size keeps them apart.
        let layout = Some((self.spirv_types.len() as u32, 1));
        let definition = SpirvType { opcode, layout, operands, attributes: SpirvAttributes::default() };
        self.spirv_types.push(pool.types.add_spirv_type(definition));
        Ok(())
    }

    pub fn spirv_type_count(&self) -> usize {
        self.spirv_types.len()
    }

    /// `name: type`.
    pub fn typed_name(&self, line: &mut Line, pool: &mut Pool) -> Result<(String, Type)> {
        let name = line.name()?;
        line.expect(":")?;
        Ok((name, self.ty(line, pool)?))
    }

    pub fn ty(&self, line: &mut Line, pool: &mut Pool) -> Result<Type> {
        let before = *line;
        let kind = if line.eat("void") {
            TypeKind::Void
        } else if let Some((scalar, rows, columns)) = numeric_type(line.peek()) {
            line.word();
            return Ok(pool.types.matrix(scalar, rows, columns));
        } else if line.eat("$") {
            return self
                .structs
                .get(&struct_name(line)?)
                .map_or_else(|| before.lacks("a declared struct"), |&ty| Ok(ty));
        } else if line.eat("(") {
            let members = line.list(")", |line| self.ty(line, pool))?;
            return Ok(pool.types.tuple(&members));
        } else if line.eat("[") {
            let element = self.ty(line, pool)?;
            let length = line.eat(";").then(|| line.number()).transpose()?;
            line.expect("]")?;
            length.map_or(TypeKind::UnboundedArray(element), |length| TypeKind::Array(element, length))
        } else if line.eat("*") {
            TypeKind::Pointer(Space::read(line)?, self.ty(line, pool)?)
        } else if line.eat("RayQuery") {
            TypeKind::RayQuery(in_angles(line, |line| {
                Ok(hlslc_interface::QueryFlags {
                    ray: line.number()?,
                    allows_micromaps: line.eat(",") && line.eat("1"),
                })
            })?)
        } else if line.eat("HitObject") {
            TypeKind::HitObject
        } else if line.eat("Node") {
            in_angles(line, |line| {
                let object = Spelled::read(line)?;
                line.expect(",")?;
                Ok(TypeKind::Node(object, self.ty(line, pool)?))
            })?
        } else if line.eat("BufferPointer") {
            TypeKind::BufferPointer(in_angles(line, |line| self.ty(line, pool))?)
        } else if line.eat("SpirvType") {
            let index: usize = in_angles(line, Line::number)?;
            return self.spirv_types.get(index).map_or_else(|| before.lacks("a declared type"), |&ty| Ok(ty));
        } else {
            let kind = ResourceKind::read(line).or_else(|_| before.lacks("a type"))?;
            TypeKind::Resource(ResourceType { kind, element: in_angles(line, |line| self.ty(line, pool))? })
        };
        Ok(pool.types.intern(kind))
    }

    /// A constant with its type before it, if it needs one.
    pub fn constant(&self, line: &mut Line, pool: &mut Pool) -> Result<Value> {
        let ty = match line.peek() {
            "true" | "false" => Type::BOOL,
            word if word.parse::<u32>().is_ok() => Type::U32,
            word if word.contains(['.', 'e']) && word.parse::<f32>().is_ok() => Type::F32,
            _ => self.ty(line, pool)?,
        };
        constant_of_type(line, pool, ty)
    }
}

fn in_angles<'a, T>(line: &mut Line<'a>, inside: impl FnOnce(&mut Line<'a>) -> Result<T>) -> Result<T> {
    line.expect("<")?;
    let inside = inside(line)?;
    line.expect(">").map(|()| inside)
}

/// The component, rows and columns of a name such as `uint`, `half3` or `float4x3`.
fn numeric_type(word: &str) -> Option<(Scalar, u8, u8)> {
    Scalar::ALL.into_iter().find_map(|scalar| match *word.strip_prefix(scalar.name())?.as_bytes() {
        [] => Some((scalar, 1, 1)),
        [length @ b'2'..=b'4'] => Some((scalar, 1, length - b'0')),
        [rows @ b'2'..=b'4', b'x', columns @ b'2'..=b'4'] => Some((scalar, rows - b'0', columns - b'0')),
        _ => None,
    })
}

pub fn constant_of_type(line: &mut Line, pool: &mut Pool, ty: Type) -> Result<Value> {
    let before = *line;
    if line.eat("undefined") {
        Ok(pool.undefined(ty))
    } else if line.eat("unset") {
        Ok(pool.unset(ty))
    } else if line.eat("zero") {
        Ok(pool.zero(ty))
    } else if let Some(scalar) = ty.as_scalar() {
        scalar_constant(line.word(), pool, scalar).map_or_else(|| before.lacks(scalar.name()), Ok)
    } else {
        line.expect("{")?;
        let mut index = 0;
        let parts = line.list("}", |line| {
            index += 1;
            constant_of_type(line, pool, pool.types.part(ty, index - 1))
        })?;
        let is_whole = pool.types.part_count(ty) == Some(index);
        if is_whole { Ok(pool.composite(ty, &parts)) } else { before.lacks("a value for each part") }
    }
}

fn scalar_constant(word: &str, pool: &mut Pool, scalar: Scalar) -> Option<Value> {
    let bits = match (word.strip_prefix("0x"), scalar) {
        (Some(digits), _) => u64::from_str_radix(digits, 16).ok()?,
        (None, Scalar::Bool) => word.parse::<bool>().ok()?.into(),
        (None, Scalar::F64) => word.parse::<f64>().ok()?.to_bits(),
        (None, _) if scalar.is_float() => {
            return Some(pool.number(Type::scalar(scalar), word.parse::<f32>().ok()?.into()));
        }
        (None, _) => word.parse::<i128>().ok()? as u64,
    };
    Some(pool.scalar(scalar, bits))
}
