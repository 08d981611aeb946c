//! The state that every part of lowering shares.

use hlslc_interface::SpirvAttributes;
use hlslc_ir::{Builder, Function, Module, Pool, ScalarCounts, Type, Value};
use hlslc_sema::tree::{ExpressionId, GlobalId, LocalId, Program};
use hlslc_source::{Diagnostics, Interner, Span, Symbol};
use rustc_hash::FxHashMap;

use crate::Options;
use crate::emit::Emitter;
use crate::instance::Instances;
use crate::place::Place;
use crate::scattered::{Node, NodeId};
use crate::statics::Statics;
use crate::types::TypeCache;
use crate::uniforms::Home;

pub struct Lowerer<'a> {
    pub program: &'a Program,
    pub interner: &'a Interner,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    /// Its pool is empty until the end: the real one is in `ir`.
    pub module: Module,
    /// Builds the current function.
    pub ir: Emitter<'a>,
    pub body: Body,
    spare_locals: FxHashMap<LocalId, Place>,
    pub types: TypeCache,
    pub scalar_counts: ScalarCounts,
    /// Where each of the program's globals is, once it has been declared.
    pub homes: Vec<Option<Home>>,
    pub nodes: Vec<Node>,
    /// The resources in the `T` of each `ConstantBuffer<T>` that has any.
    pub resources_in_buffers: FxHashMap<GlobalId, NodeId>,
    /// Worked out when a heap is first used.
    pub coherent_heap_entries: Option<FxHashMap<ExpressionId, hlslc_interface::Coherence>>,
    pub instances: Instances,
    pub statics: Statics,
    /// The entry point that the current function belongs to, as an index into the module's.
    pub entry: Option<usize>,
}

/// What is known inside the current function.
#[derive(Default)]
pub struct Body {
    pub locals: FxHashMap<LocalId, Place>,
    /// The constructs that `break` and `continue` exit.
    pub break_target: Option<Value>,
    pub continue_target: Option<Value>,
    pub has_precise_result: bool,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        program: &'a Program,
        interner: &'a Interner,
        options: &'a Options,
        pool: &'a mut Pool,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let mut module = Module::new(options.profile);
        module.native_16bit_types = options.native_16bit_types;
        module.subobjects = program.subobjects.to_vec();
        let mut builder = Builder::new(pool, Function::default());
        builder.precise = options.ieee_strict;
        Lowerer {
            program,
            interner,
            options,
            diagnostics,
            module,
            ir: Emitter { builder, target: options.target },
            body: Body::default(),
            spare_locals: FxHashMap::default(),
            types: TypeCache::new(program),
            scalar_counts: ScalarCounts::default(),
            homes: vec![None; program.globals.len()],
            nodes: Vec::new(),
            resources_in_buffers: FxHashMap::default(),
            coherent_heap_entries: None,
            instances: Instances::default(),
            statics: Statics::default(),
            entry: None,
        }
    }

    pub fn text(&self, symbol: Symbol) -> &'a str {
        self.interner.text(symbol)
    }

    /// Reports an error at what is being lowered, once however often that is lowered.
    pub fn error(&mut self, message: impl Into<String>) {
        self.error_at(self.ir.span, message);
    }

    pub fn error_at(&mut self, span: Span, message: impl Into<String>) {
        let message = message.into();
        if !self.diagnostics.list().iter().any(|known| known.span == span && known.message == message) {
            self.diagnostics.error(span, message);
        }
    }

    /// Reports an error, and gives a value to go on with.
    pub fn failed(&mut self, ty: Type, message: impl Into<String>) -> Value {
        self.error(message);
        self.ir.pool.undefined(ty)
    }

    /// Builds another function, and then returns to the current one.
    pub fn build_function<T>(&mut self, empty: Function, build: impl FnOnce(&mut Self) -> T) -> (Function, T) {
        let span = std::mem::replace(&mut self.ir.span, empty.span);
        let outer = std::mem::replace(&mut self.ir.function, empty);
        let empty = Body { locals: std::mem::take(&mut self.spare_locals), ..Body::default() };
        let body = std::mem::replace(&mut self.body, empty);
        let result = build(self);
        self.ir.span = span;
        self.spare_locals = std::mem::replace(&mut self.body, body).locals;
        self.spare_locals.clear();
        // Clearing takes as long as the table is large.
        self.spare_locals.shrink_to(256);
        (std::mem::replace(&mut self.ir.function, outer), result)
    }

    /// Notes the capabilities and extensions that something in use asks for.
    pub fn require(&mut self, attributes: &SpirvAttributes) {
        let needs = &mut self.module.spirv;
        for capability in &attributes.capabilities {
            if !needs.capabilities.contains(capability) {
                needs.capabilities.push(*capability);
            }
        }
        for extension in &attributes.extensions {
            if !needs.extensions.contains(extension) {
                needs.extensions.push(extension.clone());
            }
        }
    }
}
