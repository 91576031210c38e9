acc2cuda_layer(Plan Advice.cpp Attributes.cpp Batching.cpp BetweenLaunches.cpp BodyRules.cpp
  Cache.cpp ClauseRules.cpp DataItems.cpp Debugging.cpp Describe.cpp Gather.cpp HostData.cpp
  HostVersion.cpp ImplicitData.cpp ImplicitIndirect.cpp ImplicitVariables.cpp Kernels.cpp Limits.cpp
  LoopRules.cpp Lowering.cpp NestSchedule.cpp Placement.cpp Planner.cpp Privates.cpp RaggedRows.cpp
  Reductions.cpp Region.cpp Restrict.cpp RunAhead.cpp Sites.cpp Split.cpp TeamRules.cpp
  TeamSchedule.cpp Trips.cpp Unroll.cpp Verdicts.cpp USES Analysis)
