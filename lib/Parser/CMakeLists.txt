acc2cuda_layer(Parser USES Program Clang)
target_precompile_headers(acc2cudaParser PRIVATE
                          ${PROJECT_SOURCE_DIR}/include/acc2cuda/Parser/Clang.h)
