//! Deducing template arguments, and ordering templates by how specialised they are. Both match one term to another.

use super::term::Term;
use super::*;
use crate::check::call::Rules;
use crate::check::function::Signature;

/// What a part of a pattern that deduces nothing may stand against.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opaques {
    MatchAnything,
    MatchEachOther,
}

struct Matching {
    found: SmallVec<[Option<Term>; 4]>,
    opaques: Opaques,
    /// A parameter that two arguments disagree on.
    conflict: Option<usize>,
}

impl Matching {
    fn new(explicit: &[TemplateArgument], opaques: Opaques) -> Matching {
        Matching {
            found: explicit.iter().map(|&argument| Some(Term::Known(argument))).collect(),
            opaques,
            conflict: None,
        }
    }

    fn arguments(&self) -> PartialArguments {
        self.found
            .iter()
            .map(|term| if let Some(Term::Known(argument)) = term { Some(*argument) } else { None })
            .collect()
    }
}

fn of_type(ty: TypeId) -> Term {
    Term::Known(TemplateArgument::Type(ty))
}

impl Checker<'_> {
    /// Whether some choice of the pattern's parameters makes it `actual`, whose own parameters equal only themselves.
    fn match_term(&mut self, pattern: &Term, actual: &Term, matching: &mut Matching) -> bool {
        match (pattern, actual) {
            (Term::Opaque, _) => matching.opaques == Opaques::MatchAnything || *actual == Term::Opaque,
            (&Term::Parameter(index), _) => {
                if matching.found.len() <= index {
                    matching.found.resize(index + 1, None);
                }
                let agrees = match (&*matching.found[index].get_or_insert_with(|| actual.clone()), actual) {
                    (&Term::Known(earlier), &Term::Known(later)) => self.same_argument(earlier, later),
                    (earlier, _) => earlier == actual,
                };
                matching.conflict = matching.conflict.or((!agrees).then_some(index));
                agrees
            }
            // A template whose parameters all have defaults may stand for a type. Substitution settles it.
            (Term::Known(TemplateArgument::Template(_)), Term::Known(TemplateArgument::Type(_))) => true,
            (&Term::Known(written), &Term::Known(actual)) => self.same_argument(written, actual),
            (Term::Known(_), _) => false,
            (Term::Const(inner), _) => {
                actual.under_const().is_some_and(|plain| self.match_term(inner, &plain, matching))
            }
            (Term::Array(parts), _) => self
                .array_parts(actual)
                .is_some_and(|actual| parts.len() == actual.len() && self.match_terms(parts, &actual, matching)),
            (Term::Instance(parts), Term::Instance(actual)) => self.match_terms(parts, actual, matching),
            (Term::Instance(parts), &Term::Known(TemplateArgument::Type(ty))) => {
                let Some((template, arguments)) = self.template_parts(ty) else { return false };
                let actual: SmallVec<[Term; 4]> = [template].into_iter().chain(arguments).map(Term::Known).collect();
                parts.len() <= actual.len() && self.match_terms(parts, &actual, matching)
            }
            (Term::Instance(_), _) => false,
        }
    }

    /// An argument that is left to its default counts as opaque.
    fn match_terms(&mut self, patterns: &[Term], actual: &[Term], matching: &mut Matching) -> bool {
        (0..patterns.len().max(actual.len())).all(|index| {
            let (pattern, actual) = (patterns.get(index), actual.get(index));
            self.match_term(pattern.unwrap_or(&Term::Opaque), actual.unwrap_or(&Term::Opaque), matching)
        })
    }

    fn array_parts(&self, term: &Term) -> Option<SmallVec<[Term; 2]>> {
        if let Some(plain) = term.under_const() {
            let mut parts = self.array_parts(&plain)?;
            parts[0] = parts[0].clone().constant();
            return Some(parts);
        }
        match *term {
            Term::Array(ref parts) => Some(parts.iter().cloned().collect()),
            Term::Known(TemplateArgument::Type(ty)) => {
                let Kind::Array(element, length) = self.types.kind(ty) else { return None };
                let length = length.map(|length| Term::Known(TemplateArgument::Value(types::UINT, length.into())));
                Some([of_type(element)].into_iter().chain(length).collect())
            }
            _ => None,
        }
    }

    fn is_as_specialized(&mut self, one: &[Term], other: &[Term], opaques: Opaques) -> bool {
        self.match_terms(other, one, &mut Matching::new(&[], opaques))
    }

    pub(super) fn are_equivalent(&mut self, one: &[Term], other: &[Term]) -> bool {
        self.is_as_specialized(one, other, Opaques::MatchEachOther)
            && self.is_as_specialized(other, one, Opaques::MatchEachOther)
    }

    /// What can be deduced decides first. Between patterns that are alike in that, a condition beats a parameter.
    fn is_more_specialized(&mut self, one: &[Term], other: &[Term]) -> bool {
        for opaques in [Opaques::MatchEachOther, Opaques::MatchAnything] {
            let (forward, backward) =
                (self.is_as_specialized(one, other, opaques), self.is_as_specialized(other, one, opaques));
            if forward != backward {
                return forward;
            }
        }
        false
    }

    /// The position of the one list that is more specialised than every other.
    pub(super) fn most_specialized(&mut self, all: &[Terms]) -> Option<usize> {
        let best = (0..all.len())
            .reduce(|best, next| if self.is_more_specialized(&all[next], &all[best]) { next } else { best })?;
        (0..all.len()).all(|other| other == best || self.is_more_specialized(&all[best], &all[other])).then_some(best)
    }

    /// The same for function templates, by their first `count` parameters.
    pub(in crate::check) fn most_specialized_function(
        &mut self,
        templates: &[TemplateId],
        count: usize,
    ) -> Option<usize> {
        let all: Vec<Terms> =
            templates.iter().map(|&template| self.terms_of(template).iter().take(count).cloned().collect()).collect();
        self.most_specialized(&all)
    }

    /// If the selector is for these arguments, the scope in which its parameters are bound.
    pub(super) fn match_selector(&mut self, selector: &Selector, arguments: &[TemplateArgument]) -> Option<ScopeId> {
        let mut matching = Matching::new(&[], Opaques::MatchAnything);
        let actual: SmallVec<[Term; 4]> = arguments.iter().copied().map(Term::Known).collect();
        if selector.terms.len() > actual.len() || !self.match_terms(&selector.terms, &actual, &mut matching) {
            return None;
        }
        let name = ast::Name { symbol: Symbol::EMPTY, span: Span::NONE };
        let substituted = self.on_trial(|this| {
            let scope = this.bind_arguments(selector.parameters, selector.scope, &matching.arguments(), name)?;
            Ok((scope, this.within(scope, |this| this.exact_arguments(&this.ast[selector.arguments]))?))
        });
        let (scope, written) = substituted.ok()?;
        written.iter().zip(arguments).all(|(&written, &actual)| self.same_argument(written, actual)).then_some(scope)
    }

    /// The instance that a call with arguments of these types means. Its error is swallowed.
    pub(in crate::check) fn deduce_function(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        given: &[TypeId],
        rules: Rules,
        span: Span,
    ) -> Checked<FunctionId> {
        self.on_trial(|this| {
            let matching = this.match_parameters(template, explicit, given, rules, span)?;
            this.deduced_instance(template, &matching, span)
        })
    }

    pub(super) fn deduce_specialization(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        signature: &Signature,
        span: Span,
    ) -> Checked<FunctionId> {
        let given: Vec<_> = signature.parameters.iter().map(|parameter| parameter.ty).collect();
        self.on_trial(|this| {
            let mut matching = this.match_parameters(template, explicit, &given, Rules::Strict, span)?;
            if let Some(result) = this.terms_of(template).last() {
                this.match_term(result, &of_type(signature.result), &mut matching);
            }
            this.deduced_instance(template, &matching, span)
        })
    }

    fn match_parameters(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        given: &[TypeId],
        rules: Rules,
        span: Span,
    ) -> Checked<Matching> {
        let Pattern { kind: TemplateKind::Function(id), parameters, .. } = self.templates[template].first else {
            return Err(Failed);
        };
        let omitted = self.ast[self.ast[id].parameters].get(given.len()..);
        if omitted.is_none_or(|omitted| omitted.iter().any(|parameter| parameter.declarator.initializer.is_none())) {
            return self.fail(span, "it takes another number of arguments");
        }
        let (terms, mut matching) = (self.terms_of(template), Matching::new(explicit, Opaques::MatchAnything));
        let mut yielding = SmallVec::<[_; 4]>::new();
        for (index, (term, &ty)) in terms.iter().zip(given).enumerate() {
            if !term.deduces_from(explicit.len()) {
                continue;
            }
            if rules == Rules::Lenient && self.concrete_type(ty) != ty {
                yielding.push((term, ty));
            } else if !self.match_argument(term, ty, &mut matching) {
                return match matching.conflict.and_then(|index| self.ast[parameters].get(index)) {
                    Some(parameter) => self.fail_on_name(parameter.name, "the arguments disagree on what {} is"),
                    None => self.fail_on_type(span, &format!("argument {} cannot be a {{}}", index + 1), ty),
                };
            }
        }
        for (term, ty) in yielding {
            self.match_argument(term, ty, &mut matching);
        }
        Ok(matching)
    }

    /// A parameter that names an instance of a template also takes what derives from one.
    fn match_argument(&mut self, term: &Term, ty: TypeId, matching: &mut Matching) -> bool {
        let Some(base) = self.base_of(ty).filter(|_| matches!(term, Term::Instance(_))) else {
            return self.match_term(term, &of_type(ty), matching);
        };
        let before = matching.found.clone();
        self.match_term(term, &of_type(ty), matching) || {
            matching.found = before;
            self.match_argument(term, base, matching)
        }
    }

    fn deduced_instance(&mut self, template: TemplateId, matching: &Matching, span: Span) -> Checked<FunctionId> {
        let mut arguments = matching.arguments();
        for argument in arguments.iter_mut().flatten() {
            if let TemplateArgument::Type(ty) = argument {
                *ty = self.types.plain(self.concrete_type(*ty));
            }
        }
        self.function_instance(template, arguments, ast::Name { span, ..self.templates[template].name })
    }
}
