//! Buffers: their contents in the header, their declarations, and the way that each takes to its uses.

use super::declaration::keyword;
use super::*;
use crate::layout::buffer_words;

/// The harness takes the buffers of this register as the heap.
const HEAP_REGISTER: usize = 15;
pub const HEAP_FLAG: &str = " -fvk-bind-resource-heap 47 0";

impl Program {
    /// A buffer's register has the variable's number.
    fn register(&self, id: usize) -> Option<String> {
        let class = match self.variables[id].storage {
            Storage::ConstantBuffer | Storage::Uniform => 'b',
            Storage::StructuredBuffer | Storage::ByteAddressBuffer => 't',
            Storage::Scratch => 'u',
            _ => return None,
        };
        Some(if self.variables[id].route.heap_index.is_some() {
            format!("u{HEAP_REGISTER}")
        } else {
            format!("{class}{id}")
        })
    }

    pub(super) fn contents(&self, id: usize, target: Target) -> Option<String> {
        let (register, variable) = (self.register(id)?, &self.variables[id]);
        let words = match variable.storage {
            Storage::Scratch => format!("0*{}", LANES * (8 * variable.initial.len() + 16)),
            _ => join(buffer_words(self, variable, target).iter().map(|word| format!("{word:#x}")), " "),
        };
        Some(format!("// {register}: {words}\n"))
    }

    pub(super) fn buffer(&self, id: usize) -> Option<String> {
        let (register, variable, name) = (self.register(id)?, &self.variables[id], variable_name(id));
        let element = format!("{}{}", keyword(variable.orientation), self.type_name(&variable.ty));
        let coherence = if variable.route.is_coherent { "globallycoherent " } else { "" };
        let ty = match variable.storage {
            Storage::Uniform => {
                return Some(format!("cbuffer {name}block : register({register}) {{ {element} {name}; }}\n"));
            }
            Storage::ConstantBuffer => format!("ConstantBuffer<{element} >"),
            Storage::StructuredBuffer => format!("StructuredBuffer<{element} >"),
            Storage::Scratch => format!("{coherence}RWStructuredBuffer<{element} >"),
            _ => "ByteAddressBuffer".to_owned(),
        };
        Some(match variable.route.heap_index {
            Some(index) => getter(&name, &ty, format!("ResourceDescriptorHeap[{index}]"), &variable.route.hops),
            None => format!(
                "{ty} {name} : register({register});\n{}",
                getter(&name, &ty, name.clone(), &variable.route.hops)
            ),
        })
    }
}

/// A function that hands `source` on in each of these ways, and returns it.
fn getter(name: &str, ty: &str, mut source: String, hops: &[Hop]) -> String {
    let (mut helpers, mut body) = (String::new(), String::new());
    for (index, hop) in hops.iter().enumerate() {
        let (next, helper) = (format!("r{index}"), format!("{name}hop{index}"));
        let statements = match hop {
            Hop::Initialized => format!("{ty} {next} = {source}; "),
            Hop::Assigned => format!("{ty} {next}; {next} = {source}; "),
            Hop::InArray => format!("{ty} {next}[2]; {next}[1] = {source}; "),
            Hop::InStruct => {
                helpers += &format!("struct {helper} {{ uint before; {ty} held; }};\n");
                format!("{helper} {next}; {next}.held = {source}; ")
            }
            Hop::Returned => {
                helpers += &format!("{ty} {helper}() {{ {}return {source}; }}\n", std::mem::take(&mut body));
                format!("{ty} {next} = {helper}(); ")
            }
            Hop::Passed => {
                helpers += &format!("{ty} {helper}({ty} given) {{ return given; }}\n");
                format!("{ty} {next} = {helper}({source}); ")
            }
            Hop::PassedOut => {
                helpers +=
                    &format!("void {helper}(out {ty} taken) {{ {}taken = {source}; }}\n", std::mem::take(&mut body));
                format!("{ty} {next}; {helper}({next}); ")
            }
        };
        body += &statements;
        source = match hop {
            Hop::InArray => format!("{next}[1]"),
            Hop::InStruct => format!("{next}.held"),
            _ => next,
        };
    }
    if hops.is_empty() { helpers } else { format!("{helpers}{ty} {name}get() {{ {body}return {source}; }}\n") }
}
