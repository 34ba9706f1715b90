#include "analysis/results/Results.h"

#include "analysis/ir/ListAt.h"
#include "analysis/ir/Text.h"

#include "llvm/Support/Path.h"

namespace cuconst {

std::string shortName(const Path &file) { return llvm::sys::path::filename(file.name).str(); }

const char *fixWithoutSymbol(const Symbol &symbol) {
  // What all of a kernel's parameters may take, less some room for the others.
  constexpr int64_t OldLimit = 4096 - 64;
  constexpr int64_t NewLimit = 32764 - 64;
  if (symbol.type().size > NewLimit)
    return "pass a pointer to a buffer in global memory";
  return symbol.type().size > OldLimit ? "pass the data as a kernel parameter (CUDA 12.1 or later)"
                                       : "pass the data as a kernel parameter";
}

std::string fixesForCopies(const Symbol &symbol, const Symbol &twin) {
  if (symbol.unit->binary != twin.unit->binary)
    return text("keep the symbol, its upload and its kernels in one shared library, or upload it "
                "from each library that reads it, or {0}",
                fixWithoutSymbol(symbol));
  return text("define it once and build with -rdc=true, or upload it from each file that reads it, "
              "or {0}",
              fixWithoutSymbol(symbol));
}

Results::Results(const Program &program, const CheckOptions &options, const EffectTable &effects,
                 const HostFacts &host, const DeviceOptions &deviceOptions)
    : program(program), options(options), effects(effects), host(host),
      driver(host.isRecorded ? DriverFacts() : runDriver(program, effects, host, options.host)),
      device(analyseKernels(program, effects, host, deviceOptions)),
      launchReader(program, effects, device) {
  for (const bool isGuessed : {false, true})
    for (const Launch &launch : host.launches)
      if (launch.canRun && launch.isGuessed == isGuessed)
        for (const SymbolRead &read : device.readsOf(launch.kernel))
          readers.try_emplace(read.symbol, launch.site, read.where, isGuessed);
  for (const EventGraph &graph : host.graphs)
    for (const Event &event : graph.events)
      if (const auto *upload = event.as<event::Upload>();
          upload && graph.kind != EventGraph::Isolated)
        if (auto &known = uploaders[upload->symbol]; known.empty() || known.back() != &graph)
          known.push_back(&graph);
  for (const SymbolCall &call : host.symbolCalls)
    for (const Pointer *pointer : {&call.address, &call.held}) {
      if (pointer->kind == Pointer::ShadowCopy)
        misusedReads.insert(pointer->origin);
      if (call.isUpload() && !call.meant() && pointer->isHostMemory()) {
        const llvm::StringRef name = llvm::StringRef(pointer->name).rtrim('\0');
        namesMeant.insert(name.substr(name.rfind(':') + 1));
        namesMeant.insert(call.argument(Role::Symbol).spelling().bare);
      }
    }
  findSetters();
  findIndirectReaders();
  findUnparsedUses();
  findPrepared();
  findUses();
}

void Results::findUses() {
  VariableSet mayBeSet;
  for (const Symbol *symbol : program.symbols)
    if (host.useOf(*symbol).mayBeSet)
      mayBeSet.set(symbol->index);
  for (const EventGraph &graph : host.graphs) {
    VariableSet untouched;
    for (const Symbol *symbol : program.symbols)
      if (graph.kind == EventGraph::Main && isSetOnlyByCalls(*symbol) &&
          !otherUploader(*symbol, graph))
        untouched.set(symbol->index);
    graphs.emplace_back(graph, host, device, launchReader, program, mayBeSet, untouched);
  }
  for (const EventGraph &graph : driver.onTwoDevices.graphs)
    twoDeviceGraphs.emplace_back(graph, driver.onTwoDevices, device, launchReader, program,
                                 setAnywhere, VariableSet());
  for (const EventGraph &graph : driver.calls.graphs)
    libraryGraphs.emplace_back(graph, driver.calls, device, launchReader, program, setAnywhere,
                               VariableSet());
}

void Results::findSetters() {
  for (const FunctionRef functionRef : program.graph.functionRefs()) {
    setAnywhere |= effects.setBy(*functionRef.function);
    if (program.isExported(*functionRef.function) ||
        (program.unitOf(*functionRef.module).isInLibrary && program.isPublic(functionRef)))
      for (const unsigned index : effects.of(*functionRef.function).sets)
        // Without any upload, a function that names the symbol is no proof of a setter.
        if (const SymbolUse &use = host.useOf(program.variables[index]);
            !use.uploads.empty() || use.deadUpload || use.addressIsFetched)
          publicSetters[index].push_back(functionRef);
  }
  // Bindings and virtual functions are called without being exported.
  for (const auto &[symbol, graphs] : uploaders)
    for (const EventGraph *graph : graphs)
      if (symbol && graph->kind == EventGraph::Entry && !program.isExported(*graph->root.function))
        publicSetters[symbol->index].push_back(graph->root);
}

std::vector<FunctionRef> Results::settersBefore(const Use &use, const GraphState &state) const {
  // A function on the way to the launch has the same need, and so has one that only wraps it.
  FunctionSet onTheWay{state.graph.root.function};
  for (uint32_t context = use.event->context; context;
       context = state.graph.contexts[context].parent)
    onTheWay.insert(state.graph.contexts[context].callee);
  const std::function<bool(FunctionRef)> setsOtherwise = [&](FunctionRef functionRef) {
    return effects.of(*functionRef.function).sets.test(use.symbol->index) &&
           onTheWay.insert(functionRef.function).second &&
           (effects.setBy(*functionRef.function).test(use.symbol->index) ||
            llvm::any_of(program.graph.successors(*functionRef.function), setsOtherwise) ||
            callsIndirectly(*functionRef.function));
  };
  const FunctionSet excluded = onTheWay;
  std::vector<FunctionRef> setters;
  for (const FunctionRef functionRef : listAt(publicSetters, use.symbol->index)) {
    onTheWay = excluded;
    if (setters.size() < MaxNamesInLine && setsOtherwise(functionRef))
      setters.push_back(functionRef);
  }
  return setters;
}

KernelRead Results::idleReaderOf(const Symbol &symbol) const {
  if (!(symbol.isPrivate() || isKeptToItself(symbol)) || setAnywhere.test(symbol.index))
    return {};
  for (const Launch &launch : host.launches)
    for (const SymbolRead &read : device.readsOf(launch.kernel))
      if (read.symbol == &symbol && !launch.isGuessed)
        return {launch.site, read.where, true};
  return {};
}

void Results::findIndirectReaders() {
  const auto add = [&](FunctionRef functionRef) {
    if (functionRef->side != Side::Host && functionRef->side != Side::Kernel)
      for (const unsigned index : effects.of(*functionRef.function).reads)
        indirectReaders.try_emplace(index, functionRef);
  };
  llvm::for_each(program.graph.addressed(), add);
  // Code that we have not read may launch a kernel that a pointer holds. If a header is missing, it
  // may also call a function that seems to be unused, as a window library calls `display`.
  const bool lacksHeader = llvm::any_of(program.units, [](const Unit &unit) {
    return !unit.blindSpots.missingLibraryHeaders.empty() ||
           !unit.blindSpots.missingOwnHeaders.empty();
  });
  for (const FunctionRef kernel : program.graph.stored())
    if (kernel->side == Side::Kernel && (lacksHeader || !program.isWhole()))
      for (const unsigned index : effects.of(*kernel.function).reads)
        indirectReaders[index] = kernel;
  for (const Launch &launch : host.launches)
    if (lacksHeader && !launch.isGuessed)
      for (const unsigned index : effects.of(*launch.kernel.function).reads - setAnywhere)
        indirectReaders[index] = launch.kernel;
  for (const FunctionRef functionRef : program.graph.functionRefs())
    if (!functionRef->slots.empty() && program.graph.isCalled(*functionRef.function))
      add(functionRef);
}

void Results::findUnparsedUses() {
  for (const FunctionRef functionRef : program.graph.functionRefs())
    for (const Node &node : functionRef->nodes) {
      if (node.op != Op::Recovery)
        continue;
      const std::string &cause = functionRef.module->strings[node.ref.as<std::string>()];
      forEachVariableUse(
          *functionRef.function, functionRef->nodes.idOf(node), [&](const Node &use, bool) {
            const Symbol *symbol = use.op == Op::Global ? &program.symbolOf(*functionRef.module,
                                                                            use.ref.as<Variable>())
                                                        : nullptr;
            if (!symbol || !symbol->isConstant())
              return;
            const Reason reason{Gap::ParseError, {functionRef.module, node.place}, cause};
            unparsedUses.emplace(symbol, reason);
            if (functionRef->runsOnHost())
              unparsedOnHost.try_emplace(symbol, reason);
          });
    }
}

/// The units whose code can name it.
static std::vector<const Unit *> unitsThatSee(const Program &program, const Symbol &symbol) {
  if (symbol.isPrivate())
    return {symbol.unit};
  std::vector<const Unit *> units;
  for (const Unit &unit : program.units)
    units.push_back(&unit);
  return units;
}

std::optional<Reason> Results::blindSpotOn(const Symbol &symbol, Side side) const {
  if (host.isRecorded)
    return std::nullopt;
  const bool isHostOnly = side == Side::Host;
  if (const auto lost = unparsedOnHost.find(&symbol); lost != unparsedOnHost.end())
    return lost->second;
  if (const auto lost = unparsedUses.find(&symbol); lost != unparsedUses.end() && !isHostOnly)
    return lost->second;
  const NameHash name = nameHash(symbol->name);
  const Site declared = symbol.site(symbol->place);
  for (const Unit *unit : unitsThatSee(program, symbol)) {
    if (const std::vector<Note> &missing = unit->blindSpots.missingOwnHeaders; !missing.empty())
      return Reason{Gap::MissingHeader, declared,
                    text("'{0}' was not found, and may use '{1}'; add its folder with -I",
                         missing[0].message, symbol.name())};
    const BlindSpots &spots = unit->blindSpots;
    if (unit->build.isGuessed &&
        llvm::binary_search(isHostOnly ? spots.inactiveHostWords : spots.inactiveWords, name))
      return Reason{Gap::InactiveCode, declared,
                    text("code that {0} leaves out with #if names '{1}'; give the build's macros "
                         "with -D or a compilation database",
                         shortName(unit->build.file), symbol.name())};
  }
  if (const Path &duplicate = program.surroundings.duplicate; !duplicate.name.empty())
    return Reason{Gap::UnreadFile, declared,
                  text("which programs are linked to {0} is not known; list each one's files under "
                       "'programs' in the configuration",
                       shortName(duplicate))};
  const UnreadName elsewhere = program.unread(name);
  const bool isNamedOutside = isHostOnly ? elsewhere.isUsedOnHostOutside : elsewhere.isUsedOutside;
  if (!symbol.isPrivate() && (elsewhere.isUsed || isNamedOutside))
    return Reason{
        Gap::UnreadFile,
        declared,
        text("a file that was not read names '{0}'; lint the files together", symbol.name()),
        {},
        name};
  return std::nullopt;
}

Note Results::assumptionOn(const Symbol &symbol) const {
  if (host.isRecorded)
    return {};
  for (const Declaration &declared : symbol.declarations)
    if (const std::vector<Note> &missing = declared.unit->blindSpots.missingLibraryHeaders;
        !missing.empty())
      return {missing[0].where,
              text("assuming that '{0}', which was not found, does not upload '{1}'",
                   missing[0].message, symbol.name())};
  if (!symbol.isPrivate() && !program.isWhole())
    return {symbol.location(),
            text("assuming that no file outside the project declares '{0}' extern and uploads it",
                 symbol.name())};
  return {};
}

static bool isDeclaredInHeader(const Symbol &symbol) {
  return llvm::any_of(symbol.declarations, [](const Declaration &each) {
    return each->externPlace &&
           each.site(each->externPlace).location().file != each.unit->build.file;
  });
}

/// Other files could link to it, but no header offers it to them.
bool Results::isKeptToItself(const Symbol &symbol) const {
  return symbol.unit->build.isInTree && !isDeclaredInHeader(symbol);
}

bool Results::missesDevice(const HostAccess &access) const {
  const Symbol &symbol = *access.pointer.symbol;
  const SymbolUse &use = host.useOf(symbol);
  if (use.shadowEscapes)
    return false;
  if (!access.isWrite) {
    const bool isFolded = symbol->isConst && symbol->hasInitialiser;
    return !isFolded && !use.shadowIsWritten && !misusedReads.contains(access.pointer.origin);
  }
  // A shadow that the host both writes and reads is a mirror, or a plain host variable.
  const bool reachesDevice = !use.uploads.empty() || use.addressIsFetched;
  return !use.shadowIsUploaded && !(use.shadowIsRead && (reachesDevice || !symbol.isNamedOnDevice));
}

bool Results::isVisibleOutside(const Symbol &symbol) const {
  return !symbol.isPrivate() && !program.isWhole() && !isKeptToItself(symbol);
}

bool Results::isSetOnlyByCalls(const Symbol &symbol) const {
  if (host.isRecorded)
    return !device.of(symbol).escapes && !program.isOptixModule(*symbol.unit);
  return !isSetWithoutCall(symbol) && !isVisibleOutside(symbol);
}

std::optional<Reason> Results::otherWayToSet(const Symbol &symbol) const {
  const Site declared = symbol.site(symbol->place);
  if (program.isOptixModule(*symbol.unit) || symbol.unit->build.isRunTime)
    return std::nullopt;
  if (isSetWithoutCall(symbol))
    return Reason{Gap::Unproven, declared,
                  "'set' is unproven: no upload is seen before a launch, but the symbol may be "
                  "filled by name or through its address; if it is, add NOLINT(unproven)"};
  const bool isInTree = symbol.unit->build.isInTree;
  const bool seesLibrary =
      !program.surroundings.hasMain && (isInTree || !symbol.unit->build.isGuessed);
  if (!isVisibleOutside(symbol) || (seesLibrary && isDeclaredInHeader(symbol)))
    return std::nullopt;
  return Reason{Gap::UnreadFile, declared,
                text("a file {0} may upload '{1}'; lint the whole project",
                     isInTree ? "outside the linted folders" : "that was not linted",
                     symbol.name())};
}

bool Results::isSetWithoutCall(const Symbol &symbol) const {
  const auto mayBeLookedUp = [&](const LookUp &lookUp) {
    return !lookUp.symbol &&
           (lookUp.name.empty() || llvm::StringRef(lookUp.name).contains(symbol->name));
  };
  const bool isFilledByName = symbol.unit->build.isRunTime || program.isOptixModule(*symbol.unit) ||
                              llvm::any_of(host.lookUps, mayBeLookedUp);
  const bool isReachedByPointer =
      device.of(symbol).escapes || symbol->isNamedByInitialiser || host.useOf(symbol).addressIsLost;
  return isFilledByName || isReachedByPointer;
}

bool Results::isNeverSet(const Symbol &symbol) const {
  return !host.useOf(symbol).mayBeSet && !namesMeant.contains(symbol->name) &&
         isSetOnlyByCalls(symbol);
}

const EventGraph *Results::otherUploader(const Symbol &symbol, const EventGraph &graph) const {
  // An upload whose symbol we cannot tell may be of any whose address we have lost.
  for (const Symbol *key : {&symbol, static_cast<const Symbol *>(nullptr)})
    if (key || host.useOf(symbol).shadowEscapes)
      for (const EventGraph *other : uploaders.lookup(key))
        if (other != &graph)
          return other;
  return nullptr;
}

void Results::findPrepared() {
  // For each launch, what it reads and no graph has uploaded before it.
  std::map<std::pair<Site, const Function *>, VariableSet> unprepared;
  for (const EventGraph &graph : host.graphs) {
    VariableSet uploaded;
    for (const Event &event : graph.events)
      if (const auto *upload = event.as<event::Upload>(); upload && upload->symbol) {
        uploaded.set(upload->symbol->index);
      } else if (const auto *launch = event.as<event::Launch>()) {
        const VariableSet &reads = effects.of(*launch->kernel.function).reads;
        prepared |= reads;
        unprepared.try_emplace({event.site, launch->kernel.function}, reads)
            .first->second.intersectWithComplement(uploaded);
      }
  }
  for (const VariableSet &symbols : llvm::make_second_range(unprepared))
    prepared.intersectWithComplement(symbols);
}

std::string Results::holderOf(const Symbol &copy, const Symbol &twin) const {
  return copy.unit->binary == twin.unit->binary ? shortName(copy.unit->build.file)
                                                : program.binaryOf(*copy.unit).name;
}

std::vector<const Symbol *> Results::twinsOf(const Symbol &symbol) const {
  std::vector<const Symbol *> twins;
  for (const Symbol *other : program.named(symbol->name))
    if (other->name() == symbol.name() && other->isConstant() &&
        (other->unit->build.file != symbol.unit->build.file ||
         other->unit->binary != symbol.unit->binary))
      twins.push_back(other);
  return twins;
}

} // namespace cuconst
