#include "tests/support/scenes.hpp"

#include <algorithm>
#include <random>

#include "app/platform/desktop/desktop_backends.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/base/files.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/module/module.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {

namespace {

// A build without CUDA has only the lessons' kernels. There, a test that brings a source of its own is skipped.
class SkippingCompiler : public Compiler {
 public:
  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override {
    Result<Compilation> answer = desktopBackends().compiler->compile(source, nameExpressions, stop);
    if (answer || answer.error() != tr("source.no_compiler")) return answer;
    [] { GTEST_SKIP() << "needs a CUDA compiler"; }();
    // GoogleTest takes this for a result that has been reported already.
    throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
  }
  std::string compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) override {
    return desktopBackends().compiler->compileForDebugging(source, nameExpressions, stop);
  }
};

}  // namespace

Backends testBackends(BackendChoice choice) {
  static SkippingCompiler compiler;
  Backends backends = desktopBackends(choice);
  backends.compiler = &compiler;
  return backends;
}

Scene compiled(Scene scene) { return withCompiledSource(std::move(scene), testCompiler()); }

std::string sceneJson(std::string steps, const std::string& defines) {
  steps = "{'format': 1, 'define': " + defines + ", 'steps': [" + steps + "]}";
  std::ranges::replace(steps, '\'', '"');
  return steps;
}

Scene sceneOf(const std::string& steps, const std::string& defines) {
  return must(parseScene(sceneJson(steps, defines)));
}

Trace traceOf(const Scene& scene, BackendChoice backend) { return must(runScene(scene, testBackends(backend))).trace; }

std::vector<Finding> findingsIn(const Scene& scene) { return findingsOf(scene, traceOf(scene)); }

std::vector<std::string> complaintsIn(const Scene& scene, std::optional<FindingKind> kind) {
  std::vector<std::string> complaints;
  for (const Finding& finding : findingsIn(scene)) {
    if (finding.kind == kind || finding.severity != Severity::Note)
      complaints.push_back(std::string(severityName(finding.severity)) + " " + std::string(nameOf(finding.kind)) +
                           ": " + finding.message);
  }
  return complaints;
}

BufferId bufferNamed(const Plan& plan, std::string_view name) {
  for (BufferId id = plan.buffers.size(); id-- > 0;) {
    if (plan.buffers[id].name == name) return id;
  }
  throw std::runtime_error("no buffer named " + std::string(name));
}

std::string hexOf(const Trace& trace, std::string_view buffer) {
  const Contents& contents = trace.buffers[bufferNamed(trace.plan, buffer)].contents;
  std::string hex;
  for (Bytes at; at < contents.size(); at = at + Bytes(1))
    hex += contents.isWritten(at) ? hexText(*contents.at(at), 2) : "??";
  return hex;
}

std::string rowOf(const Trace& trace, std::string_view buffer, int64_t row) {
  const BufferId id = bufferNamed(trace.plan, buffer);
  const ElementType type = trace.plan.buffers[id].type;
  const Contents& contents = trace.buffers[id].contents;
  const Layout layout = drawingLayout(trace, id);
  std::vector<std::string> cells;
  for (Bytes column; column < layout.rowBytes; column = column + type.size()) {
    const Bytes at = layout.pitch * row + column;
    const Bytes written = contents.countWritten(at, type.size());
    const char* blank = written.isZero() ? "." : "?";
    cells.push_back(written == type.size() ? scalarText(type.scalar, contents.at(at), Radix::Decimal) : blank);
  }
  return joined(cells, " ");
}

void writeFile(const std::string& path, std::string_view contents) {
  must(writeFileAtomically(path, contents, kAnyFile));
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() / ("pitchlab-test-" + hexText(std::random_device()(), 8))) {
  std::filesystem::create_directory(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> TemporaryFolder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    names.push_back(entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

}  // namespace pitchlab
