#include "analysis/evidence/Evidence.h"

#include "llvm/Support/Path.h"

namespace cuconst {

std::string shortName(const Path &file) { return llvm::sys::path::filename(file.name).str(); }

Evidence::Evidence(const Program &program, const CheckOptions &options)
    : program(program), options(options), host(gatherHostFacts(program, options.deviceApis)),
      hasGaps(llvm::any_of(program.units, [](const Unit &unit) { return unit.hasGaps; })),
      lacksUnits(llvm::any_of(program.units,
                              [](const Unit &unit) { return unit.hasGaps && !unit.summary; })) {
  for (const Symbol *symbol : program.symbols)
    byName[symbol->variable->name].push_back(symbol);
  for (const Unit &unit : program.analysed()) {
    for (const SymbolOnDevice &view : unit.summary->device.symbols)
      deviceViews[{&unit, view.symbol}] = &view;
    if (unit.hasGaps && llvm::any_of(unit.summary->host.functions, [](const Function &each) {
          return each.isBroken && each.runsOnHost();
        }))
      broken.insert(&unit);
  }
  for (const SymbolCall &call : host.symbolCalls)
    for (const Pointer *pointer : {&call.address, &call.held}) {
      if (pointer->kind == Pointer::ShadowCopy)
        misusedReads.insert(pointer->origin);
      if (call.isUpload() && !call.meant() && pointer->isHostMemory()) {
        const llvm::StringRef name = llvm::StringRef(pointer->name).rtrim('\0');
        namesMeant.insert(name.substr(name.rfind(':') + 1));
        namesMeant.insert(call.argument(Role::Symbol).bareText());
      }
    }
}

/// Without relocatable device code, nvcc gives the shadow internal linkage.
static bool isPrivate(const Symbol &symbol) {
  const Build &build = symbol.unit->build;
  return !symbol->isExternal || (build.rdc == Rdc::Off && !build.isByClang);
}

bool Evidence::mayBeUsedInGap(const Symbol &symbol) const {
  return broken.contains(symbol.unit) || (!isPrivate(symbol) && (!broken.empty() || lacksUnits));
}

bool Evidence::missesDevice(const HostAccess &access) const {
  const Symbol &symbol = *access.pointer.symbol;
  const SymbolUse &use = host.useOf(symbol);
  if (use.shadowEscapes || mayBeUsedInGap(symbol))
    return false;
  if (!access.isWrite)
    return !(symbol->isConst && symbol->hasInitialiser) && !use.shadowIsWritten &&
           !misusedReads.contains(access.pointer.origin);
  // A shadow that the host both writes and reads is a mirror, or a plain host variable.
  const bool reachesDevice = !use.uploads.empty() || use.addressIsFetched;
  return !use.shadowIsUploaded &&
         !(use.shadowIsRead && (reachesDevice || !symbol.isMentionedOnDevice));
}

bool Evidence::isNeverSet(const Symbol &symbol) const {
  if (host.useOf(symbol).mayBeSet || symbol.escapesOnDevice || symbol.unit->hasGaps ||
      namesMeant.contains(symbol->name))
    return false;
  for (const llvm::StringRef name : host.namesLookedUp.keys())
    if (name.empty() || name.contains(symbol->name))
      return false;
  return isPrivate(symbol) || (program.isWhole && !hasGaps);
}

llvm::ArrayRef<const Symbol *> Evidence::named(llvm::StringRef name) const {
  const auto found = byName.find(name);
  return found == byName.end() ? llvm::ArrayRef<const Symbol *>() : llvm::ArrayRef(found->second);
}

std::vector<const Symbol *> Evidence::twinsOf(const Symbol &symbol) const {
  std::vector<const Symbol *> twins;
  for (const Symbol *other : named(symbol->name))
    if (other->name() == symbol.name() && other->isConstant() &&
        other->unit->build.file != symbol.unit->build.file)
      twins.push_back(other);
  return twins;
}

const SymbolOnDevice *Evidence::onDevice(const Declaration &declared) const {
  return deviceViews.lookup({declared.unit, declared->key});
}

} // namespace cuconst
