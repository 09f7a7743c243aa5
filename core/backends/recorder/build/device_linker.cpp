#include "core/backends/recorder/build/device_linker.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/reflection.hpp"

namespace pitchlab {
namespace {

// A statement at the top of a module.
struct PtxItem {
  enum class Form : uint8_t { Directive, Variable, Prototype, Function };
  Form form = Form::Directive;
  std::string_view text;
  // Up to its initializer or its body.
  std::string_view head = {};
  std::string_view name = {};

  bool has(std::string_view word) const { return std::ranges::count(splitAt(head, " \t\n("), word) > 0; }
  bool isDefinition() const { return form == Form::Function || (form == Form::Variable && !isImport()); }
  bool isImport() const { return has(".extern") && !has(".shared"); }
};

// Without the directives, the registers and the numbers.
std::vector<std::string_view> namesIn(std::string_view text) {
  std::vector<std::string_view> words = splitAt(text, " \t\n()[]{},;=+-<>");
  std::erase_if(words, [](std::string_view word) {
    return std::isalpha(static_cast<unsigned char>(word[0])) == 0 && word[0] != '_' && word[0] != '$';
  });
  return words;
}

// Up to a ';' outside braces, or for a function to the end of its body.
PtxItem firstItemOf(std::string_view rest) {
  PtxItem item{.text = rest.substr(0, rest.find('\n'))};
  for (const std::string_view directive : {".version", ".target", ".address_size", ".file"}) {
    if (rest.starts_with(directive)) return item;
  }
  const size_t headEnd = std::min(rest.find_first_of("{=;"), rest.size() - 1);
  item.head = rest.substr(0, headEnd);
  const bool isCode = item.has(".func") || item.has(".entry");
  size_t end = headEnd;
  if (isCode && rest[headEnd] == '{') {
    item.form = PtxItem::Form::Function;
    for (int depth = 1; depth > 0 && end + 1 < rest.size();) {
      end = std::min(rest.find_first_of("{}", end + 1), rest.size() - 1);
      depth += rest[end] == '{' ? 1 : -1;
    }
  } else {
    item.form = isCode ? PtxItem::Form::Prototype : PtxItem::Form::Variable;
    end = std::min(rest.find(';', headEnd), rest.size() - 1);
  }
  item.text = rest.substr(0, end + 1);
  std::vector<std::string_view> names = namesIn(item.head);
  std::erase_if(names, [](std::string_view name) { return name.starts_with("func_retval"); });
  if (names.empty()) item.form = PtxItem::Form::Directive;
  if (!names.empty()) item.name = names.front();
  return item;
}

std::vector<PtxItem> ptxItemsOf(std::string_view ptx) {
  std::vector<PtxItem> items;
  for (std::string_view rest = trimmed(ptx); !rest.empty(); rest = trimmed(rest.substr(items.back().text.size())))
    items.push_back(firstItemOf(rest));
  return items;
}

class DeviceLinker {
 public:
  explicit DeviceLinker(std::string_view ptx) : items_(ptxItemsOf(ptx)) {
    for (const PtxItem& item : items_) {
      if (item.isDefinition()) define(item);
    }
    // What nothing defines stays as it is declared, and may be the driver's, as vprintf is.
    for (const PtxItem& item : items_) {
      if (item.form != PtxItem::Form::Directive) chosen_.emplace(item.name, &item);
    }
  }

  std::string link() {
    using enum PtxItem::Form;
    for (const PtxItem& item : items_) {
      if (item.form == Function && item.has(".entry")) requireAllUsedBy(item);
      if (item.form == Directive) add(item.text);
    }
    // Some other file may call any function, or hold its address in a variable.
    for (const PtxItem& item : items_) {
      if (item.form != Directive && item.form != Variable && !item.has(".entry")) declare(*chosen_.at(item.name));
    }
    for (const PtxItem& item : items_) {
      if (item.form == Variable || item.form == Prototype) declare(*chosen_.at(item.name));
    }
    for (const PtxItem& item : items_) {
      if (item.form == Function && chosen_.at(item.name) == &item) add(item.text);
    }
    return std::move(text_);
  }

 private:
  void add(std::string_view text) { text_.append(text).append("\n"); }

  void define(const PtxItem& item) {
    const PtxItem*& chosen = chosen_[item.name];
    const bool isStrong = item.has(".visible");
    if (chosen != nullptr && isStrong && chosen->has(".visible"))
      throw InputError(tr("nvcc.device_twice", excerpt(demangled(std::string(item.name)))));
    if (chosen == nullptr || isStrong) chosen = &item;
  }

  // A variable comes after what its initializer names.
  void declare(const PtxItem& item) {
    if (!declared_.insert(item.name).second) return;
    if (item.form == PtxItem::Form::Function) {
      // A kernel's launch bounds belong to its definition alone.
      add(std::string(item.head.substr(0, item.head.rfind(')') + 1)) + ";");
      return;
    }
    for (const std::string_view name : namesIn(item.text.substr(item.head.size()))) {
      if (const auto used = chosen_.find(name); used != chosen_.end()) declare(*used->second);
    }
    add(item.text);
  }

  void requireAllUsedBy(const PtxItem& kernel) {
    for (std::vector pending{&kernel}; !pending.empty();) {
      const PtxItem& item = *pending.back();
      pending.pop_back();
      // The driver's own functions have C names.
      if (item.isImport() && (item.form == PtxItem::Form::Variable || item.name.starts_with("_Z")))
        throw InputError(tr("nvcc.device_missing", excerpt(demangled(std::string(item.name)))));
      for (const std::string_view name : namesIn(item.text)) {
        const auto used = chosen_.find(name);
        if (used != chosen_.end() && reached_.insert(name).second) pending.push_back(used->second);
      }
    }
  }

  std::vector<PtxItem> items_;
  // For each name, its definition or else its first declaration.
  std::map<std::string_view, const PtxItem*> chosen_;
  std::set<std::string_view> declared_;
  std::set<std::string_view> reached_;
  std::string text_;
};

}  // namespace

std::set<std::string> sharedNamesIn(std::string_view ptx) {
  std::set<std::string> names;
  for (const PtxItem& item : ptxItemsOf(ptx)) {
    if (item.has(".visible") || item.has(".weak") || item.isImport()) names.emplace(item.name);
  }
  return names;
}

std::string linkDeviceCode(std::string_view ptx) { return DeviceLinker(ptx).link(); }

}  // namespace pitchlab
