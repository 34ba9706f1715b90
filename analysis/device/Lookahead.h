// Tells the KernelMemo which runs are coming, so that it can make them on several cores.
#pragma once

#include "analysis/device/Launches.h"

#include <deque>

namespace cuconst {

/// Whether an instance of a template is run depends on the runs of the earlier ones. So at first
/// only each template's first instance is announced. When a later one is due, it brings along as
/// many as there are idle cores, which costs no time if they turn out to be needless. With the
/// kernels a<1> to a<4> and b on two cores, the batches are {a<1>, b}, {a<2>, a<3>} and {a<4>}.
class Lookahead {
public:
  explicit Lookahead(const DeviceCode &code) : code(code) {}

  /// In the order in which they will be looked at. The launches must outlive this.
  void expect(FunctionRef entry, llvm::ArrayRef<const Launch *> launches);
  void beforeRunOf(FunctionRef entry);

private:
  struct Kernel {
    FunctionRef entry;
    llvm::ArrayRef<const Launch *> launches;
  };

  const DeviceCode &code;
  /// The kernels that have not been announced, by the places of their templates.
  std::map<Location, std::deque<Kernel>> waiting;
  bool hasBegun = false;
};

} // namespace cuconst
