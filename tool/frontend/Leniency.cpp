// Two of Clang's rules that nvcc does not have, and that no option turns off. The linker's --wrap
// puts these functions in the place of Clang's own, which works where Clang is linked in.
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace cuconst {

ExprResult clangsConversion(Sema *sema, Expr *value, QualType type, CCEKind use,
                            NamedDecl *parameter) __asm__("__real_" CUCONST_CONVERSION);
ExprResult ourConversion(Sema *sema, Expr *value, QualType type, CCEKind use,
                         NamedDecl *parameter) __asm__("__wrap_" CUCONST_CONVERSION);

/// A template argument may narrow to bool, as in `enable_if_t<flags & 2>`.
ExprResult ourConversion(Sema *sema, Expr *value, QualType type, CCEKind use,
                         NamedDecl *parameter) {
  const bool narrows = use == CCEKind::TemplateArg && type->isBooleanType() &&
                       !value->isTypeDependent() &&
                       value->getType()->isIntegralOrUnscopedEnumerationType();
  const ExprResult given = narrows ? sema->PerformContextuallyConvertToBool(value) : value;
  return given.isUsable() ? clangsConversion(sema, given.get(), type, use, parameter) : given;
}

void clangsCheck(SemaCUDA *sema, VarDecl *variable) __asm__("__real_" CUCONST_INITIALISER_CHECK);
void ourCheck(SemaCUDA *sema, VarDecl *variable) __asm__("__wrap_" CUCONST_INITIALISER_CHECK);

/// A __shared__ variable may have any constructor.
void ourCheck(SemaCUDA *sema, VarDecl *variable) {
  if (!variable->hasAttr<CUDASharedAttr>())
    clangsCheck(sema, variable);
}

} // namespace cuconst
