#include "app/render/shown_buffers.hpp"

#include <algorithm>

#include "app/render/gl_object.hpp"
#include "app/render/interop.hpp"
#include "core/base/text.hpp"
#include "core/gpu/gpu.hpp"

namespace pitchlab {
namespace {

constexpr size_t kTexelBytes = 16;

class TextureBuffer {
 public:
  GLuint name() const { return buffer_.name(); }

  // The storage is kept from edit to edit, since registering it with CUDA is slow.
  bool suits(size_t size) const { return neededFor(size) <= capacity_ && capacity_ <= 4 * neededFor(size); }

  bool resize(size_t size) {
    GLint mostTexels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &mostTexels);
    capacity_ = 0;
    if (neededFor(size) / kTexelBytes > static_cast<size_t>(mostTexels)) return false;
    glBindBuffer(GL_TEXTURE_BUFFER, name());
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(neededFor(size)), nullptr, GL_DYNAMIC_DRAW);
    if (glGetError() == GL_OUT_OF_MEMORY) return false;
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, name());
    capacity_ = neededFor(size);
    return true;
  }

  void upload(std::span<const std::byte> bytes) const {
    glBindBuffer(GL_TEXTURE_BUFFER, name());
    glBufferSubData(GL_TEXTURE_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
  }

  void bind(GLenum unit) const {
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
  }

 private:
  // The shader may read one word past the last byte.
  static size_t neededFor(size_t size) { return std::max<size_t>((size / kTexelBytes + 2) * kTexelBytes, 65536); }

  GlObject buffer_ = GlObject::buffer();
  GlObject texture_ = GlObject::texture();
  size_t capacity_ = 0;
};

}  // namespace

struct ShownBuffers::Entry {
  std::optional<BufferId> id;
  Buffer buffer;
  TextureBuffer bytes;
  TextureBuffer writtenBits;
  std::optional<InteropTarget> interop;

  bool makeRoomFor(const Contents& contents) {
    if (bytes.suits(contents.bytes().size()))
      return writtenBits.suits(contents.writtenBits().size_bytes()) || resizeBits(contents);
    interop.reset();
    return bytes.resize(contents.bytes().size()) && resizeBits(contents);
  }

  bool resizeBits(const Contents& contents) { return writtenBits.resize(contents.writtenBits().size_bytes()); }
};

ShownBuffers::ShownBuffers() = default;
ShownBuffers::~ShownBuffers() = default;

void ShownBuffers::allowInterop(bool isAllowed) {
  hasCheckedInterop_ = !isAllowed;
  whyNoInterop_ = isAllowed ? "" : tr("interop.switched_off");
  entries_.clear();
}

Route ShownBuffers::chooseRoute(const Trace& trace) {
  if (trace.backend == Backend::Model) return Route::Model;
  if (!std::exchange(hasCheckedInterop_, true)) {
    if (const auto usable = checkInterop(); !usable) whyNoInterop_ = usable.error();
  }
  return whyNoInterop_.empty() ? Route::Interop : Route::ReadBack;
}

Result<Done> ShownBuffers::show(const Trace& trace, std::span<const BufferId> buffers) {
  route_ = chooseRoute(trace);
  entries_.resize(buffers.size());
  Result<Done> result = Done{};
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (!entries_[i]) entries_[i] = std::make_unique<Entry>();
    Entry& entry = *entries_[i];
    const Contents& contents = trace.buffers[buffers[i]].contents;
    entry.buffer = trace.plan.buffers[buffers[i]];
    entry.id.reset();
    if (!entry.makeRoomFor(contents)) {
      result = Failure{tr("render.too_large", excerpt(entry.buffer.name))};
      continue;
    }
    entry.id = buffers[i];
    entry.writtenBits.upload(std::as_bytes(contents.writtenBits()));
    if (route_ != Route::Interop || !isOnDevice(entry.buffer.space))
      entry.bytes.upload(std::as_bytes(contents.bytes()));
  }
  if (route_ != Route::Interop) return result;
  try {
    copyDeviceBytes(trace);
    return result;
  } catch (const GpuError& error) {
    whyNoInterop_ = error.what();
    entries_.clear();
    return show(trace, buffers);
  }
}

void ShownBuffers::copyDeviceBytes(const Trace& trace) {
  std::vector<InteropCopy> copies;
  for (const auto& pointer : entries_) {
    Entry& entry = *pointer;
    if (!entry.id || !isOnDevice(entry.buffer.space)) continue;
    if (!entry.interop) entry.interop.emplace(entry.bytes.name());
    copies.push_back({&trace.gpuMemory[*entry.id], &*entry.interop});
  }
  copyThroughInterop(copies);
}

const Buffer* ShownBuffers::bind(BufferId id) const {
  const auto found = std::ranges::find_if(entries_, [&](const auto& entry) { return entry->id == id; });
  if (found == entries_.end()) return nullptr;
  (*found)->writtenBits.bind(GL_TEXTURE1);
  (*found)->bytes.bind(GL_TEXTURE0);
  return &(*found)->buffer;
}

}  // namespace pitchlab
