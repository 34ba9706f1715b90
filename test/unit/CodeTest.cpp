#include "analysis/ir/Printer.h"
#include "analysis/ir/Verifier.h"
#include "analysis/models/Registry.h"

#include <gtest/gtest.h>

namespace cuconst {
namespace {

/// A function whose body is the outer node, with the inner one as its operand.
Module nested(Node outer, Node inner) {
  Function function{.name = "f"};
  function.operands = {function.nodes.add(inner)};
  outer.count = 1;
  function.body = function.nodes.add(outer);
  Module module;
  module.functions.add(std::move(function));
  return module;
}

std::string faultOf(const Module &module) { return llvm::toString(verify(module)); }

TEST(Verifier, AcceptsAJumpOnlyInsideItsScope) {
  EXPECT_EQ(
      faultOf(nested({.op = Op::Scope, .ref = LabelId(1)}, {.op = Op::Jump, .ref = LabelId(1)})),
      "");
  EXPECT_EQ(
      faultOf(nested({.op = Op::Scope, .ref = LabelId(1)}, {.op = Op::Jump, .ref = LabelId(2)})),
      "in 'f', a jump lies outside its scope");
}

TEST(Verifier, NamesTheNodeAtFault) {
  EXPECT_EQ(faultOf(nested({.op = Op::Store}, {.op = Op::Constant})),
            "in 'f', node 2 (Store) has the wrong number of operands");
  EXPECT_EQ(faultOf(nested({.op = Op::Load}, {.op = Op::Local, .ref = TypeId(1)})),
            "in 'f', node 1 (Local) refers to the wrong table");
  EXPECT_EQ(faultOf(nested({.op = Op::Load}, {.op = Op::Local, .ref = LocalId(1)})),
            "in 'f', node 1 (Local) has an index past the end of its table");
}

TEST(Printer, PutsAnExpressionOnOneLine) {
  std::string printed;
  llvm::raw_string_ostream out(printed);
  print(nested({.op = Op::Field, .value = 8}, {.op = Op::Constant}), out);
  EXPECT_EQ(printed, "host f (Field 8 (Constant 0))\n");
}

TEST(Registry, FindsARowByEverySpellingOfItsName) {
  const Api *upload = findApi("", "cudaMemcpyToSymbol");
  ASSERT_NE(upload, nullptr);
  EXPECT_TRUE(upload->is<model::Upload>());
  EXPECT_EQ(findApi("", "cudaMemcpyToSymbol_ptds"), upload);
  EXPECT_TRUE(findApi("", "cudaSomethingNew")->is<model::MayWait>());
  EXPECT_EQ(findApi("", "curl_global_init"), nullptr);
}

} // namespace
} // namespace cuconst
