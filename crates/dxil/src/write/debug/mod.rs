//! The debug module: the same code again, with lines, scopes, inlined frames, types and variables.
//!
//! The shapes are DXC's, which are all that PIX and RenderDoc have seen.

mod body;
mod scopes;
mod types;

use hlslc_bitcode as llvm;
use hlslc_bitcode::{DebugNode, Declaration, Location, Metadata};
use hlslc_container::debug::Sources;
use hlslc_container::metadata::named;
use hlslc_ir::{FunctionId, GlobalId, ScalarCounts, SourceGlobal, Type};
use hlslc_source::{ScopeId, Span};
use rustc_hash::FxHashMap;

use super::Writer;
use super::types::scalar_type;
pub use body::Progress;
use types::Layout;

/// The nodes that have been written, by what they stand for.
pub struct Nodes {
    main_file: Metadata,
    /// Most places are in the same file as the one before.
    last_file: (String, Metadata),
    /// In the order in which they were first needed. Each is filled in at the end.
    functions: Vec<(FunctionId, Metadata)>,
    known_functions: FxHashMap<FunctionId, Metadata>,
    /// Each block with its file.
    blocks: FxHashMap<(FunctionId, ScopeId), (Metadata, Metadata)>,
    outermost_scopes: FxHashMap<FunctionId, (Metadata, Metadata)>,
    /// By frame.
    call_sites: FxHashMap<usize, Metadata>,
    locations: FxHashMap<Span, Option<Location>>,
    variables: FxHashMap<u32, Metadata>,
    types: FxHashMap<Type, Metadata>,
    layouts: FxHashMap<Type, Layout>,
    counts: ScalarCounts,
}

/// A module with debug information, which lacks only the sources.
pub struct DebugModule(pub(super) llvm::Module);

impl DebugModule {
    /// Without sources it has blanks in their place, as it does in a PDB that keeps them apart.
    pub fn bitcode(&self, sources: Option<&Sources>) -> Vec<u8> {
        let blank = Sources { files: vec![Default::default()], ..Sources::default() };
        let (mut module, sources) = (self.0.clone(), sources.unwrap_or(&blank));
        let mut texts = |texts: &mut dyn Iterator<Item = &str>| {
            let operands: Vec<_> = texts.map(|text| module.metadata_string(text)).collect();
            module.metadata_node(&operands)
        };
        let contents: Vec<_> =
            sources.files.iter().map(|(name, text)| texts(&mut [&**name, text].into_iter())).collect();
        let defines = texts(&mut sources.defines());
        let main_file = texts(&mut [sources.main_file()].into_iter());
        let arguments = texts(&mut sources.words().iter().map(String::as_str));
        module.add_named_metadata(named::SOURCE_FILES, &contents);
        module.add_named_metadata(named::DEFINES, &[defines]);
        module.add_named_metadata(named::MAIN_FILE, &[main_file]);
        module.add_named_metadata(named::ARGUMENTS, &[arguments]);
        module.write()
    }
}

impl Writer<'_> {
    pub fn start_debug_information(&mut self) {
        // The first file holds the predefined macros.
        let main_name = self.outline().map.files().nth(1).map_or("", |(name, _)| name);
        let main_file = self.file(main_name);
        self.debug = Some(Box::new(Nodes {
            main_file,
            last_file: (main_name.to_owned(), main_file),
            outermost_scopes: FxHashMap::default(),
            functions: Vec::new(),
            known_functions: FxHashMap::default(),
            blocks: FxHashMap::default(),
            call_sites: FxHashMap::default(),
            locations: FxHashMap::default(),
            variables: FxHashMap::default(),
            types: FxHashMap::default(),
            layouts: FxHashMap::default(),
            counts: ScalarCounts::default(),
        }));
    }

    fn nodes(&mut self) -> &mut Nodes {
        self.debug.as_mut().expect("this is the debug module")
    }

    /// An empty name is null.
    fn name(&mut self, name: &str) -> Metadata {
        if name.is_empty() { Metadata::NULL } else { self.llvm.metadata_string(name) }
    }

    pub fn finish_debug_information(&mut self) {
        const WARN_IF_DIFFERENT: u32 = 2;
        let mut functions = Vec::new();
        while let Some(&(id, node)) = self.nodes().functions.get(functions.len()) {
            self.fill_function(id, node);
            functions.push(node);
        }
        // Later versions of LLVM find the unit's functions only if their list comes first.
        let [enums, functions] = [&[][..], &functions].map(|list| self.llvm.metadata_node(list));
        let (unit, file, storage) =
            (self.llvm.reserve_node(&[super::metadata::COMPILER]), self.nodes().main_file, self.storage_by_span());
        let globals: Vec<_> = self.module.debug.globals.iter().map(|it| self.global_node(it, unit, &storage)).collect();
        let (producer, globals) = (self.name(super::metadata::COMPILER), self.list(&globals));
        self.llvm.fill_node(unit, DebugNode::Unit { file, producer, enums, functions, globals });
        self.llvm.add_named_metadata("llvm.dbg.cu", &[unit]);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let operands = [self.word(WARN_IF_DIFFERENT), self.name(name), self.word(version)];
            self.llvm.metadata_node(&operands)
        });
        self.llvm.add_named_metadata("llvm.module.flags", &flags);
    }

    /// The LLVM global of each declaration that has exactly one.
    fn storage_by_span(&self) -> FxHashMap<Span, Option<llvm::Value>> {
        let resources =
            self.program.bindings.list.iter().map(|bound| bound.global).zip(self.resource_symbols.iter().copied());
        let variables = self.globals.iter().map(|(&id, &value): (&GlobalId, _)| (id, value));
        let mut storage = FxHashMap::default();
        for (id, value) in resources.chain(variables) {
            let global = self.module.global(id);
            if global.resource().is_none_or(|resource| !resource.is_block) {
                storage.entry(global.span).and_modify(|several| *several = None).or_insert(Some(value));
            }
        }
        storage
    }

    fn global_node(
        &mut self,
        global: &SourceGlobal,
        unit: Metadata,
        storage: &FxHashMap<Span, Option<llvm::Value>>,
    ) -> Metadata {
        let declared = Declaration { scope: unit, ..self.declaration(&global.name, global.span) };
        let constant = global
            .constant
            .zip(global.ty.as_scalar().filter(|it| !it.is_minimum_precision()))
            .map(|(bits, it)| self.llvm.scalar(scalar_type(it), bits));
        let value = constant.or(storage.get(&global.span).copied().flatten());
        let value = value.map_or(Metadata::NULL, |value| self.llvm.metadata_value(value));
        let linkage = if global.is_static { llvm::Linkage::Internal } else { llvm::Linkage::External };
        let ty = self.debug_type(global.ty);
        self.llvm.debug_node(DebugNode::Global { declared, ty, linkage, value })
    }
}
