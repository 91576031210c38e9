/* For the sake of ccache, which does not see the target or the compilers that the environment
 * picks, nor the GPU that is present.
 *
 * The drivers include this under -E. ccache hashes the preprocessed text, which the line below
 * makes depend on those settings. It would skip that step for a file that it knows, but not once
 * the text names a header that does not exist.
 *
 * In its depend mode ccache never preprocesses, so the drivers list this header in the depfile. It
 * does not reuse what was made from a file that mentions __TIME__. */

#line 1 ACC2CUDA_SETTINGS
