#include "ui/inspect/index_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void IndexLabels::draw(const PictureArea& area, const std::shared_ptr<const studio::GridLabels>& grid, ImVec2 margins) {
    const studio::LabelRoom room{{area.zoom, area.origin.x, area.origin.y},
                                 {area.min.x + margins.x, area.min.y + margins.y, area.max.x, area.max.y},
                                 area.flip,
                                 em(),
                                 area.number_height};
    if (grid != grid_ || room != room_) labels_ = grid ? grid->lay_out(room) : std::vector<studio::GridLabel>();
    grid_ = grid;
    room_ = room;
    for (const bool of_block : {true, false}) {
        const auto first = std::ranges::find(labels_, of_block, &studio::GridLabel::of_block);
        if (first == labels_.end()) continue;
        // Dear ImGui sizes a font by the height of its line.
        const Font font(Face::regular, std::floor(first->em * heights_of(Face::regular).line) / em());
        for (const studio::GridLabel& label : labels_) {
            if (label.of_block != of_block) continue;
            const Area& plate = label.plate;
            area.draw.AddRectFilled({std::round(plate.left), std::round(plate.top)},
                                    {std::round(plate.right), std::round(plate.bottom)}, to_colour(label.ground()),
                                    label.em / 5);
            area.draw.AddText({std::round(plate.centre().x - width_of(label.text) / 2),
                               std::round(plate.centre().y - ImGui::GetTextLineHeight() / 2)},
                              to_colour(label.ink()), label.text.c_str());
        }
        landmark_at(of_block ? "block labels" : "thread labels", area.min, {},
                    fmt::format("{} from {}", std::ranges::count(labels_, of_block, &studio::GridLabel::of_block),
                                first->text));
    }
}

}  // namespace wf::ui
