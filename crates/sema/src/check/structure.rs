//! Structs, their fields, and enums.

use hlslc_interface::Scalar;

use super::annotation::INTERPOLATIONS;
use super::attribute::Subject;
use super::leaves::Leaves;
use super::scope::{Base, Wanted};
use super::template::{TemplateArguments, TemplateId};
use super::type_syntax::MAX_TYPE_DEPTH;
use super::variable::{COMMON_MODIFIERS, Declared};
use super::*;
use crate::fold;
use crate::tree::{Field, Struct, Varying};

/// Every phase walks through nested structs, whose size can double with each declaration.
const MAX_NESTED_FIELDS: u32 = 1 << 14;
const FIELD_MODIFIERS: Modifiers = Modifiers::union(&[COMMON_MODIFIERS, INTERPOLATIONS, Modifiers::VOLATILE]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Declared,
    Defining,
    Complete,
}

#[derive(Clone)]
pub(super) struct StructInfo {
    pub ty: TypeId,
    pub scope: ScopeId,
    pub progress: Progress,
    pub instance_of: Option<(TemplateId, TemplateArguments)>,
    /// An instance with a definition of its own.
    pub is_specialized: bool,
    /// A struct inside an instance is defined only when it is needed.
    pub pending: Option<Id<ast::Struct>>,
    pub leaves: Leaves,
    /// The index of each field's first leaf.
    pub first_leaves: Vec<u64>,
    pub depth: u32,
    /// Its fields and theirs, with one element standing for an array.
    nested_fields: u32,
    /// The size and alignment, if it holds only data.
    pub layout: Option<(u64, u64)>,
    is_interface: bool,
    is_final: bool,
    /// The type of the last bit field, and how much of its storage unit is taken.
    pub open_unit: Option<(Scalar, u32)>,
}

#[derive(Clone)]
pub(super) struct EnumInfo {
    pub name: Symbol,
    pub scope: ScopeId,
    pub is_scoped: bool,
    /// Whether its underlying type was written, or follows from its being scoped.
    pub is_fixed: bool,
    pub values: Vec<i64>,
}

fn plain_field(name: ast::Name, ty: TypeId) -> Field {
    Field {
        name: name.symbol,
        ty,
        is_base: false,
        bits: None,
        is_const: false,
        is_precise: false,
        coherence: Default::default(),
        varying: Varying::default(),
        vulkan_offset: None,
        payload_access: None,
        span: name.span,
    }
}

impl Checker<'_> {
    pub(super) fn new_struct(&mut self, name: ast::Name, parent: ScopeId) -> StructId {
        let id = StructId(self.structs.len() as u32);
        let qualifier = self.scopes.qualifier(parent);
        self.program.structs.push(Struct {
            name: name.symbol,
            qualifier,
            is_class: false,
            arguments: Vec::new(),
            fields: Vec::new(),
            is_ray_payload: false,
            tracks_sharing: false,
            span: name.span,
        });
        let (ty, scope) = (self.types.intern(Kind::Struct(id)), self.scopes.add(parent, name.symbol));
        self.scopes.get_mut(scope).owner = Some(id);
        self.structs.push(StructInfo {
            ty,
            scope,
            progress: Progress::Declared,
            instance_of: None,
            is_specialized: false,
            pending: None,
            leaves: Leaves::default(),
            first_leaves: Vec::new(),
            depth: 1,
            nested_fields: 0,
            layout: None,
            is_interface: false,
            is_final: false,
            open_unit: None,
        });
        id
    }

    pub(super) fn builtin_struct(&mut self, symbol: Symbol, fields: &[(&str, TypeId)]) -> StructId {
        let id = self.new_struct(ast::Name { symbol, span: Span::NONE }, ScopeId::GLOBAL);
        for &(name, ty) in fields {
            let name = ast::Name { symbol: self.interner.intern(name), span: Span::NONE };
            let entity = self.add_field(id, plain_field(name, ty));
            self.scopes.insert(self.structs[id.index()].scope, name, entity);
        }
        self.close_struct(id);
        self.structs[id.index()].is_final = true;
        id
    }

    /// A struct where a type is expected: a definition, or `struct S` naming an earlier one.
    pub(super) fn struct_specifier(&mut self, written: Id<ast::Struct>) -> Checked<TypeId> {
        let syntax = &self.ast[written];
        if syntax.members.is_none()
            && let Ok((entity, last)) =
                self.on_trial(|this| this.resolve_path(syntax.path, Wanted::TypeOrNamespace, "type"))
        {
            return self.entity_type(entity, last).map(|(ty, _)| ty);
        }
        self.struct_declaration(written, List::EMPTY)
    }

    pub(super) fn struct_declaration(
        &mut self,
        written: Id<ast::Struct>,
        outer_attributes: List<ast::Attribute>,
    ) -> Checked<TypeId> {
        let syntax = &self.ast[written];
        let unnamed = ast::Segment { name: ast::Name { symbol: Symbol::EMPTY, span: syntax.span }, arguments: None };
        let (last, qualifier) = self.ast[syntax.path].split_last().unwrap_or((&unnamed, &[]));
        let name = last.name;
        let earlier = match self.resolve_qualifier(qualifier)? {
            Some(scope) => Some(self.resolve_member(scope, name, Wanted::TypeOrNamespace)?),
            None if name.symbol == Symbol::EMPTY => None,
            None => self.declared_here(name.symbol).filter(|&entity| entity != Entity::Poisoned),
        };
        let id = match earlier {
            _ if last.arguments.is_some() => {
                return self.fail(name.span, "a specialisation must start with 'template<>'");
            }
            Some(old) => {
                let earlier = if let Entity::Type(ty, _) = old { self.types.as_struct(ty) } else { None };
                let is_open =
                    |id: &StructId| syntax.members.is_none() || self.structs[id.index()].progress == Progress::Declared;
                earlier.filter(is_open).ok_or_else(|| self.redefinition(name, old))?
            }
            None => {
                let parent = self.enclosing_scope();
                let id = self.new_struct(name, parent);
                self.bind(name, Entity::of_type(self.structs[id.index()].ty));
                id
            }
        };
        if syntax.members.is_some() {
            let attributes = self.attributes(outer_attributes, Subject::Struct)?.unwrap_or_default();
            (self.program[id].is_ray_payload, self.program[id].tracks_sharing) =
                (attributes.is_ray_payload, attributes.tracks_sharing);
            if !qualifier.is_empty() {
                let scope = self.structs[id.index()].scope;
                let outer = self.definition_scope(self.scopes.get(scope).parent.ok_or(Failed)?);
                self.scopes.reparent(scope, outer);
            }
            if self.context.instantiation.is_some() && !self.in_function() && name.symbol != Symbol::EMPTY {
                self.structs[id.index()].pending = Some(written);
            } else {
                self.deeper(4, name.span, |this| this.define_struct(id, written))?;
            }
        }
        Ok(self.structs[id.index()].ty)
    }

    pub(super) fn define_struct(&mut self, id: StructId, written: Id<ast::Struct>) -> Checked<()> {
        let (info, syntax) = (&mut self.structs[id.index()], &self.ast[written]);
        (info.progress, info.is_interface, info.is_final) = (Progress::Defining, syntax.is_interface, syntax.is_final);
        let (ty, scope, ast) = (info.ty, info.scope, self.ast);
        (self.program[id].is_class, self.program[id].span) = (syntax.is_class, syntax.span);
        self.open_structs += 1;
        let result = self.within(scope, |this| {
            let attributes = this.attributes(syntax.attributes, Subject::Struct);
            this.program[id].is_ray_payload |= matches!(&attributes, Ok(Some(attributes)) if attributes.is_ray_payload);
            this.program[id].tracks_sharing |= matches!(&attributes, Ok(Some(attributes)) if attributes.tracks_sharing);
            let bases = (0..syntax.bases.len()).try_for_each(|position| this.inherit(id, written, position));
            let span = ast[syntax.path].last().map_or(syntax.span, |last| last.name.span);
            this.bind(ast::Name { symbol: this.program[id].name, span }, Entity::of_type(ty));
            for member in syntax.members.map_or(&[][..], |members| &ast[members]) {
                let result = this.declaration(member);
                this.account_for(result);
            }
            attributes.and(bases)
        });
        self.close_struct(id);
        self.open_structs -= 1;
        if self.open_structs == 0 {
            self.look_at_waiting_templates();
            for method in std::mem::take(&mut self.waiting_methods) {
                self.check_body(method);
            }
        }
        result.and_then(|()| self.check_payload(id))
    }

    fn close_struct(&mut self, id: StructId) {
        self.structs[id.index()].layout = self.struct_layout(id);
        self.structs[id.index()].progress = Progress::Complete;
    }

    fn inherit(&mut self, id: StructId, written: Id<ast::Struct>, position: usize) -> Checked<()> {
        let syntax = &self.ast[self.ast[written].bases][position];
        let (ty, span) = (self.type_name(syntax)?, syntax.specifiers.span);
        let Some(base) = self.types.as_struct(ty) else {
            return self.fail_on_type(span, "a base must be a struct or an interface, not {}", ty);
        };
        self.require_complete(ty, span)?;
        let StructInfo { scope, is_interface, is_final, depth, .. } = self.structs[base.index()];
        if is_final || depth >= MAX_TYPE_DEPTH {
            return self.fail_on_type(span, "{} cannot be inherited from", ty);
        }
        if !is_interface && !self.program[id].fields.is_empty() {
            return self.fail(span, "a struct can have only one base that is not an interface");
        }
        let is_dependent = self.templates.is_dependent_base(written, position);
        self.scopes.get_mut(self.structs[id.index()].scope).bases.push(Base { scope, is_dependent });
        if !is_interface {
            self.add_field(id, Field { is_base: true, ..plain_field(ast::Name { symbol: Symbol::EMPTY, span }, ty) });
        }
        Ok(())
    }

    fn nested_fields(&self, ty: TypeId) -> u32 {
        self.types.as_struct(self.types.innermost(ty)).map_or(0, |id| self.structs[id.index()].nested_fields)
    }

    fn add_field(&mut self, owner: StructId, field: Field) -> Entity {
        let (leaves, depth) = (self.leaves(field.ty), self.type_depth(field.ty));
        let nested_fields = self.nested_fields(field.ty);
        let info = &mut self.structs[owner.index()];
        info.nested_fields += 1 + nested_fields;
        info.first_leaves.push(info.leaves.count);
        info.leaves = Leaves {
            count: info.leaves.count.saturating_add(leaves.count),
            has_objects: info.leaves.has_objects || leaves.has_objects,
        };
        info.depth = info.depth.max(depth + 1);
        self.program[owner].fields.push(field);
        Entity::Field(owner, info.first_leaves.len() as u32 - 1)
    }

    /// `struct { float x, y; };` inside a struct: a field without a name, whose members are named as the owner's.
    pub(super) fn anonymous_member(
        &mut self,
        owner: StructId,
        ty: TypeId,
        specifiers: &ast::Specifiers,
    ) -> Checked<()> {
        let syntax = ast::Declarator::plain(ast::Name { symbol: Symbol::EMPTY, span: specifiers.span });
        let (modifiers, attributes) = (specifiers.modifiers, List::EMPTY);
        self.field_declaration(owner, &Declared { ty, modifiers, attributes, syntax: &syntax })?;
        let mut inner = Vec::from_iter(self.types.as_struct(ty));
        while let Some(id) = inner.pop() {
            for index in 0..self.program[id].fields.len() {
                let Field { name: symbol, ty, span, .. } = self.program[id].fields[index];
                match symbol {
                    Symbol::EMPTY => inner.extend(self.types.as_struct(ty)),
                    _ => self.declare(ast::Name { symbol, span }, Entity::Field(id, index as u32))?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn field_declaration(
        &mut self,
        owner: StructId,
        &Declared { ty, modifiers, attributes, syntax }: &Declared,
    ) -> Checked<()> {
        let name = syntax.name;
        self.allow_modifiers(modifiers, FIELD_MODIFIERS, name, "a field")?;
        self.require_complete(ty, name.span)?;
        match self.types.kind(ty) {
            _ if self.structs[owner.index()].is_interface => {
                return self.fail(name.span, "an interface cannot have fields");
            }
            _ if syntax.initializer.is_some() => return self.fail(name.span, "a field cannot have a default value"),
            _ if self.type_depth(ty) >= MAX_TYPE_DEPTH => {
                return self.fail(name.span, "arrays and structs are nested too deeply");
            }
            _ if self.structs[owner.index()].nested_fields + self.nested_fields(ty) >= MAX_NESTED_FIELDS => {
                return self.fail(
                    name.span,
                    format!("the struct is too large: it holds more than {MAX_NESTED_FIELDS} fields"),
                );
            }
            Kind::Array(_, None) => return self.fail_on_name(name, "the field {} needs a length"),
            Kind::String | Kind::Subobject(_) | Kind::Effect => {
                return self.fail_on_type(name.span, "a field cannot have the type {}", ty);
            }
            _ => {}
        }
        let mut attributes = self.attributes(attributes, Subject::Field)?;
        let mut field = Field {
            is_const: modifiers.has(Modifiers::CONST),
            is_precise: modifiers.has(Modifiers::PRECISE),
            coherence: super::variable::coherence(modifiers),
            vulkan_offset: attributes.as_ref().and_then(|attributes| attributes.offset),
            varying: self.varying(modifiers, syntax.annotations, attributes.as_deref_mut(), name)?,
            payload_access: self.payload_access(syntax.annotations)?,
            ..plain_field(name, ty)
        };
        let open_unit = self.structs[owner.index()].open_unit.take();
        if let Some(width) = self.bit_width(&mut field, syntax.annotations)? {
            field.bits = self.place_bit_field(owner, &field, width, open_unit)?;
            // Padding needs a field only where it opens a unit.
            if name.symbol == Symbol::EMPTY && field.bits.is_none_or(|bits| bits.offset != 0) {
                return Ok(());
            }
        }
        let entity = self.add_field(owner, field);
        self.declare(name, entity)
    }

    /// The scope of a struct that is complete or being defined.
    pub(super) fn members_of(&mut self, id: StructId, span: Span) -> Checked<ScopeId> {
        if self.structs[id.index()].progress == Progress::Declared {
            self.require_complete(self.structs[id.index()].ty, span)?;
        }
        Ok(self.structs[id.index()].scope)
    }

    #[inline(always)]
    pub(super) fn require_complete(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        if self.types.numeric(ty).is_some() { Ok(()) } else { self.require_complete_non_numeric(ty, span) }
    }

    fn require_complete_non_numeric(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        let ty = self.types.innermost(ty);
        let is_complete = match self.types.kind(ty) {
            Kind::Struct(id) => {
                self.instantiate_if_pending(ty, span)?;
                self.structs[id.index()].progress == Progress::Complete
            }
            Kind::Void | Kind::Feedback(_) | Kind::SpirvConstant { .. } | Kind::HeapEntry { .. } => false,
            _ => true,
        };
        if is_complete { Ok(()) } else { self.fail_on_type(span, "the type {} is incomplete here", ty) }
    }

    pub(super) fn enum_specifier(&mut self, syntax: &ast::Enum) -> Checked<TypeId> {
        let name = syntax.name;
        let is_reference = syntax.is_reference();
        let earlier = if is_reference {
            self.lookup(name.symbol, Wanted::TypeOrNamespace)
        } else {
            self.declared_here(name.symbol)
        };
        let ty = match earlier {
            Some(Entity::Type(ty, _)) if matches!(self.types.kind(ty), Kind::Enum(..)) => ty,
            _ if is_reference => return self.fail_on_name(name, "the enum {} must be defined before it is used"),
            _ => self.new_enum(syntax)?,
        };
        let (Kind::Enum(index, element), Some(enumerators)) = (self.types.kind(ty), syntax.enumerators) else {
            return Ok(ty);
        };
        if !self.enums[index as usize].values.is_empty() {
            return Err(self.redefinition(name, Entity::of_type(ty)));
        }
        let (scope, mut next, ast) = (self.enums[index as usize].scope, 0, self.ast);
        let parent = self.enclosing_scope();
        self.scopes.reparent(scope, parent);
        for enumerator in &ast[enumerators] {
            if let Some(value) = enumerator.value {
                next = self
                    .within(scope, |this| this.integer_constant(&ast[value], "an enumerator's value"))
                    .unwrap_or(next);
            }
            let value = fold::convert(Constant::Integer(next), Element::Int64, element).ok_or(Failed)?;
            // Until the enum closes, its enumerators are plain numbers.
            self.within(scope, |this| this.declare(enumerator.name, Entity::Number(types::scalar(element), value)))?;
            self.enums[index as usize].values.push(if let Constant::Integer(wrapped) = value { wrapped } else { next });
            next = next.wrapping_add(1);
        }
        for enumerator in &ast[enumerators] {
            let Some(Entity::Number(_, value)) = self.scopes.own(scope, enumerator.name.symbol) else { continue };
            self.scopes.insert(scope, enumerator.name, Entity::Number(ty, value));
            if !syntax.is_scoped {
                self.declare(enumerator.name, Entity::Number(ty, value))?;
            }
        }
        Ok(ty)
    }

    fn new_enum(&mut self, syntax: &ast::Enum) -> Checked<TypeId> {
        let underlying =
            syntax.underlying.map_or(Ok(types::INT), |underlying| self.type_name(&self.ast[underlying]))?;
        let Some(Numeric { element, .. }) =
            self.types.numeric(underlying).filter(|_| self.may_be_bit_field(underlying))
        else {
            return self.fail_on_type(syntax.name.span, "an enum must be based on an integer, not {}", underlying);
        };
        let scope = self.scopes.add(self.context.scope, syntax.name.symbol);
        self.enums.push(EnumInfo {
            name: syntax.name.symbol,
            scope,
            is_scoped: syntax.is_scoped,
            is_fixed: syntax.is_scoped || syntax.underlying.is_some(),
            values: Vec::new(),
        });
        let ty = self.types.intern(Kind::Enum(self.enums.len() as u32 - 1, element));
        if syntax.name.symbol != Symbol::EMPTY {
            self.declare(syntax.name, Entity::of_type(ty))?;
        }
        Ok(ty)
    }
}
