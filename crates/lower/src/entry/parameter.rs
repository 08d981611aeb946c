//! What each parameter of an entry point is, by its stage, type and modifiers.

use hlslc_interface::{OutputTopology, Scalar, Stage, StreamTopology};
use hlslc_ir::{Direction, Global, Signature, Space, Type, Value};
use hlslc_sema::tree::{self, MeshRole, Parameter, Passing, TypeId, Usage};

use super::Phase;
use super::varying::{Declaration, Group};
use crate::call::Call;
use crate::instance::Route;
use crate::lowerer::Lowerer;
use crate::place::Place;
use crate::scattered::{Node, NodeId};

const MOST_STREAMS: usize = 4;

impl<'a> Lowerer<'a> {
    /// Adds the argument to `call`. For an output, gives its place and the variable that holds it during the call.
    pub(super) fn pass_parameter(
        &mut self,
        parameter: &'a Parameter,
        phase: Phase,
        call: &mut Call,
    ) -> Option<(Place, Value)> {
        let local = &self.program[parameter.local];
        let name = self.text(local.name);
        let declaration = Declaration {
            name,
            ty: local.ty,
            varying: &parameter.varying,
            is_precise: local.is_precise,
            is_parameter: true,
            span: local.span,
        };
        let stage = self.entry_mut().stage;
        let node = match (self.program[local.ty], parameter.mesh_role) {
            _ if stage.is_ray_tracing() => {
                self.pass_ray_parameter(parameter, declaration, call);
                return None;
            }
            (_, Some(role)) if stage != Stage::Mesh => {
                self.misplaced(name, &format!("'{role:?}'").to_lowercase(), "mesh")
            }
            (_, Some(MeshRole::Payload)) => {
                if self.entry_mut().payload.is_some() {
                    self.error("a mesh shader can have only one payload");
                }
                self.pass_payload(parameter, declaration, Space::TaskPayload, call);
                return None;
            }
            (_, Some(role)) => self.mesh_output(declaration, role),
            (tree::Type::Stream(..), _) if stage != Stage::Geometry => self.misplaced(name, "a stream", "geometry"),
            (tree::Type::Stream(topology, vertex), _) => self.stream(declaration, topology, vertex),
            (tree::Type::InputPatch(..) | tree::Type::OutputPatch(..), _) => self.patch(declaration, phase),
            _ if parameter.primitive.is_some() && stage == Stage::Geometry => {
                self.input_primitive(parameter, declaration)
            }
            _ => return self.pass_plain_parameter(parameter, declaration, phase, call),
        };
        if parameter.passing == Passing::In
            && self.program[parameter.local].usage != Usage::Read
            && !self.is_stream(node)
        {
            let place = self.node_place(node, local.ty);
            call.pass(Route::Value, self.load(&place));
        } else {
            call.pass(Route::Node(node), Value::NONE);
        }
        None
    }

    fn is_stream(&self, node: NodeId) -> bool {
        matches!(self.node(node), Node::Stream { .. })
    }

    fn misplaced(&mut self, name: &str, what: &str, stages: &str) -> NodeId {
        self.error(format!("'{name}' is {what}, which only a {stages} shader can have"));
        self.add_node(Node::Data)
    }

    fn pass_plain_parameter(
        &mut self,
        parameter: &Parameter,
        declaration: Declaration<'a>,
        phase: Phase,
        call: &mut Call,
    ) -> Option<(Place, Value)> {
        let stage = self.entry_mut().stage;
        let input = (parameter.passing != Passing::Out).then(|| {
            let signature = if stage == Stage::Domain { Signature::PatchConstant } else { Signature::Main };
            let group = Group { is_shared: phase == Phase::PatchConstants, ..Group::new(Direction::Input, signature) };
            let node = self.declare_varyings(declaration, group);
            let place = self.node_place(node, declaration.ty);
            let value = self.load(&place);
            // A shared input may have been declared with another scalar type.
            self.cast(value, declaration.ty, declaration.ty)
        });
        if let (Passing::In, Some(value)) = (parameter.passing, input) {
            call.pass(Route::Value, value);
            return None;
        }
        if stage.has_thread_groups() || stage == Stage::Geometry {
            self.error(format!("'{}' cannot be an output of a {} shader", declaration.name, stage.name()));
        }
        let ty = self.ty(declaration.ty);
        let variable = self.ir.variable(ty);
        input.into_iter().for_each(|value| self.ir.store(variable, value));
        call.pass(Route::Pointer(Space::Function), variable);
        Some((self.output_place(declaration, phase), variable))
    }

    pub(super) fn output_place(&mut self, declaration: Declaration<'a>, phase: Phase) -> Place {
        let entry = self.entry_mut();
        let group = match (entry.stage, phase) {
            (_, Phase::PatchConstants) => Group::new(Direction::Output, Signature::PatchConstant),
            (Stage::Hull, _) => {
                let vertices = Some(entry.attributes.output_control_points.unwrap_or(1).max(1));
                Group { vertices, ..Group::new(Direction::Output, Signature::Main) }
            }
            _ => Group::new(Direction::Output, Signature::Main),
        };
        let node = self.declare_varyings(declaration, group);
        self.node_place(node, declaration.ty)
    }

    /// Declares an array with an element for each vertex, control point or primitive, and gives its length.
    fn per_vertex(&mut self, declaration: Declaration<'a>, group: Group) -> (NodeId, u32) {
        let Some((ty, length)) = self.array_shape(declaration.ty).filter(|&(_, length)| length > 0) else {
            self.error(format!("'{}' must be an array with a length", declaration.name));
            return (self.add_node(Node::Data), 0);
        };
        (self.declare_varyings(Declaration { ty, ..declaration }, Group { vertices: Some(length), ..group }), length)
    }

    fn patch(&mut self, declaration: Declaration<'a>, phase: Phase) -> NodeId {
        let is_input_patch = matches!(self.program[declaration.ty], tree::Type::InputPatch(..));
        let direction = match (self.entry_mut().stage, phase, is_input_patch) {
            (Stage::Hull | Stage::Geometry, _, true) | (Stage::Domain, _, false) => Direction::Input,
            (Stage::Hull, Phase::PatchConstants, false) => Direction::Output,
            (_, _, true) => return self.misplaced(declaration.name, "an InputPatch", "hull or geometry"),
            _ => return self.misplaced(declaration.name, "an OutputPatch", "patch-constant function or a domain"),
        };
        let group = Group { is_shared: phase == Phase::PatchConstants, ..Group::new(direction, Signature::Main) };
        let known = self.entry_mut().varyings.len();
        let (node, length) = self.per_vertex(declaration, group);
        if phase == Phase::PatchConstants && self.ir.target.has_patch_constant_function {
            self.check_control_points(known);
        }
        let entry = self.entry_mut();
        let is_repeated = phase == Phase::Main && entry.input_control_points.is_some();
        let expected = match direction {
            Direction::Input => *entry.input_control_points.get_or_insert(length),
            Direction::Output => entry.attributes.output_control_points.unwrap_or(length),
        };
        if is_repeated {
            self.error("a shader can have only one patch as its input");
        } else if expected != length {
            self.error(format!(
                "'{}' has {length} control points, but the hull shader has {expected}",
                declaration.name
            ));
        }
        node
    }

    /// A patch-constant function reads the hull function's signatures, which are the first `known` varyings.
    fn check_control_points(&mut self, known: usize) {
        let ids = self.entry_mut().varyings.clone();
        let (declared, wanted) = ids.split_at(known);
        let varying = |&id| self.module.global(id).varying();
        let missing = wanted.iter().filter_map(varying).find(|wanted| {
            !declared.iter().filter_map(varying).any(|it| {
                (it.direction, it.per_vertex, it.indices.first()) == (wanted.direction, true, wanted.indices.first())
                    && it.semantic.name().eq_ignore_ascii_case(wanted.semantic.name())
            })
        });
        if let Some(missing) = missing {
            let side = if missing.direction == Direction::Input { "input" } else { "output" };
            let semantic = &missing.semantic.text;
            self.error(format!("the hull shader has no {side} '{semantic}' for its patch-constant function to read"));
        }
    }

    fn input_primitive(&mut self, parameter: &Parameter, declaration: Declaration<'a>) -> NodeId {
        let (node, length) = self.per_vertex(declaration, Group::new(Direction::Input, Signature::Main));
        let earlier = std::mem::replace(&mut self.entry_mut().input_primitive, parameter.primitive);
        let vertices = parameter.primitive.map_or(length, |primitive| primitive.vertices());
        if earlier.is_some_and(|earlier| Some(earlier) != parameter.primitive) {
            self.error("a geometry shader's inputs must all be of one kind of primitive");
        } else if length != vertices && length > 0 {
            self.error(format!(
                "'{}' has {length} elements, but its primitive has {vertices} vertices",
                declaration.name
            ));
        }
        node
    }

    fn stream(&mut self, declaration: Declaration<'a>, topology: StreamTopology, ty: TypeId) -> NodeId {
        let streams = &mut self.entry_mut().streams;
        let index = streams.len().min(MOST_STREAMS - 1) as u8;
        streams.push(topology);
        if streams.len() > MOST_STREAMS {
            self.error(format!("a geometry shader can have at most {MOST_STREAMS} streams"));
        }
        let group = Group { stream: index, ..Group::new(Direction::Output, Signature::Main) };
        let vertex = self.declare_varyings(Declaration { ty, ..declaration }, group);
        self.add_node(Node::Stream { index, vertex })
    }

    fn mesh_output(&mut self, declaration: Declaration<'a>, role: MeshRole) -> NodeId {
        let signature = match role {
            MeshRole::Indices => Signature::Indices,
            MeshRole::Primitives => Signature::Primitive,
            MeshRole::Vertices | MeshRole::Payload => Signature::Main,
        };
        self.check_mesh_output(declaration, signature);
        let (node, length) = self.per_vertex(declaration, Group::new(Direction::Output, signature));
        if let Some(most) = self.ir.target.most_mesh_outputs.filter(|&most| length > most) {
            self.error(format!("'{}' has {length} elements, and may have at most {most}", declaration.name));
            return node;
        }
        let mesh = &mut self.entry_mut().mesh;
        let limit = if role == MeshRole::Vertices { &mut mesh.max_vertices } else { &mut mesh.max_primitives };
        if ![0, length].contains(&std::mem::replace(limit, length)) {
            let span = self.entry_mut().span;
            self.error_at(span, "a mesh shader's indices and primitives must have the same length");
        }
        node
    }

    fn check_mesh_output(&mut self, declaration: Declaration, signature: Signature) {
        let has_points = self.ir.target.has_point_meshes;
        let entry = self.entry_mut();
        let corners = match entry.attributes.output_topology {
            Some(OutputTopology::Point) if has_points => 1,
            Some(OutputTopology::Line) => 2,
            _ => 3,
        };
        let declared = entry.varyings.clone();
        let mut earlier = declared.iter().filter_map(|&id| self.module.global(id).varying());
        if earlier.any(|varying| varying.direction == Direction::Output && varying.signature == signature) {
            self.error("a mesh shader can have only one array each of vertices, primitives and indices");
        }
        let element = self.array_shape(declaration.ty).map(|(element, _)| self.ty(element));
        if signature == Signature::Indices
            && element.is_some_and(|element| element != Type::vector(Scalar::U32, corners))
        {
            self.error(format!("the indices of this topology must be an array of uint{corners}"));
        }
    }

    fn pass_ray_parameter(&mut self, parameter: &Parameter, declaration: Declaration, call: &mut Call) {
        let entry = self.entry_mut();
        let space = match (entry.stage, entry.payload, entry.hit_attributes) {
            (Stage::Callable, None, _) => Space::IncomingCallableData,
            (Stage::AnyHit | Stage::ClosestHit | Stage::Miss, None, _) => Space::IncomingPayload,
            (Stage::AnyHit | Stage::ClosestHit, _, None) => Space::HitAttribute,
            (stage, ..) => {
                self.error(format!("a {} shader cannot have this parameter", stage.name()));
                Space::HitAttribute
            }
        };
        self.pass_payload(parameter, declaration, space, call);
    }

    /// Passes data from another shader, in place where that is the same as a copy.
    fn pass_payload(&mut self, parameter: &Parameter, declaration: Declaration, space: Space, call: &mut Call) {
        let ty = self.ty(declaration.ty);
        let global = self.module.add_global(Global::variable(declaration.name, space, ty, declaration.span));
        let entry = self.entry_mut();
        *(if space == Space::HitAttribute { &mut entry.hit_attributes } else { &mut entry.payload }) = Some(global);
        let address = self.address_of(global);
        if parameter.passing == Passing::In && self.program[parameter.local].usage != Usage::Read {
            call.pass(Route::Value, self.ir.load(address));
        } else {
            call.pass(Route::Pointer(space), address);
        }
    }
}
