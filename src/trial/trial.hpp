#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scene/observed.hpp"
#include "scene/scene.hpp"

namespace wf::trial {

/// A scene's compiled code, with the names of `Scene::launches` and `Scene::variables` in it.
struct Code {
    const std::string& ptx;
    const std::vector<std::string>& entries;
    const std::vector<std::string>& variables;
};

/// Reads the source again, and says what is open now.
using Reread = std::function<scene::Scene(const scene::Observed&, scene::OpenQuestions&)>;

/// Answers what it can of the open questions by running a few blocks in the simulator, and reads the scene again with
/// the answers. It is the same on every machine and its work is bounded. Code that cannot run answers nothing.
void settle(scene::Scene& scene, scene::OpenQuestions open, const Code& code, const Reread& reread);

}  // namespace wf::trial
