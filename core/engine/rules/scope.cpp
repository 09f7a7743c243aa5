#include "core/engine/rules/scope.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/language/expression.hpp"
#include "core/language/float_text.hpp"
#include "core/scene/spelling.hpp"

namespace pitchlab {
namespace {

// Flags may be combined in any order.
int64_t arrayFlagsIn(std::string_view text) {
  const auto choices = choicesFor(Role::ArrayFlags);
  int64_t flags = 0;
  for (const std::string_view part : splitAt(text, "|")) {
    const auto found = std::ranges::find(choices, trimmed(part) == "0" ? choices.front() : trimmed(part));
    if (found == choices.end()) throw InputError(tr("arrays.unknown_flag", excerpt(trimmed(part))));
    flags |= found - choices.begin();
  }
  return flags;
}

int64_t choiceValue(Role role, const std::string& text) {
  if (role == Role::ArrayFlags) return arrayFlagsIn(text);
  const auto choices = choicesFor(role);
  const auto found = std::ranges::find(choices, text);
  if (found != choices.end()) return found - choices.begin();
  std::vector<std::string> names;
  for (const std::string_view name : choices) {
    if (!name.empty()) names.emplace_back(name);
  }
  throw InputError(withSuggestion(tr("scene.unknown_constant", excerpt(text), listed(names)),
                                  nearestName(text, {choices.begin(), choices.end()})));
}

// As the C parameter's type allows: most are size_t, and a few are int or unsigned.
void checkRange(const Parameter& parameter, int64_t value) {
  const Role role = parameter.slot.role;
  const bool isInt = role == Role::FillValue || role == Role::Normalized || role == Role::Device ||
                     role == Role::Count || role == Role::Stride;
  if (!isInt && value < 0) throw InputError(tr("scene.negative", value));
  const bool has32Bits = isInt || role == Role::AccessSize || role == Role::Grid || role == Role::Block ||
                         role == Role::Level || role == Role::Anisotropy || role == Role::ExactTrilinear ||
                         role == Role::Seamless;
  if (has32Bits &&
      (value < std::numeric_limits<int32_t>::min() || value > int64_t{std::numeric_limits<uint32_t>::max()})) {
    throw InputError(tr("scene.not_32_bits", value));
  }
}

// "0.5", "1e-3" or "0.1f"
std::optional<double> realLiteral(std::string_view text) {
  if (text == "(0.0/0.0)") return std::numeric_limits<double>::quiet_NaN();
  if (const auto nan = parseNanText(text)) return nan;
  if (text == "(1.0/0.0)" || text == "(-1.0/0.0)")
    return (text[1] == '-' ? -1 : 1) * std::numeric_limits<double>::infinity();
  if (text.find_first_of(".eE") == std::string_view::npos) return std::nullopt;
  if (!text.ends_with('f') && !text.ends_with('F')) return parseReal(text);
  const auto value = parseReal(text.substr(0, text.size() - 1));
  return value ? std::optional(convertedTo(Scalar::Float, *value)) : std::nullopt;
}

// A border colour can be any float, and has its bits as its number.
Argument bindReal(const Parameter& parameter, std::string_view text) {
  const auto colour = parameter.slot.role == Role::Border ? parseFloatText(text) : std::nullopt;
  const auto value = colour ? std::optional<double>(*colour) : parseReal(text);
  if (!value) throw InputError(tr("scene.expected", tr("json.a_number"), excerpt(text)));
  Argument argument;
  argument.real = *value;
  argument.number = std::bit_cast<uint32_t>(colour.value_or(0));
  return argument;
}

}  // namespace

std::optional<int64_t> Scope::HandleNames::find(const std::vector<NamedHandle>& handles, std::string_view name) {
  for (; known < handles.size(); ++known) numbers.emplace(handles[known].name, static_cast<int64_t>(known) + 1);
  const auto found = numbers.find(name);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

int64_t Scope::HandleNames::numberOf(const std::vector<NamedHandle>& handles, std::string_view name,
                                     const char* unknown) {
  const auto number = find(handles, trimmed(name));
  if (!number) throw InputError(tr(unknown, excerpt(name)));
  return *number;
}

Arguments Scope::bind(const Step& step, const Plan& plan) {
  Arguments arguments(*step.call);
  for (const Parameter& parameter : step.call->parameters) {
    const std::string& text = step.field(parameter.path);
    if (text.empty() && parameter.required) {
      throw InputError(tr("scene.missing", parameter.isListItem() ? parameter.parent() : parameter.path));
    }
    if (text.empty() && !parameter.isForDrawing() && parameter.defaultArgument.empty()) continue;
    try {
      arguments.set(parameter, bindField(parameter, text.empty() ? parameter.defaultText() : text, step, plan));
    } catch (const InputError& error) {
      throw InputError(tr("place.field", parameter.label(), error.what()));
    }
  }
  return arguments;
}

Argument Scope::bindField(const Parameter& parameter, const std::string& text, const Step& step, const Plan& plan) {
  Argument argument;
  switch (parameter.kind) {
    case Kind::NewName: checkNewName(text, plan); break;
    case Kind::PitchVariable:
      if (text == step.field("name")) throw InputError(tr("scene.name_taken", excerpt(text)));
      if (!variables_.isPitch(text)) checkNewName(text, plan);
      break;
    case Kind::Type:
      if (!parseElementType(text)) throw InputError(tr("scene.unknown_type", excerpt(text)));
      if (parameter.slot.role == Role::ChannelFormat)
        argument.number =
            std::ranges::find(knownElementTypes(), parseElementType(text)) - knownElementTypes().begin() + 1;
      break;
    case Kind::Integer:
      argument.number = variables_.evaluate(text);
      checkRange(parameter, argument.number);
      break;
    case Kind::Real: return bindReal(parameter, text);
    case Kind::Choice: argument.number = choiceValue(parameter.slot.role, text); break;
    case Kind::Pointer:
    case Kind::Array: argument.pointer = bindPointer(text, plan); break;
    case Kind::Symbol: return bindSymbol(trimmed(text), plan);
    case Kind::Texture: argument.texture = find(text, true, plan).id; break;
    case Kind::Stream:
      argument.number = streams_.numberOf(plan.streams, trimmed(text) == "NULL" ? "0" : text, "order.unknown_stream");
      break;
    case Kind::Event: argument.number = events_.numberOf(plan.events, text, "order.unknown_event"); break;
    case Kind::Text: break;
    case Kind::KernelArgument: return bindKernelArgument(trimmed(text), plan);
  }
  return argument;
}

// Only a symbol's bare name is right. Anything else is bound as a pointer, so that the rules can refuse it.
Argument Scope::bindSymbol(std::string_view text, const Plan& plan) {
  if (plan.currentDevice() != 0) throw InputError(tr("scene.symbol_on_second_device"));
  const auto symbolNamed = [&](std::string_view name) -> std::optional<BufferId> {
    const auto found = objects_.find(name);
    const auto id = found != objects_.end() && !found->second.isTexture ? found->second.id : std::nullopt;
    return id && plan.buffers[*id].symbol != nullptr ? id : std::nullopt;
  };
  Argument argument;
  argument.number = symbolNamed(text) ? 1 : 0;
  // Before CUDA 5, a symbol could be named by a string.
  if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  if (text.find("::") != std::string_view::npos) find(std::string(text), false, plan);
  argument.pointer = symbolNamed(text) ? Pointer{symbolNamed(text), {}} : bindPointer(std::string(text), plan);
  return argument;
}

// The parameter's type is not known here, so the text alone decides what kind of value it is.
Argument Scope::bindKernelArgument(std::string_view text, const Plan& plan, int depth) {
  Argument argument;
  if (text.starts_with('{') && text.ends_with('}')) {
    if (depth > limits::kNesting) throw InputError(tr("limit.nesting"));
    argument.kind = Kind::KernelArgument;
    for (const std::string& item : listedIn(text.substr(1, text.size() - 2))) {
      const Argument member = bindKernelArgument(item, plan, depth + 1);
      const bool isNested = member.kind == Kind::KernelArgument;
      std::ranges::copy(isNested ? member.members : std::vector{member}, std::back_inserter(argument.members));
    }
    return argument;
  }
  const auto pointer = catchInputError([&] { return parsePointer(text); });
  const bool isInteger = pointer && (variables_.isDefine(pointer->name) || variables_.isPitch(pointer->name));
  const auto object = objects_.find(text);
  if (object != objects_.end() && object->second.isTexture) {
    argument.kind = Kind::Texture;
    argument.texture = object->second.id;
  } else if (const auto real = realLiteral(text)) {
    argument.kind = Kind::Real;
    argument.real = *real;
  } else if ((text == "true" || text == "false") && object == objects_.end() && !isInteger) {
    argument.number = text == "true" ? 1 : 0;
  } else if (pointer && text != "0" && !isInteger) {
    argument.kind = Kind::Pointer;
    argument.pointer = bindPointer(std::string(text), plan);
  } else if (uint64_t bits = 0;
             std::from_chars(text.data(), text.data() + text.size(), bits).ptr == text.data() + text.size() &&
             bits >= kLargest) {
    argument.number = static_cast<int64_t>(bits);
  } else {
    argument.number = variables_.evaluate(text);
  }
  return argument;
}

Pointer Scope::bindPointer(const std::string& text, const Plan& plan) {
  const PointerText parts = parsePointer(text);
  if (parts.name.empty() && parts.offset.empty()) return {};
  const Object object = parts.name.empty() ? Object() : find(parts.name, false, plan);
  const bool isSymbol = object.id && plan.buffers[*object.id].symbol != nullptr;
  if (parts.isSymbolAddress && !isSymbol) throw InputError(tr("rule.not_a_symbol"));
  if (parts.takesAddress && !isSymbol) return {std::nullopt, {}, true};
  const Elements steps(parts.offset.empty() ? 0 : variables_.evaluate(parts.offset));
  const Bytes offset = parseElementType(parts.cast).value_or(object.type).bytesIn(steps);
  if (offset.count == kLargest || offset.count == -kLargest) throw InputError(tr("expression.overflow"));
  return {object.id, offset, false, parts.isSymbolAddress || (isSymbol && plan.buffers[*object.id].isManaged)};
}

const Scope::Object& Scope::find(const std::string& name, bool texture, const Plan& plan) const {
  const auto found = objects_.find(name);
  if (found != objects_.end() && found->second.isTexture == texture) return found->second;
  if (!texture && !plan.sourceError.empty())
    throw InputError(tr("scene.unknown_symbol", excerpt(name), plan.sourceError));
  throw InputError(texture ? tr("scene.unknown_texture", excerpt(name)) : tr("scene.unknown_buffer", excerpt(name)));
}

void Scope::checkNewName(const std::string& name, const Plan& plan) {
  if (!isUsableName(name)) throw InputError(tr("scene.bad_name", excerpt(name)));
  bool taken = variables_.isDefine(name) || variables_.isPitch(name) || streams_.find(plan.streams, name) ||
               events_.find(plan.events, name);
  if (const auto found = objects_.find(name); found != objects_.end()) {
    // As in C, a pointer may be used again once its memory is gone.
    const Object& object = found->second;
    taken = taken || (object.id && (object.isTexture || !plan.buffers[*object.id].freedAt));
  }
  if (taken) throw InputError(tr("scene.name_taken", excerpt(name)));
}

void Scope::declare(const Step& step, const PlannedStep& planned, const Plan& plan) {
  if (!step.call->has({Role::Name}) || step.call->family == Family::Order) return;
  Object object{
      step.call->family == Family::CreateTexture, parseElementType(step.field("type")).value_or(ElementType()), {}};
  Bytes pitch;
  if (const auto* creation = planned.as<TextureCreation>()) object.id = creation->texture;
  if (const auto* allocation = planned.as<Allocation>()) {
    object.id = allocation->buffer;
    pitch = plan.buffers[allocation->buffer].layout.pitch;
  }
  if (const auto level = levelNamedBy(planned, plan)) object = {false, plan.buffers[*level].type, level};
  if (const auto* fetch = planned.as<Fetch>()) {
    object.id = fetch->result;
    object.type = plan.buffers[fetch->result].type;
  }
  objects_[step.field("name")] = object;
  if (step.call->has({Role::PitchVariable}) && !step.field("pitch").empty()) {
    variables_.setPitch(step.field("pitch"), pitch);
  }
}

void Scope::declareSymbol(BufferId id, const Plan& plan) {
  objects_[plan.buffers[id].name] = {false, plan.buffers[id].type, id};
}

void Scope::checkDefines(const Scene& scene) {
  for (const Define& define : scene.defines) variables_.evaluate(define.name);
}

}  // namespace pitchlab
