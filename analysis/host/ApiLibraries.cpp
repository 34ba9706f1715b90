// The models of the libraries that work on the GPU: Thrust, CUB, cuBLAS and their like.
#include "analysis/host/ApiRun.h"

namespace cuconst {

// A handle's object holds its pointer mode, and then its stream.
static constexpr int64_t StreamOffset = 8;

Value ApiRun::handleState() {
  if (!call.arguments.empty() && call.arguments[0].type->leaf.isInteger()) {
    const auto [state, isNew] = libraries.numberedHandles.try_emplace(argument(0).identity());
    if (isNew)
      state->second = machine.newSetting({});
    return state->second;
  }
  return machine.objectAt(argument(0)).kind == Object::Handle ? argument(0) : libraries.anyHandle;
}

void ApiRun::apply(const model::CreateHandle &) {
  const Value handle = machine.pointerTo({.kind = Object::Handle}, call.site);
  machine.write(handle, {0, 16, Number::constant(0), true});
  machine.writeWord(argument(0), handle);
}

void ApiRun::apply(const model::CreatePlan &) {
  const Value plan = Number::uniform(machine.freshTerm(), 0, INT32_MAX);
  const Value state = libraries.numberedHandles[plan.identity()] = machine.newSetting({});
  machine.writeWord(state.plus(StreamOffset), {});
  machine.write(argument(0), {0, 4, plan});
  addPossibleWait();
}

void ApiRun::apply(const model::SetPointerMode &) { machine.writeWord(handleState(), argument(1)); }

void ApiRun::apply(const model::SetStream &) {
  machine.writeWord(handleState().plus(StreamOffset), argument(1));
}

void ApiRun::apply(const model::HostGenerator &) {
  libraries.hasHostGenerator = true;
  forgetArguments();
}

void ApiRun::apply(const model::Library &model) {
  const Function &callee = *call.callee.function;
  const bool scalarsOnDevice = machine.read(handleState(), Int64).integer() == 1;
  bool waits = false;
  for (const auto &[position, given] : llvm::enumerate(call.arguments)) {
    const LocalId local = Function::parameter(position);
    const llvm::StringRef name = callee.locals.has(local)
                                     ? call.callee.module->strings[callee.locals[local].name]
                                     : llvm::StringRef();
    ParameterUse use = useOfParameter(callee.name, name, scalarsOnDevice);
    if (model.pointers[0])
      use = llvm::is_contained(model.pointers, model::At(static_cast<int>(position)))
                ? ParameterUse::OnDevice
                : ParameterUse::Unknown;
    if (libraries.hasHostGenerator && callee.name.starts_with("curand"))
      use = ParameterUse::Unknown;
    if (use == ParameterUse::OnDevice)
      recorder.useOnDevice(call, api, given, position, recorder.spelling(call, api).name);
    else if (use != ParameterUse::Unknown)
      recorder.useOnHost(call, api, given.value, use == ParameterUse::WrittenOnHost);
    else if (const Symbol *symbol = machine.shadowOf(given.value))
      hostContext.facts.uses[symbol].shadowEscapes = true;
    // A result for the host is waited for.
    waits |= use == ParameterUse::WrittenOnHost;
    if (given.passing != Passing::ReadOnly) {
      recorder.loseDeviceAddresses(given.value);
      machine.clobber(given.value);
    }
  }
  if (!model.isQueued && !waits)
    return addPossibleWait();
  const Stream stream = timeline.streamOf(machine.read(handleState().plus(StreamOffset), Address));
  timeline.add(
      {event::Work{}, call.site, model.isQueued ? stream : timeline.unknownStream(), waits});
}

static bool mentionsAny(const Type *type, std::initializer_list<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) {
    return llvm::StringRef(type->libraryName).contains(word);
  });
}

/// The same for the class's own name, without its template arguments.
static bool isNamedAny(const Type *type, std::initializer_list<llvm::StringRef> words) {
  const llvm::StringRef name = llvm::StringRef(type->libraryName).split('<').first;
  return llvm::any_of(words, [&](llvm::StringRef word) { return name.contains(word); });
}

static bool isDevicePolicy(const Type *type) {
  return mentionsAny(type, {"cuda_cub::par", "cuda_cub::execute_on_stream",
                            "cuda_cub::execution_policy", "cuda_cub::tag"});
}

/// An iterator that wraps a pointer, or a pointer taken out of one, still leads there.
void ApiRun::wrapPointer(llvm::ArrayRef<Argument> arguments) {
  const Function &callee = *call.callee.function;
  const bool isVector = callee.name.ends_with("_vector");
  std::optional<Value> wrapped;
  for (const Argument &given : arguments)
    machine.forEachReachable(given.value, [&](const Value &reached) {
      if (machine.shadowOf(reached) && !isVector)
        wrapped = reached;
    });
  if (callee.hasResultAddress || callee.kind == Function::Constructor) {
    machine.clobber(argument(0), std::max<int64_t>(call.arguments[0].type->size, 1));
    if (wrapped)
      machine.writeWord(argument(0), *wrapped);
  }
  if (wrapped && llvm::is_contained({"raw_pointer_cast", "get"}, callee.name))
    result = *wrapped;
  // Making, changing and reading a device vector all wait.
  const bool touchesDevice = llvm::any_of(
      std::initializer_list<llvm::StringRef>{"vector", "reference"},
      [&](llvm::StringRef word) { return llvm::StringRef(callee.scope).contains(word); });
  if (touchesDevice && !llvm::is_contained({"begin", "end", "data", "size"}, callee.name))
    timeline.add({event::WaitForDevice{}, call.site});
}

void ApiRun::apply(const model::Algorithm &) {
  const Function &callee = *call.callee.function;
  const llvm::StringRef name = callee.name;
  const bool constructs = callee.kind == Function::Constructor;
  const llvm::ArrayRef<Argument> arguments =
      llvm::ArrayRef(call.arguments).drop_front(callee.hasResultAddress + constructs);
  const bool isCub = callee.scope.starts_with("cub");
  if (constructs && name.ends_with("_vector") && !arguments.empty())
    recorder.useOnHost(call, nullptr, arguments[0].value, false);
  const bool isAlgorithm = isCub || (callee.scope == "thrust" && !name.starts_with("operator") &&
                                     !name.starts_with("make_") && !name.ends_with("_cast"));
  if (!isAlgorithm || arguments.empty())
    return wrapPointer(arguments);

  const Argument &first = arguments[0];
  const bool hasPolicy = isNamedAny(first.type, {"policy", "::par", "execute_", "seq"});
  const bool takesDevicePointers = isCub || (hasPolicy && isDevicePolicy(first.type));
  const bool hasDeviceIterators = llvm::any_of(arguments, [](const Argument &each) {
    return mentionsAny(each.type, {"device_ptr", "counting_iterator"});
  });
  const bool runsOnDevice = takesDevicePointers || (!hasPolicy && hasDeviceIterators);
  const bool isSizeQuery = isCub && first.value.isNull() && first.type->isPointer();
  const bool startsAtCounter =
      arguments.size() > hasPolicy && llvm::StringRef(arguments[hasPolicy].type->libraryName)
                                          .split('<')
                                          .first.ends_with("counting_iterator");
  const bool passesIndex = name == "tabulate" || name == "Bulk" || startsAtCounter;
  // Of all policies, only the plain ones say which stream they use: the default one.
  const bool isOnDefaultStream = !isCub && !isNamedAny(first.type, {"execute_"});
  const auto *named =
      llvm::find_if(arguments, [](const Argument &each) { return each.type->isStream(); });
  const Stream stream = named != arguments.end() ? timeline.streamOf(named->value)
                        : isOnDefaultStream      ? streamAt({})
                                                 : timeline.unknownStream();

  for (const auto &[position, given] : llvm::enumerate(arguments)) {
    const Object &object = machine.objectAt(given.value);
    const bool isPlainPointer = given.type->isPointer() && given.passing != Passing::Aggregate;
    if (isSizeQuery || object.kind == Object::Code) {
      if (runsOnDevice && object.function && object.function->side != Side::Host)
        startKernel({.kernel = {object.site.module, object.function}, .passesIndex = passesIndex},
                    {}, stream, {});
    } else if (isPlainPointer && !takesDevicePointers && position <= hasPolicy + 1U) {
      const bool writesFirst =
          llvm::is_contained({"fill", "fill_n", "sequence", "tabulate", "generate"}, name);
      if (position == hasPolicy)
        recorder.useOnHost(call, api, given.value, writesFirst);
    } else if (runsOnDevice &&
               (isPlainPointer ? takesDevicePointers : given.passing == Passing::Aggregate)) {
      recorder.useOnDevice(call, api, given, position + callee.hasResultAddress,
                           callee.scope + "::" + callee.name);
    } else {
      machine.unseenCall = call.site;
      machine.handOver(given, None, false);
    }
  }
  for (const Argument &given : call.arguments)
    if (given.passing != Passing::ReadOnly) {
      recorder.loseDeviceAddresses(given.value);
      machine.clobber(given.value);
    }
  if (runsOnDevice)
    timeline.add({event::Work{}, call.site, stream,
                  !isCub && !(hasPolicy && mentionsAny(first.type, {"nosync"}))});
}

} // namespace cuconst
