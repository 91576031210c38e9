// How generated code names globals, routines and types, and where it can.

#ifndef ACC2CUDA_LIB_DEVICECODE_DEVICENAMES_H
#define ACC2CUDA_LIB_DEVICECODE_DEVICENAMES_H

#include "acc2cuda/DeviceCode/DeviceCode.h"

namespace acc2cuda {

/// How code at the end of the file names a global.
std::string hostName(const Unit &U, const clang::VarDecl &V);
/// The name of the pointer through which routines reach a global.
std::string symbolOf(const Unit &U, const clang::VarDecl &V);
/// The name that a bind clause gives to a function's device code; empty if there is none.
std::string boundName(const Unit &U, const clang::FunctionDecl &F);

// DeviceTypes.cpp

/// A type as device code writes it. In a C file that is the C++ of the kernels' file.
Spelling spellType(const Unit &U, clang::QualType T);
/// The same, as a cast writes it.
std::string typeName(const Unit &U, clang::QualType T);
/// What T leads to through references, pointers and arrays.
const clang::Type &leafOf(clang::QualType T);
/// Whether an object of type T, or any of its members, bases or elements, passes a test.
bool hasPart(clang::QualType T, bool (*Test)(const clang::Type &));
/// Whether T, or what it leads to through pointers and arrays, needs a stand-in on the device.
bool hasStandIn(clang::QualType T);
/// A pointer or a reference, as Mark says.
Spelling pointerTo(const Spelling &Target, const std::string &Mark);

/// Whether code just above Top, outside any class, can name a type.
bool isNameableAt(const Unit &U, clang::QualType T, TokenIndex Top);
/// The function, itself not local to another, that holds a lambda or a local class's member.
const clang::FunctionDecl &outermostFunction(const clang::FunctionDecl &F);
/// The declaration in a template's text that D was instantiated from, or D.
const clang::ValueDecl &asWritten(const clang::ValueDecl &D);

/// The bytes of the `#pragma pack` that a type is defined under; 0 for none.
unsigned packingOf(const clang::Decl &D);

/// An array whose size is not a constant, or a pointer to one.
struct VlaShape {
  /// The first element type of constant size.
  clang::QualType Element;
  /// The dimensions after the first, outermost first.
  std::vector<const clang::ArrayType *> Rows;
};
std::optional<VlaShape> vlaShapeOf(const clang::ASTContext &AST, clang::QualType T);

// FunctionScopes.cpp

/// The first token of a declaration, before any attributes and template headers.
TokenIndex firstTokenOf(const Unit &U, const clang::Decl &D);

/// The first token of the declaration at namespace scope that holds D.
TokenIndex topOf(const Unit &U, const clang::Decl &D);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_DEVICENAMES_H
