// Boost.Math's special functions, with their default of long double inside.
// flags: -std=c++17
// needs: boost/math/special_functions.hpp
#include "agree.h"

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/legendre.hpp>

int main() {
  CHECK(agrees([](int i) { return boost::math::legendre_p(3, 0.02 * i); }));
  CHECK(agrees([](int i) { return boost::math::erf_inv(0.02 * i); }));
  CHECK(agrees([](int i) { return boost::math::tgamma(0.3 + 0.2 * i); }));
  return verdict();
}
