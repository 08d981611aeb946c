//! The call graph.

use hlslc_ir::{Function, FunctionId, Linkage, Module, Op};

pub fn is_inlined(function: &Function) -> bool {
    matches!(function.linkage, Linkage::Internal | Linkage::Export { no_inline: false }) && !function.insts.is_empty()
}

/// The function that each call names, in order.
pub fn callees(function: &Function) -> impl Iterator<Item = FunctionId> {
    function.insts.iter().filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
}

/// `root` and every function that it calls, directly or not, callees first.
pub fn reachable_functions(module: &Module, root: FunctionId) -> Vec<FunctionId> {
    CallGraph::new(module, [root]).order
}

pub struct CallGraph {
    /// The reachable functions, callees first.
    pub order: Vec<FunctionId>,
    /// How many instructions of the reachable functions call each function.
    pub call_counts: Vec<u32>,
}

impl CallGraph {
    pub fn new(module: &Module, roots: impl IntoIterator<Item = FunctionId>) -> CallGraph {
        let mut graph = CallGraph { order: Vec::new(), call_counts: vec![0; module.functions.len()] };
        let mut seen = vec![false; module.functions.len()];
        let mut stack = Vec::new();
        for root in roots {
            if !std::mem::replace(&mut seen[root.index()], true) {
                stack.push((root, callees(module.function(root))));
            }
            while let Some((caller, calls)) = stack.last_mut() {
                let Some(callee) = calls.next() else {
                    graph.order.push(*caller);
                    stack.pop();
                    continue;
                };
                graph.call_counts[callee.index()] += 1;
                if !std::mem::replace(&mut seen[callee.index()], true) {
                    stack.push((callee, callees(module.function(callee))));
                }
            }
        }
        graph
    }
}
