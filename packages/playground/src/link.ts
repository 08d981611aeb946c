// The page's state in an address's fragment, which is never sent to a server.

import lz from "lz-string";

export interface State {
  source: string;
  flags: string;
  target: "dxil" | "spirv";
}

export function toFragment(state: State): string {
  return `#${lz.compressToEncodedURIComponent(JSON.stringify(state))}`;
}

/** `undefined` for a link that has been cut short or changed. */
export function fromFragment(fragment: string): State | undefined {
  try {
    const { source, flags, target } = JSON.parse(lz.decompressFromEncodedURIComponent(fragment.slice(1)));
    const isWhole = typeof source === "string" && typeof flags === "string" && ["dxil", "spirv"].includes(target);
    return isWhole ? { source, flags, target } : undefined;
  } catch {
    return undefined;
  }
}
