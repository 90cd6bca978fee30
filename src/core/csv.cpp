#include "core/csv.hpp"

namespace wf {

std::string csv_cell(std::string_view text) {
    const bool formula = !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos;
    std::string cell = formula ? "'" : "";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter == '\n' || letter == '\r' ? ' ' : letter);
    return cell.find_first_of(",\"") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace wf
