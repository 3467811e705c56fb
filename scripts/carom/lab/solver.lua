-- Finds a point of the unit cube at which some residuals vanish. A simulation gives no derivatives, its results move in
-- steps of a tick or a bounce, and in places it gives none. So the cube is sampled evenly, and from the best samples
-- in turn Levenberg-Marquardt steps descend, on slopes that are measured over a span which narrows as they arrive.
local copy = require "carom.copy"

local solver = {}

---@class carom.SolverPoint
---@field at number[] each from 0 to 1
---@field residuals? number[] nil where there is no result
---@field cost number the sum of their squares, or infinity

---@class carom.SolverProblem
---@field dimensions integer
---@field evaluate fun(at: number[]): number[]? the residuals there
---@field weigh fun(samples: carom.SolverPoint[]): number[] what to multiply each residual by, given the first samples
---@field tolerance number the weighted residual that is good enough
---@field budget integer the most evaluations

---@class carom.Search: carom.SolverProblem
---@field weights number[]
---@field best carom.SolverPoint

---Weighted residuals below this are not worth another run.
solver.EXACT = 1e-6

local WIDEST_SPAN, NARROWEST_SPAN, MOST_STEPS = 0.25, 1e-7, 40

---@param a number[]
---@param b number[]
---@return number
local function dot(a, b)
  local sum = 0.0
  for i, value in ipairs(a) do
    sum = sum + value * b[i]
  end
  return sum
end

---@param search carom.Search
---@param point carom.SolverPoint whose residuals are not weighted yet
---@return carom.SolverPoint
local function score(search, point)
  for i, residual in ipairs(point.residuals or {}) do
    point.residuals[i] = residual * search.weights[i]
  end
  point.cost = point.residuals and dot(point.residuals, point.residuals) or math.huge
  if point.cost < search.best.cost then search.best = point end
  return point
end

---@param search carom.Search
---@param at number[]
---@return carom.SolverPoint point without a result once the budget is spent
local function visit(search, at)
  search.budget = search.budget - 1
  return score(search, { at = at, residuals = search.budget >= 0 and search.evaluate(at) or nil, cost = math.huge })
end

---@param point carom.SolverPoint
---@param tolerance number
---@return boolean
local function is_within(point, tolerance)
  for _, residual in ipairs(point.residuals or { math.huge }) do
    if math.abs(residual) > tolerance then return false end
  end
  return true
end

---The centre, two opposite corners, and then an additive recurrence on the generalised golden ratio, which leaves
---no large hole however many points are taken.
---@param number integer from 1
---@param dimensions integer
---@return number[]
local function sample_at(number, dimensions)
  local ratio, at, stride = 2.0, {}, 1.0
  for _ = 1, 30 do
    ratio = (1 + ratio) ^ (1 / (dimensions + 1))
  end
  for axis = 1, dimensions do
    stride = stride / ratio
    at[axis] = ({ 0.5, 0, 1 })[number] or (0.5 + (number - 3) * stride) % 1
  end
  return at
end

---Solves a symmetric positive definite system by elimination, in place.
---@param rows number[][] each ends with its right-hand side
---@return number[]
local function solve_linear(rows)
  local size, solution = #rows, {}
  for pivot = 1, size do
    for row = 1, size do
      local factor = row == pivot and 0 or rows[row][pivot] / rows[pivot][pivot]
      for column = pivot, size + 1 do
        rows[row][column] = rows[row][column] - factor * rows[pivot][column]
      end
    end
  end
  for row = 1, size do
    solution[row] = rows[row][size + 1] / rows[row][row]
  end
  return solution
end

---Measures how the residuals change along each axis, between the points a span away on either side.
---@param search carom.Search
---@param point carom.SolverPoint
---@param span number
---@return number[][] slopes by axis
---@return carom.SolverPoint best of the points that this took, the given one included
local function survey(search, point, span)
  local slopes, best = {}, point
  for axis = 1, search.dimensions do
    local ends = {}
    for side, offset in ipairs { -span, span } do
      local at = copy(point.at)
      at[axis] = math.max(0, math.min(1, at[axis] + offset))
      local probe = at[axis] ~= point.at[axis] and visit(search, at) or point
      ends[side] = probe.residuals and probe or point
      if probe.cost < best.cost then best = probe end
    end
    local width = ends[2].at[axis] - ends[1].at[axis]
    slopes[axis] = {}
    for i = 1, #point.residuals do
      slopes[axis][i] = width > 0 and (ends[2].residuals[i] - ends[1].residuals[i]) / width or 0
    end
  end
  return slopes, best
end

---Where the damped Gauss-Newton step leads. An axis that is pressed against a face of the cube stays there.
---@param point carom.SolverPoint
---@param slopes number[][]
---@param damping number a share of the steepest axis's curvature
---@return number[]? at nil where everything is flat
local function stepped(point, slopes, damping)
  local free, rows, steepest = {}, {}, 0
  for axis, slope in ipairs(slopes) do
    local pull = -dot(slope, point.residuals)
    if not (point.at[axis] == 0 and pull < 0 or point.at[axis] == 1 and pull > 0) then
      free[#free + 1], steepest = axis, math.max(steepest, dot(slope, slope))
    end
  end
  if not (steepest > 0 and steepest < math.huge) then return nil end
  for row, axis in ipairs(free) do
    rows[row] = {}
    for column, other in ipairs(free) do
      rows[row][column] = dot(slopes[axis], slopes[other]) + (row == column and damping * steepest or 0)
    end
    rows[row][#free + 1] = -dot(slopes[axis], point.residuals)
  end
  local at = copy(point.at)
  for row, change in ipairs(solve_linear(rows)) do
    at[free[row]] = math.max(0, math.min(1, at[free[row]] + change))
  end
  return at
end

---@param search carom.Search
---@param point carom.SolverPoint with a result
local function descend(search, point)
  local span = WIDEST_SPAN / 4
  for _ = 1, MOST_STEPS do
    if is_within(point, solver.EXACT) or span < NARROWEST_SPAN or search.budget <= 0 then return end
    local slopes, best = survey(search, point, span)
    for _, damping in ipairs { 1e-9, 1e-2, 1 } do
      local at = stepped(point, slopes, damping)
      local tried = at and visit(search, at) or point
      if tried.cost < best.cost then best = tried end
      if not at or tried.cost < point.cost then break end
    end
    local moved = 0
    for axis, value in ipairs(best.at) do
      moved = math.max(moved, math.abs(value - point.at[axis]))
    end
    point, span = best, math.min(math.max(moved, span / 4), WIDEST_SPAN)
  end
end

---@param problem carom.SolverProblem
---@return carom.SolverPoint best
function solver.solve(problem)
  local search = copy(problem) --[[@as carom.Search]]
  local waiting, taken = {}, 6 + 6 * problem.dimensions
  for number = 1, taken do
    local at = sample_at(number, problem.dimensions)
    waiting[number] = { at = at, residuals = problem.evaluate(at), cost = math.huge }
  end
  search.weights, search.best, search.budget = problem.weigh(waiting), waiting[1], problem.budget - taken
  for _, point in ipairs(waiting) do
    score(search, point)
  end
  while true do
    local most_hopeful = 1
    for number, point in ipairs(waiting) do
      if point.cost < waiting[most_hopeful].cost then most_hopeful = number end
    end
    local start = table.remove(waiting, most_hopeful)
    if start.residuals then descend(search, start) end
    if is_within(search.best, problem.tolerance) or search.budget <= 0 then return search.best end
    for _ = 1, 8 * problem.dimensions do
      taken = taken + 1
      waiting[#waiting + 1] = visit(search, sample_at(taken, problem.dimensions))
    end
  end
end

return solver
