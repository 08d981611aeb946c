//! The attributes of node shaders and of their parameters, and the way to their records.

use hlslc_interface::{NodeAttributes, NodeLaunch, NodeName, PortAttributes};

use super::attribute::{Attributes, Subject};
use super::*;

const MOST_GROUPS_ALONG: u32 = 65535;
const MOST_GROUPS: u64 = (1 << 24) - 1;

impl Checker<'_> {
    /// Records an attribute and returns what it may stand on: nothing, if it is not one of work graphs.
    pub(super) fn node_attribute(
        &mut self,
        name: &str,
        attribute: &ast::Attribute,
        all: &mut Attributes,
    ) -> Checked<&'static [Subject]> {
        let span = attribute.name.span;
        if name == "nodetrackrwinputsharing" {
            all.tracks_sharing = true;
            return Ok(&[Subject::Struct]);
        }
        let mut port = all.port.clone().unwrap_or_else(|| Box::new(PortAttributes { span, ..Default::default() }));
        let on_port = self.port_attribute(name, attribute, &mut port)?;
        let on_function = self.launch_attribute(name, attribute, &mut all.function.entry.node)?;
        if on_port {
            all.port = Some(port);
        }
        if on_function {
            all.function.for_entry_points.push((attribute.name.symbol, span));
        }
        Ok(match (on_port, on_function) {
            (true, true) => &[Subject::Parameter, Subject::Function],
            (true, false) => &[Subject::Parameter],
            (false, true) => &[Subject::Function],
            (false, false) => &[],
        })
    }

    fn launch_attribute(&mut self, name: &str, attribute: &ast::Attribute, node: &mut NodeAttributes) -> Checked<bool> {
        match name {
            "nodelaunch" => {
                let word = self.word(attribute)?;
                let Some(launch) = NodeLaunch::ALL.into_iter().find(|launch| launch.name() == word) else {
                    let message = format!("\"{word}\" is not one of \"broadcasting\", \"coalescing\", \"thread\"");
                    return self.fail(attribute.name.span, message);
                };
                node.launch = launch;
            }
            "nodeisprogramentry" => node.is_program_entry = true,
            "nodeid" => node.id = Some(self.node_name(attribute)?),
            "nodeshareinputof" => node.shares_input_of = Some(self.node_name(attribute)?),
            "nodelocalrootargumentstableindex" => node.local_root_table = self.number(attribute)?,
            "nodedispatchgrid" => node.grid = Some(self.grid(attribute)?),
            "nodemaxdispatchgrid" => node.max_grid = Some(self.grid(attribute)?),
            "nodemaxrecursiondepth" => node.max_recursion = self.number(attribute)?.unwrap_or(0),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn port_attribute(&mut self, name: &str, attribute: &ast::Attribute, port: &mut PortAttributes) -> Checked<bool> {
        let earlier = (port.max_records, port.shares_records_with.clone());
        match name {
            "nodeid" => port.id = Some(self.node_name(attribute)?),
            "maxrecords" => port.max_records = self.number(attribute)?,
            "maxrecordssharedwith" => {
                let ast::ExpressionKind::Name(output) = self.attribute_arguments(attribute, 1, 1)?[0].kind else {
                    return self.fail_on_name(attribute.name, "{} takes the name of another output");
                };
                port.shares_records_with = Some(self.text(output).to_owned());
            }
            "nodearraysize" => port.array_size = self.number(attribute)?,
            "allowsparsenodes" => port.allows_sparse_nodes = true,
            "unboundedsparsenodes" => port.is_unbounded = true,
            _ => return Ok(false),
        }
        if earlier != (None, None) && earlier != (port.max_records, port.shares_records_with.clone()) {
            return self
                .fail(attribute.name.span, "a parameter can have only one [MaxRecords] or [MaxRecordsSharedWith]");
        }
        Ok(true)
    }

    fn node_name(&mut self, attribute: &ast::Attribute) -> Checked<NodeName> {
        let arguments = self.attribute_arguments(attribute, 1, 2)?;
        Ok(NodeName {
            name: self.string_constant(&arguments[0], "a node's name")?,
            index: arguments.get(1).map_or(Ok(0), |index| self.attribute_number(index))?,
        })
    }

    fn grid(&mut self, attribute: &ast::Attribute) -> Checked<[u32; 3]> {
        let sizes = self.numbers(attribute, 3, 3)?;
        if sizes.iter().any(|size| !(1..=MOST_GROUPS_ALONG).contains(size)) {
            return self
                .fail(attribute.name.span, format!("each size of a grid must be from 1 to {MOST_GROUPS_ALONG}"));
        }
        if sizes.iter().map(|&size| u64::from(size)).product::<u64>() > MOST_GROUPS {
            return self.fail(attribute.name.span, format!("a grid can have at most {MOST_GROUPS} groups"));
        }
        Ok([sizes[0], sizes[1], sizes[2]])
    }

    /// `records.Get(index)`, `records[index]` or `outputs[index]`. A missing index is zero.
    pub(super) fn node_element(
        &mut self,
        holder: ExpressionId,
        indices: &[ExpressionId],
        span: Span,
    ) -> Checked<ExpressionId> {
        let ty = self.type_of(holder);
        let Kind::Node(object, record) = self.types.kind(ty) else { return Err(Failed) };
        let coordinate = match *indices {
            [] => self.add_constant(Constant::Integer(0), Element::Uint, span),
            [index] if object.holds_several_records() || object.element().is_some() => {
                self.convert(index, types::UINT)?
            }
            _ => return self.fail_on_type(span, "{} cannot be indexed in this way", ty),
        };
        let element = object.element().map_or(record, |output| self.types.intern(Kind::Node(output, record)));
        Ok(self.add(ExpressionKind::Element { resource: holder, coordinate, level_or_sample: None }, element, span))
    }

    pub(super) fn require_tracked_record(&mut self, input: TypeId, span: Span) -> Checked<()> {
        match self.types.kind(input) {
            Kind::Node(_, record)
                if self.types.as_struct(record).is_some_and(|id| !self.program[id].tracks_sharing) =>
            {
                self.fail_on_type(span, "FinishedCrossGroupSharing needs [NodeTrackRWInputSharing] on {}", record)
            }
            _ => Ok(()),
        }
    }
}
