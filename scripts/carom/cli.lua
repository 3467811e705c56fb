-- The command line.

---@param words string[] the program's name at 0, then its arguments
---@return integer status
return function(words)
  dofile(words[1])
  return 0
end
