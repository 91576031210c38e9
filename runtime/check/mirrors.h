// Which side has the newer value of each byte of present data.
//
// The host's libraries write unseen, so a byte also counts as written when its value has changed.
// Nothing counts as stale while both sides have the same value.

#ifndef ACC2CUDA_RUNTIME_CHECK_MIRRORS_H
#define ACC2CUDA_RUNTIME_CHECK_MIRRORS_H

#include "check/areas.h"
#include "core/events.h"

#include <list>
#include <optional>

namespace acc2cuda::check {

/// Such as "8-byte element 17", for bytes of an array whose element 0 is at `first`.
std::string describeElement(Address first, Range bytes);

/// The checker's side of a mapping. It outlives one whose device copy was never copied back.
struct Mirror {
  enum class Newer : uint8_t { Neither, Host, Device };

  const char *name = "";
  Site site;
  Range host;
  Address base = 0;
  /// 0 once the mapping is gone.
  Address device = 0;
  Site removedBy;
  /// The function whose variable it was by then, if it is on the stack.
  Address owner = 0;

  std::vector<Newer> newer;
  /// Each byte of the host's when the device's was last written.
  std::vector<std::byte> seen;
  /// For every four bytes, the code that wrote them last, on either side.
  std::vector<Address> writers;
  bool kernelsWrote = false;
  /// The program may free data that is present, so each kernel looks before it reads the host's.
  Time lookedAt = 0;
  bool hostExists = false;

  /// A read of the host's while a queued kernel was changing the device's copy. Overlapped solvers
  /// mean to read the old value, and fetch the new one with `update`. It is a mistake if none does.
  struct Suspicion {
    Range host;
    std::vector<Address> calls;
    Work kernel;
  };
  std::optional<Suspicion> suspicion;

  Address toDevice(Address address) const { return device + (address - host.begin); }
  /// Such as "'a[0:n]'", or what mapped it if it has no name.
  std::string describe() const;
  /// For a directive in a message: "a[0:n]", and "a".
  std::string section() const;
  std::string variable() const;
};

class Mirrors {
public:
  Mirrors(Areas &areas, Queues &queues) : areas(areas), queues(queues) {}

  /// False if the host's accesses here are of no interest. It needs no lock.
  static bool mayConcern(Range host);
  static void watch(Range host, int change);

  /// Those that are present.
  std::vector<const Mirror *> all() const;
  void create(const DataDetails &data);
  void remove(const DataDetails &data);
  /// The host has allocated this memory anew.
  void forget(Range host);

  /// The current work has copied these bytes, of the device's.
  void uploaded(Range device);
  void downloaded(Range device, Address host);
  /// The current work's download is not to be used until the host has waited for it.
  void expect(const Copy &download);
  void dropArrivals();
  /// Reports the suspicions that remain when the program ends.
  void finish();

  void onHost(const Touch &touch);
  /// For a kernel's access within one mirror.
  void onDevice(Mirror &mirror, const Touch &touch);

private:
  struct Download {
    Copy copy;
    Work work;
    std::string name;
  };

  template <typename Visit> void forEachOver(Range host, Visit visit);
  void checkArrival(const Touch &touch);
  void checkManaged(const Touch &touch);
  static void hostWrote(Mirror &mirror, Range host, Address code);
  static std::optional<Range> firstStale(const Mirror &mirror, Range host);
  void readStale(Mirror &mirror, const Touch &touch, Range stale);

  Areas &areas;
  Queues &queues;
  /// For each device, by the end of the host's range.
  std::map<const void *, std::map<Address, Mirror>> present;
  std::list<Mirror> removed;
  std::vector<Download> downloads;
};

} // namespace acc2cuda::check

#endif // ACC2CUDA_RUNTIME_CHECK_MIRRORS_H
