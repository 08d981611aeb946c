//! Printing a message that many jobs share only once.

use rustc_hash::FxHashMap;

use super::ledger::{Digest, digest};

/// Of messages whose first lines are kept for the summary. Any more are printed each time.
const MOST_KEPT: usize = 100_000;
const INCLUDED: &str = "In file included from ";

struct Seen {
    heading: String,
    jobs: usize,
    last_job: usize,
}

#[derive(Default)]
pub struct Repeats {
    positions: FxHashMap<Digest, usize>,
    seen: Vec<Seen>,
    job: usize,
}

fn is_heading(line: &str) -> bool {
    ["error: ", "warning: "].iter().any(|severity| {
        line.split_once(severity).is_some_and(|(place, _)| {
            place.is_empty()
                || place.strip_suffix(": ").is_some_and(|place| place.ends_with(|c: char| c.is_ascii_digit()))
        })
    })
}

/// Each error or warning, with the includes that lead to it, its source line and its notes.
fn messages(text: &str) -> Vec<&str> {
    let (mut starts, mut includes, mut at) = (vec![0], None, 0);
    for line in text.split_inclusive('\n') {
        if line.starts_with(INCLUDED) {
            includes.get_or_insert(at);
        } else {
            let start = includes.take().unwrap_or(at);
            starts.extend((start > 0 && is_heading(line)).then_some(start));
        }
        at += line.len();
    }
    starts.push(text.len());
    starts.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

impl Repeats {
    /// The next job's messages, without those that an earlier job gave. Which file included a header makes no difference.
    pub fn only_new(&mut self, text: &str) -> String {
        self.job += 1;
        messages(text).into_iter().filter(|message| self.is_new(message)).collect()
    }

    fn is_new(&mut self, message: &str) -> bool {
        let own: String = message.split_inclusive('\n').filter(|line| !line.starts_with(INCLUDED)).collect();
        let Some(heading) = own.lines().next().filter(|line| is_heading(line)) else { return true };
        let key = digest(own.as_bytes());
        if let Some(seen) = self.positions.get(&key).map(|&position| &mut self.seen[position]) {
            seen.jobs += usize::from(std::mem::replace(&mut seen.last_job, self.job) != self.job);
            return seen.jobs == 1;
        }
        if self.seen.len() < MOST_KEPT {
            self.positions.insert(key, self.seen.len());
            self.seen.push(Seen { heading: heading.to_owned(), jobs: 1, last_job: self.job });
        }
        true
    }

    /// It leaves out the severity, so that a tool which counts errors counts each once.
    pub fn summary(&self) -> String {
        let line = |seen: &Seen| {
            let (place, text) = ["error: ", "warning: "]
                .iter()
                .filter_map(|severity| seen.heading.split_once(severity))
                .min_by_key(|parts| parts.0.len())
                .unwrap_or_default();
            format!("{place}note: in {} jobs: {text}\n", seen.jobs)
        };
        self.seen.iter().filter(|seen| seen.jobs > 1).map(line).collect()
    }
}
