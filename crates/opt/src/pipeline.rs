//! The order of the passes.

use hlslc_ir::{Function, FunctionId, GlobalKind, Linkage, Module, Op, Pool, Value};
use hlslc_source::{Diagnostics, Span};
use rustc_hash::FxHashMap;

use crate::calls::{CallGraph, is_inlined};
use crate::dynamic_index::{indexes_resources, place_indexed_values};
use crate::fill::zero_large_arrays_in_loops;
use crate::inline::inline_calls;
use crate::interpolate::trace_interpolations;
use crate::loop_bounds::bound_loops;
use crate::merge_handles::merge_handles;
use crate::mistakes::{report_bad_constants, report_unset_values};
use crate::narrow::narrow_loads;
use crate::precise::propagate_precise;
use crate::promote::{DynamicReads, Fresh, LastStores, promote};
use crate::shared_memory::drop_unread_stores;
use crate::simplify::{Settings, simplify};
use crate::split_phis::{Split, split_phis};
use crate::statics::{constant_globals, localize_statics};
use crate::sweep::sweep;
use crate::trip_count::pin_constant_phis;
use crate::unroll::{loops_in_the_way, report_loops_left};
use crate::unset::{UnsetValues, unfilled_variables, with_zeros, zero_unset};
use crate::{Options, Unrolling};

/// How many instructions inlining or unrolling may add to one function.
pub const GROWTH_LIMIT: usize = 1_000_000;
/// How many inlining may add to all the functions together.
const MODULE_GROWTH_LIMIT: usize = 8 * GROWTH_LIMIT;
/// Passes feed each other, but real shaders settle in a few rounds.
const MOST_ROUNDS: u32 = 24;
/// A callee is simplified only to save work on its copies.
const CALLEE_ROUNDS: u32 = 1;

/// Pruning every function before inlining pays only once inlining has copied the module this many times over, and has
/// copied at least this many instructions.
const COPIES_BEFORE_PRUNING: usize = 8;
const LEAST_COPIED_BEFORE_PRUNING: usize = 20_000;

/// The call or the loop at which a function outgrew [`GROWTH_LIMIT`].
pub struct TooLarge(pub Span);

/// Whether [`clean_up`] would find anything to do, even if a back end changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Clean,
    /// Some values could be merged or folded, though nothing that a back end asks depends on them. That round is left for
    /// the back end to run, since most modules need it anyway.
    Rough,
}

/// Optimises a module as lowering made it. Unless it reports an error, afterwards:
///
/// - Inlined and unreachable functions have no instructions. Only imports and `[noinline]` functions are called.
/// - A `Variable` is left only if it is indexed dynamically or its address is an operand. It may be in any region.
/// - A `Private` global is left only as a constant table, or if a function other than an entry point's uses it.
/// - There is no `Precise`, and `ExtractDynamic` takes only vectors. `Interpolate` takes a `Load` of an input.
/// - Every instruction is used and reachable, except the `Unreachable` after a construct that nothing exits.
/// - Nothing is `Unset`. An output's part is `Undefined` if it is not to be written, and so is what nothing reads.
/// - Division by a constant zero and a constant index out of range are warned about, and left for the back end.
pub fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Finish {
    let graph = CallGraph::new(module, module.roots());
    if options.machine.unrolling == Unrolling::Required {
        bound_loops(module, &graph.order);
    }
    zero_unset_initializers(module);
    let mut optimizer = Optimizer::new(module, options, &graph.order, false);
    if let Err(TooLarge(span)) = optimizer.optimize_all(graph, diagnostics) {
        let message = format!("the shader is too large: inlining and unrolling add over {GROWTH_LIMIT} instructions");
        diagnostics.error(span, message);
        return Finish::Clean;
    }
    let finish = optimizer.finish;
    drop_unreachable(module);
    finish
}

/// Folds, numbers values, prunes and removes dead code after a back end's own rewrites. It makes no new global,
/// and no operation on vectors from operations on scalars unless the target keeps vectors.
pub fn clean_up(module: &mut Module, options: &Options) {
    let order = CallGraph::new(module, module.roots()).order;
    let mut optimizer = Optimizer::new(module, options, &order, true);
    for id in order {
        // Running out of room for unrolling leaves the function as it was, which is still right.
        let _ = optimizer.with_function(id, |optimizer, function| optimizer.settle(function, MOST_ROUNDS));
    }
    drop_unreachable(module);
}

fn zero_unset_initializers(module: &mut Module) {
    for global in &mut module.globals {
        if let GlobalKind::Variable { initializer: Some(value) } = &mut global.kind {
            *value = with_zeros(&mut module.pool, *value);
        }
    }
}

fn drop_unreachable(module: &mut Module) {
    let mut is_reachable = vec![false; module.functions.len()];
    CallGraph::new(module, module.roots()).order.iter().for_each(|id| is_reachable[id.index()] = true);
    for (function, _) in module.functions.iter_mut().zip(is_reachable).filter(|(_, is_reachable)| !is_reachable) {
        function.drop_body();
    }
}

struct Optimizer<'a> {
    /// Without the function that is being worked on.
    module: &'a mut Module,
    options: &'a Options,
    /// The value of each global that never changes.
    constants: Vec<Option<Value>>,
    /// Whether to go beyond what validity needs.
    full: bool,
    /// Any instruction may yet prove to be `precise`.
    exact: bool,
    /// A back end has rewritten the module.
    lowered: bool,
    /// No clean-up follows.
    is_last: bool,
    /// What a variable holds before its first store. Once what is unset has become zero, that is never read.
    fresh: Fresh,
    /// Whether the function in hand is [`Finish::Rough`], and whether any that is done is.
    is_rough: bool,
    finish: Finish,
    /// How many instructions the module came with, and how many more inlining may still add to it.
    written: usize,
    room: usize,
}

impl<'a> Optimizer<'a> {
    fn new(module: &'a mut Module, options: &'a Options, functions: &[FunctionId], lowered: bool) -> Optimizer<'a> {
        let (constants, exact) = (constant_globals(module, functions), options.ieee_strict);
        let written = functions.iter().map(|&id| module.function(id).insts.len()).sum();
        let fresh = if lowered || options.sets_what_it_reads { Pool::undefined } else { Pool::unset };
        Optimizer {
            module,
            options,
            constants,
            full: options.full,
            exact,
            lowered,
            is_last: lowered,
            fresh,
            is_rough: false,
            finish: Finish::Clean,
            written,
            room: MODULE_GROWTH_LIMIT,
        }
    }

    fn optimize_all(&mut self, graph: CallGraph, diagnostics: &mut Diagnostics) -> Result<(), TooLarge> {
        let has_precise =
            |&id: &FunctionId| self.module.function(id).insts.iter().any(|inst| matches!(inst.op, Op::Precise));
        let has_precise = graph.order.iter().any(has_precise);
        self.exact = has_precise || self.options.ieee_strict;
        let graph = &self.prepare_callees(graph)?;
        // Callers come first, so that they copy an export before it is finished for its own sake.
        for &id in graph.order.iter().rev() {
            if self.module.function(id).linkage != Linkage::Internal {
                self.exact = has_precise || self.options.ieee_strict;
                self.with_function(id, |this, function| this.optimize_whole(function, has_precise, diagnostics))?;
            }
        }
        Ok(())
    }

    /// Simplifies each function that is called more than once, and gives the calls that are left. A function that is
    /// called once is simplified where it lands, so a chain of calls is walked only once.
    fn prepare_callees(&mut self, mut graph: CallGraph) -> Result<CallGraph, TooLarge> {
        let mut is_prepared = vec![false; self.module.functions.len()];
        let mut allowance = Some(LEAST_COPIED_BEFORE_PRUNING.max(COPIES_BEFORE_PRUNING * self.written));
        let mut next = 0;
        while let Some(&id) = graph.order.get(next) {
            next += 1;
            let is_shared = is_inlined(self.module.function(id)) && graph.call_counts[id.index()] > 1;
            if !is_shared || std::mem::replace(&mut is_prepared[id.index()], true) {
                continue;
            }
            self.with_function(id, Self::prepare_callee)?;
            if allowance.take_if(|&mut allowance| MODULE_GROWTH_LIMIT - self.room > allowance).is_some() {
                self.prune_calls(graph.order.iter().filter(|id| !is_prepared[id.index()]))?;
                (graph, next) = (CallGraph::new(self.module, self.module.roots()), 0);
            }
        }
        Ok(graph)
    }

    /// Removes the calls that never run. They make each link of a chain look shared, and so copy the rest of the chain.
    fn prune_calls<'f>(&mut self, functions: impl Iterator<Item = &'f FunctionId>) -> Result<(), TooLarge> {
        self.full = false;
        for &id in functions {
            self.with_function(id, |this, function| this.settle(function, CALLEE_ROUNDS))?;
        }
        self.full = self.options.full;
        Ok(())
    }

    /// Takes a function out of the module while `work` changes it, unless it has no body.
    fn with_function(
        &mut self,
        id: FunctionId,
        work: impl FnOnce(&mut Self, &mut Function) -> Result<(), TooLarge>,
    ) -> Result<(), TooLarge> {
        let mut function = std::mem::take(&mut self.module.functions[id.index()]);
        let result = if function.insts.is_empty() { Ok(()) } else { work(self, &mut function) };
        self.module.functions[id.index()] = function;
        result
    }

    fn inline(&mut self, function: &mut Function) -> Result<(), TooLarge> {
        let before = function.insts.len();
        let limit = self.written + self.room.min(GROWTH_LIMIT);
        inline_calls(function, &self.module.functions, &mut self.module.frames, limit)?;
        self.room = self.room.saturating_sub(function.insts.len().saturating_sub(before));
        Ok(())
    }

    fn prepare_callee(&mut self, function: &mut Function) -> Result<(), TooLarge> {
        self.inline(function)?;
        self.settle(function, CALLEE_ROUNDS)
    }

    fn optimize_whole(
        &mut self,
        function: &mut Function,
        has_precise: bool,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), TooLarge> {
        let fresh = self.fresh;
        self.inline(function)?;
        if function.linkage == Linkage::Entry {
            localize_statics(function, self.module, &self.constants);
        }
        if self.options.ieee_strict {
            function.insts.iter_mut().for_each(|inst| inst.precise = true);
        }
        if has_precise {
            self.settle(function, 1)?;
            propagate_precise(function, &mut self.module.pool);
            self.exact = self.options.ieee_strict;
        }
        self.settle(function, MOST_ROUNDS)?;
        if !self.options.sets_what_it_reads {
            self.resolve_unset(function, diagnostics)?;
        }
        for _ in 0..MOST_ROUNDS {
            if !pin_constant_phis(function, &mut self.module.pool, &self.constants, &self.options.machine) {
                break;
            }
            self.settle(function, MOST_ROUNDS)?;
        }
        self.unroll_for_validity(function)?;
        report_bad_constants(function, self.module, diagnostics);

        let selects_resources = indexes_resources(function, &self.module.pool);
        if place_indexed_values(function, self.module, &mut self.constants) {
            split_phis(function, &mut self.module.pool, Split::All);
            // From here on, what has been put in memory stays there.
            self.lowered = true;
            if selects_resources {
                self.settle(function, MOST_ROUNDS)?;
            } else {
                sweep(function, &mut self.module.pool, &self.options.machine);
                self.is_rough = true;
            }
        }
        let mut changed = false;
        if self.options.full && self.options.machine.drops_unread_shared_stores && function.linkage == Linkage::Entry {
            changed |= drop_unread_stores(function, self.module);
        }
        changed |= merge_handles(function, &mut self.module.pool);
        changed |= trace_interpolations(function, &mut self.module.pool, diagnostics);
        if changed {
            self.lowered = true;
            self.settle(function, MOST_ROUNDS)?;
        }
        if !self.options.machine.stores_arrays_whole {
            zero_large_arrays_in_loops(function, &mut self.module.pool);
        }
        (self.lowered, self.fresh) = (false, fresh);
        report_loops_left(function, self.options, diagnostics);
        if self.is_rough {
            self.finish = Finish::Rough;
        }
        Ok(())
    }

    /// Reports where unset values are read, and makes them zero.
    fn resolve_unset(&mut self, function: &mut Function, diagnostics: &mut Diagnostics) -> Result<(), TooLarge> {
        self.fresh = Pool::undefined;
        let variables = unfilled_variables(function, &self.module.pool);
        let (mut unwritten, mut may_decide) = (FxHashMap::default(), false);
        if let Some(unset) = UnsetValues::find(function, &self.module.pool) {
            report_unset_values(function, self.module, &unset, diagnostics);
            (unwritten, may_decide) = (unset.unwritten_outputs(&self.options.machine), unset.may_decide());
            self.is_rough = true;
        }
        zero_unset(function, &mut self.module.pool, &unwritten, &variables);
        if may_decide || !unwritten.is_empty() { self.settle(function, MOST_ROUNDS) } else { Ok(()) }
    }

    fn unroll_for_validity(&mut self, function: &mut Function) -> Result<(), TooLarge> {
        let loop_count = |function: &Function| function.insts.iter().filter(|i| matches!(i.op, Op::Loop(_))).count();
        for _ in 0..MOST_ROUNDS {
            let (loops, before) =
                (loops_in_the_way(function, self.module), (loop_count(function), function.insts.len()));
            if loops.is_empty() {
                break;
            }
            self.fold(function, &loops)?;
            if (loop_count(function), function.insts.len()) == before {
                break;
            }
            self.settle(function, MOST_ROUNDS)?;
        }
        Ok(())
    }

    /// Runs rounds until one leaves nothing that matters to the next.
    fn settle(&mut self, function: &mut Function, rounds: u32) -> Result<(), TooLarge> {
        let mut again = true;
        for _ in 0..rounds {
            // What the last round found may be the index or the address that kept a variable in memory.
            if self.promote(function) {
                split_phis(function, &mut self.module.pool, Split::Structs);
            } else if !again {
                break;
            }
            self.check(function);
            again = self.fold(function, &[])?;
            again |= split_phis(function, &mut self.module.pool, Split::All);
            self.is_rough |= narrow_loads(function, &mut self.module.pool);
            again |= self.is_rough && self.is_last;
            self.check(function);
        }
        Ok(())
    }

    fn promote(&mut self, function: &mut Function) -> bool {
        let dynamic_reads = match (self.lowered, self.options.machine.carries_large_arrays) {
            (true, _) => DynamicReads::None,
            (false, false) => DynamicReads::UnlessCarried,
            (false, true) => DynamicReads::All,
        };
        let last_stores = if self.options.full { LastStores::Dropped } else { LastStores::Kept };
        promote(function, &mut self.module.pool, dynamic_reads, last_stores, self.fresh)
    }

    fn fold(&mut self, function: &mut Function, forced_loops: &[Value]) -> Result<bool, TooLarge> {
        let settings = Settings {
            machine: self.options.machine,
            full: self.full,
            exact: self.exact,
            constants: &self.constants,
            forced_loops,
        };
        let again = simplify(function, &mut self.module.pool, &settings)?;
        self.is_rough = sweep(function, &mut self.module.pool, &self.options.machine) && self.full;
        self.check(function);
        Ok(again)
    }

    fn check(&self, function: &Function) {
        debug_assert_eq!(hlslc_ir::verify_function(self.module, function), Ok(()));
    }
}
