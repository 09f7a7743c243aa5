#include "app/sharing/link.hpp"
#include <algorithm>
#include <cctype>
#include "app/figure/figure_json.hpp"
#include "app/figure/output/html.hpp"
#include "app/figure/output/markup.hpp"
#include "app/lesson/course.hpp"
#include "core/base/encoding.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/packed_bytes.hpp"
#include "core/formats/scene_saving.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

// More than this hardly ever packs into a link, and trying would take long.
constexpr size_t kMostToPack = size_t{2} << 20U;

// In Base64's alphabet for addresses, without padding.
std::string packedForLink(std::string_view text) {
  return replaced(tightlyPacked(text), {{"+", "-"}, {"/", "_"}, {"=", ""}});
}

std::string unpackedFromLink(std::string_view packed) try {
  return unpackedText(replaced(packed, {{"-", "+"}, {"_", "/"}}), limits::kSceneFile);
} catch (const InputError&) {
  throw InputError(tr("link.damaged"));
}

// At most as much as its JSON takes.
size_t leastSizeOf(const Scene& scene) {
  size_t size = 0;
  for (const Step& step : scene.steps)
    size += 20 + 2 * step.values.list.items().size() + step.values.bytes.items().size() / 16;
  return size;
}

// "3" for the third.
size_t indexIn(std::string_view number) {
  const std::optional<int64_t> value = parseInteger(number);
  if (!value || *value < 1) throw InputError(tr("link.bad_number", excerpt(number)));
  return static_cast<size_t>(*value - 1);
}

// Other keys are passed over, since some sites add their own to every link.
void readPart(Link& link, std::string_view key, std::string_view value) {
  if (key == "scene") {
    if (value.empty()) throw InputError(tr("link.damaged"));
    link.scene = value;
  } else if (key == "lesson") {
    if (!isShippedLesson(value)) throw InputError(tr("link.no_such_lesson", excerpt(value)));
    link.lesson = value;
  } else if (key == "open") {
    if (!isPublishedName(value)) throw InputError(tr("link.not_published", excerpt(value)));
    link.published = value;
  } else if (key == "page") {
    link.page = indexIn(value);
  } else if (key == "step") {
    link.view = link.view.value_or(FigureSpec());
    link.view->step = indexIn(value);
  } else if (key == "view") {
    const size_t step = link.view ? link.view->step : 0;
    const Json json = parseSceneJson(unpackedFromLink(value));
    expect(json.is_object(), "lesson.an_object");
    link.view = figureFromJson(json);
    link.view->step = step;
  } else if (key == "compact") {
    link.isCompact = true;
  }
}

}  // namespace

std::optional<std::string> packedScene(const Scene& scene) {
  if (leastSizeOf(scene) > kMostToPack) return std::nullopt;
  const auto json = catchLackOfMemory([&] { return savedJson(scene); });
  if (!json || json->size() > kMostToPack) return std::nullopt;
  std::string packed = packedForLink(*json);
  return packed.size() < limits::kLink ? std::optional(std::move(packed)) : std::nullopt;
}

Result<Scene> sceneOf(const Link& link) {
  return catchLackOfMemory([&] { return required(parseScene(unpackedFromLink(link.scene))); });
}

std::optional<std::string> fragmentOf(const Link& link) {
  std::vector<std::string> parts;
  if (link.isCompact) parts.emplace_back("compact");
  if (!link.lesson.empty()) parts.push_back("lesson=" + link.lesson);
  if (!link.published.empty()) parts.push_back("open=" + link.published);
  if (link.page > 0) parts.push_back("page=" + std::to_string(link.page + 1));
  if (link.view) {
    parts.push_back("step=" + std::to_string(link.view->step + 1));
    const Json json = figureToJson(*link.view);
    if (!json.empty())
      parts.push_back("view=" + packedForLink(json.dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  // Last, so that a link which was cut short is found out by its checksum.
  if (!link.scene.empty()) parts.push_back("scene=" + link.scene);
  std::string fragment = joined(parts, "&");
  return fragment.size() <= limits::kLink ? std::optional(std::move(fragment)) : std::nullopt;
}

Result<std::string> addressOf(std::string_view site, std::string_view fragment) {
  const std::string_view base = trimmed(site.substr(0, site.find('#')));
  const bool isHttp = base.starts_with("http://") || base.starts_with("https://");
  const bool isRelative = base.starts_with('.') || base.starts_with('/');
  if ((!isHttp && !isRelative) || withoutControlCharacters(base) != base)
    return Failure{tr("link.bad_site", excerpt(site))};
  // These would end the address in Markdown or HTML.
  const std::string plain = replaced(
      base, {{" ", "%20"}, {"\"", "%22"}, {"(", "%28"}, {")", "%29"}, {"<", "%3C"}, {">", "%3E"}, {"\\", "%5C"}});
  return plain + "#" + std::string(fragment);
}

std::string frameHtml(const std::string& address, const std::string& title) {
  return element("iframe", "",
                 attribute("src", escapedForXml(address)) +
                     attribute("title", escapedForXml(withoutControlCharacters(title))) + attribute("width", "100%") +
                     attribute("height", "520") + attribute("loading", "lazy") +
                     attribute("style", "border: 1px solid #d8dce3"));
}

bool isLink(std::string_view text) {
  const std::string_view address = trimmed(text);
  const size_t hash = address.find('#');
  if (hash == std::string_view::npos || (!address.starts_with("http://") && !address.starts_with("https://")))
    return false;
  return std::ranges::any_of(splitAt(address.substr(hash + 1), "&"), [](std::string_view part) {
    return part.starts_with("scene=") || part.starts_with("lesson=") || part.starts_with("open=");
  });
}

Result<Link> readLink(std::string_view text) {
  std::string fragment(text.substr(text.find('#') + 1));
  std::erase_if(fragment, [](unsigned char c) { return std::isspace(c) != 0; });
  if (fragment.size() > limits::kLink) return Failure{tr("link.too_long", int64_t{limits::kLink})};
  // What mail and chat programs make of an address, and what they take for a part of it.
  fragment = replaced(fragment, {{"&amp;", "&"},
                                 {"%26", "&"},
                                 {"%3D", "="},
                                 {"%20", ""},
                                 {"%0A", ""},
                                 {"%0D", ""},
                                 {"%E3%80%82", ""},
                                 {"%EF%BC%8C", ""},
                                 {"%EF%BC%89", ""}});
  while (!fragment.empty() && !isPublishedName(fragment.substr(fragment.size() - 1)) && !fragment.ends_with('='))
    fragment.pop_back();
  return catchLackOfMemory([&] {
    Link link;
    for (const std::string_view part : splitAt(fragment, "&")) {
      const size_t equals = std::min(part.find('='), part.size());
      readPart(link, part.substr(0, equals), part.substr(std::min(equals + 1, part.size())));
    }
    return link;
  });
}

bool isPublishedName(std::string_view name) {
  const auto suits = [](unsigned char c) { return (c < 0x80 && std::isalnum(c) != 0) || c == '-' || c == '_'; };
  return !name.empty() && std::ranges::all_of(name, suits);
}

}  // namespace pitchlab
