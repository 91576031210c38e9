// Everything the front end learns about one translation unit.

#ifndef ACC2CUDA_PROGRAM_PROGRAM_H
#define ACC2CUDA_PROGRAM_PROGRAM_H

#include "acc2cuda/Program/Syntax.h"

#include <deque>
#include <memory>
#include <set>

namespace acc2cuda {

/// A change to the user's text. Edits nest: that of a larger range wraps those inside it, and of
/// two over the same range the first wraps the second. A replacement hides the edits inside it.
struct TextEdit {
  TokenRange Range;
  std::string Before;
  std::string After;
  std::optional<std::string> Replacement;
  /// Before is whole lines, to go above the first token's line and any comment on top of that.
  bool IsAbove = false;
};

struct TemplateParameter {
  /// "class T", with no default.
  std::string Declaration;
  /// "T", or "Ts...".
  std::string Argument;
};

/// A type, alias or constant that a function declares, which its kernels must declare again.
struct LocalDeclaration {
  /// The text is Prefix, these tokens and a semicolon.
  TokenRange Range;
  std::string Prefix;
  /// The bytes of the `#pragma pack` that it stands under; 0 for none.
  unsigned Packing = 0;
  /// Empty for a using-directive, which always applies.
  std::vector<std::string> Names;
  TokenRange Scope;
};

/// Whole lines of text, under a `#pragma pack` of some bytes, or for 0 under none.
inline std::string underPacking(unsigned Bytes, const std::string &Text) {
  return (Bytes != 0 ? "#pragma pack(push, " + std::to_string(Bytes) + ")\n"
                     : "#pragma pack(push)\n#pragma pack()\n") +
         Text + "\n#pragma pack(pop)";
}

/// The class of a member function. Its kernels run a new member, which sees what the function sees.
struct OwningClass {
  /// As a member names it: "Grid".
  std::string Name;
  /// As a definition outside the class names it: "Grid<T>".
  std::string QualifiedName;
  /// One list for each class template around the function, outermost first.
  std::vector<std::vector<TemplateParameter>> TemplateParameters;
  TokenIndex ClosingBrace = 0;
  bool DefinesFunction = false;
  bool ThisIsConst = false;
  /// One set serves all of the class's functions.
  std::shared_ptr<const std::set<std::string>> MemberNames;
};

/// Where a function stands, and so where its kernels go.
struct FunctionScope {
  /// What its kernels are named after.
  std::string Name;
  /// The first token of the declaration at namespace scope that holds the function.
  TokenIndex Top = 0;
  /// Text around a kernel that puts it in the function's namespace, with C++ linkage.
  std::string Open;
  std::string Close;
  std::vector<TemplateParameter> TemplateParameters;
  std::optional<OwningClass> Class;
  std::vector<LocalDeclaration> Locals;

  /// A constant expression that is true in this instantiation alone; empty if none can be written.
  std::string Selector;
  /// Why no kernel can be made here, if none can.
  std::string Obstacle;
};

/// A function that holds directives.
struct AnnotatedFunction {
  const Function *Code = nullptr;
  FunctionScope Place;
  /// Set if it has a routine directive or device code calls it.
  std::optional<Level> AsRoutine;
};

/// A global that routines reach through a pointer in device memory.
struct DeviceGlobal {
  /// How code at the end of the file names it.
  std::string HostName;
  /// The pointer's name. Emit defines it, as `void *`.
  std::string Symbol;
  /// The name in its first declaration, where that is in the user's files.
  std::optional<TokenIndex> Declared;
  /// A constant goes to each device once. Any other, unless a declare directive names it, is
  /// mapped by the regions that need it.
  bool IsConstant = false;
  bool IsInDeclare = false;
  bool IsPointer = false;
  bool IsVector = false;
  /// No device code can change it, or a vector's elements.
  bool IsReadOnly = false;
  /// Some routine does more with it than load it.
  bool MayBeAssigned = false;
};

/// A local class or a lambda, to be defined outside its function: Before, the tokens of Range with
/// the file's edits inside them, and After, as whole lines above a token and any kernels there.
struct HoistedText {
  TextEdit Text;
  TokenIndex Above = 0;
};

/// What a region, with all that it calls, does with the pointers in a variable from outside. It
/// covers every instantiation, so that they can share one text.
struct PointerSummary {
  /// An expression for the table of the pointers that device code loads from the variable, and from
  /// what they lead to, as acc2cuda_follow takes it. Empty if it loads none.
  std::string Table;
  /// The vectors among them, by their paths within the variable: ".data".
  std::vector<std::string> Vectors;
  /// The variable is a pointer that may be followed.
  bool IsFollowed = false;
  /// It is followed only backwards, so it may be one past the end of its array.
  bool IsEnd = false;
  /// It is never followed, and only bounds what starts from the variables with these names.
  std::vector<std::string> Bounds;
  /// It is a function object whose calls may change it.
  bool MayChange = false;
  /// It is, or leads to, an object whose class shows only at run time. Following Table maps it.
  bool IsPolymorphic = false;
  /// It could overflow a kernel's parameters.
  bool IsLarge = false;
};

/// CUDA reserves a thread's stack for every thread that the GPU can hold, so a larger variable is a
/// work array: it gets memory only for the threads that are launched.
constexpr std::uint64_t LargestOnStack = 32ULL * 1024;

/// Whether an initialiser is `{}`, `{0}`, `{{0.0}}` or the like.
inline bool isZeroList(const SourceText &Source, TokenRange Init) {
  for (TokenIndex At = Init.Begin; At < Init.End; ++At)
    if (const Token &Each = Source.Tokens[At];
        Each.Kind == TokenKind::Number ? Each.Text.find_first_not_of("0.fF") != std::string::npos
                                       : Each.Text != "{" && Each.Text != "}")
      return false;
  return !Init.empty() && Source.Tokens[Init.Begin].Text == "{";
}

/// What a file's device code needs beyond CUDA's defaults.
struct DeviceNeeds {
  /// For each thread, if the code is recursive.
  std::uint64_t StackBytes = 0;
  /// For each thread, what the work arrays of routines may take from the heap.
  std::uint64_t WorkBytes = 0;
  bool UsesHeap = false;
  /// The compute directives that reach such a routine, and those that reach another file's.
  std::set<const Directive *> WithWorkArrays;
  std::set<const Directive *> WithImports;
};

/// What it takes for the user's code to compile for the device.
struct DeviceSupport {
  /// Clang compiles it, because nvcc cannot. The text then has none of the stand-ins that nvcc
  /// needs for C++.
  bool IsForClang = false;
  /// The first thing found that nvcc cannot take.
  std::optional<TokenIndex> BeyondNvcc;
  bool HasVirtualCalls = false;
  /// C: the routines that a pointer may lead to, each by its name on the host and in the kernels.
  std::vector<std::pair<std::string, std::string>> PointedRoutines;
  /// For text that is copied into a kernel, and for all of KernelFileDeclarations.
  std::vector<TextEdit> KernelEdits;
  /// For the file itself, in which the routines of C++ serve host and device.
  std::vector<TextEdit> FileEdits;
  /// The parts of the device library that only some files need, such as "print.h".
  std::set<std::string> Headers;
  /// C++: lines that go before all of the user's text.
  std::vector<std::string> Preamble;
  /// C++: in order. One of FileEdits replaces each where it stood.
  std::vector<HoistedText> Hoisted;
  /// C: what the kernels' file must declare before its kernels, in order. Each is its Before, the
  /// tokens of its Range (which may be empty) and its After.
  std::vector<TextEdit> KernelFileDeclarations;
  std::vector<DeviceGlobal> Globals;
  /// Where routines and lambdas name the entries of Globals.
  std::map<TokenIndex, unsigned> GlobalUses;
  /// For each compute directive, the entries of Globals that the routines it calls use.
  std::map<const Directive *, std::set<unsigned>> GlobalsOfRegion;
  /// For each compute directive, by the name in a variable's first declaration. `this` is at the
  /// directive's own first token.
  std::map<const Directive *, std::map<TokenIndex, PointerSummary>> PointersOfRegion;
  /// For each compute directive, the parameter packs that it names, each with an expression for the
  /// table of one element.
  std::map<const Directive *, std::map<std::string, std::string>> PacksOfRegion;
  /// By the linker's names: the routines that device code takes from other files' directives, and
  /// those that it offers.
  std::set<std::string> Imports;
  std::set<std::string> Exports;
  DeviceNeeds Needs;
  /// The calls and constructions that lead to `__pgi_gangidx` or one of its kin.
  std::set<TokenIndex> ThreadIndexUses;
  bool HasRoutines = false;
  bool NeedsDeviceLink = false;
};

struct Program {
  explicit Program(Strictness Mode) : Report(Source, Mode) {}
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program() = default;

  bool IsCxx = false;
  SourceText Source;
  Diagnostics Report;
  std::vector<std::string> SystemFiles;
  /// C: those of them whose functions the kernels' file must copy, and those that lead there.
  std::set<std::string> WantedHeaders;
  /// Whether the file has a `#pragma acc`, even one that did not parse.
  bool HasDirectives = false;
  /// GCC's flags for what the file's pragmas and attributes ask of its device code.
  std::set<std::string> ImpliedFlags;

  /// In source order. One that no function below holds is in a template that nothing instantiates,
  /// or is a routine or declare directive outside functions.
  std::deque<Directive> Directives;
  /// Once for each instantiation.
  std::vector<AnnotatedFunction> Annotated;
  /// Host functions that hold no directive, and lead to some.
  std::vector<AnnotatedFunction> Callers;
  /// The declare directives outside functions.
  std::vector<const Stmt *> GlobalDeclares;
  DeviceSupport Device;

  /// These own the nodes.
  std::deque<Type> Types;
  std::deque<Variable> Variables;
  std::deque<Callee> Callees;
  std::deque<Expr> Expressions;
  std::deque<Stmt> Statements;
  std::deque<Function> Functions;
};

/// The text of `--dump=directives` and `--dump=program`.
std::string dumpDirectives(const Program &P);
std::string dumpProgram(const Program &P);

} // namespace acc2cuda

#endif // ACC2CUDA_PROGRAM_PROGRAM_H
