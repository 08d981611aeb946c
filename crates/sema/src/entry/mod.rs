//! Finding the entry points of a checked file, and the attributes that each stage needs.

mod node;

use crate::Unit;
use crate::suggest;
use crate::tree::{Function, FunctionAttributes, FunctionId, Parameter, Passing, Program, Type, TypeId, Varying};
use hlslc_interface::{Profile, Stage, SystemValue};
use hlslc_source::{Diagnostic, Diagnostics, Interner, Span, Symbol};
use rustc_hash::FxHashSet;

/// Where lowering starts.
#[derive(Clone, Debug)]
pub enum Roots {
    Shader(EntryPoint),
    /// In the order of their functions. Lowering adds what the library exports.
    Library(Vec<EntryPoint>),
}

#[derive(Clone, Copy, Debug)]
pub struct EntryPoint {
    pub function: FunctionId,
    pub stage: Stage,
    pub patch_constant_function: Option<FunctionId>,
}

/// `name` is what `-E` gives, which a library ignores. `None` if the unit has an error or this reports one.
pub fn entry_points(
    unit: &Unit,
    interner: &Interner,
    profile: Profile,
    name: &str,
    diagnostics: &mut Diagnostics,
) -> Option<Roots> {
    let errors = diagnostics.error_count();
    let mut finder = Finder { unit, program: &unit.program, interner, profile, diagnostics };
    let roots = match profile.stage {
        Stage::Library => Some(Roots::Library(finder.library())),
        stage => finder.named(name).and_then(|function| finder.check(function, stage)).map(Roots::Shader),
    };
    roots.filter(|_| diagnostics.error_count() == errors && !unit.has_errors())
}

/// A method that returns `None` has reported why, unless the unit's own errors are the reason.
struct Finder<'a> {
    unit: &'a Unit,
    program: &'a Program,
    interner: &'a Interner,
    profile: Profile,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Finder<'a> {
    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.diagnostics.error(span, message);
        None
    }

    fn functions(&self) -> impl Iterator<Item = (FunctionId, &'a Function)> + use<'a> {
        (0..).map(FunctionId).zip(&self.program.functions)
    }

    fn library(&mut self) -> Vec<EntryPoint> {
        let (mut names, mut entries) = (FxHashSet::default(), Vec::new());
        for (id, function) in self.functions() {
            let Some(attributes) = &function.attributes else { continue };
            let stage = attributes.stage.or_else(|| self.implied_stage(function, attributes));
            if attributes.stage.is_none() {
                self.warn_of_missing_stage(attributes, stage);
            }
            match stage {
                None => {}
                Some(_) if function.body.is_none() => {}
                Some(stage) if names.insert((&function.qualifier, function.name)) => {
                    entries.extend(self.check(id, stage))
                }
                Some(_) => {
                    let name = self.interner.text(function.name);
                    let message = format!("the library already has an entry point named '{name}'");
                    self.diagnostics.error(function.span, message);
                }
            }
        }
        if !self.diagnostics.has_errors() {
            self.diagnostics.extend(&self.unit.library_diagnostics);
        }
        entries
    }

    /// The stage of a library's function that has no `[shader]`, but an attribute that only one stage has.
    fn implied_stage(&self, function: &Function, attributes: &FunctionAttributes) -> Option<Stage> {
        let entry = &attributes.entry;
        let is_patch_function = || {
            let mut all =
                self.program.functions.iter().filter_map(|it| it.attributes.as_ref()?.patch_constant_function);
            all.any(|(name, _)| name == function.name)
        };
        let implied = [
            (Stage::Geometry, entry.max_vertex_count.is_some() || entry.instances.is_some()),
            (Stage::Hull, attributes.patch_constant_function.is_some()),
            (Stage::Domain, entry.domain.is_some() && !is_patch_function()),
            (Stage::Vertex, !attributes.clip_planes.is_empty()),
            (Stage::Pixel, entry.early_depth_stencil),
        ];
        let target = self.unit.options().target.description();
        implied.into_iter().find(|row| row.1 && target.implies_library_stages).map(|row| row.0)
    }

    fn warn_of_missing_stage(&mut self, attributes: &FunctionAttributes, implied: Option<Stage>) {
        for &(name, span) in &attributes.for_entry_points {
            let name = self.interner.text(name);
            let message = match implied {
                Some(stage) => format!("'{name}' is for an entry point; add [shader(\"{}\")]", stage.name()),
                None => format!("'{name}' is ignored, because the function has no [shader]"),
            };
            self.diagnostics.warning("misplaced-attributes", span, message);
        }
    }

    /// The free functions that are defined with the name's last part, and those of them whose qualifier matches too.
    fn definitions(&self, name: &str) -> (Vec<FunctionId>, Vec<FunctionId>) {
        let mut parts: Vec<_> = name.split("::").map(|part| self.interner.lookup(part)).collect();
        let last = parts.pop().flatten();
        let is_named = |function: &Function| {
            Some(function.name) == last && function.is_defined && !function.is_member && !function.is_template_instance
        };
        let all: Vec<_> = self.functions().filter(|(_, function)| is_named(function)).map(|(id, _)| id).collect();
        let is_exact =
            |&id: &FunctionId| self.program[id].qualifier.iter().copied().map(Some).eq(parts.iter().copied());
        let exact = all.iter().copied().filter(is_exact).collect();
        (all, exact)
    }

    fn named(&mut self, name: &str) -> Option<FunctionId> {
        match self.definitions(name).1[..] {
            [entry] => self.program[entry].body.map(|_| entry),
            [] if self.unit.has_errors() => None,
            [] => {
                let known = self.program.functions.iter().map(|function| self.interner.text(function.name));
                let error = Diagnostic::error(Span::NONE, format!("the entry point '{name}' is not defined"));
                self.diagnostics.push(suggest::nearest(error, name, known));
                None
            }
            [first, second, ..] => {
                let message = format!("the entry point '{name}' is overloaded");
                let error = Diagnostic::error(self.program[second].span, message);
                self.diagnostics.push(error.with_note(self.program[first].span, "another definition is here"));
                None
            }
        }
    }

    fn check(&mut self, id: FunctionId, stage: Stage) -> Option<EntryPoint> {
        let (function, none) = (&self.program[id], FunctionAttributes::default());
        let attributes = function.attributes.as_deref().unwrap_or(&none);
        if let Some(declared) = attributes.stage.filter(|&declared| declared != stage) {
            let (declared, wanted) = (declared.name(), stage.name());
            let message = format!("this is declared as a {declared} shader, but the profile is for a {wanted} shader");
            return self.fail(attributes.stage_span.unwrap_or(function.span), message);
        }
        self.check_node(function, attributes, stage)?;
        self.check_long_vectors(function)?;
        let entry = &attributes.entry;
        let required = [
            (
                "numthreads",
                stage.has_thread_groups() && entry.node.launch != hlslc_interface::NodeLaunch::Thread,
                entry.threads.is_some(),
            ),
            ("outputtopology", matches!(stage, Stage::Mesh | Stage::Hull), entry.output_topology.is_some()),
            ("maxvertexcount", stage == Stage::Geometry, entry.max_vertex_count.is_some()),
            ("patchconstantfunc", stage == Stage::Hull, attributes.patch_constant_function.is_some()),
            ("outputcontrolpoints", stage == Stage::Hull, entry.output_control_points.is_some()),
        ];
        if let Some((name, ..)) = required.into_iter().find(|&(_, is_needed, is_given)| is_needed && !is_given) {
            return self.fail(function.span, format!("a {} shader needs the attribute [{name}]", stage.name()));
        }
        self.check_ray_parameters(function, stage)?;
        self.warn_of_old_position(function, stage);
        self.check_wave_size(attributes, stage)?;
        let patch_constant_function = match attributes.patch_constant_function.filter(|_| stage == Stage::Hull) {
            Some((name, span)) => {
                let found = self.patch_function(name, span)?;
                self.check_long_vectors(&self.program[found]).map(|()| Some(found))?
            }
            None => None,
        };
        Some(EntryPoint { function: id, stage, patch_constant_function })
    }

    fn warn_of_old_position(&mut self, function: &Function, stage: Stage) {
        if let (Stage::Vertex, Some(semantic)) = (stage, &function.result_varying.semantic)
            && semantic.name().eq_ignore_ascii_case("POSITION")
            && semantic.index() == 0
        {
            let message = format!("'{}' is an ordinary semantic; did you mean 'SV_Position'?", semantic.text);
            self.diagnostics.warning("dx9-deprecation", function.span, message);
        }
    }

    fn check_wave_size(&mut self, attributes: &FunctionAttributes, stage: Stage) -> Option<()> {
        let is_wave_size = |written: &&(Symbol, Span)| self.interner.text(written.0).eq_ignore_ascii_case("wavesize");
        let Some(&(_, span)) = attributes.for_entry_points.iter().find(is_wave_size) else { return Some(()) };
        let is_range = attributes.entry.wave_size.is_some_and(|size| size.max.is_some());
        let (needed, what) = if is_range { (8, "a range of wave sizes") } else { (6, "[WaveSize]") };
        if self.profile.model.minor < needed && self.unit.options().target.description().obeys_shader_models {
            return self.fail(span, format!("{what} needs Shader Model 6.{needed}"));
        }
        if matches!(stage, Stage::Compute | Stage::Node) {
            Some(())
        } else {
            self.fail(span, "only a compute or node shader can have a [WaveSize]")
        }
    }

    fn holds_long_vector(&self, ty: TypeId) -> bool {
        match self.program[ty] {
            Type::LongVector(..) => true,
            Type::Array(element, _) => self.holds_long_vector(element),
            Type::Struct(id) => self.program[id].fields.iter().any(|field| self.holds_long_vector(field.ty)),
            _ => false,
        }
    }

    fn check_long_vectors(&mut self, function: &Function) -> Option<()> {
        let parameters = function.parameters.iter().map(|it| (self.program[it.local].ty, self.program[it.local].span));
        match [(function.result, function.span)].into_iter().chain(parameters).find(|it| self.holds_long_vector(it.0)) {
            Some((_, span)) => {
                self.fail(span, "a shader's inputs and outputs cannot hold a vector of more than 4 components")
            }
            None => Some(()),
        }
    }

    fn holds_objects(&self, ty: TypeId) -> bool {
        match self.program[ty] {
            Type::Void | Type::Scalar(..) | Type::Enum(_) | Type::Vector(..) | Type::Matrix(..) => false,
            Type::BufferPointer { .. } | Type::LongVector(..) => false,
            Type::Spirv(id) => self.program[id].layout.is_none(),
            Type::Array(element, _) => self.holds_objects(element),
            Type::Struct(id) => self.program[id].fields.iter().any(|field| self.holds_objects(field.ty)),
            _ => true,
        }
    }

    fn check_ray_parameters(&mut self, function: &Function, stage: Stage) -> Option<()> {
        let (wanted, description): (&[_], _) = match stage {
            Stage::RayGeneration | Stage::Intersection => (&[], "no parameters"),
            Stage::Miss | Stage::Callable => (&[Passing::InOut], "one 'inout' struct"),
            Stage::AnyHit | Stage::ClosestHit => (
                &[Passing::InOut, Passing::In],
                "an 'inout' struct for the payload and an 'in' struct for the attributes",
            ),
            _ => return Some(()),
        };
        let is_wrong = |&(parameter, &passing): &(&Parameter, &Passing)| {
            let ty = self.program[parameter.local].ty;
            parameter.passing != passing || !matches!(self.program[ty], Type::Struct(_)) || self.holds_objects(ty)
        };
        let span = match function.parameters.iter().zip(wanted).find(is_wrong) {
            _ if function.parameters.len() != wanted.len() => function.span,
            Some((parameter, _)) => self.program[parameter.local].span,
            None => return Some(()),
        };
        let data = if wanted.is_empty() { "" } else { ", with no resources inside" };
        self.fail(span, format!("a {} shader takes {description}{data}", stage.name()))
    }

    /// Among overloads, the last that writes tessellation factors. A plain name is found in any namespace.
    fn patch_function(&mut self, name: Symbol, span: Span) -> Option<FunctionId> {
        let name = self.interner.text(name);
        let (all, exact) = self.definitions(name);
        let found = if exact.is_empty() && !name.contains("::") { all } else { exact };
        let chosen = found.iter().rfind(|&&function| self.writes_factors(&self.program[function])).or(found.last());
        chosen.copied().or_else(|| self.fail(span, format!("the patch constant function '{name}' is not defined")))
    }

    fn writes_factors(&self, function: &Function) -> bool {
        let is_factor = |varying: &Varying| {
            varying.semantic.as_ref().and_then(|it| it.system_value()) == Some(SystemValue::TessFactor)
        };
        let holds_factor = |ty: TypeId, varying| {
            is_factor(varying)
                || matches!(self.program[ty], Type::Struct(id) if self.program[id].fields.iter().any(|it| is_factor(&it.varying)))
        };
        holds_factor(function.result, &function.result_varying)
            || function.parameters.iter().any(|it| holds_factor(self.program[it.local].ty, &it.varying))
    }
}
