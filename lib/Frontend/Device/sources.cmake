list(APPEND frontend_sources Device/Annotate.cpp Device/CallGraph.cpp Device/Carried.cpp
     Device/Closures.cpp Device/DeviceCode.cpp Device/Dialect.cpp Device/Functors.cpp
     Device/Library.cpp Device/Numbers.cpp Device/NvccFaults.cpp Device/Predefined.cpp
     Device/Types.cpp Device/Uses.cpp)
