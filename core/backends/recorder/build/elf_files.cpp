#include "core/backends/recorder/build/elf_files.hpp"

#include <gelf.h>

#include <cstddef>
#include <functional>
#include <memory>

namespace pitchlab {
namespace {

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;
using SectionVisitor = std::function<void(Elf* elf, Elf_Scn* section, const GElf_Shdr& header)>;

void forEachSectionOf(Elf* elf, const SectionVisitor& visit) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) != nullptr) visit(elf, section, header);
  }
}

// Also those of an archive's members.
void forEachSection(std::string& file, const SectionVisitor& visit) {
  // libelf refuses to work until it has been told a version.
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  const ElfHandle whole(elf_memory(file.data(), file.size()), elf_end);
  if (elf_kind(whole.get()) != ELF_K_AR) return forEachSectionOf(whole.get(), visit);
  for (Elf_Cmd next = ELF_C_READ_MMAP; next != ELF_C_NULL;) {
    const ElfHandle member(elf_begin(-1, ELF_C_READ_MMAP, whole.get()), elf_end);
    if (!member) return;
    forEachSectionOf(member.get(), visit);
    next = elf_next(member.get());
  }
}

// `at` is where the symbol lies in the file.
void forEachGlobal(std::string& file, const std::function<void(const char* name, const GElf_Sym&, size_t at)>& visit) {
  forEachSection(file, [&](Elf* elf, Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) return;
    Elf_Data* table = elf_getdata(section, nullptr);
    const size_t start = static_cast<size_t>(elf_getbase(elf)) + header.sh_offset;
    GElf_Sym symbol{};
    for (size_t i = 0; gelf_getsym(table, static_cast<int>(i), &symbol) != nullptr; ++i) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (name != nullptr && GELF_ST_BIND(symbol.st_info) != STB_LOCAL) visit(name, symbol, start + i * sizeof symbol);
    }
  });
}

}  // namespace

void addSymbolsOf(std::string& file, GlobalSymbols& symbols) {
  forEachGlobal(file, [&](const char* name, const GElf_Sym& symbol, size_t /*at*/) {
    (symbol.st_shndx == SHN_UNDEF ? symbols.needed : symbols.defined).emplace(name);
  });
}

void weakenDefinitions(std::string& file) {
  forEachGlobal(file, [&](const char* /*name*/, const GElf_Sym& symbol, size_t at) {
    if (symbol.st_shndx != SHN_UNDEF && GELF_ST_BIND(symbol.st_info) == STB_GLOBAL)
      file.at(at + offsetof(GElf_Sym, st_info)) = static_cast<char>(GELF_ST_INFO(STB_WEAK, symbol.st_info));
  });
}

std::span<char> sectionOf(std::string& file, std::string_view name) {
  std::span<char> found;
  forEachSection(file, [&](Elf* elf, Elf_Scn* /*section*/, const GElf_Shdr& header) {
    size_t names = 0;
    const char* own = elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, header.sh_name) : nullptr;
    const bool isInFile = header.sh_offset <= file.size() && header.sh_size <= file.size() - header.sh_offset;
    if (own != nullptr && own == name && isInFile) found = std::span(file).subspan(header.sh_offset, header.sh_size);
  });
  return found;
}

}  // namespace pitchlab
