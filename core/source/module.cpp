#include "core/source/module.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/source/include_guard.hpp"
#include "core/source/nvrtc.hpp"

namespace pitchlab {
namespace {

constexpr size_t kRemembered = 16;
constexpr size_t kErrorsShown = 3;
constexpr Bytes kConstantMemory{65536};

constexpr std::string_view kPrelude =
    "typedef signed char int8_t; typedef unsigned char uint8_t; typedef short int16_t; typedef unsigned short uint16_t;"
    "typedef int int32_t; typedef unsigned uint32_t; typedef long int64_t; typedef unsigned long uint64_t;"
    "template <class T> __global__ void pitchlabTypeOf() {}\n#line 1\n";

// From "source(2): error: expected a ;"
std::string firstErrors(std::string_view log) {
  std::vector<std::string> errors;
  for (const std::string_view line : splitAt(log, "\n")) {
    const size_t close = line.find("): ");
    if (!line.starts_with("source(") || close == std::string_view::npos || errors.size() == kErrorsShown) continue;
    errors.push_back(tr("source.line", line.substr(7, close - 7), withoutControlCharacters(line.substr(close + 3))));
  }
  return errors.empty() ? excerpt(log) : joined(errors, "; ");
}

Compilation compile(const std::string& text, const std::vector<std::string>& nameExpressions) {
  auto compiled = compileToPtx(text, nameExpressions);
  if (!compiled) throw InputError(compiled.error());
  return std::move(*compiled);
}

// From "void pitchlabTypeOf<float const [2][3]>()"
void readType(Symbol& symbol, const std::string& probe) {
  const size_t open = probe.find('<') + 1;
  const std::string_view type = std::string_view(probe).substr(open, probe.rfind('>') - open);
  const size_t bracket = std::min(type.find('['), type.size());
  std::vector<std::string> words;
  for (const std::string_view word : splitAt(type.substr(0, bracket), " ")) {
    if (word != "const" && word != "volatile") words.emplace_back(word);
  }
  const auto element = parseElementType(joined(words, " "));
  std::vector<int64_t> extents;
  Bytes size = element.value_or(ElementType()).size();
  for (const std::string_view extent : splitAt(type.substr(bracket), "[] ")) {
    extents.insert(extents.begin(), parseInteger(extent).value_or(0));
    size = size * extents.front();
  }
  if (!element || size != symbol.size) return;
  symbol.type = *element;
  symbol.extents = extents;
}

std::shared_ptr<const Module> build(const std::vector<std::string>& lines) {
  const auto guarded = withoutIncludes(lines);
  if (!guarded) throw InputError(guarded.error());
  const std::string text = std::string(kPrelude) + *guarded;
  Compilation compiled = compile(text, {});
  if (!compiled.succeeded) throw InputError(firstErrors(compiled.log));

  auto module = std::make_shared<Module>();
  module->symbols = symbolsInPtx(compiled.ptx);
  module->hasKernels = compiled.ptx.find(".entry ") != std::string::npos;
  module->ptx = std::move(compiled.ptx);
  std::vector<std::string> probes;
  Bytes constantBytes;
  for (const Symbol& symbol : module->symbols) {
    probes.push_back("pitchlabTypeOf<decltype(" + symbol.name + ")>");
    if (symbol.isConstant) constantBytes = constantBytes + symbol.size;
  }
  if (constantBytes > kConstantMemory) throw InputError(tr("source.constant_memory", constantBytes));
  if (probes.empty()) return module;
  // A type that cannot be named makes this fail, and the symbols then show as bytes.
  const Compilation typed = compile(text, probes);
  for (size_t i = 0; i < typed.loweredNames.size(); ++i) readType(module->symbols[i], demangled(typed.loweredNames[i]));
  return module;
}

}  // namespace

Result<std::shared_ptr<const Module>> compileSource(const std::vector<std::string>& lines) {
  using Answer = Result<std::shared_ptr<const Module>>;
  static std::mutex mutex;
  static std::deque<std::pair<std::vector<std::string>, Answer>> answers;
  const std::scoped_lock lock(mutex);
  const auto known = std::ranges::find_if(answers, [&](const auto& answer) { return answer.first == lines; });
  if (known != answers.end()) return known->second;
  if (answers.size() == kRemembered) answers.pop_front();
  return answers.emplace_back(lines, catchInputError([&] { return build(lines); })).second;
}

}  // namespace pitchlab
