// What programs from Windows tutorials have besides CUDA, and the headers that CUDA no longer has.
#include <algorithm>
#include <cctype>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/language/old_code/old_code_scan.hpp"

namespace pitchlab {
namespace {

struct MissingHeader {
  // In small letters, with spaces between them.
  std::string_view names;
  std::string_view standIn;
  const char* advice;
};

constexpr auto kMissingHeaders = std::to_array<MissingHeader>({
    {"windows.h winbase.h mmsystem.h", "pitchlab/windows.h", "outdated.windows_header"},
    {"conio.h", "pitchlab/conio.h", "outdated.console_header"},
    {"stdafx.h pch.h tchar.h targetver.h sdkddkver.h process.h", "pitchlab/visual_cpp.h", "outdated.project_header"},
    {"cuda_texture_types.h cuda_surface_types.h texture_fetch_functions.h surface_functions.h "
     "sm_11_atomic_functions.h sm_12_atomic_functions.h sm_13_double_functions.h",
     "cuda_runtime.h", "outdated.cuda_header"},
});

// The functions of Visual C++ that visual_cpp.h has, with the standard ones that do the same.
constexpr auto kVisualFunctions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"scanf_s", "scanf"},
    {"fscanf_s", "fscanf"},
    {"sscanf_s", "sscanf"},
    {"printf_s", "printf"},
    {"fprintf_s", "fprintf"},
    {"sprintf_s", "snprintf"},
    {"_snprintf", "snprintf"},
    {"fopen_s", "fopen"},
    {"fread_s", "fread"},
    {"gets_s", "fgets"},
    {"strcpy_s", "strcpy"},
    {"strncpy_s", "strncpy"},
    {"strcat_s", "strcat"},
    {"strtok_s", "strtok_r"},
    {"memcpy_s", "memcpy"},
    {"_stricmp", "strcasecmp"},
    {"_countof", "std::size"},
});

std::string inSmallLetters(std::string_view text) {
  std::string small(text);
  for (char& c : small) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return small;
}

void findMissingHeader(OldCodeScan& scan, size_t at, const std::vector<std::string>& files) {
  // A name in < > is five tokens.
  const bool isQuoted = scan.word(at).starts_with('"') && scan.word(at).size() > 2;
  if (!isQuoted && scan.word(at + 4) != ">") return;
  const std::string name(isQuoted ? scan.word(at).substr(1, scan.word(at).size() - 2)
                                  : spelled(scan.tokens().subspan(at + 1, 3)));
  if (std::ranges::any_of(files, [&](const std::string& file) { return ("/" + file).ends_with("/" + name); })) return;
  for (const MissingHeader& header : kMissingHeaders) {
    if (!isAmong(inSmallLetters(name), header.names)) continue;
    scan.replace(at, isQuoted ? at : at + 4, "<" + std::string(header.standIn) + ">");
    scan.note(at, tr(header.advice, name));
  }
}

// The call becomes abs(0), which has the same header, namespace and result.
void findConsoleCommand(OldCodeScan& scan, size_t at) {
  if (!scan.isCall(at) || !scan.word(at + 2).starts_with('"') || scan.word(at + 3) != ")") return;
  const std::string command = inSmallLetters(scan.word(at + 2));
  const std::vector<std::string_view> words = splitAt(command, "\" >");
  if (words.empty() || !isAmong(words[0], "pause cls color title chcp")) return;
  scan.replace(at, at, "abs");
  scan.replace(at + 2, at + 2, "0");
  scan.note(at, tr("outdated.console_command", excerpt(scan.word(at + 2))));
}

void findVoidMain(OldCodeScan& scan, size_t at) {
  if (!isAmong(scan.word(at + 1), "main _tmain") || scan.word(at + 2) != "(") return;
  const size_t body = endOfBrackets(scan.tokens(), at + 2);
  // A class or a namespace may have a main of its own.
  const Tokens earlier = scan.tokens().first(at);
  if (std::ranges::count(earlier, "{", &Token::text) > std::ranges::count(earlier, "}", &Token::text)) return;
  scan.replace(at, at, "int");
  scan.note(at, tr("outdated.void_main"));
  const size_t end = scan.word(body) == "{" ? closingOf(scan.tokens(), body) : body;
  for (size_t each = body; each < end; ++each) {
    if (scan.word(each) == "return" && scan.word(each + 1) == ";") scan.insertBefore(each + 1, " 0");
  }
}

// Only the calls get the stand-in's name, so the header clashes with nothing that the program defines.
void findVisualFunction(OldCodeScan& scan, size_t at) {
  for (const auto& [name, standard] : kVisualFunctions) {
    if (scan.word(at) != name || !scan.isCall(at)) continue;
    scan.found.headers.insert("visual_cpp.h");
    scan.insertBefore(at, "visual_");
    scan.noteOnce(at, name, tr("outdated.visual_function", name, standard));
  }
}

void findVisualType(OldCodeScan& scan, size_t at) {
  const std::string_view word = scan.word(at);
  const auto definesIt = [&](const Token& one, const Token& next) { return one == word && isAmong(next.text, "; ="); };
  if (isAmong(word, "__int64 errno_t") && !scan.isMacro(word) &&
      std::ranges::adjacent_find(scan.tokens(), definesIt) == scan.tokens().end()) {
    const std::string standard = word == "errno_t" ? "int" : "long long";
    scan.replace(at, at, standard);
    scan.noteOnce(at, word, tr("outdated.visual_function", word, standard));
  }
  if (!word.starts_with('"') || word.find("%I64") == std::string_view::npos) return;
  scan.replace(at, at, replaced(word, {{"%I64", "%ll"}}));
  scan.noteOnce(at, "%I64", tr("outdated.visual_function", "%I64d", "%lld"));
}

// A getch() whose key is thrown away only keeps the console open, and need not wait.
void findKeyWait(OldCodeScan& scan, size_t at) {
  const bool isStatement = isAmong(scan.word(at - 1), "; { } ) else") && scan.word(at + 3) == ";";
  const bool hasConsole = std::ranges::any_of(
      scan.found.edits, [](const OldCode::Edit& edit) { return edit.text == "<pitchlab/conio.h>"; });
  if (hasConsole && isStatement && scan.isCall(at)) scan.replace(at, at, "visual_any_key");
}

}  // namespace

void findWindowsCode(OldCodeScan& scan, const std::vector<std::string>& files) {
  for (size_t at = 0; at < scan.size(); ++at) {
    if (scan.word(at) == "#" && scan.word(at + 1) == "include") findMissingHeader(scan, at + 2, files);
  }
  for (size_t at = 0; at < scan.size(); ++at) {
    if (scan.word(at) == "system") findConsoleCommand(scan, at);
    if (scan.word(at) == "void") findVoidMain(scan, at);
    if (isAmong(scan.word(at), "getch _getch getche _getche")) findKeyWait(scan, at);
    findVisualFunction(scan, at);
    findVisualType(scan, at);
  }
}

}  // namespace pitchlab
