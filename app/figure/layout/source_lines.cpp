#include <algorithm>

#include "app/figure/layout/figure_texts.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/language/lexer.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostFigureLines = 24;

// From the line of its name, which is that of its first instruction, to its closing brace.
LineRange kernelLinesOf(const Subject& subject) {
  const Launch* launch = subject.launch();
  if (launch == nullptr || launch->kernel == nullptr) return {};
  const auto& code = subject.plan().module->program->routines[launch->kernel->routine].instructions;
  const std::vector<std::string_view> lines = linesOf(subject.request.scene.source);
  if (code.empty() || code.front().line < 1 || std::cmp_greater(code.front().line, lines.size())) return {};

  const auto first = static_cast<size_t>(code.front().line - 1);
  const std::string rest = joined({lines.begin() + code.front().line - 1, lines.end()}, "\n");
  int depth = 0;
  for (Lexer lexer(rest, Dialect::Source); !lexer.atEnd();) {
    const Lexeme lexeme = lexer.take();
    if (lexeme == "{") ++depth;
    if (lexeme == "}" && --depth <= 0) return {first, first + linesOf({rest.substr(0, lexeme.end())}).size()};
    // A macro made the kernel, and what follows is something else.
    if (lexeme == ";" && depth == 0) break;
  }
  return {first, first + 1};
}

}  // namespace

LineRange publicLinesOf(const Subject& subject) {
  const Scene& scene = subject.request.scene;
  return scene.recording ? kernelLinesOf(subject) : LineRange{0, linesOf(scene.source).size()};
}

LineRange figureLinesOf(const Subject& subject, int currentLine) {
  const LineRange all = publicLinesOf(subject);
  if (all.size() <= kMostFigureLines) return all;
  // From the kernel's start, unless the line that has just run, or else the first finding's, would then be left out.
  size_t first = std::max(kernelLinesOf(subject).first, all.first);
  const int marked = currentLine > 0 || subject.findings().empty() ? currentLine : subject.findings().front().line;
  const auto line = static_cast<size_t>(marked - 1);
  if (marked > 0 && all.holds(line) && !LineRange{first, first + kMostFigureLines}.holds(line))
    first = line + 1 - std::min(line + 1, kMostFigureLines * 2 / 3);
  first = std::clamp(first, all.first, all.end - kMostFigureLines);
  return {first, first + kMostFigureLines};
}

}  // namespace pitchlab
