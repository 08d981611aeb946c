//! Declarations with parts that have no effect, or not the one that they seem to have.

use super::*;
use crate::tree::Storage;
use ast::Declaration;

/// Interpolation modes, each before those that it overrides.
const SAMPLE_POSITIONS: [Modifiers; 3] = [Modifiers::SAMPLE, Modifiers::CENTROID, Modifiers::CENTER];

impl Checker<'_> {
    #[inline]
    pub(in crate::check) fn lint_variables(&mut self, specifiers: &ast::Specifiers, declarators: &[ast::Declarator]) {
        match specifiers.base {
            ast::BaseType::Name(symbol) if symbol == self.specials.auto && !self.since(LanguageVersion::V202x) => {
                self.warn("c++11-extensions", specifiers.span, "'auto' belongs to HLSL 202x")
            }
            _ if !declarators.is_empty() => {}
            _ if specifiers.modifiers.has(Modifiers::TYPEDEF) => {
                self.warn("missing-declarations", specifiers.span, "this typedef has no name")
            }
            ast::BaseType::Struct(_) | ast::BaseType::Enum(_) => {
                let ignored = specifiers.modifiers & (Modifiers::STATIC | Modifiers::EXTERN | Modifiers::CONST);
                if ignored != Modifiers::NONE {
                    let message = format!("'{}' is ignored, because no variable is declared", ignored.spelling());
                    self.warn("missing-declarations", specifiers.span, message);
                }
            }
            _ => self.warn("missing-declarations", specifiers.span, "this declares nothing"),
        }
    }

    /// A variable, field, parameter or typedef of type `ty`, or a function that returns one.
    #[inline]
    pub(in crate::check) fn lint_declarator(
        &mut self,
        ty: TypeId,
        specifiers: &ast::Specifiers,
        syntax: &ast::Declarator,
    ) {
        self.body.initializer_start = self.program.expressions.len();
        if let Some(numeric) = self.types.numeric(ty).filter(|numeric| numeric.element.is_minimum_precision()) {
            self.lint_minimum_precision(numeric.element, specifiers);
        }
        if let Some(initializer) = syntax.initializer {
            self.lint_comma(initializer);
        }
        if self.ast[specifiers.attributes].iter().any(|attribute| self.text(attribute.name.symbol) == "maybe_unused") {
            self.lints.maybe_unused.insert(syntax.name.span, ());
        }
        let rare =
            Modifiers::union(&[Modifiers::CENTROID, Modifiers::CENTER, Modifiers::EXTERN, Modifiers::REORDER_COHERENT]);
        if specifiers.modifiers.has(rare) {
            self.lint_modifiers(specifiers.modifiers, syntax);
        }
    }

    #[inline]
    pub(in crate::check) fn lint_comma(&mut self, initializer: Id<ast::Expression>) {
        if let ast::Expression { kind: ast::ExpressionKind::Comma(..), span } = self.ast[initializer] {
            self.warn("comma-in-init", span, "only the last of these values is used; is a type missing before them?");
        }
    }

    fn lint_minimum_precision(&mut self, element: Element, specifiers: &ast::Specifiers) {
        let wider = match element.stored(self.options.native_16bit_types) {
            Element::Min10Float => Element::Min16Float,
            Element::Min12Int => Element::Min16Int,
            stored if stored == element => return,
            stored => stored,
        };
        // In a template, only the user of the template chose any other name's meaning.
        let is_written =
            matches!(specifiers.base, ast::BaseType::Name(name) if self.text(name).starts_with(element.name()));
        if is_written || self.context.instantiation.is_none() {
            self.warn("conversion", specifiers.span, format!("'{}' is promoted to '{}'", element.name(), wider.name()));
        }
    }

    fn lint_modifiers(&mut self, modifiers: Modifiers, syntax: &ast::Declarator) {
        let span = syntax.name.span;
        let mut positions = SAMPLE_POSITIONS.into_iter().filter(|&position| modifiers.has(position));
        if let (Some(winner), Some(loser)) = (positions.next(), positions.next()) {
            self.warn("specifier-override", span, format!("'{}' overrides '{}'", winner.spelling(), loser.spelling()));
        }
        if modifiers.has(Modifiers::GLOBALLY_COHERENT) && modifiers.has(Modifiers::REORDER_COHERENT) {
            self.warn("ignored-attributes", span, "'globallycoherent' implies 'reordercoherent'");
        }
        if modifiers.has(Modifiers::EXTERN) && syntax.initializer.is_some() {
            self.warn("extern-initializer", span, "this 'extern' variable has an initialiser");
        }
    }

    pub(in crate::check) fn lint_buffer(&mut self, buffer: GlobalId, syntax: &ast::Buffer) {
        let Storage::Buffer { members, .. } = &self.program[buffer].storage else { return };
        let placed = members.iter().filter(|&&member| self.program[member].pack_offset.is_some()).count();
        if placed != 0 && placed != members.len() && !syntax.is_texture_buffer {
            self.warn("packoffset-mix", syntax.name.span, "only some members of this buffer have a 'packoffset'");
        }
    }

    /// What needs no types, outside functions.
    pub(in crate::check) fn lint_declarations(&mut self, declarations: &[Declaration]) {
        let ast = self.ast;
        for declaration in declarations {
            match *declaration {
                Declaration::Namespace(_, members) => self.lint_declarations(&ast[members]),
                Declaration::Variables(specifiers, _) => {
                    if let ast::BaseType::Struct(id) = ast[specifiers].base {
                        self.lint_declarations(ast[id].members.map_or(&[], |members| &ast[members]));
                    }
                }
                Declaration::Template(parameters, inner, _) => {
                    self.lint_template(parameters, &ast[inner]);
                    self.lint_declarations(std::slice::from_ref(&ast[inner]));
                }
                Declaration::Function(id) if !self.since(LanguageVersion::V202x) => {
                    let parameters = ast[ast[id].parameters].iter().map(|parameter| &parameter.specifiers);
                    for shared in parameters.filter(|it| it.modifiers.has(Modifiers::GROUPSHARED)) {
                        self.warn(
                            "hlsl-groupshared-202x",
                            shared.span,
                            "a 'groupshared' parameter belongs to HLSL 202x",
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn lint_template(&mut self, parameters: List<ast::TemplateParameter>, inner: &Declaration) {
        let ast = self.ast;
        match *inner {
            Declaration::Variables(_, declarators) if !parameters.is_empty() => {
                for variable in ast[declarators].iter().filter(|it| it.qualifier.is_empty()) {
                    self.warn("c++14-extensions", variable.name.span, "a variable template is an extension from C++14");
                }
            }
            Declaration::Function(id)
                if parameters.is_empty() && ast[id].specifiers.modifiers.has(Modifiers::STATIC) =>
            {
                let message = "'static' is ignored, because a specialisation follows its template";
                self.warn("static-specialization", ast[id].declarator.name.span, message);
            }
            _ => {}
        }
    }
}
