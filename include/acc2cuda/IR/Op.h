// What every kind of node says of itself, and the kinds that both host and device code have.

#ifndef ACC2CUDA_IR_OP_H
#define ACC2CUDA_IR_OP_H

#include <cstdint>
#include <string>

namespace acc2cuda {

enum class Syntax : std::uint8_t {
  /// It stands on the user's tokens. Its children lie within them, in order and apart, and what no
  /// child covers is printed as the user wrote it.
  Overlay,
  /// Its children are statements. One that has the list's own tokens stays where it is, and the
  /// others go before and after it. With no such child, the list takes the tokens' place.
  List,
  /// It has no tokens, and is a child of a list.
  Statement,
};

enum class Side : std::uint8_t { Host, Device, Either };

struct OpInfo {
  const char *Name;
  Syntax Is;
  Side On;
  /// All threads of a team must reach it together.
  bool IsCollective = false;
};

namespace op {

struct UserCode {
  static constexpr OpInfo Info{"UserCode", Syntax::Overlay, Side::Either};
};

/// Statements in braces.
struct Block {
  static constexpr OpInfo Info{"Block", Syntax::List, Side::Either};
};

/// Statements with no scope of their own.
struct Sequence {
  static constexpr OpInfo Info{"Sequence", Syntax::List, Side::Either};
};

/// A name in the place of an expression. It has no children.
struct Rename {
  static constexpr OpInfo Info{"Rename", Syntax::Overlay, Side::Either};
  std::string Name;
  /// Like every other name in an op, it is changed if the program has that word.
  bool IsMadeUp = true;
  /// It names an array with an element for each output of the ForEachOutput around it.
  bool IsPerOutput = false;
};

} // namespace op

} // namespace acc2cuda

#endif // ACC2CUDA_IR_OP_H
