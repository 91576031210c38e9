acc2cuda_unit_test(AnalysisTest DependenceTest.cpp PropertyTest.cpp ScalarsTest.cpp
                   USES acc2cudaAnalysis acc2cudaFrontend)
