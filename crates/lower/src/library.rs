//! Libraries: which functions are entry points or exports, and under what names.

use hlslc_interface::Export;
use hlslc_ir::Linkage;
use hlslc_sema::EntryPoint;
use hlslc_sema::tree::{Function, FunctionId};
use hlslc_source::Span;

use crate::instance::Route;
use crate::lowerer::Lowerer;

impl<'a> Lowerer<'a> {
    pub fn library(&mut self, entries: &[EntryPoint]) {
        let mut entries = entries.iter().peekable();
        let mut exports = Export::parse_all(&self.options.exports);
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
        if let Some(message) = Export::first_missing(&exports) {
            self.error_at(Span::NONE, message);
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
        Export::names_of(exports, name, &self.mangled_name(id, name))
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
        (function.name, function.mangled_name) = (name.into(), mangled_name);
    }
}
