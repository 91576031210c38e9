acc2cuda_layer(Check USES IR)
