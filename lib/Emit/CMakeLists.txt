acc2cuda_layer(Emit USES Lower)
