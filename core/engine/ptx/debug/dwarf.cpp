#include "core/engine/ptx/debug/dwarf.hpp"

#include <algorithm>
#include <utility>

#include "core/base/limits.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/engine/ptx/syntax.hpp"
#include "core/engine/ptx/tokens.hpp"

namespace pitchlab::ptx::dwarf {
namespace {

enum class Form : uint8_t {
  Address = 1,
  Block2 = 3,
  Block4 = 4,
  Data2 = 5,
  Data4 = 6,
  Data8 = 7,
  String = 8,
  Block = 9,
  Block1 = 10,
  Data1 = 11,
  Flag = 12,
  Signed = 13,
  Unsigned = 15,
  Reference4 = 19,
};

enum class Operation : uint8_t { Address = 3, AddConstant = 35, Register = 144 };

constexpr size_t kUnitHeader = 11;

[[noreturn]] void failAsDamaged() { throw InputError(tr("source.unreadable_ptx", ".debug_info")); }

// ".section .debug_loc { .b8 5,0 .b64 $L__tmp3 .b32 .debug_loc+204 }"
std::vector<Byte> sectionOf(std::string_view ptx, std::string_view name) {
  size_t at = ptx.find(".section");
  while (at != std::string_view::npos && Tokens(ptx.substr(at + 8)).peek() != name) at = ptx.find(".section", at + 1);
  std::vector<Byte> bytes;
  if (at == std::string_view::npos) return bytes;
  Tokens tokens(ptx.substr(at));
  tokens.skipPast("{");
  for (int size = 1; !tokens.accept("}"); tokens.accept(",")) {
    if (tokens.atEnd()) tokens.fail();
    if (const auto type = parseType(tokens.peek().substr(1))) {
      size = type->bytes();
      tokens.take();
    }
    const bool isNumber = tokens.atNumber() || tokens.peek() == "-";
    const std::string_view symbol = isNumber ? "" : tokens.take();
    const uint64_t number = isNumber || tokens.accept("+") ? tokens.expectNumber() : 0;
    for (int i = 0; i < size; ++i) bytes.push_back({static_cast<uint8_t>(number >> (8 * i)), i == 0 ? symbol : ""});
  }
  return bytes;
}

class Reader {
 public:
  explicit Reader(std::span<const Byte> bytes, size_t at = 0) : bytes_(bytes), at_(at) {}

  size_t at() const { return at_; }
  bool atEnd() const { return at_ >= bytes_.size(); }
  std::span<const Byte> take(uint64_t count) {
    if (at_ > bytes_.size() || count > bytes_.size() - at_) failAsDamaged();
    return bytes_.subspan(std::exchange(at_, at_ + count), count);
  }
  Value fixed(size_t size) {
    const std::span<const Byte> taken = take(size);
    Value value{0, std::string(taken.front().name), {}};
    for (size_t i = 0; i < size; ++i) value.number |= uint64_t{taken[i].value} << (8 * i);
    return value;
  }
  // Seven bits in each byte.
  uint64_t varying(bool isSigned = false) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = take(1).front().value;
      number |= (byte & 0x7FU) << shift;
      if ((byte & 0x80U) != 0) continue;
      return isSigned && (byte & 0x40U) != 0 && shift < 57 ? number | ~uint64_t{0} << (shift + 7) : number;
    }
    failAsDamaged();
  }
  Value value(Form form) {
    switch (form) {
      case Form::Data1:
      case Form::Flag: return fixed(1);
      case Form::Data2: return fixed(2);
      case Form::Data4:
      case Form::Reference4: return fixed(4);
      case Form::Data8:
      case Form::Address: return fixed(8);
      case Form::Signed:
      case Form::Unsigned: return {varying(form == Form::Signed), "", {}};
      case Form::Block1: return {0, "", take(fixed(1).number)};
      case Form::Block2: return {0, "", take(fixed(2).number)};
      case Form::Block4: return {0, "", take(fixed(4).number)};
      case Form::Block: return {0, "", take(varying())};
      case Form::String: break;
      default: failAsDamaged();
    }
    Value string;
    for (uint8_t c = take(1).front().value; c != 0; c = take(1).front().value) string.text += static_cast<char>(c);
    return string;
  }

 private:
  std::span<const Byte> bytes_;
  size_t at_;
};

// What all entries with one code have.
struct Abbreviation {
  Tag tag{};
  bool hasChildren = false;
  std::vector<std::pair<Attribute, Form>> fields = {};
};

std::map<uint64_t, Abbreviation> readAbbreviations(Reader reader) {
  std::map<uint64_t, Abbreviation> all;
  for (uint64_t code = reader.varying(); code != 0; code = reader.varying()) {
    Abbreviation& each = all[code];
    const auto tag = reader.varying();
    each.tag = tag <= UINT8_MAX ? static_cast<Tag>(tag) : Tag::Other;
    each.hasChildren = reader.fixed(1).number != 0;
    while (true) {
      const uint64_t attribute = reader.varying();
      const uint64_t form = reader.varying();
      if (attribute == 0) break;
      each.fields.emplace_back(static_cast<Attribute>(attribute), static_cast<Form>(form));
    }
  }
  return all;
}

// A register's number is its name, read as a number of base 256.
Location locationIn(std::span<const Byte> expression) {
  Location location;
  for (Reader reader(expression); !reader.atEnd();) {
    const auto operation = static_cast<Operation>(reader.fixed(1).number);
    if (operation == Operation::Register) {
      for (uint64_t name = reader.varying(); name != 0; name >>= 8U)
        location.inRegister.insert(0, 1, static_cast<char>(name & 0xFFU));
    } else if (operation == Operation::Address) {
      location.inVariable = reader.fixed(8).text;
    } else if (operation == Operation::AddConstant) {
      location.offset = static_cast<int64_t>(reader.varying() & 0xFFFFFFFFU);
    } else {
      return {};
    }
  }
  return location;
}

}  // namespace

const Value* Entry::find(Attribute attribute) const {
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? nullptr : &found->second;
}

Information::Information(std::string_view ptx)
    : info_(sectionOf(ptx, ".debug_info")), locations_(sectionOf(ptx, ".debug_loc")) {
  if (!info_.empty()) readEntries(sectionOf(ptx, ".debug_abbrev"));
}

// There is one unit. An entry is followed by its children, and those by a zero.
void Information::readEntries(std::span<const Byte> abbreviations) {
  const std::map<uint64_t, Abbreviation> known = readAbbreviations(Reader(abbreviations));
  Reader reader(info_, kUnitHeader);
  std::vector<Entry*> parents;
  do {
    const size_t offset = reader.at();
    const uint64_t code = reader.varying();
    if (code == 0 && !parents.empty()) {
      parents.pop_back();
      continue;
    }
    const auto abbreviation = known.find(code);
    if (abbreviation == known.end() || std::cmp_greater(parents.size(), 4 * limits::kNesting)) failAsDamaged();
    Entry& entry = entries_[offset];
    entry.tag = abbreviation->second.tag;
    for (const auto& [attribute, form] : abbreviation->second.fields) entry.attributes[attribute] = reader.value(form);
    if (!parents.empty()) parents.back()->children.push_back(offset);
    if (abbreviation->second.hasChildren) parents.push_back(&entry);
  } while (!parents.empty() && !reader.atEnd());
}

const Entry* Information::referredTo(const Entry& entry, Attribute attribute) const {
  const Value* reference = inherited(entry, attribute);
  const auto found = reference != nullptr ? entries_.find(reference->number) : entries_.end();
  return found == entries_.end() ? nullptr : &found->second;
}

const Value* Information::inherited(const Entry& entry, Attribute attribute) const {
  const Entry* holder = &entry;
  for (int hops = 0; hops < 3; ++hops) {
    if (const Value* value = holder->find(attribute)) return value;
    const Value* link = holder->find(Attribute::Origin);
    if (link == nullptr) link = holder->find(Attribute::Specification);
    if (link == nullptr || !entries_.contains(link->number)) break;
    holder = &entries_.at(link->number);
  }
  return nullptr;
}

// Either one expression, or a list of them, each after the labels between which it holds.
std::vector<Location> Information::locationsOf(const Entry& variable) const {
  const Value* place = variable.find(Attribute::Location);
  if (place == nullptr) return {};
  if (place->text.empty()) return {locationIn(place->expression)};
  std::vector<Location> all;
  Reader reader(locations_, place->number);
  for (std::string from = reader.fixed(8).text; !from.empty(); from = reader.fixed(8).text) {
    reader.take(8);
    all.emplace_back(locationIn(reader.value(Form::Block2).expression)).from = from;
  }
  return all;
}

int64_t offsetIn(const Value& place) {
  return place.expression.empty() ? static_cast<int64_t>(place.number & 0xFFFFFFFFU)
                                  : locationIn(place.expression).offset;
}

}  // namespace pitchlab::ptx::dwarf
