//! The front end's phases as values: kept, copied, shared between threads, and useful after errors.

use hlslc_interface::{Profile, Target};
use hlslc_preprocess::{File, Includer, Token};
use hlslc_sema::{Declarations, LanguageVersion, Meaning, Unit};
use hlslc_source::{Diagnostics, Interner, SourceMap, Span};

struct NoFiles;

impl Includer for NoFiles {
    fn find(&mut self, _: &[String]) -> Result<Option<File>, String> {
        Ok(None)
    }
}

#[derive(Default)]
struct Source {
    map: SourceMap,
    names: Interner,
}

impl Source {
    fn tokens(&mut self, text: &str) -> Vec<Token> {
        self.map = SourceMap::default();
        let file = File { path: "a.hlsl".into(), text: text.into() };
        let (options, mut diagnostics) = Default::default();
        hlslc_preprocess::preprocess(file, &options, &mut NoFiles, &mut self.map, &mut self.names, &mut diagnostics)
            .tokens
    }

    fn check(&mut self, text: &str) -> Unit {
        let ast = hlslc_sema::parse(&self.tokens(text), &mut self.names, LanguageVersion::V2021);
        hlslc_sema::check(&ast, &mut self.names, &options("ps_6_0"))
    }

    fn compile(&self, unit: &Unit, profile: &str, entry: &str) -> Vec<u8> {
        let (profile, mut diagnostics) = (Profile::parse(profile).unwrap(), Diagnostics::default());
        let roots = hlslc_sema::entry_points(unit, &self.names, profile, entry, &mut diagnostics).unwrap();
        let options = hlslc_lower::Options::new(Target::Dxil.description(), profile, entry);
        let module = hlslc_lower::lower(&unit.program, &roots, &self.names, &options, &mut diagnostics).unwrap();
        hlslc_dxil::compile(module, &Default::default(), &self.map, &mut diagnostics).unwrap().container
    }

    fn line(&self, span: Span) -> u32 {
        self.map.locate(span).map_or(0, |place| place.line)
    }

    fn text(&self, span: Span) -> &str {
        let place = self.map.locate(span).unwrap();
        &place.line_text[place.column as usize - 1..][..place.length as usize]
    }
}

fn options(profile: &str) -> hlslc_sema::Options {
    hlslc_sema::Options {
        records_names: true,
        ..hlslc_sema::Options::new(Target::Dxil, Profile::parse(profile).unwrap())
    }
}

fn alone(text: &str, profile: &str, entry: &str) -> Vec<u8> {
    let options = hlslc::Options::from_args(["-T", profile, "-E", entry]).unwrap();
    hlslc::Compiler::new().compile("a.hlsl", text, &options).unwrap().bytes
}

const SHARED: &str = "RWStructuredBuffer<float> Out;
template<typename T> T twice(T x) { return x + x; }
static float scale = twice(1.5);
";

#[test]
fn one_check_serves_three_entry_points_on_two_threads() {
    let text = format!(
        "{SHARED}float4 vertex(float4 p : P) : SV_Position {{ return twice(p); }}
         float4 pixel(float2 uv : UV) : SV_Target {{ return scale * uv.xyxy; }}
         [numthreads(8, 1, 1)] void compute(uint i : SV_GroupIndex) {{ Out[i] = twice(i) * scale; }}"
    );
    let mut source = Source::default();
    let unit = source.check(&text);
    let compile = |jobs: &[(&str, &str)]| {
        for &(profile, entry) in jobs {
            assert_eq!(source.compile(&unit, profile, entry), alone(&text, profile, entry), "{entry}");
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| compile(&[("vs_6_0", "vertex"), ("cs_6_2", "compute")]));
        scope.spawn(|| compile(&[("ps_6_0", "pixel")]));
    });
}

#[test]
fn a_register_for_one_profile_ties_what_follows_to_it() {
    let mut source = Source::default();
    let tokens = source.tokens("float before; Texture2D picture : register(ps, t3) : register(vs, t4); float after;");
    let ast = hlslc_sema::parse(&tokens, &mut source.names, LanguageVersion::V2021);
    let start = Declarations::new(&ast, &mut source.names, &options("ps_6_0"));
    let declarations = start.finish(&ast, [1, 2, 3], &mut source.names).into_declarations();
    assert_eq!(["ps_6_0", "vs_6_0"].map(|profile| declarations.marks_serving(&options(profile))), [3, 1]);
}

#[test]
fn the_same_declarations_go_back_and_on_with_different_files() {
    let texts = ["twice(x)", "twice(int(x)) * scale", "twice(x) + 1"]
        .map(|value| format!("{SHARED}float main(float x : X) : SV_Target {{ return {value}; }}"));
    let mut source = Source::default();
    let ast = hlslc_sema::parse(&source.tokens(SHARED), &mut source.names, LanguageVersion::V2021);
    let start = Declarations::new(&ast, &mut source.names, &options("ps_6_0"));
    let mut unit = start.finish(&ast, [ast.declarations.len()], &mut source.names);
    for text in texts {
        let ast = hlslc_sema::parse(&source.tokens(&text), &mut source.names, LanguageVersion::V2021);
        let mut declarations = unit.into_declarations();
        declarations.go_back(0, &options("ps_6_0"));
        unit = declarations.finish(&ast, [], &mut source.names);
        assert_eq!(source.compile(&unit, "ps_6_0", "main"), alone(&text, "ps_6_0", "main"));
    }
}

#[test]
fn broken_code_gives_its_declarations_and_the_bodies_that_check() {
    let mut source = Source::default();
    let unit = source.check(
        "struct Light { float3 colour; flot range; float angle; };
         float unfinished(float x) { x = x +; return x; }
         float misspelt(Light light) { return light.angel; }
         float sound(Light light) { return light.angle + unfinished(1); }",
    );
    let errors = unit.diagnostics.iter().map(|it| (source.text(it.span), it.replacement.as_deref()));
    assert_eq!(errors.collect::<Vec<_>>(), [("flot", Some("float")), (";", None), ("angel", Some("angle"))]);
    let fields = unit.program.structs[0].fields.iter().map(|field| source.names.text(field.name));
    assert_eq!(fields.collect::<Vec<_>>(), ["colour", "angle"]);
    let bodies = unit.program.functions.iter().map(|it| (it.has_errors, it.body.unwrap().len()));
    assert_eq!(bodies.collect::<Vec<_>>(), [(true, 1), (true, 0), (false, 1)]);
}

#[test]
fn each_name_leads_to_its_declaration() {
    let mut source = Source::default();
    let unit = source.check(
        "namespace a { static const int size = 4; }
         namespace b { static const int size = 4; }
         typedef float real;
         struct Light { real range; };
         real pick(int x) { return x; }
         real pick(float x) { return x; }
         Texture2D picture;
         real f(Light light) {
             int size = 2;
             return b::size + size + pick(light.range) + sqrt(picture.Load(0).x) + (real)a::size;
         }",
    );
    let mut uses: Vec<_> = unit.names.iter().filter(|it| source.line(it.span) == 10).collect();
    uses.sort_by_key(|it| it.span.offset());
    let found = uses.iter().map(|it| format!("{}:{}", source.text(it.span), source.line(it.declared_at)));
    let expected = "b:2 size:2 size:9 pick:6 light:8 range:4 sqrt:0 picture:7 Load:0 real:3 a:1 size:1";
    assert_eq!(found.collect::<Vec<_>>().join(" "), expected);
    assert!(matches!(uses[3].meaning, Meaning::Function(id) if source.line(unit.program[id].span) == 6));
}
