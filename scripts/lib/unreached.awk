# Reads a list of functions, and then the output of `wasm-opt --print-call-graph`. Prints those, and
# each function that is only ever called through them.
BEGIN { FS = "\"" }
FNR == NR { listed[$0]; next }
/ -> .*\/\/ call$/ { callees[$2] = callees[$2] " " $4; next }
/^  ".*fillcolor="white"/ { defined[$2] }
# An export, or an entry of the table.
/^  ".*(fillcolor="gray"|rounded")/ { reach($2) }

function reach(name) {
  if (name in listed || name in reached) return
  reached[name]
  queue[++queued] = name
}

END {
  for (place = 1; place <= queued; place++) {
    count = split(callees[queue[place]], names, " ")
    for (each = 1; each <= count; each++) reach(names[each])
  }
  for (name in listed) defined[name]
  for (name in defined) if (!(name in reached)) print name
}
