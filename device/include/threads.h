#error "gpuc does not support threads.h: threads come from the launch; see gpu-loader --threads and <gpuintrin.h>"
