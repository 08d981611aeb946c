//! Measures the compiler. See docs/performance.md.

mod builds;
mod chart;
mod editor;
mod scaling;

use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: hlslc-benchmark build <release folder> <DXC's library> <jobs file>... [--chart <file.svg>]
       hlslc-benchmark editor <hlslc> <workspace> <shader> <edits>
       hlslc-benchmark scaling [<aspect>]";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["build", ours, theirs, files @ .., "--chart", path] => std::path::absolute(path)
            .map_err(Into::into)
            .and_then(|path| Ok(std::fs::write(path, chart::draw(&builds::measure(ours, theirs, files)?))?)),
        ["build", ours, theirs, files @ ..] if !files.is_empty() => builds::measure(ours, theirs, files).map(drop),
        ["editor", compiler, workspace, shader, edits] => {
            edits.parse().map_err(Into::into).and_then(|edits| editor::measure(compiler, workspace, shader, edits))
        }
        ["scaling"] => scaling::measure(""),
        ["scaling", filter] => scaling::measure(filter),
        ["scaling", aspect, count, flag] => {
            count.parse().map_err(Into::into).and_then(|count| scaling::print_cost(aspect, count, flag))
        }
        _ => Err(USAGE.into()),
    };
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
