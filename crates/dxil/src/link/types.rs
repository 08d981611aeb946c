//! The IR's types for LLVM's. Integers are unsigned, and an operation that needs a sign converts.

use hlslc_bitcode::{self as llvm, ParsedModule};
use hlslc_container::metadata::named;
use hlslc_interface::{MatrixLayout, NodeObject, PayloadAccess, PayloadStages, Scalar};
use hlslc_ir::{Member, Pool, Space, Struct, Type, TypeKind, Types};
use rustc_hash::FxHashMap;

use super::{Linked, Linker, Sound};
use crate::lower::MOST_LEAVES;

/// A resource or a handle: its source and its index.
pub const RESOURCE: Type = Type::vector(Scalar::U32, 2);

const DEEPEST: usize = 64;

#[derive(Default)]
pub struct Known {
    /// With the number of leaves.
    in_memory: FxHashMap<(usize, llvm::Type), (Type, u32)>,
    /// Libraries that declare a struct alike share it.
    structs: FxHashMap<(String, Vec<Type>), Type>,
    depth: usize,
}

fn struct_name(code: &ParsedModule, ty: llvm::Type) -> &str {
    if let llvm::TypeKind::Struct { name: Some(name), .. } = code.kind(ty) { name } else { "" }
}

fn is_resource(name: &str) -> bool {
    const PREFIXES: [&str; 5] = ["RW", "RasterizerOrdered", "Append", "Consume", "Feedback"];
    const TEMPLATES: &str = "Buffer StructuredBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS \
        Texture2DMSArray Texture3D TextureCube TextureCubeArray ConstantBuffer TextureBuffer";
    const PLAIN: [&str; 4] =
        ["ByteAddressBuffer", "SamplerState", "SamplerComparisonState", "RaytracingAccelerationStructure"];
    let Some((keyword, rest)) = name.split_once('.') else { return false };
    let rest = PREFIXES.iter().find_map(|prefix| rest.strip_prefix(prefix)).unwrap_or(rest);
    match (keyword, rest.split_once('<')) {
        ("class", Some((template, _))) => TEMPLATES.split(' ').any(|known| known == template),
        ("struct", None) => PLAIN.contains(&rest.split('.').next().unwrap_or(rest)),
        _ => name == "dx.types.Handle",
    }
}

/// The component type and the shape of one of DXC's matrix structs.
fn as_matrix(code: &ParsedModule, ty: llvm::Type) -> Option<(llvm::Type, MatrixLayout)> {
    let all = code.part(ty, Some(0)).filter(|_| struct_name(code, ty).starts_with("class.matrix."))?;
    let llvm::TypeKind::Array { element: row, length: rows @ 1..=4 } = *code.kind(all) else { return None };
    let (component, columns) = match *code.kind(row) {
        llvm::TypeKind::Vector { element, length: columns @ 1..=4 } => (element, columns),
        _ => (row, 1),
    };
    Some((component, MatrixLayout { rows: rows as u8, columns: columns as u8, row_major: true }))
}

pub fn matrix_layout(code: &ParsedModule, ty: llvm::Type) -> Option<MatrixLayout> {
    Some(as_matrix(code, ty)?.1)
}

pub fn vector(types: &mut Types, scalar: Scalar, length: u32) -> Type {
    if let 1..=4 = length { Type::vector(scalar, length as u8) } else { types.long_vector(scalar, length) }
}

/// Plain data of some size, which is all that a module tells of many types.
pub fn filler(types: &mut Types, bytes: u32, alignment: u32) -> Type {
    let unit = match alignment {
        8 if bytes.is_multiple_of(8) => Scalar::U64,
        _ if alignment == 2 || !bytes.is_multiple_of(4) => Scalar::U16,
        _ => Scalar::U32,
    };
    types.array(Type::scalar(unit), bytes / unit.bytes())
}

fn payload_access(mask: u32) -> PayloadAccess {
    let stages = |bits: u32| PayloadStages {
        caller: bits & 1 != 0,
        closest_hit: bits >> 4 & 1 != 0,
        miss: bits >> 8 & 1 != 0,
        any_hit: bits >> 12 & 1 != 0,
    };
    PayloadAccess { read: stages(mask), write: stages(mask >> 1) }
}

impl Linker<'_> {
    /// Minimum precision has 16 bits here, as it has in the code, so that folding gives what LLVM would.
    pub(super) fn scalar(&self, library: usize, ty: llvm::Type) -> Linked<Scalar> {
        let library = self.libraries[library];
        Ok(match *library.code.kind(ty) {
            llvm::TypeKind::Integer { bits: 16 } | llvm::TypeKind::Float { bits: 16 }
                if library.has_native_16_bits != self.has_native_16_bits =>
            {
                return Err("it uses minimum precision, and another library has -enable-16bit-types".into());
            }
            llvm::TypeKind::Integer { bits: 1 } => Scalar::Bool,
            llvm::TypeKind::Integer { bits: 16 } => Scalar::U16,
            llvm::TypeKind::Integer { bits: 32 } => Scalar::U32,
            llvm::TypeKind::Integer { bits: 64 } => Scalar::U64,
            llvm::TypeKind::Float { bits: 16 } => Scalar::F16,
            llvm::TypeKind::Float { bits: 32 } => Scalar::F32,
            llvm::TypeKind::Float { bits: 64 } => Scalar::F64,
            _ => return Err("it has a value of a type that DXIL lacks".into()),
        })
    }

    fn stored_scalar(&self, library: usize, ty: llvm::Type) -> Linked<Scalar> {
        Ok(match self.scalar(library, ty)? {
            Scalar::Bool => Scalar::U32,
            Scalar::U16 if !self.has_native_16_bits => Scalar::MinU16,
            Scalar::F16 if !self.has_native_16_bits => Scalar::MinF16,
            scalar => scalar,
        })
    }

    pub(super) fn value_type(&mut self, pool: &mut Pool, library: usize, ty: llvm::Type) -> Linked<Type> {
        let code = &self.libraries[library].code;
        if let Some((component, shape)) = as_matrix(code, ty) {
            return Ok(pool.types.matrix(self.scalar(library, component)?, shape.rows, shape.columns));
        }
        Ok(match *code.kind(ty) {
            llvm::TypeKind::Void => Type::VOID,
            llvm::TypeKind::Pointer { pointee, .. } => {
                let pointee = self.memory_type(pool, library, pointee)?;
                pool.types.pointer(Space::Function, pointee)
            }
            llvm::TypeKind::Vector { element, length: length @ 1..=MOST_LANES } => {
                vector(&mut pool.types, self.scalar(library, element)?, length)
            }
            llvm::TypeKind::Array { .. } | llvm::TypeKind::Struct { .. } => self.memory_type(pool, library, ty)?,
            _ => Type::scalar(self.scalar(library, ty)?),
        })
    }

    /// The result of one of DXIL's operations, whose structs hold values.
    pub(super) fn result_type(&mut self, pool: &mut Pool, library: usize, ty: llvm::Type) -> Linked<Type> {
        let (code, whole) = (&self.libraries[library].code, self.value_type(pool, library, ty)?);
        let (llvm::TypeKind::Struct { fields, .. }, Some(_)) = (code.kind(ty), pool.types.as_struct(whole)) else {
            return Ok(whole);
        };
        let fields = fields.iter().map(|&field| self.value_type(pool, library, field)).collect::<Linked<Vec<_>>>()?;
        Ok(pool.types.tuple(&fields))
    }

    pub(super) fn memory_type(&mut self, pool: &mut Pool, library: usize, ty: llvm::Type) -> Linked<Type> {
        Ok(self.measured_type(pool, library, ty)?.0)
    }

    /// A type in memory, and how many leaves it has.
    fn measured_type(&mut self, pool: &mut Pool, library: usize, ty: llvm::Type) -> Linked<(Type, u32)> {
        if let Some(&known) = self.types.in_memory.get(&(library, ty)) {
            return Ok(known);
        }
        (self.types.depth < DEEPEST).then(|| self.types.depth += 1).sound()?;
        let measured = self.new_memory_type(pool, library, ty);
        self.types.depth -= 1;
        let measured = Some(measured?).filter(|measured| measured.1 <= MOST_LEAVES).sound()?;
        self.types.in_memory.insert((library, ty), measured);
        Ok(measured)
    }

    fn new_memory_type(&mut self, pool: &mut Pool, library: usize, ty: llvm::Type) -> Linked<(Type, u32)> {
        let code = &self.libraries[library].code;
        if let Some((component, shape)) = as_matrix(code, ty) {
            let count = (shape.rows * shape.columns).into();
            return Ok((pool.types.array(Type::scalar(self.stored_scalar(library, component)?), count), count));
        }
        let object = match struct_name(code, ty) {
            name if is_resource(name) => return Ok((RESOURCE, 2)),
            "dx.types.HitObject" => Some(TypeKind::HitObject),
            "dx.types.NodeHandle" => Some(TypeKind::Node(NodeObject::NodeOutput, Type::VOID)),
            "dx.types.NodeRecordHandle" => Some(TypeKind::Node(NodeObject::ThreadNodeInputRecord, Type::VOID)),
            _ => None,
        };
        Ok(match (object, code.kind(ty)) {
            (Some(object), _) => (pool.types.intern(object), 1),
            (_, &llvm::TypeKind::Vector { element, length: length @ 1..=MOST_LANES }) => {
                (vector(&mut pool.types, self.stored_scalar(library, element)?, length), length)
            }
            (_, &llvm::TypeKind::Array { element, length }) => {
                let (element, leaves) = self.measured_type(pool, library, element)?;
                (pool.types.array(element, length), leaves.max(1).saturating_mul(length))
            }
            (_, llvm::TypeKind::Struct { fields, .. }) => {
                let fields = fields.iter().map(|&field| self.measured_type(pool, library, field));
                let (members, leaves): (Vec<_>, Vec<_>) = fields.collect::<Linked<_>>()?;
                (
                    self.structure(pool, library, ty, members),
                    leaves.into_iter().fold(0, |sum, it| it.max(1).saturating_add(sum)),
                )
            }
            _ => (Type::scalar(self.stored_scalar(library, ty)?), 1),
        })
    }

    fn structure(&mut self, pool: &mut Pool, library: usize, ty: llvm::Type, members: Vec<Type>) -> Type {
        let code = &self.libraries[library].code;
        *self.types.structs.entry((struct_name(code, ty).into(), members)).or_insert_with_key(|(name, members)| {
            let mut payloads = code.named_metadata(named::PAYLOAD_ANNOTATIONS).flat_map(|list| list.pairs(1));
            let masks = payloads.find(|payload| payload.0.value_type() == Some(ty)).map(|payload| payload.1);
            let member = |(index, &ty)| Member {
                payload_access: masks.and_then(|masks| masks.at(index).at(1).word()).map(payload_access),
                ..Member::new("", ty)
            };
            pool.types.add_struct(Struct {
                name: name.as_str().into(),
                qualified_name: name.as_str().into(),
                members: members.iter().enumerate().map(member).collect(),
                is_ray_payload: masks.is_some(),
                tracks_sharing: false,
            })
        })
    }
}

const MOST_LANES: u32 = 1024;
