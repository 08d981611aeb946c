/** A range within one line. Lines and columns count from one, and columns count bytes of UTF-8. */
export interface Location {
  file: string;
  line: number;
  column: number;
  endColumn: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  /** What follows `-W` in the flag that controls a warning. */
  name: string | null;
  message: string;
  location: Location | null;
  /** Innermost first. */
  includedFrom: Location[];
  notes: { location: Location | null; message: string }[];
  /** Text that probably belongs in place of the location's. */
  replacement: string | null;
}

export interface CompileOptions {
  /** dxc's flags, such as `["-T", "ps_6_0", "-spirv"]`. */
  flags: readonly string[];
  /** Names the source in messages, and `#include` looks beside it. The default is `shader.hlsl`. */
  path?: string;
  /** Gives a file's contents, or `undefined` if there is no such file. */
  include?: (path: string) => string | Uint8Array | undefined;
}

export interface Output {
  /** A signed DXIL container, or with `-spirv` a SPIR-V module. */
  bytes: Uint8Array<ArrayBuffer>;
  /** The warnings as the command prints them. */
  messages: string;
  diagnostics: Diagnostic[];
  /** The source's path, and every file that it included. */
  dependencies: string[];
  /** For DXIL with `-Zi` or `-Zs`. */
  pdb?: { name: string; bytes: Uint8Array<ArrayBuffer> };
}

export interface Type {
  name: string;
  size?: number;
  dimensions?: number[];
  arrayStride?: number;
  rowMajor?: boolean;
  matrixStride?: number;
  members?: { name: string; offset: number; type: Type; unused?: boolean }[];
}

export interface Varying {
  name: string;
  index?: number;
  systemValue?: string;
  location?: number;
  component?: number;
  type: Type;
}

export interface Resource {
  name: string;
  kind: string;
  dimension?: string;
  registerClass?: "b" | "t" | "u" | "s";
  space?: number;
  binding?: number;
  count: number;
  writable?: boolean;
  texel?: string;
  size?: number;
  layout?: Type;
}

/** The commonest keys of what `--reflect` writes. The manual's page on reflection has them all. */
export interface Reflection {
  version: number;
  target: "dxil" | "spirv";
  entryPoints: { name: string; stage: string; threads?: number[]; inputs: Varying[]; outputs: Varying[] }[];
  resources: Resource[];
  pushConstants: { name: string; layout: Type }[];
  specializationConstants: { name: string; id: number; type: string; default: number | boolean }[];
}
