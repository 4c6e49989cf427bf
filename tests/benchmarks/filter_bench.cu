// Speed baseline: apgsearch's GPU filter on COUNT soups of B3/S23. It finds no lifespan and no census.
//   pip install python-lifelib==2.5.6; DIR is the folder of the package lifelib
//   nvcc -O3 -arch=sm_90 -DC1_SYMMETRY -I "$DIR" filter_bench.cu -o filter_bench
//   ./filter_bench ref- 20000000
// In cuda2/cusha256.h, the copy into h_res must be cudaMemcpyDeviceToHost.
// The last line is its rate, without start-up.
#include <chrono>
#include "cuda2/gs_impl.h"

int main(int, char **arguments) {
    size_t free, total;
    void *ballast;
    cudaMemGetInfo(&free, &total);
    const size_t most = 56000000000;  // With over 68 GB free, the filter makes an illegal access.
    if (free > most) cudaMalloc(&ballast, free - most);

    apg::GpuSearcher searcher(0, 0, "C1");
    std::vector<uint64_t> interesting;
    const long millions = atol(arguments[2]) / 1000000;
    searcher.pump(arguments[1], millions, interesting);
    auto started = std::chrono::steady_clock::now();
    for (long epoch = 0; epoch < millions; epoch++) searcher.pump(arguments[1], epoch, interesting);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - started;
    std::cout << long(millions * 1e6 / seconds.count()) << std::endl;
}
