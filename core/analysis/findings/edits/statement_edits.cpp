#include "core/analysis/findings/edits/statement_edits.hpp"

#include <algorithm>

#include "core/analysis/findings/edits/call_words.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kControlWords = "if for while do switch case default try return {";

// A load or a store of host code has only its line, so that must hold no other statement.
Tokens statementOf(const RecordedText& program, size_t step) {
  const SourceText& source = program.source;
  if (const auto site = callSiteOf(program, step)) return source.statementAround(source.indexOf(site->whole.front()));
  const Tokens line = std::ranges::equal_range(source.tokens(), program.lineOf(step), {}, &Token::line);
  if (line.empty() || program.scene.steps[step].call->api != Api::C) return {};
  const size_t first = source.indexOf(line.front());
  const Tokens statement = source.statementAround(first);
  const bool isAlone = !statement.empty() && &statement.back() >= &line.back();
  return isAlone && !source.isInDeviceCode(first) ? statement : Tokens();
}

// Whether the statement has made that step, too.
bool spans(Tokens statement, int line) { return statement.front().line <= line && line <= statement.back().line; }

// Writes steps as statements, for one place in the text.
class StatementWriter {
 public:
  StatementWriter(const RecordedText& program, size_t anchor, size_t at, bool isDriver)
      : program_(program),
        site_(callSiteOf(program, anchor)),
        words_(program, at, site_ ? &*site_ : nullptr),
        isRepeated_(!program.repeatsOf(anchor).empty()),
        isDriver_(isDriver) {}

  std::optional<std::vector<std::string>> write(const std::vector<Step>& steps) {
    std::vector<std::string> statements;
    for (const Step& step : steps) {
      if (step.call->id == CallId::CudaEventCreate) {
        event_ = step.field("name");
        if (isDriver_ || program_.source.mentions(event_)) return std::nullopt;
        statements = {"cudaEvent_t " + event_ + ";", "cudaEventCreate(&" + event_ + ");"};
        continue;
      }
      const auto call = callOf(step);
      if (!call) return std::nullopt;
      statements.push_back(*call + ";");
    }
    if (!event_.empty()) statements.push_back("cudaEventDestroy(" + event_ + ");");
    return statements;
  }

 private:
  std::optional<std::string> handleOf(const Parameter& parameter, const std::string& name) const {
    if (name.empty() || name == "0") return "0";
    if (name == event_ || (!isDriver_ && isAmong(name, "cudaStreamLegacy cudaStreamPerThread"))) return name;
    const std::vector<NamedHandle>& handles =
        parameter.kind == Kind::Stream ? program_.plan.streams : program_.plan.events;
    const auto handle = std::ranges::find(handles, name, &NamedHandle::name);
    if (handle == handles.end()) return std::nullopt;
    // Another round of a loop may mean another item of an array, and a variable may have held several in turn.
    const bool isItem = handle->label.find('[') != std::string::npos;
    const bool isOnlyOne =
        std::ranges::count(handles, handle->label, &NamedHandle::label) == 1 && !(isItem && isRepeated_);
    return isOnlyOne && words_.canName(handle->label) ? std::optional(handle->label) : std::nullopt;
  }

  std::optional<std::string> callOf(const Step& step) const {
    const Family family = step.call->family;
    const bool waits = family == Family::Order || family == Family::ChooseDevice;
    const bool isOnce =
        (family == Family::Fill || family == Family::Release) && step.call->api != Api::C && !isRepeated_;
    if (!waits && (!isOnce || isDriver_ != (step.call->api == Api::Driver))) return std::nullopt;
    if (family == Family::ChooseDevice && (isDriver_ || isRepeated_)) return std::nullopt;
    std::vector<std::string> arguments;
    for (const Parameter& parameter : step.call->parameters) {
      if (!parameter.isPassed()) continue;
      const std::string& field = step.field(parameter.path);
      const bool isHandle = parameter.kind == Kind::Stream || parameter.kind == Kind::Event;
      const auto text = isHandle ? handleOf(parameter, field) : words_.valueOf(parameter, field);
      if (!text || !parameter.parent().empty()) return std::nullopt;
      arguments.push_back(*text);
    }
    std::string function(step.call->name);
    if (waits && isDriver_)
      function = step.call->id == CallId::CudaDeviceSynchronize ? "cuCtxSynchronize" : "cu" + function.substr(4);
    if (step.call->id == CallId::CudaStreamWaitEvent) arguments.emplace_back("0");
    return function + "(" + joined(arguments, ", ") + ")";
  }

  const RecordedText& program_;
  std::optional<CallSite> site_;
  CallWords words_;
  bool isRepeated_;
  bool isDriver_;
  // The one that these statements make.
  std::string event_;
};

// A step that belongs to the one before it: the record of that one's work, or the freeing of what it used.
bool followsEarlierStep(const std::vector<Step>& steps) {
  return steps.size() == 1 &&
         (steps[0].call->id == CallId::CudaEventRecord || steps[0].call->family == Family::Release);
}

// Memory that a loop adds to is cleared once, where it is allocated.
std::optional<size_t> allocationToClear(const RecordedText& program, const std::vector<Step>& steps) {
  if (steps.size() != 1 || steps[0].call->id != CallId::CudaMemset) return std::nullopt;
  const auto buffer = std::ranges::find(program.plan.buffers, steps[0].field("devPtr"), &Buffer::name);
  if (buffer == program.plan.buffers.end() || buffer->symbol != nullptr) return std::nullopt;
  return buffer->createdAt;
}

}  // namespace

std::optional<TextEdit> insertionOf(const RecordedText& program, size_t at, std::vector<Step> steps) {
  const SourceText& source = program.source;
  std::optional<size_t> earlier = allocationToClear(program, steps);
  if (const Step* allocation = earlier ? &program.scene.steps[*earlier] : nullptr;
      allocation != nullptr && !allocation->field("size").empty())
    steps[0].set("count", allocation->field("size"));
  if (at > 0 && followsEarlierStep(steps)) earlier = at - 1;
  const size_t anchor = earlier.value_or(at);
  const Tokens statement = anchor < program.scene.steps.size() ? statementOf(program, anchor) : Tokens();
  if (statement.empty() || isAmong(statement.front().text, "case default")) return std::nullopt;

  // The new steps would not come between the same two, if the statement is a loop or makes other calls as well.
  const size_t neighbour = earlier ? anchor + 1 : anchor - 1;
  const bool hasNeighbour =
      neighbour < program.scene.steps.size() && program.scene.steps[neighbour].call->api != Api::C;
  if (hasNeighbour && spans(statement, program.lineOf(neighbour)) && isAmong(statement.front().text, kControlWords))
    return std::nullopt;
  if (earlier && isAmong(statement.front().text, kControlWords)) return std::nullopt;

  const auto usesRuntime = [](const Step& step) {
    return step.call->api == Api::Runtime && step.recorded && step.recorded->call.starts_with("cuda");
  };
  const size_t place = source.indexOf(earlier ? statement.back() : statement.front());
  const auto statements =
      StatementWriter(program, anchor, place, std::ranges::none_of(program.scene.steps, usesRuntime)).write(steps);
  if (!statements) return std::nullopt;
  return earlier ? insertingAfter(source, statement, *statements) : insertingBefore(source, statement, *statements);
}

std::optional<TextEdit> removalOf(const RecordedText& program, size_t step) {
  const SourceText& source = program.source;
  const auto site = callSiteOf(program, step);
  const Tokens statement = statementOf(program, step);
  if (!site || statement.empty() || !program.repeatsOf(step).empty()) return std::nullopt;
  // It must be just the call, or a macro such as CHECK(call).
  const bool isChecked = statement.size() == site->whole.size() + 4 && statement[1] == "(" &&
                         !isAmong(statement.front().text, kControlWords);
  if (statement.size() != site->whole.size() + 1 && !isChecked) return std::nullopt;
  TextEdit edit = replacingTokens(source, statement, "");
  const size_t before = source.text().find_last_not_of(" \t", edit.from - 1);
  const size_t after = source.text().find_first_not_of(" \t", edit.to);
  const bool endsLine = after != std::string::npos && source.text()[after] == '\n';
  if (endsLine) edit.from = before + 1;
  if (after != std::string::npos) edit.to = after + (endsLine && source.text()[before] == '\n' ? 1 : 0);
  return edit;
}

}  // namespace pitchlab
