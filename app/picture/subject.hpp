#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/picture/picture.hpp"
#include "core/edit/painting.hpp"
#include "core/explain/account.hpp"
#include "core/trace/run_scene.hpp"

namespace pitchlab {

// What the user wants to see. The probe and the four address modes are real calls, which run after the
// chosen step and are never saved.
struct SubjectRequest {
  Scene scene;
  size_t step = 0;
  // In texels. Empty until the user moves it.
  std::optional<Coordinate> probe;
  bool allAddressModes = false;
  bool operator==(const SubjectRequest&) const = default;
};

// One buffer on show.
struct Pane {
  Side side = Side::Neither;
  // Empty if the call was given no live buffer.
  std::optional<BufferId> buffer;
  std::string name;
  std::string caption;
  ElementType type;
  // Rows begin at `start`. A texture's pane shows its texels alone, so it ends each row at the data.
  Bytes start;
  Bytes size;
  Layout layout;
  Bytes rowEnd;
  ValueRange range;
  // The bytes that the step touches here, or would have.
  std::optional<Region> touched;
  // For a fetch's result: the texture that it came from.
  std::optional<TextureId> sampled;

  int64_t rows() const { return layout.height * layout.depth; }
  Matrix matrix() const {
    return {buffer.value_or(0), start, layout.pitch, type.size(), layout.rowBytes / type.size(), rows()};
  }
};

// A step that has been run, with all that drawing it needs.
struct Subject {
  SubjectRequest request;
  SceneRun run;
  // The source comes first.
  std::vector<Pane> panes;
  std::vector<Remark> account;
  // Set when the step fetches from a texture that exists and that its pane can show texel by texel.
  std::optional<TextureId> texture;
  // The probe in texels, and the fetch there.
  Coordinate probe{};
  std::optional<size_t> probeStep;

  const Trace& trace() const { return run.trace; }
  const Plan& plan() const { return run.trace.plan; }
  const PlannedStep& planned() const { return plan().steps[request.step]; }
  std::vector<BufferId> shownBuffers() const;
  const Contents& contents(BufferId id) const { return trace().buffers[id].contents; }
};

Result<Subject> runSubject(const SubjectRequest& request, BackendChoice backend);

// Between the probe's texels and a fetch's arguments. For linear memory, texels are the cells of `source`.
Coordinate fetchCoordinate(const Texture& texture, const Matrix& source, const Coordinate& texels);
Coordinate texelCoordinate(const Texture& texture, const Matrix& source, const Coordinate& fetched);

std::string addressModeName(AddressMode mode);

}  // namespace pitchlab
