acc2cuda_layer(Frontend
  Declares.cpp Frontend.cpp Homes.cpp Pragmas.cpp Quiet.cpp ReadDeclarations.cpp
  ReadExpressions.cpp ReadStatements.cpp Routines.cpp TokenRecorder.cpp
  Device/Annotate.cpp Device/CallGraph.cpp Device/Carried.cpp Device/Closures.cpp
  Device/DeviceCode.cpp Device/Dialect.cpp Device/Editor.cpp Device/Functors.cpp Device/Library.cpp
  Device/LocalTypes.cpp Device/Names.cpp Device/Numbers.cpp Device/NvccFaults.cpp
  Device/Predefined.cpp Device/Sites.cpp Device/Types.cpp Device/Uses.cpp
  USES Program Clang)
target_precompile_headers(acc2cudaFrontend PRIVATE Clang.h)
