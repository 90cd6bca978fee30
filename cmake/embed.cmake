# Script mode: writes FILES, which lie under ROOT, into OUTPUT as the function wf::embedded::GROUP().
set(rows "")
foreach(name IN LISTS FILES)
  file(READ "${ROOT}/${name}" hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND rows "    {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/resources.hpp\"\n
static constexpr wf::Resource table[] = {\n${rows}};\n
std::span<const wf::Resource> wf::embedded::${GROUP}() { return table; }\n")
