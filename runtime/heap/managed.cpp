// Makes the heap that of -gpu=managed.

#include "heap/heap.h"

const acc2cuda::runtime::MemoryKind acc2cuda::runtime::heap::kind = MemoryKind::Managed;
