//! Each paragraph of a file in `tests/diagnostics` is a program, with its errors and warnings at the ends of its lines.

use std::fmt::Write;

use expect_test::expect_file;
use hlslc::{Compiler, ErrorKind, Options};

use crate::{flags_by_target, for_each_shader};

const NAME: &str = "case.hlsl";

fn without_markers(line: &str) -> &str {
    [" // error: ", " // warning: "].iter().fold(line, |line, marker| line.split(marker).next().unwrap())
}

/// The program, with what the compiler says of each line after it. What has no line goes on the first.
fn marked(code: &[&str], flags: &[&str]) -> String {
    let source = code.join("\n") + "\n";
    let messages = match Compiler::new().compile(NAME, &source, &Options::from_args(flags).unwrap()) {
        Ok(output) => output.messages,
        Err(error) if error.kind() == ErrorKind::Source => error.to_string(),
        Err(error) => panic!("{error}\n{source}"),
    };
    let mut lines: Vec<String> = code.iter().map(|&line| line.to_owned()).collect();
    for message in messages.lines() {
        let (number, said) = match message.strip_prefix(NAME).and_then(|rest| rest.split_once(": ")) {
            Some((position, said)) => (position.split(':').nth(1).unwrap().parse().unwrap(), said),
            None => (1, message),
        };
        if said.starts_with("error: ") || said.starts_with("warning: ") {
            write!(lines[code.len().min(number) - 1], " // {said}").unwrap();
        }
    }
    lines.join("\n")
}

#[test]
fn each_program_gets_its_diagnostics() {
    for_each_shader("diagnostics", |path, text| {
        let mut targets = Vec::new();
        let mut paragraphs = Vec::new();
        for paragraph in text.trim_end().split("\n\n") {
            let code: Vec<&str> = paragraph.lines().map(without_markers).collect();
            targets = code.iter().find_map(|line| flags_by_target(line)).unwrap_or(targets);
            if code.iter().all(|line| line.starts_with("//")) {
                paragraphs.push(paragraph.to_owned());
                continue;
            }
            let mut results: Vec<String> = targets.iter().map(|flags| marked(&code, flags)).collect();
            results.dedup();
            assert!(results.len() == 1, "the flags must give one result, not:\n{}", results.join("\n\n"));
            paragraphs.append(&mut results);
        }
        expect_file![path].assert_eq(&(paragraphs.join("\n\n") + "\n"));
    });
}
