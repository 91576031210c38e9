// The passes over the call graph. Each edits the user's text, or refuses what no edit can mend.
// DeviceCode.cpp runs them in order.

#ifndef ACC2CUDA_LIB_DEVICECODE_DEVICEPASSES_H
#define ACC2CUDA_LIB_DEVICECODE_DEVICEPASSES_H

#include "CallGraph.h"
#include "DeviceNames.h"
#include "Editor.h"
#include "Library.h"

namespace acc2cuda {

// Redirection.cpp

/// Points the calls and the globals in the user's sites at what the device has in their place.
void redirectUses(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Stops.cpp

/// Has `throw`, `exit`, `abort` and printing to a standard stream, in the user's sites, reach the
/// host.
void redirectStops(const Unit &U, const CallGraph &Graph, Editor &Edits);
/// A string literal that names the user's line.
std::string placeLiteral(const Unit &U, clang::SourceLocation Loc);

// IndirectCalls.cpp

/// Shows the emulator each indirect call in the user's sites.
void guardIndirectCalls(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Needs.cpp

/// Fills DeviceSupport::Needs, and has the user's functions keep their work arrays on the heap.
void findNeeds(const Unit &U, const CallGraph &Graph, Editor &Edits);

// ThreadIndexUses.cpp

void findThreadIndexUses(const Unit &U, const CallGraph &Graph);

// Cxx/Owners.cpp

/// Refuses a change to what a container or a smart pointer of the host's owns.
void checkOwners(const Unit &U, const CallGraph &Graph);

// Numbers.cpp

/// Gives complex and long double arithmetic in the user's sites the types that stand in for them.
void lowerNumbers(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Alignment.cpp

/// What the user's sites access that may not be aligned as a GPU requires.
struct UnalignedPlaces {
  /// To be read and written by bytes.
  std::set<TokenRange> ByBytes;
  /// To be copied for a library function that takes a reference.
  std::set<TokenRange> Lent;
};

UnalignedPlaces findUnalignedPlaces(const Unit &U, const CallGraph &Graph);
void guardUnalignedAccesses(const UnalignedPlaces &Places, Editor &Edits);

// SignedOverflow.cpp

/// Under -fwrapv, which nvcc lacks, makes signed arithmetic in the user's sites wrap around.
void wrapSignedArithmetic(const Unit &U, const CallGraph &Graph, const UnalignedPlaces &Unaligned,
                          Editor &Edits);

// Cxx/LocalLayouts.cpp

/// C++: writes into the text of local types what shapes their layout from outside it, since that
/// text is copied or moved.
void keepLocalLayouts(const Unit &U, const CallGraph &Graph, Editor &Edits);

// SemanticAttributes.cpp

/// Passes on to the device, or refuses, what pragmas and attributes change in the meaning of code.
void followAttributes(const Unit &U, const CallGraph &Graph);

// UnsignedSubscripts.cpp

void hideUnsignedSubscripts(const Unit &U, const CallGraph &Graph, Editor &Edits);

// NvccFaults.cpp

/// Whether nvcc would optimise away the result: it takes a `const` or `pure` function to write
/// nothing, even where the function returns a class by writing it to its caller's memory.
bool losesResult(const clang::FunctionDecl &F);
/// What opens an unnamed namespace in Scope, up to the brace. nvcc's launch stubs give all of them
/// one name, so one that they could confuse with another gets a name of its own.
std::string unnamedNamespaceIn(const Unit &U, const clang::DeclContext &Scope);
void avoidNvccFaults(const Unit &U, const CallGraph &Graph, Editor &Edits);

// C/KernelFile.cpp

/// Fills DeviceSupport::KernelFileDeclarations, and makes the code in them C++.
void prepareC(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Cxx/Overloads.cpp

/// Has each call of the C library's mathematics, on either side, reach the function that the host's
/// compiler would choose.
void keepHostOverloads(const Unit &U, Editor &Edits);

// Cxx/OwnOverloads.cpp

/// Renames, for nvcc, the program's functions that have the signature of one of CUDA's overloads.
void renameOwnOverloads(const Unit &U, Editor &Edits);

// Cxx/Annotate.cpp, Cxx/Closures.cpp

void prepareCxx(const Unit &U, const CallGraph &Graph, Editor &Edits);
/// Turns the lambdas and local classes that host code hands to kernels into classes that a kernel
/// can be instantiated with.
void hoistClosures(const Unit &U, const CallGraph &Graph, Editor &Edits);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_DEVICEPASSES_H
