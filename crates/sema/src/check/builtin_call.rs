//! Calls to intrinsics and to the methods of built-in objects.

use super::builtin_match::{Match, Receiver};
use super::template::TemplateArgument;
use super::*;
use crate::builtin::method::{self, Objects};
use crate::builtin::signature::{self, Pattern, Signature, Slot};
use crate::fold;
use crate::tree::{Argument, CastKind, Intrinsic, Method, Passing};
use hlslc_interface::{Dimension, ResourceKind, Writability};

impl Checker<'_> {
    /// The one type in `Load<T>`.
    fn template_receiver(&mut self, segment: &ast::Segment, is_template: bool) -> Checked<Receiver> {
        let Some(arguments) = segment.arguments.filter(|arguments| !arguments.is_empty()) else {
            return Ok(Receiver::default());
        };
        if !is_template {
            return self.fail_on_name(segment.name, "{} takes no template arguments here");
        }
        match self.template_arguments(&self.ast[arguments])?[..] {
            [TemplateArgument::Type(ty)] => {
                self.require_complete(ty, segment.name.span)?;
                Ok(Receiver { template: Some(ty), ..Receiver::default() })
            }
            _ => self.fail_on_name(segment.name, "{} takes one type as its template argument"),
        }
    }

    pub(super) fn match_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        segment: &ast::Segment,
        operands: &[ExpressionId],
    ) -> Checked<Option<Match>> {
        let receiver =
            self.template_receiver(segment, matches!(intrinsic, Intrinsic::RawBufferLoad | Intrinsic::RawBufferStore))?;
        Ok(match intrinsic {
            Intrinsic::Mul => self.match_multiplication(operands),
            _ => {
                intrinsic.signatures().iter().find_map(|signature| self.match_signature(signature, &receiver, operands))
            }
        })
    }

    pub(super) fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        segment: &ast::Segment,
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let name = segment.name;
        self.record(name.span, Meaning::Intrinsic(intrinsic), Span::NONE);
        let Some(matched) = self.match_intrinsic(intrinsic, segment, operands)? else {
            return self.no_builtin_match(name, intrinsic.signatures().iter(), operands);
        };
        let is_long = |&(_, ty): &(Slot, TypeId)| self.types.numeric(ty).is_some_and(|it| it.shape.is_long());
        if !intrinsic.takes_long_vectors() && matched.parameters.iter().any(is_long) {
            return self.fail_on_name(name, "{} takes no vector of more than 4 components");
        }
        let arguments = self.builtin_arguments(&matched, operands, name.span)?;
        self.intrinsic_rules(intrinsic, arguments, name.span)?;
        if let Some(constant) = self.fold_intrinsic(intrinsic, arguments, matched.result) {
            return Ok(self.add(ExpressionKind::Constant(constant), matched.result, name.span));
        }
        Ok(self.add(ExpressionKind::Intrinsic(intrinsic, arguments), matched.result, name.span))
    }

    /// Folds only what the target would compute differently. A literal holds more bits than any type that it may
    /// settle to, and a target has no power of a negative number.
    fn fold_intrinsic(&self, intrinsic: Intrinsic, arguments: Run<Argument>, result: TypeId) -> Option<Constant> {
        let Numeric { element, .. } = self.types.numeric(result).filter(|it| it.shape == Shape::Scalar)?;
        let rounds_away = intrinsic == Intrinsic::Round
            && self.options.version == LanguageVersion::V2016
            && self.target().rounds_old_constants_away;
        if !element.is_literal() && intrinsic != Intrinsic::Pow && !rounds_away {
            return None;
        }
        let values: SmallVec<[_; 3]> =
            self.program[arguments].iter().map(|argument| self.constant(argument.value)).collect::<Option<_>>()?;
        match values[..] {
            // DXC sees no constant in a swizzle or a call.
            [Constant::Float(value)] if rounds_away => {
                self.is_plain_constant(self.program[arguments][0].value).then(|| Constant::Float(value.round()))
            }
            _ => fold::intrinsic(intrinsic, &values, self.stored(element)),
        }
    }

    /// Whether it is made of numbers, operators and conversions of scalars alone.
    fn is_plain_constant(&self, value: ExpressionId) -> bool {
        match self.program[value].kind {
            ExpressionKind::Constant(_) => true,
            ExpressionKind::Unary(_, operand) | ExpressionKind::Cast(_, operand) => self.is_plain_constant(operand),
            ExpressionKind::Binary(_, left, right) => self.is_plain_constant(left) && self.is_plain_constant(right),
            ExpressionKind::Construct(parts) => matches!(self.program[parts], [part] if self.is_plain_constant(part)),
            _ => false,
        }
    }

    #[cold]
    fn no_builtin_match<'s>(
        &mut self,
        name: ast::Name,
        signatures: impl Iterator<Item = &'s Signature<'s>>,
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let message =
            format!("no overload of '{}' takes ({})", self.text(name.symbol), self.describe_operands(operands));
        let notes = signatures.map(|signature| format!("a candidate takes {signature}"));
        Err(self
            .report(notes.fold(Diagnostic::error(name.span, message), |error, note| error.with_note(Span::NONE, note))))
    }

    fn builtin_arguments(&mut self, matched: &Match, operands: &[ExpressionId], span: Span) -> Checked<Run<Argument>> {
        let mut arguments = SmallVec::<[Argument; 4]>::new();
        for (&(slot, ty), &operand) in matched.parameters.iter().zip(operands) {
            if slot.pattern == Pattern::Template {
                self.require_plain_data(ty, span)?;
            }
            if slot.pattern == Pattern::Struct {
                self.require_portable(ty, self.span_of(operand), "a payload or a hit's attributes")?;
            }
            if slot.passing == Passing::Reference {
                self.require_writable(operand, self.span_of(operand))?;
            }
            arguments.push(Argument { role: slot.role, ..self.argument(operand, ty, slot.passing)? });
        }
        Ok(Run::append(&mut self.program.arguments, arguments))
    }

    fn require_plain_data(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        if self.leaves(ty).has_objects {
            self.fail_on_type(span, "{} is or holds an object, so it cannot be loaded or stored", ty)
        } else {
            Ok(())
        }
    }

    fn intrinsic_rules(&mut self, intrinsic: Intrinsic, arguments: Run<Argument>, span: Span) -> Checked<()> {
        let constant_from = match intrinsic {
            Intrinsic::AddUint64 => {
                let count = self.leaves(self.program[arguments][0].parameter).count;
                return if matches!(count, 2 | 4) {
                    Ok(())
                } else {
                    self.fail(span, "AddUint64 takes uint2 or uint4 operands")
                };
            }
            Intrinsic::Barrier => return self.barrier_rules(arguments),
            Intrinsic::ExecutionMode => 0,
            Intrinsic::RawBufferLoad => 1,
            Intrinsic::RawBufferStore => 2,
            _ => {
                let is_atomic =
                    self.program[arguments].first().is_some_and(|first| first.passing == Passing::Reference);
                return if is_atomic { self.atomic_rules(self.program[arguments][0].value) } else { Ok(()) };
            }
        };
        for index in arguments.range().skip(constant_from) {
            let value = self.program.arguments[index].value;
            let Some(constant) = self.constant(value) else {
                return self.fail(self.span_of(value), "this argument must be a constant");
            };
            self.program[value].kind = ExpressionKind::Constant(constant);
        }
        Ok(())
    }

    fn atomic_rules(&mut self, destination: ExpressionId) -> Checked<()> {
        if let ExpressionKind::Field(base, index) = self.program[destination].kind
            && self
                .types
                .as_struct(self.type_of(base))
                .is_some_and(|id| self.program[id].fields[index as usize].bits.is_some())
        {
            return self.fail(self.span_of(destination), "a bit field cannot be changed atomically");
        }
        Ok(())
    }

    fn barrier_rules(&mut self, arguments: Run<Argument>) -> Checked<()> {
        let kinds = [
            (0xf, "ALL_MEMORY or a combination of the *_MEMORY flags"),
            (
                if self.options.is_from_model_6_9 { 0xf } else { 0x7 },
                "a combination of GROUP_SYNC and the *_SCOPE flags that the shader model has",
            ),
        ];
        for (index, (mask, expected)) in arguments.range().zip(kinds) {
            let value = self.program.arguments[index].value;
            if self.integer(value).is_some_and(|flags| flags & !mask != 0) {
                return self.fail(self.span_of(value), format!("these flags must be 0, or {expected}"));
            }
        }
        Ok(())
    }

    /// `vk::static_pointer_cast` and `vk::reinterpret_pointer_cast`.
    pub(super) fn pointer_cast(
        &mut self,
        is_static: bool,
        segment: &ast::Segment,
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let target = self.generic_type(crate::builtin::names::Generic::BufferPointer, segment)?;
        let source = if let &[pointer] = operands { self.types.kind(self.type_of(pointer)) } else { Kind::Void };
        let (Kind::BufferPointer { pointee: from, alignment: inherited }, Kind::BufferPointer { pointee, alignment }) =
            (source, self.types.kind(target))
        else {
            return self.fail_on_name(segment.name, "{} takes one vk::BufferPointer");
        };
        if is_static && self.steps_to_base(from, pointee).is_none() {
            return self.fail_on_type(segment.name.span, "a static cast must be to {} or to one of its bases", from);
        }
        let ty = self
            .types
            .intern(Kind::BufferPointer { pointee, alignment: if alignment == 0 { inherited } else { alignment } });
        Ok(self.add(ExpressionKind::Cast(CastKind::Pointer, operands[0]), ty, segment.name.span))
    }

    pub(super) fn call_builtin_method(
        &mut self,
        object: ExpressionId,
        segment: &ast::Segment,
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let (name, ty) = (segment.name, self.type_of(object));
        let kind = self.types.kind(ty);
        if let (Kind::BufferPointer { pointee, .. }, "Get", []) = (kind, self.text(name.symbol), operands) {
            self.require_complete(pointee, name.span)?;
            return Ok(self.add(ExpressionKind::Contents(object), pointee, name.span));
        }
        if let (Kind::Node(holder, _), "Get") = (kind, self.text(name.symbol))
            && holder.holds_records()
        {
            return self.node_element(object, operands, name.span);
        }
        if self.options.records_names {
            self.offer_builtin_members(name, ty);
        }
        let (family, receiver) = receiver(kind);
        let signatures =
            |method: Method| method.signatures().iter().filter(move |row| row.0 & family != 0).map(|row| &row.1);
        let is_sized =
            |method| method == Method::GetDimensions && receiver.dimension.is_some_and(|it| it != Dimension::Buffer);
        let exists = |&method: &Method| is_sized(method) || signatures(method).next().is_some();
        let Some(method) = Method::from_name(self.text(name.symbol)).filter(exists) else {
            let (text, known) = (self.text(name.symbol), Method::ALL.iter().copied().filter(exists).map(Method::name));
            let error = Diagnostic::error(name.span, format!("no method named '{text}' in '{}'", self.describe(ty)));
            return Err(self.report(crate::suggest::nearest(error, text, known)));
        };
        self.record(name.span, Meaning::Method(method), Span::NONE);
        let is_template =
            family & (method::BYTES | method::RW_BYTES) != 0 && matches!(method, Method::Load | Method::Store);
        let receiver = Receiver { template: self.template_receiver(segment, is_template)?.template, ..receiver };
        let matched = match is_sized(method) {
            true => self.match_dimensions(&receiver, operands),
            false => signatures(method).find_map(|signature| self.match_signature(signature, &receiver, operands)),
        };
        let Some(mut matched) = matched else { return self.no_builtin_match(name, signatures(method), operands) };
        if is_template && method == Method::Store && receiver.template.is_none() {
            matched.parameters[1].1 = self.oriented_like(matched.parameters[1].1, operands[1]);
        }
        if method == Method::GatherRaw
            && !self.types.numeric(matched.result).is_some_and(|texel| texel.element.is_unsigned())
        {
            return self.fail_on_type(name.span, "GatherRaw needs a texture of unsigned integers, not {}", ty);
        }
        if method == Method::SetShaderTableIndex {
            self.require_writable(object, name.span)?;
        }
        if method == Method::FinishedCrossGroupSharing {
            self.require_tracked_record(ty, name.span)?;
        }
        if is_template {
            self.require_plain_data(matched.result, name.span)?;
        }
        let arguments = self.builtin_arguments(&matched, operands, name.span)?;
        Ok(self.add(ExpressionKind::Method(method, object, arguments), matched.result, name.span))
    }

    /// The type that `Store` deduces says how a matrix is stored. Arithmetic keeps its first matrix's orientation, and a cast has none.
    fn oriented_like(&mut self, ty: TypeId, mut value: ExpressionId) -> TypeId {
        let is_cast = |value: ExpressionId| matches!(self.program[value].kind, ExpressionKind::Cast(..));
        while let ExpressionKind::Binary(_, left, right) = self.program[value].kind {
            value = if is_cast(left) { right } else { left };
        }
        let row_major = match self.types.kind(self.type_of(value)) {
            Kind::Numeric(_, decoration) if !is_cast(value) => decoration.row_major,
            _ => None,
        };
        self.types.decorate(ty, |old| types::Decoration { row_major, ..old })
    }

    fn match_dimensions(&mut self, receiver: &Receiver, operands: &[ExpressionId]) -> Option<Match> {
        let dimension = receiver.dimension?;
        let sizes = usize::from(dimension.sizes()) + usize::from(dimension.is_multisampled());
        let mut parameters: SmallVec<[Slot; 6]> = smallvec::smallvec![signature::out(signature::UINT); sizes];
        if receiver.has_levels && operands.len() > sizes {
            parameters.push(parameters[0]);
            parameters.insert(0, method::MIP);
        }
        self.match_signature(
            &Signature { class: signature::FIXED, parameters: &parameters, result: signature::VOID },
            receiver,
            operands,
        )
    }
}

fn node_family(object: hlslc_interface::NodeObject) -> Objects {
    use hlslc_interface::NodeObject::*;
    match object {
        GroupNodeInputRecords | RWGroupNodeInputRecords | EmptyNodeInput => method::COALESCED_INPUT,
        RWDispatchNodeInputRecord => method::SHARED_INPUT,
        NodeOutput => method::OUTPUT,
        EmptyNodeOutput => method::EMPTY_OUTPUT,
        GroupNodeOutputRecords | ThreadNodeOutputRecords => method::OUTPUT_RECORDS,
        _ => 0,
    }
}

fn receiver(kind: Kind) -> (Objects, Receiver) {
    let (kind, element) = match kind {
        Kind::Resource { kind, element, .. } => (kind, element),
        Kind::Stream(_, element) => {
            return (method::STREAM, Receiver { contents: Some(element), ..Receiver::default() });
        }
        Kind::RayQuery(_) => return (method::QUERY, Receiver::default()),
        Kind::HitObject => return (method::HIT, Receiver::default()),
        Kind::Node(object, record) => {
            return (node_family(object), Receiver { contents: Some(record), ..Receiver::default() });
        }
        _ => return (0, Receiver::default()),
    };
    let family = match kind {
        ResourceKind::Image(Dimension::Buffer, _) => method::TYPED_BUFFER,
        ResourceKind::Image(dimension, Writability::ReadOnly) | ResourceKind::SampledImage(dimension) => {
            match dimension.axes() {
                _ if dimension.is_multisampled() => method::MULTISAMPLED,
                _ if dimension.is_cube() => method::CUBE,
                1 => method::TEXTURE_1D,
                2 => method::TEXTURE_2D,
                _ => method::TEXTURE_3D,
            }
        }
        ResourceKind::Image(dimension, _) if dimension.is_multisampled() => method::RW_MULTISAMPLED,
        ResourceKind::Image(..) => method::RW_TEXTURE,
        ResourceKind::ByteAddressBuffer(Writability::ReadOnly) => method::BYTES,
        ResourceKind::ByteAddressBuffer(_) => method::RW_BYTES,
        ResourceKind::StructuredBuffer(Writability::ReadOnly) => method::STRUCTURED,
        ResourceKind::StructuredBuffer(_) => method::RW_STRUCTURED,
        ResourceKind::AppendBuffer => method::APPEND,
        ResourceKind::ConsumeBuffer => method::CONSUME,
        ResourceKind::Feedback { .. } => method::FEEDBACK,
        ResourceKind::SubpassInput { multisampled: false } => method::SUBPASS,
        ResourceKind::SubpassInput { multisampled: true } => method::SUBPASS_MULTISAMPLED,
        _ => 0,
    };
    let has_levels = !kind.is_writable() && kind.dimension().is_some_and(Dimension::has_levels);
    let has_sampler = matches!(kind, ResourceKind::SampledImage(_));
    (family, Receiver { contents: Some(element), dimension: kind.dimension(), has_levels, has_sampler, template: None })
}

/// The methods of a built-in type, each with the parameters that it can take.
pub(super) fn methods_of(kind: Kind) -> impl Iterator<Item = (Method, Vec<&'static Signature<'static>>)> {
    let (family, receiver) = receiver(kind);
    Method::ALL.iter().filter_map(move |&method| {
        let signatures = Vec::from_iter(method.signatures().iter().filter(|row| row.0 & family != 0).map(|row| &row.1));
        (!signatures.is_empty() || method == Method::GetDimensions && receiver.dimension.is_some())
            .then_some((method, signatures))
    })
}
