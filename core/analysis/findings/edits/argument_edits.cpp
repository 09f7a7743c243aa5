#include "core/analysis/findings/edits/argument_edits.hpp"

#include <algorithm>

#include "core/analysis/findings/edits/call_words.hpp"
#include "core/base/text.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"

namespace pitchlab {
namespace {

// A value of several parts, with the function that makes one.
struct Compound {
  std::string maker;
  std::vector<std::string> members;
};

Compound compoundOf(const Parameter& part) {
  if (part.slot.role == Role::Grid || part.slot.role == Role::Block) return {"dim3", {"x", "y", "z"}};
  if (part.parent() == "extent") return {"make_cudaExtent", {"width", "height", "depth"}};
  if (part.parent().ends_with("Pos")) return {"make_cudaPos", {"x", "y", "z"}};
  if (part.parent().ends_with("Ptr")) return {"make_cudaPitchedPtr", {"ptr", "pitch", "xsize", "ysize"}};
  return {};
}

size_t indexInCompound(const Parameter& part) {
  const std::vector<std::string> members = compoundOf(part).members;
  if (part.isListItem()) return static_cast<size_t>(part.part().front() - '0');
  return static_cast<size_t>(std::ranges::find(members, part.part()) - members.begin());
}

// As C writes it after the struct's name: "extent.width" or "addressMode[0]".
std::string memberOf(const Parameter& parameter) {
  const Compound compound = compoundOf(parameter);
  if (compound.maker.empty()) return parameter.label();
  return std::string(parameter.parent()) + "." + compound.members.at(indexInCompound(parameter));
}

std::string valueIn(const Step& step, const Parameter& parameter) {
  return step.field(parameter.path).empty() ? parameter.defaultText() : step.field(parameter.path);
}

// Rewrites the arguments of one call. Each is edited where the program spells it, if nothing else uses that spelling.
class ArgumentEditor {
 public:
  ArgumentEditor(const RecordedText& program, CallSite site, const Step& changed)
      : program_(program), source_(program.source), site_(std::move(site)), changed_(changed) {}

  std::optional<TextEdits> write() {
    if (changed_.call != old_.call)
      return isSameInRepeats(old_.call->parameters) && replaceCall() ? std::optional(edits_) : std::nullopt;
    std::vector<Parameter> differing;
    for (const Parameter& parameter : old_.call->parameters) {
      if (valueIn(old_, parameter) != valueIn(changed_, parameter) && !parameter.isForDrawing())
        differing.push_back(parameter);
    }
    const auto rewrite = [&](const Parameter& parameter) {
      return isInStruct(*old_.call) ? setMember(parameter) : setArgument(parameter);
    };
    return isSameInRepeats(differing) && std::ranges::all_of(differing, rewrite) ? std::optional(edits_) : std::nullopt;
  }

 private:
  size_t placeOf(Tokens tokens) const { return source_.indexOf(tokens.front()); }
  bool isInCall(size_t at) const { return at >= placeOf(site_.whole) && at <= source_.indexOf(site_.whole.back()); }
  CallWords wordsAt(size_t at) const { return {program_, at, isInCall(at) ? &site_ : nullptr}; }

  // The edit holds for every time that the call is made, so each must have made the same mistake with the same sort of
  // memory.
  bool isSameInRepeats(const std::vector<Parameter>& parameters) const {
    const auto memoryOf = [&](size_t step, const Parameter& parameter) {
      const auto id = program_.plan.steps[step].arguments[parameter.slot].pointer.buffer;
      const Buffer* buffer = id ? &program_.plan.buffers[*id] : nullptr;
      return buffer != nullptr ? std::optional(std::tuple(buffer->space, buffer->type, buffer->size)) : std::nullopt;
    };
    return std::ranges::all_of(program_.repeatsOf(site_.step), [&](size_t repeat) {
      const Step& other = program_.scene.steps[repeat];
      const auto hasSameText = [&](const Parameter& each) { return other.field(each.path) == old_.field(each.path); };
      const auto isAlike = [&](const Parameter& each) {
        if (each.kind == Kind::Integer || each.kind == Kind::Type) return hasSameText(each) || each.isForDrawing();
        return memoryOf(repeat, each) == memoryOf(site_.step, each);
      };
      return std::ranges::all_of(parameters, hasSameText) && std::ranges::all_of(old_.call->parameters, isAlike);
    });
  }

  // For a variable that is used only here, its declaration.
  std::optional<size_t> ownVariable(Tokens value) const {
    const auto declaration =
        value.size() == 1 ? source_.declarationOf(value.front().text, placeOf(value)) : std::nullopt;
    const bool isOwn =
        declaration && source_.usesOf(*declaration).size() == 1 && source_.comesBefore(*declaration, placeOf(value));
    return isOwn && source_.is(source_.bracketAround(*declaration), "{") ? declaration : std::nullopt;
  }

  // Up to the comma or the semicolon that ends it.
  Tokens valueAfter(size_t equals) const {
    size_t end = equals + 1;
    while (end < source_.tokens().size() && !source_.is(end, "; , ) }"))
      end = source_.is(end, "( [ {") ? endOfBrackets(source_.tokens(), end) : end + 1;
    return source_.tokens().subspan(equals + 1, end - equals - 1);
  }

  // "W*sizeof(float)", if the new pitch is that of the allocation, and the old one counts the same row in elements.
  std::string pitchInBytes(const Parameter& parameter) const {
    const Arguments& arguments = program_.plan.steps[site_.step].arguments;
    const auto id = arguments.pointer(Role::Pointer, parameter.slot.side).buffer;
    if (parameter.slot.role != Role::Pitch || !id) return {};
    const Buffer& buffer = program_.plan.buffers[*id];
    const bool isSame = buffer.isPitched &&
                        buffer.type.size() * arguments[parameter.slot].number == buffer.layout.pitch &&
                        changed_.field(parameter.path) == program_.scene.steps[buffer.createdAt].field("pitch");
    return isSame ? asFactor(old_.field(parameter.path)) + "*" + sizeofText(buffer.type) : "";
  }

  bool replace(const Parameter& parameter, Tokens written) {
    if (written.empty()) return false;
    const CallWords words =
        isInCall(placeOf(written)) ? wordsAt(placeOf(written)) : CallWords(program_, written, site_);
    const std::string& old = old_.field(parameter.path);
    auto text = words.valueOf(parameter, valueIn(changed_, parameter), old, written);
    if (!text && !pitchInBytes(parameter).empty())
      text = words.valueOf(parameter, pitchInBytes(parameter), old, written);
    if (text) edits_.push_back(replacingTokens(source_, written, *text));
    return text.has_value();
  }

  // A count of blocks is mended where it is worked out. Any other variable keeps its meaning, and so its value.
  bool replaceOrFollow(const Parameter& parameter, Tokens written) {
    const auto variable = parameter.slot.role == Role::Grid ? ownVariable(written) : std::nullopt;
    return (variable && source_.is(*variable + 1, "=") && replace(parameter, valueAfter(*variable + 1))) ||
           replace(parameter, written);
  }

  // The arguments that a compound is made from, if it is made for this use alone.
  std::vector<Tokens> partsOf(Tokens value, const Compound& compound) const {
    if (const auto variable = ownVariable(value)) {
      if (source_.is(*variable + 1, "=")) return partsOf(valueAfter(*variable + 1), compound);
      return source_.is(*variable + 1, "( {") ? argumentsAt(source_.tokens(), *variable + 1) : std::vector<Tokens>();
    }
    const size_t open = !value.empty() && value.front() == compound.maker ? 1 : 0;
    const bool isMade = open < value.size() && isAmong(value[open].text, open == 1 ? "( {" : "{");
    return isMade && endOfBrackets(value, open) == value.size() ? argumentsAt(value, open) : std::vector<Tokens>();
  }

  bool isVariableOfType(Tokens value, std::string_view types) const {
    const auto declaration =
        value.size() == 1 ? source_.declarationOf(value.front().text, placeOf(value)) : std::nullopt;
    return declaration && std::ranges::any_of(source_.typeOf(*declaration),
                                              [&](const Token& word) { return isAmong(word.text, types); });
  }

  // All parts of a compound at once, since one that cannot be edited in its place has the whole written anew.
  bool setCompound(std::string_view name, Tokens value) {
    std::vector<Parameter> parts = old_.call->parameters;
    std::erase_if(parts, [&](const Parameter& each) { return each.parent() != name; });
    const Compound compound = compoundOf(parts.front());
    const auto isKept = [&](const Parameter& part) { return valueIn(old_, part) == valueIn(changed_, part); };
    const bool isVariable = isVariableOfType(value, "dim3 cudaExtent cudaPitchedPtr");
    std::vector<Tokens> spellings = partsOf(value, compound);
    const auto isOne = [&](const Parameter& part) { return valueIn(old_, part) == "1"; };
    if (spellings.empty() && !isVariable && std::ranges::all_of(std::span(parts).subspan(1), isOne))
      spellings = {value};

    const TextEdits before = edits_;
    const auto editInPlace = [&](const Parameter& part) {
      return isKept(part) ||
             (indexInCompound(part) < spellings.size() && replaceOrFollow(part, spellings[indexInCompound(part)]));
    };
    if (std::ranges::all_of(parts, editInPlace)) return true;
    edits_ = before;
    while (compound.maker == "dim3" && parts.size() > 1 && valueIn(changed_, parts.back()) == "1") parts.pop_back();
    std::vector<std::string> texts;
    for (const Parameter& part : parts) {
      auto text = wordsAt(placeOf(value)).valueOf(part, valueIn(changed_, part));
      if (isVariable && isKept(part)) text = value.front().text + "." + compound.members[indexInCompound(part)];
      if (!text) return false;
      texts.push_back(*text);
    }
    edits_.push_back(replacingTokens(source_, value,
                                     texts.size() == 1 ? texts[0] : compound.maker + "(" + joined(texts, ", ") + ")"));
    return true;
  }

  bool setArgument(const Parameter& parameter) {
    const Tokens written = argumentFor(site_, *old_.call, parameter);
    if (written.empty() || compoundOf(parameter).maker.empty()) return replace(parameter, written);
    return !compounds_.emplace(parameter.parent()).second || setCompound(parameter.parent(), written);
  }

  // The = of the last statement before the call that sets this member of the struct, or a member that holds it.
  std::optional<size_t> lastSetting(size_t declaration, const std::string& member) const {
    std::optional<size_t> last;
    for (const size_t use : source_.usesOf(declaration)) {
      const Tokens rest = source_.tokens().subspan(use + 1);
      const size_t equals = std::min(indexOf(rest, "="), indexOf(rest, ";"));
      const std::string target = spelled(rest.first(equals));
      const bool isAboutIt = target.ends_with("." + member) || ("." + member).starts_with(target + ".");
      if (use < placeOf(site_.whole) && source_.is(use + 1 + equals, "=") && isAboutIt) last = use + 1 + equals;
    }
    return last;
  }

  // Whether that statement sets nothing else, and is the one that counts for this call and no other.
  bool isOnlySetting(size_t equals, const std::string& variable) const {
    const Tokens statement = source_.statementAround(equals);
    return !statement.empty() && statement.front() == variable &&
           std::ranges::count(statement, "=", &Token::text) == 1 && source_.comesBefore(equals, placeOf(site_.whole));
  }

  bool setMember(const Parameter& parameter) {
    const bool isTexture = old_.call->family == Family::CreateTexture;
    const bool isOfResource = isTexture && parameter.slot.role <= Role::ChannelFormat;
    size_t index = 0;
    if (isTexture) index = isOfResource ? 1 : 2;
    const Tokens passed = index < site_.arguments.size() ? site_.arguments[index] : Tokens();
    if (passed.size() != 2 || passed.front() != "&") return false;
    const std::string& variable = passed.back().text;
    const auto declaration = source_.declarationOf(variable, placeOf(passed));
    if (!declaration) return false;

    const std::string member = memberOf(parameter);
    if (const auto equals = lastSetting(*declaration, member); equals && isOnlySetting(*equals, variable)) {
      const Tokens value = valueAfter(*equals);
      const Compound compound = compoundOf(parameter);
      const bool setsWhole = !source_.is(*equals - 1, member.substr(member.find('.') + 1)) &&
                             !parameter.parent().empty() && !compound.maker.empty();
      const std::vector<Tokens> parts = setsWhole ? partsOf(value, compound) : std::vector<Tokens>{value};
      const size_t part = setsWhole ? indexInCompound(parameter) : 0;
      if (part < parts.size() && replace(parameter, parts[part])) return true;
    }
    // Otherwise the member is set once more, just before the call.
    const Tokens statement = source_.statementAround(placeOf(site_.whole));
    if (isOfResource || statement.empty() || hasToken(statement, "for") || hasToken(statement, "while")) return false;
    const auto text = wordsAt(placeOf(statement)).valueOf(parameter, valueIn(changed_, parameter));
    if (text) edits_.push_back(insertingBefore(source_, statement, {variable + "." + member + " = " + *text + ";"}));
    return text.has_value();
  }

  bool replaceCall() {
    const auto isPlain = [](const CallInfo& call) {
      const bool hasParts =
          std::ranges::any_of(call.parameters, [](const Parameter& each) { return !each.parent().empty(); });
      return !hasParts && !isInStruct(call) && call.family != Family::Allocate;
    };
    // The two APIs have other types for pointers and for their results.
    if (!isPlain(*old_.call) || !isPlain(*changed_.call) || old_.call->api != changed_.call->api) return false;
    const CallWords words = wordsAt(placeOf(site_.whole));
    std::vector<std::string> texts;
    for (const Parameter& parameter : changed_.call->parameters) {
      const auto text = parameter.isPassed() ? words.valueOf(parameter, valueIn(changed_, parameter)) : "";
      if (!text) return false;
      if (parameter.isPassed()) texts.push_back(*text);
    }
    const bool isAsync = old_.recorded->call.ends_with("Async");
    if (isAsync && (!old_.call->hasAsyncForm() || !changed_.call->hasAsyncForm())) return false;
    if (const Tokens stream = isAsync ? argumentFor(site_, *old_.call, *old_.call->find(Slot{Role::Stream})) : Tokens();
        !stream.empty())
      texts.push_back(spelled(stream));
    const std::string function = std::string(changed_.call->name) + (isAsync ? "Async" : "");
    edits_.push_back(replacingTokens(source_, site_.whole, function + "(" + joined(texts, ", ") + ")"));
    return true;
  }

  const RecordedText& program_;
  const SourceText& source_;
  CallSite site_;
  const Step& old_ = program_.scene.steps[site_.step];
  const Step& changed_;
  TextEdits edits_;
  // Those that have been written.
  std::set<std::string, std::less<>> compounds_;
};

}  // namespace

std::optional<TextEdits> editsOfCall(const RecordedText& program, size_t step, const Step& changed) {
  auto site = callSiteOf(program, step);
  return site ? ArgumentEditor(program, std::move(*site), changed).write() : std::nullopt;
}

}  // namespace pitchlab
