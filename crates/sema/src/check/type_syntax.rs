//! From the syntax of a type to the type.

use super::scope::Wanted;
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

/// `const` on a reference changes nothing.
#[inline(always)]
fn combine(written: Modifiers, inherited: Modifiers) -> Modifiers {
    inherited | if inherited.has(Modifiers::REFERENCE) { written.without(Modifiers::CONST) } else { written }
}

impl<'a> Checker<'a> {
    /// The type, and the modifiers written together with those that a typedef brings.
    #[inline(always)]
    pub(super) fn specifiers(&mut self, specifiers: &ast::Specifiers) -> Checked<(TypeId, Modifiers)> {
        self.context.packs_rows = specifiers.packs_rows;
        if let (ast::BaseType::Name(symbol), None) = (specifiers.base, specifiers.packs_rows)
            && !specifiers.modifiers.has(TYPE_MODIFIERS)
            && let Some((ty, inherited)) = self.scopes.unhidden_type(symbol)
        {
            self.record_use(ast::Name { symbol, span: specifiers.span }, None, Entity::Type(ty, inherited));
            return Ok((ty, combine(specifiers.modifiers, inherited)));
        }
        self.any_specifiers(specifiers)
    }

    fn any_specifiers(&mut self, specifiers: &ast::Specifiers) -> Checked<(TypeId, Modifiers)> {
        let (mut ty, inherited) = self.base_type(specifiers)?;
        if specifiers.modifiers.has(TYPE_MODIFIERS) {
            ty = self.modify(ty, specifiers.modifiers, specifiers.span)?;
        }
        Ok((self.with_default_orientation(ty), combine(specifiers.modifiers, inherited)))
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
            ast::BaseType::Struct(id) => self.struct_specifier(id)?,
            ast::BaseType::Enum(id) => self.enum_specifier(&ast[id])?,
            ast::BaseType::DeclType(operand) => {
                let value = self.unevaluated(&ast[operand])?;
                return Ok((self.type_of(value), self.declared_qualifiers(&ast[operand], value)?));
            }
        };
        Ok((ty, Modifiers::NONE))
    }

    /// What `decltype` adds to the type of an expression.
    fn declared_qualifiers(&mut self, syntax: &ast::Expression, value: ExpressionId) -> Checked<Modifiers> {
        let constness = |is_const| if is_const { Modifiers::CONST } else { Modifiers::NONE };
        Ok(match self.program[value].kind {
            ExpressionKind::Index(..) | ExpressionKind::Swizzle(..) | ExpressionKind::MatrixSwizzle(..)
                if self.is_place(value) =>
            {
                Modifiers::REFERENCE | constness(self.is_const(value))
            }
            _ => constness(self.is_declared_const(syntax, value)?),
        })
    }

    fn is_declared_const(&mut self, syntax: &ast::Expression, value: ExpressionId) -> Checked<bool> {
        use ast::ExpressionKind::{Member, MemberPath, Name, Path};
        let is_name = matches!(syntax.kind, Name(_) | Path(_) | Member(..) | MemberPath(..));
        Ok(match self.program[value].kind {
            // As in C++, a scalar that is returned is never `const`.
            ExpressionKind::Call(function, _) => {
                self.functions[function.index()].returns_const
                    && self.numeric_of(value).is_none_or(|numeric| numeric.shape != Shape::Scalar)
            }
            _ if !is_name => false,
            ExpressionKind::Local(local) => self.program[local].is_const,
            ExpressionKind::Global(global) => self.is_const_global(global),
            ExpressionKind::Field(base, index) => self
                .types
                .as_struct(self.type_of(base))
                .is_some_and(|id| self.program[id].fields[index as usize].is_const),
            ExpressionKind::Constant(_) if matches!(syntax.kind, Name(_) | Path(_)) => {
                !matches!(self.named_entity(syntax)?.0, Entity::Number(..))
            }
            _ => false,
        })
    }

    /// The type that `entity` names with the segment's template arguments.
    #[inline]
    pub(super) fn entity_type(&mut self, entity: Entity, segment: &ast::Segment) -> Checked<(TypeId, Modifiers)> {
        match (entity, segment.arguments) {
            (Entity::Type(ty, modifiers), None) => Ok((ty, modifiers)),
            _ => self.deeper(4, segment.name.span, |this| this.template_type(entity, segment)),
        }
    }

    fn template_type(&mut self, entity: Entity, segment: &ast::Segment) -> Checked<(TypeId, Modifiers)> {
        match self.template_behind(entity) {
            Entity::Generic(generic) => self.generic_type(generic, segment).map(|ty| (ty, Modifiers::NONE)),
            Entity::Template(template) if self.is_type(Entity::Template(template)) => {
                match self.instance(template, segment)? {
                    Entity::Type(ty, modifiers) => Ok((ty, modifiers)),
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
            Entity::Template(template) => self.templates[template].names_type(),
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
    pub(super) fn as_type(&mut self, expression: &ast::Expression) -> Checked<Option<(TypeId, Modifiers)>> {
        let (element, sizes) = self.split_subscripts(expression);
        let (ty, modifiers) = match element.kind {
            ast::ExpressionKind::Type(name) => {
                let (ty, modifiers) = self.specifiers(&self.ast[name].specifiers)?;
                (self.with_dimensions(ty, self.ast[name].dimensions)?, modifiers)
            }
            ast::ExpressionKind::Name(_) | ast::ExpressionKind::Path(_) => match self.named_entity(element)? {
                (entity, segment) if self.is_type(entity) => {
                    let (ty, modifiers) = self.entity_type(entity, &segment)?;
                    (self.with_default_orientation(ty), modifiers)
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        if modifiers.has(Modifiers::REFERENCE) && !sizes.is_empty() {
            return self.fail(expression.span, "an array cannot hold references");
        }
        sizes.into_iter().try_fold(ty, |ty, size| self.array_of(ty, size)).map(|ty| Some((ty, modifiers)))
    }

    /// The `T` of `T[N][M]`, and its sizes from the last to the first.
    pub(super) fn split_subscripts<'s>(
        &self,
        mut expression: &'s ast::Expression,
    ) -> (&'s ast::Expression, Vec<&'s ast::Expression>)
    where
        'a: 's,
    {
        let (ast, mut sizes) = (self.ast, Vec::new());
        while let ast::ExpressionKind::Index(base, size) = expression.kind {
            sizes.push(&ast[size]);
            expression = &ast[base];
        }
        (expression, sizes)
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
