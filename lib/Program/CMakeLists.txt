acc2cuda_layer(Program USES Source Directive)
