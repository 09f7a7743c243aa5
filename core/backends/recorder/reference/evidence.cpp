#include "core/backends/recorder/reference/evidence.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/scene/host_events.hpp"
#include "core/scene/host_reference.hpp"

namespace pitchlab {
namespace {

// "hostRef_C2" gives host, ref, c and 2.
std::vector<std::string> lowerCaseWordsOf(std::string_view text) {
  std::vector<std::string> words;
  int before = ' ';
  for (const char each : text) {
    const int letter = static_cast<unsigned char>(each);
    const bool startsWord = std::isalnum(before) == 0 || (std::islower(before) != 0 && std::isupper(letter) != 0) ||
                            (std::isdigit(before) == 0) != (std::isdigit(letter) == 0);
    before = letter;
    if (std::isalnum(letter) == 0) continue;
    if (startsWord) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(letter));
  }
  return words;
}

bool hasWordAmong(const std::vector<std::string>& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return isAmong(word, list); });
}

enum class NameHint : uint8_t { None, Weak, Strong };

NameHint hintOf(const HostObject& holder) {
  const std::vector<std::string> words = lowerCaseWordsOf(holder.path);
  if (hasWordAmong(words, "in input src orig original old prev previous clean idx index time ms"))
    return NameHint::None;
  if (hasWordAmong(words, "ref reference gold golden expected expect correct truth")) return NameHint::Strong;
  const bool isWeak = hasWordAmong(words, "cpu host serial seq sequential check verify want answer exact baseline");
  return isWeak ? NameHint::Weak : NameHint::None;
}

// The subscripts of each place where the code uses the array's values as they are: neither scaled nor assigned to.
std::vector<std::string> plainUsesOf(const HostArray& array, Tokens code) {
  std::vector<std::string> uses;
  const auto textAt = [&](size_t at) { return at < code.size() ? std::string_view(code[at].text) : ";"; };
  for (size_t at = 0; at < code.size(); ++at) {
    const auto isNamedHere = [&](const HostObject& each) {
      return each.frame.value_or(0) == 0 && code[at] == each.variable->name;
    };
    if (std::ranges::none_of(array.holders, isNamedHere)) continue;
    std::string subscripts;
    size_t end = at + 1;
    while (isAmong(textAt(end), ". -> [ (")) {
      const size_t next = isAmong(textAt(end), "[ (") ? endOfBrackets(code, end) : end + 2;
      if (textAt(end) == "[") subscripts += spelled(code.subspan(end, next - end));
      end = next;
    }
    const bool isDereferenced = textAt(at - 1) == "*" && isAmong(textAt(at - 2), "( , = == != -");
    if ((isDereferenced || !isAmong(textAt(at - 1), "* / + . ->")) && !isAmong(textAt(end), "* / + = += -= *= /="))
      uses.push_back(subscripts);
  }
  return uses;
}

bool comparesAnything(Tokens code) {
  return std::ranges::any_of(code, [](const Token& token) {
    return isAmong(token.text, "!= == - memcmp") ||
           hasWordAmong(lowerCaseWordsOf(token.text), "equal mismatch compare check verify close near");
  });
}

// "0 of 64 are wrong" and "mismatches: 0" tell of success.
OwnVerdict verdictOfLine(std::string_view line) {
  const auto hasAny = [&](std::string_view pieces) {
    return std::ranges::any_of(splitAt(pieces, " "), [&](auto piece) { return line.find(piece) != line.npos; });
  };
  const std::vector<std::string> words = lowerCaseWordsOf(line);
  if (hasWordAmong(words, "fail fails failed failure wrong incorrect mismatch mismatches errors differ differs") ||
      hasAny("失败 失敗 错误 錯誤 不正确 不正確 不一致")) {
    const auto number =
        std::ranges::find_if(words, [](const std::string& word) { return parseInteger(word).has_value(); });
    const bool countsNone = number != words.end() && *number == "0" && !hasWordAmong(words, "at index fail failed");
    return countsNone || hasWordAmong(words, "no") ? OwnVerdict::Passed : OwnVerdict::Failed;
  }
  // A launch that was successful says nothing about its result.
  const bool succeeds = hasWordAmong(words, "success successful successfully") &&
                        (words.size() == 1 || hasWordAmong(words, "test check verification verified result results"));
  if (!succeeds && !hasWordAmong(words, "pass passed ok correct match matches") && !hasAny("通过 通過 正确 正確 一致"))
    return OwnVerdict::Unknown;
  return hasWordAmong(words, "not t") ? OwnVerdict::Failed : OwnVerdict::Passed;
}

}  // namespace

Evidence evidenceFor(const HostArray& array, const HostArray* result, Tokens code, bool isKnownToCuda) {
  NameHint hint = NameHint::None;
  for (const HostObject& holder : array.holders) hint = std::max(hint, hintOf(holder));
  const bool isOneNumber = array.count() == 1;
  if ((isKnownToCuda && hint != NameHint::Strong) || (isOneNumber && hint == NameHint::None)) return Evidence::None;

  const std::vector<std::string> own = plainUsesOf(array, code);
  const std::vector<std::string> results = result != nullptr ? plainUsesOf(*result, code) : std::vector<std::string>();
  const bool isReadAlike = std::ranges::find_first_of(own, results) != own.end();
  if (isReadAlike && comparesAnything(code))
    return hint == NameHint::None ? Evidence::Compared : Evidence::NamedAndCompared;
  if (isKnownToCuda) return Evidence::None;
  const auto isMentioned = [&](const HostObject& each) { return hasToken(code, each.variable->name); };
  if (!isReadAlike && std::ranges::any_of(array.holders, isMentioned)) return Evidence::Doubtful;
  return hint == NameHint::Strong && !isOneNumber ? Evidence::Named : Evidence::SameSize;
}

OwnVerdict ownVerdictOf(const Scene& scene) {
  const Ending& ending = scene.recording->ending;
  if (ending.reason == Ending::Reason::Crash || (ending.reason == Ending::Reason::Exit && ending.number != 0))
    return OwnVerdict::Failed;
  OwnVerdict verdict = OwnVerdict::Unknown;
  const std::string output = outputOf(scene, "") + "\n" + outputOf(scene, kErrorStream);
  for (const std::string_view line : splitAt(output, "\n")) verdict = std::max(verdict, verdictOfLine(line));
  return verdict;
}

Distance distanceOf(const Contents& result, Scalar scalar, const HostReference& reference) {
  const Bytes size = sizeOf(scalar);
  const int64_t count = result.size() / size;
  const auto expectedAt = [&](int64_t n) {
    const double value = isNumberWritten(reference, n) ? loadScalar(reference.scalar, numberIn(reference, n)) : 0;
    return std::isfinite(value) ? value : 0;
  };
  double typical = 0;
  for (int64_t n = 0; n < count; ++n) typical += std::abs(expectedAt(n)) / static_cast<double>(count);

  const double far = isNarrowReal(scalar) || isNarrowReal(reference.scalar) ? 0.05 : 0.01;
  Distance worst = Distance::Close;
  for (int64_t n = 0; n < count; ++n) {
    const double expected = expectedAt(n);
    if (expected == 0) continue;
    const double got = loadScalar(scalar, result.at(size * n));
    const double error = std::abs(got - expected);
    const double scale = std::abs(expected) + typical;
    // Small whole numbers are exact in any type, but one may have been rounded the other way.
    const bool areWhole = expected == std::trunc(expected) && got == std::trunc(got) && !isNarrowReal(scalar) &&
                          (!isFloating(scalar) || scale < 0x1p22);
    if (!result.isWritten(size * n, size)) {
      worst = Distance::Unwritten;
    } else if (!std::isfinite(got)) {
      return Distance::NotANumber;
    } else if (error > (areWhole ? 1 : far * scale)) {
      worst = std::max(worst, Distance::Far);
    } else if (error > (areWhole ? 0 : far * scale / 10)) {
      worst = std::max(worst, Distance::Noticeable);
    }
  }
  return worst;
}

}  // namespace pitchlab
