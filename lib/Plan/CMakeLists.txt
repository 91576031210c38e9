acc2cuda_layer(Plan USES Analysis)
