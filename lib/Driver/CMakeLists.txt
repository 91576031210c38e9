acc2cuda_layer(Driver
  Arguments.cpp Banner.cpp Commands.cpp Depfile.cpp Devices.cpp Files.cpp NvidiaFlags.cpp
  Objects.cpp Options.cpp PlanJobs.cpp Process.cpp RunJobs.cpp Scan.cpp Toolchain.cpp
  USES Source)
target_link_libraries(acc2cudaDriver PRIVATE ${CMAKE_DL_LIBS})
