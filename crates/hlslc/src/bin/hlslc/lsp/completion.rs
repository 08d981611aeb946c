//! Completion and signature help.
//!
//! Both check the shader with a made-up name at the cursor, and the checker says what it would have taken there.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use hlslc::driver::{self, CURSOR, Candidate, NameKind};
use serde_json::{Value, json};

use super::context::Context;
use super::outline::presentation;
use super::text::Lines;
use super::words::{Word, is_comment, is_letter, open_brackets, pieces, statement, words};
use super::{Answer, Cursor, Server};

// The protocol's `CompletionItemKind`.
const TEXT: u8 = 1;
const KEYWORD: u8 = 14;
const FILE: u8 = 17;
const FOLDER: u8 = 19;

const KEYWORDS: &str = "break case cbuffer centroid class column_major const continue default discard do else enum export false \
    for globallycoherent groupshared if in inline inout linear namespace nointerpolation noperspective out precise return \
    row_major sizeof snorm static struct switch template this true typedef typename uniform unorm using while";
const DIRECTIVES: &str = "define elif else endif error if ifdef ifndef include line pragma undef warning";
const ATTRIBUTES: &str = "branch call clipplanes domain earlydepthstencil fastopt flatten forcecase instance loop maxtessfactor \
    maxvertexcount MaxRecords MaxRecordsSharedWith NodeArraySize NodeDispatchGrid NodeID NodeIsProgramEntry NodeLaunch \
    NodeMaxDispatchGrid NodeMaxRecursionDepth nodiscard noinline numthreads outputcontrolpoints outputtopology partitioning \
    patchconstantfunc raypayload RootSignature shader unroll WaveOpsIncludeHelperLanes WaveSize";
const VULKAN_ATTRIBUTES: &str = "binding builtin combinedImageSampler constant_id counter_binding image_format index \
    input_attachment_index location offset push_constant shader_record_ext";
const ANNOTATIONS: &str =
    "register packoffset BINORMAL BLENDINDICES BLENDWEIGHT COLOR NORMAL POSITION TANGENT TEXCOORD";

fn items<'a>(labels: impl IntoIterator<Item = &'a str>, kind: u8) -> Vec<Value> {
    labels.into_iter().map(|label| json!({"label": label, "kind": kind})).collect()
}

/// What needs no checker: attributes and semantics.
fn fixed_items(before: &[Word]) -> Option<Vec<Value>> {
    let statement = Vec::from_iter(statement(before).iter().map(|word| word.text));
    let is_expression =
        statement.iter().any(|&text| matches!(text, "?" | "case" | "default" | "struct" | "class" | "enum"));
    // Brackets that follow a name, or another pair that does, are a subscript.
    let starts_declaration = |before: &[&str]| {
        let mut depth = 0;
        let outside = before.iter().rev().find(|&&text| {
            depth += i32::from(text == "]") - i32::from(text == "[");
            depth == 0 && text != "["
        });
        outside.is_none_or(|&text| matches!(text, "(" | "," | "else"))
    };
    Some(match statement[..] {
        [.., "[", "vk", ":", ":"] => items(VULKAN_ATTRIBUTES.split(' '), KEYWORD),
        [ref before @ .., "[", "["] | [ref before @ .., "["] if starts_declaration(before) => {
            let vulkan = Vec::from_iter(VULKAN_ATTRIBUTES.split(' ').map(|name| format!("vk::{name}")));
            items(ATTRIBUTES.split(' ').chain(vulkan.iter().map(String::as_str)), KEYWORD)
        }
        [.., before, ":"] if before != ":" && !is_expression => {
            items(driver::system_values().chain(ANNOTATIONS.split(' ')), KEYWORD)
        }
        _ => return None,
    })
}

/// The text with the made-up name for `replaced`: first with the statement finished, and then with all after it cut off.
fn probes(text: &str, replaced: Range<usize>) -> [String; 2] {
    let (before, after) = (&text[..replaced.start], &text[replaced.end..]);
    let closer = |opening: &str| match opening {
        "(" => ")",
        "[" => "]",
        _ => ";}",
    };
    let closers =
        |words: &[Word]| String::from_iter(open_brackets(words).iter().rev().map(|&at| closer(words[at].text)));
    let (line, rest) = after.split_at(after.find('\n').unwrap_or(after.len()));
    let earlier = words(before);
    let finished = match line.trim_matches([')', ']', ' ', '\t', '\r']).is_empty()
        && !rest.trim_start().starts_with([')', ',', ';', '.'])
    {
        true => format!("{before}{CURSOR}{};{rest}", closers(statement(&earlier))),
        false => format!("{before}{CURSOR}{after}"),
    };
    [finished, format!("{before}{CURSOR}{};\n{}", closers(&earlier), "#endif\n".repeat(open_conditions(&earlier)))]
}

fn open_conditions(words: &[Word]) -> usize {
    let directives = words.windows(2).filter(|pair| pair[0].text == "#").map(|pair| pair[1].text);
    directives.fold(0, |open: usize, name| {
        (open + usize::from(name.starts_with("if"))).saturating_sub(usize::from(name == "endif"))
    })
}

/// The parameters of a heading, as the protocol marks them.
fn parameters_of(heading: &str) -> Vec<Value> {
    let (mut depth, mut start, mut parameters) = (0, 0, Vec::new());
    for (at, character) in heading.char_indices() {
        if depth == 1 && matches!(character, ',' | ')') && at > start {
            let units = |end: usize| heading[..end].encode_utf16().count();
            parameters.push(json!({"label": [units(start), units(at)]}));
            start = at + 2;
        }
        match character {
            '(' if depth == 0 && parameters.is_empty() => (depth, start) = (1, at + 1),
            '(' | '<' if depth > 0 => depth += 1,
            ')' | '>' if depth > 0 => depth -= 1,
            _ => {}
        }
    }
    parameters
}

impl Server {
    fn context(&mut self, path: &Path) -> Result<Context, String> {
        match self.documents.get(path).and_then(|document| document.context.clone()) {
            Some(context) => Ok(context),
            None => Ok(self.view(path)?.context.clone()),
        }
    }

    /// What could stand for the text in `replaced`. Macros are among it unless it is a member.
    fn candidates(
        &mut self,
        path: &Path,
        text: &str,
        replaced: Range<usize>,
    ) -> Result<Option<Vec<Candidate>>, String> {
        let is_member =
            text[..replaced.start].trim_end().ends_with('.') || text[..replaced.start].trim_end().ends_with("::");
        let (context, mut files) = (self.context(path)?, self.files.clone());
        for probe in probes(text, replaced) {
            files.open(path, probe.into());
            let mut analysis = context.view(&files, None)?.analysis;
            if let Some(mut candidates) = analysis.take_candidates() {
                let macros = analysis
                    .names
                    .iter()
                    .filter(|name| !is_member && name.kind == NameKind::Macro && name.declared == Some(name.place));
                let macros = BTreeSet::from_iter(macros.map(|name| analysis.text(name.place)));
                candidates.extend(macros.into_iter().map(|name| Candidate {
                    name: name.into(),
                    kind: NameKind::Macro,
                    details: Vec::new(),
                }));
                return Ok(Some(candidates));
            }
        }
        Ok(None)
    }

    fn header_items(&mut self, cursor: &Cursor, text: &str, typed: &str) -> Result<Vec<Value>, String> {
        let (context, (folder, started)) =
            (self.context(&cursor.path)?, typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1)));
        let searched =
            Vec::from_iter(driver::include_directories(&context.options()?).iter().map(|it| context.folder.join(it)));
        let folders = cursor.path.parent().into_iter().chain(searched.iter().map(|it| it.as_path()));
        let entries = folders
            .flat_map(|start| fs::read_dir(start.join(folder.replace('\\', "/"))).into_iter().flatten().flatten());
        let names = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path().is_dir())));
        let is_wanted = |(name, is_folder): &(String, bool)| {
            !name.starts_with('.')
                && (*is_folder || driver::has_source_extension(name) || super::workspace::is_header(Path::new(name)))
        };
        let range = Lines::new(text).range(cursor.offset - started.len()..cursor.offset);
        let item = |(name, is_folder)| json!({"label": name, "kind": if is_folder { FOLDER } else { FILE }, "textEdit": {"range": range, "newText": name}});
        Ok(BTreeSet::from_iter(names.filter(is_wanted)).into_iter().map(item).collect())
    }

    pub(super) fn complete(&mut self, parameters: &Value) -> Answer {
        let cursor = self.cursor(parameters)?;
        let text = self.files.text(&cursor.path)?;
        let (start, end) = (
            text[..cursor.offset].trim_end_matches(is_letter).len(),
            text.len() - text[cursor.offset..].trim_start_matches(is_letter).len(),
        );
        let all = Vec::from_iter(pieces(&text[..cursor.offset]));
        let before = Vec::from_iter(all.iter().filter(|word| !is_comment(word) && word.start < start).copied());
        let is_unclosed = |word: &&Word| match word.text.as_bytes() {
            [b'/', b'*', .., b'*', b'/'] | [b'"', .., b'"'] | [b'<', .., b'>'] => false,
            [b'/', b'/' | b'*', ..] | [b'"', ..] => word.end() == cursor.offset,
            [b'<', ..] => matches!(before[..], [.., Word { text: "include", .. }, _]) && word.end() == cursor.offset,
            _ => false,
        };
        let (last, trigger) =
            (before.last().map_or("", |word| word.text), parameters["context"]["triggerCharacter"].as_str());
        let is_member = last == "." || text[..start].trim_end().ends_with("::");
        let fixed = fixed_items(&before);
        Ok(Value::from(match (all.last().filter(is_unclosed), &before[..]) {
            (Some(name), [.., Word { text: "include", .. }, _]) if !is_comment(name) => {
                self.header_items(&cursor, &text, &name.text[1..])?
            }
            (Some(_), _) => Vec::new(),
            _ if last == "#" => items(DIRECTIVES.split(' '), KEYWORD),
            _ if fixed.is_some() => fixed.unwrap_or_default(),
            // An operator that happens to be a trigger, or the point in a number.
            _ if trigger.is_some() && !is_member => Vec::new(),
            (_, [.., number, Word { text: ".", .. }]) if number.text.bytes().all(|byte| byte.is_ascii_digit()) => {
                Vec::new()
            }
            _ => {
                let mut found = match self.candidates(&cursor.path, &text, start..end)? {
                    Some(candidates) => candidates.iter().map(item).collect(),
                    // In a skipped group, a macro or an unused template, the file's own words are the best guess.
                    None => items(
                        BTreeSet::from_iter(
                            words(&text).iter().filter(|it| it.is_name() && it.start != start).map(|it| it.text),
                        ),
                        TEXT,
                    ),
                };
                found.extend(items(KEYWORDS.split(' ').filter(|_| !is_member), KEYWORD));
                found
            }
        }))
    }

    pub(super) fn signature_help(&mut self, parameters: &Value) -> Answer {
        let cursor = self.cursor(parameters)?;
        let text = self.files.text(&cursor.path)?;
        let before = words(&text[..cursor.offset]);
        let before = statement(&before);
        let is_call = |&&opening: &&usize| before[opening].text == "(" && opening > 0 && before[opening - 1].is_name();
        let Some(&opening) = open_brackets(before).iter().rev().find(is_call) else { return Ok(Value::Null) };
        let (callee, arguments) = (before[opening - 1], &before[opening + 1..]);
        let active = (0..arguments.len())
            .filter(|&at| arguments[at].text == "," && open_brackets(&arguments[..at]).is_empty())
            .count();
        // The call may be unfinished, so the rest of its line is left out.
        let line_end = text[cursor.offset..].find('\n').map_or(text.len(), |end| cursor.offset + end);
        let candidates = self.candidates(&cursor.path, &text, callee.start..line_end)?.unwrap_or_default();
        let headings = candidates
            .into_iter()
            .filter(|it| it.name == callee.text && matches!(it.kind, NameKind::Function | NameKind::Method));
        let signatures = Vec::from_iter(
            headings
                .flat_map(|it| it.details)
                .map(|heading| json!({"parameters": parameters_of(&heading), "label": heading})),
        );
        let fits = signatures.iter().position(|signature| !signature["parameters"][active].is_null());
        Ok(match signatures.is_empty() {
            true => Value::Null,
            false => json!({"signatures": signatures, "activeSignature": fits.unwrap_or(0), "activeParameter": active}),
        })
    }
}

fn item(candidate: &Candidate) -> Value {
    let mut item = json!({"label": candidate.name, "kind": presentation(candidate.kind).2});
    if let Some(first) = candidate.details.first() {
        item["detail"] = first.as_str().into();
    }
    item
}
