acc2cuda_layer(Analysis USES Program)
