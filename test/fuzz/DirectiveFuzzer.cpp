// Gives the directive parser arbitrary lines. It must accept one or say why not.

#include "../unit/Directive/Parsed.h"

#include <cstdlib>

using namespace acc2cuda;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *Data, size_t Size) {
  const std::string Text(Data, Data + Size);
  // The preprocessor ends a directive at the end of its line, and lets no quote stand alone.
  if (Text.find_first_of("\r\n") != std::string::npos || std::ranges::count(Text, '"') % 2 != 0)
    return -1;
  bool LenientAccepts = false;
  for (const Strictness Mode : {Strictness::Lenient, Strictness::Strict}) {
    const Parsed Result(Text, Mode);
    // These spell every range that the parser made, and find every place that it reported.
    const bool Accepts = Result.structure() != "rejected";
    const bool HasError = ("\n" + Result.messages()).find("\nerror at") != std::string::npos;
    if (Accepts)
      Result.expressions();
    if (Accepts == HasError || (Mode == Strictness::Strict && Accepts && !LenientAccepts))
      std::abort();
    LenientAccepts = Accepts;
  }
  return 0;
}
