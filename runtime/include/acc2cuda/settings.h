/* Included by the drivers under -E, for the sake of ccache, which does not see the target or the
 * compilers that the environment picks, nor the GPU that is present.
 *
 * It hashes the preprocessed text, which this line makes depend on them. It would skip that step
 * for a file that it knows, but not once the text names a header that does not exist. */

#line 1 ACC2CUDA_SETTINGS
