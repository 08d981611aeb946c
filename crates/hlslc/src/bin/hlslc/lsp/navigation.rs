//! Hover, definition and references.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hlslc::Target;
use hlslc::driver::{Name, NameKind, Place};
use serde_json::{Value, json};

use super::context::{Context, View};
use super::files::Within;
use super::text::Lines;
use super::{Answer, Cursor, Server};

/// A declared name's file and offset, which are the same in every shader that includes it.
pub type Symbol = (PathBuf, usize);

const MOST_MACRO_LINES: usize = 12;
const PERMUTATIONS_FOR_A_LOCAL: usize = 16;

impl View {
    pub fn symbol(&self, declared: Place) -> Symbol {
        (self.paths[declared.file].clone(), declared.start)
    }

    pub fn uses<'a>(&'a self, symbols: &BTreeSet<Symbol>) -> impl Iterator<Item = &'a Name> + use<'a> {
        let places = Vec::from_iter(symbols.iter().filter_map(|(path, start)| Some((self.file(path)?, *start))));
        self.analysis
            .names
            .iter()
            .filter(move |name| name.declared.is_some_and(|it| places.contains(&(it.file, it.start))))
    }

    /// False for the compiler's own headers and macros, and for `-D`.
    pub fn is_on_disk(&self, place: Place) -> bool {
        !self.analysis.files[place.file].0.starts_with('<')
    }
}

/// The `//` lines or the `/* */` above a declaration, or else the comment that ends its line.
fn comment(text: &str, offset: usize) -> String {
    let (before, after) = text.split_at(text[..offset].rfind('\n').map_or(0, |end| end + 1));
    let mut above = before
        .lines()
        .rev()
        .map(str::trim)
        .skip_while(|line| line.starts_with('[') || line.starts_with("template"))
        .peekable();
    let mut is_in_block =
        above.peek().is_some_and(|line| line.ends_with("*/") && (line.starts_with("/*") || !line.contains("/*")));
    let mut lines = Vec::from_iter(above.take_while(|line| {
        let is_comment = is_in_block || line.starts_with("//");
        is_in_block &= !line.contains("/*");
        is_comment
    }));
    lines.reverse();
    if lines.is_empty() {
        lines.extend(after.lines().next().and_then(|line| Some(line.split_once("//")?.1)));
    }
    // It is text, whatever Markdown would make of it.
    let escaped =
        |character: char| ("\\`*_[]<>#|~&!".contains(character).then_some('\\')).into_iter().chain([character]);
    let plain = lines.iter().map(|line| line.trim_start_matches(['/', '*', '!']).trim_end_matches("*/").trim());
    Vec::from_iter(plain.map(|line| String::from_iter(line.chars().flat_map(escaped)))).join("\n").trim().to_owned()
}

/// The line that holds the place, and those that backslashes join to it.
fn declaring_lines(text: &str, place: Place) -> String {
    let mut goes_on = true;
    let lines = text[text[..place.start].rfind('\n').map_or(0, |end| end + 1)..].lines().map(str::trim_end);
    let lines = lines.take_while(|line| std::mem::replace(&mut goes_on, line.ends_with('\\'))).take(MOST_MACRO_LINES);
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

impl Server {
    pub(super) fn hover(&mut self, parameters: &Value) -> Answer {
        let cursor = self.cursor(parameters)?;
        let view = self.view(&cursor.path)?;
        let Some(name) = view.names_at(&cursor.path, cursor.offset).next() else { return Ok(Value::Null) };
        let (written, described) = (view.analysis.text(name.place), view.analysis.description(name));
        let code = match (described, name.declared) {
            (Some(value), _) if name.kind == NameKind::Constant => format!("{written} = {value}"),
            (Some(ty), Some(_)) if name.kind == NameKind::Type && !ty.contains(written) => format!("{written} = {ty}"),
            (Some(text), _) => text.to_owned(),
            (None, Some(declared)) => declaring_lines(view.source(declared.file), declared),
            (None, None) => written.to_owned(),
        };
        let mut paragraphs = vec![format!("```hlsl\n{}\n```", code.replace("```", "'''"))];
        paragraphs.extend(name.declared.map(|declared| comment(view.source(declared.file), declared.start)));
        if matches!(name.kind, NameKind::Field | NameKind::Global) {
            let other = view.context.for_other_target().view(&self.files, None).ok();
            let mut views = Vec::from_iter([&*view].into_iter().chain(&other));
            views.sort_by_key(|view| view.analysis.target() == Target::Spirv);
            paragraphs.extend(views.into_iter().filter_map(|view| self.placement(view, &cursor)));
        }
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        let range = Lines::new(view.source(name.place.file)).range(name.place.start..name.place.end);
        Ok(json!({"contents": {"kind": "markdown", "value": paragraphs.join("\n\n")}, "range": range}))
    }

    fn placement(&self, view: &View, cursor: &Cursor) -> Option<String> {
        let name = view.names_at(&cursor.path, cursor.offset).next()?;
        let (mut facts, is_dxil) = (view.analysis.placements(name), view.analysis.target() == Target::Dxil);
        if is_dxil && facts.is_empty() && name.kind == NameKind::Global {
            facts.extend(self.register(view, name));
        }
        (!facts.is_empty()).then(|| format!("{}: {}", if is_dxil { "Direct3D" } else { "Vulkan" }, facts.join("; ")))
    }

    /// Direct3D gives out registers after it has dropped what a shader does not use, so only a whole job can tell.
    fn register(&self, view: &View, name: &Name) -> Option<String> {
        let written = view.analysis.written_register(name);
        let compiled = || {
            let interface = hlslc::reflection::read(&view.context.compile(&self.files)?.ok()?.bytes).ok()?;
            let resource =
                interface.resources.into_iter().find(|resource| resource.name == view.analysis.text(name.place))?;
            Some((resource.kind.register_class().letter(), resource.binding?, resource.space?))
        };
        written.or_else(compiled).map(|(letter, number, space)| format!("register {letter}{number}, space {space}"))
    }

    fn location(&self, path: &Path, lines: &Lines, (start, end): (usize, usize)) -> Value {
        json!({"uri": self.uri(path), "range": lines.range(start..end)})
    }

    pub(super) fn definition(&mut self, parameters: &Value) -> Answer {
        let Cursor { path, offset } = self.cursor(parameters)?;
        let view = self.view(&path)?;
        let is_here = view.touching(&path, offset);
        if let Some((_, header)) = view.analysis.includes.iter().find(|it| is_here(it.0) && !it.1.starts_with('<')) {
            let header = Within { files: &self.files, folder: &view.context.folder }.resolve(header);
            return Ok(json!([self.location(&header, &Lines::new(""), (0, 0))]));
        }
        let places = BTreeSet::from_iter(
            view.names_at(&path, offset).filter_map(|name| name.declared).filter(|&it| view.is_on_disk(it)),
        );
        let location = |place: &Place| {
            self.location(&view.paths[place.file], &Lines::new(view.source(place.file)), (place.start, place.end))
        };
        Ok(places.iter().map(location).collect())
    }

    /// The shaders that can see a name: only the document's own, for a local variable.
    pub(super) fn contexts_seeing(&self, view: &View, name: &Name) -> Vec<Context> {
        let mut contexts = vec![view.context.clone()];
        let declared = name.declared.map(|declared| self.contexts(&view.paths[declared.file])).unwrap_or_default();
        let most = if name.kind == NameKind::Local { PERMUTATIONS_FOR_A_LOCAL } else { usize::MAX };
        contexts.extend(declared.into_iter().filter(|other| *other != view.context).take(most));
        contexts
    }

    pub(super) fn references(&mut self, parameters: &Value) -> Answer {
        let Cursor { path, offset } = self.cursor(parameters)?;
        let view = self.view(&path)?;
        let Some(name) = view.names_at(&path, offset).next() else { return Ok(json!([])) };
        let symbols = view.names_at(&path, offset).filter_map(|name| Some(view.symbol(name.declared?))).collect();
        let wants_declaration = parameters["context"]["includeDeclaration"] != false;
        let mut places = BTreeMap::<PathBuf, BTreeSet<_>>::new();
        for seen in self.contexts_seeing(&view, name).into_iter().filter_map(|context| self.see(context, None).ok()) {
            for found in seen
                .uses(&symbols)
                .filter(|it| seen.is_on_disk(it.place) && (wants_declaration || it.declared != Some(it.place)))
            {
                places
                    .entry(seen.paths[found.place.file].clone())
                    .or_default()
                    .insert((found.place.start, found.place.end));
            }
        }
        let mut locations = Vec::new();
        for (path, ranges) in places {
            let text = self.files.text(&path)?;
            let lines = Lines::new(&text);
            locations.extend(ranges.into_iter().map(|range| self.location(&path, &lines, range)));
        }
        Ok(locations.into())
    }
}
