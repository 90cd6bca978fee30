#include "reader/arrays/buffers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <set>
#include <utility>

#include "reader/arrays/npy.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/kernel/textures.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t unknown_element_bytes = 64;

/// Every parameter that receives the buffer. For a state, that is both of the pair.
std::vector<const Parameter*> receivers_of(const std::vector<Call>& calls, const Parameter& first,
                                           BufferSpec::Use use) {
    std::vector<const Parameter*> receivers;
    for (const Call& call : calls) {
        for (const Parameter& parameter : call.parameters) {
            if (parameter.type.pointers == 0 || parameter.is_picture) continue;
            const auto state = state_of(parameter);
            const bool same = use == BufferSpec::Use::state ? state && state->pair == state_of(first)->pair
                                                            : parameter.buffer == first.buffer;
            if (same) receivers.push_back(&parameter);
        }
    }
    return receivers;
}

/// Two kernels of a whole program may use one parameter name for different arrays.
std::string unused_array_name(const Scene& scene, const std::vector<Call>& calls, const BufferSpec& buffer) {
    const Call& main = *std::find_if(calls.rbegin(), calls.rend(), std::mem_fn(&Call::adjustable));
    const auto picture = std::ranges::find(main.parameters, true, &Parameter::is_picture);
    const auto taken = [&](const std::string& name) {
        return (picture != main.parameters.end() && picture->name == name) ||
               std::ranges::count(scene.buffers, name, &BufferSpec::array_name) > 0;
    };
    const std::string hosts(host_variable(buffer.name));
    std::string name = taken(buffer.array_name) ? hosts : buffer.array_name;
    for (int number = 2; taken(name); ++number) name = fmt::format("{}_{}", hosts, number);
    return name;
}

/// A count that is the picture's area at any size is one element a pixel.
std::vector<std::string> shape_of_count(const Scene& scene, const std::string& count) {
    const Expression expression = parse_expression(count);
    const auto is_area = [&](Size size) { return evaluate(expression, {size}) == static_cast<double>(size.area()); };
    if (scene.has_picture && is_area(default_size) && is_area({37, 21})) return BufferSpec::per_pixel();
    return {count};
}

/// How many rows of that many numbers a list fills.
std::size_t rows_in(const ListItem& list, std::size_t row_numbers) {
    std::size_t numbers = 0;
    for (const ListItem& item : list.items)
        numbers = item.braces ? (numbers / row_numbers + 1) * row_numbers : numbers + 1;
    return divide_up(numbers, row_numbers);
}

/// The extents that a list's braces show. The innermost braces of a vector or a struct are one element.
std::vector<std::size_t> shape_of_list(const ListItem& list, std::size_t numbers_each) {
    std::vector<std::size_t> shape;
    for (std::vector<const ListItem*> level{&list}; !level.empty();) {
        std::vector<const ListItem*> inner;
        std::size_t longest = 0;
        for (const ListItem* braces : level) {
            longest = std::max(longest, braces->items.size());
            for (const ListItem& item : braces->items) {
                if (item.braces) inner.push_back(&item);
            }
        }
        shape.push_back(longest);
        level = std::move(inner);
    }
    if (shape.size() == 1) return {divide_up(shape[0], numbers_each)};
    if (numbers_each > 1) shape.pop_back();
    return shape;
}

/// Takes from the list or the file what the directive leaves out: the whole shape, or the first extent of `a[][3]`.
void shape_from_contents(BufferSpec& buffer) {
    const Contents& contents = buffer.contents;
    const bool is_list = contents.kind == Contents::Kind::list;
    const std::size_t numbers_each = number_slots(buffer.element).size();
    if (!is_list && contents.file.empty()) {
        if (buffer.shape.size() > 1) throw Error("Only a list or a file can give the extent that [] leaves out.");
        buffer.shape.clear();
        return;
    }
    if (buffer.shape.empty()) {
        const std::vector<std::size_t> shape =
            is_list ? shape_of_list(contents.list, numbers_each) : contents.file_shape;
        if (shape.size() > 3) {
            throw Error(
                fmt::format("The contents have {} dimensions, and an array may have at most 3. Write {}[] to "
                            "take them as one row.",
                            shape.size(), buffer.array_name));
        }
        for (const std::size_t extent : shape) buffer.shape.push_back(fmt::to_string(extent));
    } else if (is_list) {
        double row = 1;
        for (std::size_t axis = 1; axis < buffer.shape.size(); ++axis) {
            const Expression extent = parse_expression(buffer.shape[axis]);
            if (extent.has_variables()) throw Error("With [] and a list, the other extents must be numbers.");
            row = std::min(row * evaluate(extent).value_or(1), 0x1p32);
        }
        buffer.shape[0] = fmt::to_string(rows_in(contents.list, static_cast<std::size_t>(row) * numbers_each));
    } else {
        const bool flat = buffer.shape.size() == 1;
        buffer.shape[0] = fmt::to_string(flat ? contents.table.size() / buffer.element.bytes : contents.file_shape[0]);
    }
}

/// Throws Error.
void apply_stated(const Scene& scene, const StatedBuffer& stated, BufferSpec& buffer) {
    buffer.line = stated.comment.line;
    buffer.output = stated.output;
    if (buffer.output && buffer.read_only) {
        throw Error(
            fmt::format("{} cannot be an output: the kernel takes it as a pointer to const.", buffer.array_name));
    }
    buffer.shape = stated.counted ? shape_of_count(scene, stated.shape[0]) : stated.shape;
    buffer.contents = stated.contents.value_or(Contents{});
    Contents& contents = buffer.contents;
    // The type may be a mistake, which the compiler explains better. If it is not, the plan refuses the contents.
    if (buffer.element.members.empty()) {
        if (!buffer.shape.empty() && buffer.shape[0].empty()) buffer.shape.clear();
        return;
    }
    if (!contents.file.empty()) {
        NpyElements elements = read_npy(contents.file, buffer.element);
        contents.table = std::move(elements.bytes);
        contents.file_shape = std::move(elements.shape);
    }
    if (buffer.shape.empty() || buffer.shape[0].empty()) shape_from_contents(buffer);
}

void read_allocation(const Reading& reading, const Parameter& parameter, BufferSpec& buffer) {
    const Expression bytes = parameter.argument.empty() ? Expression{} : allocated_bytes(reading, parameter);
    // An empty vector is one that the host goes on to fill from a file.
    if (evaluate(bytes).value_or(0) < static_cast<double>(buffer.element.bytes)) return;
    const Expression element = Expression::number(static_cast<double>(buffer.element.bytes));
    const Expression count = Expression::operation("/", {in_terms_of_size(bytes, reading.scene.size), element});
    buffer.shape = shape_of_count(reading.scene, to_string(count));
    buffer.shape_origin = Origin::read;
}

void read_host_contents(const Reading& reading, const Parameter& parameter, BufferSpec& buffer) {
    buffer.contents.table = host_contents(reading, parameter);
    if (!buffer.contents.table.empty()) {
        buffer.contents.kind = Contents::Kind::table;
    } else if (!parameter.argument.empty() &&
               (!parameter.written || (reading.scene.has_picture && !copied_into(reading, parameter).empty()))) {
        reading.assume(parameter.declarator.name,
                       fmt::format("Host code is not run, so '{}' starts as zeros.", parameter.name),
                       Note::About::contents, buffer.array_name);
    }
}

void describe_buffer(const Reading& reading, const Parameter& parameter, const StatedBuffer* stated,
                     BufferSpec& buffer) {
    const Scene& scene = reading.scene;
    if (stated != nullptr) {
        try {
            apply_stated(scene, *stated, buffer);
        } catch (const Error& error) {
            reading.code.fail(stated->comment, error.what());
        }
    }
    const bool bare = stated != nullptr && !stated->must_exist && scene.has_picture;
    if (buffer.shape.empty() && !bare) read_allocation(reading, parameter, buffer);
    if (buffer.shape.empty() && scene.has_picture) {
        buffer.shape = BufferSpec::per_pixel();
        if (stated == nullptr && buffer.use == BufferSpec::Use::scratch) {
            buffer.shape_origin = Origin::guessed;
            reading.assume(parameter.declarator.name,
                           fmt::format("'{}' is a buffer of one element a pixel, zeroed each frame.", parameter.name),
                           Note::About::buffer, buffer.array_name);
        }
    }
    if (stated == nullptr || !stated->contents) read_host_contents(reading, parameter, buffer);
}

}  // namespace

const StatedBuffer* stated_buffer(const Reading& reading, const Parameter& parameter) {
    const auto found = reading.directives.buffers.find(parameter.name);
    return parameter.type.pointers == 0 || found == reading.directives.buffers.end() ? nullptr : &found->second;
}

void check_buffers_exist(const Reading& reading, const std::vector<Call>& calls, bool picked) {
    std::set<std::string_view> pointers;
    for (const Call& call : calls) {
        for (const Parameter& parameter : call.parameters) {
            if (parameter.type.pointers > 0) pointers.insert(parameter.name);
        }
    }
    for (const auto& [name, buffer] : reading.directives.buffers) {
        if (!buffer.must_exist || pointers.contains(name)) continue;
        const auto mentions = [&](const Item* kernel) { return kernel->parameters.mentions(name); };
        if (picked && std::ranges::any_of(reading.outline.kernels(), mentions)) continue;
        reading.code.fail(buffer.comment, fmt::format("No kernel that is launched has a pointer called {}.", name),
                          pointers.empty() ? "An array is named after the kernel's parameter that receives it."
                                           : fmt::format("Choose from {}.", fmt::join(pointers, ", ")));
    }
}

BufferSpec plain_buffer(const Parameter& parameter) {
    return {
        .name = parameter.buffer, .array_name = parameter.name, .line = Reading::line_of(parameter.declarator.name)};
}

void add_buffer(const Reading& reading, const std::vector<Call>& calls, const Parameter& parameter, BufferSpec buffer) {
    Scene& scene = reading.scene;
    if (std::ranges::count(scene.buffers, buffer.name, &BufferSpec::name) > 0) return;
    const StatedBuffer* stated = nullptr;
    buffer.element.bytes = 0;
    buffer.read_only = true;
    const std::vector<const Parameter*> receivers = receivers_of(calls, parameter, buffer.use);
    for (const Parameter* receiver : receivers) {
        // Where kernels see it as different types, the widest leaves room for all.
        if (receiver->type.bytes > buffer.element.bytes) buffer.element = {receiver->type.bytes, receiver->type.fields};
        buffer.written = buffer.written || receiver->written;
        buffer.read_only = buffer.read_only && receiver->type.is_const;
        if (stated == nullptr) stated = stated_buffer(reading, *receiver);
    }
    if (const auto format = parameter.stated.format;
        format && buffer.use != BufferSpec::Use::image && !parameter.texture)
        buffer.element = ElementType::of(format->element, format->channels);
    if (buffer.element.bytes == 0) buffer.element = {unknown_element_bytes};
    buffer.array_name = unused_array_name(scene, calls, buffer);
    describe_texture(reading, receivers, buffer);
    if (buffer.use == BufferSpec::Use::image) {
        if (buffer.shape.empty()) buffer.shape = BufferSpec::per_pixel();
    } else {
        describe_buffer(reading, parameter, stated, buffer);
    }
    // Its place among the stated buffers gives it the same numbers whatever a kernel calls it.
    buffer.contents.seed = static_cast<std::uint64_t>(std::ranges::count_if(scene.buffers, [&](const BufferSpec& it) {
        return it.contents.kind == Contents::Kind::random || reading.directives.buffers.contains(it.array_name);
    }));
    scene.buffers.push_back(std::move(buffer));
}

}  // namespace wf::reader
