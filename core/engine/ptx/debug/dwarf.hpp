#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The debug information of PTX. It is DWARF 2, written as lists of numbers in which labels and variables keep their
// names, so no library for object files can read it. All here throws InputError for what is damaged.
namespace pitchlab::ptx::dwarf {

enum class Tag : uint8_t {
  Other = 0,
  Array = 1,
  Class = 2,
  Enumeration = 4,
  Parameter = 5,
  Block = 11,
  Member = 13,
  Pointer = 15,
  Reference = 16,
  Struct = 19,
  Union = 23,
  Inheritance = 28,
  Inlined = 29,
  Subrange = 33,
  Base = 36,
  Function = 46,
  Variable = 52,
  RvalueReference = 66,
};

enum class Attribute : uint16_t {
  Location = 2,
  Name = 3,
  Size = 11,
  Begin = 17,
  End = 18,
  Constant = 28,
  Origin = 49,
  Count = 55,
  MemberOffset = 56,
  Encoding = 62,
  Specification = 71,
  Type = 73,
  MangledName = 0x2007,
};

// One byte of a section. A name, such as a label, stands at the first of the bytes that its address would fill.
struct Byte {
  uint8_t value = 0;
  std::string_view name;
};

// An attribute has a number, a text or an expression. A label counts as a text.
struct Value {
  uint64_t number = 0;
  std::string text;
  std::span<const Byte> expression;
};

struct Entry {
  Tag tag{};
  std::map<Attribute, Value> attributes;
  std::vector<size_t> children;

  // Null if it lacks that.
  const Value* find(Attribute attribute) const;
};

// Where a variable is kept.
struct Location {
  // A register, or else the variable of the PTX that it lies in. Both are empty for anything else.
  std::string inRegister;
  std::string inVariable;
  int64_t offset = 0;
  // The label from which on this holds. Empty if it always does.
  std::string from = {};
};

// Points into the PTX, which must outlive it.
class Information {
 public:
  // Has no entries if the PTX has no debug information.
  explicit Information(std::string_view ptx);
  Information(const Information&) = delete;
  Information& operator=(const Information&) = delete;

  // By their offset, which is how they refer to each other.
  const std::map<size_t, Entry>& entries() const { return entries_; }
  // Null if the entry lacks that attribute.
  const Entry* referredTo(const Entry& entry, Attribute attribute) const;
  // Also looks in the declaration that an inlined or a defined entry refers to.
  const Value* inherited(const Entry& entry, Attribute attribute) const;
  std::vector<Location> locationsOf(const Entry& variable) const;

 private:
  void readEntries(std::span<const Byte> abbreviations);

  std::vector<Byte> info_;
  std::vector<Byte> locations_;
  std::map<size_t, Entry> entries_;
};

// From the expression of a member's place in its struct.
int64_t offsetIn(const Value& place);

}  // namespace pitchlab::ptx::dwarf
