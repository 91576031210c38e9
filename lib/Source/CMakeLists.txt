acc2cuda_layer(Source)
