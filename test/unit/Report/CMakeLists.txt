acc2cuda_unit_test(ReportTest ReportTest.cpp USES acc2cudaReport)
