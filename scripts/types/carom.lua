---@meta carom

---What `require "carom"` returns. Lengths are in metres and times in seconds; the axes are right-handed with Y up.
---@class carom
local carom = {}

---Makes a path relative to the folder of the calling script. An absolute path stays as it is.
---@param path string
---@return string
function carom.beside(path) end

return carom
