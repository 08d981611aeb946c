//! Which namespaces `using namespace` makes visible from where.

use super::scope::{Moment, ScopeId};
use crate::journal::{JournalMap, ListMap, rewinds};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many of a scope's newest directives are tried for a known path before a search.
const SHORTCUTS: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Directives {
    uses: ListMap<ScopeId, (ScopeId, Moment)>,
    used_by: ListMap<ScopeId, (ScopeId, Moment)>,
    written: JournalMap<(ScopeId, ScopeId), ()>,
    /// For each pair that a path is known to join, when that path became whole.
    paths: JournalMap<(ScopeId, ScopeId), Moment>,
    /// The last search that came by each scope.
    visits: FxHashMap<ScopeId, u64>,
    searches: u64,
}

rewinds!(Directives: uses, used_by, written, paths; except visits, searches);

impl Directives {
    pub fn add(&mut self, user: ScopeId, used: ScopeId, now: Moment) {
        if !self.written.insert((user, used), ()) {
            return;
        }
        if !self.paths.contains_key(&(user, used)) {
            self.paths.insert((user, used), now);
        }
        self.uses.push(user, (used, now));
        self.used_by.push(used, (user, now));
    }

    /// Marks a scope, and tells whether the current search had not.
    fn visit(&mut self, scope: ScopeId) -> bool {
        self.visits.insert(scope, self.searches) != Some(self.searches)
    }

    /// The namespaces that `from` uses, however indirectly, without going past one that `stops`.
    /// `None` if that takes more than `steps`.
    pub fn used_from(
        &mut self,
        from: ScopeId,
        horizon: Moment,
        mut steps: usize,
        stops: impl Fn(ScopeId) -> bool,
    ) -> Option<SmallVec<[ScopeId; 8]>> {
        self.searches += 1;
        self.visit(from);
        let mut all: SmallVec<[ScopeId; 8]> = smallvec::smallvec![from];
        let mut next = 0;
        while let Some(&scope) = all.get(next) {
            let count = if next == 0 || !stops(scope) { self.uses.of(scope).len() } else { 0 };
            steps = steps.checked_sub(count)?;
            for index in 0..count {
                let (used, since) = self.uses.of(scope)[index];
                if since <= horizon && self.visit(used) {
                    all.push(used);
                }
            }
            next += 1;
        }
        all.remove(0);
        Some(all)
    }

    /// Whether `from` uses `to`, however indirectly. It searches backwards, since few scopes use any one namespace.
    pub fn reaches(&mut self, from: ScopeId, to: ScopeId, horizon: Moment) -> bool {
        let known = |scope| self.paths.get(&(scope, to)).copied().filter(|&since| since <= horizon);
        if known(from).is_some() {
            return true;
        }
        let nearest = self.uses.of(from).iter().rev().take(SHORTCUTS);
        let shortcut =
            nearest.filter(|edge| edge.1 <= horizon).find_map(|&(used, since)| Some(known(used)?.max(since)));
        shortcut.into_iter().for_each(|since| _ = self.paths.insert((from, to), since));
        shortcut.is_some() || self.search_backwards(from, to, horizon)
    }

    /// Keeps the path to every namespace on the way, since a chain is asked after link by link.
    fn search_backwards(&mut self, from: ScopeId, to: ScopeId, horizon: Moment) -> bool {
        if self.used_by.of(to).is_empty() {
            return false;
        }
        self.searches += 1;
        self.visit(to);
        // Each scope that leads to `to`, with the place in this list of the one that it uses, and since when.
        let mut met: Vec<(ScopeId, Option<usize>, Moment)> = vec![(to, None, Moment::START)];
        let mut pending = vec![0];
        while let Some(place) = pending.pop() {
            let scope = met[place].0;
            if let Some(mut whole) = self.paths.get(&(from, scope)).copied().filter(|&since| since <= horizon) {
                for place in std::iter::successors(Some(place), |&place| met[place].1) {
                    self.paths.insert((from, met[place].0), whole);
                    whole = whole.max(met[place].2);
                }
                return true;
            }
            for index in 0..self.used_by.of(scope).len() {
                let (user, since) = self.used_by.of(scope)[index];
                if since <= horizon && self.visit(user) {
                    pending.push(met.len());
                    met.push((user, Some(place), since));
                }
            }
        }
        false
    }
}
