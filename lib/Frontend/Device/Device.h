// What the passes that make code fit for the device share.
//
//   regions, routines --CallGraph--> sites --C: Dialect, Carried--> edits and declarations
//                                          --C++: Annotate, Closures-->

#ifndef ACC2CUDA_LIB_FRONTEND_DEVICE_DEVICE_H
#define ACC2CUDA_LIB_FRONTEND_DEVICE_DEVICE_H

#include "../DeviceCode.h"
#include "llvm/ADT/SetVector.h"

namespace acc2cuda {

/// The words of a list with one space between them.
llvm::StringSet<> wordsOf(llvm::StringRef List);

// Editor.cpp

/// Collects edits, once each however many instantiations ask, and files each under the copy of the
/// text that the device runs: the kernel's for a region and for C, else the file's own.
class Editor {
public:
  explicit Editor(const Unit &U);

  /// Whether a place is in the text of a compute region.
  bool isInRegion(clang::SourceLocation Loc) const;

  /// These do nothing outside the user's files.
  void wrap(clang::SourceRange Range, std::string Before, std::string After = "");
  void wrap(TokenRange Range, std::string Before, std::string After = "");
  void replace(clang::SourceRange Range, std::string Text);
  void replace(TokenRange Range, std::string Text);
  /// Writes a C cast in front of an expression.
  void cast(const clang::Expr &E, const std::string &Type);
  /// Keeps only Kept of Whole, between Before and After.
  void keepOnly(clang::SourceRange Whole, clang::SourceRange Kept, std::string Before,
                std::string After);
  /// For the host's text too.
  void addEverywhere(const TextEdit &Edit);
  void addToKernels(const TextEdit &Edit);

  /// The tokens on one line, with the edits made so far.
  std::string render(clang::SourceRange Range) const;

  /// Hands the edits to the program.
  void finish();

private:
  bool isForKernels(TokenIndex Index) const;
  void add(const TextEdit &Edit);
  void add(const TextEdit &Edit, std::vector<TextEdit> &List);

  const Unit &U;
  std::set<TokenRange> Regions;
  std::vector<TextEdit> Kernel;
  std::vector<TextEdit> File;
  std::set<std::tuple<bool, TokenRange, std::string, std::string, std::optional<std::string>>> Seen;
};

// Names.cpp

/// How code at the end of the file names a global.
std::string hostName(const Unit &U, const clang::VarDecl &V);
/// The name of the pointer through which routines reach a global.
std::string symbolOf(const Unit &U, const clang::VarDecl &V);
/// The name that a bind clause gives to a function's device code; empty if there is none.
std::string boundName(const Unit &U, const clang::FunctionDecl &F);

// Sites.cpp

/// A piece of code that runs on the device: a compute region or a function's definition.
struct Site {
  const RegionSite *Region = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  /// False in a system header, whose text cannot be edited.
  bool IsUsers = true;
  /// The first call found that leads here.
  const Site *Caller = nullptr;
  clang::SourceLocation CalledAt;
  llvm::SetVector<const Site *> Callees;
  /// The canonical declarations of the globals that it reaches other than as kernel parameters.
  llvm::SetVector<const clang::VarDecl *> Globals;

  /// The places in it that already have an error.
  mutable llvm::DenseSet<clang::SourceLocation> Refused;

  const clang::Stmt *body() const { return Region != nullptr ? Region->Body : Function->getBody(); }
};

/// Reports an error at the user's line nearest to Loc, with the calls that lead there.
void refuse(const Unit &U, const Site &In, clang::SourceLocation Loc, const std::string &Message);

using StmtVisitor = llvm::function_ref<void(const clang::Stmt &S, const clang::Stmt *Parent)>;

/// Visits what runs when a site does, parents first: implicit code and default arguments, and not
/// directives, the operands of sizeof, discarded branches or the bodies of lambdas.
void forEachEvaluated(const Unit &U, const Site &In, StmtVisitor Visit);

/// Whether a constexpr function makes its own copy of a table, since the compiler, which may run it
/// too, cannot read device memory.
bool isCopiedConstant(const Unit &U, const Site &In, const clang::VarDecl &Var);

/// The global that an expression names, if a site must fetch it from device memory.
const clang::VarDecl *fetchedGlobal(const Unit &U, const Site &In, const clang::Stmt &S);

bool isVirtualCall(const clang::CallExpr &Call);
/// The one function that a virtual call can reach, or null.
const clang::CXXMethodDecl *finalOverrider(const clang::CallExpr &Call);

/// The variable or static member that an expression names, or null.
const clang::VarDecl *namedVariable(const clang::Stmt &S);

/// The statement of an atomic directive, if S is one's marker.
const clang::Stmt *atomicStatement(const Unit &U, const clang::Stmt &S);
/// What an assignment, `++` or `--` changes, or null.
const clang::Expr *targetOf(const clang::Stmt &S);

/// Whether other files may call a function's device code.
bool isExported(const Unit &U, const clang::FunctionDecl &F);

/// Whether the user wrote a CUDA keyword such as `__device__` on a declaration.
bool hasCudaKeyword(const Unit &U, const clang::FunctionDecl &F, llvm::StringRef Keyword);

// CallGraph.cpp

struct CallGraph {
  std::deque<Site> Sites;
  /// Routines that device code calls and another file defines.
  llvm::SetVector<const clang::FunctionDecl *> Imported;
};

/// Follows every call, and reports what no device can run.
CallGraph buildCallGraph(const Unit &U);

// Library.cpp

/// How the device gets a function that the user does not define.
struct Provision {
  enum class Kind : std::uint8_t {
    Missing,
    /// CUDA has it.
    Native,
    /// A call must name Name instead, which does what the body does.
    Renamed,
    /// A member of a container, to be called on acc2cuda::view of the object.
    Viewed,
    /// An operation on std::complex, to be done on acc2cuda::Complex. A function's is Name.
    Complex,
    /// nvcc compiles its body.
    Compiled,
  };
  Kind How = Kind::Missing;
  std::string Name;
};

/// Whether a function belongs to the compiler or its libraries, whoever declared it.
bool isLibraryFunction(const Unit &U, const clang::FunctionDecl &F);
Provision provisionOf(const Unit &U, const clang::FunctionDecl &F);
/// Why a Missing function cannot be called, and what to do instead.
std::string explainMissing(const clang::FunctionDecl &F);

/// Whether CUDA's headers declare a function, variable or type of this name at file scope.
bool isTakenByCuda(llvm::StringRef Name);
bool isStdClass(clang::QualType T, llvm::StringRef Name);

// Types.cpp

/// A type as device code writes it. In a C file that is the C++ of the kernels' file.
Spelling spellType(const Unit &U, clang::QualType T);
/// The same, as a cast writes it.
std::string typeName(const Unit &U, clang::QualType T);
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

/// An array whose size is not a constant, or a pointer to one.
struct VlaShape {
  /// The first element type of constant size.
  clang::QualType Element;
  /// The dimensions after the first, outermost first.
  std::vector<const clang::ArrayType *> Rows;
};
std::optional<VlaShape> vlaShapeOf(const clang::ASTContext &AST, clang::QualType T);

// Uses.cpp

/// Points the calls and the globals in the user's sites at what the device has in their place.
void redirectUses(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Numbers.cpp

/// Gives complex and long double arithmetic in the user's sites the types that stand in for them.
void lowerNumbers(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Wrapping.cpp

/// Under -fwrapv, which nvcc lacks, makes signed arithmetic in the user's sites wrap around.
void wrapSignedArithmetic(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Alignment.cpp

/// Has the user's sites read and write by bytes what may not be aligned as a GPU requires.
void guardUnalignedAccesses(const Unit &U, const CallGraph &Graph, Editor &Edits);

// LocalLayouts.cpp

/// C++: writes into the text of local types what shapes their layout from outside it, since that
/// text is copied or moved.
void keepLocalLayouts(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Attributes.cpp

/// Passes on to the device, or refuses, what pragmas and attributes change in the meaning of code.
void followAttributes(const Unit &U, const CallGraph &Graph);

// Dialect.cpp, Carried.cpp

/// What a piece of C needs declared before it.
struct Mentions {
  std::vector<clang::QualType> Types;
  llvm::SetVector<const clang::ValueDecl *> Values;
};

/// Makes a body or an initialiser mean in C++ what it means in C. Errors are charged to In.
Mentions translateDialect(const Unit &U, const Site &In, const clang::Stmt &Code, Editor &Edits);
/// Whether device code holds a T as an acc2cuda::Vla.
bool hasVariableRows(const clang::ASTContext &AST, clang::QualType T);
/// The expression that makes an acc2cuda::Vla of type T from an address.
std::string viewAsVla(const Unit &U, const Editor &Edits, clang::QualType T,
                      const std::string &Pointer);
/// Whether the kernels' file of a C file holds its own copy of a constant global.
bool isCarriedTable(const Unit &U, const clang::VarDecl &V);
void prepareC(const Unit &U, const CallGraph &Graph, Editor &Edits);

// NvccFaults.cpp

/// Whether nvcc would optimise away the result: it takes a `const` or `pure` function to write
/// nothing, even where the function returns a class by writing it to its caller's memory.
bool losesResult(const clang::FunctionDecl &F);
/// What opens an unnamed namespace in Scope, up to the brace. nvcc's launch stubs give all of them
/// one name, so one that they could confuse with another gets a name of its own.
std::string unnamedNamespaceIn(const Unit &U, const clang::DeclContext &Scope);
void avoidNvccFaults(const Unit &U, const CallGraph &Graph, Editor &Edits);

// Annotate.cpp, Closures.cpp

void prepareCxx(const Unit &U, const CallGraph &Graph, Editor &Edits);
/// Turns the lambdas and local classes that host code hands to kernels into classes that a kernel
/// can be instantiated with.
void hoistClosures(const Unit &U, const CallGraph &Graph, Editor &Edits);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_FRONTEND_DEVICE_DEVICE_H
