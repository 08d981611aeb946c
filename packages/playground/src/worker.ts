// Compiles away from the page, so that a slow shader never freezes it.

import { CompileError, type Diagnostic, load, type Resource } from "hlslc";
import wasm from "hlslc/hlslc.wasm";

export interface Job {
  source: string;
  flags: string[];
}

export interface Outcome {
  diagnostics: Diagnostic[];
  shader?: { bytes: Uint8Array<ArrayBuffer>; listing: string; resources: Resource[]; milliseconds: number };
}

const loading = load(new URL(wasm, import.meta.url));

async function run({ source, flags }: Job): Promise<Outcome> {
  try {
    const [compiler, start] = [await loading, performance.now()];
    const { bytes, diagnostics } = compiler.compile(source, { flags });
    const [milliseconds, listing] = [performance.now() - start, compiler.disassemble(bytes)];
    return { diagnostics, shader: { bytes, listing, resources: compiler.reflect(bytes).resources, milliseconds } };
  } catch (thrown) {
    if (thrown instanceof CompileError) return thrown;
    const unplaced = { name: null, location: null, includedFrom: [], notes: [], replacement: null };
    return { diagnostics: [{ severity: "error", message: String(thrown), ...unplaced }] };
  }
}

onmessage = async ({ data }: MessageEvent<Job>) => {
  const { diagnostics, shader } = await run(data);
  postMessage({ diagnostics, shader });
};
