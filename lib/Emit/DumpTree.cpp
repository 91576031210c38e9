// Prints trees apart from their files: node by node, or to compare them.

#include "Launcher.h"

namespace acc2cuda {

namespace {

std::string joined(const Edits &Changes) {
  std::string Text;
  for (const TextEdit &Each : Changes)
    Text += Each.Before + Each.Replacement.value_or(" ... ") + Each.After + " ";
  return Text;
}

/// What N adds to the output, on one line.
std::string ownText(const Printer &W, const Node &N) {
  if (N.is<op::UserCode>())
    return "";
  Edits Own;
  std::string Text;
  if (N.Range.empty() || N.is<op::Bind>())
    Text = llvm::join(W.lines(N), " ") + " ";
  else
    W.edit(N, Own);
  const Definitions Defined = std::exchange(W.Defined, {});
  Text = layOut(Text + joined(Own) + Defined.Separate + joined(Defined.InFile), W.E.P.Source);
  Lines Words;
  for (const llvm::StringRef Line : llvm::split(Text, '\n'))
    if (!Line.starts_with("#line") && !Line.trim().empty() && !Line.ltrim().starts_with("//"))
      Words.emplace_back(Line.trim());
  return Words.empty() || Words == Lines{"..."} ? "" : ": " + llvm::join(Words, " ");
}

void dump(const Printer &W, const Node &N, unsigned Depth, std::string &Text) {
  const SourceText &Source = W.E.P.Source;
  Text += std::string(2 * Depth, ' ') + N.info().Name;
  if (!N.Range.empty()) {
    const unsigned First = Source.position(N.Range.Begin).Line;
    const unsigned Last = Source.position(N.Range.End - 1).Line;
    Text += " @" + std::to_string(First) + (Last != First ? "-" + std::to_string(Last) : "");
  }
  Text += ownText(W, N) + "\n";
  Printer Inner = W.within(N);
  std::optional<Launcher> Own;
  if (N.is<op::Launch>()) {
    Inner.Launch = &Own.emplace(W.E, N);
    Definitions Unused;
    Printer{.E = W.E, .Defined = Unused, .Launch = Inner.Launch}.linesOfChildren(N);
  }
  for (const Node &Child : N.Children)
    dump(Inner, Child, Depth + 1, Text);
}

} // namespace

std::string dump(const Program &P, const Module &M, const CodegenOptions &Options) {
  Emitter E(P, Options);
  Definitions Defined;
  const Printer OnHost{.E = E, .Defined = Defined, .IsShallow = true};
  std::string Text;
  for (const FunctionTree &F : M.Functions) {
    Text += "function " + F.Source->Code->Name + "\n";
    dump(OnHost, F.Host, 1, Text);
    if (!F.Routine)
      continue;
    Printer OnDevice = OnHost;
    OnDevice.DeviceBody = OnDevice.To = F.Routine->Range.Begin;
    Text += "routine " + F.Source->Code->Name + "\n";
    dump(OnDevice, *F.Routine, 1, Text);
  }
  for (const Node &Each : M.GlobalDeclares)
    dump(OnHost, Each, 0, Text);
  for (const Node &Each : M.Fusions)
    Text += Each.info().Name + ownText(OnHost, Each) + "\n";
  for (const std::string &Mark : deferrableMarks(M))
    Text += Mark + "\n";
  return Text;
}

TextKey makeTextKey(const Program &P, const CodegenOptions &Options) {
  return [E = std::make_shared<Emitter>(P, Options)](const Node &N) {
    Definitions Defined;
    std::string Key;
    if (N.is<op::Construct>())
      Key = lines(Printer{*E, Defined}.within(N).lines(N.Children.front()));
    else
      Printer{*E, Defined, N.Range.Begin, nullptr, nullptr, N.Range.Begin}.edit(N, Defined.InFile);
    for (const TextEdit &Each : Defined.InFile)
      Key +=
          std::to_string(Each.Range.Begin) + " " + std::to_string(Each.Range.End) + joined({Each});
    return Key + Defined.Separate;
  };
}

} // namespace acc2cuda
