acc2cuda_layer(Passes USES IR Emit)
