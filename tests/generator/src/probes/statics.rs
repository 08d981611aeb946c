//! When statics are initialised: a global or a member where it is defined, a function's variable at the first call, and
//! a function's constant before any.

use super::*;

const STEPS: usize = 8;

struct Function {
    call: String,
    /// What it returns. One whose static takes a ticket has no value until it is called.
    value: Option<u32>,
}

pub fn probe(random: &mut Rng, version: Version) -> Probe {
    let mut probe = Probe::default();
    probe.declare("static uint tickets;\nuint ticket() { return ++tickets; }");
    let (mut tickets, mut defined, mut functions) = (0, Vec::<(String, u32)>::new(), Vec::<Function>::new());
    let (mut definitions, mut late) = (Vec::new(), Vec::new());
    for step in 0..STEPS {
        if random.one_in(3) {
            let (factor, name) = (random.u32(2..9), format!("lookup{step}"));
            let (body, value) = match random.usize(..3) {
                0 => ("static uint first = ticket(); return first;".to_owned(), None),
                1 => (format!("static const uint2 pair = uint2(1, {factor}) * 3; return pair.y;"), Some(factor * 3)),
                _ => {
                    (format!("static const uint list[2] = {{ 1, {factor} }}; return list[tickets < 99];"), Some(factor))
                }
            };
            match random.usize(..3) {
                0 if version.has_templates() => {
                    definitions.push(format!("template <typename T> uint {name}(T x) {{ {body} }}"))
                }
                1 => {
                    definitions.push(format!("uint {name}(uint x);"));
                    late.push(format!("uint {name}(uint x) {{ {body} }}"));
                }
                _ => definitions.push(format!("uint {name}(uint x) {{ {body} }}")),
            }
            functions.push(Function { call: format!("{name}(0u)"), value });
        }
        let mut take_ticket = || {
            tickets += 1;
            tickets
        };
        let (effect, value) = match random.choice(0..functions.len()).filter(|_| random.bool()) {
            Some(index) => (functions[index].call.clone(), *functions[index].value.get_or_insert_with(take_ticket)),
            None => ("ticket()".to_owned(), take_ticket()),
        };
        let (earlier, earlier_value) = random.choice(&defined).cloned().unwrap_or(("0".to_owned(), 0));
        let (form, name) = match random.usize(..5) {
            0 | 1 => ("uint @ = #;", format!("Ledger::entry{step}")),
            2 => ("static const uint @ = #;", format!("entry{step}")),
            3 => ("namespace ledger { static uint @ = #; }", format!("entry{step}")),
            _ => ("static uint @ = #;", format!("entry{step}")),
        };
        definitions.push(form.replace('@', &name).replace('#', &format!("{earlier} * 3 + {effect}")));
        let name = if form.starts_with("namespace") { format!("ledger::{name}") } else { name };
        defined.push((name, earlier_value * 3 + value));
    }
    // Members are declared in another order than they are defined in.
    let members = random.distinct(STEPS, STEPS).into_iter().filter_map(|step| defined[step].0.strip_prefix("Ledger::"));
    let members: String = members.map(|member| format!("static uint {member}; ")).collect();
    probe.declare(&format!("struct Ledger {{ {members}}};"));
    definitions.iter().chain(&late).for_each(|line| probe.declare(line));
    defined.into_iter().for_each(|(name, value)| probe.read(name, value));
    probe
}
