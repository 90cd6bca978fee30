#include "studio/lessons/progress.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/files.hpp"
#include "core/json.hpp"

namespace wf::studio {

LessonProgress::LessonProgress(std::filesystem::path file) : file_(std::move(file)) { read(); }

void LessonProgress::read() {
    std::ifstream stream(file_);
    if (!stream) return;
    try {
        const auto saved = nlohmann::json::parse(stream);
        for (const auto& [key, work] : saved.at("lessons").items()) {
            const std::string solution = work.value("solution", "");
            works_[key] = {work.at("text").get<std::string>(), work.at("passed").get<bool>(),
                           solution == "used"   ? SolutionUse::used
                           : solution == "seen" ? SolutionUse::seen
                                                : SolutionUse::none};
        }
    } catch (const nlohmann::json::exception&) {
        // It holds the learner's own code, so it is set aside rather than written over.
        std::error_code ignored;
        std::filesystem::rename(file_, file_.string() + ".damaged", ignored);
    }
}

LessonWork LessonProgress::of(const std::string& key) const {
    const auto found = works_.find(key);
    return found == works_.end() ? LessonWork{} : found->second;
}

void LessonProgress::record(const std::string& key, const LessonWork& work) {
    if (of(key) == work) return;
    read();  // Another window may have moved on in other lessons.
    works_[key] = work;
    nlohmann::json saved{{"version", 1}};
    for (const auto& [name, kept] : works_) {
        nlohmann::json& entry = saved["lessons"][name] = {{"text", kept.text}, {"passed", kept.passed}};
        if (kept.solution != SolutionUse::none)
            entry["solution"] = kept.solution == SolutionUse::used ? "used" : "seen";
    }
    write_file(file_, json_text(saved, 1));
}

}  // namespace wf::studio
