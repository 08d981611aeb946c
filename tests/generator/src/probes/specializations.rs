//! Which specialisation of a struct, or which function template, a pair of types chooses: the one that matches and that
//! every other match is more general than.

use std::collections::BTreeMap;

use super::*;
use crate::print::join;

const DECLARATIONS: &str = "template <typename T> struct Box { uint held; };
template <typename A, typename B> struct Pair { uint held; };
template <typename A, typename B> struct Pick { static const uint value = 0; };
template <typename A, typename B> uint choose(Pair<A, B> pair) { return 0; }";

/// A type or a length, or a pattern for one.
#[derive(Clone, PartialEq, Eq)]
enum Term {
    Parameter(String),
    Atom(&'static str),
    /// Text in which each `#` is the next of the parts.
    Composite(&'static str, Vec<Term>),
}

const CONST: &str = "const #";
const ARRAY: &str = "#[#]";
const VECTOR: &str = "vector<#, #> ";
const PAIR: &str = "#, #";

impl Term {
    fn scalar(random: &mut Rng) -> Term {
        Term::Atom(random.pick(&["int", "float"]))
    }

    fn unqualified(random: &mut Rng, depth: usize) -> Term {
        match random.usize(..if depth == 0 { 3 } else { 5 }) {
            0 | 1 => Term::scalar(random),
            2 => Term::Composite(VECTOR, vec![Term::scalar(random), Term::Atom(random.pick(&["2", "3"]))]),
            _ => Term::Composite("Box<#> ", vec![Term::any(random, depth - 1)]),
        }
    }

    fn any(random: &mut Rng, depth: usize) -> Term {
        let inner = Term::unqualified(random, depth);
        match random.usize(..6) {
            0 | 1 => Term::Composite(CONST, vec![inner]),
            2 => Term::Composite(ARRAY, vec![inner, Term::Atom(random.pick(&["2", "3"]))]),
            _ => inner,
        }
    }

    /// With parameters for some of its parts. `replaced` has those so far, for equal parts to share.
    fn generalized(&self, random: &mut Rng, replaced: &mut Vec<(String, Term)>) -> Term {
        let Term::Composite(text, parts) = self else { return self.clone() };
        let mut part = |(index, part): (usize, &Term)| {
            if !random.one_in(3) {
                return part.generalized(random, replaced);
            }
            let is_length = index == 1 && [ARRAY, VECTOR].contains(text);
            let known = replaced.iter().find(|(_, old)| old == part && !is_length).map(|(name, _)| name.clone());
            Term::Parameter(known.filter(|_| random.bool()).unwrap_or_else(|| {
                let name = format!("{}{}", if is_length { 'N' } else { 'T' }, replaced.len());
                replaced.push((name.clone(), part.clone()));
                name
            }))
        };
        Term::Composite(text, parts.iter().enumerate().map(&mut part).collect())
    }

    fn text(&self) -> String {
        match self {
            Term::Parameter(name) => name.clone(),
            Term::Atom(text) => (*text).to_owned(),
            Term::Composite(text, parts) => {
                parts.iter().fold((*text).to_owned(), |text, it| text.replacen('#', &it.text(), 1))
            }
        }
    }

    /// The parameters of `other` count as types of their own.
    fn covers(&self, other: &Term) -> bool {
        self.deduce(other, &mut BTreeMap::new())
    }

    fn deduce<'a>(&'a self, other: &'a Term, deduced: &mut BTreeMap<&'a str, &'a Term>) -> bool {
        match (self, other) {
            (Term::Parameter(name), _) => *deduced.entry(name).or_insert(other) == other,
            (Term::Composite(text, parts), Term::Composite(other_text, others)) => {
                text == other_text && parts.iter().zip(others).all(|(part, other)| part.deduce(other, deduced))
            }
            _ => self == other,
        }
    }
}

pub fn probe(random: &mut Rng, _: Version) -> Probe {
    let mut probe = Probe::default();
    probe.declare(DECLARATIONS);
    let types: Vec<Term> = (0..3).map(|_| Term::any(random, 2)).collect();
    let any_pair = |random: &mut Rng| Term::Composite(PAIR, vec![random.pick(&types), random.pick(&types)]);
    let mut patterns = vec![Term::Composite(PAIR, ["A", "B"].map(|name| Term::Parameter(name.to_owned())).into())];
    for _ in 0..8 {
        let mut replaced = Vec::new();
        let pattern = any_pair(random).generalized(random, &mut replaced);
        if patterns.iter().any(|other| other.covers(&pattern) && pattern.covers(other)) {
            continue;
        }
        let kind = |name: &str| if name.starts_with('N') { "int" } else { "typename" };
        let parameters = join(replaced.iter().map(|(name, _)| format!("{} {name}", kind(name))), ", ");
        let (text, value) = (pattern.text(), patterns.len());
        probe
            .declare(&format!("template <{parameters}> struct Pick<{text}> {{ static const uint value = {value}; }};"));
        let head = if replaced.is_empty() { String::new() } else { format!("template <{parameters}> ") };
        probe.declare(&format!("{head}uint choose(Pair<{text}> pair) {{ return {value}; }}"));
        patterns.push(pattern);
    }
    for _ in 0..8 {
        let pair = any_pair(random);
        let is_best = |pattern: &Term| {
            pattern.covers(&pair) && patterns.iter().all(|other| !other.covers(&pair) || other.covers(pattern))
        };
        if let Some(best) = patterns.iter().position(is_best) {
            let forms = ["Pick<#>::value", "choose((Pair<#>)0)"];
            // DXC cannot order function templates by the arguments of `vector`.
            let form = random.pick(&forms[..if pair.text().contains("vector") { 1 } else { 2 }]);
            probe.read(form.replace('#', &pair.text()), best as u32);
        }
    }
    probe
}
