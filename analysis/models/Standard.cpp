// The functions and classes of the C and C++ libraries, POSIX and OpenMP.
#include "analysis/models/Standard.h"

#include "analysis/models/Registry.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace cuconst {

using namespace model;

static constexpr Contract MayLock{.locks = Does::May, .keeps = Does::No};

static constexpr Api Rows[] = {
    {"malloc", Allocate{.kind = Allocate::Heap, .size = 0}},
    {"calloc", Allocate{.kind = Allocate::Heap, .size = 1, .count = 0}},
    {"memcpy", HostCopy{.destination = 0, .source = 1, .count = 2, .kind = HostCopy::Bytes}},
    {"memmove", HostCopy{.destination = 0, .source = 1, .count = 2, .kind = HostCopy::Bytes}},
    {"memset", HostCopy{.destination = 0, .count = 2, .kind = HostCopy::Fill}},
    {"memcmp", HostCopy{.source = 0}},
    {"strcpy", HostCopy{.destination = 0, .source = 1}},
    {"strncpy", HostCopy{.destination = 0, .source = 1}},
    {"fread", HostCopy{.destination = 0}},
    {"fwrite", HostCopy{.source = 0}},
    {"std::copy", HostCopy{.destination = 2, .source = 0}},
    {"std::copy_n", HostCopy{.destination = 2, .source = 0}},
    {"std::fill", HostCopy{.destination = 0}},
    {"std::fill_n", HostCopy{.destination = 0}},
    {"std::iota", HostCopy{.destination = 0}},
    {"std::accumulate", HostCopy{.source = 0}},
    {"free", Returns{}},

    {"pthread_create", StartThread{.handle = 0, .function = 2, .argument = 3}},
    {"pthread_join", JoinThread{}},
    {"pthread_mutex_lock", Lock{+1}},
    {"pthread_mutex_unlock", Lock{-1}},
    {"pthread_spin_lock", Lock{+1}},
    {"pthread_spin_unlock", Lock{-1}},
    {"pthread_rwlock_wrlock", Lock{.change = +1, .isPresumed = true}},
    {"pthread_rwlock_unlock", Lock{.change = -1, .isPresumed = true}},
    {"sem_wait", Lock{.change = +1, .isPresumed = true}},
    {"sem_post", Lock{.change = -1, .isPresumed = true}},
    {"std::counting_semaphore::acquire", Lock{.change = +1, .isPresumed = true}},
    {"std::counting_semaphore::release", Lock{.change = -1, .isPresumed = true}},
    {"omp_set_lock", Lock{+1}},
    {"omp_unset_lock", Lock{-1}},
    {"mtx_lock", Lock{+1}},
    {"mtx_unlock", Lock{-1}},
    {"EnterCriticalSection", Lock{+1}},
    {"LeaveCriticalSection", Lock{-1}},
    {"std::timed_mutex::lock", Lock{+1}},
    {"std::timed_mutex::unlock", Lock{-1}},
    {"std::shared_mutex::lock", Lock{+1}},
    {"std::shared_mutex::unlock", Lock{-1}},
    {"std::recursive_timed_mutex::lock", Lock{+1}},
    {"std::recursive_timed_mutex::unlock", Lock{-1}},
    {"boost::mutex::lock", Lock{+1}},
    {"boost::mutex::unlock", Lock{-1}},
    {"absl::Mutex::Lock", Lock{+1}},
    {"absl::Mutex::Unlock", Lock{-1}},
    {"QBasicMutex::lock", Lock{+1}},
    {"QBasicMutex::unlock", Lock{-1}},
    // A spin lock or a barrier is built on these, and so are things that keep no thread out.
    {"std::lock", MayLock},
    {"std::mutex::try_lock", MayLock},
    {"std::recursive_mutex::try_lock", MayLock},
    {"std::timed_mutex::try_lock*", MayLock},
    {"std::barrier::arrive_and_wait", MayLock},
    {"std::atomic::exchange", MayLock},
    {"std::atomic::compare_exchange_*", MayLock},
    {"std::__atomic_base::exchange", MayLock},
    {"std::__atomic_base::compare_exchange_*", MayLock},
    {"std::atomic_flag::test_and_set", MayLock},
    {"__sync_lock_test_and_set*", MayLock},
    {"__sync_bool_compare_and_swap*", MayLock},
    {"pthread_barrier_wait", MayLock},
    {"pthread_mutex_trylock", MayLock},
    {"pthread_mutex_timedlock", MayLock},
    {"omp_test_lock", MayLock},
    {"tbb::detail::d1::spin_mutex::*", MayLock},
    {"tbb::detail::d1::unique_scoped_lock::*", MayLock},
    {"omp_get_thread_num", ThreadNumber{}},
};

llvm::ArrayRef<Api> standardApis() { return Rows; }

Promise promiseOf(llvm::StringRef scope, llvm::StringRef name) {
  if (scope == "std::type_info")
    return Promise::IsPure;
  if (scope == "std::basic_string")
    return llvm::is_contained({"compare", "empty", "find", "rfind", "starts_with", "ends_with"},
                              name)
               ? Promise::IsPure
               : Promise::None;
  return llvm::StringSwitch<Promise>(scope.empty() || scope == "std" ? name : "")
      .Cases({"strcmp", "strncmp", "strcasecmp", "strlen", "getenv", "atof"}, Promise::IsPure)
      .Cases({"operator==", "operator!="}, Promise::IsPure)
      .Cases({"atoi", "atol", "atoll", "stoi", "stol", "stoul"}, Promise::ParsesNumber)
      .Cases({"rand", "random", "getchar"}, Promise::GivesInput)
      .Cases({"scanf", "fscanf", "sscanf"}, Promise::FillsUnnamed)
      .Default(Promise::None);
}

static constexpr std::pair<llvm::StringLiteral, Standard> Promises[] = {
    {"__builtin_expect", Standard::Expect},
    {"std::move", Standard::Same},
    {"std::forward", Standard::Same},
    {"std::as_const", Standard::Same},
    {"std::addressof", Standard::Same},
    {"std::launder", Standard::Same},
    {"thrust::raw_pointer_cast", Standard::SamePointer},
    {"std::begin", Standard::Begin},
    {"std::cbegin", Standard::Begin},
    {"std::data", Standard::Begin},
    {"std::end", Standard::End},
    {"std::cend", Standard::End},
    {"std::size", Standard::Size},
    {"std::min", Standard::Min},
    {"std::max", Standard::Max},
    {"thrust::min", Standard::Min},
    {"thrust::max", Standard::Max},
    {"std::swap", Standard::Swap},
    {"std::exchange", Standard::Exchange},
    {"std::ref", Standard::Reference},
    {"std::cref", Standard::Reference},
    {"std::invoke", Standard::Invoke},
    {"std::bind", Standard::Bind},
    {"std::apply", Standard::Apply},
    {"std::for_each", Standard::ForEach},
    {"std::make_unique", Standard::MakeOwner},
    {"std::make_unique_for_overwrite", Standard::MakeOwner},
    {"std::make_shared", Standard::MakeOwner},
    {"std::make_pair", Standard::MakeTuple},
    {"std::make_tuple", Standard::MakeTuple},
    {"std::tie", Standard::MakeTuple},
    {"std::forward_as_tuple", Standard::MakeTuple},
    {"std::make_optional", Standard::MakeOptional},
    {"std::get", Standard::Get},
    {"std::call_once", Standard::CallOnce},
    {"std::async", Standard::Async},

    // A class stands for all its methods, and for the operators that take it.
    {"std::array", Standard::Array},
    {"std::vector", Standard::Vector},
    {"thrust::host_vector", Standard::Vector},
    {"std::basic_string", Standard::String},
    {"std::span", Standard::Span},
    {"std::initializer_list", Standard::List},
    {"std::map", Standard::Map},
    {"std::unordered_map", Standard::Map},
    {"std::unique_ptr", Standard::UniquePointer},
    {"std::shared_ptr", Standard::SharedPointer},
    {"std::reference_wrapper", Standard::ReferenceWrapper},
    {"std::optional", Standard::Optional},
    {"std::pair", Standard::Pair},
    {"std::tuple", Standard::Tuple},
    {"std::function", Standard::Function},
    {"std::thread", Standard::Thread},
    {"std::jthread", Standard::JoiningThread},
    {"std::future", Standard::Future},
    {"std::lock_guard", Standard::LockGuard},
    {"std::scoped_lock", Standard::LockGuard},
    {"std::unique_lock", Standard::UniqueLock},
    {"boost::lock_guard", Standard::LockGuard},
    {"boost::unique_lock", Standard::UniqueLock},
    {"absl::MutexLock", Standard::LockGuard},
    {"QMutexLocker", Standard::LockGuard},
    {"std::mutex", Standard::Mutex},
    {"std::recursive_mutex", Standard::Mutex},
    {"std::once_flag", Standard::OnceFlag},
    {"std::atomic", Standard::Atomic},
    {"std::atomic_flag", Standard::Atomic},
    {"std::allocator", Standard::Allocator},
    {"std::default_delete", Standard::DefaultDelete},
    {"std::nullopt_t", Standard::NoValue},
    {"std::in_place_t", Standard::InPlace},
    {"std::defer_lock_t", Standard::DeferLock},
    {"std::adopt_lock_t", Standard::AdoptLock},
    {"std::basic_string_view", Standard::OtherContainer},
    {"std::deque", Standard::OtherContainer},
    {"std::list", Standard::OtherContainer},
    {"std::valarray", Standard::OtherContainer},
    {"thrust::device_vector", Standard::OtherContainer},
    // The standard gives these no names, so they are libstdc++'s.
    {"std::_Bind", Standard::Binder},
    {"std::_Placeholder", Standard::Placeholder},
    {"__gnu_cxx::__normal_iterator", Standard::Iterator},
    {"std::_Rb_tree_iterator", Standard::MapIterator},
    {"std::_Rb_tree_const_iterator", Standard::MapIterator},
    {"std::__detail::_Node_iterator", Standard::MapIterator},
    {"std::__detail::_Node_const_iterator", Standard::MapIterator},

    {"dim3", Standard::Dim3},
    {"cudaMemcpyKind", Standard::CopyKind},
    {"cooperative_groups::thread_block", Standard::BlockGroup},
    {"cooperative_groups::grid_group", Standard::GridGroup},
    {"cooperative_groups::thread_block_tile", Standard::TileGroup},
};

Standard findStandard(llvm::StringRef scope, llvm::StringRef name) {
  static const llvm::StringMap<Standard> byName = [] {
    llvm::StringMap<Standard> all;
    for (const auto &[qualified, kind] : Promises)
      all[qualified] = kind;
    return all;
  }();
  if (scope.empty() && name.starts_with("make_"))
    return Standard::MakeVector;
  if (scope == "cuda::std")
    scope = "std";
  // Its classes stand in a namespace for their version, which not every toolkit makes inline.
  if (scope.starts_with("cooperative_groups::"))
    scope = scope.split("::").first;
  return byName.lookup((scope + (scope.empty() ? "" : "::") + name).str());
}

bool isGpuLibrary(llvm::StringRef scope) {
  return scope.starts_with("thrust") || scope.starts_with("cu");
}

} // namespace cuconst
