//! Random programs must print the same before and after they are optimised.

mod generator;
mod interpreter;
#[path = "../machines/mod.rs"]
mod machines;

use hlslc_interface::Profile;
use hlslc_ir::{Module, verify};
use hlslc_opt::{
    Granularity, Options, clean_up, nest_conditions, nest_implied_branches, optimize, regroup, rotate_loops,
    split_memory,
};
use hlslc_source::Diagnostics;
use interpreter::Datum;
use machines::{SCALAR, VECTOR};

fn check(seed: u64) {
    let mut before = Module::new(Profile::parse("cs_6_0").unwrap());
    before.strings.push("%u".into());
    generator::generate(&mut before, &mut generator::Random(seed));
    assert_eq!(verify(&before), Ok(()), "seed {seed}");
    let expected = [1, 2, 3].map(|input| interpreter::run(&before, input, Datum::Word(0)));
    let compare = |after: &Module| {
        assert_eq!(verify(after), Ok(()), "seed {seed}");
        let printed = [1, 2, 3].map(|input| interpreter::run(after, input, Datum::Undefined));
        assert!(printed == expected, "seed {seed}:\n{before}\nbecame\n{after}");
    };

    let machine = if seed.is_multiple_of(2) { SCALAR } else { VECTOR };
    let options = Options { full: !seed.is_multiple_of(5), lenient_unroll: true, ..Options::new(machine) };
    let (mut after, mut diagnostics) = (before.clone(), Diagnostics::default());
    optimize(&mut after, &options, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "seed {seed}: {:?}", diagnostics.list());
    compare(&after);
    if seed % 4 < 2 {
        rotate_loops(&mut after);
        nest_implied_branches(&mut after);
        compare(&after);
    }
    split_memory(&mut after, |_| if !machine.keeps_vectors { Granularity::Scalars } else { Granularity::Matrices });
    clean_up(&mut after, &options);
    compare(&after);
    nest_conditions(&mut after);
    regroup(&mut after);
    compare(&after);
}

/// `SEEDS=FIRST..END` runs others.
#[test]
fn random_programs_keep_their_meaning() {
    let seeds = std::env::var("SEEDS").unwrap_or_else(|_| "0..100".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        assert!(std::panic::catch_unwind(|| check(seed)).is_ok(), "seed {seed}");
    }
}
