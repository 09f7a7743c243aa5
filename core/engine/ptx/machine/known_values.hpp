#pragma once

#include <map>
#include <tuple>

#include "core/engine/ptx/syntax.hpp"

namespace pitchlab::ptx {

// An integer as the assembler sees it: something that it cannot know, plus a constant.
struct KnownValue {
  // Equal roots are equal numbers. Root 0 is the number 0.
  size_t root = 0;
  int64_t constant = 0;
  // How many of the root's lowest bits are sure to be 0.
  int rootZeros = kAllZeros;
  // Of the constant address of a shared variable: where that variable starts.
  int64_t start = 0;

  static constexpr int kAllZeros = 32;
  int zeros() const;
};

// Follows a function's integers from statement to statement, to tell which addresses are neighbours and how they are
// aligned. It knows what ptxas 13.0 was seen to know, and no more.
class KnownValues {
 public:
  // `variables` has the value of each name.
  KnownValues(const Function& function, std::map<std::string, KnownValue, std::less<>> variables);

  // Of a register, a name or a literal, with its offset.
  KnownValue of(const Operand& operand);
  void passStatement(const Statement& statement);
  // Several ways meet at a label, so a register that has several writers may hold anything.
  void passLabel() { ++labels_; }
  KnownValue unknown(int zeros) { return {++roots_, 0, zeros}; }

 private:
  struct Held {
    KnownValue value;
    // The number of labels before it was set, or -1.
    int since = -1;
  };

  KnownValue resultOf(const Statement& statement);
  KnownValue combined(char operation, KnownValue a, KnownValue b, int zeros);
  KnownValue sum(KnownValue a, KnownValue b);
  KnownValue product(KnownValue a, KnownValue b);
  void set(size_t index, KnownValue value);

  std::map<std::string, KnownValue, std::less<>> variables_;
  // By register: its value, how many statements write it, and the low zeros that all of them give it.
  std::vector<Held> held_;
  std::vector<int> writers_;
  std::vector<int> zeros_;
  bool hasLostZeros_ = false;
  std::map<std::tuple<char, size_t, int64_t, size_t, int64_t>, size_t> results_;
  size_t roots_ = 0;
  int labels_ = 0;
};

// The registers that a statement writes, and those that it reads.
std::vector<size_t> registersWrittenBy(const Statement& statement);
std::vector<size_t> registersReadBy(const Statement& statement);

}  // namespace pitchlab::ptx
