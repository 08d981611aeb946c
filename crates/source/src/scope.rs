//! The lexical scopes of function bodies, and which of them a place is in.

use std::cmp::Reverse;

use crate::{SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    /// The braces of a function, which share a scope with its parameters.
    Function,
    Block,
    /// A whole `for` statement.
    For,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Scope {
    pub kind: ScopeKind,
    /// The first and the last token.
    pub start: Span,
    pub end: Span,
}

/// A position among the scopes of a [`ScopeTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

struct Node {
    scope: Scope,
    /// The offsets of its first and last token, outside any macro.
    first: u32,
    last: u32,
    parent: Option<ScopeId>,
}

/// All that a macro expands to counts as being where the macro is used.
pub struct ScopeTree<'a> {
    map: &'a SourceMap,
    /// In the order in which they start.
    nodes: Vec<Node>,
}

impl<'a> ScopeTree<'a> {
    /// The scopes come in the order in which they end.
    pub fn new(scopes: &[Scope], map: &'a SourceMap) -> ScopeTree<'a> {
        let offset = |span| map.outside_macros(span).offset();
        let node = |&scope: &Scope| Node { scope, first: offset(scope.start), last: offset(scope.end), parent: None };
        let file = |offset| map.spelling(Span::at(offset)).map(|(file, _)| file);
        let is_in_one_file = |node: &Node| node.first <= node.last && file(node.first) == file(node.last);
        let mut nodes: Vec<_> = scopes.iter().rev().map(node).filter(is_in_one_file).collect();
        nodes.sort_by_key(|node| (node.first, Reverse(node.last)));
        let mut open: Vec<usize> = Vec::new();
        for index in 0..nodes.len() {
            while open.pop_if(|outer| nodes[*outer].last < nodes[index].last).is_some() {}
            nodes[index].parent = open.last().map(|&outer| ScopeId(outer as u32));
            open.push(index);
        }
        ScopeTree { map, nodes }
    }

    pub fn scope(&self, id: ScopeId) -> Scope {
        self.node(id).scope
    }

    fn node(&self, id: ScopeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn around_offset(&self, offset: u32) -> Option<ScopeId> {
        let latest = self.nodes.partition_point(|node| node.first <= offset).checked_sub(1);
        let mut candidates = std::iter::successors(latest.map(|it| ScopeId(it as u32)), |&id| self.node(id).parent);
        candidates.find(|&id| offset <= self.node(id).last)
    }

    /// The scope around the `#include` that a place came through.
    fn around_file(&self, span: Span) -> Option<ScopeId> {
        self.map.include_chain(span).find_map(|directive| self.around_offset(directive.offset()))
    }

    /// The scopes around a place, from the innermost to its function's.
    pub fn around(&self, span: Span) -> impl Iterator<Item = ScopeId> {
        let innermost = self.around_offset(self.map.outside_macros(span).offset()).or_else(|| self.around_file(span));
        std::iter::successors(innermost, |&id| {
            let Node { scope, parent, .. } = self.node(id);
            parent.or_else(|| self.around_file(scope.start)).filter(|_| scope.kind != ScopeKind::Function)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_in_the_scopes_around_it_and_around_its_include() {
        let mut map = SourceMap::default();
        let main = map.add_file("main".into(), "{ {a} b {#} } c".into(), Span::NONE);
        let header = map.add_file("header".into(), "d {e}".into(), Span::at(main + 9));
        let scope = |kind, start, end| Scope { kind, start: Span::at(start), end: Span::at(end) };
        let scopes = [
            scope(ScopeKind::Block, main + 2, main + 4),
            scope(ScopeKind::Block, header + 2, header + 4),
            scope(ScopeKind::Block, main + 8, main + 10),
            scope(ScopeKind::Function, main, main + 12),
        ];
        let tree = ScopeTree::new(&scopes, &map);
        let starts = |at| tree.around(Span::at(at)).map(|id| tree.scope(id).start.offset()).collect::<Vec<_>>();
        assert_eq!(starts(main + 3), [main + 2, main]);
        assert_eq!(starts(main + 6), [main]);
        assert_eq!(starts(main + 14), []);
        assert_eq!(starts(header), [main + 8, main]);
        assert_eq!(starts(header + 3), [header + 2, main + 8, main]);
    }
}
