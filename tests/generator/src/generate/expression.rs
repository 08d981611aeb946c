//! Places and expressions.

use super::*;

const RECENT_KEPT: usize = 24;
const LARGEST_REUSED: usize = 10;

/// Whether a cast from one to the other is defined, and leaves a float in range, whatever the value.
fn is_safe_cast(from: &Leaf, to: &Leaf) -> bool {
    let is_plain = |leaf: &Leaf| !leaf.is_bit_field && leaf.enumeration.is_none();
    let is_defined = match (from.scalar, to.scalar) {
        (Scalar::Float(_), Scalar::Unsigned(_)) => false,
        (from, Scalar::Float(_)) => !from.is_integer(),
        _ => true,
    };
    is_defined && is_plain(from) && is_plain(to)
}

impl Generator {
    pub(super) fn whole(&self, variable: usize) -> Expression {
        let ty = self.program.variables[variable].ty.clone();
        Expression { ty, kind: Kind::Load(Place { variable, steps: Vec::new() }), operands: Vec::new() }
    }

    fn constant(&mut self, ty: &Type) -> Expression {
        Expression { ty: ty.clone(), kind: Kind::Constant(self.leaves(ty)), operands: Vec::new() }
    }

    fn index(&mut self, length: usize, depth: usize) -> Step {
        let ty = Type::Numeric(Numeric::UINT);
        Step::Index(
            if depth == 0 || self.random.bool() { self.constant(&ty) } else { self.expression(&ty, depth - 1) },
            length,
        )
    }

    fn is_anonymous(&self, ty: &Type) -> bool {
        matches!(*ty, Type::Struct(id) if self.program.structs[id].form == StructForm::Anonymous)
    }

    /// A random part of a variable, and its type. It stops going down once `is_wanted` holds.
    fn place(&mut self, writable: bool, depth: usize, is_wanted: &dyn Fn(&Type) -> bool) -> Option<(Place, Type)> {
        let usable =
            self.visible.iter().copied().filter(|&id| !writable || self.program.variables[id].storage.is_writable());
        let usable: Vec<usize> = usable.collect();
        let mut place = Place { variable: self.random.pick(&usable), steps: Vec::new() };
        let mut ty = self.program.variables[place.variable].ty.clone();
        while self.is_anonymous(&ty) || !is_wanted(&ty) {
            let count = self.random.usize(1..5);
            let step = match ty {
                Type::Struct(id) => Step::Member(self.random.usize(..self.program.structs[id].members.len())),
                Type::Array(_, length) => self.index(length, depth),
                Type::Numeric(Numeric { rows: 0, columns: 1, .. }) | Type::Enum(_) => return None,
                Type::Numeric(Numeric { rows: 0, columns, .. }) if self.random.one_in(3) => self.index(columns, depth),
                Type::Numeric(Numeric { rows: 0, columns, .. }) => Step::Swizzle(self.random.distinct(columns, count)),
                Type::Numeric(Numeric { rows, .. }) if self.random.bool() => self.index(rows, depth),
                Type::Numeric(Numeric { rows, columns, .. }) => Step::Cells(
                    self.random
                        .distinct(rows * columns, count)
                        .iter()
                        .map(|cell| (cell / columns, cell % columns))
                        .collect(),
                ),
            };
            ty = self.program.after_step(&ty, &step);
            place.steps.push(step);
        }
        Some((place, ty))
    }

    pub(super) fn find(
        &mut self,
        writable: bool,
        depth: usize,
        is_wanted: &dyn Fn(&Type) -> bool,
    ) -> Option<(Place, Type)> {
        (0..8).find_map(|_| self.place(writable, depth, is_wanted))
    }

    pub(super) fn load(&mut self, ty: &Type, writable: bool, depth: usize) -> Option<Expression> {
        let (place, ty) = self.find(writable, depth, &|found| found == ty)?;
        Some(Expression { ty, kind: Kind::Load(place), operands: Vec::new() })
    }

    /// An aggregate may come out as a list in braces, which is only fit for a declaration.
    pub(super) fn expression(&mut self, ty: &Type, depth: usize) -> Expression {
        let parts: Vec<Type> = match ty {
            Type::Numeric(numeric) if depth > 0 && !self.random.one_in(5) => {
                return self.new_or_recent(*numeric, depth - 1);
            }
            Type::Enum(_) if depth > 0 && self.random.bool() => return self.enum_of_integer(ty, depth - 1),
            Type::Numeric(_) | Type::Enum(_) => Vec::new(),
            Type::Array(element, length) => vec![(**element).clone(); *length],
            Type::Struct(id) => self.program.structs[*id].members.iter().map(|member| member.ty.clone()).collect(),
        };
        let has_bit_fields = self.program.leaves(ty).iter().any(|leaf| leaf.is_bit_field);
        match if self.style == Style::Aggregates && self.random.one_in(5) { None } else { self.load(ty, false, depth) }
        {
            Some(loaded) => loaded,
            None if parts.is_empty() || has_bit_fields || self.random.one_in(3) => self.constant(ty),
            None => Expression {
                ty: ty.clone(),
                kind: Kind::Construct,
                operands: parts.iter().map(|part| self.expression(part, depth / 2)).collect(),
            },
        }
    }

    fn enum_of_integer(&mut self, ty: &Type, depth: usize) -> Expression {
        let from = Numeric::vector(self.program.leaves(ty)[0].scalar, 1);
        Expression { ty: ty.clone(), kind: Kind::ToEnum, operands: vec![self.operand(from, depth)] }
    }

    fn as_word(&self, ty: &Type) -> Option<Vec<u32>> {
        if let Type::Struct(id) = ty { self.program.structs[*id].as_word() } else { None }
    }

    /// The kind of cast between two types, if there is one that any value can take.
    fn cast_between(&self, from: &Type, to: &Type) -> Option<Kind> {
        let (sources, wanted) = (self.program.leaves(from), self.program.leaves(to));
        let is_long_enough = match (from, to) {
            _ if from == to => false,
            (Type::Enum(_), Type::Numeric(to)) => {
                return (to.count() == 1 && to.scalar.is_integer()).then_some(Kind::Cast);
            }
            (Type::Struct(_), &Type::UINT) if self.as_word(from).is_some() => {
                return self.as_word(from).map(Kind::Pack);
            }
            (&Type::UINT, Type::Struct(_)) if self.as_word(to).is_some() => return self.as_word(to).map(Kind::Unpack),
            (Type::Numeric(_), _) if sources.len() == 1 => !matches!(to, Type::Numeric(_)),
            (Type::Numeric(from), Type::Numeric(to)) => match (from.rows, to.rows) {
                (1.., 1..) => from.rows >= to.rows && from.columns >= to.columns,
                (0, 0) => from.columns >= to.columns,
                _ => from.count() == to.count() || to.count() == 1,
            },
            _ => sources.len() >= wanted.len(),
        };
        let is_safe = sources.iter().cycle().zip(&wanted).all(|(from, to)| is_safe_cast(from, to));
        (is_long_enough && is_safe).then_some(Kind::Cast)
    }

    /// A cast of a part of a variable that has another shape.
    fn cast(&mut self, ty: &Type, depth: usize) -> Option<Expression> {
        (0..6).find_map(|_| {
            let most_leaves = self.random.pick(&[1, 4, usize::MAX, usize::MAX]);
            let is_small = |ty: &Type| match ty {
                Type::Numeric(numeric) => numeric.count() <= most_leaves,
                _ => matches!(ty, Type::Enum(_)) || most_leaves == usize::MAX,
            };
            let (place, from) = self.place(false, depth, &is_small)?;
            let kind = self.cast_between(&from, ty)?;
            let operand = Expression { ty: from, kind: Kind::Load(place), operands: Vec::new() };
            Some(Expression { ty: ty.clone(), kind, operands: vec![operand] })
        })
    }

    fn new_or_recent(&mut self, ty: Numeric, depth: usize) -> Expression {
        let is_usable = |old: &&Expression| {
            old.numeric() == ty
                && old.nodes().iter().all(|node| match &node.kind {
                    Kind::Load(place) => self.visible.contains(&place.variable),
                    _ => true,
                })
        };
        let usable: Vec<&Expression> = self.recent.iter().rev().filter(is_usable).take(4).collect();
        if let Some(old) = self.random.choice(usable).cloned().filter(|_| self.random.one_in(3)) {
            return old;
        }
        let cast = if self.random.one_in(10) { self.cast(&Type::Numeric(ty), depth) } else { None };
        let new = cast.unwrap_or_else(|| self.computed(ty, depth));
        if new.nodes().len() <= LARGEST_REUSED {
            self.recent.drain(..self.recent.len().saturating_sub(RECENT_KEPT));
            self.recent.push(new.clone());
        }
        new
    }

    pub(super) fn operand(&mut self, ty: Numeric, depth: usize) -> Expression {
        self.expression(&Type::Numeric(ty), depth)
    }

    pub(super) fn operation(&mut self, test: impl Fn(&Operation) -> bool) -> Option<&'static Operation> {
        let fitting: Vec<&'static Operation> = OPERATIONS.iter().filter(|operation| test(operation)).collect();
        self.random.choice(fitting)
    }

    fn computed(&mut self, ty: Numeric, depth: usize) -> Expression {
        let Numeric { scalar, rows, columns } = ty;
        let other = Numeric { scalar: self.numeric().scalar, ..ty };
        let length = self.random.usize(2..5);
        let (kind, operands): (Kind, Vec<Numeric>) = match self.random.usize(..16) {
            0 | 1 => (Kind::Convert, vec![other]),
            2 => (Kind::Choose, vec![Numeric::BOOL, ty, ty]),
            3 if ty.count() > 1 && self.random.one_in(3) => (Kind::Construct, vec![Numeric::vector(scalar, 1)]),
            3 if ty.count() > 1 => {
                let lengths = if rows > 0 { vec![columns; rows] } else { vec![1, columns - 1] };
                (Kind::Construct, lengths.into_iter().map(|length| Numeric::vector(scalar, length)).collect())
            }
            4 if rows > 0 => (Kind::Transpose, vec![Numeric { scalar, rows: columns, columns: rows }]),
            4 => (
                Kind::Swizzle((0..columns).map(|_| self.random.usize(..length)).collect()),
                vec![Numeric::vector(scalar, length)],
            ),
            5 if ty == Numeric::BOOL => (self.random.pick(&[Kind::All, Kind::Any]), vec![self.numeric()]),
            5 if matches!(scalar, Scalar::Unsigned(_) | Scalar::Float(16 | 32)) => {
                let [rows, columns] =
                    if rows == 0 && self.random.bool() { [columns, 1] } else { [rows.max(1), columns] };
                let shape = |rows, columns| {
                    if rows == 1 || columns == 1 {
                        Numeric::vector(scalar, length)
                    } else {
                        Numeric { scalar, rows, columns }
                    }
                };
                (Kind::Product([rows, length, columns]), vec![shape(rows, length), shape(length, columns)])
            }
            _ => {
                let gives_bool = scalar == Scalar::Bool;
                let from = if gives_bool && (depth == 0 || self.random.bool()) { other } else { ty };
                let operation = self.operation(|operation| {
                    let fits_shape = ty.count() == 1 || !operation.short_circuits();
                    operation.gives_bool == gives_bool && operation.takes(from.scalar) && fits_shape
                });
                let operation = operation.expect("every scalar has operations");
                let condition = operation.text.contains('?').then_some(Numeric { scalar: Scalar::Bool, ..ty });
                (Kind::Apply(operation), std::iter::repeat_n(from, operation.arity()).chain(condition).collect())
            }
        };
        let mut operands: Vec<Expression> = operands.into_iter().map(|operand| self.operand(operand, depth)).collect();
        if let (Kind::Apply(_), [_, second, ..]) = (&kind, &mut operands[..])
            && second.numeric().scalar != Scalar::Bool
            && self.random.one_in(3)
        {
            *second = self.constant(&second.ty);
        }
        node(ty, kind, operands)
    }

    /// An expression that is no list in braces.
    pub(super) fn value(&mut self, ty: &Type) -> Option<Expression> {
        if let Type::Numeric(_) | Type::Enum(_) = ty {
            return Some(self.expression(ty, if self.style == Style::Jumps { 1 } else { 2 }));
        }
        let cast = if self.random.bool() { self.cast(ty, 1) } else { None };
        cast.or_else(|| self.load(ty, false, 2))
    }
}
