// Orders the tests so that each need only look for words, never for their absence.

#include "TypeSwitch.h"

#include "Cxx/LocalTypes.h"
#include "llvm/Support/Regex.h"

#include <numeric>

using namespace clang;

namespace acc2cuda {
namespace {

/// In the order of a type's name. A `*` is a word too.
using Words = std::vector<std::string>;

/// The types that have one value and one size.
struct Choice {
  std::string Value;
  std::uint64_t Bytes = 0;
  std::set<Words> Names;
};

/// Prints a type with the names that the lambdas among its template arguments will have.
class Namer : public ConstDynamicRecursiveASTVisitor {
public:
  Namer(const Unit &U, QualType T) : U(U), Text(T.getAsString(U.AST.getPrintingPolicy())) {
    TraverseType(T);
  }

  bool VisitTagType(const TagType *T) override {
    const TagDecl &Tag = *T->getDecl();
    if (!Seen.insert(&Tag).second)
      return true;
    if (isClosure(Tag) && U.Tokens.isUserCode(Tag.getLocation()))
      Text = llvm::join(llvm::split(Text, QualType(T, 0).getAsString(U.AST.getPrintingPolicy())),
                        nameOf(Tag));
    for (const DeclContext *Scope = &Tag; Scope->isRecord(); Scope = Scope->getParent())
      if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        TraverseTemplateArguments(Instance->getTemplateArgs().asArray());
    return true;
  }

  /// Without the places of what has no name.
  std::string text() const {
    static const llvm::Regex Place("\\([a-z ]+ at [^)]*\\)");
    std::string Result = Text;
    while (Place.match(Result))
      Result = Place.sub(" ", Result);
    return Result;
  }

private:
  /// Its class has the template arguments of its function.
  std::string nameOf(const TagDecl &Closure) const {
    std::string Name = " " + hoistedStem(U, Closure) + "+ ";
    const auto *Owner = dyn_cast_or_null<FunctionDecl>(Closure.getParentFunctionOrMethod());
    llvm::raw_string_ostream Stream(Name);
    if (const auto *Arguments =
            Owner != nullptr ? outermostFunction(*Owner).getTemplateSpecializationArgs() : nullptr)
      printTemplateArgumentList(Stream, Arguments->asArray(), U.AST.getPrintingPolicy());
    return Name;
  }

  const Unit &U;
  std::string Text;
  llvm::DenseSet<const Decl *> Seen;
};

Words wordsIn(const Unit &U, QualType T) {
  std::string Text = llvm::join(
      llvm::split(Namer(U, T.getCanonicalType().getUnqualifiedType()).text(), '*'), " * ");
  std::ranges::replace_if(
      Text, [](char C) { return !llvm::isAlnum(C) && !StringRef("_*+").contains(C); }, ' ');
  Words Found;
  for (const StringRef Word : llvm::split(Text, ' ')) {
    // Compilers differ in where they print these, and in the suffixes of numbers.
    if ((Word == "long" || Word == "short") && !Found.empty() && Found.back() == "unsigned")
      Found.pop_back();
    if (!llvm::is_contained(
            {"", "int", "std", "struct", "class", "anonymous", "unnamed", "namespace", "lambda"},
            Word))
      Found.emplace_back(llvm::isDigit(Word.front()) ? Word.take_while(llvm::isDigit) : Word);
  }
  return Found;
}

/// Some of a name's words that no rival has in that order. A long one is the surest to be printed
/// alike.
std::optional<std::string> distinguish(const Words &Name, llvm::ArrayRef<const Words *> Rivals) {
  std::vector<size_t> Longest(Name.size());
  std::iota(Longest.begin(), Longest.end(), 0);
  std::ranges::stable_sort(Longest, std::greater(), [&](size_t At) { return Name[At].size(); });
  std::set<size_t> Needed;
  for (const Words *Rival : Rivals) {
    const auto Fits = [&] {
      auto Next = Rival->begin();
      return llvm::all_of(Needed, [&](size_t At) {
        Next = std::find(Next, Rival->end(), Name[At]);
        if (Next == Rival->end())
          return false;
        ++Next;
        return true;
      });
    };
    if (!Fits())
      continue;
    if (const auto Own = llvm::find_if(
            Longest, [&](size_t At) { return !llvm::is_contained(*Rival, Name[At]); });
        Own != Longest.end()) {
      Needed.insert(*Own);
      continue;
    }
    const std::set<size_t> Earlier = std::exchange(Needed, {Longest.begin(), Longest.end()});
    if (Fits())
      return std::nullopt;
    for (const size_t At : llvm::reverse(Longest))
      if (!Earlier.contains(At) && Needed.erase(At) != 0 && Fits())
        Needed.insert(At);
  }
  return llvm::join(llvm::map_range(Needed, [&](size_t At) { return Name[At]; }), " ");
}

/// A test that holds for as many of Wanted's types as can be told from the others', which it
/// removes.
std::optional<std::string> takeTest(Choice &Wanted, llvm::ArrayRef<Choice> All,
                                    const std::string &Object) {
  const std::string Size = "sizeof(" + Object + ") == " + std::to_string(Wanted.Bytes);
  std::vector<const Words *> Rivals;
  for (const Choice &Other : All)
    if (&Other != &Wanted && Other.Bytes == Wanted.Bytes)
      llvm::append_range(Rivals, llvm::make_pointer_range(Other.Names));
  std::set<std::string> Tests;
  std::erase_if(Wanted.Names, [&](const Words &Name) {
    const std::optional<std::string> Needed = distinguish(Name, Rivals);
    if (Needed)
      Tests.insert("acc2cuda::type_has(" + Object + ", \"" + *Needed + "\")");
    return Needed.has_value();
  });
  if (Tests.empty())
    return std::nullopt;
  return Rivals.empty() ? Size : Size + " && (" + llvm::join(Tests, " || ") + ")";
}

} // namespace

std::optional<std::string> switchOnType(const Unit &U, const std::string &Object,
                                        llvm::ArrayRef<TypeCase> Cases) {
  std::vector<Choice> Left;
  for (const TypeCase &Case : Cases) {
    auto Known = llvm::find_if(Left, [&](const Choice &Each) {
      return Each.Value == Case.Value && Each.Bytes == Case.Bytes;
    });
    if (Known == Left.end())
      Known = Left.insert(Known, {Case.Value, Case.Bytes});
    Known->Names.insert(wordsIn(U, Case.Type));
  }
  std::string Text;
  for (size_t Tries = 0; Left.size() > 1;) {
    if (const auto Test = takeTest(Left.front(), Left, Object)) {
      Text += *Test + " ? " + Left.front().Value + " : ";
      Tries = 0;
    } else if (++Tries == Left.size()) {
      return std::nullopt;
    }
    if (Left.front().Names.empty())
      Left.erase(Left.begin());
    else
      std::ranges::rotate(Left, Left.begin() + 1);
  }
  return Text + Left.front().Value;
}

} // namespace acc2cuda
