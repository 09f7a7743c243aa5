#pragma once

#include "app/platform/web/downloads.hpp"
#include "app/platform/web/history.hpp"
#include "app/ui/shell/application.hpp"

namespace pitchlab {

// The browser's page around the Application. It takes the page's events, draws a frame, and tells the page what that
// asks for. Needs a current WebGL context.
class Page {
 public:
  // page/storage.js keeps what lies in these from one visit to the next.
  static constexpr std::string_view kSettings = "/state/settings.json";
  static constexpr std::string_view kUnsaved = "/state/unsaved";

  // From the event "start".
  explicit Page(const Json& start);

  void drawFrame(const Json& events);

 private:
  void take(const Json& event);
  void takeFile(const Json& event);
  void tellOfFrame(bool needsAnother);
  Platform platform();
  // How many of the page's pixels make one of the interface.
  double pageScale() const { return application_.scaleOn(screen_) / screen_.contentScale; }

  BrowserPage page_;
  Screen screen_;
  Downloads downloads_;
  // Waits for the picker.
  std::function<void(const std::string& path)> usePicked_;
  Application application_;
  History history_{application_.workbench()};
  bool isAskedToDescribe_ = false;
};

}  // namespace pitchlab
