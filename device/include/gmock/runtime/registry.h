// What gMock knows about each mock object: its methods, its strictness, and whether it has leaked.
#ifndef _GPUC_GMOCK_REGISTRY_H
#define _GPUC_GMOCK_REGISTRY_H

#include <gmock/runtime/lock.h>

namespace testing {
namespace internal {

struct MockRecord {
  const void *object;
  // Every thread's stack has the same addresses, as has every block's shared memory.
  unsigned long owner;
  MockRecord *next;
  std::vector<UntypedFunctionMockerBase *> methods = {};
  std::optional<CallReaction> reaction = {};
  // Its first ON_CALL or EXPECT_CALL.
  const char *file = nullptr;
  int line = -1;
  bool may_leak = false;
};

class MockRegistry {
 public:
  // Calls `work` with the object's record, under a lock. A record that says nothing is not kept.
  template <class Work> static void With(const void *object, Work work) {
    void *address = const_cast<void *>(object);
    const unsigned long owner = __gpu_is_ptr_private(address) ? ThreadIndex() : __gpu_is_ptr_local(address) ? BlockIndex() : 0;
    Bucket &bucket = buckets_[(reinterpret_cast<unsigned long>(object) / 8 % kLocks + owner) % kLocks];
    bucket.lock.Hold([&] {
      MockRecord **link = Find(bucket, object, owner);
      work(**link);
      DropIfEmpty(link);
    });
  }

  // A program that has no mock has no code for this.
  static void CheckForLeaks() {
    if (check_) std::exchange(check_, nullptr)();
  }

 private:
  struct Bucket {
    Lock lock;
    MockRecord *first;
  };

  __attribute__((__noinline__)) static MockRecord **Find(Bucket &bucket, const void *object, unsigned long owner) {
    MockRecord **link = &bucket.first;
    while (*link && ((*link)->object != object || (*link)->owner != owner)) link = &(*link)->next;
    if (!*link) *link = new MockRecord{object, owner, nullptr};
    __scoped_atomic_store_n(&check_, &ReportLeaks, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    return link;
  }

  __attribute__((__noinline__)) static void DropIfEmpty(MockRecord **link) {
    const MockRecord &record = **link;
    if (record.methods.empty() && !record.reaction && !record.may_leak) delete std::exchange(*link, record.next);
  }

  static void ReportLeaks() {
    for (Bucket &bucket : buckets_) {
      for (; MockRecord *record = bucket.first; delete record) {
        bucket.first = record->next;
        if (record->methods.empty() || record->may_leak || !FLAGS_gmock_catch_leaked_mocks) continue;
        GTEST_RESULT_(__GPUC_FAILURE, record->file ? record->file : "", record->line, "")
            << "ERROR: this mock object should be deleted but never is. Its address is @" << record->object
            << ".\nOnly its destructor checks its expectations. To allow the leak, call testing::Mock::AllowLeak.";
      }
    }
  }

  static Bucket buckets_[kLocks];
  static inline void (*check_)() = nullptr;
};

inline MockRegistry::Bucket MockRegistry::buckets_[kLocks] = {};

// It runs after the destructors of global mocks.
__attribute__((__destructor__)) static void CheckForLeakedMocks() { MockRegistry::CheckForLeaks(); }

GMOCK_LIBRARY_ void SetReaction(uintptr_t object, std::optional<CallReaction> reaction) {
  MockRegistry::With(reinterpret_cast<void *>(object), [&](MockRecord &record) { record.reaction = reaction; });
}

// A copy, because checking a method can destroy other mocks, whose records may have the same lock.
GMOCK_LIBRARY_ std::vector<UntypedFunctionMockerBase *> MethodsOf(const void *object) {
  std::vector<UntypedFunctionMockerBase *> methods;
  MockRegistry::With(object, [&](MockRecord &record) { methods = record.methods; });
  return methods;
}

}  // namespace internal

inline void Mock::AllowUninterestingCalls(uintptr_t object) { internal::SetReaction(object, internal::kAllow); }
inline void Mock::WarnUninterestingCalls(uintptr_t object) { internal::SetReaction(object, internal::kWarn); }
inline void Mock::FailUninterestingCalls(uintptr_t object) { internal::SetReaction(object, internal::kFail); }
inline void Mock::UnregisterCallReaction(uintptr_t object) { internal::SetReaction(object, std::nullopt); }

GMOCK_LIBRARY_ internal::CallReaction Mock::GetReactionOnUninterestingCalls(const void *object) {
  const unsigned flag = FLAGS_gmock_default_mock_behavior;
  auto reaction = flag <= internal::kFail ? internal::CallReaction(flag) : internal::kWarn;
  internal::MockRegistry::With(object, [&](internal::MockRecord &record) { reaction = record.reaction.value_or(reaction); });
  return reaction;
}

inline bool Mock::IsNice(void *object) { return GetReactionOnUninterestingCalls(object) == internal::kAllow; }
inline bool Mock::IsNaggy(void *object) { return GetReactionOnUninterestingCalls(object) == internal::kWarn; }
inline bool Mock::IsStrict(void *object) { return GetReactionOnUninterestingCalls(object) == internal::kFail; }

GMOCK_LIBRARY_ void Mock::AllowLeak(const void *object) {
  internal::MockRegistry::With(object, [](internal::MockRecord &record) { record.may_leak = true; });
}

// The methods are in the order of their declarations.
GMOCK_LIBRARY_ void Mock::Register(const void *object, internal::UntypedFunctionMockerBase *method) {
  internal::MockRegistry::With(object, [&](internal::MockRecord &record) {
    const auto place = std::lower_bound(record.methods.begin(), record.methods.end(), method);
    if (place == record.methods.end() || *place != method) record.methods.insert(place, method);
  });
}

GMOCK_LIBRARY_ void Mock::RegisterUseByOnCallOrExpectCall(const void *object, const char *file, int line) {
  internal::MockRegistry::With(object, [&](internal::MockRecord &record) {
    if (!record.file) record.file = file, record.line = line;
  });
}

GMOCK_LIBRARY_ void Mock::UnregisterLocked(internal::UntypedFunctionMockerBase *method) {
  if (!method->MockObject()) return;
  internal::MockRegistry::With(method->MockObject(), [&](internal::MockRecord &record) {
    record.methods.erase(std::remove(record.methods.begin(), record.methods.end(), method), record.methods.end());
    // The next object at this address starts afresh.
    if (record.methods.empty()) record.may_leak = false, record.file = nullptr;
  });
}

GMOCK_LIBRARY_ bool Mock::VerifyAndClearExpectations(void *object) {
  bool are_met = true;
  for (auto *method : internal::MethodsOf(object)) are_met &= method->VerifyAndClearExpectationsLocked();
  return are_met;
}

GMOCK_LIBRARY_ bool Mock::VerifyAndClear(void *object) {
  for (auto *method : internal::MethodsOf(object)) method->ClearDefaultActionsLocked();
  return VerifyAndClearExpectations(object);
}

}  // namespace testing

#endif
