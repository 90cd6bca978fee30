#include "widgets/glossary.hpp"

#include <string>

#include "core/resources.hpp"
#include "core/text.hpp"

namespace wf::ui {

const std::vector<Term>& glossary() {
    static const std::vector<Term> terms = [] {
        std::vector<Term> read;
        for (const std::string_view line : split(resource("assets/glossary.txt"), "\n")) {
            const std::size_t colon = line.find(':');
            if (line.starts_with('#') || colon == std::string_view::npos) continue;
            read.push_back({split(line.substr(0, colon), "|"), trim(line.substr(colon + 1))});
        }
        return read;
    }();
    return terms;
}

std::string_view meaning_of(std::string_view term) {
    const std::string wanted = lowercase(term);
    for (const Term& entry : glossary()) {
        for (const std::string_view name : entry.names) {
            if (name.size() == wanted.size() && lowercase(name) == wanted) return entry.meaning;
        }
    }
    return {};
}

}  // namespace wf::ui
