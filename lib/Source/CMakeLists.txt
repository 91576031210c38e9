acc2cuda_layer(Source Diagnostics.cpp SourceText.cpp)
