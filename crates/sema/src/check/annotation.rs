//! Semantics, registers, packoffsets and payload qualifiers.

use super::attribute::Attributes;
use super::*;
use crate::tree::{Global, Storage, Varying};
use ast::Annotation;
use hlslc_interface::{
    Binding, Interpolation, PayloadAccess, PayloadStages, Register, RegisterClass, ResourceKind, Semantic, SystemValue,
};

pub(super) const INTERPOLATIONS: Modifiers = Modifiers::union(&[
    Modifiers::LINEAR,
    Modifiers::CENTROID,
    Modifiers::NO_INTERPOLATION,
    Modifiers::NO_PERSPECTIVE,
    Modifiers::SAMPLE,
    Modifiers::CENTER,
]);

const ROW_BYTES: u32 = 16;
const RENDER_TARGETS: u32 = 8;

impl Checker<'_> {
    /// Takes from `attributes` what belongs to a stage's input or output.
    pub(super) fn varying(
        &mut self,
        modifiers: Modifiers,
        annotations: List<Annotation>,
        attributes: Option<&mut Attributes>,
        name: ast::Name,
    ) -> Checked<Varying> {
        let mut varying = Varying::default();
        if modifiers.has(INTERPOLATIONS) {
            if modifiers.has(Modifiers::NO_INTERPOLATION) && (modifiers & INTERPOLATIONS).count() > 1 {
                return self.fail(name.span, "'nointerpolation' cannot be combined with another interpolation mode");
            }
            varying.interpolation = Interpolation {
                linear: modifiers.has(Modifiers::LINEAR | Modifiers::CENTER),
                flat: modifiers.has(Modifiers::NO_INTERPOLATION),
                no_perspective: modifiers.has(Modifiers::NO_PERSPECTIVE),
                centroid: modifiers.has(Modifiers::CENTROID),
                sample: modifiers.has(Modifiers::SAMPLE),
            };
        }
        for annotation in &self.ast[annotations] {
            match *annotation {
                Annotation::Semantic(word) => varying.semantic = Some(self.semantic(word)?),
                Annotation::PackOffset { slot, .. } => {
                    return self.fail(slot.span, "'packoffset' applies only to the members of a cbuffer");
                }
                _ => {}
            }
        }
        if let Some(attributes) = attributes {
            let mut vulkan = std::mem::take(&mut attributes.varying);
            if vulkan.builtin.is_some() && vulkan.location.is_some() {
                return self.fail(attributes.span, "a built-in cannot have a location");
            }
            vulkan.spirv = attributes.spirv.clone();
            attributes.spirv.decorations.clear();
            varying.vulkan = (vulkan != Default::default()).then(|| Box::new(vulkan));
        }
        Ok(varying)
    }

    fn semantic(&mut self, word: ast::Name) -> Checked<Semantic> {
        let semantic = Semantic { text: self.text(word.symbol).to_owned(), span: word.span };
        if semantic.index() >= RENDER_TARGETS && semantic.system_value() == Some(SystemValue::Target) {
            return self.fail(word.span, format!("the index of SV_Target must be below {RENDER_TARGETS}"));
        }
        Ok(semantic)
    }

    /// Records where a global is bound. `kind` is its own, if it is a resource or an array of them.
    pub(super) fn bind_global(
        &mut self,
        global: &mut Global,
        kind: Option<ResourceKind>,
        attributes: Option<&Attributes>,
        annotations: List<Annotation>,
    ) -> Checked<()> {
        if attributes.is_none() && annotations.is_empty() {
            return Ok(());
        }
        let mut binding =
            attributes.map(|it| Binding { spirv: it.spirv.clone(), ..it.binding.clone() }).unwrap_or_default();
        global.vulkan_offset = attributes.and_then(|attributes| attributes.offset);
        let ast = self.ast;
        let is_specific =
            |annotation: &&Annotation| matches!(annotation, Annotation::Register { profile: Some(_), .. });
        // A register for this profile replaces one for any profile.
        for annotation in
            ast[annotations].iter().filter(|it| !is_specific(it)).chain(ast[annotations].iter().filter(is_specific))
        {
            match *annotation {
                Annotation::Register { profile: Some(profile), .. } if !self.is_own_profile(profile) => {}
                Annotation::Register { profile, slot, offset, space, span } => {
                    let Some(register) = self.register(global, kind, (slot, offset, space), span)? else { continue };
                    let class = |register: &Register| register.slot.map(|slot| slot.0);
                    let earlier = binding.registers.iter().position(|other| class(other) == class(&register));
                    match earlier {
                        Some(index) if profile.is_none() && binding.registers[index].slot != register.slot => {
                            return self.fail(span, "this register conflicts with an earlier one");
                        }
                        Some(index) => binding.registers[index] = register,
                        None => binding.registers.push(register),
                    }
                }
                Annotation::PackOffset { slot, component } => {
                    global.pack_offset = Some(self.pack_offset(global, slot, component)?)
                }
                _ => {}
            }
        }
        self.check_binding(global, kind, &binding, attributes.map_or(global.span, |it| it.span))?;
        global.binding = (binding != Binding::default()).then(|| Box::new(binding));
        Ok(())
    }

    /// Direct3D 9 code mixes the registers of textures and samplers.
    fn accepts_other_class(&self, kind: ResourceKind, class: Option<RegisterClass>, global: &Global) -> bool {
        match kind {
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => class == Some(RegisterClass::ShaderResource),
            ResourceKind::Image(..) if !kind.is_writable() => class == Some(RegisterClass::Sampler),
            ResourceKind::Image(..) | ResourceKind::ByteAddressBuffer(_) => false,
            _ => !kind.is_structured() && global.ty != types::VOID && !self.target().has_register_classes,
        }
    }

    fn is_own_profile(&self, profile: ast::Name) -> bool {
        let (text, own) = (self.text(profile.symbol), self.ask(Questions::PROFILE).profile);
        Some(text) == own.stage.profile_prefix() || text == own.to_string()
    }

    /// The letter and number in `t3`.
    fn slot(&mut self, slot: ast::Name) -> Checked<(char, u32)> {
        let mut letters = self.text(slot.symbol).chars();
        let letter = letters.next().map(|letter| letter.to_ascii_lowercase());
        let parsed = letter.zip(if letters.as_str().is_empty() { Some(0) } else { letters.as_str().parse().ok() });
        parsed.map_or_else(|| self.fail_on_name(slot, "{} is not a register: expected a letter and a number"), Ok)
    }

    fn register(
        &mut self,
        global: &mut Global,
        kind: Option<ResourceKind>,
        (slot, offset, space): (Option<ast::Name>, Option<Id<ast::Expression>>, Option<ast::Name>),
        span: Span,
    ) -> Checked<Option<Register>> {
        let space = match space.map(|name| (name, self.text(name.symbol)["space".len()..].parse())) {
            Some((name, Err(_))) => {
                return self.fail_on_name(name, "{} is not a register space: expected 'space' and a number");
            }
            Some((_, Ok(number))) => Some(number),
            None => None,
        };
        let Some(slot) = slot else { return Ok(Some(Register { slot: None, space, span })) };
        let (letter, first) = self.slot(slot)?;
        let offset = offset.map_or(Ok(0), |offset| self.register_offset(&self.ast[offset]))?;
        let number = first.saturating_add(offset);
        let class = RegisterClass::from_letter(letter);
        if class.is_none() && !matches!(letter, 'c' | 'i') {
            return self.fail_on_name(slot, "{} is not a register: the letter must be b, c, i, s, t or u");
        }
        match kind.map(|kind| (kind, kind.register_class())) {
            Some((kind, expected)) if class != Some(expected) && !self.accepts_other_class(kind, class, global) => {
                self.fail(span, format!("this resource needs a '{}' register", expected.letter()))
            }
            None if !self.leaves(global.ty).has_objects => {
                if letter == 'c' && global.storage == Storage::Uniform {
                    global.pack_offset = Some(number.saturating_mul(ROW_BYTES));
                }
                Ok(None)
            }
            _ => Ok(class.map(|class| Register { slot: Some((class, number)), space, span })),
        }
    }

    fn register_offset(&mut self, syntax: &ast::Expression) -> Checked<u32> {
        let value = self.expression(syntax).and_then(|value| self.cast(value, types::INT, syntax.span))?;
        let offset = self.integer(value).and_then(|offset| u32::try_from(offset).ok());
        offset.ok_or_else(|| self.error(syntax.span, "a register's offset must be a constant, and not negative"))
    }

    fn pack_offset(&mut self, global: &Global, slot: ast::Name, component: Option<ast::Name>) -> Checked<u32> {
        if !matches!(global.storage, Storage::BufferMember(_)) {
            return self.fail(slot.span, "'packoffset' applies only to the members of a cbuffer");
        }
        let ('c', row) = self.slot(slot)? else {
            return self.fail_on_name(slot, "'packoffset' needs a 'c' register, not {}");
        };
        let column = match component.map(|name| (name, self.text(name.symbol))) {
            None | Some((_, "x" | "r")) => 0,
            Some((_, "y" | "g")) => 1,
            Some((_, "z" | "b")) => 2,
            Some((_, "w" | "a")) => 3,
            Some((name, _)) => return self.fail_on_name(name, "{} is not one component of a register"),
        };
        let bytes = self
            .types
            .numeric(global.ty)
            .filter(|it| !matches!(it.shape, Shape::Matrix(..)))
            .map(|it| self.stored(it.element).scalar().bytes() * it.shape.count());
        if column != 0 && bytes.is_none_or(|bytes| 4 * column + bytes > ROW_BYTES) {
            return self.fail_on_type(
                slot.span,
                "at this component, a {} would cross into the next register",
                global.ty,
            );
        }
        Ok(row.saturating_mul(ROW_BYTES).saturating_add(4 * column))
    }

    fn check_binding(
        &mut self,
        global: &Global,
        kind: Option<ResourceKind>,
        binding: &Binding,
        span: Span,
    ) -> Checked<()> {
        let is_struct = self.types.as_struct(global.ty).is_some();
        let is_block = matches!(kind, Some(ResourceKind::ConstantBuffer)) || is_struct;
        let is_uniform_data =
            kind.is_none() && global.storage == Storage::Uniform && !self.leaves(global.ty).has_objects;
        let message = if binding.access.is_some()
            && !matches!(kind, Some(kind @ ResourceKind::Image(..)) if kind.is_writable())
        {
            "hlslc::access applies only to writable textures and typed buffers"
        } else if binding.push_constant && !is_block {
            "a push constant must be a struct or a ConstantBuffer"
        } else if binding.push_constant
            && self.program.globals.iter().any(|other| other.binding.as_ref().is_some_and(|it| it.push_constant))
        {
            "there can be only one block of push constants"
        } else if binding.shader_record && !is_block {
            "a shader record must be a struct, a cbuffer or a ConstantBuffer"
        } else if binding.vulkan.is_some() && (binding.push_constant || binding.shader_record) {
            "a push constant or shader record cannot have a vk::binding"
        } else if binding.vulkan.is_some() && is_uniform_data && binding.spirv.storage_class.is_none() {
            return self.fail(global.span, "this variable is placed in $Globals, so it cannot have a vk::binding");
        } else if binding.counter_binding.is_some()
            && !kind.is_some_and(|kind| kind.is_structured() && kind.is_writable())
        {
            "vk::counter_binding applies only to writable structured buffers"
        } else if binding.input_attachment_index.is_some() && !matches!(kind, Some(ResourceKind::SubpassInput { .. })) {
            "vk::input_attachment_index applies only to subpass inputs"
        } else {
            return Ok(());
        };
        self.fail(span, message)
    }

    pub(super) fn payload_access(&mut self, annotations: List<Annotation>) -> Checked<Option<PayloadAccess>> {
        let mut access = None;
        for annotation in &self.ast[annotations] {
            let &Annotation::PayloadAccess { writes, stages, .. } = annotation else { continue };
            let PayloadAccess { read, write } = access.get_or_insert_default();
            let set = if writes { write } else { read };
            for &stage in &self.ast[stages] {
                *match self.text(stage.symbol) {
                    "caller" => &mut set.caller,
                    "closesthit" => &mut set.closest_hit,
                    "miss" => &mut set.miss,
                    "anyhit" => &mut set.any_hit,
                    _ => return self.fail_on_name(stage, "{} is not one of caller, anyhit, closesthit and miss"),
                } = true;
            }
        }
        Ok(access.filter(|_| self.ask(Questions::PAYLOADS).payload_qualifiers))
    }

    /// Every field of a `[raypayload]` needs qualifiers, under which what is read was written.
    pub(super) fn check_payload(&mut self, id: StructId) -> Checked<()> {
        let is_payload = self.program[id].is_ray_payload;
        let mut result = Ok(());
        for index in 0..self.program[id].fields.len() {
            let crate::tree::Field { name, ty, span, payload_access, is_base, .. } = self.program[id].fields[index];
            let holds_payload = self.types.as_struct(ty).is_some_and(|inner| self.program[inner].is_ray_payload);
            let message = match payload_access {
                None if is_payload && !holds_payload && !is_base => {
                    "the payload field {} needs read and write qualifiers"
                }
                Some(_) if holds_payload => "{} is itself a payload, so it cannot have qualifiers",
                Some(access) => {
                    result = self.check_payload_access(ast::Name { symbol: name, span }, access).and(result);
                    continue;
                }
                None => continue,
            };
            result = self.fail_on_name(ast::Name { symbol: name, span }, message);
        }
        result
    }

    pub(super) fn check_payload_access(&mut self, field: ast::Name, access: PayloadAccess) -> Checked<()> {
        match (has_producers(access), has_consumers(access)) {
            (false, _) => self.fail_on_name(field, "{} is read in a stage that no writer precedes"),
            (_, false) => self.fail_on_name(field, "{} is written in a stage that no reader follows"),
            _ => Ok(()),
        }
    }
}

fn has_producers(PayloadAccess { read, write }: PayloadAccess) -> bool {
    let reads_in_traversal = read.any_hit || read.closest_hit || read.miss;
    (!reads_in_traversal || write.caller || write.any_hit) && (!read.caller || write != PayloadStages::default())
}

fn has_consumers(PayloadAccess { read, write }: PayloadAccess) -> bool {
    (!(write.closest_hit || write.miss) || read.caller)
        && (!(write.caller || write.any_hit) || read != PayloadStages::default())
}
