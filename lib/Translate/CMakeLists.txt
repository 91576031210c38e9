acc2cuda_layer(Translate USES Emit Frontend)
