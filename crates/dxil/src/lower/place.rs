//! Pointers, worked out at compile time.

use hlslc_interface::{MatrixLayout, Scalar};
use hlslc_ir::{Binary, Compare, GlobalId, GlobalKind, Inst, Op, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::leaves::Unit;
use super::{Leaves, Lowering, VULKAN_ONLY};
use crate::layout::{ROW_BYTES, Rule, matrix_shape, vector_stride};
use crate::signature::Route;
use crate::target::HandleSource;

/// A sum of a constant and, unless it is [`Value::NONE`], a `U32` value.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    pub dynamic: Value,
    pub constant: u32,
}

impl Offset {
    pub const ZERO: Offset = Offset { dynamic: Value::NONE, constant: 0 };

    pub fn plus(self, constant: u32) -> Offset {
        Offset { constant: self.constant.wrapping_add(constant), ..self }
    }
}

/// The columns in a row of a signature.
pub const ROW_COLUMNS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub ty: Type,
    /// How the matrix that this is, holds or is part of was declared.
    pub matrix: Option<MatrixLayout>,
    pub base: Base,
}

#[derive(Clone, Copy, Debug)]
pub enum Base {
    /// In a variable that is split into arrays of scalars, from `Context::slots[first]` on.
    Slots {
        first: u32,
        unit: Unit,
        index: Offset,
    },
    /// In memory that keeps its structure. `element` is the position within a matrix, which is a flat array there.
    Host {
        pointer: Value,
        element: Option<Offset>,
    },
    /// In a constant or texture buffer. The constant counts bytes and the dynamic part counts rows.
    Rows {
        handle: Value,
        offset: Offset,
    },
    /// The whole of a structured buffer.
    Elements {
        handle: Value,
    },
    /// In one element of a structured buffer or, with no element, in a byte-address buffer.
    Bytes {
        handle: Value,
        element: Value,
        offset: Offset,
    },
    /// All the vertices of an input or an output.
    Vertices {
        route: Route,
    },
    /// In an input or an output. The constant counts columns and the dynamic part counts rows.
    Varying {
        route: Route,
        vertex: Value,
        offset: Offset,
    },
    /// In a resource variable.
    Binding {
        global: GlobalId,
        index: Offset,
    },
    Texel {
        handle: Value,
        coordinate: [Value; 3],
    },
    /// One of `count` places from `Lowering::places[first]` on, where the memory itself cannot be indexed.
    Choice {
        index: Value,
        first: u32,
        count: u32,
    },
    /// What is left after an error.
    Nowhere,
}

impl Place {
    pub fn new(ty: Type, base: Base) -> Place {
        Place { ty, matrix: None, base }
    }
}

impl Lowering<'_, '_> {
    /// The place that a source pointer names.
    pub fn place(&mut self, pointer: Value) -> Place {
        match self.out.pool.as_global(pointer) {
            Some(id) => self.global_place(id),
            None if pointer.is_constant() => Place::new(self.pointee(self.source_type(pointer)), Base::Nowhere),
            None => self.places[self.mapped[pointer.index()].start as usize],
        }
    }

    pub fn pointee(&self, pointer: Type) -> Type {
        self.out.pool.types.as_pointer(pointer).map_or(Type::VOID, |(_, pointee)| pointee)
    }

    fn global_place(&mut self, id: GlobalId) -> Place {
        let global = &self.context.globals[id.index()];
        let ty = global.ty;
        match (&global.kind, self.context.routes.get(&id)) {
            (GlobalKind::Resource(_), _) => Place::new(ty, Base::Binding { global: id, index: Offset::ZERO }),
            (GlobalKind::Varying(varying), Some(&route)) => {
                let base = match varying.per_vertex || route == Route::Indices {
                    true => Base::Vertices { route },
                    false => Base::Varying { route, vertex: Value::NONE, offset: Offset::ZERO },
                };
                Place { ty, matrix: varying.matrix, base }
            }
            (GlobalKind::Variable { .. }, _) => self.global_variable(id),
            _ => {
                self.error(VULKAN_ONLY);
                Place::new(ty, Base::Nowhere)
            }
        }
    }

    pub fn lower_pointer(&mut self, value: Value, inst: &Inst, args: &[Value]) -> Place {
        let ty = self.pointee(inst.ty);
        match inst.op {
            Op::Variable => self.local_variable(value, ty),
            Op::Parameter(index) => self.parameter_place(index, ty),
            Op::Access => {
                let (whole, index) = (self.place(args[0]), self.index(args[1]));
                self.access(whole, index)
            }
            Op::Contents => self.contents(args[0], ty),
            Op::Node(_) | Op::Target(_) => self.record(ty, args),
            Op::RawPointer => self.raw_place(ty, args[0], args[1]),
            Op::TexelPointer => {
                if args.get(2).is_some_and(|sample| sample.present().is_some()) {
                    self.error("Direct3D has no atomic operations on multisampled textures");
                }
                Place::new(ty, Base::Texel { handle: self.handle(args[0]), coordinate: self.padded(args[1]) })
            }
            _ => {
                self.error(VULKAN_ONLY);
                Place::new(ty, Base::Nowhere)
            }
        }
    }

    pub fn offset_value(&mut self, offset: Offset) -> Value {
        let constant = self.u32(offset.constant);
        match offset.dynamic.present() {
            Some(dynamic) if offset.constant == 0 => dynamic,
            Some(dynamic) => self.out.binary(Binary::Add, dynamic, constant),
            None => constant,
        }
    }

    /// The row and the position within it, for an offset whose dynamic part counts rows.
    pub fn row_and_column(&mut self, offset: Offset, row_size: u32) -> (Value, u32) {
        (self.offset_value(Offset { constant: offset.constant / row_size, ..offset }), offset.constant % row_size)
    }

    fn multiply(&mut self, value: Value, factor: u32) -> Value {
        if factor == 1 { value } else { self.out.binary_with(Binary::Multiply, value, factor.into()) }
    }

    /// `offset + index * step`.
    pub fn advance(&mut self, offset: Offset, index: Value, step: u32) -> Offset {
        if let Some(constant) = self.out.pool.as_bits(index) {
            return offset.plus((constant as u32).wrapping_mul(step));
        }
        let term = self.multiply(index, step);
        Offset {
            dynamic: offset.dynamic.present().map_or(term, |sum| self.out.binary(Binary::Add, sum, term)),
            ..offset
        }
    }

    /// `offset * length + index`.
    fn descend(&mut self, offset: Offset, length: u32, index: Value) -> Offset {
        let dynamic = offset.dynamic.present().map_or(Value::NONE, |dynamic| self.multiply(dynamic, length));
        self.advance(Offset { dynamic, constant: offset.constant.wrapping_mul(length) }, index, 1)
    }

    /// As [`Self::advance`], for memory that can only be indexed by whole rows.
    fn advance_in_rows(&mut self, offset: Offset, index: Value, step: u32, row_size: u32) -> Option<Offset> {
        match index.is_constant() {
            true => Some(self.advance(offset, index, step)),
            false => step.is_multiple_of(row_size).then(|| self.advance(offset, index, step / row_size)),
        }
    }

    /// The distance between the parts of a vector or a matrix, given that between components and stored vectors.
    fn component_step(&self, whole: Place, component: u32, vector: impl Fn(MatrixLayout) -> u32) -> u32 {
        let Some(shape) = whole.matrix else { return component };
        let goes_down = shape.columns == 1 || matches!(self.out.pool.types.kind(whole.ty), TypeKind::Matrix { .. });
        if goes_down == shape.row_major { vector(shape) } else { component }
    }

    /// The part of `whole` lies at `.0 + index * .1` bytes.
    fn byte_position(&mut self, rule: Rule, whole: Place, member: u32) -> (u32, u32) {
        let (types, layouts) = (&self.out.pool.types, &mut *self.context.layouts);
        match (types.kind(whole.ty), types.scalar_of(whole.ty)) {
            (_, Some(scalar)) => (0, self.component_step(whole, scalar.bytes(), |it| vector_stride(rule, scalar, it))),
            (TypeKind::Array(element, _), _) => (0, layouts.stride(types, rule, element, whole.matrix)),
            _ => (layouts.member_offset(types, rule, whole.ty, member), 0),
        }
    }

    /// How many rows of a signature a type takes.
    fn signature_rows(&self, ty: Type, matrix: Option<MatrixLayout>) -> u32 {
        match self.out.pool.types.kind(ty) {
            TypeKind::Array(element, length) => length * self.signature_rows(element, matrix),
            _ => matrix_shape(&self.out.pool.types, ty, matrix).map_or(1, |shape| shape.stored_vectors().0.into()),
        }
    }

    pub fn access_at(&mut self, whole: Place, index: u32) -> Place {
        let index = self.u32(index);
        self.access(whole, index)
    }

    /// One part of a place. The index is a `U32`.
    pub fn access(&mut self, mut whole: Place, index: Value) -> Place {
        let types = &self.out.pool.types;
        let constant = self.out.pool.as_bits(index).unwrap_or(0) as u32;
        whole.matrix = matrix_shape(types, whole.ty, whole.matrix).or(whole.matrix);
        let ty = types.part(whole.ty, constant);
        let matrix = types.as_struct(whole.ty).map_or(whole.matrix, |it| it.members[constant as usize].matrix);
        let count = types.part_count(whole.ty).unwrap_or(0);
        let base = self.access_base(whole, index, constant, count).unwrap_or_else(|| {
            let options: SmallVec<[Place; 4]> = (0..count).map(|position| self.access_at(whole, position)).collect();
            self.choice(index, &options)
        });
        Place { ty, matrix, base }
    }

    fn choice(&mut self, index: Value, options: &[Place]) -> Base {
        self.places.extend_from_slice(options);
        Base::Choice { index, first: (self.places.len() - options.len()) as u32, count: options.len() as u32 }
    }

    /// `None` if the index is dynamic and this memory cannot take that.
    fn access_base(&mut self, whole: Place, index: Value, constant: u32, count: u32) -> Option<Base> {
        let kind = self.out.pool.types.kind(whole.ty);
        let is_numeric = matches!(kind, TypeKind::Vector(..) | TypeKind::Matrix { .. });
        // A component that does not exist must not reach into a neighbour that may not exist either.
        if is_numeric && constant >= count {
            if matches!((whole.base, kind), (Base::Rows { .. }, TypeKind::Vector(..))) {
                self.error(format!("the index {} is outside this vector in a constant buffer", constant as i32));
            }
            return Some(Base::Nowhere);
        }
        Some(match whole.base {
            Base::Slots { first, unit, index: position } => {
                let (types, counts) = (&self.out.pool.types, &mut self.context.counts);
                match kind {
                    TypeKind::Struct(_) => Base::Slots {
                        first: first + counts.before(types, unit, whole.ty, constant),
                        unit,
                        index: position,
                    },
                    _ if is_numeric && unit == Unit::FieldComponents => {
                        let first = first + constant * counts.total(types, unit, types.part(whole.ty, 0));
                        index.is_constant().then_some(Base::Slots { first, unit, index: position })?
                    }
                    _ => Base::Slots { first, unit, index: self.descend(position, count, index) },
                }
            }
            Base::Host { pointer, element } if element.is_some() || matches!(kind, TypeKind::Matrix { .. }) => {
                let step = self.component_step(whole, 1, |shape| shape.stored_vectors().1.into());
                Base::Host { pointer, element: Some(self.advance(element.unwrap_or(Offset::ZERO), index, step)) }
            }
            Base::Host { pointer, .. } => Base::Host { pointer: self.out.access(pointer, index), element: None },
            Base::Rows { handle, offset } => {
                let (start, step) = self.byte_position(Rule::Rows, whole, constant);
                Base::Rows { handle, offset: self.advance_in_rows(offset.plus(start), index, step, ROW_BYTES)? }
            }
            Base::Elements { handle } => Base::Bytes { handle, element: index, offset: Offset::ZERO },
            Base::Bytes { handle, element, offset } => {
                let (start, step) = self.byte_position(Rule::Tight, whole, constant);
                Base::Bytes { handle, element, offset: self.advance(offset.plus(start), index, step) }
            }
            Base::Vertices { route } => Base::Varying { route, vertex: index, offset: Offset::ZERO },
            Base::Varying { route, vertex, offset } => {
                let step = match kind {
                    TypeKind::Array(element, _) => ROW_COLUMNS * self.signature_rows(element, whole.matrix),
                    _ => self.component_step(whole, 1, |_| ROW_COLUMNS),
                };
                if !index.is_constant() && !matches!(route, Route::Element { .. }) {
                    return None;
                }
                if constant >= count {
                    return Some(Base::Nowhere);
                }
                Base::Varying { route, vertex, offset: self.advance_in_rows(offset, index, step, ROW_COLUMNS)? }
            }
            Base::Binding { global, index: position } => {
                Base::Binding { global, index: self.descend(position, count, index) }
            }
            Base::Choice { index: selector, first, count } => {
                let options: SmallVec<[Place; 4]> =
                    (first..first + count).map(|at| self.access(self.places[at as usize], index)).collect();
                self.choice(selector, &options)
            }
            Base::Texel { .. } | Base::Nowhere => Base::Nowhere,
        })
    }

    pub fn load(&mut self, place: Place) -> Leaves {
        let mut leaves = Leaves::new();
        if self.is_manageable(place.ty) {
            self.load_into(place, &mut leaves);
        }
        leaves
    }

    fn load_into(&mut self, place: Place, leaves: &mut Leaves) {
        let types = &self.out.pool.types;
        match (place.base, types.component_of(place.ty), types.part_count(place.ty)) {
            (Base::Choice { index, first, count }, ..) => {
                let options: Vec<_> = (first..first + count).map(|at| self.load(self.places[at as usize])).collect();
                leaves.extend(self.choose(index, options));
            }
            (Base::Bytes { .. }, Some(scalar), _) => leaves.extend(self.load_bytes(place, scalar, &mut None)),
            (Base::Rows { .. }, Some(scalar), _) => leaves.extend(self.load_rows(place, scalar)),
            (_, _, Some(count)) => {
                for index in 0..count {
                    let part = self.access_at(place, index);
                    self.load_into(part, leaves);
                }
            }
            (Base::Slots { .. } | Base::Host { .. }, ..) => self.load_memory(place, leaves),
            (Base::Varying { route, vertex, offset }, Some(scalar), _) => {
                leaves.push(self.load_varying(route, vertex, offset, scalar));
            }
            (Base::Binding { global, index }, ..) => {
                let index = self.offset_value(index);
                leaves.extend(self.choose_resource(place.ty, HandleSource::Global(global), index));
            }
            _ => leaves.extend(self.leaf_types(place.ty).into_iter().map(|leaf| self.out.pool.zero(leaf))),
        }
    }

    pub fn store(&mut self, place: Place, leaves: &[Value]) {
        if leaves.len() != self.leaf_count(place.ty) as usize {
            // An earlier error left the value without its leaves.
            return;
        }
        let types = &self.out.pool.types;
        match (place.base, types.component_of(place.ty), types.part_count(place.ty)) {
            (Base::Choice { index, first, count }, ..) => {
                for position in 0..count {
                    let is_this = self.out.compare_with(Compare::Equal, index, position.into());
                    let branch = self.out.emit_void(Op::If(Default::default()), &[is_this]);
                    self.store(self.places[(first + position) as usize], leaves);
                    for marker in [Op::Else, Op::End] {
                        self.out.exit(branch, &[]);
                        self.out.emit_void(marker, &[]);
                    }
                }
            }
            (Base::Bytes { .. }, Some(scalar), _) => self.store_bytes(place, scalar, leaves),
            (Base::Varying { route: Route::Indices, vertex, .. }, ..) => self.store_indices(vertex, leaves),
            (_, _, Some(count)) => {
                for index in 0..count {
                    let (part, range) = (self.access_at(place, index), self.part_range(place.ty, index));
                    self.store(part, &leaves[range.start as usize..range.end as usize]);
                }
            }
            (Base::Slots { .. } | Base::Host { .. }, ..) => self.store_memory(place, leaves),
            (Base::Varying { route, vertex, offset }, ..) => self.store_varying(route, vertex, offset, leaves[0]),
            (Base::Nowhere, ..) => {}
            _ => self.error("this cannot be written to"),
        }
    }

    /// The place of each component of a scalar, a vector or a matrix, in the order of its leaves.
    pub fn components(&mut self, place: Place) -> SmallVec<[Place; 4]> {
        let Some(count) = self.out.pool.types.part_count(place.ty) else { return SmallVec::from_slice(&[place]) };
        let parts = (0..count).flat_map(|index| {
            let part = self.access_at(place, index);
            self.components(part)
        });
        parts.collect()
    }
}

/// The type that stands for a scalar in memory and in signatures.
pub fn stored_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}
