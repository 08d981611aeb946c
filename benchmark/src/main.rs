//! Measures the compiler. See docs/performance.md.

mod chart;
mod scaling;
mod speed;

use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: hlslc-benchmark speed <hlslc> <dxc> <jobs file>... [--chart <file.svg>]
       hlslc-benchmark scaling [<aspect>]";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["speed", ours, theirs, files @ .., "--chart", path] => {
            speed::measure([ours, theirs], files).and_then(|rows| Ok(std::fs::write(path, chart::draw(&rows))?))
        }
        ["speed", ours, theirs, files @ ..] if !files.is_empty() => speed::measure([ours, theirs], files).map(drop),
        ["scaling"] => scaling::measure(""),
        ["scaling", filter] => scaling::measure(filter),
        ["scaling", aspect, count, flag] => {
            count.parse().map_err(Into::into).and_then(|count| scaling::print_cost(aspect, count, flag))
        }
        _ => Err(USAGE.into()),
    };
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
