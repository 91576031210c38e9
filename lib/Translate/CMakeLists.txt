acc2cuda_layer(Translate USES Frontend Lower Passes Emit)
