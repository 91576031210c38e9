set(frontend_sources Declares.cpp Frontend.cpp Homes.cpp Pragmas.cpp ReadDeclarations.cpp
                     ReadExpressions.cpp ReadStatements.cpp Routines.cpp TokenRecorder.cpp)
include(Device/sources.cmake OPTIONAL)
acc2cuda_layer(Frontend ${frontend_sources} USES Program Clang)
target_precompile_headers(acc2cudaFrontend PRIVATE Clang.h)
