#include "core/formats/code_in/glossary.hpp"

#include <algorithm>
#include <array>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"

namespace pitchlab {
namespace {

[[noreturn]] void cannotRead(Tokens tokens) { throw InputError(tr("paste.cannot_read", excerpt(spelled(tokens)))); }

// The length of a cast at the front: `(float*)` or `static_cast<float*>`.
size_t lengthOfCast(Tokens tokens) {
  if (tokens.size() > 2 && tokens[0].text.ends_with("_cast") && tokens[1] == "<")
    return std::min(indexOf(tokens, ">") + 1, tokens.size());
  if (tokens.empty() || tokens[0] != "(") return 0;
  const size_t close = closingOf(tokens, 0);
  const Tokens inside = tokens.subspan(1, close - 1);
  const bool isType = !inside.empty() && (isTypeWord(inside.front()) || inside.back() == "*") && !hasToken(inside, "(");
  return isType && close + 1 < tokens.size() ? close + 1 : 0;
}

// The length of `a.b->c[1]` at the front.
size_t lengthOfPath(Tokens tokens) {
  size_t length = 1;
  while (length + 1 < tokens.size() && isAmong(tokens[length].text, ". -> [")) {
    length = tokens[length] == "[" ? endOfBrackets(tokens, length) : length + 2;
  }
  return length;
}

// A member of a struct that is not CUDA's becomes a name of its own: image_cols for `image.cols`, a_2 for `a[2]`.
std::string flattenedName(Tokens path) {
  if (path.size() == 1) return path[0].text;
  return path[0].text + "_" + path[path.size() - (path.back() == "]" ? 2 : 1)].text;
}

// Of a member of cudaExtent or cudaPos.
std::string axisOf(std::string_view member) {
  if (isAmong(member, "width x")) return "0";
  return isAmong(member, "height y") ? "1" : "2";
}

// The findings look for factors, so `1 << 20` becomes a product where nothing before it binds more tightly.
bool isSimpleShift(Tokens before, Tokens rest) {
  const bool followsOneToken = before.size() == 1 || (before.size() > 1 && before[before.size() - 2] == "(");
  return followsOneToken && rest.size() > 1 && rest[0] == "<<" && isNumber(rest[1]) && rest[1].text.size() < 3;
}

}  // namespace

std::optional<ElementType> elementTypeOf(Tokens words) {
  std::vector<std::string> kept;
  for (const Token& word : words) {
    if (!isAmong(word.text, "const constexpr static volatile std :: * __restrict__")) kept.push_back(word.text);
  }
  const std::string name = joined(kept, " ");
  const auto type = parseElementType(name);
  return type ? type : parseCommonTypedef(name);
}

bool isTypeWord(const Token& token) {
  return (elementTypeOf({&token, 1}) && !token.text.starts_with("half")) ||
         isAmong(token.text,
                 "const constexpr static volatile signed void auto CUdeviceptr CUarray cudaArray cudaArray_t "
                 "cudaTextureObject_t cudaSurfaceObject_t cudaMipmappedArray_t");
}

Tokens bare(Tokens tokens) {
  while (!tokens.empty()) {
    // A cast before a sum belongs to its first term.
    const size_t cast = splitTokens(tokens, "+").size() > 1 ? 0 : lengthOfCast(tokens);
    if (cast == 0 && (tokens[0] != "(" || closingOf(tokens, 0) != tokens.size() - 1)) break;
    tokens = cast > 0 ? tokens.subspan(cast) : tokens.subspan(1, tokens.size() - 2);
  }
  return tokens;
}

const Glossary::Variable* Glossary::find(std::string_view name) const {
  const auto found = variables.find(name);
  return found == variables.end() ? nullptr : &found->second;
}

std::string Glossary::pathOf(Tokens tokens) const {
  if (tokens.empty() || !structs.contains(tokens[0].text) || lengthOfPath(tokens) != tokens.size()) return {};
  std::string path = tokens[0].text;
  const bool isTriple = isAmong(structs.at(path), "cudaExtent cudaPos");
  for (const Token& token : tokens.subspan(1)) {
    if (!isIdentifier(token) && !isNumber(token)) continue;
    const bool inTriple = isTriple || path.ends_with(".extent") || path.ends_with("Pos");
    std::string member = inTriple ? axisOf(token.text) : token.text;
    if (member == "mipmap") member = "array";
    // A scene has the members of the resource's union without it.
    if (!isAmong(member, "res linear pitch2D") && !(member == "array" && path.ends_with(".array")))
      path += "." + member;
  }
  return path;
}

Members Glossary::membersOf(const std::string& path) const {
  Members found;
  for (const auto& [key, text] : members_) {
    if (key == path || key.starts_with(path + ".")) found[key.substr(std::min(path.size() + 1, key.size()))] = text;
  }
  return found;
}

void Glossary::assign(const std::string& path, const Members& members) {
  std::erase_if(members_,
                [&](const auto& member) { return member.first == path || member.first.starts_with(path + "."); });
  for (const auto& [key, text] : members)
    members_[key.empty() ? path : std::string(path).append(".").append(key)] = text;
}

// The operand is a type, or a variable with any stars before it and indices after it.
std::string Glossary::sizeOfOperand(Tokens operand) const {
  const auto stars = std::ranges::count(operand, "*", &Token::text);
  if (stars > 0 && operand.back() == "*") return "8";
  const Tokens named = operand.subspan(static_cast<size_t>(stars));
  const Variable* variable = named.empty() ? nullptr : find(named[0].text);
  if (const auto type = elementTypeOf(operand); type && variable == nullptr) return sizeofText(*type);
  if (variable == nullptr || !variable->type) throw InputError(tr("scene.unknown_type", excerpt(spelled(operand))));

  const ElementType element = variable->type.value_or(ElementType());
  const auto indices = static_cast<size_t>(stars + std::ranges::count(named, "[", &Token::text));
  // The size of a pointer is mostly a mistake, and is written so that the findings can see it.
  if (variable->extents.empty() && indices == 0 && variable->isPointer)
    return variable->isTableOfRows ? "8" : "sizeof(" + element.name() + "*)";
  std::string count = "1";
  for (size_t axis = indices; axis < variable->extents.size(); ++axis)
    count = productText(count, variable->extents[axis]);
  return productText(count, sizeofText(element));
}

std::pair<std::string, size_t> Glossary::namedNumber(Tokens rest) const {
  const size_t length = lengthOfPath(rest);
  const std::string& name = rest[0].text;
  const Variable* known = find(name);
  if (const std::string path = pathOf(rest.first(length)); !path.empty()) {
    const Members member = membersOf(path);
    return {member.contains("") ? asSecondFactor(member.at("")) : "0", length};
  }
  // A vector's `v.size()`. No other call can be read.
  if (known != nullptr && length == 3 && rest[2] == "size" && rest.size() > 4 && !known->extents.empty())
    return {asSecondFactor(known->extents.front()), 5};
  if (length < rest.size() && rest[length] == "(") cannotRead(rest.first(endOfBrackets(rest, length)));
  if (length > 1) return {flattenedName(rest.first(length)), length};
  if (known != nullptr && !known->text.empty()) return {known->text, 1};
  if (name == "true" || name == "false") return {name == "true" ? "1" : "0", 1};
  return {name, 1};
}

// Goes through the tokens, and replaces each piece that scenes lack: casts, members, the sizes of variables, shifts.
std::string Glossary::number(Tokens tokens) const {
  std::vector<Token> result;
  for (Tokens rest = tokens; !rest.empty();) {
    size_t length = 1;
    std::string text = rest[0].text;
    if (rest[0] == "sizeof" && rest.size() > 1) {
      length = rest[1] == "(" ? endOfBrackets(rest, 1) : 2;
      text = sizeOfOperand(rest[1] == "(" ? rest.subspan(2, closingOf(rest, 1) - 2) : rest.subspan(1, 1));
      if (!result.empty() && isAmong(result.back().text, "/ %")) text = asSecondFactor(text);
    } else if (const size_t cast = lengthOfCast(rest); cast > 0) {
      length = cast;
      text.clear();
    } else if (isIdentifier(rest[0])) {
      std::tie(text, length) = namedNumber(rest);
    } else if (isSimpleShift(result, rest)) {
      length = 2;
      text = "*" + std::to_string(int64_t{1} << std::clamp<int64_t>(parseInteger(rest[1].text).value_or(0), 0, 62));
    } else if (!isNumber(rest[0]) && !isAmong(text, "+ - * / % ( )")) {
      cannotRead(tokens);
    }
    if (!text.empty()) result.push_back(tokenOf(text));
    rest = rest.subspan(length);
  }
  if (result.empty()) cannotRead(tokens);
  return spelled(result);
}

std::string Glossary::target(Tokens tokens) const {
  tokens = bare(tokens);
  if (!tokens.empty() && tokens[0] == "&") tokens = bare(tokens.subspan(1));
  if (tokens.empty() || !isIdentifier(tokens[0]) || lengthOfPath(tokens) != tokens.size()) cannotRead(tokens);
  return flattenedName(tokens);
}

// `&a[y][x]` becomes `a + y*W + x`. In a table of rows, the first index chooses the buffer.
std::string Glossary::indexed(const Variable& variable, const std::string& name, Tokens indices,
                              bool takesAddress) const {
  std::string base = variable.text.empty() ? name : variable.text;
  std::string offset;
  size_t axis = 0;
  for (size_t at = 0; at < indices.size(); at = closingOf(indices, at) + 1, ++axis) {
    std::string term = number(indices.subspan(at + 1, closingOf(indices, at) - at - 1));
    if (variable.isTableOfRows && axis == 0) {
      base = std::string(name).append("_").append(term);
      if (const Variable* row = find(base)) base = row->text;
      continue;
    }
    if (term == "0") continue;
    for (size_t faster = axis + 1; faster < variable.extents.size(); ++faster)
      term = productText(term, variable.extents[faster]);
    offset += " + " + term;
  }
  // With an index for every axis it is an element, and no pointer.
  const size_t axes = variable.isTableOfRows ? 2 : std::max<size_t>(variable.extents.size(), 1);
  if (axis >= axes && !takesAddress) throw InputError(tr("paste.not_a_pointer", excerpt(name + spelled(indices))));
  return base + offset;
}

std::string Glossary::namedPointer(Tokens base, bool takesAddress) const {
  if (const std::string path = pathOf(base); !path.empty()) {
    const Members member = membersOf(path);
    return member.contains("") ? member.at("") : base[0].text;
  }
  if (base.size() > 1 && base[1] != "[") {
    const Variable* member = find(target(base));
    return member != nullptr ? member->text : target(base);
  }
  const Variable* known = find(base[0].text);
  const Variable variable = known != nullptr ? *known : Variable();
  // The address of a C array is the array, but that of a pointer is not what it points to.
  const bool isOwnAddress =
      takesAddress && base.size() == 1 && variable.extents.empty() && (variable.isPointer || known == nullptr);
  return (isOwnAddress ? "&" : "") + indexed(variable, base[0].text, base.subspan(1), takesAddress);
}

std::string Glossary::pointer(Tokens tokens) const {
  std::vector<Tokens> terms = splitTokens(tokens, "+");
  // The outer cast of `(float*)((char*)d + n)` changes no address.
  for (int depth = 0; terms.size() == 1 && bare(tokens).size() < tokens.size() && depth < limits::kNesting; ++depth)
    terms = splitTokens(tokens = bare(tokens), "+");
  if (terms.empty() || bare(terms[0]).empty()) cannotRead(tokens);
  // The first term names the memory.
  const size_t cast = lengthOfCast(terms[0]);
  Tokens base = bare(terms[0]);
  if (splitTokens(base, "+").size() > 1) cannotRead(tokens);
  if (base.size() == 1 && isAmong(base[0].text, "NULL nullptr 0")) return "NULL";
  // Old code names a symbol by a string.
  if (base[0].text.starts_with('"')) return base[0].text;
  const bool takesAddress = base[0] == "&";
  if (takesAddress) base = bare(base.subspan(1));
  // A vector's `v.data()`.
  if (base.size() > 4 && base[base.size() - 3] == "data") base = base.first(base.size() - 4);
  if (base.empty() || !isIdentifier(base[0]) || lengthOfPath(base) != base.size()) cannotRead(tokens);
  std::string text = namedPointer(base, takesAddress);
  if (terms.size() == 1) return text;

  // The others count elements, unless there is a cast. With void*, CUdeviceptr or an unknown type they count bytes.
  const Variable* known = find(base[0].text);
  if (cast > 0 || (known != nullptr && !known->type)) {
    if (!isUsableName(text)) cannotRead(tokens);
    const size_t start = terms[0][0] == "(" ? 1 : 2;
    const auto unit = cast > 0 ? elementTypeOf(terms[0].subspan(start, cast - start - 1)) : std::nullopt;
    text.insert(0, "(" + unit.value_or(ElementType{Scalar::Char}).name() + "*)");
  }
  for (const Tokens term : std::span(terms).subspan(1)) text += " + " + number(term);
  return text;
}

// From the arguments of make_cudaPitchedPtr, make_cudaExtent or make_cudaPos, or the same in braces.
Members Glossary::constructed(const std::vector<Tokens>& arguments, std::string_view type) const {
  Members members;
  constexpr std::array<std::string_view, 4> kPitched{"ptr", "pitch", "xsize", "ysize"};
  const bool isPitched = type.ends_with("Ptr");
  for (size_t i = 0; i < std::min(arguments.size(), isPitched ? kPitched.size() : 3); ++i) {
    members[isPitched ? std::string(kPitched.at(i)) : std::to_string(i)] =
        isPitched && i == 0 ? pointer(arguments[i]) : number(arguments[i]);
  }
  return members;
}

// The glossary has no types of members, so the member's name says what kind of value it takes.
Members Glossary::value(Tokens tokens, std::string_view member) const {
  if (tokens.empty()) cannotRead(tokens);
  if (tokens[0] == "{") {
    const std::vector<Tokens> items = argumentsAt(tokens, 0);
    const bool isZero = items.empty() || (items.size() == 1 && spelled(items[0]) == "0");
    if (!isZero && !member.ends_with("Ptr") && !member.ends_with("Pos") && !member.ends_with("xtent"))
      cannotRead(tokens);
    return isZero ? Members() : constructed(items, member);
  }
  if (tokens[0].text.starts_with("make_cuda")) return constructed(argumentsAt(tokens, 1), tokens[0].text);
  if (const std::string path = pathOf(bare(tokens)); !path.empty()) return membersOf(path);
  const bool isConstant =
      tokens.size() == 1 && (tokens[0].text.starts_with("cuda") || tokens[0].text.starts_with("CU_"));
  if (isConstant) return {{"", tokens[0].text}};
  if (member.starts_with("borderColor"))
    return {{"", std::string(spelled(tokens), 0, spelled(tokens).find_last_not_of("fF") + 1)}};
  const bool isPitchedPointer = member.ends_with("Ptr") && member != "devPtr";
  if (isPitchedPointer || member.ends_with("xtent")) {
    // Only its name is known, so its members become names to ask about.
    const std::string name = target(tokens);
    if (isPitchedPointer) return {{"ptr", name}, {"pitch", name + "_pitch"}, {"ysize", name + "_height"}};
    return {{"0", name + "_width"}, {"1", name + "_height"}, {"2", name + "_depth"}};
  }
  const bool isPointer = member == "ptr" || member == "devPtr" || member == "array" || member.ends_with("Host") ||
                         member.ends_with("Device") || member.ends_with("Array");
  return {{"", isPointer ? pointer(tokens) : number(tokens)}};
}

}  // namespace pitchlab
