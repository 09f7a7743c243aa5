#include "core/formats/code_out/launch_code.hpp"

#include <algorithm>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/module/module.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

using Form = ParameterPart::Form;
constexpr Bytes kDefaultStack{1024};

// A struct's members, with those of nested braces in line.
void flatten(std::string_view text, std::vector<std::string>& members) {
  text = trimmed(text);
  if (!text.starts_with('{')) {
    members.emplace_back(text);
    return;
  }
  for (const std::string& item : listedIn(text.substr(1, text.size() - 2))) flatten(item, members);
}

// A struct's members each get a cast, since braces refuse a conversion that might lose something.
std::string castTo(const ParameterPart& part) {
  if (part.form == Form::Bool) return "(bool)";
  if (part.form == Form::Real) return part.size == Bytes(4) ? "(float)" : "(double)";
  return std::string(part.form == Form::Signed ? "(int" : "(uint") + std::to_string(part.size.count * 8) + "_t)";
}

std::string bracketed(const std::string& text) {
  return isUsableName(text) || parseReal(text) ? text : "(" + text + ")";
}

// Writes `kernel<<<grid, block>>>(arguments);` with a span for each part. A pointer of the wrong type is cast, so that
// the mistake compiles and shows on the GPU as it does in the scene.
class LaunchWriter {
 public:
  LaunchWriter(const Step& step, const PlannedStep& planned, const LaunchReport* report, const Plan& plan,
               CodeScope& scope)
      : step_(step),
        planned_(planned),
        launch_(std::get<Launch>(planned.operation)),
        report_(report),
        plan_(plan),
        scope_(scope) {}

  Code write() {
    if (launch_.kernel == nullptr) return {{{commentLines(tr("rule.no_source")).front()}}};
    Code code;
    // The driver cannot tell how much stack a recursive kernel needs.
    if (report_ != nullptr && report_->hasRecursion && report_->stack > kDefaultStack) {
      code.push_back({{"cudaDeviceSetLimit(cudaLimitStackSize, " + std::to_string(report_->stack.count) + ");"}});
    }
    // A variable of main() may have the kernel's name.
    const std::string& name = launch_.kernel->name;
    const std::string_view word = identifiersIn(name).front();
    const bool isHidden = scope_.variables.isDefine(word) || scope_.variables.isPitch(word) ||
                          std::ranges::count(plan_.buffers, word, &Buffer::name) > 0;
    const CodeSpan kernel{(isHidden ? "::" : "") + name, Slot{Role::Kernel}};
    if (launch_.sharedLimit) {
      code.push_back({{"CHECK(cudaFuncSetAttribute("},
                      kernel,
                      {", cudaFuncAttributeMaxDynamicSharedMemorySize, "},
                      integer({Role::SharedLimit}),
                      {"));"}});
    }
    if (launch_.isCooperative) {
      addCooperativeLaunch(kernel, code);
    } else {
      addPlainLaunch(kernel, code);
    }
    if (!planned_.stream()) code.push_back({{"CHECK(cudaDeviceSynchronize());"}});
    return code;
  }

 private:
  void addPlainLaunch(const CodeSpan& kernel, Code& code) {
    line_ = {kernel, {kernel.text.ends_with('>') ? " <<<" : "<<<"}};
    addExtent(Role::Grid);
    line_.push_back({", "});
    addExtent(Role::Block);
    if (planned_.stream() || !step_.field(Slot{Role::SharedSize}).empty())
      line_.insert(line_.end(), {{", "}, integer({Role::SharedSize})});
    if (planned_.stream()) line_.insert(line_.end(), {{", "}, stream()});
    line_.push_back({">>>("});
    addArguments("");
    line_.push_back({");"});
    code.insert(code.end(), {line_, {{"CHECK(cudaGetLastError());"}}});
  }

  // cudaLaunchKernelEx converts the arguments as <<< >>> does, which cudaLaunchCooperativeKernel would not.
  void addCooperativeLaunch(const CodeSpan& kernel, Code& code) {
    code.insert(code.end(), {{{"{"}},
                             {{"  cudaLaunchAttribute together{cudaLaunchAttributeCooperative};"}},
                             {{"  together.val.cooperative = 1;"}}});
    line_ = {{"  const cudaLaunchConfig_t launchConfig{dim3("}};
    addExtent(Role::Grid);
    line_.push_back({"), dim3("});
    addExtent(Role::Block);
    line_.insert(line_.end(), {{"), size_t("}, integer({Role::SharedSize}), {"), "}, stream(), {", &together, 1};"}});
    code.push_back(line_);
    line_ = {{"  CHECK(cudaLaunchKernelEx(&launchConfig, "}, kernel};
    addArguments(", ");
    line_.push_back({"));"});
    code.insert(code.end(), {line_, {{"}"}}});
  }

  void addArguments(const char* beforeFirst) {
    for (size_t i = 0; i < launch_.kernel->parameters.size(); ++i) {
      if (const std::string separator = i == 0 ? beforeFirst : ", "; !separator.empty()) line_.push_back({separator});
      line_.push_back({argument(i), kernelArgument(i)});
    }
  }

  CodeSpan stream() const {
    return {planned_.stream() ? withoutControlCharacters(step_.field("stream")) : "0", Slot{Role::Stream}};
  }

  // The user's text if C gives it the same value, and else the value.
  std::string integer(const std::string& text, int64_t value) const {
    return scope_.variables.tryEvaluate(text) && scope_.variables.meansTheSameInC(text) ? text : std::to_string(value);
  }

  CodeSpan integer(Slot slot) const {
    return {integer(withoutControlCharacters(step_.field(slot)), planned_.arguments[slot].number), slot};
  }

  // A plain number for one axis, and else a dim3.
  void addExtent(Role role) {
    int axes = 3;
    while (axes > 1 && step_.field(Slot{role, Side::Neither, axes - 1}).empty()) --axes;
    if (axes > 1) line_.push_back({"dim3("});
    for (int axis = 0; axis < axes; ++axis) {
      if (axis > 0) line_.push_back({", "});
      line_.push_back(integer({role, Side::Neither, axis}));
    }
    if (axes > 1) line_.push_back({")"});
  }

  std::string value(const std::string& text, const Argument& argument, const ParameterPart& part) const {
    if (argument.kind == Kind::Real && part.form == Form::Real && part.size == Bytes(4))
      return floatLiteral(argument.real);
    if (argument.kind == Kind::Real) return doubleLiteral(argument.real);
    if (argument.kind == Kind::Integer) return part.form == Form::Pointer ? "NULL" : integer(text, argument.number);
    return argument.kind == Kind::Texture ? text : scope_.pointerInC(text, argument.pointer);
  }

  bool needsCast(const std::string& text, const Argument& argument, const KernelParameter& parameter) const {
    if (argument.kind != Kind::Pointer || text == "NULL") return false;
    if (!argument.pointer.buffer || argument.pointer.isAddressOfPointer) return true;
    const Buffer& buffer = plan_.buffers[*argument.pointer.buffer];
    const ElementType type = parseElementType(parsePointer(text).cast).value_or(buffer.type);
    // C++ tells long from long long, which are one type here.
    return buffer.space == Space::Array || buffer.symbol != nullptr || parameter.pointee() != type ||
           isWideInteger(type.scalar);
  }

  std::string argument(size_t index) const {
    const KernelParameter& parameter = launch_.kernel->parameters[index];
    const Argument& given = planned_.arguments[kernelArgument(index)];
    std::vector<std::string> texts;
    flatten(withoutControlCharacters(step_.field(kernelArgument(index))), texts);
    if (!parameter.isStruct) {
      const std::string text = value(texts.front(), given, parameter.parts.front());
      return needsCast(text, given, parameter) ? "(" + parameter.type + ")" + bracketed(text) : text;
    }
    for (size_t i = 0; i < texts.size(); ++i) {
      const ParameterPart& part = parameter.parts[i];
      const std::string text = value(texts[i], given.members.empty() ? given : given.members[i], part);
      texts[i] = part.form == Form::Pointer ? "pitchlab::AnyPointer{" + text + "}" : castTo(part) + bracketed(text);
    }
    return parameter.type + "{" + joined(texts, ", ") + "}";
  }

  const Step& step_;
  const PlannedStep& planned_;
  const Launch& launch_;
  const LaunchReport* report_;
  const Plan& plan_;
  CodeScope& scope_;
  CodeLine line_;
};

}  // namespace

Code launchStatements(const Step& step, const PlannedStep& planned, const LaunchReport* report, const Plan& plan,
                      CodeScope& scope) {
  return LaunchWriter(step, planned, report, plan, scope).write();
}

}  // namespace pitchlab
