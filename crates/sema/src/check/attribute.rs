//! Attributes in brackets.

use super::*;
use crate::tree::FunctionAttributes;
use hlslc_interface::{
    Binding, BranchHint, Domain, ImageAccess, ImageFormat, LoopHint, OutputTopology, Partitioning, SpirvAttributes,
    SpirvDecoration, SpirvDecorationOperands, SpirvInstruction, Stage, VulkanBinding, VulkanMode, VulkanVarying,
    WaveSize,
};

/// What a list of attributes stands on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Global,
    Buffer,
    Local,
    Parameter,
    Field,
    Function,
    Struct,
    Type,
}

use Subject::*;

const BOUND: &[Subject] = &[Global, Buffer];
const VARYING: &[Subject] = &[Parameter, Field, Function];
const ANYWHERE: &[Subject] = &[Global, Buffer, Local, Parameter, Field, Function, Struct, Type];

/// Everything that one list may say.
#[derive(Default)]
pub(super) struct Attributes {
    /// The first attribute.
    pub span: Span,
    pub binding: Binding,
    pub varying: VulkanVarying,
    pub spirv: SpirvAttributes,
    pub function: FunctionAttributes,
    pub offset: Option<u32>,
    pub constant_id: Option<u32>,
    pub builtin_input: Option<u32>,
    pub builtin_output: Option<u32>,
    /// The id and opcode in `[[vk::ext_type_def]]`.
    pub defined_type: Option<(u32, u32)>,
    pub is_literal: bool,
    pub is_precise: bool,
    pub is_no_inline: bool,
    pub is_ray_payload: bool,
    pub tracks_sharing: bool,
    pub port: Option<Box<hlslc_interface::PortAttributes>>,
}

const VULKAN_MODES: [(&str, VulkanMode); 9] = [
    ("post_depth_coverage", VulkanMode::PostDepthCoverage),
    ("early_and_late_tests", VulkanMode::EarlyAndLateTests),
    ("depth_unchanged", VulkanMode::DepthUnchanged),
    ("stencil_ref_unchanged_front", VulkanMode::StencilUnchangedFront),
    ("stencil_ref_greater_equal_front", VulkanMode::StencilGreaterEqualFront),
    ("stencil_ref_less_equal_front", VulkanMode::StencilLessEqualFront),
    ("stencil_ref_unchanged_back", VulkanMode::StencilUnchangedBack),
    ("stencil_ref_greater_equal_back", VulkanMode::StencilGreaterEqualBack),
    ("stencil_ref_less_equal_back", VulkanMode::StencilLessEqualBack),
];
#[rustfmt::skip]
const ENTRY_ATTRIBUTES: [&str; 13] = [
    "clipplanes", "domain", "earlydepthstencil", "instance", "maxtessfactor", "maxvertexcount", "numthreads",
    "outputcontrolpoints", "outputtopology", "partitioning", "patchconstantfunc", "rootsignature", "wavesize",
];
const MAX_CONTROL_POINTS: u32 = 32;
const DOMAINS: [(&str, Domain); 3] = [("tri", Domain::Triangle), ("quad", Domain::Quad), ("isoline", Domain::Isoline)];
const PARTITIONINGS: [(&str, Partitioning); 4] = [
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];
const TOPOLOGIES: [(&str, OutputTopology); 5] = [
    ("point", OutputTopology::Point),
    ("line", OutputTopology::Line),
    ("triangle", OutputTopology::Triangle),
    ("triangle_cw", OutputTopology::TriangleClockwise),
    ("triangle_ccw", OutputTopology::TriangleCounterclockwise),
];
const ACCESSES: [(&str, ImageAccess); 3] =
    [("readonly", ImageAccess::ReadOnly), ("writeonly", ImageAccess::WriteOnly), ("readwrite", ImageAccess::ReadWrite)];

/// What an attribute of statements may stand on.
fn statements_for(name: &str) -> Option<&'static str> {
    match name {
        "branch" | "flatten" => Some("'if' and 'switch'"),
        "forcecase" | "call" => Some("'switch'"),
        "loop" | "fastopt" | "allow_uav_condition" | "unroll" => Some("loops"),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn attributes(
        &mut self,
        list: List<ast::Attribute>,
        subject: Subject,
    ) -> Checked<Option<Box<Attributes>>> {
        if list.is_empty() { Ok(None) } else { self.attribute_list(list, subject).map(Some) }
    }

    fn attribute_list(&mut self, list: List<ast::Attribute>, subject: Subject) -> Checked<Box<Attributes>> {
        let mut all = Box::new(Attributes { span: self.ast[list][0].name.span, ..Attributes::default() });
        for attribute in &self.ast[list] {
            let (namespace, name) =
                (self.text(attribute.namespace), self.text(attribute.name.symbol).to_ascii_lowercase());
            let is_strict = !namespace.is_empty();
            let subjects = match namespace {
                "" if statements_for(&name).is_some() => {
                    self.misplace(attribute, &name);
                    continue;
                }
                "" => self.plain_attribute(&name, attribute, &mut all)?,
                "vk" if self.target().has_vk_namespace => self.vulkan_attribute(&name, attribute, &mut all)?,
                "vk" => {
                    self.ignore(attribute, "ignored-attributes", "needs -spirv");
                    continue;
                }
                "hlslc" if name == "access" => {
                    all.binding.access = Some(self.choice(attribute, &ACCESSES)?);
                    &[Global]
                }
                _ => &[],
            };
            match subjects {
                [] => self.ignore(attribute, "unknown-attributes", "is unknown"),
                _ if subjects.contains(&subject) => {}
                _ if is_strict => {
                    return self
                        .fail_on_name(attribute.name, "the attribute {} does not apply to this kind of declaration");
                }
                _ => self.ignore(attribute, "ignored-attributes", "does not apply here"),
            }
        }
        Ok(all)
    }

    fn ignore(&mut self, attribute: &ast::Attribute, flag: &'static str, reason: &str) {
        self.warn(
            flag,
            attribute.name.span,
            format!("the attribute '{}' {reason}, and is ignored", self.text(attribute.name.symbol)),
        );
    }

    fn misplace(&mut self, attribute: &ast::Attribute, name: &str) {
        match statements_for(name) {
            Some(statements) => self.ignore(attribute, "attribute-statement", &format!("applies only to {statements}")),
            None => self.ignore(attribute, "unknown-attributes", "does not apply to a statement"),
        }
    }

    pub(super) fn attribute_arguments(
        &mut self,
        attribute: &ast::Attribute,
        least: usize,
        most: usize,
    ) -> Checked<&'a [ast::Expression]> {
        match attribute.arguments.len() {
            count if count < least => self.fail_on_name(attribute.name, "too few arguments for the attribute {}"),
            count if count > most => self.fail_on_name(attribute.name, "too many arguments for the attribute {}"),
            _ => Ok(&self.ast[attribute.arguments]),
        }
    }

    pub(super) fn numbers(&mut self, attribute: &ast::Attribute, least: usize, most: usize) -> Checked<Vec<u32>> {
        let arguments = self.attribute_arguments(attribute, least, most)?;
        arguments.iter().map(|argument| self.attribute_number(argument)).collect()
    }

    /// A whole floating-point number will do, as it does for DXC.
    pub(super) fn attribute_number(&mut self, syntax: &ast::Expression) -> Checked<u32> {
        let value = self.expression(syntax)?;
        let number = match self.constant(value) {
            Some(Constant::Float(number)) if number.fract() == 0.0 => Some(number as i64),
            _ => self.integer(value),
        };
        number
            .and_then(|number| u32::try_from(number).ok())
            .ok_or_else(|| self.error(syntax.span, "this argument must be a constant integer, and not negative"))
    }

    pub(super) fn number(&mut self, attribute: &ast::Attribute) -> Checked<Option<u32>> {
        Ok(self.numbers(attribute, 1, 1)?.pop())
    }

    pub(super) fn word(&mut self, attribute: &ast::Attribute) -> Checked<String> {
        let argument = &self.attribute_arguments(attribute, 1, 1)?[0];
        self.string_constant(argument, "this argument")
    }

    fn choice<T: Copy>(&mut self, attribute: &ast::Attribute, choices: &[(&str, T)]) -> Checked<T> {
        let word = self.word(attribute)?;
        choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&word)).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|choice| format!("\"{}\"", choice.0)).collect();
            self.error(attribute.name.span, format!("\"{word}\" is not one of {}", names.join(", ")))
        })
    }

    /// Records an attribute and returns what it may stand on: nothing, if it is unknown.
    fn plain_attribute(
        &mut self,
        name: &str,
        attribute: &ast::Attribute,
        all: &mut Attributes,
    ) -> Checked<&'static [Subject]> {
        let (entry, span) = (&mut all.function.entry, attribute.name.span);
        if ENTRY_ATTRIBUTES.contains(&name) {
            all.function.for_entry_points.push((attribute.name.symbol, span));
        }
        match name {
            "numthreads" => entry.threads = self.numbers(attribute, 3, 3)?.try_into().ok(),
            "wavesize" => entry.wave_size = Some(self.wave_size(attribute)?),
            "rootsignature" => entry.root_signature = Some((self.word(attribute)?, span)),
            "earlydepthstencil" => entry.early_depth_stencil = true,
            "waveopsincludehelperlanes" => entry.wave_ops_include_helper_lanes = true,
            "domain" => entry.domain = Some(self.choice(attribute, &DOMAINS)?),
            "partitioning" => entry.partitioning = Some(self.choice(attribute, &PARTITIONINGS)?),
            "outputtopology" => entry.output_topology = Some(self.choice(attribute, &TOPOLOGIES)?),
            "outputcontrolpoints" => {
                entry.output_control_points = self.number(attribute)?;
                if entry.output_control_points.is_some_and(|count| !(1..=MAX_CONTROL_POINTS).contains(&count)) {
                    return self
                        .fail(span, format!("a hull shader has 1 to {MAX_CONTROL_POINTS} output control points"));
                }
            }
            "maxtessfactor" => {
                entry.max_tess_factor = Some(hlslc_interface::TessFactor(self.tessellation_limit(attribute)?))
            }
            "maxvertexcount" => entry.max_vertex_count = self.number(attribute)?,
            "instance" => entry.instances = self.number(attribute)?,
            "shader" => {
                (all.function.stage, all.function.stage_span) =
                    (Some(self.stage(attribute, all.function.stage.zip(all.function.stage_span))?), Some(span))
            }
            "patchconstantfunc" => {
                let word = self.word(attribute)?;
                all.function.patch_constant_function = Some((self.interner.intern(&word), span));
            }
            "clipplanes" => {
                for plane in self.attribute_arguments(attribute, 1, 6)? {
                    let plane = self.expression(plane)?;
                    all.function
                        .clip_planes
                        .push(self.convert(plane, types::numeric(Element::Float, Shape::Vector(4)))?);
                }
            }
            "nodiscard" => all.function.is_no_discard = true,
            "noinline" => all.is_no_inline = true,
            "wavesensitive" | "experimental" => {}
            // Only Shader Model 6.10 records it, so the usual limit stays.
            "groupsharedlimit" => _ = self.number(attribute)?,
            _ => {
                all.is_precise |= name == "precise";
                all.is_ray_payload |= name == "raypayload" && self.ask(Questions::PAYLOADS).payload_qualifiers;
                return Ok(match name {
                    "precise" | "maybe_unused" => ANYWHERE,
                    "raypayload" => &[Struct],
                    _ => self.node_attribute(name, attribute, all)?,
                });
            }
        }
        Ok(&[Function])
    }

    fn stage(&mut self, attribute: &ast::Attribute, earlier: Option<(Stage, Span)>) -> Checked<Stage> {
        let (word, span) = (self.word(attribute)?, attribute.name.span);
        match (Stage::from_attribute(&word), earlier) {
            (Some(stage), Some((other, first))) if stage != other => {
                self.fail(first, "a function can be a shader of only one stage")
            }
            (Some(stage), _) => Ok(stage),
            (None, _) => self.fail(span, format!("\"{word}\" is not a shader stage")),
        }
    }

    fn tessellation_limit(&mut self, attribute: &ast::Attribute) -> Checked<f32> {
        let syntax = &self.attribute_arguments(attribute, 1, 1)?[0];
        let value = self.expression(syntax).and_then(|value| self.cast(value, types::FLOAT, syntax.span))?;
        if let Some(Constant::Float(limit)) = self.constant(value) {
            Ok(limit as f32)
        } else {
            self.fail(syntax.span, "this argument must be a constant")
        }
    }

    fn wave_size(&mut self, attribute: &ast::Attribute) -> Checked<WaveSize> {
        let (sizes, span) = (self.numbers(attribute, 1, 3)?, attribute.name.span);
        let given = |index: usize| sizes.get(index).copied().filter(|&size| size != 0);
        let (min, max, preferred) = (sizes[0], given(1), given(2));
        if [Some(min), max, preferred]
            .into_iter()
            .flatten()
            .any(|size| !size.is_power_of_two() || !(4..=128).contains(&size))
        {
            return self.fail(span, "a wave size must be a power of two between 4 and 128");
        }
        if max.is_some_and(|max| max < min)
            || preferred.is_some_and(|preferred| !(min..=max.unwrap_or(min)).contains(&preferred))
        {
            return self.fail(span, "the wave sizes must be a minimum, a maximum and a preferred size between them");
        }
        Ok(if max == Some(min) {
            WaveSize { min, max: None, preferred: None, span }
        } else {
            WaveSize { min, max, preferred, span }
        })
    }

    fn vulkan_attribute(
        &mut self,
        name: &str,
        attribute: &ast::Attribute,
        all: &mut Attributes,
    ) -> Checked<&'static [Subject]> {
        let (binding, span) = (&mut all.binding, attribute.name.span);
        let (subjects, ()): (&[Subject], _) = match name {
            "binding" => {
                let numbers = self.numbers(attribute, 1, 2)?;
                (
                    BOUND,
                    binding.vulkan = Some(VulkanBinding { binding: numbers[0], set: numbers.get(1).copied(), span }),
                )
            }
            "counter_binding" => (&[Global], binding.counter_binding = self.number(attribute)?),
            "input_attachment_index" => (&[Global], binding.input_attachment_index = self.number(attribute)?),
            "combinedimagesampler" => (&[Global], binding.combined_image_sampler = true),
            "push_constant" => (&[Global], binding.push_constant = true),
            "shader_record_ext" | "shader_record_nv" => (BOUND, binding.shader_record = true),
            "image_format" => {
                let word = self.word(attribute)?;
                let format = ImageFormat::from_name(&word)
                    .ok_or_else(|| self.error(span, format!("\"{word}\" is not an image format")))?;
                (&[Global, Local, Parameter, Field], binding.image_format = Some(format))
            }
            "constant_id" => (&[Global], all.constant_id = self.number(attribute)?),
            "offset" => (&[Field, Global], all.offset = self.number(attribute)?),
            "location" => (&[Parameter, Field, Function, Global], all.varying.location = self.number(attribute)?),
            "index" => (VARYING, all.varying.index = self.number(attribute)?),
            "builtin" => {
                (all.varying.builtin, all.varying.builtin_span) = (Some(self.word(attribute)?), attribute.name.span);
                (VARYING, ())
            }
            "aliased_pointer" => (&[Global, Local, Parameter], ()),
            _ => match VULKAN_MODES.iter().find(|mode| mode.0 == name) {
                Some(mode) => (&[Function], all.function.entry.vulkan_modes.push(mode.1)),
                None => return self.inline_spirv_attribute(name, attribute, all),
            },
        };
        Ok(subjects)
    }

    fn inline_spirv_attribute(
        &mut self,
        name: &str,
        attribute: &ast::Attribute,
        all: &mut Attributes,
    ) -> Checked<&'static [Subject]> {
        let spirv = &mut all.spirv;
        let (subjects, ()): (&[Subject], _) = match name {
            "ext_capability" => (ANYWHERE, spirv.capabilities.extend(self.number(attribute)?)),
            "ext_extension" => (ANYWHERE, spirv.extensions.push(self.word(attribute)?)),
            "ext_decorate" | "ext_decorate_id" | "ext_decorate_string" => {
                (ANYWHERE, spirv.decorations.push(self.decoration(name, attribute)?))
            }
            "ext_storage_class" => (&[Global, Local, Parameter], spirv.storage_class = self.number(attribute)?),
            "ext_builtin_input" => (&[Global], all.builtin_input = self.number(attribute)?),
            "ext_builtin_output" => (&[Global], all.builtin_output = self.number(attribute)?),
            "ext_literal" => (&[Parameter], all.is_literal = true),
            "ext_reference" => (&[Parameter], ()),
            "ext_type_def" => {
                (&[Function], all.defined_type = self.numbers(attribute, 2, 2).map(|both| Some((both[0], both[1])))?)
            }
            "spvexecutionmode" => {
                (&[Function], all.function.entry.vulkan_modes.extend(self.number(attribute)?.map(VulkanMode::Numbered)))
            }
            "ext_instruction" => {
                let arguments = self.attribute_arguments(attribute, 1, 2)?;
                let set = arguments.get(1).map(|set| self.string_constant(set, "an instruction set")).transpose()?;
                let instruction = SpirvInstruction {
                    opcode: self.attribute_number(&arguments[0])?,
                    set: set.filter(|set| !set.is_empty()),
                };
                (&[Function], all.function.instruction = Some(instruction))
            }
            _ => (&[], ()),
        };
        Ok(subjects)
    }

    fn decoration(&mut self, name: &str, attribute: &ast::Attribute) -> Checked<SpirvDecoration> {
        let arguments = self.attribute_arguments(attribute, 1, usize::MAX)?;
        let (decoration, rest) = (self.attribute_number(&arguments[0])?, arguments[1..].iter());
        let operands = match name {
            "ext_decorate_string" => SpirvDecorationOperands::Strings(
                rest.map(|it| self.string_constant(it, "this argument")).collect::<Checked<_>>()?,
            ),
            "ext_decorate_id" => {
                SpirvDecorationOperands::Constants(rest.map(|it| self.attribute_number(it)).collect::<Checked<_>>()?)
            }
            _ => SpirvDecorationOperands::Literals(rest.map(|it| self.attribute_number(it)).collect::<Checked<_>>()?),
        };
        Ok(SpirvDecoration { decoration, operands })
    }

    pub(super) fn apply_function_attributes(&mut self, function: FunctionId, mut attributes: Attributes) {
        if let Some((id, opcode)) = attributes.defined_type {
            let defined = self.extension_type(id);
            (self.program[defined].opcode, self.program[defined].attributes) = (opcode, attributes.spirv.clone());
            self.functions[function.index()].defined_type = Some(id);
        }
        let node = &mut self.program[function];
        node.is_no_inline |= attributes.is_no_inline;
        node.is_precise |= attributes.is_precise;
        attributes.function.spirv = attributes.spirv;
        if let Some(earlier) = node.attributes.take() {
            attributes.function.stage = attributes.function.stage.or(earlier.stage);
            attributes.function.stage_span = attributes.function.stage_span.or(earlier.stage_span);
            attributes.function.patch_constant_function =
                attributes.function.patch_constant_function.or(earlier.patch_constant_function);
            attributes.function.for_entry_points.splice(..0, earlier.for_entry_points);
            attributes.function.is_no_discard |= earlier.is_no_discard;
            if attributes.function.entry == Default::default() {
                attributes.function.entry = earlier.entry;
            }
        }
        node.attributes = Some(Box::new(attributes.function));
    }

    pub(super) fn hints(&mut self, statement: &ast::Statement) -> (BranchHint, LoopHint) {
        use ast::StatementKind::{If, Loop, Switch};
        let (mut branch, mut repeat) = Default::default();
        for attribute in &self.ast[statement.attributes] {
            let name = self.text(attribute.name.symbol).to_ascii_lowercase();
            match (name.as_str(), statement.kind) {
                ("branch", If(..) | Switch(..)) | ("forcecase" | "call", Switch(..)) => branch = BranchHint::Branch,
                ("flatten", If(..) | Switch(..)) => branch = BranchHint::Flatten,
                ("loop" | "fastopt", Loop(_)) => repeat = LoopHint::Keep,
                ("allow_uav_condition", Loop(_)) => {}
                ("unroll", Loop(_)) => repeat = self.unroll_hint(attribute).unwrap_or(LoopHint::Unroll),
                _ => self.misplace(attribute, &name),
            }
        }
        (branch, repeat)
    }

    fn unroll_hint(&mut self, attribute: &ast::Attribute) -> Checked<LoopHint> {
        let [syntax] = self.attribute_arguments(attribute, 0, 1)? else { return Ok(LoopHint::Unroll) };
        let value = self.expression(syntax)?;
        match self.constant(value) {
            Some(Constant::Integer(count @ 1..)) => Ok(LoopHint::UnrollAtMost(count.try_into().unwrap_or(u16::MAX))),
            Some(Constant::Integer(..=-1)) | None => {
                self.fail(syntax.span, "an unroll count must be a constant integer, and not negative")
            }
            Some(_) => Ok(LoopHint::Unroll),
        }
    }
}
