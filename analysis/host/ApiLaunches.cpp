// The models of kernel launches.
#include "analysis/host/ApiRun.h"

#include "analysis/ir/Text.h"

namespace cuconst {

Extent ApiRun::extentAt(const Value &address, Launch &made) {
  Extent extent{};
  for (const auto &[axis, size] : llvm::enumerate(extent)) {
    const Number number = machine.read(address.plus(4 * static_cast<int64_t>(axis)), UInt32).number;
    size = number.value().value_or(0);
    made.reason = std::max(made.reason, number.reason);
  }
  return extent;
}

Launch ApiRun::launchOf(const Value &grid, const Value &block) {
  Launch made;
  made.grid = extentAt(grid, made);
  made.block = extentAt(block, made);
  return made;
}

void ApiRun::startKernel(Launch made, model::Queue queue, Stream stream,
                         llvm::ArrayRef<Argument> arguments, Condition condition) {
  VariableSet givenByAddress;
  made.kernel = hostContext.program.graph.resolve(made.kernel);
  made.site = call.site;
  made.canRun = hostContext.program.live.contains(timeline.graph.root.function);
  for (const auto &[position, given] : llvm::enumerate(arguments)) {
    const auto isUsed = [&, position = position] {
      return position < made.kernel->parameterCount &&
             made.kernel->locals[Function::parameter(position)].isUsed;
    };
    if (made.kernel->isDefined && !isUsed())
      continue;
    recorder.useOnDevice(call, api, given, position + (api ? call.arguments.size() : 3),
                         made.kernel->name);
    const auto addKnown = [&, position = position](const Cell &cell) {
      if (given.passing == Passing::Aggregate && cell.value.number.reason)
        made.argumentReasons.push_back(cell.value.number.reason);
      if (const std::optional<int64_t> value = cell.value.integer(); value && !cell.isSummary)
        made.arguments.push_back({static_cast<uint32_t>(position), cell.offset, cell.size, *value});
      else if (cell.value.object && machine.objectAt(cell.value).exists())
        made.pointers.push_back({static_cast<uint32_t>(position), cell.offset, cell.size});
    };
    if (given.passing != Passing::Aggregate) {
      addKnown({0, given.type->size, given.value});
      if (given.type->leaf.isInteger() && given.value.number.reason)
        made.argumentReasons.push_back(given.value.number.reason);
    } else if (const std::optional<int64_t> offset = given.value.number.value()) {
      llvm::for_each(machine.contents(given.value.object)
                         .slice(*offset, std::max<int64_t>(given.type->size, 0)),
                     addKnown);
      timeline.noteOtherUse(given.value, call.site);
    }
    // The kernel may write to pinned memory, at any time from now on.
    machine.forEachReachable(given.value, [&, passing = given.passing](const Value &reached) {
      Object &object = machine.objectAt(reached);
      object.hasEscaped |=
          (object.kind == Object::Pinned || object.isRegistered) && passing != Passing::ReadOnly;
      object.detail += object.kind == Object::DeviceMemory && passing != Passing::ReadOnly;
    });
    givenByAddress |= recorder.symbolsBehind(given.value);
  }
  // To the kernel, a symbol's device address is global memory, whose accesses we do not follow.
  if (!givenByAddress.empty()) {
    const ReasonId reason = hostContext.addReason(
        {Gap::Unproven, call.site,
         "'set' is unproven: this kernel is given a symbol's device address, and whether it reads "
         "or fills it is not known; if the symbol is filled in time, add NOLINT(unproven)"});
    timeline.add({event::Unseen{.reason = reason, .reads = givenByAddress}, call.site});
    timeline.add({event::Unseen{.reason = reason, .sets = givenByAddress}, call.site});
  }
  enqueueLaunch(made, queue, stream, condition);
  launchChildren(made, queue, stream, condition);
}

void ApiRun::enqueueLaunch(Launch made, model::Queue queue, Stream stream, Condition condition) {
  noteInitialData(made.kernel);
  Event event{event::Launch{made.kernel, hostContext.facts.launches.size()}, call.site, stream,
              false, condition};
  hostContext.facts.launches.push_back(std::move(made));
  if (queue.kind == model::Queue::Graph)
    timeline.addNode(argument(queue.at), {std::move(event)});
  else
    timeline.add(std::move(event));
}

/// A kernel is not done until those that it launches are, so they are work of the same stream.
void ApiRun::launchChildren(const Launch &parent, model::Queue queue, Stream stream,
                            Condition condition) {
  for (const FunctionRef child : hostContext.kernelsLaunchedBy(parent.kernel))
    enqueueLaunch({.kernel = child, .site = parent.site, .canRun = parent.canRun}, queue, stream,
                  condition);
}

void ApiRun::launchWhatIsGiven(Stream stream) {
  for (const Argument &given : call.arguments)
    for (const Value &each : given.value.alternatives())
      if (const Object &code = machine.objectAt(each);
          code.function && code.function->side != Side::Host)
        startKernel({.kernel = {code.site.module, code.function}}, {}, stream, {},
                    machine.pointsTo(given.value, each, call.site));
}

void ApiRun::noteInitialData(FunctionRef kernel) {
  for (const unsigned index :
       hostContext.effects.of(*kernel.function).reads - hostContext.fixedTables)
    if (const Symbol &symbol = hostContext.program.variables[index];
        symbol->initialiser && !hostContext.facts.initialData.contains(&symbol))
      hostContext.facts.initialData[&symbol] = machine.initialDataOf(symbol);
}

/// A pointer that we have lost may lead to any kernel whose address is taken and whose parameters
/// fit.
void ApiRun::launchAnyKernel(const Launch &shape, ReasonId reason) {
  event::Unseen unseen{.reason = reason, .mayWait = true};
  for (const FunctionRef kernel : hostContext.program.graph.stored())
    if (kernel->side == Side::Kernel &&
        (api || kernel->parameterCount + 3 == call.arguments.size())) {
      unseen.reads |= hostContext.effects.of(*kernel.function).reads;
      hostContext.facts.launches.push_back(
          {.kernel = kernel,
           .site = call.site,
           .grid = shape.grid,
           .block = shape.block,
           .canRun = hostContext.program.live.contains(timeline.graph.root.function) &&
                     hostContext.program.live.contains(kernel.function),
           .isGuessed = true});
    }
  if (!reason)
    unseen.reason = hostContext.addReason(
        {.site = call.site,
         .message = "the kernel that this launches is not known; check that its symbols are "
                    "uploaded first, then add NOLINT(unseen-code)"});
  timeline.add({std::move(unseen), call.site});
}

void ApiRun::launchUnseen(FunctionRef kernel) {
  hostContext.facts.launches.push_back(
      {.kernel = hostContext.program.graph.resolve(kernel),
       .site = call.site,
       .canRun = hostContext.program.live.contains(timeline.graph.root.function),
       .isGuessed = true});
}

void ApiRun::launchWithChevrons() {
  Launch made = launchOf(argument(0), argument(1));
  made.kernel = call.callee;
  if (!call.callee)
    return launchAnyKernel(made, call.reason);
  startKernel(std::move(made), {}, streamAt(2), llvm::ArrayRef(call.arguments).drop_front(3));
}

void ApiRun::launchEach(const Value &kernels, const Launch &shape, model::Queue queue,
                        Stream stream, llvm::function_ref<Value(size_t)> addressOf) {
  for (const Value &each : kernels.alternatives()) {
    const Object &code = machine.objectAt(each);
    if (!code.function) {
      if (!each.isNull())
        launchAnyKernel(shape, each.number.reason);
      continue;
    }
    Launch made = shape;
    made.kernel = hostContext.program.graph.resolve({code.site.module, code.function});
    std::vector<Argument> arguments;
    for (uint32_t position = 0; position < made.kernel->parameterCount; ++position) {
      const Local &parameter = made.kernel->locals[Function::parameter(position)];
      const Type &type = made.kernel.module->types[parameter.type];
      const Value address = addressOf(position);
      // An array in the place of a pointer has decayed, or was meant to.
      const bool hasDecayed = machine.shadowOf(address) && type.isPointer() &&
                              !machine.objectAt(address).type->isPointer();
      const bool isItself = parameter.passing == Passing::Aggregate || hasDecayed;
      if (!isItself)
        recorder.useOnHost({.site = call.site}, nullptr, address, false);
      arguments.push_back(
          {isItself ? address : machine.read(address, type.leaf), {}, &type, parameter.passing});
    }
    startKernel(std::move(made), queue, stream, arguments,
                machine.pointsTo(kernels, each, call.site));
  }
}

static auto addressesIn(HostMachine &machine, const Value &list) {
  return [&machine, list](size_t position) {
    return machine.read(list.plus(8 * static_cast<int64_t>(position)), Address);
  };
}

void ApiRun::apply(const model::Launch &model) {
  launchEach(argument(model.kernel), launchOf(argument(model.grid), argument(model.block)), {},
             streamAt(model.stream), addressesIn(machine, argument(model.arguments)));
}

void ApiRun::apply(const model::LaunchConfigured &model) {
  // A cudaLaunchConfig_t holds the grid, the block, a size and the stream.
  const Value configuration = argument(0);
  const Launch shape = launchOf(configuration, configuration.plus(12));
  const Stream stream = timeline.streamOf(machine.read(configuration.plus(32), Address));
  if (model.arguments)
    return launchEach(argument(1), shape, {}, stream,
                      addressesIn(machine, argument(model.arguments)));
  launchEach(argument(1), shape, {}, stream, [&](size_t position) {
    return position + 2 < call.arguments.size() ? call.arguments[position + 2].value
                                                : machine.unknown();
  });
}

void ApiRun::apply(const model::LaunchByHandle &model) {
  Launch shape;
  for (const int axis : {0, 1, 2}) {
    shape.grid[axis] = argument(model.grid.index + axis).integer().value_or(0);
    shape.block[axis] = argument(model.block.index + axis).integer().value_or(0);
  }
  launchEach(argument(model.kernel), shape, {}, streamAt(model.stream),
             addressesIn(machine, argument(model.arguments)));
}

void ApiRun::apply(const model::KernelByName &model) {
  const Pointer given = recorder.describe(argument(model.name), call.site);
  const llvm::StringRef name = llvm::StringRef(given.name).rtrim('\0');
  std::vector<FunctionRef> kernels;
  llvm::copy_if(hostContext.program.graph.functionRefs(), std::back_inserter(kernels),
                [&](FunctionRef each) {
                  return given.kind == Pointer::String && each->side == Side::Kernel &&
                         each->isDefined && (each->name == name || each->key == name);
                });
  machine.writeWord(argument(model.result),
                    kernels.size() != 1 ? machine.unknown()
                                        : machine.pointerTo({.kind = Object::Code,
                                                             .site = kernels[0].site(),
                                                             .function = kernels[0].function},
                                                            call.site));
}

void ApiRun::apply(const model::KernelHandle &) { machine.writeWord(argument(0), argument(1)); }

void ApiRun::apply(const model::KernelNode &model) {
  // A cudaKernelNodeParams holds the kernel, the grid, the block, a size and the arguments.
  const Value node = (model.parameters ? argument(model.parameters) : call.arguments.back().value)
                         .plus(model.offset);
  const Value kernel = machine.read(node, Address);
  // cudaGraphAddNode also adds nodes of other kinds.
  if (model.offset && !kernel.isPointer())
    return apply(model::OtherNode{.isOpaque = true});
  launchEach(kernel, launchOf(node.plus(8), node.plus(20)), model::inGraph(model.graph), {},
             addressesIn(machine, machine.read(node.plus(40), Address)));
}

} // namespace cuconst
