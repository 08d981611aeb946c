//! Scalar `out` parameters that are read, or handed back, before they are set.

use super::flow::{Direction, Event, Graph, NodeId};
use super::walk::Access;
use super::*;
use crate::tree::Passing;

/// Each use that is only sometimes too early costs a search of the function.
const MAX_SEARCHES: usize = 16;

/// What paths into each node have done with one parameter.
struct Paths<'g> {
    graph: &'g Graph,
    sets: Vec<bool>,
    arrives_unset: Vec<bool>,
    arrives_set: Vec<bool>,
}

impl Paths<'_> {
    fn new(graph: &Graph, sets: Vec<bool>) -> Paths<'_> {
        let (mut arrives_unset, mut arrives_set) = (vec![false; sets.len()], vec![false; sets.len()]);
        arrives_unset[Graph::ENTRY] = true;
        graph
            .reach(Graph::ENTRY, Direction::Forward, |node| sets[node])
            .into_iter()
            .for_each(|node| arrives_unset[node] = true);
        let mut waiting: Vec<_> = (0..sets.len()).filter(|&node| sets[node]).collect();
        while let Some(node) = waiting.pop() {
            waiting.extend(
                graph.nodes[node].after.iter().filter(|&&next| !std::mem::replace(&mut arrives_set[next], true)),
            );
        }
        Paths { graph, sets, arrives_unset, arrives_set }
    }

    /// The first nodes from which every path leads to `user` without setting the parameter.
    fn points_of_no_return(&self, user: NodeId) -> Vec<NodeId> {
        let nodes = &self.graph.nodes;
        let mut open: Vec<_> = nodes.iter().map(|node| node.after.len()).collect();
        open[user] = 0;
        let (mut doomed, mut next) = (vec![user], 0);
        while let Some(&node) = doomed.get(next) {
            next += 1;
            for &earlier in &nodes[node].before {
                if self.arrives_unset[earlier] && !self.sets[earlier] && open[earlier] > 0 {
                    open[earlier] -= 1;
                    doomed.extend((open[earlier] == 0).then_some(earlier));
                }
            }
        }
        doomed.retain(|&node| !self.arrives_set[node] && nodes[node].before.iter().any(|&earlier| open[earlier] > 0));
        doomed
    }
}

impl Checker<'_> {
    pub(super) fn lint_outputs(&mut self, function: FunctionId, end: Span) {
        let parameters = self.program[function].parameters.iter().filter(|parameter| parameter.passing == Passing::Out);
        let is_scalar =
            |local: LocalId| self.types.numeric(self.program[local].ty).is_some_and(|it| it.shape == Shape::Scalar);
        let outputs: SmallVec<[_; 4]> = parameters.map(|it| it.local).filter(|&local| is_scalar(local)).collect();
        if outputs.is_empty() {
            return;
        }
        let graph = self.flow_graph(function, end, &|local| outputs.contains(&local));
        for output in outputs {
            self.lint_output(&graph, output);
        }
    }

    fn lint_output(&mut self, graph: &Graph, output: LocalId) {
        let is_maybe_unused = self.lints.maybe_unused.contains_key(&self.program[output].span);
        // `None` where it is set, and the place of a use.
        let effect = |node: NodeId| match graph.nodes[node].event {
            Event::Access { variable, place, access, user } if variable == output => {
                let is_whole = self.whole_of(place).is_none();
                let is_read = match access {
                    Access::Read | Access::Update => true,
                    Access::Passed(Passing::InOut) => matches!(self.program[user].kind, ExpressionKind::Call(..)),
                    Access::Write | Access::Passed(_) => false,
                };
                Some((is_read && is_whole).then(|| (self.span_of(place), "read")))
            }
            Event::Return(span) => Some(Some((span, "handed back"))),
            _ => None,
        };
        let paths = Paths::new(graph, (0..graph.nodes.len()).map(|node| effect(node) == Some(None)).collect());
        let is_excused = |node: NodeId| {
            is_maybe_unused && matches!(graph.nodes[node].event, Event::Return(_)) && !paths.arrives_set[node]
        };
        let early = (0..graph.nodes.len()).filter(|&node| paths.arrives_unset[node] && !is_excused(node));
        let uses: Vec<_> = early.filter_map(|node| Some((node, effect(node)??))).collect();
        let name = self.name_of(output).to_owned();
        if let Some(&(_, (span, verb))) = uses.iter().find(|(node, _)| !paths.arrives_set[*node]) {
            return self.warn(
                "parameter-usage",
                span,
                format!("the 'out' parameter '{name}' is {verb} before it is set"),
            );
        }
        for &(user, (span, verb)) in uses.iter().take(MAX_SEARCHES) {
            let mut is_explained = false;
            for node in paths.points_of_no_return(user) {
                let (at, when) = match graph.nodes[node].event {
                    Event::Branch(condition, truth) => (self.start_of(condition), format!("this condition is {truth}")),
                    Event::Case(label) => (label, "this case is taken".to_owned()),
                    _ => continue,
                };
                let message = format!("the 'out' parameter '{name}' is not set when {when}");
                self.give(
                    Diagnostic::warning("parameter-usage", at, message).with_note(span, format!("it is {verb} here")),
                );
                is_explained = true;
            }
            if is_explained {
                return;
            }
        }
    }
}
