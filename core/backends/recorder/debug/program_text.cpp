#include "core/backends/recorder/debug/program_text.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// In lines. Debug information gives a call the line of its statement or of the macro around it, which may not be its
// own.
constexpr int kNear = 4;
constexpr size_t kMostCandidates = 4;

}  // namespace

ProgramText::ProgramText(const ProgramFiles& files) {
  for (const ProgramFiles::File& file : files.all()) {
    for (Token& token : tokenize(joined(file.lines, "\n"))) {
      places_[token.text].push_back(tokens_.size());
      token.line += file.firstLine - 1;
      tokens_.push_back(std::move(token));
    }
  }
}

// The indices of the word's tokens: backwards from the line, and then backwards from the end of the text.
std::vector<size_t> ProgramText::placesOf(std::string_view word, int line) const {
  const auto found = places_.find(word);
  if (found == places_.end()) return {};
  std::vector<size_t> places(found->second.rbegin(), found->second.rend());
  std::ranges::stable_partition(places, [&](size_t at) { return tokens_[at].line <= line; });
  return places;
}

Tokens ProgramText::lines(int first, int last) const {
  return {std::ranges::lower_bound(tokens_, first, {}, &Token::line),
          std::ranges::upper_bound(tokens_, last, {}, &Token::line)};
}

// Up to the comma, semicolon or closing bracket that ends it.
Tokens ProgramText::expressionAt(size_t start) const {
  size_t end = start;
  while (end < tokens_.size() && !isAmong(tokens_[end].text, "; , ) }"))
    end = isAmong(tokens_[end].text, "( [ {") ? endOfBrackets(tokens_, end) : end + 1;
  return Tokens(tokens_).subspan(start, end - start);
}

std::vector<std::vector<Tokens>> ProgramText::callsNear(std::string_view function, int line) const {
  std::vector<size_t> places = placesOf(function, line);
  const auto distance = [&](size_t at) { return std::abs(tokens_[at].line - line); };
  std::erase_if(places, [&](size_t at) { return distance(at) > kNear; });
  std::ranges::stable_sort(places, {}, distance);
  std::vector<std::vector<Tokens>> calls;
  for (size_t at : places) {
    if (distance(at) > distance(places.front())) break;
    // A template has its own arguments first.
    if (isFollowedBy(at, "<")) at += indexOf(Tokens(tokens_).subspan(at), ">");
    if (isFollowedBy(at, "(")) calls.push_back(argumentsAt(tokens_, at + 1));
  }
  return calls;
}

std::vector<std::vector<Tokens>> ProgramText::callsBefore(std::string_view function, int line) const {
  std::vector<std::vector<Tokens>> calls;
  for (const size_t at : placesOf(function, line)) {
    if (tokens_[at].line <= line && calls.size() < kMostCandidates && (isFollowedBy(at, "(") || isFollowedBy(at, "{")))
      calls.push_back(argumentsAt(tokens_, at + 1));
  }
  return calls;
}

bool ProgramText::has(const std::vector<std::string_view>& words) const {
  return !std::ranges::search(tokens_, words, {}, &Token::text).empty();
}

std::array<std::vector<Tokens>, 2> ProgramText::launchNear(int line) const {
  for (const size_t open : placesOf("<<<", line)) {
    if (std::abs(tokens_[open].line - line) > kNear) continue;
    const Tokens rest = Tokens(tokens_).subspan(open + 1);
    const size_t close = indexOf(rest, ">>>");
    return {splitTokens(rest.first(close), ","), argumentsAt(rest, close + 1)};
  }
  return {};
}

std::vector<Tokens> ProgramText::valuesOf(std::string_view name, int line) const {
  std::vector<Tokens> values;
  for (size_t at : placesOf(name, line)) {
    if (values.size() == kMostCandidates) break;
    if (isFollowedBy(at, "[")) at = closingOf(tokens_, at + 1);
    // As in `width(8)` in a constructor's list.
    const bool isInitialized =
        (isFollowedBy(at, "(") || isFollowedBy(at, "{")) && argumentsAt(tokens_, at + 1).size() == 1;
    if (!isInitialized && !isFollowedBy(at, "=")) continue;
    // In `a = b = 8`, the value is the last.
    const std::vector<Tokens> chain = splitTokens(expressionAt(at + 2), "=");
    if (!chain.empty()) values.push_back(chain.back());
  }
  return values;
}

std::vector<Tokens> ProgramText::macrosNamed(std::string_view name) const {
  std::vector<Tokens> bodies;
  for (const size_t at : placesOf(name, 0)) {
    if (at > 1 && tokens_[at - 1] == "define" && tokens_[at - 2] == "#") bodies.push_back(expressionAt(at + 1));
  }
  return bodies;
}

std::vector<Tokens> argumentOfEach(const std::vector<std::vector<Tokens>>& calls, size_t index) {
  std::vector<Tokens> found;
  for (const std::vector<Tokens>& arguments : calls) {
    if (index < arguments.size()) found.push_back(arguments[index]);
  }
  return found;
}

}  // namespace pitchlab
