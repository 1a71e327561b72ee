#error "gpuc has no <cuda_pipeline.h>, and its simulator lacks cp.async; put this code under #ifndef __GPUC__"
