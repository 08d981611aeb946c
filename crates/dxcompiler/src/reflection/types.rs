//! `ID3D12ShaderReflectionType`.

use std::ffi::{CString, c_char};

use hlslc_interface::Scalar;
use hlslc_reflect::{Member, Shape, Type};

use super::{c_string, is_named};
use crate::ffi::{Child, Out, Raw, Status, Table, Text, guard, methods};

// `D3D_SHADER_VARIABLE_CLASS`.
const SCALAR: u32 = 0;
const VECTOR: u32 = 1;
const MATRIX_BY_ROWS: u32 = 2;
const MATRIX_BY_COLUMNS: u32 = 3;
const STRUCT: u32 = 5;
const BIT_FIELD: u32 = 8;

const METHODS: Table = methods! {
    on &TypeObject;
    GetDesc(Out<Description>) -> Status = describe;
    GetMemberTypeByIndex(u32) -> &TypeObject = member_at;
    GetMemberTypeByName(Text) -> &TypeObject = member_named;
    GetMemberTypeName(u32) -> *const c_char = member_name;
    IsEqual(*const TypeObject) -> Status = is_same;
    GetSubType() -> Option<&'static TypeObject> = no_relative;
    GetBaseClass() -> Option<&'static TypeObject> = no_relative;
    GetNumInterfaces() -> u32 = interface_count;
    GetInterfaceByIndex(u32) -> Option<&'static TypeObject> = interface_at;
    IsOfType(*const TypeObject) -> Status = is_same;
    ImplementsInterface(Raw) -> Status = implements;
};

pub type TypeObject = Child<TypeInfo>;
pub static NO_TYPE: TypeObject = Child::new(METHODS, None);

/// `D3D12_SHADER_TYPE_DESC`.
#[repr(C)]
struct Description {
    numbers: Numbers,
    name: *const c_char,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Numbers {
    class: u32,
    scalar: u32,
    rows: u32,
    columns: u32,
    pub elements: u32,
    members: u32,
    offset: u32,
}

#[derive(Default)]
pub struct TypeInfo {
    pub numbers: Numbers,
    name: CString,
    members: Vec<(CString, TypeObject)>,
}

/// Its `D3D_SHADER_VARIABLE_TYPE`, and its name.
fn scalar_code(scalar: Scalar) -> (u32, &'static str) {
    let code = match scalar {
        Scalar::Bool => 1,
        Scalar::I32 => 2,
        Scalar::F32 => 3,
        Scalar::U32 => 19,
        Scalar::F64 => 39,
        Scalar::MinF16 => 54,
        Scalar::MinI16 => 56,
        Scalar::MinU16 => 57,
        Scalar::I16 => 58,
        Scalar::U16 => 59,
        Scalar::F16 => return (60, "float16_t"),
        Scalar::I64 => 61,
        Scalar::U64 => 62,
    };
    (code, scalar.name())
}

impl TypeInfo {
    pub fn new(ty: &Type, offset: u32) -> TypeInfo {
        let elements = if ty.dimensions.is_empty() {
            0
        } else {
            ty.dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length))
        };
        let (class, scalar, rows, columns, suffix) = match ty.shape {
            Shape::Struct { ref name, ref members, .. } => return TypeInfo::structure(name, members, elements, offset),
            Shape::Scalar(scalar) => (SCALAR, scalar, 1, 1, String::new()),
            Shape::Vector(scalar, length) => (VECTOR, scalar, 1, length, length.to_string()),
            Shape::Matrix { scalar, rows, columns, row_major, .. } => (
                if row_major { MATRIX_BY_ROWS } else { MATRIX_BY_COLUMNS },
                scalar,
                rows,
                columns,
                format!("{rows}x{columns}"),
            ),
        };
        let (code, name) = scalar_code(scalar);
        let name = if ty.shape == Shape::Scalar(Scalar::U32) { "dword".into() } else { format!("{name}{suffix}") };
        let numbers =
            Numbers { class, scalar: code, rows: rows.into(), columns: columns.into(), elements, members: 0, offset };
        TypeInfo { numbers, name: c_string(&name), members: Vec::new() }
    }

    fn structure(name: &str, members: &[Member], elements: u32, offset: u32) -> TypeInfo {
        let numbers = Numbers { class: STRUCT, rows: 1, elements, offset, ..Numbers::default() };
        let mut structure = TypeInfo { numbers, name: c_string(name), members: Vec::new() };
        for member in members {
            let mut ty = TypeInfo::new(&member.ty, member.offset);
            for field in &member.bit_fields {
                let mut bits = TypeInfo::new(&member.ty, field.first_bit);
                (bits.numbers.class, bits.numbers.columns) = (BIT_FIELD, field.bits);
                ty.add_member(&field.name, bits);
            }
            // A struct's columns are all the scalars in it.
            let scalars = ty.numbers.columns.saturating_mul(ty.numbers.rows).saturating_mul(ty.numbers.elements.max(1));
            structure.numbers.columns = structure.numbers.columns.saturating_add(scalars);
            structure.add_member(&member.name, ty);
        }
        structure
    }

    fn add_member(&mut self, name: &str, ty: TypeInfo) {
        self.members.push((c_string(name), ty.into_object()));
        self.numbers.members += 1;
    }

    pub fn into_object(self) -> TypeObject {
        Child::new(METHODS, Some(self))
    }
}

fn members(this: &TypeObject) -> &[(CString, TypeObject)] {
    this.value.as_ref().map_or(&[], |ty| &ty.members)
}

extern "system" fn describe(this: &TypeObject, out: Out<Description>) -> Status {
    guard(|| {
        let ty = this.value.as_ref().ok_or(Status::FAILED)?;
        out.set(Description { numbers: ty.numbers, name: ty.name.as_ptr() })
    })
}

extern "system" fn member_at(this: &TypeObject, index: u32) -> &TypeObject {
    members(this).get(index as usize).map_or(&NO_TYPE, |member| &member.1)
}

extern "system" fn member_named(this: &TypeObject, name: Text) -> &TypeObject {
    members(this).iter().find(|member| is_named(&member.0, &name)).map_or(&NO_TYPE, |member| &member.1)
}

extern "system" fn member_name(this: &TypeObject, index: u32) -> *const c_char {
    members(this).get(index as usize).map_or(std::ptr::null(), |member| member.0.as_ptr())
}

extern "system" fn is_same(this: &TypeObject, other: *const TypeObject) -> Status {
    if std::ptr::eq(this, other) { Status::OK } else { Status::FALSE }
}

// DXIL has no classes or interfaces for the remaining methods to tell of.

extern "system" fn no_relative(_: &TypeObject) -> Option<&'static TypeObject> {
    None
}

extern "system" fn interface_count(_: &TypeObject) -> u32 {
    0
}

extern "system" fn interface_at(_: &TypeObject, _index: u32) -> Option<&'static TypeObject> {
    None
}

extern "system" fn implements(_: &TypeObject, _interface: Raw) -> Status {
    Status::FALSE
}
