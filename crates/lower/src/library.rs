//! Libraries: which functions are entry points or exports, and under what names.

use hlslc_ir::Linkage;
use hlslc_sema::EntryPoint;
use hlslc_sema::tree::{Function, FunctionId};
use hlslc_source::Span;

use crate::instance::Route;
use crate::lowerer::Lowerer;

/// One `new=old` of `-exports`.
struct Export<'a> {
    new_name: &'a str,
    name: &'a str,
    is_found: bool,
}

fn parse_exports(arguments: &[String]) -> Vec<Export<'_>> {
    let mut exports = Vec::new();
    for item in arguments.iter().flat_map(|argument| argument.split(';')).filter(|item| !item.is_empty()) {
        let (new_names, name) = item.split_once('=').unwrap_or((item, item));
        exports.extend(new_names.split(',').map(|new_name| Export { new_name, name, is_found: false }));
    }
    exports
}

/// The plain name inside a mangled one, which may be written with its first byte escaped.
fn plain_name(name: &str) -> &str {
    name.split_once('?').map_or(name, |(_, rest)| rest.split('@').next().unwrap_or(rest))
}

impl<'a> Lowerer<'a> {
    pub fn library(&mut self, entries: &[EntryPoint]) {
        let mut entries = entries.iter().peekable();
        let mut exports = parse_exports(&self.options.exports);
        for (index, function) in (0..).zip(&self.program.functions).filter(|(_, function)| function.body.is_some()) {
            let entry = entries.next_if(|entry| entry.function == FunctionId(index));
            if entry.is_none() && !self.is_visible(function) {
                continue;
            }
            for name in self.exported_names(FunctionId(index), &mut exports) {
                match entry {
                    Some(&entry) => self.entry_point(entry, name),
                    None => self.export(FunctionId(index), name),
                }
            }
        }
        for export in exports.iter().filter(|export| !export.is_found) {
            self.error_at(Span::NONE, format!("-exports names '{}', which the library does not export", export.name));
        }
    }

    fn is_visible(&self, function: &Function) -> bool {
        // Naming a function in `-exports` is enough to export it.
        let is_external = self.options.export_by_default || !self.options.exports.is_empty();
        let is_local = function.is_static || function.is_inline || function.has_this || function.is_template_instance;
        let by_default = is_external && !is_local;
        !self.options.export_shaders_only && (function.is_export || by_default)
    }

    fn exported_names(&mut self, id: FunctionId, exports: &mut [Export<'a>]) -> Vec<&'a str> {
        let name = self.text(self.program[id].name);
        if exports.is_empty() {
            return vec![name];
        }
        let mangled = self.mangled_name(id, name);
        let matches = |export: &&mut Export| export.name == name || export.name.ends_with(&mangled[1..]);
        let mut names = Vec::new();
        for export in exports.iter_mut().filter(matches) {
            export.is_found = true;
            if !names.contains(&plain_name(export.new_name)) {
                names.push(plain_name(export.new_name));
            }
        }
        names
    }

    fn export(&mut self, id: FunctionId, name: &str) {
        let source = &self.program[id];
        self.ir.span = source.span;
        let mut function = self.instance(id, source.parameters.iter().map(Route::usual).collect());
        self.lower_pending();
        if name != self.text(source.name) {
            function = self.module.add_function(self.module.function(function).clone());
        }
        let mangled_name = self.mangled_name(id, name);
        let function = &mut self.module.functions[function.index()];
        function.linkage = Linkage::Export { no_inline: function.linkage == Linkage::NoInline };
        (function.name, function.mangled_name) = (name.to_owned(), mangled_name);
    }
}
