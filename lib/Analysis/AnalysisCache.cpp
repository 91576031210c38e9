// Finds a statement's memo in the thread's current cache.

#include "acc2cuda/Analysis/AnalysisCache.h"

#include "Memo.h"

#include <cassert>
#include <unordered_map>
#include <utility>

namespace acc2cuda {

struct AnalysisCache::Table {
  std::unordered_map<const Stmt *, AnalysisMemo> Memos;
};

static thread_local AnalysisCache::Table *Current = nullptr;

AnalysisCache::AnalysisCache()
    : Own(std::make_unique<Table>()), Outer(std::exchange(Current, Own.get())) {}

AnalysisCache::~AnalysisCache() { Current = Outer; }

AnalysisMemo &memoOf(const Stmt &S) {
  assert(Current && "the analyses need an AnalysisCache");
  return Current->Memos[&S];
}

} // namespace acc2cuda
