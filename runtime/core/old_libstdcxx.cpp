// What the headers of later versions of libstdc++ expect of the library, and that of GCC 8 lacks.
// With these weak copies the runtime links with it. test/toolchains/check-tarball finds any more.

#include <new>
#include <sstream>

#ifdef __GLIBCXX__
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-std-namespace-modification,misc-use-internal-linkage,readability-identifier-naming)
namespace std {

[[gnu::weak]] void __throw_bad_array_new_length() { throw bad_array_new_length(); }

template istringstream::basic_istringstream(string &&, ios_base::openmode);
template stringbuf::basic_stringbuf(string &&, ios_base::openmode);

#if _GLIBCXX_RELEASE >= 13
template void string::_M_replace_cold(char *, size_t, const char *, size_t, size_t);

[[gnu::weak]] void ios_base_library_init() {}
#endif

} // namespace std
// NOLINTEND(bugprone-reserved-identifier,bugprone-std-namespace-modification,misc-use-internal-linkage,readability-identifier-naming)
#endif
