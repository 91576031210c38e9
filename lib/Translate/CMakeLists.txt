acc2cuda_layer(Translate Translate.cpp USES Emit Frontend)
