#include <algorithm>
#include <array>
#include <set>

#include "core/backends/recorder/build/toolchain.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostErrors = 50;

// Something that CUDA has dropped, or that only its samples had.
struct Replacement {
  // Texts parted by '|'. One of them shows in the error's message, or in the line that it is about.
  std::string_view signs;
  // The key of what to use instead.
  const char* advice;
};

constexpr auto kReplacements = std::to_array<Replacement>({
    {"texture is not a template|\"texture\"|texture<|cudaBindTexture|cudaGetTexture|cuTexRef",
     "outdated.texture_reference"},
    {"cudaConfigureCall|cudaSetupArgument|\"cudaLaunch\"", "outdated.launch"},
    {"cutil.h|cutil_inline.h|CUDA_SAFE_CALL|cutilSafeCall", "outdated.cutil"},
    {"helper_cuda.h|helper_functions.h|helper_math.h|helper_timer.h", "outdated.helpers"},
    {"Unresolved extern function", "outdated.separate_compilation"},
});

const char* adviceFor(const std::string& text) {
  for (const Replacement& replacement : kReplacements) {
    const auto shows = [&](std::string_view sign) { return text.find(sign) != std::string::npos; };
    if (std::ranges::any_of(splitAt(replacement.signs, "|"), shows)) return replacement.advice;
  }
  return nullptr;
}

// An unknown name that may be one of Windows's, which all begin with a capital.
bool isAboutWindows(const std::string& text, const ProgramFiles& files) {
  const bool isUnknown = text.ends_with("is undefined") || text.find("not declared") != std::string::npos ||
                         text.find("does not name a type") != std::string::npos;
  const size_t quote = text.find_first_of("\"'");
  const auto includesIt = [](const ProgramFiles::File& file) {
    return file.copy.find("<pitchlab/windows.h>") != std::string::npos;
  };
  return isUnknown && quote != std::string::npos && text[quote + 1] >= 'A' && text[quote + 1] <= 'Z' &&
         std::ranges::any_of(files.all(), includesIt);
}

// "0/my.cu(12): error: ...", "0/my.cu:12:3: fatal error: ..." or "/tmp/0/my.cu:12:(.text+0x9): undefined reference ..."
std::optional<CompilerError> errorOn(std::string_view line, const ProgramFiles& files) {
  // The linker's messages stand alone, and a compiler's follow a word for how bad they are.
  constexpr size_t kNowhere = std::string_view::npos;
  size_t message = std::min(line.find("undefined reference"), line.find("multiple definition"));
  const size_t placeEnd =
      std::min({message, line.find(": error"), line.find(": fatal error"), line.find(": catastrophic error")});
  // An indented line quotes the source, and collect2 only repeats that the linker has failed.
  if (placeEnd == kNowhere || line.starts_with(' ') || line.starts_with("collect2")) return std::nullopt;
  if (message == kNowhere) message = std::min(line.find(": ", placeEnd + 1), line.size() - 2) + 2;

  // The first path of one of the program's files that has a number after it.
  const std::vector<std::string_view> place = splitAt(line.substr(0, placeEnd), ":() ");
  int number = 0;
  for (size_t i = 0; i + 1 < place.size() && number == 0; ++i)
    number = files.lineOf(place[i], parseInteger(place[i + 1]).value_or(0));
  return CompilerError{number, files.withOwnNames(std::string(line.substr(message)))};
}

}  // namespace

std::vector<CompilerError> errorsInLog(std::string_view log, const ProgramFiles& files) {
  const std::vector<std::string> source = files.lines();
  std::vector<CompilerError> errors;
  // Each piece of advice is given once.
  std::set<const char*> given;
  for (const std::string_view line : splitAt(log, "\n")) {
    auto error = errorOn(line, files);
    if (!error || errors.size() == kMostErrors || std::ranges::count(errors, *error) > 0) continue;
    const char* advice = adviceFor(error->text);
    if (advice == nullptr && isAboutWindows(error->text, files)) advice = "outdated.windows_name";
    if (advice == nullptr && error->line > 0) advice = adviceFor(source[static_cast<size_t>(error->line) - 1]);
    if (advice != nullptr && given.insert(advice).second) error->text += ". " + tr(advice);
    errors.push_back(std::move(*error));
  }
  // A failure in no known form is shown as the compiler wrote it.
  if (errors.empty()) errors.push_back({0, files.withOwnNames(std::string(trimmed(log.substr(0, 400))))});
  return errors;
}

}  // namespace pitchlab
