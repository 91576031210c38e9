/* Values that depend on the compiler, chosen before this header includes anything. */
#ifdef __clang__
#define VENDOR 1
#else
#define VENDOR 2
#endif

#ifndef __has_feature
#define __has_feature(name) 0
#endif

#define HAS_BUILTIN(name) __has_builtin(name)

#if HAS_BUILTIN(__builtin_assume) || __has_feature(c_static_assert)
#define BUILTINS 1
#elif __has_builtin(__builtin_speculation_safe_value)
#define BUILTINS 2
#define SAFELY(value) __builtin_speculation_safe_value(value)
#endif

#ifndef SAFELY
#define SAFELY(value) (value)
#endif

#if __has_attribute(noipa) && !__has_attribute(overloadable)
typedef double real;
#else
typedef float real;
#endif

#if __has_include(<arm_neon.h>)
#define HEADERS 1
#elif __has_include("choices.h") && __has_include(<stdio.h>)
#define HEADERS 2
#else
#define HEADERS 3
#endif

#if defined(__GCC_IEC_559) && defined(__OPTIMIZE__) && !defined(__clang_version__)
#define PREDEFINED (100 * __GNUC__ + __GNUC_MINOR__)
#else
#define PREDEFINED 0
#endif
