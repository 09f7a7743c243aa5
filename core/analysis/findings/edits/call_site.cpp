#include "core/analysis/findings/edits/call_site.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Debug information gives a call some line of its statement, or of the macro around it.
bool reachesLine(const SourceText& source, size_t first, size_t last, int line) {
  while (source.is(source.bracketAround(first), "(")) {
    last = closingOf(source.tokens(), first = source.bracketAround(first));
    if (last == source.tokens().size()) return false;
  }
  return source.tokens()[first].line <= line && line <= source.tokens()[last].line;
}

// How many arguments come before the first that a scene has: where the results go, and an array's format.
size_t leadingArguments(const CallInfo& call) {
  if (call.family != Family::Allocate) return 0;
  const bool hasPitch = call.has({Role::PitchVariable}) && call.id != CallId::CudaMalloc3D;
  return hasPitch || call.makesArray() ? 2 : 1;
}

std::string_view argumentNameOf(const Parameter& parameter) {
  return parameter.parent().empty() ? std::string_view(parameter.path) : parameter.parent();
}

Tokens launchArgumentFor(const CallSite& site, Slot slot) {
  const auto at = [](const std::vector<Tokens>& list, size_t index) {
    return index < list.size() ? list[index] : Tokens();
  };
  if (slot.role == Role::KernelArgument) return at(site.arguments, static_cast<size_t>(slot.index));
  constexpr std::array kOrder{Role::Grid, Role::Block, Role::SharedSize, Role::Stream};
  return at(site.configuration, static_cast<size_t>(std::ranges::find(kOrder, slot.role) - kOrder.begin()));
}

// What comes between two statements at this one's place.
std::string separatorAt(const SourceText& source, Tokens statement) {
  const size_t start = source.startOf(source.indexOf(statement.front()));
  const size_t line = source.text().rfind('\n', start) + 1;
  const std::string before = source.text().substr(line, start - line);
  return trimmed(before).empty() ? "\n" + before : " ";
}

}  // namespace

std::vector<size_t> RecordedText::repeatsOf(size_t step) const {
  std::vector<size_t> repeats;
  for (size_t other = 0; other < scene.steps.size(); ++other) {
    if (other != step && lineOf(other) == lineOf(step) && scene.steps[other].call == scene.steps[step].call)
      repeats.push_back(other);
  }
  return repeats;
}

TextEdit replacingTokens(const SourceText& source, Tokens tokens, std::string text) {
  return {source.startOf(source.indexOf(tokens.front())), source.endOf(source.indexOf(tokens.back())), std::move(text)};
}

TextEdit insertingBefore(const SourceText& source, Tokens statement, const std::vector<std::string>& statements) {
  const size_t start = source.startOf(source.indexOf(statement.front()));
  const std::string separator = separatorAt(source, statement);
  return {start, start, joined(statements, separator) + separator};
}

TextEdit insertingAfter(const SourceText& source, Tokens statement, const std::vector<std::string>& statements) {
  size_t end = source.endOf(source.indexOf(statement.back()));
  // A comment stays with its line.
  const std::string_view rest = std::string_view(source.text()).substr(end, source.text().find('\n', end) - end);
  const bool endsLine = trimmed(rest).empty() || trimmed(rest).starts_with("//");
  const std::string separator = endsLine ? separatorAt(source, statement) : " ";
  if (separator != " ") end += rest.size();
  return {end, end, separator + joined(statements, separator)};
}

std::optional<CallSite> callSiteOf(const RecordedText& program, size_t step) {
  const Step& own = program.scene.steps[step];
  if (program.lineOf(step) == 0) return std::nullopt;
  const SourceText& source = program.source;
  const Tokens tokens = source.tokens();
  const bool isLaunch = own.call->family == Family::Launch;
  // Some functions are recorded as another that does the same, and has other parameters.
  const std::string& function = own.recorded->call;
  if (isLaunch ? function != "cudaLaunchKernel"
               : function != own.call->name && function != std::string(own.call->name) + "Async")
    return std::nullopt;

  std::vector<CallSite> sites;
  for (const size_t first : source.placesOf(isLaunch ? "<<<" : function)) {
    const size_t open = first + 1 + (isLaunch ? indexOf(tokens.subspan(first), ">>>") : 0);
    const size_t last = source.is(open, "(") ? closingOf(tokens, open) : tokens.size();
    if (last == tokens.size() ||
        !reachesLine(source, first - (isLaunch && first > 0 ? 1 : 0), last, program.lineOf(step)))
      continue;
    sites.push_back({step, tokens.subspan(first, last + 1 - first), argumentsAt(tokens, open)});
    if (isLaunch) sites.back().configuration = splitTokens(tokens.subspan(first + 1, open - first - 2), ",");
  }
  if (sites.size() != 1) return std::nullopt;
  // The comma of a template, or a macro that stands for several arguments, would shift the later ones.
  const auto isKernelArgument = [](const auto& field) { return field.first.starts_with("args."); };
  if (isLaunch && std::ranges::count_if(own.fields, isKernelArgument) != std::ssize(sites[0].arguments))
    sites[0].arguments.clear();
  const auto isUneven = [](Tokens argument) { return hasToken(argument, "<") != hasToken(argument, ">"); };
  if (!isLaunch && std::ranges::any_of(sites[0].arguments, isUneven)) return std::nullopt;
  return sites[0];
}

bool isInStruct(const CallInfo& call) { return !call.structName.empty() || call.family == Family::CreateTexture; }

Tokens argumentFor(const CallSite& site, const CallInfo& call, const Parameter& parameter) {
  if (call.family == Family::Launch) return launchArgumentFor(site, parameter.slot);
  if (isInStruct(call) || call.api == Api::Cublas || call.takesValues()) return {};
  if (!parameter.isPassed() && !parameter.makesAsynchronous()) return {};
  std::vector<std::string_view> names;
  size_t needed = leadingArguments(call);
  for (const Parameter& each : call.parameters) {
    const bool isNew = names.empty() || names.back() != argumentNameOf(each);
    if (isNew && (each.isPassed() || each.makesAsynchronous())) names.push_back(argumentNameOf(each));
    if (each.isPassed() && each.required) needed = leadingArguments(call) + names.size();
  }
  const size_t index =
      leadingArguments(call) + static_cast<size_t>(std::ranges::find(names, argumentNameOf(parameter)) - names.begin());
  return index < site.arguments.size() && needed <= site.arguments.size() ? site.arguments[index] : Tokens();
}

}  // namespace pitchlab
