-- The forms that results are written in. Each is a function of a result as it arrives, and one of them all at the end.
local json = require "carom.json"
local text = require "carom.text"

local xml = text.xml

---@class carom.Totals
---@field passed integer
---@field failed integer
---@field skipped integer

---@class carom.Report
---@field result? fun(result: carom.SpecResult, results: carom.SpecResult[]) `results` ends with this one
---@field output? fun(printed: string, latest: carom.SpecResult) what was printed after that result
---@field finish? fun(results: carom.SpecResult[])

---@type table<string, carom.Report>
local reports = { plain = {}, tap = {}, junit = {} }

---@param results carom.SpecResult[]
---@return carom.Totals
local function totals_of(results)
  local totals = { passed = 0, failed = 0, skipped = 0 }
  for _, result in ipairs(results) do
    totals[result.status] = totals[result.status] + 1
  end
  return totals
end

---@param result carom.SpecResult
---@return string
local function title_of(result)
  return text.line(result.name .. (result.index and " [" .. result.index .. "]" or ""))
end

---@param result carom.SpecResult a failed one
---@return string
local function details_of(result)
  local lines = { result.message, ("seed:     %d"):format(result.seed) }
  if result.picture then lines[#lines + 1] = "picture:  " .. result.picture end
  lines[#lines + 1] = "again:    " .. result.command
  return text.block(table.concat(lines, "\n"))
end

---@param prefix string
---@return fun(printed: string)
local function output_printer(prefix)
  return function(printed)
    if printed ~= "" then print(text.indent(text.block(printed), prefix)) end
  end
end

reports.plain.output, reports.tap.output = output_printer "       | ", output_printer "# "

function reports.junit.output(printed, latest)
  latest.output = latest.output .. printed
end

function reports.plain.result(result, results)
  local previous = results[#results - 1]
  if not previous or previous.file ~= result.file then print(text.line(result.file)) end
  local label = ({ passed = "ok  ", failed = "FAIL", skipped = "skip" })[result.status]
  local reason = result.status == "skipped" and result.message and " (" .. text.line(result.message) .. ")" or ""
  print(("  %s %s%s"):format(label, title_of(result), reason))
  reports.plain.output(result.output, result)
end

function reports.plain.finish(results)
  for _, result in ipairs(results) do
    if result.status == "failed" then
      print(("\nFAIL %s\n%s"):format(title_of(result), text.indent(details_of(result), "  ")))
    end
  end
  local totals = totals_of(results)
  local skipped = totals.skipped > 0 and (", %d skipped"):format(totals.skipped) or ""
  print(("\n%d passed, %d failed%s"):format(totals.passed, totals.failed, skipped))
end

function reports.tap.result(result, results)
  if #results == 1 then print "TAP version 13" end
  reports.tap.output(result.output, result)
  local title = title_of(result):gsub("[\\#]", "\\%0")
  local directive = result.status == "skipped" and " # SKIP " .. text.line(result.message or "pending") or ""
  print(("%s %d - %s%s"):format(result.status == "failed" and "not ok" or "ok", #results, title, directive))
  if result.status ~= "failed" then return end
  print "  ---"
  for _, key in ipairs { "message", "file", "line", "seed", "picture", "command" } do
    if result[key] then print(("  %s: %s"):format(key, json.encode(result[key]))) end
  end
  print "  ..."
end

function reports.tap.finish(results)
  print("1.." .. #results)
end

---@param results carom.SpecResult[]
---@return string attributes
local function junit_counts(results)
  local totals, seconds = totals_of(results), 0
  for _, result in ipairs(results) do
    seconds = seconds + result.seconds
  end
  local form = 'tests="%d" failures="%d" errors="0" skipped="%d" time="%.3f"'
  return form:format(#results, totals.failed, totals.skipped, seconds)
end

---@param result carom.SpecResult
local function print_junit_case(result)
  local file = xml(result.file)
  local form = '    <testcase name="%s" classname="%s" file="%s" line="%d" time="%.3f">'
  print(form:format(xml(title_of(result)), file, file, result.line, result.seconds))
  if result.status == "failed" then
    local headline = result.message:match "[^\n]*"
    print(('      <failure message="%s">%s</failure>'):format(xml(headline), xml(details_of(result))))
  elseif result.status == "skipped" then
    print(('      <skipped message="%s"/>'):format(xml(result.message or "pending")))
  end
  if result.output ~= "" then print(("      <system-out>%s</system-out>"):format(xml(result.output))) end
  print "    </testcase>"
end

function reports.junit.finish(results)
  local suites = {}
  for number, result in ipairs(results) do
    if number == 1 or results[number - 1].file ~= result.file then suites[#suites + 1] = {} end
    table.insert(suites[#suites], result)
  end
  print(('<?xml version="1.0" encoding="UTF-8"?>\n<testsuites %s>'):format(junit_counts(results)))
  for _, suite in ipairs(suites) do
    print(('  <testsuite name="%s" %s>'):format(xml(suite[1].file), junit_counts(suite)))
    for _, result in ipairs(suite) do
      print_junit_case(result)
    end
    print "  </testsuite>"
  end
  print "</testsuites>"
end

return reports
