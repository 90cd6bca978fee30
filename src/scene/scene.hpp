#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/origin.hpp"
#include "core/time.hpp"
#include "launch/element_type.hpp"
#include "launch/goal.hpp"
#include "picture/frame.hpp"
#include "picture/view.hpp"
#include "scene/contents.hpp"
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
    enum class About {
        formula,
        header,
        kernel,  ///< Which one runs.
        launch,  ///< The file's own `<<<>>>` as a whole.
        loop,    ///< The host's loop around a launch.
        size,
        block,
        grid,
        shared,  ///< The bytes of dynamic shared memory.
        format,
        order,  ///< Whether the picture is stored a row or a column at a time.
        flip,   ///< Whether its first row is at the bottom.
        image,
        role,      ///< What an argument is.
        value,     ///< Of a control or an argument.
        variable,  ///< What a `__constant__` array holds.
        buffer,    ///< An array's shape.
        contents,  ///< What an array holds at first.
    };

    std::string text;  ///< A sentence.
    int line = 0;
    Origin origin = Origin::read;
    About about = About::launch;
    /// Of the control, argument, variable or array. For a block or a grid: the kernel, unless its launch is adjustable.
    std::string name;

    /// Whether the user should be told that it may be wrong.
    bool is_uncertain() const { return origin <= Origin::observed; }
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
        expression,  ///< A number that follows the size, the block or a shape.
        controls,
    };

    std::string name;
    Role role = Role::controls;
    std::size_t bytes = 0;  ///< Of the value; for a pointer, of what it points to.
    Scalar scalar = Scalar::i32;
    std::string buffer;      ///< For pointers: `BufferSpec::name`.
    std::string expression;  ///< For `Role::expression`.
    std::vector<ControlSlot> slots;
    std::vector<Binding> members;    ///< The parts of a struct or vector that have a role of their own.
    std::size_t offset = 0;          ///< Of a member, or of a pointer within the struct that holds it.
    bool carried = false;            ///< After the first tick, the pointer gets its buffer's `Carry` instead.
    Origin origin = Origin::stated;  ///< Of its role and value; the least trusted, if it has several parts.
    // Of a whole parameter, not of its members:
    ElementType type;      ///< For a pointer, of what it points to.
    std::string declared;  ///< Its type as the source spells it, such as `const float*`.
    bool written = false;  ///< The kernel's code may store through the pointer.

    bool is_pointer() const { return role <= Role::buffer; }
};

/// A host loop feeds each step's result to the next. So does each tick.
struct Carry {
    Binding to;
    Binding from;  ///< What this holds at the end of a tick is what `to` reads in the next.
};

/// An array other than the picture, before a size is chosen.
struct BufferSpec {
    enum class Use { scratch, state, image };  ///< State comes as a pair, `previous` and `next`.

    std::string name;        ///< By which launches share it: the host's name for it, if it has one.
    std::string array_name;  ///< That of the first parameter that receives it, unless another array has taken that.
    Use use = Use::scratch;
    ElementType element;
    std::vector<std::string> shape;  ///< Expressions, as in `Settings::grid`, with the slowest index first.
    Origin shape_origin = Origin::stated;
    Contents contents;
    bool output = false;
    bool written = false;    ///< A kernel's code may store to it.
    bool read_only = false;  ///< Every kernel takes it as a pointer to const.
    PixelFormat format;      ///< For an image. With 0 channels, it has as many as the picture.
    Origin format_origin = Origin::stated;
    bool planar = false;             ///< As `Scene::planar`, for an image.
    std::optional<Texture> texture;  ///< If kernels fetch from it as one. The plan gives it its size.
    int line = 0;

    static std::vector<std::string> per_pixel() { return {"height", "width"}; }
    bool is_per_pixel() const { return shape == per_pixel(); }
};

/// One launch of a frame, before a size is chosen.
struct LaunchSpec {
    std::string kernel;  ///< As C++ names it, with any namespace and template arguments.
    int kernel_line = 0;
    int line = 0;        ///< Of its `@launch` or `<<<>>>`; 0 if it has neither.
    std::string block;   ///< Expressions, as in `Settings::grid`. Empty: the default.
    std::string grid;    ///< Empty: the picture or the `covered` array over the block, rounded up.
    std::string shared;  ///< Bytes of dynamic shared memory, an expression.
    Origin block_origin = Origin::guessed;
    Origin grid_origin = Origin::guessed;
    int dimensions = 2;  ///< 1 for a kernel that only ever looks at `.x`, whose default grid is one long row.
    /// `Settings::block` and `Settings::grid` apply: it is given the picture or, where there is none, is the main
    /// launch.
    bool adjustable = false;
    std::optional<std::size_t> covered;  ///< Index into `Scene::buffers`, in a scene with no picture.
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
    std::vector<Goal> goals;
    View view;
    Time period{3600, 1};
    bool has_picture = true;  ///< If not, every pointer is one of `buffers`.
    bool uses_time = false;
    bool uses_mouse = false;
    bool uses_image = false;
    bool in_place = false;  ///< A filter with one pointer: each frame starts with the image in the picture.
    bool stateful = false;
    bool has_device_variables = false;  ///< Ones that a kernel could change.
    bool has_heights = false;           ///< A formula or field of one float.
    bool own_launch = false;  ///< The launch is the file's own `<<<>>>`, which is edited there and never saved over.
    Sizing sizing = Sizing::any;
    std::vector<std::string> kernels;  ///< What `Settings::kernel` can choose from.
    std::vector<Note> notes;
    std::vector<Header> headers;
    std::vector<std::string> missing_headers;
    std::vector<std::filesystem::path> callers;  ///< The folder's other sources whose host code was read.

    // What the file says, or the default. `Settings` overrides these in `make_plan`.
    Size size = default_size;
    Origin size_origin = Origin::stated;  ///< Never guessed where the kernel is told the size, since any will do.
    bool size_is_default = false;         ///< Nothing gave it, so an input image keeps its own.
    PixelFormat format;                   ///< With 0 channels, a trial run must tell them.
    Origin format_origin = Origin::stated;
    bool column_major = false;  ///< Pixel (x, y) is element `x * height + y`.
    /// The picture's elements are the vertices of a regular mesh, and this component of each is its height.
    std::optional<int> vertex_height;
    bool planar = false;         ///< The picture is all its reds, then all its greens, then all its blues.
    bool floats_to_255 = false;  ///< Its colours are floats that span 0..255.
    /// What the host puts into the picture before the first launch, over and over until it is full. Empty for zeros.
    std::vector<std::byte> picture_start;
    std::filesystem::path image;
    Shuffle shuffle;

    // These are compiled in, so `Settings` has been applied already.
    int pixels_per_thread = 1;
    bool fast_math = false;
    std::map<std::string, std::string> constants;  ///< Those of `Settings::constants` that had an effect.

    std::shared_ptr<const Recorded> recorded;
    std::vector<LaunchSpec> launches;
    std::vector<BufferSpec> buffers;
    std::size_t first_output = 0;  ///< Index into `buffers`, with no picture. If none is an output, one stands in.
    NamedNumbers named_constants;  ///< The macros and constants that the directives' expressions name.
    std::vector<Carry> carries;
    std::vector<ConstantVariable> variables;
    std::string prelude;  ///< What comes before the device code: missing constants, and names from host headers.
    std::map<std::string, std::string> undefined_hints;  ///< Why the compiler may not find a name that the text has.
    std::string device_code;  ///< `text` with the host code blanked. Lines and columns are unchanged.
    std::string generated;    ///< The kernel written for a formula or a field.

    /// Whether `Settings::size` means anything. If not, `width` and `height` follow the first output.
    bool takes_size() const { return has_picture || sizing != Sizing::fixed; }
};

/// What the settings say, or else the file.
inline Shuffle shuffle_of(const Scene& scene, const Settings& settings) {
    return scene.recorded ? Shuffle{} : settings.shuffle.value_or(scene.shuffle);
}

/// The block of a launch that states none.
Dim3 usual_block(const LaunchSpec& launch);

/// The last launch that is given the picture, else the last that is given an output, else the last.
std::size_t main_launch_index(const Scene& scene);

/// What the main launch's kernel calls the picture; empty if there is none.
std::string picture_name(const Scene& scene);

/// The .npy files that the scene's arrays are read from.
std::vector<std::filesystem::path> data_files(const Scene& scene);

/// The least trusted of the origins of an argument's members and controls.
Origin origin_of_parts(const Binding& argument, const Scene& scene, const Settings& settings = {});

/// The scene's notes, without the guesses that `settings` overrules.
std::vector<Note> standing_notes(const Scene& scene, const Settings& settings);

/// Whether a launch has a `Binding::Role::expression` argument of that name, which `Settings::values` may replace.
bool is_worked_out(const Scene& scene, const std::string& argument);

/// For the command line: throws UsageError if `--set` names nothing in the scene, or gives a value that does not fit.
void check_settings(const Scene& scene, const Settings& settings);

}  // namespace wf::scene
