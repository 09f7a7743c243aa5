#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// The C that a scene's fields are written in: integer expressions such as `W*sizeof(float)`, and pointers such as
// `(char*)d + 2*pitch`. Scenes keep them as the user's text, so what takes them apart gives text back.
namespace pitchlab {

// Gives a name's value, or throws InputError.
using NameLookup = std::function<int64_t(std::string_view)>;

// Evaluates a C expression in 64 bits. It must give a whole number, as ceil(W/16.0) does. Throws InputError for bad
// syntax, overflow, division by zero and brackets nested too deeply.
int64_t evaluateExpression(std::string_view text, const NameLookup& lookUp);

// False if C, with its 32-bit ints and unsigned sizes, might get another value. Throws like evaluateExpression.
bool meansTheSameInC(std::string_view text, const NameLookup& lookUp);

// True for a C identifier that has no meaning of its own in an expression or a pointer.
bool isUsableName(std::string_view text);

// The identifiers in any text, as views into it. Those in quotes and comments count too.
std::vector<std::string_view> identifiersIn(std::string_view text);
bool hasIdentifier(std::string_view text, std::string_view name);

// The text with each identifier replaced by what `replace` gives for it.
std::string withIdentifiers(std::string_view text, const std::function<std::string(std::string_view)>& replace);

// Splits at each * outside brackets. A sum is one factor.
std::vector<std::string> factorsOf(std::string_view expression);

// Splits at each + and - that joins two terms outside brackets. Every later term begins with its sign.
std::vector<std::string> termsOf(std::string_view expression);

// Splits at each comma outside brackets of any kind, and trims the items. Blank text has none.
std::vector<std::string> listedIn(std::string_view text);

// The expression in brackets, unless it can stand before a `*` as it is.
std::string asFactor(const std::string& expression);
// The same for after a `*`, where a quotient needs them too.
std::string asSecondFactor(const std::string& expression);

// `name`, `name + N`, `(char*)name + N`, `&name` or `NULL`, taken apart. With a cast, NULL can have an offset too.
struct PointerText {
  // Empty for NULL.
  std::string name;
  // An expression that begins with its sign, or empty.
  std::string offset;
  // The type that the offset counts, if a cast names one.
  std::string cast;
  bool takesAddress = false;
  // The name stands in cudaGetSymbolAddress().
  bool isSymbolAddress = false;
};

// Throws InputError.
PointerText parsePointer(std::string_view text);

}  // namespace pitchlab
