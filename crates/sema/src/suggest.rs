//! Guessing which name was meant.

use hlslc_source::Diagnostic;

/// A longer name is too dear to compare.
const LONGEST_NAME: usize = 128;
const MOST_EDITS: usize = 8;

/// Adds the nearest of `known`, if any is near, to an error about the name `written`.
pub(crate) fn nearest<'a>(mut error: Diagnostic, written: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let limit = (written.len() / 3).min(MOST_EDITS);
    let is_close =
        |name: &&str| name.len().abs_diff(written.len()) <= limit && name.len() <= LONGEST_NAME && *name != written;
    let nearest = known.filter(is_close).map(|name| (edit_distance(written.as_bytes(), name.as_bytes()), name)).min();
    let Some((_, name)) = nearest.filter(|&(distance, _)| distance <= limit) else { return error };
    error.message += &format!("; did you mean '{name}'?");
    error.with_replacement(name)
}

/// Counts insertions, deletions, replacements and swaps of neighbours, and ignores letter case.
fn edit_distance(first: &[u8], second: &[u8]) -> usize {
    let mut rows = vec![(0..=second.len()).collect::<Vec<_>>()];
    for (row, letter) in first.iter().enumerate() {
        let mut current = vec![row + 1];
        for (column, other) in second.iter().enumerate() {
            let replaced = rows[row][column] + usize::from(!letter.eq_ignore_ascii_case(other));
            let mut best = replaced.min(rows[row][column + 1] + 1).min(current[column] + 1);
            if row > 0 && column > 0 && first[row - 1] == *other && *letter == second[column - 1] {
                best = best.min(rows[row - 1][column - 1] + 1);
            }
            current.push(best);
        }
        rows.push(current);
    }
    rows[first.len()][second.len()]
}
