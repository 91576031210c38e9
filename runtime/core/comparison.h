// -gpu=autocompare: one region, run on the device and then on the host.
//
// The host's turn runs the user's own code on the host's own variables. So those are lent the
// values that the device started with, and get theirs back afterwards.

#ifndef ACC2CUDA_RUNTIME_CORE_COMPARISON_H
#define ACC2CUDA_RUNTIME_CORE_COMPARISON_H

#include "core/layout.h"
#include "core/runtime.h"

namespace acc2cuda::runtime {

/// It holds the device's lock while it lives, so that no other thread's directive meets the host's
/// data while that is on loan.
class Comparison {
public:
  explicit Comparison(Region &region);

  void addScalar(const char *name, Range host);
  /// The next kernel may use a mapping, and whatever is attached in it.
  void reach(const Mapping &mapping) { reached.push_back(mapping.host.begin); }
  /// The region uses device memory that has no counterpart on the host.
  void meetDevicePointer(const char *name);
  void beforeLaunch();
  void describe(Address host, const Layout &layout);

  /// False if the host cannot take a turn.
  bool startHostTurn();
  /// Ends the program at a difference.
  void finish();

private:
  using Bytes = std::vector<std::byte>;

  struct Subject {
    const char *name = "";
    Range host;
    /// Element 0.
    Address base = 0;
    /// 0 for a scalar that only the host has.
    Address device = 0;
    /// The values of attached pointers, as the host sees them, by their addresses.
    std::map<Address, Address> pointers;
    Layout layout;
    Bytes before;
    Bytes onDevice;
    /// What the host had before its turn.
    Bytes own;
  };

  void giveUp(const std::string &why);
  Subject *holding(Address host);
  Bytes fetch(const Subject &subject) const;
  bool holdsDevicePointer(const Subject &subject) const;

  Region &region;
  std::scoped_lock<std::recursive_mutex> lock;
  std::vector<Address> reached;
  /// By the end of the host's range.
  std::map<Address, Subject> subjects;
  bool givenUp = false;
  bool hostHadTurn = false;
};

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_COMPARISON_H
