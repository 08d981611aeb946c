// HLSLC names the command, whose outputs the module's must equal.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { CompileError, load } from "hlslc";

const compiler = await load();
const pixel = { flags: ["-T", "ps_6_0"] };

test("it gives the command's bytes on both targets, with debug information too", (context) => {
  const [examples, scratch] = [new URL("../../../examples/", import.meta.url), mkdtempSync(join(tmpdir(), "hlslc-"))];
  context.after(() => rmSync(scratch, { recursive: true }));
  for (const path of ["mandelbrot.hlsl", "particles.hlsl"]) {
    for (const more of [[], ["-spirv"], ["-Zi", "-Qembed_debug"]]) {
      const flags = ["-T", "cs_6_0", ...more];
      execFileSync(process.env.HLSLC, [...flags, path, "-Fo", join(scratch, "out")], { cwd: examples });
      const { bytes } = compiler.compile(readFileSync(new URL(path, examples), "utf8"), { flags, path });
      assert.deepEqual(Buffer.from(bytes), readFileSync(join(scratch, "out")));
    }
  }
});

test("includes come from the callback, and the result can be inspected", () => {
  const files = { "lib/tint.h": "cbuffer Frame : register(b2) { float4 tint; };" };
  const source = '#include "tint.h"\nfloat4 main() : SV_Target { return tint; }';
  const output = compiler.compile(source, { flags: ["-T", "ps_6_0", "-I", "lib", "-Zs"], include: (path) => files[path] });
  assert.deepEqual(output.dependencies, ["shader.hlsl", "lib/tint.h"]);
  assert.match(output.pdb.name, /\.pdb$/);
  assert.equal(compiler.reflect(output.bytes).resources[0].binding, 2);
  assert.match(compiler.disassemble(output.bytes), /cbufferLoadLegacy/);
  assert.throws(() => compiler.reflect(new Uint8Array(9)), CompileError);
  assert.throws(() => compiler.compile(source, { ...pixel, include: () => assert.fail("mine") }), /mine/);
});

test("an error has its range and its fix", () => {
  const check = ({ diagnostics: [first] }) => first.location.column === 50 && first.replacement === "depth";
  assert.throws(() => compiler.compile("float main(float depth : Z) : SV_Target { return dpeth; }", pixel), check);
  assert.throws(() => compiler.compile("", { flags: ["-frobnicate"] }), /unknown flag/);
});

test("deep input gets a clear error, and the compiler goes on working", () => {
  const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
  for (const source of [
    `static int a = ${nested("(", "1", ")", 50_000)};`,
    `#define I(x) x\nstatic int a = ${nested("I(", "1", ")", 3000)};`,
    `#if ${nested("(", "1", ")", 5000)}\n#endif`,
    "template <int N> struct S { static const int a = S<N + 1>::a; }; static int b = S<0>::a;",
    "template <int N> int f() { return f<N + 1>(); } int g() { return f<0>(); }",
  ]) {
    assert.throws(() => compiler.compile(source, pixel), { name: "CompileError", message: /deep/ });
    assert.ok(compiler.compile("void main() {}", pixel).bytes.length > 0);
  }
});
