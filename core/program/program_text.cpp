#include <algorithm>
#include <limits>
#include <set>

#include "core/base/numbers.hpp"
#include "core/model/texture_unit.hpp"
#include "core/program/code.hpp"
#include "core/scene/expression.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

std::string scalarLiteral(Scalar scalar, double value) {
  if (scalar == Scalar::Float) return floatLiteral(value);
  const std::string text = exactText(convertedTo(scalar, value));
  return text == "-0" ? "-0.0" : text;
}

class ProgramWriter {
 public:
  ProgramWriter(const Scene& scene, const Plan& plan)
      : scene_(scene), plan_(plan), variables_(scene.defines), report_(nameNotIn(scene, "report")) {}

  std::string write(size_t lastStep) {
    for (size_t step = 0; step <= lastStep; ++step) addStep(step);
    std::string text = std::string("// nvcc program.cu") + (usesDriver_ ? " -lcuda" : "") + "\n";
    text += "#include <cmath>\n#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n";
    text += usesDriver_ ? "#include <cuda.h>\n\n" : "#include <cuda_runtime.h>\n\n";
    text += "void " + report_ + "(const char* call, cudaError_t status) {\n" +
            "  printf(\"%s: %s\\n\", call, cudaGetErrorName(status));\n  cudaGetLastError();\n}\n\n";
    if (usesDriver_) {
      text += "void " + report_ + "(const char* call, CUresult status) {\n  const char* name = \"\";\n" +
              "  cuGetErrorName(status, &name);\n  printf(\"%s: %s\\n\", call, name);\n}\n\n";
    }
    text += kernels_ + "int main() {\n";
    if (usesDriver_) text += "  cudaSetDevice(0);  // The driver API needs a context.\n";
    return text + body_ + std::string(scopes_, '}') + (scopes_ > 0 ? "\n}\n" : "}\n");
  }

 private:
  void line(const std::string& text) { body_ += "  " + text + "\n"; }

  void addLines(const Code& code, const std::string& indent) {
    for (const CodeLine& each : code) body_ += indent + plainText({each});
  }

  void addList(const std::string& declaration, const std::vector<std::string>& items, size_t perLine) {
    body_ += "    static const " + declaration + "[] = {";
    for (size_t i = 0; i < items.size(); ++i) body_ += (i % perLine == 0 ? "\n      " : " ") + items[i] + ",";
    body_ += "\n    };\n";
  }

  // A define is declared just before its first use, since it may need a pitch.
  void declareDefinesIn(std::string_view expression) {
    for (const std::string_view name : identifiersIn(expression)) {
      const Define* define = scene_.findDefine(name);
      if (define == nullptr || !declared_.insert(define->name).second) continue;
      declareDefinesIn(define->expression);
      const auto value = variables_.tryEvaluate(define->name);
      const bool fitsInt = value && std::abs(*value) <= std::numeric_limits<int32_t>::max();
      line(std::string("const ") + (fitsInt ? "int " : "long long ") + define->name + " = " + define->expression + ";");
    }
  }

  // A scene may use a name again, which C++ allows in an inner scope.
  void openScopeIfRedeclaring(const Step& step) {
    bool isRedeclared = false;
    for (const Parameter& parameter : step.call->parameters) {
      const std::string& name = step.field(parameter.path);
      const bool declares = parameter.kind == Kind::NewName || parameter.kind == Kind::PitchVariable;
      if (declares && !name.empty() && !declared_.insert(name).second) isRedeclared = true;
    }
    if (!isRedeclared) return;
    line("{");
    ++scopes_;
  }

  void addValues(const Buffer& buffer) {
    const Values& values = buffer.values;
    if (values.form == Values::Form::Unwritten || buffer.size.isZero()) return;
    const std::string scalar = ElementType{buffer.type.scalar}.name();
    if (values.form != Values::Form::List) {
      const std::string i = nameNotIn(scene_, "i");
      const std::string value = values.form == Values::Form::Index ? "(" + scalar + ")" + i
                                                                   : scalarLiteral(buffer.type.scalar, values.constant);
      line("for (size_t " + i + " = 0; " + i + " < " + std::to_string(buffer.size / sizeOf(buffer.type.scalar)) +
           "; ++" + i + ") ((" + scalar + "*)" + buffer.name + ")[" + i + "] = " + value + ";");
      return;
    }
    std::vector<std::string> literals;
    for (const double value : values.list.items()) literals.push_back(scalarLiteral(buffer.type.scalar, value));
    const std::string list = nameNotIn(scene_, "values");
    line("{");
    addList(scalar + " " + list, literals,
            std::min<size_t>(static_cast<size_t>(buffer.layout.pitch / sizeOf(buffer.type.scalar)), 16));
    line("  memcpy(" + buffer.name + ", " + list + ", sizeof " + list + ");");
    line("}");
  }

  void addFetch(size_t index, const Fetch& fetch) {
    const Step& step = scene_.steps[index];
    const Buffer& result = plan_.buffers[fetch.result];
    const size_t dimensions = fetchDimensions(step.call->id);
    const bool takesIndex = step.call->id == CallId::Tex1Dfetch;
    const std::string coordinate = takesIndex ? "int" : "float";
    const std::string type = result.type.name();
    const std::string kernel = nameNotIn(scene_, "fetch" + std::to_string(index + 1));
    const std::string count = std::to_string(fetch.at.items().size());
    std::string reads;
    for (size_t axis = 0; axis < dimensions; ++axis)
      reads += ", at[" + std::to_string(dimensions) + "*i + " + std::to_string(axis) + "]";
    kernels_ += "__global__ void " + kernel + "(cudaTextureObject_t tex, const " + coordinate + "* at, " + type +
                "* out, int n) {\n" + "  int i = blockIdx.x*blockDim.x + threadIdx.x;\n  if (i < n) out[i] = " +
                std::string(step.call->name) + "<" + type + ">(tex" + reads + ");\n}\n\n";
    line(type + "* " + result.name + " = NULL;");
    line("cudaMalloc(&" + result.name + ", " + count + "*sizeof(" + type + "));");
    if (fetch.at.items().empty()) return;

    std::vector<std::string> literals;
    for (const Coordinate& point : fetch.at.items()) {
      for (size_t axis = 0; axis < dimensions; ++axis) {
        literals.push_back(takesIndex ? std::to_string(fetchIndex(point[0])) : floatLiteral(point.at(axis)));
      }
    }
    const std::string at = nameNotIn(scene_, "at");
    const std::string onDevice = nameNotIn(scene_, "deviceAt");
    line("{");
    addList(coordinate + " " + at, literals, 6);
    line("  " + coordinate + "* " + onDevice + " = NULL;");
    line("  cudaMalloc(&" + onDevice + ", sizeof " + at + ");");
    line("  cudaMemcpy(" + onDevice + ", " + at + ", sizeof " + at + ", cudaMemcpyHostToDevice);");
    line("  " + kernel + "<<<(" + count + " + 127)/128, 128>>>(" + step.field("tex") + ", " + onDevice + ", " +
         result.name + ", " + count + ");");
    line("  " + report_ + "(\"" + std::string(step.call->name) + "\", cudaDeviceSynchronize());");
    line("  cudaFree(" + onDevice + ");");
    line("}");
  }

  void addStep(size_t index) {
    const Step& step = scene_.steps[index];
    const PlannedStep& planned = plan_.steps[index];
    usesDriver_ = usesDriver_ || step.call->api == Api::Driver;
    if (index > 0) body_ += '\n';
    for (const Parameter& parameter : step.call->parameters) {
      if (!parameter.isForDrawing() || step.call->takesValues()) declareDefinesIn(step.field(parameter.path));
    }
    openScopeIfRedeclaring(step);
    if (const auto* fetch = planned.as<Fetch>()) {
      addFetch(index, *fetch);
      return;
    }
    StepCode code = codeOfStep(scene_, plan_, index);
    if (step.call->api != Api::C) {
      code.call.insert(code.call.begin(), {report_ + "(\"" + std::string(step.call->name) + "\", "});
      code.call.push_back({")"});
    }
    addLines(std::exchange(code.declarations, {}), "  ");
    if (!code.setup.empty()) line("{");
    addLines(code.statements(), code.setup.empty() ? "  " : "    ");
    if (!code.setup.empty()) line("}");
    if (const auto* allocation = planned.as<Allocation>()) addValues(plan_.buffers[allocation->buffer]);
  }

  const Scene& scene_;
  const Plan& plan_;
  Variables variables_;
  std::string report_;
  std::string kernels_;
  std::string body_;
  std::set<std::string> declared_;
  size_t scopes_ = 0;
  bool usesDriver_ = false;
};

}  // namespace

std::string programText(const Scene& scene, const Plan& plan, size_t lastStep) {
  return ProgramWriter(scene, plan).write(lastStep);
}

}  // namespace pitchlab
