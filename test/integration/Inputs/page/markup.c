// </div></script><script>document.title = 'ran'</script> &lt; <!-- é
#include <stdio.h>
int main(void) {
  int a[64];

#pragma acc parallel loop copyout(a[0:sizeof "<u>" * 16])
  for (int i = 0; i < 64; ++i)
    a[i] = i;
#pragma acc parallel loop copy(a) if(a[0]<a[1] && "\"><img alt='")
  for (int i = 0; i < 64; ++i)
    printf("<em>%d</em>&amp;\n", a[i]); /* <textarea> */
  return 0;
}
