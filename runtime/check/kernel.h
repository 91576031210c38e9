// Checks each access of the kernel that is running.
//
// Two accesses conflict if they come from different threads with no barrier between them, one
// changes the value, and they are not both atomic.

#ifndef ACC2CUDA_RUNTIME_CHECK_KERNEL_H
#define ACC2CUDA_RUNTIME_CHECK_KERNEL_H

#include "check/mirrors.h"

namespace acc2cuda::check {

class KernelWatch {
public:
  KernelWatch(Areas &areas, Queues &queues, Mirrors &mirrors)
      : areas(areas), queues(queues), mirrors(mirrors) {}

  /// A thread starts or goes on, and stops for now or for good.
  void resume();
  void pause();
  void blockMet() { blockMetAt = queues.tick(); }
  void warpMet(unsigned warp, unsigned mask);
  /// The block has learnt that earlier blocks are done, as the last one of a reduction does.
  void followEarlierBlocks() { followsBlocks = true; }
  /// What a thread does under a lock is atomic.
  void setLocked(bool now) { locked = now; }

  void touch(Touch touch);
  /// Reports the kernel's conflicts.
  void finish();

private:
  /// Ordered by how much each says about the mistake.
  enum class Pattern : uint8_t { Dependence, Overwrite, Update };

  struct Conflict {
    Pattern pattern = Pattern::Dependence;
    std::vector<Address> calls;
    Address otherCode = 0;
    std::string name;
    std::string element;
    std::string section;
    Address address = 0;
    bool hasOneAddress = true;
  };

  /// A write is judged after it has happened, when it is known whether it changed anything.
  struct PendingWrite {
    Area *area = nullptr;
    Touch touch;
    std::vector<std::byte> before;
  };

  Area *areaOf(const Touch &touch);
  void read(Area &area, const Touch &touch);
  void settle();
  bool isConcurrent(const Access &earlier) const;
  void judge(Area &area, const Touch &touch, const Access &earlier, Pattern pattern);
  Access accessFor(const Touch &touch) const;
  uint64_t threadIdentity() const { return blockStart << 10 | thread; }
  void reportConflict(const Conflict &conflict) const;

  Areas &areas;
  Queues &queues;
  Mirrors &mirrors;

  unsigned thread = 0;
  uint64_t blockSerial = 0;
  Time blockStart = 0;
  Time blockMetAt = 0;
  /// For each warp, when each set of its lanes last met.
  std::array<std::vector<std::pair<unsigned, Time>>, 32> warpMeetings;
  bool followsBlocks = false;
  bool locked = false;

  PendingWrite pending;
  /// One for each area, by where that begins.
  std::map<Address, Conflict> conflicts;
};

/// A kernel or a transfer has touched data that `other` does too, and nothing orders the two.
void reportQueuesConflict(const Work &work, const Work &other, const Area &area,
                          const Touch &touch);

} // namespace acc2cuda::check

#endif // ACC2CUDA_RUNTIME_CHECK_KERNEL_H
