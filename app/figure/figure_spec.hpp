#pragma once

#include <bitset>

#include "app/view/stage.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

// The parts of a figure that can be left out. kPanelNames has their names in the same order.
enum class FigurePanel : uint8_t {
  Title,
  Note,
  Buffers,
  Dimensions,
  Strip,
  Map,
  CallCode,
  FirstFinding,
  Summary,
  Legend,
  Stamp
};
inline constexpr std::array<std::string_view, 11> kPanelNames{
    "title", "note", "buffers", "dimensions", "strip", "map", "code", "finding", "summary", "legend", "stamp"};

// Which of them a figure has.
class Panels {
 public:
  // All but the map.
  static Panels usual();
  bool has(FigurePanel panel) const { return bits_[static_cast<size_t>(panel)]; }
  void set(FigurePanel panel, bool isShown) { bits_[static_cast<size_t>(panel)] = isShown; }
  // Throws InputError for a name that is no panel's.
  void set(const std::vector<std::string>& names, bool areShown);
  std::vector<std::string> names() const;
  bool operator==(const Panels&) const = default;

 private:
  std::bitset<kPanelNames.size()> bits_;
};

// A remark on a cell such as "dst[1][2]", or on an argument of the call such as "dpitch".
struct Callout {
  std::string target;
  std::string text;
  bool isArgument = false;
  bool operator==(const Callout&) const = default;
};

// What a figure shows of a scene, and how. docs/figures.md describes each field.
struct FigureSpec {
  std::string name;
  size_t step = 0;
  std::optional<std::string> title;
  std::optional<std::string> note;
  std::string alt;

  // Its look.
  Panels panels = Panels::usual();
  // 0 leaves it to the layout.
  int width = 0;
  int height = 0;
  double scale = 1;
  std::string theme = "light";
  Language language = Language::English;
  bool isTransparent = false;
  // The milliseconds between a GIF's frames. 0 chooses by what is played.
  int delay = 0;
  // Whether a PNG holds its scene. Named figures do not keep it. See carriesScene().
  std::optional<bool> withScene;

  // What the stage shows.
  std::string hover;
  std::optional<int64_t> rowsDone;
  double zoom = 1;
  std::map<std::string, Crop> crops;
  std::optional<Coordinate> probe;
  bool allAddressModes = false;
  std::optional<std::array<std::string, 2>> sideBySide;
  std::optional<Expectation> expectation;
  std::optional<ValueRange> colourRange;
  Radix radix = Radix::Decimal;
  bool foldsPadding = true;
  Colouring colouring = Colouring::Value;
  PickScope scope = PickScope::Thread;
  std::optional<ThreadId> picked;
  // Inside the picked thread's block: a moment as momentNamed reads it, and a cell whose value is followed back.
  std::string moment;
  std::string why;
  TrafficView traffic;
  std::vector<Callout> callouts;
  // Leaves what the step does blank, for a lesson's prediction. Named figures do not keep it.
  bool hidesResult = false;

  // At most one of these puts a second picture beside the first.
  bool showsFix = false;
  std::string mistake;
  std::string beside;

  bool isPair() const { return showsFix || !mistake.empty() || !beside.empty(); }
  bool operator==(const FigureSpec&) const = default;
};

// Unless the author says otherwise, a recorded program stays out of a PNG: its source and data are more than a figure
// shows.
inline bool carriesScene(const FigureSpec& spec, const Scene& scene) {
  return spec.withScene.value_or(!scene.recording);
}

// The panels, size, scale, theme, language, background, speed, and whether to carry the scene.
void copyLook(const FigureSpec& from, FigureSpec& to);

// These throw InputError for a value that they cannot use.
// From "1280" or "1280x720".
void setSize(FigureSpec& spec, std::string_view size);
void setScale(FigureSpec& spec, double scale);
void setDelay(FigureSpec& spec, int64_t milliseconds);
void setTheme(FigureSpec& spec, const std::string& name);
void setLanguage(FigureSpec& spec, const std::string& code);
// The index of `name` in `names`.
size_t choiceAmong(std::span<const std::string_view> names, std::string_view name);
// The index of a step whose number counts from 1.
size_t stepIndexOf(int64_t number, const Scene& scene);

// Does the work, and puts `place`, such as an option or a field, before the message of an InputError.
template <class Work>
auto withPlace(std::string_view place, const Work& work) try {
  return work();
} catch (const InputError& error) {
  throw InputError(tr("place.field", place, error.what()));
}

}  // namespace pitchlab
