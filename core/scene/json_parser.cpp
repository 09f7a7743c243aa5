#include "core/scene/json_parser.hpp"

#include <algorithm>
#include <istream>
#include <unordered_set>

#include "core/base/limits.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Hands the text to the parser without a copy, and shows how far it has come, which SAX events do not tell.
class Cursor : public std::streambuf {
 public:
  explicit Cursor(std::string_view text) {
    char* first = const_cast<char*>(std::to_address(text.begin()));
    setg(first, first, first + text.size());
  }

  // All that comes before the character that was read last.
  std::string_view passed() const { return {eback(), gptr() > eback() ? gptr() - 1 : gptr()}; }
};

// Builds the JSON from the parser's events. The library's own builder could neither stop at a limit nor notice a field
// that is given twice.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  explicit Builder(std::string_view text) : cursor_(text) {}

  Json build() {
    std::istream stream(&cursor_);
    Json::sax_parse(stream, this);
    return std::move(result_);
  }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& value) override { return add(std::move(value)); }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_array() override { return add(std::move(close().values)); }

  bool key(string_t& key) override {
    if (!open_.back().seen.insert(key).second) fail(tr("json.duplicate", excerpt(key)));
    open_.back().keys.push_back(std::move(key));
    return true;
  }

  bool end_object() override {
    Container members = close();
    // Appended directly: ordered_json's own insert searches all earlier keys.
    Json::object_t object;
    object.reserve(members.keys.size());
    for (size_t i = 0; i < members.keys.size(); ++i) {
      object.emplace_back(std::move(members.keys[i]), std::move(members.values[i]));
    }
    return add(std::move(object));
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    // The library's message begins with its own code and position, and ends with raw input.
    std::string_view cause = error.what();
    for (const std::string_view lead : {"] ", " - "}) {
      if (const size_t at = cause.find(lead); at != std::string_view::npos) cause.remove_prefix(at + lead.size());
    }
    fail(tr("json.invalid",
            withoutControlCharacters(cause.substr(0, std::min<size_t>(cause.find("; last read"), 160)))));
  }

 private:
  // A list or an object that is still open.
  struct Container {
    Json::array_t values;
    std::vector<std::string> keys;
    std::unordered_set<std::string> seen;
  };

  [[noreturn]] void fail(const std::string& cause) const {
    const std::string_view before = cursor_.passed();
    const size_t lineStart = before.rfind('\n') + 1;
    const auto column = static_cast<int64_t>(before.size() - lineStart) + 1;
    throw InputError(tr("place.line", std::ranges::count(before, '\n') + 1, column, cause));
  }

  bool open() {
    if (std::ssize(open_) >= limits::kNesting) fail(tr("limit.nesting"));
    open_.emplace_back();
    return true;
  }

  Container close() {
    Container closed = std::move(open_.back());
    open_.pop_back();
    return closed;
  }

  bool add(Json value) {
    if (open_.empty()) {
      result_ = std::move(value);
      return true;
    }
    const bool inSteps = open_.size() == 2 && !open_.front().keys.empty() && open_.front().keys.back() == "steps";
    if (inSteps && open_.back().values.size() >= limits::kSteps) fail(tr("limit.steps"));
    open_.back().values.push_back(std::move(value));
    return true;
  }

  Cursor cursor_;
  std::vector<Container> open_;
  Json result_;
};

}  // namespace

Json parseSceneJson(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) throw InputError(tr("json.utf16"));
  if (trimmed(text).empty()) throw InputError(tr("json.empty"));
  return Builder(text).build();
}

}  // namespace pitchlab
