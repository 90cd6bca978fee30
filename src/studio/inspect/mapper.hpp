#pragma once

#include <memory>
#include <optional>

#include "studio/inspect/overlays.hpp"
#include "studio/inspect/watching.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Keeps an overlay in step with the live scene, in the background. The last one stays until the next is drawn.
class Mapper {
  public:
    struct Wish {
        Overlay overlay = Overlay::none;
        bool writes = false;  ///< Map the writers even if the overlay does not need them.
        std::shared_ptr<const inspect::Survey> survey;
        std::optional<std::size_t> finding;

        bool operator==(const Wish&) const = default;
    };

    explicit Mapper(const Wake& wake) : worker_(wake) {}

    void update(const Focus& focus, Wish wish);

    const Annotation& annotation() const { return result_.annotation; }
    /// Null unless they were needed or wished for, and the scene runs.
    const std::shared_ptr<const inspect::WriteMap>& writes() const { return result_.writes; }
    bool busy() const { return worker_.busy(); }

  private:
    struct Result {
        std::shared_ptr<const inspect::WriteMap> writes;
        Annotation annotation;
    };

    static Result draw(const play::Subject& subject, const Wish& wish, Result result, const std::stop_token& stop);

    play::Subject asked_;
    Wish wish_;
    bool writes_current_ = false;
    Result result_;
    Worker<Result> worker_;
};

}  // namespace wf::studio
