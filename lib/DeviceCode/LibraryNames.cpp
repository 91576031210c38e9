// Lists of names, and advice by name.

#include "acc2cuda/DeviceCode/LibraryNames.h"

using llvm::StringRef;

namespace acc2cuda {

llvm::StringSet<> wordsOf(StringRef List) { return {llvm::from_range, llvm::split(List, ' ')}; }

bool isMath(StringRef Name) {
  static const llvm::StringSet<> Names = wordsOf(
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
      "expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint "
      "llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter pow remainder "
      "remquo rint round scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn");
  return Names.contains(Name);
}

bool isExact(StringRef Name) {
  static const llvm::StringSet<> Names = wordsOf(
      "ceil copysign fabs fdim floor fmax fmin fmod frexp ldexp llrint llround lrint lround "
      "modf nearbyint rint round scalbln scalbn sqrt trunc");
  return Names.contains(Name);
}

bool isCudaMath(StringRef Name) {
  static const llvm::StringSet<> Names = wordsOf(
      "cospi cyl_bessel_i0 cyl_bessel_i1 erfcinv erfcx erfinv fdivide norm norm3d norm4d normcdf "
      "normcdfinv rcbrt rhypot rnorm rnorm3d rnorm4d rsqrt sincospi sinpi");
  return Names.contains(Name) || (Name.consume_back("f") && Names.contains(Name));
}

std::string explainUnavailable(StringRef Name) {
  if (Name.starts_with("std::") &&
      (Name.contains("stream") || Name.ends_with("::endl") || Name.ends_with("<<")))
    return "I/O streams cannot be used on the device; print with printf";
  StringRef Advice = "call it outside the compute region";
  if (llvm::is_contained({"fprintf", "fputs", "fputc", "fwrite", "fflush", "perror"}, Name))
    Advice = "print with printf, or with fprintf to stdout or stderr";
  else if (Name.contains("rand"))
    Advice = "fill an array on the host, or give each iteration a generator of its own";
  return ("'" + Name + "' is not available on the device; " + Advice).str();
}

std::string explainUndefined(StringRef Name) {
  return ("'" + Name +
          "' has no device code, because this file does not define it; put '#pragma acc routine "
          "seq' on its declaration, where its definition sees that too")
      .str();
}

} // namespace acc2cuda
