// The edits that make C compile as C++ and keep its meaning.

#ifndef ACC2CUDA_LIB_DEVICECODE_C_DIALECT_H
#define ACC2CUDA_LIB_DEVICECODE_C_DIALECT_H

#include "../DevicePasses.h"

namespace acc2cuda {

/// What a piece of C needs declared before it.
struct Mentions {
  std::vector<clang::QualType> Types;
  llvm::SetVector<const clang::ValueDecl *> Values;
};

/// Makes a body or an initialiser mean in C++ what it means in C. Errors are charged to In.
Mentions translateDialect(const Unit &U, const Site &In, const clang::Stmt &Code, Editor &Edits);

// Conversions.cpp

bool isComparison(const clang::Stmt *S);
/// Whether a conversion must be written out.
bool needsCast(const Unit &U, const clang::ImplicitCastExpr &E, const clang::Stmt *Parent);
/// Has an operation on `_Float16` give a float, as it does in C until it is assigned or cast.
void keepExcessPrecision(const clang::Expr &E, Editor &Edits);
/// Cuts an operation's result to the width of the bit-fields in it, where GCC does.
void keepBitFieldWidth(const Unit &U, const clang::Expr &E, Editor &Edits);

// Declarators.cpp

/// A definition, and the attributes that follow its closing brace.
TokenRange withAttributes(const Unit &U, const clang::TagDecl &Tag);
void redeclareIfNeeded(const Unit &U, const clang::DeclStmt &S, const clang::Stmt *Parent,
                       llvm::ArrayRef<Jump> Jumps, Editor &Edits);

// Initialisers.cpp

/// Gives a list every element in its place, since C++ takes few designators. The elements must
/// have their edits already.
void putInOrder(const Unit &U, const Site &In, const clang::InitListExpr &List, Editor &Edits);
/// C lets a string fill its array and lose its final null.
void spellOutUnterminated(const Unit &U, const clang::StringLiteral &E, Editor &Edits);
/// C++ has compound literals too, but as temporaries, whose address cannot be taken or kept. Path
/// leads to E from the code that begins at Start.
void giveStorage(const Unit &U, const clang::CompoundLiteralExpr &E,
                 llvm::ArrayRef<const clang::Stmt *> Path, TokenIndex Start, Editor &Edits);

// VariableArrays.cpp

/// Whether device code holds a T as an acc2cuda::Vla.
bool hasVariableRows(const clang::ASTContext &AST, clang::QualType T);
/// The expression that makes an acc2cuda::Vla of type T from an address.
std::string viewAsVla(const Unit &U, const Editor &Edits, clang::QualType T,
                      const std::string &Pointer);
/// A length that a declaration gave is computed again at a conversion, and must still be the same.
void checkRowLength(const Unit &U, const Site &In, const clang::Expr &Length,
                    const clang::CastExpr &Conversion);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_C_DIALECT_H
