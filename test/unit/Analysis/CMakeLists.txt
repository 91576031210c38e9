acc2cuda_unit_test(AnalysisTest AliasTest.cpp DependenceTest.cpp PropertyTest.cpp ScalarsTest.cpp
                   USES acc2cudaAnalysis acc2cudaFrontend)
