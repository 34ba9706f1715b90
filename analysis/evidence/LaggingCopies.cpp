#include "analysis/evidence/LaggingCopies.h"

namespace cuconst {

std::vector<LaggingCopy> findLaggingCopies(const Evidence &evidence, const Trace &trace,
                                           const Ordering &ordering) {
  std::vector<LaggingCopy> found;
  llvm::DenseMap<const Symbol *, const Event *> latest;
  // For each name, the last upload to any copy, and the one that it replaced.
  llvm::StringMap<std::pair<const Event *, const Event *>> newest;
  for (const Event &event : trace.events) {
    if (const auto *unseen = event.as<event::Unseen>())
      for (const unsigned index : unseen->sets)
        latest.erase(&evidence.program.variables[index]);
    if (const auto *upload = event.as<event::Upload>(); upload && upload->symbol)
      newest[upload->symbol->name()] = {&event, std::exchange(latest[upload->symbol], &event)};
    else if (upload)
      latest.clear();
    const auto *launch = event.as<event::Launch>();
    for (const SymbolRead &read :
         launch ? evidence.device.readsOf(launch->kernel) : llvm::ArrayRef<SymbolRead>()) {
      const auto [update, replaced] = newest.lookup(read.symbol->name());
      const Event *older = latest.lookup(read.symbol);
      if (!older || update == older)
        continue;
      const bool isSameDeclaration = update->upload().symbol->location() == read.symbol->location();
      if (isSameDeclaration && older->upload().data.print != update->upload().data.print &&
          ordering.leadsTo(*update, event))
        found.push_back({older, update, replaced, read.where});
    }
  }
  return found;
}

} // namespace cuconst
