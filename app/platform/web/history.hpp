#pragma once

#include <optional>
#include "app/ui/shell/workbench.hpp"
#include "core/scene/json_parser.hpp"

namespace pitchlab {

// Keeps the browser's address and history in step with the window, in both directions.
class History {
 public:
  explicit History(Workbench& workbench) : workbench_(workbench) {}

  // The user has come to an address. The event has the place that was stored with it, if any.
  void visit(Json event) {
    visit_ = std::move(event);
    isExpectingVisit_ = false;
  }
  // The address has changed, and the page is still fetching what it names.
  void expectVisit() { isExpectingVisit_ = true; }
  // After each frame. Gives whether it has changed the window, which then needs another.
  bool catchUp();
  // False while an address is still being opened.
  bool hasArrived() const { return !isExpectingVisit_ && !visit_ && workbench_.linkOpener().hasArrived(); }

 private:
  void open(const Json& event);

  Workbench& workbench_;
  bool isExpectingVisit_ = false;
  std::optional<Json> visit_;
  // The place that the page was last told of.
  Json told_;
};

}  // namespace pitchlab
