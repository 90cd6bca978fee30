#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "ptx/body.hpp"
#include "ptx/declarations.hpp"
#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {
namespace {

/// Reads `(.param .b32 a, .param .b64 b)`, if it is there.
std::vector<Variable> read_parameters(Lexer& lexer, const Module& module, Extent& between) {
    std::vector<Variable> parameters;
    between = {lexer.taken_end(), lexer.taken_end()};
    if (!lexer.accept("(")) return parameters;
    between.begin = lexer.taken_end();
    while (!lexer.accept(")")) {
        if (!parameters.empty()) lexer.expect(",");
        parameters.push_back(read_declarator(lexer, read_attributes(lexer), module));
    }
    between.end = lexer.taken_end() - 1;
    return parameters;
}

void read_tuning(Lexer& lexer, Function& function) {
    while (lexer.at(PtxToken::Kind::directive)) {
        const std::string_view name = lexer.take().text;
        if (name == ".pragma") lexer.skip_through(";");
        std::uint64_t product = 1;
        while (lexer.at(PtxToken::Kind::number)) {
            product *= lexer.integer();
            lexer.accept(",");
        }
        if (name == ".maxntid" || name == ".reqntid") function.max_threads = product;
    }
}

void read_function(Lexer& lexer, Module& module, std::size_t begin) {
    Function function{.is_entry = lexer.take().text == ".entry"};
    const std::vector<Variable> results = read_parameters(lexer, module, function.parameters_extent);
    function.name = lexer.expect(PtxToken::Kind::word, "a function's name").text;
    function.variables = read_parameters(lexer, module, function.parameters_extent);
    function.parameter_count = static_cast<std::uint32_t>(function.variables.size());
    function.result_count = static_cast<std::uint32_t>(results.size());
    function.variables.insert(function.variables.end(), results.begin(), results.end());
    read_tuning(lexer, function);

    // It takes its place before its body is read, which may call it.
    auto place = std::ranges::find(module.functions, function.name, &Function::name);
    if (place == module.functions.end()) place = module.functions.insert(place, function);
    if (lexer.accept(";")) return;
    read_body(lexer, module, function);
    function.defined = true;
    function.extent = {begin, lexer.taken_end()};
    *place = std::move(function);
}

void read_module_variables(Lexer& lexer, Module& module, bool external) {
    Variable attributes = read_attributes(lexer);
    if (attributes.space == Space::generic) lexer.fail("a declaration has no state space");
    attributes.external = external;
    do {
        Variable variable = read_declarator(lexer, attributes, module);
        auto place = std::ranges::find(module.variables, variable.name, &Variable::name);
        if (place == module.variables.end()) {
            module.variables.push_back(std::move(variable));
        } else if (!external) {
            *place = std::move(variable);
        }
    } while (lexer.accept(","));
    lexer.expect(";");
}

void read_header(Lexer& lexer, Module& module) {
    lexer.expect(".version");
    lexer.take();
    lexer.expect(".target");
    do {
        const std::string_view target = lexer.take().text;
        if (target == "debug") module.debug = true;
        if (target.starts_with("sm_")) {
            module.architecture = to_number<int>(target.substr(3, target.find_last_of("0123456789") - 2)).value_or(0);
        }
    } while (lexer.accept(","));
    lexer.expect(".address_size");
    lexer.expect("64");
    module.header_end = lexer.taken_end();
}

void read_file_name(Lexer& lexer, Module& module) {
    const auto number = static_cast<int>(lexer.integer());
    const std::string_view quoted = lexer.expect(PtxToken::Kind::string, "a file's name").text;
    module.files[number] = quoted.substr(1, quoted.size() - 2);
    while (lexer.accept(",")) lexer.integer();
}

void read_section(Lexer& lexer, Module& module) {
    Section section{.name = std::string(lexer.take().text)};
    section.extent.begin = lexer.expect("{").extent.end;
    section.extent.end = lexer.skip_through("}").extent.begin;
    module.sections.push_back(std::move(section));
}

constexpr std::string_view main_file_pragma = "\"main_file\"";

int find_main_file(const Module& module) {
    const auto is_source = [](const auto& file) { return file.second.ends_with(".cu"); };
    if (std::ranges::count_if(module.files, is_source) == 1)
        return std::ranges::find_if(module.files, is_source)->first;
    const auto kernel = std::ranges::find_if(module.functions, &Function::is_entry);
    return kernel == module.functions.end() ? 0 : kernel->position.file;
}

}  // namespace

std::string with_main_file(std::string_view text, int file) {
    return fmt::format("{}\n.pragma {}, {};\n", text, main_file_pragma, file);
}

Module parse(std::string_view text) {
    Module module{.text = std::string(text)};
    Lexer lexer(text);
    read_header(lexer, module);
    while (!lexer.at(PtxToken::Kind::end)) {
        const std::size_t begin = lexer.peek().extent.begin;
        const bool external = lexer.accept(".extern");
        if (lexer.at(".visible") || lexer.at(".weak") || lexer.at(".common")) lexer.take();
        if (lexer.at(".entry") || lexer.at(".func")) {
            read_function(lexer, module, begin);
        } else if (lexer.accept(".file")) {
            read_file_name(lexer, module);
        } else if (lexer.accept(".section")) {
            read_section(lexer, module);
        } else if (lexer.accept(".pragma") || lexer.accept(".alias")) {
            if (lexer.accept(main_file_pragma) && lexer.accept(","))
                module.main_file = static_cast<int>(lexer.integer());
            lexer.skip_through(";");
        } else {
            read_module_variables(lexer, module, external);
        }
    }
    // A variable may hold its own address, or that of one declared after it.
    for (Variable& variable : module.variables) {
        for (Relocation& relocation : variable.relocations) {
            const Operand symbol = module_symbol(module, relocation.target.name);
            if (symbol.kind == Operand::Kind::name) lexer.fail(fmt::format("`{}` is not declared", symbol.name));
            relocation.target.kind = symbol.kind;
            relocation.target.index = symbol.index;
        }
    }
    if (module.main_file == 0) module.main_file = find_main_file(module);
    return module;
}

}  // namespace wf::ptx
