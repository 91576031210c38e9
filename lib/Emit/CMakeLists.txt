acc2cuda_layer(Emit USES IR)
