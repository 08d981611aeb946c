//! Small random changes to text and to bytes.

use fastrand::Rng;

const NUMBERS: &str =
    "0 1 2 3 4 5 -1 31 32 33 64 255 256 65536 2147483647 4294967295u 4294967296 0x8000000000000000 0.0 1e39";
const TYPES: &str = "bool int uint half float double int64_t uint16_t min16float bool3 int2 uint4 float1 float3 float4 double2 \
    float1x1 float1x3 float2x1 int2x2 bool3x2 float4x4 void Texture2D SamplerState RWByteAddressBuffer RayDesc";
const MODIFIERS: &str =
    "const static inout out in precise groupshared uniform row_major export nointerpolation unorm [unroll] [noinline]";

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words, numbers and single other characters, each with the space after it.
pub fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let after =
            if is_word(first) { rest.trim_start_matches(is_word) } else { &rest[first.len_utf8()..] }.trim_start();
        tokens.push(&rest[..rest.len() - after.len()]);
        rest = after;
    }
    tokens
}

fn pick(random: &mut Rng, words: &'static str) -> &'static str {
    random.choice(words.split_inclusive(' ').collect::<Vec<_>>()).unwrap_or("")
}

/// Most changes keep the grammar, so that they reach the phases after the parser.
pub fn text<'a>(random: &mut Rng, seed: &[&'a str], donor: &[&'a str]) -> String {
    let mut tokens = seed.to_vec();
    let is_type = |token: &str| ["float", "int", "uint", "bool", "half"].iter().any(|name| token.starts_with(name));
    let is_number = |token: &str| token.starts_with(char::is_numeric);
    let is_name = |token: &str| token.starts_with(char::is_alphabetic);
    for _ in 0..random.usize(1..4) {
        let find = |random: &mut Rng, list: &[&str], test: &dyn Fn(&str) -> bool| {
            (0..50).map(|_| random.usize(..list.len().max(1))).find(|&at| list.get(at).is_some_and(|token| test(token)))
        };
        let statement = |random: &mut Rng, list: &[&str]| {
            let start = find(random, list, &|token| token.starts_with([';', '{']))? + 1;
            Some(start..start + list[start..].iter().position(|token| token.starts_with(';'))? + 1)
        };
        let span = |random: &mut Rng, list: &[&str]| {
            find(random, list, &|_| true).map(|at| at..list.len().min(at + random.usize(..6)))
        };
        let one = |at: Option<usize>| at.map(|at| at..at + 1);
        let source = if random.bool() { seed } else { donor };
        let (range, replacement) = match random.u8(..12) {
            0 | 1 => (one(find(random, &tokens, &is_number)), vec![pick(random, NUMBERS), " "]),
            2..=4 => (one(find(random, &tokens, &is_type)), vec![pick(random, TYPES), " "]),
            5 => (find(random, &tokens, &is_type).map(|at| at..at), vec![pick(random, MODIFIERS), " "]),
            6 | 7 => (
                one(find(random, &tokens, &is_name)),
                find(random, source, &is_name).map_or(vec![], |at| vec![source[at], " "]),
            ),
            8 => (statement(random, &tokens), Vec::new()),
            9 => (
                statement(random, &tokens).map(|it| it.start..it.start),
                statement(random, source).map_or(vec![], |it| source[it].into()),
            ),
            _ => (span(random, &tokens), span(random, source).map_or(vec![], |it| source[it].into())),
        };
        if let Some(range) = range {
            tokens.splice(range, replacement);
        }
    }
    tokens.concat()
}

/// The length stays, since a container that has lost its own is refused at once.
pub fn bytes(random: &mut Rng, seed: &[u8]) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..bytes.len());
        bytes[at] = match random.u8(..4) {
            0 => random.u8(..),
            1 => [0, 0xff][random.usize(..2)],
            _ => bytes[at] ^ 1 << random.u8(..8),
        };
    }
    bytes
}
