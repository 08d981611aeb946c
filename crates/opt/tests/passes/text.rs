//! Each paragraph of a file in `text` is a module, a line such as `=> optimize -Od`, and what that makes of it.
//!
//! `UPDATE_EXPECT=1` rewrites the results.

use std::path::Path;

use expect_test::expect_file;
use hlslc_opt::{Granularity, clean_up, nest_conditions, nest_implied_branches, regroup, rotate_loops, split_memory};

use super::*;

fn run(module: &mut Module, steps: &str, diagnostics: &mut Diagnostics) {
    let words: Vec<&str> = steps.split_whitespace().collect();
    let machine = if words.contains(&"vector") { VECTOR } else { SCALAR };
    let options =
        Options { full: !words.contains(&"-Od"), ieee_strict: words.contains(&"-Gis"), ..Options::new(machine) };
    for word in words {
        match word {
            "optimize" => {
                if optimize(module, &options, diagnostics) == hlslc_opt::Finish::Rough {
                    clean_up(module, &options);
                }
            }
            "clean_up" => clean_up(module, &options),
            "rotate_loops" => rotate_loops(module),
            "nest_conditions" => nest_conditions(module),
            "nest_implied_branches" => nest_implied_branches(module),
            "regroup" => regroup(module),
            "split_into_vectors" => split_memory(module, |_| Granularity::Vectors),
            "vector" | "-Od" | "-Gis" => {}
            _ => panic!("no step or option is called {word}"),
        }
    }
}

/// The paragraph with its result: the diagnostics, any new declarations, and the functions.
fn completed(paragraph: &str) -> String {
    let (input, rest) = paragraph.split_once("\n=>").expect("a case has a line that starts with =>");
    let steps = rest.lines().next().unwrap();
    let mut module = hlslc_ir_text::parse(input).unwrap_or_else(|fault| panic!("{fault}\n{input}"));
    assert_eq!(verify(&module), Ok(()), "{input}");
    let declarations = module.to_string().lines().take_while(|line| !line.is_empty()).count();
    let mut diagnostics = Diagnostics::default();
    run(&mut module, steps, &mut diagnostics);
    let mut lines = vec![format!("{input}\n=>{steps}")];
    lines.extend(diagnostics.list().iter().map(|it| format!("line {}: {}", it.span.offset(), it.message)));
    if !diagnostics.has_errors() {
        assert_eq!(verify(&module), Ok(()), "{input}");
        lines.extend(module.to_string().lines().skip(declarations).filter(|line| !line.is_empty()).map(str::to_owned));
    }
    lines.join("\n") + "\n"
}

#[test]
fn each_module_becomes_what_is_recorded() {
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes/text")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        expect_file![path].assert_eq(&text.split("\n\n").map(completed).collect::<Vec<_>>().join("\n"));
    }
}
