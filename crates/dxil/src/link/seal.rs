//! Tells whether a listing is still that of a signed shader, but for where its resources are bound.
//!
//! An edit can break any of the validator's rules, and hlslc checks only those that HLSL can break. So the listing of a signed
//! shader carries a digest of its code without the numbers of registers and spaces, which linking checks anew.

use hlslc_container::shader_hash_part;
use rustc_hash::FxHashSet;

const LABEL: &str = "; code without its bindings: ";

/// The comma-separated fields of a line. Those in a name or a type may hold commas, so positions count from a known one.
fn fields(line: &str) -> Vec<&str> {
    line.split(", ").collect()
}

fn is_constant(field: &str) -> bool {
    field.strip_prefix("i32 ").is_some_and(|number| number.parse::<i64>().is_ok())
}

/// The position of the register among the fields of a line that makes a handle.
fn register_field(line: &str) -> Option<usize> {
    let makes_handle =
        line.contains("@dx.op.createHandle(i32 57") || line.contains("@dx.op.createHandleFromBinding(i32 217");
    fields(line).len().checked_sub(2).filter(|_| makes_handle)
}

/// `registers` has the values that handles are made from.
fn without_bindings(line: &str, registers: &FxHashSet<&str>) -> String {
    let mut kept = fields(line);
    if let Some(register) = register_field(line) {
        if is_constant(kept[register]) {
            kept[register] = "";
        }
        // The first register, the last and the space. The class stays.
        if let [_, range @ .., _, _, _] = &mut kept[..]
            && range.len() == 3
        {
            range.fill("");
        }
    } else if let Some((name, _)) = line.split_once(" = add i32 ")
        && registers.contains(name)
    {
        kept.pop_if(|addend| addend.parse::<i64>().is_ok());
    } else if line.starts_with('!')
        && let Some(pointer) = kept.iter().position(|field| field.ends_with("* undef"))
        && let [name, space, first, ..] = &mut kept[pointer + 1..]
        && name.starts_with("!\"")
        && is_constant(space)
        && is_constant(first)
    {
        (*space, *first) = ("", "");
    }
    kept.join(",")
}

/// The comment that seals a listing.
pub fn line(listing: &str) -> String {
    let code = || listing.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with([';', '\0']));
    let registers = code().filter_map(|line| fields(line)[register_field(line)?].strip_prefix("i32 ")).collect();
    let text: String = code().map(|line| without_bindings(line, &registers) + "\n").collect();
    let digest = shader_hash_part(text.as_bytes()).last_chunk().map_or(0, |digest| u128::from_be_bytes(*digest));
    format!("{LABEL}{digest:032x}")
}

pub fn is_intact(listing: &str) -> bool {
    listing.lines().find(|line| line.starts_with(LABEL)).is_some_and(|seal| seal.trim_end() == line(listing))
}
