//! Gives signature elements their rows and columns. Stages link by location, so this must agree with DXC exactly.

use std::cmp::Reverse;
use std::ops::Range;

use crate::signature::{Element, Interpolation, Location, Role};

pub const ROWS: usize = 32;
const CLIP_ROWS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Each element starts a new row, as the input assembler needs.
    RowEach,
    /// A render target's row is its semantic index.
    ByIndex,
    /// First fit in order of declaration, so that a signature packs the same as any that it begins.
    PrefixStable,
    /// Widest first.
    Optimized,
}

/// Sets the location of each element that has a place. One that does not fit is left without.
pub fn pack(elements: &mut [Element], strategy: Strategy) {
    for stream in 0..4 {
        let mut packed: Vec<_> =
            elements.iter_mut().filter(|element| element.stream == stream && element.role != Role::Unpacked).collect();
        match strategy {
            Strategy::RowEach => {
                let mut row = 0;
                for element in packed {
                    element.location = (row + element.rows() <= ROWS).then(|| at(row, 0));
                    row += element.rows();
                }
            }
            Strategy::ByIndex => {
                for element in packed {
                    element.location = u8::try_from(element.indices[0]).ok().map(|row| Location { row, column: 0 });
                }
            }
            Strategy::PrefixStable => pack_prefix_stable(&mut packed),
            Strategy::Optimized => pack_optimized(&mut packed),
        }
    }
}

/// Whether a pixel shader's packed inputs leave room for the view's index. The validator lets it share a row with nothing.
pub fn has_room_for_view_id(inputs: &[Element]) -> bool {
    let mut grid = Grid::default();
    inputs.iter().filter_map(|it| Some((Shape::of(it), it.location?))).for_each(|(shape, at)| grid.occupy(shape, at));
    let view_id =
        Shape { rows: 1, columns: 4, role: Role::Generated, interpolation: Interpolation::Constant, narrow: false };
    grid.find(view_id, 0..ROWS).is_some()
}

fn at(row: usize, column: usize) -> Location {
    Location { row: row as u8, column: column as u8 }
}

#[derive(Clone, Copy)]
struct Shape {
    rows: usize,
    columns: usize,
    role: Role,
    interpolation: Interpolation,
    narrow: bool,
}

const JOINS_ROW_ABOVE: u8 = 1;
const JOINS_ROW_BELOW: u8 = 2;

impl Shape {
    fn of(element: &Element) -> Shape {
        let &Element { role, interpolation, narrow, columns, .. } = element;
        Shape { rows: element.rows(), columns: columns.into(), role, interpolation, narrow }
    }

    /// Within a row, ranks may not fall from left to right.
    fn rank(self) -> u8 {
        match self.role {
            Role::Arbitrary => 0,
            Role::Generated => 2,
            _ => 1,
        }
    }

    fn forbids_indexing(self) -> bool {
        matches!(self.role, Role::SystemValue | Role::Generated)
    }

    fn joins(self, row: usize) -> u8 {
        (if row > 0 { JOINS_ROW_ABOVE } else { 0 }) | if row + 1 < self.rows { JOINS_ROW_BELOW } else { 0 }
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of what occupies each column.
    ranks: [Option<u8>; 4],
    interpolation: Interpolation,
    narrow: Option<bool>,
    /// Which neighbours an array joins this row to.
    joins: u8,
    joins_are_final: bool,
}

impl Row {
    fn accepts(&self, shape: Shape, joins: u8, column: usize) -> bool {
        let indexing_conflicts = (self.joins != 0 && shape.forbids_indexing())
            || (self.joins_are_final && joins & !self.joins != 0)
            || (shape.role == Role::TessFactor && self.joins & !joins != 0);
        let in_order = self.ranks.iter().enumerate().all(|(other, rank)| {
            rank.is_none_or(|rank| {
                (other < column && rank <= shape.rank()) || (other >= column + shape.columns && rank >= shape.rank())
            })
        });
        !indexing_conflicts
            && in_order
            && [Interpolation::Undefined, shape.interpolation].contains(&self.interpolation)
            && self.narrow.is_none_or(|narrow| narrow == shape.narrow)
    }
}

#[derive(Clone, Default)]
struct Grid([Row; ROWS]);

impl Grid {
    fn find(&self, shape: Shape, rows: Range<usize>) -> Option<Location> {
        // Arrays of tessellation factors keep to the last column, so that they index nothing else by accident.
        let first_column = if shape.role == Role::TessFactor && shape.rows > 1 { 3 } else { 0 };
        let starts = rows.start..(rows.end.min(ROWS) + 1).saturating_sub(shape.rows);
        let mut places = starts.flat_map(|row| (first_column..5 - shape.columns).map(move |column| (row, column)));
        places
            .find(|&(row, column)| (0..shape.rows).all(|i| self.0[row + i].accepts(shape, shape.joins(i), column)))
            .map(|(row, column)| at(row, column))
    }

    fn occupy(&mut self, shape: Shape, location: Location) {
        for (i, row) in self.0[location.row.into()..][..shape.rows].iter_mut().enumerate() {
            row.ranks[location.column.into()..][..shape.columns].fill(Some(shape.rank()));
            row.interpolation = shape.interpolation;
            row.narrow = Some(shape.narrow);
            row.joins |= shape.joins(i);
            row.joins_are_final |= shape.forbids_indexing() || shape.role == Role::TessFactor;
        }
    }

    fn place(&mut self, shape: Shape, rows: Range<usize>) -> Option<Location> {
        self.find(shape, rows).inspect(|&location| self.occupy(shape, location))
    }
}

fn pack_prefix_stable(elements: &mut [&mut Element]) {
    let mut grid = Grid::default();
    let mut distances = DistanceRows::default();
    for element in elements {
        let shape = Shape::of(element);
        element.location =
            if shape.role == Role::ClipOrCull { distances.place(&mut grid, shape) } else { grid.place(shape, 0..ROWS) };
    }
}

/// Clip and cull distances may span only two rows, so they reserve whole rows and pack among themselves.
#[derive(Default)]
struct DistanceRows {
    grid: Grid,
    reserved: Vec<usize>,
}

impl DistanceRows {
    fn place(&mut self, signature: &mut Grid, shape: Shape) -> Option<Location> {
        let location = self.grid.find(shape, 0..CLIP_ROWS)?;
        let whole_rows = |rows| Shape { rows, columns: 4, ..shape };
        match (shape.rows, self.reserved.as_slice()) {
            (1, reserved) if usize::from(location.row) < reserved.len() => {}
            (1, _) => self.reserved.push(signature.place(whole_rows(1), 0..ROWS)?.row.into()),
            (_, []) => {
                let first = usize::from(signature.place(whole_rows(CLIP_ROWS), 0..ROWS)?.row);
                self.reserved = vec![first, first + 1];
            }
            (_, &[first]) => self.reserved.push(signature.place(whole_rows(1), first + 1..first + 2)?.row.into()),
            (_, reserved) if reserved[0] + 1 == reserved[1] => {}
            _ => return None,
        }
        self.grid.occupy(shape, location);
        Some(at(self.reserved[usize::from(location.row)], location.column.into()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    WholeRows,
    FactorArrays,
    Arbitrary,
    SystemValues,
    Distances,
    Generated,
}

fn group(element: &Element) -> Group {
    match element.role {
        Role::Arbitrary | Role::SystemValue if element.columns == 4 => Group::WholeRows,
        Role::TessFactor if element.rows() > 1 => Group::FactorArrays,
        Role::Arbitrary => Group::Arbitrary,
        Role::ClipOrCull => Group::Distances,
        Role::Generated => Group::Generated,
        _ => Group::SystemValues,
    }
}

fn pack_optimized(elements: &mut [&mut Element]) {
    elements.sort_by_key(|it| (group(it), it.interpolation, Reverse(it.rows()), Reverse(it.columns)));
    let mut grid = Grid::default();
    for members in elements.chunk_by_mut(|a, b| group(a) == group(b)) {
        if group(members[0]) != Group::Distances {
            members.iter_mut().for_each(|element| element.location = grid.place(Shape::of(element), 0..ROWS));
        } else if members.iter().all(|element| element.rows() == 1) {
            pack_distance_rows(&mut grid, members);
        } else {
            pack_distance_arrays(&mut grid, members);
        }
    }
}

/// Packs the distances into two rows of their own, then moves each row's contents as one piece.
fn pack_distance_rows(grid: &mut Grid, distances: &mut [&mut Element]) {
    let mut own = Grid::default();
    let trial: Vec<_> = distances.iter().map(|element| own.place(Shape::of(element), 0..CLIP_ROWS)).collect();
    for (row, contents) in own.0[..CLIP_ROWS].iter().enumerate() {
        let in_row = distances.iter_mut().zip(&trial).filter_map(|(element, location)| {
            location.filter(|location| usize::from(location.row) == row).map(|location| (element, location.column))
        });
        let mut in_row = in_row.peekable();
        let Some((first, _)) = in_row.peek() else { continue };
        let piece = Shape { columns: contents.ranks.iter().flatten().count(), ..Shape::of(first) };
        let Some(start) = grid.place(piece, 0..ROWS) else { continue };
        in_row
            .for_each(|(element, column)| element.location = Some(Location { column: start.column + column, ..start }));
    }
}

/// Finds the first two adjacent rows that take all the distances.
fn pack_distance_arrays(grid: &mut Grid, distances: &mut [&mut Element]) {
    for row in 0..ROWS - 1 {
        let mut trial = grid.clone();
        let places = distances.iter().map(|element| trial.place(Shape::of(element), row..row + CLIP_ROWS));
        if let Some(places) = places.collect::<Option<Vec<_>>>() {
            distances.iter_mut().zip(places).for_each(|(element, place)| element.location = Some(place));
            *grid = trial;
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Role::{Arbitrary, ClipOrCull, Generated, SystemValue, TessFactor};

    fn locations(strategy: Strategy, shapes: &[(Role, u32, u8)]) -> Vec<(u8, u8)> {
        let element =
            |&(role, rows, columns)| Element { role, indices: (0..rows).collect(), columns, ..Default::default() };
        let mut elements: Vec<_> = shapes.iter().map(element).collect();
        pack(&mut elements, strategy);
        elements.iter().filter_map(|element| element.location).map(|at| (at.row, at.column)).collect()
    }

    #[test]
    fn later_elements_fill_earlier_gaps() {
        let shapes = [(Arbitrary, 1, 3), (Arbitrary, 1, 2), (Arbitrary, 1, 1)];
        assert_eq!(locations(Strategy::PrefixStable, &shapes), [(0, 0), (1, 0), (0, 3)]);
        assert_eq!(locations(Strategy::RowEach, &shapes), [(0, 0), (1, 0), (2, 0)]);
    }

    #[test]
    fn nothing_arbitrary_goes_right_of_a_system_value() {
        let shapes = [(SystemValue, 1, 1), (Arbitrary, 1, 1), (Generated, 1, 1)];
        assert_eq!(locations(Strategy::PrefixStable, &shapes), [(0, 0), (1, 0), (0, 1)]);
    }

    #[test]
    fn system_values_avoid_arrays() {
        assert_eq!(locations(Strategy::PrefixStable, &[(Arbitrary, 2, 1), (SystemValue, 1, 1)]), [(0, 0), (2, 0)]);
    }

    #[test]
    fn tessellation_factors_take_the_last_column() {
        let shapes = [(TessFactor, 3, 1), (TessFactor, 1, 1), (Arbitrary, 1, 3)];
        assert_eq!(locations(Strategy::PrefixStable, &shapes), [(0, 3), (3, 0), (0, 0)]);
    }

    #[test]
    fn distances_keep_to_two_rows() {
        let shapes = [(ClipOrCull, 1, 3), (Arbitrary, 1, 1), (ClipOrCull, 1, 3), (ClipOrCull, 1, 2)];
        assert_eq!(locations(Strategy::PrefixStable, &shapes), [(0, 0), (1, 0), (2, 0)]);
    }

    #[test]
    fn optimized_packing_places_the_widest_first() {
        let shapes = [(Arbitrary, 1, 1), (ClipOrCull, 1, 1), (Arbitrary, 1, 2), (SystemValue, 1, 4)];
        assert_eq!(locations(Strategy::Optimized, &shapes), [(1, 2), (1, 3), (1, 0), (0, 0)]);
    }

    #[test]
    fn what_does_not_fit_gets_no_location() {
        assert_eq!(locations(Strategy::PrefixStable, &[(Arbitrary, 32, 4), (Arbitrary, 1, 1)]), [(0, 0)]);
    }
}
