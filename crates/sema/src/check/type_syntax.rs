//! From the syntax of a type to the type.

use super::scope::Wanted;
use super::template::TemplateKind;
use super::*;
use crate::types::Decoration;
use hlslc_interface::Normalization;

const MAX_ARRAY_LENGTH: i64 = i32::MAX as i64;
/// How deeply arrays and structs may nest, since every phase recurses over them.
pub(super) const MAX_TYPE_DEPTH: u32 = 128;

const ORIENTATIONS: Modifiers = Modifiers::union(&[Modifiers::ROW_MAJOR, Modifiers::COLUMN_MAJOR]);
const NORMALIZATIONS: Modifiers = Modifiers::union(&[Modifiers::UNORM, Modifiers::SNORM]);
/// The modifiers that become part of the type.
pub(super) const TYPE_MODIFIERS: Modifiers = Modifiers::union(&[ORIENTATIONS, NORMALIZATIONS, Modifiers::UNSIGNED]);

impl Checker<'_> {
    /// The type, and the modifiers written together with those that a typedef brings.
    #[inline(always)]
    pub(super) fn specifiers(&mut self, specifiers: &ast::Specifiers) -> Checked<(TypeId, Modifiers)> {
        self.context.packs_rows = specifiers.packs_rows;
        if let (ast::BaseType::Name(symbol), None) = (specifiers.base, specifiers.packs_rows)
            && !specifiers.modifiers.has(TYPE_MODIFIERS)
            && let Some((ty, inherited)) = self.scopes.unhidden_type(symbol)
        {
            return Ok((ty, specifiers.modifiers | inherited));
        }
        self.any_specifiers(specifiers)
    }

    fn any_specifiers(&mut self, specifiers: &ast::Specifiers) -> Checked<(TypeId, Modifiers)> {
        let (mut ty, inherited) = self.base_type(specifiers)?;
        if specifiers.modifiers.has(TYPE_MODIFIERS) {
            ty = self.modify(ty, specifiers.modifiers, specifiers.span)?;
        }
        Ok((self.with_default_orientation(ty), specifiers.modifiers | inherited))
    }

    pub(super) fn with_default_orientation(&mut self, ty: TypeId) -> TypeId {
        let default = self.context.packs_rows;
        if default.is_none() || !self.is_matrix(self.types.innermost(ty)) {
            return ty;
        }
        self.types.decorate(ty, |old| Decoration { row_major: old.row_major.or(default), ..old })
    }

    fn is_matrix(&self, ty: TypeId) -> bool {
        matches!(self.types.numeric(ty), Some(Numeric { shape: Shape::Matrix(..), .. }))
    }

    fn base_type(&mut self, specifiers: &ast::Specifiers) -> Checked<(TypeId, Modifiers)> {
        let ast = self.ast;
        let ty = match specifiers.base {
            ast::BaseType::Name(symbol) => {
                let name = ast::Name { symbol, span: specifiers.span };
                let entity = self.resolve_name(name, Wanted::TypeOrNamespace, "type")?;
                return self.entity_type(entity, &ast::Segment { name, arguments: None });
            }
            ast::BaseType::Path(path) => {
                let (entity, last) = self.resolve_path(path, Wanted::TypeOrNamespace, "type")?;
                return self.entity_type(entity, last);
            }
            ast::BaseType::ImplicitInt => types::INT,
            ast::BaseType::Struct(id) => self.struct_specifier(&ast[id])?,
            ast::BaseType::Enum(id) => self.enum_specifier(&ast[id])?,
            ast::BaseType::DeclType(operand) => {
                let operand = self.expression(&ast[operand])?;
                self.type_of(operand)
            }
        };
        Ok((ty, Modifiers::NONE))
    }

    /// The type that `entity` names with the segment's template arguments.
    #[inline]
    pub(super) fn entity_type(&mut self, entity: Entity, segment: &ast::Segment) -> Checked<(TypeId, Modifiers)> {
        match (entity, segment.arguments) {
            (Entity::Type(ty, modifiers), None) => Ok((ty, modifiers)),
            _ => self
                .deeper(4, segment.name.span, |this| this.template_type(entity, segment))
                .map(|ty| (ty, Modifiers::NONE)),
        }
    }

    fn template_type(&mut self, entity: Entity, segment: &ast::Segment) -> Checked<TypeId> {
        match self.template_behind(entity) {
            Entity::Generic(generic) => self.generic_type(generic, segment),
            Entity::Template(template) if self.is_type(Entity::Template(template)) => {
                match self.instance(template, segment)? {
                    Entity::Type(ty, _) => Ok(ty),
                    _ => Err(Failed),
                }
            }
            Entity::Type(..) => self.fail_on_name(segment.name, "{} is not a template"),
            _ => self.fail_on_name(segment.name, "{} is not a type"),
        }
    }

    /// Inside an instance, the template's name means the instance, unless it is given arguments.
    pub(super) fn template_behind(&self, entity: Entity) -> Entity {
        let Entity::Type(ty, _) = entity else { return entity };
        let instance = self.types.as_struct(ty).and_then(|id| self.structs[id.index()].instance_of.as_ref());
        instance.map_or(entity, |(template, _)| Entity::Template(*template))
    }

    pub(super) fn is_type(&self, entity: Entity) -> bool {
        match entity {
            Entity::Type(..) | Entity::Generic(_) => true,
            Entity::Template(template) => {
                matches!(self.templates[template].kind, TemplateKind::Struct(_) | TemplateKind::Alias(..))
            }
            _ => false,
        }
    }

    fn modify(&mut self, mut ty: TypeId, modifiers: Modifiers, span: Span) -> Checked<TypeId> {
        let element = self.types.numeric(self.types.innermost(ty)).map(|numeric| numeric.element);
        if modifiers.has(Modifiers::UNSIGNED) {
            let unsigned = match element {
                Some(Element::Int | Element::Uint) => Element::Uint,
                Some(Element::Int16 | Element::Uint16) => Element::Uint16,
                Some(Element::Int64 | Element::Uint64) => Element::Uint64,
                Some(Element::Min16Int | Element::Min16Uint) => Element::Min16Uint,
                _ => return self.fail_on_type(span, "{} cannot be unsigned", ty),
            };
            ty = self.types.numeric(ty).map_or(ty, |numeric| types::numeric(unsigned, numeric.shape));
        }
        if modifiers.has(ORIENTATIONS) {
            if (modifiers & ORIENTATIONS).count() > 1 {
                return self.fail(span, "'row_major' and 'column_major' cannot be combined");
            }
            if !self.is_matrix(self.types.innermost(ty)) {
                return self.fail_on_type(span, "only a matrix has an orientation, and {} is not one", ty);
            }
            ty = self
                .types
                .decorate(ty, |old| Decoration { row_major: Some(modifiers.has(Modifiers::ROW_MAJOR)), ..old });
        }
        if modifiers.has(NORMALIZATIONS) {
            if (modifiers & NORMALIZATIONS).count() > 1 {
                return self.fail(span, "'unorm' and 'snorm' cannot be combined");
            }
            if !element.is_some_and(Element::is_float) {
                return self.fail_on_type(span, "'unorm' and 'snorm' need a floating-point type, not {}", ty);
            }
            let normalization =
                if modifiers.has(Modifiers::UNORM) { Normalization::Unsigned } else { Normalization::Signed };
            ty = self.types.decorate(ty, |old| Decoration { normalization, ..old });
        }
        Ok(ty)
    }

    pub(super) fn type_name(&mut self, name: &ast::TypeName) -> Checked<TypeId> {
        let (ty, _) = self.specifiers(&name.specifiers)?;
        self.with_dimensions(ty, name.dimensions)
    }

    #[inline]
    pub(super) fn with_dimensions(&mut self, element: TypeId, dimensions: List<ast::Expression>) -> Checked<TypeId> {
        let ast = self.ast;
        ast[dimensions].iter().rev().try_fold(element, |ty, size| self.array_of(ty, size))
    }

    fn array_of(&mut self, element: TypeId, size: &ast::Expression) -> Checked<TypeId> {
        if matches!(self.types.kind(element), Kind::Void | Kind::Array(_, None) | Kind::String) {
            return self.fail_on_type(size.span, "an array cannot have elements of type {}", element);
        }
        if self.type_depth(element) >= MAX_TYPE_DEPTH {
            return self.fail(size.span, "arrays and structs are nested too deeply");
        }
        let length = match size.kind {
            ast::ExpressionKind::Omitted => None,
            _ => match self.integer_constant(size, "an array size")? {
                length @ 1..=MAX_ARRAY_LENGTH => Some(length as u32),
                ..=0 => return self.fail(size.span, "an array size must be positive"),
                _ => return self.fail(size.span, "the array is too large"),
            },
        };
        Ok(self.types.intern(Kind::Array(element, length)))
    }

    /// The type that an expression spells, if it spells one: the parser cannot always tell.
    pub(super) fn as_type(&mut self, expression: &ast::Expression) -> Checked<Option<TypeId>> {
        let ast = self.ast;
        let (entity, segment) = match expression.kind {
            ast::ExpressionKind::Type(name) => return self.type_name(&ast[name]).map(Some),
            ast::ExpressionKind::Index(..) => return self.as_array_type(expression),
            ast::ExpressionKind::Name(_) | ast::ExpressionKind::Path(_) => self.named_entity(expression)?,
            _ => return Ok(None),
        };
        if !self.is_type(entity) {
            return Ok(None);
        }
        let (ty, _) = self.entity_type(entity, &segment)?;
        Ok(Some(self.with_default_orientation(ty)))
    }

    fn as_array_type(&mut self, outermost: &ast::Expression) -> Checked<Option<TypeId>> {
        let (ast, mut expression) = (self.ast, outermost);
        let mut sizes = Vec::new();
        while let ast::ExpressionKind::Index(base, size) = expression.kind {
            sizes.push(&ast[size]);
            expression = &ast[base];
        }
        let Some(element) = self.as_type(expression)? else { return Ok(None) };
        sizes.into_iter().try_fold(element, |ty, size| self.array_of(ty, size)).map(Some)
    }

    /// What a name or a path stands for, and its last segment.
    #[inline]
    pub(super) fn named_entity(&mut self, expression: &ast::Expression) -> Checked<(Entity, ast::Segment)> {
        match expression.kind {
            ast::ExpressionKind::Name(symbol) => {
                let name = ast::Name { symbol, span: expression.span };
                Ok((self.resolve_name(name, Wanted::Anything, "identifier")?, ast::Segment { name, arguments: None }))
            }
            ast::ExpressionKind::Path(path) => {
                self.resolve_path(path, Wanted::Anything, "identifier").map(|(entity, last)| (entity, *last))
            }
            _ => self.fail(expression.span, "expected a name"),
        }
    }
}
