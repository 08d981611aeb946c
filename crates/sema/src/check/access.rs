//! Fields, swizzles and subscripts, and whether what they reach may be written.

use super::convert::Manner;
use super::scope::Wanted;
use super::*;
use crate::tree::{CastKind, Components, Storage};
use hlslc_interface::{Dimension, ResourceKind};

impl Checker<'_> {
    /// A constant buffer stands for the struct in it.
    pub(super) fn look_through_buffer(&mut self, value: ExpressionId) -> ExpressionId {
        match self.types.kind(self.type_of(value)) {
            Kind::Resource { kind: ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, element, .. } => {
                self.add(ExpressionKind::Contents(value), element, self.span_of(value))
            }
            _ => value,
        }
    }

    #[inline(never)]
    pub(super) fn member_access(&mut self, base: ExpressionId, name: ast::Name) -> Checked<ExpressionId> {
        let base = self.look_through_buffer(base);
        let ty = self.type_of(base);
        if self.options.records_names {
            self.offer_builtin_members(name, ty);
        }
        match self.types.kind(ty) {
            Kind::Numeric(numeric, _) => self.swizzle(base, numeric, name),
            Kind::Struct(id) => {
                let scope = self.members_of(id, name.span)?;
                let entity = self.resolve_member(scope, name, Wanted::Anything)?;
                self.member_value(base, entity, &ast::Segment { name, arguments: None })
            }
            Kind::InputPatch(_, length) | Kind::OutputPatch(_, length) if self.text(name.symbol) == "Length" => {
                Ok(self.add_constant(Constant::Integer(length.into()), Element::Uint, name.span))
            }
            Kind::Array(_, Some(length)) if self.text(name.symbol) == "Length" => match self.options.version {
                LanguageVersion::V2016 => {
                    Ok(self.add_constant(Constant::Integer(length.into()), Element::Uint, name.span))
                }
                _ => self.fail(name.span, "an array has a 'Length' only with -HV 2016"),
            },
            _ => {
                self.fail(name.span, format!("no field named '{}' in '{}'", self.text(name.symbol), self.describe(ty)))
            }
        }
    }

    fn member_value(&mut self, base: ExpressionId, entity: Entity, segment: &ast::Segment) -> Checked<ExpressionId> {
        match entity {
            Entity::Field(owner, index) => self.field(base, owner, index, segment.name),
            _ => self.entity_value(entity, segment),
        }
    }

    /// Looks up the `Base::name` of `object.Base::name`, or the `name<T>` of `object.name<T>`.
    pub(super) fn member_by_path(&mut self, owner: StructId, path: &[ast::Segment]) -> Checked<Entity> {
        let (last, qualifier) = path.split_last().ok_or(Failed)?;
        let own = self.members_of(owner, last.name.span)?;
        let scope = match qualifier.first() {
            Some(first)
                if self.member(own, first.name.symbol, Wanted::TypeOrNamespace).is_some()
                    && first.arguments.is_none() =>
            {
                self.within(own, |this| this.resolve_qualifier(qualifier))?
            }
            _ => self.resolve_qualifier(qualifier)?,
        };
        self.resolve_member(scope.unwrap_or(own), last.name, Wanted::Anything)
    }

    #[inline(never)]
    pub(super) fn qualified_member_access(
        &mut self,
        base: Id<ast::Expression>,
        path: ast::Path,
    ) -> Checked<ExpressionId> {
        let base = self.operand(base).map(|base| self.look_through_buffer(base))?;
        let path = &self.ast[path];
        let last = path.last().ok_or(Failed)?;
        let Some(owner) = self.types.as_struct(self.type_of(base)) else {
            return self.fail_on_type(last.name.span, "{} has no such field", self.type_of(base));
        };
        let entity = self.member_by_path(owner, path)?;
        self.member_value(base, entity, last)
    }

    /// The part of `object` that is an `owner`.
    pub(super) fn as_owner(&mut self, object: ExpressionId, owner: StructId, name: ast::Name) -> Checked<ExpressionId> {
        let mut path = SmallVec::<[_; 4]>::new();
        if !self.find_part(self.type_of(object), owner, &mut path) {
            return self.fail_on_name(name, "{} is not a member of this object");
        }
        let span = self.span_of(object);
        Ok(path
            .into_iter()
            .rev()
            .fold(object, |whole, (index, ty)| self.add(ExpressionKind::Field(whole, index), ty, span)))
    }

    /// Looks for `part` among the bases and anonymous members of `ty`, and gives the fields on the way, last first.
    fn find_part(&self, ty: TypeId, part: StructId, path: &mut SmallVec<[(u32, TypeId); 4]>) -> bool {
        let Some(id) = self.types.as_struct(ty) else { return false };
        if id == part {
            return true;
        }
        let mut fields = (0..).zip(&self.program[id].fields);
        let found = fields.find(|(_, field)| field.name == Symbol::EMPTY && self.find_part(field.ty, part, path));
        path.extend(found.map(|(index, field)| (index, field.ty)));
        found.is_some()
    }

    pub(super) fn field(
        &mut self,
        object: ExpressionId,
        owner: StructId,
        index: u32,
        name: ast::Name,
    ) -> Checked<ExpressionId> {
        let object = self.as_owner(object, owner, name)?;
        Ok(self.add(ExpressionKind::Field(object, index), self.program[owner].fields[index as usize].ty, name.span))
    }

    fn swizzle(&mut self, base: ExpressionId, numeric: Numeric, name: ast::Name) -> Checked<ExpressionId> {
        let text = self.text(name.symbol).as_bytes();
        let kind = match numeric.shape {
            Shape::Matrix(rows, columns) => {
                matrix_components(text, rows, columns).map(|it| (ExpressionKind::MatrixSwizzle(base, it), it))
            }
            shape if shape.is_long() => None,
            shape => vector_components(text, shape.count() as u8).map(|it| (ExpressionKind::Swizzle(base, it), it)),
        };
        match kind {
            Some((kind, components)) => {
                Ok(self.add(kind, types::numeric(numeric.element, Shape::of_length(components.count)), name.span))
            }
            None => self.fail(
                name.span,
                format!(
                    "'{}' is not a valid swizzle of '{}'",
                    self.text(name.symbol),
                    self.describe(self.type_of(base))
                ),
            ),
        }
    }

    #[inline(never)]
    pub(super) fn index(
        &mut self,
        base: Id<ast::Expression>,
        index: Id<ast::Expression>,
        span: Span,
    ) -> Checked<ExpressionId> {
        let ast = self.ast;
        let base = match ast[base].kind {
            ast::ExpressionKind::Name(_) | ast::ExpressionKind::Path(_) => match self.named_entity(&ast[base])? {
                (Entity::Heap { is_sampler }, _) => return self.heap_entry(is_sampler, index, span),
                (entity, segment) => self.entity_value(entity, &segment),
            },
            ast::ExpressionKind::Index(inner, first) => match ast[inner].kind {
                ast::ExpressionKind::Member(object, symbol) if matches!(self.text(symbol), "mips" | "sample") => {
                    let (object, name) = (self.operand(object)?, ast::Name { symbol, span: ast[inner].span });
                    if self.types.as_resource(self.type_of(object)).and_then(ResourceKind::dimension).is_some() {
                        return self.double_subscript(object, name, first, index);
                    }
                    let (member, first) = (self.member_access(object, name)?, self.operand(first)?);
                    self.subscript(member, first, ast[base].span)
                }
                _ => self.operand(base),
            },
            _ => self.operand(base),
        };
        let index = self.operand(index);
        self.subscript(base?, index?, span)
    }

    fn heap_entry(&mut self, is_sampler: bool, index: Id<ast::Expression>, span: Span) -> Checked<ExpressionId> {
        let index = self.operand(index)?;
        let index = self.convert(index, types::UINT)?;
        let ty = self.types.intern(Kind::HeapEntry { is_sampler });
        Ok(self.add(ExpressionKind::Heap { index, is_sampler_heap: is_sampler }, ty, span))
    }

    /// `texture.mips[level][coordinate]` and `texture.sample[index][coordinate]`.
    fn double_subscript(
        &mut self,
        resource: ExpressionId,
        name: ast::Name,
        first: Id<ast::Expression>,
        second: Id<ast::Expression>,
    ) -> Checked<ExpressionId> {
        let ty = self.type_of(resource);
        let exists =
            self.types.as_resource(ty).zip(self.types.as_resource(ty).and_then(ResourceKind::dimension)).is_some_and(
                |(kind, dimension)| {
                    if self.text(name.symbol) == "mips" {
                        dimension.has_levels() && !kind.is_writable()
                    } else {
                        dimension.is_multisampled()
                    }
                },
            );
        if !exists {
            return self.member_access(resource, name);
        }
        let (first, coordinate) = (self.operand(first)?, self.operand(second)?);
        let first = self.convert(first, types::UINT)?;
        self.element(resource, coordinate, Some(first), name.span)
    }

    fn element(
        &mut self,
        resource: ExpressionId,
        coordinate: ExpressionId,
        level_or_sample: Option<ExpressionId>,
        span: Span,
    ) -> Checked<ExpressionId> {
        let ty = self.type_of(resource);
        let (dimension, element) = match self.types.kind(ty) {
            Kind::Resource { kind: ResourceKind::StructuredBuffer(_), element, .. } => (Dimension::Buffer, element),
            Kind::Resource {
                kind: ResourceKind::Image(dimension, _) | ResourceKind::SampledImage(dimension),
                element,
                ..
            } if !dimension.is_cube() => (dimension, element),
            _ => return self.fail_on_type(span, "{} cannot be indexed", ty),
        };
        let target = types::numeric(Element::Uint, Shape::of_length(dimension.coordinates()));
        let coordinate = self.convert(coordinate, target)?;
        Ok(self.add(ExpressionKind::Element { resource, coordinate, level_or_sample }, element, span))
    }

    fn subscript(&mut self, base: ExpressionId, index: ExpressionId, span: Span) -> Checked<ExpressionId> {
        let base = self.characters(base);
        let ty = self.type_of(base);
        let (part, length) = match self.types.kind(ty) {
            Kind::Array(element, length) => (element, length),
            Kind::InputPatch(element, count) | Kind::OutputPatch(element, count) => (element, Some(count)),
            Kind::Numeric(Numeric { element, shape: Shape::Vector(size) }, _) => {
                (types::scalar(element), Some(size.into()))
            }
            Kind::Numeric(Numeric { element, shape: Shape::Matrix(rows, columns) }, _) => {
                (types::numeric(element, Shape::Vector(columns.into())), Some(rows.into()))
            }
            Kind::Node(..) => return self.node_element(base, &[index], span),
            _ => {
                return self
                    .overloaded_operator("[]", base, &[index], span)
                    .unwrap_or_else(|| self.element(base, index, None, span));
            }
        };
        let index = match self.numeric_of(index) {
            Some(Numeric { shape, .. }) if shape.count() > 1 && self.types.is_aggregate(ty) => {
                return self.fail_on_type(
                    self.span_of(index),
                    "an index must be a scalar, not {}",
                    self.type_of(index),
                );
            }
            Some(Numeric { element, shape }) => {
                self.warn_of_truncation(shape, Shape::Scalar, span);
                let target = if element.is_integer() && !element.is_unsigned() { types::INT } else { types::UINT };
                self.convert_at(index, target, Manner::Explicit, span)?
            }
            None => {
                return self.fail_on_type(
                    self.span_of(index),
                    "an index must be a number, not {}",
                    self.type_of(index),
                );
            }
        };
        if let (Some(Constant::Integer(position)), Some(length)) = (self.folded(index), length) {
            // A struct's one-element array is C's idiom for a longer one.
            if length != 1
                || !matches!(self.program[base].kind, ExpressionKind::Field(..))
                || !self.types.is_aggregate(ty)
            {
                self.check_bounds(position, length, ty, self.span_of(index))?;
            }
        }
        Ok(self.add(ExpressionKind::Index(base, index), part, span))
    }

    fn check_bounds(&mut self, position: i64, length: u32, ty: TypeId, span: Span) -> Checked<()> {
        // Templates and macros guard such accesses with constant conditions.
        if (0..i64::from(length)).contains(&position) || self.in_function() && !self.context.flow.is_reachable {
            return Ok(());
        }
        let message = format!("index {position} is out of bounds for '{}'", self.describe(ty));
        if self.options.version == LanguageVersion::V2016 && self.types.is_aggregate(ty) {
            self.warn("array-bounds", span, message);
            return Ok(());
        }
        self.fail(span, message)
    }

    pub(super) fn require_writable(&mut self, place: ExpressionId, span: Span) -> Checked<()> {
        let kind = self.program[place].kind;
        let constant = |this: &mut Self, symbol| {
            this.fail_on_name(ast::Name { symbol, span }, "{} is constant, so it cannot be modified")
        };
        match kind {
            ExpressionKind::Local(local) if self.program[local].is_const => constant(self, self.program[local].name),
            ExpressionKind::Local(_) => Ok(()),
            ExpressionKind::Global(id) => match (&self.program[id].storage, self.program[id].name) {
                (Storage::Uniform | Storage::BufferMember(_), _) if self.options.backwards_compatible => {
                    self.specials.written_uniforms.push(id);
                    Ok(())
                }
                (Storage::Uniform | Storage::BufferMember(_), symbol) if !self.has_storage_class(id) => self
                    .fail_on_name(
                        ast::Name { symbol, span },
                        "{} is a uniform, so it cannot be modified; a global variable needs 'static'",
                    ),
                (_, symbol) if self.program[id].is_const => constant(self, symbol),
                _ => Ok(()),
            },
            ExpressionKind::Field(base, index) => {
                let field = self.types.as_struct(self.type_of(base)).map(|id| &self.program[id].fields[index as usize]);
                match field.filter(|field| field.is_const) {
                    Some(field) => constant(self, field.name),
                    None => self.require_writable(base, span),
                }
            }
            ExpressionKind::Swizzle(base, components) | ExpressionKind::MatrixSwizzle(base, components) => {
                let all = components.as_slice();
                if (1..all.len()).any(|index| all[..index].contains(&all[index])) {
                    return self.fail(span, "a swizzle that repeats a component cannot be modified");
                }
                self.require_writable(base, span)
            }
            ExpressionKind::Index(base, _)
                if matches!(self.types.kind(self.type_of(base)), Kind::InputPatch(..) | Kind::OutputPatch(..)) =>
            {
                self.fail(span, "a patch is read-only")
            }
            ExpressionKind::Index(base, _) => self.require_writable(base, span),
            ExpressionKind::Element { resource: holder, .. } | ExpressionKind::Contents(holder) => {
                let is_writable = match self.types.kind(self.type_of(holder)) {
                    Kind::Resource { kind, .. } => kind.is_writable(),
                    Kind::Node(object, _) => object.holds_records() && object.is_writable(),
                    _ => true,
                };
                if is_writable { Ok(()) } else { self.fail_on_type(span, "{} is read-only", self.type_of(holder)) }
            }
            ExpressionKind::Cast(CastKind::Reshape | CastKind::Flat | CastKind::Place, base)
                if self.truncation_as_swizzle(place, base) || self.cast_as_place(place, base) =>
            {
                self.require_writable(base, span)
            }
            ExpressionKind::Assign(..)
            | ExpressionKind::Compound(..)
            | ExpressionKind::Step { is_postfix: false, .. } => Ok(()),
            _ => self.fail(span, "this expression is a value, so it cannot be modified"),
        }
    }

    /// A cast that only drops components may be assigned to, as the swizzle that it amounts to.
    fn truncation_as_swizzle(&mut self, cast: ExpressionId, base: ExpressionId) -> bool {
        let Some((source, target)) = self.numeric_of(base).zip(self.numeric_of(cast)) else { return false };
        let count = target.shape.count() as u8;
        self.program[cast].kind = match (source.shape, target.shape) {
            (_, Shape::Matrix(..) | Shape::Vector(1)) => return false,
            (shape, _) if shape.is_long() => return false,
            (Shape::Matrix(_, columns), _) => ExpressionKind::MatrixSwizzle(
                base,
                Components { indices: [0, 1, 2, 3].map(|at| at / columns * 4 + at % columns), count },
            ),
            _ => ExpressionKind::Swizzle(base, Components { indices: [0, 1, 2, 3], count }),
        };
        true
    }

    /// Declared `const`, or a uniform that holds only data.
    pub(super) fn is_const_global(&self, id: GlobalId) -> bool {
        let global = &self.program[id];
        let is_uniform = matches!(global.storage, Storage::Uniform | Storage::BufferMember(_))
            && !self.options.backwards_compatible
            && !self.has_storage_class(id);
        global.is_const || is_uniform && !self.leaves(global.ty).has_objects
    }

    fn has_storage_class(&self, global: GlobalId) -> bool {
        self.program[global].binding.as_ref().is_some_and(|binding| binding.spirv.storage_class.is_some())
    }
}

fn vector_components(text: &[u8], size: u8) -> Option<Components> {
    let letters = if matches!(text.first()?, b'r' | b'g' | b'b' | b'a') { b"rgba" } else { b"xyzw" };
    let mut components = Components { indices: [0; 4], count: text.len() as u8 };
    for (position, letter) in text.iter().enumerate() {
        *components.indices.get_mut(position)? =
            letters[..size as usize].iter().position(|known| known == letter)? as u8;
    }
    Some(components)
}

/// `_m00_m11` counts from zero and `_11_22` from one.
fn matrix_components(mut text: &[u8], rows: u8, columns: u8) -> Option<Components> {
    let mut components = Components { indices: [0; 4], count: 0 };
    let (prefix, first): (&[u8], _) = if text.starts_with(b"_m") { (b"_m", b'0') } else { (b"_", b'1') };
    while !text.is_empty() {
        let [row, column, rest @ ..] = text.strip_prefix(prefix)? else { return None };
        let (row, column) = (row.checked_sub(first)?, column.checked_sub(first)?);
        *components.indices.get_mut(components.count as usize)? =
            (row < rows && column < columns).then(|| 4 * row + column)?;
        components.count += 1;
        text = rest;
    }
    Some(components)
}
