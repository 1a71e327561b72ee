// The common part of the host's runtime, so that a header which keeps a launcher beside its kernel
// compiles. Nothing defines these functions: the link names any that a program uses.
//
// No include guard: it is read once for each vendor, with __GPUC_API(name) adding the prefix.

enum __GPUC_API(Error) {
  __GPUC_API(Success) = 0,
  __GPUC_API(ErrorInvalidValue) = 1,
  __GPUC_API(ErrorMemoryAllocation) = 2,
  __GPUC_API(ErrorInvalidConfiguration) = 9,
  __GPUC_API(ErrorNoDevice) = 100,
  __GPUC_API(ErrorInvalidDevice) = 101,
  __GPUC_API(ErrorNotReady) = 600,
  __GPUC_API(ErrorLaunchFailure) = 719,
  __GPUC_API(ErrorNotSupported) = 801,
  __GPUC_API(ErrorUnknown) = 999
};
typedef enum __GPUC_API(Error) __GPUC_API(Error_t);

enum __GPUC_API(MemcpyKind) {
  __GPUC_API(MemcpyHostToHost),
  __GPUC_API(MemcpyHostToDevice),
  __GPUC_API(MemcpyDeviceToHost),
  __GPUC_API(MemcpyDeviceToDevice),
  __GPUC_API(MemcpyDefault)
};

enum __GPUC_API(FuncAttribute) {
  __GPUC_API(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __GPUC_API(FuncAttributePreferredSharedMemoryCarveout) = 9
};

enum {
  __GPUC_API(StreamDefault) = 0,
  __GPUC_API(StreamNonBlocking) = 1,
  __GPUC_API(EventDefault) = 0,
  __GPUC_API(EventBlockingSync) = 1,
  __GPUC_API(EventDisableTiming) = 2
};

typedef struct __GPUC_API(Stream_st) *__GPUC_API(Stream_t);
typedef struct __GPUC_API(Event_st) *__GPUC_API(Event_t);

extern "C" {
const char *__GPUC_API(GetErrorName)(__GPUC_API(Error_t));
const char *__GPUC_API(GetErrorString)(__GPUC_API(Error_t));

// They take anything, as they never run.
__GPUC_API(Error_t) __GPUC_API(GetLastError)(...), __GPUC_API(PeekAtLastError)(...),
    __GPUC_API(GetDevice)(...), __GPUC_API(SetDevice)(...), __GPUC_API(GetDeviceCount)(...),
    __GPUC_API(GetDeviceProperties)(...), __GPUC_API(DeviceGetAttribute)(...), __GPUC_API(DeviceSetLimit)(...),
    __GPUC_API(DeviceSynchronize)(...), __GPUC_API(DeviceReset)(...),
    __GPUC_API(Malloc)(...), __GPUC_API(MallocAsync)(...), __GPUC_API(MallocHost)(...), __GPUC_API(MallocManaged)(...),
    __GPUC_API(MallocPitch)(...), __GPUC_API(HostAlloc)(...), __GPUC_API(HostRegister)(...),
    __GPUC_API(HostUnregister)(...), __GPUC_API(HostGetDevicePointer)(...), __GPUC_API(MemGetInfo)(...),
    __GPUC_API(Free)(...), __GPUC_API(FreeAsync)(...), __GPUC_API(FreeHost)(...),
    __GPUC_API(Memcpy)(...), __GPUC_API(MemcpyAsync)(...), __GPUC_API(Memcpy2D)(...), __GPUC_API(Memcpy2DAsync)(...),
    __GPUC_API(MemcpyToSymbol)(...), __GPUC_API(MemcpyToSymbolAsync)(...), __GPUC_API(MemcpyFromSymbol)(...),
    __GPUC_API(MemcpyFromSymbolAsync)(...), __GPUC_API(GetSymbolAddress)(...), __GPUC_API(MemPrefetchAsync)(...),
    __GPUC_API(Memset)(...), __GPUC_API(MemsetAsync)(...),
    __GPUC_API(StreamCreate)(...), __GPUC_API(StreamCreateWithFlags)(...), __GPUC_API(StreamDestroy)(...),
    __GPUC_API(StreamQuery)(...), __GPUC_API(StreamSynchronize)(...), __GPUC_API(StreamWaitEvent)(...),
    __GPUC_API(EventCreate)(...), __GPUC_API(EventCreateWithFlags)(...), __GPUC_API(EventDestroy)(...),
    __GPUC_API(EventElapsedTime)(...), __GPUC_API(EventQuery)(...), __GPUC_API(EventRecord)(...),
    __GPUC_API(EventSynchronize)(...),
    __GPUC_API(LaunchKernel)(...), __GPUC_API(LaunchCooperativeKernel)(...), __GPUC_API(FuncSetAttribute)(...),
    __GPUC_API(OccupancyMaxActiveBlocksPerMultiprocessor)(...), __GPUC_API(OccupancyMaxPotentialBlockSize)(...);
}

#undef __GPUC_API
