//! Types, functions and misspellings in words, for diagnostics.

use super::template::{Request, TemplateArgument};
use super::*;
use crate::builtin::names;
use crate::suggest;
use crate::tree::{Intrinsic, Passing};

/// Types made by recursive templates have names of exponential length.
const MAX_DESCRIBED_DEPTH: u32 = 4;

impl Checker<'_> {
    pub(super) fn describe(&self, ty: TypeId) -> String {
        self.describe_nested(ty, 0)
    }

    fn describe_nested(&self, ty: TypeId, depth: u32) -> String {
        let inner =
            |ty| if depth < MAX_DESCRIBED_DEPTH { self.describe_nested(ty, depth + 1) } else { "...".to_owned() };
        match self.types.kind(ty) {
            Kind::Void => "void".into(),
            Kind::Numeric(Numeric { element, shape }, _) => match shape {
                Shape::Scalar => element.name().into(),
                Shape::Vector(size) if shape.is_long() => format!("vector<{}, {size}>", element.name()),
                Shape::Vector(size) => format!("{}{size}", element.name()),
                Shape::Matrix(rows, columns) => format!("{}{rows}x{columns}", element.name()),
            },
            Kind::Enum(index, _) => {
                let info = &self.enums[index as usize];
                let outer = self.scopes.get(info.scope).parent.map(|outer| self.scopes.qualifier(outer));
                self.qualified(&outer.unwrap_or_default(), info.name)
            }
            Kind::Array(..) => {
                let (mut ty, mut sizes) = (ty, String::new());
                while let Kind::Array(element, length) = self.types.kind(ty) {
                    sizes += &length.map_or("[]".into(), |length| format!("[{length}]"));
                    ty = element;
                }
                inner(ty) + &sizes
            }
            Kind::Struct(id) => {
                let own = &self.program[id];
                let mut name = self.qualified(&own.qualifier, own.name);
                // Structs in different functions, and those without names, would print alike.
                let is_namesake = |other: &&crate::tree::Struct| {
                    (other.name, &other.qualifier) == (own.name, &own.qualifier)
                        && other.span != own.span
                        && other.arguments.is_empty()
                };
                let earlier = if own.arguments.is_empty() {
                    self.program.structs[..id.index()].iter().filter(is_namesake).count()
                } else {
                    0
                };
                if earlier > 0 && self.structs[id.index()].instance_of.is_none() {
                    name += &format!(" #{}", earlier + 1);
                }
                match &self.structs[id.index()].instance_of {
                    Some((_, arguments)) => format!("{name}<{}>", self.describe_arguments(arguments, &inner)),
                    None => name,
                }
            }
            Kind::Resource { kind, element: types::VOID, .. } => names::resource_name(kind),
            Kind::Resource { kind, element, samples: samples @ 1.. } => {
                format!("{}<{}, {samples}>", names::resource_name(kind), inner(element))
            }
            Kind::Resource { kind, element, .. } => format!("{}<{}>", names::resource_name(kind), inner(element)),
            Kind::RayQuery(flags) => format!("RayQuery<{flags}>"),
            Kind::HitObject => "dx::HitObject".into(),
            Kind::Node(object, types::VOID) => object.name().into(),
            Kind::Node(object, record) => format!("{}<{}>", object.name(), inner(record)),
            Kind::InputPatch(element, count) => format!("InputPatch<{}, {count}>", inner(element)),
            Kind::OutputPatch(element, count) => format!("OutputPatch<{}, {count}>", inner(element)),
            Kind::Stream(topology, element) => format!("{topology:?}Stream<{}>", inner(element)),
            Kind::BufferPointer { pointee, .. } => format!("vk::BufferPointer<{}>", inner(pointee)),
            Kind::Spirv(id) => format!("vk::SpirvType<{}>", self.program[id].opcode),
            Kind::String => "string".into(),
            Kind::HeapEntry { is_sampler: true } => "sampler heap entry".into(),
            Kind::HeapEntry { is_sampler: false } => "resource heap entry".into(),
            Kind::Feedback(_) => "feedback type".into(),
            Kind::SpirvConstant { element, value, .. } => format!("vk::integral_constant<{}, {value}>", element.name()),
            Kind::Subobject(subobject) => format!("{subobject:?}"),
            Kind::Effect => "effect object".into(),
        }
    }

    fn name_or_unnamed(&self, name: Symbol) -> &str {
        if name == Symbol::EMPTY { "(unnamed)" } else { self.text(name) }
    }

    pub(super) fn qualified(&self, qualifier: &[Symbol], name: Symbol) -> String {
        qualifier.iter().chain([&name]).map(|&name| self.name_or_unnamed(name)).collect::<Vec<_>>().join("::")
    }

    fn describe_arguments(&self, arguments: &[TemplateArgument], describe: &dyn Fn(TypeId) -> String) -> String {
        let one = |argument: &TemplateArgument| match *argument {
            TemplateArgument::Type(ty) => describe(ty),
            TemplateArgument::Qualified(ty, qualifiers) => {
                let written = |qualifier, text| if qualifiers.has(qualifier) { text } else { "" };
                format!("{}{}{}", written(Modifiers::CONST, "const "), describe(ty), written(Modifiers::REFERENCE, "&"))
            }
            TemplateArgument::Value(types::BOOL, value) => (value != 0).to_string(),
            TemplateArgument::Value(_, value) => value.to_string(),
            TemplateArgument::Template(template) => self.text(self.templates[template].name.symbol).to_owned(),
            TemplateArgument::Generic(_) => "built-in template".to_owned(),
        };
        arguments.iter().map(one).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn describe_request(&self, request: &Request) -> String {
        let arguments = self.describe_arguments(&request.arguments, &|ty| self.describe(ty));
        if request.arguments.is_empty() {
            self.text(request.name).to_owned()
        } else {
            format!("{}<{arguments}>", self.text(request.name))
        }
    }

    pub(super) fn describe_operands(&self, operands: &[ExpressionId]) -> String {
        operands.iter().map(|&operand| self.describe(self.type_of(operand))).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn describe_function(&self, function: FunctionId) -> String {
        let parameter = |parameter: &function::ParameterInfo| {
            let direction = match parameter.passing {
                Passing::Out => "out ",
                Passing::InOut => "inout ",
                Passing::In | Passing::Reference => "",
            };
            format!("{direction}{}", self.describe(parameter.ty))
        };
        let parameters: Vec<_> = self.functions[function.index()].parameters.iter().map(parameter).collect();
        let function = &self.program[function];
        format!(
            "{} {}({})",
            self.describe(function.result),
            self.qualified(&function.qualifier, function.name),
            parameters.join(", ")
        )
    }

    /// Reports a name that is not in `scope`, or not visible at all, with the nearest that is.
    #[cold]
    pub(super) fn undeclared(&mut self, name: ast::Name, scope: Option<ScopeId>, noun: &str) -> Failed {
        self.offer_names(name, scope);
        if self.reports.trials == 0 && !self.reports.undeclared_names.insert(name.span) {
            return Failed;
        }
        let searched = if self.reports.trials == 0 { self.searched_scopes(scope) } else { Vec::new() };
        let text = self.text(name.symbol);
        let message = match scope {
            Some(ScopeId::VULKAN) => format!("no member named '{text}' in 'vk'"),
            Some(ScopeId::GLOBAL) => format!("no member named '{text}' in the global namespace"),
            Some(scope) => {
                format!("no member named '{text}' in '{}'", self.name_or_unnamed(self.scopes.get(scope).name))
            }
            None if text == "vk" => "namespace 'vk' exists only with -spirv".to_owned(),
            None if text.ends_with("16_t") || text.contains("16_t") && names::global_type(text).is_some() => {
                format!("unknown type '{text}'; 16-bit types need -enable-16bit-types")
            }
            None if noun == "identifier" => format!("use of undeclared identifier '{text}'"),
            None => format!("unknown {noun} '{text}'"),
        };
        let mut error = Diagnostic::error(name.span, message);
        if self.reports.trials == 0 && !self.has_given_up() {
            let is_inherited = |&searched: &ScopeId| {
                self.scopes.get(searched).owner.is_some() && self.scopes.own(searched, name.symbol).is_some()
            };
            if scope.is_none() && searched.iter().any(is_inherited) {
                error.message +=
                    "; a member of a base that depends on a template parameter needs 'this.' or the base's name";
            } else {
                error = suggest::nearest(error, text, self.visible_names(scope, &searched).into_iter());
            }
        }
        self.report(error)
    }

    pub(super) fn searched_scopes(&mut self, scope: Option<ScopeId>) -> Vec<ScopeId> {
        let starts = scope.map_or_else(|| self.scopes.chain(self.context.scope).collect(), |scope| vec![scope]);
        let mut searched = Vec::new();
        for start in starts {
            searched.extend(self.scopes.with_bases(start));
            searched.extend(self.scopes.used_namespaces(start, self.horizon()));
        }
        searched
    }

    fn visible_names(&self, scope: Option<ScopeId>, searched: &[ScopeId]) -> Vec<&str> {
        let mut visible: Vec<_> = self.scopes.names_in(searched).into_iter().map(|symbol| self.text(symbol)).collect();
        if scope.is_none() {
            visible.extend(self.scopes.block_names(self.context.frame).map(|(name, _)| self.text(name.symbol)));
            visible.extend(Intrinsic::ALL.iter().map(|intrinsic| intrinsic.name()));
            visible.extend(names::COMMON_TYPES.split(' '));
        }
        visible
    }
}
