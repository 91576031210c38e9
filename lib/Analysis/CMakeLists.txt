acc2cuda_layer(
  Analysis
  Aliasing.cpp Bounds.cpp Constraints.cpp Dependence.cpp Effects.cpp Extents.cpp Forms.cpp
  HostText.cpp Liveness.cpp Members.cpp Polynomial.cpp Reductions.cpp Routes.cpp ScalarAliases.cpp
  Scratch.cpp Strides.cpp Subscripts.cpp Trace.cpp TraceCalls.cpp TraceExpressions.cpp
  TraceStatements.cpp Tracer.cpp Trees.cpp Uses.cpp
  USES Program)
