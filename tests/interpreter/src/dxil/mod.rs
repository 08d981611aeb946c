//! Translates DXIL: here the entry points, as the metadata describes them.

mod arithmetic;
mod function;
mod objects;
mod opcode;
mod rays;
mod resources;
mod stages;
mod vectors;

use anyhow::{Context, Result, ensure};
use hlslc_bitcode::{Constant, Node, ParsedModule, Symbol, Type as LlvmType, TypeKind, ValueId};
use hlslc_container::{Container, Tag, program_bitcode};
use rustc_hash::FxHashMap;

use crate::Programs;
use crate::builder::{Builder, Label, MOST_CELLS};
use crate::program::{Op, Program, Register};
use crate::scalar::Type;
pub use resources::{COUNTER, RESOURCE_HEAP, register_name};

/// The tags of an entry point's properties.
mod tag {
    pub const FLAGS: u32 = 0;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
}

const NATIVE_16_BITS: i64 = 1 << 23;

/// Where a function's code starts, and the registers through which it is called.
#[derive(Clone)]
struct Callee {
    start: Label,
    parameters: Vec<Register>,
    results: Vec<Register>,
}

/// The translation of one entry point.
struct Shader<'a> {
    module: &'a ParsedModule,
    b: &'a Builder,
    /// The inputs, the outputs, and the patch's or the primitive's values.
    signatures: Node<'a>,
    /// Otherwise 16-bit types are minimum precisions, and take 32 bits in a buffer.
    has_native_16_bits: bool,
    /// The threads of a hull shader share one patch.
    is_hull: bool,
    variables: FxHashMap<ValueId, Register>,
    callees: FxHashMap<ValueId, Callee>,
    pending: Vec<ValueId>,
}

pub fn translate(binary: &[u8]) -> Result<Programs> {
    let container = Container::read_unsigned(binary).context("the container is damaged")?;
    let Some(part) = container.part(Tag::PROGRAM) else { return Ok(Programs::new()) };
    let module = program_bitcode(part).and_then(ParsedModule::read).context("the bitcode is damaged")?;
    let entries: Vec<Node> = module.named_metadata("dx.entryPoints").collect();
    let first = *entries.first().context("there is no entry point")?;
    let has_native_16_bits = first.at(4).tagged(tag::FLAGS).integer().unwrap_or(0) & NATIVE_16_BITS != 0;
    let build = |function, entry: Node| {
        let b = Builder::new();
        let (variables, callees, pending) = Default::default();
        let (signatures, is_hull) = (entry.at(2), !entry.at(4).tagged(tag::HULL).is_null());
        let mut shader =
            Shader { module: &module, b: &b, signatures, has_native_16_bits, is_hull, variables, callees, pending };
        let group_size = shader.translate_entry(function, entry.at(4))?;
        Ok::<Program, _>(b.finish(group_size))
    };
    if module.named_metadata("dx.shaderModel").all(|model| model.at(0).text() != Some("lib")) {
        return Ok([("main".to_owned(), build(first.at(0).value_id(), first))].into());
    }
    let mut programs = Programs::new();
    for (id, symbol) in module.symbols() {
        let is_patch_function = entries.iter().any(|it| it.at(4).tagged(tag::HULL).at(0).value_id() == Some(id));
        if matches!(symbol, Symbol::Function { is_defined: true, is_external: true, .. }) && !is_patch_function {
            let entry = entries.iter().find(|entry| entry.at(0).value_id() == Some(id));
            let name = module.name(id).unwrap_or_default().trim_start_matches('\u{1}');
            programs.insert(name.to_owned(), build(Some(id), entry.copied().unwrap_or(first.at(0))));
        }
    }
    Ok(programs)
}

impl Shader<'_> {
    /// Returns the size of the group, if the stage has one.
    fn translate_entry(&mut self, function: Option<ValueId>, properties: Node) -> Result<Option<[u32; 3]>> {
        let b = self.b;
        for constructor in self.constructors() {
            b.call(self.callee(constructor)?.start);
        }
        if let Some(function) = function {
            self.call_with_seeded_arguments(function)?;
        }
        let hull = properties.tagged(tag::HULL);
        if let Some(function) = hull.at(0).value_id() {
            let start = self.callee(function)?.start;
            b.control(Op::Barrier);
            b.in_first_thread(|| b.call(start));
        }
        b.control(Op::Stop);
        while let Some(function) = self.pending.pop() {
            function::translate(self, function)?;
        }
        let threads = [tag::MESH, tag::AMPLIFICATION].map(|tag| properties.tagged(tag).at(0));
        let threads = threads.into_iter().chain([properties.tagged(tag::THREADS)]).find(|node| !node.is_null());
        let size = threads.map(|node| [0, 1, 2].map(|axis| node.at(axis).word().unwrap_or(1)));
        Ok(size.or(hull.at(2).word().map(|points| [points.max(1), 1, 1])))
    }

    /// The functions that give a library's statics their values.
    fn constructors(&self) -> Vec<ValueId> {
        let parts = |id| match self.module.symbol(id) {
            Some(Symbol::Constant(_, Constant::Aggregate(parts))) => &parts[..],
            _ => &[],
        };
        let lists = self.module.symbols().filter_map(|(id, symbol)| match symbol {
            Symbol::Variable { initializer, .. } if self.module.name(id) == Some("llvm.global_ctors") => initializer,
            _ => None,
        });
        lists.flat_map(parts).filter_map(|&row| parts(row).get(1).copied()).collect()
    }

    /// A pointer leads to seeded memory, so that what is written through it is a result.
    fn call_with_seeded_arguments(&mut self, function: ValueId) -> Result<()> {
        let (b, callee, (result, parameters)) = (self.b, self.callee(function)?, self.signature(function)?);
        let mut arguments = Vec::new();
        for (index, &ty) in parameters.iter().enumerate() {
            let region = b.per_thread(b.seeded(&format!("argument {index}")));
            match self.module.kind(ty) {
                TypeKind::Pointer { .. } => arguments.push(region),
                _ => arguments.extend(b.load_cells(&self.scalars(ty)?, region)),
            }
        }
        b.assign(&callee.parameters, &arguments);
        b.call(callee.start);
        b.store_cells(&self.scalars(result)?, b.per_thread(b.output("result")), &callee.results);
        Ok(())
    }

    fn signature(&self, function: ValueId) -> Result<(LlvmType, Vec<LlvmType>)> {
        if let Some(Symbol::Function { signature, .. }) = self.module.symbol(function)
            && let TypeKind::Function { result, parameters } = self.module.kind(signature)
        {
            return Ok((*result, parameters.to_vec()));
        }
        None.context("something other than a function is called")
    }

    fn callee(&mut self, function: ValueId) -> Result<Callee> {
        if !self.callees.contains_key(&function) {
            let (result, parameters) = self.signature(function)?;
            let count = parameters.iter().map(|&ty| self.cells(ty)).sum();
            let (parameters, results) = (self.b.registers(count), self.b.registers(self.cells(result)));
            self.callees.insert(function, Callee { start: self.b.new_label(), parameters, results });
            self.pending.push(function);
        }
        Ok(self.callees[&function].clone())
    }

    /// The number of scalars in a type.
    fn cells(&self, ty: LlvmType) -> usize {
        match self.module.kind(ty) {
            TypeKind::Void | TypeKind::Metadata | TypeKind::Function { .. } => 0,
            TypeKind::Array { element, length } | TypeKind::Vector { element, length } => {
                self.cells(*element).saturating_mul(*length as usize)
            }
            TypeKind::Struct { fields, .. } => fields.iter().map(|&field| self.cells(field)).sum(),
            _ => 1,
        }
    }

    fn scalars(&self, ty: LlvmType) -> Result<Vec<Type>> {
        ensure!(self.cells(ty) <= MOST_CELLS, "a type is too large");
        Ok(match self.module.kind(ty) {
            TypeKind::Void | TypeKind::Metadata | TypeKind::Function { .. } => Vec::new(),
            TypeKind::Integer { bits } => vec![Type::Int(*bits as u8)],
            TypeKind::Float { bits } => vec![Type::Float(*bits as u8)],
            TypeKind::Pointer { .. } => vec![Type::POINTER],
            TypeKind::Array { element, length } | TypeKind::Vector { element, length } => {
                self.scalars(*element)?.repeat(*length as usize)
            }
            TypeKind::Struct { fields, .. } => {
                fields.iter().map(|&field| self.scalars(field)).collect::<Result<Vec<_>>>()?.concat()
            }
        })
    }

    /// The first cell of a field or an element, and its type.
    fn part(&self, whole: LlvmType, index: usize) -> Result<(usize, LlvmType)> {
        let part = self.module.part(whole, Some(index as i64)).context("a type has no such part")?;
        Ok(match self.module.kind(whole) {
            TypeKind::Struct { fields, .. } => (fields[..index].iter().map(|&field| self.cells(field)).sum(), part),
            _ => (index * self.cells(part), part),
        })
    }
}
