//! Whether ray-tracing shaders keep to the `read` and `write` qualifiers of their payloads.

use super::flow::{Direction, Event, Graph, NodeId};
use super::walk::Access;
use super::*;
use crate::tree::{Intrinsic, Passing};
use hlslc_interface::{PayloadAccess, PayloadStages, Stage};

/// How many helpers one entry point's payload is followed into, since each call is followed by itself.
const MAX_HELPERS: u32 = 256;

type FieldId = (StructId, u32);
type Fields = FxHashSet<FieldId>;

/// An entry point or one of its helpers, and the payload that it was given.
struct Receiver<'a> {
    function: FunctionId,
    payload: LocalId,
    stage: Stage,
    written_before: &'a Fields,
    written_after: &'a Fields,
}

/// What each node of a graph does to the fields of one variable.
struct Uses {
    reads: Vec<Option<(FieldId, Span)>>,
    writes: Vec<Option<(FieldId, Span)>>,
}

fn has_field(uses: &[Option<(FieldId, Span)>], node: NodeId, field: FieldId) -> Option<Span> {
    uses[node].filter(|it| it.0 == field).map(|it| it.1)
}

fn includes(stages: PayloadStages, stage: Stage) -> bool {
    match stage {
        Stage::ClosestHit => stages.closest_hit,
        Stage::AnyHit => stages.any_hit,
        Stage::Miss => stages.miss,
        _ => stages.caller,
    }
}

impl Checker<'_> {
    pub(super) fn lint_payloads(&mut self) {
        if !self.ask(Questions::PAYLOADS).payload_qualifiers {
            return;
        }
        for function in (0..self.functions.len() as u32).map(FunctionId) {
            let node = &self.program[function];
            match (
                node.attributes.as_ref().and_then(|it| it.stage).filter(|_| node.body.is_some()),
                &node.parameters[..],
            ) {
                (Some(Stage::RayGeneration), _) => self.lint_traces(function),
                (Some(stage @ (Stage::ClosestHit | Stage::AnyHit | Stage::Miss)), [first, ..]) => {
                    let (payload, none) = (first.local, &Fields::default());
                    if self.require_payload_attribute(payload).is_ok() {
                        let receiver = Receiver { function, payload, stage, written_before: none, written_after: none };
                        self.lint_receiver(&receiver, &mut { MAX_HELPERS });
                    }
                }
                _ => {}
            }
        }
    }

    fn require_payload_attribute(&mut self, variable: LocalId) -> Checked<()> {
        let crate::tree::Local { ty, span, .. } = self.program[variable];
        if self.types.as_struct(ty).is_none_or(|id| self.program[id].is_ray_payload) {
            return Ok(());
        }
        let message = "{} is used as a payload, so it needs [raypayload], or else -disable-payload-qualifiers";
        self.fail_on_type(span, message, ty)
    }

    /// The fields that have qualifiers, through nested payloads.
    fn qualified_fields(&self, ty: TypeId, all: &mut Vec<(FieldId, PayloadAccess)>) {
        let Some(id) = self.types.as_struct(ty).filter(|&id| self.program[id].is_ray_payload) else { return };
        for (index, field) in self.program[id].fields.iter().enumerate().filter(|(_, field)| !field.is_base) {
            match field.payload_access {
                Some(access) if !all.iter().any(|it| it.0 == (id, index as u32)) => {
                    all.push(((id, index as u32), access))
                }
                Some(_) => {}
                None => self.qualified_fields(field.ty, all),
            }
        }
    }

    fn field_name(&self, (owner, index): FieldId) -> &str {
        self.text(self.program[owner].fields[index as usize].name)
    }

    /// The innermost field with qualifiers that a place lies in.
    fn payload_field(&self, place: ExpressionId) -> Option<(FieldId, Span)> {
        std::iter::successors(Some(place), |&part| self.whole_of(part)).find_map(|part| {
            let ExpressionKind::Field(base, index) = self.program[part].kind else { return None };
            let owner = self.types.as_struct(self.type_of(base))?;
            self.program[owner].fields[index as usize].payload_access.map(|_| ((owner, index), self.span_of(part)))
        })
    }

    /// As in DXC, an update such as `+=` counts only as a write.
    fn payload_uses(&self, graph: &Graph, payload: LocalId) -> Uses {
        let find = |wants_reads: bool| {
            let of_node = |node: &flow::Node| match node.event {
                Event::Access { variable, place, access, .. }
                    if variable == payload && (access == Access::Read) == wants_reads =>
                {
                    self.payload_field(place)
                }
                _ => None,
            };
            graph.nodes.iter().map(of_node).collect()
        };
        Uses { reads: find(true), writes: find(false) }
    }

    /// Returns the fields that the function writes.
    fn lint_receiver(&mut self, receiver: &Receiver, helpers: &mut u32) -> Fields {
        let &Receiver { function, payload, stage, .. } = receiver;
        let graph = self.flow_graph(function, Span::NONE, &|local| local == payload);
        let uses = self.payload_uses(&graph, payload);
        let by_helpers = self.lint_helpers(receiver, &graph, &uses, helpers);
        let writes = |node, field| {
            has_field(&uses.writes, node, field).is_some()
                || by_helpers.get(&node).is_some_and(|it| it.contains(&field))
        };
        let passing = self.program[function].parameters.iter().find(|it| it.local == payload).map(|it| it.passing);
        let is_entry = self.program[function].attributes.as_ref().is_some_and(|it| it.stage.is_some());
        let mut fields = Vec::new();
        self.qualified_fields(self.program[payload].ty, &mut fields);
        for (field, PayloadAccess { read, write }) in fields {
            let (name, stage_name) = (self.field_name(field).to_owned(), stage.name());
            let mut warnings = Vec::new();
            let unwritten = graph.reach(Graph::ENTRY, Direction::Forward, |node| writes(node, field));
            if passing != Some(Passing::In) && !includes(write, stage) && !receiver.written_after.contains(&field) {
                let last = graph.exit.map(|exit| graph.reach(exit, Direction::Backward, |node| writes(node, field)));
                let spans = last.into_iter().flatten().filter_map(|node| has_field(&uses.writes, node, field));
                warnings.extend(
                    spans.map(|span| {
                        (span, format!("this write is dropped, because '{name}' lacks write({stage_name})"))
                    }),
                );
            }
            if !includes(read, stage) && passing == Some(Passing::InOut) && !receiver.written_before.contains(&field) {
                let stops = |node| writes(node, field) || has_field(&uses.reads, node, field).is_some();
                let spans = graph
                    .reach(Graph::ENTRY, Direction::Forward, stops)
                    .into_iter()
                    .filter_map(|node| has_field(&uses.reads, node, field));
                warnings.extend(
                    spans.map(|span| {
                        (span, format!("this value is undefined, because '{name}' lacks read({stage_name})"))
                    }),
                );
            }
            let may_keep = graph.exit.is_some_and(|exit| unwritten.binary_search(&exit).is_ok());
            if is_entry
                && may_keep
                && includes(write, stage)
                && !includes(read, stage)
                && (write.caller || write.any_hit)
            {
                let message =
                    format!("'{name}' loses its value unless it is written, because it lacks read({stage_name})");
                warnings.push((self.program[payload].span, message));
            }
            warnings.into_iter().for_each(|(span, message)| self.warn("payload-access-shader", span, message));
        }
        self.lint_traces(function);
        uses.writes.iter().flatten().map(|write| write.0).chain(by_helpers.into_values().flatten()).collect()
    }

    /// Follows the payload into the functions that it is passed to, and returns what each call writes.
    fn lint_helpers(
        &mut self,
        caller: &Receiver,
        graph: &Graph,
        uses: &Uses,
        helpers: &mut u32,
    ) -> FxHashMap<NodeId, Fields> {
        let mut written = FxHashMap::default();
        for (id, node) in graph.nodes.iter().enumerate() {
            let Event::Access { place, user, .. } = node.event else { continue };
            let ExpressionKind::Call(function, arguments) = self.program[user].kind else { continue };
            let position = self.program[arguments].iter().position(|argument| argument.value == place);
            let Some(position) = position.filter(|_| self.whole_of(place).is_none() && *helpers > 0) else { continue };
            *helpers -= 1;
            if !self.program[function].is_defined {
                let message = "this function is defined elsewhere, so its use of the payload cannot be checked";
                self.warn("payload-access-call", self.span_of(user), message);
                continue;
            }
            let around = |direction, known: &Fields| -> Fields {
                let writes = graph.reach(id, direction, |_| false).into_iter().filter_map(|node| uses.writes[node]);
                writes.map(|write| write.0).chain(known.iter().copied()).collect()
            };
            let written_before = &around(Direction::Backward, caller.written_before);
            let written_after = &around(Direction::Forward, caller.written_after);
            let payload = self.program[function].parameters[position].local;
            let receiver = Receiver { function, payload, stage: caller.stage, written_before, written_after };
            written.insert(id, self.lint_receiver(&receiver, helpers));
        }
        written
    }

    fn lint_traces(&mut self, function: FunctionId) {
        let graph =
            self.flow_graph(function, Span::NONE, &|local| self.types.as_struct(self.program[local].ty).is_some());
        for (id, node) in graph.nodes.iter().enumerate() {
            if let Event::Access { variable, place, access: Access::Passed(_), user } = node.event
                && matches!(
                    self.program[user].kind,
                    ExpressionKind::Intrinsic(Intrinsic::TraceRay | Intrinsic::TraceToHit | Intrinsic::Invoke, _)
                )
                && self.whole_of(place).is_none()
                && self.require_payload_attribute(variable).is_ok()
            {
                self.lint_trace(&graph, id, variable, self.span_of(place));
            }
        }
    }

    fn lint_trace(&mut self, graph: &Graph, call: NodeId, payload: LocalId, span: Span) {
        let uses = self.payload_uses(graph, payload);
        let before = graph.reach(call, Direction::Backward, |_| false);
        let after = graph.reach(call, Direction::Forward, |_| false);
        let is_initialized =
            graph.nodes.iter().any(|node| matches!(node.event, Event::Initialize(it) if it == payload));
        // A helper or an assignment of the whole may read or write any field.
        let is_used_whole = |nodes: &[NodeId]| {
            nodes.iter().any(|&node| {
                matches!(graph.nodes[node].event, Event::Access { variable, user, .. } if variable == payload
                    && uses.reads[node].or(uses.writes[node]).is_none()
                    && !matches!(self.program[user].kind, ExpressionKind::Intrinsic(Intrinsic::TraceRay | Intrinsic::TraceToHit | Intrinsic::Invoke, _)))
            })
        };
        let (may_be_written, may_be_read) = (is_used_whole(&before), is_used_whole(&after));
        let (own, mut fields) = (self.types.as_struct(self.program[payload].ty), Vec::new());
        self.qualified_fields(self.program[payload].ty, &mut fields);
        for (field, PayloadAccess { read, write }) in fields {
            let name = self.field_name(field).to_owned();
            let writes = |node| has_field(&uses.writes, node, field).is_some();
            let is_written =
                before.iter().any(|&node| node < call && writes(node)) || is_initialized && own == Some(field.0);
            if write.caller
                && !is_written
                && !is_initialized
                && !may_be_written
                && !before.iter().any(|&node| writes(node))
            {
                self.warn(
                    "payload-access-trace",
                    span,
                    format!("'{name}' has write(caller), but is not written before this"),
                );
            } else if !write.caller && is_written {
                self.warn(
                    "payload-access-trace",
                    span,
                    format!("'{name}' lacks write(caller), so its value is lost here"),
                );
            }
            if !read.caller {
                let early = graph.reach(call, Direction::Forward, writes).into_iter().filter(|&node| node > call);
                for at in early.filter_map(|node| has_field(&uses.reads, node, field)) {
                    self.warn(
                        "payload-access-trace",
                        at,
                        format!("this value is undefined, because '{name}' lacks read(caller)"),
                    );
                }
            } else if !may_be_read
                && !after
                    .iter()
                    .any(|&node| has_field(&uses.reads, node, field).or(has_field(&uses.writes, node, field)).is_some())
            {
                self.warn(
                    "payload-access-perf",
                    span,
                    format!("'{name}' has read(caller), but is not read after this"),
                );
            }
        }
    }
}
