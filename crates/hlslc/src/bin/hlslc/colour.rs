//! Colour in the messages that go to a terminal.

use std::borrow::Cow;

use console::{Color, Style, colors_enabled_stderr, set_colors_enabled_stderr};

const LABELS: [(&str, Color); 3] = [("error: ", Color::Red), ("warning: ", Color::Magenta), ("note: ", Color::Cyan)];

/// Without a flag, it is up to the terminal and to `NO_COLOR`.
pub fn choose(arguments: &[String]) {
    for argument in arguments {
        match argument.trim_start_matches(['-', '/']) {
            "fcolor-diagnostics" | "fdiagnostics-color" => set_colors_enabled_stderr(true),
            "fno-color-diagnostics" | "fno-diagnostics-color" | "fdiagnostics-format=json" => {
                set_colors_enabled_stderr(false)
            }
            _ => {}
        }
    }
}

fn paint_line(line: &str) -> String {
    let bold = Style::new().for_stderr().bold();
    if line.contains('^') && line.trim().trim_end_matches('~') == "^" {
        return bold.green().apply_to(line).to_string();
    }
    let labelled = LABELS.iter().filter_map(|&(label, colour)| Some((line.split_once(label)?, label, colour)));
    match labelled.min_by_key(|it| it.0.0.len()).filter(|it| it.0.0.is_empty() || it.0.0.trim_end().ends_with(':')) {
        Some(((place, message), label, colour)) => {
            format!("{}{}{message}", bold.apply_to(place), bold.clone().fg(colour).apply_to(label))
        }
        None => line.to_owned(),
    }
}

pub fn paint(text: &str) -> Cow<'_, str> {
    if text.is_empty() || !colors_enabled_stderr() {
        text.into()
    } else {
        text.lines().map(|line| paint_line(line) + "\n").collect()
    }
}
