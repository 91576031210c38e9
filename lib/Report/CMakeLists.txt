acc2cuda_layer(Report Highlight.cpp Messages.cpp Page.cpp USES Source)
