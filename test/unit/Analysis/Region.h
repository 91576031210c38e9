// Puts one line of code in a `kernels` region that has plenty of variables to use.

#ifndef ACC2CUDA_TEST_ANALYSIS_REGION_H
#define ACC2CUDA_TEST_ANALYSIS_REGION_H

#include "Snippet.h"

namespace acc2cuda {

/// In the code, `ACC(loop seq)` is a directive and `EACH(i, n)` a loop from 0 to n. What comes
/// before an `@` goes above the function, and what follows a `$` goes after the region. It is C++
/// if it starts with `C++`.
class Region {
public:
  explicit Region(std::string Code) {
    const bool IsCxx = Code.starts_with("C++");
    Code.erase(0, IsCxx ? 3 : 0);
    const size_t At = Code.find('@') + 1;
    const size_t Dollar = std::min(Code.find('$'), Code.size());
    Parsed = parse(std::string(IsCxx ? "extern \"C\"" : "") + R"( double fmax(double, double);
      #define ACC(...) _Pragma(STRING(acc __VA_ARGS__))
      #define STRING(...) #__VA_ARGS__
      #define EACH(i, n) for (int i = 0; i < n; i++)
      double A[100][100], B[100][100], U[100], V[100];
      int g;
      struct Cell { double x, y; int n; double *data; double own[8]; };
      )" + Code.substr(0, At > 0 ? At - 1 : 0) +
                       R"(
      void test(int n, int m, int p, unsigned u, double *a, double *b, double *__restrict r,
                int *index, float *f, double **rows, double (*grid)[100], struct Cell *cells) {
        int i, j, k, t; double s, x; struct Cell cell;
        #pragma acc kernels
        {)" + Code.substr(At, Dollar - At) +
                       "}" + Code.substr(std::min(Dollar + 1, Code.size())) + "}",
                   IsCxx);
  }

  const Function &function() const { return *Parsed->Annotated.back().Code; }
  const Stmt &construct() const { return *findAll(*function().Body, StmtKind::Directive).front(); }
  const Stmt &body() const { return *construct().Children[0]; }
  const Stmt &first() const { return *body().Children[0]; }
  LaunchContext launchContext() const { return launchContextOf(*Parsed, body()); }
  std::string spell(TokenRange Range) const { return Parsed->Source.spell(Range); }

  const Variable &variable(const std::string &Name) const {
    for (const Variable *V : effectsOf(*function().Body).Mentioned)
      if (V->HostName == Name)
        return *V;
    for (const Variable *V : function().Parameters)
      if (V->HostName == Name)
        return *V;
    throw std::invalid_argument("no variable " + Name);
  }

private:
  std::unique_ptr<Program> Parsed;
  AnalysisCache Cache;
};

} // namespace acc2cuda

#endif // ACC2CUDA_TEST_ANALYSIS_REGION_H
