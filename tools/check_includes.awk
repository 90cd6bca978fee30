# Reads CMakeLists.txt and then the files of src/. See tools/check_includes.

function complain(file, line, text) {
  printf "%s:%d: error: %s\n", file, line, text
  failed = 1
}

# `call` is the text between the brackets of one warpfield_module(...), which starts on `line`.
function declare(call, line,    words, count, i) {
  count = split(call, words)
  modules[++module_count] = words[1]
  position[words[1]] = module_count
  declared_on[words[1]] = line
  for (i = 2; i <= count; ++i) named[words[1], words[i]] = 1
}

{ sub(/\r$/, "") }

FILENAME == "CMakeLists.txt" {
  sub(/#.*/, "")
  if (sub(/^[ \t]*warpfield_module[ \t]*\(/, "")) call_line = FNR
  if (!call_line) next
  call = call " " $0
  if (sub(/\).*/, "", call)) {
    declare(call, call_line)
    call = ""
    call_line = 0
  }
  next
}

FNR == 1 {
  split(FILENAME, folders, "/")
  module = folders[2]
  if (!(module in position) && !reported[module]++)
    complain(FILENAME, 1, "src/" module " is no module. Each folder of src/ needs a warpfield_module line in CMakeLists.txt.")
}

(module in position) && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
  split($0, quoted, /["<>]/)
  header = quoted[2]
  other = header
  sub(/\/.*/, "", other)
  if (header ~ /(^|\/)\.\.?\//) {
    complain(FILENAME, FNR, header " is a relative path. Write it from src/, so that it starts with its module.")
  } else if (other != header && other != module && (other in position)) {
    included[module, other] = 1
    if (!((module, other) in named))
      complain(FILENAME, FNR, module " may not include " header ". A module includes only the modules named on its own " \
        "warpfield_module line (CMakeLists.txt:" declared_on[module] ").")
  }
}

END {
  for (i = 1; i <= module_count; ++i) {
    for (j = 1; j <= module_count; ++j) {
      module = modules[i]
      other = modules[j]
      if (!((module, other) in named)) continue
      if (j >= i) {
        complain("CMakeLists.txt", declared_on[module], module " may not name " other \
          ". A module names only those declared above it, so that there is no cycle.")
      } else if (!((module, other) in included)) {
        complain("CMakeLists.txt", declared_on[module], module " names " other \
          ", but includes nothing from it. Take it off the line.")
      }
    }
  }
  exit failed
}
