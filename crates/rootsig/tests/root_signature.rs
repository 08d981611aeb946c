//! Root signatures, from text to bytes and errors.

use hlslc_interface::{RegisterClass, Stage};
use hlslc_rootsig::{RootSignature, Scope, ShaderBinding, Version};

fn words(text: &str, version: Version, scope: Scope) -> Vec<u32> {
    let bytes = RootSignature::parse(text, version, scope).unwrap().to_bytes();
    assert_eq!(RootSignature::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect()
}

#[test]
fn writes_each_kind_of_parameter() {
    let text = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | allow_stream_output),
        RootConstants(b2, num32BitConstants=3, visibility=SHADER_VISIBILITY_PIXEL),
        UAV(space=4, u1, flags=DATA_VOLATILE),
        DescriptorTable(SRV(t5, numDescriptors=unbounded, offset=7, flags=DESCRIPTORS_VOLATILE)),";
    let expected: [&[u32]; 5] = [
        &[2, 3, 24, 0, 116, 0x41],
        &[1, 5, 60, 4, 0, 72, 0, 0, 84],
        &[2, 0, 3],
        &[1, 4, 2],
        &[1, 92, 0, u32::MAX, 5, 0, 1, 7],
    ];
    assert_eq!(words(text, Version::V1_1, Scope::Global), expected.concat());
}

#[test]
fn bytes_are_held_to_the_same_rules_as_text() {
    let text = "CBV(b0), CBV(b1), DescriptorTable(SRV(t0), UAV(u0)), StaticSampler(s0)";
    let good = words(text, Version::V1_1, Scope::Global);
    let read = |words: &[u32]| RootSignature::from_bytes(&Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes())));
    let with = |at: usize, word: u32| read(&[&good[..at], &[word], &good[at + 1..]].concat());
    // The version, the root flags, a parameter's kind and visibility, and the second buffer's register.
    for (at, word, reason) in
        [(0, 3, "version"), (5, 1 << 20, "damaged"), (6, 5, "damaged"), (7, 8, "damaged"), (18, 0, "bound twice")]
    {
        assert!(with(at, word).unwrap_err().contains(reason), "word {at}");
    }
    for at in 0..good.len() {
        assert!(read(&good[..at]).is_err(), "{at} words");
        assert!(with(at, u32::MAX).map_or(true, |read| read.to_bytes().len() == 4 * good.len()));
    }
}

#[test]
fn version_1_0_has_no_descriptor_flags() {
    assert_eq!(words("CBV(b1)", Version::V1_0, Scope::Local), [1, 1, 24, 0, 44, 0x80, 2, 0, 36, 1, 0]);
    assert!(
        RootSignature::parse("CBV(b1, flags=0)", Version::V1_0, Scope::Global).unwrap_err().contains("version 1.1")
    );
}

#[test]
fn writes_a_static_sampler() {
    let text =
        "StaticSampler(s3, filter=FILTER_MAXIMUM_MIN_MAG_MIP_LINEAR, addressV=TEXTURE_ADDRESS_CLAMP, mipLODBias=-.5f)";
    let expected = [0x195, 1, 3, 1, (-0.5_f32).to_bits(), 16, 4, 2, 0, f32::MAX.to_bits(), 3, 0, 0];
    assert_eq!(words(text, Version::V1_1, Scope::Either)[6..], expected);
}

#[test]
fn refuses_what_direct3d_refuses() {
    for (text, reason) in [
        ("CBV(t0)", "expected a 'b' register"),
        ("CBV(b0) SRV(t0)", "expected ','"),
        ("SRV(t0, space=1, space=2)", "space is given twice"),
        ("RootConstants(b0)", "needs num32BitConstants"),
        ("RootFlags(LOCAL_ROOT_SIGNATURE)", "a global root signature cannot"),
        (
            "DescriptorTable(SRV(t0, numDescriptors=4)), SRV(t3, visibility=SHADER_VISIBILITY_MESH)",
            "t3 in space 0 is bound twice",
        ),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "mixes samplers"),
        ("DescriptorTable(SRV(t0, numDescriptors=0))", "has no descriptors"),
        ("DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0))", "appended to an unbounded range"),
        ("UAV(u0, space=4294967280)", "reserved"),
        ("StaticSampler(s0, maxAnisotropy=17)", "at most 16"),
    ] {
        let error = RootSignature::parse(text, Version::V1_1, Scope::Global).unwrap_err();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn checks_a_shaders_bindings() {
    let text = "SRV(t0), DescriptorTable(SRV(t1, numDescriptors=2), visibility=SHADER_VISIBILITY_PIXEL), RootFlags(DENY_HULL_SHADER_ROOT_ACCESS)";
    let signature = RootSignature::parse(text, Version::V1_1, Scope::Global).unwrap();
    let check = |stage, register, count, needs_table| {
        let binding = ShaderBinding { class: RegisterClass::ShaderResource, space: 0, register, count, needs_table };
        signature.check_binding(stage, binding)
    };
    assert_eq!(check(Stage::Pixel, 1, Some(2), true), Ok(()));
    assert_eq!(check(Stage::Compute, 0, Some(1), false), Ok(()));
    assert!(check(Stage::Pixel, 1, Some(3), true).unwrap_err().contains("not fully bound"));
    assert!(check(Stage::Vertex, 1, Some(1), true).unwrap_err().contains("not bound"));
    assert!(check(Stage::Pixel, 0, Some(1), true).unwrap_err().contains("root descriptor"));
    assert!(check(Stage::Hull, 0, Some(1), false).unwrap_err().contains("denies access"));
}
