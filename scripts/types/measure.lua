---@meta

---@class carom.World
local world = {}

---Notes a result of the run, such as a time to kill. A name may be noted any number of times. A headless run prints
---the count, mean, least and most of each, the viewer plots them, and `carom sweep` and `carom fit` work from them.
---@param name string
---@param value number finite
function world:measure(name, value) end
