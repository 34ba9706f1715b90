// The models of calls that take a symbol.
#include "analysis/host/ApiRun.h"

#include <numeric>

namespace cuconst {

static Count countOf(const Value &value) {
  const Number &number = value.number;
  const bool isGuarded = !number.value() && number.sources & FromGuard &&
                         !(number.sources & FromUnseen) && number.high < INT32_MAX;
  return {.value = value.integer(),
          .meaning = value.meaning,
          .type = value.type,
          .admitted = isGuarded ? std::optional(number.high) : std::nullopt,
          .most = number.high,
          .factor = std::gcd(number.base, number.step)};
}

void ApiRun::describeCopy(SymbolCall &made) {
  const auto at = [&](Role role) { return made.positions[static_cast<size_t>(role)]; };
  const Value data = argument(at(Role::Data));
  const Value count = argument(at(Role::Count));
  const Object &buffer = machine.objectAt(data);
  made.count = countOf(count);
  made.count.countsElements = buffer.kind == Object::Heap && buffer.detail == count.identity();
  made.offset = countOf(made.takes(Role::Offset) ? argument(at(Role::Offset)) : Value());
  made.kind = at(Role::Kind).index < std::ssize(call.arguments) ? argument(at(Role::Kind)).integer()
                                                                : std::nullopt;
  made.data = recorder.describe(data, call.site);
  if (made.isUpload()) {
    made.pointers =
        recorder.pointersIn(data, sizeAt(at(Role::Count)).value_or(INT32_MAX), call.site);
    made.uninitialised = recorder.uninitialisedIn(data, sizeAt(at(Role::Count)).value_or(0));
  }
}

/// Records the call once for each thing that its symbol may be.
std::vector<SymbolCall> ApiRun::findSymbols(SymbolCall made) {
  const Value symbol = argument(api->symbol());
  std::vector<Pointer> held;
  if (symbol.object && !machine.shadowOf(symbol)) {
    const int64_t size = std::clamp<int64_t>(machine.objectAt(symbol).size, 1, 8);
    held = recorder.describeEach(
        machine.read(symbol, {Scalar::Pointer, static_cast<uint8_t>(8 * size)}), call.site);
  }
  held.resize(std::max<size_t>(held.size(), 1));
  std::vector<SymbolCall> all;
  for (const Pointer &address : recorder.describeEach(symbol, call.site))
    for (const Pointer &inside : held) {
      made.address = address;
      made.held = inside;
      all.push_back(made);
    }
  llvm::append_range(hostContext.facts.symbolCalls, all);
  return all;
}

void ApiRun::recordUpload(size_t index, const Value &source, const Number &offset,
                          model::Queue queue, Condition condition) {
  const SymbolCall &made = hostContext.facts.symbolCalls[index];
  const Object &buffer = machine.objectAt(source);
  const bool isFromDevice =
      buffer.kind == Object::DeviceMemory || made.kind == model::DeviceToDevice;
  const std::optional<int64_t> size = made.count.value >= 0 ? made.count.value : std::nullopt;
  event::Upload upload{.symbol = made.meant(),
                       .bytes = bytesAt(offset, size),
                       .hasFixedOffset = offset.value().has_value(),
                       .hasFixedSize = size.has_value(),
                       .source = isFromDevice ? 0 : source.object,
                       .sourceBytes = bytesAt(source.number, size),
                       .sourceIsPinned = isPinned(source) || buffer.kind == Object::Managed,
                       .sourceIsGlobal = buffer.kind == Object::Global,
                       .sourceIsMember = llvm::any_of(timeline.stack,
                                                      [&](const Timeline::Step &step) {
                                                        return step.storage == source.object;
                                                      }),
                       .call = index};
  upload.data = machine.dataAt(source, bytesAt(Number::constant(upload.bytes.begin), size));
  const bool isLocalScalar = buffer.kind == Object::Local && buffer.type && !buffer.type->isArray &&
                             buffer.type->members.empty();
  // A null pointer is hardly meant to stay so.
  upload.sourceIsScratch =
      machine.shadowOf(source) ||
      (isLocalScalar && !(buffer.type->isPointer() && upload.data.isBlankAt({})));
  if (upload.hasFixedOffset) {
    for (const Bytes hole : made.uninitialised)
      upload.uninitialised.push_back(hole.movedBy(offset.base));
    for (const StoredPointer &stored : made.pointers)
      if (const auto allocation = timeline.allocations.find(stored.pointer.object);
          allocation != timeline.allocations.end() && !stored.pointer.isOneOfSeveral)
        upload.pointers.push_back(
            {offset.base + stored.offset, allocation->first, allocation->second});
  }
  enqueue({.what = std::move(upload),
           .blocks = queue.kind == model::Queue::Blocking && !isFromDevice,
           .condition = condition},
          queue, source);
}

void ApiRun::apply(const model::Upload &model) {
  SymbolCall made{recorder.spelling(call, api),
                  SymbolCall::Upload,
                  {model.symbol, model.source, model.count, model.offset, model.kind}};
  describeCopy(made);
  const Value source = argument(model.source);
  const std::vector<SymbolCall> all = findSymbols(made);
  const Value symbol = argument(model.symbol);
  const Number offset = model.offset ? argument(model.offset).number : Number();
  for (const auto &[position, each] : llvm::enumerate(all))
    recordUpload(
        hostContext.facts.symbolCalls.size() - all.size() + position, source, offset, model.queue,
        each.address.object
            ? machine.pointsTo(symbol, machine.pointerTo(each.address.object, {}), call.site)
            : Always);
  if (machine.shadowOf(source) != all.back().meant())
    recorder.useOnHost(call, api, source, false);
}

void ApiRun::apply(const model::Download &model) {
  SymbolCall made{recorder.spelling(call, api),
                  SymbolCall::Download,
                  {model.symbol, model.destination, model.count, model.offset, model.kind}};
  describeCopy(made);
  const Value destination = argument(model.destination);
  const Symbol *target = findSymbols(made).back().meant();
  // A download into the shadow makes it a true mirror.
  if (const Symbol *mirror = machine.shadowOf(destination); mirror && target)
    hostContext.facts.uses[mirror].shadowEscapes = true;
  timeline.noteOtherUse(destination, call.site);
  machine.clobber(destination, sizeAt(model.count).value_or(Unbounded));
  enqueue({.what = event::Work{},
           .blocks = model.queue.kind == model::Queue::Blocking || !isPinned(destination)},
          model.queue);
}

void ApiRun::apply(const model::SymbolAddress &model) {
  const std::vector<SymbolCall> all =
      findSymbols({recorder.spelling(call, api), SymbolCall::GetAddress, {model.symbol}});
  for (const SymbolCall &each : all)
    if (each.meant() && (all.size() > 1 || !each.found()))
      hostContext.facts.uses[each.meant()].addressIsLost = true;
  const Symbol *symbol = all.size() == 1 ? all[0].found() : nullptr;
  machine.writeWord(
      argument(model.result),
      symbol ? recorder.deviceAddressOf(*symbol, call.site)
             : machine.pointerTo({.kind = Object::DeviceMemory, .hasEscaped = true}, call.site));
}

void ApiRun::apply(const model::SymbolSize &model) {
  const std::vector<SymbolCall> all =
      findSymbols({recorder.spelling(call, api), SymbolCall::GetSize, {model.symbol}});
  const int64_t bytes = all.size() == 1 && all[0].found() ? all[0].found()->type().size : -1;
  Value size = bytes > 0 ? Number::constant(bytes) : machine.unknown();
  size.meaning = Meaning::Bytes;
  machine.writeWord(argument(model.result), size);
}

void ApiRun::apply(const model::LookUpByName &model) {
  const Pointer name = recorder.describe(argument(model.name), call.site);
  LookUp made{name.kind == Pointer::String ? name.name.c_str()
                                           : "", // NOLINT(*-redundant-string-cstr): up to its NUL
              name.route.front() == call.site ? call.arguments[model.name.index].site
                                              : name.route.front(),
              recorder.spelling(call, api).name};
  std::vector<const Symbol *> matches;
  llvm::copy_if(hostContext.program.symbols, std::back_inserter(matches), [&](const Symbol *each) {
    return !made.name.empty() && (each->name() == made.name || (*each)->key == made.name) &&
           (each->name() == (*each)->name || (*each)->key == made.name);
  });
  // We do not know which module is asked, so the name must mean one symbol in the whole project.
  const bool isCertain = matches.size() == 1 &&
                         !hostContext.program.unread(nameHash((*matches[0])->name)).isSymbolOutside;
  for (const Symbol *match : matches) {
    made.symbol = match;
    hostContext.facts.lookUps.push_back(made);
    hostContext.facts.uses[match].addressIsLost |= !isCertain;
  }
  if (matches.empty())
    hostContext.facts.lookUps.push_back(made);
  machine.writeWord(argument(model.address), isCertain
                                                 ? recorder.deviceAddressOf(*matches[0], call.site)
                                                 : machine.unknown());
  Value size = isCertain ? Value(Number::constant(matches[0]->type().size)) : machine.unknown();
  size.meaning = Meaning::Bytes;
  machine.writeWord(argument(model.size), size);
}

/// A plain copy to the device address of a symbol is an upload.
bool ApiRun::copyThroughAddress(const model::Copy &model) {
  const Value destination = argument(model.destination);
  const Symbol *target = recorder.symbolBehind(destination);
  const Value address = target ? destination : argument(model.source);
  const Symbol *symbol = recorder.symbolBehind(address);
  if (!symbol || !model.count || !model.source || !model.destination)
    return false;
  SymbolCall made{recorder.spelling(call, api),
                  target ? SymbolCall::Upload : SymbolCall::Download,
                  {target ? model.destination : model.source,
                   target ? model.source : model.destination, model.count},
                  true,
                  model.failure};
  describeCopy(made);
  made.offset = countOf(address.number);
  made.address = {.kind = Pointer::Shadow,
                  .symbol = symbol,
                  .offset = 0,
                  .origin = address.origin,
                  .route = {call.site}};
  hostContext.facts.symbolCalls.push_back(made);
  if (target)
    timeline.onDevice(recorder.deviceBehind(address), [&] {
      recordUpload(hostContext.facts.symbolCalls.size() - 1, argument(model.source), address.number,
                   model.queue);
    });
  return target != nullptr;
}

void ApiRun::apply(const model::OptixLaunch &model) {
  // OptiX requires its launch parameters to be an `extern "C"` constant that only it fills.
  std::vector<const Symbol *> candidates;
  llvm::copy_if(hostContext.program.symbols, std::back_inserter(candidates),
                [&](const Symbol *each) {
                  return each->isConstant() && hostContext.program.isOptixModule(*each->unit) &&
                         each->isNamedOnDevice && !(*each)->hasInitialiser;
                });
  const bool isOneType = llvm::all_of(candidates, [&](const Symbol *each) {
    return each->type().size == candidates[0]->type().size;
  });
  for (const Symbol *symbol :
       isOneType ? llvm::ArrayRef(candidates).take_front() : llvm::ArrayRef<const Symbol *>()) {
    SymbolCall made{recorder.spelling(call, api),
                    SymbolCall::Upload,
                    {{{}, model.parameters, model.size}},
                    true,
                    "OPTIX_ERROR_INVALID_VALUE"};
    describeCopy(made);
    made.address = {.kind = Pointer::Shadow, .symbol = symbol, .offset = 0, .route = {call.site}};
    hostContext.facts.symbolCalls.push_back(made);
  }
  recorder.useOnDevice(call, api, call.arguments[model.parameters.index], model.parameters.index,
                       "optixLaunch");
  timeline.add({event::Work{}, call.site, streamAt(model.stream)});
}

} // namespace cuconst
