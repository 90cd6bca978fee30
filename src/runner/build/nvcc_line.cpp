#include "runner/build/nvcc_line.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::runner {
namespace {

/// `names` has a space before and after each.
bool is_among(std::string_view name, std::string_view names) {
    return names.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

/// Those that we leave out, with a value and without.
constexpr std::string_view dropped_with_value =
    " -arch --gpu-architecture -code --gpu-code -gencode --generate-code -cudart --cudart -cudadevrt --cudadevrt "
    "-ccbin "
    "--compiler-bindir -default-stream --default-stream -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xfatbin "
    "--fatbin-options -compress-mode --compress-mode -t --threads -dopt --dopt ";
constexpr std::string_view dropped_flags =
    " -G --device-debug -lineinfo --generate-line-info -dlto --dlink-time-opt -res-usage --resource-usage -no-compress "
    "--no-compress -keep --keep -save-temps --save-temps -nodlink --no-device-link -link --link ";
constexpr std::string_view with_value =
    " -o --output-file -I --include-path -D --define-macro -U --undefine-macro -L --library-path -l --library -x --x "
    "-isystem --system-include -include --pre-include -std --std -O --optimize -m --machine -Xcompiler "
    "--compiler-options "
    "-Xlinker --linker-options -Xarchive --archive-options -Xcudafe -Xcicc -rdc --relocatable-device-code -MF "
    "--dependency-output -MT --dependency-target-name -maxrregcount --maxrregcount -ftz --ftz -fmad --fmad -prec-div "
    "--prec-div -prec-sqrt --prec-sqrt -Werror --Werror -diag-suppress --diag-suppress -diag-warn --diag-warn "
    "-diag-error "
    "--diag-error -odir --output-directory -optf --options-file -keep-dir --keep-dir ";
constexpr std::string_view other_goals =
    " -E --preprocess -M --generate-dependencies -MM --generate-nonsystem-dependencies -ptx --ptx -cubin --cubin "
    "-fatbin "
    "--fatbin -cuda --cuda -V --version -h --help --list-gpu-arch --list-gpu-code -dryrun --dryrun ";
/// These need a card. Makefiles often name them for no reason, and the linker tells what is really used.
constexpr std::string_view cuda_libraries =
    " cuda cudart cudart_static cudadevrt cublas cublasLt cufft curand cusparse cusolver cudnn nvToolsExt nvrtc nppc ";

NvccLine::Input input_of(const std::string& file, std::string_view language) {
    using enum NvccLine::Input::Kind;
    const std::string extension = std::filesystem::path(file).extension();
    if (is_among(extension, " .o .obj .a .so ") || file.find(".so.") != std::string::npos) return {for_linker, file};
    if (language.empty() ? lowercase(extension) == ".cu" : language == "cu") return {cuda, file};
    return {host_source, file};
}

/// `-I dir`, `-Idir` and `--include-path=dir` all give the name and the value.
std::pair<std::string, std::string> take_option(std::span<const std::string>& words) {
    const std::string& word = words.front();
    words = words.subspan(1);
    const std::string name = word.substr(0, word.find('='));
    if (is_among(name, with_value) || is_among(name, dropped_with_value)) {
        if (name != word) return {name, word.substr(name.size() + 1)};
        if (words.empty()) throw UsageError(fmt::format("{} needs a value.", word));
        return {name, std::exchange(words, words.subspan(1)).front()};
    }
    const bool joined = is_among(word.substr(0, 2), " -I -D -U -L -l -O ") && !is_among(word, " -lib -link -lineinfo ");
    return joined ? std::pair(word.substr(0, 2), word.substr(2)) : std::pair(word, std::string());
}

}  // namespace

NvccLine parse_nvcc_line(std::span<const std::string> words) {
    using Goal = NvccLine::Goal;
    NvccLine line;
    std::string language;
    while (!words.empty()) {
        if (!words.front().starts_with('-')) {
            line.inputs.push_back({NvccLine::Input::Kind::host_source, std::exchange(words, words.subspan(1)).front()});
            continue;
        }
        const auto [name, value] = take_option(words);
        const auto keep_in = [&, name = name, value = value](std::vector<std::string>& options) {
            options.push_back(name);
            if (is_among(name, with_value)) options.push_back(value);
        };
        if (is_among(name, " -o --output-file ")) {
            line.output = value;
        } else if (is_among(name, " -c --compile -dw --device-w -dc --device-c ")) {
            if (line.goal != Goal::other) line.goal = Goal::objects;
            line.relocatable = line.relocatable || is_among(name, " -dc --device-c ");
        } else if (is_among(name, " -rdc --relocatable-device-code ")) {
            line.relocatable = value == "true";
        } else if (is_among(name, " -dlink --device-link ")) {
            line.goal = Goal::device_link;
        } else if (is_among(name, other_goals)) {
            line.goal = Goal::other;
        } else if (is_among(name, " -x --x ")) {
            language = value;
        } else if (is_among(name, " -l --library ")) {
            for (const std::string_view library : split(value, ","))
                if (!is_among(library, cuda_libraries)) line.inputs.push_back({.word = fmt::format("-l{}", library)});
        } else if (is_among(name, " -L --library-path -Xlinker --linker-options -shared --shared -lib --lib ")) {
            line.archive = line.archive || is_among(name, " -lib --lib ");
            keep_in(line.link_options);
        } else if (name.starts_with("-M") || name.find("-dependenc") != std::string::npos) {
            keep_in(line.dependency_options);
        } else if (is_among(name, " -run --run -optf --options-file ")) {
            throw UsageError(fmt::format("`warpfield nvcc` does not take {}.", name));
        } else if (!is_among(name, dropped_with_value) && !is_among(name, dropped_flags)) {
            keep_in(line.options);
        }
    }
    for (NvccLine::Input& input : line.inputs)
        if (input.kind == NvccLine::Input::Kind::host_source) input = input_of(input.word, language);
    if (line.inputs.empty()) line.goal = Goal::other;
    return line;
}

}  // namespace wf::runner
