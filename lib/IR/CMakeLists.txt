acc2cuda_layer(IR USES Analysis)
