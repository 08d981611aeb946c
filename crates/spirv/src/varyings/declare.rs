//! Checks one entry point's varyings and declares a variable for each.

use hlslc_interface::{OutputTopology, Scalar, Stage, SystemValue};
use hlslc_ir::{Direction, Global, GlobalId, Module, Op, Signature, Space, Type, TypeKind, Types, Varying};
use hlslc_source::{Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Decoration};

use super::locations::{self, Order, Request, Size};
use super::semantics::{self, Meaning, Point};
use super::{Adapter, Adjustment, Mapping, StageVariable, Varyings, scalar_count};
use crate::{Extension, Options};

/// One varying, with what is known of it before it has a variable.
struct Item {
    id: GlobalId,
    varying: Varying,
    span: Span,
    point: Point,
    /// The semantic, numbered as DXC numbers it.
    label: String,
    /// The type of one vertex's worth, and the number of vertices.
    ty: Type,
    vertices: Option<u32>,
}

impl Item {
    fn space(&self) -> Space {
        if self.varying.direction == Direction::Input { Space::Input } else { Space::Output }
    }
}

struct Declarer<'a> {
    varyings: &'a mut Varyings,
    module: &'a mut Module,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    entry: usize,
    stage: Stage,
    builtins: FxHashMap<(BuiltIn, Space), GlobalId>,
    /// The inputs and the outputs that need locations.
    requests: [Vec<Request>; 2],
}

pub fn declare_entry(
    varyings: &mut Varyings,
    module: &mut Module,
    entry: usize,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    let stage = module.entry_points[entry].stage;
    let items = items(module, entry);
    let (builtins, requests) = Default::default();
    let mut declarer = Declarer { varyings, module, options, diagnostics, entry, stage, builtins, requests };
    let mut distances: Vec<(BuiltIn, &Item)> = Vec::new();
    let mut seen = FxHashSet::default();
    for item in &items {
        let varying = &item.varying;
        let semantic = (varying.semantic.name().to_ascii_uppercase(), &item.label[varying.semantic.name().len()..]);
        let spelling =
            if varying.semantic.system_value().is_some() { semantic.0 + semantic.1 } else { item.label.clone() };
        if item.point.is_signature() && !spelling.is_empty() && !seen.insert((spelling, item.space(), varying.stream)) {
            declarer.diagnostics.error(item.span, format!("the semantic '{}' is used more than once", item.label));
            continue;
        }
        match declarer.meaning(item) {
            Ok(Meaning::User) => declarer.declare_user(item),
            Ok(Meaning::BuiltIn(builtin @ (BuiltIn::ClipDistance | BuiltIn::CullDistance))) => {
                distances.push((builtin, item));
            }
            Ok(Meaning::BuiltIn(builtin @ (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)))
                if declarer.builtins.contains_key(&(builtin, Space::Input)) =>
            {
                declarer
                    .diagnostics
                    .error(item.span, "of two 'SV_Barycentrics' inputs, exactly one must be 'noperspective'");
            }
            Ok(Meaning::BuiltIn(builtin)) => declarer.declare_builtin(item, builtin),
            Err(message) => {
                let attribute = varying.vulkan.builtin.as_ref().map(|_| varying.vulkan.builtin_span);
                declarer.diagnostics.error(attribute.unwrap_or(item.span), message);
            }
        }
    }
    distances.sort_by_key(|(builtin, item)| (*builtin, item.space() == Space::Output, item.varying.indices[0]));
    for group in distances.chunk_by(|a, b| (a.0, a.1.space()) == (b.0, b.1.space())) {
        declarer.declare_distances(group);
    }
    declarer.assign_locations();
}

fn items(module: &Module, entry: usize) -> Vec<Item> {
    let entry = &module.entry_points[entry];
    let types = &module.pool.types;
    let mut inherited: FxHashMap<(Span, Space), u32> = FxHashMap::default();
    let item = |&id: &GlobalId| {
        let global = module.global(id);
        let varying = global.varying()?.clone();
        let semantic = &varying.semantic;
        let mut number = semantic.index();
        if varying.inherits_semantic {
            // The members of a struct count on by one each, however many rows they take.
            let next = inherited.entry((semantic.span, global.space)).or_insert(number);
            number = std::mem::replace(next, next.saturating_add(1));
        }
        let label = if number == 0 { semantic.text.clone() } else { format!("{}{number}", semantic.name()) };
        let (ty, vertices) = match types.kind(global.ty) {
            TypeKind::Array(element, length) if varying.per_vertex || varying.signature == Signature::Indices => {
                (element, Some(length))
            }
            _ => (global.ty, None),
        };
        Some(Item { id, span: global.span, point: Point::of(entry.stage, &varying), label, ty, vertices, varying })
    };
    entry.varyings.iter().filter_map(item).collect()
}

/// The same type with `uint` for `bool`.
fn without_bools(types: &mut Types, ty: Type) -> Type {
    if !types.contains(ty, &|kind| kind == TypeKind::Scalar(Scalar::Bool)) {
        return ty;
    }
    match types.kind(ty) {
        TypeKind::Matrix { rows, columns, .. } => types.matrix(Scalar::U32, rows, columns),
        TypeKind::Array(element, length) => {
            let element = without_bools(types, element);
            types.array(element, length)
        }
        TypeKind::Struct(id) => {
            let mut definition = types.structure(id).clone();
            definition.members.iter_mut().for_each(|member| member.ty = without_bools(types, member.ty));
            types.add_struct(definition)
        }
        _ => ty.with_scalar(Scalar::U32),
    }
}

impl Declarer<'_> {
    fn meaning(&self, item: &Item) -> Result<Meaning, String> {
        let (varying, vulkan) = (&item.varying, &item.varying.vulkan);
        match (vulkan.location, vulkan.index) {
            (Some(_), _) if vulkan.builtin.is_some() => Err("a built-in cannot have [[vk::location]]"),
            (_, Some(_)) if item.point != Point::PixelOut => Err("[[vk::index]] is only for a pixel shader's outputs"),
            (None | Some(1..), Some(_)) => Err("[[vk::index]] needs [[vk::location(0)]]"),
            (_, Some(2..)) => Err("[[vk::index]] must be 0 or 1"),
            _ => Ok(()),
        }?;
        if varying.signature == Signature::Indices {
            let corners = match self.module.entry_points[self.entry].attributes.output_topology {
                Some(OutputTopology::Point) => 1,
                Some(OutputTopology::Line) => 2,
                _ => 3,
            };
            if item.ty != Type::vector(Scalar::U32, corners) {
                return Err(format!("with this topology, each element of the indices must be {corners} of uint"));
            }
            return Ok(Meaning::BuiltIn(match corners {
                _ if !self.options.permits(Extension::MeshShader) => BuiltIn::PrimitiveIndicesNV,
                1 => BuiltIn::PrimitivePointIndicesEXT,
                2 => BuiltIn::PrimitiveLineIndicesEXT,
                _ => BuiltIn::PrimitiveTriangleIndicesEXT,
            }));
        }
        if let Some(name) = &vulkan.builtin {
            let types = &self.module.pool.types;
            return semantics::named_builtin(name, item.ty, types, item.point, self.stage).map(Meaning::BuiltIn);
        }
        match semantics::meaning(varying, item.point, self.stage) {
            Some(Meaning::BuiltIn(BuiltIn::CullPrimitiveEXT)) if !self.options.permits(Extension::MeshShader) => {
                Err("SV_CullPrimitive needs SPV_EXT_mesh_shader, and so -fspv-target-env=vulkan1.1spirv1.4 or later"
                    .into())
            }
            Some(meaning) => Ok(meaning),
            None => {
                let role = if item.space() == Space::Input { "input" } else { "output" };
                Err(format!("'{}' cannot be this kind of {role} of a {} shader", item.label, self.stage.name()))
            }
        }
    }

    fn arrayed(&mut self, ty: Type, vertices: Option<u32>) -> Type {
        vertices.map_or(ty, |length| self.module.pool.types.array(ty, length))
    }

    fn new_global(&mut self, item: &Item, ty: Type) -> GlobalId {
        self.module.add_global(Global::variable(item.label.clone(), item.space(), ty, item.span))
    }

    fn variable(&mut self, item: &Item, builtin: Option<BuiltIn>) -> StageVariable {
        let prefix = if item.space() == Space::Input { "in" } else { "out" };
        let name = if builtin.is_some() { String::new() } else { format!("{prefix}.var.{}", item.label) };
        let mut variable = StageVariable::new(name, self.stage, builtin);
        variable.semantic.clone_from(&item.label);
        variable.attributes = item.varying.vulkan.spirv.clone();
        let is_level = matches!(builtin, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner));
        if matches!(item.point, Point::PatchOut | Point::DomainIn) && (builtin.is_none() || is_level) {
            variable.decorations.push((Decoration::Patch, None));
        }
        if item.point == Point::MeshPrimitiveOut {
            variable.decorations.push((Decoration::PerPrimitiveEXT, None));
        }
        if item.varying.stream != 0 {
            variable.decorations.push((Decoration::Stream, Some(item.varying.stream.into())));
        }
        let is_interpolated = matches!(item.point, Point::PixelIn | Point::MeshVertexOut)
            || item.point == Point::VertexOut && self.stage == Stage::Vertex;
        let is_distance = matches!(builtin, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance));
        if is_interpolated && !is_distance && item.varying.signature != Signature::Indices {
            self.decorate_interpolation(item, builtin, &mut variable);
        }
        variable
    }

    fn decorate_interpolation(&mut self, item: &Item, builtin: Option<BuiltIn>, variable: &mut StageVariable) {
        let mode = item.varying.interpolation;
        // An integer built-in stays one, whatever type the source reads it as.
        let stored = builtin.map_or(item.ty, |it| semantics::builtin_type(it, item.ty, &mut self.module.pool.types));
        let has = |test: fn(Scalar) -> bool| {
            let passes = |kind| matches!(kind, TypeKind::Scalar(scalar) if test(scalar));
            [item.ty, stored].iter().any(|&ty| self.module.pool.types.contains(ty, &passes))
        };
        let is_integer = has(|scalar| !scalar.is_float());
        let is_double = item.point == Point::PixelIn && has(|scalar| scalar == Scalar::F64);
        // Only a pixel shader's integers must be flat. DXC marks those of the stage before too, but not in arrays
        // or as a vertex shader's own `out` parameters.
        let is_own_parameter = item.varying.is_parameter && self.stage == Stage::Vertex;
        let is_written_flat =
            item.point == Point::PixelIn || self.module.pool.types.scalar_of(item.ty).is_some() && !is_own_parameter;
        let is_barycentric = item.varying.semantic.system_value() == Some(SystemValue::Barycentrics);
        if is_integer && (mode.linear || mode.centroid || mode.no_perspective || mode.sample) {
            self.diagnostics.error(item.span, "an integer cannot be interpolated");
        } else if is_barycentric && mode.flat {
            self.diagnostics.error(item.span, "SV_Barycentrics cannot be 'nointerpolation'");
        }
        let decorations = [
            (mode.flat || is_double || is_integer && is_written_flat, Decoration::Flat),
            (mode.no_perspective && !is_barycentric, Decoration::NoPerspective),
            (mode.centroid, Decoration::Centroid),
            (mode.sample, Decoration::Sample),
        ];
        variable.decorations.extend(decorations.iter().filter(|row| row.0).map(|row| (row.1, None)));
    }

    /// As in DXC, `-pack-optimized` makes a variable of each vector in an array or a matrix. Gives their type and number.
    fn rows_to_split(&self, item: &Item, stored: Type) -> Option<(Type, u32)> {
        let types = &self.module.pool.types;
        let row = types.innermost(stored);
        let row = if row.as_vector().is_some() { row } else { types.scalar_of(row).map(|_| types.part(row, 0))? };
        // An input is evaluated through a pointer to its own variable.
        let evaluates = || {
            let mut insts = self.module.functions.iter().flat_map(|function| &function.insts);
            item.point == Point::PixelIn && insts.any(|inst| matches!(inst.op, Op::Interpolate(_)))
        };
        let is_inline = !item.varying.vulkan.spirv.decorations.is_empty();
        (self.options.pack_locations && row != stored && !is_inline && !evaluates())
            .then(|| (row, scalar_count(types, stored) / u32::from(row.lanes())))
    }

    fn declare_user(&mut self, item: &Item) {
        let types = &mut self.module.pool.types;
        let mut stored = without_bools(types, item.ty);
        if let TypeKind::Matrix { rows, .. } = types.kind(stored)
            && self.options.pack_locations
        {
            // A matrix cannot start at a component, but an array of its rows can.
            stored = types.array(types.part(stored, 0), rows.into());
        }
        let vulkan = &item.varying.vulkan;
        let mut variable = self.variable(item, None);
        variable.decorations.extend(vulkan.index.map(|index| (Decoration::Index, Some(index))));
        let (global, rows) = match self.rows_to_split(item, stored) {
            Some((row, count)) => {
                let ty = self.arrayed(row, item.vertices);
                let rows: Vec<GlobalId> = (0..count).map(|_| self.new_global(item, ty)).collect();
                let mapping = Mapping::Rows { count, per_vertex: item.vertices.is_some() };
                self.varyings.adapters.insert(item.id, Adapter { target: rows[0], mapping, adjustment: None });
                (rows[0], Some(count))
            }
            None if stored == item.ty => (item.id, None),
            None => {
                let ty = self.arrayed(stored, item.vertices);
                let target = self.new_global(item, ty);
                self.varyings
                    .adapters
                    .insert(item.id, Adapter { target, mapping: Mapping::Parallel, adjustment: None });
                (target, None)
            }
        };
        for row in 0..rows.unwrap_or(1) {
            self.varyings.add(self.entry, GlobalId(global.0 + row), variable.clone());
        }
        let placing = [Decoration::Location as u32, Decoration::BuiltIn as u32];
        if vulkan.spirv.decorations.iter().any(|written| placing.contains(&written.decoration)) {
            return;
        }
        self.requests[usize::from(item.space() == Space::Output)].push(Request {
            global,
            rows,
            semantic: item.label.clone(),
            span: item.span,
            size: Size::of(&self.module.pool.types, item.ty),
            written: vulkan.location.map(|location| (location, vulkan.index.unwrap_or(0))),
            target: (item.point == Point::PixelOut).then(|| item.varying.indices[0]),
            is_patch: matches!(item.point, Point::PatchOut | Point::DomainIn),
            location: 0,
            component: None,
        });
    }

    fn check_builtin_type(&mut self, item: &Item, builtin: BuiltIn, stored: Type) {
        let types = &self.module.pool.types;
        let scalars = scalar_count(types, item.ty);
        let scalar = types.innermost(item.ty).as_vector().map(|(scalar, _)| scalar.full_precision());
        let is_position = scalars == 4 && scalar == Some(Scalar::F32) && types.innermost(item.ty).lanes() == 4;
        let fault = match builtin {
            BuiltIn::Position if self.stage == Stage::Vertex && (!is_position || item.varying.matrix.is_some()) => {
                "must be a vector of four 32-bit floats"
            }
            BuiltIn::FullyCoveredEXT if item.ty != Type::U32 => "must be a uint",
            _ if scalars > scalar_count(types, stored) => "has too many components",
            _ => return,
        };
        self.diagnostics.error(item.varying.semantic.span, format!("'{}' {fault}", item.label));
    }

    fn declare_builtin(&mut self, item: &Item, builtin: BuiltIn) {
        if builtin == BuiltIn::PrimitiveIndicesNV {
            let length = scalar_count(&self.module.pool.types, self.module.global(item.id).ty);
            let ty = self.module.pool.types.array(Type::U32, length);
            let target = self.builtin_variable(item, builtin, ty, None);
            let mapping = Mapping::Packed { offset: 0, per_vertex: false };
            self.varyings.adapters.insert(item.id, Adapter { target, mapping, adjustment: None });
            return;
        }
        let stored = semantics::builtin_type(builtin, item.ty, &mut self.module.pool.types);
        self.check_builtin_type(item, builtin, stored);
        let adjustment = self.adjustment(item, builtin);
        let ty = self.arrayed(stored, item.vertices);
        let own = (stored == item.ty && adjustment.is_none()).then_some(item.id);
        let target = self.builtin_variable(item, builtin, ty, own);
        if target != item.id {
            let are_vectors = stored.as_vector().is_some() && item.ty.as_vector().is_some();
            let mapping = if are_vectors && (item.space() == Space::Input || stored.lanes() == item.ty.lanes()) {
                Mapping::Parallel
            } else {
                Mapping::Packed { offset: 0, per_vertex: item.vertices.is_some() }
            };
            self.varyings.adapters.insert(item.id, Adapter { target, mapping, adjustment });
        }
    }

    /// The one variable for a built-in. If there is none yet, `own` becomes it.
    fn builtin_variable(&mut self, item: &Item, builtin: BuiltIn, ty: Type, own: Option<GlobalId>) -> GlobalId {
        if let Some(&known) = self.builtins.get(&(builtin, item.space())) {
            if builtin == BuiltIn::FragDepth {
                self.diagnostics.error(item.span, "a pixel shader can have only one depth output");
            }
            return known;
        }
        let id = own.unwrap_or_else(|| self.new_global(item, ty));
        let variable = self.variable(item, Some(builtin));
        self.varyings.add(self.entry, id, variable);
        self.builtins.insert((builtin, item.space()), id);
        id
    }

    fn adjustment(&mut self, item: &Item, builtin: BuiltIn) -> Option<Adjustment> {
        let base = match builtin {
            BuiltIn::Position if self.options.invert_y && item.space() == Space::Output => {
                return (self.stage != Stage::Hull).then_some(Adjustment::NegateY);
            }
            BuiltIn::FragCoord if self.options.invert_w => return Some(Adjustment::InvertW),
            BuiltIn::InstanceIndex if self.options.nonzero_base_instance => BuiltIn::BaseInstance,
            BuiltIn::VertexIndex if self.options.nonzero_base_vertex => BuiltIn::BaseVertex,
            _ => return None,
        };
        let ty = semantics::builtin_type(base, item.ty, &mut self.module.pool.types);
        Some(Adjustment::Subtract(self.builtin_variable(item, base, ty, None)))
    }

    /// All of a direction's clip distances, or all of its cull distances, share one array.
    fn declare_distances(&mut self, group: &[(BuiltIn, &Item)]) {
        let count = |module: &Module, item: &Item| scalar_count(&module.pool.types, item.ty);
        let length = group.iter().map(|(_, item)| count(self.module, item)).fold(0, u32::saturating_add);
        let (builtin, first) = group[0];
        let ty = self.module.pool.types.array(Type::F32, length);
        let ty = self.arrayed(ty, first.vertices);
        let target = self.builtin_variable(first, builtin, ty, None);
        let mut offset = 0;
        for (_, item) in group {
            let types = &self.module.pool.types;
            if !types.innermost(item.ty).as_vector().is_some_and(|(scalar, _)| scalar.is_float()) {
                self.diagnostics.error(item.span, format!("'{}' must be made of floats", item.label));
            }
            let mapping = Mapping::Packed { offset, per_vertex: item.vertices.is_some() };
            self.varyings.adapters.insert(item.id, Adapter { target, mapping, adjustment: None });
            offset = offset.saturating_add(count(self.module, item));
        }
    }

    fn assign_locations(&mut self) {
        for (mut requests, is_output) in std::mem::take(&mut self.requests).into_iter().zip([false, true]) {
            let order = match (self.stage, is_output) {
                _ if self.options.alphabetical_locations => Order::Alphabetical,
                (Stage::Vertex, false) => Order::Declared,
                _ if self.options.pack_locations => Order::Packed,
                // The two stages declare control points and patch constants in different orders.
                (Stage::Hull, true) | (Stage::Domain, false) => Order::Alphabetical,
                _ => Order::Declared,
            };
            locations::assign(&mut requests, order, self.diagnostics);
            for request in requests {
                let count = request.rows.unwrap_or(1);
                let component = request.component.or(request.rows.map(|_| 0));
                for row in 0..count {
                    let Some(variable) = self.varyings.variables.get_mut(&GlobalId(request.global.0 + row)) else {
                        continue;
                    };
                    let location = request.location.saturating_add(row * (request.size.locations / count));
                    variable.decorations.push((Decoration::Location, Some(location)));
                    variable.decorations.extend(component.map(|component| (Decoration::Component, Some(component))));
                }
            }
        }
    }
}
