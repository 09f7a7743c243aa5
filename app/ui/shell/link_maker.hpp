#pragma once

#include "app/sharing/link.hpp"
#include "app/ui/shell/classroom.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

// Makes links to what the window shows: for the clipboard, and for a browser's address bar.
class LinkMaker {
 public:
  // The subject and the canvas are the window's own, which always hold what is on show.
  LinkMaker(Workspace& workspace, FileCommands& files, Classroom& classroom, const Settings& settings,
            const std::shared_ptr<const Subject>& subject, const Box& canvas)
      : workspace_(workspace),
        files_(files),
        classroom_(classroom),
        settings_(settings),
        subject_(subject),
        canvas_(canvas) {}

  // Within an open menu.
  void drawItems();
  // Every frame.
  void catchUp();
  bool isIdle() const { return worker_.isIdle(); }

  // What a page remembers of the open tab.
  struct Place {
    // It lacks the scene if that is too long.
    std::string fragment;
    bool isWhole = true;
    // Of the scene or the lesson, if that is the user's own.
    std::string file;
  };
  // Quick, unless the scene has changed.
  Place place();

 private:
  struct Made {
    // Empty if the scene is too long for a link.
    std::string text;
    std::string notice;
    Scene scene;
  };

  Link linkWithoutScene() const;
  bool needsScene(const Link& link) const;
  void copy(bool asFrame);
  void offerFile(const Scene& scene);

  Workspace& workspace_;
  FileCommands& files_;
  Classroom& classroom_;
  const Settings& settings_;
  const std::shared_ptr<const Subject>& subject_;
  const Box& canvas_;
  // The scene that was last packed for place(), and what came of it.
  std::shared_ptr<const Snapshot> packedOf_;
  std::optional<std::string> packed_;
  Background<Made> worker_{workspace_.wake};
};

}  // namespace pitchlab
