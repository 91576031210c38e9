// calleesOf is in Effects.h.
#include "acc2cuda/Analysis/Effects.h"
