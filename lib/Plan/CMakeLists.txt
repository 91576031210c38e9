acc2cuda_layer(Plan Advice.cpp Attributes.cpp Batching.cpp Cache.cpp ClauseRules.cpp
  Gather.cpp DataItems.cpp Describe.cpp HostVersion.cpp ImplicitData.cpp Kernels.cpp Limits.cpp
  LoopRules.cpp Lowering.cpp NestSchedule.cpp Placement.cpp Planner.cpp Privates.cpp
  Reductions.cpp Region.cpp Restrict.cpp RunAhead.cpp Sites.cpp TeamSchedule.cpp Unroll.cpp Verdicts.cpp
  USES Analysis)
