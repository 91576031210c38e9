acc2cuda_layer(Analysis Effects.cpp Forms.cpp Liveness.cpp Reductions.cpp Trees.cpp Uses.cpp
               USES Program)
