//! One input of a link.

use hlslc_bitcode::{Constant, Node, ParsedModule, Symbol, ValueId};
use hlslc_container::flags::{Flag, Flags};
use hlslc_container::metadata::{self, named};
use hlslc_container::{Container, Tag, program_bitcode};
use hlslc_interface::{Profile, Stage};
use hlslc_reflect::Reflection;

/// A compiled module, from any compiler. Reading it once serves any number of links.
pub struct Library {
    pub(super) name: String,
    pub(super) code: ParsedModule,
    pub(super) resources: Vec<hlslc_reflect::Resource>,
    pub(super) profile: Profile,
    pub(super) has_native_16_bits: bool,
}

impl Library {
    /// `name` is for messages.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Library, String> {
        let refusal = |reason: &str| format!("cannot link '{name}': {reason}");
        if !bytes.starts_with(b"DXBC") {
            return Err(refusal("it is not a DXIL container"));
        }
        let container = Container::read_unsigned(bytes).ok_or_else(|| refusal("it is cut short or damaged"))?;
        // In place of a digest, a library that no validator has seen repeats one byte.
        if !Container::is_signed(bytes) && bytes[4..20].iter().any(|&byte| byte != bytes[4]) {
            return Err(refusal("it has been changed since it was signed"));
        }
        let code = container.part(Tag::PROGRAM).and_then(program_bitcode).ok_or_else(|| refusal("it has no DXIL"))?;
        let code = ParsedModule::read(code).ok_or_else(|| refusal("its bitcode is damaged"))?;
        let library = Reflection::from_container(bytes)
            .and_then(|it| Library::new(name, code, it))
            .map_err(|reason| refusal(&reason))?;
        match library.profile.stage {
            Stage::Library => Ok(library),
            _ => Err(refusal(&format!("it is a {} shader, and not a library", library.profile))),
        }
    }

    pub(super) fn new(name: &str, code: ParsedModule, reflection: Reflection) -> Result<Library, String> {
        let Reflection { resources, direct3d, .. } = reflection;
        let direct3d = direct3d.ok_or("it has no DXIL")?;
        let has_native_16_bits = Flags(direct3d.flags).has(Flag::NativeLowPrecision);
        Ok(Library { name: name.into(), code, resources, profile: direct3d.profile, has_native_16_bits })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = metadata::Entry<Node<'_>>> {
        let records = self.code.named_metadata(named::ENTRY_POINTS).map(|it| metadata::Entry::read(it.reader()));
        records.filter(|record| !record.function.is_null())
    }

    /// The functions that other libraries can call.
    pub(super) fn exports(&self) -> impl Iterator<Item = (ValueId, &str)> {
        let is_export = |symbol| matches!(symbol, Symbol::Function { is_defined: true, is_external: true, .. });
        self.code.symbols().filter(move |it| is_export(it.1)).filter_map(|(id, _)| Some((id, self.code.name(id)?)))
    }

    /// The functions with which DXC initialises statics.
    pub(super) fn constructors(&self) -> Vec<ValueId> {
        let parts = |id| match self.code.symbol(id) {
            Some(Symbol::Constant(_, Constant::Aggregate(parts))) => &parts[..],
            _ => &[],
        };
        let lists = self.code.symbols().filter_map(|(id, symbol)| match symbol {
            Symbol::Variable { initializer, .. } if self.code.name(id) == Some("llvm.global_ctors") => initializer,
            _ => None,
        });
        lists.flat_map(parts).filter_map(|&entry| parts(entry).get(1).copied()).collect()
    }
}
