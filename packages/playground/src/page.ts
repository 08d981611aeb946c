// The controls, and what they show. Whatever comes from the source is only ever set as text.

import type { Diagnostic, Resource } from "hlslc";
import mandelbrot from "../../../examples/mandelbrot.hlsl";
import particles from "../../../examples/particles.hlsl";
import triangle from "../../../examples/triangle.hlsl";
import { listingPane, mark, rangeOf, setText, sourcePane } from "./editor.js";
import { fromFragment, type State, toFragment } from "./link.js";
import { Runner } from "./runner.js";
import type { Outcome } from "./worker.js";

const EXAMPLES: Record<string, Omit<State, "target">> = {
  "Mandelbrot set": { source: mandelbrot, flags: "-T cs_6_0" },
  Particles: { source: particles, flags: "-T cs_6_0" },
  "Triangle: vertex": { source: triangle, flags: "-T vs_6_0 -E vertex" },
  "Triangle: pixel": { source: triangle, flags: "-T ps_6_0 -E pixel" },
};
/** Browsers limit how often a page may change its address. */
const LINK_DELAY_MILLISECONDS = 400;

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const [example, target] = ["example", "target"].map(element<HTMLSelectElement>);
const [flags, status, download] = [element<HTMLInputElement>("flags"), element("status"), element<HTMLButtonElement>("download")];
const [source, listing] = [sourcePane(element("source"), compile), listingPane(element("listing"))];
const runner = new Runner(show);
let shader: Outcome["shader"];
let linkTimer: ReturnType<typeof setTimeout> | undefined;

function state(): State {
  return { source: source.state.doc.toString(), flags: flags.value, target: target.value === "spirv" ? "spirv" : "dxil" };
}

function restore(saved: State): void {
  [flags.value, target.value] = [saved.flags, saved.target];
  setText(source, saved.source);
  compile();
}

function updateLink(): void {
  history.replaceState(null, "", toFragment(state()));
}

function compile(): void {
  const words = flags.value.match(/(?:[^\s"]+|"[^"]*")+/g)?.map((word) => word.replaceAll('"', "")) ?? [];
  [status.textContent, download.disabled] = ["Compiling…", true];
  runner.run({ source: state().source, flags: target.value === "spirv" ? [...words, "-spirv"] : words });
  clearTimeout(linkTimer);
  linkTimer = setTimeout(updateLink, LINK_DELAY_MILLISECONDS);
}

function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (string | Node)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function problem({ severity, message, location }: Diagnostic): HTMLElement {
  const button = create("button", `${location ? `Line ${location.line}: ` : ""}${severity}: ${message}`);
  button.className = severity;
  button.onclick = () => {
    if (!location) return flags.focus();
    const { from, to } = rangeOf(source.state.doc, location);
    source.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    source.focus();
  };
  return create("li", button);
}

function binding({ name, kind, registerClass, binding, space }: Resource): HTMLElement {
  const place = registerClass ? `${registerClass}${binding}, space ${space}` : `binding ${binding}, set ${space}`;
  const words = kind.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return create("tr", ...[name, words, binding === undefined ? "unbound" : place].map((text) => create("td", text)));
}

function show(outcome: Outcome): void {
  shader = outcome.shader;
  mark(source, outcome.diagnostics);
  element("problems").replaceChildren(...outcome.diagnostics.map(problem));
  document.body.classList.toggle("stale", !shader);
  download.disabled = !shader;
  status.textContent = shader ? `${shader.bytes.length} bytes in ${shader.milliseconds.toFixed(1)} ms` : "Does not compile";
  if (shader) {
    setText(listing, shader.listing);
    element("bindings").replaceChildren(...shader.resources.map(binding));
  }
}

function openLink(): void {
  const linked = fromFragment(location.hash);
  element("notice").hidden = linked !== undefined || location.hash.length <= 1;
  restore(linked ?? { ...EXAMPLES["Mandelbrot set"], target: "dxil" });
}

example.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
example.onchange = () => example.value && restore({ ...state(), ...EXAMPLES[example.value] });
target.onchange = flags.oninput = compile;
download.onclick = () => {
  const link = create("a");
  link.href = URL.createObjectURL(new Blob(shader ? [shader.bytes] : []));
  link.download = shader?.listing.startsWith("; SPIR-V") ? "shader.spv" : "shader.dxil";
  link.click();
  URL.revokeObjectURL(link.href);
};
element("share").onclick = async () => {
  updateLink();
  const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  status.textContent = copied ? "Link copied" : "The link is in the address bar";
};
onhashchange = openLink;
openLink();
