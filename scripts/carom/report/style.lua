-- The style sheet of a report.
return [[
:root { --ink: #1c2330; --dim: #566175; --rule: #dde2ea; --error: #cf3a3a; --warning: #b86a00; --spawn: #1f6fd0;
  --objective: #8250c8; --opened: #1d9150; }
body { margin: 0 auto; max-width: 1180px; padding: 24px 20px 60px; color: var(--ink); background: #fff;
  font: 15px/1.45 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; }
h2 { margin: 40px 0 6px; padding-top: 14px; border-top: 1px solid var(--rule); font-size: 21px; }
h3 { margin: 22px 0 8px; font-size: 16px; }
p { margin: 6px 0; }
a { color: var(--spawn); }
nav a { margin-right: 14px; }
.dim, figcaption { color: var(--dim); }
.figures { display: grid; gap: 14px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 480px), 1fr)); }
.figures.single { grid-template-columns: minmax(0, 860px); }
.figures.wide { grid-template-columns: minmax(0, 1fr); }
figure { margin: 0; break-inside: avoid; }
.card { padding: 10px; border: 1px solid var(--rule); border-radius: 8px; break-inside: avoid; }
.card:target { outline: 2px solid var(--spawn); }
.pictures { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; margin-top: 8px; }
.pictures > * { width: 100%; aspect-ratio: 400 / 260; border-radius: 4px; }
pre { margin: 8px 0 0; padding: 6px 8px; background: #f4f6f9; border-radius: 4px; font-size: 12px;
  white-space: pre-wrap; }
.badge { display: inline-block; min-width: 12px; padding: 0 7px; border-radius: 11px; color: #fff; font-size: 13px;
  text-align: center; background: var(--color); white-space: nowrap; }
.error, .closed { --color: var(--error); } .warning { --color: var(--warning); } .spawn { --color: var(--spawn); }
.objective { --color: var(--objective); } .opened { --color: var(--opened); } .pickup { --color: #12909c; }
.former, .unsearched, .shooter { --color: #39445a; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--rule); text-align: right; font-weight: normal; }
th[scope=row] { text-align: left; white-space: nowrap; }
th[scope=col] { vertical-align: bottom; font-size: 13px; overflow-wrap: normal; }
tr.team { background: #f4f6f9; }
td.best { font-weight: bold; } td.none { color: var(--error); }
td small { color: var(--color); white-space: nowrap; }
.key { display: flex; gap: 8px; align-items: center; margin: 8px 0; }
.key i { width: 220px; height: 12px; border-radius: 3px; }
.definitions { position: absolute; width: 0; height: 0; }
.plan { display: block; width: 100%; max-height: 760px; background: #f7f8fb; border-radius: 4px; }
.squares { fill: none; stroke-width: 1.04; shape-rendering: crispEdges; }
.faint { opacity: .22; }
.walls { fill: none; stroke: #141922; stroke-width: 1.3; stroke-linecap: square; vector-effect: non-scaling-stroke; }
.mark circle { fill: var(--color); stroke: #fff; stroke-width: 1.2; }
.mark text { fill: #fff; font-size: 9.5px; font-weight: bold; text-anchor: middle; }
.mark path { fill: none; stroke: var(--color); stroke-width: 2; stroke-linejoin: round;
  vector-effect: non-scaling-stroke; }
.mark.former path { stroke-dasharray: 4 3; stroke-width: 1.5; }
.mark.patch path { stroke-width: 6; stroke-linecap: round; opacity: .35; }
.scale path { fill: none; stroke: var(--dim); } .scale text { fill: var(--dim); font-size: 11px; }
]]
