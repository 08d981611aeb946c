//! The built-in types, and the rules for their template arguments.

use super::template::{TemplateArgument, TemplateArguments};
use super::*;
use crate::builtin::names::{BuiltinType, Generic};
use crate::tree::{SpirvOperand, SpirvType, SpirvTypeId};
use crate::types::Decoration;
use hlslc_interface::{FeedbackKind, QueryFlags, ResourceKind, SpirvAttributes};

const FLOAT4: TypeId = types::numeric(Element::Float, Shape::Vector(4));
const MAX_CONTROL_POINTS: u32 = 32;

/// Template arguments with the place of each.
struct Given<'a> {
    name: ast::Name,
    values: &'a [TemplateArgument],
    syntax: &'a [ast::Expression],
}

impl Given<'_> {
    fn span(&self, index: usize) -> Span {
        self.syntax.get(index).map_or(self.name.span, |argument| argument.span)
    }
}

impl Checker<'_> {
    pub(super) fn builtin_type(&mut self, builtin: BuiltinType, name: Symbol) -> Option<Entity> {
        const FLOAT2: TypeId = types::numeric(Element::Float, Shape::Vector(2));
        const FLOAT3: TypeId = types::numeric(Element::Float, Shape::Vector(3));
        Some(Entity::of_type(match builtin {
            BuiltinType::Void => types::VOID,
            BuiltinType::String => self.types.intern(Kind::String),
            BuiltinType::Numeric(element, shape) => types::numeric(self.available(element)?, shape),
            BuiltinType::Generic(generic) => return Some(Entity::Generic(generic)),
            BuiltinType::Resource(kind) => self.types.intern(Kind::Resource { kind, element: types::VOID, samples: 0 }),
            BuiltinType::RayDesc => {
                let fields =
                    [("Origin", FLOAT3), ("TMin", types::FLOAT), ("Direction", FLOAT3), ("TMax", types::FLOAT)];
                let id = self.builtin_struct(name, &fields);
                self.structs[id.index()].ty
            }
            BuiltinType::TriangleAttributes => {
                let id = self.builtin_struct(name, &[("barycentrics", FLOAT2)]);
                self.structs[id.index()].ty
            }
            BuiltinType::HitObject => self.types.intern(Kind::HitObject),
            BuiltinType::Node(object) => self.types.intern(Kind::Node(object, types::VOID)),
            BuiltinType::Feedback(kind) => self.types.intern(Kind::Feedback(kind)),
            BuiltinType::Subobject(subobject) => self.types.intern(Kind::Subobject(subobject)),
            BuiltinType::Effect => self.types.intern(Kind::Effect),
            BuiltinType::Unsupported(feature) => return Some(Entity::Unsupported(feature)),
        }))
    }

    /// What a scalar's name means with or without 16-bit types.
    pub(super) fn available(&self, element: Element) -> Option<Element> {
        match (self.options.native_16bit_types, element) {
            (true, Element::Half) => Some(Element::Float16),
            (false, Element::Float16 | Element::Int16 | Element::Uint16) => None,
            _ => Some(element),
        }
    }

    /// The type whose size and arithmetic a scalar has.
    #[inline]
    pub(super) fn stored(&self, element: Element) -> Element {
        element.stored(self.options.native_16bit_types)
    }

    pub(super) fn generic_type(&mut self, generic: Generic, segment: &ast::Segment) -> Checked<TypeId> {
        let ast = self.ast;
        let syntax = segment.arguments.map_or(&[][..], |arguments| &ast[arguments]);
        let values =
            if generic == Generic::IsSame { self.exact_arguments(syntax)? } else { self.template_arguments(syntax)? };
        let given = Given { name: segment.name, values: &values, syntax };
        let most = match generic {
            Generic::Matrix => 3,
            Generic::Resource(kind) if kind.dimension().is_some_and(|dimension| dimension.is_multisampled()) => 2,
            Generic::Resource(_)
            | Generic::Stream(_)
            | Generic::Node(_)
            | Generic::Literal
            | Generic::ExtensionType
            | Generic::ResultId => 1,
            Generic::SpirvType | Generic::SpirvOpaqueType => usize::MAX,
            _ => 2,
        };
        if values.len() > most {
            return self.fail_on_name(segment.name, "too many template arguments for {}");
        }
        let kind = self.generic_kind(generic, &given)?;
        Ok(self.types.intern(kind))
    }

    fn generic_kind(&mut self, generic: Generic, given: &Given) -> Checked<Kind> {
        Ok(match generic {
            Generic::Vector => {
                let (element, decoration) = self.scalar_argument(given)?;
                Kind::Numeric(Numeric { element, shape: Shape::Vector(self.length_argument(given)?) }, decoration)
            }
            Generic::Matrix => {
                let (element, decoration) = self.scalar_argument(given)?;
                let shape = Shape::Matrix(self.size_argument(given, 1)?, self.size_argument(given, 2)?);
                Kind::Numeric(Numeric { element, shape }, decoration)
            }
            Generic::Resource(kind) => self.resource_kind(kind, given)?,
            Generic::RayQuery => Kind::RayQuery(self.query_flags(given)?),
            Generic::Node(object) => Kind::Node(object, self.record_argument(given)?),
            Generic::InputPatch => Kind::InputPatch(self.vertex_argument(given)?, self.control_points(given)?),
            Generic::OutputPatch => Kind::OutputPatch(self.vertex_argument(given)?, self.control_points(given)?),
            Generic::Stream(topology) => Kind::Stream(topology, self.vertex_argument(given)?),
            Generic::BufferPointer => Kind::BufferPointer {
                pointee: self.type_argument(given, None)?,
                alignment: self.value_argument(given, 1, Some(0))?,
            },
            Generic::SpirvType => {
                let layout = (self.value_argument(given, 1, None)?, self.value_argument(given, 2, None)?);
                self.spirv_kind(given, Some(layout))?
            }
            Generic::SpirvOpaqueType => self.spirv_kind(given, None)?,
            Generic::IntegralConstant => {
                match (self.type_argument(given, None).map(|ty| self.types.numeric(ty))?, given.values.get(1)) {
                    (Some(Numeric { element, .. }), Some(&TemplateArgument::Value(_, value))) => {
                        Kind::SpirvConstant { element, value, is_literal: false }
                    }
                    _ => return self.fail_on_name(given.name, "{} takes an integer type and a value"),
                }
            }
            Generic::Literal => match self.type_argument(given, None).map(|ty| self.types.kind(ty))? {
                Kind::SpirvConstant { element, value, .. } => Kind::SpirvConstant { element, value, is_literal: true },
                _ => return self.fail(given.span(0), "the argument of vk::Literal must be a vk::integral_constant"),
            },
            Generic::ExtensionType => {
                let id = self.value_argument(given, 0, None)?;
                Kind::Spirv(self.extension_type(id))
            }
            Generic::IsSame => match *given.values {
                [TemplateArgument::Type(first), TemplateArgument::Type(second)] => {
                    self.truth_type(given.name.symbol, self.types.same(first, second))
                }
                [TemplateArgument::Qualified(first, these), TemplateArgument::Qualified(second, those)] => {
                    self.truth_type(given.name.symbol, these == those && self.types.same(first, second))
                }
                [TemplateArgument::Type(_), TemplateArgument::Qualified(..)]
                | [TemplateArgument::Qualified(..), TemplateArgument::Type(_)] => {
                    self.truth_type(given.name.symbol, false)
                }
                _ => return self.fail_on_name(given.name, "{} takes two types"),
            },
            Generic::ResultId => self.type_argument(given, None).map(|ty| self.types.kind(ty))?,
        })
    }

    /// An empty struct whose `value` is `truth`.
    fn truth_type(&mut self, name: Symbol, truth: bool) -> Kind {
        let id = self.specials.truth_types[usize::from(truth)].unwrap_or_else(|| {
            let id = self.builtin_struct(name, &[]);
            let value = ast::Name { symbol: self.interner.intern("value"), span: Span::NONE };
            self.scopes.insert(
                self.structs[id.index()].scope,
                value,
                Entity::Constant(types::BOOL, Constant::Bool(truth)),
            );
            id
        });
        self.specials.truth_types[usize::from(truth)] = Some(id);
        Kind::Struct(id)
    }

    fn type_argument(&mut self, given: &Given, default: Option<TypeId>) -> Checked<TypeId> {
        match (given.values.first(), default) {
            (Some(&TemplateArgument::Type(ty)), _) | (None, Some(ty)) => Ok(ty),
            (None, None) => self.fail_on_name(given.name, "{} needs template arguments"),
            _ => self.fail(given.span(0), "this template argument must be a type"),
        }
    }

    fn value_argument(&mut self, given: &Given, index: usize, default: Option<u32>) -> Checked<u32> {
        match (given.values.get(index), default) {
            (Some(&TemplateArgument::Value(_, value)), _) => Ok(value as u32),
            (None, Some(value)) => Ok(value),
            (None, None) => self.fail_on_name(given.name, "too few template arguments for {}"),
            _ => self.fail(given.span(index), "this template argument must be an integer constant"),
        }
    }

    fn scalar_argument(&mut self, given: &Given) -> Checked<(Element, Decoration)> {
        let ty = self.type_argument(given, Some(types::FLOAT))?;
        match self.types.kind(ty) {
            Kind::Numeric(Numeric { element, shape: Shape::Scalar }, decoration) => Ok((element, decoration)),
            Kind::Enum(_, element) => Ok((element, Decoration::default())),
            _ => self.fail_on_type(given.span(0), "the components of a vector or matrix must be scalars, not {}", ty),
        }
    }

    fn size_argument(&mut self, given: &Given, index: usize) -> Checked<u8> {
        match self.value_argument(given, index, Some(4))? {
            size @ 1..=4 => Ok(size as u8),
            _ => self.fail(given.span(index), "a matrix's size must be between 1 and 4"),
        }
    }

    fn length_argument(&mut self, given: &Given) -> Checked<u16> {
        let most = if self.options.is_from_model_6_9 { types::LONGEST_VECTOR } else { types::SHORT_VECTOR };
        match u16::try_from(self.value_argument(given, 1, Some(4))?) {
            Ok(length) if (1..=most).contains(&length) => Ok(length),
            Ok(5..=types::LONGEST_VECTOR) => {
                self.fail(given.span(1), "a vector of more than 4 components needs Shader Model 6.9")
            }
            _ => self.fail(given.span(1), format!("a vector's size must be between 1 and {most}")),
        }
    }

    fn query_flags(&mut self, given: &Given) -> Checked<QueryFlags> {
        let (ray, query) = (self.value_argument(given, 0, None)?, self.value_argument(given, 1, Some(0))?);
        match query {
            0 if ray & QueryFlags::FORCE_TWO_STATES != 0 => self.fail(
                given.name.span,
                "RAY_FLAG_FORCE_OMM_2_STATE needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS as the second argument",
            ),
            1 if !self.target().has_micromaps => {
                self.fail(given.span(1), format!("opacity micromaps are not supported in {}", self.target().name))
            }
            1 if !self.options.is_from_model_6_9 => self.fail(given.span(1), "query flags need Shader Model 6.9"),
            0 | 1 => Ok(QueryFlags { ray, allows_micromaps: query == 1 }),
            _ => self.fail(given.span(1), "the only query flag is RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS"),
        }
    }

    fn record_argument(&mut self, given: &Given) -> Checked<TypeId> {
        let ty = self.data_argument(given)?;
        if self.types.as_struct(ty).is_none() || self.leaves(ty).count == 0 {
            return self.fail_on_type(
                given.span(0),
                "a node's record must be a struct that holds something, and {} is not",
                ty,
            );
        }
        self.require_portable(ty, given.span(0), "a node's record").map(|()| ty)
    }

    fn vertex_argument(&mut self, given: &Given) -> Checked<TypeId> {
        let ty = self.data_argument(given)?;
        self.require_portable(ty, given.span(0), "a patch or a stream").map(|()| ty)
    }

    fn control_points(&mut self, given: &Given) -> Checked<u32> {
        match self.value_argument(given, 1, None)? {
            count @ 1..=MAX_CONTROL_POINTS => Ok(count),
            _ => {
                self.fail(given.span(1), format!("a patch must have between 1 and {MAX_CONTROL_POINTS} control points"))
            }
        }
    }

    /// An argument that must be complete and hold no objects.
    fn data_argument(&mut self, given: &Given) -> Checked<TypeId> {
        let ty = self.type_argument(given, None)?;
        self.require_complete(ty, given.span(0))?;
        if self.leaves(ty).has_objects {
            return self.fail_on_type(given.span(0), "{} is or holds an object, so it cannot be an element here", ty);
        }
        Ok(ty)
    }

    fn resource_kind(&mut self, mut kind: ResourceKind, given: &Given) -> Checked<Kind> {
        let element = match &mut kind {
            ResourceKind::Feedback { kind, .. } => {
                *kind = self.feedback_argument(given)?;
                types::VOID
            }
            ResourceKind::Image(..) | ResourceKind::SampledImage(_) | ResourceKind::SubpassInput { .. } => {
                self.texel_argument(given)?
            }
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                let ty = self.type_argument(given, None)?;
                if self.types.as_struct(ty).is_none() {
                    return self.fail_on_type(
                        given.span(0),
                        "a constant or texture buffer must hold a struct, not {}",
                        ty,
                    );
                }
                self.require_complete(ty, given.span(0))?;
                self.require_portable(ty, given.span(0), "a constant or texture buffer")?;
                ty
            }
            _ => {
                let ty = self.data_argument(given)?;
                let plain = self.types.decorate(ty, |decoration| Decoration { row_major: None, ..decoration });
                if plain != ty && self.target().orients_buffer_elements { ty } else { plain }
            }
        };
        Ok(Kind::Resource { kind, element, samples: self.value_argument(given, 1, Some(0))? })
    }

    fn feedback_argument(&mut self, given: &Given) -> Checked<FeedbackKind> {
        match self.type_argument(given, None).map(|ty| self.types.kind(ty))? {
            Kind::Feedback(kind) => Ok(kind),
            _ => self.fail(given.span(0), "expected SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED"),
        }
    }

    fn texel_argument(&mut self, given: &Given) -> Checked<TypeId> {
        let ty = self.type_argument(given, Some(FLOAT4))?;
        self.require_portable(ty, given.span(0), "a texture or a typed buffer")?;
        match self.types.numeric(ty) {
            Some(Numeric { element, shape: shape @ (Shape::Scalar | Shape::Vector(_)) }) => {
                match self.stored(element).scalar().bytes() * shape.count() {
                    ..=16 => Ok(ty),
                    _ => self.fail_on_type(
                        given.span(0),
                        "an element of a texture or typed buffer must fit in 16 bytes, and {} does not",
                        ty,
                    ),
                }
            }
            _ => self.fail_on_type(
                given.span(0),
                "an element of a texture or typed buffer must be a scalar or a vector, not {}",
                ty,
            ),
        }
    }

    fn spirv_kind(&mut self, given: &Given, layout: Option<(u32, u32)>) -> Checked<Kind> {
        let opcode = self.value_argument(given, 0, None)?;
        let first = if layout.is_some() { 3 } else { 1 };
        let mut operands = Vec::new();
        for (index, argument) in given.values.iter().enumerate().skip(first) {
            let &TemplateArgument::Type(ty) = argument else {
                return self
                    .fail(given.span(index), "an operand must be a type; wrap a value in vk::integral_constant");
            };
            operands.push(match self.types.kind(ty) {
                Kind::SpirvConstant { element, value, is_literal } => {
                    let value =
                        crate::fold::convert(Constant::Integer(value), Element::Int64, element).ok_or(Failed)?;
                    if is_literal {
                        SpirvOperand::Literal(element.scalar(), value)
                    } else {
                        SpirvOperand::Constant(element.scalar(), value)
                    }
                }
                _ => {
                    self.instantiate_if_pending(ty, given.span(index))?;
                    SpirvOperand::Type(ty)
                }
            });
        }
        let definition = SpirvType { opcode, layout, operands, attributes: SpirvAttributes::default() };
        let known = self.program.spirv_types.iter().position(|known| {
            (known.opcode, known.layout, &known.operands)
                == (definition.opcode, definition.layout, &definition.operands)
        });
        Ok(Kind::Spirv(known.map_or_else(|| self.add_spirv_type(definition), |index| SpirvTypeId(index as u32))))
    }

    fn add_spirv_type(&mut self, definition: SpirvType) -> SpirvTypeId {
        self.program.spirv_types.push(definition);
        SpirvTypeId(self.program.spirv_types.len() as u32 - 1)
    }

    /// `vk::ext_type<id>`, which a function with `[[vk::ext_type_def]]` fills in.
    pub(super) fn extension_type(&mut self, id: u32) -> SpirvTypeId {
        if let Some(&known) = self.specials.extension_types.get(&id) {
            return known;
        }
        let blank = self.add_spirv_type(SpirvType {
            opcode: 0,
            layout: None,
            operands: Vec::new(),
            attributes: SpirvAttributes::default(),
        });
        self.specials.extension_types.insert(id, blank);
        blank
    }

    /// The built-in template and arguments that make `ty`, for deduction.
    pub(super) fn generic_parts(&mut self, ty: TypeId) -> Option<(Generic, TemplateArguments)> {
        use TemplateArgument::{Type, Value};
        let number = |value: u32| Value(types::INT, value.into());
        let (generic, arguments): (_, &[TemplateArgument]) = match self.types.kind(ty) {
            Kind::Numeric(Numeric { element, shape: Shape::Vector(size) }, _) => {
                (Generic::Vector, &[Type(types::scalar(element)), number(size.into())])
            }
            Kind::Numeric(Numeric { element, shape: Shape::Matrix(rows, columns) }, _) => {
                (Generic::Matrix, &[Type(types::scalar(element)), number(rows.into()), number(columns.into())])
            }
            Kind::Resource { kind: ResourceKind::Feedback { kind, array }, .. } => {
                let generic = Generic::Resource(ResourceKind::Feedback { kind: FeedbackKind::MinMip, array });
                (generic, &[Type(self.types.intern(Kind::Feedback(kind)))])
            }
            Kind::Resource { kind, element, samples } => (Generic::Resource(kind), &[Type(element), number(samples)]),
            Kind::RayQuery(flags) => (Generic::RayQuery, &[number(flags.ray), number(flags.allows_micromaps.into())]),
            Kind::Node(object, record) if record != types::VOID => (Generic::Node(object), &[Type(record)]),
            Kind::InputPatch(element, count) => (Generic::InputPatch, &[Type(element), number(count)]),
            Kind::OutputPatch(element, count) => (Generic::OutputPatch, &[Type(element), number(count)]),
            Kind::Stream(topology, element) => (Generic::Stream(topology), &[Type(element)]),
            Kind::BufferPointer { pointee, alignment } => (Generic::BufferPointer, &[Type(pointee), number(alignment)]),
            Kind::SpirvConstant { element, value, is_literal: false } => {
                (Generic::IntegralConstant, &[Type(types::scalar(element)), Value(types::scalar(element), value)])
            }
            Kind::SpirvConstant { element, value, is_literal: true } => (
                Generic::Literal,
                &[Type(self.types.intern(Kind::SpirvConstant { element, value, is_literal: false }))],
            ),
            Kind::Spirv(id) => return Some(self.spirv_parts(id)),
            _ => return None,
        };
        Some((generic, arguments.into()))
    }

    fn spirv_parts(&mut self, id: SpirvTypeId) -> (Generic, TemplateArguments) {
        let SpirvType { opcode, layout, operands, .. } = self.program[id].clone();
        let numbers = [opcode].into_iter().chain(layout.into_iter().flat_map(|(size, alignment)| [size, alignment]));
        let mut arguments: TemplateArguments =
            numbers.map(|number| TemplateArgument::Value(types::UINT, number.into())).collect();
        for operand in operands {
            let (scalar, value) = match operand {
                SpirvOperand::Type(ty) => {
                    arguments.push(TemplateArgument::Type(ty));
                    continue;
                }
                SpirvOperand::Constant(scalar, value) | SpirvOperand::Literal(scalar, value) => (scalar, value),
            };
            let element =
                Element::ALL.into_iter().find(|it| !it.is_literal() && it.scalar() == scalar).unwrap_or(Element::Uint);
            let value = if let Constant::Integer(value) = value { value } else { crate::fold::is_true(value).into() };
            let is_literal = matches!(operand, SpirvOperand::Literal(..));
            arguments.push(TemplateArgument::Type(self.types.intern(Kind::SpirvConstant {
                element,
                value,
                is_literal,
            })));
        }
        (if layout.is_some() { Generic::SpirvType } else { Generic::SpirvOpaqueType }, arguments)
    }
}
