acc2cuda_layer(HostExpr USES Program)
