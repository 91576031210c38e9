acc2cuda_layer(Directive USES Source)
