acc2cuda_layer(Driver USES Source)
target_link_libraries(acc2cudaDriver PRIVATE ${CMAKE_DL_LIBS})
