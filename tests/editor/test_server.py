import random

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio

LIGHT = """#pragma once
// How far a light reaches.
// In *metres*.
struct Light {
    float3 colour;
    float2 cone; // Inner and outer.
    float fade(float distance, out float rest) { rest = 0; return distance * RANGE; }
};
#define SCALED(light) (light.colour * 2)
cbuffer Frame { float time; Light sun; };
"""
LIT = """#include "light.hlsli"\r
Texture2D Albedo;\r
SamplerState Smooth : register(s3);\r
namespace tone { float3 map(float3 c) { return c; } float3 map(float3 c, float key) { return c * key; } }\r
#if SHADOWS\r
static float shadow = sun.colour.x;\r
#else\r
static float shadow = 1;\r
#endif\r
float4 main(float2 uv : UV) : SV_Target {\r
    /* 😀é */ float3 lit = SCALED(sun) * Albedo.Sample(Smooth, uv).rgb;\r
    return float4(tone::map(lit), shadow);\r
}\r
"""


@pytest.fixture
def editor(client):
    editor = client.editor
    editor.write("include/light.hlsli", LIGHT)
    editor.write("lit.hlsl", LIT)
    editor.write("shaders.txt", "lit.hlsl -T ps_6_0 -I include -D RANGE=4 -D SHADOWS={0,1} -Fo lit-{SHADOWS}\n")
    return editor


async def labels(editor, name, marked):
    found = await editor.client.text_document_completion_async(types.CompletionParams(**editor.at(name, marked)))
    return {item.label for item in found}


async def hover(editor, name, marked):
    return (await editor.client.text_document_hover_async(types.HoverParams(**editor.at(name, marked)))).contents.value


async def rename(editor, name, marked, new):
    edit = await editor.client.text_document_rename_async(types.RenameParams(**editor.at(name, marked), new_name=new))
    return editor.apply(edit)


async def test_diagnostics_follow_unsaved_edits_and_have_fixes(editor):
    editor.open("lit.hlsl")
    await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert not editor.client.diagnostics[editor.uri("lit.hlsl")]
    for old, new, blamed in [("* Albedo", "* Albdeo", "Albdeo"), (".rgb;", ".rgb", "rgb")]:
        editor.replace("lit.hlsl", old, new)
        await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        error = editor.client.diagnostics[editor.uri("lit.hlsl")][0]
        assert editor.covered("lit.hlsl", error.range) == blamed
        asked = types.CodeActionParams(editor.document("lit.hlsl"), error.range, types.CodeActionContext([error]))
        [fix] = await editor.client.text_document_code_action_async(asked)
        assert editor.apply(fix.edit) == {"lit.hlsl": LIT}
        editor.replace("lit.hlsl", new, old)
        await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)


async def test_a_header_is_seen_through_its_shader(editor):
    editor.open("include/light.hlsli")
    editor.open("lit.hlsl")
    assert await editor.diagnostics("include/light.hlsli") == []
    editor.replace("include/light.hlsli", "float time", "flaot time")
    [own], [led] = await editor.diagnostics("include/light.hlsli"), await editor.diagnostics("lit.hlsl")
    assert editor.covered("include/light.hlsli", own.range) == "flaot"
    assert editor.covered("lit.hlsl", led.range) == '"light.hlsli"'


async def test_a_saved_job_gets_the_back_ends_errors(editor):
    editor.open("lit.hlsl")
    editor.replace("lit.hlsl", "Albedo;", "Albedo : register(t0), Other : register(t0);")
    editor.replace("lit.hlsl", "shadow);", "Other[uint2(uv)].x);")
    [error] = await editor.diagnostics("lit.hlsl")
    assert "overlaps" in error.message


async def test_flags_are_guessed_without_a_batch(editor):
    editor.write("far/away/half.h", "float16_t low(float x) { return (float16_t)x; }")
    editor.open("new.hlsl", '#include "away/half.h"\nuint f() { return vk::RawBufferLoad<uint>(0) + (uint)low(1); }')
    assert await editor.diagnostics("new.hlsl") == []


@pytest.mark.parametrize(
    "typed, present, absent",
    [
        ("float a = sun.|", {"colour", "cone", "fade"}, {"time", "lerp"}),
        ("float a = max(1, sun.co|", {"colour", "cone"}, {"time"}),
        ("if (uv.|) {", {"x", "xy", "g"}, {"z", "lit"}),
        ("Albedo.|", {"Sample", "GatherRed", "GetDimensions"}, {"Append", "x"}),
        ("lit = tone::|", {"map"}, {"main"}),
        ("lit += |", {"lit", "uv", "time", "Albedo", "lerp", "SCALED", "float3", "return"}, {"colour"}),
        ("[|", {"unroll", "branch"}, {"lit"}),
        ("lit[|", {"lit"}, {"unroll"}),
        ("// a remark.|", set(), {"lit", "remark"}),
    ],
)
async def test_completion_in_an_unfinished_statement(editor, typed, present, absent):
    editor.open("lit.hlsl")
    editor.replace("lit.hlsl", "    return float4", f"    {typed.replace('|', '')}\r\n    return float4")
    found = await labels(editor, "lit.hlsl", f"    {typed}\r")
    assert present <= found and not absent & found


async def test_completion_of_semantics_attributes_and_headers(editor):
    editor.open("lit.hlsl", LIT + 'float4 f(uint id : ) {}\n[[vk::\n#include "\n#include <inc')
    assert {"SV_VertexID", "TEXCOORD"} <= await labels(editor, "lit.hlsl", "id : |")
    assert "push_constant" in await labels(editor, "lit.hlsl", "[[vk::|")
    assert await labels(editor, "lit.hlsl", '#include "|\n') == {"include", "light.hlsli", "lit.hlsl"}
    assert "include" in await labels(editor, "lit.hlsl", "<inc|")


async def test_hover_has_the_type_the_comment_and_each_targets_layout(editor):
    editor.open("lit.hlsl")
    editor.open("include/light.hlsli")
    assert "float3 lit" in await hover(editor, "lit.hlsl", "map(l|it)")
    assert "How far a light reaches.\nIn \\*metres\\*." in await hover(editor, "include/light.hlsli", "Li|ght sun")
    cone = await hover(editor, "include/light.hlsli", "co|ne;")
    assert "float2 Light::cone" in cone and "Inner and outer." in cone
    assert "Direct3D: offset 16 in `Frame`" in cone and "Vulkan: offset 16 in `Frame`" in cone
    albedo = await hover(editor, "lit.hlsl", "Al|bedo.")
    assert "Direct3D: register t0, space 0" in albedo and "Vulkan: binding 1, set 0" in albedo
    assert "register s3" in await hover(editor, "lit.hlsl", "(Sm|ooth")
    assert "#define SCALED(light)" in await hover(editor, "lit.hlsl", "SCA|LED")


@pytest.mark.parametrize(
    "typed, label, parameter",
    [
        ("tone::map(float3(1, 2, 3), |", "float3 tone::map(float3 c, float key)", "float key"),
        ("sun.fade(|", "float Light::fade(float distance, out float rest)", "float distance"),
        ("lit = Albedo.SampleLevel(Smooth, |", "SampleLevel(", "Coordinate"),
    ],
)
async def test_signature_help(editor, typed, label, parameter):
    editor.open("lit.hlsl")
    editor.replace("lit.hlsl", "    return float4", f"    {typed.replace('|', '')}\r\n    return float4")
    asked = types.SignatureHelpParams(**editor.at("lit.hlsl", f"    {typed}\r"))
    found = await editor.client.text_document_signature_help_async(asked)
    signature = found.signatures[found.active_signature]
    start, end = signature.parameters[found.active_parameter].label
    assert signature.label.startswith(label) and parameter in signature.label[start:end]


async def test_definition_and_references_go_through_macros_includes_and_permutations(editor):
    editor.open("lit.hlsl")
    editor.open("include/light.hlsli")
    for marked, text in [("(s|un)", "sun"), ("SCA|LED", "SCALED"), ('"li|ght.h', "")]:
        asked = types.DefinitionParams(**editor.at("lit.hlsl", marked))
        [place] = await editor.client.text_document_definition_async(asked)
        assert (editor.name(place.uri), editor.covered("include/light.hlsli", place.range)) == (
            "include/light.hlsli",
            text,
        )
    asked = types.ReferenceParams(types.ReferenceContext(True), **editor.at("include/light.hlsli", "col|our;"))
    found = await editor.client.text_document_references_async(asked)
    assert [(editor.name(it.uri), it.range.start.line) for it in found] == [
        ("include/light.hlsli", 4),
        ("include/light.hlsli", 8),
        ("lit.hlsl", 5),
    ]


async def test_rename_reaches_every_permutation(editor):
    editor.open("lit.hlsl")
    editor.open("include/light.hlsli")
    assert await rename(editor, "include/light.hlsli", "col|our;", "tint") == {
        "include/light.hlsli": LIGHT.replace("colour", "tint"),
        "lit.hlsl": LIT.replace("colour", "tint"),
    }
    assert await rename(editor, "lit.hlsl", "sha|dow);", "shade") == {"lit.hlsl": LIT.replace("shadow", "shade")}
    assert await rename(editor, "lit.hlsl", "float3 l|it", "glow") == {"lit.hlsl": LIT.replace("lit", "glow")}


@pytest.mark.parametrize(
    "marked, new",
    [
        ("float3 l|it", "shadow"),
        ("float3 l|it", "return"),
        ("float3 l|it", "RANGE"),
        ("float3 l|it", "two words"),
        ("float4 ma|in", "shade"),
        ("Sam|ple(", "Fetch"),
    ],
)
async def test_a_rename_that_changes_meaning_is_refused(editor, marked, new):
    editor.open("lit.hlsl")
    with pytest.raises(JsonRpcException) as refusal:
        await rename(editor, "lit.hlsl", marked, new)
    assert "internal" not in str(refusal.value)


async def test_rename_in_code_that_nothing_compiles(editor):
    source = "static int level;\n#if 0\nint f() { return level; }\n#endif\n"
    editor.open("alone.hlsl", source)
    assert await rename(editor, "alone.hlsl", "int le|vel", "depth") == {"alone.hlsl": source.replace("level", "depth")}
    editor.replace("alone.hlsl", "#endif\n", "#endif\nint g(int level) { return level; }")
    with pytest.raises(JsonRpcException, match="alone.hlsl:3"):
        await rename(editor, "alone.hlsl", "int le|vel", "depth")


async def test_symbols_and_semantic_tokens(editor):
    editor.open("lit.hlsl")
    document = editor.document("lit.hlsl")
    symbols = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert [symbol.name for symbol in symbols] == ["Albedo", "Smooth", "tone", "map", "map", "shadow", "main"]
    data = (await editor.client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))).data
    line, column, kinds = 0, 0, {}
    for down, right, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right + (0 if down else column)
        span = types.Range(types.Position(line, column), types.Position(line, column + length))
        kinds[editor.covered("lit.hlsl", span)] = kind
    variable, function, method, macro, comment = 0, 3, 4, 7, 8
    assert [kinds[name] for name in ("lit", "map", "Sample", "SCALED")] == [variable, function, method, macro]
    assert kinds["static float shadow = sun.colour.x;"] == comment


async def test_no_cut_and_no_bad_request_ends_the_server(editor):
    editor.open("lit.hlsl")
    with pytest.raises(JsonRpcException):
        await editor.client.text_document_hover_async(types.HoverParams(editor.document("shut"), types.Position(0, 0)))
    for end in sorted(random.Random(1).sample(range(1, len(LIT)), 60), reverse=True):
        editor.replace("lit.hlsl", editor.buffers["lit.hlsl"], LIT[:end])
        place = {"text_document": editor.document("lit.hlsl"), "position": types.Position(LIT[:end].count("\n"), 999)}
        await editor.client.text_document_completion_async(types.CompletionParams(**place))
        await editor.client.text_document_signature_help_async(types.SignatureHelpParams(**place))
        await editor.client.text_document_hover_async(types.HoverParams(**place))
    editor.replace("lit.hlsl", editor.buffers["lit.hlsl"], LIT)
    assert await editor.diagnostics("lit.hlsl") == []
