//! Types and globals.

use super::*;
use crate::dialect::Orientation;

const EVERY_HOP: [Hop; 7] =
    [Hop::Initialized, Hop::Assigned, Hop::InStruct, Hop::InArray, Hop::Returned, Hop::Passed, Hop::PassedOut];

impl Generator {
    pub(super) fn numeric(&mut self) -> Numeric {
        let scalar = self.random.pick(&self.scalars);
        match self.random.usize(if self.style == Style::Aggregates { 0..8 } else { 3..16 }) {
            0 => self.matrix(scalar),
            1..4 => Numeric::vector(scalar, self.random.usize(2..5)),
            _ => Numeric::vector(scalar, 1),
        }
    }

    fn matrix(&mut self, scalar: Scalar) -> Numeric {
        Numeric { scalar, rows: self.random.usize(2..4), columns: self.random.usize(2..5) }
    }

    pub(super) fn integer(&mut self) -> Scalar {
        let scalar = self.random.pick(&self.scalars);
        if scalar.is_integer() { scalar } else { Scalar::Signed(32) }
    }

    fn named_struct(&mut self) -> Option<Type> {
        let structs = &self.program.structs;
        let named: Vec<usize> = (0..structs.len()).filter(|&id| structs[id].form != StructForm::Anonymous).collect();
        self.random.choice(named).map(Type::Struct)
    }

    fn enumeration(&mut self) -> Option<Type> {
        self.random.choice(0..self.program.enums.len()).map(Type::Enum)
    }

    /// Anything but an array.
    pub(super) fn plain_type(&mut self) -> Type {
        let ty = match self.random.usize(..12) {
            0..3 => self.named_struct(),
            3 => self.enumeration(),
            _ => None,
        };
        ty.filter(|ty| self.program.leaf_count(ty) <= 16).unwrap_or_else(|| Type::Numeric(self.numeric()))
    }

    pub(super) fn any_type(&mut self) -> Type {
        let mut ty = self.plain_type();
        while self.program.leaf_count(&ty) <= 6 && self.random.one_in(4) {
            ty = Type::Array(Box::new(ty), self.random.usize(1..4));
        }
        ty
    }

    fn orientation(&mut self, ty: &Type) -> Option<Orientation> {
        self.random.pick(&[None, Some(Orientation::Rows), Some(Orientation::Columns)]).filter(|_| ty.holds_matrices())
    }

    pub(super) fn declare_types(&mut self) {
        for _ in 0..if self.program.version.has_16_bit_types() { self.random.usize(..3) } else { 0 } {
            let fixed = self.random.bool().then(|| self.integer());
            let is_scoped = fixed.is_some() && self.random.bool();
            let mut values = match fixed {
                Some(scalar) => (0..3).map(|_| self.number(scalar)).collect(),
                None => self.random.pick(&[vec![0, 1, 9, 15], vec![-8, -7, 2, 7]]),
            };
            values.dedup();
            self.program.enums.push(Enumeration { fixed, is_scoped, values });
        }
        for _ in 0..self.random.usize(1..4) {
            use StructForm::*;
            let has_templates = self.program.version.has_templates();
            let members = if has_templates && self.random.one_in(8) { self.word_fields() } else { self.members(Plain) };
            let forms = [Plain, Plain, InNamespace, Template, Specialization];
            let form = self.random.pick(&forms[..if has_templates { 5 } else { 3 }]);
            self.program.structs.push(Struct { members, form });
        }
    }

    fn members(&mut self, form: StructForm) -> Vec<Member> {
        let base = self.named_struct().filter(|ty| self.program.leaf_count(ty) <= 12);
        let base = base.filter(|_| form != StructForm::Anonymous && self.random.one_in(3));
        let mut members = Vec::from_iter(base.map(|ty| Member { ty, role: Role::Base, orientation: None }));
        for _ in 0..self.random.usize(1..if form == StructForm::Anonymous { 3 } else { 5 }) {
            match self.random.usize(..12) {
                0 => {
                    let inner = Struct { members: self.members(StructForm::Anonymous), form: StructForm::Anonymous };
                    let ty = Type::Struct(self.program.structs.len());
                    self.program.structs.push(inner);
                    members.push(Member { ty, role: Role::Anonymous, orientation: None });
                }
                1 | 2 if self.program.version.has_templates() => {
                    members.extend((0..self.random.usize(1..4)).map(|_| self.bit_field()));
                }
                _ => {
                    let ty = self.any_type();
                    members.push(Member { orientation: self.orientation(&ty), role: Role::Named, ty });
                }
            }
        }
        members
    }

    fn bit_field(&mut self) -> Member {
        let ty = self.enumeration().filter(|_| self.random.bool()).unwrap_or_else(|| Type::scalar(self.integer()));
        let width = match self.program.leaves(&ty)[0].range.bits() {
            SMALL_ENUM_BITS => SMALL_ENUM_BITS,
            bits if self.random.one_in(4) => self.random.u32(1..=bits),
            _ => self.random.u32(1..12),
        };
        Member { ty, role: Role::BitField(width), orientation: None }
    }

    /// Bit fields that fill a `uint`.
    fn word_fields(&mut self) -> Vec<Member> {
        let widths = [self.random.u32(1..16), self.random.u32(1..16)];
        let widths = [widths[0], widths[1], 32 - widths[0] - widths[1]];
        widths.map(|width| Member { ty: Type::UINT, role: Role::BitField(width), orientation: None }).into()
    }

    pub(super) fn declare_buffers(&mut self) {
        let constants = self.random.pick(&[Storage::ConstantBuffer, Storage::Uniform]);
        let bytes = self.program.version.has_16_bit_types().then_some(Storage::ByteAddressBuffer);
        for storage in [constants, Storage::StructuredBuffer].into_iter().chain(bytes) {
            let ty = self.named_struct().expect("there is a struct");
            self.variable(ty, storage);
        }
        if self.random.one_in(3) {
            let matrix = self.matrix(Scalar::Float(32));
            self.variable(Type::Numeric(matrix), Storage::StructuredBuffer);
        }
    }

    /// Gives the statements that fill the memory which has no initialiser.
    pub(super) fn declare_memory(&mut self) -> Vec<Statement> {
        for storage in [Storage::Static, Storage::Static, Storage::Constant] {
            let (ty, home) = (self.any_type(), self.random.pick(&[Home::Global, Home::Namespace, Home::Struct]));
            self.variable(ty, storage(home));
        }
        let mut fills = Vec::new();
        for storage in [Storage::GroupShared, Storage::Scratch] {
            if self.random.bool() {
                let ty = if storage == Storage::Scratch { self.plain_type() } else { self.any_type() };
                let source = self.variable(ty.clone(), Storage::Static(Home::Global));
                let variable = self.variable(ty, storage);
                fills.push(simple(Head::Assign(Place { variable, steps: Vec::new() }), self.whole(source)));
            }
        }
        fills
    }

    fn route(&mut self, storage: Storage) -> Route {
        let is_buffer = matches!(storage, Storage::StructuredBuffer | Storage::ByteAddressBuffer | Storage::Scratch);
        if !is_buffer || self.random.bool() {
            return Route::default();
        }
        let entries = self.program.variables.iter().filter(|variable| variable.route.heap_index.is_some()).count();
        Route {
            heap_index: self.random.bool().then_some(entries),
            hops: (0..self.random.usize(1..4)).map(|_| self.random.pick(&EVERY_HOP)).collect(),
            is_coherent: storage == Storage::Scratch && self.random.bool(),
        }
    }

    fn number(&mut self, range: Scalar) -> i128 {
        range.wrap(match (range, self.random.usize(..4)) {
            (Scalar::Bool, _) | (_, 0) => self.random.i128(0..2),
            (Scalar::Float(_), _) | (_, 1) => self.random.i128(-LARGEST_FLOAT..=LARGEST_FLOAT),
            (_, 2) => (1 << self.random.u32(..range.bits())) - self.random.i128(0..2),
            _ => self.random.u64(..).into(),
        })
    }

    pub(super) fn leaves(&mut self, ty: &Type) -> Leaves {
        let leaves = self.program.leaves(ty);
        let number = |leaf: Leaf| match leaf.enumeration {
            Some(id) if self.random.bool() => leaf.range.wrap(self.random.pick(&self.program.enums[id].values)),
            _ => self.number(leaf.range),
        };
        leaves.into_iter().map(number).collect()
    }

    pub(super) fn variable(&mut self, ty: Type, storage: Storage) -> usize {
        let (initial, orientation, route) = (self.leaves(&ty), self.orientation(&ty), self.route(storage));
        self.program.variables.push(Variable { ty, storage, initial, orientation, route });
        self.visible.push(self.program.variables.len() - 1);
        self.program.variables.len() - 1
    }
}
