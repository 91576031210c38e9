// The host's side of NVIDIA's __pgi_gangidx and its kin: one gang of one thread.

#include <openacc.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): NVIDIA chose these.
int __pgi_gangidx() { return 0; }
int __pgi_workeridx() { return 0; }
int __pgi_vectoridx() { return 0; }
int __pgi_blockidx(int /*dimension*/) { return 0; }
int __pgi_threadidx(int /*dimension*/) { return 0; }
int __pgi_numgangs() { return 1; }
int __pgi_numworkers() { return 1; }
int __pgi_vectorlength() { return 1; }
int __pgi_numblocks(int /*dimension*/) { return 1; }
int __pgi_numthreads(int /*dimension*/) { return 1; }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
