// How a kernel's printf reaches the host, which does the formatting.
//
// CUDA's own printf knows only some formats, takes 32 arguments, and drops lines when its buffer is
// full. Here each call is a record in a ring in the host's memory, and waits until there is room.
// A record is its length in words, its kind, a detail, the format, and then what each conversion
// needs, in order.

#ifndef ACC2CUDA_DEVICE_OUTPUT_H
#define ACC2CUDA_DEVICE_OUTPUT_H

#include "traits.h"

/// Has the runtime point a variable of device code at each device's Channel.
extern "C" void acc2cuda_bind_output(const void *symbol);

namespace acc2cuda { // NOLINT(modernize-concat-nested-namespaces): this is C++11.
namespace output {

using Word = detail::Wide;

/// The kinds of record. From Failure to UnknownClass the kernel ends, and the text is its place in
/// the source, a new line, and what it did there.
enum : unsigned char {
  ToStdout,
  ToStderr,
  /// The detail is the program's exit status.
  Failure,
  /// The detail is the address of a function that has no device code.
  UnknownFunction,
  /// The detail is the table of virtual functions of a class that the device code does not know.
  UnknownClass,
  /// Nothing is printed. The detail is a ticket, in whose mailbox the host puts the text's length.
  Length
};

/// In the host's memory. Words that hold no record are zero.
struct Ring {
  static constexpr Word length = 1 << 20;
  static constexpr Word mailboxes = 1 << 12;

  /// How many words the host has ever taken.
  alignas(128) Word taken;
  alignas(128) Word words[length];
  /// Tickets take these in turn. The lower half is 0, or one more than the answer.
  Word answers[mailboxes];

  ACC2CUDA_INLINE Word &mailbox(Word ticket) { return answers[ticket % mailboxes]; }
  /// What a ticket's mailbox holds when its turn has come.
  ACC2CUDA_INLINE static Word vacancy(Word ticket) { return ticket / mailboxes << 32; }
};

/// In the device's memory.
struct Channel {
  /// How many words threads have ever claimed.
  Word claimed;
  Ring *ring;
  /// How often threads have asked to end the program.
  Word stops;
  /// How many tickets they have taken.
  Word tickets;
};

/// The bytes of a promoted argument. Only a long double needs the second word.
struct Argument {
  Word low;
  Word high;
};

/// Stands in a record in place of the size of a text whose pointer is null.
constexpr Word NoText = ~Word();

/// One conversion of a format. Arguments are counted from 0, and -1 is none.
struct Conversion {
  /// Its percent sign, and the character after its letter.
  const char *begin = nullptr;
  const char *end = nullptr;
  char letter = 0;
  /// The last letter of its length modifier.
  char size = 0;
  int argument = -1;
  int width_argument = -1;
  int precision_argument = -1;
  int precision = -1;

  ACC2CUDA_INLINE bool takes_text() const { return letter == 's' || letter == 'S'; }
  ACC2CUDA_INLINE bool is_wide() const { return size == 'l' || letter == 'S' || letter == 'C'; }
};

/// Reads a format's conversions in order.
class Conversions {
public:
  ACC2CUDA_INLINE explicit Conversions(const char *format) : at_(format) {}

  /// False at the end of the format.
  ACC2CUDA_FUNCTION bool next(Conversion &found) {
    while (*at_ != 0 && *at_ != '%')
      ++at_;
    if (*at_ == 0)
      return false;
    found = Conversion();
    found.begin = at_++;
    const int position = read_position();
    while (is_among("-+ #0'I"))
      ++at_;
    if (skip('*'))
      found.width_argument = choose(read_position());
    read_number();
    if (skip('.')) {
      if (skip('*'))
        found.precision_argument = choose(read_position());
      else
        found.precision = read_number();
    }
    while (is_among("hlLqjzZt"))
      found.size = *at_++;
    if (is_among("diouxXbBcCsSpnaAeEfFgG"))
      found.argument = choose(position);
    if (*at_ != 0)
      found.letter = *at_++;
    found.end = at_;
    return true;
  }

private:
  ACC2CUDA_FUNCTION bool is_among(const char *letters) const {
    while (*letters != 0 && *letters != *at_)
      ++letters;
    return *letters != 0;
  }

  ACC2CUDA_INLINE bool skip(char letter) {
    const bool is_there = *at_ == letter;
    at_ += is_there ? 1 : 0;
    return is_there;
  }

  ACC2CUDA_FUNCTION int read_number() {
    unsigned number = 0;
    for (; *at_ >= '0' && *at_ <= '9'; ++at_)
      number = number * 10 + static_cast<unsigned>(*at_ - '0');
    return static_cast<int>(number);
  }

  /// The argument that `3$` names, or -1.
  ACC2CUDA_FUNCTION int read_position() {
    const char *const start = at_;
    const int number = read_number();
    if (skip('$'))
      return number - 1;
    at_ = start;
    return -1;
  }

  ACC2CUDA_INLINE int choose(int position) { return position >= 0 ? position : used_++; }

  const char *at_;
  int used_ = 0;
};

#ifdef ACC2CUDA_ARCH
ACC2CUDA_INLINE Word claim(Word &claimed, Word count) { return atomicAdd(&claimed, count); }
ACC2CUDA_INLINE void pause() { __nanosleep(200000); }
ACC2CUDA_INLINE Word acquire(const Word &word) {
  const Word value = *static_cast<const volatile Word *>(&word);
  __threadfence_system();
  return value;
}
ACC2CUDA_INLINE void release(Word &word, Word value) {
  __threadfence_system();
  *static_cast<volatile Word *>(&word) = value;
}
#else
inline Word claim(Word &claimed, Word count) {
  return __atomic_fetch_add(&claimed, count, __ATOMIC_RELAXED);
}
inline void pause() {}
inline Word acquire(const Word &word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
inline void release(Word &word, Word value) { __atomic_store_n(&word, value, __ATOMIC_RELEASE); }
#endif

struct Call {
  const char *format;
  const Argument *arguments;
  int count;
  /// No more of the format counts.
  unsigned letters;

  ACC2CUDA_INLINE Argument numbered(int number) const {
    return number < count ? arguments[number] : Argument();
  }
};

/// Writes a record from a position on. Without a ring it only counts the words.
struct Writer {
  Ring *ring;
  Word position;

  ACC2CUDA_INLINE void put(Word word) {
    if (ring != nullptr)
      ring->words[position % Ring::length] = word;
    ++position;
  }

  /// Its size in bytes and then its bytes, for at most `most` letters of `unit` bytes.
  ACC2CUDA_FUNCTION void put_text(const void *text, unsigned unit, unsigned most) {
    if (text == nullptr) {
      put(NoText);
      return;
    }
    const auto *const bytes = static_cast<const unsigned char *>(text);
    Word count = 0;
    while (count < most &&
           (unit == 1 ? bytes[count] : static_cast<const wchar_t *>(text)[count]) != 0)
      ++count;
    const Word size = count * unit;
    put(size);
    for (Word first = 0; first < size; first += sizeof(Word)) {
      Word word = 0;
      for (Word at = first; at < size && at < first + sizeof(Word); ++at)
        word |= Word{bytes[at]} << 8 * (at - first);
      put(word);
    }
  }

  ACC2CUDA_FUNCTION void put_call(const Call &call) {
    put_text(call.format, 1, call.letters);
    Conversions conversions(call.format);
    for (Conversion each; conversions.next(each) && each.begin - call.format < call.letters;) {
      if (each.width_argument >= 0)
        put(call.numbered(each.width_argument).low);
      if (each.precision_argument >= 0) {
        each.precision = static_cast<int>(call.numbered(each.precision_argument).low);
        put(call.numbered(each.precision_argument).low);
      }
      if (each.argument < 0)
        continue;
      const Argument value = call.numbered(each.argument);
      if (each.takes_text()) {
        put_text(detail::bit_cast<const void *>(value.low), each.is_wide() ? sizeof(wchar_t) : 1,
                 each.precision < 0 ? ~0U : static_cast<unsigned>(each.precision));
      } else {
        put(value.low);
        put(value.high);
      }
    }
  }
};

/// Returns the position after the record. That is 0, with nothing sent, for a call that is larger
/// than the ring.
ACC2CUDA_OUT_OF_LINE Word send(Channel &channel, Word kind, Word detail, const Call &call) {
  Writer measure = {nullptr, 3};
  measure.put_call(call);
  const Word length = measure.position;
  if (length > Ring::length)
    return 0;
  Ring &ring = *channel.ring;
  const Word first = claim(channel.claimed, length);
  while (first + length > acquire(ring.taken) + Ring::length)
    pause();
  Writer record = {&ring, first + 1};
  record.put(kind);
  record.put(detail);
  record.put_call(call);
  release(ring.words[first % Ring::length], length);
  return first + length;
}

/// Waits for the host to say how many characters a call prints. The call fits the ring.
ACC2CUDA_OUT_OF_LINE int length_of(Channel &channel, const Call &call) {
  const Word ticket = claim(channel.tickets, 1);
  Word &mailbox = channel.ring->mailbox(ticket);
  const Word vacancy = Ring::vacancy(ticket);
  while (acquire(mailbox) != vacancy)
    pause();
  send(channel, Length, ticket, call);
  while (acquire(mailbox) == vacancy)
    pause();
  const Word length = acquire(mailbox) - vacancy - 1;
  release(mailbox, Ring::vacancy(ticket + Ring::mailboxes));
  return static_cast<int>(length);
}

/// Carries out each `%n`.
ACC2CUDA_FUNCTION void store_lengths(Channel &channel, Call call) {
  Conversions conversions(call.format);
  for (Conversion each; conversions.next(each);) {
    if (each.letter != 'n')
      continue;
    call.letters = static_cast<unsigned>(each.begin - call.format);
    const int length = length_of(channel, call);
    void *const target = detail::bit_cast<void *>(call.numbered(each.argument).low);
    if (each.size == 0)
      *static_cast<int *>(target) = length;
    else if (each.size != 'h')
      *static_cast<long *>(target) = length;
    else if (each.end[-3] != 'h')
      *static_cast<short *>(target) = static_cast<short>(length);
    else
      *static_cast<signed char *>(target) = static_cast<signed char>(length);
  }
}

/// What printf returns, or 0 if that is not wanted. It is -1 for a call that is larger than the
/// ring.
ACC2CUDA_OUT_OF_LINE int print(Channel &channel, Word stream, const Call &call, bool is_counted) {
  if (send(channel, stream, 0, call) == 0)
    return -1;
  store_lengths(channel, call);
  return is_counted ? length_of(channel, call) : 0;
}

} // namespace output
} // namespace acc2cuda

/// Ends the program with the error of the emulator's running kernel.
extern "C" [[noreturn]] void acc2cuda_stop_kernel(acc2cuda::output::Word kind,
                                                  acc2cuda::output::Word detail, const char *place,
                                                  const char *what, const char *message);

#endif // ACC2CUDA_DEVICE_OUTPUT_H
