import type { CompileOptions, Diagnostic, Output, Reflection } from "./types.js";

export type * from "./types.js";

/** Why there is no output. Its message is what the command prints. */
export class CompileError extends Error {
  override name = "CompileError";

  constructor(
    message: string,
    readonly diagnostics: Diagnostic[],
  ) {
    super(message);
  }
}

type Operation = "compile" | "disassemble" | "reflect";
type Exports = Record<Operation, () => void> & { memory: WebAssembly.Memory; reserve(length: number): number };
type Summary = Omit<Output, "bytes" | "pdb"> & { ok: boolean; pdbName: string | null };

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** Keep one: work on headers that have not changed is done once. */
export class Compiler {
  /** Absent after a trap, until the next call. */
  #exports: Exports | undefined;
  #include: CompileOptions["include"];
  #results: Uint8Array<ArrayBuffer>[] | undefined;

  private constructor(private readonly module: WebAssembly.Module) {}

  /** @internal */
  static async start(module: WebAssembly.Module): Promise<Compiler> {
    const compiler = new Compiler(module);
    compiler.#exports = (await WebAssembly.instantiate(module, compiler.#imports())).exports as unknown as Exports;
    return compiler;
  }

  /** Throws a {@link CompileError} if the source or the flags are wrong. */
  compile(source: string, { flags, path = "shader.hlsl", include }: CompileOptions): Output {
    // JSON would keep half of a surrogate pair, which is no character.
    const words = [path, source, ...flags].map((word) => decoder.decode(encoder.encode(word)));
    const [summary, bytes, pdb] = this.#call("compile", encoder.encode(JSON.stringify(words)), include);
    const { messages, diagnostics, dependencies, pdbName } = summary;
    return { bytes, messages, diagnostics, dependencies, ...(pdbName ? { pdb: { name: pdbName, bytes: pdb } } : {}) };
  }

  /** A compiled shader as text. */
  disassemble(shader: Uint8Array): string {
    return decoder.decode(this.#call("disassemble", shader)[1]);
  }

  /** A compiled shader's interface. */
  reflect(shader: Uint8Array): Reflection {
    return JSON.parse(decoder.decode(this.#call("reflect", shader)[1]));
  }

  #instance(): Exports {
    return (this.#exports ??= new WebAssembly.Instance(this.module, this.#imports()).exports as unknown as Exports);
  }

  #imports(): WebAssembly.Imports {
    const view = (start: number, length: number) => new Uint8Array(this.#instance().memory.buffer, start >>> 0, length);
    const read_file = (start: number, length: number) => {
      const contents = this.#include?.(decoder.decode(view(start, length)));
      if (contents === undefined || contents === null) return 0;
      this.#put(typeof contents === "string" ? encoder.encode(contents) : contents);
      return 1;
    };
    return { host: { read_file, take: (start: number, length: number) => this.#results?.push(view(start, length).slice()) } };
  }

  #put(bytes: Uint8Array): void {
    const start = this.#instance().reserve(bytes.length) >>> 0;
    new Uint8Array(this.#instance().memory.buffer).set(bytes, start);
  }

  #call(operation: Operation, input: Uint8Array, include?: CompileOptions["include"]): [Summary, ...Uint8Array<ArrayBuffer>[]] {
    if (this.#results) throw new Error("a Compiler cannot be used from its own include callback");
    const results: Uint8Array<ArrayBuffer>[] = [];
    [this.#include, this.#results] = [include, results];
    try {
      this.#put(input);
      this.#instance()[operation]();
    } catch (thrown) {
      this.#exports = undefined;
      throw explained(thrown, operation);
    } finally {
      [this.#include, this.#results] = [undefined, undefined];
    }
    const summary: Summary = JSON.parse(decoder.decode(results[0]));
    if (!summary.ok) throw new CompileError(summary.messages, summary.diagnostics);
    return [summary, ...results.slice(1)];
  }
}

/** What an include callback throws stays as it is. */
function explained(thrown: unknown, operation: Operation): unknown {
  const isTrap = thrown instanceof WebAssembly.RuntimeError;
  const isTooDeep = thrown instanceof Error && /call stack|too much recursion|out of bounds/.test(thrown.message);
  if (!isTrap && !isTooDeep) return thrown;
  const trapped = operation === "compile" ? "the compiler ran out of memory, or has a bug" : "the shader is damaged";
  const message = isTooDeep ? "the program is nested too deeply for this JavaScript engine's stack" : trapped;
  const unplaced = { name: null, location: null, includedFrom: [], notes: [], replacement: null };
  return new CompileError(`error: ${message}`, [{ severity: "error", message, ...unplaced }]);
}

/** Gets a compiler ready. `wasm` is the module or its address, if it is not beside this script. */
export async function load(wasm: string | URL | BufferSource = new URL("hlslc.wasm", import.meta.url)): Promise<Compiler> {
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return Compiler.start(await WebAssembly.compile(wasm));
  const response = await fetch(wasm);
  if (!response.ok) throw new Error(`cannot load ${wasm}: status ${response.status}`);
  return load(await response.arrayBuffer());
}
