-- The steps of neovim.py. An error here makes `nvim -l` exit with a failure.

local function await(what, holds)
  assert(vim.wait(20000, holds, 10), "timed out: " .. what)
end

local function line(buffer, number)
  return vim.api.nvim_buf_get_lines(buffer, number - 1, number, true)[1]
end

local function put_cursor_on(number, word)
  vim.api.nvim_win_set_cursor(0, { number, line(0, number):find(word, 1, true) - 1 })
end

local function ask(method, parameters)
  local client = vim.lsp.get_clients({ name = "glkiln" })[1]
  parameters = parameters or vim.lsp.util.make_position_params(0, client.offset_encoding)
  local reply = assert(client:request_sync(method, parameters, 20000, 0))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

vim.cmd("filetype on")
dofile("setup.lua")
vim.cmd.edit("größe.frag")
local shader = vim.api.nvim_get_current_buf()
local function errors()
  return vim.diagnostic.get(shader, { severity = vim.diagnostic.severity.ERROR })
end

await("a diagnostic", function() return #errors() == 1 end)
local found = errors()[1]
assert(line(shader, found.lnum + 1):sub(found.col + 1, found.end_col) == "colour", vim.inspect(found))

put_cursor_on(6, "colour")
vim.lsp.buf.code_action({ apply = true })
await("the quick fix", function() return line(shader, 6):find("*/ color =", 1, true) and #errors() == 0 end)

put_cursor_on(6, "gain")
assert(ask("textDocument/hover").contents.value:find("Offset 12"))
assert(vim.endswith(ask("textDocument/definition")[1].uri, "/lib.glsl"))

vim.lsp.buf.rename("power")
await("the rename", function() return line(shader, 6):find("].power)", 1, true) end)
assert(line(vim.fn.bufnr("lib.glsl"), 1) == "struct Inner { vec3 tint; float power; };")

-- The include is changed but not saved, and the line is unfinished.
vim.api.nvim_buf_set_lines(shader, 6, 6, true, { "    b.inner[1]. " })
vim.api.nvim_win_set_cursor(0, { 7, 15 })
local function labels()
  return vim.tbl_map(function(item) return item.label end, ask("textDocument/completion"))
end
await("the members", function() return vim.deep_equal(labels(), { "tint", "power" }) end)

print("Neovim: diagnostics, quick fix, hover, definition, rename and completion work\n")
