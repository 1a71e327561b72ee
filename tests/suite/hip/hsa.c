// Stands in for the HSA runtime, with AMD's own declarations: a GPU whose clock runs at 25 MHz, and a
// host with a pool of each kind. It says which pool pins.
#include <hip/hip_runtime_api.h>
#include <hsa/hsa_ext_amd.h>
#include <stdio.h>

enum { GPU = 100, CPU };

static const struct {
  const char *name;
  uint64_t agent;
  hsa_amd_segment_t segment;
  uint32_t flags;
} pools[] = {
    {"the GPU's", GPU, HSA_AMD_SEGMENT_GLOBAL, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED},
    {"group", CPU, HSA_AMD_SEGMENT_GROUP, ~1u},
    {"coarse-grained", CPU, HSA_AMD_SEGMENT_GLOBAL, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED},
    {"arguments'", CPU, HSA_AMD_SEGMENT_GLOBAL,
     HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT},
    {"fine-grained", CPU, HSA_AMD_SEGMENT_GLOBAL, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED},
};

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *), void *data) {
  return visit((hsa_agent_t){GPU}, data) ?: visit((hsa_agent_t){CPU}, data);
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
  if (attribute == HSA_AGENT_INFO_DEVICE)
    *(hsa_device_type_t *)value = agent.handle == CPU ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU;
  else if ((int)attribute == HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY && agent.handle == GPU)
    *(uint64_t *)value = 25000000;
  else
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void *), void *data) {
  for (uint64_t pool = 0; pool < sizeof pools / sizeof *pools; ++pool)
    if (pools[pool].agent == agent.handle)
      visit((hsa_amd_memory_pool_t){pool}, data);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool, hsa_amd_memory_pool_info_t attribute, void *value) {
  if (attribute != HSA_AMD_MEMORY_POOL_INFO_SEGMENT && attribute != HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  *(uint32_t *)value = attribute == HSA_AMD_MEMORY_POOL_INFO_SEGMENT ? pools[pool.handle].segment : pools[pool.handle].flags;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *, hsa_amd_pointer_info_t *info, void *(*)(size_t), uint32_t *, hsa_agent_t **) {
  if (info->size < offsetof(hsa_amd_pointer_info_t, agentOwner) + sizeof info->agentOwner)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  info->type = HSA_EXT_POINTER_TYPE_HSA, info->agentOwner.handle = GPU;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *start, size_t bytes, hsa_agent_t *agents, int count, hsa_amd_memory_pool_t pool,
                                         uint32_t flags, void **on_device) {
  printf("pinned in the %s pool\n", pools[pool.handle].name);
  if (count != 1 || agents->handle != GPU || flags != 0 || hipHostRegister(start, bytes, hipHostRegisterMapped) != hipSuccess)
    return HSA_STATUS_ERROR;
  *on_device = start;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *start) {
  puts("unpinned");
  return hipHostUnregister(start) == hipSuccess ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR;
}
