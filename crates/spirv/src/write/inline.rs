//! SPIR-V that the source spells out: `vk::ext_instruction`, `vk::ext_decorate` and `printf`.

use hlslc_interface::{SpirvAttributes, SpirvDecorationOperands};
use hlslc_ir::{Type, Value};
use spirv::{Decoration, NonsemanticDebugprintfOp, Op as Code};

use super::Writer;
use super::binary::{Id, Words, string};
use super::body::Body;
use crate::Extension;

impl<'a> Writer<'a> {
    /// Applies the `vk::ext_*` attributes of an id or of one of its members.
    pub(super) fn decorate_inline(&mut self, id: Id, member: Option<u32>, attributes: &'a SpirvAttributes) {
        self.require_all(attributes);
        for written in &attributes.decorations {
            if written.decoration == Decoration::UserSemantic as u32 {
                self.require_extension(Extension::HlslFunctionality);
            }
            let (codes, operands): ([Code; 2], Words) = match &written.operands {
                SpirvDecorationOperands::Literals(words) => ([Code::Decorate, Code::MemberDecorate], words[..].into()),
                SpirvDecorationOperands::Strings(texts) => (
                    [Code::DecorateString, Code::MemberDecorateString],
                    texts.iter().flat_map(|text| string(text)).collect(),
                ),
                SpirvDecorationOperands::Constants(_) if member.is_some() => {
                    self.error("vk::ext_decorate_id cannot be applied to a member");
                    continue;
                }
                SpirvDecorationOperands::Constants(values) => {
                    ([Code::DecorateId; 2], values.iter().map(|&value| self.splat(Type::I32, value)).collect())
                }
            };
            let head: Words = [id].into_iter().chain(member).chain([written.decoration]).collect();
            self.binary.decorations.push(codes[usize::from(member.is_some())], &head, &operands);
        }
    }

    pub(super) fn instruction_set(&mut self, name: &str) -> Id {
        if name.starts_with("NonSemantic.") {
            self.require_extension(Extension::NonSemanticInfo);
        }
        self.binary.import(name)
    }
}

impl Body<'_, '_> {
    pub(super) fn inline_instruction(&mut self, index: u32, ty: Type, args: &[Value]) -> Id {
        let declaration = &self.out.module.inline_instructions[index as usize];
        let mut operands = Words::new();
        for (&arg, &is_literal) in args.iter().zip(&declaration.literals) {
            match (is_literal, arg.is_constant()) {
                (true, true) => operands.extend(self.out.literal(arg)),
                (true, false) => operands.push(self.out.error("a vk::ext_literal argument must be a constant")),
                _ => operands.push(self.operand(arg)),
            }
        }
        let opcode = declaration.instruction.opcode;
        if let (Some(Code::CooperativeMatrixLengthKHR), &[matrix]) = (Code::from_u32(opcode), args) {
            // Its operand is a type, which HLSL can name only through a value.
            operands = Words::from_slice(&[self.out.type_id(self.type_of(matrix))]);
        }
        let set = declaration.instruction.set.as_deref().filter(|name| !name.is_empty());
        if set.is_none() && ty == Type::VOID {
            self.out.require_all(&declaration.attributes);
            self.code.push_raw(opcode, &operands, &[]);
            if Code::from_u32(opcode).is_some_and(ends_block) {
                self.block = 0;
            }
            return 0;
        }
        let (ty, id) = (self.out.type_id(ty), self.out.binary.new_id());
        let is_constant = (Code::ConstantTrue as u32..=Code::SpecConstantOp as u32).contains(&opcode);
        match set.map(|name| self.out.instruction_set(name)) {
            Some(set) => self.code.push(Code::ExtInst, &[ty, id, set, opcode], &operands),
            None if is_constant => self.out.binary.declarations.push_raw(opcode, &[ty, id], &operands),
            None => self.code.push_raw(opcode, &[ty, id], &operands),
        }
        self.out.decorate_inline(id, None, &declaration.attributes);
        id
    }

    pub(super) fn printf(&mut self, format: u32, args: &[Value]) -> Id {
        let set = self.out.instruction_set("NonSemantic.DebugPrintf");
        let format = self.out.binary.text(&self.out.module.strings[format as usize]);
        let mut operands = Words::from_slice(&[set, NonsemanticDebugprintfOp::DebugPrintf as u32, format]);
        operands.extend(self.ids_of(args));
        self.emit(Code::ExtInst, Type::VOID, &operands)
    }
}

fn ends_block(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        Kill | TerminateInvocation | Unreachable | IgnoreIntersectionKHR | TerminateRayKHR | EmitMeshTasksEXT
    )
}
