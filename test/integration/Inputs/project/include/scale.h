/* Two libraries that work on one array, so that they must share one present table. */

#define FACTOR 3

#ifdef __cplusplus
extern "C" {
#endif

void scale(int *values, int count);
int total(const int *values, int count);

#ifdef __cplusplus
}
#endif
