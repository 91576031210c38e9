acc2cuda_unit_test(TreesTest HostExprTest.cpp LowerTest.cpp PassesTest.cpp PrinterTest.cpp
                   TimeLoopTest.cpp TreeTest.cpp
                   USES acc2cudaFrontend acc2cudaLower acc2cudaPasses)
