//! Writes the final code as an LLVM module, in the shapes that DXC gives drivers.

mod annotations;
mod arithmetic;
mod call;
mod control;
mod debug;
mod function;
mod handle;
mod memory;
mod metadata;
mod node;
mod types;

use hlslc_bitcode as llvm;
use hlslc_bitcode::{Attribute, AttributeTarget};
use hlslc_container::flags::Flags;
use hlslc_interface::Stage;
use hlslc_ir::{FunctionId, GlobalId, Linkage, Module, Op, Type};
use hlslc_source::Diagnostics;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::debug::Outline;
use crate::flags::{Needs, module_flags};
use crate::layout::Layouts;
use crate::operation::Operation;
use crate::program::Program;
use annotations::Annotations;
pub use arithmetic::math_of;
pub use debug::DebugModule;
pub use types::GROUP_SHARED_SPACE;

const TRIPLE: &str = "dxil-ms-dx";
/// Minimum-precision values take four bytes in memory.
const MINIMUM_PRECISION_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

pub struct Written {
    pub bitcode: Vec<u8>,
    /// The bitcode of the `STAT` part.
    pub reflection: Vec<u8>,
    pub debug: Option<DebugModule>,
    pub flags: Flags,
    pub functions: Vec<WrittenFunction>,
    /// The names of the functions that are called but not defined.
    pub imports: Vec<String>,
}

pub struct WrittenFunction {
    pub name: String,
    /// A position among the program's entries.
    pub entry: Option<usize>,
    pub needs: Needs,
    /// Positions among the program's bindings, rising.
    pub resources: Vec<u32>,
    /// Positions in [`Written::imports`], rising.
    pub imports: Vec<u32>,
}

/// Which part of the container a module is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Code,
    Reflection,
    Debug,
}

struct Writer<'a> {
    program: &'a Program<'a>,
    module: &'a Module,
    layouts: &'a mut Layouts,
    diagnostics: &'a mut Diagnostics,
    llvm: llvm::Module,
    /// The names of functions and variables.
    symbols: FxHashSet<String>,
    struct_names: FxHashMap<String, llvm::Type>,
    resource_types: FxHashMap<(hlslc_interface::ResourceKind, hlslc_ir::Type), llvm::Type>,
    types: FxHashMap<Type, llvm::Type>,
    /// The structs with payload access qualifiers that have been written.
    payload_types: Vec<(Type, llvm::Type)>,
    /// By the constant's index.
    constants: Vec<Option<llvm::Value>>,
    globals: FxHashMap<GlobalId, llvm::Value>,
    /// The globals that something stores to.
    mutable_globals: FxHashSet<GlobalId>,
    /// In a library, the global of each binding.
    resource_symbols: Vec<llvm::Value>,
    functions: FxHashMap<FunctionId, (llvm::Value, String)>,
    imports: Vec<FunctionId>,
    /// The `dx.op` functions, by class and overload.
    operations: FxHashMap<(&'static str, llvm::Type), llvm::Value>,
    /// The same, by each operation that has been called.
    called: FxHashMap<(Operation, llvm::Type), llvm::Value>,
    tally: llvm::Tally,
    /// The addresses that [`Writer::zero_in_memory`] has given.
    zeros: FxHashMap<&'static str, llvm::Value>,
    part: Part,
    /// Present when the module describes its resources for reflection.
    annotations: Option<Annotations>,
    /// Present in the debug module.
    debug: Option<Box<debug::Nodes>>,
}

pub fn write(program: &Program, layouts: &mut Layouts, diagnostics: &mut Diagnostics) -> Written {
    let entries: FxHashMap<_, _> =
        program.entries.iter().enumerate().map(|(index, it)| (it.point.function, index)).collect();
    let ids: Vec<_> = program.defined_functions().collect();
    let mut writer = Writer::new(program, layouts, diagnostics, Part::Code);
    writer.declare_all(&ids, &entries);
    writer.find_mutable_globals();
    let mut functions: Vec<_> =
        ids.iter().map(|id| function::write(&mut writer, *id, entries.get(id).copied())).collect();
    settle_needs(program, &ids, &mut functions);
    let flags = module_flags(program, functions.iter().map(|function| function.needs.flags));
    writer.write_metadata(flags);
    let imports = writer.imports.iter().map(|id| writer.functions[id].1.clone()).collect();
    let (bitcode, tally) = (writer.llvm.write(), writer.tally);

    // Reflection has a module of its own, with no code, and with types as the host lays them out.
    let mut writer = Writer::new(program, layouts, diagnostics, Part::Reflection);
    writer.tally = tally;
    writer.declare_all(&ids, &entries);
    writer.write_metadata(flags);
    let reflection = writer.llvm.write();

    let debug = (program.options.debug_info && !diagnostics.has_errors()).then(|| {
        let mut writer = Writer::new(program, layouts, diagnostics, Part::Debug);
        writer.start_debug_information();
        writer.declare_all(&ids, &entries);
        writer.find_mutable_globals();
        ids.iter().for_each(|id| _ = function::write(&mut writer, *id, entries.get(id).copied()));
        writer.tally = tally;
        writer.finish_debug_information();
        writer.write_metadata(flags);
        DebugModule(writer.llvm)
    });
    Written { bitcode, reflection, debug, flags, functions, imports }
}

fn settle_needs(program: &Program, ids: &[FunctionId], functions: &mut [WrittenFunction]) {
    let own: FxHashMap<_, _> = ids.iter().zip(&*functions).map(|(&id, function)| (id, function.needs)).collect();
    for (&id, function) in ids.iter().zip(functions) {
        if program.options.validator().0 >= 8 {
            let callees = hlslc_opt::reachable_functions(program.module, id);
            callees.iter().filter_map(|id| own.get(id)).for_each(|&callee| function.needs.add_callee(callee));
        }
        function.needs.settle(program, function.entry.map(|index| &program.entries[index]));
    }
}

impl<'a> Writer<'a> {
    fn new(
        program: &'a Program<'a>,
        layouts: &'a mut Layouts,
        diagnostics: &'a mut Diagnostics,
        part: Part,
    ) -> Writer<'a> {
        let module = program.module;
        Writer {
            program,
            module,
            layouts,
            diagnostics,
            llvm: llvm::Module::new(
                TRIPLE,
                if module.native_16bit_types { NATIVE_LAYOUT } else { MINIMUM_PRECISION_LAYOUT },
            ),
            symbols: FxHashSet::default(),
            struct_names: FxHashMap::default(),
            resource_types: FxHashMap::default(),
            types: FxHashMap::default(),
            payload_types: Vec::new(),
            constants: vec![None; module.pool.constant_count()],
            globals: FxHashMap::default(),
            mutable_globals: FxHashSet::default(),
            resource_symbols: Vec::new(),
            functions: FxHashMap::default(),
            imports: Vec::new(),
            operations: FxHashMap::default(),
            called: FxHashMap::default(),
            tally: llvm::Tally::default(),
            zeros: FxHashMap::default(),
            debug: None,
            part,
            annotations: (part != Part::Code || program.options.keep_reflection).then(|| Annotations::new(program)),
        }
    }

    fn outline(&self) -> &'a Outline<'a> {
        self.program.outline.expect("the module has records")
    }

    /// The address of a constant zero, in an array with a name that drivers or debuggers know.
    fn zero_in_memory(&mut self, name: &'static str) -> llvm::Value {
        let (llvm, word) = (&mut self.llvm, llvm::Type::I32);
        let zero = llvm.zero(word);
        *self.zeros.entry(name).or_insert_with(|| {
            let (value_type, pointer_type) = (llvm.array_type(word, 1), llvm.pointer_type(word, 0));
            let variable = llvm::GlobalVariable {
                name: name.into(),
                value_type,
                address_space: 0,
                constant: true,
                initializer: Some(llvm.zero(value_type)),
                linkage: llvm::Linkage::Internal,
                alignment: 0,
            };
            let variable = llvm.add_variable(variable);
            llvm.element_address(pointer_type, &[variable, zero, zero])
        })
    }

    fn declare_all(&mut self, functions: &[FunctionId], entries: &FxHashMap<FunctionId, usize>) {
        functions.iter().for_each(|id| self.declare_function(*id, entries.get(id).copied()));
        self.declare_resources();
    }

    fn find_mutable_globals(&mut self) {
        for function in &self.module.functions {
            let stores = function.values().filter(|&value| matches!(function.inst(value).op, Op::Store));
            let roots = stores.map(|value| function.pointer_root(function.args(value)[0]));
            self.mutable_globals.extend(roots.filter_map(|root| self.module.pool.as_global(root)));
        }
    }

    /// `name`, with a number after it if it is taken.
    fn symbol(&mut self, name: &str) -> String {
        let mut symbol = name.to_owned();
        while !self.symbols.insert(symbol.clone()) {
            symbol = format!("{symbol}.{}", self.symbols.len());
        }
        symbol
    }

    fn i32(&mut self, value: u32) -> llvm::Value {
        self.llvm.scalar(llvm::Type::I32, value.into())
    }

    /// A function's parameters. Those of a ray-tracing shader are globals in the IR.
    fn parameter_types(&mut self, id: FunctionId, entry: Option<usize>) -> Vec<llvm::Type> {
        let point = entry.map(|index| self.program.entries[index].point).filter(|point| point.stage.is_ray_tracing());
        let incoming = point.into_iter().flat_map(|point| point.payload.into_iter().chain(point.hit_attributes));
        let mut types: Vec<_> = self.module.function(id).parameters.iter().map(|&ty| self.value_type(ty)).collect();
        for global in incoming {
            let pointee = self.memory_type(self.module.global(global).ty);
            types.push(self.llvm.pointer_type(pointee, 0));
        }
        types
    }

    fn declare_function(&mut self, id: FunctionId, entry: Option<usize>) {
        let function = self.module.function(id);
        let point = entry.map(|index| self.program.entries[index].point);
        let name = match point {
            Some(point) if !point.stage.is_ray_tracing() || function.mangled_name.is_empty() => point.name.as_str(),
            _ if function.mangled_name.is_empty() => &function.name,
            _ => &function.mangled_name,
        };
        let name = self.symbol(name);
        let (parameters, result) = (self.parameter_types(id, entry), self.value_type(function.result));
        let signature = self.llvm.function_type(result, &parameters);

        let mut own = Vec::new();
        if matches!(function.linkage, Linkage::NoInline | Linkage::Export { no_inline: true }) {
            own.push(Attribute::NoInline);
        }
        if self.program.is_library() && function.linkage != Linkage::Import {
            own.push(Attribute::NoUnwind);
        }
        if let Some(mode) = self.program.options.denormals.filter(|_| function.linkage != Linkage::Import) {
            own.push(Attribute::Named { key: "fp32-denorm-mode", value: mode.name() });
        }
        if point.is_some_and(|point| point.stage == Stage::Pixel && point.attributes.wave_ops_include_helper_lanes) {
            own.push(Attribute::Named { key: "waveops-include-helper-lanes", value: "" });
        }
        let payload: &[_] = if point.is_some() && !parameters.is_empty() { &[Attribute::NoAlias] } else { &[] };
        let attributes =
            self.llvm.attributes(&[(AttributeTarget::Parameter(0), payload), (AttributeTarget::Function, &own)]);
        let is_internal = function.linkage == Linkage::NoInline && self.part != Part::Reflection;
        let linkage = if is_internal { llvm::Linkage::Internal } else { llvm::Linkage::External };
        let value = self.llvm.declare(name.clone(), signature, linkage, attributes);
        self.functions.insert(id, (value, name));
    }
}
