// Builds dist/hlslc.wasm. HLSLC_PROFILE=dev builds it unoptimised, which is quicker.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";

const target = "wasm32-unknown-unknown";
const profile = process.env.HLSLC_PROFILE ?? "wasm";
const folder = "../../target";
const options = ["--package", "hlslc-wasm", "--target", target, "--profile", profile, "--target-dir", folder];
execFileSync("cargo", ["build", "--locked", ...options], { stdio: "inherit" });
copyFileSync(`${folder}/${target}/${profile === "dev" ? "debug" : profile}/hlslc_wasm.wasm`, "dist/hlslc.wasm");
