//! Casts that are assigned to, as in `(float3x3)m = n`.

use hlslc_ir::Value;
use hlslc_sema::tree::{ExpressionId, Type, TypeId};

use crate::cast::{Leaves, MOST_LEAVES};
use crate::lowerer::Lowerer;
use crate::place::Place;

impl Lowerer<'_> {
    pub fn cast_place(&mut self, operand: ExpressionId, ty: TypeId) -> Place {
        let (whole, from, count) = (self.place(operand), self.program[operand].ty, self.leaf_count(ty));
        if count > MOST_LEAVES {
            self.error(format!("the cast is too large to assign to: it has more than {MOST_LEAVES} components"));
            return Place::Leaves { leaves: Vec::new(), ty };
        }
        let position = |leaf: u64| match (self.program[from], self.program[ty]) {
            (Type::Matrix(_, large), Type::Matrix(_, small))
                if small.rows <= large.rows && small.columns <= large.columns =>
            {
                leaf / u64::from(small.columns) * u64::from(large.columns) + leaf % u64::from(small.columns)
            }
            _ => leaf,
        };
        let positions: Vec<u64> = (0..count).map(position).collect();
        Place::Leaves {
            leaves: positions.into_iter().map(|position| self.leaf_place(whole.clone(), from, position)).collect(),
            ty,
        }
    }

    fn leaf_place(&mut self, whole: Place, ty: TypeId, position: u64) -> Place {
        if let Some((element, _)) = self.array_shape(ty) {
            let size = self.leaf_count(element).max(1);
            let place = self.part_at(whole, (position / size) as u32);
            return self.leaf_place(place, element, position % size);
        }
        if let Some((index, rest)) = self.field_of_leaf(ty, position) {
            let place = self.field(whole, ty, index);
            return self.leaf_place(place, self.fields(ty)[index].ty, rest);
        }
        match self.program[ty] {
            Type::Matrix(_, layout) if layout.rows > 1 && layout.columns > 1 => {
                let row = self.part_at(whole, position as u32 / u32::from(layout.columns));
                self.part_at(row, position as u32 % u32::from(layout.columns))
            }
            _ if self.leaf_count(ty) > 1 => self.part_at(whole, position as u32),
            _ => whole,
        }
    }

    pub fn load_leaves(&mut self, leaves: &[Place], ty: TypeId) -> Value {
        let values = leaves.iter().map(|leaf| (self.load(leaf), None)).collect();
        self.assemble(ty, &mut Leaves::of(values))
    }

    pub fn store_leaves(&mut self, leaves: &[Place], ty: TypeId, value: Value) {
        let mut values = Leaves::of(vec![(value, Some(ty))]);
        for place in leaves {
            let leaf = self.next_leaf(&mut values);
            // An enum may be stored as another scalar than it computes in.
            let stored =
                self.pointer_in(place, |_| true).and_then(|pointer| self.ir.pointer_type(pointer).1.as_scalar());
            let leaf = stored.map_or(leaf, |scalar| self.ir.convert(leaf, scalar));
            self.store(place, leaf);
        }
    }
}
