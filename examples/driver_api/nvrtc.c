// Compiles a kernel at run time, and links gpuc's printf, malloc and assert into it.
//
//     cc nvrtc.c $(pkg-config --cflags --libs gpuc-host) -lnvrtc -lcuda
//     ./a.out PREFIX/lib/gpuc/gpuc_nvcc.ptx
#include <cuda.h>
#include <gpuc/host.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] = //
    "extern \"C\" __global__ void squares(int count) {\n"
    "  int *squares = (int *)malloc(count * sizeof(int));\n"
    "  assert(squares);\n"
    "  for (int i = 0; i < count; i++)\n"
    "    squares[i] = i * i;\n"
    "  printf(\"thread %u has %zu bytes and finds %d\\n\", threadIdx.x, count * sizeof(int),\n"
    "         squares[threadIdx.x % count]);\n"
    "  free(squares);\n"
    "}\n";

#define CHECK(call) check(call, #call)

static void check(int status, const char *call) {
  if (status != 0) {
    fprintf(stderr, "%s failed with %d %s\n", call, status, gpuc_error());
    exit(1);
  }
}

static char *compile(size_t *size) {
  // Code that is to be linked must be relocatable.
  const char *options[] = {"-rdc=true", "-arch=compute_75"};
  nvrtcProgram program;
  CHECK(nvrtcCreateProgram(&program, source, "squares.cu", 0, NULL, NULL));
  CHECK(nvrtcCompileProgram(program, 2, options));
  CHECK(nvrtcGetPTXSize(program, size));
  char *ptx = malloc(*size);
  CHECK(nvrtcGetPTX(program, ptx));
  CHECK(nvrtcDestroyProgram(&program));
  return ptx;
}

static CUmodule link_with(const char *library) {
  size_t size;
  char *ptx = compile(&size);
  // A function may not have more registers than a kernel that calls it, and 64 suit any block.
  CUjit_option option = CU_JIT_MAX_REGISTERS;
  void *registers = (void *)64, *image;
  CUlinkState link;
  CUmodule module;
  CHECK(cuLinkCreate(0, NULL, NULL, &link));
  CHECK(cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx, size, "squares", 0, NULL, NULL));
  CHECK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, library, 1, &option, &registers));
  CHECK(cuLinkComplete(link, &image, &size));
  CHECK(cuModuleLoadData(&module, image));
  CHECK(cuLinkDestroy(link));
  free(ptx);
  return module;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s PREFIX/lib/gpuc/gpuc_nvcc.ptx\n", argv[0]);
    return 2;
  }
  CUdevice device;
  CUcontext context;
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&device, 0));
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxSetCurrent(context));

  CUmodule module = link_with(argv[1]);
  CHECK(gpuc_attach_module(GPUC_CUDA, module));

  CUfunction kernel;
  int count = 10;
  CHECK(cuModuleGetFunction(&kernel, module, "squares"));
  CHECK(cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, NULL, (void *[]){&count}, NULL));
  CHECK(cuCtxSynchronize());
  CHECK(gpuc_flush());
  puts("the host comes last");
  return 0;
}
