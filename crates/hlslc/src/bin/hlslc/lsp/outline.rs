//! Document symbols and semantic tokens.

use std::collections::BTreeMap;

use hlslc::driver::NameKind;
use serde_json::{Value, json};

use super::text::Lines;
use super::{Answer, Server};

pub const TOKEN_TYPES: [&str; 9] =
    ["variable", "enumMember", "property", "function", "method", "type", "namespace", "macro", "comment"];
pub const TOKEN_MODIFIERS: [&str; 3] = ["declaration", "defaultLibrary", "static"];

/// A kind's token type, and the protocol's `SymbolKind` and `CompletionItemKind` for it.
pub fn presentation(kind: NameKind) -> (&'static str, u8, u8) {
    match kind {
        NameKind::Local | NameKind::Global => ("variable", 13, 6),
        NameKind::Constant => ("enumMember", 14, 21),
        NameKind::Field => ("property", 8, 5),
        NameKind::Function => ("function", 12, 3),
        NameKind::Method => ("method", 6, 2),
        NameKind::Type => ("type", 23, 22),
        NameKind::Namespace => ("namespace", 3, 9),
        NameKind::Macro => ("macro", 14, 21),
    }
}

impl Server {
    pub(super) fn symbols(&mut self, parameters: &Value) -> Answer {
        let path = self.open_path(parameters)?;
        let view = self.view(&path)?;
        let Some(file) = view.file(&path) else { return Ok(json!([])) };
        let declared =
            view.analysis.names.iter().filter(|name| name.place.file == file && name.declared == Some(name.place));
        let declared = declared.filter(|name| name.kind != NameKind::Local && view.is_spelled_out(name));
        let (lines, uri) = (Lines::new(view.source(file)), self.uri(&path));
        let symbols = BTreeMap::from_iter(declared.map(|name| (name.place, name))).into_values().map(|name| {
            let text = view.analysis.text(name.place);
            let qualifier = view.analysis.description(name).and_then(|it| it.split_once(&format!("::{text}"))?.0.rsplit(' ').next());
            let location = json!({"uri": uri, "range": lines.range(name.place.start..name.place.end)});
            json!({"name": text, "kind": presentation(name.kind).1, "location": location, "containerName": qualifier.unwrap_or("")})
        });
        Ok(symbols.collect())
    }

    pub(super) fn semantic_tokens(&mut self, parameters: &Value) -> Answer {
        let path = self.open_path(parameters)?;
        let view = self.view(&path)?;
        let Some(file) = view.file(&path) else { return Ok(Value::Null) };
        let (lines, mut tokens) = (Lines::new(view.source(file)), BTreeMap::new());
        for name in view.analysis.names.iter().filter(|name| name.place.file == file && view.is_spelled_out(name)) {
            let holds = [name.declared == Some(name.place), name.declared.is_none(), name.kind == NameKind::Global];
            let modifiers = holds.iter().rev().fold(0, |bits, &holds| bits << 1 | usize::from(holds));
            tokens.entry(name.place.start).or_insert((name.place.end, presentation(name.kind).0, modifiers));
        }
        // A file that is read twice may skip a group only once.
        let is_unread = |start, end| tokens.range(start..end).next().is_none();
        let groups = view
            .analysis
            .skipped
            .iter()
            .filter(|group| group.file == file)
            .map(|group| lines.line_and_column(group.start).0 + 1..lines.line_and_column(group.end).0);
        let groups = groups
            .filter(|group| !group.is_empty() && is_unread(lines.line(group.start).start, lines.line(group.end).start));
        let dimmed = Vec::from_iter(groups.flatten().map(|line| lines.line(line)).filter(|line| !line.is_empty()));
        tokens.extend(dimmed.into_iter().map(|line| (line.start, (line.end, "comment", 0))));

        let (mut data, mut last) = (Vec::new(), (0, 0));
        for (start, (end, kind, modifiers)) in tokens {
            let ((line, column), end) = (lines.line_and_column(start), lines.line_and_column(end));
            if end.0 == line {
                let kind = TOKEN_TYPES.iter().position(|&known| known == kind).unwrap_or(0);
                data.extend([
                    line - last.0,
                    column - if line == last.0 { last.1 } else { 0 },
                    end.1 - column,
                    kind,
                    modifiers,
                ]);
                last = (line, column);
            }
        }
        Ok(json!({"data": data}))
    }
}
