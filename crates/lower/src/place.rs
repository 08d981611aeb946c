//! Places: what an expression names, before anything is loaded or stored.

use hlslc_ir::{ImageOperands, Op, Space, Value};
use hlslc_sema::tree::{self, BitField, CastKind, ExpressionId, ExpressionKind, TypeId};
use smallvec::SmallVec;

use crate::emit::Values;
use crate::lowerer::Lowerer;
use crate::scattered::Scattered;
use crate::types::member_index;

#[derive(Clone)]
pub enum Place {
    /// Can only be read.
    Value(Value),
    Pointer(Value),
    /// Two to four components of a vector or, numbered `4 * row + column`, of a matrix.
    Components {
        whole: Box<Place>,
        picks: SmallVec<[u8; 4]>,
        of_matrix: bool,
    },
    BitField {
        unit: Box<Place>,
        bits: BitField,
        ty: TypeId,
    },
    Texel {
        operands: Box<ImageOperands>,
        element: TypeId,
    },
    /// A part of something that can only be read and written whole.
    Part {
        whole: Box<Place>,
        index: Value,
    },
    Scattered(Scattered),
    /// The leaves that a cast keeps of a larger place, seen as a `ty`.
    Leaves {
        leaves: Vec<Place>,
        ty: TypeId,
    },
}

impl Place {
    /// What is really loaded or stored to reach this place.
    pub fn whole(&self) -> &Place {
        match self {
            Place::Components { whole, .. } | Place::Part { whole, .. } | Place::BitField { unit: whole, .. } => {
                whole.whole()
            }
            _ => self,
        }
    }
}

impl Lowerer<'_> {
    /// Evaluates the indices in an expression, but loads nothing. What is no place becomes a `Place::Value`.
    pub fn place(&mut self, id: ExpressionId) -> Place {
        let outer = std::mem::replace(&mut self.ir.span, self.program[id].span);
        let place = match self.program[id].kind {
            ExpressionKind::Local(local) => match self.body.locals.get(&local) {
                Some(place) => place.clone(),
                // A variable that never changes, in its own initialiser.
                None => Place::Value(self.fresh_value(self.program[local].ty, false)),
            },
            ExpressionKind::Global(global) => self.global_place(global),
            ExpressionKind::Field(whole, field) => {
                let place = self.place(whole);
                self.field(place, self.program[whole].ty, field as usize)
            }
            ExpressionKind::Swizzle(whole, components) => self.swizzle(whole, components.as_slice()),
            ExpressionKind::MatrixSwizzle(whole, components) => self.matrix_swizzle(whole, components.as_slice()),
            ExpressionKind::Index(whole, index) => self.indexed(whole, index),
            ExpressionKind::Element { resource, coordinate, .. }
                if matches!(self.program[self.program[resource].ty], tree::Type::Node(..)) =>
            {
                self.node_element(resource, coordinate, self.program[id].ty)
            }
            ExpressionKind::Element { resource, coordinate, level_or_sample } => {
                self.element(resource, coordinate, level_or_sample, self.program[id].ty)
            }
            ExpressionKind::Contents(holder) => self.contents(holder, self.program[id].ty),
            ExpressionKind::Assign(..)
            | ExpressionKind::Compound(..)
            | ExpressionKind::Step { is_postfix: false, .. } => self.update(id).0,
            ExpressionKind::Cast(CastKind::Place, whole) => self.cast_place(whole, self.program[id].ty),
            ExpressionKind::Comma(first, second) => {
                self.evaluate(first);
                self.place(second)
            }
            _ => Place::Value(self.value(id)),
        };
        self.ir.span = outer;
        place
    }

    pub fn field(&mut self, whole: Place, ty: TypeId, index: usize) -> Place {
        if let Place::Scattered(scattered) = whole {
            return self.scattered_field(scattered, index);
        }
        let fields = self.fields(ty);
        let member = self.part_at(whole, member_index(fields, index));
        match fields[index].bits {
            Some(bits) => Place::BitField { unit: Box::new(member), bits, ty: fields[index].ty },
            None => member,
        }
    }

    fn indexed(&mut self, whole: ExpressionId, index: ExpressionId) -> Place {
        let (place, index) = (self.place(whole), self.value(index));
        match self.program[self.program[whole].ty] {
            // The IR's type for these is already that of the only part.
            tree::Type::Vector(_, 1, _) | tree::Type::Scalar(..) => place,
            tree::Type::Matrix(_, layout) if layout.rows == 1 => place,
            _ => self.part(place, index),
        }
    }

    pub fn part_at(&mut self, whole: Place, index: u32) -> Place {
        let index = self.ir.pool.u32(index);
        self.part(whole, index)
    }

    pub fn part(&mut self, whole: Place, index: Value) -> Place {
        let constant = self.ir.pool.as_bits(index);
        match whole {
            Place::Value(value) => Place::Value(self.part_of_value(value, index)),
            Place::Pointer(pointer) => Place::Pointer(self.ir.access(pointer, index)),
            Place::Scattered(scattered) => self.scattered_element(scattered, index),
            Place::Components { whole, picks, of_matrix } if constant.is_some_and(|at| at < picks.len() as u64) => {
                self.component(*whole, picks[constant.unwrap_or(0) as usize], of_matrix)
            }
            whole => Place::Part { whole: Box::new(whole), index },
        }
    }

    fn part_of_value(&mut self, value: Value, index: Value) -> Value {
        let types = &self.ir.pool.types;
        let ty = self.ir.type_of(value);
        match self.ir.pool.as_bits(index).filter(|&at| at < types.part_count(ty).unwrap_or(0).into()) {
            Some(at) => self.ir.extract(value, at as u32),
            None => {
                let part = types.part(ty, 0);
                self.ir.emit(Op::ExtractDynamic, part, &[value, index])
            }
        }
    }

    fn component(&mut self, whole: Place, pick: u8, of_matrix: bool) -> Place {
        let vector = if of_matrix { self.part_at(whole, (pick / 4).into()) } else { whole };
        self.part_at(vector, (pick % 4).into())
    }

    fn swizzle(&mut self, whole: ExpressionId, picks: &[u8]) -> Place {
        let (place, lanes) = (self.place(whole), self.ty(self.program[whole].ty).lanes());
        match place {
            _ if picks.iter().copied().eq(0..lanes) => place,
            _ if lanes == 1 => {
                let scalar = self.load(&place);
                Place::Value(self.ir.splat(scalar, picks.len() as u8))
            }
            Place::Components { whole, picks: inner, of_matrix } => {
                self.components(*whole, picks.iter().map(|&pick| inner[usize::from(pick)]).collect(), of_matrix)
            }
            _ => self.components(place, picks.into(), false),
        }
    }

    fn matrix_swizzle(&mut self, whole: ExpressionId, cells: &[u8]) -> Place {
        match self.matrix_layout(self.program[whole].ty) {
            Some(layout) if layout.rows > 1 && layout.columns > 1 => {
                let place = self.place(whole);
                self.components(place, cells.into(), true)
            }
            _ => self.swizzle(whole, &cells.iter().map(|cell| cell / 4 + cell % 4).collect::<Vec<u8>>()),
        }
    }

    fn components(&mut self, whole: Place, picks: SmallVec<[u8; 4]>, of_matrix: bool) -> Place {
        match picks[..] {
            [pick] => self.component(whole, pick, of_matrix),
            _ => Place::Components { whole: Box::new(whole), picks, of_matrix },
        }
    }

    fn contents(&mut self, holder: ExpressionId, ty: TypeId) -> Place {
        let value = self.value(holder);
        if let tree::Type::BufferPointer { pointee, alignment } = self.program[self.program[holder].ty] {
            let alignment = if alignment == 0 { self.natural_alignment(pointee) } else { alignment };
            return Place::Pointer(self.dereference(value, pointee, alignment));
        }
        let data = self.ir.contents(value);
        if !self.loses_resources_in_buffer(ty) {
            return Place::Pointer(data);
        }
        let node = match self.program[holder].kind {
            ExpressionKind::Global(buffer) => self.resources_in_buffers.get(&buffer).copied(),
            _ => None,
        };
        // Reached in any other way, a buffer has its plain data, and its resources are never set.
        let node = node.unwrap_or_else(|| self.unbound_resources(ty));
        self.settle(Scattered { node, ty, indices: Values::new(), data: Some(data) })
    }

    pub fn load(&mut self, place: &Place) -> Value {
        match place {
            Place::Value(value) => *value,
            Place::Pointer(pointer) => self.ir.load(*pointer),
            Place::Components { whole, picks, of_matrix: false } => {
                let vector = self.load(whole);
                self.ir.swizzle(vector, picks)
            }
            Place::Components { whole, picks, of_matrix: true } => {
                let mut cells = Values::new();
                for &pick in picks {
                    let cell = self.component((**whole).clone(), pick, true);
                    cells.push(self.load(&cell));
                }
                self.ir.vector(&cells)
            }
            Place::BitField { unit, bits, ty } => {
                let unit = self.load(unit);
                self.read_bit_field(unit, *bits, *ty)
            }
            Place::Texel { operands, element } => self.load_texel(**operands, *element),
            Place::Part { whole, index } => {
                let whole = self.load(whole);
                self.part_of_value(whole, *index)
            }
            Place::Scattered(scattered) => self.gather(scattered),
            Place::Leaves { leaves, ty } => self.load_leaves(leaves, *ty),
        }
    }

    pub fn store(&mut self, place: &Place, value: Value) {
        match place {
            Place::Pointer(pointer) if !self.ir.pointer_type(*pointer).0.is_constant() => {
                self.ir.store(*pointer, value)
            }
            Place::Pointer(_) | Place::Value(_) => self.error("this is read-only, and cannot be modified"),
            // One at a time, because another thread may be writing the other components.
            Place::Components { whole, picks, of_matrix } => {
                for (index, &pick) in (0..).zip(picks) {
                    let (target, component) =
                        (self.component((**whole).clone(), pick, *of_matrix), self.ir.extract(value, index));
                    self.store(&target, component);
                }
            }
            Place::BitField { unit, bits, .. } => {
                let old = self.load(unit);
                let new = self.ir.write_bits(old, bits.offset.into(), bits.width.into(), value);
                self.store(unit, new);
            }
            Place::Texel { operands, element } => self.store_texel(**operands, *element, value),
            Place::Part { whole, index } => {
                let old = self.load(whole);
                let copy = self.temporary(old);
                let part = self.ir.access(copy, *index);
                self.ir.store(part, value);
                let new = self.ir.load(copy);
                self.store(whole, new);
            }
            Place::Scattered(scattered) => self.scatter(scattered, value),
            Place::Leaves { leaves, ty } => self.store_leaves(leaves, *ty, value),
        }
    }

    /// A new variable that holds `value`.
    pub fn temporary(&mut self, value: Value) -> Value {
        let ty = self.ir.type_of(value);
        let variable = self.ir.variable(ty);
        self.ir.store(variable, value);
        variable
    }

    /// The pointer that a place is, if it is one in a space that `test` accepts.
    pub fn pointer_in(&self, place: &Place, test: impl Fn(Space) -> bool) -> Option<Value> {
        match *place {
            Place::Pointer(pointer) if test(self.ir.pointer_type(pointer).0) => Some(pointer),
            _ => None,
        }
    }
}
