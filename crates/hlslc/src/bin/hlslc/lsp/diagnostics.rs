//! Errors and warnings in an open document, and their quick fixes.

use std::path::Path;

use hlslc::{Diagnostic, Location, Severity};
use lsp_server::Notification;
use serde_json::{Value, json};

use super::context::View;
use super::files::Within;
use super::text::Lines;
use super::{Answer, Server};

pub const PUBLISH: &str = "textDocument/publishDiagnostics";

// The protocol's `DiagnosticSeverity` and `DiagnosticTag`.
const ERROR: u8 = 1;
const WARNING: u8 = 2;
const UNNECESSARY: u8 = 1;

fn range(lines: &Lines, location: &Location) -> Value {
    let line = lines.line(location.line.saturating_sub(1) as usize);
    let [start, end] =
        [location.column, location.end_column].map(|column| line.end.min(line.start + column as usize - 1));
    lines.range(start..end)
}

impl Server {
    pub(super) fn publish(&mut self, path: &Path) {
        let Some(document) = self.documents.get_mut(path) else { return };
        document.is_stale = false;
        let (uri, version, is_saved) =
            (document.uri.clone(), document.version.clone(), std::mem::take(&mut document.is_saved));
        let shown = match self.view(path) {
            Ok(view) => {
                // The back ends have rules of their own, which take too long to check at each key.
                let compiled =
                    (is_saved && view.errors().next().is_none()).then(|| view.context.compile(&self.files)).flatten();
                let diagnostics = match &compiled {
                    Some(Ok(output)) => &output.diagnostics,
                    Some(Err(error)) => error.diagnostics(),
                    None => &view.analysis.diagnostics,
                };
                self.show(&view, path, diagnostics)
            }
            Err(message) => vec![
                json!({"range": Lines::new("").range(0..0), "severity": ERROR, "source": "hlslc", "message": message}),
            ],
        };
        self.send(
            Notification::new(PUBLISH.into(), json!({"uri": uri, "version": version, "diagnostics": shown})).into(),
        );
    }

    fn show(&self, view: &View, path: &Path, diagnostics: &[Diagnostic]) -> Vec<Value> {
        let Some(file) = view.file(path) else { return Vec::new() };
        let (lines, within) =
            (Lines::new(view.source(file)), Within { files: &self.files, folder: &view.context.folder });
        let is_here = |location: &&Location| within.resolve(&location.file) == path;
        let related = |location: &Location, message: &str| {
            let path = within.resolve(&location.file);
            let range = range(&Lines::new(view.source(view.file(&path)?)), location);
            Some(json!({"location": {"uri": self.uri(&path), "range": range}, "message": message}))
        };
        let show = |diagnostic: &Diagnostic| {
            let (own, is_error) =
                (diagnostic.location.as_ref().filter(is_here), diagnostic.severity == Severity::Error);
            // An error in a header shows where this file leads to it.
            let leads = diagnostic
                .notes
                .iter()
                .filter(|note| note.message.contains("requested here"))
                .filter_map(|note| note.location.as_ref());
            let lead = leads.chain(&diagnostic.included_from).find(is_here).filter(|_| is_error);
            let range = match own.or(lead) {
                Some(location) => range(&lines, location),
                None if diagnostic.location.is_none() && within.resolve(&view.context.input) == path => {
                    lines.range(0..0)
                }
                None => return None,
            };
            let elsewhere = diagnostic
                .location
                .iter()
                .filter(|_| own.is_none())
                .filter_map(|location| related(location, "the error is here"));
            let notes = diagnostic.notes.iter().filter_map(|note| related(note.location.as_ref()?, &note.message));
            let unplaced = diagnostic.notes.iter().filter(|note| note.location.is_none());
            let is_unused = matches!(diagnostic.name, Some("unused-variable" | "unused-parameter" | "unused-function"));
            let mut shown = json!({
                "range": range,
                "severity": if is_error { ERROR } else { WARNING },
                "source": "hlslc",
                "message": unplaced.fold(diagnostic.message.clone(), |text, note| text + "\n" + &note.message),
                "relatedInformation": Vec::from_iter(elsewhere.chain(notes)),
                "tags": Vec::from_iter(is_unused.then_some(UNNECESSARY)),
                "data": diagnostic.replacement.as_ref().filter(|_| own.is_some()),
            });
            if let Some(name) = diagnostic.name {
                shown["code"] = name.into();
            }
            Some(shown)
        };
        diagnostics.iter().filter_map(show).collect()
    }

    pub(super) fn quick_fixes(&mut self, parameters: &Value) -> Answer {
        let path = self.open_path(parameters)?;
        let (view, line) = (self.view(&path)?, |range: &Value, end: &str| range[end]["line"].as_u64());
        let asked = line(&parameters["range"], "start")..=line(&parameters["range"], "end");
        let shown = self
            .show(&view, &path, &view.analysis.diagnostics)
            .into_iter()
            .filter(|it| asked.contains(&line(&it["range"], "start")));
        let fix = |diagnostic: Value| {
            let text = diagnostic["data"].as_str()?;
            let title = if text.ends_with(';') { "Add ';'".into() } else { format!("Change to '{text}'") };
            let changes = json!({self.uri(&path).as_str()?: [{"range": diagnostic["range"], "newText": text}]});
            Some(
                json!({"title": title, "kind": "quickfix", "isPreferred": true, "diagnostics": [diagnostic], "edit": {"changes": changes}}),
            )
        };
        Ok(shown.filter_map(fix).collect())
    }
}
