#include <algorithm>
#include <cmath>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/formats/code_in/import.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"

namespace pitchlab {
namespace {

// The call of a scene that stands for this function, or null. Steps run in order, so an Async call is its plain form.
const CallInfo* callNamed(std::string_view name) {
  const bool isTransfer =
      name.find("Memcpy") != std::string_view::npos || name.find("Memset") != std::string_view::npos;
  if (name.ends_with("_v2")) name.remove_suffix(3);
  if (name.ends_with("Async") && isTransfer) name.remove_suffix(5);
  if (isAmong(name, "cudaHostAlloc cuMemAllocHost")) name = "cudaMallocHost";
  if (name.starts_with("cudaStreamCreateWith")) name = "cudaStreamCreate";
  if (name == "cudaEventCreateWithFlags") name = "cudaEventCreate";
  const CallInfo* call = findCall(name);
  // A malloc is read with its assignment, and kernels and their fetches are not pasted.
  if (call == nullptr || call->id == CallId::Malloc || call->family == Family::Fetch || call->family == Family::Launch)
    return nullptr;
  return call;
}

// A size that has a name to itself says more as its definition.
std::string expanded(Import& import, const std::string& expression) {
  const Define* define = import.scene().findDefine(expression);
  return define != nullptr && define->expression.find('*') != std::string::npos ? define->expression : expression;
}

// Asks for the type of memory that was declared without one.
ElementType typeOf(Import& import, const std::string& variable, const std::string& size) {
  const auto declared = import.glossary.variables[variable].type;
  if (const auto type = declared ? declared : measuredType(expanded(import, size))) return *type;
  const auto given = import.choices.answers.find(variable);
  const std::string text = given != import.choices.answers.end() ? given->second.text : "float";
  import.result.questions.push_back(
      {variable, {text, {}}, parseElementType(text) ? "" : tr("scene.unknown_type", excerpt(text)), true});
  return parseElementType(text).value_or(ElementType{Scalar::Float});
}

// Makes the step for one call in a fragment. Most calls' arguments map to the step's fields in order. Allocations also
// declare names, and copies and textures may take theirs from structs.
class CallReader {
 public:
  CallReader(Import& import, const CallInfo& call, std::vector<Tokens> arguments)
      : import_(import),
        glossary_(import.glossary),
        call_(call),
        arguments_(std::move(arguments)),
        step_(stepOf(call.id)) {}

  void read() {
    if (call_.id == CallId::CudaMallocHost) {
      allocateOnHost(import_, call_.id, glossary_.target(argument(0)), glossary_.number(argument(1)));
    } else if (call_.id == CallId::Memset && glossary_.structs.contains(bare(argument(0)).back().text)) {
      // As in `memset(&copy, 0, sizeof copy)`.
      glossary_.assign(bare(argument(0)).back().text, {});
    } else if (call_.id == CallId::CudaGetMipmappedArrayLevel) {
      readLevel();
    } else if (call_.family == Family::Allocate) {
      readAllocation();
    } else if (call_.family == Family::CreateTexture) {
      readTexture();
    } else if (call_.family == Family::Order && call_.has({Role::Name})) {
      readHandle();
    } else {
      readArguments();
      addStep(import_, step_);
    }
  }

 private:
  Tokens argument(size_t index) const {
    if (index >= arguments_.size() || bare(arguments_[index]).empty())
      throw InputError(tr("paste.too_few_arguments", call_.name));
    return arguments_[index];
  }

  void setMembers(const std::string& prefix, const Members& members) {
    for (const auto& [member, text] : members) {
      const std::string path = prefix + member;
      const Parameter* parameter = call_.find(path);
      // A member that scenes lack can be dropped if it is zero, or follows from the memory's type.
      if (parameter == nullptr && text != "0" && text != "NULL" && member != "desc")
        throw InputError(tr("paste.unknown_member", excerpt(member), call_.name));
      if (parameter != nullptr && (parameter->kind != Kind::Choice || text != "0")) step_.set(path, text);
    }
  }

  Members structAt(size_t index) const {
    const std::string name = glossary_.target(argument(index));
    if (!glossary_.structs.contains(name)) throw InputError(tr("paste.unknown_struct", excerpt(name)));
    import_.passedStructs.insert(name);
    return glossary_.membersOf(name);
  }

  Members extentAt(size_t index) const { return glossary_.value(argument(index), "extent"); }

  void readArguments() {
    if (!call_.structName.empty()) {
      setMembers("", structAt(0));
    } else if (call_.id == CallId::CudaMemset3D) {
      setMembers("pitchedDevPtr.", glossary_.value(argument(0), "pitchedDevPtr"));
      step_.set("value", glossary_.number(argument(1)));
      setMembers("extent.", extentAt(2));
    } else {
      for (size_t i = 0; i < call_.parameters.size() && (i < arguments_.size() || call_.parameters[i].required); ++i) {
        if (call_.parameters[i].isPassed())
          step_.set(call_.parameters[i].path, textOf(call_.parameters[i], argument(i)));
      }
    }
    // In a stream that the fragment does not make, a copy or a memset is taken for its plain form.
    const auto stream = arguments_.empty() ? import_.handles.end() : import_.handles.find(spelled(arguments_.back()));
    if (call_.hasAsyncForm() && stream != import_.handles.end()) step_.set("stream", stream->second);
  }

  // A stream or an event.
  void readHandle() {
    const std::string variable = glossary_.target(argument(0));
    step_.set("name", import_.claim(variable));
    if (arguments_.size() > 1 && spelled(arguments_[1]) == "cudaStreamNonBlocking")
      step_.set(Slot{Role::StreamFlags}, "cudaStreamNonBlocking");
    addStep(import_, step_);
    import_.handles[spelled(bare(argument(0)).subspan(1))] = step_.field("name");
  }

  // In `int x = 5; cudaMemcpy(d, &x, ...)`, x is a buffer of one element.
  std::optional<std::string> memoryOfScalar(Tokens tokens) const {
    tokens = bare(tokens);
    const Glossary::Variable* known = tokens.size() == 2 && tokens[0] == "&" ? glossary_.find(tokens[1].text) : nullptr;
    if (known == nullptr) return std::nullopt;
    const Glossary::Variable scalar = *known;
    if (scalar.isPointer || !scalar.extents.empty() || !scalar.type) return std::nullopt;
    // The key changes with the variable's value, which has a define of its own each time.
    Glossary::Variable& memory = glossary_.variables["&" + tokens[1].text + scalar.text];
    if (!memory.text.empty()) return memory.text;
    memory.text = import_.claim(scalar.text.empty() ? tokens[1].text : "h_" + tokens[1].text);
    Step step = stepOf(CallId::Malloc, {{"name", memory.text}, {"type", scalar.type->name()}, {"shape.0", "1"}});
    if (!scalar.text.empty())
      step.values = Values::listFor(scalar.type->scalar, {static_cast<ExactNumber>(evaluate(import_, scalar.text))});
    if (scalar.type->channels > 1) step.values = {};
    addStep(import_, step);
    return memory.text;
  }

  std::string textOf(const Parameter& parameter, Tokens tokens) const {
    if (const auto handle = import_.handles.find(spelled(tokens)); handle != import_.handles.end())
      return handle->second;
    if (parameter.kind == Kind::Choice || call_.family == Family::Order) return spelled(tokens);
    if (parameter.kind == Kind::Symbol && tokens.size() == 2 && tokens[0] == "&") return spelled(tokens);
    if (parameter.namesMemory()) return memoryOfScalar(tokens).value_or(glossary_.pointer(tokens));
    // C cuts a float down to memset's int. Adding zero turns -0 into 0.
    const std::string text = spelled(tokens);
    const bool isRealFill = parameter.slot.role == Role::FillValue && text.find('.') != std::string::npos;
    const auto real = isRealFill ? parseReal(text.substr(0, text.find_last_not_of('f') + 1)) : std::nullopt;
    return real ? exactText(std::trunc(*real) + 0.0) : glossary_.number(tokens);
  }

  std::string formatAt(size_t index) const {
    const Members format = structAt(index);
    if (!format.contains("")) throw InputError(tr("paste.unknown_struct", excerpt(spelled(argument(index)))));
    return format.at("");
  }

  void readAllocation() {
    const std::string variable = glossary_.target(argument(0));
    const bool isArray = call_.makesArray();
    const bool hasPitchArgument = call_.has({Role::PitchVariable}) && call_.id != CallId::CudaMalloc3D;
    // The sizes come after the pointer, and after the format or the pitch if there is one.
    size_t next = isArray || hasPitchArgument ? 2 : 1;
    if (call_.has({Role::Depth})) setMembers("extent.", extentAt(next++));
    for (const Role role : {Role::Width, Role::Height, Role::AccessSize}) {
      const Parameter* parameter = call_.has({Role::Depth}) ? nullptr : call_.find(Slot{role});
      if (parameter != nullptr && (parameter->required || next < arguments_.size()))
        step_.set(parameter->path, glossary_.number(argument(next++)));
    }
    if (call_.has({Role::Level})) step_.set(Slot{Role::Level}, glossary_.number(argument(next++)));
    if (isArray && next < arguments_.size() && spelled(argument(next)) != "0")
      step_.set("flags", spelled(argument(next)));
    const std::string type = isArray ? formatAt(1) : typeOf(import_, variable, step_.field(Slot{Role::Width})).name();
    const std::string name = import_.claim(variable);
    const std::string pitchVariable = hasPitchArgument ? glossary_.target(argument(1)) : variable + "Pitch";
    step_.set("name", name);
    step_.set("type", type);
    if (call_.has({Role::PitchVariable})) step_.set("pitch", import_.claim(pitchVariable));
    // `cudaMalloc(d, n)` lacks its &. A step cannot hold that mistake, so it is told in a note and as a skipped line.
    const Glossary::Variable& declared = glossary_.variables[variable];
    const bool lacksAddress = declared.isPointer && !declared.isTableOfRows && bare(argument(0)).size() == 1;
    if (lacksAddress) step_.note = tr("figure.sentence", tr("paste.missing_address", call_.name, variable));
    addStep(import_, step_);
    if (lacksAddress) {
      import_.result.skipped.push_back({argument(0)[0].line,
                                        std::string(call_.name) + "(" + excerpt(spelled(argument(0))) + ", …)",
                                        tr("paste.missing_address", call_.name, variable)});
    }
    // From here on, the variables stand for what the step made.
    glossary_.variables[variable].text = name;
    glossary_.variables[variable].isPointer = true;
    if (hasPitchArgument) glossary_.variables[pitchVariable].text = step_.field("pitch");
    if (call_.id != CallId::CudaMalloc3D) return;
    glossary_.structs[variable] = "cudaPitchedPtr";
    glossary_.assign(variable, {{"ptr", name},
                                {"pitch", step_.field("pitch")},
                                {"xsize", step_.field("extent.0")},
                                {"ysize", step_.field("extent.1")}});
  }

  void readLevel() {
    const std::string variable = glossary_.target(argument(0));
    step_.set("mipmappedArray", glossary_.pointer(argument(1)));
    step_.set("level", glossary_.number(argument(2)));
    step_.set("name", import_.claim(variable));
    addStep(import_, step_);
    glossary_.variables[variable].text = step_.field("name");
    glossary_.variables[variable].isPointer = true;
  }

  void readTexture() {
    step_.set("name", import_.claim(glossary_.target(argument(0))));
    setMembers("", structAt(1));
    if (call_.has({Role::Filter})) setMembers("", structAt(2));
    addStep(import_, step_);
  }

  Import& import_;
  Glossary& glossary_;
  const CallInfo& call_;
  std::vector<Tokens> arguments_;
  Step step_;
};

}  // namespace

std::optional<size_t> findKnownCall(Tokens tokens) {
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i + 1] == "(" && callNamed(tokens[i].text) != nullptr) return i;
  }
  return std::nullopt;
}

std::optional<ElementType> channelFormatIn(Tokens tokens) {
  constexpr std::string_view kHalves = "cudaCreateChannelDescHalf";
  if (!tokens.empty() && tokens[0].text.starts_with(kHalves))
    return parseElementType("half" + (tokens[0].text.ends_with('1') ? "" : tokens[0].text.substr(kHalves.size())));
  if (tokens.size() < 4 || tokens[0] != "cudaCreateChannelDesc") return std::nullopt;
  if (tokens[1] == "<") return elementTypeOf(tokens.subspan(2, std::max<size_t>(indexOf(tokens, ">"), 2) - 2));
  const std::vector<Tokens> arguments = argumentsAt(tokens, 1);
  if (arguments.size() != 5) return std::nullopt;
  const auto channels =
      std::ranges::count_if(std::span(arguments).first(4), [](Tokens bits) { return spelled(bits) != "0"; });
  const std::string kind = spelled(arguments[4]);
  const auto found = std::ranges::find_if(basicElementTypes(), [&](const ElementType& type) {
    return type.channels == channels && std::to_string(sizeOf(type.scalar).count * 8) == spelled(arguments[0]) &&
           isFloating(type.scalar) == kind.ends_with("Float") && isUnsigned(type.scalar) == kind.ends_with("Unsigned");
  });
  return found == basicElementTypes().end() ? std::nullopt : std::optional(*found);
}

std::optional<std::string> withoutSizeFactor(const std::string& bytes, const ElementType& type) {
  std::vector<std::string> factors = factorsOf(bytes);
  auto size = std::ranges::find(factors, sizeofText(type));
  if (size == factors.end()) size = std::ranges::find(factors, std::to_string(type.size().count));
  if (size == factors.end()) return std::nullopt;
  factors.erase(size);
  return factors.empty() ? "1" : joined(factors, "*");
}

void allocateOnHost(Import& import, CallId call, const std::string& variable, const std::string& bytes,
                    const Values& values) {
  // Scenes have no type for addresses, so a table of them shows each as its two halves.
  const bool isTable = import.glossary.variables[variable].isTableOfRows;
  const ElementType type = isTable ? ElementType{Scalar::UnsignedInt, 2, true} : typeOf(import, variable, bytes);
  const std::string product = expanded(import, bytes);
  const std::string quotient =
      type.size() == Bytes(1) ? joined(factorsOf(product), "*") : asFactor(bytes) + "/" + sizeofText(type);
  const std::string count = withoutSizeFactor(product, type).value_or(quotient);
  Step step = stepOf(call, {{"name", import.claim(variable)}, {"type", type.name()}, {"shape.0", count}});
  step.values = values;
  addStep(import, step);
  import.glossary.variables[variable].text = step.field("name");
  import.glossary.variables[variable].isPointer = true;
  import.guessedShapes.insert(step.field("name"));
}

bool readCall(Import& import, Tokens statement) {
  if (statement.size() > 1 && statement[0] == "delete") {
    const Tokens pointer = statement.subspan(statement[1] == "[" && statement.size() > 3 ? 3 : 1);
    addStep(import, stepOf(CallId::Free, {{"ptr", import.glossary.pointer(pointer)}}));
    return true;
  }
  const auto at = findKnownCall(statement);
  if (at) CallReader(import, *callNamed(statement[*at].text), argumentsAt(statement, *at + 1)).read();
  return at.has_value();
}

}  // namespace pitchlab
