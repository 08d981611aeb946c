//! Finding the entry points, and the attributes that each stage needs.

use super::describe::suggestion;
use super::*;
use crate::tree::{Function, Parameter, Passing, Varying};
use hlslc_interface::{Stage, SystemValue};

impl Checker<'_> {
    pub(super) fn entry_points(&mut self) {
        let stage = self.options.profile.stage;
        if stage != Stage::Library {
            self.program.entry = self.find_entry().ok();
            if let Some(entry) = self.program.entry.filter(|&entry| self.program[entry].body.is_some()) {
                let _ = self.check_entry(entry, stage);
            }
            return;
        }
        let mut names = FxHashSet::default();
        for function in (0..self.functions.len() as u32).map(FunctionId) {
            let node = &self.program[function];
            if let Some(stage) =
                node.attributes.as_ref().and_then(|attributes| attributes.stage).filter(|_| node.body.is_some())
            {
                let name = ast::Name { symbol: node.name, span: node.span };
                let _ = match names.insert((node.qualifier.clone(), name.symbol)) {
                    true => self.check_entry(function, stage),
                    false => self.fail_on_name(name, "the library already has an entry point named {}"),
                };
            }
        }
    }

    /// The free functions that are defined under a name, which may be qualified.
    fn definitions(&self, name: &str, in_any_namespace: bool) -> Vec<FunctionId> {
        let mut parts: Vec<_> = name.split("::").map(|part| self.interner.lookup(part)).collect();
        let last = parts.pop().flatten();
        let is_named = |function: &FunctionId| {
            let (info, node) = (&self.functions[function.index()], &self.program[*function]);
            Some(node.name) == last && info.is_defined && info.owner.is_none() && !node.is_template_instance
        };
        let all: Vec<_> = (0..self.functions.len() as u32).map(FunctionId).filter(is_named).collect();
        let is_exact = |&function: &FunctionId| {
            self.program[function].qualifier.iter().map(|&part| Some(part)).eq(parts.iter().copied())
        };
        if all.iter().any(is_exact) || !parts.is_empty() || !in_any_namespace {
            all.into_iter().filter(is_exact).collect()
        } else {
            all
        }
    }

    fn find_entry(&mut self) -> Checked<FunctionId> {
        let name = &self.options.entry;
        match self.definitions(name, false)[..] {
            [entry] => Ok(entry),
            [] if self.errors > 0 => Err(Failed),
            [] => {
                let hint = suggestion(name, self.program.functions.iter().map(|function| self.text(function.name)));
                self.fail(Span::NONE, format!("the entry point '{name}' is not defined{hint}"))
            }
            [first, second, ..] => {
                let error =
                    Diagnostic::error(self.program[second].span, format!("the entry point '{name}' is overloaded"));
                Err(self.report(error.with_note(self.program[first].span, "another definition is here")))
            }
        }
    }

    fn check_entry(&mut self, function: FunctionId, stage: Stage) -> Checked<()> {
        let span = self.program[function].span;
        let attributes = self.program[function].attributes.as_deref().cloned().unwrap_or_default();
        if let Some(declared) = attributes.stage.filter(|&declared| declared != stage) {
            return self.fail(
                self.functions[function.index()].stage_span.unwrap_or(span),
                format!(
                    "this is declared as a {} shader, but the profile is for a {} shader",
                    declared.name(),
                    stage.name()
                ),
            );
        }
        let (entry, patch_function) = (&attributes.entry, self.functions[function.index()].patch_function);
        let required = [
            ("numthreads", stage.has_thread_groups(), entry.threads.is_some()),
            ("outputtopology", matches!(stage, Stage::Mesh | Stage::Hull), entry.output_topology.is_some()),
            ("maxvertexcount", stage == Stage::Geometry, entry.max_vertex_count.is_some()),
            ("patchconstantfunc", stage == Stage::Hull, patch_function.is_some()),
            ("outputcontrolpoints", stage == Stage::Hull, entry.output_control_points.is_some()),
        ];
        if let Some((name, ..)) = required.into_iter().find(|&(_, is_needed, is_given)| is_needed && !is_given) {
            return self.fail(span, format!("a {} shader needs the attribute [{name}]", stage.name()));
        }
        self.check_ray_parameters(function, stage)?;
        self.lint_entry(function, stage);
        if let Some(size) = self.entry_attribute(function, "wavesize").filter(|_| stage != Stage::Compute) {
            return self.fail(size, "only a compute shader can have a [WaveSize]");
        }
        if let Some(name) = patch_function.filter(|_| stage == Stage::Hull) {
            let found = self.patch_function(name)?;
            self.program[function].attributes.get_or_insert_default().patch_constant_function = Some(found);
        }
        Ok(())
    }

    /// Where the function has the attribute.
    pub(super) fn entry_attribute(&self, function: FunctionId, name: &str) -> Option<Span> {
        let mut all = self.lints.entry_attributes.get(&function)?.iter();
        all.find(|written| self.text(written.symbol).eq_ignore_ascii_case(name)).map(|written| written.span)
    }

    fn check_ray_parameters(&mut self, function: FunctionId, stage: Stage) -> Checked<()> {
        let (wanted, description): (&[_], _) = match stage {
            Stage::RayGeneration | Stage::Intersection => (&[], "no parameters"),
            Stage::Miss | Stage::Callable => (&[Passing::InOut], "one 'inout' struct"),
            Stage::AnyHit | Stage::ClosestHit => (
                &[Passing::InOut, Passing::In],
                "an 'inout' struct for the payload and an 'in' struct for the attributes",
            ),
            _ => return Ok(()),
        };
        let node = &self.program[function];
        let is_wrong = |&(parameter, &passing): &(&Parameter, &Passing)| {
            let ty = self.program[parameter.local].ty;
            parameter.passing != passing || self.types.as_struct(ty).is_none() || self.leaves(ty).has_objects
        };
        let span = match node.parameters.iter().zip(wanted).find(is_wrong) {
            _ if node.parameters.len() != wanted.len() => node.span,
            Some((parameter, _)) => self.program[parameter.local].span,
            None => return Ok(()),
        };
        let data = if wanted.is_empty() { "" } else { ", with no resources inside" };
        self.fail(span, format!("a {} shader takes {description}{data}", stage.name()))
    }

    /// Among overloads, the last that writes tessellation factors.
    fn patch_function(&mut self, name: ast::Name) -> Checked<FunctionId> {
        let all = self.definitions(self.text(name.symbol), true);
        match all.iter().rfind(|&&function| self.writes_factors(&self.program[function])).or(all.last()) {
            Some(&function) => Ok(function),
            None => self.fail_on_name(name, "the patch constant function {} is not defined"),
        }
    }

    fn writes_factors(&self, function: &Function) -> bool {
        let is_factor = |varying: &Varying| {
            varying.semantic.as_ref().and_then(|it| it.system_value()) == Some(SystemValue::TessFactor)
        };
        let holds_factor = |ty, varying| {
            is_factor(varying)
                || self
                    .types
                    .as_struct(ty)
                    .is_some_and(|id| self.program[id].fields.iter().any(|field| is_factor(&field.varying)))
        };
        holds_factor(function.result, &function.result_varying)
            || function
                .parameters
                .iter()
                .any(|parameter| holds_factor(self.program[parameter.local].ty, &parameter.varying))
    }
}
