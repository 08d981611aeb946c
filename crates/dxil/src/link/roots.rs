//! What the linked module shows to the outside, and the setup that runs before any of it.

use hlslc_interface::{Export, Stage, plain_name};
use hlslc_ir::{Builder, Function, Global, GlobalKind, Linkage, Op, Pool, Space, Type, Value};
use hlslc_source::Span;

use super::{Goal, Linked, Linker, Origin};

/// A mangled name with another plain name in it.
fn renamed(symbol: &str, name: &str) -> String {
    symbol.replacen(plain_name(symbol), name, 1)
}

impl Linker<'_> {
    pub(super) fn add_setup(&mut self, pool: &mut Pool) -> Linked<()> {
        let mut constructors = Vec::new();
        for (position, library) in self.libraries.iter().enumerate() {
            for id in library.constructors() {
                constructors.push(self.callee(pool, (position, id))?);
            }
        }
        if constructors.is_empty() {
            return Ok(());
        }
        let kind = GlobalKind::Variable { initializer: Some(Value::TRUE) };
        let flag = Global { kind, ..Global::variable("statics.due", Space::Private, Type::BOOL, Span::NONE) };
        let flag = pool.global(self.add_global(flag), Space::Private, Type::BOOL);
        let mut out = Builder::new(pool, Function::new("statics", Span::NONE));
        let is_due = out.load(flag);
        out.if_then(is_due, |out| {
            out.store(flag, Value::FALSE);
            constructors.iter().for_each(|&id| _ = out.emit_void(Op::Call(id), &[]));
        });
        out.emit_void(Op::Return, &[]);
        self.setup = Some(self.add_function(out.function));
        Ok(())
    }

    pub(super) fn add_roots(&mut self, pool: &mut Pool, goal: &Goal) -> Linked<()> {
        if goal.profile.stage == Stage::Library {
            return self.add_exports(pool, goal);
        }
        let mut entries = self.libraries.iter().enumerate().flat_map(|(at, it)| it.entries().map(move |it| (at, it)));
        let found = entries.find(|(_, record)| record.name.text().map(plain_name) == Some(goal.entry));
        let (position, record) = found.ok_or_else(|| {
            format!("no library has an entry point '{}'; it needs [shader(\"...\")], and -E names it", goal.entry)
        })?;
        self.add_entry(pool, position, record, goal.entry).map_err(|reason| self.libraries[position].blame(&reason))?;
        match self.entries[0].stage {
            stage if stage == goal.profile.stage => Ok(()),
            stage => Err(format!("'{}' is a {} shader, and the profile is {}", goal.entry, stage.name(), goal.profile)),
        }
    }

    fn add_exports(&mut self, pool: &mut Pool, goal: &Goal) -> Linked<()> {
        let mut exports = Export::parse_all(goal.exports);
        for (position, library) in self.libraries.iter().enumerate() {
            let entries: Vec<_> = library.entries().collect();
            let is_patch_function = |id| entries.iter().any(|&entry| super::entry::patch_function(entry) == Some(id));
            for (id, symbol) in library.exports().filter(|export| !is_patch_function(export.0)) {
                let entry = entries.iter().find(|entry| entry.function.value_id() == Some(id));
                // Beside a graphics entry point, DXC keeps the function that it was made from.
                let is_twin = || entries.iter().any(|entry| entry.name.text() == Some(plain_name(symbol)));
                if entry.is_none() && (goal.exports_shaders_only || !exports.is_empty() && is_twin()) {
                    continue;
                }
                for name in Export::names_of(&mut exports, plain_name(symbol), symbol) {
                    let added = match entry {
                        Some(&record) => self.add_entry(pool, position, record, name),
                        None => self.add_export(pool, (position, id), name),
                    };
                    added.map_err(|reason| library.blame(&reason))?;
                }
            }
        }
        Export::first_missing(&exports).map_or(Ok(()), Err)
    }

    fn add_export(&mut self, pool: &mut Pool, origin: Origin, name: &str) -> Linked<()> {
        let function = self.declaration(pool, origin, Linkage::Export { no_inline: false })?;
        self.define_root(origin, function, name, None);
        Ok(())
    }

    pub(super) fn define_root(
        &mut self,
        origin: Origin,
        function: Function,
        name: &str,
        entry: Option<usize>,
    ) -> hlslc_ir::FunctionId {
        let function = Function { name: name.into(), mangled_name: renamed(&function.mangled_name, name), ..function };
        self.define(origin, function, entry)
    }
}
