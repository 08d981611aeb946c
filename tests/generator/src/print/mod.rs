//! A program as the text of an execution test.

mod buffer;
mod code;
mod declaration;

use crate::dialect::{DefaultOrientation, Target, Version};
use crate::evaluate::evaluate;
use crate::layout::Rules;
use crate::probes::Probe;
use crate::tree::*;
use crate::types::*;

pub fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// Ends in an underscore, so that no name is the start of another.
pub fn variable_name(variable: usize) -> String {
    format!("v{variable}_")
}

fn member_name(owner: usize, index: usize) -> String {
    format!("m{owner}_{index}")
}

impl Program {
    /// The functions, without the declarations that they need.
    pub(crate) fn code(&self) -> String {
        let functions: String = (0..self.functions.len()).map(|index| self.function(index)).collect();
        format!("{functions}void run() {}\n", self.block(&self.main))
    }

    fn global(&self, id: usize) -> Option<String> {
        match self.variables[id].storage {
            Storage::Static(home) => Some(self.static_variable(id, "", home)),
            Storage::Constant(home) => Some(self.static_variable(id, "const ", home)),
            Storage::GroupShared => {
                let Variable { ty, orientation, .. } = &self.variables[id];
                let declared = self.declaration(ty, &format!("{}[{LANES}]", variable_name(id)));
                Some(format!("groupshared {}{declared};\n", declaration::keyword(*orientation)))
            }
            _ => self.buffer(id),
        }
    }

    /// Those that shrinking has left a reading of.
    fn probes_in_use(&self) -> impl Iterator<Item = &Probe> {
        let is_read = |id| self.main.iter().any(|it| matches!(it.head, Head::Read { probe, .. } if probe == id));
        self.probes.iter().enumerate().filter(move |&(id, _)| is_read(id)).map(|(_, probe)| probe)
    }

    fn header(&self, target: Target, used: &[usize]) -> String {
        let is_in_heap = |id: &usize| self.variables[*id].route.heap_index.is_some();
        let has_heap = used.iter().any(is_in_heap);
        let minor = self.probes_in_use().map(|probe| probe.least_model).fold(if has_heap { 6 } else { 2 }, u8::max);
        let model = format!("6.{minor}");
        let mut arguments = format!("-HV {} -no-warnings", self.version.name());
        arguments += if self.version.has_16_bit_types() { " -enable-16bit-types" } else { "" };
        arguments += if self.orientation == DefaultOrientation::RowsByFlag { " -Zpr" } else { "" };
        if target == Target::Spirv {
            arguments += " -fspv-target-env=vulkan1.2";
            arguments += match self.rules {
                Rules::Direct3d => " -fvk-use-dx-layout",
                Rules::Relaxed => "",
                Rules::Gl => " -fvk-use-gl-layout",
                Rules::Scalar => " -fvk-use-scalar-layout",
            };
            arguments += if has_heap { buffer::HEAP_FLAG } else { "" };
        }
        let bound = (0..self.variables.len()).filter(|id| used.contains(id) || (has_heap && is_in_heap(id)));
        format!(
            "// only: {}\n// model: {model}\n// args: {arguments}\n{}{}// out: {}\n",
            if target == Target::Spirv { "spirv" } else { "dxil" },
            bound.filter_map(|id| self.contents(id, target)).collect::<String>(),
            self.probes_in_use().map(|probe| probe.header).collect::<String>(),
            join(evaluate(self, target).iter().map(|hash| format!("{hash:#x}")), " ")
        )
    }

    /// The test for one target. Only its header differs from the other's.
    pub fn text(&self, target: Target) -> String {
        let code = self.code();
        let used: Vec<usize> = (1..self.variables.len()).filter(|&id| code.contains(&variable_name(id))).collect();
        let mut text = self.header(target, &used) + "\n";
        text +=
            if self.orientation == DefaultOrientation::RowsByPragma { "#pragma pack_matrix(row_major)\n" } else { "" };
        text.extend((0..self.enums.len()).map(|id| self.enumeration(id)));
        text.extend((0..self.structs.len()).map(|id| self.structure(id)));
        text += "RWStructuredBuffer<uint> Out : register(u0);\nstatic uint v0_, hash;\n";
        text.extend(used.iter().filter_map(|&id| self.global(id)));
        text.extend(self.probes_in_use().map(|probe| &*probe.declarations));
        format!(
            "{text}void observe(uint leaf) {{ hash = hash * 31 + leaf; }}\n{code}\n[numthreads({LANES}, 1, 1)]\n\
             void main(uint lane : SV_GroupIndex) {{ v0_ = lane; run(); Out[lane] = hash; }}\n"
        )
    }
}
