//! What lowering decides about a module's declarations. What the code computes is tested by running it.

use hlslc_interface::{HeapView, Normalization, Profile, Target};
use hlslc_ir::{Linkage, Module, Op};
use hlslc_lower::Options;
use hlslc_preprocess::{File, Includer};
use hlslc_source::{Diagnostics, Interner, SourceMap};

struct NoFiles;

impl Includer for NoFiles {
    fn find(&mut self, _: &[String]) -> Result<Option<File>, String> {
        Ok(None)
    }
}

/// The module, or the first error.
fn lower(target: Target, profile: &str, exports: &[&str], source: &str) -> Result<Module, String> {
    let profile = Profile::parse(profile).unwrap();
    let (mut names, mut diagnostics) = (Interner::default(), Diagnostics::default());
    let file = File { path: "test.hlsl".into(), text: source.into() };
    let source = hlslc_preprocess::preprocess(
        file,
        &Default::default(),
        &mut NoFiles,
        &mut SourceMap::default(),
        &mut names,
        &mut diagnostics,
    );
    let exports = exports.iter().map(|&export| export.into()).collect();
    let options = Options { exports, ..Options::new(target.description(), profile, "main") };
    let language = hlslc_sema::Options::new(target, profile);
    let ast = hlslc_sema::parse(&source.tokens, &mut names, language.version);
    let unit = hlslc_sema::check(&ast, &mut names, &language);
    diagnostics.extend(&unit.diagnostics);
    let module = hlslc_sema::entry_points(&unit, &names, profile, "main", &mut diagnostics)
        .and_then(|roots| hlslc_lower::lower(&unit.program, &roots, &names, &options, &mut diagnostics))
        .ok_or_else(|| diagnostics.list()[0].message.clone())?;
    hlslc_ir::verify(&module).unwrap();
    Ok(module)
}

fn varyings(module: &Module) -> Vec<String> {
    let describe = |&id| {
        let global = module.global(id);
        let varying = global.varying().unwrap();
        format!(
            "{:?} {}{:?}: {}",
            global.space,
            varying.semantic.name(),
            varying.indices,
            module.pool.types.display(global.ty)
        )
    };
    module.entry_points[0].varyings.iter().map(describe).collect()
}

fn resources(module: &Module) -> Vec<String> {
    let register =
        |resource: &hlslc_ir::Resource| resource.binding.registers.first().and_then(|register| register.slot);
    let describe = |(_, global, resource): (_, &hlslc_ir::Global, _)| match register(resource) {
        Some((class, number)) => format!("{} {}{number}", global.name, class.letter()),
        None => global.name.as_str().into(),
    };
    module.resources().map(describe).collect()
}

fn exports(module: &Module) -> Vec<&str> {
    let exported = module.functions.iter().filter(|function| matches!(function.linkage, Linkage::Export { .. }));
    exported.map(|function| &function.mangled_name[1..]).collect()
}

#[test]
fn an_array_of_structs_interleaves_semantic_indices_for_direct3d_and_stays_whole_for_vulkan() {
    let source = "struct Bone { float weight; float2x3 turn; };
        float4 main(out float size : SIZE, Bone bones[2] : BONE4) : SV_Position { size = bones[1].weight; return 0; }";
    let direct3d = [
        "Output SV_Position[0]: float4",
        "Output SIZE[0]: float",
        "Input BONE[4, 8]: [float; 2]",
        "Input BONE[5, 6, 7, 9, 10, 11]: [float2x3; 2]",
    ];
    assert_eq!(varyings(&lower(Target::Dxil, "vs_6_0", &[], source).unwrap()), direct3d);
    assert_eq!(varyings(&lower(Target::Spirv, "vs_6_0", &[], source).unwrap())[2..], ["Input BONE[4, 5]: [$Bone; 2]"]);
}

#[test]
fn both_phases_of_a_hull_shader_share_their_inputs() {
    let source = r#"struct Point { float3 at : AT; };
        struct Factors { float edges[2] : SV_TessFactor; };
        Factors factors(InputPatch<Point, 2> points, int patch : SV_PrimitiveID) { return (Factors)(points[0].at.x + patch); }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(3)]
        [patchconstantfunc("factors")]
        Point main(InputPatch<Point, 2> points, uint patch : SV_PrimitiveID) { return points[patch & 1]; }"#;
    let expected = [
        "Output AT[0]: [float3; 3]",
        "Input AT[0]: [float3; 2]",
        "Input SV_PrimitiveID[0]: uint",
        "Input SV_OutputControlPointID[0]: uint",
        "Output SV_TessFactor[0, 1]: [float; 2]",
    ];
    for target in [Target::Dxil, Target::Spirv] {
        assert_eq!(varyings(&lower(target, "hs_6_0", &[], source).unwrap()), expected);
    }
}

#[test]
fn resources_leave_their_structs_with_registers_in_sequence() {
    let source = "struct Material { Texture2D maps[2]; float gloss; SamplerState filter; Texture2D mask; };
        Material material : register(t4) : register(s1);
        cbuffer Frame : register(b2) { float time; Texture2D noise; }
        float4 main() : SV_Target { return material.gloss * time; }";
    let direct3d = [
        "$Globals",
        "Frame b2",
        "material.maps.0 t4",
        "material.maps.1 t5",
        "material.filter s1",
        "material.mask t6",
        "noise",
    ];
    assert_eq!(resources(&lower(Target::Dxil, "ps_6_0", &[], source).unwrap()), direct3d);
}

#[test]
fn exports_have_microsoft_names() {
    let source = "struct Hit { float t; };
        namespace light { export float3 shade(float3 a, float3 b, Hit hit, inout int2 count) { return a; } }
        export void blur(inout float taps[12], Texture2D<float4> source) {}
        export bool ready() { return true; }
        float hidden() { return 1; }";
    let expected = [
        "?shade@light@@YA?AV?$vector@M$02@@V2@0UHit@@AIAV?$vector@H$01@@@Z",
        "?blur@@YAXY0M@$$CAMV?$Texture2D@V?$vector@M$03@@@@@Z",
        "?ready@@YA_NXZ",
    ];
    assert_eq!(exports(&lower(Target::Dxil, "lib_6_3", &[], source).unwrap()), expected);
    let renamed = lower(Target::Dxil, "lib_6_3", &["go,start=ready"], source).unwrap();
    assert_eq!(exports(&renamed), ["?go@@YA_NXZ", "?start@@YA_NXZ"]);
    assert_eq!(
        lower(Target::Dxil, "lib_6_3", &["absent"], source).unwrap_err(),
        "-exports names 'absent', which the library does not export"
    );
}

#[test]
fn only_reachable_functions_need_a_body() {
    let source = |call| {
        format!("float missing(); float unused() {{ return missing(); }} float main() : SV_Target {{ return {call}; }}")
    };
    assert!(lower(Target::Dxil, "ps_6_0", &[], &source("1")).is_ok());
    assert_eq!(
        lower(Target::Dxil, "ps_6_0", &[], &source("unused()")).unwrap_err(),
        "function 'missing' is used but never defined"
    );
}

/// The view of each heap entry, in the order of their constant indices.
fn heap_views(source: &str) -> Vec<HeapView> {
    let module = lower(Target::Dxil, "cs_6_6", &[], source).unwrap();
    let mut views = Vec::new();
    for function in &module.functions {
        for value in function.values() {
            if let Some((Op::HeapHandle(view), &[index])) = function.definition(value) {
                views.push((module.pool.as_bits(index), view));
            }
        }
    }
    views.sort_by_key(|&(index, _)| index);
    views.into_iter().map(|(_, view)| view).collect()
}

#[test]
fn a_heap_entry_is_coherent_if_it_reaches_something_that_is() {
    let views = heap_views(
        "typedef RWByteAddressBuffer B;
        struct Pair { B plain; globallycoherent B coherent; };
        B fetch() { return ResourceDescriptorHeap[0]; }
        void fill(out B b) { b = ResourceDescriptorHeap[1]; }
        globallycoherent B pass(B b) { return b; }
        void take(globallycoherent B b) {}
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            globallycoherent B a = fetch(), b;
            fill(b);
            B c = ResourceDescriptorHeap[2], d = ResourceDescriptorHeap[3], e = ResourceDescriptorHeap[4];
            pass(c);
            take(i ? d : d);
            Pair pair = {ResourceDescriptorHeap[5], ResourceDescriptorHeap[6]};
            globallycoherent B list[1] = {ResourceDescriptorHeap[7]};
        }",
    );
    let coherent: Vec<bool> = views.iter().map(|view| view.coherence == hlslc_interface::Coherence::Global).collect();
    assert_eq!(coherent, [true, true, true, true, false, false, true, true]);
}

#[test]
fn a_heap_entry_keeps_its_normalization_and_samples() {
    let views = heap_views(
        "[numthreads(1, 1, 1)] void main() {
            RWTexture2D<snorm float4> a = ResourceDescriptorHeap[0];
            Texture2DMS<unorm float, 4> b = ResourceDescriptorHeap[1];
        }",
    );
    let found: Vec<_> = views.iter().map(|view| (view.normalization, view.sample_count)).collect();
    assert_eq!(found, [(Normalization::Signed, 0), (Normalization::Unsigned, 4)]);
}

#[test]
fn only_an_export_that_needs_a_static_runs_the_setup() {
    let source = "uint seed;
        static uint state = seed;
        uint next() { return state++; }
        export uint draw() { return next(); }
        export uint same(uint x) { return x; }";
    let module = lower(Target::Dxil, "lib_6_3", &[], source).unwrap();
    let is_setup = |op| matches!(op, Op::Call(callee) if module.function(callee).name == "statics");
    let exports = module.functions.iter().filter(|function| matches!(function.linkage, Linkage::Export { .. }));
    let found: Vec<_> = exports.map(|it| (&it.name[..], it.insts.iter().any(|inst| is_setup(inst.op)))).collect();
    assert_eq!(found, [("same", false), ("draw", true)]);
}

#[test]
fn a_patch_constant_function_reads_only_what_the_hull_function_has() {
    let source = r#"struct Point { float4 position : POSITION; };
        struct Other { float4 normal : NORMAL; };
        struct Factors { float edges[2] : SV_TessFactor; };
        Factors factors(InputPatch<Other, 2> patch) { return (Factors)patch[0].normal.x; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
        [patchconstantfunc("factors")] Point main(InputPatch<Point, 2> patch) { return patch[0]; }"#;
    let error = lower(Target::Dxil, "hs_6_0", &[], source).err().unwrap();
    assert!(error.contains("no input 'NORMAL'"), "{error}");
}
