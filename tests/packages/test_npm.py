"""The npm package, packed and installed elsewhere, and the VS Code extension."""

import shutil
import zipfile

from installing import EXAMPLE, expected, succeed
from tools import ROOT

PACKAGES = ROOT / "packages"
SCRIPT = """
import { readFileSync, writeFileSync } from "node:fs";
import { load } from "hlslc";

const output = (await load()).compile(readFileSync("example.hlsl", "utf8"), { flags: ["-T", "cs_6_0"] });
writeFileSync("from-node", output.bytes);
"""


def test_the_package_passes_its_tests_and_works_once_installed(tmp_path):
    succeed("npm", "pack", "--pack-destination", tmp_path, cwd=PACKAGES / "npm")
    succeed("npm", "test", cwd=PACKAGES / "npm")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    succeed("npm", "install", "--no-audit", *tmp_path.glob("*.tgz"), cwd=tmp_path)
    shutil.copy(EXAMPLE, tmp_path / "example.hlsl")
    for name in ("use.js", "use.ts"):
        (tmp_path / name).write_text(SCRIPT)
    succeed("node", "use.js", cwd=tmp_path)
    assert (tmp_path / "from-node").read_bytes() == expected(tmp_path)
    types = ["--types", "node", "--typeRoots", PACKAGES / "node_modules/@types"]
    succeed(
        PACKAGES / "node_modules/.bin/tsc",
        "--strict",
        "--noEmit",
        "--module",
        "nodenext",
        *types,
        "use.ts",
        cwd=tmp_path,
    )


def test_the_extension_is_packaged():
    succeed("npm", "run", "vscode", cwd=PACKAGES)
    assert "extension/dist/extension.js" in zipfile.ZipFile(PACKAGES / "vscode/dist/hlslc.vsix").namelist()
