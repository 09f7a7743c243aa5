#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/engine/texture/texture_unit.hpp"
#include "core/formats/code_out/cpp_names.hpp"
#include "core/formats/code_out/launch_code.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

// A C literal for the value as memory of that type holds it.
std::string scalarLiteral(Scalar scalar, ExactNumber value) {
  const auto real = static_cast<double>(value);
  if (scalar == Scalar::Double && std::isfinite(real)) return doubleLiteral(real);
  if (isFloating(scalar)) return floatLiteral(isNarrowReal(scalar) ? convertedTo(scalar, real) : real);
  std::array<uint8_t, sizeof(int64_t)> memory{};
  storeScalar(scalar, value, memory.data());
  const std::string text = exactScalarText(scalar, memory.data());
  // C has no negative literals, and this one's digits fit no signed type.
  if (text == "-9223372036854775808") return "LLONG_MIN";
  return scalar == Scalar::UnsignedLongLong ? text + "ULL" : text;
}

std::string tableText(const std::string& declaration, const std::vector<std::string>& items, size_t perLine) {
  std::string text = declaration + "[] = {";
  for (size_t i = 0; i < items.size(); ++i) text.append(i % perLine == 0 ? "\n  " : " ").append(items[i]).append(",");
  return text + "\n};\n\n";
}

// Empty unless the step makes something that a scene has no call to destroy.
std::string destroyerOf(const PlannedStep& planned) {
  if (planned.as<TextureCreation>() != nullptr)
    return planned.call().id == CallId::CudaCreateSurfaceObject ? "cudaDestroySurfaceObject"
                                                                : "cudaDestroyTextureObject";
  if (planned.call().id == CallId::CudaStreamCreate) return "cudaStreamDestroy";
  return planned.call().id == CallId::CudaEventCreate ? "cudaEventDestroy" : "";
}

// Goes through the steps in order, and keeps track of what the code so far has declared. Around each call it adds what
// a scene has and C++ must spell out: defines, the first values of host memory, and a kernel for each fetch.
class ListingWriter {
 public:
  ListingWriter(const Scene& scene, const Plan& plan, const LaunchReports& launches, bool withDefinitions)
      : scene_(scene.recording ? scene : withCppNames(scene)),
        plan_(plan),
        launches_(launches),
        withDefinitions_(withDefinitions),
        scope_{Names(scene_), Variables(scene_.defines)},
        constants_(scene_.defines) {}

  Listing write() {
    if (!scene_.recording) listing_.source = scene_.source;
    if (!plan_.sourceError.empty())
      listing_.source = commentLines(tr("program.bad_source") + "\n" + joined(scene_.source, "\n"));
    // The plan may have more steps than the scene. The names come from the steps, which may have been renamed.
    for (const Buffer& buffer : plan_.buffers) {
      if (buffer.symbol == nullptr && buffer.createdAt >= scene_.steps.size()) break;
      listing_.bufferNames.push_back(buffer.symbol != nullptr ? buffer.name
                                                              : scene_.steps[buffer.createdAt].field("name"));
    }
    for (size_t step = 0; step < scene_.steps.size(); ++step) addStep(step);
    return std::move(listing_);
  }

 private:
  void line(std::string text) { listing_.steps.back().push_back({{std::move(text)}}); }
  void comment(std::string_view text) {
    for (std::string& each : commentLines(text)) line(std::move(each));
  }

  // A define is declared just before its first use, since it may need a pitch, and set again if that changes.
  void declareDefinesIn(std::string_view expression) {
    for (const std::string_view name : identifiersIn(expression)) {
      if (!scope_.variables.isDefine(name)) continue;
      const int64_t value = scope_.variables.evaluate(name);
      const auto [entry, isNew] = declared_.try_emplace(std::string(name), value);
      if (!isNew && std::exchange(entry->second, value) == value) continue;
      const Define& define = *scene_.findDefine(name);
      const bool keepsItsText = scope_.variables.meansTheSameInC(define.expression);
      if (keepsItsText) declareDefinesIn(define.expression);
      std::string type = std::abs(value) <= std::numeric_limits<int32_t>::max() ? "const int " : "const long long ";
      // One that depends on a pitch may be set again, and cannot be const.
      if (!constants_.tryEvaluate(name)) type = "long long ";
      line((isNew ? type : "") + define.name + " = " +
           (keepsItsText ? withoutControlCharacters(define.expression) : std::to_string(value)) + ";");
    }
  }

  // A loop for the index or a constant, and a copy from a table for a list.
  void addValues(const Buffer& buffer, const std::string& name) {
    const Values& values = buffer.values;
    if (values.form == Values::Form::Unwritten || buffer.size.isZero() || scene_.recording) return;
    const std::string scalar = ElementType{buffer.type.scalar}.name();
    if (!values.isListed()) {
      const std::string i = scope_.names.unused("i");
      const std::string value = values.form == Values::Form::Index
                                    ? "(" + scalar + ")" + i
                                    : scalarLiteral(buffer.type.scalar, values.scalar(0));
      const std::string scalars = buffer.type.isVector ? "((" + scalar + "*)" + name + ")" : name;
      line("for (size_t " + i + " = 0; " + i + " < " + std::to_string(buffer.size / sizeOf(buffer.type.scalar)) +
           "; ++" + i + ") " + scalars + "[" + i + "] = " + value + ";");
      return;
    }
    const std::string table = scope_.names.claim(name + "Values");
    line("memcpy(" + name + ", " + table + ", sizeof " + table + ");");
    if (!withDefinitions_) return;
    std::vector<std::string> literals;
    literals.reserve(values.count());
    for (size_t n = 0; n < values.count(); ++n) literals.push_back(scalarLiteral(buffer.type.scalar, values.scalar(n)));
    listing_.definitions.back() =
        tableText("const " + scalar + " " + table, literals,
                  std::min<size_t>(static_cast<size_t>(buffer.layout.pitch / sizeOf(buffer.type.scalar)), 16));
  }

  // Only device code can fetch, so the step becomes a kernel with a thread for each coordinate.
  void addFetch(const Step& step, const Fetch& fetch) {
    const std::string& name = step.field("name");
    const std::string type = plan_.buffers[fetch.result].type.name();
    const std::string count = std::to_string(fetch.at.items().size());
    const std::string kernel = scope_.names.claim(name + "Kernel");
    const std::string table = scope_.names.claim(name + "Points");
    const size_t dimensions = fetchDimensions(step.call->id);
    const std::string function = std::string(step.call->name) + "<" + type + ">(";
    constexpr std::array kCoordinates{", x)", ", x, y)", ", x, y, z)"};
    line(type + "* " + name + " = NULL;");
    line("CHECK(cudaMalloc(&" + name + ", " + count + "*sizeof(" + type + ")));");
    if (fetch.at.items().empty()) return;
    comment(tr("program.kernel", name + "[i] = " + function + step.field("tex") + kCoordinates.at(dimensions - 1)));
    listing_.steps.back().push_back(
        {{kernel + "<<<" + std::to_string((fetch.at.items().size() + 127) / 128) + ", 128>>>("},
         {step.field("tex"), Slot{Role::Texture}},
         {", "},
         {name, Slot{Role::Name}},
         {", " + count + ");"}});
    line("CHECK(cudaGetLastError());");
    line("CHECK(cudaDeviceSynchronize());");
    if (!withDefinitions_) return;

    // The table of coordinates and the kernel, which stand before main().
    const bool takesIndex = step.call->id == CallId::Tex1Dfetch;
    std::vector<std::string> literals;
    for (const Coordinate& point : fetch.at.items()) {
      for (size_t axis = 0; axis < dimensions; ++axis)
        literals.push_back(takesIndex ? std::to_string(fetchIndex(point[0])) : floatLiteral(point.at(axis)));
    }
    const std::string coordinate = takesIndex ? "int" : "float";
    constexpr std::array kReads{", at[0])", ", at[0], at[1])", ", at[0], at[1], at[2])"};
    listing_.definitions.back() = tableText("__device__ const " + coordinate + " " + table, literals, 6) +
                                  "__global__ void " + kernel + "(cudaTextureObject_t tex, " + type +
                                  "* out, int n) {\n" +
                                  "  int i = blockIdx.x*blockDim.x + threadIdx.x;\n  if (i >= n) return;\n  const " +
                                  coordinate + "* at = &" + table + "[" + std::to_string(dimensions) + "*i];\n" +
                                  "  out[i] = " + function + "tex" + kReads.at(dimensions - 1) + ";\n}\n\n";
  }

  void addStep(size_t index) {
    const Step& step = scene_.steps[index];
    const PlannedStep& planned = plan_.steps[index];
    listing_.steps.emplace_back();
    listing_.definitions.emplace_back();
    for (const Parameter& parameter : step.call->parameters) {
      const bool hasExpression =
          parameter.kind == Kind::Integer || parameter.kind == Kind::KernelArgument || parameter.namesMemory();
      if (!hasExpression || (parameter.isForDrawing() && !step.call->takesValues())) continue;
      std::string_view text = step.field(parameter.path);
      // Of a pointer only the offset counts, since a symbol may share its name with a define.
      if (parameter.namesMemory()) text.remove_prefix(std::min(text.find_first_of("+-"), text.size()));
      declareDefinesIn(text);
    }
    comment(step.note);
    const Verdict& verdict = verdictOf(planned, launches_.at(index));
    if (withDefinitions_ && verdict.problem && verdict.isUndefined())
      comment(tr("program.undefined", verdict.problem->message));
    if (const auto* fetch = planned.as<Fetch>()) {
      addFetch(step, *fetch);
    } else if (step.call->id == CallId::HostWrite) {
      comment(tr("program.host_write", step.field("count"), step.field("dest")));
    } else if (step.call->needsProgram()) {
      comment(std::string(step.call->name));
    } else if (planned.as<Launch>() != nullptr) {
      std::ranges::move(launchStatements(step, planned, launches_.at(index), plan_, scope_),
                        std::back_inserter(listing_.steps.back()));
    } else {
      std::ranges::move(statementsOf(step, planned, plan_, scope_), std::back_inserter(listing_.steps.back()));
    }
    if (const auto* allocation = planned.as<Allocation>())
      addValues(plan_.buffers[allocation->buffer], step.field("name"));
    if (const std::string function = destroyerOf(planned); !function.empty())
      listing_.cleanUp.push_back(function + "(" + step.field("name") + ");");
    passStep(scope_.variables, scene_, plan_, index);
  }

  Scene scene_;
  const Plan& plan_;
  const LaunchReports& launches_;
  bool withDefinitions_;
  CodeScope scope_;
  // It is never told a pitch, so it evaluates only the defines that depend on none.
  Variables constants_;
  // The value that the code so far has given each define.
  std::map<std::string, int64_t> declared_;
  Listing listing_;
};

}  // namespace

Listing listingOf(const Scene& scene, const Plan& plan, const LaunchReports& launches, bool withDefinitions) {
  return ListingWriter(scene, plan, launches, withDefinitions).write();
}

}  // namespace pitchlab
