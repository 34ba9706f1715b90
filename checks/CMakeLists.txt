cuconst_library(cuconst-checks GLOB *.cpp analysis/*.cpp analysis/evaluation/*.cpp)
cuconst_library(cuconst-lowering GLOB analysis/lowering/*.cpp
  PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>)
