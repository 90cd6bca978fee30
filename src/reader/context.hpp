#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"
#include "reader/cuda/values.hpp"
#include "scene/observed.hpp"
#include "scene/scene.hpp"

// What the steps of `read_scene` share.
namespace wf::reader {

/// An `@launch` line, or all the `@options` lines.
struct StatedLaunch {
    Token comment;
    Settings settings;  ///< Without `block`, which may be an expression.
    std::string block;
    std::string shared;
};

/// A `@buffer` line.
struct StatedBuffer {
    Token comment;
    std::vector<std::string> shape;    ///< Empty if it is left open, as is the first extent of `a[][3]`.
    bool counted = false;              ///< The shape was given as `count=`.
    std::optional<Contents> contents;  ///< A file is not read until the elements' type is known.
    bool output = false;
    bool must_exist = false;  ///< It is a mistake if no kernel has the parameter.
};

/// A `@texture` line.
struct StatedTexture {
    Token comment;
    Texture texture;
};

/// What the directives say about launches, buffers and arguments.
struct StatedDirectives {
    std::vector<StatedLaunch> launches;
    StatedLaunch options;
    std::map<std::string, StatedBuffer> buffers;
    std::map<std::string, StatedTexture> textures;
    std::map<std::string, std::string> values;
    std::map<std::string, Token> value_places;  ///< The `@set` line of each.
    /// The `@argument` lines with `Settings::arguments` over them. Shapes, contents and `output` are in `buffers`.
    std::map<std::string, StatedArgument> arguments;
    std::map<std::string, Token> argument_places;  ///< The `@argument` line of those that have one.
    std::set<std::string, std::less<>> view_keys;  ///< What the `@view` lines set.
    std::optional<bool> column_major;

    /// What was stated to be the role of that parameter or member. It comes before all inference.
    std::optional<ArgumentRole> role_of(const std::string& name) const {
        const auto found = arguments.find(name);
        return found == arguments.end() ? std::nullopt : found->second.role;
    }

    /// The last that gives this setting.
    template <typename Setting>
    Setting stated(Setting Settings::* member) const {
        Setting found{};
        for (const StatedLaunch& launch : launches) {
            if (launch.settings.*member != Setting{}) found = launch.settings.*member;
        }
        return options.settings.*member != Setting{} ? options.settings.*member : found;
    }
};

/// What the source gave each control, before any `@set`.
using GivenValues = std::map<std::string, std::optional<Value>>;

struct Reading {
    const Code& code;
    const Outline& outline;
    Values& values;
    const StatedDirectives& directives;
    GivenValues& given;
    Scene& scene;
    Observed observed = {};

    void note(Origin origin, const Token& at, std::string text, Note::About about, std::string name = {}) const {
        scene.notes.push_back({std::move(text), line_of(at), origin, about, std::move(name)});
    }
    void found(const Token& at, std::string text, Note::About about, std::string name = {}) const {
        note(Origin::read, at, std::move(text), about, std::move(name));
    }
    void assume(const Token& at, std::string text, Note::About about, std::string name = {}) const {
        note(Origin::guessed, at, std::move(text), about, std::move(name));
    }
    /// Lines in headers mean nothing in the scene's own text.
    static int line_of(const Token& token) { return token.file == 0 ? token.line : 0; }
};

inline constexpr std::size_t max_argument_fields = 64;

/// A kernel's parameter.
struct Parameter {
    Declarator declarator;
    Type type;
    std::string name;
    std::string buffer;     ///< For a pointer: the name by which launches share it.
    std::string host_name;  ///< The same, unless the host has swapped pointers by then.
    Tokens argument;        ///< What the file's own launch passes.
    StatedArgument stated;
    /// Of those of `type.fields` that have one, by `Member::path`.
    std::map<std::string, ArgumentRole> stated_roles;
    std::optional<Texture> texture;  ///< If it is one. `type` is then that of a pointer to its texels.
    /// For a pointer that is a member of a struct parameter: its place there. It is passed after all the others.
    std::optional<std::size_t> held_at;
    bool is_null = false;      ///< Such a member, which the host leaves unset.
    bool of_pointers = false;  ///< A `T**`. `type` is then that of a pointer to 8 bytes.
    /// What the host learns as it runs and passes on unchanged, such as `image.cols`.
    std::string open_name;
    bool written = false;
    bool taken_back = false;  ///< The host copies its buffer off the card.
    bool is_picture = false;

    bool is_small_value() const { return type.pointers == 0 && type.fields.size() <= max_argument_fields; }
};

/// A kernel that is to be launched.
struct Call {
    const Item* kernel = nullptr;
    std::vector<std::string> template_arguments;
    Token place;                        ///< Its `<<<` or `@launch`, if it has one.
    std::vector<Tokens> configuration;  ///< What is between `<<<` and `>>>`.
    std::vector<Tokens> arguments;
    Tokens written_templates;  ///< The template arguments as the file's own launch spells them.
    /// The calls that lead to the file's own launch, from the outermost function's to the launch itself.
    std::vector<const Token*> sites;
    StatedLaunch stated;
    std::vector<Parameter> parameters;
    bool adjustable = false;  ///< As `LaunchSpec::adjustable`.

    bool paints() const { return std::ranges::any_of(parameters, &Parameter::is_picture); }
};

/// The host's own name for a buffer. Where several functions each allocate a `d_in`, the buffers are `blur::d_in` and
/// so on.
inline std::string_view host_variable(std::string_view buffer) { return buffer.substr(buffer.rfind(':') + 1); }

/// What a note about the call's block or grid has as its name.
inline std::string note_name(const Call& call) { return call.adjustable ? "" : call.kernel->full_name(); }

/// The origin of what a directive may have given.
inline Origin stated_unless_empty(const std::string& text) { return text.empty() ? Origin::guessed : Origin::stated; }

/// Reads the directives, giving the scene its title, view, goals and period.
StatedDirectives read_directives(const Code& code, Scene& scene);
/// Generates the kernel for a `field` function.
void read_field(const Reading& reading, const Item& field, const Settings& settings);
/// Chooses the kernels and binds their arguments. Returns the items that the launches name.
std::vector<const Item*> read_kernels(const Reading& reading, const Settings& settings, OpenQuestions* open = nullptr);

}  // namespace wf::reader
