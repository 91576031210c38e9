// Keeps what the analyses work out, so that many questions cost no more than one.

#ifndef ACC2CUDA_ANALYSIS_ANALYSISCACHE_H
#define ACC2CUDA_ANALYSIS_ANALYSISCACHE_H

#include <memory>

namespace acc2cuda {

/// The analyses use the newest of their thread's caches, so one must exist, and its answers last as
/// long as it does. It knows statements by their addresses: none that was asked about may change or
/// give way to another meanwhile.
class AnalysisCache {
public:
  AnalysisCache();
  AnalysisCache(const AnalysisCache &) = delete;
  AnalysisCache &operator=(const AnalysisCache &) = delete;
  ~AnalysisCache();

  struct Table;

private:
  std::unique_ptr<Table> Own;
  Table *Outer;
};

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ANALYSISCACHE_H
