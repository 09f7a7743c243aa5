#pragma once

#include <set>

#include "core/backends/recorder/debug/debug_info.hpp"
#include "core/backends/recorder/running_program.hpp"

namespace pitchlab {

// What a program registers before main(): an image of PTX for each source file, and the stand-ins of its kernels and
// symbols. A stand-in is the host address by which the program names one in a CUDA call. A scene has one module, so the
// images are joined.
class DeviceCode {
 public:
  DeviceCode(const ProgramFiles& files, DebugInfo& debug) : files_(files), debug_(debug) {}

  // See BuildOptions.
  int mostRegisters = 0;

  // Gives the image's number. Relocatable images, of -rdc, share what is not static. These throw InputError.
  size_t addImage(const std::string& ptx, bool isRelocatable = false);
  void addKernel(size_t image, Address standIn, const std::string& entry);
  void addSymbol(size_t image, Address standIn, const std::string& variable, bool isManaged);
  // Keeps later kernels and symbols from having that name.
  void reserve(const std::string& name) { claimedNames_.insert(name); }
  // Hands over the joined PTX, the kernels with what they need on the device, and the symbols.
  void fill(Recording& recording, const std::stop_token& stop) const;

  // Null if there is no such kernel.
  const RecordedKernel* kernelAt(Address standIn) const;
  // 0 if there is no such symbol.
  Address standInOf(const std::string& symbol) const;

 private:
  struct Image {
    // The new names of what an earlier image defines too.
    std::map<std::string, std::string, std::less<>> renamed;
    std::vector<RecordedKernel> kernels;

    std::string nameOf(std::string_view name) const;
  };

  std::string withOwnLines(const std::string& ptx) const;
  std::string claim(std::string name);

  const ProgramFiles& files_;
  DebugInfo& debug_;
  std::string ptx_;
  std::set<std::string> definedNames_;
  // What relocatable images share, with its name in the joined PTX.
  std::map<std::string, std::string> sharedNames_;
  std::set<std::string> claimedNames_;
  std::vector<Image> images_;
  // The entries that are worth the assembler's time.
  std::vector<std::string> demanding_;
  std::map<Address, RecordedKernel> kernels_;
  std::map<Address, RecordedSymbol> symbols_;
};

}  // namespace pitchlab
