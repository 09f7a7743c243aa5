#include "core/engine/ptx/debug/source_names.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/engine/ptx/debug/dwarf.hpp"

namespace pitchlab::ptx {
namespace {

using dwarf::Attribute;
using dwarf::Entry;
using dwarf::Tag;
using TypePointer = std::shared_ptr<const SourceType>;

// Makes each type once. Gives null for one that has no values to show, such as void.
class TypeReader {
 public:
  explicit TypeReader(const dwarf::Information& information) : information_(information) {}

  TypePointer typeOf(const Entry& holder, int depth = 0) {
    const Entry* entry = information_.referredTo(holder, Attribute::Type);
    if (entry == nullptr || depth > limits::kNesting) return nullptr;
    // A damaged type that holds itself finds null here.
    const auto [known, isNew] = known_.try_emplace(entry);
    if (isNew) known->second = read(*entry, depth + 1);
    return known->second;
  }

  std::string nameOf(const Entry& entry) const {
    const dwarf::Value* name = information_.inherited(entry, Attribute::Name);
    return name != nullptr ? withoutControlCharacters(name->text) : "";
  }

 private:
  static int64_t numberOf(const Entry& entry, Attribute attribute) {
    const dwarf::Value* value = entry.find(attribute);
    return value != nullptr ? static_cast<int64_t>(value->number & 0xFFFFFFFFU) : 0;
  }

  TypePointer read(const Entry& entry, int depth) {
    switch (entry.tag) {
      case Tag::Base:
      case Tag::Enumeration: return readNumber(entry);
      case Tag::Pointer:
      case Tag::Reference:
      case Tag::RvalueReference:
        return std::make_shared<const SourceType>(
            SourceType{SourceType::Form::Pointer, "*", Bytes(8), Scalar::UnsignedLongLong});
      case Tag::Array: return readArray(entry, depth);
      case Tag::Class:
      case Tag::Struct:
      case Tag::Union: return readStruct(entry, depth);
      // A typedef, const or volatile.
      default: return typeOf(entry, depth);
    }
  }

  static TypePointer readNumber(const Entry& entry) {
    constexpr int64_t kBool = 2;
    constexpr int64_t kReal = 4;
    constexpr int64_t kFirstUnsigned = 7;
    const int64_t encoding = numberOf(entry, Attribute::Encoding);
    if (encoding == kBool)
      return std::make_shared<const SourceType>(SourceType{SourceType::Form::Bool, "bool", Bytes(1)});
    ScalarForm form = encoding >= kFirstUnsigned ? ScalarForm::Unsigned : ScalarForm::Signed;
    if (encoding == kReal) form = ScalarForm::Real;
    const std::optional<Scalar> scalar = findScalar(form, Bytes(numberOf(entry, Attribute::Size)));
    return scalar ? numberType(*scalar) : nullptr;
  }

  // It has a child for each extent, the outermost first.
  TypePointer readArray(const Entry& entry, int depth) {
    TypePointer type = typeOf(entry, depth);
    if (type == nullptr || std::cmp_greater(entry.children.size(), limits::kNesting)) return nullptr;
    for (size_t i = entry.children.size(); i > 0; --i)
      type = arrayType(type, type->size * numberOf(information_.entries().at(entry.children[i - 1]), Attribute::Count));
    return type;
  }

  TypePointer readStruct(const Entry& entry, int depth) {
    SourceType type{SourceType::Form::Struct, nameOf(entry), Bytes(numberOf(entry, Attribute::Size))};
    if (type.name == "__half") return numberType(Scalar::Half);
    if (type.name == "__nv_bfloat16") return numberType(Scalar::Bfloat16);
    for (const size_t child : entry.children) {
      const Entry& member = information_.entries().at(child);
      const dwarf::Value* place = member.find(Attribute::MemberOffset);
      if (place == nullptr || (member.tag != Tag::Member && member.tag != Tag::Inheritance)) continue;
      TypePointer inner = typeOf(member, depth);
      if (inner == nullptr || inner->size.isZero()) continue;
      // The compiler makes a base class into a member, with a mangled name that the source does not have.
      const std::string name = nameOf(member);
      type.members.push_back({name.starts_with("__b_") ? "" : name, Bytes(dwarf::offsetIn(*place)), std::move(inner)});
    }
    return type.members.empty() ? nullptr : std::make_shared<const SourceType>(std::move(type));
  }

  const dwarf::Information& information_;
  std::map<const Entry*, TypePointer> known_;
};

std::string withLength(const std::string& name) { return std::to_string(name.size()) + name; }

// `function` is its mangled name, as it stands in those of its static variables.
void addTypesOfReferences(const dwarf::Information& information, TypeReader& types, const Entry& scope,
                          const std::string& function, std::map<std::string, TypePointer>& found) {
  for (const size_t child : scope.children) {
    const Entry& entry = information.entries().at(child);
    if (entry.tag == Tag::Block) addTypesOfReferences(information, types, entry, function, found);
    const std::string name = entry.tag == Tag::Variable ? types.nameOf(entry) : "";
    const Entry* reference =
        name.starts_with(kSharedReference) ? information.referredTo(entry, Attribute::Type) : nullptr;
    if (TypePointer type = reference != nullptr ? types.typeOf(*reference) : nullptr)
      found.emplace("_ZZ" + function + "E" + withLength(name.substr(kSharedReference.size())), std::move(type));
  }
}

std::map<std::string, TypePointer> typesOfVariables(const dwarf::Information& information, TypeReader& types) {
  std::map<std::string, TypePointer> found;
  for (const auto& [offset, entry] : information.entries()) {
    if (entry.tag == Tag::Function) {
      const dwarf::Value* mangled = information.inherited(entry, Attribute::MangledName);
      const bool isMangled = mangled != nullptr && mangled->text.starts_with("_Z");
      addTypesOfReferences(information, types, entry,
                           isMangled ? mangled->text.substr(2) : withLength(types.nameOf(entry)), found);
    }
    const dwarf::Value* place = entry.tag == Tag::Variable ? entry.find(Attribute::Location) : nullptr;
    if (place == nullptr || place->expression.size() != 9) continue;
    const std::string name = information.locationsOf(entry).front().inVariable;
    if (TypePointer type = name.empty() ? nullptr : types.typeOf(entry)) found.emplace(name, std::move(type));
  }
  return found;
}

// Walks the scopes of one function, and adds their variables to it.
class ScopeReader {
 public:
  ScopeReader(const dwarf::Information& information, TypeReader& types, Function& function)
      : information_(information), types_(types), function_(function) {
    for (size_t at = 0; at < function.statements.size(); ++at) {
      const Statement& statement = function.statements[at];
      if (statement.operands.empty() || statement.opcode.starts_with("bar")) continue;
      const Operand& result = statement.operands.front();
      if (result.form == Operand::Form::Register) writers_[result.index].push_back(at);
      for (const Operand& item : result.form == Operand::Form::Address ? std::vector<Operand>() : result.items) {
        if (item.form == Operand::Form::Register) writers_[item.index].push_back(at);
      }
    }
  }

  // `outer` has what the variables of the scope around it have in common.
  void read(const Entry& scope, SourceVariable outer, bool isOwn = true) {
    if (scope.tag != Tag::Block) outer.function = types_.nameOf(scope);
    if (scope.tag == Tag::Inlined) ++outer.inlineDepth;
    outer.begin = placeOf(scope.find(Attribute::Begin)).value_or(outer.begin);
    outer.end = placeOf(scope.find(Attribute::End)).value_or(outer.end);
    if (scope.tag == Tag::Inlined) isOwn = hasOwnLines(outer.begin);
    for (const size_t child : scope.children) {
      const Entry& entry = information_.entries().at(child);
      if (entry.tag == Tag::Block || entry.tag == Tag::Inlined) read(entry, outer, isOwn);
      if (isOwn && (entry.tag == Tag::Parameter || entry.tag == Tag::Variable)) add(entry, outer);
    }
  }

 private:
  // Code that is inlined from one of CUDA's headers keeps the line that called it.
  bool hasOwnLines(size_t begin) const {
    const std::vector<Statement>& statements = function_.statements;
    return begin > 0 && begin < statements.size() && statements[begin].line != statements[begin - 1].line;
  }

  std::optional<size_t> placeOf(const std::string& label) const {
    const auto found = function_.labels.find(label);
    return found == function_.labels.end() ? std::nullopt : std::optional(found->second);
  }
  std::optional<size_t> placeOf(const dwarf::Value* label) const {
    return label != nullptr ? placeOf(label->text) : std::nullopt;
  }

  void add(const Entry& entry, SourceVariable variable) {
    variable.name = types_.nameOf(entry);
    variable.type = types_.typeOf(entry);
    variable.isParameter = entry.tag == Tag::Parameter;
    if (variable.name.empty() || variable.name.starts_with(kSharedReference) || variable.type == nullptr) return;
    if (const dwarf::Value* constant = entry.find(Attribute::Constant)) variable.constant = constant->number;
    for (const dwarf::Location& location : information_.locationsOf(entry)) locate(variable, location);
    markMoves(variable);
    if (variable.constant || variable.slot || !variable.bindings.empty())
      function_.sourceVariables.push_back(std::move(variable));
  }

  void locate(SourceVariable& variable, const dwarf::Location& location) {
    const auto own = std::ranges::find(function_.variables, location.inVariable, &Variable::name);
    if (own != function_.variables.end() && (own->space == StateSpace::Local || function_.isKernel)) {
      variable.slot = {own->space != StateSpace::Local, static_cast<size_t>(own - function_.variables.begin()),
                       Bytes(location.offset)};
    }
    const auto named = function_.registerNames.find(location.inRegister);
    if (named == function_.registerNames.end() || location.offset != 0) return;
    const size_t holder = named->second;
    const bool isWide = function_.registers[holder].isWide();
    if (const auto from = placeOf(location.from)) return variable.bindings.push_back({*from, holder, isWide});
    // A variable with one register has its value as soon as that is written.
    for (const size_t writer : writers_[holder]) variable.bindings.push_back({writer + 1, holder, isWide});
  }

  void markMoves(SourceVariable& variable) {
    std::set<size_t> holders;
    for (const SourceVariable::Binding& binding : variable.bindings) holders.insert(binding.holder);
    const auto isMove = [&](size_t at) {
      const Statement& statement = function_.statements[at];
      const Operand& source = statement.operands.back();
      return statement.opcode.starts_with("mov.") && source.form == Operand::Form::Register &&
             holders.contains(source.index);
    };
    for (SourceVariable::Binding& binding : variable.bindings)
      binding.isMove = std::ranges::all_of(writers_[binding.holder], isMove);
  }

  const dwarf::Information& information_;
  TypeReader& types_;
  Function& function_;
  // By register: the statements that write it.
  std::map<size_t, std::vector<size_t>> writers_;
};

}  // namespace

std::map<std::string, TypePointer> sourceTypesIn(std::string_view ptx) {
  const dwarf::Information information(ptx);
  TypeReader types(information);
  return typesOfVariables(information, types);
}

void addSourceNames(Syntax& syntax, std::string_view ptx) {
  const dwarf::Information information(ptx);
  TypeReader types(information);
  std::map<std::string, TypePointer> ofVariables = typesOfVariables(information, types);
  for (Variable& variable : syntax.variables) variable.sourceType = ofVariables[variable.name];

  // A function is known by the label at its start.
  std::map<std::string_view, Function*> byLabel;
  for (Function& function : syntax.functions) {
    for (const auto& [label, at] : function.labels) {
      if (at == 0) byLabel[label] = &function;
    }
  }
  for (const auto& [offset, entry] : information.entries()) {
    const dwarf::Value* begin = entry.tag == Tag::Function ? entry.find(Attribute::Begin) : nullptr;
    const auto found = begin != nullptr ? byLabel.find(begin->text) : byLabel.end();
    if (found != byLabel.end()) ScopeReader(information, types, *found->second).read(entry, {});
  }
}

}  // namespace pitchlab::ptx
