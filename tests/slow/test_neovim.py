"""The language server in Neovim, set up with the manual's own lines."""

import os
import re
from pathlib import Path

from installing import succeed
from tools import ROOT, TOOLS, ensure_conda

SESSION = r"""
vim.cmd.edit("a.hlsl")
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 1 end), "no diagnostic")
vim.api.nvim_win_set_cursor(0, {2, vim.diagnostic.get(0)[1].col})
vim.lsp.buf.code_action({apply = true})
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end), "no fix")
vim.lsp.buf.rename("z")
assert(vim.wait(60000, function() return vim.fn.getline(1):find(" z ") ~= nil end), "no rename")
vim.cmd.write()
"""


def test_a_fix_and_a_rename(tmp_path):
    ensure_conda(TOOLS / "neovim", ["nvim==0.12.2"])
    set_up = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1]
    (tmp_path / "session.lua").write_text(set_up + SESSION)
    source = "float main(float {} : Z) : SV_Target {{\r\n    /* é😀 */ return {};\r\n}}\r\n"
    (tmp_path / "a.hlsl").write_bytes(source.format("depth", "dpeth").encode())
    path = f"{Path(os.environ['HLSLC']).parent}{os.pathsep}{os.environ['PATH']}"
    homes = {f"XDG_{kind}_HOME": str(tmp_path / ".home") for kind in ("STATE", "DATA", "CACHE")}
    succeed(TOOLS / "neovim/bin/nvim", "--clean", "--headless", "-l", "session.lua", cwd=tmp_path, PATH=path, **homes)
    assert (tmp_path / "a.hlsl").read_bytes() == source.format("z", "z").encode()
