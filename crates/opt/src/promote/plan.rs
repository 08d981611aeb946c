//! Decides how far each variable is split, which parts become values, and where those need `Phi`s.

use std::ops::Range;

use hlslc_interface::Scalar;
use hlslc_ir::{Function, Op, Pool, Type, Value};
use smallvec::SmallVec;

use crate::shape::{access_path, constant_index, holds_resource, pointee, scalar_count};

/// A longer array stays in memory unless it is only ever stored whole.
const MOST_PARTS: u32 = 1 << 16;
/// The most parts that the variables of one function are split into.
const MOST_NODES: usize = 1 << 21;

/// The longest array of resources that is rebuilt for a store with a dynamic index.
const MOST_SELECTED: u32 = 64;
/// The most scalars of a variable that count as few enough to carry round a loop.
const MOST_CARRIED: u32 = 32;
/// The most scalars of a variable that are put together again, one by one, to be indexed dynamically.
const MOST_REASSEMBLED: u32 = 4096;

/// Which parts become values although they are indexed dynamically, if they are complete before they first are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DynamicReads {
    None,
    /// All but large ones that a loop changes. Those need memory in the end, and lavapipe runs the loop a fifth
    /// slower with a `Phi` for each element than with the array in memory throughout, where DXC leaves it.
    UnlessCarried,
    All,
}

/// What becomes of the stores after the last read of a variable that stays in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastStores {
    Dropped,
    /// A debugger may look.
    Kept,
}

/// A variable, or a part of one. It is split only where a store goes below it, so that a copy of a large struct which
/// is only read stays one value.
#[derive(Clone)]
pub struct Node {
    pub ty: Type,
    pub variable: u32,
    /// Empty if it is not split.
    pub children: Range<u32>,
    /// It stays in memory, whether or not it has children.
    pub in_memory: bool,
}

pub struct Variable {
    pub position: u32,
    pub node: u32,
    /// No instruction after this one can see what the variable holds.
    pub last_read: u32,
    last_store: u32,
    has_memory: bool,
    /// It is stored in a loop that it is declared outside.
    is_carried: bool,
}

pub struct Construct {
    start: u32,
    pub end: u32,
    parent: Option<u32>,
    /// The promoted nodes that are declared outside it and stored inside it.
    pub changed: SmallVec<[u32; 4]>,
}

#[derive(Default)]
pub struct Plan {
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable>,
    /// In the order in which they open.
    pub constructs: Vec<Construct>,
    /// For each pointer into a variable, one more than the variable's index; otherwise zero.
    owners: Vec<u32>,
}

/// How far an access splits a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Vectors,
    /// Also into the components of integer vectors, because only a scalar is seen to count a loop.
    Counters,
    /// As far as vectors, and the last node stays in memory.
    Memory,
}

/// What the first walk finds, to be judged once every access is known.
#[derive(Default)]
struct Accesses {
    /// Each store inside a construct, with that construct.
    nested_stores: Vec<(Value, u32)>,
    /// Each pointer that is loaded with a dynamic index, with the first position from which the load can be reached.
    dynamic_loads: Vec<(Value, u32)>,
}

impl Plan {
    /// There is no plan if it would change nothing.
    pub fn new(function: &Function, pool: &Pool, dynamic_reads: DynamicReads, last_stores: LastStores) -> Option<Plan> {
        if !function.insts.iter().any(|inst| matches!(inst.op, Op::Variable)) {
            return None;
        }
        let mut plan = Plan { owners: vec![0; function.insts.len()], ..Plan::default() };
        let accesses = plan.scan(function, pool);
        for &(pointer, reachable_from) in &accesses.dynamic_loads {
            plan.judge_dynamic_load(function, pool, pointer, reachable_from, dynamic_reads);
        }
        if last_stores == LastStores::Kept {
            plan.variables.iter_mut().filter(|v| v.has_memory && v.last_read > 0).for_each(|v| v.last_read = u32::MAX);
        }
        let stays = |v: &Variable| plan.nodes[v.node as usize].in_memory && v.last_store <= v.last_read;
        if plan.variables.iter().all(stays) {
            return None;
        }
        plan.find_changes(function, pool, &accesses.nested_stores);
        Some(plan)
    }

    /// The variable that a value points into.
    #[inline]
    pub fn owner(&self, value: Value) -> Option<usize> {
        self.owners.get(value.slot())?.checked_sub(1).map(|index| index as usize)
    }

    /// Follows `path` down from a variable while its nodes are split. Gives the last node and the rest of the path.
    pub fn descend<'a>(&self, pool: &Pool, variable: usize, mut path: &'a [Value]) -> (u32, &'a [Value]) {
        let mut at = self.variables[variable].node;
        while let Some((&index, rest)) = path.split_first() {
            let node = &self.nodes[at as usize];
            match constant_index(pool, node.ty, index) {
                Some(part) if !node.in_memory && !node.children.is_empty() => at = node.children.start + part,
                _ => break,
            }
            path = rest;
        }
        (at, path)
    }

    fn scan(&mut self, function: &Function, pool: &Pool) -> Accesses {
        let mut accesses = Accesses::default();
        let mut construct: Option<u32> = None;
        // The open loops, each with the variables from outside it that are read in it, and so until its end.
        let mut loops: Vec<(u32, Vec<usize>)> = Vec::new();
        for (at, value) in (0..).zip(function.values()) {
            let (inst, args) = (function.inst(value), function.args(value));
            match inst.op {
                Op::Variable => self.declare(at, pointee(&pool.types, inst.ty)),
                Op::Access if !args[0].is_constant() => self.owners[value.index()] = self.owners[args[0].index()],
                Op::Load => {
                    let Some(variable) = self.owner(args[0]) else { continue };
                    let Variable { position, last_read, .. } = &mut self.variables[variable];
                    *last_read = at.max(*last_read);
                    let outer_loops = loops.partition_point(|(start, _)| start < position);
                    let from = loops.get_mut(outer_loops).map_or(at, |(start, read)| {
                        read.push(variable);
                        *start
                    });
                    if has_dynamic_index(function, pool, args[0]) {
                        accesses.dynamic_loads.push((args[0], from));
                    }
                }
                Op::Store => {
                    let Some(variable) = self.owner(args[0]) else { continue };
                    let Variable { position, last_store, is_carried, .. } = &mut self.variables[variable];
                    *last_store = at;
                    *is_carried |= loops.last().is_some_and(|(start, _)| start > position);
                    let depth = if loops.is_empty() { Depth::Vectors } else { Depth::Counters };
                    self.split_along(function, pool, args[0], depth);
                    accesses.nested_stores.extend(construct.map(|construct| (value, construct)));
                }
                Op::Block | Op::If(_) | Op::Switch(_) | Op::Loop(_) => {
                    self.constructs.push(Construct { start: at, end: 0, parent: construct, changed: SmallVec::new() });
                    construct = Some(self.constructs.len() as u32 - 1);
                    loops.extend(matches!(inst.op, Op::Loop(_)).then_some((at, Vec::new())));
                }
                Op::End => {
                    let closed = &mut self.constructs[construct.unwrap_or_default() as usize];
                    (closed.end, construct) = (at, closed.parent);
                    for variable in loops.pop_if(|(start, _)| *start == closed.start).into_iter().flat_map(|it| it.1) {
                        self.variables[variable].last_read = at.max(self.variables[variable].last_read);
                    }
                }
                _ => {
                    for &arg in args {
                        if let Some(variable) = self.owner(arg) {
                            self.variables[variable].last_read = u32::MAX;
                            self.split_along(function, pool, arg, Depth::Memory);
                        }
                    }
                }
            }
        }
        accesses
    }

    fn declare(&mut self, position: u32, ty: Type) {
        let (variable, node) = (self.variables.len() as u32, self.nodes.len() as u32);
        self.nodes.push(Node { ty, variable, children: 0..0, in_memory: false });
        self.variables.push(Variable {
            position,
            node,
            last_read: 0,
            last_store: 0,
            has_memory: false,
            is_carried: false,
        });
        self.owners[position as usize] = variable + 1;
    }

    /// Splits the nodes above what `pointer` names. Where that is impossible, a node stays in memory.
    fn split_along(&mut self, function: &Function, pool: &Pool, pointer: Value, depth: Depth) {
        let Some(variable) = self.owner(pointer) else { return };
        let mut pin = depth == Depth::Memory;
        let mut at = self.variables[variable].node as usize;
        for index in access_path(function, pointer).1 {
            let Node { ty, in_memory, .. } = self.nodes[at];
            let may_count = |scalar: Scalar| {
                depth == Depth::Counters && scalar.is_integer() && constant_index(pool, ty, index).is_some()
            };
            if in_memory || ty.as_vector().is_some_and(|(scalar, _)| !may_count(scalar)) {
                break;
            }
            let count = pool.types.part_count(ty).unwrap_or(u32::MAX);
            let fits = count <= MOST_PARTS && (self.nodes.len() < MOST_NODES || !self.nodes[at].children.is_empty());
            let Some(part) = constant_index(pool, ty, index).filter(|_| fits) else {
                // Resources cannot stay in memory, so a store with a dynamic index selects each element instead.
                pin |= count > MOST_SELECTED || !holds_resource(&pool.types, ty);
                break;
            };
            if self.nodes[at].children.is_empty() {
                let (first, variable) = (self.nodes.len() as u32, variable as u32);
                let child = |part| Node { ty: pool.types.part(ty, part), variable, children: 0..0, in_memory: false };
                self.nodes.extend((0..count).map(child));
                self.nodes[at].children = first..first + count;
            }
            at = (self.nodes[at].children.start + part) as usize;
        }
        self.nodes[at].in_memory |= pin;
        self.variables[variable].has_memory |= pin;
    }

    /// A value that is indexed dynamically goes back to memory in the end, so each version of it would cost a copy.
    fn judge_dynamic_load(&mut self, function: &Function, pool: &Pool, pointer: Value, from: u32, reads: DynamicReads) {
        let Some(variable) = self.owner(pointer).map(|index| &self.variables[index]) else { return };
        let has_one_version = variable.last_store < from && !variable.has_memory;
        let must_dissolve = || holds_resource(&pool.types, pointee(&pool.types, function.inst(pointer).ty));
        let is_costly = || {
            let node = &self.nodes[variable.node as usize];
            let is_carried = reads == DynamicReads::UnlessCarried && variable.is_carried;
            let most = if is_carried { MOST_CARRIED } else { MOST_REASSEMBLED };
            (is_carried || !node.children.is_empty()) && scalar_count(&pool.types, node.ty) > most
        };
        if reads == DynamicReads::None || !(has_one_version && !is_costly() || must_dissolve()) {
            self.split_along(function, pool, pointer, Depth::Memory);
        }
    }

    fn find_changes(&mut self, function: &Function, pool: &Pool, stores: &[(Value, u32)]) {
        // Every construct that opened before this position, and is still open, knows of the node or doesn't need to.
        let mut known: Vec<u32> = self.nodes.iter().map(|n| self.variables[n.variable as usize].position).collect();
        let mut pending: Vec<u32> = Vec::new();
        for &(store, innermost) in stores {
            let (pointer, at) = (function.args(store)[0], store.index() as u32);
            let Some(variable) = self.owner(pointer).filter(|&v| at <= self.variables[v].last_read) else { continue };
            pending.push(self.descend(pool, variable, &access_path(function, pointer).1).0);
            while let Some(node) = pending.pop() {
                let Node { in_memory, ref children, .. } = self.nodes[node as usize];
                if in_memory {
                    continue;
                }
                pending.extend(children.clone().rev());
                let mut next = Some(innermost).filter(|_| children.is_empty());
                let before = std::mem::replace(&mut known[node as usize], at);
                while let Some(construct) = next.map(|c| &mut self.constructs[c as usize]).filter(|c| c.start > before)
                {
                    construct.changed.push(node);
                    next = construct.parent;
                }
            }
        }
    }
}

/// Whether the pointer is reached by an index, into something other than a vector, that is no constant in range.
fn has_dynamic_index(function: &Function, pool: &Pool, mut pointer: Value) -> bool {
    while let Some((Op::Access, &[base, index])) = function.definition(pointer) {
        let whole = pointee(&pool.types, function.type_of(pool, base));
        if whole.as_vector().is_none() && constant_index(pool, whole, index).is_none() {
            return true;
        }
        pointer = base;
    }
    false
}
