//! Files, functions, blocks, inlined calls and the variables in them.

use hlslc_bitcode::{DebugNode, Declaration, Location, Metadata};
use hlslc_ir::{FunctionId, Type};
use hlslc_source::{ScopeKind, Span};

use crate::write::Writer;

/// LLVM keeps a column in 16 bits.
const MOST_COLUMNS: u32 = u16::MAX as u32;

impl Writer<'_> {
    pub(super) fn file(&mut self, name: &str) -> Metadata {
        let [name, directory] = [name, ""].map(|text| self.name(text));
        self.llvm.debug_node(DebugNode::File { name, directory })
    }

    /// The file, the line and the column, as `#line` has them.
    fn position(&mut self, span: Span) -> Option<(Metadata, u32, u32)> {
        let at = self.outline().map.locate(span)?;
        let file = match self.nodes().last_file {
            (ref name, file) if name == at.file => file,
            _ => {
                let file = self.file(at.file);
                self.nodes().last_file = (at.file.to_owned(), file);
                file
            }
        };
        Some((file, at.line, if at.column <= MOST_COLUMNS { at.column } else { 0 }))
    }

    /// It is in no scope.
    pub(super) fn declaration(&mut self, name: &str, span: Span) -> Declaration {
        let (file, line, _) = self.position(span).unwrap_or((self.nodes().main_file, 0, 0));
        Declaration { name: self.name(name), scope: Metadata::NULL, file, line }
    }

    pub(super) fn function_node(&mut self, id: FunctionId) -> Metadata {
        if let Some(&known) = self.nodes().known_functions.get(&id) {
            return known;
        }
        let symbol = self.functions.get(&id).map_or("", |(_, symbol)| symbol);
        let node = self.llvm.reserve_node(&[&self.module.function(id).name, symbol]);
        self.nodes().known_functions.insert(id, node);
        self.nodes().functions.push((id, node));
        node
    }

    pub(super) fn fill_function(&mut self, id: FunctionId, node: Metadata) {
        let (module, outline) = (self.module, self.outline().functions.get(&id));
        let (function, own) = (module.function(id), outline.map_or(&[][..], |it| &it.variables));
        let variables = own.iter().map(|&index| (index, &module.source_variables[index as usize]));
        let parameters = variables.clone().filter(|(_, it)| it.argument > Some(0)).map(|(_, it)| it.ty);
        let signature = [outline.map_or(Type::VOID, |it| it.result)].into_iter().chain(parameters);
        let types: Vec<_> = signature.map(|ty| self.debug_type(ty)).collect();
        let types = self.llvm.metadata_node(&types);
        let ty = self.llvm.debug_node(DebugNode::FunctionType { types });

        let named = variables.filter(|(_, it)| !it.name.is_empty() && it.ty != Type::VOID);
        let variables: Vec<_> = named.map(|(index, _)| self.variable_node(index, id)).collect();
        let variables = self.list(&variables);
        let (code, symbol) = self.functions.get(&id).cloned().unzip();
        let code = code.map_or(Metadata::NULL, |code| self.llvm.metadata_value(code));
        let linkage_name = self.name(&symbol.filter(|symbol| *symbol != function.name).unwrap_or_default());
        let declared = self.declaration(&function.name, function.span);
        let declared = Declaration { scope: declared.file, ..declared };
        self.llvm.fill_node(node, DebugNode::Function { declared, linkage_name, ty, code, variables });
    }

    /// The innermost scope of a function that a place is in, and the file in which that scope starts.
    fn scope(&mut self, function: FunctionId, span: Span) -> (Metadata, Metadata) {
        let scopes = &self.outline().scopes;
        let (mut unwritten, mut known) = (Vec::new(), None);
        for id in scopes.around(span).take_while(|&id| scopes.scope(id).kind != ScopeKind::Function) {
            known = self.nodes().blocks.get(&(function, id)).copied();
            if known.is_some() {
                break;
            }
            unwritten.push(id);
        }

        let mut innermost = known.unwrap_or_else(|| self.outermost_scope(function));
        for id in unwritten.into_iter().rev() {
            let (file, line, column) = self.position(scopes.scope(id).start).unwrap_or((innermost.1, 0, 0));
            innermost = (self.llvm.debug_node(DebugNode::Block { scope: innermost.0, file, line, column }), file);
            self.nodes().blocks.insert((function, id), innermost);
        }
        innermost
    }

    fn outermost_scope(&mut self, function: FunctionId) -> (Metadata, Metadata) {
        self.nodes().outermost_scopes.get(&function).copied().unwrap_or_else(|| {
            let scope = (self.function_node(function), self.declaration("", self.module.function(function).span).file);
            *self.nodes().outermost_scopes.entry(function).or_insert(scope)
        })
    }

    pub(super) fn location_in(&mut self, frame: usize, span: Span, inlined_at: Metadata) -> Location {
        let (mut scope, scope_file) = self.scope(self.module.frames.list[frame].function, span);
        let (file, line, column) = self.position(span).unwrap_or((scope_file, 0, 0));
        if file != scope_file {
            scope = self.llvm.debug_node(DebugNode::BlockFile { scope, file });
        }
        Location { line, column, scope, inlined_at }
    }

    /// Null for a frame that is not inlined.
    fn call_site(&mut self, mut frame: usize) -> Metadata {
        let (mut unwritten, mut site) = (Vec::new(), Metadata::NULL);
        while let Some((caller, span)) = self.module.frames.list[frame].call {
            if let Some(&known) = self.nodes().call_sites.get(&frame) {
                site = known;
                break;
            }
            unwritten.push((std::mem::replace(&mut frame, caller), caller, span));
        }
        for (called, caller, span) in unwritten.into_iter().rev() {
            let location = self.location_in(caller, span, site);
            site = self.llvm.debug_node(DebugNode::CallSite(location));
            self.nodes().call_sites.insert(called, site);
        }
        site
    }

    /// `None` for code that the compiler has made up, in no frame.
    pub(super) fn location(&mut self, span: Span) -> Option<Location> {
        if let Some(&known) = self.nodes().locations.get(&span) {
            return known;
        }
        let location = self.module.frames.frame_of(span).map(|frame| {
            let inlined_at = self.call_site(frame);
            self.location_in(frame, self.module.frames.source_span(span), inlined_at)
        });
        *self.nodes().locations.entry(span).or_insert(location)
    }

    pub(super) fn variable_node(&mut self, index: u32, function: FunctionId) -> Metadata {
        if let Some(&known) = self.nodes().variables.get(&index) {
            return known;
        }
        let variable = &self.module.source_variables[index as usize];
        let scope = match variable.argument {
            Some(_) => self.function_node(function),
            None => self.scope(function, variable.span).0,
        };
        let declared = Declaration { scope, ..self.declaration(&variable.name, variable.span) };
        let ty = self.debug_type(variable.ty);
        let node = self.llvm.debug_node(DebugNode::Local { declared, ty, argument: variable.argument });
        *self.nodes().variables.entry(index).or_insert(node)
    }
}
