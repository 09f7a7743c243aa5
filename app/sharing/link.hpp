#pragma once

#include <optional>
#include <string>
#include <string_view>
#include "app/figure/figure_spec.hpp"
#include "core/base/result.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// Where `./start web` serves, and so where links lead until the user names a site.
inline constexpr std::string_view kLocalSite = "http://localhost:8620/";

// What stands after the # of an address. A browser sends that part to no server. docs/browser.md has the format.
struct Link {
  // At most one of these: a shipped lesson, or a scene or a lesson that the site has, by its name there.
  std::string lesson = {};
  std::string published = {};
  // Of a lesson. It counts from 0.
  size_t page = 0;
  // From packedScene. With a lesson, this is the learner's work on the page.
  std::string scene = {};
  std::optional<FigureSpec> view = {};
  // For a frame in another page.
  bool isCompact = false;

  bool isEmpty() const { return lesson.empty() && published.empty() && scene.empty(); }
};

// Empty if the scene is too long for a link. That is found out quickly for a large one.
std::optional<std::string> packedScene(const Scene& scene);
// As from a file, with the same checks. Its source is not compiled yet.
Result<Scene> sceneOf(const Link& link);

// Without the #. Empty if it would pass limits::kLink.
std::optional<std::string> fragmentOf(const Link& link);
// A site's address with the fragment in the place of its own. Fails for an address that is neither relative nor http.
Result<std::string> addressOf(std::string_view site, std::string_view fragment);
// HTML that shows the address in a frame.
std::string frameHtml(const std::string& address, const std::string& title);

// Whether the text is an address whose fragment names something to open.
bool isLink(std::string_view text);
// From a whole address, or its fragment alone. Line breaks within it and punctuation after it are passed over.
Result<Link> readLink(std::string_view text);
// The letters, digits, dashes and underscores that a site's names are made of.
bool isPublishedName(std::string_view name);

}  // namespace pitchlab
