#include "app/lesson/guess.hpp"

#include "app/lesson/narration.hpp"
#include "core/base/encoding.hpp"
#include "core/base/numbers.hpp"
#include "core/scene/cell_name.hpp"

namespace pitchlab {
namespace {

// As people write them: "255, 0, 0", "(255 0 0)" or "{1.5f, 2}", and with the signs of a Chinese keyboard.
std::vector<std::string> itemsOfGuess(std::string_view typed) {
  const std::string plain = replaced(withNarrowPunctuation(typed), {{"、", ","},
                                                                    {";", ","},
                                                                    {"？", "?"},
                                                                    {"．", "."},
                                                                    {"－", "-"},
                                                                    {"０", "0"},
                                                                    {"１", "1"},
                                                                    {"２", "2"},
                                                                    {"３", "3"},
                                                                    {"４", "4"},
                                                                    {"５", "5"},
                                                                    {"６", "6"},
                                                                    {"７", "7"},
                                                                    {"８", "8"},
                                                                    {"９", "9"}});
  std::vector<std::string> items;
  for (std::string_view item : splitAt(plain, ",; \t(){}[]")) {
    const bool isHex = item.starts_with("0x") || item.starts_with("0X");
    const std::optional<int64_t> whole = isHex ? parseInteger(item.substr(2), 16) : std::nullopt;
    if (!isHex && item.size() > 1 && item.ends_with('f')) item.remove_suffix(1);
    items.push_back(whole ? std::to_string(*whole) : std::string(item));
  }
  return items;
}

bool saysUnwritten(const std::vector<std::string>& items) { return items.size() == 1 && items.front() == "?"; }

}  // namespace

int channelsAskedFor(const Prediction& prediction, const Trace& trace) {
  if (prediction.cell.empty()) return 1;
  return trace.plan.buffers[matrixNamed(trace, parseCellName(prediction.cell).buffer).buffer].type.channels;
}

std::string complaintAbout(std::string_view typed, int channels) {
  const std::vector<std::string> items = itemsOfGuess(typed);
  if (trimmed(typed).empty() || saysUnwritten(items)) return {};
  const bool areNumbers =
      std::ranges::all_of(items, [](const std::string& item) { return parseReal(item).has_value(); });
  if (areNumbers && std::ssize(items) == channels) return {};
  if (channels == 1) return tr("guessing.one_number", excerpt(typed));
  std::vector<std::string> example;
  for (int channel = 1; channel <= channels; ++channel) example.push_back(std::to_string(channel));
  return tr("guessing.several_numbers", channels, joined(example, ", "));
}

bool isRightGuessOf(std::string_view typed, const Prediction& prediction, const Subject& subject,
                    const InsideView& inside) {
  const std::vector<std::string> items = itemsOfGuess(typed);
  const auto valueOfChannel = [&](int channel) {
    if (prediction.cell.empty()) return parseReal(valueOf({"", false, prediction.number}, subject, inside));
    return valueOfCell(subject.trace(), prediction.cell, channel);
  };
  if (saysUnwritten(items)) return !valueOfChannel(0);
  if (std::ssize(items) != channelsAskedFor(prediction, subject.trace())) return false;
  for (int channel = 0; const std::string& item : items) {
    if (!isRightGuess(item, valueOfChannel(channel++))) return false;
  }
  return true;
}

}  // namespace pitchlab
