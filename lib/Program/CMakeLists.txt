acc2cuda_layer(Program Dump.cpp Syntax.cpp USES Source Directive)
