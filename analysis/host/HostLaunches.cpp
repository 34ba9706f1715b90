// Kernel launches in a host run, by the program or by a library's algorithm.
#include "analysis/host/HostRun.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

Extent HostRun::extentAt(const Value &address) {
  const llvm::SaveAndRestore quiet(isQuiet, true);
  Extent extent{};
  Value part = address;
  for (int64_t &size : extent) {
    size = load(part, UInt32, {}).number.value().value_or(0);
    part.number = apply(Operator::Add, Int64, part.number, Number::constant(4));
  }
  return extent;
}

void HostRun::startKernel(const Call &call, const Api *api, Launch made, Stream stream,
                          llvm::ArrayRef<Argument> arguments) {
  made.kernel = program.graph.resolve(made.kernel);
  made.site = call.site;
  made.canRun = canRun;
  const bool isDefined = made.kernel && made.kernel->isDefined;
  for (const auto &[position, argument] : llvm::enumerate(arguments)) {
    const auto parameter = static_cast<uint32_t>(position + 1);
    if (isDefined &&
        (parameter > made.kernel->parameters || !made.kernel->locals[parameter].isUsed))
      continue;
    useOnDevice(call, api, argument, position + (api ? call.arguments.size() : 3),
                made.kernel ? made.kernel->name : "the kernel");
    const auto addKnown = [&](const Cell &cell) {
      const std::optional<int64_t> value = cell.value.number.value();
      if (value && !cell.value.object && !cell.smeared)
        made.arguments.push_back({parameter, cell.offset, cell.size, *value});
    };
    if (argument.passing != Passing::Aggregate)
      addKnown({0, argument.type->size, argument.value});
    else if (const std::optional<int64_t> offset = argument.value.number.value())
      llvm::for_each(
          contents(argument.value.object).slice(*offset, std::max<int64_t>(argument.type->size, 0)),
          addKnown);
    // The kernel may write to pinned memory.
    forEachReachable(argument.value, [&](const Value &reached) {
      if (objects[reached.object].kind == Object::Pinned)
        clobber(reached);
    });
  }
  // A graph's node runs at some later time.
  addEvent(Event::Launch, call.site, stream).kernel =
      api && api->isInGraph() ? Routine() : made.kernel;
  if (made.kernel)
    facts.launches.push_back(std::move(made));
}

void HostRun::launch(const Call &call) {
  const llvm::ArrayRef<Argument> arguments = call.arguments;
  startKernel(call, nullptr,
              {.kernel = call.callee,
               .grid = extentAt(arguments[0].value),
               .block = extentAt(arguments[1].value)},
              streamOf(arguments[2].value), arguments.drop_front(3));
}

void HostRun::launchCall(const Call &call, const Api &api) {
  const auto member = [](Value part, int64_t offset) {
    part.number = apply(Operator::Add, Int64, part.number, Number::constant(offset));
    return part;
  };
  // A cudaKernelNodeParams holds the kernel, the grid, the block, a size and the arguments. A
  // cudaLaunchConfig_t begins with the grid and the block.
  const bool isNode = api.find(Role::KernelNode).has_value();
  const Value &node = argumentFor(call, api, Role::KernelNode);
  const Value shapes = isNode ? member(node, 8) : call.arguments[0].value;
  const bool isSpelled = api.find(Role::Grid).has_value();
  const Object &code =
      objects[(isNode ? load(node, Address, {}) : argumentFor(call, api, Role::Kernel)).object];
  Launch made{.kernel = program.graph.resolve({code.site.module, code.function}),
              .grid = extentAt(isSpelled ? argumentFor(call, api, Role::Grid) : shapes),
              .block =
                  extentAt(isSpelled ? argumentFor(call, api, Role::Block) : member(shapes, 12))};
  Stream stream = streamOf(argumentFor(call, api, Role::Stream));
  stream.isKnown &= isSpelled;

  // Either way, the launch is given the address of each argument.
  std::vector<Argument> arguments;
  Value list =
      isNode ? load(member(node, 40), Address, {}) : argumentFor(call, api, Role::KernelArguments);
  const uint32_t count = made.kernel ? made.kernel->parameters : 0;
  for (uint32_t position = 0; position < count; ++position) {
    const Local &parameter = made.kernel->locals[position + 1];
    const Type &type = made.kernel.module->types[parameter.type];
    Value address = unknown();
    if (isNode || api.find(Role::KernelArguments))
      address = load(list, Address, {});
    else if (position + 2 < call.arguments.size())
      address = call.arguments[position + 2].value;
    list = member(list, 8);
    const Type *given = objects[address.object].type;
    // An array in the place of a pointer has decayed, or was meant to.
    const bool isItself = parameter.passing == Passing::Aggregate ||
                          (shadowOf(address) && type.isPointer() && !given->isPointer());
    arguments.push_back(
        {isItself ? address : load(address, type.leaf, call.site), {}, &type, parameter.passing});
  }
  startKernel(call, &api, std::move(made), stream, arguments);
}

static bool mentionsAny(const Type *type, std::initializer_list<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) {
    return llvm::StringRef(type->libraryName).contains(word);
  });
}

static bool isDevicePolicy(const Type *type) {
  return mentionsAny(type, {"cuda_cub::par", "cuda_cub::execute_on_stream",
                            "cuda_cub::execution_policy", "cuda_cub::tag"});
}

Value HostRun::algorithmCall(const Call &call, const Api &api) {
  const Function &callee = *call.callee.function;
  const llvm::StringRef name = callee.name;
  const llvm::ArrayRef<Argument> arguments =
      llvm::ArrayRef(call.arguments).drop_front(callee.hasResultAddress + callee.isConstructor);
  const bool isCub = callee.scope.starts_with("cub");
  if (callee.isConstructor && name.ends_with("_vector") && !arguments.empty())
    useOnHost(call, nullptr, arguments[0].value, false);
  if (!isCub && (callee.scope != "thrust" || name.starts_with("operator") ||
                 name.starts_with("make_") || name.ends_with("_cast"))) {
    // An iterator that wraps a pointer, or a pointer taken out of one, still leads there.
    std::optional<Value> wrapped;
    for (const Argument &argument : arguments)
      forEachReachable(argument.value, [&](const Value &reached) {
        if (shadowOf(reached) && !name.ends_with("_vector"))
          wrapped = reached;
      });
    if (callee.hasResultAddress || callee.isConstructor) {
      clobber(call.arguments[0].value, std::max<int64_t>(call.arguments[0].type->size, 1));
      if (wrapped)
        setResult(call.arguments[0].value, *wrapped);
    }
    addEvent(Event::WaitForDevice, call.site);
    return wrapped && llvm::is_contained({"raw_pointer_cast", "get"}, name) ? *wrapped
                                                                            : result(call);
  }

  const bool hasPolicy =
      !arguments.empty() && mentionsAny(arguments[0].type, {"policy", "::par", "execute_", "seq"});
  const bool takesDevicePointers = isCub || (hasPolicy && isDevicePolicy(arguments[0].type));
  const bool runsOnDevice =
      takesDevicePointers || (!hasPolicy && llvm::any_of(arguments, [](const Argument &argument) {
        return mentionsAny(argument.type, {"device_ptr", "counting_iterator"});
      }));
  const bool isSizeQuery = isCub && !arguments.empty() && !arguments[0].value.object &&
                           arguments[0].value.number.value() == 0 && arguments[0].type->isPointer();
  const bool passesIndex =
      name == "tabulate" || name == "Bulk" ||
      (arguments.size() > hasPolicy && llvm::StringRef(arguments[hasPolicy].type->libraryName)
                                           .split('<')
                                           .first.ends_with("counting_iterator"));
  for (const auto &[position, argument] : llvm::enumerate(arguments)) {
    const Object &object = objects[argument.value.object];
    if (isSizeQuery || object.kind == Object::Code) {
      if (runsOnDevice && object.function && object.function->side != Side::Host)
        startKernel(call, &api,
                    {.kernel = {object.site.module, object.function}, .passesIndex = passesIndex},
                    {.isKnown = false}, {});
    } else if (argument.type->isPointer() && argument.passing != Passing::Aggregate &&
               !takesDevicePointers) {
      const bool writesFirst =
          llvm::is_contained({"fill", "fill_n", "sequence", "tabulate", "generate"}, name);
      if (position == hasPolicy)
        useOnHost(call, &api, argument.value, writesFirst);
      else if (position > hasPolicy + 1U)
        loseArguments({.arguments = {argument}});
    } else if (runsOnDevice &&
               (argument.passing == Passing::Aggregate || argument.type->isPointer())) {
      useOnDevice(call, &api, argument, position + callee.hasResultAddress,
                  callee.scope + "::" + callee.name);
    } else {
      loseArguments({.arguments = {argument}});
    }
  }
  for (const Argument &argument : call.arguments)
    if (argument.passing != Passing::ReadOnly)
      clobber(argument.value);
  addEvent(runsOnDevice ? Event::WaitForDevice : Event::Unseen, call.site);
  return result(call);
}

} // namespace cuconst
