#include "core/formats/code_out/program.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "core/base/assets.hpp"
#include "core/base/files.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/run/trace.hpp"
#include "core/formats/code_out/code.hpp"
#include "core/language/expression.hpp"
#include "core/scene/names.hpp"

namespace pitchlab {
namespace {

bool usesDriver(const Scene& scene) {
  return std::ranges::any_of(scene.steps, [](const Step& step) { return step.call->api == Api::Driver; });
}

// For a type that has a header of its own. A define or a buffer called `half` does not count.
bool usesScalar(const Scene& scene, Scalar scalar) {
  const Names names(scene);
  const auto mentionsIt = [&](std::string_view text) {
    return std::ranges::any_of(identifiersIn(text), [&](std::string_view word) {
      return !names.contains(word) && parseElementType(word).value_or(ElementType()).scalar == scalar;
    });
  };
  for (const Step& step : scene.steps) {
    if (std::ranges::any_of(std::views::values(step.fields), mentionsIt)) return true;
  }
  return std::ranges::any_of(scene.defines, mentionsIt, &Define::expression);
}

// --fmad=false keeps the compiler from fusing a product and a sum, which would round otherwise than the model.
bool needsFmadFlag(const Scene& scene) {
  return std::ranges::any_of(scene.steps, [](const Step& step) { return step.call->family == Family::Launch; });
}

// The defined bytes, with runs of one length at even distances taken together.
std::vector<Region> writtenRegions(const Contents& contents) {
  // The first byte from there on that is written, or that is not. It skips 64 at once where it can.
  const auto next = [&](Bytes at, bool wanted) {
    while (at < contents.size() && contents.isWritten(at) != wanted) {
      const bool skipsWord =
          at.count % 64 == 0 && contents.writtenBits()[at.asSize() / 64] == (wanted ? 0 : ~uint64_t{0});
      at = at + Bytes(skipsWord ? 64 : 1);
    }
    return std::min(at, contents.size());
  };
  std::vector<Region> regions;
  std::map<Bytes, size_t> latestOfWidth;
  for (Bytes start = next(Bytes(0), true), end; start < contents.size(); start = next(end, true)) {
    end = next(start, false);
    const auto [entry, isNew] = latestOfWidth.try_emplace(end - start, regions.size());
    Region* latest = isNew ? nullptr : &regions[entry->second];
    // The second run of a width sets the pitch, and later ones must keep to it.
    if (latest != nullptr && latest->height == 1) latest->pitch = start - latest->offset;
    if (latest != nullptr && latest->at({Bytes(0), latest->height, 0}) == start) {
      ++latest->height;
    } else {
      entry->second = regions.size();
      regions.push_back({start, end - start});
    }
  }
  return regions;
}

std::string numbers(std::initializer_list<int64_t> values) {
  std::vector<std::string> texts;
  for (const int64_t value : values) texts.push_back(std::to_string(value));
  return joined(texts, ", ");
}

// The statement that prints a buffer. It lists the written bytes, since all others differ from run to run on a GPU.
std::string printingOf(const Trace& trace, BufferId id, const std::string& variable) {
  const Buffer& buffer = trace.plan.buffers[id];
  const Layout layout = drawingLayout(trace, id);
  std::vector<std::string> written;
  for (const Region& region : writtenRegions(trace.buffers[id].contents)) {
    written.push_back("{" + numbers({region.offset.count, region.width.count, region.height, region.pitch.count}) +
                      "}");
  }
  std::string bytes = "bytesAt(" + variable + ", " + numbers({buffer.size.count}) + ")";
  if (buffer.symbol != nullptr) bytes = "bytesOfSymbol(::" + variable + ")";
  if (buffer.space == Space::Array) bytes = "bytesOfArray(" + variable + ")";
  if (buffer.isMipmapped()) bytes = "bytesOfArray(pitchlab::firstLevelOf(" + variable + "))";
  return "  pitchlab::print<" + ElementType{buffer.type.scalar}.name() + ", " + numbers({buffer.type.channels}) +
         ">(\"" + buffer.name + "\", pitchlab::" + bytes + ", " + numbers({layout.rowBytes.count, layout.pitch.count}) +
         ", {" + joined(written, ", ") + "});\n";
}

// Prints and frees what is left, and closes main().
std::string ending(const Trace& trace, const Listing& listing) {
  std::string text = "\n";
  std::string frees = "\n";
  const Plan& plan = trace.plan;
  if (std::ranges::any_of(plan.steps, [](const PlannedStep& step) { return step.stream().has_value(); }))
    text += "  cudaDeviceSynchronize();\n";
  for (const std::string& statement : listing.cleanUp) frees += "  " + statement + "\n";
  for (BufferId id = 0; id < trace.buffers.size(); ++id) {
    if (!trace.isAlive(id)) continue;
    const Buffer& buffer = trace.plan.buffers[id];
    text += printingOf(trace, id, listing.bufferNames[id]);
    if (buffer.symbol == nullptr && !buffer.mipmap)
      frees += "  " + std::string(callInfo(freeingCall(buffer)).name) + "(" + listing.bufferNames[id] + ");\n";
  }
  return text + frees + "}\n";
}

// The helpers that stand before main(), without the paragraphs that define what the program does not use.
std::string supportFor(const Scene& scene, const std::string& body) {
  std::string text(embeddedFile("assets/export/support.txt"));
  const auto drop = [&](const std::string& mark) {
    const size_t start = text.rfind("\n\n", text.find(mark));
    text.erase(start, text.find("\n\n", start + 1) - start);
  };
  if (!usesDriver(scene)) drop("nameOf(CUresult");
  for (const char* helper : {"bytesAt(", "bytesOfSymbol(", "bytesOfArray(", "firstLevelOf(", "AnyPointer", "half4"}) {
    if (body.find(helper) == std::string::npos) drop(helper);
  }
  return text;
}

// It is also how Pitchlab knows a file for one that it exported, and may replace.
constexpr const char* kStartOfMain =
    "int main(int argc, char** argv) {\n  pitchlab::printsBytes = argc > 1 && strcmp(argv[1], \"--bytes\") == 0;\n";

bool isExported(const std::string& path) {
  const auto text = readFile(path);
  return text && text->find(kStartOfMain) != std::string::npos;
}
constexpr FileKind kProgramFile{"file.a_program", isExported};

// A comment on how to build the program, and the headers that only some programs need.
std::string beginning(const Scene& scene, const Plan& plan, const std::string& fileName) {
  std::vector<std::string> lines = commentLines(scene.title);
  std::string about = tr("program.about", (needsFmadFlag(scene) ? "nvcc --fmad=false " : "nvcc ") + fileName +
                                              (usesDriver(scene) ? " -lcuda" : ""));
  if (needsFmadFlag(scene)) about += "\n" + tr("program.fmad");
  if (std::ranges::any_of(plan.steps, &PlannedStep::needsSecondDevice)) about += "\n" + tr("program.two_gpus");
  std::ranges::move(commentLines(about), std::back_inserter(lines));
  return joined(lines, "\n") + "\n\n" + (usesDriver(scene) ? "#include <cuda.h>\n" : "") +
         (usesScalar(scene, Scalar::Bfloat16) ? "#include <cuda_bf16.h>\n" : "") +
         (usesScalar(scene, Scalar::Half) ? "#include <cuda_fp16.h>\n" : "");
}

// In a quoted argument, CMake gives these characters a meaning.
std::string quotedForCMake(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (std::string_view("\\\"$;@").find(c) != std::string_view::npos) quoted += '\\';
    quoted += c;
  }
  return quoted + "\"";
}

std::string cmakeLists(const Scene& scene, const std::filesystem::path& program) {
  const std::string file = quotedForCMake(program.filename().string());
  std::string text = "cmake_minimum_required(VERSION 3.18)\nproject(program LANGUAGES CXX CUDA)\n\n";
  text += "add_executable(program " + file + ")\n";
  if (program.extension() != ".cu") text += "set_source_files_properties(" + file + " PROPERTIES LANGUAGE CUDA)\n";
  if (needsFmadFlag(scene)) text += "target_compile_options(program PRIVATE --fmad=false)\n";
  if (usesDriver(scene))
    text += "find_package(CUDAToolkit REQUIRED)\ntarget_link_libraries(program PRIVATE CUDA::cuda_driver)\n";
  return text;
}

}  // namespace

Result<std::string> programText(const Scene& scene, const std::string& fileName) {
  // These stand for host code that the scene does not have.
  const auto needsRecording = [](const Step& step) {
    return step.call->needsProgram() || std::ranges::any_of(step.fields, [](const auto& field) {
             return field.second.find("cudaGetSymbolAddress(") != std::string::npos;
           });
  };
  if (scene.recording || std::ranges::any_of(scene.steps, needsRecording)) return Failure{tr("program.is_recorded")};
  auto plan = planScene(scene);
  if (!plan) return Failure{plan.error()};
  const auto trace = catchLackOfMemory([&] { return runPlan(std::move(*plan)); });
  if (!trace) return Failure{trace.error()};
  if (const auto failure = whyNotBuildable(trace->plan)) return *failure;
  const Listing listing = listingOf(scene, trace->plan, trace->launches, true);
  std::string body;
  for (const Code& step : listing.steps) {
    body += '\n';
    for (const CodeLine& line : step) body += "  " + plainText({line});
  }
  body += ending(*trace, listing);
  std::string text = beginning(scene, trace->plan, fileName) + supportFor(scene, body) + "\n";
  if (!listing.source.empty()) text += joined(listing.source, "\n") + "\n\n";
  text += joined(listing.definitions, "") + kStartOfMain;
  if (usesDriver(scene)) text += "  cudaSetDevice(0);  " + commentLines(tr("program.context")).front() + "\n";
  return text + body;
}

Result<Done> exportProgram(const Scene& scene, const std::string& path, bool withCMakeLists) {
  const std::filesystem::path program(path);
  const auto text = programText(scene, program.filename().string());
  if (!text) return Failure{text.error()};
  if (!withCMakeLists) return writeFileAtomically(path, *text, kProgramFile);

  const std::string listsPath = (program.parent_path() / "CMakeLists.txt").string();
  const std::string lists = cmakeLists(scene, program);
  std::error_code unknown;
  const auto existing = readFile(listsPath);
  const bool wouldReplace = existing ? *existing != lists : std::filesystem::exists(listsPath, unknown);
  if (wouldReplace || program.filename() == "CMakeLists.txt") {
    return Failure{tr("program.lists_exist", withoutControlCharacters(listsPath))};
  }
  const auto written = writeFileAtomically(path, *text, kProgramFile);
  return written ? writeFileAtomically(listsPath, lists, kAnyFile) : written;
}

}  // namespace pitchlab
