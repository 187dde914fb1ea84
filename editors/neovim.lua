-- For init.lua, in Neovim 0.11 or later.
vim.filetype.add({ extension = { pgm = "pgm", bug = "bugs", bugs = "bugs", jags = "bugs" } })

vim.lsp.config("pgmdsl", {
  cmd = { "pgmdsl", "lsp" },
  filetypes = { "pgm", "bugs" },
  root_markers = { "pgmdsl.toml", "pyproject.toml", ".git" },
  on_attach = function(_, buffer)
    vim.bo[buffer].commentstring = "# %s"
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("pgmdsl")
