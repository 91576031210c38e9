// Makes the heap that of -gpu=pinned.

#include "heap/heap.h"

const acc2cuda::runtime::MemoryKind acc2cuda::runtime::heap::kind = MemoryKind::Pinned;
