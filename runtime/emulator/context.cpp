// A context is a stack pointer. Above it lie the registers that a call must keep, and then the
// address at which to go on. The switch leaves the Arrival both as a result and as an argument.

#include "context.h"

#include <cstdint>

#define BEGIN_SWITCH                                                                               \
  ".pushsection .text\n.globl acc2cuda_switch_context\n.hidden acc2cuda_switch_context\n"          \
  ".type acc2cuda_switch_context, %function\n.p2align 4\nacc2cuda_switch_context:\n"
#define END_SWITCH ".size acc2cuda_switch_context, .-acc2cuda_switch_context\n.popsection\n"

namespace acc2cuda::emulator {
namespace {

// The last words of a first frame are a null return address, which ends a backtrace.
#ifdef __x86_64__
constexpr int frameWords = 8;
constexpr int resumeWord = 6;
asm(BEGIN_SWITCH R"(
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, %rax
  mov %rdi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  mov %rax, %rdi
  mov %rsi, %rdx
  pop %rcx
  jmp *%rcx
)" END_SWITCH);
#elif defined(__aarch64__)
constexpr int frameWords = 22;
constexpr int resumeWord = 20;
asm(BEGIN_SWITCH R"(
  sub sp, sp, #176
  stp d8, d9, [sp]; stp d10, d11, [sp, #16]; stp d12, d13, [sp, #32]; stp d14, d15, [sp, #48]
  stp x19, x20, [sp, #64]; stp x21, x22, [sp, #80]; stp x23, x24, [sp, #96]
  stp x25, x26, [sp, #112]; stp x27, x28, [sp, #128]; stp x29, x30, [sp, #144]
  str x30, [sp, #160]
  mov x2, sp
  mov sp, x0
  ldp d8, d9, [sp]; ldp d10, d11, [sp, #16]; ldp d12, d13, [sp, #32]; ldp d14, d15, [sp, #48]
  ldp x19, x20, [sp, #64]; ldp x21, x22, [sp, #80]; ldp x23, x24, [sp, #96]
  ldp x25, x26, [sp, #112]; ldp x27, x28, [sp, #128]; ldp x29, x30, [sp, #144]
  ldr x3, [sp, #160]
  add sp, sp, #176
  mov x0, x2
  ret x3
)" END_SWITCH);
#else
#error "the emulator runs on x86-64 and AArch64"
#endif

} // namespace

// The stack may have the red zones of the frames that an earlier context left there.
[[gnu::no_sanitize_address]] void *makeContext(void *top, void (*entry)(Arrival)) {
  auto *frame = static_cast<volatile std::uintptr_t *>(top) - frameWords;
  for (int word = 0; word < frameWords; ++word)
    frame[word] = word == resumeWord ? reinterpret_cast<std::uintptr_t>(entry) : 0;
  return const_cast<std::uintptr_t *>(frame);
}

} // namespace acc2cuda::emulator
