// A stand-in for the CUDA runtime, over the driver API. The real one does not run on the stand-in driver.
//
// As the real one does, it starts the driver at the first call that needs it, loads a module into a device's primary
// context when it is first used there, and forgets both at a reset. It takes uncompressed PTX from what is registered,
// or else from the file GPUC_TEST_PTX. One thread may use it.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <fatbinary_section.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#define TRY(call) \
    if (int status = (call)) \
    return last_error = cudaError_t(status)

namespace {

struct Binary {
    const __fatBinC_Wrapper_t *wrapper;
    std::map<int, CUmodule> modules;
};

struct Symbol {
    Binary *binary;
    const char *name;
};

std::map<const void *, Symbol> symbols;
std::vector<cudaLaunchConfig_t> configurations;
int device;
cudaError_t last_error;

CUresult enter() {
    CUcontext context;
    CUresult status = cuInit(0);
    status = status ? status : cuDevicePrimaryCtxRetain(&context, device);
    return status ? status : cuCtxSetCurrent(context);
}

char *ptx_in(const unsigned long long *fatbin) {
    auto *ptx = static_cast<char *>(memmem(fatbin, 16 + fatbin[1], ".version ", 9));
    return ptx ? ptx : const_cast<char *>("");
}

CUresult load(const __fatBinC_Wrapper_t &wrapper, CUmodule *module) {
    if (const char *file = getenv("GPUC_TEST_PTX"))
        return cuModuleLoad(module, file);
    if (wrapper.version != FATBINC_LINK_VERSION)
        return cuModuleLoadData(module, ptx_in(wrapper.data));
    // What a driver does on a chip that the program has no code for: it links the objects' PTX again.
    CUlinkState link;
    void *linked;
    size_t bytes;
    CUresult status = cuLinkCreate(0, nullptr, nullptr, &link);
    for (auto **object = static_cast<unsigned long long **>(wrapper.filename_or_fatbins); *object && !status; ++object)
        status = cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx_in(*object), 0, "", 0, nullptr, nullptr);
    status = status ? status : cuLinkComplete(link, &linked, &bytes);
    return status ? status : cuModuleLoadData(module, linked);
}

CUresult find(const void *on_host, CUmodule *module, const char **name) {
    auto symbol = symbols.find(on_host);
    CUresult status = symbol == symbols.end() ? CUDA_ERROR_NOT_FOUND : enter();
    if (status)
        return status;
    Binary &binary = *symbol->second.binary;
    if (!binary.modules[device]) {
        // Lazy loading is legal during a capture.
        CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        cuThreadExchangeStreamCaptureMode(&mode);
        status = load(*binary.wrapper, &binary.modules[device]);
        cuThreadExchangeStreamCaptureMode(&mode);
    }
    *module = binary.modules[device];
    *name = symbol->second.name;
    return status;
}

} // namespace

extern "C" {

void *__cudaRegisterFatBinary(const __fatBinC_Wrapper_t *wrapper) { return new Binary{wrapper, {}}; }
void __cudaRegisterFatBinaryEnd(Binary *) {}
char __cudaInitModule(Binary *) { return 1; }
void __cudaRegisterFunction(Binary *binary, const void *stub, const char *name) { symbols[stub] = {binary, name}; }
void __cudaRegisterVar(Binary *binary, const void *shadow, const char *, const char *name) { symbols[shadow] = {binary, name}; }
void __cudaRegisterManagedVar() { abort(); }
void __cudaUnregisterFatBinary(Binary *) {}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    configurations.push_back({grid, block, shared, stream, nullptr, 0});
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, cudaStream_t *stream) {
    cudaLaunchConfig_t last = configurations.back();
    configurations.pop_back();
    *grid = last.gridDim, *block = last.blockDim, *shared = last.dynamicSmemBytes, *stream = last.stream;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub) {
    *kernel = stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream) {
    CUmodule module;
    const char *name;
    CUfunction kernel;
    TRY(find(stub, &module, &name));
    TRY(cuModuleGetFunction(&kernel, module, name));
    TRY(cuLaunchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, stream, arguments, nullptr));
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream) {
    return __cudaLaunchKernel(stub, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *it, const void *stub, void **arguments) {
    return __cudaLaunchKernel(stub, it->gridDim, it->blockDim, arguments, it->dynamicSmemBytes, it->stream);
}

cudaError_t cudaGetSymbolAddress(void **address, const void *shadow) {
    CUmodule module;
    const char *name;
    TRY(find(shadow, &module, &name));
    auto *found = reinterpret_cast<CUdeviceptr *>(address);
    // The stand-in driver's link has renamed what is private to the first object.
    if (cuModuleGetGlobal(found, nullptr, module, name))
        TRY(cuModuleGetGlobal(found, nullptr, module, (std::string(name) + "$0").c_str()));
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int chosen) {
    device = chosen;
    return cudaError_t(enter());
}

cudaError_t cudaDeviceReset() {
    TRY(enter());
    cuCtxSynchronize();
    for (auto &symbol : symbols)
        symbol.second.binary->modules.erase(device);
    TRY(cuDevicePrimaryCtxReset(device));
    return last_error = cudaSuccess;
}

cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaGetLastError() {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

// The two APIs number their errors alike.
const char *cudaGetErrorString(cudaError_t error) {
    const char *name = "an unknown error";
    cuGetErrorName(CUresult(error), &name);
    return name;
}

#define FORWARD(declaration, call) \
    cudaError_t declaration { \
        TRY(enter()); \
        TRY(call); \
        return cudaSuccess; \
    }

FORWARD(cudaDeviceSynchronize(), cuCtxSynchronize())
FORWARD(cudaMalloc(void **address, size_t bytes), cuMemAlloc(reinterpret_cast<CUdeviceptr *>(address), bytes))
FORWARD(cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind),
        kind == cudaMemcpyHostToDevice ? cuMemcpyHtoD(CUdeviceptr(to), from, bytes) : cuMemcpyDtoH(to, CUdeviceptr(from), bytes))
FORWARD(cudaStreamCreate(cudaStream_t *stream), cuStreamCreate(stream, 0))
FORWARD(cudaStreamSynchronize(cudaStream_t stream), cuStreamSynchronize(stream))
FORWARD(cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode), cuStreamBeginCapture(stream, CUstreamCaptureMode(mode)))
FORWARD(cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph), cuStreamEndCapture(stream, graph))
FORWARD(cudaGraphInstantiate(cudaGraphExec_t *made, cudaGraph_t graph, unsigned long long flags), cuGraphInstantiate(made, graph, flags))
FORWARD(cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream), cuGraphLaunch(graph, stream))

// gpuc's headers refer to these, but no test calls them.
FORWARD(cudaEventSynchronize(cudaEvent_t), cudaErrorNotSupported)
FORWARD(cudaMemcpyFromSymbol(void *, const void *, size_t, size_t, cudaMemcpyKind), cudaErrorNotSupported)
FORWARD(cudaLaunchCooperativeKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t), cudaErrorNotSupported)
}
