//! Builds and packs an entry point's signatures, and says how the code reaches each varying.

mod rules;
mod semantics;

use hlslc_container::packing::{ROWS, Strategy, pack};
use hlslc_container::signature::{ComponentType, Element, Interpolation, Role, SemanticKind};
use hlslc_interface::{Normalization, OutputTopology, Scalar, Stage, SystemValue};
use hlslc_ir::{Direction, EntryPoint, GlobalId, Module, Signature, Type, Varying};
use hlslc_source::{Diagnostic, Diagnostics, Span};

use crate::Options;
use crate::bindings::normalized;
use crate::layout::matrix_shape;
use crate::operation::Operation;
use semantics::{Meaning, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
    /// Patch constants, or a mesh shader's per-primitive outputs.
    Patch,
}

impl Side {
    /// The signature that an operation reaches through its first three operands: element, row and column.
    pub fn of(operation: Operation) -> Option<Side> {
        use Operation::*;
        match operation {
            LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => Some(Side::Input),
            StoreOutput | StoreVertexOutput | LoadOutputControlPoint => Some(Side::Output),
            LoadPatchConstant | StorePatchConstant | StorePrimitiveOutput => Some(Side::Patch),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Element {
        stage: Stage,
        side: Side,
        id: u32,
    },
    /// Render targets, where each row is an element of its own.
    Targets {
        first_id: u32,
    },
    Read(Operation),
    AlwaysFalse,
    /// A mesh shader's `indices`.
    Indices,
}

/// Why a varying is refused. A struct is often shared between stages, so what depends on the stage is the entry's fault.
enum Refusal {
    OfSemantic(String),
    OfEntry(String),
}

impl From<String> for Refusal {
    fn from(message: String) -> Refusal {
        Refusal::OfSemantic(message)
    }
}

#[derive(Default)]
pub struct Signatures {
    elements: [Vec<Element>; 3],
    spans: [Vec<Span>; 3],
    pub routes: Vec<(GlobalId, Route)>,
    /// The root signature of an entry point that was compiled earlier.
    pub root: Option<hlslc_rootsig::RootSignature>,
}

impl Signatures {
    /// Those of an entry point that was compiled earlier.
    pub fn of_elements(elements: [Vec<Element>; 3]) -> Signatures {
        let spans = elements.each_ref().map(|side| vec![Span::NONE; side.len()]);
        Signatures { elements, spans, ..Signatures::default() }
    }

    pub fn side(&self, side: Side) -> &[Element] {
        &self.elements[side as usize]
    }

    pub fn element_mut(&mut self, side: Side, id: usize) -> &mut Element {
        &mut self.elements[side as usize][id]
    }

    /// Each element with the place of its semantic.
    pub fn located(&self, side: Side) -> impl Iterator<Item = (&Element, Span)> {
        self.side(side).iter().zip(self.spans[side as usize].iter().copied())
    }

    pub fn new(module: &Module, entry: &EntryPoint, options: &Options, diagnostics: &mut Diagnostics) -> Signatures {
        let errors = diagnostics.error_count();
        let mut signatures = Signatures::default();
        for &id in &entry.varyings {
            let global = module.global(id);
            let Some(varying) = global.varying() else { continue };
            let ty = if varying.per_vertex { module.pool.types.part(global.ty, 0) } else { global.ty };
            let span = if varying.semantic.text.is_empty() { global.span } else { varying.semantic.span };
            let declaration = Declaration {
                module,
                stage: entry.stage,
                topology: entry.attributes.output_topology,
                varying,
                ty,
                span,
            };
            match signatures.add(&declaration, options) {
                Ok(route) => signatures.routes.push((id, route)),
                Err(Refusal::OfSemantic(message)) => diagnostics.error(span, message),
                Err(Refusal::OfEntry(message)) => {
                    diagnostics.push(Diagnostic::error(entry.span, message).with_note(span, "the semantic is here"));
                }
            }
        }
        if diagnostics.error_count() == errors {
            signatures.pack(entry.stage, options, diagnostics);
            rules::check_signatures(&signatures, entry, diagnostics);
        }
        signatures
    }

    fn add(&mut self, declaration: &Declaration, options: &Options) -> Result<Route, Refusal> {
        let &Declaration { stage, varying, span, .. } = declaration;
        if varying.signature == Signature::Indices {
            return Ok(declaration.check_indices().map(|()| Route::Indices)?);
        }
        let point = Point::of(stage, varying);
        let (semantic, meaning) = declaration.interpret(point, options)?;
        let (role, reader) = match meaning {
            Meaning::AlwaysFalse => return Ok(Route::AlwaysFalse),
            Meaning::Read(operation) => return self.add_reader(declaration, operation),
            Meaning::Listed(operation) => (Role::Unpacked, Some(operation)),
            Meaning::Element(role) => (role, None),
        };
        let element = declaration.element(point, semantic.filter(|_| role != Role::Arbitrary), role)?;
        rules::check_element(&element, point)?;
        let side = match varying.direction {
            _ if point.is_per_patch() || point == Point::MeshPrimitiveOut => Side::Patch,
            Direction::Input => Side::Input,
            Direction::Output => Side::Output,
        };
        let (elements, spans) = (&mut self.elements[side as usize], &mut self.spans[side as usize]);
        if let Some((id, index)) = overlap(elements, &element) {
            // A patch-constant function declares the hull shader's control points over again.
            let shape = |it: &Element| (it.indices.clone(), it.columns, it.component);
            if stage == Stage::Hull && side != Side::Patch && shape(&elements[id]) == shape(&element) {
                return Ok(Route::Element { stage, side, id: id as u32 });
            }
            return Err(format!("the semantic '{}{index}' is used twice", element.name).into());
        }
        let id = elements.len() as u32;
        if role == Role::Target {
            elements.extend(element.indices.iter().map(|&index| Element { indices: vec![index], ..element.clone() }));
        } else {
            elements.push(element);
        }
        spans.resize(elements.len(), span);
        Ok(match reader {
            Some(operation) => Route::Read(operation),
            None if role == Role::Target => Route::Targets { first_id: id },
            None => Route::Element { stage, side, id },
        })
    }

    fn add_reader(&self, declaration: &Declaration, operation: Operation) -> Result<Route, Refusal> {
        let name = declaration.varying.semantic.name();
        let most = if operation.describe().signature.len() > 1 { 3 } else { 1 };
        if declaration.ty.as_vector().is_none_or(|(_, length)| length > most) {
            let shape = if most == 1 { "a scalar" } else { "a scalar or a vector of up to three components" };
            return Err(format!("'{name}' must be {shape}").into());
        }
        let has = |operation| self.routes.iter().any(|route| route.1 == Route::Read(operation));
        let may_repeat = declaration.stage == Stage::Hull || declaration.stage.has_thread_groups();
        Err(Refusal::OfEntry(match operation {
            Operation::Coverage if has(Operation::InnerCoverage) => BOTH_COVERAGES.into(),
            Operation::InnerCoverage if has(Operation::Coverage) => BOTH_COVERAGES.into(),
            _ if has(operation) && !may_repeat && declaration.varying.indices == [0] => {
                format!("the semantic '{name}' is used twice")
            }
            _ => return Ok(Route::Read(operation)),
        }))
    }

    fn pack(&mut self, stage: Stage, options: &Options, diagnostics: &mut Diagnostics) {
        for (side, name) in [(Side::Input, "input"), (Side::Output, "output"), (Side::Patch, "patch")] {
            let strategy = match (stage, side) {
                (Stage::Vertex, Side::Input) => Strategy::RowEach,
                (Stage::Pixel, Side::Output) => Strategy::ByIndex,
                _ if options.pack_optimized => Strategy::Optimized,
                _ => Strategy::PrefixStable,
            };
            pack(&mut self.elements[side as usize], strategy);
            let homeless = self.located(side).find(|(it, _)| it.location.is_none() && it.role != Role::Unpacked);
            if let Some((element, span)) = homeless {
                let room = match element.role {
                    Role::ClipOrCull => "the two registers that clip and cull distances may use".into(),
                    _ => format!("the {ROWS} registers of the {name} signature"),
                };
                diagnostics.error(span, format!("'{}' does not fit in {room}", element.name));
            }
        }
    }
}

pub const BOTH_COVERAGES: &str = "a pixel shader cannot read both 'SV_Coverage' and 'SV_InnerCoverage'";

/// An earlier element that has one of the same semantics, and that semantic's index.
fn overlap(elements: &[Element], new: &Element) -> Option<(usize, u32)> {
    let rivals = elements.iter().enumerate().filter(|(_, it)| it.stream == new.stream);
    rivals
        .filter(|(_, it)| it.name.eq_ignore_ascii_case(&new.name))
        .find_map(|(id, it)| Some((id, *new.indices.iter().find(|index| it.indices.contains(index))?)))
}

struct Declaration<'a> {
    module: &'a Module,
    stage: Stage,
    topology: Option<OutputTopology>,
    varying: &'a Varying,
    /// Of one vertex.
    ty: Type,
    span: Span,
}

impl Declaration<'_> {
    fn check_indices(&self) -> Result<(), String> {
        let corners = if self.topology == Some(OutputTopology::Line) { 2 } else { 3 };
        let types = &self.module.pool.types;
        let fits = types.innermost(self.ty) == Type::vector(Scalar::U32, corners);
        if fits { Ok(()) } else { Err(format!("the indices for this [outputtopology] must be 'uint{corners}'")) }
    }

    fn interpret(&self, point: Point, options: &Options) -> Result<(Option<SystemValue>, Meaning), Refusal> {
        let name = self.varying.semantic.name();
        let legacy = || point.legacy_system_value(name).filter(|_| options.legacy_semantics);
        let semantic = self.varying.semantic.system_value().or_else(legacy);
        if name.is_empty() {
            return Err(Refusal::OfSemantic("an entry point's inputs and outputs need semantics".into()));
        }
        if semantic.is_none() && name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Err(Refusal::OfEntry(format!("'{name}' is not a system value")));
        }
        let model = semantic.map_or(0, semantics::first_model);
        if model > self.module.profile.model.minor {
            return Err(Refusal::OfEntry(format!("'{name}' needs Shader Model 6.{model}")));
        }
        let direction = if self.varying.direction == Direction::Input { "input" } else { "output" };
        let meaning = semantics::meaning(point, semantic).ok_or_else(|| {
            Refusal::OfEntry(format!("'{name}' is not valid as this {direction} of a {} shader", self.stage.name()))
        })?;
        Ok((semantic, meaning))
    }

    fn element(&self, point: Point, semantic: Option<SystemValue>, role: Role) -> Result<Element, String> {
        let types = &self.module.pool.types;
        let name = semantic.map_or(self.varying.semantic.name(), |semantic| semantic.name());
        let leaf = types.innermost(self.ty);
        let scalar = types.scalar_of(leaf).filter(|scalar| scalar.bytes() < 8);
        let scalar = scalar.ok_or_else(|| format!("'{name}' must be made of numbers of at most 32 bits"))?;
        if self.varying.indices.len() > ROWS {
            return Err(format!("'{name}' does not fit in the {ROWS} registers of a signature"));
        }
        let kind = semantic.map_or(SemanticKind::Arbitrary, semantics::element_kind);
        let shape = matrix_shape(types, leaf, self.varying.matrix);
        Ok(Element {
            name: name.into(),
            indices: self.varying.indices.clone(),
            columns: shape.map_or(leaf.lanes(), |shape| shape.stored_vectors().1),
            kind,
            component: match (scalar, kind) {
                (Scalar::Bool, kind) if kind != SemanticKind::IsFrontFace => ComponentType::Bool,
                _ => normalized(component_type(scalar), self.normalization(kind)),
            },
            interpolation: self.interpolation(point, scalar, kind),
            role,
            narrow: scalar.bytes() == 2,
            stream: self.varying.stream,
            ..Element::default()
        })
    }

    fn normalization(&self, kind: SemanticKind) -> Normalization {
        let counts = matches!(kind, SemanticKind::Arbitrary | SemanticKind::Target);
        if counts { self.varying.normalization } else { Normalization::None }
    }

    fn interpolation(&self, point: Point, scalar: Scalar, kind: SemanticKind) -> Interpolation {
        let written = self.varying.interpolation;
        // DXC does not count `snorm` and `unorm` among the floats here.
        let is_float = scalar.is_float() && self.normalization(kind) == Normalization::None;
        let flat_by_default = !is_float || point == Point::MeshPrimitiveOut;
        let linear_in_screen = written.no_perspective || kind == SemanticKind::Position;
        match (written.sample, written.centroid, linear_in_screen) {
            _ if !point.is_interpolated() => Interpolation::Undefined,
            _ if written.flat || (flat_by_default && !written.is_given()) => Interpolation::Constant,
            (true, _, true) => Interpolation::NoPerspectiveSample,
            (true, _, false) => Interpolation::LinearSample,
            (_, true, true) => Interpolation::NoPerspectiveCentroid,
            (_, true, false) => Interpolation::LinearCentroid,
            (_, _, true) => Interpolation::NoPerspective,
            _ => Interpolation::Linear,
        }
    }
}

/// A `bool` is a `uint` wherever the host can see it.
pub fn component_type(scalar: Scalar) -> ComponentType {
    match scalar {
        Scalar::I16 | Scalar::MinI16 => ComponentType::I16,
        Scalar::U16 | Scalar::MinU16 => ComponentType::U16,
        Scalar::F16 | Scalar::MinF16 => ComponentType::F16,
        Scalar::I32 => ComponentType::I32,
        Scalar::U32 | Scalar::Bool => ComponentType::U32,
        Scalar::F32 => ComponentType::F32,
        Scalar::I64 => ComponentType::I64,
        Scalar::U64 => ComponentType::U64,
        Scalar::F64 => ComponentType::F64,
    }
}
