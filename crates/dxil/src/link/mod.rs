//! The linker. It raises the code that the roots reach back into the IR, and the rest of the back end compiles that as
//! it does any module. So a linked shader is inlined, optimised and checked as a whole.
//!
//! The raised code keeps DXIL's own operations. A resource in it is a pair of words, as [`crate::target`] describes.

mod arithmetic;
mod assembler;
mod body;
mod entry;
mod flow;
mod library;
mod memory;
mod node;
mod operation;
mod resources;
mod roots;
pub(crate) mod seal;
mod types;

use hlslc_bitcode::{Symbol, TypeKind, ValueId};
use hlslc_interface::{Profile, Stage, plain_name};
use hlslc_ir::{EntryPoint, Function, FunctionId, Global, GlobalId, Linkage, Module, Op, Pool};
use hlslc_source::{Diagnostics, Span};
use rustc_hash::FxHashMap;

pub use assembler::assemble;
pub use library::Library;

use crate::signature::Signatures;
use crate::{Denormals, Options};

/// What to make of the libraries.
pub struct Goal<'a> {
    pub profile: Profile,
    /// For any profile but a library's.
    pub entry: &'a str,
    /// The values of `-exports`.
    pub exports: &'a [String],
    pub exports_shaders_only: bool,
}

type Linked<T> = Result<T, String>;

const DAMAGED: &str = "its code is damaged";

/// For what a well-formed module always has.
trait Sound<T> {
    fn sound(self) -> Linked<T>;
}

impl<T> Sound<T> for Option<T> {
    fn sound(self) -> Linked<T> {
        self.ok_or_else(|| DAMAGED.into())
    }
}

/// A function or a variable: its library's position, and its number there.
type Origin = (usize, ValueId);

/// A function whose body is yet to be raised.
struct Pending {
    origin: Origin,
    id: FunctionId,
    entry: Option<usize>,
}

struct Linker<'a> {
    libraries: &'a [&'a Library],
    profile: Profile,
    has_native_16_bits: bool,
    denormals: Option<Denormals>,
    globals: Vec<Global>,
    functions: Vec<Function>,
    entries: Vec<EntryPoint>,
    signatures: Vec<Signatures>,
    definitions: FxHashMap<&'a str, Origin>,
    callees: FxHashMap<Origin, FunctionId>,
    imports: FxHashMap<&'a str, FunctionId>,
    pending: Vec<Pending>,
    variables: FxHashMap<Origin, GlobalId>,
    /// By name and field, with the library that declared each first.
    shared_variables: FxHashMap<(String, u32), (usize, GlobalId)>,
    resources: resources::Resources,
    types: types::Known,
    /// Runs the libraries' constructors, the first time that it is called.
    setup: Option<FunctionId>,
}

/// Gives a container, or reports why there is none.
pub fn link(libraries: &[&Library], goal: &Goal, options: &Options, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let raised = raise(libraries, goal).map_err(|message| diagnostics.error(Span::NONE, message));
    let (mut module, signatures, denormals) = raised.ok()?;
    let options = Options { denormals: options.denormals.or(denormals), is_linking: true, ..options.clone() };
    crate::run_phases(&mut module, &options, None, signatures, diagnostics).map(|compiled| compiled.container)
}

fn raise(libraries: &[&Library], goal: &Goal) -> Linked<(Module, Vec<Signatures>, Option<Denormals>)> {
    let (mut pool, mut linker) = (Pool::default(), Linker::new(libraries, goal.profile)?);
    for (position, library) in libraries.iter().enumerate() {
        linker.declare_resources(&mut pool, position).map_err(|reason| library.blame(&reason))?;
    }
    linker.add_setup(&mut pool)?;
    linker.add_roots(&mut pool, goal)?;
    while let Some(pending) = linker.pending.pop() {
        let library = libraries[pending.origin.0];
        body::raise(&mut linker, &mut pool, pending).map_err(|reason| library.blame(&reason))?;
    }
    linker.check_resources()?;
    check_recursion(&linker.functions)?;
    let module = Module {
        native_16bit_types: linker.has_native_16_bits,
        pool,
        globals: linker.globals,
        functions: linker.functions,
        entry_points: linker.entries,
        ..Module::new(goal.profile)
    };
    hlslc_ir::verify(&module).map_err(|rule| format!("a library's code is damaged: {rule}"))?;
    Ok((module, linker.signatures, linker.denormals))
}

impl Library {
    fn blame(&self, reason: &str) -> String {
        format!("in '{}': {reason}", self.name)
    }
}

impl<'a> Linker<'a> {
    fn new(libraries: &'a [&'a Library], profile: Profile) -> Linked<Linker<'a>> {
        let mut definitions = FxHashMap::default();
        for (position, library) in libraries.iter().enumerate() {
            for (id, name) in library.exports() {
                if let Some((earlier, _)) = definitions.insert(name, (position, id)) {
                    let (name, earlier) = (plain_name(name), &libraries[earlier].name);
                    return Err(format!("'{name}' is defined in both '{earlier}' and '{}'", library.name));
                }
            }
        }
        let (globals, functions, entries, signatures, callees, imports) = Default::default();
        let (pending, variables, shared_variables, resources, types) = Default::default();
        Ok(Linker {
            libraries,
            profile,
            has_native_16_bits: libraries.iter().any(|library| library.has_native_16_bits),
            denormals: None,
            globals,
            functions,
            entries,
            signatures,
            definitions,
            callees,
            imports,
            pending,
            variables,
            shared_variables,
            resources,
            types,
            setup: None,
        })
    }

    fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId(self.globals.len() as u32 - 1)
    }

    fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// A function with the names and the signature of one of a library's, and no body.
    fn declaration(&mut self, pool: &mut Pool, (position, id): Origin, linkage: Linkage) -> Linked<Function> {
        let code = &self.libraries[position].code;
        let Some(Symbol::Function { signature, .. }) = code.symbol(id) else { return Err(DAMAGED.into()) };
        let TypeKind::Function { result, parameters } = code.kind(signature) else { return Err(DAMAGED.into()) };
        let name = code.name(id).unwrap_or_default();
        let parameters = parameters.iter();
        Ok(Function {
            mangled_name: name.into(),
            linkage,
            result: self.value_type(pool, position, *result)?,
            matrices: [result]
                .into_iter()
                .chain(parameters.clone())
                .map(|&ty| types::matrix_layout(code, ty))
                .collect(),
            parameters: parameters.map(|&ty| self.value_type(pool, position, ty)).collect::<Linked<_>>()?,
            ..Function::new(plain_name(name), Span::NONE)
        })
    }

    /// Has a function raised, as a root or as a callee.
    fn define(&mut self, origin: Origin, function: Function, entry: Option<usize>) -> FunctionId {
        let id = self.add_function(function);
        self.pending.push(Pending { origin, id, entry });
        id
    }

    /// The function that a call reaches, in whichever library it is.
    fn callee(&mut self, pool: &mut Pool, mut origin: Origin) -> Linked<FunctionId> {
        let code = &self.libraries[origin.0].code;
        if !matches!(code.symbol(origin.1), Some(Symbol::Function { is_defined: true, .. })) {
            let name = code.name(origin.1).sound()?;
            match self.definitions.get(name) {
                Some(&definition) => origin = definition,
                None => return self.import(pool, origin, name),
            }
        }
        if let Some(&known) = self.callees.get(&origin) {
            return Ok(known);
        }
        let function = self.declaration(pool, origin, Linkage::Internal)?;
        let id = self.define(origin, function, None);
        self.callees.insert(origin, id);
        Ok(id)
    }

    fn import(&mut self, pool: &mut Pool, origin: Origin, name: &'a str) -> Linked<FunctionId> {
        if self.profile.stage != Stage::Library {
            return Err(format!("'{}' is called, and no library defines it with those parameters", plain_name(name)));
        }
        if !self.imports.contains_key(name) {
            let function = self.declaration(pool, origin, Linkage::Import)?;
            let id = self.add_function(function);
            self.imports.insert(name, id);
        }
        Ok(self.imports[name])
    }
}

/// No library has a cycle of calls by itself, but two may have one together.
fn check_recursion(functions: &[Function]) -> Linked<()> {
    let callees = |at: usize| {
        functions[at].insts.iter().filter_map(|inst| if let Op::Call(id) = inst.op { Some(id.index()) } else { None })
    };
    let (mut is_open, mut is_done) = (vec![false; functions.len()], vec![false; functions.len()]);
    for root in 0..functions.len() {
        let mut path = vec![(root, callees(root))];
        while let Some((caller, rest)) = path.last_mut() {
            is_open[*caller] = true;
            match rest.find(|&callee| !is_done[callee]) {
                Some(callee) if is_open[callee] => {
                    return Err(format!("'{}' calls itself, and HLSL has no recursion", functions[callee].name));
                }
                Some(callee) => path.push((callee, callees(callee))),
                None => {
                    is_done[*caller] = true;
                    path.pop();
                }
            }
        }
    }
    Ok(())
}
