acc2cuda_layer(Program Syntax.cpp USES Source Directive)
