//! The `vk::ext_*` attributes, which spell out SPIR-V by number.

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct SpirvAttributes {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    pub decorations: Vec<SpirvDecoration>,
    pub storage_class: Option<u32>,
}

impl SpirvAttributes {
    pub fn is_empty(&self) -> bool {
        *self == SpirvAttributes::default()
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct SpirvDecoration {
    pub decoration: u32,
    pub operands: SpirvDecorationOperands,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum SpirvDecorationOperands {
    /// `vk::ext_decorate`.
    Literals(Vec<u32>),
    /// `vk::ext_decorate_id`: the values of 32-bit integer constants.
    Constants(Vec<u32>),
    /// `vk::ext_decorate_string`.
    Strings(Vec<String>),
}

/// `[[vk::ext_instruction(opcode, "set")]]`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct SpirvInstruction {
    pub opcode: u32,
    pub set: Option<String>,
}
