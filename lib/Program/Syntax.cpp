// Spells declarations.

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

std::string Spelling::declare(const std::string &Name) const {
  const bool Joins = Name.empty() || Before.ends_with('*') || Before.ends_with('&') ||
                     Before.ends_with('(') || Before.ends_with(' ');
  return Before + (Joins ? "" : " ") + Name + After;
}

} // namespace acc2cuda
