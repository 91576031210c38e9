// Device code that Clang has compiled, and what the host must know to load it.

#ifndef ACC2CUDA_NVPTX_DEVICEIMAGE_H
#define ACC2CUDA_NVPTX_DEVICEIMAGE_H

#include <cstdint>
#include <string>
#include <vector>

namespace acc2cuda {

/// The address of a function, or of a place in a table of virtual functions.
struct HostAddress {
  /// As Clang mangles it.
  std::string Symbol;
  std::uint64_t Offset = 0;
  /// Another file may define it.
  bool IsExternal = false;
};

struct DeviceImage {
  /// A kernel, or with a size a variable.
  struct Symbol {
    /// As Clang mangles it. Empty for a variable that the host does not have.
    std::string OnHost;
    std::string OnDevice;
    std::uint64_t Bytes = 0;
  };

  /// A place in one of Symbols that is to hold an address of the host's.
  struct Relocation {
    std::size_t Symbol = 0;
    std::uint64_t Offset = 0;
    HostAddress Value;
  };

  /// What a call through a pointer, or through a table of virtual functions, may reach.
  struct Target {
    HostAddress Address;
    /// The virtual function's name, or nothing.
    std::string Member;
    /// Why it cannot run on the device, or nothing.
    std::string Obstacle;
  };

  /// Empty if the code was only checked.
  std::string Ptx;
  /// For relocatable code, an identifier that no other file has.
  std::string Id;
  /// What each thread needs, where CUDA cannot tell.
  std::uint64_t StackBytes = 0;
  bool UsesHeap = false;
  std::vector<Symbol> Symbols;
  std::vector<Relocation> Relocations;
  std::vector<Target> Targets;
};

} // namespace acc2cuda

#endif // ACC2CUDA_NVPTX_DEVICEIMAGE_H
