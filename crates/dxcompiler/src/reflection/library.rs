//! `ID3D12LibraryReflection` and `ID3D12FunctionReflection`.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use hlslc_reflect::{Direct3d, LibraryFunction, Reflection};

use super::bindings::{self, Bindings, Owner, buffer_at, buffer_named, resource_at, resource_named, variable_named};
use super::buffers::{BufferObject, VariableObject};
use super::{c_string, requirements, version};
use crate::ffi::{Bool, Child, Class, Guid, Interface, Out, Raw, Status, Table, Text, This, guard, methods};

const LIBRARY_REFLECTION: Guid = Guid::new(0x8e349d19_54db_4a56_9dc9_119d87bdb804);

const FUNCTION_METHODS: Table = methods! {
    on &'static FunctionObject;
    GetDesc(Out<FunctionDescription>) -> Status = describe_function;
    GetConstantBufferByIndex(u32) -> *const BufferObject = buffer_at;
    GetConstantBufferByName(Text) -> *const BufferObject = buffer_named;
    GetResourceBindingDesc(u32, Out<bindings::Description>) -> Status = resource_at;
    GetVariableByName(Text) -> *const VariableObject = variable_named;
    GetResourceBindingDescByName(Text, Out<bindings::Description>) -> Status = resource_named;
    GetFunctionParameter(i32) -> &'static Child<()> = parameter_at;
};

const PARAMETER_METHODS: Table = methods! {
    on &Child<()>;
    GetDesc(Raw) -> Status = describe_parameter;
};

type FunctionObject = Child<Function>;
static NO_FUNCTION: FunctionObject = Child::new(FUNCTION_METHODS, None);
/// DXIL does not record parameters.
static NO_PARAMETER: Child<()> = Child::new(PARAMETER_METHODS, None);

/// `D3D12_LIBRARY_DESC`.
#[repr(C)]
struct LibraryDescription {
    creator: *const c_char,
    flags: u32,
    functions: u32,
}

/// `D3D12_FUNCTION_DESC`.
#[repr(C)]
struct FunctionDescription {
    version: u32,
    creator: *const c_char,
    flags: u32,
    buffers_and_resources: [u32; 2],
    instruction_counts: [u32; 21],
    feature_level: u32,
    requirements: u64,
    name: *const c_char,
    parameters: i32,
    has_result_and_level_9_shaders: [Bool; 3],
}

pub struct Library {
    creator: CString,
    /// In the order of their names.
    functions: Vec<FunctionObject>,
}

struct Function {
    name: CString,
    version: u32,
    requirements: u64,
    bindings: Bindings,
    library_bindings: Arc<Bindings>,
}

impl Library {
    pub fn new(reflection: &Reflection, direct3d: &Direct3d) -> Library {
        let bindings = Arc::new(Bindings::new(&reflection.resources));
        let function = |function: &LibraryFunction| {
            let entry = reflection.entry_points.iter().find(|entry| entry.name == function.name);
            let mut used = function.resources.clone();
            used.sort_unstable();
            Function {
                name: c_string(&function.name),
                version: version(function.stage, direct3d),
                requirements: requirements(
                    function.features,
                    entry.is_some_and(|entry| entry.settings.early_depth_stencil),
                ),
                bindings: bindings.subset(&used),
                library_bindings: bindings.clone(),
            }
        };
        let mut functions: Vec<_> = direct3d.functions.iter().map(function).collect();
        functions.sort_by(|a, b| a.name.cmp(&b.name));
        let functions = functions.into_iter().map(|function| Child::new(FUNCTION_METHODS, Some(function))).collect();
        Library { creator: c_string(&direct3d.creator), functions }
    }
}

/// `ID3D12LibraryReflection`.
const LIBRARY_METHODS: Table = methods! {
    for Library;
    GetDesc(Out<LibraryDescription>) -> Status = describe;
    GetFunctionByIndex(u32) -> *const FunctionObject = function_at;
};

impl Class for Library {
    const INTERFACES: &'static [Interface] = &[Interface(&[LIBRARY_REFLECTION], LIBRARY_METHODS)];
}

impl Owner for &FunctionObject {
    fn bindings(&self) -> Option<&Bindings> {
        self.value.as_ref().map(|function| &function.bindings)
    }

    fn named_bindings(&self) -> Option<&Bindings> {
        self.value.as_ref().map(|function| &*function.library_bindings)
    }
}

extern "system" fn describe(this: This<Library>, out: Out<LibraryDescription>) -> Status {
    guard(|| {
        out.set(LibraryDescription { creator: this.creator.as_ptr(), flags: 0, functions: this.functions.len() as u32 })
    })
}

extern "system" fn function_at(this: This<Library>, index: u32) -> *const FunctionObject {
    this.functions.get(index as usize).unwrap_or(&NO_FUNCTION)
}

extern "system" fn describe_function(this: &FunctionObject, out: Out<FunctionDescription>) -> Status {
    guard(|| {
        let function = this.value.as_ref().ok_or(Status::FAILED)?;
        out.set(FunctionDescription {
            version: function.version,
            creator: std::ptr::null(),
            flags: 0,
            buffers_and_resources: function.bindings.counts(),
            instruction_counts: [0; 21],
            feature_level: 0,
            requirements: function.requirements,
            name: function.name.as_ptr(),
            parameters: 0,
            has_result_and_level_9_shaders: [0; 3],
        })
    })
}

extern "system" fn parameter_at(_: &FunctionObject, _index: i32) -> &'static Child<()> {
    &NO_PARAMETER
}

extern "system" fn describe_parameter(_: &Child<()>, _out: Raw) -> Status {
    Status::FAILED
}
