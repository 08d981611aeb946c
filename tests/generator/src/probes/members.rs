//! What a name means in a struct: its own member, a base's, or a global. A base that depends on a template's parameter is
//! only searched for a qualified name.

use super::*;

/// Ways to declare a name that stands for the number `#`, and to use it. `@` is the qualifier.
const NAMES: [(&str, &str); 4] = [
    ("static const uint grade = #;", "@grade"),
    ("uint rank() { return #; }", "@rank()"),
    ("enum { tier = # };", "(uint)@tier"),
    ("struct Row { uint cells[#]; };", "sizeof(@Row) / 4"),
];
const METHOD: usize = 1;
const TYPE: usize = 3;

struct Class {
    base: Option<usize>,
    is_template: bool,
    /// What each name means from outside: its own member or the nearest base's.
    members: [Option<u32>; NAMES.len()],
}

pub fn probe(random: &mut Rng, _: Version) -> Probe {
    const GLOBAL: u32 = 1;
    let mut probe = Probe::default();
    NAMES.iter().for_each(|(declaration, _)| probe.declare(&declaration.replace('#', &GLOBAL.to_string())));
    let mut classes: Vec<Class> = Vec::new();
    for id in 0..4 {
        let class = Class { base: random.choice(0..id), is_template: !random.one_in(4), members: [None; NAMES.len()] };
        let named = |id: usize, argument: &str| match classes.get(id).unwrap_or(&class).is_template {
            true => format!("Class{id}<{argument}>"),
            false => format!("Class{id}"),
        };
        // A base is either the parameter itself or a template of it, or else does not depend on it.
        let (base, argument, is_dependent) = match (class.base, random.usize(..3)) {
            (Some(base), 0) if class.is_template => ("T".to_owned(), named(base, "int"), true),
            (Some(base), 1) if class.is_template => (named(base, "T"), "int".to_owned(), classes[base].is_template),
            (base, _) => (base.map_or(String::new(), |base| named(base, "int")), "int".to_owned(), false),
        };
        let inherited = class.base.map_or([None; NAMES.len()], |base| classes[base].members);
        let (mut members, mut body, object) = (inherited, String::new(), named(id, &format!("{argument} ")));
        for (name, (declaration, usage)) in NAMES.iter().enumerate() {
            let own = random.bool().then_some(id as u32 + 2);
            body.extend(own.map(|value| declaration.replace('#', &format!("{value}")) + " "));
            members[name] = own.or(inherited[name]);
            let (qualifier, value) = match (random.usize(..4), inherited[name], members[name]) {
                (0, Some(value), _) if name != TYPE => (format!("{base}::"), value),
                (1, _, Some(value)) if name == METHOD => ("this.".to_owned(), value),
                _ => (String::new(), own.or(inherited[name].filter(|_| !is_dependent)).unwrap_or(GLOBAL)),
            };
            body += &format!("uint use{id}_{name}() {{ return {}; }} ", usage.replace('@', &qualifier));
            probe.read(format!("object{id}.use{id}_{name}()"), value);
        }
        let head = if class.is_template { "template <typename T> " } else { "" };
        let colon = if class.base.is_some() { " : " } else { "" };
        probe.declare(&format!(
            "{head}struct Class{id}{colon}{base} {{ {body}uint field{id}; }};\nstatic {object} object{id};"
        ));
        // Nothing derives from a template whose parameter must be a struct.
        if base == "T" {
            break;
        }
        classes.push(Class { members, ..class });
    }
    probe
}
