-- The value of a sum as a user types it, such as "180*0.0254". It is parsed here, and never run as code.

local MOST_CHARACTERS = 200

---Each operator's precedence, the least precedence that its right side may hold, and what it does.
---@type table<string, { [1]: integer, [2]: integer, [3]: fun(a: number, b: number): number }>
local OPERATORS = {
  ["+"] = { 1, 2, function(a, b) return a + b end },
  ["-"] = { 1, 2, function(a, b) return a - b end },
  ["*"] = { 2, 3, function(a, b) return a * b end },
  ["/"] = { 2, 3, function(a, b) return a / b end },
  ["^"] = { 3, 3, function(a, b) return a ^ b end },
}

local SIGNS = { ["+"] = 1, ["-"] = -1 }

local expression

---Reads a number, a sum in brackets, or either after a sign.
---@param rest string
---@return number? value nil if the text is none of these
---@return string rest what follows it
local function operand(rest)
  local first, after = rest:match("^%s*(.?)(.*)$")
  if SIGNS[first] then
    local value, left = expression(after, OPERATORS["^"][1])
    return value and SIGNS[first] * value, left
  elseif first == "(" then
    local value, left = expression(after, 1)
    local closed = left:match("^%s*%)(.*)$")
    return closed and value, closed or left
  end
  local digits, left = rest:match("^%s*([%d.,]*)(.*)$")
  local exponent = left:match("^[eE][-+]?%d+") or ""
  local value = tonumber(digits:gsub(",", ".") .. exponent)
  return value and value + 0.0, left:sub(#exponent + 1)
end

---Reads for as long as the operators have at least that precedence.
---@param rest string
---@param least integer
---@return number? value
---@return string rest
function expression(rest, least)
  local value, left = operand(rest)
  while value do
    local symbol, after = left:match("^%s*(.?)(.*)$")
    local operator = OPERATORS[symbol]
    if not operator or operator[1] < least then break end
    local right, beyond = expression(after, operator[2])
    value, left = right and operator[3](value, right), beyond
  end
  return value, left
end

---Takes numbers with a decimal point or comma, + - * / ^ and brackets.
---@param typed string
---@return number? value nil if it is anything else
return function(typed)
  if #typed > MOST_CHARACTERS then return nil end
  local value, rest = expression(typed, 1)
  -- Fifteen digits, so that 180*0.0254 is saved as 4.572 and not as the double next to it.
  return value and not rest:find("%S") and tonumber(("%.15g"):format(value + 0.0)) or nil
end
