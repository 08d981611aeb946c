//! What the optimiser makes of small functions, read from the printer.

mod control;
mod folding;
#[path = "../machines/mod.rs"]
mod machines;
mod memory;
mod resources;
mod text;

use hlslc_interface::{BranchHint, LoopHint, Profile};
use hlslc_ir::{
    Binary, Builder, Compare, Effect, Function, FunctionId, Global, GlobalKind, Linkage, Module, Op, Space, TargetOp,
    Type, Value, verify,
};
use hlslc_opt::{Options, check_resources, optimize};
use hlslc_source::{Diagnostics, Span};
use machines::{SCALAR, VECTOR};

fn module() -> Module {
    Module { strings: vec!["%u".into()], ..Module::new(Profile::parse("ps_6_6").unwrap()) }
}

fn global(module: &mut Module, space: Space, ty: Type) -> Value {
    let mut global = Global::variable("g", space, ty, Span::NONE);
    if space == Space::Resource {
        global.kind = GlobalKind::Resource(Box::default());
    }
    let id = module.add_global(global);
    module.address_of(id)
}

fn function(module: &mut Module, linkage: Linkage, body: impl FnOnce(&mut Builder)) -> FunctionId {
    let mut builder = Builder::new(&mut module.pool, Function { linkage, ..Function::new("main", Span::NONE) });
    body(&mut builder);
    builder.emit_void(Op::Return, &[]);
    let function = builder.function;
    module.add_function(function)
}

const INPUT: Op = Op::Target(TargetOp { code: 0, detail: 0, effect: Effect::Write });

/// A value that the optimiser knows nothing about.
fn input(b: &mut Builder, ty: Type) -> Value {
    b.emit(INPUT, ty, &[])
}

fn output(b: &mut Builder, value: Value) {
    b.emit_void(Op::Printf(0), &[value]);
}

/// `for (uint i = 0; i < limit; i++) body(i)`
fn count_to(b: &mut Builder, hint: LoopHint, limit: Value, body: impl FnOnce(&mut Builder, Value)) {
    let zero = b.pool.u32(0);
    let repeated = b.emit_void(Op::Loop(hint), &[]);
    let counter = b.emit(Op::Phi, Type::U32, &[zero]);
    let goes_on = b.compare(Compare::Less, counter, limit);
    let test = b.emit_void(Op::If(BranchHint::None), &[goes_on]);
    for (target, marker) in [(test, Op::Else), (repeated, Op::End)] {
        b.exit(target, &[]);
        b.emit_void(marker, &[]);
    }
    body(b, counter);
    let next = b.binary_with(Binary::Add, counter, 1.0);
    b.emit_void(Op::Repeat, &[repeated, next]);
    b.emit_void(Op::End, &[]);
}

/// The entry point's instructions without their types, or else the first error.
fn optimized_with(mut module: Module, options: Options, body: impl FnOnce(&mut Builder)) -> String {
    let entry = function(&mut module, Linkage::Entry, body);
    assert_eq!(verify(&module), Ok(()));
    let mut diagnostics = Diagnostics::default();
    if optimize(&mut module, &options, &mut diagnostics) == hlslc_opt::Finish::Rough {
        hlslc_opt::clean_up(&mut module, &options);
    }
    if !diagnostics.has_errors() {
        check_resources(&module, &mut diagnostics);
    }
    if let Some(error) = diagnostics.list().first() {
        return format!("error at {}: {}", error.span.offset(), error.message);
    }
    let function = module.function(entry);
    let line = |value| {
        let text = function.display_inst(&module.pool, value).to_string();
        text.rsplit("= ").next().unwrap().replace("Printf(0)", "output").replace(&format!("{INPUT:?}"), "input")
    };
    function.values().take(function.insts.len() - 1).map(line).collect::<Vec<_>>().join("; ")
}

fn optimized(module: Module, body: impl FnOnce(&mut Builder)) -> String {
    optimized_with(module, Options::new(SCALAR), body)
}
