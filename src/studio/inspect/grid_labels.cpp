#include "studio/inspect/grid_labels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "export/canvas.hpp"

namespace wf::studio {
namespace {

using inspect::no_thread;
using inspect::ThreadId;

// Sizes of type, relative to the text around the view.
constexpr float least_label_type = 0.66F;
constexpr float roomy_label_type = 0.85F;
constexpr float largest_label_type = 1;
// In ems of a label's own type.
constexpr float plate_height = 1.15F;
constexpr float plate_padding = 0.5F;
/// A label leaves at least this much of its cells' width free, or neighbours would read as one line.
constexpr float label_width_share = 0.86F;

enum class Wording { named, bracketed, bare };

struct LabelStyle {
    Wording wording = Wording::bare;
    float em = 0;

    float height() const { return std::floor(plate_height * em); }
};

/// `block (3, 4)`, `(3, 4)` or `3,4`.
std::string index_text(const inspect::ThreadPlace& place, bool of_block, Wording wording) {
    const LaunchShape& shape = place.grid->shape;
    std::string text =
        of_block ? inspect::coordinates(place.block(), shape.grid) : inspect::coordinates(place.thread(), shape.block);
    if (wording == Wording::bare)
        std::erase_if(text, [](char letter) { return letter == '(' || letter == ')' || letter == ' '; });
    return wording == Wording::named ? (of_block ? "block " : "thread ") + text : text;
}

float plate_ems(std::string_view text) { return text_width(text) + plate_padding; }

/// Tells whether two cells have one owner. A block's threads are numbered in a row, which spares a division a cell.
class Owner {
  public:
    Owner(const inspect::Numbering& numbering, ThreadId thread, bool of_block) : first_(thread), count_(1) {
        if (thread == no_thread || !of_block) return;
        const inspect::ThreadPlace place = numbering.place(thread);
        first_ -= place.thread_number;
        count_ = place.grid->block_threads;
    }

    bool has(ThreadId thread) const { return thread - first_ < count_; }
    ThreadId first() const { return first_; }

  private:
    ThreadId first_ = no_thread;
    std::uint32_t count_ = 0;
};

/// A rectangle of cells, as the kernel counts them. `right` and `bottom` lie past it.
struct CellPatch {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    ThreadId owner = no_thread;
};

/// Cuts the cells within `range` into rectangles of one owner each: a run along a row, with the same runs below it.
template <typename Visit>
void for_each_patch(const inspect::Numbering& numbering, const std::vector<ThreadId>& threads, int width,
                    const CellPatch& range, bool of_block, Visit visit) {
    std::vector<CellPatch> above;
    std::vector<CellPatch> current;
    for (int y = range.top; y < range.bottom; ++y) {
        const ThreadId* const row = &threads[Size{width, y}.area()];
        auto open = above.begin();
        for (int x = range.left; x < range.right;) {
            const Owner owner(numbering, row[x], of_block);
            CellPatch run{x, y, x, y + 1, owner.first()};
            while (x < range.right && owner.has(row[x])) run.right = ++x;
            if (run.owner == no_thread) continue;
            for (; open != above.end() && open->left < run.left; ++open) visit(*open);
            if (open != above.end() && open->left == run.left && open->right == run.right && open->owner == run.owner)
                run.top = (open++)->top;
            current.push_back(run);
        }
        std::for_each(open, above.end(), visit);
        std::swap(above, current);
        current.clear();
    }
    std::ranges::for_each(above, visit);
}

}  // namespace

class GridLabels::Layout {
  public:
    Layout(const GridLabels& grid, const LabelRoom& room)
        : grid_(grid), room_(room), zoom_(static_cast<float>(room.placement.zoom)) {}

    std::vector<GridLabel> labels() {
        const float band = (zoom_ - room_.number_height) / 2;
        const bool numbers = room_.number_height > 0;
        // Between two rows of numbers there is twice the room that one cell has to spare.
        const bool between_rows = numbers && band < LabelStyle{.em = least(roomy_label_type)}.height() &&
                                  grid_.largest_block_.height > 1 && !style_of(false, band);
        const float any = std::numeric_limits<float>::max();
        const auto block_style = style_of(true, !numbers ? any : between_rows ? 2 * band : band);
        if (block_style) add(true, *block_style, between_rows);
        blocks_ = labels_.size();
        block_height_ = block_style ? block_style->height() : 0;
        if (const auto style = style_of(false, numbers ? band : any)) add(false, *style, false);
        return std::move(labels_);
    }

  private:
    float least(float share) const { return std::round(share * room_.em); }

    /// All blocks share one style, and so do all threads: the fullest wording that suits the longest index.
    std::optional<LabelStyle> style_of(bool of_block, float most_height) const {
        const Size cells = of_block ? grid_.largest_block_ : grid_.largest_thread_;
        const float width = label_width_share * zoom_ * static_cast<float>(cells.width);
        const float height = std::min(most_height, label_width_share * zoom_ * static_cast<float>(cells.height));
        const float tallest = std::min(height / plate_height, least(of_block ? largest_label_type : roomy_label_type));
        const auto fitted = [&](Wording wording) {
            float widest = 0;
            for (const inspect::Grid& launch : grid_.numbering_.grids()) {
                const inspect::ThreadPlace last{&launch, launch.blocks() - 1, launch.block_threads - 1};
                widest = std::max(widest, plate_ems(index_text(last, of_block, wording)));
            }
            return LabelStyle{wording, std::floor(std::min(tallest, width / widest))};
        };
        const LabelStyle bare = fitted(Wording::bare);
        const bool is_subject = of_block || grid_.overlay_ == Overlay::threads;
        if (bare.em < least(is_subject ? least_label_type : roomy_label_type)) return std::nullopt;
        // Words are worth their room if they hardly make the type smaller. One number alone could pass for a value.
        const float wanted = std::min(bare.em, least(roomy_label_type));
        const LabelStyle named = fitted(Wording::named);
        if (named.em >= (is_one_number(of_block) ? least(least_label_type) : wanted)) return named;
        const LabelStyle bracketed = fitted(Wording::bracketed);
        return bracketed.em >= wanted ? bracketed : bare;
    }

    bool is_one_number(bool of_block) const {
        return std::ranges::all_of(grid_.numbering_.grids(), [&](const inspect::Grid& launch) {
            const Dim3 shape = of_block ? launch.shape.grid : launch.shape.block;
            return shape.count() == shape.x;
        });
    }

    float row_top(int row) const {
        return static_cast<float>(room_.placement.top +
                                  room_.placement.zoom * (room_.flip ? grid_.picture_.height - row : row));
    }

    CellPatch cells_in_sight() const {
        const Placement& at = room_.placement;
        const auto column = [&](float x) { return (x - at.left) / at.zoom; };
        const auto row = [&](float y) {
            return room_.flip ? grid_.picture_.height - (y - at.top) / at.zoom : (y - at.top) / at.zoom;
        };
        const auto within = [](double place, int side) { return static_cast<int>(std::clamp<double>(place, 0, side)); };
        const auto [low, high] = std::minmax({row(room_.visible.top), row(room_.visible.bottom)});
        const Size cells = grid_.cells_;
        return {within(column(room_.visible.left), cells.width), within(low, cells.height),
                within(std::ceil(column(room_.visible.right)), cells.width), within(std::ceil(high), cells.height)};
    }

    /// The part of it that is in sight, so that a block larger than the view keeps its label.
    Area area_of(const CellPatch& patch) const {
        const auto column = [&](int x) { return static_cast<float>(room_.placement.left + room_.placement.zoom * x); };
        const auto [top, bottom] = std::minmax({row_top(patch.top), row_top(patch.bottom)});
        return Area{column(patch.left), top, column(patch.right), bottom}.within(room_.visible);
    }

    /// Beside numbers, a block's label goes above them or between two rows, and a thread's below them.
    float plate_top(const Area& area, float height, bool of_block, bool between_rows) const {
        const float inset = std::min(0.1F * room_.em, (area.height() - height) / 2);
        if (room_.number_height == 0 && of_block) return area.top + inset;
        if (room_.number_height == 0) {
            const float under_block = area.top + block_height_ + 2 * inset;
            return std::min(std::max(area.centre().y - height / 2, under_block), area.bottom - height - inset);
        }
        const float rows = (area.top - row_top(0)) / zoom_;
        const float gap = ((zoom_ - room_.number_height) / 2 - height) / 2;
        constexpr float slack = 0.01F;
        if (between_rows) return row_top(0) + zoom_ * std::ceil(rows + height / 2 / zoom_) - height / 2;
        if (of_block) return row_top(0) + zoom_ * std::ceil(rows - slack) + std::min(gap, inset);
        return row_top(0) + zoom_ * std::floor((area.bottom - row_top(0)) / zoom_ + slack) - height -
               std::min(gap, inset);
    }

    bool hits_block_label(const Area& plate) const {
        return std::ranges::any_of(std::span(labels_).first(blocks_),
                                   [&](const GridLabel& label) { return !label.plate.within(plate).empty(); });
    }

    void add(bool of_block, LabelStyle style, bool between_rows) {
        const auto label = [&](const CellPatch& patch) {
            const Area area = area_of(patch);
            if (area.height() < style.height() || area.width() < style.em) return;
            std::string text = index_text(grid_.numbering_.place(patch.owner), of_block, style.wording);
            const float width = style.em * plate_ems(text);
            const float spare = (area.width() - width) / 2;
            const float inset = of_block ? std::min(0.1F * room_.em, spare) : spare;
            // The warps overlay marks each lane 0, and those lie along a block's left side.
            const float left = grid_.overlay_ == Overlay::warps ? area.right - inset - width : area.left + inset;
            const float top = plate_top(area, style.height(), of_block, between_rows);
            const Area plate{left, top, left + width, top + style.height()};
            constexpr float rounding = 0.01F;
            if (spare < 0 || area.grown(rounding).within(plate) != plate || hits_block_label(plate)) return;
            labels_.push_back({of_block, std::move(text), plate, style.em});
        };
        for_each_patch(grid_.numbering_, grid_.threads_, grid_.cells_.width, cells_in_sight(), of_block, label);
    }

    const GridLabels& grid_;
    const LabelRoom& room_;
    float zoom_;
    std::vector<GridLabel> labels_;
    std::size_t blocks_ = 0;  ///< How many of `labels_` are of blocks, once all of those are placed.
    float block_height_ = 0;
};

GridLabels::GridLabels(inspect::Numbering numbering, Size picture, Size cells, std::vector<ThreadId> threads,
                       Overlay overlay)
    : numbering_(std::move(numbering)),
      picture_(picture),
      cells_(cells),
      threads_(std::move(threads)),
      overlay_(overlay) {
    for (const bool of_block : {true, false}) {
        Size& largest = of_block ? largest_block_ : largest_thread_;
        for_each_patch(numbering_, threads_, cells.width, {0, 0, cells.width, cells.height}, of_block,
                       [&](const CellPatch& patch) {
                           largest = {std::max(largest.width, patch.right - patch.left),
                                      std::max(largest.height, patch.bottom - patch.top)};
                       });
    }
}

std::vector<GridLabel> GridLabels::lay_out(const LabelRoom& room) const { return Layout(*this, room).labels(); }

void paint_labels(const std::vector<GridLabel>& labels, Image& image) {
    constexpr float half_digit_height = 0.33F;
    output::Canvas canvas(image, {.size = image.size}, {});
    for (const GridLabel& label : labels) {
        const Area& plate = label.plate;
        canvas.fill({plate.left, plate.top}, {plate.width(), plate.height()}, label.ground());
        const Point pen{plate.left + label.em * plate_padding / 2,
                        std::round(plate.centre().y + half_digit_height * label.em)};
        canvas.write(label.text, pen, label.em, label.ink());
    }
}

}  // namespace wf::studio
