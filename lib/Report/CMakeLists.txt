acc2cuda_layer(Report USES Source)
