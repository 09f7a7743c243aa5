#include "core/backends/recorder/debug/debug_info.hpp"

#include <dwarf.h>
#include <libdwarf.h>

#include <span>

namespace pitchlab {
namespace {

using Form = HostType::Form;

// One entry of DWARF's tree (a DIE), or none. A definition leaves out what its declaration has said, so a missing
// attribute is looked for there. Whatever libdwarf cannot read counts as missing.
class Entry {
 public:
  Entry() = default;
  Entry(Dwarf_Debug debug, Dwarf_Die die) : debug_(debug), die_(die, dwarf_dealloc_die) {}
  static Entry at(Dwarf_Debug debug, Dwarf_Off offset) {
    Dwarf_Die die = nullptr;
    return dwarf_offdie_b(debug, offset, 1, &die, nullptr) == DW_DLV_OK ? Entry(debug, die) : Entry();
  }

  explicit operator bool() const { return die_ != nullptr; }
  Dwarf_Die die() const { return die_.get(); }
  Dwarf_Half tag() const { return valueOf<Dwarf_Half>(dwarf_tag, die()).value_or(0); }
  Dwarf_Off offset() const { return valueOf<Dwarf_Off>(dwarf_dieoffset, die()).value_or(0); }
  Entry child() const { return entryOf(valueOf<Dwarf_Die>(dwarf_child, die())); }
  Entry sibling() const { return entryOf(valueOf<Dwarf_Die>(dwarf_siblingof_c, die())); }
  bool has(Dwarf_Half name) const { return attribute(name) != nullptr; }

  std::string name() const {
    const Attribute found = attribute(DW_AT_name);
    return found ? valueOf<char*>(dwarf_formstring, found.get()).value_or(const_cast<char*>("")) : "";
  }

  // Empty also for an attribute that is an expression, such as the bound of an array of variable length.
  std::optional<int64_t> number(Dwarf_Half name) const {
    const Attribute found = attribute(name);
    if (!found) return std::nullopt;
    const Dwarf_Half form = valueOf<Dwarf_Half>(dwarf_whatform, found.get()).value_or(0);
    if (form == DW_FORM_sdata || form == DW_FORM_implicit_const)
      return valueOf<Dwarf_Signed>(dwarf_formsdata, found.get());
    if (form == DW_FORM_exprloc) return std::nullopt;
    return valueOf<Dwarf_Unsigned>(dwarf_formudata, found.get());
  }

  Location location(Dwarf_Half name) const {
    const Attribute found = attribute(name);
    Dwarf_Unsigned size = 0;
    Dwarf_Ptr bytes = nullptr;
    if (!found || dwarf_formexprloc(found.get(), &size, &bytes, nullptr) != DW_DLV_OK) return {};
    const std::span expression(static_cast<const uint8_t*>(bytes), size);
    return {expression.begin(), expression.end()};
  }

  Entry type() const { return entryBehind(attribute(DW_AT_type)); }

 private:
  using Attribute = std::unique_ptr<Dwarf_Attribute_s, decltype(&dwarf_dealloc_attribute)>;

  // Calls one of the many functions of libdwarf that give their value through a pointer.
  template <class Value, class Get, class Handle>
  static std::optional<Value> valueOf(const Get& get, Handle handle) {
    Value value{};
    return get(handle, &value, nullptr) == DW_DLV_OK ? std::optional(value) : std::nullopt;
  }

  Entry entryOf(std::optional<Dwarf_Die> die) const { return die ? Entry(debug_, *die) : Entry(); }

  Entry entryBehind(const Attribute& reference) const {
    const auto offset = reference ? valueOf<Dwarf_Off>(dwarf_global_formref, reference.get()) : std::nullopt;
    return offset ? at(debug_, *offset) : Entry();
  }

  Attribute ownAttribute(Dwarf_Half name) const {
    Dwarf_Attribute found = nullptr;
    return {dwarf_attr(die(), name, &found, nullptr) == DW_DLV_OK ? found : nullptr, dwarf_dealloc_attribute};
  }

  Attribute attribute(Dwarf_Half name) const {
    Attribute own = ownAttribute(name);
    if (own) return own;
    Entry origin = entryBehind(ownAttribute(DW_AT_abstract_origin));
    if (!origin) origin = entryBehind(ownAttribute(DW_AT_specification));
    return origin ? origin.attribute(name) : std::move(own);
  }

  Dwarf_Debug debug_ = nullptr;
  std::shared_ptr<Dwarf_Die_s> die_;
};

Form formOfBase(int64_t encoding) {
  if (encoding == DW_ATE_float) return Form::Real;
  if (encoding == DW_ATE_boolean) return Form::Bool;
  return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? Form::Signed : Form::Unsigned;
}

}  // namespace

// Indexes lines, functions, globals and type names at the start. A function's variables and most types are read only
// when they are asked for, since the headers bring thousands that nobody needs.
class DebugInfo::Reader {
 public:
  struct Function {
    uint64_t end = 0;
    Dwarf_Off entry = 0;
    size_t unit = 0;
    std::optional<HostFunction> read = {};
  };

  Reader(const std::string& program, const ProgramFiles& files) : files_(files) {
    // With a handler, libdwarf returns its errors in place of ending the process.
    const auto ignore = [](Dwarf_Error /*error*/, Dwarf_Ptr /*context*/) {};
    if (dwarf_init_path(program.c_str(), nullptr, 0, DW_GROUPNUMBER_ANY, ignore, nullptr, &debug_, nullptr) !=
        DW_DLV_OK)
      return;
    Dwarf_Die die = nullptr;
    // Of a unit's header, which libdwarf insists on giving.
    Dwarf_Unsigned wide = 0;
    Dwarf_Half half = 0;
    Dwarf_Sig8 signature{};
    while (dwarf_next_cu_header_e(debug_, 1, &die, &wide, &half, &wide, &half, &half, &half, &signature, &wide, &wide,
                                  &half, nullptr) == DW_DLV_OK) {
      const Entry unit(debug_, die);
      readLines(unit);
      index(unit, true);
    }
  }
  ~Reader() { dwarf_finish(debug_); }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  const HostFunction& functionOf(Function& function) {
    if (function.read) return *function.read;
    const Entry entry = Entry::at(debug_, function.entry);
    HostFunction& read = function.read.emplace();
    read.name = entry.name();
    read.countsFromFramePointer = entry.location(DW_AT_frame_base) == Location{DW_OP_reg6};
    size_t parameters = 0;
    addVariables(entry, function.unit, read, parameters);
    return read;
  }

  const HostType* typeAt(Dwarf_Off offset) { return typeOf(Entry::at(debug_, offset)); }

  // Both by the address at which they start.
  std::map<uint64_t, int> lines;
  std::map<uint64_t, Function> functions;
  std::vector<HostVariable> globals;
  std::map<std::string, Dwarf_Off, std::less<>> typeNames;

 private:
  void readLines(const Entry& unit) {
    std::vector<std::string>& names = fileNames_.emplace_back();
    Dwarf_Unsigned version = 0;
    Dwarf_Small tables = 0;
    Dwarf_Line_Context context = nullptr;
    if (dwarf_srclines_b(unit.die(), &version, &tables, &context, nullptr) != DW_DLV_OK) return;
    char** paths = nullptr;
    Dwarf_Signed count = 0;
    // Before DWARF 5, files count from 1.
    if (version < 5) names.emplace_back();
    if (dwarf_srcfiles(unit.die(), &paths, &count, nullptr) == DW_DLV_OK)
      names.insert(names.end(), paths, paths + count);
    Dwarf_Line* rows = nullptr;
    if (dwarf_srclines_from_linecontext(context, &rows, &count, nullptr) != DW_DLV_OK) count = 0;
    for (Dwarf_Line row : std::span(rows, static_cast<size_t>(count))) {
      Dwarf_Addr address = 0;
      Dwarf_Unsigned file = 0;
      Dwarf_Unsigned line = 0;
      Dwarf_Bool isEnd = 0;
      dwarf_lineaddr(row, &address, nullptr);
      dwarf_line_srcfileno(row, &file, nullptr);
      dwarf_lineno(row, &line, nullptr);
      dwarf_lineendsequence(row, &isEnd, nullptr);
      // The end of a sequence may be the start of another, which then wins.
      if (isEnd != 0) lines.try_emplace(address, 0);
      if (isEnd == 0) lines[address] = lineOf(fileNames_.size() - 1, file, static_cast<int64_t>(line));
    }
    dwarf_srclines_dealloc_b(context);
  }

  int lineOf(size_t unit, uint64_t file, int64_t line) const {
    return file < fileNames_[unit].size() ? files_.lineOf(fileNames_[unit][file], line) : 0;
  }

  int lineOf(const Entry& entry, size_t unit) const {
    return lineOf(unit, static_cast<uint64_t>(entry.number(DW_AT_decl_file).value_or(-1)),
                  entry.number(DW_AT_decl_line).value_or(0));
  }

  // Notes the functions, globals and type names below an entry of the latest unit.
  void index(const Entry& parent, bool isOutermost) {
    const size_t unit = fileNames_.size() - 1;
    for (Entry entry = parent.child(); entry; entry = entry.sibling()) {
      const Dwarf_Half tag = entry.tag();
      const bool isRecord = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
      Dwarf_Addr start = 0;
      if (tag == DW_TAG_subprogram && dwarf_lowpc(entry.die(), &start, nullptr) == DW_DLV_OK) {
        const auto length = static_cast<uint64_t>(entry.number(DW_AT_high_pc).value_or(0));
        functions[start] = {start + length, entry.offset(), unit};
      }
      if (tag == DW_TAG_variable && isOutermost && lineOf(entry, unit) > 0) globals.push_back(variableOf(entry, unit));
      if ((isRecord && entry.has(DW_AT_byte_size)) || tag == DW_TAG_typedef)
        typeNames.emplace(entry.name(), entry.offset());
      // A lambda's code lies inside the function that has it.
      const bool mayHaveCode = start != 0 || tag == DW_TAG_lexical_block || (isRecord && !isOutermost);
      const bool isOwnNamespace = tag == DW_TAG_namespace && entry.name() != "std";
      if (isOwnNamespace || mayHaveCode) index(entry, isOwnNamespace);
    }
  }

  HostVariable variableOf(const Entry& entry, size_t unit) {
    const int line = lineOf(entry, unit);
    return {entry.name(), typeOf(entry.type()), entry.location(DW_AT_location), entry.number(DW_AT_const_value), line};
  }

  // Those of inner blocks too. `parameters` counts the parameters so far, without `this`.
  void addVariables(const Entry& scope, size_t unit, HostFunction& function, size_t& parameters) {
    for (Entry entry = scope.child(); entry; entry = entry.sibling()) {
      const Dwarf_Half tag = entry.tag();
      if (tag == DW_TAG_lexical_block || tag == DW_TAG_GNU_formal_parameter_pack)
        addVariables(entry, unit, function, parameters);
      if (tag == DW_TAG_template_type_parameter) function.templateTypes[entry.name()] = typeOf(entry.type());
      if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) continue;
      HostVariable& variable = function.variables.emplace_back(variableOf(entry, unit));
      if (tag == DW_TAG_formal_parameter && !entry.has(DW_AT_artificial)) variable.parameter = parameters++;
    }
  }

  void readMembers(const Entry& record, HostType& type) {
    for (Entry entry = record.child(); entry; entry = entry.sibling()) {
      if ((entry.tag() != DW_TAG_member && entry.tag() != DW_TAG_inheritance) || entry.has(DW_AT_external)) continue;
      // Bit fields share their bytes, as a union's members do.
      if (entry.has(DW_AT_bit_size)) type.form = Form::Union;
      type.members.push_back(
          {entry.name(), entry.number(DW_AT_data_member_location).value_or(0), typeOf(entry.type())});
    }
  }

  // DWARF gives int[2][3] as one array with two ranges. Here it becomes an array of arrays.
  const HostType* arrayOf(const Entry& range, const HostType* element) {
    if (!range) return element;
    HostType& array = types_.emplace_back();
    array.form = Form::Array;
    array.inner = arrayOf(range.sibling(), element);
    array.count = range.number(DW_AT_count).value_or(range.number(DW_AT_upper_bound).value_or(-1) + 1);
    if (array.count == 0) array.lastIndex = range.location(DW_AT_upper_bound);
    array.size = array.count * array.inner->size;
    return &array;
  }

  const HostType* typeOf(const Entry& entry) {
    if (!entry) return &void_;
    if (const auto known = known_.find(entry.offset()); known != known_.end()) return known->second;
    const Dwarf_Half tag = entry.tag();
    if (tag == DW_TAG_array_type) return known_[entry.offset()] = arrayOf(entry.child(), typeOf(entry.type()));
    const bool isPointer =
        tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;

    // A typedef, an enum, const and volatile all stand for the type behind them.
    if (!isPointer && entry.has(DW_AT_type)) {
      const HostType* meant = typeOf(entry.type());
      // `typedef struct {...} Name` gives the struct its name.
      const bool hasMembers = meant->form == Form::Record || meant->form == Form::Union;
      if (tag == DW_TAG_typedef && hasMembers && meant->name.empty()) const_cast<HostType*>(meant)->name = entry.name();
      return meant;
    }

    // It is known before its parts are read, since a struct may point to itself.
    HostType& type = types_.emplace_back();
    known_[entry.offset()] = &type;
    type.name = entry.name();
    type.size = entry.number(DW_AT_byte_size).value_or(0);
    if (isPointer) {
      type.form = Form::Pointer;
      // Clang leaves it out.
      type.size = sizeof(void*);
      type.isReference = tag != DW_TAG_pointer_type;
      type.inner = &void_;
      type.inner = typeOf(entry.type());
    } else if (tag == DW_TAG_base_type) {
      type.form = formOfBase(entry.number(DW_AT_encoding).value_or(0));
    } else if (type.size > 0) {
      type.form = tag == DW_TAG_union_type ? Form::Union : Form::Record;
      readMembers(entry, type);
    }
    return &type;
  }

  const ProgramFiles& files_;
  Dwarf_Debug debug_ = nullptr;
  // For each unit, by the numbers that its lines use.
  std::vector<std::vector<std::string>> fileNames_;
  HostType void_;
  std::deque<HostType> types_;
  std::map<Dwarf_Off, const HostType*> known_;
};

DebugInfo::DebugInfo(const std::string& program, const ProgramFiles& files)
    : files_(files), reader_(std::make_unique<Reader>(program, files)) {}
DebugInfo::~DebugInfo() = default;

int DebugInfo::lineAt(uint64_t instruction) const {
  const auto next = reader_->lines.upper_bound(instruction - loadAddress);
  return next == reader_->lines.begin() ? 0 : std::prev(next)->second;
}

const HostFunction* DebugInfo::functionAt(uint64_t instruction) {
  instruction -= loadAddress;
  const auto next = reader_->functions.upper_bound(instruction);
  if (next == reader_->functions.begin() || instruction >= std::prev(next)->second.end) return nullptr;
  return &reader_->functionOf(std::prev(next)->second);
}

const std::vector<HostVariable>& DebugInfo::globals() const { return reader_->globals; }

const HostType* DebugInfo::typeNamed(std::string_view name) {
  const auto found = reader_->typeNames.find(name);
  return found == reader_->typeNames.end() ? nullptr : reader_->typeAt(found->second);
}

}  // namespace pitchlab
