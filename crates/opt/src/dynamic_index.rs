//! Puts arrays and matrices that are still indexed dynamically back in memory: constants in a table, and other values
//! in a variable that is stored once.

use hlslc_ir::{Builder, Compare, Function, Global, GlobalId, GlobalKind, Module, Op, Pool, Space, Value};
use hlslc_source::Span;
use rustc_hash::FxHashMap;

use crate::shape::holds_resource;
use crate::simplify::reorder;

struct Placer<'a> {
    out: Builder<'a>,
    globals: &'a mut Vec<Global>,
    constants: &'a mut Vec<Option<Value>>,
    /// The address at which a value of the copy can be read, for as long as it is visible.
    places: FxHashMap<Value, Value>,
}

/// For each instruction, whether it gives a value that must be stored. `None` if nothing is indexed dynamically.
fn values_to_store(function: &Function, pool: &Pool) -> Option<Vec<bool>> {
    let indexed_by = |value| match function.definition(value) {
        Some((Op::ExtractDynamic, &[whole, _])) if function.type_of(pool, whole).as_vector().is_none() => Some(whole),
        _ => None,
    };
    let mut wholes = function.values().filter_map(indexed_by).peekable();
    wholes.peek()?;
    let mut needs_place = vec![false; function.insts.len()];
    for whole in wholes.filter(|whole| !whole.is_constant()) {
        needs_place[whole.index()] = !holds_resource(&pool.types, function.inst(whole).ty);
    }
    Some(needs_place)
}

/// Promotion puts an array together where it is read. If that is in a loop which changes none of its parts, storing it
/// there would copy the whole array on every iteration. This pairs the loop with each step to move before it.
fn steps_to_hoist(function: &Function, mut is_wanted: Vec<bool>) -> Vec<(Value, Value)> {
    let assembles = |value| matches!(function.inst(value).op, Op::Construct | Op::Insert(_) | Op::Extract(_));
    let operands = |value| function.args(value).iter().filter(|arg| !arg.is_constant()).map(|arg| arg.index());
    for value in function.values().rev() {
        is_wanted[value.index()] &= assembles(value);
        if is_wanted[value.index()] {
            operands(value).for_each(|operand| is_wanted[operand] = true);
        }
    }
    // For each value, the first position at which all that it is made of exists.
    let mut ready: Vec<usize> = Vec::with_capacity(function.insts.len());
    let (brackets, mut loops, mut moved) = (function.brackets(), Vec::<Value>::new(), Vec::new());
    for value in function.values() {
        loops.pop_if(|header| brackets[header.index()] as usize == value.index());
        loops.extend(matches!(function.inst(value).op, Op::Loop(_)).then_some(value));
        let mut from = value.index() + 1;
        if is_wanted[value.index()] {
            from = operands(value).map(|operand| ready[operand]).max().unwrap_or(0);
            let outermost = loops.get(loops.partition_point(|header| header.index() < from));
            moved.extend(outermost.map(|&header| (header, value)));
        }
        ready.push(from);
    }
    moved
}

/// Whether [`place_indexed_values`] will turn an index into a choice among resources.
pub fn indexes_resources(function: &Function, pool: &Pool) -> bool {
    function.insts.iter().any(|inst| matches!(inst.op, Op::ExtractDynamic) && holds_resource(&pool.types, inst.ty))
}

/// Says whether anything changed. `constants` has the value of each constant global, and gains the new ones.
pub fn place_indexed_values(function: &mut Function, module: &mut Module, constants: &mut Vec<Option<Value>>) -> bool {
    let Some(mut needs_place) = values_to_store(function, &module.pool) else { return false };
    let moved = steps_to_hoist(function, needs_place.clone());
    if !moved.is_empty() {
        reorder(function, moved);
        needs_place = values_to_store(function, &module.pool).expect("reordering removes nothing");
    }

    let out = Builder::new(&mut module.pool, function.without_body());
    let mut placer = Placer { out, globals: &mut module.globals, constants, places: FxHashMap::default() };
    let (mut map, mut unplaced, mut args) = (Vec::new(), Vec::new(), Vec::new());
    for value in function.values() {
        let inst = function.inst(value);
        if !matches!(inst.op, Op::Phi | Op::Parameter(_)) {
            unplaced.drain(..).for_each(|whole| placer.store(whole));
        }
        placer.out.function.copy_records(function, value, &map);
        if !matches!(inst.op, Op::Extract(_) | Op::ExtractDynamic) && !needs_place[value.index()] {
            map.push(placer.out.function.push_copy(function, inst, &map));
            continue;
        }
        args.clear();
        args.extend(function.args(value).iter().map(|&arg| arg.mapped(&map)));
        (placer.out.span, placer.out.precise) = (inst.span, inst.precise);
        let copy = placer.read_part(inst.op, &args).unwrap_or_else(|| placer.out.emit(inst.op, inst.ty, &args));
        if needs_place[value.index()] && !placer.places.contains_key(&copy) {
            unplaced.push(copy);
        }
        map.push(copy);
    }
    *function = placer.out.function;
    true
}

impl Placer<'_> {
    fn store(&mut self, whole: Value) {
        let variable = self.out.variable(self.out.type_of(whole));
        self.out.store(variable, whole);
        self.places.insert(whole, variable);
    }

    fn read_part(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        if !matches!(op, Op::Extract(_) | Op::ExtractDynamic) || self.out.type_of(args[0]).as_vector().is_some() {
            return None;
        }
        let whole = args[0];
        let pointer = match op {
            Op::Extract(index) => {
                let is_loaded = matches!(self.out.function.definition(whole), Some((Op::Load, _)));
                self.out.access_at(*self.places.get(&whole).filter(|_| is_loaded)?, index)
            }
            _ if holds_resource(&self.out.pool.types, self.out.type_of(whole)) => {
                return Some(self.select_part(whole, args[1]));
            }
            _ => {
                let place = self.places.get(&whole).copied().unwrap_or_else(|| self.table(whole));
                self.out.access(place, args[1])
            }
        };
        let part = self.out.load(pointer);
        self.places.insert(part, pointer);
        Some(part)
    }

    /// Resources cannot be in memory, but a choice among those of one array becomes a choice of index.
    fn select_part(&mut self, array: Value, index: Value) -> Value {
        let parts = self.out.parts(array);
        let first = parts.first().copied().unwrap_or(Value::NONE);
        (0..).zip(parts).skip(1).fold(first, |others, (position, part)| {
            let is_chosen = self.out.compare_with(Compare::Equal, index, f64::from(position));
            self.out.select(is_chosen, part, others)
        })
    }

    fn table(&mut self, constant: Value) -> Value {
        let ty = self.out.type_of(constant);
        let index = self.constants.iter().position(|&known| known == Some(constant)).unwrap_or_else(|| {
            let mut table = Global::variable(format!("table{}", self.globals.len()), Space::Private, ty, Span::NONE);
            (table.kind, table.span) = (GlobalKind::Variable { initializer: Some(constant) }, self.out.span);
            self.globals.push(table);
            self.constants.push(Some(constant));
            self.globals.len() - 1
        });
        let address = self.out.pool.global(GlobalId(index as u32), Space::Private, ty);
        self.places.insert(constant, address);
        address
    }
}
