//! `ID3D12ShaderReflectionConstantBuffer`, which also stands for a structured buffer's element, and its variables.

use std::ffi::{CString, c_char, c_void};
use std::sync::{Arc, Weak};

use hlslc_interface::ResourceKind;
use hlslc_reflect::{Member, Resource, Shape};

use super::types::{NO_TYPE, TypeInfo, TypeObject};
use super::{c_string, is_named};
use crate::ffi::{Child, Out, Status, Table, Text, guard, methods};

// `D3D_CBUFFER_TYPE`.
const CONSTANT_BUFFER: u32 = 0;
const TEXTURE_BUFFER: u32 = 1;
const STRUCTURED_BUFFER: u32 = 3;

const IS_USED: u32 = 2;

const BUFFER_METHODS: Table = methods! {
    on &BufferObject;
    GetDesc(Out<BufferDescription>) -> Status = describe_buffer;
    GetVariableByIndex(u32) -> &VariableObject = variable_at;
    GetVariableByName(Text) -> &VariableObject = variable_named;
};
const VARIABLE_METHODS: Table = methods! {
    on &VariableObject;
    GetDesc(Out<VariableDescription>) -> Status = describe_variable;
    GetType() -> &TypeObject = type_of;
    GetBuffer() -> *const BufferObject = buffer_of;
    GetInterfaceSlot(u32) -> u32 = interface_slot;
};

pub type BufferObject = Child<Buffer>;
pub type VariableObject = Child<Variable>;
pub static NO_BUFFER: BufferObject = Child::new(BUFFER_METHODS, None);
pub static NO_VARIABLE: VariableObject = Child::new(VARIABLE_METHODS, None);

pub struct Buffer {
    pub name: CString,
    kind: u32,
    size: u32,
    variables: Vec<VariableObject>,
}

pub struct Variable {
    name: CString,
    offset: u32,
    size: u32,
    is_used: bool,
    /// Zero in a constant buffer, and all ones elsewhere.
    no_slot: u32,
    ty: TypeObject,
    buffer: Weak<BufferObject>,
}

/// `None` for a resource without a layout.
pub fn buffer(resource: &Resource) -> Option<Arc<BufferObject>> {
    let size = resource.size?;
    Some(Arc::new_cyclic(|this| {
        let variable = |member: &Member| {
            let mut ty = TypeInfo::new(&member.ty, 0);
            if resource.is_array {
                ty.numbers.elements = 1;
            }
            Variable {
                name: c_string(&member.name),
                offset: member.offset,
                size: member.ty.size,
                is_used: member.is_used,
                no_slot: if resource.kind == ResourceKind::ConstantBuffer { 0 } else { u32::MAX },
                ty: ty.into_object(),
                buffer: this.clone(),
            }
        };
        let members = match resource.layout.as_ref().map(|layout| &layout.shape) {
            Some(Shape::Struct { members, .. }) => &members[..],
            _ => &[],
        };
        let (name, kind, size, variables) = if resource.kind.is_structured() {
            let ty = resource.layout.as_ref().map(|layout| TypeInfo::new(layout, 0)).unwrap_or_default().into_object();
            let element = Variable {
                name: c"$Element".into(),
                offset: 0,
                size,
                is_used: true,
                no_slot: u32::MAX,
                ty,
                buffer: this.clone(),
            };
            (
                format!("{}{}", resource.name, if resource.is_array { "[0]" } else { "" }),
                STRUCTURED_BUFFER,
                size,
                vec![element],
            )
        } else {
            let kind = if resource.kind == ResourceKind::ConstantBuffer { CONSTANT_BUFFER } else { TEXTURE_BUFFER };
            (resource.name.clone(), kind, size.saturating_add(15) & !15, members.iter().map(variable).collect())
        };
        let variables = variables.into_iter().map(|variable| Child::new(VARIABLE_METHODS, Some(variable))).collect();
        Child::new(BUFFER_METHODS, Some(Buffer { name: c_string(&name), kind, size, variables }))
    }))
}

/// `D3D12_SHADER_BUFFER_DESC`.
#[repr(C)]
struct BufferDescription {
    name: *const c_char,
    kind: u32,
    variables: u32,
    size: u32,
    flags: u32,
}

/// `D3D12_SHADER_VARIABLE_DESC`.
#[repr(C)]
struct VariableDescription {
    name: *const c_char,
    offset: u32,
    size: u32,
    flags: u32,
    default_value: *const c_void,
    /// The first and the count of its textures, and of its samplers.
    slots: [u32; 4],
}

fn variables(this: &BufferObject) -> &[VariableObject] {
    this.value.as_ref().map_or(&[], |buffer| &buffer.variables)
}

pub fn find_variable<'a>(buffer: &'a BufferObject, name: &Text) -> Option<&'a VariableObject> {
    variables(buffer).iter().find(|variable| variable.value.as_ref().is_some_and(|it| is_named(&it.name, name)))
}

extern "system" fn describe_buffer(this: &BufferObject, out: Out<BufferDescription>) -> Status {
    guard(|| {
        let Buffer { name, kind, size, variables } = this.value.as_ref().ok_or(Status::FAILED)?;
        out.set(BufferDescription {
            name: name.as_ptr(),
            kind: *kind,
            variables: variables.len() as u32,
            size: *size,
            flags: 0,
        })
    })
}

extern "system" fn variable_at(this: &BufferObject, index: u32) -> &VariableObject {
    variables(this).get(index as usize).unwrap_or(&NO_VARIABLE)
}

extern "system" fn variable_named(this: &BufferObject, name: Text) -> &VariableObject {
    find_variable(this, &name).unwrap_or(&NO_VARIABLE)
}

extern "system" fn describe_variable(this: &VariableObject, out: Out<VariableDescription>) -> Status {
    guard(|| {
        let variable = this.value.as_ref().ok_or(Status::FAILED)?;
        out.set(VariableDescription {
            name: variable.name.as_ptr(),
            offset: variable.offset,
            size: variable.size,
            flags: if variable.is_used { IS_USED } else { 0 },
            default_value: std::ptr::null(),
            slots: [variable.no_slot, 0, variable.no_slot, 0],
        })
    })
}

extern "system" fn type_of(this: &VariableObject) -> &TypeObject {
    this.value.as_ref().map_or(&NO_TYPE, |variable| &variable.ty)
}

extern "system" fn buffer_of(this: &VariableObject) -> *const BufferObject {
    this.value.as_ref().map_or(&raw const NO_BUFFER, |variable| variable.buffer.as_ptr())
}

extern "system" fn interface_slot(_: &VariableObject, _index: u32) -> u32 {
    u32::MAX
}
