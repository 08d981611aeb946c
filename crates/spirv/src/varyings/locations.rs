//! Gives locations to one entry point's inputs or outputs.

use hlslc_ir::{GlobalId, Type, TypeKind, Types};
use hlslc_source::{Diagnostics, Span};
use rustc_hash::FxHashMap;

/// Far above what any device has, and low enough to walk.
const MAX_LOCATIONS: u32 = 1 << 16;

#[derive(Clone, Debug)]
pub struct Request {
    pub global: GlobalId,
    /// If it is split by rows, how many globals it is.
    pub rows: Option<u32>,
    pub semantic: String,
    pub span: Span,
    pub size: Size,
    /// `[[vk::location]]`, with `[[vk::index]]` or zero.
    pub written: Option<(u32, u32)>,
    /// The `n` of `SV_Targetn`.
    pub target: Option<u32>,
    pub is_patch: bool,
    pub location: u32,
    /// Present if it shares a location with an earlier variable.
    pub component: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub locations: u32,
    /// The 32-bit components used of each.
    pub components: u32,
    pub is_wide: bool,
}

impl Size {
    pub fn of(types: &Types, ty: Type) -> Size {
        match (ty.as_vector(), types.kind(ty)) {
            (Some((scalar, length)), _) => {
                let words = u32::from(length) * scalar.bytes().div_ceil(4);
                Size { locations: words.div_ceil(4), components: words.min(4), is_wide: scalar.bytes() == 8 }
            }
            (_, TypeKind::Struct(id)) => {
                let sizes = types.structure(id).members.iter().map(|member| Size::of(types, member.ty).locations);
                Size { locations: sizes.fold(0, u32::saturating_add), components: 4, is_wide: false }
            }
            (_, TypeKind::Array(..) | TypeKind::Matrix { .. }) => {
                let mut part = Size::of(types, types.part(ty, 0));
                if types.part(ty, 0).as_vector().is_none() {
                    // Only vectors and plain arrays of them may share locations.
                    part.components = 4;
                }
                Size { locations: part.locations.saturating_mul(types.part_count(ty).unwrap_or(1)), ..part }
            }
            _ => Size { locations: 1, components: 4, is_wide: false },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Declared,
    Alphabetical,
    Packed,
}

pub fn assign(requests: &mut [Request], order: Order, diagnostics: &mut Diagnostics) {
    if let Some(request) = requests.iter().find(|request| request.size.locations > MAX_LOCATIONS) {
        return diagnostics.error(request.span, format!("'{}' needs too many locations", request.semantic));
    }
    let explicit = requests.iter().filter(|request| request.written.is_some()).count();
    if let Some(request) = requests.iter().find(|request| explicit > 0 && request.written.is_none()) {
        let message = format!("'{}' needs [[vk::location]], because others beside it have one", request.semantic);
        return diagnostics.error(request.span, message);
    }
    if explicit > 0 || requests.iter().any(|request| request.target.is_some()) {
        return assign_fixed(requests, diagnostics);
    }
    match order {
        Order::Declared => {}
        Order::Alphabetical => requests.sort_by(|a, b| a.semantic.cmp(&b.semantic)),
        Order::Packed => return pack(requests),
    }
    let mut next = 0u32;
    for request in requests {
        request.location = next;
        next = next.saturating_add(request.size.locations);
    }
}

fn assign_fixed(requests: &mut [Request], diagnostics: &mut Diagnostics) {
    let mut owners: FxHashMap<(u32, u32), usize> = FxHashMap::default();
    for at in 0..requests.len() {
        let request = &requests[at];
        let (first, index) = request.written.unwrap_or((request.target.unwrap_or(0), 0));
        let mut locations = first..first.saturating_add(request.size.locations);
        if let Some((location, owner)) = locations.find_map(|n| Some((n, owners.insert((n, index), at)?))) {
            let message = format!("location {location} is already taken by '{}'", requests[owner].semantic);
            diagnostics.error(request.span, message);
        }
        requests[at].location = first;
    }
}

/// Puts each variable in the first rows that have room, patch constants first.
fn pack(requests: &mut [Request]) {
    requests.sort_by_key(|request| !request.is_patch);
    let mut used: Vec<u32> = Vec::new();
    for request in requests {
        let Size { locations, components, is_wide } = request.size;
        let rows = locations as usize;
        let first_free = |rows: &[u32]| {
            let highest = rows.iter().copied().max().unwrap_or(0);
            Some(if is_wide { highest.next_multiple_of(2) } else { highest }).filter(|first| first + components <= 4)
        };
        let shared = used.windows(rows.max(1)).enumerate().find_map(|(row, rows)| Some((row, first_free(rows)?)));
        let (row, first) = shared.unwrap_or((used.len(), 0));
        used.resize(used.len().max(row + rows), 0);
        used[row..row + rows].fill(first + components);
        (request.location, request.component) = (row as u32, shared.map(|_| first));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hlslc_interface::Scalar;

    fn request(semantic: &str, scalar: Scalar, length: u8) -> Request {
        Request {
            global: GlobalId(0),
            rows: None,
            semantic: semantic.into(),
            span: Span::NONE,
            size: Size::of(&Types::default(), Type::vector(scalar, length)),
            written: None,
            target: None,
            is_patch: false,
            location: 0,
            component: None,
        }
    }

    fn assigned(order: Order) -> Vec<(String, u32, Option<u32>)> {
        let mut requests = [request("C", Scalar::F32, 3), request("A", Scalar::F64, 3), request("B", Scalar::F32, 1)];
        assign(&mut requests, order, &mut Diagnostics::default());
        requests.into_iter().map(|request| (request.semantic, request.location, request.component)).collect()
    }

    #[test]
    fn locations_follow_the_order_and_wide_vectors_take_two() {
        assert_eq!(assigned(Order::Declared), [("C".into(), 0, None), ("A".into(), 1, None), ("B".into(), 3, None)]);
        assert_eq!(
            assigned(Order::Alphabetical),
            [("A".into(), 0, None), ("B".into(), 2, None), ("C".into(), 3, None)]
        );
        assert_eq!(assigned(Order::Packed), [("C".into(), 0, None), ("A".into(), 1, None), ("B".into(), 0, Some(3))]);
    }

    #[test]
    fn written_locations_may_not_overlap() {
        let at = |location, request| Request { written: Some((location, 0)), ..request };
        let mut requests = [at(0, request("A", Scalar::F64, 4)), at(1, request("B", Scalar::F32, 1))];
        let mut diagnostics = Diagnostics::default();
        assign(&mut requests, Order::Declared, &mut diagnostics);
        assert_eq!(diagnostics.list()[0].message, "location 1 is already taken by 'A'");
    }
}
