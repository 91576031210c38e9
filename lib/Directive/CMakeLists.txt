acc2cuda_layer(Directive Arguments.cpp Directive.cpp Grammar.cpp Legality.cpp Line.cpp Operands.cpp
               Parse.cpp USES Source)
