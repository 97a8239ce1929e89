// What a student with no grader would write to try scramble_both: one round, checked on the host.
#include "kernels/stopwatch.h"

extern "C" void scramble_both(unsigned *a, unsigned *b, int n, int rounds);

enum { N = 100 };

int main(void) {
    unsigned host[2 * N], *x;
    CHECK(cudaMalloc(&x, sizeof host));
    CHECK(cudaMemset(x, 0, sizeof host));
    scramble_both(x, x + N, N, 1);
    CHECK(cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 2 * N; i++)
        if (host[i] != 1013904223U) return 1;
}
