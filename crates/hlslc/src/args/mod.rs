//! The flag parser. Each flag is a row in one of the tables in this folder.

mod common;
mod debug;
mod direct3d;
mod inert;
pub(crate) mod language;
pub(crate) mod outputs;
#[cfg(test)]
mod rows;
mod vulkan;

use std::fmt::Write;
use std::iter::{Peekable, repeat};
use std::path::Path;
use std::sync::LazyLock;

use hlslc_container::debug::Argument;
use smallvec::{SmallVec, smallvec};

use crate::Options;
pub use common::NEWEST_MODEL;
use outputs::Request;

/// An error here is a phrase, such as "expected a number". The parser adds the flag and its values.
type Setter<T> = fn(&mut T, &[&str]) -> Result<(), String>;

type Values<'a> = SmallVec<[&'a str; 2]>;

enum Action<T> {
    Switch(fn(&mut T)),
    Values(Setter<T>),
}

pub(crate) struct Flag<T = Options> {
    /// Without the dash, and with any other spellings after `|`. A name that ends in `=` has its value attached.
    names: &'static str,
    /// One word for each value, such as `<shift> <space>`.
    values: &'static str,
    value_count: usize,
    /// Empty for a flag that `--help` leaves out.
    help: &'static str,
    action: Action<T>,
}

const fn word_count(text: &str) -> usize {
    let (mut count, mut at) = (1, 0);
    while at < text.len() {
        count += (text.as_bytes()[at] == b' ') as usize;
        at += 1;
    }
    if text.is_empty() { 0 } else { count }
}

/// A flag without a value.
const fn switch<T>(names: &'static str, help: &'static str, set: fn(&mut T)) -> Flag<T> {
    Flag { names, values: "", value_count: 0, help, action: Action::Switch(set) }
}

/// A flag with as many values as `values` has words.
const fn flag<T>(names: &'static str, values: &'static str, help: &'static str, set: Setter<T>) -> Flag<T> {
    Flag { names, values, value_count: word_count(values), help, action: Action::Values(set) }
}

fn number(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("expected a whole number that is not negative, found '{text}'"))
}

/// The value that goes with `text`, in any letter case.
fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, value)| value).ok_or_else(|| {
        format!("expected one of {}", choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", "))
    })
}

const TABLES: [(&str, &[Flag]); 9] = [
    ("Compilation", common::COMPILATION),
    ("Preprocessor", common::PREPROCESSOR),
    ("Language", language::FLAGS),
    ("Diagnostics", common::DIAGNOSTICS),
    ("Debug and private data", debug::FLAGS),
    ("Direct3D", direct3d::FLAGS),
    ("Vulkan", vulkan::FLAGS),
    ("", inert::HARMLESS),
    ("", inert::REFUSED),
];

impl<T> Flag<T> {
    /// As many values as it needs, unless there are not that many.
    fn take_values<'a>(
        &self,
        Spelling { name, attached, .. }: Spelling<'a>,
        following: &mut Peekable<impl Iterator<Item = &'a str>>,
    ) -> Values<'a> {
        let count = self.value_count;
        let mut values: Values = match attached.trim_start() {
            value if name.ends_with('=') => smallvec![value],
            value if count == 1 && !value.is_empty() => smallvec![value],
            // A script wrote `"-I $DIRECTORY"` with nothing in the variable.
            "" if count == 1 && !attached.is_empty() && following.peek().is_none_or(|next| next.starts_with('-')) => {
                smallvec![""]
            }
            several => several.split_whitespace().collect(),
        };
        values.extend(following.take(count.saturating_sub(values.len())));
        values
    }

    /// Returns the values that it took.
    fn apply<'a>(
        &self,
        subject: &mut T,
        spelling: Spelling<'a>,
        following: &mut Peekable<impl Iterator<Item = &'a str>>,
    ) -> Result<Values<'a>, String> {
        let (Spelling { dash, name, .. }, values) = (spelling, self.take_values(spelling, following));
        if values.len() != self.value_count {
            return Err(format!("'{dash}{name}' must be followed by {}", self.values));
        }
        match self.action {
            Action::Switch(set) => set(subject),
            Action::Values(set) => set(subject, &values).map_err(|reason| {
                let space = if name.ends_with('=') || values.is_empty() { "" } else { " " };
                format!("'{dash}{name}{space}{}': {reason}", values.join(" "))
            })?,
        }
        Ok(values)
    }

    /// The flag's main spelling, and the values or the words that stand for them.
    fn spelled(&self, values: &[&str]) -> String {
        let name = self.names.split('|').next().unwrap_or("");
        let space = if name.ends_with('=') || name == "W" || values.is_empty() { "" } else { " " };
        format!("-{name}{space}{}", values.join(" "))
    }
}

/// For each first character, the names that start with it, longest first.
struct Index<T: 'static>(Vec<Vec<(&'static str, &'static Flag<T>)>>);

impl<T> Index<T> {
    fn new(flags: impl IntoIterator<Item = &'static Flag<T>>) -> Index<T> {
        let mut index = vec![Vec::new(); 128];
        for flag in flags {
            flag.names.split('|').for_each(|name| index[usize::from(name.as_bytes()[0])].push((name, flag)));
        }
        index.iter_mut().for_each(|names| names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len())));
        Index(index)
    }

    /// The length of the name that `word` is, or that it starts with if a value can be attached, and its flag.
    fn longest_match(&self, word: &str) -> Option<(usize, &'static Flag<T>)> {
        let matches = |(name, flag): &&(&str, &Flag<T>)| {
            (word.len() == name.len() || !flag.values.is_empty()) && word.starts_with(name)
        };
        self.0.get(usize::from(word.bytes().next()?))?.iter().find(matches).map(|&(name, flag)| (name.len(), flag))
    }
}

static OPTIONS: LazyLock<Index<Options>> = LazyLock::new(|| Index::new(TABLES.iter().flat_map(|table| table.1)));
static OUTPUTS: LazyLock<Index<Request>> = LazyLock::new(|| Index::new(outputs::FLAGS));

/// Whether the name ends as shaders and their headers usually do.
pub fn has_source_extension(path: &str) -> bool {
    const EXTENSIONS: [&str; 10] = ["hlsl", "hlsli", "fx", "fxh", "usf", "ush", "h", "hpp", "inc", "inl"];
    Path::new(path).extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Whether an argument that starts with `/` and a flag's name is a path, as `/Data/a.hlsl` is. A library's caller may
/// name a source that is on no disk.
fn is_absolute_path(argument: &str, name: &str, attached: &str) -> bool {
    let looks_like_path = match name {
        // What these take has no folder and no extension, unless in a macro's value.
        "T" | "E" | "D" | "W" | "HV" => attached.split([' ', '=']).next().is_some_and(|word| word.contains(['/', '.'])),
        // `/Fhout/a.h` writes a header.
        "Fh" => false,
        _ => {
            let is_in_folder = attached.split_once('/').is_some_and(|(folder, _)| !folder.contains([' ', '=']));
            is_in_folder && has_source_extension(argument)
        }
    };
    !attached.is_empty() && (looks_like_path || Path::new(argument).is_file())
}

/// What an argument starts.
enum Word<'a> {
    Option(&'static Flag, Spelling<'a>),
    Output(&'static Flag<Request>, Spelling<'a>),
    UnknownFlag,
    Path,
}

#[derive(Clone, Copy)]
struct Spelling<'a> {
    dash: &'a str,
    name: &'a str,
    attached: &'a str,
}

impl Spelling<'_> {
    /// As DXC records it: a value that can only be attached is part of the name.
    fn arguments(self, values: &[&str]) -> Vec<Argument> {
        match values {
            [] => vec![Argument::new(self.name, "")],
            [value] if self.name.ends_with('=') || self.name == "W" => {
                vec![Argument::new(&[self.name, value].concat(), "")]
            }
            _ => [self.name]
                .into_iter()
                .chain(repeat(""))
                .zip(values)
                .map(|(name, value)| Argument::new(name, value))
                .collect(),
        }
    }
}

fn classify(argument: &str) -> Word<'_> {
    let word = ["--", "-", "/"].iter().find_map(|dash| argument.strip_prefix(dash)).unwrap_or("");
    let option = OPTIONS.longest_match(word);
    let output = OUTPUTS.longest_match(word);
    let length = option.map_or(0, |found| found.0).max(output.map_or(0, |found| found.0));
    let (dash, (name, attached)) = (&argument[..argument.len() - word.len()], word.split_at(length));
    match (option.filter(|found| found.0 == length), output) {
        _ if dash == "/" && is_absolute_path(argument, name, attached) => Word::Path,
        (Some((_, flag)), _) => Word::Option(flag, Spelling { dash, name, attached }),
        (_, Some((_, flag))) => Word::Output(flag, Spelling { dash, name, attached }),
        _ if dash.starts_with('-') => Word::UnknownFlag,
        _ => Word::Path,
    }
}

/// Reads the flags into `options`, and the rest into `request`, which the library does without.
fn parse(arguments: &[String], mut request: Option<&mut Request>) -> Result<Options, String> {
    let ignores_unknown = arguments
        .iter()
        .any(|argument| argument.get(1..) == Some("Qunused-arguments") || argument == "--Qunused-arguments");
    let (mut options, mut flags) = (Options::without_flags(), Vec::with_capacity(arguments.len()));
    let mut arguments = arguments.iter().map(String::as_str).peekable();
    // An empty argument is nothing by itself, but it is a value after a flag that takes one.
    while let Some(argument) = arguments.find(|argument| !argument.is_empty()) {
        match (classify(argument), request.as_deref_mut()) {
            (Word::Option(flag, spelling), _) => {
                let values = flag.apply(&mut options, spelling, &mut arguments)?;
                flags.push((flag, spelling, values));
            }
            // Debug information leaves these out, so that a shader is the same wherever it is written.
            (Word::Output(flag, spelling), Some(request)) => _ = flag.apply(request, spelling, &mut arguments)?,
            (Word::UnknownFlag, _) if ignores_unknown => {}
            (Word::UnknownFlag, _) => return Err(format!("unknown flag '{argument}'")),
            (Word::Path, Some(request)) => request.inputs.push(argument.to_owned()),
            (_, None) => return Err(format!("'{argument}' is for the command: the library takes no file names")),
        }
    }
    common::finish(&mut options)?;
    language::finish(&mut options)?;
    debug::finish(&options)?;
    direct3d::finish(&mut options);
    let spelled = || Vec::from_iter(flags.iter().map(|(flag, _, values)| flag.spelled(values))).join(" ");
    vulkan::finish(&mut options, spelled)?;
    common::describe_target(&mut options);
    let mut may_be_recorded = options.makes_pdb();
    if let Some(request) = request {
        request.debug_file.clone_from(&options.packaging.pdb_path);
        may_be_recorded |= request.recompiles || request.debug_file.is_some();
    }
    if may_be_recorded {
        options.arguments.extend(flags.iter().flat_map(|(_, spelling, values)| spelling.arguments(values)));
    }
    Ok(options)
}

/// Joins each flag of a recorded command line to its values, be the flag known or not.
pub(crate) fn pair_up(words: &[String]) -> Vec<Argument> {
    let (mut words, mut arguments) = (words.iter().map(String::as_str).peekable(), Vec::new());
    while let Some(word) = words.find(|word| !word.is_empty()) {
        let (values, spelling) = match classify(word) {
            Word::Option(flag, spelling) => (flag.take_values(spelling, &mut words), spelling),
            Word::Output(flag, spelling) => (flag.take_values(spelling, &mut words), spelling),
            Word::UnknownFlag => (Values::new(), Spelling { dash: "-", name: &word[1..], attached: "" }),
            Word::Path => (smallvec![word], Spelling { dash: "", name: "", attached: "" }),
        };
        arguments.extend(spelling.arguments(&values));
    }
    arguments
}

pub(crate) fn parse_options(arguments: &[String]) -> Result<Options, String> {
    parse(arguments, None)
}

pub fn parse_command(arguments: &[String]) -> Result<(Options, Request), String> {
    let mut request = Request::default();
    Ok((parse(arguments, Some(&mut request))?, request))
}

pub fn help() -> String {
    fn section<T>(text: &mut String, title: &str, flags: &[Flag<T>]) {
        let _ = writeln!(text, "\n{title}:");
        for flag in flags.iter().filter(|flag| !flag.help.is_empty()) {
            let _ = writeln!(text, "  {:<40} {}", flag.spelled(&[flag.values]), flag.help);
        }
    }
    let mut text = String::from(
        "Usage: hlslc -T <profile> [-E <entry>] [-spirv] -Fo <output> [flags] <input>\n       hlslc lsp\n\n\
         Flags are dxc's. They may start with - or /, and @<file> reads more from a file.\n",
    );
    section(&mut text, "Outputs", outputs::FLAGS);
    for (title, flags) in TABLES.iter().filter(|table| !table.0.is_empty()) {
        section(&mut text, title, flags);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(arguments: &[&str]) -> Result<String, String> {
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.to_owned()).collect();
        parse_options(&arguments).map(|options| format!("{options:?}"))
    }

    #[test]
    fn every_spelling_means_the_same() {
        let plain =
            parsed(&["-T", "cs_6_0", "-HV", "2018", "-D", "A=b c", "-spirv", "-fvk-t-shift", "4", "0"]).unwrap();
        for spelling in [
            &["-Tcs_6_0", "-HV 2018", "-DA=b c", "-spirv", "-fvk-t-shift 4 0"][..],
            &["/T", "cs_6_0", "/HV", "2018", "/D A=b c", "--spirv", "-fvk-t-shift", "4", "0"],
        ] {
            assert_eq!(parsed(spelling).unwrap(), plain);
        }
        assert_ne!(parsed(&["-T", "cs_6_0"]).unwrap(), plain);
    }

    #[test]
    fn an_empty_argument_is_a_value_or_nothing() {
        let options = |arguments: &[&str]| Options::from_args(arguments).unwrap();
        for arguments in [&["-I", "", "-spirv"][..], &["-I ", "-spirv"], &["-E", "", "-spirv"], &["", "-spirv", ""]] {
            assert_eq!(
                (options(arguments).target, &*options(arguments).entry),
                (hlslc_interface::Target::Spirv, "main")
            );
        }
        assert!(parsed(&["-T", "", "cs_6_0"]).unwrap_err().starts_with("'-T ': expected a profile"));
    }

    #[test]
    fn an_absolute_path_is_not_taken_for_a_flag() {
        let arguments = ["/Temp/a.hlsl", "/Data/b.fx", "/Engine/Sky", "/Test.hlsl", "/DFILE=in/c.hlsl", "/Fhout/a.h"]
            .map(String::from);
        let (options, request) = parse_command(&arguments).unwrap();
        assert_eq!(request.inputs, arguments[..4]);
        assert_eq!((&*options.preprocess.defines[0], request.header.as_deref()), ("FILE=in/c.hlsl", Some("out/a.h")));
    }

    #[test]
    fn mistakes_name_the_flag() {
        for (arguments, message) in [
            (&["-frobnicate"][..], "unknown flag '-frobnicate'"),
            (&["-T"], "'-T' must be followed by <profile>"),
            (&["-T", "xs_6_0"], "'-T xs_6_0': expected a profile"),
            (&["-metal"], "'-metal': this flag is not supported"),
            (&["-Fo", "a"], "'-Fo' is for the command"),
        ] {
            assert!(parsed(arguments).unwrap_err().starts_with(message), "{arguments:?}");
        }
    }

    #[test]
    fn no_name_is_in_two_rows() {
        let options = TABLES.iter().flat_map(|table| table.1).map(|flag| flag.names);
        let rows = options.chain(outputs::FLAGS.iter().map(|flag| flag.names));
        let mut names: Vec<_> = rows.flat_map(|names| names.split('|')).collect();
        names.sort_unstable();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
