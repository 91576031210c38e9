// Building and verifying trees.

#include "Lowered.h"

namespace acc2cuda {

static Node treeOf(const Nodes &Inserted) {
  Node Root{op::UserCode{}, {0, 100}};
  for (const Node &Each : Inserted)
    insert(Root, Each);
  return Root;
}

static std::string faultOf(const Nodes &InRoutine) {
  return verify({.Host = treeOf({}), .Routine = treeOf(InRoutine)}).value_or("");
}

TEST(Tree, NestsByTokens) {
  EXPECT_EQ(outline(treeOf(
                {{op::Atomic{}, {20, 30}}, {op::Rename{}, {50, 51}}, {op::Unroll{}, {10, 40}}})),
            "Unroll(Atomic) Rename");
  EXPECT_EQ(outline(treeOf({{op::Single{}, {10, 40}}, {op::Unroll{}, {10, 40}}})),
            "Single(Unroll)");
}

TEST(Tree, ANameHasNothingInside) {
  EXPECT_EQ(outline(treeOf({{op::Rename{}, {10, 14}}, {op::Rename{}, {12, 13}}})), "Rename");
  EXPECT_EQ(outline(treeOf({{op::Rename{}, {10, 14}}, {op::SingleExpression{}, {10, 14}}})),
            "SingleExpression(Rename)");
}

TEST(Tree, AListTakesNodesInPlaceAndInItsCopies) {
  const Node List = around(op::Block{}, {10, 40}, {{op::Bind{}, {20, 25}}}, {{op::Barrier{}}});
  EXPECT_EQ(outline(treeOf({{op::Atomic{}, {30, 35}}, List, {op::Rename{}, {21, 22}}})),
            "Bind(Rename) Rename Atomic Barrier");
}

TEST(Verifier, FindsWhatThePrinterCouldNotPrint) {
  EXPECT_EQ(faultOf({{op::Unroll{}, {10, 40}}}), "");
  EXPECT_THAT(faultOf({{op::Unroll{}, {10, 40}}, {op::Atomic{}, {30, 50}}}),
              HasSubstr("children that overlap"));
  EXPECT_THAT(faultOf({around(op::Block{}, {10, 40}, {{op::SuspendDeferring{}}})}),
              HasSubstr("SuspendDeferring is in device code"));
  EXPECT_THAT(faultOf({around(op::Block{}, {10, 40}, {{op::BeginReduction{}}})}),
              HasSubstr("does not end"));
}

TEST(Verifier, FindsWhatWouldHangOrRace) {
  const Node Lanes{op::Loop{.Along = axis::Vector}, {10, 40}};
  const Node Meeting = around(op::Block{}, {20, 30}, {{op::Barrier{}}});
  EXPECT_EQ(faultOf({{op::Loop{.Along = axis::Gang}, {10, 40}}, Meeting}), "");
  EXPECT_EQ(faultOf({Lanes, Meeting}),
            "UserCode > Loop > Block > Barrier is where not all threads of its team come");
  EXPECT_THAT(faultOf({Lanes, {op::Loop{.Along = axis::GridX}, {20, 30}}}),
              HasSubstr("takes an axis"));
}

} // namespace acc2cuda
