acc2cuda_unit_test(DriverTest OptionsTest.cpp JobsTest.cpp USES acc2cudaDriver)
