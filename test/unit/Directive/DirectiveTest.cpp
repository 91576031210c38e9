// What the directive parser accepts, tolerates and rejects: one line a case.

#include "Parsed.h"

#include <gtest/gtest.h>

#include <random>

namespace acc2cuda {
namespace {

struct Case {
  std::string Text;
  std::string Expected;
};

void expectStructures(const std::vector<Case> &Cases) {
  for (const auto &[Text, Structure] : Cases) {
    const Parsed Line(Text, Strictness::Strict);
    EXPECT_EQ(Line.messages() + Line.structure(), Structure) << Text;
  }
}

/// Each text has a `$` where its first error must point.
void expectErrors(const std::vector<Case> &Cases) {
  for (const auto &[Marked, Words] : Cases) {
    const std::string Rest = Marked.substr(Marked.find('$') + 1);
    const Parsed Line(Marked.substr(0, Marked.find('$')) + Rest);
    EXPECT_EQ(Line.structure(), "rejected") << Marked;
    EXPECT_TRUE(Line.messages().starts_with("error at '" + Rest + "': ") &&
                Line.messages().find(Words) != std::string::npos)
        << Marked << "\n"
        << Line.messages();
  }
}

TEST(Directive, ReadsEveryDirectiveAndClause) {
  expectStructures({
      {"parallel", "parallel"},
      {"parallel if(c) self async wait", "parallel if{c} self async wait"},
      {"parallel num_gangs(a, b, 2) num_workers(4)", "parallel num_gangs{a}{b}{2} num_workers{4}"},
      {"serial self(n < 9) private(a), firstprivate(b)",
       "serial self{n < 9} private{a} firstprivate{b}"},
      {"kernels default(none) vector_length(n)", "kernels default.none vector_length{n}"},
      {"parallel loop gang worker vector auto", "parallel loop gang worker vector auto"},
      {"serial loop seq default(present)", "serial loop seq default.present"},
      {"kernels loop gang(num:n, static:*)", "kernels loop gang{n}.static{}"},
      {"kernels loop worker(num:2) vector(length:n)", "kernels loop worker{2} vector{n}"},
      {"loop gang(dim:2, static:4) independent", "loop gang.dim{2}.static{4} independent"},
      {"loop gang(num) vector(length)", "loop gang{num} vector{length}"},
      {"loop collapse(force:2) tile(*, 8)", "loop collapse.force{2} tile{}{8}"},
      {"loop reduction(max:a, b) reduction(&&:c)", "loop reduction.max{a}{b} reduction.&&{c}"},
      {"loop private(a, a) reduction(+:s, s)", "loop private{a} reduction.+{s}"},
      {"parallel loop firstprivate(a) private(a)", "parallel loop firstprivate{a} private{a}"},
      {"data no_create(a) deviceptr(p) attach(s.q)", "data no_create{a} deviceptr{p} attach{s.q}"},
      {"data copyin(a) copyout(a) present(b)", "data copyin{a} copyout{a} present{b}"},
      {"data pcopy(a) present_or_copyin(b) pcreate(c)", "data copy{a} copyin{b} create{c}"},
      {"data copy(always, capture: a)", "data copy.in.out.capture{a}"},
      {"data copyout(alwaysout, zero: a)", "data copyout.zero.out{a}"},
      {"data copyin(readonly, zero)", "data copyin{readonly}{zero}"},
      {"enter data copyin(readonly, alwaysin: a)", "enter data copyin.readonly.in{a}"},
      {"exit data delete(a) detach(p) finalize", "exit data delete{a} detach{p} finalize"},
      {"host_data use_device(a) if_present", "host_data use_device{a} if_present"},
      {"update self(a) host(b) device(c)", "update host{a} host{b} device{c}"},
      {"wait", "wait wait"},
      {"wait(1, q) async(2) if(c)", "wait wait{1}{q} async{2} if{c}"},
      {"wait(devnum: c ? 0 : 1 : queues: 2)", "wait wait{2}.devnum{c ? 0 : 1}"},
      {"init device_type(host, NVIDIA)", "init device_type{host}{nvidia}"},
      {"shutdown dtype(acc_device_nvidia) if(c)", "shutdown device_type{nvidia} if{c}"},
      {"set default_async(1) device_num(n)", "set default_async{1} device_num{n}"},
      {"cache(readonly: a[i:2], b[i])", "cache cache.readonly{a}[{i}{2}]{b}[{i}]"},
      {"atomic", "atomic"},
      {"atomic update if(c)", "atomic update if{c}"},
      {"declare device_resident(a) link(b)", "declare device_resident{a} link{b}"},
      {"routine(ns::f) seq bind(\"g\") nohost", "routine.name{ns::f} seq bind{g} nohost"},
      {"routine gang(dim:2) bind(ns::g)", "routine gang.dim{2} bind{ns::g}"},
  });
}

TEST(Directive, TellsTheKindsOfColonAndCommaApart) {
  expectStructures({
      {"data copy(a[:n], b[1:], c[:])", "data copy{a}[{}{n}]{b}[{1}{}]{c}[{}{}]"},
      {"data copy(s[i].a[0:n][2])", "data copy{s[i].a}[{0}{n}][{2}]"},
      {"data copy(this[0:1], p->q->a[0:n])", "data copy{this}[{0}{1}]{p->q->a}[{0}{n}]"},
      {"data copy(v.data()[0:f(a, b)])", "data copy{v.data()}[{0}{f(a, b)}]"},
      {"data copy((*p)[0:n], *q, *r[1])", "data copy{(*p)}[{0}{n}]{*q}{*r[1]}"},
      {"data copy(::a[::n:m])", "data copy{::a}[{::n}{m}]"},
      {"data copy(a[ns::lo:n], b[0: ::n])", "data copy{a}[{ns::lo}{n}]{b}[{0}{::n}]"},
      {"data copy(a[c ? 1 : 2:d ? e ? 3 : 4 : 5])", "data copy{a}[{c ? 1 : 2}{d ? e ? 3 : 4 : 5}]"},
      {"data copy(a[c ? 1 : 2])", "data copy{a}[{c ? 1 : 2}]"},
      {"data copy(a[at[i]:at[i + 1]])", "data copy{a}[{at[i]}{at[i + 1]}]"},
      {"data copy(T<A, B<C, D>>::a[0:n], b)", "data copy{T<A, B<C, D>>::a}[{0}{n}]{b}"},
      {"data copy(a[0:size<A, B>()])", "data copy{a}[{0}{size<A, B>()}]"},
      {"parallel if(is_same_v<A, B>)", "parallel if{is_same_v<A, B>}"},
      {"wait(a < b, c > d)", "wait wait{a < b}{c > d}"},
      {"wait(a < b ? 1 : 2, c > (d))", "wait wait{a < b ? 1 : 2}{c > (d)}"},
  });
}

TEST(Directive, KeepsTheClausesForNvidia) {
  expectStructures({
      {"parallel async(1) dtype(nvidia) async(2)", "parallel async{2}"},
      {"parallel async(1) dtype(radeon) async(2)", "parallel async{1}"},
      {"parallel dtype(*) async(1) dtype(host) async(2)", "parallel async{1}"},
      {"parallel dtype(*) async(1) dtype(host, gpu) wait(2)", "parallel wait{2}"},
      {"parallel dtype(*) async(1) dtype(nvidia)", "parallel"},
      {"parallel wait(1) wait(2) dtype(nvidia) wait(3) wait(4)", "parallel wait{3} wait{4}"},
      {"loop gang dtype(nvidia) vector dtype(xeonphi) seq", "loop gang vector"},
      {"loop gang vector collapse(2) dtype(nvidia) seq", "loop collapse{2} seq"},
      {"routine gang dtype(nvidia) vector", "routine vector"},
  });
}

TEST(Directive, ListsItsExpressionsInOrder) {
  EXPECT_EQ(
      Parsed("kernels loop copy(a[:n], s.b[i:]) wait(devnum:d:q) gang(static:c, g) tile(*, t)")
          .expressions(),
      "{a}{n}{s.b}{i}{d}{q}{c}{g}{t}");
}

TEST(Directive, TakesWildSpellingsAsMeantUnlessStrict) {
  const struct {
    std::string Text, Structure, Words;
  } Cases[] = {
      {"routine", "routine seq", "[routine seq]"},
      {"routine(f) nohost", "routine.name{f} nohost seq", "[routine(f) nohost seq]"},
      {"routine vector(32)", "routine vector", "[vector]"},
      {"parallel tile(4, 4)", "parallel tile{4}{4}", "[#pragma acc loop tile(4, 4)]"},
      {"parallel loop gang(8)", "parallel loop gang{8}", "[gang num_gangs(8)]"},
      {"serial loop vector(8)", "serial loop vector{8}", "has no effect"},
      {"kernels loop num_workers(2) worker(4)", "kernels loop num_workers{2} worker{4}",
       "keep one"},
      {"loop reduction(-:x)", "loop reduction.+{x}", "[+]"},
      {"parallel num_gangs[0](n) num_gangs[1](m) async", "parallel async", "'num_gangs[1]'"},
      {"loop gang[1] worker[1]", "loop", "'worker[1]' is not OpenACC"},
      {"host_data use_device(a[0:n])", "host_data use_device{a}", "[a]"},
      {"data copy(a, )", "data copy{a}", "comma"},
      {"data if(c)", "data if{c}", "maps nothing"},
      {"wait;", "wait wait", "remove it"},
      {"wait(devnum:1)", "wait wait.devnum{1}", "every queue"},
  };
  for (const auto &[Text, Structure, Words] : Cases) {
    const Parsed Line(Text);
    EXPECT_EQ(Line.structure(), Structure) << Text;
    EXPECT_NE(Line.messages().find(Words), std::string::npos) << Line.messages();
    EXPECT_EQ(Parsed(Text, Strictness::Strict).structure(), "rejected") << Text;
  }
}

TEST(Directive, SuggestsWhatWasMeant) {
  expectErrors({
      {"$paralel loop", "did you mean 'parallel'? [parallel]"},
      {"$kernel", "[kernels]"},
      {"$enter_data copyin(a)", "[enter data]"},
      {"$enter copyin(a)", "[enter data]"},
      {"$region", "expected 'parallel', 'serial'"},
      {"$end parallel", "ends with its statement"},
      {"parallel $lop", "[loop]"},
      {"parallel async $loop", "straight after"},
      {"data $copy_in(a)", "[copyin]"},
      {"loop $reducton(+:s)", "[reduction]"},
      {"update $slef(a)", "[self]"},
      {"loop $frobnicate", "unknown clause 'frobnicate' on 'loop'"},
      {"data copyin($read_only: a)", "[readonly]"},
      {"set device_type($nvida)", "[nvidia]"},
  });
  EXPECT_TRUE(Parsed("loop dtype(nvida) gang").messages().ends_with("[nvidia]\n"));
}

TEST(Directive, RejectsBrokenSyntax) {
  expectErrors({
      {"data copy$(a[0:n]", "no matching ')'"},
      {"data copy(a$[0:n)", "no matching ']'"},
      {"data copy(a)$)", "closes nothing"},
      {"data$(a)", "takes clauses"},
      {"data copy(a) $+", "expected a clause"},
      {"data $copy", "'copy(variables)'"},
      {"data copy($)", "expected a variable"},
      {"data copy(a,$,b)", "expected a variable"},
      {"data copy($&a)", "expected a variable"},
      {"data copy(a[0:n] $b)", "expected ','"},
      {"data copy($a + 1)", "not a variable"},
      {"data copy($a.)", "not a variable"},
      {"data copy(a$[])", "empty brackets"},
      {"data copy(a[0$::n])", "one colon"},
      {"data copy(a[lo$::])", "one colon"},
      {"data copy(a[0:n$:2])", "no stride"},
      {"data copy(a[0:n$, 0:m])", "one pair of brackets"},
      {"data copy(a$(1:n))", "square brackets"},
      {"data copy(a[0:$-1])", "negative"},
      {"data copy(s[0:n]$.a)", "member"},
      {"data copy($*p[0:n])", "(*p)[start:length]"},
      {"data present($zero: a)", "no modifier"},
      {"data copyin($alwaysout: a)", "modifier"},
      {"enter data copyin($capture: a)", "data and compute constructs"},
      {"data attach($p[0:n])", "[p]"},
      {"data default($shared)", "'none' or 'present'"},
      {"loop reduction($s)", "reduction(+:sum)"},
      {"loop reduction($/:s)", "unknown reduction operator"},
      {"loop seq$(1)", "no argument"},
      {"loop collapse($0)", "at least 1"},
      {"loop tile(4, $-1)", "at least 1"},
      {"loop gang(dim:$4)", "1, 2 or 3"},
      {"loop gang(dim:1, $dim:2)", "at most one"},
      {"loop vector($num:4)", "not a modifier"},
      {"parallel if(a$, b)", "one expression"},
      {"parallel async($)", "expected an expression"},
      {"parallel num_gangs($*)", "expected an expression"},
      {"routine($f, g) seq", "one function"},
      {"routine seq bind($1)", "name of a function"},
      {"init device_type($*)", "name of a device type"},
      {"$cache", "needs parentheses"},
  });
}

TEST(Directive, RejectsIllegalCombinations) {
  expectErrors({
      {"data copy(b) $private(a)", "belongs on 'parallel', 'serial' or 'loop'"},
      {"serial $num_gangs(2)", "not allowed on 'serial'"},
      {"enter data $copy(a)", "not allowed"},
      {"loop $cache(a)", "directive of its own"},
      {"parallel if(a) $if(b)", "only once"},
      {"loop gang $seq", "cannot be combined with 'gang'"},
      {"loop auto $independent", "cannot be combined"},
      {"routine gang $vector", "cannot be combined"},
      {"atomic read $write", "cannot be combined"},
      {"loop dtype(radeon) gang $gang", "only once"},
      {"parallel dtype(nvidia) $copy(a)", "cannot follow 'device_type'"},
      {"parallel num_gangs(1, 2, 3, $4)", "at most three"},
      {"kernels num_gangs(1, $2)", "one number"},
      {"kernels loop $gang(dim:1)", "not allowed in 'kernels'"},
      {"loop $gang(4, dim:1)", "both"},
      {"parallel num_gangs(2, 2) $reduction(+:s)", "one dimension"},
      {"loop gang(dim:2) $reduction(+:s)", "dimension 2 or 3"},
      {"parallel private(a) firstprivate($a)", "already in 'private(a)'"},
      {"loop reduction(+:s) reduction(*:$s)", "already in"},
      {"declare create(a) copyin($a)", "already in"},
      {"set $device_type(host, nvidia)", "one device type"},
      {"$update async", "needs 'self', 'host' or 'device'"},
      {"$enter data if(c)", "needs 'copyin', 'create' or 'attach'"},
      {"$exit data finalize", "needs"},
      {"$host_data if(c)", "needs 'use_device'"},
      {"$set if(c)", "needs"},
      {"$declare", "needs"},
  });
}

TEST(Directive, ReportsEveryBadClauseOfALine) {
  EXPECT_EQ(std::ranges::count(Parsed("parallel copi(a) seq if()").messages(), '\n'), 3);
}

TEST(Directive, RejectsRandomTextOnlyWithAnError) {
  const std::vector<std::string> Starts = {"",           "parallel loop",   "data copy(",
                                           "wait(",      "routine",         "cache(",
                                           "loop gang(", "loop reduction(", "routine bind("};
  const std::vector<std::string> Pieces = {"(",   ")",      "[",     "]",    "<",   ">", ":",
                                           "::",  ",",      "?",     "*",    ".",   "a", "1",
                                           "dim", "devnum", "dtype", "gang", "copy"};
  std::mt19937 Random(GTEST_FLAG_GET(random_seed));
  for (int Round = 0; Round < 20000; ++Round) {
    std::string Text = Starts[Random() % Starts.size()];
    const bool NeedsClosing = Text.ends_with('(');
    for (unsigned Count = Random() % 7; Count > 0; --Count)
      Text += " " + Pieces[Random() % Pieces.size()];
    const Parsed Line(NeedsClosing ? Text + ")" : Text);
    ASSERT_EQ(Line.structure() == "rejected", Line.messages().find("error at") != std::string::npos)
        << Text;
  }
}

} // namespace
} // namespace acc2cuda
