// The steps of parseDirective that have files of their own.

#ifndef ACC2CUDA_LIB_DIRECTIVE_STEPS_H
#define ACC2CUDA_LIB_DIRECTIVE_STEPS_H

#include "Line.h"

namespace acc2cuda {

/// Fills in a clause whose Kind and Range are set, from what follows its name.
void parseArguments(Line &Tokens, DirectiveKind On, Clause &Result);

/// Parses a comma-separated list of variables and sections.
std::vector<Operand> parseOperands(Line &Tokens, TokenRange List);

/// Checks the clauses as written, leaves those that apply to an NVIDIA device, and checks those
/// against each other.
void resolveClauses(Line &Tokens, Directive &Parsed);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DIRECTIVE_STEPS_H
