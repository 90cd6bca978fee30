#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/time.hpp"
#include "picture/frame.hpp"
#include "picture/view.hpp"
#include "scene/control.hpp"
#include "scene/settings.hpp"
#include "scene/source.hpp"

namespace wf::scene {

enum class Kind { formula, field, kernel };

/// How the kernel learns the picture's size.
enum class Sizing {
    any,     ///< From its width and height arguments.
    square,  ///< From one argument, so the picture is always square.
    fixed,   ///< It is not told: it uses a constant, or the shape of the launch.
};

/// Something that was worked out from the file, or guessed for lack of it.
struct Note {
    enum class About { scene, size, block, grid, format, value, buffer };

    std::string text;  ///< A sentence.
    int line = 0;
    bool assumed = false;
    About about = About::scene;
    std::string name;  ///< Of the control, the argument or the `BufferSpec` that it is about.

    bool operator==(const Note&) const = default;
};

/// Where a control's components lie within an argument or a variable.
struct ControlSlot {
    std::size_t control = 0;  ///< Index into `Scene::controls`.
    std::size_t offset = 0;
};

/// What one parameter of a kernel gets.
struct Binding {
    enum class Role {
        picture,
        heights,   ///< The generated kernel's float values; null when nobody wants them.
        colormap,  ///< The generated kernel's `Colormap::table()`.
        image,
        previous,
        next,
        buffer,
        width,
        height,
        pitch,
        seconds,
        ticks,
        mouse,       ///< In pixels.
        range,       ///< The generated kernel's `float2`: the range's low end, and one over its length.
        expression,  ///< A number that follows the size and the block.
        controls,
    };

    std::string name;
    Role role = Role::controls;
    std::size_t bytes = 0;  ///< Of the value; for a pointer, of what it points to.
    Scalar scalar = Scalar::i32;
    std::string buffer;      ///< For pointers: `BufferSpec::name`.
    std::string expression;  ///< For `Role::expression`.
    std::vector<ControlSlot> slots;
    std::vector<Binding> members;  ///< The parts of a struct or vector that have a role of their own.
    std::size_t offset = 0;        ///< Of a member.
    bool carried = false;          ///< After the first tick, the pointer gets its buffer's `Carry` instead.

    bool is_pointer() const { return role <= Role::buffer; }
};

/// A host loop feeds each step's result to the next. So does each tick.
struct Carry {
    Binding to;
    Binding from;  ///< What this holds at the end of a tick is what `to` reads in the next.
};

/// Memory other than the picture.
struct BufferSpec {
    enum class Use { scratch, state, image };  ///< State comes as a pair, `previous` and `next`.

    std::string name;
    Use use = Use::scratch;
    std::size_t element_bytes = 0;
    std::string count;  ///< An expression of `width` and `height`.
    bool count_assumed = false;
    std::vector<std::byte> table;  ///< What the host copies into it. The rest is zero.
    PixelFormat format;            ///< For an image. With 0 channels, it has as many as the picture.
    int line = 0;
};

/// One launch of a frame, before a size is chosen.
struct LaunchSpec {
    std::string kernel;  ///< As C++ names it, with any namespace and template arguments.
    int kernel_line = 0;
    int line = 0;        ///< Of its `@launch` or `<<<>>>`; 0 if it has neither.
    std::string block;   ///< Expressions, as in `Settings::grid`. Empty: the default.
    std::string grid;    ///< Empty: the size over the block, rounded up.
    std::string shared;  ///< Bytes of dynamic shared memory, an expression.
    int dimensions = 2;  ///< 1 for a kernel that only ever looks at `.x`, whose default grid is one long row.
    std::vector<Binding> arguments;

    /// Whether it is given the picture.
    bool paints() const;
};

/// A `__constant__` variable that we set.
struct ConstantVariable {
    std::string name;  ///< As C++ names it.
    std::vector<std::byte> initial;
    Binding value;
};

/// A header of the user's own that the scene includes.
struct Header {
    std::filesystem::path path;
    std::string name;         ///< As `device_code` includes it.
    std::string device_code;  ///< Its text with the host code blanked.
    int line = 0;             ///< Of the scene's own `#include` that leads to it.
};

/// What a source means.
struct Scene {
    Source source;
    Kind kind = Kind::kernel;
    std::string text;     ///< The CUDA that line numbers refer to: `source.text`, or the field made from a formula.
    std::string formula;  ///< For `Kind::formula`, whether it came bare or in a saved file.
    std::string title;
    std::string description;

    std::vector<Control> controls;
    View view;
    Time period{3600, 1};
    bool uses_time = false;
    bool uses_mouse = false;
    bool uses_image = false;
    bool in_place = false;  ///< A filter with one pointer: each frame starts with the image in the picture.
    bool stateful = false;
    bool has_device_variables = false;  ///< Ones that a kernel could change.
    bool has_heights = false;           ///< A formula or field of one float.
    bool own_launch = false;  ///< The launch is the file's own `<<<>>>`, which is edited there and never saved over.
    Sizing sizing = Sizing::any;
    bool size_assumed = false;         ///< The kernel is not told the size, and `size` is a guess.
    std::vector<std::string> kernels;  ///< What `Settings::kernel` can choose from.
    std::vector<Note> notes;
    std::vector<Header> headers;
    std::vector<std::string> missing_headers;

    // What the file says, or the default. `Settings` overrides these in `make_plan`.
    Size size = default_size;
    PixelFormat format;  ///< With 0 channels, a trial run must tell them.
    std::filesystem::path image;

    // These are compiled in, so `Settings` has been applied already.
    int pixels_per_thread = 1;
    bool fast_math = false;
    std::map<std::string, std::string> constants;  ///< Those of `Settings::constants` that had an effect.

    std::vector<LaunchSpec> launches;
    std::vector<BufferSpec> buffers;
    std::vector<Carry> carries;
    std::vector<ConstantVariable> variables;
    std::string prelude;  ///< What comes before the device code: missing constants, and names from host headers.
    std::map<std::string, std::string> undefined_hints;  ///< Why the compiler may not find a name that the text has.
    std::string device_code;  ///< `text` with the host code blanked. Lines and columns are unchanged.
    std::string generated;    ///< The kernel written for a formula or a field.
};

/// The scene's notes, without the guesses that `settings` overrules.
std::vector<Note> standing_notes(const Scene& scene, const Settings& settings);

/// Whether a launch has a `Binding::Role::expression` argument of that name, which `Settings::values` may replace.
bool is_worked_out(const Scene& scene, const std::string& argument);

/// For the command line: throws UsageError if `--set` names nothing in the scene, or gives a value that does not fit.
void check_settings(const Scene& scene, const Settings& settings);

}  // namespace wf::scene
