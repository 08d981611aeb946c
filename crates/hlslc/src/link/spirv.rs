//! Links SPIR-V modules: gives their ids one range, merges what they declare alike, ties each import to its export, and drops
//! what the entry points do not reach.

use hlslc_interface::{Export, Profile, Stage};
use rspirv::binary::Assemble;
use rspirv::dr::{Function, Instruction, Module, ModuleHeader, Operand};
use rspirv::spirv::{Capability, Decoration, ExecutionModel, LinkageType, Op, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

/// From this version, an entry point lists every global variable that it uses.
const LISTS_ALL_VARIABLES: Word = 0x0001_0400;
/// The most that the specification lets a module have.
const MOST_IDS: Word = 0x003f_ffff;

type Renames = FxHashMap<Word, Word>;

fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.result_type.into_iter().chain(instruction.operands.iter().filter_map(Operand::id_ref_any))
}

fn rename(instruction: &mut Instruction, new: impl Fn(Word) -> Word) {
    let operands = instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
    operands.chain(&mut instruction.result_type).for_each(|id| *id = new(*id));
}

/// What a name, a decoration or a mode is about.
fn subject(instruction: &Instruction) -> Word {
    instruction.operands.first().and_then(Operand::id_ref_any).unwrap_or(0)
}

fn linkage(instruction: &Instruction) -> Option<(Word, &str, LinkageType)> {
    match &instruction.operands[..] {
        [Operand::IdRef(id), _, Operand::LiteralString(name), Operand::LinkageType(kind)] => Some((*id, name, *kind)),
        _ => None,
    }
}

fn entry_name(entry: &Instruction) -> &str {
    if let Some(Operand::LiteralString(name)) = entry.operands.get(2) { name } else { "" }
}

fn entry_function(entry: &Instruction) -> Word {
    ids(entry).next().unwrap_or(0)
}

fn stage(entry: &Instruction) -> Option<Stage> {
    let Some(Operand::ExecutionModel(model)) = entry.operands.first() else { return None };
    Some(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::Hull,
        ExecutionModel::TessellationEvaluation => Stage::Domain,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Pixel,
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::MeshEXT | ExecutionModel::MeshNV => Stage::Mesh,
        ExecutionModel::TaskEXT | ExecutionModel::TaskNV => Stage::Amplification,
        _ => return None,
    })
}

pub fn link(
    libraries: &[(&str, &Module)],
    profile: Profile,
    entry: &str,
    exports: &[String],
) -> Result<Vec<u8>, String> {
    let (mut module, ends) = concatenate(libraries)?;
    let mut renames = merge_declarations(&mut module);
    resolve_imports(&mut module, &mut renames)?;
    module.all_inst_iter_mut().for_each(|instruction| rename(instruction, |id| *renames.get(&id).unwrap_or(&id)));
    choose_entries(&mut module, profile, entry, exports)?;
    drop_unreached(&mut module)?;
    check_bindings(&module, &ends)?;
    for section in [&mut module.capabilities, &mut module.extensions, &mut module.annotations, &mut module.debug_names]
    {
        let mut seen = FxHashSet::default();
        section.retain(|instruction| seen.insert(instruction.assemble()));
    }
    Ok(module.assemble().into_iter().flat_map(u32::to_le_bytes).collect())
}

fn concatenate(libraries: &[(&str, &Module)]) -> Result<(Module, Vec<Word>), String> {
    let mut ends = Vec::new();
    let (mut all, mut header) = (Module::new(), ModuleHeader { version: 0, ..ModuleHeader::new(0) });
    for &(name, library) in libraries {
        let (mut library, first) = (library.clone(), header.bound);
        let own = library.header.take().filter(|own| own.bound <= MOST_IDS - first);
        let own = own
            .filter(|own| library.all_inst_iter().flat_map(|it| ids(it).chain(it.result_id)).all(|id| id < own.bound));
        let own = own.ok_or_else(|| format!("cannot link '{name}': the module is damaged"))?;
        if first > 0 && (own.version != header.version || library.memory_model != all.memory_model) {
            return Err(format!("'{}' and '{name}' differ in their SPIR-V versions or memory models", libraries[0].0));
        }
        for instruction in library.all_inst_iter_mut() {
            rename(instruction, |id| id + first);
            instruction.result_id = instruction.result_id.map(|id| id + first);
        }
        header = ModuleHeader { bound: first + own.bound, ..own };
        ends.push(header.bound);
        all.memory_model = library.memory_model;
        all.capabilities.append(&mut library.capabilities);
        all.extensions.append(&mut library.extensions);
        all.ext_inst_imports.append(&mut library.ext_inst_imports);
        all.entry_points.append(&mut library.entry_points);
        all.execution_modes.append(&mut library.execution_modes);
        all.debug_string_source.append(&mut library.debug_string_source);
        all.debug_names.append(&mut library.debug_names);
        all.annotations.append(&mut library.annotations);
        all.types_global_values.append(&mut library.types_global_values);
        all.functions.append(&mut library.functions);
    }
    Ok((Module { header: Some(header), ..all }, ends))
}

fn storage_class(instruction: &Instruction) -> Option<StorageClass> {
    match instruction.operands.first() {
        Some(&Operand::StorageClass(class)) if instruction.class.opcode == Op::Variable => Some(class),
        _ => None,
    }
}

/// Merges the types and constants that are alike, and the resources and groupshared variables that also have one name.
fn merge_declarations(module: &mut Module) -> Renames {
    let mut traits = FxHashMap::<Word, Vec<Vec<Word>>>::default();
    let variables: FxHashSet<_> =
        module.types_global_values.iter().filter(|it| storage_class(it).is_some()).map(|it| it.result_id).collect();
    let names = module.debug_names.iter().filter(|name| variables.contains(&Some(subject(name))));
    for instruction in module.annotations.iter().chain(names) {
        let mut words = instruction.assemble();
        words.iter_mut().skip(1).take(1).for_each(|subject| *subject = 0);
        traits.entry(subject(instruction)).or_default().push(words);
    }
    let (mut renames, mut known) = (Renames::default(), FxHashMap::default());
    let mut is_new = |instruction: &mut Instruction| {
        rename(instruction, |id| *renames.get(&id).unwrap_or(&id));
        let is_shared = |class| !matches!(class, StorageClass::Private | StorageClass::Input | StorageClass::Output);
        let may_merge = storage_class(instruction).is_none_or(is_shared) && instruction.class.opcode != Op::ExtInst;
        let Some(id) = instruction.result_id.filter(|_| may_merge) else { return true };
        let mut traits = traits.remove(&id).unwrap_or_default();
        traits.sort_unstable();
        let first =
            *known.entry((Instruction { result_id: None, ..instruction.clone() }.assemble(), traits)).or_insert(id);
        renames.extend((first != id).then_some((id, first)));
        first == id
    };
    module.ext_inst_imports.retain_mut(&mut is_new);
    module.types_global_values.retain_mut(&mut is_new);
    module.debug_names.retain(|name| !renames.contains_key(&subject(name)));
    renames
}

fn resolve_imports(module: &mut Module, renames: &mut Renames) -> Result<(), String> {
    let signature = |id| {
        let ty = function_type(module.functions.iter().find(|function| function.def_id() == Some(id))?)?;
        Some(*renames.get(&ty).unwrap_or(&ty))
    };
    let mut exports = FxHashMap::default();
    for (id, name, _) in module.annotations.iter().filter_map(linkage).filter(|it| it.2 == LinkageType::Export) {
        if exports.insert((name, signature(id)), id).is_some() {
            return Err(format!("'{name}' is defined in two libraries"));
        }
    }
    let imports = module.annotations.iter().filter_map(linkage).filter(|it| it.2 == LinkageType::Import);
    let resolved: Renames =
        imports.filter_map(|(id, name, _)| Some((id, *exports.get(&(name, signature(id)))?))).collect();
    module.functions.retain(|function| !function.def_id().is_some_and(|id| resolved.contains_key(&id)));
    module.annotations.retain(|decoration| !resolved.contains_key(&subject(decoration)));
    module.debug_names.retain(|name| !resolved.contains_key(&subject(name)));
    renames.extend(resolved);
    Ok(())
}

fn function_type(function: &Function) -> Option<Word> {
    function.def.as_ref()?.operands.get(1)?.id_ref_any()
}

fn choose_entries(module: &mut Module, profile: Profile, name: &str, exports: &[String]) -> Result<(), String> {
    let mut exports = Export::parse_all(exports);
    let (all, mut chosen) = (std::mem::take(&mut module.entry_points), Vec::new());
    for entry in &all {
        let names = match profile.stage {
            Stage::Library => Export::names_of(&mut exports, entry_name(entry), ""),
            _ => Vec::from_iter((entry_name(entry) == name && stage(entry) == Some(profile.stage)).then_some(name)),
        };
        for name in names {
            if chosen.iter().any(|other: &Instruction| {
                entry_name(other) == name && other.operands.first() == entry.operands.first()
            }) {
                return Err(format!("'{name}' is defined in two libraries"));
            }
            let mut entry = entry.clone();
            entry.operands.iter_mut().skip(2).take(1).for_each(|old| *old = Operand::LiteralString(name.into()));
            chosen.push(entry);
        }
    }
    Export::first_missing(&exports).map_or(Ok(()), Err)?;
    if chosen.is_empty() {
        return Err(match profile.stage {
            Stage::Library => "no library has an entry point, and Vulkan takes no module without one".into(),
            stage => format!(
                "no library has a {} shader '{name}'; it needs [shader(\"...\")], and -E names it",
                stage.name()
            ),
        });
    }
    module.execution_modes.retain(|mode| chosen.iter().any(|entry| entry_function(entry) == subject(mode)));
    module.entry_points = chosen;
    Ok(())
}

/// What each id leads to.
fn uses(module: &Module) -> FxHashMap<Word, Vec<Word>> {
    let globals = module.types_global_values.iter().filter_map(|it| Some((it.result_id?, ids(it).collect())));
    let functions =
        module.functions.iter().filter_map(|it| Some((it.def_id()?, it.all_inst_iter().flat_map(ids).collect())));
    let mut uses: FxHashMap<_, Vec<_>> = globals.chain(functions).collect();
    for instruction in module.annotations.iter().chain(&module.execution_modes) {
        uses.entry(subject(instruction)).or_default().extend(ids(instruction));
    }
    uses
}

fn reached(uses: &FxHashMap<Word, Vec<Word>>, roots: impl Iterator<Item = Word>) -> FxHashSet<Word> {
    let (mut reached, mut work) = (FxHashSet::default(), Vec::from_iter(roots));
    while let Some(id) = work.pop() {
        work.extend(uses.get(&id).filter(|_| !reached.contains(&id)).into_iter().flatten());
        reached.insert(id);
    }
    reached
}

fn drop_unreached(module: &mut Module) -> Result<(), String> {
    let (uses, version) = (uses(module), module.header.as_ref().map_or(0, |header| header.version));
    for entry in &mut module.entry_points {
        let own = reached(&uses, ids(entry));
        let is_listed =
            |class| version >= LISTS_ALL_VARIABLES || matches!(class, StorageClass::Input | StorageClass::Output);
        let variables = module.types_global_values.iter().filter(|it| storage_class(it).is_some_and(is_listed));
        entry.operands.truncate(3);
        entry
            .operands
            .extend(variables.filter_map(|it| it.result_id).filter(|id| own.contains(id)).map(Operand::IdRef));
    }
    // Debug information is not reached from the code that it describes.
    let described =
        module.types_global_values.iter().filter(|it| it.result_id.is_none() || it.class.opcode == Op::ExtInst);
    let mut kept =
        reached(&uses, module.entry_points.iter().chain(described).flat_map(|it| ids(it).chain(it.result_id)));
    let mut imports = module.annotations.iter().filter_map(linkage).filter(|it| it.2 == LinkageType::Import);
    if let Some((_, name, _)) = imports.find(|import| kept.contains(&import.0)) {
        return Err(format!("'{name}' is called, and no library defines it with those parameters"));
    }
    module.functions.retain(|function| function.def_id().is_some_and(|id| kept.contains(&id)));
    module.types_global_values.retain(|it| it.result_id.is_none_or(|id| kept.contains(&id)));
    kept.extend(module.functions.iter().flat_map(Function::all_inst_iter).filter_map(|it| it.result_id));
    module.annotations.retain(|it| kept.contains(&subject(it)) && linkage(it).is_none());
    module.debug_names.retain(|it| kept.contains(&subject(it)));
    module.capabilities.retain(|it| it.operands != [Operand::Capability(Capability::Linkage)]);
    Ok(())
}

/// Each library numbers the resources that have no binding from zero, so two may have given out the same one.
/// `ends` has the id after each library's last.
fn check_bindings(module: &Module, ends: &[Word]) -> Result<(), String> {
    let mut places = FxHashMap::<Word, [Word; 2]>::default();
    for decoration in &module.annotations {
        match decoration.operands[..] {
            [Operand::IdRef(id), Operand::Decoration(Decoration::DescriptorSet), Operand::LiteralBit32(set)] => {
                places.entry(id).or_default()[0] = set
            }
            [Operand::IdRef(id), Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(binding)] => {
                places.entry(id).or_default()[1] = binding
            }
            _ => {}
        }
    }
    let (mut owners, mut homes) = (FxHashMap::default(), FxHashMap::default());
    for instruction in &module.debug_names {
        let [Operand::IdRef(id), Operand::LiteralString(name)] = &instruction.operands[..] else { continue };
        let Some(&place @ [set, binding]) = places.get(id) else { continue };
        let library = ends.partition_point(|end| end <= id);
        let (other, other_library) = *owners.entry(place).or_insert((name, library));
        if other != name && other_library != library {
            return Err(format!("'{other}' and '{name}' both have binding {binding} of set {set}; give each its own"));
        }
        if *homes.entry(name).or_insert(place) != place {
            return Err(format!("two libraries give '{name}' different bindings"));
        }
    }
    Ok(())
}
