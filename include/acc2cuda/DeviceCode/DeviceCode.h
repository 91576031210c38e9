// Makes the user's code fit for the device, or refuses it, and says how the device spells things.
//
//   regions, routines --CallGraph--> sites --passes, then C/ or Cxx/--> edits and declarations

#ifndef ACC2CUDA_DEVICECODE_DEVICECODE_H
#define ACC2CUDA_DEVICECODE_DEVICECODE_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// The name that a variable has in CUDA: its own, unless C++ or CUDA has taken that.
std::string deviceName(const Unit &U, llvm::StringRef Name);

/// What device code calls a struct or union of a C file, or an unnamed type of a C++ file.
std::string tagName(const Unit &U, const clang::TagDecl &Tag);

/// Whether an object is a number or a bit-field that `scalar_storage_order` makes big-endian.
bool isSwapped(const Unit &U, const clang::Expr &Object);

/// Device code holds one of these as a pointer.
bool isVectorIterator(clang::QualType T);

/// Whether a parameter is one of those that a pack has expanded to.
bool isInPack(const clang::ValueDecl &D);

/// Fills V's spellings, TypeIsVisible and TypeIsSpelt, for the kernels of Owner. V.Name is set.
void spellVariable(const Unit &U, const clang::FunctionDecl &Owner, const clang::ValueDecl &D,
                   Variable &V);

FunctionScope describeScope(const Unit &U, const clang::FunctionDecl &F);

/// Whether any instantiation of a function with regions is given a lambda for this parameter. They
/// share their kernels, so all must then pass it as a closure.
bool isClosureInSomeInstance(const Unit &U, const clang::ParmVarDecl &Parameter);

/// Has the lambdas in regions capture the globals of which those have private copies, and fills
/// U.CapturedGlobals.
void capturePrivateGlobals(Unit &U);
/// Those of U.CapturedGlobals that are in a lambda's body.
std::vector<const clang::DeclRefExpr *> globalsCapturedBy(const Unit &U,
                                                          const clang::LambdaExpr &Lambda);

/// Walks the calls from U.Regions and U.Routines, fills U.Out.Device, and reports what cannot run
/// on a device with the calls that lead to it. Returns the definitions that device code reaches.
llvm::DenseSet<const clang::FunctionDecl *> prepareDeviceCode(Unit &U);

/// Whether Var is a small object of a deduced type, of which its function's regions only call const
/// members. A kernel can then take it as it takes a lambda.
bool isFunctor(const Unit &U, const clang::VarDecl &Var);

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICECODE_DEVICECODE_H
