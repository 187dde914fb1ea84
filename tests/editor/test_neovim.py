"""The committed set-up for Neovim, end to end."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

SNIPPET = Path(__file__).parents[2] / "editors" / "neovim.lua"
SESSION = """
dofile(arg[1])
vim.cmd("filetype on | edit m.pgm")
local function wait(condition) assert(vim.wait(60000, condition, 10), "timed out") end
local function failures() return vim.diagnostic.get(0, { severity = "ERROR" }) end
local function hints() return vim.lsp.inlay_hint.get({ bufnr = 0 }) end

wait(function() return #failures() > 0 and #hints() > 0 end)
local seen = { code = failures()[1].code, end_column = failures()[1].end_col }
seen.hints = vim.tbl_map(function(hint) return hint.inlay_hint.label end, hints())

vim.api.nvim_win_set_cursor(0, { 1, 2 })
vim.lsp.buf.rename("rain")
wait(function() return vim.api.nvim_get_current_line():find("rain") ~= nil end)
seen.renamed = vim.api.nvim_buf_get_lines(0, 0, -1, true)

vim.api.nvim_buf_set_lines(0, 1, 2, true, { "assert rain ⊥ β" })
wait(function() return #failures() == 0 end)
io.stdout:write(vim.json.encode(seen))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_a_session(write, tmp_path):
    write("P(α) P(β) P(γ | \\alpha, β)\nassert α ⊥ β | γ\n")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "-n", "-l", write(SESSION, "session.lua"), SNIPPET],
        env=os.environ | {"PATH": path, "XDG_STATE_HOME": str(tmp_path)},
        capture_output=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "code": "failed-assertion",
        "end_column": len("assert α ⊥ β | γ".encode()),
        "hints": ["1 param", "1 param", "4 params", "✗ fails"],
        "renamed": ["P(rain) P(β) P(γ | rain, β)", "assert rain ⊥ β | γ"],
    }
