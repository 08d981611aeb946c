//! The rules for a node shader's attributes, inputs and outputs.

use hlslc_interface::{NodeLaunch, NodeObject, PortAttributes, Scalar, Stage, SystemValue};
use hlslc_source::Span;

use super::Finder;
use crate::tree::{Field, Function, FunctionAttributes, Parameter, Type, TypeId};

/// The IR numbers a node's outputs in 16 bits.
const MOST_PARAMETERS: usize = 1 << 16;

impl<'a> Finder<'a> {
    /// Refuses what belongs to nodes in any other stage.
    pub(super) fn check_node(
        &mut self,
        function: &Function,
        attributes: &FunctionAttributes,
        stage: Stage,
    ) -> Option<()> {
        if stage != Stage::Node {
            let attribute = self.attribute_span(attributes, "node");
            let is_port = |it: &&Parameter| self.node_object(self.program[it.local].ty).is_some();
            let port = function.parameters.iter().find(is_port).map(|it| self.program[it.local].span);
            return attribute.or(port).map_or(Some(()), |span| self.fail(span, "only a node shader can have this"));
        }
        if let Some(excess) = function.parameters.get(MOST_PARAMETERS) {
            return self.fail(
                self.program[excess.local].span,
                format!("a node can have at most {MOST_PARAMETERS} parameters"),
            );
        }
        let launch = attributes.entry.node.launch;
        if launch == NodeLaunch::Thread && attributes.entry.threads.is_some_and(|threads| threads != [1; 3]) {
            let span = self.attribute_span(attributes, "numthreads")?;
            return self.fail(span, "a thread node's [numthreads] can only be (1, 1, 1)");
        }
        let mut input_has_grid = None;
        for parameter in &function.parameters {
            let local = &self.program[parameter.local];
            self.check_port(function, parameter, launch)?;
            self.check_system_value(parameter, launch)?;
            if let Type::Node(object, record) = self.program[local.ty] {
                let has_grid = self.check_grid_field(record)?;
                if object.is_input() && input_has_grid.replace(has_grid).is_some() {
                    return self.fail(local.span, "a node can have only one input");
                }
            }
        }
        self.check_grid(function, attributes, input_has_grid == Some(true))
    }

    /// The first attribute whose name starts with `prefix`, which is in lower case.
    fn attribute_span(&self, attributes: &FunctionAttributes, prefix: &str) -> Option<Span> {
        let mut all = attributes.for_entry_points.iter();
        all.find(|it| self.interner.text(it.0).to_ascii_lowercase().starts_with(prefix)).map(|it| it.1)
    }

    /// Looks inside arrays too.
    fn node_object(&self, ty: TypeId) -> Option<NodeObject> {
        match self.program[ty] {
            Type::Node(object, _) => Some(object),
            Type::Array(element, _) => self.node_object(element),
            _ => None,
        }
    }

    fn check_grid(&mut self, function: &Function, attributes: &FunctionAttributes, input_has_grid: bool) -> Option<()> {
        let [fixed, most] =
            ["nodedispatchgrid", "nodemaxdispatchgrid"].map(|name| self.attribute_span(attributes, name));
        match (attributes.entry.node.launch, fixed, most) {
            (NodeLaunch::Broadcasting, None, None) => {
                self.fail(function.span, "a broadcasting node needs [NodeDispatchGrid] or [NodeMaxDispatchGrid]")
            }
            (NodeLaunch::Broadcasting, Some(_), Some(span)) => {
                self.fail(span, "a node cannot have both [NodeDispatchGrid] and [NodeMaxDispatchGrid]")
            }
            (NodeLaunch::Broadcasting, None, Some(_)) if !input_has_grid => {
                self.fail(function.span, "[NodeMaxDispatchGrid] needs an input record with an 'SV_DispatchGrid'")
            }
            (NodeLaunch::Broadcasting, ..) | (_, None, None) => Some(()),
            (_, Some(span), _) | (_, _, Some(span)) => self.fail(span, "only a broadcasting node has a grid"),
        }
    }

    fn grid_fields(&self, ty: TypeId, found: &mut Vec<&'a Field>) {
        let Type::Struct(id) = self.program[ty] else { return };
        for field in &self.program[id].fields {
            found.extend(field.is_dispatch_grid().then_some(field));
            self.grid_fields(field.ty, found);
        }
    }

    /// Whether the record has one.
    fn check_grid_field(&mut self, record: TypeId) -> Option<bool> {
        let mut fields = Vec::new();
        self.grid_fields(record, &mut fields);
        let is_count = |ty| matches!(ty, Type::Scalar(Scalar::U32 | Scalar::U16, _));
        let fits = |field: &Field| match self.program[field.ty] {
            Type::Vector(Scalar::U32 | Scalar::U16, 1..=3, _) => true,
            Type::Array(element, Some(1..=3)) => is_count(self.program[element]),
            other => is_count(other),
        };
        match fields[..] {
            [first, ..] if !fits(first) => {
                self.fail(first.span, "'SV_DispatchGrid' must be one to three of 'uint' or of 'uint16_t'")
            }
            [_, second, ..] => self.fail(second.span, "a record can have only one 'SV_DispatchGrid'"),
            _ => Some(!fields.is_empty()),
        }
    }

    fn check_system_value(&mut self, parameter: &Parameter, launch: NodeLaunch) -> Option<()> {
        let Some(semantic) = &parameter.varying.semantic else { return Some(()) };
        let is_given = match (launch, semantic.system_value()) {
            (NodeLaunch::Broadcasting, _) | (NodeLaunch::Thread, None) => true,
            (NodeLaunch::Coalescing, value) => {
                matches!(value, Some(SystemValue::GroupIndex | SystemValue::GroupThreadId))
            }
            (NodeLaunch::Thread, Some(_)) => false,
        };
        let message = || format!("a {} node has no '{}'", launch.name(), semantic.text);
        if is_given { Some(()) } else { self.fail(self.program[parameter.local].span, message()) }
    }

    fn check_port(&mut self, function: &Function, parameter: &Parameter, launch: NodeLaunch) -> Option<()> {
        let local = &self.program[parameter.local];
        let object = self.node_object(local.ty);
        if let Some(object) = object {
            let name = object.name();
            let problem = match self.program[local.ty] {
                Type::Node(..) if !object.is_input() && !object.is_output() => {
                    Some(format!("'{name}' is no parameter of a node"))
                }
                Type::Node(..) if object.launch().is_some_and(|it| it != launch) => {
                    Some(format!("a {} node cannot have a '{name}'", launch.name()))
                }
                Type::Node(_, record) => {
                    let is_tracked =
                        matches!(self.program[record], Type::Struct(id) if self.program[id].tracks_sharing);
                    (is_tracked && object.is_input() && object != NodeObject::RWDispatchNodeInputRecord)
                        .then(|| "an input with [NodeTrackRWInputSharing] must be a 'RWDispatchNodeInputRecord'".into())
                }
                _ => Some(format!("a node cannot take an array of '{name}'")),
            };
            problem.map_or(Some(()), |message| self.fail(local.span, message))?;
        }
        let Some(port) = &parameter.port else { return Some(()) };
        self.port_problem(function, port, object, launch).map_or(Some(()), |message| self.fail(port.span, message))
    }

    fn port_problem(
        &self,
        function: &Function,
        port: &PortAttributes,
        object: Option<NodeObject>,
        launch: NodeLaunch,
    ) -> Option<&'static str> {
        let is_sized = port.array_size.is_some() || port.is_unbounded;
        let is_output_named = |name: &String| {
            let mut locals = function.parameters.iter().map(|it| &self.program[it.local]);
            locals.any(|it| {
                self.interner.text(it.name) == name && self.node_object(it.ty).is_some_and(NodeObject::is_output)
            })
        };
        let is_output = object.is_some_and(NodeObject::is_output);
        let problems = [
            (object.is_none(), "this attribute belongs on a node's input or output"),
            (
                !is_output && (is_sized || port.allows_sparse_nodes || port.shares_records_with.is_some()),
                "this attribute belongs on a node's output",
            ),
            (
                !is_output && port.max_records.is_some() && launch != NodeLaunch::Coalescing,
                "only a coalescing node's input has [MaxRecords]",
            ),
            (
                is_sized && object.and_then(NodeObject::element).is_none(),
                "this attribute belongs on an array of outputs",
            ),
            (
                port.is_unbounded && port.array_size.is_some_and(|size| size != u32::MAX),
                "[UnboundedSparseNodes] leaves no room for a [NodeArraySize]",
            ),
            (
                port.shares_records_with.as_ref().is_some_and(|name| !is_output_named(name)),
                "[MaxRecordsSharedWith] must name an output of this node",
            ),
        ];
        problems.into_iter().find(|problem| problem.0).map(|problem| problem.1)
    }
}
